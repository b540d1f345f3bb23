//! The new spoke. Its `address` has the name of v1's and another type, and the hub has none.

use convgen::Convert;
use serde::{Deserialize, Serialize};

use crate::v2;

#[derive(Convert, Serialize, Deserialize)]
#[convert(peer = v2::Widget)]
pub struct Widget {
    pub spec: Spec,
    pub status: Option<Status>,
}

#[derive(Convert, Serialize, Deserialize)]
#[convert(peer = v2::Spec, skip_peer(priority))]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    pub image: String,
    #[convert(rename = "replicas")]
    pub instances: Option<i32>,
    pub timeout_seconds: Option<i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<Port>,
    #[convert(skip)]
    pub address: Option<Address>,
}

#[derive(Serialize, Deserialize)]
pub struct Address {
    pub host: String,
    pub port: i32,
}

#[derive(Convert, Serialize, Deserialize)]
#[convert(peer = v2::Port, skip_peer(protocol))]
pub struct Port {
    pub name: String,
    pub port: i32,
    #[convert(skip)]
    pub public: Option<bool>,
}

#[derive(Convert, Serialize, Deserialize)]
#[convert(peer = v2::Status, skip_peer(revision))]
#[serde(rename_all = "camelCase")]
pub struct Status {
    #[convert(rename = "ready_replicas")]
    pub ready_instances: Option<i32>,
    #[convert(skip)]
    pub zones: Option<Vec<String>>,
}
