use std::collections::BTreeMap;
use std::fmt::Debug;

use cases::Hooks;
use cases::v2::{self, Millis};
use convgen::{ConvertFrom, convert, convert_in};

use super::v1::{self, Secs};

const HOOKS: Hooks = Hooks { namespace: "prod" };

#[track_caller]
fn one_way<A, B: ConvertFrom<A, Hooks> + Debug + PartialEq>(source: A, expected: &B) {
    assert_eq!(&convert_in::<A, B, _>(source, &HOOKS).unwrap(), expected);
}

#[track_caller]
fn both_ways<A, B>(old: &A, new: &B)
where
    A: ConvertFrom<B, Hooks> + Clone + Debug + PartialEq,
    B: ConvertFrom<A, Hooks> + Clone + Debug + PartialEq,
{
    one_way(old.clone(), new);
    one_way(new.clone(), old);
}

#[track_caller]
fn error<B: ConvertFrom<A, Hooks> + Debug, A>(source: A) -> String {
    convert_in::<A, B, _>(source, &HOOKS)
        .unwrap_err()
        .to_string()
}

#[test]
fn fields_pair_by_name_not_by_position() {
    both_ways(
        &v1::Window {
            range: Some(v1::Range { lo: 1, hi: 9 }),
        },
        &v2::Window {
            range: Some(v2::Range { hi: 9, lo: 1 }),
        },
    );
}

#[test]
fn a_recursive_type_converts_at_every_level() {
    let old = |n, kids, next: Option<v1::Node>| v1::Node {
        kids,
        next: next.map(Box::new),
        n: Secs(n),
    };
    let new = |n: u64, kids, next: Option<v2::Node>| v2::Node {
        kids,
        next: next.map(Box::new),
        n: Millis(n * 1000),
    };
    both_ways(
        &old(
            1,
            vec![old(2, vec![old(3, vec![], None)], None)],
            Some(old(4, vec![], None)),
        ),
        &new(
            1,
            vec![new(2, vec![new(3, vec![], None)], None)],
            Some(new(4, vec![], None)),
        ),
    );
}

#[test]
fn two_types_that_hold_each_other_convert() {
    let old = v1::Pong {
        pings: vec![v1::Ping {
            pong: None,
            n: Secs(2),
        }],
    };
    let new = v2::Pong {
        pings: vec![v2::Ping {
            pong: None,
            n: Millis(2000),
        }],
    };
    both_ways(
        &v1::Ping {
            pong: Some(Box::new(old)),
            n: Secs(1),
        },
        &v2::Ping {
            pong: Some(Box::new(new)),
            n: Millis(1000),
        },
    );
}

#[test]
fn a_hook_runs_inside_any_containers() {
    both_ways(
        &v1::Timers {
            boxed: vec![Box::new(Secs(1))],
            listed: Some(vec![Secs(2)]),
            named: [("a".into(), Some(Secs(3))), ("b".into(), None)].into(),
            deadline: Some(Secs(4)),
        },
        &v2::Timers {
            boxed: vec![Box::new(Millis(1000))],
            listed: Some(vec![Millis(2000)]),
            named: [("a".into(), Some(Millis(3000))), ("b".into(), None)].into(),
            deadline: v2::Deadline::After(4),
        },
    );
}

#[test]
fn none_stays_none_unless_a_hook_takes_the_option() {
    let new = v2::Timers {
        boxed: vec![],
        listed: None,
        named: BTreeMap::new(),
        deadline: v2::Deadline::Never,
    };
    both_ways(&v1::Timers::default(), &new);
}

#[test]
fn containers_of_one_family_convert_into_each_other() {
    both_ways(
        &v1::Containers {
            hashed: [("a".into(), 1)].into(),
            set: [Secs(1), Secs(2)].into(),
            sorted: [3, 4].into(),
            queue: [Secs(6), Secs(5)].into(),
            by_time: [(Secs(7), Secs(8))].into(),
            unboxed: Secs(9),
            boxed: Some(Box::new(10)),
            aliased: vec![None, Some(Secs(11))],
            boxed_option: Box::new(Some(Secs(12))),
        },
        &v2::Containers {
            hashed: [("a".into(), 1)].into(),
            set: [Millis(1000), Millis(2000)].into(),
            sorted: [3, 4].into(),
            queue: [Millis(6000), Millis(5000)].into(),
            by_time: [(Millis(7000), Millis(8000))].into(),
            unboxed: Box::new(Millis(9000)),
            boxed: Some(10),
            aliased: vec![None, Some(Millis(11_000))],
            boxed_option: Some(Millis(12_000)),
        },
    );
}

#[test]
fn items_or_keys_that_collide_are_an_error() {
    let set = v2::Containers {
        set: [Millis(1000), Millis(1001)].into(),
        ..Default::default()
    };
    assert_eq!(
        error::<v1::Containers, _>(set),
        "set[1]: two items convert to the same value"
    );
    let keys = v1::Numbers {
        clamped: [(200, 1), (300, 2)].into(),
        ..Default::default()
    };
    assert_eq!(
        error::<v2::Numbers, _>(keys),
        "clamped: two keys convert to 127"
    );
}

#[test]
fn hooks_and_adapters_of_every_scope_serve_a_scoped_type() {
    both_ways(
        &v1::Quota {
            limits: vec![Some(dep_a::Limit { percent: 25 }), None],
            owner: Some("web".into()),
            enabled: true,
            period: Secs(1),
            range: v1::Range { lo: 1, hi: 2 },
            namespace: "prod".into(),
        },
        &v2::Quota {
            limits: vec![Some(dep_b::Limit { permille: 250 }), None],
            owner: Some("prod/web".into()),
            disabled: false,
            period: Millis(1000),
            range: v2::Range { lo: 1, hi: 2 },
        },
    );
}

#[test]
fn a_hook_wraps_the_generated_body_of_a_manual_type() {
    both_ways(
        &v1::Service {
            endpoints: vec![v1::Endpoint {
                address: "db:5432".into(),
                timeout: Secs(5),
            }],
        },
        &v2::Service {
            endpoints: vec![v2::Endpoint {
                host: "db".into(),
                port: "5432".into(),
                timeout: Millis(5000),
            }],
        },
    );
    let portless = v1::Service {
        endpoints: vec![v1::Endpoint::default()],
    };
    assert_eq!(
        error::<v2::Service, _>(portless),
        "endpoints[0].address: no port"
    );
}

#[test]
fn a_field_opted_out_on_both_sides_is_not_copied() {
    let new = v2::OptOuts {
        kept: 1,
        same: 0,
        different: Millis(0),
        added: 7,
        label: "new".into(),
    };
    one_way(
        v1::OptOuts {
            kept: 1,
            same: 2,
            different: Secs(3),
        },
        &new,
    );
    one_way(
        v2::OptOuts {
            same: 2,
            different: Millis(3000),
            ..new
        },
        &v1::OptOuts {
            kept: 1,
            same: 0,
            different: Secs(30),
        },
    );
}

#[test]
fn payloads_of_every_shape_convert() {
    let (old, new) = (
        v1::Repo { fetch: Secs(1) },
        v2::Repo {
            fetch: Millis(1000),
        },
    );
    both_ways(&v1::Source::Git(old.clone()), &v2::Source::Vcs(new.clone()));
    both_ways(
        &v1::Source::Pair(Secs(2), v1::Range { lo: 1, hi: 2 }),
        &v2::Source::Pair(Millis(2000), v2::Range { hi: 2, lo: 1 }),
    );
    both_ways(
        &v1::Source::Named { r: old },
        &v2::Source::Named {
            repo: new,
            depth: 0,
        },
    );
    both_ways(&v1::Source::Empty {}, &v2::Source::Empty {});
    assert_eq!(
        error::<v2::Source, _>(v1::Source::Git(v1::Repo {
            fetch: Secs(u64::MAX)
        })),
        "Git.fetch: too long"
    );
}

#[test]
fn a_variant_without_a_peer_becomes_its_fallback() {
    one_way(v1::Source::Tape(3), &v2::Source::Unknown);
    one_way(
        v2::Source::Registry {
            url: "oci://x".into(),
        },
        &v1::Source::Unknown,
    );
    one_way(v2::Mode::B, &v1::Mode::A);
}

#[test]
fn an_adapter_gets_what_is_left_of_shared_containers_and_loses_no_entry() {
    both_ways(
        &v1::Numbers {
            count: -5,
            by_id: [(1, "a".into()), (2, "b".into())].into(),
            ports: [("http".into(), vec![80])].into(),
            clamped: [(-3, 1)].into(),
            text: Some("443".into()),
            zone: Some("east".into()),
        },
        &v2::Numbers {
            count: -5,
            by_id: [(1, "a".into()), (2, "b".into())].into(),
            ports: [("http".into(), vec![80])].into(),
            clamped: [(-3, 1)].into(),
            text: Some(443),
            zones: vec!["east".into()],
        },
    );
    both_ways(&v1::Numbers::default(), &v2::Numbers::default());
}

#[test]
fn a_number_that_does_not_fit_is_an_error_with_its_path() {
    let old = v1::Numbers {
        ports: [("a".into(), vec![1, 2, 70_000])].into(),
        ..Default::default()
    };
    assert_eq!(
        error::<v2::Numbers, _>(old),
        r#"ports["a"][2]: 70000 does not fit in u16"#
    );
    let old = v1::Numbers {
        by_id: [(1 << 40, String::new())].into(),
        ..Default::default()
    };
    assert_eq!(
        error::<v2::Numbers, _>(old),
        "by_id: 1099511627776 does not fit in i32"
    );
}

fn filled() -> v2::Absent {
    v2::Absent {
        on: Some(false),
        reason: "NoReason".into(),
        mode: v2::Mode::B,
        zeroed: Millis(0),
        needed: 1,
        count: None,
        tags: None,
        timeout: 60,
    }
}

#[test]
fn absent_values_get_the_declared_fallback_and_empty_ones_are_omitted() {
    one_way(
        v1::Absent {
            needed: Some(1),
            tags: Some(vec![]),
            ..Default::default()
        },
        &filled(),
    );
}

#[test]
fn present_values_ignore_the_absence_rules() {
    both_ways(
        &v1::Absent {
            on: false,
            reason: Some(String::new()),
            mode: Some(v1::Mode::A),
            zeroed: Some(Secs(1)),
            needed: Some(1),
            count: 2,
            tags: Some(vec![3]),
            timeout: Some("0s".into()),
        },
        &v2::Absent {
            reason: String::new(),
            mode: v2::Mode::A,
            zeroed: Millis(1000),
            count: Some(2),
            tags: Some(vec![3]),
            timeout: 0,
            ..filled()
        },
    );
}

#[test]
fn unset_can_mean_true() {
    let old: v1::Absent = convert(v2::Absent {
        on: None,
        ..filled()
    })
    .unwrap();
    assert!(old.on);
}

#[test]
fn a_missing_required_value_is_an_error() {
    assert_eq!(
        error::<v2::Absent, _>(v1::Absent::default()),
        "needed: a value is required"
    );
}

#[test]
fn a_hash_map_becomes_a_list_in_key_order() {
    let names = || (0..10).map(|number| (format!("zone-{number}"), number));
    let old = v1::Region {
        zones: names()
            .map(|(name, n)| (name, v1::Zone { drain: Secs(n) }))
            .collect(),
        racks: None,
    };
    let new = v2::Region {
        zones: names()
            .map(|(name, n)| v2::NamedZone {
                name,
                drain: Millis(n * 1000),
            })
            .collect(),
        racks: None,
    };
    both_ways(&old, &new);
}

#[test]
fn of_list_items_with_one_key_the_last_wins() {
    let region = |racks: &[(Option<u8>, u8)]| v1::Region {
        racks: Some(
            racks
                .iter()
                .map(|&(id, slots)| v1::Rack { id, slots })
                .collect(),
        ),
        ..Default::default()
    };
    let new = v2::Region {
        zones: vec![],
        racks: Some([(1, v2::Rack { slots: 30 }), (2, v2::Rack { slots: 20 })].into()),
    };
    one_way(region(&[(Some(2), 20), (Some(1), 10), (Some(1), 30)]), &new);
    one_way(new, &region(&[(Some(1), 30), (Some(2), 20)]));
    assert_eq!(
        error::<v2::Region, _>(region(&[(Some(1), 0), (None, 0)])),
        "racks[1].id: a value is required"
    );
}

#[test]
fn awkward_names_convert() {
    let mut old = v1::Awkward::default();
    (old.r#type, old.source, old.scope, old.convert, old.value) =
        (Secs(1), Secs(2), Secs(3), Secs(4), 5);
    both_ways(
        &old,
        &v2::Awkward {
            r#type: Millis(1000),
            source: Millis(2000),
            scope: Millis(3000),
            convert: Millis(4000),
            r#ref: 5,
        },
    );
    old.r#type = Secs(u64::MAX);
    assert_eq!(error::<v2::Awkward, _>(old), "type: too long");
}

#[test]
fn generic_types_newtypes_and_unit_structs_convert() {
    both_ways(
        &v1::Catalog {
            names: v1::Page {
                items: vec!["a".into()],
                age: Secs(1),
            },
            id: v1::Id(Secs(2)),
            unit: v1::Unit,
        },
        &v2::Catalog {
            names: v2::Page {
                items: vec!["a".into()],
                age: Millis(1000),
            },
            id: v2::Id(Millis(2000)),
            unit: v2::Unit,
        },
    );
    assert_eq!(
        error::<v2::Catalog, _>(v1::Catalog {
            id: v1::Id(Secs(u64::MAX)),
            ..Default::default()
        }),
        "id: too long"
    );
}

#[test]
fn an_unchanged_field_is_moved_not_copied() {
    let old = v1::Page {
        items: vec![String::from("a")],
        age: Secs(1),
    };
    let buffer = old.items.as_ptr();
    assert_eq!(
        convert::<_, v2::Page<String>>(old).unwrap().items.as_ptr(),
        buffer
    );
}

#[test]
fn one_direction_needs_no_rule_for_the_other() {
    one_way(
        v1::Report { total: Secs(1) },
        &v2::Report {
            total: Some(Millis(1000)),
        },
    );
}

#[test]
fn moves_cross() {
    both_ways(
        &v1::Status {
            conditions: Some(vec![1]),
            ready: true,
            next: Some(Box::new(v1::Next {
                conditions: Some(vec![2]),
                age: Secs(3),
            })),
        },
        &v2::Status {
            conditions: Some(vec![2]),
            age: Some(Millis(3000)),
            init: Some(v2::Init {
                provisioned: true,
                note: None,
            }),
            old: Some(v2::Old {
                v1: Box::new(v2::OldV1 {
                    conditions: vec![1],
                }),
            }),
        },
    );
}

#[test]
fn an_optional_parent_is_built_only_for_a_present_child() {
    both_ways(&v1::Status::default(), &v2::Status::default());
    let next = v1::Next {
        conditions: Some(vec![]),
        age: Secs(0),
    };
    one_way(
        v2::Status {
            conditions: Some(vec![]),
            ..Default::default()
        },
        &v1::Status {
            next: Some(Box::new(next)),
            ..Default::default()
        },
    );
}

#[test]
fn one_struct_splits_over_several_places() {
    both_ways(
        &v1::Deployment {
            strategy: Some(v1::Strategy {
                kind: Some("OnDelete".into()),
                surge: Some(1),
                order: Some(2),
            }),
            min_ready: Some(3),
            template: Some(v1::Template {
                image: "db".into(),
                grace: Some(Secs(4)),
            }),
            probe: Some(v1::Probe {
                path: "/".into(),
                port: 80,
                period: Some(Secs(5)),
            }),
        },
        &v2::Deployment {
            rollout: Some(v2::Rollout {
                kind: "OnDelete".into(),
                surge: Some(1),
            }),
            order: Some(2),
            template: v2::Template {
                image: "db".into(),
                grace: Some(Millis(4000)),
                min_ready: Some(3),
            },
            probe: Some(v2::Probe {
                path: "/".into(),
                port: 80,
            }),
            probe_period: Some(Millis(5000)),
        },
    );
}

#[test]
fn a_childs_absence_rule_applies_only_once_its_parent_is_built() {
    let old = |surge, order| v1::Deployment {
        strategy: Some(v1::Strategy {
            kind: None,
            surge,
            order,
        }),
        ..Default::default()
    };
    one_way(
        old(None, Some(2)),
        &v2::Deployment {
            order: Some(2),
            ..Default::default()
        },
    );
    let rollout = Some(v2::Rollout {
        kind: "Rolling".into(),
        surge: Some(1),
    });
    one_way(
        old(Some(1), None),
        &v2::Deployment {
            rollout,
            ..Default::default()
        },
    );

    assert_eq!(
        convert::<_, v1::Deployment>(v2::Deployment::default())
            .unwrap()
            .probe,
        None
    );
    let period_alone = v2::Deployment {
        probe_period: Some(Millis(0)),
        ..Default::default()
    };
    assert_eq!(
        error::<v1::Deployment, _>(period_alone),
        "probe.port: a value is required"
    );
}

#[test]
fn an_error_in_an_opened_struct_has_the_sources_path() {
    let template = Some(v1::Template {
        image: String::new(),
        grace: Some(Secs(u64::MAX)),
    });
    assert_eq!(
        error::<v2::Deployment, _>(v1::Deployment {
            template,
            ..Default::default()
        }),
        "template.grace: too long"
    );
}

#[test]
fn an_omitted_value_returns_even_where_the_two_defaults_do_not_correspond() {
    let limit = -1_000_000;
    both_ways(
        &v1::Switches {
            enabled: true,
            shown: true,
            limit,
        },
        &v2::Switches {
            disabled: None,
            group: None,
            limit,
        },
    );
    let group = Some(v2::SwitchGroup { hidden: true });
    both_ways(
        &v1::Switches {
            enabled: false,
            shown: false,
            limit,
        },
        &v2::Switches {
            disabled: Some(true),
            group,
            limit,
        },
    );
}
