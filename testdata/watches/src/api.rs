//! As much of Cluster API and of a provider as the controllers need. The Cluster is at a version
//! whose references hold an `apiVersion`, and the Machine at one whose references hold an `apiGroup`.

#![expect(missing_docs, reason = "the fields are Cluster API's")]

use k8s_openapi::api::core::v1::{ObjectReference, TypedLocalObjectReference};
use kube::CustomResource;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, CustomResource, Serialize, Deserialize)]
#[kube(group = "cluster.x-k8s.io", version = "v1beta1", kind = "Cluster")]
#[kube(namespaced, schema = "disabled")]
#[serde(rename_all = "camelCase")]
pub struct ClusterSpec {
    pub infrastructure_ref: Option<ObjectReference>,
}

#[derive(Clone, Debug, CustomResource, Serialize, Deserialize)]
#[kube(group = "cluster.x-k8s.io", version = "v1beta2", kind = "Machine")]
#[kube(namespaced, schema = "disabled")]
#[serde(rename_all = "camelCase")]
pub struct MachineSpec {
    pub infrastructure_ref: TypedLocalObjectReference,
}

#[derive(Clone, Debug, CustomResource, Serialize, Deserialize)]
#[kube(group = "metal.example.com", version = "v2", kind = "MetalCluster")]
#[kube(namespaced, schema = "disabled")]
pub struct MetalClusterSpec {}

#[derive(Clone, Debug, CustomResource, Serialize, Deserialize)]
#[kube(group = "metal.example.com", version = "v2", kind = "MetalMachine")]
#[kube(namespaced, schema = "disabled")]
pub struct MetalMachineSpec {}
