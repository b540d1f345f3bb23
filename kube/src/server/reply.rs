//! Responses and their bodies. A large body stays in the pool until the client has read it.

use std::io;
use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::header::{CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderValue, Response, StatusCode};
use http_body::{Body, Frame, SizeHint};

use super::pool::{Buffer, Pool};

/// How much of a reply is handed to the connection at once, and so leaves the pool's count.
pub(super) const FRAME_SIZE: usize = 64 << 10;

/// The body of a [`Webhook`](super::Webhook)'s response.
#[derive(Debug)]
pub struct ReplyBody(Source);

#[derive(Debug)]
enum Source {
    Whole(Bytes),
    Pooled {
        buffer: Buffer,
        unsent: Range<usize>,
    },
}

impl ReplyBody {
    pub(super) fn whole(bytes: impl Into<Bytes>) -> Self {
        Self(Source::Whole(bytes.into()))
    }

    /// A body that counts against the pool, unless it fits into one frame.
    pub(super) fn pooled(pool: &Arc<Pool>, bytes: Vec<u8>) -> Self {
        if bytes.len() <= FRAME_SIZE {
            return Self::whole(bytes);
        }
        let unsent = 0..bytes.len();
        let buffer = pool.insert(bytes);
        Self(Source::Pooled { buffer, unsent })
    }

    fn remaining(&self) -> usize {
        match &self.0 {
            Source::Whole(bytes) => bytes.len(),
            Source::Pooled { unsent, .. } => unsent.len(),
        }
    }

    fn next_frame(&mut self) -> io::Result<Bytes> {
        match &mut self.0 {
            Source::Whole(bytes) => Ok(std::mem::take(bytes)),
            Source::Pooled { buffer, unsent } => {
                let frame = unsent.start..unsent.end.min(unsent.start + FRAME_SIZE);
                unsent.start = frame.end;
                buffer.copy(frame).map_err(|_| {
                    io::Error::new(io::ErrorKind::TimedOut, "the reply was read too slowly")
                })
            }
        }
    }
}

impl Body for ReplyBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        if self.is_end_stream() {
            return Poll::Ready(None);
        }
        Poll::Ready(Some(self.next_frame().map(Frame::data)))
    }

    fn is_end_stream(&self) -> bool {
        self.remaining() == 0
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.remaining() as u64)
    }
}

pub(super) fn ok(content_type: &'static str, body: ReplyBody) -> Response<ReplyBody> {
    let mut response = Response::new(body);
    let content_type = HeaderValue::from_static(content_type);
    response.headers_mut().insert(CONTENT_TYPE, content_type);
    response
}

pub(super) fn text(status: StatusCode, line: impl std::fmt::Display) -> Response<ReplyBody> {
    let body = ReplyBody::whole(format!("{line}\n"));
    let mut response = ok("text/plain; charset=utf-8", body);
    *response.status_mut() = status;
    // The line can quote the request.
    let nosniff = HeaderValue::from_static("nosniff");
    response
        .headers_mut()
        .insert(X_CONTENT_TYPE_OPTIONS, nosniff);
    response
}
