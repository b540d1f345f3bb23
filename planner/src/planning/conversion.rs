//! Chooses how one type becomes another. The runtime's `probe::search` keeps the same order.

use convgen_engine::model::{Container, Head, Ty};
use convgen_engine::side::{Direction, Pair, Side};
use convgen_engine::syntax::{Code, Place, Placed};

use super::containers::{adapts_keys, first_argument, list_against_map, map_values, shared_family};
use super::context::{Context, Findings, Use};
use crate::catalog::{Hook, HookScope};
use crate::plan::{Conversion, Fault, FieldOf, Gap, ListKey, Mismatch, ScopeArg};

/// Chooses the conversions within one field, in one direction.
pub struct Chooser<'a, 'c> {
    pub context: &'a mut Context<'c>,
    pub findings: &'a mut Findings,
    pub direction: Direction,
    /// The scope of the impl that converts the field.
    pub caller_scope: Option<&'a Ty>,
    pub field: FieldOf,
    pub field_types: Pair<Ty>,
}

impl Chooser<'_, '_> {
    /// `list_key` is given for the items of a keyed list.
    pub fn by_type(&mut self, types: &Pair<Ty>, list_key: Option<&ListKey>) -> Conversion {
        if types.own == types.peer || is_unresolved(&types.own) || is_unresolved(&types.peer) {
            return Conversion::Move;
        }
        self.call_hook(types, list_key)
            .or_else(|| self.shared_container(types))
            .or_else(|| self.one_sided_wrapper(types, list_key))
            .or_else(|| self.call_generated(types, list_key))
            .unwrap_or_else(|| self.leave_open(types))
    }

    /// Steps into the containers that both sides share, and gives the adapter what is left.
    pub fn adapt(&mut self, types: &Pair<Ty>, adapter: &Code) -> Conversion {
        match shared_family(types) {
            Some(Container::BTreeMap) if adapts_keys(types) => Conversion::Map {
                keys: self.adapt(&first_argument(types), adapter).into(),
                values: Conversion::Move.into(),
            },
            Some(Container::BTreeMap) => Conversion::Map {
                keys: self.by_type(&first_argument(types), None).into(),
                values: self.adapt(&map_values(types), adapter).into(),
            },
            Some(family) => {
                Conversion::Each(family, self.adapt(&first_argument(types), adapter).into())
            }
            None if self.caller_scope.is_none()
                || self.context.catalog.adapter_is_unscoped(adapter) =>
            {
                Conversion::Adapt(adapter.clone(), ScopeArg::Unit)
            }
            None => Conversion::Adapt(adapter.clone(), ScopeArg::Passed),
        }
    }

    pub fn keyed(&mut self, types: &Pair<Ty>, field: &Placed<String>) -> Conversion {
        let Some(list) = list_against_map(types) else {
            self.findings.faults.push(Fault::KeyWithoutList {
                rule: field.place,
                types: types.clone(),
            });
            return Conversion::Open;
        };
        let item = &types[list].args[0];
        let map_key = &types[list.other()].args[0];
        let definition = self.context.catalog.definition(item);
        let declared = definition
            .as_ref()
            .and_then(|item| item.record()?.field(field));
        let Some(declared) = declared.filter(|declared| declared.ty.without_wrappers() == map_key)
        else {
            self.findings.faults.push(Fault::KeyNotInItem {
                field: field.clone(),
                item: item.clone(),
                key: map_key.clone(),
            });
            return Conversion::Open;
        };
        let key = ListKey {
            side: list,
            field: field.value.clone(),
        };
        let mut items = first_argument(types);
        items[list.other()] = types[list.other()].args[1].clone();
        Conversion::Keyed {
            items: self.by_type(&items, Some(&key)).into(),
            key,
            key_is_optional: declared.ty.is_option(),
            item: item.clone(),
        }
    }

    pub fn hooks(&mut self, types: &Pair<Ty>) -> Vec<Hook> {
        let source = &types[self.direction.source()];
        let target = &types[self.direction.target()];
        self.context.catalog.hooks(source, target)
    }

    fn call_hook(&mut self, types: &Pair<Ty>, list_key: Option<&ListKey>) -> Option<Conversion> {
        let hooks = self.hooks(types);
        let first = hooks.first()?;
        let is_pairable = self.context.catalog.definitions(types).is_some();
        let usable = hooks.iter().filter_map(|hook| self.scope_for(&hook.scope));
        let scope = match usable.min_by_key(|&scope| scope != ScopeArg::Passed) {
            Some(scope) => scope,
            // An impl for the caller's scope can be generated beside the hook, but not one for all.
            None if self.caller_scope.is_some() && is_pairable => return None,
            None => self.report_scope(types, &first.scope, first.written_at),
        };
        let is_written = hooks.iter().any(|hook| hook.written_at.is_some());
        if is_written && is_pairable && self.context.settings(types).manual {
            self.add_use(types, None, list_key);
        }
        Some(Conversion::Call {
            types: types.clone(),
            scope,
            is_hook: true,
        })
    }

    fn shared_container(&mut self, types: &Pair<Ty>) -> Option<Conversion> {
        let family = shared_family(types)?;
        let first = self.by_type(&first_argument(types), None).into();
        Some(match family {
            Container::BTreeMap => Conversion::Map {
                keys: first,
                values: self.by_type(&map_values(types), None).into(),
            },
            _ => Conversion::Each(family, first),
        })
    }

    fn one_sided_wrapper(
        &mut self,
        types: &Pair<Ty>,
        list_key: Option<&ListKey>,
    ) -> Option<Conversion> {
        if let Some(inner) = without(types, self.direction.source(), Container::Box) {
            return Some(Conversion::Unbox(self.by_type(&inner, list_key).into()));
        }
        for wrapper in [Container::Box, Container::Option] {
            if let Some(inner) = without(types, self.direction.target(), wrapper) {
                return Some(Conversion::Wrap(
                    wrapper,
                    self.by_type(&inner, list_key).into(),
                ));
            }
        }
        None
    }

    fn call_generated(
        &mut self,
        types: &Pair<Ty>,
        list_key: Option<&ListKey>,
    ) -> Option<Conversion> {
        self.context.catalog.definitions(types)?;
        let settings = self.context.settings(types);
        if settings.skip || settings.only.is_some_and(|only| only != self.direction) {
            return None;
        }
        self.add_use(types, Some(self.field.clone()), list_key);
        let needed = HookScope::of_impl(settings.scope.as_ref());
        let scope = match self.scope_for(&needed) {
            Some(scope) => scope,
            None => self.report_scope(types, &needed, None),
        };
        Some(Conversion::Call {
            types: types.clone(),
            scope,
            is_hook: false,
        })
    }

    fn leave_open(&mut self, types: &Pair<Ty>) -> Conversion {
        self.findings.gaps.push(Gap::Mismatch(Mismatch {
            at: self.field.at.clone(),
            types: types.clone(),
            field_types: self
                .field_types
                .map(|ty| ty.without(Container::Option).clone()),
        }));
        Conversion::Open
    }

    fn add_use(&mut self, types: &Pair<Ty>, field: Option<FieldOf>, list_key: Option<&ListKey>) {
        self.findings.uses.push(Use {
            types: types.clone(),
            direction: self.direction,
            field,
            list_key: list_key.cloned(),
        });
    }

    /// The scope that the caller can give an impl that needs `needed`.
    fn scope_for(&self, needed: &HookScope) -> Option<ScopeArg> {
        match (needed, self.caller_scope) {
            (HookScope::Unit, _) | (HookScope::Any, None) => Some(ScopeArg::Unit),
            _ if needed.serves(self.caller_scope) => Some(ScopeArg::Passed),
            _ if needed.serves(Some(&self.context.request.declared_scope)) => {
                Some(ScopeArg::Declared)
            }
            _ => None,
        }
    }

    /// Returns a stand-in, so that planning can go on.
    fn report_scope(
        &mut self,
        types: &Pair<Ty>,
        needed: &HookScope,
        hook: Option<Place>,
    ) -> ScopeArg {
        if let HookScope::Named(scope) = needed {
            self.findings.faults.push(Fault::NeedsScope {
                at: self.field.at.clone(),
                types: types.clone(),
                scope: scope.clone(),
                hook,
            });
        }
        ScopeArg::Unit
    }
}

/// Whether a part of the type could not be resolved, which is reported already.
fn is_unresolved(ty: &Ty) -> bool {
    ty.any(&mut |head| *head == Head::Unknown)
}

/// The types with `wrapper` taken off one side, if that side has it.
fn without(types: &Pair<Ty>, side: Side, wrapper: Container) -> Option<Pair<Ty>> {
    let inner = types[side].inside(wrapper)?.clone();
    let mut types = types.clone();
    types[side] = inner;
    Some(types)
}
