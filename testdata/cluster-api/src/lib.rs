//! Cluster API's core kinds between v1beta1 and v1beta2, over types of a published crate.

mod generated;
mod hooks;
mod schema;

use convgen::ConvertFrom;
use convgen_kube::{Kind, Registry, Settings, SetupError};
use kcr_cluster_x_k8s_io::v1beta1 as old;
use kcr_cluster_x_k8s_io::v1beta2 as new;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use hooks::Hooks;

/// All seven kinds, with v1beta2 as their hub.
///
/// # Errors
///
/// If a kind is registered twice.
pub fn registry() -> Result<Registry, SetupError> {
    let settings = Settings::new().read_cluster_api_annotation(true);
    Registry::with_settings(settings)?
        .register(kind::<old::clusters::Cluster, new::clusters::Cluster>(
            "Cluster",
        ))?
        .register(
            kind::<old::clusterclasses::ClusterClass, new::clusterclasses::ClusterClass>(
                "ClusterClass",
            )
            .list_keys("spec.workers.machineDeployments", &["class"])
            .list_keys("spec.workers.machinePools", &["class"]),
        )?
        .register(kind::<old::machines::Machine, new::machines::Machine>(
            "Machine",
        ))?
        .register(kind::<
            old::machinesets::MachineSet,
            new::machinesets::MachineSet,
        >("MachineSet"))?
        .register(kind::<
            old::machinedeployments::MachineDeployment,
            new::machinedeployments::MachineDeployment,
        >("MachineDeployment"))?
        .register(kind::<
            old::machinepools::MachinePool,
            new::machinepools::MachinePool,
        >("MachinePool"))?
        .register(kind::<
            old::machinehealthchecks::MachineHealthCheck,
            new::machinehealthchecks::MachineHealthCheck,
        >("MachineHealthCheck"))
}

fn kind<Old, New>(name: &str) -> Kind<New, Hooks>
where
    Old: Serialize + DeserializeOwned + ConvertFrom<New, Hooks> + 'static,
    New: Serialize + DeserializeOwned + ConvertFrom<Old, Hooks> + 'static,
{
    Kind::hub::<New>("cluster.x-k8s.io", name, "v1beta2")
        .scope(|metadata| Hooks {
            namespace: metadata.namespace().map(str::to_owned),
        })
        .spoke::<Old>("v1beta1")
}
