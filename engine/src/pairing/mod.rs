//! Decides which field feeds which, for both front ends and both directions at once.

mod own;
mod peer;
mod tree;
mod variants;

pub use tree::{Link, Node, NodeId, Pairing, ROOT, Role, Tree};

use crate::model::{Body, Definition, Field, Record, Ty, Variant};
use crate::problem::{Problem, Problems};
use crate::rules::Rule;
use crate::side::{Direction, Pair, Side};
use crate::syntax::{Code, FieldPath, Placed};

/// What a front end can tell about the types around a pair.
///
/// Paths start at the pair's type, so in an enum they start with the variant.
pub trait Sight {
    /// The peer's definition, unless it is taken on trust.
    fn peer(&self) -> Option<&Definition>;

    /// The type of the peer's field, if it has that field or is trusted to.
    fn peer_type(&mut self, path: &FieldPath) -> Option<Ty>;

    /// The struct in an own field, and its rules against what the peer has in its place.
    fn open_own(
        &mut self,
        path: &FieldPath,
        field: &Field,
        peer: Option<&Ty>,
    ) -> Result<Opening, Box<Problem>>;

    /// The struct in a peer's field, which is trusted to have the fields `wanted`.
    fn open_peer(
        &mut self,
        path: &FieldPath,
        field: &Field,
        wanted: Record,
    ) -> Result<Opening, Box<Problem>>;

    /// Notes that a shared rule has found its field.
    fn matched(&mut self, shared: usize);
}

pub struct Opening {
    pub ty: Ty,
    pub record: Record,
    pub rules: Vec<Rule>,
}

/// Two types to pair.
pub struct Subject<'a> {
    pub types: &'a Pair<Ty>,
    /// What messages call them.
    pub names: Pair<String>,
    pub own: &'a Definition,
    pub rules: &'a [Rule],
    pub directions: &'a [Direction],
    /// The field of a list's item that the rule `key` fills.
    pub list_key: Option<(Side, &'a str)>,
}

/// How two structs, or two enums, correspond.
#[derive(Debug, Default)]
pub struct TypePairing {
    /// One for a struct; for an enum, one for each variant that both sides have.
    pub arms: Vec<Arm>,
    pub fallbacks: Vec<Fallback>,
}

#[derive(Debug)]
pub struct Arm {
    pub variants: Option<Pair<Placed<String>>>,
    pub fields: Pairing,
}

/// A variant that only `side` has, and what it becomes.
#[derive(Debug)]
pub struct Fallback {
    pub side: Side,
    pub variant: Variant,
    pub to: Placed<Code>,
}

pub fn pair(subject: &Subject<'_>, sight: &mut dyn Sight, problems: &mut Problems) -> TypePairing {
    match &subject.own.body {
        Body::Enum { .. } => variants::pair(subject, sight, problems),
        Body::Struct(own) => {
            let peer = sight.peer().and_then(Definition::record).cloned();
            let records = Records {
                subject,
                own,
                peer: peer.as_ref(),
                prefix: Pair::default(),
            };
            let fields = records.pair(subject.rules, sight, problems);
            TypePairing {
                arms: vec![Arm {
                    variants: None,
                    fields,
                }],
                fallbacks: Vec::new(),
            }
        }
    }
}

/// Two structs, or the payloads of two variants.
struct Records<'a> {
    subject: &'a Subject<'a>,
    own: &'a Record,
    peer: Option<&'a Record>,
    /// The variant on each side, if there is one.
    prefix: Pair<FieldPath>,
}

impl Records<'_> {
    fn pair(&self, rules: &[Rule], sight: &mut dyn Sight, problems: &mut Problems) -> Pairing {
        let walked = own::walk(self, rules, sight, problems);
        peer::connect(self, walked, sight, problems)
    }

    /// The path as a rule of this pair's type would spell it.
    fn rule_path(&self, path: &FieldPath) -> FieldPath {
        self.prefix.own.join(path)
    }

    fn shown(&self, side: Side, path: &FieldPath) -> String {
        self.prefix[side].join(path).to_string()
    }
}
