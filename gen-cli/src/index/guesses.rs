//! Names that no source declares: those that macros make, and the standard library's.

use quote::ToTokens;

use super::modules::Visibility;
use super::names::Route;
use super::{Index, ItemId, ItemKind, ModuleId, Target};

/// How readily a name that no item declares is put down to a macro.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guess {
    Never,
    /// In a module whose macros mention the name.
    Mentioned,
    /// In a module that calls any macro.
    Anywhere,
}

impl Index<'_> {
    /// The item that stands for whatever a macro declares under `name` in `module`.
    pub fn macro_made(&mut self, module: ModuleId, name: &str) -> ItemId {
        if let Some(&known) = self.names.macro_made.get(&(module, name.to_owned())) {
            return known;
        }
        let id = self.add_item(module, name, ItemKind::Opaque);
        self.names.macro_made.insert((module, name.to_owned()), id);
        self.add_route(
            Target::Item(id),
            Route {
                module,
                name: name.to_owned(),
                visibility: Visibility::Public,
            },
        );
        id
    }

    pub(super) fn may_make(&mut self, module: ModuleId, name: &str, guess: Guess) -> bool {
        let contents = self.contents(module);
        let mentions = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == name)
        };
        // A derive names what it adds in an attribute, or after its type: `SpecBuilder`.
        let derives = |&id: &ItemId| match &self.items[id].kind {
            ItemKind::Type(item) => item
                .syntax
                .attrs
                .iter()
                .filter(|attr| !attr.path().is_ident("convert") && !attr.path().is_ident("kube"))
                .any(|attr| {
                    mentions(&attr.to_token_stream().to_string())
                        || (guess == Guess::Anywhere && name.starts_with(&self.items[id].name))
                }),
            _ => false,
        };
        match guess {
            Guess::Never => false,
            Guess::Mentioned => contents.macro_calls.iter().any(|call| mentions(call)),
            Guess::Anywhere => {
                !contents.macro_calls.is_empty() || contents.types.iter().any(derives)
            }
        }
    }
}

pub fn prelude(name: &str) -> Option<Target> {
    const PRIMITIVES: [&str; 17] = [
        "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8",
        "u16", "u32", "u64", "u128", "usize",
    ];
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
    Some(Target::Std(format!("{module}::{name}").into()))
}

/// The standard library's source may not be installed, so a glob from it is taken at its word last.
pub fn is_in_std(module: &str, name: &str, guess: Guess) -> bool {
    let is_collection = matches!(
        name,
        "BTreeMap" | "BTreeSet" | "HashMap" | "HashSet" | "VecDeque"
    );
    (module == "collections" && is_collection) || guess == Guess::Anywhere
}
