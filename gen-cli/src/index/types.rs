//! Turns written types into resolved ones, and back.

use std::rc::Rc;

use convgen_engine::model::{Container, Head, Ty};
use convgen_engine::problem::Problem;
use convgen_engine::syntax::{Place, ident};
use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;

use super::{Index, ItemId, ItemKind, ModuleId, Target};

/// Parts of one type, once aliases are expanded and arguments filled in.
const MAX_PARTS: usize = 256;

/// Where a type is written.
#[derive(Clone)]
pub struct Site {
    pub module: ModuleId,
    pub file: usize,
    /// The place to report in place of the tokens', for Rust inside a TOML string.
    pub place: Option<Place>,
    /// What `Self` and the generic parameters stand for.
    pub parameters: Vec<(String, Ty)>,
}

impl Site {
    pub fn in_file(module: ModuleId, file: usize) -> Self {
        Self {
            module,
            file,
            place: None,
            parameters: Vec::new(),
        }
    }

    pub fn in_config(module: ModuleId, place: Place) -> Self {
        Self {
            place: Some(place),
            ..Self::in_file(module, place.file)
        }
    }

    fn place_of(&self, syntax: &impl Spanned) -> Place {
        self.place
            .unwrap_or_else(|| Place::token(self.file, syntax.span()))
    }

    fn parameter(&self, name: &impl ToString) -> Option<Ty> {
        let name = name.to_string();
        self.parameters
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, ty)| ty.clone())
    }
}

fn parameter_name(parameter: &syn::GenericParam) -> String {
    match parameter {
        syn::GenericParam::Type(parameter) => parameter.ident.to_string(),
        syn::GenericParam::Const(parameter) => parameter.ident.to_string(),
        syn::GenericParam::Lifetime(parameter) => parameter.lifetime.to_string(),
    }
}

fn form(template: impl Into<Rc<str>>, args: Vec<Ty>) -> Ty {
    Ty::new(Head::Form(template.into()), args)
}

/// Syntax that is compared as text, unless it is a generic parameter.
fn verbatim(site: &Site, syntax: &impl ToTokens) -> Ty {
    let text = syntax.to_token_stream().to_string();
    site.parameter(&text)
        .unwrap_or_else(|| form(text.replace('$', ""), Vec::new()))
}

/// A scope may borrow, and is the same scope whatever its lifetimes are called.
pub fn with_elided_lifetimes(scope: &Ty) -> Ty {
    match &scope.head {
        Head::Param(name) | Head::Form(name) if name.starts_with('\'') && &**name != "'static" => {
            form("'_", Vec::new())
        }
        head => Ty::new(
            head.clone(),
            scope
                .args
                .iter()
                .map(with_elided_lifetimes)
                .collect::<Vec<Ty>>(),
        ),
    }
}

impl Index<'_> {
    pub fn lower_scope(&mut self, site: &Site, written: &syn::Type) -> Ty {
        with_elided_lifetimes(&self.lower(site, written))
    }

    /// The resolved type. One that cannot be is reported, and is `Unseen`.
    pub fn lower(&mut self, site: &Site, written: &syn::Type) -> Ty {
        let lowered = match written {
            syn::Type::Paren(inner) => Ok(self.lower(site, &inner.elem)),
            syn::Type::Path(path) if path.qself.is_none() => self.lower_path(site, &path.path),
            syn::Type::Tuple(tuple) => {
                let comma = if tuple.elems.len() == 1 { "," } else { "" };
                let template = format!("({}{comma})", vec!["$"; tuple.elems.len()].join(", "));
                Ok(form(
                    template,
                    tuple
                        .elems
                        .iter()
                        .map(|element| self.lower(site, element))
                        .collect(),
                ))
            }
            syn::Type::Array(array) => Ok(form(
                "[$; $]",
                vec![self.lower(site, &array.elem), verbatim(site, &array.len)],
            )),
            syn::Type::Slice(slice) => Ok(form("[$]", vec![self.lower(site, &slice.elem)])),
            syn::Type::Reference(reference) if reference.mutability.is_none() => Ok(form(
                "&$ $",
                vec![
                    verbatim(site, &reference.lifetime),
                    self.lower(site, &reference.elem),
                ],
            )),
            other => Ok(verbatim(site, other)),
        };
        let bounded = lowered.and_then(|ty| {
            let mut parts = 0..MAX_PARTS;
            // What holds a type whose error is reported needs no error of its own.
            if ty.args.iter().any(|arg| arg.head == Head::Unseen) {
                return Ok(Ty::plain(Head::Unseen));
            }
            if !ty.any(&mut |_| parts.next().is_none()) {
                return Ok(ty);
            }
            let problem = Problem::at(
                site.place_of(written),
                format!("this type has more than {MAX_PARTS} parts"),
            );
            Err(problem
                .help("a generic type that holds a larger instance of itself needs a hook")
                .into())
        });
        self.problems
            .ok(bounded)
            .unwrap_or_else(|| Ty::plain(Head::Unseen))
    }

    fn lower_path(&mut self, site: &Site, path: &syn::Path) -> Result<Ty, Box<Problem>> {
        if let Some(parameter) = path
            .segments
            .first()
            .and_then(|first| site.parameter(&first.ident))
        {
            return Ok(if path.segments.len() == 1 {
                parameter
            } else {
                verbatim(site, path)
            });
        }
        let args = self.lower_arguments(site, path);
        let place = site.place.unwrap_or_else(|| {
            Place::token(
                site.file,
                path.segments
                    .last()
                    .map_or_else(Span::call_site, |last| last.ident.span()),
            )
        });
        match self.resolve(site.module, path, place)? {
            Target::Std(path) => Ok(Ty::new(std_head(&path), args)),
            Target::Item(item) => self.instantiate(item, args, place),
            Target::Module(_) => {
                Err(Problem::at(place, "this is a module, where a type is expected").into())
            }
        }
    }

    pub(super) fn lower_arguments(&mut self, site: &Site, path: &syn::Path) -> Vec<Ty> {
        let Some(syn::PathArguments::AngleBracketed(list)) =
            path.segments.last().map(|last| &last.arguments)
        else {
            return Vec::new();
        };
        let lower = |argument: &syn::GenericArgument| match argument {
            syn::GenericArgument::Type(ty) => self.lower(site, ty),
            other => verbatim(site, other),
        };
        list.args.iter().map(lower).collect()
    }

    /// The type that an item is without arguments, unless it needs some.
    pub fn instantiate_plainly(&mut self, item: ItemId) -> Option<Ty> {
        let ty = self
            .instantiate(item, Vec::new(), Place::token(0, Span::call_site()))
            .ok()?;
        (!ty.any(&mut |head| matches!(head, Head::Param(_)))).then_some(ty)
    }

    /// The item with these arguments and its defaults. An alias gives what it stands for.
    fn instantiate(
        &mut self,
        item: ItemId,
        args: Vec<Ty>,
        place: Place,
    ) -> Result<Ty, Box<Problem>> {
        if self.aliases_in_progress.len() >= MAX_PARTS {
            let message = format!("this type passes through more than {MAX_PARTS} aliases");
            return Err(Problem::at(place, message).into());
        }
        if !self.aliases_in_progress.insert(item) {
            let problem = Problem::at(
                place,
                format!(
                    "the type `{}` is defined in terms of itself",
                    self.items[item].name
                ),
            );
            return Err(problem
                .help("break the cycle of aliases with a struct or an enum")
                .into());
        }
        let module = self.items[item].module;
        let ty = match self.items[item].kind.clone() {
            ItemKind::Alias(alias, file) => {
                let key = (item, args);
                self.aliases.get(&key).cloned().unwrap_or_else(|| {
                    let site = self.bind(Site::in_file(module, file), &alias.generics, &key.1);
                    let ty = self.lower(&site, &alias.ty);
                    self.aliases.insert(key, ty.clone());
                    ty
                })
            }
            ItemKind::Type(declared) => {
                let site = self.bind(
                    Site::in_file(module, declared.file),
                    &declared.syntax.generics,
                    &args,
                );
                Ty::new(
                    Head::Item(item),
                    site.parameters
                        .into_iter()
                        .map(|(_, ty)| ty)
                        .collect::<Vec<Ty>>(),
                )
            }
            ItemKind::Opaque => Ty::new(Head::Item(item), args),
        };
        self.aliases_in_progress.remove(&item);
        Ok(ty)
    }

    /// Gives each generic parameter its argument, or its default. One with neither stays a parameter.
    pub(super) fn bind(&mut self, mut site: Site, generics: &syn::Generics, args: &[Ty]) -> Site {
        for (position, parameter) in generics.params.iter().enumerate() {
            let name = parameter_name(parameter);
            let ty = match (args.get(position), parameter) {
                (Some(given), _) => given.clone(),
                (
                    None,
                    syn::GenericParam::Type(syn::TypeParam {
                        default: Some((_, default)),
                        ..
                    }),
                ) => self.lower(&site, default),
                (None, _) => Ty::plain(Head::Param(name.as_str().into())),
            };
            site.parameters.push((name, ty));
        }
        site
    }

    /// The type as Rust, with `name` deciding how each item's path is written.
    pub fn spell(&mut self, ty: &Ty, name: &mut dyn FnMut(&mut Self, &Target) -> String) -> String {
        let args: Vec<String> = ty.args.iter().map(|arg| self.spell(arg, name)).collect();
        let head = match &ty.head {
            Head::Form(template) => {
                return template
                    .split('$')
                    .zip(args.iter().map(String::as_str).chain([""]))
                    .flat_map(<[&str; 2]>::from)
                    .collect();
            }
            Head::Container(container @ (Container::Option | Container::Box | Container::Vec)) => {
                format!("{container:?}")
            }
            Head::Container(container) => name(
                self,
                &Target::Std(format!("collections::{container:?}").into()),
            ),
            Head::Std(path) => match path.split_once("::") {
                Some(("primitive" | "string" | "result", name)) => name.to_owned(),
                _ => name(self, &Target::Std(Rc::clone(path))),
            },
            Head::Item(item) => name(self, &Target::Item(*item)),
            Head::Param(parameter) => parameter.to_string(),
            Head::Written(_) | Head::Unseen => "_".to_owned(),
        };
        if args.is_empty() {
            head
        } else {
            format!("{head}<{}>", args.join(", "))
        }
    }

    /// The type as a user of the output's crate would write it.
    pub fn type_name(&mut self, ty: &Ty) -> String {
        self.spell(ty, &mut |index, target| {
            index
                .path_to(target)
                .map_or_else(|| index.canonical_name(target), |path| joined(&path))
        })
    }
}

/// A path as Rust, with `r#` where it is needed.
pub fn joined(path: &[String]) -> String {
    path.iter()
        .map(|name| ident(name, Span::call_site()).to_string())
        .collect::<Vec<String>>()
        .join("::")
}

/// The standard library offers some types under two paths, which differ only in the middle.
fn std_head(path: &str) -> Head {
    let (first, last) = (
        path.split("::").next().unwrap_or(path),
        path.rsplit("::").next().unwrap_or(path),
    );
    Container::named(last).map_or_else(
        || {
            Head::Std(if first == "collections" {
                format!("{first}::{last}").into()
            } else {
                path.into()
            })
        },
        Head::Container,
    )
}
