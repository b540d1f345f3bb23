//! The derive and gen-cli agree on random cases. The crate's documentation lists the settings.

use std::env;
use std::ops::Range;
use std::str::FromStr;

use differential::Report;

const DEFAULT_SEEDS: Range<u64> = 0..120;

/// Any run this long meets everything. A shorter one may repeat a single case.
const LONG_RUN: u64 = 1000;

/// Each of these keys must occur in an accepted case.
const RULES: &[&str] = &[
    "by_hook",
    "by_hook_peer",
    "default",
    "fallback",
    "key",
    "lossy",
    "manual",
    "omit_empty",
    "only",
    "rename",
    "required",
    "scope",
    "skip",
    "skip_peer",
    "with",
];

/// In a long run, so must each of these features of the generator.
const FEATURES: &[&str] = &[
    "Box<_>",
    "Option<_>",
    "Vec<_>",
    "VecDeque<_>",
    "absence rule on an opened struct",
    "adapter that fails",
    "adapter that needs the scope",
    "adapter that never fails",
    "alias",
    "box on one side",
    "built-in adapter",
    "cli attributes",
    "default with a value",
    "generic pair",
    "hook",
    "hook for a list",
    "hook that needs the scope",
    "hook for an option",
    "hook for every scope",
    "hook in place of a generated conversion",
    "map",
    "map by its keys",
    "move across",
    "move in",
    "move out",
    "move through a box",
    "move through several levels",
    "nested pair",
    "opened on both sides",
    "opt-out with a value",
    "payload",
    "recursive type",
    "renamed variant",
    "rules of an opened struct's own",
    "scope for the whole conversion",
    "only for the whole conversion",
    "set",
    "tuple",
];

#[test]
fn the_front_ends_agree() {
    let first = setting("DIFFERENTIAL_SEED", DEFAULT_SEEDS.start);
    let count = setting("DIFFERENTIAL_CASES", DEFAULT_SEEDS.end);
    let seeds = first..first.saturating_add(count);
    let report = differential::run(seeds.clone(), setting("DIFFERENTIAL_SHRINK", 3));
    println!("{report}");

    if seeds == DEFAULT_SEEDS || count >= LONG_RUN {
        assert_not_vacuous(&report);
    }
    if count >= LONG_RUN {
        assert_covers(&report, FEATURES);
    }
    assert!(
        report.differences.is_empty(),
        "the front ends differ; DIFFERENTIAL_CASES=1 with DIFFERENTIAL_SEED repeats one case"
    );
}

fn assert_not_vacuous(report: &Report) {
    let cases = report.accepted + report.refused;
    assert!(
        report.accepted >= cases * 2 / 5,
        "too few cases are accepted"
    );
    assert!(report.refused >= cases / 6, "too few cases are refused");
    assert!(
        report.failed_on_a_value >= cases / 6,
        "too few cases fail on a value"
    );
    assert_covers(report, RULES);
}

fn assert_covers(report: &Report, expected: &[&str]) {
    let mut missing = expected.to_vec();
    missing.retain(|feature| !report.coverage.contains(feature));
    assert!(missing.is_empty(), "no accepted case has {missing:?}");
}

fn setting<T: FromStr>(name: &str, default: T) -> T {
    let Ok(text) = env::var(name) else {
        return default;
    };
    text.parse()
        .unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}"))
}
