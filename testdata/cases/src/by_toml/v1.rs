//! The old version, with its rules in `conversion.toml`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Secs(pub u64);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Range {
    pub lo: u8,
    pub hi: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Window {
    pub range: Option<Range>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub kids: Vec<Node>,
    pub next: Option<Box<Node>>,
    pub n: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ping {
    pub pong: Option<Box<Pong>>,
    pub n: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pong {
    pub pings: Vec<Ping>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timers {
    pub boxed: Vec<Box<Secs>>,
    pub listed: Option<Vec<Secs>>,
    pub named: BTreeMap<String, Option<Secs>>,
    pub deadline: Option<Secs>,
}

pub type Schedule = Vec<Option<Secs>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Containers {
    pub hashed: HashMap<String, u8>,
    pub set: HashSet<Secs>,
    pub sorted: BTreeSet<u8>,
    pub queue: VecDeque<Secs>,
    pub by_time: BTreeMap<Secs, Secs>,
    pub unboxed: Secs,
    pub boxed: Option<Box<u8>>,
    pub aliased: Schedule,
    pub boxed_option: Box<Option<Secs>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quota {
    pub limits: Vec<Option<dep_a::Limit>>,
    pub owner: Option<String>,
    pub enabled: bool,
    pub period: Secs,
    pub range: Range,
    pub namespace: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Endpoint {
    pub address: String,
    pub timeout: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub endpoints: Vec<Endpoint>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OptOuts {
    pub kept: u8,
    pub same: u8,
    pub different: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repo {
    pub fetch: Secs,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Git(Repo),
    Pair(Secs, Range),
    Named { r: Repo },
    Empty {},
    Tape(u8),
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numbers {
    pub count: i64,
    pub by_id: BTreeMap<i64, String>,
    pub ports: BTreeMap<String, Vec<i64>>,
    pub clamped: BTreeMap<i64, u8>,
    pub text: Option<String>,
    pub zone: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Absent {
    pub on: bool,
    pub reason: Option<String>,
    pub mode: Option<Mode>,
    pub zeroed: Option<Secs>,
    pub needed: Option<u8>,
    pub count: u8,
    pub tags: Option<Vec<u8>>,
    pub timeout: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    A,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zone {
    pub drain: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    pub zones: HashMap<String, Zone>,
    pub racks: Option<Vec<Rack>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rack {
    pub id: Option<u8>,
    pub slots: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Result;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Awkward {
    pub r#type: Secs,
    pub source: Secs,
    pub scope: Secs,
    pub convert: Secs,
    pub value: u8,
    pub result: Result,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub age: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub names: Page<String>,
    pub id: Id,
    pub unit: Unit,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Id(pub Secs);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub total: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub conditions: Option<Vec<u8>>,
    pub ready: bool,
    pub next: Option<Box<Next>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Next {
    pub conditions: Option<Vec<u8>>,
    pub age: Secs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deployment {
    pub strategy: Option<Strategy>,
    pub min_ready: Option<u8>,
    pub template: Option<Template>,
    pub probe: Option<Probe>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strategy {
    pub kind: Option<String>,
    pub surge: Option<u8>,
    pub order: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template {
    pub image: String,
    pub grace: Option<Secs>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probe {
    pub path: String,
    pub port: u16,
    pub period: Option<Secs>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switches {
    pub enabled: bool,
    pub shown: bool,
    pub limit: i32,
}
