//! Hooks that misbehave on purpose, for a v1 widget with the label `example.com/fault`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use convgen::{Adapter, Error};
use convgen_kube::Metadata;

/// The conversions' scope.
pub enum Fault {
    None,
    Panic,
    Slow,
    Unstable,
}

impl Fault {
    #[must_use]
    pub fn of(metadata: &Metadata<'_>) -> Self {
        match metadata.label("example.com/fault") {
            Some("panic") => Self::Panic,
            Some("slow") => Self::Slow,
            Some("unstable") => Self::Unstable,
            _ => Self::None,
        }
    }
}

/// Moves the image's name, unless there is a fault.
pub struct FaultyImage;

impl Adapter<String, String, Fault> for FaultyImage {
    fn to_peer(image: String, fault: &Fault) -> Result<String, Error> {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        match fault {
            Fault::None => {}
            Fault::Panic => panic!("no such image: {image}"),
            Fault::Slow => std::thread::sleep(Duration::from_secs(2)),
            Fault::Unstable => {
                return Ok(format!("{image}#{}", CALLS.fetch_add(1, Ordering::Relaxed)));
            }
        }
        Ok(image)
    }

    fn from_peer(mut image: String, fault: &Fault) -> Result<String, Error> {
        if let (Fault::Unstable, Some(stamp)) = (fault, image.rfind('#')) {
            image.truncate(stamp);
        }
        Ok(image)
    }
}
