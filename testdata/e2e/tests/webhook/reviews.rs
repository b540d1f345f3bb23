use serde_json::json;

use crate::client::{
    Client, assert_holds, begin_post, faulty_widget, read_until_closed, review, widget,
};
use crate::program::serve;

#[tokio::test]
async fn one_connection_carries_many_reviews_in_either_protocol() {
    let server = serve(&[]);
    for mut client in Client::one_of_each(server.address).await {
        for _ in 0..3 {
            client.converts_a_widget().await;
        }
    }
}

#[tokio::test]
async fn a_large_review_arrives_whole_and_in_order() {
    let server = serve(&[]);
    let widgets = |version| {
        (0..3000)
            .map(|n| widget(version, &format!("w{n}")))
            .collect::<Vec<_>>()
    };
    for mut client in Client::one_of_each(server.address).await {
        let answer = client.post(review("v3", &widgets("v1"))).await;
        assert!(answer.converted() == widgets("v3"));
        assert_eq!(client.metric("convgen_buffered_bytes").await, 0);
    }
}

#[tokio::test]
async fn a_failed_object_is_named_with_its_path_under_http_200() {
    let server = serve(&[]);
    let mut batch = ["a", "b", "c"].map(|name| widget("v1", name));
    batch[1]["spec"]["timeout"] = json!("soon");
    let answer = Client::connect(server.address)
        .await
        .post(review("v2", &batch))
        .await;
    assert_holds(
        &answer.failure(),
        &["Widget prod/b: spec.timeout: ", "soon"],
    );
}

#[tokio::test]
async fn a_batch_of_mixed_versions_converts_in_order() {
    let server = serve(&[]);
    let batch = [widget("v3", "a"), widget("v1", "b"), widget("v2", "c")];
    let answer = Client::connect(server.address)
        .await
        .post(review("v1", &batch))
        .await;
    assert_eq!(
        answer.converted(),
        ["a", "b", "c"].map(|name| widget("v1", name))
    );
}

#[tokio::test]
async fn what_is_not_registered_fails_with_the_cause() {
    let server = serve(&[]);
    let mut client = Client::connect(server.address).await;
    let changed = |field: &str, value: &str| {
        let mut widget = widget("v1", "a");
        widget[field] = json!(value);
        review("v2", &[widget])
    };
    for (body, cause) in [
        (review("v9", &[widget("v1", "a")]), "v9"),
        (changed("apiVersion", "example.com/v0"), "v0"),
        (changed("apiVersion", "other.example/v1"), "other.example"),
        (changed("kind", "Gadget"), "Gadget"),
    ] {
        assert_holds(&client.post(body).await.failure(), &[cause]);
    }
}

#[tokio::test]
async fn a_review_with_no_request_fails_with_the_cause() {
    let server = serve(&[]);
    let empty = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview"});
    let answer = Client::connect(server.address)
        .await
        .post(empty.to_string())
        .await;
    assert_holds(&answer.failure(), &["request"]);
}

#[tokio::test]
async fn a_panic_fails_its_review_and_spares_the_connection() {
    let server = serve(&[]);
    for mut client in Client::one_of_each(server.address).await {
        let answer = client.post(review("v2", &[faulty_widget("panic")])).await;
        assert_holds(&answer.failure(), &["Widget prod/faulty", "panic"]);
        client.converts_a_widget().await;
    }
}

#[tokio::test]
async fn managed_fields_of_any_version_pass_untouched() {
    let server = serve(&[]);
    let mut object = widget("v2", "a");
    object["metadata"]["managedFields"] = json!([{
        "apiVersion": "example.com/v1",
        "manager": "old",
        "fieldsV1": {"f:spec": {"f:timeout": {}}},
    }]);
    let answer = Client::connect(server.address)
        .await
        .post(review("v1", &[object.clone()]))
        .await;
    assert_eq!(answer.converted()[0]["metadata"], object["metadata"]);
}

#[tokio::test]
async fn what_is_no_review_gets_an_http_error() {
    let server = serve(&[]);
    let mut client = Client::connect(server.address).await;
    for body in ["", "not json", "[]", r#"{"kind": "AdmissionReview"}"#] {
        let answer = client.post(body.to_owned()).await;
        assert_eq!(answer.status, 400, "{body}");
        assert_holds(&answer.text, &["ConversionReview"]);
    }
    let answer = client.get("/convert").await;
    assert_eq!(answer.status, 405);
    assert_eq!(answer.headers["allow"], "POST");
    assert_eq!(client.get("/other").await.status, 404);
    assert_eq!(
        client.send("POST", "/healthz", String::new()).await.status,
        405
    );

    let zipped = begin_post(
        server.address,
        "content-encoding: gzip\r\ncontent-length: 1",
        "x",
    )
    .await;
    assert_holds(&read_until_closed(zipped).await, &["HTTP/1.1 415"]);
}
