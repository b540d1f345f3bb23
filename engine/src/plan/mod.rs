//! Chooses how every field converts, where both versions are in sight.

mod catalog;
mod conversion;
mod transfer;

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

pub use catalog::{Catalog, Hook, HookScope};
pub(crate) use conversion::{Conversion, ScopeArg, list_against_map};
pub(crate) use transfer::{ArmPlan, Landing, Transfer, Value};

use self::catalog::CatalogSight;
use crate::model::{Body, Definition, Ty};
use crate::pairing::{self, Subject, TypePairing};
use crate::problem::{Problem, Problems};
use crate::rules::Rules;
use crate::side::{Direction, Pair, Side};
use crate::suggest::supply_values;
use crate::syntax::Placed;

/// What to convert.
#[derive(Debug)]
pub struct Request {
    /// The pairs to start from.
    pub roots: Vec<Placed<Pair<Ty>>>,
    /// The scope of every impl whose type names none. Without one, impls serve every scope.
    pub scope: Option<Ty>,
    /// The scope that the output can declare, for two foreign types.
    pub declared_scope: Ty,
    /// The one direction to generate.
    pub only: Option<Direction>,
}

/// Every impl to generate: roots first, and a pair's two directions together.
#[derive(Debug, Default)]
pub struct Plan {
    /// The impls.
    pub impls: Vec<Impl>,
    /// Every pair that was met, in no order.
    pub pairs: Vec<Pair<Ty>>,
}

/// One direction of one pair.
#[derive(Debug)]
pub struct Impl {
    /// The pair.
    pub types: Pair<Ty>,
    /// Which of the two is built.
    pub direction: Direction,
    /// Its scope, unless it serves all.
    pub scope: Option<Ty>,
    /// Whether it implements `AutoConvertFrom`.
    pub manual: bool,
    pub(crate) source_is_sealed: bool,
    pub(crate) pairing: Rc<TypePairing>,
    pub(crate) arms: Vec<ArmPlan>,
}

/// Plans the roots and every pair that they reach.
pub fn plan(request: &Request, catalog: &mut dyn Catalog, problems: &mut Problems) -> Plan {
    // Which fields `key` fills is known only once every use of their type has been met.
    let mut list_keys = HashMap::new();
    loop {
        let mut planner = Planner {
            request,
            catalog,
            problems: Problems::default(),
            pairs: HashMap::new(),
            queue: VecDeque::new(),
            queued: HashSet::new(),
            list_keys: &mut list_keys,
            must_replan: false,
        };
        let (plan, found) = planner.run();
        planner.drop_shared_list_keys();
        if !planner.must_replan {
            problems.extend(found);
            return plan;
        }
    }
}

struct Planner<'a> {
    request: &'a Request,
    catalog: &'a mut dyn Catalog,
    /// The problems of the pair in hand.
    problems: Problems,
    pairs: HashMap<Pair<Ty>, PairState>,
    queue: VecDeque<(Pair<Ty>, Direction)>,
    /// Each impl's source and target.
    queued: HashSet<(Ty, Ty)>,
    /// For the items of a keyed list, the side that has the list and the key's field.
    /// Nothing for a pair that also occurs outside such lists.
    list_keys: &'a mut HashMap<Pair<Ty>, Option<(Side, String)>>,
    must_replan: bool,
}

struct PairState {
    order: usize,
    rules: Rc<Rules>,
    scope: Option<Ty>,
    /// The field in which the pair first occurs.
    first_use: Option<Placed<String>>,
    /// How often it occurs in a field, and how often of those in a keyed list.
    uses: usize,
    keyed_uses: usize,
    pairing: Option<Rc<TypePairing>>,
}

impl Planner<'_> {
    fn run(&mut self) -> (Plan, Vec<Problem>) {
        for root in &self.request.roots {
            self.add_root(root);
        }
        let (mut impls, mut problems) = (Vec::new(), self.problems.take());
        while let Some((types, direction)) = self.queue.pop_front() {
            impls.extend(self.plan_impl(&types, direction));
            problems.extend(self.problems_of(&types));
        }
        impls.sort_by_cached_key(|planned| {
            (
                self.pairs[&planned.types].order,
                planned.direction == Direction::FromPeer,
            )
        });
        let pairs = self.pairs.keys().cloned().collect();
        (Plan { impls, pairs }, problems)
    }

    /// Outside its list nothing would fill an item's key field, so there it needs a rule.
    fn drop_shared_list_keys(&mut self) {
        for (types, key) in self.list_keys.iter_mut() {
            if self
                .pairs
                .get(types)
                .is_some_and(|state| state.uses > state.keyed_uses)
            {
                self.must_replan |= key.take().is_some();
            }
        }
    }

    fn add_root(&mut self, root: &Placed<Pair<Ty>>) {
        if self.state(root).rules.skip.is_some() {
            return;
        }
        if self.definitions(root).is_none() {
            let names = self.names(root);
            let problem = Problem::at(
                root.place,
                format!("`{}` and `{}` cannot be paired", names.own, names.peer),
            );
            return self
                .problems
                .push(problem.help("a root and its peer are two structs or two enums"));
        }
        for direction in self.directions(root) {
            let hooks = self
                .catalog
                .hooks(&root[direction.source()], &root[direction.target()]);
            let state = self.state(root);
            if state.rules.manual.is_some()
                || !hooks
                    .iter()
                    .any(|hook| hook.scope.serves(state.scope.as_ref()))
            {
                self.enqueue(root, direction);
            }
        }
    }

    fn state(&mut self, types: &Pair<Ty>) -> &mut PairState {
        let order = self.pairs.len();
        self.pairs.entry(types.clone()).or_insert_with(|| {
            let rules = self.catalog.rules(&types.own, Some(&types.peer));
            // The orphan rule needs a local type among the two types and the scope.
            let is_orphan =
                !self.catalog.is_local(&types.own) && !self.catalog.is_local(&types.peer);
            let named = rules.scope.as_deref().or(self.request.scope.as_ref());
            let scope = named
                .or(is_orphan.then_some(&self.request.declared_scope))
                .cloned();
            PairState {
                order,
                rules: Rc::new(rules),
                scope,
                first_use: None,
                uses: 0,
                keyed_uses: 0,

                pairing: None,
            }
        })
    }

    fn directions(&mut self, types: &Pair<Ty>) -> Vec<Direction> {
        let only = self
            .state(types)
            .rules
            .only
            .as_deref()
            .copied()
            .or(self.request.only);
        only.map_or(Direction::BOTH.to_vec(), |only| vec![only])
    }

    fn enqueue(&mut self, types: &Pair<Ty>, direction: Direction) {
        if self.queued.insert((
            types[direction.source()].clone(),
            types[direction.target()].clone(),
        )) {
            self.queue.push_back((types.clone(), direction));
        }
    }

    /// The definitions, if they are two structs or two enums.
    fn definitions(&mut self, types: &Pair<Ty>) -> Option<Pair<Rc<Definition>>> {
        let found = types.map(|ty| self.catalog.definition(ty)).both()?;
        (found.own.record().is_some() == found.peer.record().is_some()).then_some(found)
    }

    fn names(&mut self, types: &Pair<Ty>) -> Pair<String> {
        types.map(|ty| self.catalog.name(ty))
    }

    fn plan_impl(&mut self, types: &Pair<Ty>, direction: Direction) -> Option<Impl> {
        let definitions = self.definitions(types)?;
        let pairing = self.pairing(types, &definitions);
        let state = self.state(types);
        let mut planned = Impl {
            types: types.clone(),
            direction,
            scope: state.scope.clone(),
            manual: state.rules.manual.is_some(),
            source_is_sealed: matches!(
                definitions[direction.source()].body,
                Body::Enum { sealed: true, .. }
            ),
            pairing: Rc::clone(&pairing),
            arms: Vec::new(),
        };
        planned.arms = pairing
            .arms
            .iter()
            .map(|arm| self.plan_arm(&planned, arm))
            .collect();
        Some(planned)
    }

    fn pairing(&mut self, types: &Pair<Ty>, definitions: &Pair<Rc<Definition>>) -> Rc<TypePairing> {
        if let Some(known) = &self.state(types).pairing {
            return Rc::clone(known);
        }
        let (names, directions) = (self.names(types), self.directions(types));
        let state = &self.pairs[types];
        let subject = Subject {
            types,
            names,
            own: &definitions.own,
            rules: &state.rules.members,
            directions: &directions,
            list_key: self
                .list_keys
                .get(types)
                .and_then(Option::as_ref)
                .map(|(side, name)| (*side, name.as_str())),
        };
        let mut sight = CatalogSight {
            catalog: self.catalog,
            peer: &definitions.peer,
        };
        let pairing = Rc::new(pairing::pair(&subject, &mut sight, &mut self.problems));
        self.state(types).pairing = Some(Rc::clone(&pairing));
        pairing
    }

    /// Takes the pair's problems. Two unrelated types from outside the API would give one for each
    /// field, far from the user's code, so those become one error at the field that holds them.
    fn problems_of(&mut self, types: &Pair<Ty>) -> Vec<Problem> {
        let mut found = self.problems.take();
        let state = &self.pairs[types];
        if let Some(field) = state.first_use.clone()
            && !found.is_empty()
            && state.rules.members.is_empty()
            && Side::BOTH
                .iter()
                .all(|&side| self.catalog.is_outside_api(&types[side]))
        {
            let scope = self.request.scope.clone();
            let mut one = self.no_conversion(&field, types);
            let directions = self.directions(types);
            one = one.help(self.hooks_to_write(types, &directions, scope.as_ref()));
            one = one.help("or pair their fields with rules, which `gen-cli suggest` drafts");
            for problem in found {
                one.related
                    .extend(problem.place.map(|place| (place, problem.message)));
                one.gaps.extend(problem.gaps);
            }
            found = vec![one];
        }
        for problem in &mut found {
            problem.pair = Some(types.clone());
            supply_values(self.catalog, problem);
        }
        found
    }
}
