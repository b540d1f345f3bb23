use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use http::header::{ALLOW, RETRY_AFTER};
use http::{HeaderValue, Response, StatusCode};

use super::buffers::Shortage;
use super::reply::{self, ReplyBody};
use crate::NotAReview;

/// Why a request gets an HTTP error in place of a review.
pub(super) enum Refusal {
    NotPost,
    Encoded,
    TooLarge(usize),
    TimedOut(Duration),
    BrokenOff,
    Memory(Shortage),
    NotAReview(NotAReview),
    Aborted,
}

impl Refusal {
    fn status(&self) -> StatusCode {
        match self {
            Self::NotPost => StatusCode::METHOD_NOT_ALLOWED,
            Self::Encoded => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TimedOut(_) | Self::Memory(Shortage::Evicted) => StatusCode::REQUEST_TIMEOUT,
            Self::Memory(Shortage::Full) => StatusCode::TOO_MANY_REQUESTS,
            Self::BrokenOff | Self::NotAReview(_) => StatusCode::BAD_REQUEST,
            Self::Aborted => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    pub(super) fn log(&self) {
        let cause = match self {
            // The parser's message can quote the body.
            Self::NotAReview(_) => "the body is not a ConversionReview".to_owned(),
            refusal => refusal.to_string(),
        };
        tracing::warn!(status = self.status().as_u16(), cause, "refused a request");
    }

    pub(super) fn response(&self) -> Response<ReplyBody> {
        let mut response = reply::text(self.status(), self);
        let (name, value) = match self {
            Self::NotPost => (ALLOW, "POST"),
            Self::Memory(Shortage::Full) => (RETRY_AFTER, "1"),
            _ => return response,
        };
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
        response
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotPost => f.write_str("send a ConversionReview with POST"),
            Self::Encoded => f.write_str("send the body without a Content-Encoding"),
            Self::TooLarge(limit) => write!(
                f,
                "the body is over the limit of {limit} bytes; \
                 send fewer objects in a review, or raise the webhook's body limit"
            ),
            Self::TimedOut(limit) => write!(f, "the body did not arrive within {limit:?}"),
            Self::BrokenOff => f.write_str("the body broke off before its end"),
            Self::Memory(Shortage::Evicted) => {
                f.write_str("the body arrived slowly, and another request needed its memory")
            }
            Self::Memory(Shortage::Full) => f.write_str(
                "the webhook is at its limit of buffered bodies; \
                 try again, add replicas, or raise the limit",
            ),
            Self::NotAReview(error) => error.fmt(f),
            Self::Aborted => f.write_str("the conversion was aborted"),
        }
    }
}

impl From<Shortage> for Refusal {
    fn from(shortage: Shortage) -> Self {
        Self::Memory(shortage)
    }
}
