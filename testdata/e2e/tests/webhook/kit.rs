use convgen_kube::Registry;
use convgen_kube::testkit::Kit;

fn kit(registry: &Registry) -> Kit<'_> {
    Kit::new(registry, "Widget")
        .crd_file(concat!(env!("CARGO_MANIFEST_DIR"), "/crd.yaml"))
        .values("spec.timeout", ["90m", "1500ms", "30s"])
        .lossy("v1", "v2", ["spec.address", "spec.timeout", "status.phase"])
        .lossy(
            "v3",
            "v2",
            ["spec.address", "spec.ports[].public", "status.zones"],
        )
        .lossy(
            "v2",
            "v1",
            ["spec.priority", "spec.ports[].protocol", "status.revision"],
        )
        .lossy(
            "v2",
            "v3",
            ["spec.priority", "spec.ports[].protocol", "status.revision"],
        )
}

#[test]
fn widgets_convert_in_every_direction() {
    kit(&widget_webhook::registry().unwrap()).check();
}
