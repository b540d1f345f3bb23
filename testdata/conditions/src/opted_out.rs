//! The old version with `conditions` opted out on both sides, so that the rest converts.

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
#[convert(cli, skip_peer(conditions))]
pub struct DatabaseStatus {
    #[convert(rename = "initialization.provisioned", omit_empty)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ready: bool,
    #[convert(skip)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<legacy_conditions::Condition>,
}
