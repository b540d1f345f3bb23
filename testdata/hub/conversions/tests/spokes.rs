//! One spoke to the other.

use backup_api::{v1, v2, v3};
use backup_conversions::Scope;
use convgen::convert_in;

#[test]
fn a_spoke_reaches_the_other_through_the_hub() {
    let target = |name: &str| {
        (
            name.to_owned(),
            v1::Target {
                url: format!("s3://{name}"),
            },
        )
    };
    let oldest = v1::BackupSpec {
        schedule: "@daily".into(),
        timeout: Some("1h30m".into()),
        volume: Some("data".into()),
        targets: [target("west"), target("east")].into(),
        tape_label: Some("A7".into()),
    };
    let hub: v2::BackupSpec = convert_in(oldest, &Scope).unwrap();
    let newest: v3::BackupSpec = convert_in(hub, &Scope).unwrap();

    let target = |name: &str| v3::Target {
        name: name.into(),
        url: format!("s3://{name}"),
    };
    let expected = v3::BackupSpec {
        policy: v3::Policy {
            schedule: "@daily".into(),
            timeout_seconds: Some(5400),
            encrypted: None,
        },
        volumes: vec!["data".into()],
        targets: vec![target("east"), target("west")],
    };
    assert_eq!(newest, expected);
}
