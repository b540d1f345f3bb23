//! The bindings leave nested schemas as plain JSON, where `omit_empty` cannot reach their flags.

use convgen::{Adapter, Error};
use serde_json::Value;

/// One schema, or a list of them.
pub struct Nested;

/// A map of schemas.
pub struct ByName;

impl<Scope> Adapter<Value, Value, Scope> for Nested {
    fn to_peer(schema: Value, _: &Scope) -> Result<Value, Error> {
        Ok(schema)
    }

    fn from_peer(mut schema: Value, _: &Scope) -> Result<Value, Error> {
        omit_false_flags(&mut schema);
        Ok(schema)
    }
}

impl<Scope> Adapter<Value, Value, Scope> for ByName {
    fn to_peer(schemas: Value, _: &Scope) -> Result<Value, Error> {
        Ok(schemas)
    }

    fn from_peer(mut schemas: Value, _: &Scope) -> Result<Value, Error> {
        omit_false_flags_of_each(&mut schemas);
        Ok(schemas)
    }
}

fn omit_false_flags(schema: &mut Value) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(omit_false_flags),
        Value::Object(fields) => fields.retain(|key, value| {
            match key.as_str() {
                "exclusiveMaximum"
                | "exclusiveMinimum"
                | "uniqueItems"
                | "x-kubernetes-int-or-string"
                | "x-kubernetes-preserve-unknown-fields" => return *value != false,
                "additionalProperties" | "items" | "allOf" | "anyOf" | "oneOf" | "not" => {
                    omit_false_flags(value);
                }
                "properties" => omit_false_flags_of_each(value),
                _ => {}
            }
            true
        }),
        _ => {}
    }
}

fn omit_false_flags_of_each(schemas: &mut Value) {
    if let Value::Object(schemas) = schemas {
        schemas.values_mut().for_each(omit_false_flags);
    }
}
