//! Reads `#[convert(...)]` from a struct or an enum.

mod options;
mod reader;

use super::Rules;
use crate::problem::{Problem, Problems};
use crate::side::Side;
use crate::syntax::{Code, FieldPath, Place, Placed};

/// What the attributes of a type say.
#[derive(Debug, Default)]
pub struct Attributes {
    /// The peers that the derive converts to.
    pub peers: Vec<syn::Type>,
    /// Where the type is marked `cli`.
    pub cli: Option<Place>,
    /// The path of the runtime crate, where it is not `::convgen`.
    pub runtime: Option<syn::Path>,
    sections: Vec<Section>,
}

/// The attributes that hold for one peer.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The rules, but for the scope, which the front end resolves.
    pub rules: Rules,
    /// The scope as written.
    pub scope: Option<Placed<syn::Type>>,
    pub(crate) nested: Vec<Nested>,
    /// The peers that it is limited to.
    peers: Vec<syn::Type>,
}

/// An opened struct, as the derive is told of it.
#[derive(Clone, Debug)]
pub(crate) struct Nested {
    pub side: Side,
    pub at: Placed<FieldPath>,
    pub ty: syn::Type,
    pub fields: Vec<Placed<FieldPath>>,
}

impl Attributes {
    /// Reads the attributes of `input`, its variants and its fields.
    pub fn read(input: &syn::DeriveInput, file: usize, problems: &mut Problems) -> Self {
        reader::read(input, file, problems)
    }

    /// What holds for `peer`, or for every peer.
    pub fn section(&self, peer: Option<&syn::Type>, problems: &mut Problems) -> Section {
        let peer = peer.map(Code::new);
        let applies = |section: &&Section| {
            section.peers.is_empty()
                || section
                    .peers
                    .iter()
                    .any(|named| Some(Code::new(named)) == peer)
        };
        let mut merged = Section::default();
        for section in self.sections.iter().filter(applies) {
            let rules = &mut merged.rules;
            set_once(
                "only",
                &mut rules.only,
                section.rules.only.clone(),
                |only| *only,
                problems,
            );
            set_once(
                "scope",
                &mut merged.scope,
                section.scope.clone(),
                Code::new,
                problems,
            );
            rules.manual = rules.manual.or(section.rules.manual);
            rules.skip = rules.skip.or(section.rules.skip);
            rules.members.extend_from_slice(&section.rules.members);
            merged.nested.extend_from_slice(&section.nested);
        }
        merged
    }
}

/// Sets a key of a type, which may be repeated but not changed.
pub fn set_once<T, Identity: PartialEq>(
    key: &str,
    slot: &mut Option<Placed<T>>,
    value: Option<Placed<T>>,
    identity: impl Fn(&T) -> Identity,
    problems: &mut Problems,
) {
    match (&*slot, value) {
        (None, value) => *slot = value,
        (Some(first), Some(second)) if identity(first) != identity(&second) => problems.push(
            Problem::at(second.place, format!("`{key}` has two values for one type"))
                .see(first.place, "the other one")
                .help("keep one of them"),
        ),
        _ => {}
    }
}
