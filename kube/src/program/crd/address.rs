//! Parsers for the flags that say where the webhook and its certificate are.

use std::fmt::{self, Display, Formatter};

#[derive(Clone)]
pub(super) struct NamespacedName {
    pub(super) namespace: String,
    pub(super) name: String,
}

impl Display for NamespacedName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

pub(super) fn parse_name(text: &str) -> Result<NamespacedName, &'static str> {
    match text.split_once('/') {
        Some((namespace, name)) if is_name(namespace) && is_name(name) => Ok(NamespacedName {
            namespace: namespace.into(),
            name: name.into(),
        }),
        _ => Err("give a namespace and a name, such as widgets/webhook"),
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
}

pub(super) fn parse_path(text: &str) -> Result<String, &'static str> {
    if !text.starts_with('/') {
        return Err("start the path with a slash");
    }
    Ok(text.to_owned())
}

pub(super) fn parse_url(text: &str) -> Result<String, &'static str> {
    let rest = text.strip_prefix("https://");
    let rest = rest.ok_or("an API server calls only https:// addresses")?;
    let host = rest.split('/').next().unwrap_or_default();
    if host.is_empty() || host.contains('@') || rest.contains(['?', '#', ' ']) {
        return Err("give https://HOST[:PORT]/PATH, with no user, query or fragment");
    }
    if host == rest {
        return Err("add the path, which is /convert for `serve`");
    }
    Ok(text.to_owned())
}
