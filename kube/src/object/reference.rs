//! References between objects, matched on group and kind.
//!
//! A reference that holds an `apiVersion` goes stale when its target's API moves on, and newer
//! APIs hold an `apiGroup` in its place. The types here read both and ignore the version.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

/// A kind of object, in any version.
///
/// ```
/// use convgen_kube::GroupKind;
///
/// let deployment = GroupKind::new("apps", "Deployment");
/// assert_eq!(GroupKind::from_api_version("apps/v1beta2", "Deployment"), deployment);
/// assert_eq!(GroupKind::from_api_version("v1", "Secret"), GroupKind::new("", "Secret"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupKind {
    group: String,
    kind: String,
}

impl GroupKind {
    /// From an `apiGroup`. The core group is `""`, which some APIs spell `"core"`.
    pub fn new(group: impl Into<String>, kind: impl Into<String>) -> Self {
        let mut group = group.into();
        // No other group can have this name: a custom resource's group must hold a dot.
        if group == "core" {
            group.clear();
        }
        let kind = kind.into();
        Self { group, kind }
    }

    /// From an `apiVersion`. One without a slash is a version of the core group.
    pub fn from_api_version(api_version: &str, kind: impl Into<String>) -> Self {
        Self::new(group_of(api_version), kind)
    }

    /// The group, which is empty for the core group.
    #[must_use]
    pub fn group(&self) -> &str {
        &self.group
    }

    /// The kind.
    #[must_use]
    pub fn kind(&self) -> &str {
        &self.kind
    }
}

/// As kubectl writes it: `Deployment.apps`, or `Secret` in the core group.
impl Display for GroupKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.group() {
            "" => f.write_str(self.kind()),
            group => write!(f, "{}.{group}", self.kind()),
        }
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// What a reference points at, whichever way it spells the group.
///
/// ```
/// use convgen_kube::{GroupKind, Reference};
/// use serde_json::json;
///
/// let old = json!({"apiVersion": "infra.example.com/v1alpha3", "kind": "Vm", "name": "a"});
/// let new = json!({"apiGroup": "infra.example.com", "kind": "Vm", "name": "a"});
/// assert_eq!(Reference::read(&old), Reference::read(&new));
///
/// let vm = GroupKind::new("infra.example.com", "Vm");
/// assert!(Reference::read(&old).is_some_and(|reference| reference.points_at(&vm)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    group_kind: GroupKind,
    name: String,
    namespace: Option<String>,
}

impl Reference {
    /// Reads any type that serializes with `kind`, `name` and optionally `namespace`, such as an
    /// `ObjectReference`, an `OwnerReference` or a generated one, or an `Option` of it.
    ///
    /// The group is the first of `apiGroup`, `group` and `apiVersion` that is not empty, and
    /// otherwise the core group. A value with no kind or no name points at nothing: `None`.
    pub fn read(reference: &(impl Serialize + ?Sized)) -> Option<Self> {
        let json = serde_json::to_value(reference).ok()?;
        let text = |key: &str| json[key].as_str().filter(|text| !text.is_empty());
        let group = text("apiGroup")
            .or_else(|| text("group"))
            .or_else(|| text("apiVersion").map(group_of));
        Some(Self {
            group_kind: GroupKind::new(group.unwrap_or_default(), text("kind")?),
            name: text("name")?.to_owned(),
            namespace: text("namespace").map(str::to_owned),
        })
    }

    /// Whether the target is of this group and kind, in whatever version.
    #[must_use]
    pub fn points_at(&self, group_kind: &GroupKind) -> bool {
        self.group_kind == *group_kind
    }

    /// The target's group and kind.
    #[must_use]
    pub fn group_kind(&self) -> &GroupKind {
        &self.group_kind
    }

    /// The target's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The target's namespace, if the reference names one.
    #[must_use]
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{GroupKind, Reference};

    fn target(mut reference: Value) -> String {
        reference["kind"] = json!("Thing");
        reference["name"] = json!("a");
        let reference = Reference::read(&reference).unwrap();
        reference.group_kind().to_string()
    }

    #[test]
    fn the_version_is_ignored() {
        for reference in [
            json!({"apiVersion": "example.com/v1alpha1"}),
            json!({"apiVersion": "example.com/v2"}),
            json!({"apiVersion": "example.com/v2", "apiGroup": ""}),
            json!({"apiGroup": "example.com"}),
            json!({"group": "example.com"}),
        ] {
            assert_eq!(target(reference), "Thing.example.com");
        }
    }

    #[test]
    fn every_spelling_of_the_core_group_is_the_same() {
        for reference in [
            json!({"apiVersion": "v1"}),
            json!({"apiVersion": "core/v1"}),
            json!({"apiVersion": ""}),
            json!({"apiGroup": ""}),
            json!({"apiGroup": null}),
            json!({"group": "core"}),
            json!({}),
        ] {
            assert_eq!(target(reference), "Thing");
        }
    }

    #[test]
    fn both_group_and_kind_must_match() {
        let reference = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "a"});
        let reference = Reference::read(&reference).unwrap();
        assert!(reference.points_at(&GroupKind::new("apps", "Deployment")));
        assert!(!reference.points_at(&GroupKind::new("extensions", "Deployment")));
        assert!(!reference.points_at(&GroupKind::new("", "Deployment")));
        assert!(!reference.points_at(&GroupKind::new("apps", "StatefulSet")));
    }

    #[test]
    fn an_unset_reference_points_at_nothing() {
        for unset in [
            json!(null),
            json!("text"),
            json!({"kind": "Thing"}),
            json!({"kind": "Thing", "name": ""}),
            json!({"name": "a"}),
        ] {
            assert_eq!(Reference::read(&unset), None);
        }
    }

    #[test]
    fn an_empty_namespace_is_none() {
        let read = |namespace| {
            Reference::read(&json!({"kind": "Thing", "name": "a", "namespace": namespace})).unwrap()
        };
        assert_eq!(read("prod").namespace(), Some("prod"));
        assert_eq!(read("").namespace(), None);
    }
}
