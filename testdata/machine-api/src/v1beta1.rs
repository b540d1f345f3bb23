//! The old version, which carries the rules.

use convgen::Convert;
use convgen::adapt::GoDurationSeconds;
use k8s_openapi::api::core::v1::{NodeSystemInfo, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::{Address, DeletionStatus, LegacyCondition, ReadinessGate, Taint};
use crate::{Hooks, v1beta2};

#[derive(
    CustomResource, Convert, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
#[kube(group = "cluster.x-k8s.io", version = "v1beta1", kind = "Machine")]
#[kube(namespaced, status = "MachineStatus", derive = "PartialEq")]
#[kube(
    derive = "Convert",
    attr = "convert(peer = v1beta2::Machine, scope = Hooks)"
)]
#[kube(attr = r#"convert(field(at = "status", omit_empty))"#)]
#[convert(peer = v1beta2::MachineSpec, scope = Hooks, skip_peer(min_ready_seconds))]
#[convert(nested_peer(at = "deletion", ty = v1beta2::Deletion))]
pub struct MachineSpec {
    pub cluster_name: String,
    pub bootstrap: Bootstrap,
    pub infrastructure_ref: ObjectReference,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(rename = "providerID")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_domain: Option<String>,
    #[convert(omit_empty)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readiness_gates: Option<Vec<ReadinessGate>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taints: Option<Vec<Taint>>,
    #[convert(rename = "deletion.node_drain_timeout_seconds", with = GoDurationSeconds)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_drain_timeout: Option<String>,
    #[convert(rename = "deletion.node_volume_detach_timeout_seconds", with = GoDurationSeconds)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_volume_detach_timeout: Option<String>,
    #[convert(rename = "deletion.node_deletion_timeout_seconds", with = GoDurationSeconds)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_deletion_timeout: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Convert)]
#[serde(rename_all = "camelCase")]
#[convert(peer = v1beta2::Bootstrap, scope = Hooks)]
pub struct Bootstrap {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_ref: Option<ObjectReference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_secret_name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Convert)]
#[serde(rename_all = "camelCase")]
#[convert(peer = v1beta2::MachineStatus, skip_peer(failure_domain))]
#[convert(nested(at = "v1beta2", ty = V1Beta2Status))]
#[convert(nested_peer(at = "initialization", ty = v1beta2::Initialization))]
#[convert(nested_peer(at = "deprecated", ty = v1beta2::Deprecated))]
#[convert(nested_peer(at = "deprecated.v1beta1", ty = v1beta2::V1Beta1Status))]
#[convert(field(at = "v1beta2.conditions", rename = "conditions"))]
pub struct MachineStatus {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_ref: Option<ObjectReference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_info: Option<NodeSystemInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_updated: Option<Time>,
    #[convert(rename = "deprecated.v1beta1.failure_reason")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_reason: Option<String>,
    #[convert(rename = "deprecated.v1beta1.failure_message")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub addresses: Option<Vec<Address>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificates_expiry_date: Option<Time>,
    #[convert(rename = "initialization.bootstrap_data_secret_created", omit_empty)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bootstrap_ready: bool,
    #[convert(rename = "initialization.infrastructure_provisioned", omit_empty)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub infrastructure_ready: bool,
    #[convert(omit_empty)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    #[convert(rename = "deprecated.v1beta1.conditions")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Vec<LegacyCondition>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletion: Option<DeletionStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub v1beta2: Option<V1Beta2Status>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct V1Beta2Status {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Vec<Condition>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Convert)]
#[convert(peer = v1beta2::Phase, skip_peer(Updating = Running))]
pub enum Phase {
    Pending,
    Provisioning,
    Provisioned,
    Running,
    Deleting,
    Deleted,
    Failed,
    Unknown,
}
