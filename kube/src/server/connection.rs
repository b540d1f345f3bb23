//! One connection, from its handshake to its close.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::reply::FRAME;
use super::{Webhook, routes};

const MAX_STREAMS: u32 = 100;

/// How long a stopping server waits for the first request of a connection that it has accepted.
const LAST_CALL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    Ready,
    /// Still serving, while the cluster takes this replica out of its endpoints.
    Leaving,
    Closing,
}

pub(super) struct Connection {
    pub(super) webhook: Webhook,
    pub(super) peer: SocketAddr,
    pub(super) phase: watch::Receiver<Phase>,
    pub(super) last_request: watch::Sender<Option<Instant>>,
}

impl Connection {
    pub(super) async fn serve(self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        let serving = async {
            match tls {
                None => self.serve_http(stream).await,
                Some(tls) => match tls.accept(stream).await {
                    Ok(stream) => self.serve_http(stream).await,
                    Err(error) => self.report_handshake(&error),
                },
            }
        };
        tokio::select! {
            () = serving => {}
            () = self.never_asks() => tracing::debug!(peer = %self.peer, "no request came"),
        }
    }

    async fn serve_http(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let service = service_fn(|request| {
            self.last_request.send_replace(Some(Instant::now()));
            let webhook = self.webhook.clone();
            let is_ready = *self.phase.borrow() == Phase::Ready;
            async move { Ok::<_, Infallible>(routes::respond(&webhook, is_ready, request).await) }
        });
        let mut builder = auto::Builder::new(TokioExecutor::new());
        builder.http1().max_buf_size(FRAME).half_close(true);
        builder
            .http2()
            .max_concurrent_streams(MAX_STREAMS)
            .max_send_buf_size(FRAME);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
        let outcome = tokio::select! {
            outcome = &mut connection => outcome,
            () = self.has_had_its_time() => {
                connection.as_mut().graceful_shutdown();
                let patience = self.webhook.0.limits.request_timeout;
                timeout(patience, connection).await.unwrap_or_else(|late| Err(late.into()))
            }
        };
        if let Err(error) = outcome {
            tracing::debug!(peer = %self.peer, %error, "a connection broke off");
        }
    }

    /// Ends if the handshake and the head of the first request take too long.
    async fn never_asks(&self) {
        let last_call = async {
            self.closing().await;
            sleep(LAST_CALL).await;
        };
        let limits = &self.webhook.0.limits;
        tokio::select! {
            () = self.first_request() => std::future::pending().await,
            () = sleep(limits.request_timeout.min(limits.idle_timeout)) => {}
            () = last_call => {}
        }
    }

    /// Ends when a connection that has been used is idle, or the server closes.
    async fn has_had_its_time(&self) {
        self.first_request().await;
        tokio::select! {
            () = self.idle() => {}
            () = self.closing() => {}
        }
    }

    async fn first_request(&self) {
        let mut last_request = self.last_request.subscribe();
        drop(last_request.wait_for(Option::is_some).await);
    }

    async fn idle(&self) {
        loop {
            let last_request = *self.last_request.borrow();
            let quiet = last_request.map_or(Duration::ZERO, |at| at.elapsed());
            match self.webhook.0.limits.idle_timeout.checked_sub(quiet) {
                Some(left) => sleep(left).await,
                None => return,
            }
        }
    }

    async fn closing(&self) {
        let mut phase = self.phase.clone();
        drop(phase.wait_for(|phase| *phase == Phase::Closing).await);
    }

    fn report_handshake(&self, error: &io::Error) {
        // A TCP probe connects and leaves.
        if error.kind() != io::ErrorKind::UnexpectedEof {
            self.webhook.0.metrics.failed_handshakes.inc();
            tracing::warn!(peer = %self.peer, %error, "a TLS handshake failed");
        }
    }
}
