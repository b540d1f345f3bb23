//! The hub.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Widget {
    pub spec: Spec,
    pub status: Option<Status>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    pub image: String,
    pub replicas: Option<i32>,
    pub timeout_seconds: Option<i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<Port>,
    pub priority: Option<i32>,
}

#[derive(Serialize, Deserialize)]
pub struct Port {
    pub name: String,
    pub port: i32,
    pub protocol: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub ready_replicas: Option<i32>,
    pub revision: Option<String>,
}
