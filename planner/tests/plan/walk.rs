//! Which pairs are planned, and how often.

use convgen_engine::side::Direction;
use convgen_planner::plan::{OptOutReason, Plan};
use convgen_planner::plan_revising;

use crate::catalog::{Structs, name};

const ZONES: &str = "struct Zone { up: bool } struct Named { name: String, id: String, up: bool }";

fn open_fields(plan: &Plan) -> Vec<String> {
    let gaps = plan.pairs.iter().flat_map(|pair| &pair.gaps);
    gaps.map(|gap| gap.subject().1.to_string()).collect()
}

#[test]
fn each_pair_is_planned_once_in_the_order_met() {
    let mut structs = Structs::new(
        "
        struct Old { b: B1, a: Vec<A1>, again: Option<B1> } struct A1 { b: B1 } struct B1;
        struct New { b: B2, a: Vec<A2>, again: Option<B2> } struct A2 { b: B2 } struct B2;
        ",
    );
    let mut shown = Vec::new();
    let plan = plan_revising(
        &structs.request(&[("Old", "New")]),
        &mut structs,
        |_, pair| {
            shown.push(name(&pair.types.own));
            false
        },
    );
    assert_eq!(shown, ["Old", "B1", "A1"]);
    assert!(plan.is_complete());
}

#[test]
fn a_direction_with_a_hook_is_not_generated() {
    let source = "struct Old { a: A1 } struct A1; struct New { a: A2 } struct A2;";
    let plan = Structs::new(source).hook("A1", "A2").plan();
    assert_eq!(plan.pairs[1].directions, [Direction::FromPeer]);
    assert!(plan.pairs[0].can_fail.own && !plan.pairs[0].can_fail.peer);
}

#[test]
fn a_key_settles_its_field_even_if_the_item_was_planned_first() {
    let mut structs = Structs::new(&format!(
        r#"
        struct Old {{ #[convert(key = "name")] zones: BTreeMap<String, Zone> }}
        struct New {{ zones: Vec<Named> }} {ZONES}
        "#
    ));
    let plan = convgen_planner::plan(
        &structs.request(&[("Zone", "Named"), ("Old", "New")]),
        &mut structs,
    );
    assert_eq!(
        plan.pairs[0].arms[0].opt_outs[0].reason,
        OptOutReason::ListKey
    );
    assert_eq!(open_fields(&plan), ["id"]);
}

#[test]
fn a_key_settles_nothing_that_another_use_leaves_unfilled() {
    for (rule, own, peer) in [
        ("lossy", "Zone", "Named"),
        (r#"key = "id""#, "BTreeMap<String, Zone>", "Vec<Named>"),
    ] {
        let source = format!(
            r#"
            struct Old {{ #[convert(key = "name")] zones: BTreeMap<String, Zone>, #[convert({rule})] other: {own} }}
            struct New {{ zones: Vec<Named>, other: {peer} }} {ZONES}
            "#
        );
        assert_eq!(
            open_fields(&Structs::new(&source).plan()),
            ["name", "id"],
            "{rule}"
        );
    }
}
