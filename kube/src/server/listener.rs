use std::collections::HashMap;
use std::fmt::{self, Debug, Formatter};
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, TcpStream, ToSocketAddrs, lookup_host};
use tokio::sync::watch;
use tokio::task::{self, AbortHandle, JoinError, JoinSet};
use tokio::time::{Instant, sleep};
use tokio_rustls::TlsAcceptor;

use super::Webhook;
use super::connection::{Connection, Phase};
use super::tls::{self, CertificateFiles, Reloader};

/// Serves a [`Webhook`] at `/convert`, beside `/healthz`, `/readyz` and `/metrics`, over HTTP/1.1
/// and HTTP/2.
///
/// ```
/// use convgen_kube::Registry;
/// use convgen_kube::server::{Server, Webhook};
///
/// # tokio::runtime::Runtime::new()?.block_on(async {
/// let server = Server::bind("127.0.0.1:0", Webhook::new(Registry::new())).await?;
/// assert_ne!(server.local_addr().port(), 0);
/// let stop_at_once = async {};
/// server.run(stop_at_once).await;
/// # Ok::<(), std::io::Error>(())
/// # })?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use]
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    webhook: Webhook,
    tls: Option<(TlsAcceptor, Reloader)>,
    shutdown_delay: Duration,
}

impl Server {
    /// Listens on `address` and nowhere else, for plain HTTP until [`tls`](Self::tls) is called.
    ///
    /// # Errors
    ///
    /// When the address cannot be bound.
    pub async fn bind(address: impl ToSocketAddrs, webhook: Webhook) -> io::Result<Self> {
        let mut listeners = lookup_host(address).await?.map(listen);
        let first = listeners.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
        let listener = first.or_else(|error| listeners.find_map(Result::ok).ok_or(error))?;
        Ok(Self {
            address: listener.local_addr()?,
            listener,
            webhook,
            tls: None,
            shutdown_delay: Duration::ZERO,
        })
    }

    /// Serves HTTPS with a PEM certificate chain and key, which are read again every second.
    /// While they are unreadable or do not match, the last good pair stays in use.
    ///
    /// # Errors
    ///
    /// When the files are not a usable pair now.
    pub fn tls(
        mut self,
        certificate: impl Into<PathBuf>,
        key: impl Into<PathBuf>,
    ) -> io::Result<Self> {
        let (certificate, key) = (certificate.into(), key.into());
        self.tls = Some(tls::load(CertificateFiles { certificate, key })?);
        Ok(self)
    }

    /// Keeps serving for this long after being told to stop, with `/readyz` failing, so that
    /// the cluster can take the replica out of its Service first.
    pub fn shutdown_delay(mut self, delay: Duration) -> Self {
        self.shutdown_delay = delay;
        self
    }

    /// The address that was bound, with its port also if that was given as 0.
    #[must_use]
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` ends, and then finishes the requests in progress, for at most the
    /// [request timeout](super::Limits::request_timeout).
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let (tls, reloader) = self.tls.unzip();
        let mut background = JoinSet::new();
        if let Some(reloader) = reloader {
            let webhook = self.webhook.clone();
            background.spawn(async move { reloader.run(&webhook.0.metrics).await });
        }
        let (phase, watched_phase) = watch::channel(Phase::Ready);
        let mut leaving = pin!(async {
            stop.await;
            tracing::info!(delay = ?self.shutdown_delay, "stopping");
            phase.send_replace(Phase::Leaving);
            sleep(self.shutdown_delay).await;
        });
        let mut connections = Connections {
            webhook: self.webhook,
            tls,
            phase: watched_phase,
            tasks: JoinSet::new(),
            open: HashMap::new(),
        };
        loop {
            tokio::select! {
                () = &mut leaving => break,
                Some(ended) = connections.tasks.join_next_with_id() => connections.forget(ended),
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, peer)) => connections.admit(stream, peer),
                    Err(error) => connections.recover_from(&error).await,
                },
            }
        }
        drop(self.listener);
        phase.send_replace(Phase::Closing);
        while let Some(ended) = connections.tasks.join_next_with_id().await {
            connections.forget(ended);
        }
        tracing::info!("stopped");
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    // With the usual queue of 128, part of a burst waits a second for TCP to try again.
    const QUEUE: u32 = 4096;
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    // On Unix this lets a restart take the port at once; on Windows it would let others steal it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(QUEUE)
}

impl Debug for Server {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("address", &self.address)
            .field("tls", &self.tls.is_some())
            .finish_non_exhaustive()
    }
}

struct Connections {
    webhook: Webhook,
    tls: Option<TlsAcceptor>,
    phase: watch::Receiver<Phase>,
    tasks: JoinSet<()>,
    open: HashMap<task::Id, Open>,
}

struct Open {
    task: AbortHandle,
    accepted: Instant,
    last_request: watch::Receiver<Option<Instant>>,
}

impl Connections {
    fn admit(&mut self, stream: TcpStream, peer: SocketAddr) {
        // Refusing the newcomer instead would let silent clients lock the API server out.
        if self.open.len() >= self.webhook.0.limits.max_connections {
            self.evict_the_quietest();
        }
        if let Err(error) = stream.set_nodelay(true) {
            tracing::debug!(%peer, %error, "cannot turn off Nagle's algorithm");
        }
        let (sender, last_request) = watch::channel(None);
        let connection = Connection {
            webhook: self.webhook.clone(),
            peer,
            phase: self.phase.clone(),
            last_request: sender,
        };
        let task = self.tasks.spawn(connection.serve(stream, self.tls.clone()));
        let accepted = Instant::now();
        self.open.insert(
            task.id(),
            Open {
                task,
                accepted,
                last_request,
            },
        );
        self.webhook.0.metrics.connections.inc();
    }

    fn evict_the_quietest(&mut self) {
        let quiet_since = |open: &&Open| open.last_request.borrow().unwrap_or(open.accepted);
        let quietest = self.open.values().min_by_key(quiet_since);
        if let Some(open) = quietest
            .map(|open| open.task.id())
            .and_then(|id| self.open.remove(&id))
        {
            open.task.abort();
            self.webhook.0.metrics.evicted_connections.inc();
        }
    }

    fn forget(&mut self, ended: Result<(task::Id, ()), JoinError>) {
        let id = ended.map_or_else(|error| error.id(), |(id, ())| id);
        self.open.remove(&id);
        self.webhook.0.metrics.connections.dec();
    }

    /// Unless the client gave up, the process is out of file descriptors or of memory.
    async fn recover_from(&mut self, error: &io::Error) {
        use io::ErrorKind::{ConnectionAborted, ConnectionReset};
        if !matches!(error.kind(), ConnectionAborted | ConnectionReset) {
            tracing::warn!(%error, "cannot accept a connection");
            self.evict_the_quietest();
            tokio::select! {
                Some(ended) = self.tasks.join_next_with_id() => self.forget(ended),
                () = sleep(Duration::from_millis(100)) => {}
            }
        }
    }
}
