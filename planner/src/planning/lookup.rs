//! Finds the structs that moves pass through, for the pairing.

use convgen_engine::model::{Definition, Field, Record, Ty};
use convgen_engine::pairing::{Opening, TypeLookup};
use convgen_engine::problem::Problem;
use convgen_engine::syntax::{FieldPath, Place};

use crate::catalog::Catalog;

pub struct CatalogLookup<'a> {
    pub catalog: &'a mut dyn Catalog,
    pub peer: &'a Definition,
}

impl CatalogLookup<'_> {
    fn open(&mut self, path: &FieldPath, field: &Field) -> Result<Opening, Box<Problem>> {
        let ty = field.ty.without_wrappers();
        let definition = self.catalog.definition(ty);
        let Some(record) = definition.as_deref().and_then(Definition::record) else {
            let name = self.catalog.name(&field.ty);
            let message = format!("a move passes through `{path}`, but `{name}` is no struct");
            let help = "moves pass through structs, also in an `Option` or a `Box`; put a rule for a list's items on the item type";
            return Err(Problem::at(field.name.place, message).help(help).into());
        };
        Ok(Opening {
            ty: ty.clone(),
            record: record.clone(),
            rules: Vec::new(),
        })
    }

    fn written_hook(&mut self, own: &Ty, peer: &Ty) -> Option<Place> {
        let mut hooks = self.catalog.hooks(own, peer);
        hooks.extend(self.catalog.hooks(peer, own));
        hooks.into_iter().find_map(|hook| hook.written_at)
    }
}

impl TypeLookup for CatalogLookup<'_> {
    fn peer_type(&mut self, path: &FieldPath) -> Option<Ty> {
        let mut names = path.iter();
        let record = match self.peer.record() {
            Some(record) => record,
            None => &self.peer.variant(names.next()?)?.record,
        };
        let mut ty = record.field(names.next()?)?.ty.clone();
        for name in names {
            let definition = self.catalog.definition(ty.without_wrappers())?;
            ty = definition.record()?.field(name)?.ty.clone();
        }
        Some(ty)
    }

    fn open_own(
        &mut self,
        path: &FieldPath,
        field: &Field,
        peer: Option<&Ty>,
    ) -> Result<Opening, Box<Problem>> {
        let mut opening = self.open(path, field)?;
        let peer = peer.map(Ty::without_wrappers);
        let rules = self.catalog.rules(&opening.ty, peer);
        let hook = peer.and_then(|peer| self.written_hook(&opening.ty, peer));
        if let Some(hook) = hook.or(rules.manual) {
            let name = self.catalog.name(&opening.ty);
            let message = format!("a move opens `{path}`, which would bypass the hook of `{name}`");
            let problem = Problem::at(field.name.place, message)
                .see(hook, "the hook")
                .help("mark this type `manual` and make the move there, or replace the hook with rules");
            return Err(problem.into());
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
        self.open(path, field)
    }
}
