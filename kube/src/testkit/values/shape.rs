//! The JSON that a version allows, whether its Rust type or its CRD says so.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use regex_syntax::hir::Hir;
use serde_json::Value;

use crate::testkit::path::Path;

#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// Any JSON.
    Any,
    /// Nothing that the kit can make, and why.
    Unknown(String),
    /// One of these values.
    Choice(Vec<Value>),
    Integer(RangeInclusive<i64>),
    Float(RangeInclusive<f64>),
    Text {
        pattern: Option<Hir>,
        length: RangeInclusive<usize>,
    },
    List {
        item: Box<Shape>,
        length: RangeInclusive<usize>,
        /// The fields that no two items may share; none of them for a set.
        unique_by: Option<Vec<String>>,
    },
    Tuple(Vec<Shape>),
    Map {
        key: Box<Shape>,
        value: Box<Shape>,
        length: RangeInclusive<usize>,
    },
    Struct {
        fields: Vec<Field>,
        min_fields: usize,
    },
    OneOf(Vec<Shape>),
    /// An index into [`Shapes::named`].
    Named(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) shape: Shape,
    pub(super) is_required: bool,
}

pub(super) const ANY_LENGTH: RangeInclusive<usize> = 0..=usize::MAX;

impl Shape {
    pub(super) const TEXT: Self = Self::Text {
        pattern: None,
        length: ANY_LENGTH,
    };

    pub(super) fn boolean() -> Self {
        Self::Choice(vec![true.into(), false.into()])
    }

    pub(super) fn texts(texts: &[&str]) -> Self {
        Self::Choice(texts.iter().copied().map(Value::from).collect())
    }

    pub(super) fn list(item: Self, length: RangeInclusive<usize>) -> Self {
        Self::List {
            item: Box::new(item),
            length,
            unique_by: None,
        }
    }

    pub(super) fn map(key: Self, value: Self, length: RangeInclusive<usize>) -> Self {
        Self::Map {
            key: Box::new(key),
            value: Box::new(value),
            length,
        }
    }

    pub(super) fn of_fields(fields: Vec<Field>) -> Self {
        Self::Struct {
            fields,
            min_fields: 0,
        }
    }
}

impl Field {
    pub(super) fn new(name: &str, shape: Shape, is_required: bool) -> Self {
        Self {
            name: name.to_owned(),
            shape,
            is_required,
        }
    }
}

/// All shapes of one version.
pub(in crate::testkit) struct Shapes {
    pub(super) root: Shape,
    /// Those that can occur in many places, or inside themselves.
    pub(super) named: Vec<Shape>,
    pub(super) field_names: BTreeSet<String>,
    /// Whether some struct may have fields that were not found.
    pub(super) has_unlisted_fields: bool,
}

impl Shapes {
    pub(super) fn new() -> Self {
        Self {
            root: Shape::Any,
            named: Vec::new(),
            field_names: BTreeSet::new(),
            has_unlisted_fields: false,
        }
    }

    /// One name for a place in all objects, list items and map entries, such as `spec.pools[].labels.*`.
    pub(in crate::testkit) fn site(&self, path: &Path) -> String {
        path.general(|key| self.field_names.contains(key))
    }
}
