//! Collects the warnings that a conversion logs, for a command that has no log to send them to.

use std::fmt::{Debug, Write};
use std::sync::mpsc::{self, Receiver, Sender};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::DefaultGuard;
use tracing::{Event, Level, Metadata, Subscriber};

/// Receives this thread's warnings for as long as it lives.
pub(super) struct LogCapture {
    warnings: Receiver<String>,
    _subscription: DefaultGuard,
}

impl LogCapture {
    pub(super) fn new() -> Self {
        let (sender, warnings) = mpsc::channel();
        Self {
            warnings,
            _subscription: tracing::subscriber::set_default(Collector(sender)),
        }
    }

    /// The warnings since the last call.
    pub(super) fn take(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }
}

struct Collector(Sender<String>);

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= Level::WARN
    }

    fn event(&self, event: &Event<'_>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            let _ = match field.name() {
                "message" => write!(text, "{value:?}"),
                name => write!(text, ", {name} {value:?}"),
            };
        });
        let _ = self.0.send(text);
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
