//! Finds what Rust would not let generated code read or build.

use convgen_engine::pairing::{Arm, Role, Tree};
use convgen_engine::side::Direction;

use crate::plan::Fault;

pub fn check_access(arm: &Arm, direction: Direction, faults: &mut Vec<Fault>) {
    check_tree(&arm.trees[direction.source()], false, faults);
    check_tree(&arm.trees[direction.target()], true, faults);
}

fn check_tree(tree: &Tree, is_built: bool, faults: &mut Vec<Fault>) {
    for id in tree.ids() {
        let Some(opened) = tree.opened(id) else {
            continue;
        };
        if opened.non_exhaustive && is_built {
            let ty = tree[id].field.name.place.with(opened.ty.clone());
            faults.push(Fault::NonExhaustive { ty });
        }
        for child in tree.children(id) {
            let child = &tree[child];
            let is_touched = is_built || !matches!(child.role, Role::OptedOut);
            if is_touched && !child.field.visible {
                faults.push(Fault::Private {
                    owner: opened.ty.clone(),
                    field: child.field.name.clone(),
                });
            }
        }
    }
}
