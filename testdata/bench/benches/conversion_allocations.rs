//! The allocations of a typed conversion, against a hand-written one.

use std::hint::black_box;

use convgen_bench::conversion::{Comparison, compare_all};
use convgen_bench::{count_ratio, heading, is_measuring};

struct Allocations;

impl Comparison for Allocations {
    fn compare<A: Clone, B>(
        &self,
        name: &str,
        input: &A,
        ours: impl Fn(A) -> B,
        by_hand: impl Fn(A) -> B,
    ) {
        count_ratio(
            name,
            1.0,
            count(input.clone(), ours),
            count(input.clone(), by_hand),
        );
    }
}

fn count<A, B>(input: A, convert: impl Fn(A) -> B) -> u64 {
    allocation_counter::measure(|| drop(black_box(convert(black_box(input))))).count_total
}

fn main() {
    if is_measuring() {
        heading("Allocations for one Machine, against hand-written");
        compare_all(&Allocations);
    }
}
