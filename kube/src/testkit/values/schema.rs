//! Reads a version's shape from its CRD.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::shape::{ANY_LENGTH, Field, Shape, Shapes};
use super::text;

/// `None` if the CRD has no schema for the version.
pub(in crate::testkit) fn shapes_of_crd(crd: &Value, version: &str) -> Option<Shapes> {
    let version = crd["spec"]["versions"]
        .as_array()?
        .iter()
        .find(|entry| entry["name"] == version)?;
    let mut shapes = Shapes::new();
    shapes.root = shape(
        version["schema"].get("openAPIV3Schema")?,
        &mut shapes.field_names,
    );
    Some(shapes)
}

fn shape(schema: &Value, names: &mut BTreeSet<String>) -> Shape {
    if let Some(values) = schema["enum"].as_array() {
        return Shape::Choice(
            values
                .iter()
                .filter(|value| !value.is_null())
                .cloned()
                .collect(),
        );
    }
    if schema["x-kubernetes-int-or-string"] == true {
        let text = if schema["pattern"].is_string() {
            string(schema)
        } else {
            Shape::texts(&["25%", "100%"])
        };
        return Shape::OneOf(vec![Shape::Integer(0..=100), text]);
    }
    match schema["type"].as_str() {
        Some("boolean") => Shape::boolean(),
        Some("integer") => integer(schema),
        Some("number") => {
            let bound = |name: &str, exclusive: &str, inward: f64| {
                Some(
                    schema[name].as_f64()?
                        + if schema[exclusive] == true {
                            inward
                        } else {
                            0.0
                        },
                )
            };
            let min = bound("minimum", "exclusiveMinimum", 0.125).unwrap_or(f64::MIN);
            Shape::Float(min..=bound("maximum", "exclusiveMaximum", -0.125).unwrap_or(f64::MAX))
        }
        Some("string") => string(schema),
        Some("array") => Shape::List {
            item: Box::new(shape(&schema["items"], names)),
            length: length(schema, "minItems", "maxItems"),
            unique_by: matches!(
                schema["x-kubernetes-list-type"].as_str(),
                Some("set" | "map")
            )
            .then(|| {
                texts(&schema["x-kubernetes-list-map-keys"])
                    .map(str::to_owned)
                    .collect()
            }),
        },
        Some("object") => object(schema, names),
        _ => Shape::Any,
    }
}

fn integer(schema: &Value) -> Shape {
    let (min, max) = match schema["format"].as_str() {
        Some("int8") => (i8::MIN.into(), i8::MAX.into()),
        Some("int16") => (i16::MIN.into(), i16::MAX.into()),
        Some("int32") => (i32::MIN.into(), i32::MAX.into()),
        Some("uint8") => (0, u8::MAX.into()),
        Some("uint16") => (0, u16::MAX.into()),
        Some("uint32") => (0, u32::MAX.into()),
        Some("uint64" | "uint") => (0, i64::MAX),
        _ => (i64::MIN, i64::MAX),
    };
    let bound = |name: &str, exclusive: &str, inward: i64| {
        // schemars writes an integer's bounds as floats.
        #[expect(
            clippy::cast_possible_truncation,
            reason = "a bound past `i64` is no bound"
        )]
        let bound = schema[name]
            .as_i64()
            .or_else(|| Some(schema[name].as_f64()? as i64))?;
        Some(bound.saturating_add(if schema[exclusive] == true { inward } else { 0 }))
    };
    let min = bound("minimum", "exclusiveMinimum", 1).unwrap_or(min);
    Shape::Integer(min..=bound("maximum", "exclusiveMaximum", -1).unwrap_or(max))
}

fn string(schema: &Value) -> Shape {
    let length = length(schema, "minLength", "maxLength");
    Shape::texts(
        match (schema["format"].as_str(), schema["pattern"].as_str()) {
            (Some("date-time" | "datetime"), _) => text::TIMES,
            (_, Some(pattern)) => {
                return match regex_syntax::parse(pattern) {
                    Ok(pattern) => Shape::Text {
                        pattern: Some(pattern),
                        length,
                    },
                    Err(_) => Shape::Unknown(format!("the pattern {pattern:?} cannot be read")),
                };
            }
            (Some("date"), _) => text::DATES,
            (Some("duration"), _) => text::DURATIONS,
            (Some("byte"), _) => text::BASE64,
            (Some("uuid" | "uuid4"), _) => text::UUIDS,
            (Some("ipv4"), _) => text::IPV4,
            (Some("ipv6"), _) => text::IPV6,
            (Some("cidr"), _) => text::CIDRS,
            (Some("uri"), _) => text::URLS,
            _ => {
                return Shape::Text {
                    pattern: None,
                    length,
                };
            }
        },
    )
}

fn object(schema: &Value, names: &mut BTreeSet<String>) -> Shape {
    let length = length(schema, "minProperties", "maxProperties");
    let Some(properties) = schema["properties"].as_object() else {
        return match &schema["additionalProperties"] {
            value @ (Value::Object(_) | Value::Bool(true)) => {
                Shape::map(Shape::TEXT, shape(value, names), length)
            }
            _ if schema["x-kubernetes-preserve-unknown-fields"] == true => {
                Shape::map(Shape::TEXT, Shape::Any, ANY_LENGTH)
            }
            _ => Shape::of_fields(Vec::new()),
        };
    };
    names.extend(properties.keys().cloned());
    let requires =
        |schema: &Value, name: &str| texts(&schema["required"]).any(|required| required == name);
    let fields: Vec<_> = properties
        .iter()
        .map(|(name, field)| Field::new(name, shape(field, names), requires(schema, name)))
        .collect();

    // An enum with payloads is one object, with a `oneOf` branch that requires each variant's fields.
    let Some(branches) = schema["oneOf"].as_array() else {
        return Shape::Struct {
            fields,
            min_fields: *length.start(),
        };
    };
    let variant = |branch: &Value| {
        let fields = fields.iter().filter_map(|field| {
            let is_required = field.is_required || requires(branch, &field.name);
            let belongs_to_another = branches.iter().any(|other| requires(other, &field.name));
            (is_required || !belongs_to_another).then(|| Field {
                is_required,
                ..field.clone()
            })
        });
        Shape::of_fields(fields.collect())
    };
    Shape::OneOf(branches.iter().map(variant).collect())
}

fn length(schema: &Value, min: &str, max: &str) -> RangeInclusive<usize> {
    let bound = |name: &str| usize::try_from(schema[name].as_u64()?).ok();
    bound(min).unwrap_or(0)..=bound(max).unwrap_or(usize::MAX)
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}
