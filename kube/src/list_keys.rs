//! Which fields identify the items of a list.

use serde_json::Value;

use crate::path::Pattern;

pub(crate) const MAX_KEY_FIELDS: usize = 16;

#[derive(Default)]
pub(crate) struct ListKeys {
    /// Those declared by hand come first, and so win over a CRD's.
    rules: Vec<Rule>,
}

struct Rule {
    /// `None` for every version.
    version: Option<String>,
    list: Pattern,
    fields: Vec<String>,
}

impl ListKeys {
    pub(crate) fn declare(&mut self, path: &str, fields: &[&str]) -> Result<(), String> {
        let list = Pattern::parse(path)?;
        if self
            .rules
            .iter()
            .any(|rule| rule.version.is_none() && rule.list == list)
        {
            return Err(format!("the keys of `{path}` are declared twice"));
        }
        if !(1..=MAX_KEY_FIELDS).contains(&fields.len()) {
            return Err(format!(
                "`{path}` needs from 1 to {MAX_KEY_FIELDS} key fields"
            ));
        }
        let fields = fields.iter().map(|field| (*field).to_owned()).collect();
        self.rules.insert(
            0,
            Rule {
                version: None,
                list,
                fields,
            },
        );
        Ok(())
    }

    pub(crate) fn read_crd(&mut self, crd: &Value, group: &str, kind: &str) -> Result<(), String> {
        let spec = &crd["spec"];
        let (Some(its_group), Some(its_kind), Some(versions)) = (
            spec["group"].as_str(),
            spec["names"]["kind"].as_str(),
            spec["versions"].as_array(),
        ) else {
            return Err(
                "a CRD must have `spec.group`, `spec.names.kind` and `spec.versions`".to_owned(),
            );
        };
        if (its_group, its_kind) != (group, kind) {
            return Err(format!(
                "the CRD given for its list keys is that of {its_kind}.{its_group}"
            ));
        }
        for version in versions {
            let name = version["name"]
                .as_str()
                .ok_or("a version of its CRD has no `name`")?;
            self.read_schema(
                &version["schema"]["openAPIV3Schema"],
                name,
                &mut Pattern::default(),
            );
        }
        Ok(())
    }

    fn read_schema(&mut self, schema: &Value, version: &str, place: &mut Pattern) {
        let keys = schema["x-kubernetes-list-map-keys"]
            .as_array()
            .into_iter()
            .flatten();
        let fields: Vec<_> = keys
            .filter_map(Value::as_str)
            .take(MAX_KEY_FIELDS)
            .map(str::to_owned)
            .collect();
        if !fields.is_empty() {
            self.rules.push(Rule {
                version: Some(version.to_owned()),
                list: place.clone(),
                fields,
            });
        }
        if let Some(items) = schema.get("items") {
            self.read_schema(items, version, place);
        }
        let properties = schema["properties"].as_object().into_iter().flatten();
        let named = properties.map(|(name, schema)| (Some(name.clone()), schema));
        for (key, schema) in named.chain(
            schema
                .get("additionalProperties")
                .map(|schema| (None, schema)),
        ) {
            place.0.push(key);
            self.read_schema(schema, version, place);
            place.0.pop();
        }
    }

    /// The key fields of the list that `keys` lead to.
    pub(crate) fn of<'k>(
        &self,
        version: &str,
        keys: impl Iterator<Item = &'k str> + Clone,
    ) -> Vec<&str> {
        let applies = |rule: &&Rule| {
            rule.version.as_deref().is_none_or(|only| only == version)
                && rule.list.matches(keys.clone())
        };
        if let Some(rule) = self.rules.iter().find(applies) {
            return rule.fields.iter().map(String::as_str).collect();
        }
        let name = keys.last().unwrap_or_default();
        let is_conditions = name.ends_with("conditions") || name.ends_with("Conditions");
        vec![if is_conditions { "type" } else { "name" }]
    }
}
