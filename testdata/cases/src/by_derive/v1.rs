//! The old version, with its rules as attributes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use convgen::Convert;
use convgen::adapt::{Checked, First, GoDurationSeconds, Parsed, Saturating};

use crate::{Hooks, Negated, Qualified, v2};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Secs(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Range)]
pub struct Range {
    pub lo: u8,
    pub hi: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Window)]
pub struct Window {
    pub range: Option<Range>,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Node)]
pub struct Node {
    pub kids: Vec<Node>,
    pub next: Option<Box<Node>>,
    pub n: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Ping)]
pub struct Ping {
    pub pong: Option<Box<Pong>>,
    pub n: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Pong)]
pub struct Pong {
    pub pings: Vec<Ping>,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Timers)]
pub struct Timers {
    pub boxed: Vec<Box<Secs>>,
    pub listed: Option<Vec<Secs>>,
    pub named: BTreeMap<String, Option<Secs>>,
    pub deadline: Option<Secs>,
}

pub type Schedule = Vec<Option<Secs>>;

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Containers)]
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

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Quota, scope = Hooks)]
pub struct Quota {
    pub limits: Vec<Option<dep_a::Limit>>,
    #[convert(with = Qualified)]
    pub owner: Option<String>,
    #[convert(rename = "disabled", with = Negated)]
    pub enabled: bool,
    pub period: Secs,
    pub range: Range,
    #[convert(skip, default = scope.namespace.to_owned())]
    pub namespace: String,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Endpoint, manual, by_hook_peer(host, port))]
pub struct Endpoint {
    #[convert(by_hook)]
    pub address: String,
    pub timeout: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Service)]
pub struct Service {
    pub endpoints: Vec<Endpoint>,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::OptOuts, skip_peer(same, different, added = 7, label = "new"))]
pub struct OptOuts {
    pub kept: u8,
    #[convert(skip)]
    pub same: u8,
    #[convert(skip, default = Secs(30))]
    pub different: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Repo)]
pub struct Repo {
    pub fetch: Secs,
}

#[derive(Clone, Debug, PartialEq, Convert)]
#[convert(peer = v2::Source, skip_peer(Registry = Unknown))]
pub enum Source {
    #[convert(rename = "Vcs")]
    Git(Repo),
    Pair(Secs, Range),
    #[convert(skip_peer(depth))]
    Named {
        #[convert(rename = "repo")]
        r: Repo,
    },
    Empty {},
    #[convert(fallback = Unknown)]
    Tape(u8),
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Numbers)]
pub struct Numbers {
    #[convert(with = Checked)]
    pub count: i64,
    #[convert(with = Checked)]
    pub by_id: BTreeMap<i64, String>,
    #[convert(with = Checked)]
    pub ports: BTreeMap<String, Vec<i64>>,
    #[convert(with = Saturating)]
    pub clamped: BTreeMap<i64, u8>,
    #[convert(with = Parsed)]
    pub text: Option<String>,
    #[convert(rename = "zones", with = First)]
    pub zone: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Absent)]
pub struct Absent {
    #[convert(default = true)]
    pub on: bool,
    #[convert(default = "NoReason")]
    pub reason: Option<String>,
    #[convert(default = v2::Mode::B)]
    pub mode: Option<Mode>,
    #[convert(default)]
    pub zeroed: Option<Secs>,
    #[convert(required)]
    pub needed: Option<u8>,
    #[convert(omit_empty)]
    pub count: u8,
    #[convert(omit_empty)]
    pub tags: Option<Vec<u8>>,
    #[convert(with = GoDurationSeconds, default = 60)]
    pub timeout: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Convert)]
#[convert(peer = v2::Mode, skip_peer(B = A))]
pub enum Mode {
    A,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::NamedZone, by_hook_peer(name))]
pub struct Zone {
    pub drain: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Region)]
pub struct Region {
    #[convert(key = "name")]
    pub zones: HashMap<String, Zone>,
    #[convert(key = "id")]
    pub racks: Option<Vec<Rack>>,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Rack)]
pub struct Rack {
    #[convert(by_hook)]
    pub id: Option<u8>,
    pub slots: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Result;

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Awkward)]
#[non_exhaustive]
pub struct Awkward {
    pub r#type: Secs,
    pub source: Secs,
    pub scope: Secs,
    pub convert: Secs,
    #[convert(rename = "ref")]
    pub value: u8,
    #[convert(skip)]
    pub result: Result,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Page)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub age: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Catalog)]
pub struct Catalog {
    pub names: Page<String>,
    pub id: Id,
    pub unit: Unit,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Id)]
pub struct Id(pub Secs);

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Unit)]
pub struct Unit;

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Report, only = "to_peer")]
pub struct Report {
    pub total: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Status)]
#[convert(nested(at = "next", ty = Next, fields(age)))]
#[convert(
    field(at = "next.conditions", rename = "conditions"),
    field(at = "next.age", rename = "age", default)
)]
#[convert(nested_peer(at = "old", ty = v2::Old), nested_peer(at = "old.v1", ty = v2::OldV1))]
#[convert(nested_peer(at = "init", ty = v2::Init), skip_peer(init.note))]
pub struct Status {
    #[convert(rename = "old.v1.conditions")]
    pub conditions: Option<Vec<u8>>,
    #[convert(rename = "init.provisioned", omit_empty)]
    pub ready: bool,
    pub next: Option<Box<Next>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Next {
    pub conditions: Option<Vec<u8>>,
    pub age: Secs,
}

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Deployment)]
#[convert(nested(at = "strategy", ty = Strategy), nested_peer(at = "rollout", ty = v2::Rollout))]
#[convert(field(at = "strategy.kind", rename = "rollout.kind", default = "Rolling"))]
#[convert(
    field(at = "strategy.surge", rename = "rollout.surge"),
    field(at = "strategy.order", rename = "order")
)]
#[convert(nested(at = "template", ty = Template, fields(image, grace)), nested_peer(at = "template", ty = v2::Template))]
#[convert(nested(at = "probe", ty = Probe, fields(path, port)), nested_peer(at = "probe", ty = v2::Probe))]
#[convert(field(at = "probe.period", rename = "probe_period"))]
#[convert(field(at = "probe.path", default), field(at = "probe.port", required))]
pub struct Deployment {
    pub strategy: Option<Strategy>,
    #[convert(rename = "template.min_ready")]
    pub min_ready: Option<u8>,
    #[convert(default)]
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

#[derive(Clone, Debug, Default, PartialEq, Convert)]
#[convert(peer = v2::Switches, nested_peer(at = "group", ty = v2::SwitchGroup), skip_peer(limit = -1_000_000))]
pub struct Switches {
    #[convert(rename = "disabled", with = Negated, omit_empty)]
    pub enabled: bool,
    #[convert(rename = "group.hidden", with = Negated, omit_empty)]
    pub shown: bool,
    #[convert(skip, default = -1_000_000)]
    pub limit: i32,
}
