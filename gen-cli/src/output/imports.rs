//! Short names for the output, and the `use` lines that they need.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use convgen_engine::emit::Namer;
use convgen_engine::model::{Head, Ty};
use convgen_engine::problem::Problem;
use convgen_engine::syntax::Code;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::index::{DECLARED_SCOPE, Index, ModuleId, Target, joined};

/// What generated code and users' expressions take from the prelude or from convgen.
const RESERVED: [&str; 21] = [
    "Absence",
    "Adapter",
    "At",
    "AutoConvertFrom",
    "Box",
    "ConvertFrom",
    "Default",
    "Err",
    "Error",
    "None",
    "Ok",
    "Option",
    "Result",
    "S",
    DECLARED_SCOPE,
    "Some",
    "String",
    "Vec",
    "convert",
    "convert_in",
    "each",
];

pub struct Imports<'a, 'w> {
    index: &'a mut Index<'w>,
    names: Names,
    declared_scope: Ty,
    pub uses_declared_scope: bool,
    spelled: HashMap<Ty, TokenStream>,
}

struct Names {
    runtime: String,
    /// The versions' modules, which are imported in place of their many types.
    versions: Vec<Rc<[String]>>,
    dependencies: Vec<String>,
    /// The module that each imported name comes from.
    imported: BTreeMap<String, Vec<String>>,
}

impl<'a, 'w> Imports<'a, 'w> {
    pub fn new(
        index: &'a mut Index<'w>,
        output: ModuleId,
        versions: impl Iterator<Item = ModuleId>,
        declared_scope: Ty,
    ) -> Self {
        let krate = index.crate_of_module(output);
        let mut versions: Vec<Rc<[String]>> = versions
            .filter_map(|module| index.path_to(&Target::Module(module)))
            .collect();
        versions.sort_by_key(|path| std::cmp::Reverse(path.len()));
        let names = Names {
            runtime: index
                .workspace
                .runtime_of(krate)
                .map_or("convgen", |(name, _)| name)
                .to_owned(),
            versions,
            dependencies: index.workspace.crates[krate]
                .dependencies
                .keys()
                .cloned()
                .collect(),
            imported: BTreeMap::new(),
        };
        Self {
            index,
            names,
            declared_scope,
            uses_declared_scope: false,
            spelled: HashMap::new(),
        }
    }

    pub fn report(&mut self, problem: Problem) {
        self.index.problems.push(problem);
    }

    /// The `use` lines: the standard library's, other crates', and this crate's.
    pub fn lines(&self) -> String {
        let mut by_module: BTreeMap<(u8, &[String]), Vec<String>> = BTreeMap::new();
        for (name, module) in &self.names.imported {
            let group = match module[0].as_str() {
                "std" => 0,
                "crate" => 2,
                _ => 1,
            };
            by_module
                .entry((group, module))
                .or_default()
                .push(joined(std::slice::from_ref(name)));
        }
        let mut last_group = None;
        let line = |((group, module), names): ((u8, &[String]), Vec<String>)| {
            let gap = if last_group.replace(group) == Some(group) {
                ""
            } else {
                "\n"
            };
            let names = if names.len() == 1 {
                names.concat()
            } else {
                format!("{{{}}}", names.join(", "))
            };
            format!("{gap}use {}::{names};\n", joined(module))
        };
        by_module.into_iter().map(line).collect()
    }
}

impl Names {
    fn shorten(&mut self, path: &[String]) -> String {
        let version = self
            .versions
            .iter()
            .find(|version| path.starts_with(version) && version.len() < path.len());
        let has_namesake = |version: &[String]| {
            self.versions
                .iter()
                .any(|other| other.last() == version.last() && **other != *version)
        };
        let length = match version {
            Some(version) if has_namesake(version) => return joined(path),
            Some(version) => version.len(),
            None if path.len() == 2 && path[0] != "crate" => return joined(path),
            None => path.len(),
        };
        let (module, name) = (&path[..length - 1], &path[length - 1]);
        let is_version =
            |other: &Rc<[String]>| other.last() == Some(name) && **other != path[..length];
        if module.is_empty()
            || RESERVED.contains(&name.as_str())
            || self.dependencies.contains(name)
            || self.versions.iter().any(is_version)
        {
            return joined(path);
        }
        let source = self
            .imported
            .entry(name.clone())
            .or_insert_with(|| module.to_vec());
        joined(if source == module {
            &path[length - 1..]
        } else {
            path
        })
    }
}

impl Namer for Imports<'_, '_> {
    fn ty(&mut self, ty: &Ty) -> TokenStream {
        if *ty == self.declared_scope {
            return self.declared_scope();
        }
        if let Some(known) = self.spelled.get(ty) {
            return known.clone();
        }
        let text = self.index.spell(ty, &mut |index, target| {
            index.path_to(target).map_or_else(
                || unreachable(index, target),
                |path| self.names.shorten(&path),
            )
        });
        self.spelled
            .entry(ty.clone())
            .or_insert(text.parse().unwrap_or_default())
            .clone()
    }

    fn constructor(&mut self, ty: &Ty) -> TokenStream {
        self.ty(&Ty::plain(ty.head.clone()))
    }

    fn adapter(&mut self, adapter: &Code) -> TokenStream {
        match syn::parse2::<syn::Path>(adapter.to_token_stream()) {
            Ok(path)
                if path.leading_colon.is_none()
                    && path
                        .segments
                        .iter()
                        .all(|segment| segment.arguments.is_none()) =>
            {
                let names: Vec<String> = path
                    .segments
                    .iter()
                    .map(|segment| syn::ext::IdentExt::unraw(&segment.ident).to_string())
                    .collect();
                self.names.shorten(&names).parse().unwrap_or_default()
            }
            _ => quote!(<#adapter>),
        }
    }

    fn runtime(&mut self, name: &str) -> TokenStream {
        if !self.names.imported.contains_key(name) {
            self.names
                .imported
                .insert(name.to_owned(), vec![self.names.runtime.clone()]);
        }
        quote::format_ident!("{name}").into_token_stream()
    }

    fn declared_scope(&mut self) -> TokenStream {
        self.uses_declared_scope = true;
        quote::format_ident!("{DECLARED_SCOPE}").into_token_stream()
    }
}

/// Reports an item that the output has no path to.
fn unreachable(index: &mut Index<'_>, target: &Target) -> String {
    let ty = Ty::plain(if let Target::Item(item) = target {
        Head::Item(*item)
    } else {
        Head::Unseen
    });
    let mut problem = Problem::new(format!(
        "the output has no path to `{}`",
        index.canonical_name(target)
    ));
    problem.place = index.type_item(&ty).map(|item| item.place());
    let (crates, local) = (&index.workspace.crates, index.viewing_crate());
    let is_indirect = |krate: &usize| {
        *krate != local
            && !crates[local]
                .dependencies
                .values()
                .any(|known| known == krate)
    };
    let help = match index
        .crate_of(&ty)
        .filter(is_indirect)
        .map(|krate| &crates[krate])
    {
        Some(krate) => format!(
            "add `{}` {} to `[dependencies]`",
            krate.package, krate.version
        ),
        None => "make its module public, or re-export it".to_owned(),
    };
    index.problems.push(problem.help(help));
    "Unreachable".to_owned()
}
