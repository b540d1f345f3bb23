use http::header::ALLOW;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use hyper::body::Incoming;

use super::reply::{self, ReplyBody};
use super::{Webhook, metrics};

pub(super) async fn respond(
    webhook: &Webhook,
    is_ready: bool,
    request: Request<Incoming>,
) -> Response<ReplyBody> {
    let mut response = match request.uri().path() {
        "/convert" => return webhook.respond(request).await,
        "/readyz" if !is_ready => reply::text(StatusCode::SERVICE_UNAVAILABLE, "stopping"),
        "/healthz" | "/readyz" => reply::text(StatusCode::OK, "ok"),
        "/metrics" => reply::ok(metrics::CONTENT_TYPE, ReplyBody::whole(webhook.metrics())),
        _ => {
            let paths = "the paths are /convert, /healthz, /readyz and /metrics";
            return reply::text(StatusCode::NOT_FOUND, paths);
        }
    };
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        response = reply::text(StatusCode::METHOD_NOT_ALLOWED, "use GET");
        let allowed = HeaderValue::from_static("GET, HEAD");
        response.headers_mut().insert(ALLOW, allowed);
    }
    response
}
