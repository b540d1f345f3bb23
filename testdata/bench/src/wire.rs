//! Reviews of Machines, and the registries that answer them.
#![expect(
    clippy::missing_panics_doc,
    reason = "a benchmark stops at any failure"
)]

use std::path::PathBuf;
use std::{env, fs};

use convgen::ConvertFrom;
use convgen_kube::{DEFAULT_ANNOTATION, Kind, Registry, Settings};
use machine_api::{Hooks, v1beta1, v1beta2};
use serde_json::{Value, json};

/// Names a folder with `machine.v1beta1.json` and `machine.v1beta2.json` to use in place of ours.
const SAMPLES: &str = "CONVGEN_BENCH_SAMPLES";

/// A request, and the registry that answers it.
pub struct Review {
    registry: Registry,
    request: Vec<u8>,
}

/// A name, and a review of any size.
pub type Scalable = (&'static str, fn(usize) -> Review);

impl Review {
    /// The reviews whose cost must grow in step with their size.
    pub const SCALABLE: [Scalable; 5] = [
        ("objects in a review", |count| {
            Self::of_machines("v1beta1", count)
        }),
        ("list items with keys, saved", |items| {
            Self::of_long_list(items, true)
        }),
        ("list items with keys, restored", |items| {
            Self::of_returning_long_list(items, true)
        }),
        ("list items without keys, saved", |items| {
            Self::of_long_list(items, false)
        }),
        ("list items without keys, restored", |items| {
            Self::of_returning_long_list(items, false)
        }),
    ];

    /// `count` copies of the sample at `version`, on their way to the other version.
    #[must_use]
    pub fn of_machines(version: &str, count: usize) -> Self {
        Self::new(
            registry(Settings::new(), &["type"]),
            &sample(version),
            count,
        )
    }

    /// The sample on its way back to `version`, with a field that only that has in its stash.
    #[must_use]
    pub fn of_returning_machine(version: &str) -> Self {
        let mut machine = sample(version);
        match version {
            "v1beta1" => {
                machine["spec"]["infrastructureRef"]["uid"] = machine["metadata"]["uid"].clone();
            }
            _ => machine["spec"]["minReadySeconds"] = json!(30),
        }
        Self::new(registry(Settings::new(), &["type"]), &machine, 1).returning(|_| ())
    }

    /// The sample at v1beta2 without two required fields, as server-side apply may send it.
    #[must_use]
    pub fn of_partial_machine() -> Self {
        let mut machine = sample("v1beta2");
        let spec = machine["spec"].as_object_mut().unwrap();
        spec.retain(|key, _| key != "clusterName" && key != "infrastructureRef");
        Self::new(registry(Settings::new(), &["type"]), &machine, 1)
    }

    /// A Machine with `items` conditions, each of which has something to save and is respelt.
    fn of_long_list(items: usize, keyed: bool) -> Self {
        let condition = |index| {
            json!({
                "type": format!("Check{index}"), "status": "True", "reason": "Passed", "message": "",
                "lastTransitionTime": "2025-06-17T08:41:09+00:00", "weight": index,
            })
        };
        let mut machine = sample("v1beta2");
        machine["status"]["conditions"] = (0..items).map(condition).collect();
        let key = if keyed { "type" } else { "none" };
        // So many saved values are more than an API server would store.
        Self::new(
            registry(Settings::new().annotation_limit(usize::MAX), &[key]),
            &machine,
            1,
        )
    }

    /// That list on its way back, reversed by a client.
    fn of_returning_long_list(items: usize, keyed: bool) -> Self {
        Self::of_long_list(items, keyed).returning(|machine| {
            machine["status"]["v1beta2"]["conditions"]
                .as_array_mut()
                .unwrap()
                .reverse();
        })
    }

    /// Runs the handler, which must succeed.
    #[must_use]
    pub fn answer(&self) -> Vec<u8> {
        let reviewed = self.registry.review(&self.request).unwrap();
        assert_eq!(reviewed.failure, None);
        reviewed.body
    }

    /// The JSON baseline: the request parsed into a `Value` and written out again.
    #[must_use]
    pub fn baseline(&self) -> Vec<u8> {
        serde_json::to_vec(&serde_json::from_slice::<Value>(&self.request).unwrap()).unwrap()
    }

    /// The least that any webhook does with these types: it reads, converts and writes one Machine
    /// at v1beta1, with `serde_json` and no stash.
    #[must_use]
    pub fn types_alone(machine: &[u8]) -> Vec<u8> {
        let old: v1beta1::Machine = serde_json::from_slice(machine).unwrap();
        let hooks = Hooks {
            namespace: old.metadata.namespace.clone(),
        };
        serde_json::to_vec(&v1beta2::Machine::convert_from(old, &hooks).unwrap()).unwrap()
    }

    /// The request's size in bytes.
    #[must_use]
    pub fn size(&self) -> usize {
        self.request.len()
    }

    fn new(registry: Registry, machine: &Value, count: usize) -> Self {
        let is_old = machine["apiVersion"] == "cluster.x-k8s.io/v1beta1";
        let desired = if is_old { "v1beta2" } else { "v1beta1" };
        let objects = vec![machine.to_string(); count].join(",");
        let request = format!(
            r#"{{"kind":"ConversionReview","apiVersion":"apiextensions.k8s.io/v1","request":{{"uid":"5c0e8a52-7d1b-4f36-b9a4-2e6f1d3c8b70","desiredAPIVersion":"cluster.x-k8s.io/{desired}","objects":[{objects}]}}}}"#
        );
        Self {
            registry,
            request: request.into_bytes(),
        }
    }

    fn returning(self, edit: impl FnOnce(&mut Value)) -> Self {
        let mut answer: Value = serde_json::from_slice(&self.answer()).unwrap();
        let machine = &mut answer["response"]["convertedObjects"][0];
        assert!(machine["metadata"]["annotations"][DEFAULT_ANNOTATION].is_string());
        edit(machine);
        Self::new(self.registry, machine, 1)
    }
}

fn registry(settings: Settings, condition_keys: &[&str]) -> Registry {
    let machine = Kind::hub::<v1beta2::Machine>("cluster.x-k8s.io", "Machine", "v1beta2")
        .scope(|metadata| Hooks {
            namespace: metadata.namespace().map(str::to_owned),
        })
        .spoke::<v1beta1::Machine>("v1beta1")
        .list_keys("status.conditions", condition_keys);
    Registry::with_settings(settings)
        .unwrap()
        .register(machine)
        .unwrap()
}

/// A typical Machine at `version`.
#[must_use]
pub fn sample(version: &str) -> Value {
    let own = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("samples");
    let file = env::var_os(SAMPLES)
        .map_or_else(own, PathBuf::from)
        .join(format!("machine.{version}.json"));
    let json =
        fs::read(&file).unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()));
    serde_json::from_slice(&json).unwrap()
}
