//! Part of convgen.
