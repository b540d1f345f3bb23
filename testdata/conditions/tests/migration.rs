//! The two steps of the migration.

use conditions::{Hooks, hooked, opted_out, v2};
use serde_json::{Value, from_value, json, to_value};

const TIME: &str = "2026-01-02T03:04:05Z";

fn old_status(status: &str) -> Value {
    let condition = json!({ "type": "Ready", "status": status, "severity": "Warning", "lastTransitionTime": TIME });
    json!({ "ready": true, "conditions": [condition] })
}

#[test]
fn an_opted_out_field_is_left_behind_and_the_rest_converts() {
    let old: opted_out::DatabaseStatus = from_value(old_status("False")).unwrap();
    let new: v2::DatabaseStatus = convgen::convert(old).unwrap();
    assert_eq!(
        to_value(new).unwrap(),
        json!({ "initialization": { "provisioned": true } })
    );
}

#[test]
fn the_hook_converts_between_two_external_types() {
    let old: hooked::DatabaseStatus = from_value(old_status("False")).unwrap();
    let new: v2::DatabaseStatus = convgen::convert_in(old, &Hooks).unwrap();
    let condition = json!({ "type": "Ready", "status": "False", "reason": "NoReasonReported", "message": "", "lastTransitionTime": TIME });
    assert_eq!(to_value(&new.conditions).unwrap(), json!([condition]));

    let back: hooked::DatabaseStatus = convgen::convert_in(new, &Hooks).unwrap();
    assert!(back.ready);
    assert_eq!(back.conditions[0].reason, None);
}

#[test]
fn the_hooks_error_carries_the_whole_path() {
    let mut old = hooked::Database::new("db", hooked::DatabaseSpec::default());
    old.status = from_value(old_status("Maybe")).unwrap();
    let error = convgen::convert_in::<_, v2::Database, _>(old, &Hooks).unwrap_err();
    assert_eq!(
        error.to_string(),
        "status.conditions[0].status: expected True, False or Unknown"
    );
}
