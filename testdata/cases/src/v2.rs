//! The new version.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Millis(pub u64);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Range {
    pub hi: u8,
    pub lo: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Window {
    pub range: Option<Range>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub kids: Vec<Node>,
    pub next: Option<Box<Node>>,
    pub n: Millis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ping {
    pub pong: Option<Box<Pong>>,
    pub n: Millis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pong {
    pub pings: Vec<Ping>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timers {
    pub boxed: Vec<Box<Millis>>,
    pub listed: Option<Vec<Millis>>,
    pub named: BTreeMap<String, Option<Millis>>,
    pub deadline: Deadline,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deadline {
    Never,
    After(u64),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Containers {
    pub hashed: BTreeMap<String, u8>,
    pub set: BTreeSet<Millis>,
    pub sorted: HashSet<u8>,
    pub queue: VecDeque<Millis>,
    pub by_time: HashMap<Millis, Millis>,
    pub unboxed: Box<Millis>,
    pub boxed: Option<u8>,
    pub aliased: Vec<Option<Millis>>,
    pub boxed_option: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quota {
    pub limits: Vec<Option<dep_b::Limit>>,
    pub owner: Option<String>,
    pub disabled: bool,
    pub period: Millis,
    pub range: Range,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Endpoint {
    pub host: String,
    pub port: String,
    pub timeout: Millis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub endpoints: Vec<Endpoint>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OptOuts {
    pub kept: u8,
    pub same: u8,
    pub different: Millis,
    pub added: u8,
    pub label: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repo {
    pub fetch: Millis,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Vcs(Repo),
    Pair(Millis, Range),
    Named { repo: Repo, depth: u8 },
    Empty {},
    Registry { url: String },
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numbers {
    pub count: i32,
    pub by_id: BTreeMap<i32, String>,
    pub ports: BTreeMap<String, Vec<u16>>,
    pub clamped: BTreeMap<i8, u8>,
    pub text: Option<u16>,
    pub zones: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Absent {
    pub on: Option<bool>,
    pub reason: String,
    pub mode: Mode,
    pub zeroed: Millis,
    pub needed: u8,
    pub count: Option<u8>,
    pub tags: Option<Vec<u8>>,
    pub timeout: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    A,
    B,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedZone {
    pub name: String,
    pub drain: Millis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    pub zones: Vec<NamedZone>,
    pub racks: Option<BTreeMap<u8, Rack>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rack {
    pub slots: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Awkward {
    pub r#type: Millis,
    pub source: Millis,
    pub scope: Millis,
    pub convert: Millis,
    pub r#ref: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub age: Millis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub names: Page<String>,
    pub id: Id,
    pub unit: Unit,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Id(pub Millis);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub total: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub conditions: Option<Vec<u8>>,
    pub age: Option<Millis>,
    pub init: Option<Init>,
    pub old: Option<Old>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Init {
    pub provisioned: bool,
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Old {
    pub v1: Box<OldV1>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OldV1 {
    pub conditions: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deployment {
    pub rollout: Option<Rollout>,
    pub order: Option<u8>,
    pub template: Template,
    pub probe: Option<Probe>,
    pub probe_period: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rollout {
    pub kind: String,
    pub surge: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template {
    pub image: String,
    pub grace: Option<Millis>,
    pub min_ready: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probe {
    pub path: String,
    pub port: u16,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switches {
    pub disabled: Option<bool>,
    pub group: Option<SwitchGroup>,
    pub limit: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SwitchGroup {
    pub hidden: bool,
}
