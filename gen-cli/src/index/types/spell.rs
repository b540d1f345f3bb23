//! Writes a `Ty` as Rust again.

use std::rc::Rc;

use convgen_engine::model::{Container, Head};

use crate::index::modules::Target;

/// A type, from its head and its spelled arguments. `path_of` spells what is not in the prelude.
pub fn spell_head(head: &Head, args: &[String], path_of: impl FnOnce(&Target) -> String) -> String {
    let name = match head {
        Head::Compound(template) => return filled_in(template, args),
        Head::Container(container @ (Container::Option | Container::Box | Container::Vec)) => {
            format!("{container:?}")
        }
        Head::Container(container) => {
            path_of(&Target::Std(format!("collections::{container:?}").into()))
        }
        Head::Std(path) => match path.split_once("::") {
            Some(("primitive" | "string" | "result", name)) => name.to_owned(),
            _ => path_of(&Target::Std(Rc::clone(path))),
        },
        Head::Item(item) => path_of(&Target::Item(*item)),
        Head::Param(parameter) => parameter.to_string(),
        Head::Written(_) | Head::Unknown => "_".to_owned(),
    };
    if args.is_empty() {
        name
    } else {
        format!("{name}<{}>", args.join(", "))
    }
}

/// The template with an argument in place of each `$`.
fn filled_in(template: &str, args: &[String]) -> String {
    let mut text = String::new();
    for (position, piece) in template.split('$').enumerate() {
        text.push_str(piece);
        text.push_str(args.get(position).map_or("", String::as_str));
    }
    text
}
