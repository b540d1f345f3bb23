//! What the planner asks of a front end that can read both versions.

use std::rc::Rc;

use crate::model::{Definition, Field, Record, Ty};
use crate::pairing::{Opening, Sight};
use crate::problem::Problem;
use crate::rules::Rules;
use crate::syntax::{Code, FieldPath, Place};

/// The types, rules and hooks of a workspace.
pub trait Catalog {
    /// The type's fields or variants, unless it is opaque.
    fn definition(&mut self, ty: &Ty) -> Option<Rc<Definition>>;

    /// The rules for `own` where it meets `peer`.
    fn rules(&mut self, own: &Ty, peer: Option<&Ty>) -> Rules;

    /// Notes that a shared rule has found its field.
    fn matched(&mut self, shared: usize);

    /// The impls of `ConvertFrom` that exist for the two types.
    fn hooks(&mut self, source: &Ty, target: &Ty) -> Vec<Hook>;

    /// Whether the adapter is known to be implemented for the scope `()` alone.
    fn adapter_is_unscoped(&mut self, adapter: &Code) -> bool;

    /// Whether the type is known to implement `Default`.
    fn has_default(&mut self, ty: &Ty) -> bool;

    /// Whether the crate that receives the output defines the type.
    fn is_local(&self, ty: &Ty) -> bool;

    /// Whether the type comes from a crate that holds neither version.
    fn is_outside_api(&self, ty: &Ty) -> bool;

    /// The type as a user of the output's crate would write it.
    fn name(&mut self, ty: &Ty) -> String;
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
    pub(super) fn serves(&self, scope: Option<&Ty>) -> bool {
        match self {
            Self::Named(named) => Some(named) == scope,
            Self::Any | Self::Unit => true,
        }
    }
}

pub(super) struct CatalogSight<'a> {
    pub catalog: &'a mut dyn Catalog,
    pub peer: &'a Definition,
}

impl CatalogSight<'_> {
    fn opening(&mut self, path: &FieldPath, field: &Field) -> Result<Opening, Box<Problem>> {
        let ty = field.ty.held();
        if let Some(record) = self
            .catalog
            .definition(ty)
            .as_deref()
            .and_then(Definition::record)
        {
            return Ok(Opening {
                ty: ty.clone(),
                record: record.clone(),
                rules: Vec::new(),
            });
        }
        let message = format!(
            "a move passes through `{path}`, but `{}` is no struct",
            self.catalog.name(&field.ty)
        );
        let help = "moves pass through structs, also in an `Option` or a `Box`; put a rule for a list's items on the item type";
        Err(Problem::at(field.name.place, message).help(help).into())
    }
}

impl Sight for CatalogSight<'_> {
    fn peer(&self) -> Option<&Definition> {
        Some(self.peer)
    }

    fn peer_type(&mut self, path: &FieldPath) -> Option<Ty> {
        let (record, names) = match self.peer.record() {
            Some(record) => (record, &path[..]),
            None => (&self.peer.variant(path.first()?)?.record, &path[1..]),
        };
        let (first, rest) = names.split_first()?;
        rest.iter()
            .try_fold(record.field(first)?.ty.clone(), |ty, name| {
                Some(
                    self.catalog
                        .definition(ty.held())?
                        .record()?
                        .field(name)?
                        .ty
                        .clone(),
                )
            })
    }

    fn open_own(
        &mut self,
        path: &FieldPath,
        field: &Field,
        peer: Option<&Ty>,
    ) -> Result<Opening, Box<Problem>> {
        let mut opening = self.opening(path, field)?;
        let (own, peer) = (&opening.ty, peer.map(Ty::held));
        let rules = self.catalog.rules(own, peer);
        let hooks = peer
            .map(|peer| [self.catalog.hooks(own, peer), self.catalog.hooks(peer, own)].concat());
        if let Some(hook) = hooks
            .into_iter()
            .flatten()
            .find_map(|hook| hook.written_at)
            .or(rules.manual)
        {
            let message = format!(
                "a move opens `{path}`, which would bypass the hook of `{}`",
                self.catalog.name(own)
            );
            let problem = Problem::at(field.name.place, message).see(hook, "the hook");
            return Err(problem.help("mark this type `manual` and make the move there, or replace the hook with rules").into());
        }
        opening.rules = rules.members;
        Ok(opening)
    }

    fn open_peer(
        &mut self,
        path: &FieldPath,
        field: &Field,
        _: Record,
    ) -> Result<Opening, Box<Problem>> {
        self.opening(path, field)
    }

    fn matched(&mut self, shared: usize) {
        self.catalog.matched(shared);
    }
}
