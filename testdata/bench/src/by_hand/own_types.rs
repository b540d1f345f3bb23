//! The counterpart of `machine-api`'s derived conversions.

use convgen::Error;
use machine_api::{Hooks, v1beta1 as old, v1beta2 as new};

use super::{contract, duration, node, reference, seconds, variants};

pub fn up(machine: old::Machine) -> Result<new::Machine, Error> {
    let contract = |reference| {
        contract(reference).map(|[api_group, kind, name]| new::ContractReference {
            api_group,
            kind,
            name,
        })
    };
    let spec = machine.spec;
    let deletion = new::Deletion {
        node_drain_timeout_seconds: seconds(spec.node_drain_timeout)?,
        node_volume_detach_timeout_seconds: seconds(spec.node_volume_detach_timeout)?,
        node_deletion_timeout_seconds: seconds(spec.node_deletion_timeout)?,
    };
    Ok(new::Machine {
        metadata: machine.metadata,
        spec: new::MachineSpec {
            cluster_name: spec.cluster_name,
            bootstrap: new::Bootstrap {
                config_ref: spec.bootstrap.config_ref.map(contract).transpose()?,
                data_secret_name: spec.bootstrap.data_secret_name,
            },
            infrastructure_ref: contract(spec.infrastructure_ref)?,
            version: spec.version,
            provider_id: spec.provider_id,
            failure_domain: spec.failure_domain,
            min_ready_seconds: None,
            readiness_gates: spec.readiness_gates.filter(|gates| !gates.is_empty()),
            taints: spec.taints,
            deletion: (deletion != new::Deletion::default()).then_some(deletion),
        },
        status: machine
            .status
            .map(status_up)
            .filter(|status| *status != new::MachineStatus::default()),
    })
}

fn status_up(status: old::MachineStatus) -> new::MachineStatus {
    let is_deprecated = status.conditions.is_some()
        || status.failure_reason.is_some()
        || status.failure_message.is_some();
    let v1beta1 = Some(new::V1Beta1Status {
        conditions: status.conditions,
        failure_reason: status.failure_reason,
        failure_message: status.failure_message,
    });
    new::MachineStatus {
        conditions: status.v1beta2.and_then(|next| next.conditions),
        initialization: (status.bootstrap_ready || status.infrastructure_ready).then_some(new::Initialization {
            infrastructure_provisioned: status.infrastructure_ready.then_some(true),
            bootstrap_data_secret_created: status.bootstrap_ready.then_some(true),
        }),
        node_ref: status.node_ref.map(|node| new::NodeReference { name: node.name.unwrap_or_default() }),
        node_info: status.node_info,
        last_updated: status.last_updated,
        addresses: status.addresses,
        failure_domain: None,
        phase: status.phase.map(|phase| variants!(phase, old::Phase => new::Phase: Pending Provisioning Provisioned Running Deleting Deleted Failed Unknown)),
        certificates_expiry_date: status.certificates_expiry_date,
        observed_generation: status.observed_generation.filter(|&generation| generation != 0),
        deletion: status.deletion,
        deprecated: is_deprecated.then_some(new::Deprecated { v1beta1 }),
    }
}

pub fn down(machine: new::Machine, hooks: &Hooks) -> Result<old::Machine, Error> {
    let reference = |to: new::ContractReference| {
        reference([to.api_group, to.kind, to.name], hooks.namespace.as_ref())
    };
    let spec = machine.spec;
    let deletion = spec.deletion.unwrap_or_default();
    Ok(old::Machine {
        metadata: machine.metadata,
        spec: old::MachineSpec {
            cluster_name: spec.cluster_name,
            bootstrap: old::Bootstrap {
                config_ref: spec.bootstrap.config_ref.map(reference),
                data_secret_name: spec.bootstrap.data_secret_name,
            },
            infrastructure_ref: reference(spec.infrastructure_ref),
            version: spec.version,
            provider_id: spec.provider_id,
            failure_domain: spec.failure_domain,
            readiness_gates: spec.readiness_gates.filter(|gates| !gates.is_empty()),
            taints: spec.taints,
            node_drain_timeout: duration(deletion.node_drain_timeout_seconds)?,
            node_volume_detach_timeout: duration(deletion.node_volume_detach_timeout_seconds)?,
            node_deletion_timeout: duration(deletion.node_deletion_timeout_seconds)?,
        },
        status: machine
            .status
            .map(status_down)
            .filter(|status| *status != old::MachineStatus::default()),
    })
}

fn status_down(status: new::MachineStatus) -> old::MachineStatus {
    let deprecated = status
        .deprecated
        .and_then(|deprecated| deprecated.v1beta1)
        .unwrap_or_default();
    let initialization = status.initialization.unwrap_or_default();
    old::MachineStatus {
        node_ref: status.node_ref.map(|to| node(to.name)),
        node_info: status.node_info,
        last_updated: status.last_updated,
        failure_reason: deprecated.failure_reason,
        failure_message: deprecated.failure_message,
        addresses: status.addresses,
        phase: status.phase.map(|phase| variants!(phase, new::Phase => old::Phase: Pending Provisioning Provisioned Running Deleting Deleted Failed Unknown, Updating = Running)),
        certificates_expiry_date: status.certificates_expiry_date,
        bootstrap_ready: initialization.bootstrap_data_secret_created.unwrap_or_default(),
        infrastructure_ready: initialization.infrastructure_provisioned.unwrap_or_default(),
        observed_generation: status.observed_generation.filter(|&generation| generation != 0),
        conditions: deprecated.conditions,
        deletion: status.deletion,
        v1beta2: status.conditions.map(|conditions| old::V1Beta2Status { conditions: Some(conditions) }),
    }
}
