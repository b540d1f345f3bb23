use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;
use std::num::NonZeroU16;

use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::shapes_of_types;
use crate::reflect::RustType;
use crate::testkit::paths::body_paths;
use crate::testkit::shape::{Generator, Shapes};

fn objects(shapes: &Shapes) -> Vec<Value> {
    let mut generator = Generator::new(shapes, Rng::with_seed(1));
    (0..200).map(|_| generator.object(0.8).unwrap()).collect()
}

/// Where the random objects have a scalar that the type keeps. It must accept every one of them.
fn scalar_paths<T: Serialize + DeserializeOwned>(samples: &[Value]) -> BTreeSet<String> {
    let rust = RustType::of::<T>();
    let shapes = shapes_of_types(&[&rust], samples).remove(0);
    let mut paths = BTreeSet::new();
    for mut object in objects(&shapes) {
        object.as_object_mut().unwrap().remove("metadata");
        let typed: T = serde_json::from_value(object.clone())
            .unwrap_or_else(|error| panic!("{error}: {object}"));
        let typed = serde_json::to_value(typed).unwrap();
        assert_eq!(rust.reserialize(&object).as_ref(), Some(&typed));
        for path in body_paths(&typed) {
            if let Some(Value::String(_) | Value::Number(_) | Value::Bool(_)) = path.get(&typed) {
                paths.insert(shapes.schema_path(&path).to_string());
            }
        }
    }
    paths
}

fn set(paths: &str) -> BTreeSet<String> {
    paths.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn every_part_of_serdes_data_model_gets_values() {
    #[derive(Serialize, Deserialize)]
    struct Newtype(f32);
    #[derive(Serialize, Deserialize)]
    enum Source {
        Inline,
        Url(String),
        Pair(u8, bool),
        Git { repo: String },
        Image { tag: Option<i64> },
    }
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct All {
        #[serde(alias = "a", alias = "z")]
        one_letter: char,
        ratio: Option<Box<Newtype>>,
        by_port: BTreeMap<u16, Vec<i8>>,
        tuple: (Ipv4Addr, NonZeroU16),
        source: Source,
    }
    assert_eq!(
        scalar_paths::<All>(&[]),
        set(
            "oneLetter ratio byPort.*[] tuple[] source source.Url source.Pair[] source.Git.repo source.Image.tag"
        )
    );
}

#[test]
fn recursive_types_end() {
    #[derive(Serialize, Deserialize)]
    struct Node {
        n: u8,
        kids: Vec<Node>,
        next: Option<Box<Node>>,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "op")]
    enum Rule {
        Not { rule: Box<Rule> },
        Any { rules: Vec<Rule> },
        Is { name: String },
    }
    #[derive(Serialize, Deserialize)]
    struct Nest(Vec<Nest>);
    #[derive(Serialize, Deserialize)]
    struct Root {
        node: Node,
        rule: Rule,
        nest: Nest,
    }
    assert!(scalar_paths::<Root>(&[]).is_superset(&set(
        "node.n node.kids[].n node.next.n rule.name rule.rule.name rule.rules[].op"
    )));
}

#[test]
fn each_variant_of_a_buffered_enum_gets_values() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Count(u32),
        Names(Vec<String>),
        Git {
            repo: String,
            depth: u8,
            branch: Option<String>,
        },
        Host {
            ip: Ipv4Addr,
            open: bool,
        },
    }
    #[derive(Serialize, Deserialize)]
    enum Level {
        Low,
        High,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Internal {
        Off,
        On {
            level: Level,
            limits: BTreeMap<String, u8>,
        },
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Nothing,
        Size(u16),
        Span { from: i32 },
    }
    #[derive(Serialize, Deserialize)]
    struct Root {
        u: Untagged,
        i: Internal,
        a: Adjacent,
    }
    assert_eq!(
        scalar_paths::<Root>(&[]),
        set("u u[] u.repo u.depth u.branch u.ip u.open i.type i.level i.limits.* a.t a.c a.c.from")
    );
}

#[test]
fn flattened_fields_get_values() {
    #[derive(Serialize, Deserialize)]
    struct Deep {
        #[serde(skip_serializing_if = "Option::is_none")]
        hidden: Option<u8>,
    }
    #[derive(Serialize, Deserialize)]
    struct Common {
        name: String,
        port: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        quiet: Option<bool>,
    }
    #[derive(Serialize, Deserialize)]
    struct Extensible {
        id: u8,
        #[serde(flatten)]
        rest: BTreeMap<String, String>,
    }
    #[derive(Serialize, Deserialize)]
    struct Root {
        deep: Deep,
        open: Extensible,
        #[serde(flatten)]
        common: Common,
    }
    let without_sample = set("deep.hidden open.id open.* name port");
    assert_eq!(scalar_paths::<Root>(&[]), without_sample);
    assert_eq!(
        scalar_paths::<Root>(&[json!({"quiet": true})]),
        &without_sample | &set("quiet")
    );
}

#[test]
fn any_json_gets_values_of_every_kind() {
    #[derive(Serialize, Deserialize)]
    struct Root {
        value: Value,
    }
    assert!(scalar_paths::<Root>(&[]).is_superset(&set("value value[] value.*")));
}

#[test]
fn the_modules_example_is_learned_as_it_says() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Source {
        Empty,
        Git { depth: u8, branch: Option<String> },
    }
    #[derive(Serialize, Deserialize)]
    struct Pool {
        size: u8,
        zone: Option<String>,
        source: Source,
    }
    assert_eq!(
        scalar_paths::<Pool>(&[]),
        set("size zone source.type source.depth source.branch")
    );
}
