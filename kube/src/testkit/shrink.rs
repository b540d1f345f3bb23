//! Makes an object as small as it can be while it still shows a fault.

use serde_json::{Value, json};

use super::path::{Path, Pattern};

/// `still_shows` last returned true for the result, unless that is the object as it came.
pub(super) fn shrink(
    mut object: Value,
    keep: &[Pattern],
    mut still_shows: impl FnMut(&Value) -> bool,
) -> Value {
    let labels_and_annotations =
        ["labels", "annotations"].map(|key| Path::default().key("metadata").key(key));
    let removable = |object: &Value| {
        let mut paths = Path::body_of(object);
        paths.extend(labels_and_annotations.clone());
        paths.retain(|path| !path.is_any_of(keep));
        paths
    };
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        let mut paths = removable(&object);
        let mut next = 0;
        while let Some(path) = paths.get(next) {
            if let Some(smaller) = path.with(&object, None).filter(&mut still_shows) {
                object = smaller;
                paths = removable(&object);
                has_shrunk = true;
            } else {
                next += 1;
            }
        }
    }
    for path in Path::body_of(&object) {
        let simplest = match path.get(&object) {
            Some(Value::String(text)) if text.len() > 1 => json!("a"),
            Some(Value::Number(number)) if number.as_u64().is_none_or(|number| number > 1) => {
                json!(1)
            }
            _ => continue,
        };
        object = path
            .with(&object, Some(simplest))
            .filter(&mut still_shows)
            .unwrap_or(object);
    }
    object
}
