//! Hashes of values. Stashes store them, so they can never change.

use std::io;

use super::tree::Json;
use super::write::write_canonical;

/// 64-bit FNV-1a of compact JSON, in which equal numbers are spelt alike.
#[derive(Clone, Copy)]
pub(crate) struct Fnv(pub(crate) u64);

impl Fnv {
    pub(crate) const START: Self = Self(0xcbf2_9ce4_8422_2325);

    /// The hash of what came before, followed by `value`.
    pub(crate) fn and(mut self, value: Json<'_>) -> Self {
        write_canonical(value, &mut self);
        self
    }
}

impl io::Write for Fnv {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Json<'_> {
    /// Equal values have equal hashes, in every process and release.
    pub(crate) fn hash(self) -> u64 {
        Fnv::START.and(self).0
    }
}
