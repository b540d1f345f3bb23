//! The limits on bodies, connections and time.

use std::time::Duration;

pub(super) const MIB: usize = 1 << 20;

/// A review up to this size converts on the task that read it, and has room kept for it in
/// memory. Nearly every review of one object is one.
pub(super) const SMALL_REVIEW: usize = 128 << 10;

/// What a [`Webhook`](super::Webhook) spends on its clients before it refuses them.
///
/// ```
/// use convgen_kube::server::Limits;
///
/// let mut limits = Limits::default();
/// limits.max_body_bytes = 8 << 20;
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The largest request body: 64 MiB. A larger one gets HTTP 413.
    pub max_body_bytes: usize,
    /// All request and reply bodies in memory together: 128 MiB, and never less than
    /// `max_body_bytes`. Past it, clients that have kept the webhook waiting for over a second
    /// lose their place, and if there are none the new request gets HTTP 429.
    pub max_buffered_bytes: usize,
    /// How many reviews of more than 128 KiB convert at once: 1. The rest wait their turn.
    /// The densest object that is allowed takes about 250 MiB while it converts.
    pub max_large_reviews: usize,
    /// How long a body may take to arrive: 30 s, which is when an API server gives up. A slower
    /// one gets HTTP 408.
    pub request_timeout: Duration,
    /// How many connections a [`Server`](super::Server) keeps: 1,024. One more closes the one that
    /// has gone longest without a request.
    pub max_connections: usize,
    /// How long a [`Server`](super::Server) keeps a connection with no request: 120 s. An API
    /// server closes its own after 90 s, so it never sends on one that is being closed.
    pub idle_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_body_bytes: 64 * MIB,
            max_buffered_bytes: 128 * MIB,
            max_large_reviews: 1,
            request_timeout: Duration::from_secs(30),
            max_connections: 1024,
            idle_timeout: Duration::from_mins(2),
        }
    }
}
