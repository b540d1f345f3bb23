//! Plans one record in one direction: each value's way, and what happens when it is absent.

use std::collections::HashMap;

use syn::ext::IdentExt;

use super::conversion::Site;
use super::{Conversion, Impl, Planner};
use crate::model::{Container, Ty};
use crate::pairing::{Arm, Link, NodeId, Pairing, Role, Tree};
use crate::problem::{Gap, Problem};
use crate::rules::Key;
use crate::rules::settings::Fill;
use crate::side::{Pair, Side};
use crate::suggest::default_for;
use crate::syntax::{Code, FieldPath, Placed};

#[derive(Debug)]
pub struct ArmPlan {
    /// One for each link.
    pub transfers: Vec<Transfer>,
    /// The values that rules give to opted-out target fields.
    pub values: HashMap<NodeId, Value>,
}

#[derive(Debug)]
pub struct Transfer {
    /// Whether the source field's `Option` says if there is a value, and is not part of it.
    pub peels_source: bool,

    pub conversion: Conversion,
    /// Whether the conversion itself gives the target's `Option`.
    pub yields_option: bool,
    pub omits_empty: bool,
    pub landing: Landing,
}

/// How a value that may be absent reaches its field.
#[derive(Debug)]
pub enum Landing {
    /// The field is an `Option`.
    Optional,
    /// The value is there whenever the field's struct is built.
    Certain,
    /// An absent source is converted as its own `Default`, which is what `omit_empty` left out.
    Refilled,
    Default,
    Value(Value),
    Required,
}

impl Landing {
    fn default_for(link: &Link) -> Self {
        if link.settings.refills_source() {
            Self::Refilled
        } else {
            Self::Default
        }
    }
}

#[derive(Debug)]
pub enum Value {
    Code(Code),
    /// A bare name, found in this enum or in an `Option` of it.
    Variant(Ty, String),
}

impl Planner<'_> {
    pub(super) fn plan_arm(&mut self, caller: &Impl, arm: &Arm) -> ArmPlan {
        let pairing = &arm.fields;
        let variant = arm
            .variants
            .as_ref()
            .map(|names| FieldPath::from(names.own.as_str()))
            .unwrap_or_default();
        let owner = self.catalog.name(&caller.types.own);
        let mut transfers = Vec::new();
        for link in &pairing.links {
            let node = pairing.node(link, Side::Own);
            let at = variant.join(&node.path);
            let site = Site {
                caller,
                at: &at,
                types: Pair::from_fn(|side| {
                    pairing
                        .node(link, side)
                        .field
                        .ty
                        .without(Container::Option)
                        .clone()
                }),
                shown: node
                    .field
                    .name
                    .place
                    .with(format!("field `{at}` of `{owner}`")),
            };
            transfers.push(self.transfer(&site, pairing, link));
        }
        let (source, target) = (
            &pairing.trees[caller.direction.source()],
            &pairing.trees[caller.direction.target()],
        );
        self.check_access(source, false);
        self.check_access(target, true);
        let values = target
            .nodes
            .iter()
            .enumerate()
            .filter_map(|(id, node)| match &node.role {
                Role::Skipped {
                    value: Some(code), ..
                } => Some((id, self.value(code, &node.field.ty))),
                _ => None,
            });
        ArmPlan {
            values: values.collect(),
            transfers,
        }
    }

    fn transfer(&mut self, site: &Site<'_>, pairing: &Pairing, link: &Link) -> Transfer {
        let direction = site.caller.direction;
        let declared = Pair::from_fn(|side| pairing.node(link, side).field.ty.clone());
        let optional = declared.map(Ty::is_option);
        let adapter = link.settings.adapter();
        let must_peel = link.settings.fill().is_some() || link.settings.list_key().is_some();

        let is_wrapped = (optional.own || optional.peer) && declared.own != declared.peer;
        let whole_hook =
            (is_wrapped && !pairing.peels_options(link, direction) && adapter.is_none())
                .then(|| self.call_hook(site, &declared))
                .flatten();
        let adapts_option = adapter.is_some() && !must_peel && optional.own != optional.peer;
        let is_boxed_option =
            |side: Side| !optional[side] && declared[side].without(Container::Box).is_option();
        let unboxes_option = !must_peel && Side::BOTH.into_iter().any(is_boxed_option);
        let peels = whole_hook.is_none() && !adapts_option && !unboxes_option;
        let types = declared.map(|ty| {
            if peels {
                ty.without(Container::Option).clone()
            } else {
                ty.clone()
            }
        });
        let conversion = whole_hook.unwrap_or_else(|| match (link.settings.list_key(), adapter) {
            (Some(key), _) => self.keyed(site, &types, &key),
            (None, Some(adapter)) => self.adapt(site, &types, &adapter),
            (None, None) => self.convert(site, &types),
        });

        let target_is_optional = optional[direction.target()];
        let mut around_target =
            pairing.trees[direction.target()].lineage(link.ends[direction.target()]);
        let omits_empty = link.settings.has(&Key::OmitEmpty)
            && (target_is_optional || pairing.omits_for_parent(link, direction))
            && around_target.any(|id| {
                pairing.trees[direction.target()].nodes[id]
                    .field
                    .ty
                    .is_option()
            });
        let landing = if target_is_optional {
            Landing::Optional
        } else if omits_empty {
            Landing::default_for(link)
        } else {
            self.landing(site, pairing, link, peels)
        };
        Transfer {
            peels_source: peels && optional[direction.source()],

            conversion,
            yields_option: !peels && target_is_optional,
            omits_empty,
            landing,
        }
    }

    fn landing(&mut self, site: &Site<'_>, pairing: &Pairing, link: &Link, peels: bool) -> Landing {
        let direction = site.caller.direction;
        let is_option = |side: Side, id: NodeId| pairing.trees[side].nodes[id].field.ty.is_option();
        let is_certain = pairing
            .guarantees(link, direction, peels)
            .iter()
            .any(|guarantee| {
                guarantee
                    .optional_target
                    .is_none_or(|id| is_option(direction.target(), id))
                    && !guarantee
                        .mandatory_sources
                        .iter()
                        .any(|&id| is_option(direction.source(), id))
            });
        if is_certain {
            return Landing::Certain;
        }
        let source_is_optional =
            peels && is_option(direction.source(), link.ends[direction.source()]);
        let target = &pairing.node(link, direction.target()).field.ty;
        let Some(fill) = link
            .settings
            .fill()
            .or(link.inherited.clone().filter(|_| !source_is_optional))
        else {
            let problem = self.absence_problem(site, pairing, link, target);
            self.problems.push(problem);
            return Landing::Required;
        };
        match &*fill {
            Fill::Default => Landing::default_for(link),
            Fill::Required => Landing::Required,
            Fill::Value(code) => Landing::Value(self.value(&fill.place.with(code.clone()), target)),
        }
    }

    fn absence_problem(
        &mut self,
        site: &Site<'_>,
        pairing: &Pairing,
        link: &Link,
        target: &Ty,
    ) -> Problem {
        let direction = site.caller.direction;
        let tree = &pairing.trees[direction.source()];
        let around = tree
            .lineage(link.ends[direction.source()])
            .map(|id| &tree.nodes[id]);
        let [source, built] = [direction.source(), direction.target()]
            .map(|side| self.catalog.name(&site.caller.types[side]));
        let needed = pairing.node(link, direction.target());
        let mut problem = Problem::at(
            site.shown.place,
            format!(
                "`{}` of `{built}` needs a value, but `{source}` may have none",
                needed.path
            ),
        );
        for optional in around.filter(|node| node.field.ty.is_option()).take(1) {
            problem = problem.see(optional.field.name.place, "this can be `None`");
        }
        problem
            .gap(Gap::Absent(site.at.clone(), target.clone()))
            .paste(
                "for the type's `Default`, add",
                site.at,
                default_for(target),
            )
            .help("or give `default` another value")
            .paste("to make absence an error, add", site.at, Key::Required)
    }

    fn value(&mut self, code: &Placed<Code>, target: &Ty) -> Value {
        let Some(word) = code.as_word() else {
            return Value::Code(code.value.clone());
        };
        let name = word.unraw().to_string();
        let definition = self.catalog.definition(target.without(Container::Option));
        let is_none = name == "None" && target.is_option();
        if !is_none
            && definition
                .as_ref()
                .is_some_and(|definition| definition.variant(&name).is_some())
        {
            return Value::Variant(target.clone(), name);
        }
        if !is_none {
            let problem = Problem::at(
                code.place,
                format!(
                    "`{name}` is not a variant of `{}`",
                    self.catalog.name(target)
                ),
            )
            .did_you_mean(
                &name,
                definition
                    .iter()
                    .flat_map(|definition| definition.member_names()),
            );
            let other_kinds = format!(
                "text needs quotes of its own, as in '\"{name}\"', and a constant its path, as in `crate::{name}`"
            );
            self.problems.push(if problem.help.is_empty() {
                problem.help(other_kinds)
            } else {
                problem
            });
        }
        Value::Code(code.value.clone())
    }

    /// Reports what Rust would not let the output read or build.
    fn check_access(&mut self, tree: &Tree, is_built: bool) {
        for (id, node) in tree.nodes.iter().enumerate() {
            let Role::Opened { ty, sealed, .. } = &node.role else {
                continue;
            };
            if *sealed && is_built {
                let message = format!(
                    "`{}` is `#[non_exhaustive]`, so only its own crate can build it",
                    self.catalog.name(ty)
                );
                let help = "write a hook that calls its constructor, or convert in one direction with `only`";
                self.problems
                    .push(Problem::at(node.field.name.place, message).help(help));
            }
            let hidden = tree
                .children(id)
                .iter()
                .map(|&child| &tree.nodes[child])
                .filter(|child| !child.field.visible);
            for child in
                hidden.filter(|child| is_built || !matches!(child.role, Role::Skipped { .. }))
            {
                let message = format!(
                    "field `{}` of `{}` is private",
                    *child.field.name,
                    self.catalog.name(ty)
                );
                let help = "make it visible to the output's module, derive `Convert` on the type, or write a hook for it";
                self.problems
                    .push(Problem::at(child.field.name.place, message).help(help));
            }
        }
    }
}
