//! Reads a `[[convert.rules]]` table into the engine's rules.

use convgen_engine::problem::Problem;
use convgen_engine::rules::{Key, Rule, Rules};
use convgen_engine::side::Direction;
use convgen_engine::syntax::{Code, FieldPath, Placed};
use toml::de::{DeTable, DeValue};

use super::values::{Reader, Value, parse_rust};

/// One `[[convert.rules]]` table.
#[derive(Default)]
pub struct Block {
    pub types: Vec<Placed<String>>,
    pub peer_types: Vec<Placed<String>>,
    pub peer: Option<Placed<syn::Type>>,
    pub scope: Option<Placed<syn::Type>>,
    pub rules: Rules,
}

const TYPE_KEYS: [&str; 11] = [
    "types",
    "peer_types",
    "peer",
    "only",
    "scope",
    "manual",
    "skip",
    "skip_peer",
    "by_hook_peer",
    "fields",
    "variants",
];
const FIELD_KEYS: [&str; 9] = [
    "skip",
    "by_hook",
    "rename",
    "default",
    "required",
    "omit_empty",
    "with",
    "key",
    "lossy",
];
const VARIANT_KEYS: [&str; 2] = ["rename", "fallback"];

impl Reader<'_> {
    pub fn block(&mut self, table: &Placed<&DeTable<'_>>) -> Block {
        let mut block = Block::default();
        let pattern =
            |reader: &mut Self, value: &Value<'_>| reader.parsed(value, |text| Ok(text.to_owned()));
        let entries = self.entries(table);
        for (key, value) in &entries {
            let members = &mut block.rules.members;
            match **key {
                "types" => block.types = self.list(value, pattern),
                "peer_types" => block.peer_types = self.list(value, pattern),
                "peer" => block.peer = self.rust("a type", value),
                "scope" => block.scope = self.rust("a type", value),
                "only" => block.rules.only = self.parsed(value, Direction::parse),
                "manual" => block.rules.manual = self.flag(value),
                "skip" => block.rules.skip = self.flag(value),
                "skip_peer" => members
                    .extend(self.list(value, |reader, entry| reader.peer_rule(entry, skip_peer))),
                "by_hook_peer" => members.extend(
                    self.list(value, |reader, entry| reader.peer_rule(entry, by_hook_peer)),
                ),
                "fields" => self.members(None, value, &FIELD_KEYS, members),
                "variants" => self.members(None, value, &VARIANT_KEYS, members),
                _ => self.unknown(key, "in `[[convert.rules]]`", &TYPE_KEYS),
            }
        }
        let is_misspelled = entries.iter().any(|(key, _)| !TYPE_KEYS.contains(key));
        if block.types.is_empty() && !is_misspelled {
            let problem = Problem::at(table.place, "these rules name no types");
            self.problems
                .push(problem.help("add `types = [\"Name\"]`; `*` stands for any part of a name"));
        }
        block
    }

    fn number(&mut self) -> usize {
        self.shared_rules += 1;
        self.shared_rules
    }

    fn peer_rule(
        &mut self,
        entry: &Value<'_>,
        parse: fn(&str) -> Result<(FieldPath, Key), String>,
    ) -> Option<Rule> {
        let Placed {
            value: (at, key),
            place,
        } = self.parsed(entry, parse)?;
        Some(Rule {
            at: place.with(at),
            key: place.with(key),
            shared: Some(self.number()),
        })
    }

    /// Reads `fields` or `variants`. A table inside a field's table continues its dotted path.
    fn members(
        &mut self,
        at: Option<&Placed<String>>,
        value: &Value<'_>,
        keys: &[&str],
        rules: &mut Vec<Rule>,
    ) {
        let expected = "a table of rules, such as `fields.name = { skip = true }`";
        let Some(table) = self.expect(expected, value, value.get_ref().as_table()) else {
            return;
        };
        let shared = Some(self.number());
        for (name, value) in self.entries(&table) {
            let Some(at) = at.filter(|_| !value.get_ref().is_table()) else {
                let path =
                    at.map_or_else(|| (*name).to_owned(), |at| format!("{}.{}", **at, *name));
                self.members(Some(&name.place.with(path)), value, keys, rules);
                continue;
            };
            if !keys.contains(&name) {
                self.unknown(&name, &format!("for `{}`", **at), keys);
                continue;
            }
            let path = self
                .problems
                .ok(FieldPath::parse(at).map_err(|why| Problem::at(at.place, why).into()));
            if let (Some(path), Some(key)) = (path, self.key(&name, value)) {
                rules.push(Rule {
                    at: at.place.with(path),
                    key,
                    shared,
                });
            }
        }
    }

    fn key(&mut self, name: &Placed<&str>, value: &Value<'_>) -> Option<Placed<Key>> {
        let flag = match (**name, value.get_ref()) {
            ("rename", _) => {
                return self.parsed(value, |text| FieldPath::parse(text).map(Key::Rename));
            }
            ("key", _) => return self.parsed(value, Key::keyed),
            ("with", _) => {
                return self.parsed(value, |text| {
                    parse_rust("a type", text).map(|ty: syn::Type| Key::With(Code::new(&ty)))
                });
            }
            ("fallback", _) => {
                return self.parsed(value, |text| expression(text).map(Key::Fallback));
            }
            ("default", DeValue::Integer(number)) if number.radix() == 10 => {
                return self.number_default(number.as_str(), value);
            }
            ("default", DeValue::Float(number)) => {
                return self.number_default(number.as_str(), value);
            }
            ("default", DeValue::Boolean(false)) => {
                let problem = Problem::at(
                    self.place(value.span()),
                    "`default = false` could mean two things",
                );
                self.problems.push(problem.help("for the value false, write `default = \"false\"`; for no default, remove the key"));
                return None;
            }
            ("default", DeValue::Boolean(true)) => Key::Default(None),
            ("default", _) => {
                return self.parsed(value, |text| {
                    expression(text).map(|code| Key::Default(Some(code)))
                });
            }
            ("skip", _) => Key::Skip,
            ("by_hook", _) => Key::ByHook,
            ("required", _) => Key::Required,
            ("omit_empty", _) => Key::OmitEmpty,
            _ => Key::Lossy,
        };
        self.flag(value).map(|_| name.place.with(flag))
    }

    fn number_default(&mut self, digits: &str, value: &Value<'_>) -> Option<Placed<Key>> {
        let code = expression(&grouped(digits.trim_start_matches('+')))
            .ok()
            .filter(|code| code.as_word().is_none());
        self.expect(
            "a finite number",
            value,
            code.map(|code| Key::Default(Some(code))),
        )
    }
}

/// A long integer with the separators that clippy asks for, which the TOML parser drops.
fn grouped(number: &str) -> String {
    let digits = number.trim_start_matches('-');
    let mut text = number.to_owned();
    if digits.len() > 5 && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        for from_the_end in (3..digits.len()).step_by(3) {
            text.insert(number.len() - from_the_end, '_');
        }
    }
    text
}

fn expression(text: &str) -> Result<Code, String> {
    parse_rust("an expression", text).map(|expr: syn::Expr| Code::new(&expr))
}

fn skip_peer(entry: &str) -> Result<(FieldPath, Key), String> {
    let (path, value) = entry
        .split_once('=')
        .map_or((entry, None), |(path, value)| (path, Some(value)));
    Ok((
        FieldPath::parse(path.trim())?,
        Key::SkipPeer(value.map(expression).transpose()?),
    ))
}

fn by_hook_peer(entry: &str) -> Result<(FieldPath, Key), String> {
    Ok((FieldPath::parse(entry)?, Key::ByHookPeer))
}
