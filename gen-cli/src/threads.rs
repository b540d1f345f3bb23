//! Threads on which parsing cannot overflow the stack.

use std::io;
use std::thread::{Builder, Scope, ScopedJoinHandle};

/// Parsers recurse, and the index bounds their depth to what this stack holds.
const STACK_BYTES: usize = 256 << 20;

pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    Builder::new()
        .stack_size(STACK_BYTES)
        .spawn_scoped(scope, work)
}

/// The thread's result. Its panic goes on in this thread.
pub fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
