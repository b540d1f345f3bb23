//! The server's paths.

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::{ALLOW, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use tokio::sync::watch;

use super::webhook::Webhook;
use super::{metrics, reply};

pub(super) fn router(webhook: Webhook, is_ready: watch::Receiver<bool>) -> Router {
    Router::new()
        .route_service("/convert", webhook.clone())
        .route("/healthz", get(async || reply::text(StatusCode::OK, "ok")))
        .route("/readyz", get(async move || readiness(*is_ready.borrow())))
        .route(
            "/metrics",
            get(async move || open_metrics(webhook.metrics())),
        )
        .method_not_allowed_fallback(async || not_get())
        .fallback(async || not_found())
}

fn readiness(is_ready: bool) -> impl IntoResponse {
    if is_ready {
        reply::text(StatusCode::OK, "ok")
    } else {
        reply::text(StatusCode::SERVICE_UNAVAILABLE, "stopping")
    }
}

fn open_metrics(text: String) -> impl IntoResponse {
    ([(CONTENT_TYPE, metrics::CONTENT_TYPE)], text)
}

fn not_get() -> impl IntoResponse {
    let response = reply::text(StatusCode::METHOD_NOT_ALLOWED, "use GET");
    ([(ALLOW, "GET, HEAD")], response)
}

fn not_found() -> impl IntoResponse {
    let paths = "the paths are /convert, /healthz, /readyz and /metrics";
    reply::text(StatusCode::NOT_FOUND, paths)
}
