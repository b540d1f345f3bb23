//! The `serve` command.

use std::error::Error;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{Outcome, print};
use crate::Registry;
use crate::server::{Limits, Server, Webhook};

/// Serve a conversion webhook
///
/// Answers POST /convert, /healthz, /readyz and /metrics. Prints the address on standard output
/// once it listens, logs to standard error, and stops gracefully on SIGTERM.
#[derive(clap::Args)]
pub(super) struct Serve {
    /// Where to listen, such as 0.0.0.0:9443; port 0 takes a free one
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: String,

    /// A PEM certificate chain, reloaded when it changes; without one, plain HTTP is served
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// How long to keep serving after SIGTERM, with /readyz failing
    #[arg(long, value_name = "TIME", default_value = "0s")]
    shutdown_delay: humantime::Duration,

    /// What to log, such as `warn` or `info,convgen_kube=debug`
    #[arg(long, value_name = "FILTER", env = "RUST_LOG", default_value = "info", value_parser = filter)]
    log: Targets,

    /// The log's format
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    log_format: LogFormat,

    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitFlags,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
struct LimitFlags {
    /// The largest request body
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = size)]
    max_body: usize,

    /// All request and reply bodies in memory together; never less than --max-body
    #[arg(long, value_name = "SIZE", default_value = "128MiB", value_parser = size)]
    max_buffered: usize,

    /// How many reviews of more than 128 KiB convert at once
    #[arg(long, value_name = "N", default_value = "1")]
    max_large_reviews: NonZeroUsize,

    /// How many connections to keep; one more closes the quietest
    #[arg(long, value_name = "N", default_value = "1024")]
    max_connections: NonZeroUsize,

    /// How long a request may take to arrive, and to finish during a stop
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = timeout)]
    request_timeout: Duration,

    /// How long to keep a connection with no request
    #[arg(long, value_name = "TIME", default_value = "120s", value_parser = timeout)]
    idle_timeout: Duration,
}

impl LimitFlags {
    fn limits(&self) -> Limits {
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

impl Serve {
    pub(super) fn run(self, registry: Registry) -> Outcome {
        self.start_logging();
        // On a thread of its own, since the caller's `main` may be inside a runtime already.
        let serving = std::thread::spawn(move || {
            let runtime = tokio::runtime::Runtime::new().map_err(|error| error.to_string())?;
            let outcome = runtime.block_on(self.serve(registry));
            // Dropping the runtime would wait for a hook that hangs.
            runtime.shutdown_background();
            outcome.map_err(|error| error.to_string())
        });
        Ok(serving.join().map_err(|_| "the server panicked")??)
    }

    async fn serve(self, registry: Registry) -> Outcome {
        let stop = stop_signal()?;
        let webhook = Webhook::with_limits(registry, self.limits.limits());
        let mut server = Server::bind(&self.listen, webhook)
            .await
            .map_err(|error| format!("cannot listen on {}: {error}", self.listen))?
            .shutdown_delay(self.shutdown_delay.into());
        let mut scheme = "http";
        if let Some((certificate, key)) = self.tls_cert.zip(self.tls_key) {
            server = server.tls(certificate, key)?;
            scheme = "https";
        }
        let url = format!("{scheme}://{}", server.local_addr());
        tracing::info!(%url, "listening");
        print(&format!("listening on {url}\n"))?;
        server.run(stop).await;
        Ok(())
    }

    fn start_logging(&self) {
        let log = tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_ansi(false)
            .log_internal_errors(false);
        let log = match self.log_format {
            LogFormat::Text => log.boxed(),
            LogFormat::Json => log.json().flatten_event(true).boxed(),
        };
        let subscriber = tracing_subscriber::registry()
            .with(log)
            .with(self.log.clone());
        if subscriber.try_init().is_err() {
            tracing::debug!("keeping the program's own log subscriber");
        }
        // The default hook prints the panic's message, which can quote a field's value.
        std::panic::set_hook(Box::new(|panic| {
            let location = panic.location().map(tracing::field::display);
            tracing::error!(location, "panicked");
        }));
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

type Parsed<T> = Result<T, Box<dyn Error + Send + Sync>>;

fn address(text: &str) -> Parsed<String> {
    match text.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(text.into()),
        _ => Err("give a host and a port: 127.0.0.1:9443, or 0.0.0.0:9443 in a pod".into()),
    }
}

fn size(text: &str) -> Parsed<usize> {
    match text.parse().map(|size: ByteSize| size.as_u64()) {
        Ok(bytes @ 1..) => Ok(bytes.try_into()?),
        _ => Err("give a size above zero, such as 64MiB or 512Ki".into()),
    }
}

fn timeout(text: &str) -> Parsed<Duration> {
    let time = humantime::parse_duration(text).ok();
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| "give a time above zero, such as 30s or 500ms".into())
}

/// An empty `RUST_LOG` is as good as none.
fn filter(text: &str) -> Parsed<Targets> {
    Ok(if text.is_empty() { "info" } else { text }.parse()?)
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
