//! A struct or an enum as the engine's model.

use std::rc::Rc;

use convgen_engine::model::{Body, Container, Definition, Field, Head, Record, Style, Ty, Variant};
use convgen_engine::problem::Problem;
use convgen_engine::syntax::{Place, field_name, field_span};
use syn::ext::IdentExt;

use super::json_keys::{self, FieldKeys};
use super::syntax::attributes;
use super::{Index, Site, TypeItem};

/// Generic types can hold ever more instances of each other.
const MAX_INSTANCES: usize = 1_000;

impl Index<'_> {
    pub fn definition(&mut self, ty: &Ty) -> Option<Rc<Definition>> {
        if let Some(known) = self.definitions.get(ty) {
            return known.clone();
        }
        let item = self.type_item(ty)?;
        let instances = self.instances.entry(ty.head.clone()).or_default();
        *instances += 1;
        if *instances > MAX_INSTANCES {
            let name = &item.syntax.ident;
            let message =
                format!("the conversion reaches more than {MAX_INSTANCES} instances of `{name}`");
            let help = "a generic type that holds other instances of itself needs a hook";
            self.fatal_problems
                .push(Problem::at(item.place(), message).help(help));
            return None;
        }
        let definition = Some(Rc::new(self.define(ty, &item)));
        self.definitions.insert(ty.clone(), definition.clone());
        definition
    }

    fn define(&mut self, ty: &Ty, item: &TypeItem) -> Definition {
        let module = self.item(ty).map_or(self.viewer, |item| item.module);
        let mut site = self.bind(
            Site::in_file(module, item.file),
            &item.syntax.generics,
            &ty.args,
        );
        site.parameters.push(("Self".to_owned(), ty.clone()));
        let is_foreign = self.modules[module].krate != self.modules[self.viewer].krate;
        let is_sealed =
            |attrs: &[syn::Attribute]| is_foreign && attributes::has(attrs, "non_exhaustive");
        let name = |ident: &syn::Ident| {
            Place::token(item.file, ident.span()).with(ident.unraw().to_string())
        };
        let keys = if self.is_explaining {
            self.json_keys(module, &item.syntax)
        } else {
            FieldKeys::default()
        };
        let body = match &item.syntax.data {
            syn::Data::Enum(data) => {
                let variant = |variant: &syn::Variant| {
                    let mut record = self.record(
                        &site,
                        &variant.fields,
                        &keys,
                        Some(&variant.ident),
                        is_sealed(&variant.attrs),
                    );
                    record
                        .fields
                        .iter_mut()
                        .for_each(|field| field.visible = true);
                    Variant {
                        name: name(&variant.ident),
                        record,
                    }
                };
                Body::Enum {
                    variants: data.variants.iter().map(variant).collect(),
                    sealed: is_sealed(&item.syntax.attrs),
                }
            }
            syn::Data::Struct(data) => Body::Struct(self.record(
                &site,
                &data.fields,
                &keys,
                None,
                is_sealed(&item.syntax.attrs),
            )),
            syn::Data::Union(_) => Body::Struct(Record::default()),
        };
        Definition {
            name: name(&item.syntax.ident),
            body,
        }
    }

    fn json_keys(&mut self, module: super::ModuleId, syntax: &syn::DeriveInput) -> FieldKeys {
        let names = ("Serialize".to_owned(), syntax.ident.to_string());
        match self.contents(module).implemented.get(&names) {
            Some(body) => json_keys::handwritten(syntax, &body.source_text().unwrap_or_default()),
            None => json_keys::derived(syntax),
        }
    }

    fn record(
        &mut self,
        site: &Site,
        fields: &syn::Fields,
        keys: &FieldKeys,
        variant: Option<&syn::Ident>,
        sealed: bool,
    ) -> Record {
        let field = |(position, field): (usize, &syn::Field)| Field {
            name: Place::token(site.file, field_span(field)).with(field_name(field, position)),
            ty: self.lower(site, &field.ty),
            json_keys: keys.get(variant, &field_name(field, position)),
            visible: self.is_explaining
                || self.is_visible(self.visibility(site.module, &field.vis), self.viewer),
        };
        Record {
            fields: fields.iter().enumerate().map(field).collect(),
            style: Style::of(fields),
            sealed,
        }
    }

    /// Whether the type is known to implement `Default`.
    pub fn has_default(&mut self, ty: &Ty) -> bool {
        let itself = match &ty.head {
            Head::Container(Container::Box) => true,
            Head::Container(_) => return true,
            Head::Std(path) => {
                path.starts_with("primitive::")
                    || ["string::String", "time::Duration", "path::PathBuf"].contains(&&**path)
            }
            Head::Form(template) => template.starts_with('('),
            _ => {
                self.has_impl(ty, "Default")
                    || self.type_item(ty).is_some_and(|item| {
                        attributes::derives(&item.syntax.attrs)
                            .iter()
                            .any(|name| name == "Default")
                    })
            }
        };
        itself && ty.args.iter().all(|arg| self.has_default(arg))
    }

    /// Whether the type's own module implements a trait of this name for it by hand.
    fn has_impl(&mut self, ty: &Ty, trait_name: &str) -> bool {
        let Some((module, name)) = self.item(ty).map(|item| (item.module, item.name.clone()))
        else {
            return false;
        };
        self.contents(module)
            .implemented
            .contains_key(&(trait_name.to_owned(), name))
    }
}
