//! Reads a request's body within the limits.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::header::{CONTENT_ENCODING, EXPECT};
use http::{Method, Request, Version};
use http_body::Body;
use http_body_util::BodyExt;
use tokio::time::timeout;

use super::limits::Limits;
use super::pool::{Buffer, Pool};
use super::rejection::Rejection;

/// How long the rest of a rejected body is read and thrown away.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) async fn read<B>(
    request: Request<B>,
    pool: &Arc<Pool>,
    limits: &Limits,
) -> Result<Buffer, Rejection>
where
    B: Body<Data = Bytes> + Send + Unpin + 'static,
{
    let is_http1 = request.version() < Version::HTTP_2;
    if let Err(rejection) = check_head(&request, limits) {
        // After `Expect: 100-continue`, reading the body would ask the client to send it.
        if is_http1 && !request.headers().contains_key(EXPECT) {
            drain_in_background(request.into_body());
        }
        return Err(rejection);
    }
    let mut body = request.into_body();
    let collected = timeout(limits.request_timeout, collect(&mut body, pool, limits))
        .await
        .map_err(|_| Rejection::TimedOut(limits.request_timeout))?;
    if is_http1 && collected.is_err() {
        drain_in_background(body);
    }
    collected
}

fn check_head(request: &Request<impl Body>, limits: &Limits) -> Result<(), Rejection> {
    let encoding = request.headers().get(CONTENT_ENCODING);
    if request.method() != Method::POST {
        Err(Rejection::NotPost)
    } else if encoding.is_some_and(|encoding| encoding != "identity") {
        Err(Rejection::ContentEncoding)
    } else if request.body().size_hint().lower() > limits.max_body_bytes as u64 {
        Err(Rejection::TooLarge(limits.max_body_bytes))
    } else {
        Ok(())
    }
}

async fn collect<B>(body: &mut B, pool: &Arc<Pool>, limits: &Limits) -> Result<Buffer, Rejection>
where
    B: Body<Data = Bytes> + Unpin,
{
    let buffer = pool.insert(Vec::new());
    let mut length = 0;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| Rejection::Incomplete)?;
        let Some(chunk) = frame.data_ref() else {
            continue;
        };
        length += chunk.len();
        if length > limits.max_body_bytes {
            return Err(Rejection::TooLarge(limits.max_body_bytes));
        }
        buffer.append(chunk)?;
    }
    Ok(buffer)
}

/// Closing an HTTP/1 socket with unread data resets it, and the client would never see the rejection.
fn drain_in_background(mut body: impl Body<Data = Bytes> + Send + Unpin + 'static) {
    let drain = async move { while let Some(Ok(_)) = body.frame().await {} };
    tokio::spawn(timeout(DRAIN_TIMEOUT, drain));
}
