//! The test kit on both steps of the migration.

use std::sync::LazyLock;

use conditions::{Hooks, hooked, opted_out, v2};
use convgen_kube::testkit::Kit;
use convgen_kube::{Kind, Registry};
use gen_cli::{Format, Generator};

static EXPLAINED: LazyLock<String> = LazyLock::new(|| {
    Generator::at(env!("CARGO_MANIFEST_DIR"))
        .explain(Format::Json)
        .unwrap()
});

fn hub() -> Kind<v2::Database> {
    Kind::hub("example.com", "Database", "v2")
}

#[test]
fn opted_out_conditions_are_all_that_is_lost() {
    let registry = Registry::new()
        .register(hub().spoke::<opted_out::Database>("v1"))
        .unwrap();
    Kit::new(&registry, "Database")
        .lossy_from_explain(&EXPLAINED)
        .check();
}

#[test]
fn the_hook_loses_only_what_the_other_condition_cannot_hold() {
    let kind = hub().scope(|_| Hooks).spoke::<hooked::Database>("v1");
    let registry = Registry::new().register(kind).unwrap();
    // The types allow any status or none, which the hook refuses, as a CRD would.
    let kit = || {
        Kit::new(&registry, "Database")
            .lossy_from_explain(&EXPLAINED)
            .values("status.conditions[].status", ["True", "False", "Unknown"])
            .always_sent("status.conditions[].status")
            .lossy("v2", "v1", ["status.conditions[].observedGeneration"])
    };
    let failure = kit().try_check().unwrap_err();
    assert!(failure.path().unwrap().ends_with("].severity"), "{failure}");

    kit()
        .lossy("v1", "v2", ["status.conditions[].severity"])
        .check();
}
