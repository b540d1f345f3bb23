use convgen_kube::{ErrorKind, MAX_DEPTH, MAX_OBJECT_BYTES, Registry};
use serde_json::{Value, json};

use crate::fleet::{fleet, registry};
use crate::support::{Convert, object, remove};

/// Spelt as an API server does, with its stub of a response.
pub fn request(desired: &str, objects: &str) -> String {
    format!(
        r#"{{"kind":"ConversionReview","apiVersion":"apiextensions.k8s.io/v1",
            "request":{{"uid":"u-1","desiredAPIVersion":"{desired}","objects":{objects}}},
            "response":{{"uid":"","convertedObjects":null,"result":{{"metadata":{{}}}}}}}}"#
    )
}

#[track_caller]
fn response(registry: &Registry, request: &str) -> Value {
    let reviewed = registry.review(request.as_bytes()).unwrap();
    // A large review is read in another way, and must get the same answer.
    let large = request.replacen('{', &format!("{{{}", " ".repeat(100_000)), 1);
    assert_eq!(
        registry.review(large.as_bytes()).unwrap().body,
        reviewed.body
    );
    let mut review: Value = serde_json::from_slice(&reviewed.body).unwrap();
    assert_eq!(
        (&review["apiVersion"], &review["kind"]),
        (
            &json!("apiextensions.k8s.io/v1"),
            &json!("ConversionReview")
        )
    );
    assert_eq!(
        review["response"]["result"]["status"] == "Failure",
        reviewed.failure.is_some()
    );
    review["response"].take()
}

#[track_caller]
fn failure(request: &str) -> String {
    let response = response(&registry(), request);
    assert_eq!(response.get("convertedObjects"), None);
    response["result"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_batch_of_mixed_versions_converts_in_order() {
    let registry = registry();
    let objects = [
        fleet("v3", json!({})),
        fleet("v2", json!({"paused": true})),
        fleet("v1", json!({"addr": "db"})),
    ];
    let converted = objects.each_ref().map(|object| registry.to("v2", object));
    let request = request("example.com/v2", &json!(objects).to_string());
    let expected =
        json!({"uid": "u-1", "convertedObjects": converted, "result": {"status": "Success"}});
    assert_eq!(response(&registry, &request), expected);

    let outcomes = registry.review(request.as_bytes()).unwrap().objects;
    let outcomes: Vec<_> = outcomes
        .iter()
        .map(|it| {
            (
                it.kind.unwrap().kind(),
                it.from.unwrap(),
                it.to.unwrap(),
                it.error,
            )
        })
        .collect();
    assert_eq!(
        outcomes,
        ["v3", "v2", "v1"].map(|from| ("Fleet", from, "v2", None))
    );
}

#[test]
fn a_review_may_be_spelt_in_any_order_and_with_white_space() {
    let old = fleet("v1", json!({"description": "]\"\\"}));
    let request = format!(
        "\u{feff}{{\r\n \"request\" : {{ \"objects\" : [ {old:#} ] , \"desiredAPIVersion\" : \"example.com/v2\", \"uid\": \"\\\"\" }},
        \"kind\": \"ConversionReview\", \"apiVersion\": \"apiextensions.k8s.io/v1\" }}\n"
    );
    let response = response(&registry(), &request);
    assert_eq!(
        (&response["convertedObjects"], &response["uid"]),
        (&json!([registry().to("v2", &old)]), &json!("\""))
    );
}

#[test]
fn an_empty_batch_succeeds() {
    for objects in ["[]", "null"] {
        assert_eq!(
            response(&registry(), &request("example.com/v2", objects))["convertedObjects"],
            json!([])
        );
    }
}

#[test]
fn one_failed_object_fails_the_batch_by_name_and_path() {
    let mut bad = fleet("v2", json!({"nodePools": [{"size": 70000}]}));
    bad["metadata"]["name"] = json!("second");
    let good = fleet("v2", json!({}));
    let request = request("example.com/v1", &json!([good, bad, good]).to_string());
    let message = "Fleet prod/second: spec.nodePools[0].size: 70000 does not fit in u16";
    let registry = registry();
    assert_eq!(
        response(&registry, &request),
        json!({"uid": "u-1", "result": {"status": "Failure", "message": message}})
    );

    let outcomes = registry.review(request.as_bytes()).unwrap().objects;
    assert_eq!(
        outcomes
            .iter()
            .map(|outcome| outcome.error)
            .collect::<Vec<_>>(),
        [None, Some(ErrorKind::Conversion)]
    );
}

#[test]
fn what_is_not_registered_fails_with_the_cause() {
    let versions = "the versions of Fleet.example.com are v2, v1, v3";
    for (api_version, kind, desired, cause) in [
        (
            "example.com/v9",
            "Fleet",
            "example.com/v2",
            format!(r#"cannot convert from "example.com/v9"; {versions}"#),
        ),
        (
            "example.com/v1",
            "Fleet",
            "example.com/v9",
            format!(r#"cannot convert to "example.com/v9"; {versions}"#),
        ),
        (
            "example.com/v1",
            "Fleet",
            "example.org/v2",
            format!(r#"cannot convert to "example.org/v2"; {versions}"#),
        ),
        (
            "example.org/v1",
            "Fleet",
            "example.org/v2",
            r#""Fleet.example.org" is not registered; the kinds are [Fleet.example.com]"#
                .to_owned(),
        ),
        (
            "example.com/v1",
            "Ship",
            "example.com/v1",
            r#""Ship.example.com" is not registered; the kinds are [Fleet.example.com]"#.to_owned(),
        ),
    ] {
        let objects = json!([{"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}}]);
        assert_eq!(
            failure(&request(desired, &objects.to_string())),
            format!("{kind} a: {cause}")
        );
    }
}

#[test]
fn a_review_without_a_usable_request_fails_with_the_cause() {
    let review = |request: &str| {
        format!(r#"{{"apiVersion":"apiextensions.k8s.io/v1","kind":"ConversionReview"{request}}}"#)
    };
    assert_eq!(
        failure(&review("")),
        "the ConversionReview has no `request`"
    );
    assert_eq!(
        failure(&review(r#","request":null"#)),
        "the ConversionReview has no `request`"
    );
    assert_eq!(
        failure(&review(r#","request":{"objects":[{}]}"#)),
        "the request has no `desiredAPIVersion`"
    );
    for objects in ["{}", "1", "-1", "1.5", "true", r#""a""#] {
        assert_eq!(
            failure(&request("example.com/v2", objects)),
            "`request.objects` is not a list"
        );
    }
    assert!(
        failure(&request("example.com/v2", "[null, {}, 1]"))
            .starts_with("request.objects[0]: expected a JSON object")
    );
}

#[test]
fn a_body_that_is_no_review_gets_no_review() {
    let whole = request(
        "example.com/v2",
        &json!([fleet("v1", json!({}))]).to_string(),
    );
    let others = [
        "[]".to_owned(),
        "{}".to_owned(),
        format!("{whole}{{}}"),
        whole.replace("ConversionReview", "AdmissionReview"),
        whole.replace("k8s.io/v1", "k8s.io/v2"),
        whole.replace(r#""uid":"u-1""#, r#""objects":[]"#),
        whole.replace(r#""uid""#, r#""desiredAPIVersion""#),
        whole.replace(r#""response""#, r#""request""#),
    ];
    let truncated = (0..whole.len()).map(|length| &whole[..length]);
    for body in truncated.chain(others.iter().map(String::as_str)) {
        assert!(registry().review(body.as_bytes()).is_err(), "{body}");
    }
    assert!(registry().review(b"{\"kind\":\"\xff\"}").is_err());
}

#[test]
fn a_panic_in_a_hook_fails_only_its_own_review() {
    let registry = registry();
    let review = |image| {
        let objects = json!([object("v1", json!({"image": image, "replicas": 1}))]);
        response(&registry, &request("example.com/v2", &objects.to_string()))["result"].take()
    };
    assert_eq!(
        review("panic"),
        json!({"status": "Failure", "message": "Fleet prod/web: the conversion panicked: a hook's bug"})
    );
    assert_eq!(review("nginx"), json!({"status": "Success"}));
}

#[test]
fn an_object_past_a_limit_fails() {
    let with = |value: &str| {
        let objects = json!([fleet("v1", json!({"more": "HERE"}))]).to_string();
        request("example.com/v2", &objects.replace(r#""HERE""#, value))
    };
    let nested = |depth| with(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
    assert!(
        registry()
            .review(nested(MAX_DEPTH - 2).as_bytes())
            .unwrap()
            .failure
            .is_none()
    );
    for depth in [MAX_DEPTH - 1, 100_000] {
        assert_eq!(
            failure(&nested(depth)),
            "request.objects[0]: nested deeper than the limit of 128 levels"
        );
    }
    let large = with(&format!("{:?}", "x".repeat(MAX_OBJECT_BYTES)));
    assert_eq!(
        failure(&large),
        "request.objects[0]: larger than the limit of 8388608 bytes"
    );
}

#[test]
fn a_version_that_only_managed_fields_name_converts_and_leaves_them_alone() {
    let mut new = fleet("v3", json!({}));
    new["metadata"]["managedFields"] = json!([{"apiVersion": "example.com/v1", "manager": "old", "fieldsV1": {"f:spec": {"f:addr": {}}}}]);
    let response = response(
        &registry(),
        &request("example.com/v1", &json!([new]).to_string()),
    );
    new["apiVersion"] = json!("example.com/v1");
    assert_eq!(response["convertedObjects"], json!([new]));
}

#[test]
fn every_converted_object_has_metadata() {
    let mut old = fleet("v1", json!({}));
    remove(&mut old, "metadata");
    let response = response(
        &registry(),
        &request("example.com/v2", &json!([old]).to_string()),
    );
    assert_eq!(response["convertedObjects"][0]["metadata"], json!({}));
}
