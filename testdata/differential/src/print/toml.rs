//! A case's rules as `conversion.toml`.

use crate::case::{Case, Definition, FrontEnd, ROOT, Rule, Target, Value};

/// `module` is the name of the module that holds the case.
pub fn config(case: &Case, module: &str) -> String {
    let mut lines = vec![
        "[[convert]]".to_owned(),
        format!("module = \"crate::{module}::old\""),
        format!("peer = \"crate::{module}::new\""),
        format!("output = \"src/{module}/generated.rs\""),
        format!("roots = [{ROOT:?}]"),
    ];
    lines.extend(case.conversion_rules.iter().map(line));
    if !case.uses_cli_attributes {
        lines.extend(case.modules.own.definitions.iter().flat_map(tables));
    }
    lines.join("\n") + "\n"
}

/// TOML cannot repeat a key, so a repeated one starts another table.
fn tables(definition: &Definition) -> Vec<String> {
    let mut lines = Vec::new();
    let mut keys_in_table = Vec::new();
    for rule in definition.rules_for(FrontEnd::GenCli) {
        let key = key(rule);
        if lines.is_empty() || keys_in_table.contains(&key) {
            let name = &definition.name;
            lines.push(format!("[[convert.rules]]\ntypes = [{name:?}]"));
            keys_in_table.clear();
        }
        lines.push(line(rule));
        keys_in_table.push(key);
    }
    lines
}

fn line(rule: &Rule) -> String {
    format!("{} = {}", key(rule), value(&rule.value))
}

fn key(rule: &Rule) -> String {
    match &rule.on {
        Target::Type => rule.key.to_owned(),
        Target::Field(path) => format!("fields.{path:?}.{}", rule.key),
        Target::Variant(name) => format!("variants.{name}.{}", rule.key),
    }
}

fn value(value: &Value) -> String {
    match value {
        Value::Flag => "true".to_owned(),
        Value::Code(number) if number.parse::<i64>().is_ok() => number.clone(),
        Value::Entry(..) => format!("['{}']", text(value)),
        _ => format!("'{}'", text(value)),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Flag => String::new(),
        Value::Name(text) | Value::Code(text) | Value::Entry(text, None) => text.clone(),
        Value::Variant(path) => path.rsplit(':').next().unwrap_or(path).to_owned(),
        Value::Entry(path, Some(value)) => format!("{path} = {}", text(value)),
    }
}
