//! Reading a request's body within the limits.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::header::{CONTENT_ENCODING, EXPECT};
use http::{Method, Request, Version};
use http_body::Body;
use http_body_util::BodyExt;
use tokio::time::timeout;

use super::Limits;
use super::buffers::{Buffer, Pool};
use super::refusal::Refusal;

/// How long the rest of a refused body is read and thrown away.
const LINGER: Duration = Duration::from_secs(5);

pub(super) async fn read<B>(
    request: Request<B>,
    pool: &Arc<Pool>,
    limits: &Limits,
) -> Result<Buffer, Refusal>
where
    B: Body<Data = Bytes> + Send + Unpin + 'static,
{
    let admission = admit(&request, limits);
    let is_held_back = admission.is_err() && request.headers().contains_key(EXPECT);
    let shares_a_stream_with_the_reply = request.version() < Version::HTTP_2;
    let mut body = request.into_body();
    let refusal = match admission {
        Err(refusal) => refusal,
        Ok(()) => match timeout(limits.request_timeout, collect(&mut body, pool, limits)).await {
            Ok(Ok(buffer)) => return Ok(buffer),
            Ok(Err(refusal)) => refusal,
            Err(_) => return Err(Refusal::TimedOut(limits.request_timeout)),
        },
    };
    // Closing a socket with unread data resets it, and the client would never see the refusal.
    if shares_a_stream_with_the_reply && !is_held_back {
        tokio::spawn(timeout(LINGER, discard(body)));
    }
    Err(refusal)
}

fn admit(request: &Request<impl Body>, limits: &Limits) -> Result<(), Refusal> {
    let encoding = request.headers().get(CONTENT_ENCODING);
    if request.method() != Method::POST {
        Err(Refusal::NotPost)
    } else if encoding.is_some_and(|encoding| encoding != "identity") {
        Err(Refusal::Encoded)
    } else if request.body().size_hint().lower() > limits.max_body_bytes as u64 {
        Err(Refusal::TooLarge(limits.max_body_bytes))
    } else {
        Ok(())
    }
}

async fn collect<B>(body: &mut B, pool: &Arc<Pool>, limits: &Limits) -> Result<Buffer, Refusal>
where
    B: Body<Data = Bytes> + Unpin,
{
    let buffer = pool.hold(Vec::new());
    let mut length = 0;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| Refusal::BrokenOff)?;
        let Some(chunk) = frame.data_ref() else {
            continue;
        };
        length += chunk.len();
        if length > limits.max_body_bytes {
            return Err(Refusal::TooLarge(limits.max_body_bytes));
        }
        buffer.append(chunk)?;
    }
    Ok(buffer)
}

async fn discard(mut body: impl Body + Unpin) {
    while let Some(Ok(_)) = body.frame().await {}
}
