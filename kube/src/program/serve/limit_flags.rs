//! The flags of `serve` that set its [`Limits`].

use std::num::NonZeroUsize;
use std::time::Duration;

use bytesize::ByteSize;

use crate::server::Limits;

#[derive(clap::Args)]
pub(super) struct LimitFlags {
    /// The largest request body
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = parse_size)]
    max_body: usize,

    /// All request and reply bodies in memory together; never less than --max-body
    #[arg(long, value_name = "SIZE", default_value = "128MiB", value_parser = parse_size)]
    max_buffered: usize,

    /// How many reviews of more than 128 KiB convert at once
    #[arg(long, value_name = "N", default_value = "1")]
    max_large_reviews: NonZeroUsize,

    /// How many connections to keep; one more closes the quietest
    #[arg(long, value_name = "N", default_value = "1024")]
    max_connections: NonZeroUsize,

    /// How long a request may take to arrive, and to finish during a stop
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_timeout)]
    request_timeout: Duration,

    /// How long to keep a connection with no request
    #[arg(long, value_name = "TIME", default_value = "120s", value_parser = parse_timeout)]
    idle_timeout: Duration,
}

impl LimitFlags {
    pub(super) fn limits(&self) -> Limits {
        Limits {
            max_body_bytes: self.max_body,
            max_buffered_bytes: self.max_buffered,
            max_large_reviews: self.max_large_reviews.get(),
            request_timeout: self.request_timeout,
            max_connections: self.max_connections.get(),
            idle_timeout: self.idle_timeout,
        }
    }
}

fn parse_size(text: &str) -> Result<usize, String> {
    match text.parse::<ByteSize>() {
        Ok(ByteSize(bytes @ 1..)) => usize::try_from(bytes).map_err(|error| error.to_string()),
        _ => Err("give a size above zero, such as 64MiB or 512Ki".into()),
    }
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    match humantime::parse_duration(text) {
        Ok(time) if !time.is_zero() => Ok(time),
        _ => Err("give a time above zero, such as 30s or 500ms"),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::{LimitFlags, Limits};

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        limits: LimitFlags,
    }

    #[test]
    fn the_flags_default_to_the_librarys_limits() {
        let flags = Flags::parse_from(["serve"]);
        assert_eq!(flags.limits.limits(), Limits::default());
    }
}
