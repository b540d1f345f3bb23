use std::time::{Duration, Instant};

use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::client::{
    Client, assert_holds, begin_post, dial, faulty_widget, read_until_closed, review,
    review_of_size, widget,
};
use crate::program::{eventually, serve};

const MIB: usize = 1 << 20;

async fn buffers(client: &mut Client, bytes: usize) {
    let is_buffered = async || client.metric("convgen_buffered_bytes").await == bytes as u64;
    eventually("the buffered bytes", is_buffered).await;
}

#[tokio::test]
async fn the_body_limit_is_exact() {
    let server = serve(&["--max-body", "1MiB"]);
    for mut client in Client::one_of_each(server.address).await {
        assert_eq!(client.post(review_of_size(MIB)).await.converted().len(), 1);
        let answer = client.post(review_of_size(MIB + 1)).await;
        assert_eq!(answer.status, 413);
        assert_holds(&answer.text, &["1048576 bytes"]);
    }
}

#[tokio::test]
async fn an_announced_excess_is_refused_before_it_is_sent() {
    let server = serve(&[]);
    let headers = "content-length: 1000000000000\r\nexpect: 100-continue";
    let stream = begin_post(server.address, headers, "").await;
    assert!(read_until_closed(stream).await.starts_with("HTTP/1.1 413"));
}

#[tokio::test]
async fn a_client_that_reads_only_after_sending_too_much_still_gets_the_refusal() {
    let server = serve(&["--max-body", "1MiB"]);
    let body = " ".repeat(32 * MIB);
    let chunked = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
    for stream in [
        begin_post(
            server.address,
            &format!("content-length: {}", body.len()),
            &body,
        )
        .await,
        begin_post(server.address, "transfer-encoding: chunked", &chunked).await,
    ] {
        assert_holds(&read_until_closed(stream).await, &["HTTP/1.1 413"]);
    }
}

#[tokio::test]
async fn nesting_past_the_limit_fails_and_up_to_it_fits_the_stack() {
    let server = serve(&[]);
    let mut client = Client::connect(server.address).await;
    let nested = |depth| {
        let mut object = widget("v1", "a");
        object["spec"]["extra"] = json!("HERE");
        let value = r#"{"a":"#.repeat(depth) + "1" + &"}".repeat(depth);
        review("v3", &[object]).replace(r#""HERE""#, &value)
    };
    // The object and its `spec` are two levels.
    let deepest = convgen_kube::MAX_DEPTH - 2;
    for depth in [deepest + 1, 1_000_000] {
        assert_holds(&client.post(nested(depth)).await.failure(), &["128"]);
    }
    assert_eq!(client.post(nested(deepest)).await.converted().len(), 1);
}

#[tokio::test]
async fn a_body_that_stalls_times_out() {
    let server = serve(&["--request-timeout", "500ms"]);
    let stream = begin_post(server.address, "content-length: 100", "{").await;
    assert_holds(&read_until_closed(stream).await, &["HTTP/1.1 408", "500ms"]);
}

#[tokio::test]
async fn a_connection_that_never_finishes_a_head_is_closed() {
    let server = serve(&["--request-timeout", "200ms"]);
    for start in ["", "POST /convert HTTP/1.1\r\nhost:", "PRI * HT"] {
        let mut stream = dial(server.address).await;
        stream.write_all(start.as_bytes()).await.unwrap();
        assert_eq!(read_until_closed(stream).await, "");
    }
}

#[tokio::test]
async fn a_connection_is_kept_while_used_and_closed_when_idle() {
    let server = serve(&["--idle-timeout", "2s"]);
    let mut clients = Client::one_of_each(server.address).await;
    for _ in 0..25 {
        for client in &mut clients {
            client.converts_a_widget().await;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    eventually("the close", async || clients.iter().all(Client::is_closed)).await;
}

#[tokio::test]
async fn silent_connections_make_way_for_a_new_one() {
    let server = serve(&["--max-connections", "8"]);
    let mut silent = Vec::new();
    for _ in 0..40 {
        silent.push(dial(server.address).await);
    }
    let mut client = Client::connect(server.address).await;
    client.converts_a_widget().await;
    assert_eq!(client.metric("convgen_evicted_connections_total").await, 33);
    eventually("the limit", async || {
        client.metric("convgen_connections").await == 8
    })
    .await;
    assert_eq!(read_until_closed(silent.remove(0)).await, "");
}

#[tokio::test]
async fn announcing_a_large_body_reserves_nothing() {
    let server = serve(&["--max-body", "1MiB", "--max-buffered", "2MiB"]);
    let mut announcers = Vec::new();
    for _ in 0..20 {
        announcers.push(begin_post(server.address, &format!("content-length: {MIB}"), "{").await);
    }
    let mut client = Client::connect(server.address).await;
    buffers(&mut client, 20).await;
    assert_eq!(client.post(review_of_size(MIB)).await.converted().len(), 1);
}

#[tokio::test]
async fn a_slow_upload_gives_up_its_memory() {
    let server = serve(&["--max-body", "1MiB", "--max-buffered", "1MiB"]);
    let almost_all = " ".repeat(MIB - 1);
    let mut slow = begin_post(
        server.address,
        &format!("content-length: {MIB}"),
        &almost_all,
    )
    .await;
    let mut client = Client::connect(server.address).await;
    buffers(&mut client, MIB - 1).await;
    tokio::time::sleep(Duration::from_millis(1100)).await;

    assert_eq!(client.post(review_of_size(MIB)).await.converted().len(), 1);
    slow.write_all(b" ").await.unwrap();
    assert_holds(&read_until_closed(slow).await, &["HTTP/1.1 408", "slowly"]);
}

fn large_slow_review() -> String {
    let review = review("v2", &[faulty_widget("slow")]);
    " ".repeat(MIB - review.len()) + &review
}

#[tokio::test]
async fn large_reviews_take_turns_and_shut_out_only_other_large_ones() {
    let flags = [
        "--max-body",
        "1MiB",
        "--max-buffered",
        "2MiB",
        "--max-large-reviews",
        "1",
    ];
    let server = serve(&flags);
    let start = Instant::now();
    let mut busy = Vec::new();
    for _ in 0..2 {
        let length = format!("content-length: {MIB}");
        busy.push(begin_post(server.address, &length, &large_slow_review()).await);
    }
    let mut client = Client::connect(server.address).await;
    buffers(&mut client, 2 * MIB).await;

    client.converts_a_widget().await;
    let answer = client.post(review_of_size(MIB)).await;
    assert_eq!(answer.status, 429);
    assert_eq!(answer.headers["retry-after"], "1");
    for stream in busy {
        assert_holds(
            &read_until_closed(stream).await,
            &["HTTP/1.1 200", "Success"],
        );
    }
    // The hook sleeps for two seconds, so only reviews that overlap could be quicker.
    assert!(start.elapsed() >= Duration::from_secs(4));
}
