//! The language of paths, in each call that takes one.

use std::collections::BTreeMap;

use convgen::Error;
use convgen_kube::Kind;
use convgen_schema::path::Path;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Convert, Functions, Hub, kind_of, object, registry_of, unchanged};

/// Holds a `T` as a field, in a list's items and in a map's values.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec<T> {
    main: T,
    backup_pools: Vec<T>,
    zones: BTreeMap<String, T>,
}

/// Where a [`spec`] has its `T`s.
const PLACES: [&str; 3] = ["/main", "/backupPools/0", "/zones/eu.west"];

fn spec(content: &Value) -> Value {
    json!({"main": content, "backupPools": [content], "zones": {"eu.west": content}})
}

/// Each start of a path, and which of the [`PLACES`] it reaches.
const REACH: [(&str, [bool; 3]); 13] = [
    ("spec.main", [true, false, false]),
    ("spec.backupPools[]", [false, true, false]),
    ("spec.backupPools[*]", [false, true, false]),
    ("spec.backupPools", [false, true, false]),
    ("spec.*Pools[]", [false, true, false]),
    ("spec.*", [true, true, false]),
    ("spec.zones.*", [false, false, true]),
    ("spec.zones.eu*", [false, false, true]),
    (r#"spec.zones["eu.west"]"#, [false, false, true]),
    (r#"spec.zones["*"]"#, [false, false, false]),
    ("**", [true, true, true]),
    ("spec.**.main.**", [true, false, false]),
    ("status.**", [false, false, false]),
];

#[derive(Serialize, Deserialize)]
struct Listener {
    /// The key of `backupPools`.
    name: String,
    ports: Vec<Port>,
}

#[derive(Serialize, Deserialize)]
struct Port {
    number: u16,
    backend: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tls: Option<bool>,
}

type SameSpec<T> = Kind<Hub<Spec<T>>, Functions<Spec<T>, Spec<T>>>;

impl<T> Spec<T> {
    fn contents(&mut self) -> impl Iterator<Item = &mut T> {
        let main = std::iter::once(&mut self.main);
        main.chain(&mut self.backup_pools)
            .chain(self.zones.values_mut())
    }
}

/// v1 loses each port's `tls`.
fn gateway() -> SameSpec<Listener> {
    kind_of(Ok, |mut spec: Spec<Listener>| {
        for port in spec.contents().flat_map(|listener| &mut listener.ports) {
            port.tls = None;
        }
        Ok(spec)
    })
}

/// At each place: whether a port keeps its `tls` when a client of v1 edits its `backend`.
fn keeps_tls(kind: SameSpec<Listener>) -> [bool; 3] {
    let port = json!({"number": 443, "backend": "blue", "tls": true});
    let listener = json!({"name": "web", "ports": [port]});
    let returned = registry_of(kind).after_edit(&object("v2", spec(&listener)), "v1", |spec| {
        for place in PLACES {
            spec.pointer_mut(place).unwrap()["ports"][0]["backend"] = json!("green");
        }
    });
    PLACES.map(|place| returned.pointer(place).unwrap()["ports"][0]["tls"] == true)
}

#[test]
fn list_keys_reach_into_lists_and_maps_at_any_depth() {
    for (start, reached) in REACH {
        let kind = gateway().list_keys(&format!("{start}.ports"), &["number"]);
        assert_eq!(keeps_tls(kind), reached, "{start}");
    }
}

#[test]
fn the_later_of_two_list_keys_wins() {
    let narrow_last = gateway()
        .list_keys("**.ports", &["number"])
        .list_keys("spec.main.ports", &["backend"]);
    assert_eq!(keeps_tls(narrow_last), [false, true, true]);

    let wide_last = gateway()
        .list_keys("spec.main.ports", &["backend"])
        .list_keys("**.ports", &["number"]);
    assert_eq!(keeps_tls(wide_last), [true; 3]);
}

#[test]
fn a_crds_list_keys_reach_as_far_and_yield_to_declared_ones() {
    let listener = json!({"properties": {"ports": {"x-kubernetes-list-map-keys": ["number"]}}});
    let spec = json!({"properties": {
        // A field's name is never a wildcard.
        "*": listener,
        "backupPools": {"items": listener},
        "zones": {"additionalProperties": listener},
    }});
    let version =
        json!({"name": "v2", "schema": {"openAPIV3Schema": {"properties": {"spec": spec}}}});
    let crd = json!({"spec": {"group": "example.com", "names": {"kind": "Fleet"}, "versions": [version]}});
    let from_crd = gateway().list_keys_from_crd(&crd);
    assert_eq!(keeps_tls(from_crd), [false, true, true]);

    let declared_first = gateway()
        .list_keys("**.zones.**", &["backend"])
        .list_keys_from_crd(&crd);
    assert_eq!(keeps_tls(declared_first), [false, true, false]);
}

#[derive(Serialize, Deserialize)]
struct Contact {
    mail: String,
}

/// No built-in placeholder has an `@`.
fn check_addresses(mut spec: Spec<Contact>) -> Result<Spec<Contact>, Error> {
    if spec.contents().all(|contact| contact.mail.contains('@')) {
        Ok(spec)
    } else {
        Err(Error::msg("no address"))
    }
}

fn directory() -> SameSpec<Contact> {
    kind_of(check_addresses, check_addresses)
}

/// At each place: whether an object converts that lacks the `mail` there.
fn converts_without_mail(kind: SameSpec<Contact>) -> [bool; 3] {
    let registry = registry_of(kind);
    PLACES.map(|place| {
        let mut spec = spec(&json!({"mail": "ops@example.com"}));
        *spec.pointer_mut(place).unwrap() = json!({});
        registry.try_to("v2", &object("v1", spec)).is_ok()
    })
}

#[test]
fn placeholders_reach_into_lists_and_maps_at_any_depth() {
    for (start, reached) in REACH {
        let kind = directory().placeholders(&format!("{start}.mail"), "a@1", "b@2");
        assert_eq!(converts_without_mail(kind), reached, "{start}");
    }
}

#[test]
fn the_earlier_of_two_placeholders_wins() {
    let kind = directory()
        .placeholders("spec.main.mail", "a", "b")
        .placeholders("**.mail", "a@1", "b@2");
    assert_eq!(converts_without_mail(kind), [false, true, true]);
}

#[test]
fn the_path_of_an_error_leads_to_its_value() {
    let registry = unchanged::<BTreeMap<String, u8>>();
    for key in ["a", "a.b", "*", "a\"]\\", "\0\u{1b}\u{202e}"] {
        let object = object("v1", json!({key: "no number"}));
        let error = registry.try_to("v2", &object).unwrap_err();
        let path: Path = error.path().parse().unwrap();
        assert_eq!(path.get(&object), Some(&json!("no number")), "{error}");
    }
}
