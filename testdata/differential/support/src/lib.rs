//! What every case of the differential test is compiled against.

mod hooks;
mod sample;

use std::fmt::Debug;

use convgen::{ConvertFrom, Error};

pub use hooks::{
    Deadline, Hooks, Millis, Mode, Picky, Schedule, Scoped, Scrambled, Secs, Speed, scramble,
    scramble_or_fail,
};
pub use sample::{FixedState, Sample, Sampler, any};

const VALUES_PER_DIRECTION: u64 = 32;

/// Converts random values, and prints a line for each: the case, the value and what became of it.
pub fn convert_samples<Source, Target, Scope>(case: &str, direction: &str, scope: &Scope)
where
    Source: Sample,
    Target: ConvertFrom<Source, Scope> + Debug,
{
    for seed in 0..VALUES_PER_DIRECTION {
        let source: Source = any(seed);
        print!("{case} {direction}: {source:?} => ");
        match Target::convert_from(source, scope) {
            Ok(target) => println!("{target:?}"),
            Err(error) => print_error(&error),
        }
    }
}

fn print_error(error: &Error) {
    let path: Vec<_> = error.path().collect();
    println!("error at {path:?}: {}", error.message());
}
