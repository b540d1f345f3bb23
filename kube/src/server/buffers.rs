//! The memory that bodies take, under one bound.
//!
//! The pool owns the bytes of every body that is waiting on a client, so it can take them back
//! from a slow one. A body counts for what has arrived, never for what it announced.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use tokio::time::Instant;

use super::limits::{MIB, SMALL_REVIEW};

/// Room beyond the capacity for small reviews, so that large ones cannot shut them out.
const RESERVE: usize = 8 * MIB;

/// How long a client may take over a body before it counts as slow.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq)]
pub(super) enum Shortage {
    /// There is no room, and no slow client to take it from.
    Full,
    /// This client was slow, and another needed the room.
    Evicted,
}

#[derive(Debug)]
pub(super) struct Pool {
    capacity: usize,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    used: usize,
    next_ticket: u64,
    oldest_first: BTreeMap<u64, Waiting>,
}

#[derive(Debug)]
struct Waiting {
    bytes: Vec<u8>,
    since: Instant,
}

impl Pool {
    pub(super) fn new(capacity: usize) -> Arc<Self> {
        let state = Mutex::default();
        Arc::new(Self { capacity, state })
    }

    /// Starts a body with `bytes`, which are already in memory and so are never refused.
    pub(super) fn hold(self: &Arc<Self>, bytes: Vec<u8>) -> Buffer {
        let mut state = self.lock();
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.used += bytes.len();
        let since = Instant::now();
        state.oldest_first.insert(ticket, Waiting { bytes, since });
        Buffer {
            pool: Arc::clone(self),
            ticket,
            taken: 0,
        }
    }

    pub(super) fn used(&self) -> usize {
        self.lock().used
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn remove(&mut self, ticket: u64) -> Option<Vec<u8>> {
        let bytes = self.oldest_first.remove(&ticket)?.bytes;
        self.used -= bytes.len();
        Some(bytes)
    }

    fn slowest_before(&self, ticket: u64) -> Option<u64> {
        let mut older = self.oldest_first.range(..ticket);
        let (&slowest, body) = older.find(|(_, body)| !body.bytes.is_empty())?;
        (body.since.elapsed() > PATIENCE).then_some(slowest)
    }
}

/// One body's place in the [`Pool`].
#[derive(Debug)]
pub(super) struct Buffer {
    pool: Arc<Pool>,
    ticket: u64,
    taken: usize,
}

impl Buffer {
    pub(super) fn append(&self, chunk: &[u8]) -> Result<(), Shortage> {
        let mut state = self.pool.lock();
        let body = state.oldest_first.get(&self.ticket);
        let length = body.ok_or(Shortage::Evicted)?.bytes.len() + chunk.len();
        let reserve = if length <= SMALL_REVIEW { RESERVE } else { 0 };
        while state.used + chunk.len() > self.pool.capacity.saturating_add(reserve) {
            let slowest = state.slowest_before(self.ticket).ok_or(Shortage::Full)?;
            state.remove(slowest);
        }
        let body = state.oldest_first.get_mut(&self.ticket);
        let bytes = &mut body.ok_or(Shortage::Evicted)?.bytes;
        bytes.try_reserve(chunk.len()).map_err(|_| Shortage::Full)?;
        bytes.extend_from_slice(chunk);
        state.used += chunk.len();
        Ok(())
    }

    /// Takes the bytes out of eviction's reach. They count until the buffer is dropped.
    pub(super) fn take(&mut self) -> Result<Vec<u8>, Shortage> {
        let body = self.pool.lock().oldest_first.remove(&self.ticket);
        let bytes = body.ok_or(Shortage::Evicted)?.bytes;
        self.taken = bytes.len();
        Ok(bytes)
    }

    /// A copy, because a shared slice would keep an evicted body alive.
    pub(super) fn copy(&self, range: std::ops::Range<usize>) -> Result<Bytes, Shortage> {
        let state = self.pool.lock();
        let body = state.oldest_first.get(&self.ticket);
        let bytes = &body.ok_or(Shortage::Evicted)?.bytes;
        Ok(Bytes::copy_from_slice(&bytes[range]))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let mut state = self.pool.lock();
        state.used -= mem::take(&mut self.taken);
        state.remove(self.ticket);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(pool: &Arc<Pool>, length: usize) -> Result<Buffer, Shortage> {
        let buffer = pool.hold(Vec::new());
        buffer.append(&vec![0; length])?;
        Ok(buffer)
    }

    async fn become_slow() {
        tokio::time::advance(2 * PATIENCE).await;
    }

    #[tokio::test(start_paused = true)]
    async fn a_full_pool_refuses_large_bodies_and_admits_small_ones() {
        let pool = Pool::new(MIB);
        let _prompt = filled(&pool, MIB).unwrap();
        assert_eq!(filled(&pool, SMALL_REVIEW + 1).unwrap_err(), Shortage::Full);
        let small: Vec<_> = std::iter::from_fn(|| filled(&pool, SMALL_REVIEW).ok()).collect();
        assert_eq!(small.len(), RESERVE / SMALL_REVIEW);
    }

    #[tokio::test(start_paused = true)]
    async fn only_as_many_slow_clients_lose_their_place_as_needed_oldest_first() {
        let pool = Pool::new(2 * MIB);
        let silent = pool.hold(Vec::new());
        let oldest = filled(&pool, MIB).unwrap();
        let newer = filled(&pool, MIB).unwrap();
        become_slow().await;
        let _prompt = filled(&pool, MIB).unwrap();
        assert_eq!(oldest.append(b"x"), Err(Shortage::Evicted));
        assert!(newer.copy(0..1).is_ok());
        assert!(silent.copy(0..0).is_ok());
        assert_eq!(pool.used(), 2 * MIB);
    }

    #[tokio::test(start_paused = true)]
    async fn a_body_being_converted_counts_but_is_never_evicted() {
        let pool = Pool::new(MIB);
        let mut converting = filled(&pool, MIB).unwrap();
        assert_eq!(converting.take().unwrap().len(), MIB);
        become_slow().await;
        assert_eq!(filled(&pool, MIB).unwrap_err(), Shortage::Full);
        drop(converting);
        assert_eq!(pool.used(), 0);
    }

    #[tokio::test(start_paused = true)]
    async fn an_unread_reply_loses_its_place() {
        let pool = Pool::new(MIB);
        let reply = pool.hold(vec![0; MIB]);
        become_slow().await;
        drop(filled(&pool, MIB).unwrap());
        assert_eq!(reply.copy(0..1), Err(Shortage::Evicted));
        drop(reply);
        assert_eq!(pool.used(), 0);
    }
}
