//! The hooks, adapters and annotated types of the crates that have been scanned.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use convgen_engine::model::{Head, Ty};
use convgen_engine::rules::Rules;
use convgen_planner::{Hook, HookScope};

use crate::index::modules::ItemId;
use crate::workspace::CrateId;

#[derive(Default)]
pub struct Impls {
    pub scanned_crates: HashSet<CrateId>,
    /// By their source's head. Those of a type parameter are under `None`.
    conversions: HashMap<Option<Head>, Vec<Conversion>>,
    /// The scope of each of a type's `Adapter` impls.
    pub adapter_scopes: HashMap<Head, Vec<HookScope>>,
    pub attribute_rules: BTreeMap<ItemId, Rc<[AttributeRules]>>,
}

/// An impl of `ConvertFrom`. Its types may have parameters.
pub struct Conversion {
    pub source: Ty,
    pub target: Ty,
    pub hook: Hook,
    pub is_derived: bool,
}

/// What a type's attributes say: for one peer of the derive, or for gen-cli.
pub struct AttributeRules {
    pub peer: Option<Ty>,
    pub is_for_cli: bool,
    /// Whether some attribute could not be read, so that a rule may be missing.
    pub is_faulty: bool,
    pub rules: Rules,
}

impl Impls {
    pub fn add_conversion(&mut self, conversion: Conversion) {
        let head = match &conversion.source.head {
            Head::Param(_) => None,
            head => Some(head.clone()),
        };
        self.conversions.entry(head).or_default().push(conversion);
    }

    /// The impls that convert `source` to `target`.
    pub fn hooks(&self, source: &Ty, target: &Ty, with_derived: bool) -> Vec<Hook> {
        let specific = self.conversions.get(&Some(source.head.clone()));
        let blanket = self.conversions.get(&None);
        let candidates = specific.into_iter().chain(blanket).flatten();
        candidates
            .filter(|conversion| with_derived || !conversion.is_derived)
            .filter(|conversion| conversion.applies_to(source, target))
            .map(|conversion| conversion.hook.clone())
            .collect()
    }

    pub fn has_hook_in(&self, scope: &Ty) -> bool {
        let mut conversions = self.conversions.values().flatten();
        conversions.any(|conversion| matches!(&conversion.hook.scope, HookScope::Named(named) if named == scope))
    }

    /// Whether the adapter has an impl for the scope `()`, and none for a scope of the user's.
    pub fn adapter_is_unscoped(&self, adapter: ItemId) -> bool {
        let Some(scopes) = self.adapter_scopes.get(&Head::Item(adapter)) else {
            return false;
        };
        let has_named = scopes
            .iter()
            .any(|scope| matches!(scope, HookScope::Named(_)));
        scopes.contains(&HookScope::Unit) && !has_named
    }

    pub fn marked_for_cli(&self) -> impl Iterator<Item = (Ty, &Rules)> {
        self.attribute_rules.iter().filter_map(|(&id, all)| {
            let marked = all.iter().find(|annotations| annotations.is_for_cli)?;
            Some((Ty::from(Head::Item(id)), &marked.rules))
        })
    }
}

impl Conversion {
    fn applies_to(&self, source: &Ty, target: &Ty) -> bool {
        let mut parameters = HashMap::new();
        unify(&self.source, source, &mut parameters) && unify(&self.target, target, &mut parameters)
    }
}

/// Whether `ty` is `pattern` with a type for each parameter, the same one at every mention.
fn unify<'a>(pattern: &'a Ty, ty: &'a Ty, parameters: &mut HashMap<&'a str, &'a Ty>) -> bool {
    if let Head::Param(name) = &pattern.head {
        return *parameters.entry(name).or_insert(ty) == ty;
    }
    if pattern.head != ty.head || pattern.args.len() != ty.args.len() {
        return false;
    }
    let mut arguments = pattern.args.iter().zip(&*ty.args);
    arguments.all(|(pattern, ty)| unify(pattern, ty, parameters))
}
