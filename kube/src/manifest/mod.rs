//! Manifest files, read as kubectl reads them and written so that it reads the same values back.
//!
//! `read` decodes a file, has `sections` cut it at its `---` lines, and gives each piece to `json` or
//! to `yaml`. The result is a list of documents, which `write` turns into text again.

mod document;
mod encoding;
mod json;
mod limits;
mod parsed;
mod read;
mod scalar;
mod sections;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod write;
mod yaml;

pub(crate) use read::read;
#[cfg(feature = "cli")]
pub(crate) use {
    document::Document,
    read::{file_name, is_stdin},
    write::{Format, write},
};
