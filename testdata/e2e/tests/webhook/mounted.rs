use axum::Router;
use axum::routing::get;
use convgen_kube::server::{Limits, Webhook};
use tokio::net::TcpListener;

use crate::client::{Client, review_of_size};

#[tokio::test]
async fn the_service_works_inside_an_operators_own_router() {
    let mut limits = Limits::default();
    limits.max_body_bytes = 3 << 20;
    let webhook = Webhook::with_limits(widget_webhook::registry().unwrap(), limits);
    let router = Router::new()
        .route_service("/widgets/convert", webhook.clone())
        .route("/metrics", get(async move || webhook.metrics()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());

    let mut client = Client::connect(address).await;
    for (size, status) in [(1000, 200), (3 << 20, 200), (4 << 20, 413)] {
        let answer = client
            .send("POST", "/widgets/convert", review_of_size(size))
            .await;
        assert_eq!(answer.status, status);
    }
    let mut client = Client::connect(address).await;
    assert_eq!(
        client
            .metric(r#"convgen_responses_total{code="200"}"#)
            .await,
        2
    );
}
