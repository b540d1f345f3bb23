//! The test kit on all seven kinds, with the lossy paths that the rules imply.

use std::sync::LazyLock;

use convgen_kube::Registry;
use convgen_kube::testkit::Kit;
use gen_cli::{Format, Generator};

static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| cluster_api_conversions::registry().unwrap());

static EXPLAINED: LazyLock<String> = LazyLock::new(|| {
    Generator::at(env!("CARGO_MANIFEST_DIR"))
        .explain(Format::Json)
        .unwrap()
});

fn kit(kind: &str) -> Kit<'static> {
    Kit::new(&REGISTRY, kind).lossy_from_explain(&EXPLAINED)
}

#[test]
fn clusters_convert_in_every_direction() {
    // The hook fills this in, which the rules do not show.
    kit("Cluster")
        .lossy(
            "v1beta1",
            "v1beta2",
            ["status.failureDomains.*.controlPlane"],
        )
        .check();
}

#[test]
fn cluster_classes_convert_in_every_direction() {
    kit("ClusterClass").check();
}

#[test]
fn machines_convert_in_every_direction() {
    kit("Machine").check();
}

#[test]
fn machine_sets_convert_in_every_direction() {
    kit("MachineSet").check();
}

#[test]
fn machine_deployments_convert_in_every_direction() {
    kit("MachineDeployment").check();
}

#[test]
fn machine_pools_convert_in_every_direction() {
    kit("MachinePool").check();
}

#[test]
fn machine_health_checks_convert_in_every_direction() {
    kit("MachineHealthCheck").check();
}
