//! HTTP clients, well-behaved and not, and the bodies that they send.

use std::net::SocketAddr;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::{http1, http2};
use hyper::{HeaderMap, Request};
use hyper_util::rt::{TokioExecutor, TokioIo};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::program::DEADLINE;

pub fn widget(version: &str, name: &str) -> Value {
    json!({
        "apiVersion": format!("example.com/{version}"),
        "kind": "Widget",
        "metadata": {"name": name, "namespace": "prod"},
        "spec": {"image": "nginx"},
    })
}

pub fn faulty_widget(fault: &str) -> Value {
    let mut widget = widget("v1", "faulty");
    widget["metadata"]["labels"] = json!({"example.com/fault": fault});
    widget
}

pub fn review(to: &str, objects: &[Value]) -> String {
    let request =
        json!({"uid": "u", "desiredAPIVersion": format!("example.com/{to}"), "objects": objects});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": request})
        .to_string()
}

/// A good review of exactly this many bytes.
pub fn review_of_size(bytes: usize) -> String {
    let review = review("v2", &[widget("v1", "a")]);
    " ".repeat(bytes - review.len()) + &review
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    fn response(&self, outcome: &str) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/json");
        let response = serde_json::from_str::<Value>(&self.text).unwrap()["response"].take();
        assert_eq!(response["result"]["status"], outcome, "{response}");
        response
    }

    pub fn converted(&self) -> Vec<Value> {
        let response = self.response("Success");
        assert_eq!(response["uid"], "u");
        response["convertedObjects"].as_array().unwrap().clone()
    }

    pub fn failure(&self) -> String {
        let message = &self.response("Failure")["result"]["message"];
        message.as_str().unwrap().to_owned()
    }
}

/// One connection.
pub enum Client {
    Http1(http1::SendRequest<Full<Bytes>>),
    Http2(http2::SendRequest<Full<Bytes>>),
}

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

pub async fn dial(address: SocketAddr) -> TcpStream {
    TcpStream::connect(address).await.unwrap()
}

impl Client {
    pub async fn connect(address: SocketAddr) -> Self {
        Self::http1(dial(address).await).await
    }

    pub async fn one_of_each(address: SocketAddr) -> [Self; 2] {
        [
            Self::connect(address).await,
            Self::http2(dial(address).await).await,
        ]
    }

    pub async fn http1(stream: impl Stream) -> Self {
        let (sender, connection) = http1::handshake(TokioIo::new(stream)).await.unwrap();
        tokio::spawn(connection);
        Self::Http1(sender)
    }

    pub async fn http2(stream: impl Stream) -> Self {
        let handshake = http2::handshake(TokioExecutor::new(), TokioIo::new(stream));
        let (sender, connection) = handshake.await.unwrap();
        tokio::spawn(connection);
        Self::Http2(sender)
    }

    pub fn is_closed(&self) -> bool {
        match self {
            Self::Http1(sender) => sender.is_closed(),
            Self::Http2(sender) => sender.is_closed(),
        }
    }

    pub async fn get(&mut self, path: &str) -> Answer {
        self.send("GET", path, String::new()).await
    }

    pub async fn post(&mut self, body: String) -> Answer {
        self.send("POST", "/convert?timeout=30s", body).await
    }

    pub async fn converts_a_widget(&mut self) {
        let answer = self.post(review("v2", &[widget("v1", "a")])).await;
        assert_eq!(answer.converted(), [widget("v2", "a")]);
    }

    pub async fn metric(&mut self, series: &str) -> u64 {
        let metrics = self.get("/metrics").await.text;
        let value = metrics
            .lines()
            .find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.map_or(0, |value| value.parse().unwrap())
    }

    pub async fn send(&mut self, method: &str, path: &str, body: String) -> Answer {
        let request = Request::builder()
            .method(method)
            .uri(format!("http://localhost{path}"));
        let request = request.body(Full::from(body)).unwrap();
        let response = match self {
            Self::Http1(sender) => {
                sender.ready().await.unwrap();
                sender.send_request(request).await
            }
            Self::Http2(sender) => sender.send_request(request).await,
        };
        let (head, body) = response.unwrap().into_parts();
        let body = body.collect().await.unwrap().to_bytes();
        Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::from_utf8(body.into()).unwrap(),
        }
    }
}

/// Sends a head with these headers and this much of a body, and no more.
pub async fn begin_post(address: SocketAddr, headers: &str, body: &str) -> TcpStream {
    let mut stream = dial(address).await;
    let request = format!(
        "POST /convert HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n{headers}\r\n\r\n{body}"
    );
    stream.write_all(request.as_bytes()).await.unwrap();
    stream
}

/// All that the server says until it closes the connection.
pub async fn read_until_closed(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    let reading = tokio::time::timeout(DEADLINE, stream.read_to_end(&mut bytes));
    // A reset is a close too.
    let _ = reading.await.expect("the server closes the connection");
    String::from_utf8_lossy(&bytes).into_owned()
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in: {text}");
    }
}
