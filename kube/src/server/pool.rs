//! The memory that bodies take, under one bound.
//!
//! The pool owns the bytes of every body that is waiting on a client, so it can take them back
//! from a slow one. A body counts for what has arrived, never for what it announced.
//!
//! Say the pool holds 2 MiB, and A and B have each sent 1 MiB and stalled. When C starts to send 1 MiB:
//!
//! - if A began less than a second ago, C gets `Full` (HTTP 429);
//! - otherwise A's bytes are freed for C, and A gets `Evicted` (HTTP 408) with its next chunk. B stays.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use tokio::time::Instant;

use super::limits::{MIB, SMALL_REVIEW};

/// Room beyond the capacity for small reviews, so that large ones cannot shut them out.
const SMALL_REVIEW_RESERVE: usize = 8 * MIB;

/// How long a client may take over a body before it counts as slow.
const SLOW_AFTER: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq)]
pub(super) enum PoolError {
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
    next_id: u64,
    /// The bodies that wait on a client. Ids only grow, so the oldest is first.
    waiting: BTreeMap<u64, Entry>,
}

#[derive(Debug)]
struct Entry {
    bytes: Vec<u8>,
    since: Instant,
}

impl Pool {
    pub(super) fn new(capacity: usize) -> Arc<Self> {
        let state = Mutex::default();
        Arc::new(Self { capacity, state })
    }

    /// Starts a body with `bytes`, which are already in memory and so are never refused.
    pub(super) fn insert(self: &Arc<Self>, bytes: Vec<u8>) -> Buffer {
        let mut state = self.lock();
        let id = state.next_id;
        state.next_id += 1;
        state.used += bytes.len();
        let since = Instant::now();
        state.waiting.insert(id, Entry { bytes, since });
        Buffer {
            pool: Arc::clone(self),
            id,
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
    fn remove(&mut self, id: u64) {
        if let Some(entry) = self.waiting.remove(&id) {
            self.used -= entry.bytes.len();
        }
    }

    fn bytes(&mut self, id: u64) -> Result<&mut Vec<u8>, PoolError> {
        let entry = self.waiting.get_mut(&id).ok_or(PoolError::Evicted)?;
        Ok(&mut entry.bytes)
    }

    /// Frees the oldest body that holds any bytes, if it began before `newcomer` and is slow.
    fn evict_for(&mut self, newcomer: u64) -> Result<(), PoolError> {
        let mut older = self.waiting.range(..newcomer);
        match older.find(|(_, entry)| !entry.bytes.is_empty()) {
            Some((&id, entry)) if entry.since.elapsed() > SLOW_AFTER => {
                self.remove(id);
                Ok(())
            }
            _ => Err(PoolError::Full),
        }
    }
}

/// One body's place in the [`Pool`].
#[derive(Debug)]
pub(super) struct Buffer {
    pool: Arc<Pool>,
    id: u64,
    /// How many bytes [`take`](Self::take) moved out, which still count as used.
    taken: usize,
}

impl Buffer {
    pub(super) fn append(&self, chunk: &[u8]) -> Result<(), PoolError> {
        let mut state = self.pool.lock();
        let mut capacity = self.pool.capacity;
        if state.bytes(self.id)?.len() + chunk.len() <= SMALL_REVIEW {
            capacity = capacity.saturating_add(SMALL_REVIEW_RESERVE);
        }
        while state.used + chunk.len() > capacity {
            state.evict_for(self.id)?;
        }
        let bytes = state.bytes(self.id)?;
        bytes
            .try_reserve(chunk.len())
            .map_err(|_| PoolError::Full)?;
        bytes.extend_from_slice(chunk);
        state.used += chunk.len();
        Ok(())
    }

    /// Takes the bytes out of eviction's reach. They count until the buffer is dropped.
    pub(super) fn take(&mut self) -> Result<Vec<u8>, PoolError> {
        let entry = self.pool.lock().waiting.remove(&self.id);
        let bytes = entry.ok_or(PoolError::Evicted)?.bytes;
        self.taken = bytes.len();
        Ok(bytes)
    }

    /// A copy, because a shared slice would keep an evicted body alive.
    pub(super) fn copy(&self, range: Range<usize>) -> Result<Bytes, PoolError> {
        let mut state = self.pool.lock();
        Ok(Bytes::copy_from_slice(&state.bytes(self.id)?[range]))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let mut state = self.pool.lock();
        state.used -= self.taken;
        state.remove(self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(pool: &Arc<Pool>, length: usize) -> Result<Buffer, PoolError> {
        let buffer = pool.insert(Vec::new());
        buffer.append(&vec![0; length])?;
        Ok(buffer)
    }

    async fn become_slow() {
        tokio::time::advance(2 * SLOW_AFTER).await;
    }

    #[tokio::test(start_paused = true)]
    async fn a_full_pool_refuses_large_bodies_and_admits_small_ones() {
        let pool = Pool::new(MIB);
        let _prompt = filled(&pool, MIB).unwrap();
        assert_eq!(
            filled(&pool, SMALL_REVIEW + 1).unwrap_err(),
            PoolError::Full
        );
        let small: Vec<_> = std::iter::from_fn(|| filled(&pool, SMALL_REVIEW).ok()).collect();
        assert_eq!(small.len(), SMALL_REVIEW_RESERVE / SMALL_REVIEW);
    }

    #[tokio::test(start_paused = true)]
    async fn only_as_many_slow_clients_lose_their_place_as_needed_oldest_first() {
        let pool = Pool::new(2 * MIB);
        let silent = pool.insert(Vec::new());
        let oldest = filled(&pool, MIB).unwrap();
        let newer = filled(&pool, MIB).unwrap();
        become_slow().await;
        let _prompt = filled(&pool, MIB).unwrap();
        assert_eq!(oldest.append(b"x"), Err(PoolError::Evicted));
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
        assert_eq!(filled(&pool, MIB).unwrap_err(), PoolError::Full);
        drop(converting);
        assert_eq!(pool.used(), 0);
    }

    #[tokio::test(start_paused = true)]
    async fn an_unread_reply_loses_its_place() {
        let pool = Pool::new(MIB);
        let reply = pool.insert(vec![0; MIB]);
        become_slow().await;
        drop(filled(&pool, MIB).unwrap());
        assert_eq!(reply.copy(0..1), Err(PoolError::Evicted));
        drop(reply);
        assert_eq!(pool.used(), 0);
    }
}
