//! What the planner asks of whoever has read the source.

use std::rc::Rc;

use convgen_engine::model::{Definition, Ty};
use convgen_engine::rules::Rules;
use convgen_engine::side::Pair;
use convgen_engine::syntax::{Code, Place};

/// The types, rules and hooks of a workspace.
pub trait Catalog {
    /// The type's fields or variants, unless it is opaque.
    fn definition(&mut self, ty: &Ty) -> Option<Rc<Definition>>;

    /// The rules for `own` where it meets `peer`.
    fn rules(&mut self, own: &Ty, peer: Option<&Ty>) -> Rules;

    /// The impls of `ConvertFrom` that exist for the two types.
    fn hooks(&mut self, source: &Ty, target: &Ty) -> Vec<Hook>;

    /// Whether the adapter is known to be implemented for the scope `()` alone.
    fn adapter_is_unscoped(&mut self, adapter: &Code) -> bool;

    /// Whether the crate that receives the output defines the type.
    fn is_local(&self, ty: &Ty) -> bool;

    /// The type as a user of the output's crate would write it.
    fn name(&mut self, ty: &Ty) -> String;

    /// Whether Rust's orphan rule allows an impl for the two types only with a local scope.
    fn needs_local_scope(&self, types: &Pair<Ty>) -> bool {
        !self.is_local(&types.own) && !self.is_local(&types.peer)
    }

    /// The definitions, if the types are two structs or two enums.
    fn definitions(&mut self, types: &Pair<Ty>) -> Option<Pair<Rc<Definition>>> {
        let found = types.map(|ty| self.definition(ty)).both()?;
        (found.own.record().is_some() == found.peer.record().is_some()).then_some(found)
    }
}

/// An impl of `ConvertFrom` that is not this plan's to generate.
#[derive(Clone, Debug)]
pub struct Hook {
    /// The scope that it is for.
    pub scope: HookScope,
    /// Where it is, if a person wrote it.
    pub written_at: Option<Place>,
}

/// The scope of a hook.
#[derive(Clone, Debug, PartialEq)]
pub enum HookScope {
    /// This one.
    Named(Ty),
    /// A type parameter.
    Any,
    /// `()`, which serves every scope too.
    Unit,
}

impl HookScope {
    /// The scope of a generated impl, which serves all if it names none.
    #[must_use]
    pub fn of_impl(scope: Option<&Ty>) -> Self {
        scope.cloned().map_or(Self::Any, Self::Named)
    }

    pub(crate) fn serves(&self, scope: Option<&Ty>) -> bool {
        match self {
            Self::Named(named) => Some(named) == scope,
            Self::Any | Self::Unit => true,
        }
    }
}
