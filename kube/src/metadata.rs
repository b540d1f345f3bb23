use serde_json::Value;

/// An object's metadata, from which its [scope](crate::Kind::scope) is built.
#[derive(Clone, Copy, Debug)]
pub struct Metadata<'a>(pub(crate) &'a Value);

impl<'a> Metadata<'a> {
    /// The object's name.
    #[must_use]
    pub fn name(&self) -> Option<&'a str> {
        self.0["name"].as_str()
    }
    /// The object's namespace.
    #[must_use]
    pub fn namespace(&self) -> Option<&'a str> {
        self.0["namespace"].as_str()
    }
    /// One label's value.
    #[must_use]
    pub fn label(&self, key: &str) -> Option<&'a str> {
        self.0["labels"][key].as_str()
    }
    /// One annotation's value.
    #[must_use]
    pub fn annotation(&self, key: &str) -> Option<&'a str> {
        self.0["annotations"][key].as_str()
    }
}
