//! The files that a run has read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

const MAX_FILE_BYTES: u64 = 64 << 20;

pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// Files by the number that a `Place` holds.
#[derive(Default)]
pub struct Sources(pub Vec<Source>);

impl Sources {
    pub fn read(&mut self, path: &Path) -> io::Result<usize> {
        Ok(self.add(path, read_text(path)?))
    }

    pub fn add(&mut self, path: &Path, text: String) -> usize {
        self.0.push(Source {
            path: path.to_owned(),
            text,
        });
        self.0.len() - 1
    }
}

/// The file without a byte order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let file = File::open(path)?;
    let too_large = || io::Error::other(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20));
    let length = file.metadata()?.len();
    if length > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(usize::try_from(length).unwrap_or_default());
    // The file may grow, or not know its length.
    if file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut text = String::from_utf8(bytes)
        .map_err(|_| io::Error::other("it is not UTF-8; save it as UTF-8"))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// The path without `.` and `..`, so that two spellings of a file that may not exist compare equal.
pub fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !plain.pop() {
            plain.push(component);
        }
    }
    plain
}

/// The path as messages give it: from the current directory if it lies below that.
pub fn shown(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let relative = path
        .strip_prefix(current)
        .ok()
        .filter(|rest| !rest.as_os_str().is_empty());
    relative
        .unwrap_or(path)
        .display()
        .to_string()
        .replace(char::is_control, "?")
}
