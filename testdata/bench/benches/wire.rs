//! The review handler's time: ratios first, then divan's own figures.

use convgen_bench::wire::{Review, sample};
use convgen_bench::{heading, is_measuring, time_ratio};
use divan::Bencher;

const VERSIONS: [&str; 2] = ["v1beta1", "v1beta2"];

fn main() {
    if is_measuring() {
        against_the_baseline();
        at_ten_times_the_size();
        println!();
    }
    divan::main();
}

fn against_the_baseline() {
    heading("One Machine, against the JSON baseline");
    for (name, limit, review) in [
        ("up", 1.5, Review::of_machines("v1beta1", 1)),
        ("down", 1.5, Review::of_machines("v1beta2", 1)),
        (
            "up, coming back with its stash",
            2.0,
            Review::of_returning_machine("v1beta2"),
        ),
        (
            "down, coming back with its stash",
            2.0,
            Review::of_returning_machine("v1beta1"),
        ),
    ] {
        time_ratio(name, limit, || review.answer(), || review.baseline());
    }
    let partial = Review::of_partial_machine();
    time_ratio(
        "down, partial",
        None,
        || partial.answer(),
        || partial.baseline(),
    );
    let (machine, review) = (
        sample("v1beta1").to_string(),
        Review::of_machines("v1beta1", 1),
    );
    let types_alone = || Review::types_alone(machine.as_bytes());
    time_ratio(
        "up, by serde_json and the types alone",
        None,
        types_alone,
        || review.baseline(),
    );
}

fn at_ten_times_the_size() {
    heading("Time for 10,000 against 1,000");
    for (name, review) in Review::SCALABLE {
        let (large, small) = (review(10_000), review(1_000));
        time_ratio(name, 11.0, || large.answer(), || small.answer());
    }
}

#[divan::bench(args = VERSIONS)]
fn machine_from(bencher: Bencher<'_, '_>, version: &str) {
    let review = Review::of_machines(version, 1);
    bencher.bench_local(|| review.answer());
}

#[divan::bench(args = VERSIONS)]
fn machine_back_to(bencher: Bencher<'_, '_>, version: &str) {
    let review = Review::of_returning_machine(version);
    bencher.bench_local(|| review.answer());
}

#[divan::bench(args = VERSIONS)]
fn json_baseline(bencher: Bencher<'_, '_>, version: &str) {
    let review = Review::of_machines(version, 1);
    bencher.bench_local(|| review.baseline());
}
