//! Words what the rules ask for and the types do not allow.

use convgen_engine::model::{Container, Definition};
use convgen_engine::problem::Problem;
use convgen_planner::Catalog;
use convgen_planner::plan::{Fault, PairPlan};

use crate::planning::RuleCatalog;

pub fn describe(catalog: &mut RuleCatalog<'_, '_>, pair: &PairPlan, fault: &Fault) -> Problem {
    match fault {
        Fault::NeedsScope {
            at,
            types,
            scope,
            hook,
        } => {
            let owner = catalog.name(&pair.types.own);
            let names = types.map(|ty| catalog.name(ty));
            let scope = catalog.name(scope);
            let message = format!(
                "field `{}` of `{owner}` needs the scope `{scope}` to convert between `{}` and `{}`",
                **at, names.own, names.peer
            );
            let help = format!("set `scope = \"{scope}\"` in the `[[convert]]` table");
            let problem = Problem::at(at.place, message).help(help);
            match hook {
                Some(hook) => problem.see(*hook, "the hook"),
                None => problem,
            }
        }
        Fault::KeyWithoutList { rule, types } => {
            let names = types.map(|ty| catalog.name(ty));
            let message = format!(
                "`key` pairs a map with a `Vec`, not `{}` with `{}`",
                names.own, names.peer
            );
            Problem::at(*rule, message).help("remove `key`, or name an adapter in its place")
        }
        Fault::KeyNotInItem { field, item, key } => {
            let message = format!(
                "`{}` has no field `{}` of the key's type `{}`",
                catalog.name(item),
                **field,
                catalog.name(key)
            );
            let definition = catalog.definition(item);
            let names = definition
                .as_deref()
                .into_iter()
                .flat_map(Definition::member_names);
            Problem::at(field.place, message)
                .did_you_mean(field, names.filter(|name| *name != **field))
        }
        Fault::NotAVariant { name, ty } => {
            let place = name.place;
            let name = name.as_str();
            let message = format!("`{name}` is not a variant of `{}`", catalog.name(ty));
            let definition = catalog.definition(ty.without(Container::Option));
            let names = definition
                .as_deref()
                .into_iter()
                .flat_map(Definition::member_names);
            let problem = Problem::at(place, message).did_you_mean(name, names);
            if !problem.help.is_empty() {
                return problem;
            }
            problem.help(format!(
                "text needs quotes of its own, as in '\"{name}\"', and a constant its path, as in `crate::{name}`"
            ))
        }
        Fault::NonExhaustive { ty } => {
            let name = catalog.name(ty);
            let message =
                format!("`{name}` is `#[non_exhaustive]`, so only its own crate can build it");
            let help =
                "write a hook that calls its constructor, or convert in one direction with `only`";
            Problem::at(ty.place, message).help(help)
        }
        Fault::Private { owner, field } => {
            let message = format!(
                "field `{}` of `{}` is private",
                **field,
                catalog.name(owner)
            );
            let help = "make it visible to the output's module, derive `Convert` on the type, or write a hook for it";
            Problem::at(field.place, message).help(help)
        }
    }
}
