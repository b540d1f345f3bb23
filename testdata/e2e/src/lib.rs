//! A kind with three versions, each with fields that the others lack. `crd.yaml` is its CRD.

#![expect(missing_docs, reason = "the CRD describes the fields")]

pub mod faults;
pub mod v1;
pub mod v2;
pub mod v3;

use convgen_kube::{Kind, Registry, SetupError};

/// Widgets, with v2 as their hub.
///
/// # Errors
///
/// If the kind is set up wrongly.
pub fn registry() -> Result<Registry, SetupError> {
    let widget = Kind::hub::<v2::Widget>("example.com", "Widget", "v2")
        .scope(faults::Fault::of)
        .spoke::<v1::Widget>("v1")
        .spoke::<v3::Widget>("v3");
    Registry::new().register(widget)
}
