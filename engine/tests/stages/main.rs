//! Each stage of the engine, on its own.

mod attributes;
mod derive;
mod pairing;
mod steps;
mod support;
mod syntax;
