//! Prometheus metrics. No label comes from a request, so a client cannot add a series.

use std::time::Duration;

use http::StatusCode;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::{ErrorKind, ObjectOutcome, RegisteredKind};

pub(super) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Counters<Value, const LABELS: usize> = Family<[(&'static str, Value); LABELS], Counter>;

pub(super) struct Metrics {
    registry: Registry,
    conversions: Counters<String, 5>,
    review_duration: Histogram,
    responses: Counters<u16, 1>,
    certificate_reloads: Counters<&'static str, 1>,
    buffered_bytes: Gauge,
    pub(super) connections: Gauge,
    pub(super) evicted_connections: Counter,
    pub(super) failed_handshakes: Counter,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let mut registry = Registry::with_prefix("convgen");
        macro_rules! register {
            ($name:literal, $help:literal, $metric:expr) => {{
                let metric = $metric;
                registry.register($name, $help, metric.clone());
                metric
            }};
        }
        Self {
            conversions: register!(
                "conversions",
                "Objects, by kind, versions and outcome",
                Counters::<String, 5>::default()
            ),
            review_duration: register!(
                "review_duration_seconds",
                "Time to convert one review",
                Histogram::new(exponential_buckets(25e-6, 4.0, 11))
            ),
            responses: register!(
                "responses",
                "Answers to conversion requests, by HTTP status",
                Counters::<u16, 1>::default()
            ),
            certificate_reloads: register!(
                "certificate_reloads",
                "Changes to the certificate's files, by outcome",
                Counters::<&str, 1>::default()
            ),
            buffered_bytes: register!(
                "buffered_bytes",
                "Request and reply bodies in memory",
                Gauge::default()
            ),
            connections: register!("connections", "Open connections", Gauge::default()),
            evicted_connections: register!(
                "evicted_connections",
                "Connections closed to make room for another",
                Counter::default()
            ),
            failed_handshakes: register!(
                "failed_handshakes",
                "TLS handshakes that failed",
                Counter::default()
            ),
            registry,
        }
    }

    pub(super) fn count_review(&self, objects: &[ObjectOutcome<'_>], duration: Duration) {
        self.review_duration.observe(duration.as_secs_f64());
        for alike in objects.chunk_by(|a, b| labels(a) == labels(b)) {
            let labels = labels(&alike[0]).map(|(name, value)| (name, value.to_owned()));
            let counter = self.conversions.get_or_create(&labels);
            counter.inc_by(alike.len() as u64);
        }
    }

    pub(super) fn count_response(&self, status: StatusCode) {
        let labels = [("code", status.as_u16())];
        self.responses.get_or_create(&labels).inc();
    }

    pub(super) fn count_certificate_reload(&self, succeeded: bool) {
        let labels = [("outcome", if succeeded { "success" } else { "failure" })];
        self.certificate_reloads.get_or_create(&labels).inc();
    }

    pub(super) fn render(&self, buffered_bytes: usize) -> String {
        let buffered_bytes = buffered_bytes.try_into().unwrap_or(i64::MAX);
        self.buffered_bytes.set(buffered_bytes);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to a String cannot fail");
        text
    }
}

fn labels<'r>(object: &ObjectOutcome<'r>) -> [(&'static str, &'r str); 5] {
    const UNKNOWN: &str = "unknown";
    [
        ("group", object.kind.map_or(UNKNOWN, RegisteredKind::group)),
        ("kind", object.kind.map_or(UNKNOWN, RegisteredKind::kind)),
        ("from", object.from.unwrap_or(UNKNOWN)),
        ("to", object.to.unwrap_or(UNKNOWN)),
        ("outcome", object.error.map_or("success", ErrorKind::as_str)),
    ]
}
