//! An infrastructure provider's controllers, which wake when a Machine or a Cluster that refers
//! to one of their objects changes.

pub mod api;

use convgen_kube::{GroupKind, Reference};
use kube::runtime::reflector::ObjectRef;
use kube::runtime::{Controller, watcher};
use kube::{Api, Client, Resource, ResourceExt};
use serde::Serialize;

use crate::api::{Cluster, Machine, MetalCluster, MetalMachine};

/// Reconciles a `MetalMachine` when it or its Machine changes.
#[must_use]
pub fn machine_controller(client: &Client) -> Controller<MetalMachine> {
    Controller::new(Api::all(client.clone()), watcher::Config::default()).watches(
        Api::all(client.clone()),
        watcher::Config::default(),
        |machine: Machine| infrastructure_of(&machine, &machine.spec.infrastructure_ref),
    )
}

/// Reconciles a `MetalCluster` when it or its Cluster changes.
#[must_use]
pub fn cluster_controller(client: &Client) -> Controller<MetalCluster> {
    Controller::new(Api::all(client.clone()), watcher::Config::default()).watches(
        Api::all(client.clone()),
        watcher::Config::default(),
        |cluster: Cluster| infrastructure_of(&cluster, &cluster.spec.infrastructure_ref),
    )
}

/// The object in `owner`'s namespace that `reference` names, if that is an `Infrastructure` of
/// any version.
fn infrastructure_of<Infrastructure: Resource<DynamicType = ()>>(
    owner: &impl Resource,
    reference: &impl Serialize,
) -> Option<ObjectRef<Infrastructure>> {
    let ours = GroupKind::new(Infrastructure::group(&()), Infrastructure::kind(&()));
    let reference = Reference::read(reference).filter(|reference| reference.points_at(&ours))?;
    Some(ObjectRef::new(reference.name()).within(&owner.namespace()?))
}
