//! The counterpart of the Machine conversions that gen-cli generates for `cluster-api-conversions`.

use cluster_api_conversions::Hooks;
use convgen::Error;
use kcr_cluster_x_k8s_io::v1beta1::machines as old;
use kcr_cluster_x_k8s_io::v1beta2::machines as new;

use super::{contract, duration, node, reference, seconds, variants};

/// The types that both versions declare alike.
macro_rules! unchanged {
    ($module:ident: $from:ident => $to:ident) => {
        mod $module {
            use super::{$from, $to, variants};

            pub fn gates(gates: Vec<$from::MachineReadinessGates>) -> Vec<$to::MachineReadinessGates> {
                let polarity = |polarity| variants!(polarity, $from::MachineReadinessGatesPolarity => $to::MachineReadinessGatesPolarity: Positive Negative);
                let gate = |gate: $from::MachineReadinessGates| $to::MachineReadinessGates {
                    condition_type: gate.condition_type,
                    polarity: gate.polarity.map(polarity),
                };
                gates.into_iter().map(gate).collect()
            }

            pub fn taints(taints: Vec<$from::MachineTaints>) -> Vec<$to::MachineTaints> {
                let taint = |taint: $from::MachineTaints| $to::MachineTaints {
                    effect: variants!(taint.effect, $from::MachineTaintsEffect => $to::MachineTaintsEffect: NoSchedule PreferNoSchedule NoExecute),
                    key: taint.key,
                    propagation: variants!(taint.propagation, $from::MachineTaintsPropagation => $to::MachineTaintsPropagation: Always OnInitialization),
                    value: taint.value,
                };
                taints.into_iter().map(taint).collect()
            }

            pub fn addresses(addresses: Vec<$from::MachineStatusAddresses>) -> Vec<$to::MachineStatusAddresses> {
                let address = |address: $from::MachineStatusAddresses| $to::MachineStatusAddresses {
                    address: address.address,
                    r#type: variants!(address.r#type, $from::MachineStatusAddressesType => $to::MachineStatusAddressesType: Hostname ExternalIp InternalIp ExternalDns InternalDns),
                };
                addresses.into_iter().map(address).collect()
            }

            pub fn deletion(deletion: $from::MachineStatusDeletion) -> $to::MachineStatusDeletion {
                $to::MachineStatusDeletion {
                    node_drain_start_time: deletion.node_drain_start_time,
                    wait_for_node_volume_detach_start_time: deletion.wait_for_node_volume_detach_start_time,
                }
            }

            pub fn node_info(info: $from::MachineStatusNodeInfo) -> $to::MachineStatusNodeInfo {
                $to::MachineStatusNodeInfo {
                    architecture: info.architecture,
                    boot_id: info.boot_id,
                    container_runtime_version: info.container_runtime_version,
                    kernel_version: info.kernel_version,
                    kube_proxy_version: info.kube_proxy_version,
                    kubelet_version: info.kubelet_version,
                    machine_id: info.machine_id,
                    operating_system: info.operating_system,
                    os_image: info.os_image,
                    swap: info.swap.map(|swap| $to::MachineStatusNodeInfoSwap { capacity: swap.capacity }),
                    system_uuid: info.system_uuid,
                }
            }
        }
    };
}

unchanged!(upwards: old => new);
unchanged!(downwards: new => old);

pub fn up(machine: old::Machine) -> Result<new::Machine, Error> {
    let spec = machine.spec;
    let deletion = new::MachineDeletion {
        node_drain_timeout_seconds: seconds(spec.node_drain_timeout)?,
        node_volume_detach_timeout_seconds: seconds(spec.node_volume_detach_timeout)?,
        node_deletion_timeout_seconds: seconds(spec.node_deletion_timeout)?,
    };
    let config = spec.bootstrap.config_ref.map(contract).transpose()?;
    let [api_group, kind, name] = contract(spec.infrastructure_ref)?;
    Ok(new::Machine {
        metadata: machine.metadata,
        spec: new::MachineSpec {
            bootstrap: new::MachineBootstrap {
                config_ref: config.map(|[api_group, kind, name]| new::MachineBootstrapConfigRef {
                    api_group,
                    kind,
                    name,
                }),
                data_secret_name: spec.bootstrap.data_secret_name,
            },
            cluster_name: spec.cluster_name,
            deletion: (deletion != new::MachineDeletion::default()).then_some(deletion),
            failure_domain: spec.failure_domain,
            infrastructure_ref: new::MachineInfrastructureRef {
                api_group,
                kind,
                name,
            },
            min_ready_seconds: None,
            provider_id: spec.provider_id,
            readiness_gates: spec.readiness_gates.map(upwards::gates),
            taints: spec.taints.map(upwards::taints),
            version: spec.version,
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
    let [bootstrap_ready, infrastructure_ready] =
        [status.bootstrap_ready, status.infrastructure_ready]
            .map(|ready| ready.filter(|&ready| ready));
    let v1beta1 = Some(new::MachineStatusDeprecatedV1beta1 {
        conditions: status.conditions,
        failure_message: status.failure_message,
        failure_reason: status.failure_reason,
    });
    new::MachineStatus {
        addresses: status.addresses.map(upwards::addresses),
        certificates_expiry_date: status.certificates_expiry_date,
        conditions: status.v1beta2.and_then(|next| next.conditions),
        deletion: status.deletion.map(upwards::deletion),
        deprecated: is_deprecated.then_some(new::MachineStatusDeprecated { v1beta1 }),
        failure_domain: None,
        initialization: bootstrap_ready.or(infrastructure_ready).map(|_| new::MachineStatusInitialization {
            bootstrap_data_secret_created: bootstrap_ready,
            infrastructure_provisioned: infrastructure_ready,
        }),
        last_updated: status.last_updated,
        node_info: status.node_info.map(upwards::node_info),
        node_ref: status.node_ref.map(|node| new::MachineStatusNodeRef { name: node.name.unwrap_or_default() }),
        observed_generation: status.observed_generation.filter(|&generation| generation != 0),
        phase: status.phase.map(|phase| variants!(phase, old::MachineStatusPhase => new::MachineStatusPhase: Pending Provisioning Provisioned Running Deleting Deleted Failed Unknown)),
    }
}

pub fn down(machine: new::Machine, hooks: &Hooks) -> Result<old::Machine, Error> {
    let (spec, namespace) = (machine.spec, hooks.namespace.as_ref());
    let (deletion, infrastructure) = (spec.deletion.unwrap_or_default(), spec.infrastructure_ref);
    Ok(old::Machine {
        metadata: machine.metadata,
        spec: old::MachineSpec {
            bootstrap: old::MachineBootstrap {
                config_ref: spec
                    .bootstrap
                    .config_ref
                    .map(|to| reference([to.api_group, to.kind, to.name], namespace)),
                data_secret_name: spec.bootstrap.data_secret_name,
            },
            cluster_name: spec.cluster_name,
            failure_domain: spec.failure_domain,
            infrastructure_ref: reference(
                [
                    infrastructure.api_group,
                    infrastructure.kind,
                    infrastructure.name,
                ],
                namespace,
            ),
            node_deletion_timeout: duration(deletion.node_deletion_timeout_seconds)?,
            node_drain_timeout: duration(deletion.node_drain_timeout_seconds)?,
            node_volume_detach_timeout: duration(deletion.node_volume_detach_timeout_seconds)?,
            provider_id: spec.provider_id,
            readiness_gates: spec.readiness_gates.map(downwards::gates),
            taints: spec.taints.map(downwards::taints),
            version: spec.version,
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
        addresses: status.addresses.map(downwards::addresses),
        bootstrap_ready: initialization.bootstrap_data_secret_created.filter(|&ready| ready),
        certificates_expiry_date: status.certificates_expiry_date,
        conditions: deprecated.conditions,
        deletion: status.deletion.map(downwards::deletion),
        failure_message: deprecated.failure_message,
        failure_reason: deprecated.failure_reason,
        infrastructure_ready: initialization.infrastructure_provisioned.filter(|&ready| ready),
        last_updated: status.last_updated,
        node_info: status.node_info.map(downwards::node_info),
        node_ref: status.node_ref.map(|to| node(to.name)),
        observed_generation: status.observed_generation.filter(|&generation| generation != 0),
        phase: status.phase.map(|phase| variants!(phase, new::MachineStatusPhase => old::MachineStatusPhase: Pending Provisioning Provisioned Running Deleting Deleted Failed Unknown, Updating = Running)),
        v1beta2: status.conditions.map(|conditions| old::MachineStatusV1beta2 { conditions: Some(conditions) }),
    }
}
