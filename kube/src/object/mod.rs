//! A Kubernetes object, split into what passes through and what is converted.

mod metadata;
mod reference;

use bumpalo::Bump;

pub use metadata::Metadata;
pub use reference::{GroupKind, Reference};

use crate::json::{ENVELOPE, Json, write_string};
use crate::{ConvertError, ErrorKind};

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub(crate) api_version: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) metadata: Option<Json<'a>>,
    /// Everything else, such as `spec` and `status`.
    pub(crate) body: Json<'a>,
}

impl<'a> Object<'a> {
    pub(crate) fn split(json: Json<'a>, arena: &'a Bump) -> Result<Self, ConvertError> {
        let (Some(api_version), Some(kind)) = (json.get_str("apiVersion"), json.get_str("kind"))
        else {
            return Err(ConvertError::new(
                ErrorKind::Malformed,
                "expected a JSON object with `apiVersion` and `kind`",
            ));
        };
        let body = json
            .members()
            .iter()
            .copied()
            .filter(|(key, _)| !ENVELOPE.contains(key));
        let object = Self {
            api_version,
            kind,
            metadata: json.get("metadata").filter(|metadata| !metadata.is_null()),
            body: Json::object_of(body, arena),
        };
        for (path, value) in [
            ("metadata", object.metadata),
            ("metadata.annotations", object.annotations()),
        ] {
            if value.is_some_and(|value| !value.is_object()) {
                let error = ConvertError::new(ErrorKind::Malformed, "expected an object");
                return Err(ConvertError {
                    path: path.to_owned(),
                    ..error.of(&object)
                });
            }
        }
        Ok(object)
    }

    pub(crate) fn meta(&self) -> Metadata<'a> {
        Metadata(self.metadata.unwrap_or(Json::EMPTY))
    }

    pub(crate) fn annotations(&self) -> Option<Json<'a>> {
        self.metadata?
            .get("annotations")
            .filter(|annotations| !annotations.is_null())
    }

    pub(crate) fn set_annotations(&mut self, annotations: Option<Json<'a>>, arena: &'a Bump) {
        self.metadata = Some(self.meta().0.with("annotations", annotations, arena));
    }

    /// Removes an annotation, and `annotations` itself if it was the last.
    pub(crate) fn take_annotation(&mut self, key: &'a str, arena: &'a Bump) -> Option<Json<'a>> {
        let annotations = self.annotations()?;
        let value = annotations.get(key)?;
        let rest = annotations.with(key, None, arena);
        self.set_annotations((rest != Json::EMPTY).then_some(rest), arena);
        Some(value)
    }

    /// `Machine prod/web-0`. An API server has not always checked these, so they are escaped.
    pub(crate) fn describe(&self) -> String {
        let (kind, meta) = (self.kind.escape_debug(), self.meta());
        let name = meta.name().or_else(|| meta.0.get_str("generateName"));
        match (
            meta.namespace().filter(|namespace| !namespace.is_empty()),
            name,
        ) {
            (Some(namespace), Some(name)) => format!(
                "{kind} {}/{}",
                namespace.escape_debug(),
                name.escape_debug()
            ),
            (None, Some(name)) => format!("{kind} {}", name.escape_debug()),
            (_, None) => format!("{kind} without a name"),
        }
    }

    pub(crate) fn write(&self, out: &mut String) {
        out.push_str(r#"{"apiVersion":"#);
        write_string(self.api_version, out);
        out.push_str(r#","kind":"#);
        write_string(self.kind, out);
        let metadata = self.metadata.map(|metadata| ("metadata", metadata));
        for (key, value) in metadata.iter().chain(self.body.members()) {
            out.push(',');
            write_string(key, out);
            out.push(':');
            value.write(out);
        }
        out.push('}');
    }
}

/// The group and the version. The core group has no name.
pub(crate) fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}
