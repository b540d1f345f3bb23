//! Types and rules become links.

use convgen_engine::pairing::{Arm, Role};
use convgen_engine::side::Side;

use crate::support::pair;

/// Each field of one side, and what becomes of it.
fn roles(arm: &Arm, side: Side) -> Vec<String> {
    let tree = &arm.trees[side];
    let described = tree.ids().skip(1).map(|id| {
        let role = match tree[id].role {
            Role::Linked(link) => format!("= {}", arm.end(link, side.other()).path),
            Role::OptedOut => "opted out".to_owned(),
            Role::Opened(_) => "opened".to_owned(),
            Role::Open => "open".to_owned(),
            Role::Faulty => "faulty".to_owned(),
        };
        format!("{} {role}", tree[id].path)
    });
    described.collect()
}

#[test]
fn a_move_opens_a_struct_and_what_is_left_over_is_open() {
    let (pairing, messages) = pair(
        r#"
        struct Old { name: String, #[convert(rename = "deletion.timeout")] timeout: u8, legacy: u8 }
        struct New { name: String, deletion: Deletion }
        struct Deletion { timeout: u8, force: bool }
        "#,
    );
    let arm = &pairing.arms[0];
    assert_eq!(messages, [""; 0]);
    assert_eq!(
        roles(arm, Side::Own),
        ["name = name", "timeout = deletion.timeout", "legacy open"]
    );
    assert_eq!(
        roles(arm, Side::Peer),
        [
            "name = name",
            "deletion opened",
            "deletion.timeout = timeout",
            "deletion.force open"
        ]
    );
}

#[test]
fn a_move_into_a_struct_that_both_have_opens_both_and_applies_its_rules() {
    let (pairing, messages) = pair(
        r#"
        #[convert(field(at = "inner.b", rename = "b"))]
        struct Old { #[convert(rename = "inner.moved")] moved: u8, inner: Option<Box<Inner>> }
        struct Inner { #[convert(rename = "x")] a: u8, #[convert(skip)] b: u8 }
        struct New { inner: NewInner, b: u8 }
        struct NewInner { x: u8, moved: u8 }
        "#,
    );
    assert_eq!(messages, [""; 0]);
    assert_eq!(
        roles(&pairing.arms[0], Side::Own),
        [
            "moved = inner.moved",
            "inner opened",
            "inner.a = inner.x",
            "inner.b = b"
        ]
    );
}

#[test]
fn a_rule_frees_the_name_that_it_leaves() {
    let (pairing, _) = pair(
        r#"
        struct Old { #[convert(rename = "b")] a: u8, #[convert(rename = "a")] b: u8 }
        struct New { a: u8, b: u8 }
        "#,
    );
    assert_eq!(roles(&pairing.arms[0], Side::Own), ["a = b", "b = a"]);
}

#[test]
fn a_misspelled_target_is_one_mistake_and_leaves_nothing_open() {
    let (pairing, messages) = pair(
        r#"
        struct Old { #[convert(rename = "atempts")] retries: u8 }
        struct New { attempts: u8 }
        "#,
    );
    assert_eq!(messages, ["`New` has no field `atempts`"]);
    assert_eq!(roles(&pairing.arms[0], Side::Own), ["retries faulty"]);
    assert_eq!(roles(&pairing.arms[0], Side::Peer), ["attempts faulty"]);
}

#[test]
fn contradictions_are_mistakes() {
    let (_, messages) = pair(
        r#"
        #[convert(skip_peer(c))]
        struct Old { a: u8, #[convert(rename = "a")] b: u8, c: u8, #[convert(default, required)] d: u8 }
        struct New { a: u8, c: u8, d: u8 }
        "#,
    );
    assert_eq!(
        messages,
        [
            "`default` and `required` contradict each other on `d`",
            "`a` and `b` both feed the peer's `a`",
            "the peer's `c` is opted out, but `c` feeds it",
        ]
    );
}

#[test]
fn a_move_through_a_recursive_field_ends() {
    let (_, messages) = pair(
        r#"
        #[convert(field(at = "next.a", skip))]
        struct Old { next: Option<Box<Old>>, a: u8 }
        struct New { next: Option<Box<New>>, a: u8 }
        "#,
    );
    assert_eq!(messages, ["the moves of `Old` open structs without end"]);
}

#[test]
fn variants_pair_fall_back_or_stay_open() {
    let (pairing, messages) = pair(
        r#"
        #[convert(skip_peer(Registry = Unknown))]
        enum Old { #[convert(rename = "Vcs")] Git { url: u8 }, #[convert(fallback = Unknown)] Tape, Disk, Unknown }
        enum New { Vcs { url: u8 }, Registry, Bucket, Unknown }
        "#,
    );
    assert_eq!(messages, [""; 0]);
    assert_eq!(pairing.arms[0].error_path(0, Side::Peer), "Vcs.url");
    let fallbacks: Vec<_> = pairing
        .fallbacks
        .iter()
        .map(|it| (it.side, it.variant.name.as_str()))
        .collect();
    assert_eq!(fallbacks, [(Side::Own, "Tape"), (Side::Peer, "Registry")]);
    let open: Vec<_> = pairing
        .open_variants
        .iter()
        .map(|it| (it.side, it.name.as_str()))
        .collect();
    assert_eq!(open, [(Side::Own, "Disk"), (Side::Peer, "Bucket")]);
}
