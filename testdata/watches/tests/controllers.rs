//! Runs the controllers against an API server's stand-in, on a paused clock.

use std::convert::Infallible;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use kube::client::Body;
use kube::runtime::Controller;
use kube::runtime::controller::Action;
use kube::{Client, Resource};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::sleep;

/// When the owners arrive: after the reconciles that every object gets at the start.
const LATER: Duration = Duration::from_secs(10);

fn object(name: &str, spec: &Value) -> Value {
    json!({"metadata": {"name": name, "namespace": "prod"}, "spec": spec})
}

/// Has a provider's object for each of the letters a to e, and an owner for each reference.
fn api_server(references: &[Value]) -> Client {
    let owner = |reference| object("owner", &json!({"infrastructureRef": reference}));
    let owners: Vec<_> = references.iter().map(owner).collect();
    let service = tower::service_fn(move |request: http::Request<Body>| {
        let mut items = owners.clone();
        async move {
            let uri = request.uri().to_string();
            if uri.contains("watch=true") {
                std::future::pending::<()>().await;
            } else if uri.contains("metal.example.com") {
                items = ["a", "b", "c", "d", "e"]
                    .map(|name| object(name, &json!({})))
                    .into();
            } else {
                sleep(LATER).await;
            }
            let list = json!({"metadata": {"resourceVersion": "1"}, "items": items});
            Ok::<_, Infallible>(http::Response::new(Body::from(
                list.to_string().into_bytes(),
            )))
        }
    });
    Client::new(service, "default")
}

async fn woken_by_owners<K>(controller: Controller<K>) -> Vec<String>
where
    K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
{
    let reconcile = |_, _| async { Ok::<_, Infallible>(Action::await_change()) };
    let reconciled = controller.run(reconcile, |_, _, _| Action::await_change(), Arc::new(()));
    let names = reconciled.map(|outcome| outcome.unwrap().0.name);
    let mut names: Vec<_> = names.take_until(sleep(2 * LATER)).collect().await;
    let mut woken = names.split_off(5);
    woken.sort();
    woken
}

#[tokio::test(start_paused = true)]
async fn a_cluster_wakes_its_infrastructure_whatever_version_it_names() {
    let client = api_server(&[
        json!({"apiVersion": "metal.example.com/v1alpha1", "kind": "MetalCluster", "name": "a"}),
        json!({"apiVersion": "metal.example.com/v2", "kind": "MetalCluster", "name": "b"}),
        json!({"apiVersion": "cloud.example.com/v2", "kind": "MetalCluster", "name": "c"}),
        json!({"apiVersion": "metal.example.com/v2", "kind": "MetalMachine", "name": "d"}),
        json!(null),
    ]);
    assert_eq!(
        woken_by_owners(watches::cluster_controller(&client)).await,
        ["a", "b"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_machine_wakes_its_infrastructure_by_group_and_kind() {
    let client = api_server(&[
        json!({"apiGroup": "cloud.example.com", "kind": "MetalMachine", "name": "a"}),
        json!({"apiGroup": "metal.example.com", "kind": "CloudMachine", "name": "b"}),
        json!({"apiGroup": "metal.example.com", "kind": "MetalMachine", "name": "c"}),
        json!({"kind": "MetalMachine", "name": "d"}),
    ]);
    assert_eq!(
        woken_by_owners(watches::machine_controller(&client)).await,
        ["c"]
    );
}
