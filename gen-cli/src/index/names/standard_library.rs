//! What is known about the standard library, whose source may not be installed.

use crate::index::modules::Target;

const PRIMITIVES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

const COLLECTIONS: [&str; 5] = ["BTreeMap", "BTreeSet", "HashMap", "HashSet", "VecDeque"];

/// The root of `std`, `core` or `alloc`, which are treated as one crate.
pub fn crate_named(name: &str) -> Option<Target> {
    matches!(name, "std" | "core" | "alloc").then(|| Target::Std("".into()))
}

/// A type or a trait that needs no import.
pub fn prelude(name: &str) -> Option<Target> {
    let module = match name {
        "Option" => "option",
        "Result" => "result",
        "Vec" => "vec",
        "Box" => "boxed",
        "String" => "string",
        "Default" => "default",
        _ if PRIMITIVES.contains(&name) => "primitive",
        _ => return None,
    };
    Some(member(module, name))
}

/// `module::name`, whether or not it exists.
pub fn member(module: &str, name: &str) -> Target {
    if module.is_empty() {
        Target::Std(name.into())
    } else {
        Target::Std(format!("{module}::{name}").into())
    }
}

/// Whether `module::name` is known to exist.
pub fn is_known(module: &str, name: &str) -> bool {
    module == "collections" && COLLECTIONS.contains(&name)
}
