//! The JSON that a version allows, whether its Rust type or its CRD says so.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use convgen_schema::path::{Part, Path, Pattern, Step};
use regex_syntax::hir::Hir;
use serde_json::Value;

#[derive(Clone, Debug)]
pub(in crate::testkit) enum Shape {
    /// Any JSON.
    Any,
    /// Nothing that the kit can make, and why.
    Unknown(String),
    /// One of these values.
    Choice(Vec<Value>),
    Integer(RangeInclusive<i64>),
    Float(RangeInclusive<f64>),
    Text {
        length: RangeInclusive<usize>,
    },
    TextMatching {
        pattern: Hir,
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
pub(in crate::testkit) struct Field {
    pub(in crate::testkit) name: String,
    pub(in crate::testkit) shape: Shape,
    pub(in crate::testkit) is_required: bool,
}

pub(in crate::testkit) const ANY_LENGTH: RangeInclusive<usize> = 0..=usize::MAX;

impl Shape {
    /// For a place that needs no value. Unlike `Unknown`, it is not reported.
    pub(in crate::testkit) const NOTHING: Self = Self::Choice(Vec::new());

    pub(in crate::testkit) const TEXT: Self = Self::Text { length: ANY_LENGTH };

    pub(in crate::testkit) fn boolean() -> Self {
        Self::Choice(vec![true.into(), false.into()])
    }

    pub(in crate::testkit) fn texts(texts: &[&str]) -> Self {
        Self::Choice(texts.iter().copied().map(Value::from).collect())
    }

    pub(in crate::testkit) fn list(item: Self, length: RangeInclusive<usize>) -> Self {
        Self::List {
            item: Box::new(item),
            length,
            unique_by: None,
        }
    }

    pub(in crate::testkit) fn map(key: Self, value: Self, length: RangeInclusive<usize>) -> Self {
        Self::Map {
            key: Box::new(key),
            value: Box::new(value),
            length,
        }
    }

    pub(in crate::testkit) fn of_fields(fields: Vec<Field>) -> Self {
        Self::Struct {
            fields,
            min_fields: 0,
        }
    }
}

impl Field {
    pub(in crate::testkit) fn new(name: &str, shape: Shape, is_required: bool) -> Self {
        Self {
            name: name.to_owned(),
            shape,
            is_required,
        }
    }
}

/// All shapes of one version.
pub(in crate::testkit) struct Shapes {
    pub(in crate::testkit) root: Shape,
    /// Those that can occur in many places, or inside themselves.
    pub(in crate::testkit) named: Vec<Shape>,
    /// Any other key is taken for a map's.
    pub(in crate::testkit) field_names: BTreeSet<String>,
    /// Whether some struct may have fields that were not found.
    pub(in crate::testkit) has_unlisted_fields: bool,
}

impl Shapes {
    pub(in crate::testkit) fn new() -> Self {
        Self {
            root: Shape::Any,
            named: Vec::new(),
            field_names: BTreeSet::new(),
            has_unlisted_fields: false,
        }
    }

    /// The one name of a place in all objects, list items and map entries, such as `spec.pools[].labels.*`.
    pub(in crate::testkit) fn schema_path(&self, path: &Path) -> Pattern {
        let parts = path.steps().iter().map(|step| match step {
            Step::Key(key) if self.field_names.contains(key) => Part::Key(key.clone()),
            Step::Key(_) => Part::AnyKey,
            Step::Index(_) => Part::AnyItem,
        });
        parts.collect()
    }
}
