//! The old version once the hook exists. The field needs no rule: the hook is found by its types.

use convgen::Convert;
use kube::CustomResource;
use serde::{Deserialize, Serialize};

#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[kube(group = "example.com", version = "v1", kind = "Database", namespaced)]
#[kube(status = "DatabaseStatus", schema = "disabled")]
pub struct DatabaseSpec {
    pub engine: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Convert)]
#[serde(default)]
#[convert(cli)]
pub struct DatabaseStatus {
    #[convert(rename = "initialization.provisioned", omit_empty)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ready: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<legacy_conditions::Condition>,
}
