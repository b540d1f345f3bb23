//! Prometheus metrics. No label comes from a request, so a client cannot add a series.

use std::time::Duration;

use http::StatusCode;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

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
        Self {
            conversions: register(
                &mut registry,
                "conversions",
                "Objects, by kind, versions and outcome",
                Family::default(),
            ),
            review_duration: register(
                &mut registry,
                "review_duration_seconds",
                "Time to convert one review",
                Histogram::new(exponential_buckets(25e-6, 4.0, 11)),
            ),
            responses: register(
                &mut registry,
                "responses",
                "Answers to conversion requests, by HTTP status",
                Family::default(),
            ),
            certificate_reloads: register(
                &mut registry,
                "certificate_reloads",
                "Changes to the certificate's files, by outcome",
                Family::default(),
            ),
            buffered_bytes: register(
                &mut registry,
                "buffered_bytes",
                "Request and reply bodies in memory",
                Gauge::default(),
            ),
            connections: register(
                &mut registry,
                "connections",
                "Open connections",
                Gauge::default(),
            ),
            evicted_connections: register(
                &mut registry,
                "evicted_connections",
                "Connections closed to make room for another",
                Counter::default(),
            ),
            failed_handshakes: register(
                &mut registry,
                "failed_handshakes",
                "TLS handshakes that failed",
                Counter::default(),
            ),
            registry,
        }
    }

    pub(super) fn count_review(&self, objects: &[ObjectOutcome<'_>], duration: Duration) {
        self.review_duration.observe(duration.as_secs_f64());
        // One look-up for each run of equal labels, which is usually the whole review.
        for run in objects.chunk_by(|a, b| labels(a) == labels(b)) {
            let labels = labels(&run[0]).map(|(name, value)| (name, value.to_owned()));
            let counter = self.conversions.get_or_create(&labels);
            counter.inc_by(run.len() as u64);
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

fn register<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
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
