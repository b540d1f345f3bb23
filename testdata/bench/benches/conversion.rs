//! The time of a typed conversion, against a hand-written one.

use std::hint::black_box;
use std::time::{Duration, Instant};

use convgen_bench::conversion::{Comparison, compare_all};
use convgen_bench::{heading, is_measuring, timed_ratio};

const BATCH: u32 = 32;

struct Time;

impl Comparison for Time {
    fn compare<A: Clone, B>(
        &self,
        name: &str,
        input: &A,
        ours: impl Fn(A) -> B,
        by_hand: impl Fn(A) -> B,
    ) {
        timed_ratio(name, 1.1, batches(input, ours), batches(input, by_hand));
    }
}

/// Gives the mean time of one conversion, without cloning its input or dropping its result.
fn batches<A: Clone, B>(input: &A, convert: impl Fn(A) -> B) -> impl FnMut() -> Duration {
    // Kept between batches, so that no page fault is timed.
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    move || {
        outputs.clear();
        inputs.extend((0..BATCH).map(|_| input.clone()));
        let start = Instant::now();
        outputs.extend(black_box(&mut inputs).drain(..).map(&convert));
        black_box(&outputs);
        start.elapsed() / BATCH
    }
}

fn main() {
    if is_measuring() {
        heading("One Machine in memory, against hand-written code");
        compare_all(&Time);
    }
}
