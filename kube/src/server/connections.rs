//! The open connections, under one limit. A new one always gets in, and the longest idle makes way.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::task::{self, AbortHandle, JoinSet};
use tokio::time::{Instant, sleep};

use super::connection::{Connection, Shared};

/// The longest pause after a failed `accept`, which would otherwise fail again in a busy loop.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

pub(super) struct Connections {
    shared: Arc<Shared>,
    tasks: JoinSet<()>,
    /// An evicted connection leaves this at once, and `tasks` only when it has closed.
    open: HashMap<task::Id, Handle>,
}

struct Handle {
    task: AbortHandle,
    accepted: Instant,
    last_request: watch::Receiver<Option<Instant>>,
}

impl Handle {
    fn idle_since(&self) -> Instant {
        self.last_request.borrow().unwrap_or(self.accepted)
    }
}

impl Connections {
    pub(super) fn new(shared: Shared) -> Self {
        Self {
            shared: Arc::new(shared),
            tasks: JoinSet::new(),
            open: HashMap::new(),
        }
    }

    /// Serves the stream on a task of its own.
    pub(super) fn add(&mut self, stream: TcpStream, peer: SocketAddr) {
        // Refusing the new one instead would let silent clients lock the API server out.
        if self.open.len() >= self.shared.limits.max_connections {
            self.evict_longest_idle();
        }
        let (sender, last_request) = watch::channel(None);
        let connection = Connection {
            shared: Arc::clone(&self.shared),
            peer,
            last_request: sender,
        };
        let handle = Handle {
            task: self.tasks.spawn(connection.serve(stream)),
            accepted: Instant::now(),
            last_request,
        };
        self.open.insert(handle.task.id(), handle);
        self.shared.metrics.connections.inc();
    }

    /// Waits for a connection to close. With none open, it gives `None` at once.
    pub(super) async fn remove_next_closed(&mut self) -> Option<()> {
        let id = match self.tasks.join_next_with_id().await? {
            Ok((id, ())) => id,
            Err(error) => error.id(),
        };
        self.open.remove(&id);
        self.shared.metrics.connections.dec();
        Some(())
    }

    /// Makes room after a failed `accept`. Unless the client gave up, the process is out of file
    /// descriptors or of memory.
    pub(super) async fn recover_from(&mut self, error: &io::Error) {
        if let ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset = error.kind() {
            return;
        }
        tracing::warn!(%error, "cannot accept a connection");
        self.evict_longest_idle();
        tokio::select! {
            Some(()) = self.remove_next_closed() => {}
            () = sleep(ACCEPT_BACKOFF) => {}
        }
    }

    fn evict_longest_idle(&mut self) {
        let Some(handle) = self.open.values().min_by_key(|open| open.idle_since()) else {
            return;
        };
        handle.task.abort();
        self.open.remove(&handle.task.id());
        self.shared.metrics.evicted_connections.inc();
    }
}
