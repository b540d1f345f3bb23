//! Types from a piece of Rust. `Old` is the own type and `New` its peer.

use std::collections::HashMap;

use convgen_engine::attributes;
use convgen_engine::model::{
    Body, Container, Definition, Field, Head, JsonKeys, Record, Style, Ty, Variant,
};
use convgen_engine::pairing::{self, Input, Opening, TypeLookup, TypePairing};
use convgen_engine::problem::{Problem, Problems};
use convgen_engine::rules::Rules;
use convgen_engine::side::Pair;
use convgen_engine::syntax::{FieldPath, Place, field_name};
use proc_macro2::Span;

pub struct Types(HashMap<String, syn::DeriveInput>);

/// Pairs `Old` with `New`. Returns the messages too.
pub fn pair(source: &str) -> (TypePairing, Vec<String>) {
    let file: syn::File = syn::parse_str(source).unwrap();
    let items = file.items.iter().map(|item| syn::parse_quote!(#item));
    let mut types = Types(
        items
            .map(|item: syn::DeriveInput| (item.ident.to_string(), item))
            .collect(),
    );
    let names = Pair {
        own: "Old",
        peer: "New",
    };
    let input = Input {
        types: &names.map(|name| named(name)),
        names: names.map(|name| (*name).to_owned()),
        own: &types.definition(&named("Old")).unwrap(),
        peer: Some(&types.definition(&named("New")).unwrap()),
        rules: &types.rules(&named("Old")).members,
    };
    let mut problems = Problems::default();
    let pairing = pairing::pair(&input, &mut types, &mut problems);
    (pairing, messages(&problems))
}

pub fn messages(problems: &Problems) -> Vec<String> {
    problems
        .as_slice()
        .iter()
        .map(|problem| problem.message.clone())
        .collect()
}

impl Types {
    fn item(&self, ty: &Ty) -> Option<&syn::DeriveInput> {
        let Head::Std(name) = &ty.head else {
            return None;
        };
        self.0.get(&**name)
    }

    fn definition(&self, ty: &Ty) -> Option<Definition> {
        let item = self.item(ty)?;
        let body = match &item.data {
            syn::Data::Struct(data) => Body::Struct(record(&data.fields)),
            syn::Data::Enum(data) => Body::Enum {
                variants: data.variants.iter().map(variant).collect(),
                non_exhaustive: false,
            },
            syn::Data::Union(_) => return None,
        };
        let name = place().with(item.ident.to_string());
        Some(Definition { name, body })
    }

    fn rules(&self, ty: &Ty) -> Rules {
        let mut problems = Problems::default();
        let attributes = attributes::read(self.item(ty).unwrap(), 0, &mut problems);
        let rules = attributes.section(None, &mut problems).rules;
        assert_eq!(messages(&problems), [""; 0]);
        rules
    }

    fn open(&self, path: &FieldPath, field: &Field) -> Result<Opening, Box<Problem>> {
        let ty = field.ty.without_wrappers();
        let Some(Body::Struct(record)) = self.definition(ty).map(|definition| definition.body)
        else {
            return Err(Problem::new(format!("`{path}` is no struct")).into());
        };
        Ok(Opening {
            ty: ty.clone(),
            record,
            rules: self.rules(ty).members,
        })
    }
}

impl TypeLookup for Types {
    fn peer_type(&mut self, path: &FieldPath) -> Option<Ty> {
        let mut ty = named("New");
        for name in path.iter() {
            ty = self
                .definition(ty.without_wrappers())?
                .record()?
                .field(name)?
                .ty
                .clone();
        }
        Some(ty)
    }

    fn open_own(
        &mut self,
        path: &FieldPath,
        field: &Field,
        _: Option<&Ty>,
    ) -> Result<Opening, Box<Problem>> {
        self.open(path, field)
    }

    fn open_peer(
        &mut self,
        path: &FieldPath,
        field: &Field,
        _: Record,
    ) -> Result<Opening, Box<Problem>> {
        self.open(path, field)
    }
}

fn place() -> Place {
    Place::token(0, Span::call_site())
}

fn named(name: &str) -> Ty {
    Ty::from(Head::Std(name.into()))
}

fn ty(written: &syn::Type) -> Ty {
    let syn::Type::Path(path) = written else {
        panic!("only paths are read");
    };
    let last = path.path.segments.last().unwrap();
    let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return named(&last.ident.to_string());
    };
    let container = Container::named(&last.ident.to_string()).unwrap();
    let args = arguments
        .args
        .iter()
        .map(|argument| ty(&syn::parse_quote!(#argument)));
    Ty::new(Head::Container(container), args.collect::<Vec<_>>())
}

fn variant(variant: &syn::Variant) -> Variant {
    Variant {
        name: place().with(variant.ident.to_string()),
        record: record(&variant.fields),
    }
}

fn record(declared: &syn::Fields) -> Record {
    let fields = declared.iter().enumerate().map(|(position, field)| Field {
        name: place().with(field_name(field, position)),
        ty: ty(&field.ty),
        json_keys: JsonKeys::Unknown,
        visible: true,
    });
    Record {
        fields: fields.collect(),
        style: Style::of(declared),
        non_exhaustive: false,
    }
}
