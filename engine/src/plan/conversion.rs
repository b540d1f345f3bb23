//! Chooses how one type becomes another. The derive's probes keep the same order.

use super::{HookScope, Impl, Planner};
use crate::model::{Container, Head, Ty};
use crate::problem::{Gap, Problem};
use crate::rules::Key;
use crate::side::{Direction, Pair, Side};
use crate::suggest::rule_for_mismatch;
use crate::syntax::{Code, FieldPath, Placed};

#[derive(Debug)]
pub enum Conversion {
    Move,
    /// A hook or a generated impl.
    Call(Pair<Ty>, ScopeArg),
    Adapt(Code, ScopeArg),
    /// Everything in an `Option`, a `Box`, a list or a set.
    Each(Container, Box<Self>),
    Map {
        keys: Box<Self>,
        values: Box<Self>,
    },
    /// Into an `Option` or a `Box`.
    Wrap(Container, Box<Self>),
    Unbox(Box<Self>),
    /// A map against a list, which `list` has.
    Keyed {
        list: Side,
        key: String,
        item: Ty,
        items: Box<Self>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScopeArg {
    /// The scope of the calling impl.
    Passed,
    Unit,
    /// The scope that the output declares.
    Declared,
}

/// The field whose conversion is being chosen.
pub(super) struct Site<'a> {
    pub caller: &'a Impl,
    pub at: &'a FieldPath,
    pub shown: Placed<String>,
    /// Its types, without their `Option`s.
    pub types: Pair<Ty>,
}

impl Planner<'_> {
    pub(super) fn convert(&mut self, site: &Site<'_>, types: &Pair<Ty>) -> Conversion {
        let direction = site.caller.direction;
        let (source, target) = (&types[direction.source()], &types[direction.target()]);
        if source == target
            || Side::BOTH
                .iter()
                .any(|&side| types[side].any(&mut |head| *head == Head::Unseen))
        {
            return Conversion::Move;
        }
        if let Some(call) = self.call_hook(site, types) {
            return call;
        }
        if let Some(family) = shared_family(types) {
            let keys =
                (family == Container::BTreeMap).then(|| self.convert(site, &argument(types, 0)));
            let values = self.convert(site, &argument(types, usize::from(keys.is_some())));
            return each(family, keys, values);
        }
        let mut inside = |side: Side, container| {
            let mut inner = types.clone();
            inner[side] = types[side].inside(container)?.clone();
            Some(Box::new(self.convert(site, &inner)))
        };
        if let Some(inner) = inside(direction.source(), Container::Box) {
            return Conversion::Unbox(inner);
        }
        for container in [Container::Box, Container::Option] {
            if let Some(inner) = inside(direction.target(), container) {
                return Conversion::Wrap(container, inner);
            }
        }
        self.call_generated(site, types)
            .unwrap_or_else(|| self.report_mismatch(site, types))
    }

    /// Peels the containers that both sides share, and gives the adapter what is left.
    pub(super) fn adapt(
        &mut self,
        site: &Site<'_>,
        types: &Pair<Ty>,
        adapter: &Code,
    ) -> Conversion {
        let Some(family) = shared_family(types) else {
            let unscoped = site.caller.scope.is_none() || self.catalog.adapter_is_unscoped(adapter);
            return Conversion::Adapt(
                adapter.clone(),
                if unscoped {
                    ScopeArg::Unit
                } else {
                    ScopeArg::Passed
                },
            );
        };
        let first = argument(types, 0);
        if family != Container::BTreeMap {
            return each(family, None, self.adapt(site, &first, adapter));
        }
        let values = argument(types, 1);
        if adapts_keys(types) {
            return each(
                family,
                Some(self.adapt(site, &first, adapter)),
                Conversion::Move,
            );
        }
        each(
            family,
            Some(self.convert(site, &first)),
            self.adapt(site, &values, adapter),
        )
    }

    pub(super) fn keyed(
        &mut self,
        site: &Site<'_>,
        types: &Pair<Ty>,
        key: &Placed<&str>,
    ) -> Conversion {
        let Some(list) = list_against_map(types) else {
            let names = self.names(types);
            let message = format!(
                "`key` pairs a map with a `Vec`, not `{}` with `{}`",
                names.own, names.peer
            );
            self.problems.push(
                Problem::at(key.place, message)
                    .help("remove `key`, or name an adapter in its place"),
            );
            return Conversion::Move;
        };
        let items = Pair::from_fn(|side| types[side].args[usize::from(side != list)].clone());
        let (item, map_key) = (
            self.catalog.definition(&items[list]),
            &types[list.other()].args[0],
        );
        let field = item.as_ref().and_then(|item| item.record()?.field(key));
        if field.is_none_or(|field| field.ty.held() != map_key) {
            let (item_name, map_key) =
                (self.catalog.name(&items[list]), self.catalog.name(map_key));
            let problem = Problem::at(
                key.place,
                format!(
                    "`{item_name}` has no field `{}` of the key's type `{map_key}`",
                    **key
                ),
            );
            let others = item
                .iter()
                .flat_map(|item| item.member_names())
                .filter(|name| *name != **key);
            self.problems.push(problem.did_you_mean(key, others));
            return Conversion::Move;
        }
        if !self.list_keys.contains_key(&items) {
            self.list_keys
                .insert(items.clone(), Some((list, (**key).to_owned())));
            self.must_replan |= self.state(&items).pairing.is_some();
        }
        self.state(&items).keyed_uses += 1;
        Conversion::Keyed {
            list,
            key: (**key).to_owned(),
            item: items[list].clone(),
            items: Box::new(self.convert(site, &items)),
        }
    }

    pub(super) fn call_hook(&mut self, site: &Site<'_>, types: &Pair<Ty>) -> Option<Conversion> {
        let direction = site.caller.direction;
        let hooks = self
            .catalog
            .hooks(&types[direction.source()], &types[direction.target()]);
        let scope = match hooks
            .iter()
            .filter_map(|hook| self.scope_arg(site, &hook.scope))
            .min_by_key(|arg| *arg != ScopeArg::Passed)
        {
            Some(scope) => scope,
            // An impl for every scope would collide with the hook.
            None if site.caller.scope.is_none() || self.definitions(types).is_none() => {
                let hook = hooks.first()?;
                let mut problem = self.needs_scope(site, types, &hook.scope);
                problem
                    .related
                    .extend(hook.written_at.map(|place| (place, "the hook".to_owned())));
                self.problems.push(problem);
                ScopeArg::Unit
            }
            None => return None,
        };
        let is_written = hooks.iter().any(|hook| hook.written_at.is_some());
        if is_written
            && self.definitions(types).is_some()
            && self.state(types).rules.manual.is_some()
        {
            self.enqueue(types, direction);
        }
        Some(Conversion::Call(types.clone(), scope))
    }

    fn call_generated(&mut self, site: &Site<'_>, types: &Pair<Ty>) -> Option<Conversion> {
        self.definitions(types)?;
        let direction = site.caller.direction;
        let state = self.state(types);
        if state.rules.skip.is_some()
            || state
                .rules
                .only
                .as_ref()
                .is_some_and(|only| **only != direction)
        {
            return None;
        }
        state.first_use.get_or_insert_with(|| site.shown.clone());
        state.uses += 1;
        let scope = state.scope.clone().map_or(HookScope::Any, HookScope::Named);
        self.enqueue(types, direction);
        let scope = self.scope_arg(site, &scope).unwrap_or_else(|| {
            let problem = self.needs_scope(site, types, &scope);
            self.problems.push(problem);
            ScopeArg::Unit
        });
        Some(Conversion::Call(types.clone(), scope))
    }

    fn scope_arg(&self, site: &Site<'_>, needed: &HookScope) -> Option<ScopeArg> {
        match (needed, &site.caller.scope) {
            (HookScope::Unit, _) | (HookScope::Any, None) => Some(ScopeArg::Unit),
            (_, caller) if needed.serves(caller.as_ref()) => Some(ScopeArg::Passed),
            _ => needed
                .serves(Some(&self.request.declared_scope))
                .then_some(ScopeArg::Declared),
        }
    }

    fn needs_scope(&mut self, site: &Site<'_>, types: &Pair<Ty>, needed: &HookScope) -> Problem {
        let needed = if let HookScope::Named(scope) = needed {
            self.catalog.name(scope)
        } else {
            "()".to_owned()
        };
        let names = self.names(types);
        let message = format!(
            "{} needs the scope `{needed}` to convert between `{}` and `{}`",
            *site.shown, names.own, names.peer
        );
        Problem::at(site.shown.place, message).help(format!(
            "set `scope = \"{needed}\"` in the `[[convert]]` table"
        ))
    }

    fn report_mismatch(&mut self, site: &Site<'_>, types: &Pair<Ty>) -> Conversion {
        let rule = rule_for_mismatch(self.catalog, site.at, types).filter(|key| match key {
            Key::With(_) => adapted(&site.types) == *types,
            _ => site.types == *types,
        });
        let gap = Gap::Mismatch(site.at.clone(), types.clone(), rule.clone());
        let mut problem = self.no_conversion(&site.shown, types).gap(gap);
        if let Some(key) = rule {
            let problem = problem.paste("to convert it, add", site.at, key);
            self.problems.push(problem.help(
                "or name an adapter of your own in `with`, or write a hook for the two types",
            ));
            return Conversion::Move;
        }
        if self.definitions(types).is_some() {
            problem = problem.help(
                "the type's rule `skip` or `only` keeps this conversion from being generated",
            );
        }
        let directions = self.directions(&site.caller.types);
        let hook = self.hooks_to_write(types, &directions, site.caller.scope.as_ref());
        self.problems.push(problem.help(hook));
        Conversion::Move
    }

    pub(super) fn no_conversion(&mut self, field: &Placed<String>, types: &Pair<Ty>) -> Problem {
        let names = self.names(types);
        Problem::at(
            field.place,
            format!(
                "no conversion between `{}` and `{}` for {}",
                names.own, names.peer, **field
            ),
        )
    }

    /// The impls to fill in, for those of the directions that have none.
    pub(super) fn hooks_to_write(
        &mut self,
        types: &Pair<Ty>,
        directions: &[Direction],
        scope: Option<&Ty>,
    ) -> String {
        let is_orphan = !self.catalog.is_local(&types.own) && !self.catalog.is_local(&types.peer);
        let names = self.names(types);
        let (scope, advice) = match scope.filter(|&scope| *scope != self.request.declared_scope) {
            Some(scope) => (self.catalog.name(scope), ""),
            None if is_orphan => (
                "crate::Hooks".to_owned(),
                ", declare `pub struct Hooks;`, and set `scope = \"crate::Hooks\"` in the `[[convert]]` table",
            ),
            None => ("()".to_owned(), ""),
        };
        let mut lines = vec![format!("write the hook{advice}")];
        for direction in directions {
            let (from, to) = (direction.source(), direction.target());
            if self.catalog.hooks(&types[from], &types[to]).is_empty() {
                let (source, target) = (&names[from], &names[to]);
                lines.push(format!(
                    "impl convgen::ConvertFrom<{source}, {scope}> for {target} {{\n    \
                         fn convert_from(source: {source}, _: &{scope}) -> Result<Self, convgen::Error> {{\n        \
                             todo!()\n    \
                         }}\n\
                     }}"
                ));
            }
        }
        lines.join("\n")
    }
}

/// The side that has the list, if the other has a map.
pub(crate) fn list_against_map(types: &Pair<Ty>) -> Option<Side> {
    let has = |side: Side, family| types[side].family() == Some(family);
    Side::BOTH
        .into_iter()
        .find(|&side| has(side, Container::Vec) && has(side.other(), Container::BTreeMap))
}

/// An adapter gets a map's keys only if nothing else differs.
fn adapts_keys(maps: &Pair<Ty>) -> bool {
    let (keys, values) = (argument(maps, 0), argument(maps, 1));
    keys.own != keys.peer && values.own == values.peer
}

/// The types that an adapter on a field of these types would get.
fn adapted(types: &Pair<Ty>) -> Pair<Ty> {
    match shared_family(types) {
        Some(Container::BTreeMap) if !adapts_keys(types) => adapted(&argument(types, 1)),
        Some(_) => adapted(&argument(types, 0)),
        None => types.clone(),
    }
}

fn shared_family(types: &Pair<Ty>) -> Option<Container> {
    types
        .own
        .family()
        .filter(|&family| types.peer.family() == Some(family))
}

fn argument(types: &Pair<Ty>, index: usize) -> Pair<Ty> {
    types.map(|ty| ty.args[index].clone())
}

fn each(family: Container, keys: Option<Conversion>, values: Conversion) -> Conversion {
    match keys {
        Some(keys) => Conversion::Map {
            keys: Box::new(keys),
            values: Box::new(values),
        },
        None => Conversion::Each(family, Box::new(values)),
    }
}
