//! How well the types of two fields fit.

use convgen_engine::model::{Definition, Ty};
use convgen_engine::side::Pair;
use convgen_engine::syntax::FieldPath;

use super::names::{NameIndex, likeness};
use crate::index::Index;
use crate::remedies::likely;

/// How well two types fit, if rules alone could convert between them.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// Through an adapter.
    Adapted,
    /// Two structs or two enums with this share of their members in common, out of 100.
    Partly(usize),
    Identical,
    /// Two structs or two enums with several members, all in common.
    SameShape,
}

impl Fit {
    /// `at` is the own field, whose name can tell what a number means.
    pub fn of(index: &mut Index<'_>, at: &FieldPath, types: &Pair<Ty>) -> Option<Self> {
        let types = types.map(|ty| ty.without_wrappers().clone());
        if types.own == types.peer {
            return Some(Self::Identical);
        }
        if types.own.family().is_some() && types.own.family() == types.peer.family() {
            let items = types.map(|ty| ty.args.last().cloned()).both()?;
            return Self::of(index, at, &items);
        }
        match types.map(|ty| index.definition(ty)).both() {
            Some(definitions) => Self::of_definitions(&definitions.own, &definitions.peer),
            None => likely::rule_between(index, at, &types).map(|_| Self::Adapted),
        }
    }

    fn of_definitions(own: &Definition, peer: &Definition) -> Option<Self> {
        let ours: Vec<&str> = own.member_names().collect();
        let theirs: Vec<&str> = peer.member_names().collect();
        let their_index = NameIndex::new(&theirs);
        let mut alike = 0;
        let mut same = 0;
        for name in &ours {
            let others: Vec<&str> = their_index
                .worth_comparing(name)
                .into_iter()
                .map(|other| theirs[other])
                .collect();
            same += usize::from(others.contains(name));
            alike += usize::from(others.iter().any(|other| likeness(name, other).is_some()));
        }
        let most = ours.len().max(theirs.len());
        if alike == 0 || own.record().is_some() != peer.record().is_some() {
            None
        } else if same == most && most > 1 {
            Some(Self::SameShape)
        } else {
            Some(Self::Partly(100 * alike / most))
        }
    }

    /// What it adds to the likeness of two names.
    pub fn points(self) -> usize {
        match self {
            Self::Adapted => 0,
            Self::Partly(share) => share / 5,
            Self::Identical => 20,
            Self::SameShape => 30,
        }
    }
}
