//! Where in their files users wrote something.

use std::ops::Deref;

use proc_macro2::Span;

/// Where the user wrote something.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The front end's number for the file.
    pub file: usize,
    /// The place in that file.
    pub extent: Extent,
}

/// A stretch of a file.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// Rust tokens.
    Token(Span),
    /// From one byte offset up to another.
    Bytes(usize, usize),
}

impl Place {
    /// The place of Rust tokens.
    #[must_use]
    pub fn token(file: usize, span: Span) -> Self {
        Self {
            file,
            extent: Extent::Token(span),
        }
    }

    /// The span for rustc to report at.
    #[must_use]
    pub fn span(self) -> Span {
        match self.extent {
            Extent::Token(span) => span,
            Extent::Bytes(..) => Span::call_site(),
        }
    }

    /// `value`, written here.
    pub fn with<T>(self, value: T) -> Placed<T> {
        Placed { value, place: self }
    }
}

/// A value and where the user wrote it.
#[derive(Clone, Debug)]
pub struct Placed<T> {
    /// The value.
    pub value: T,
    /// Where it is written.
    pub place: Place,
}

impl<T> Deref for Placed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
