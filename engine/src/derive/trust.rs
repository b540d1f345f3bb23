//! What the derive knows: its own item as written, and what the attributes say of other types.

use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::model::{Body, Container, Definition, Field, Head, Record, Style, Ty, Variant};
use crate::pairing::{Opening, ROOT, Role, Sight, TypePairing};
use crate::problem::Problem;
use crate::rules::attributes::Section;
use crate::side::Side;
use crate::syntax::{Code, FieldPath, Place, field_name, field_span};

pub fn definition(input: &syn::DeriveInput) -> Option<Definition> {
    let name = |ident: &syn::Ident| Place::token(0, ident.span()).with(ident.unraw().to_string());
    let variant = |variant: &syn::Variant| Variant {
        name: name(&variant.ident),
        record: record(&variant.fields),
    };
    let body = match &input.data {
        syn::Data::Struct(data) => Body::Struct(record(&data.fields)),
        syn::Data::Enum(data) => Body::Enum {
            variants: data.variants.iter().map(variant).collect(),
            sealed: false,
        },
        syn::Data::Union(_) => return None,
    };
    Some(Definition {
        name: name(&input.ident),
        body,
    })
}

fn record(fields: &syn::Fields) -> Record {
    let field = |(position, field)| {
        Field::trusted(
            &field_name(field, position),
            Place::token(0, field_span(field)),
            as_written(&field.ty),
        )
    };
    Record {
        fields: fields.iter().enumerate().map(field).collect(),
        style: Style::Braces,
        sealed: false,
    }
}

/// The type by its looks. This only sizes the search; rustc decides what the type is.
fn as_written(ty: &syn::Type) -> Ty {
    const LEAVES: [&str; 13] = [
        "String", "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32",
        "u64",
    ];
    match container(ty) {
        Some((container, args)) => Ty::new(
            Head::Container(container),
            args.into_iter().map(as_written).collect::<Vec<Ty>>(),
        ),
        None => match last_segment(ty).map(|last| last.ident.to_string()) {
            Some(name) if LEAVES.contains(&name.as_str()) => Ty::plain(Head::Std(name.into())),
            _ => Ty::plain(Head::Written(Code::new(ty))),
        },
    }
}

fn ungrouped(ty: &syn::Type) -> &syn::Type {
    match ty {
        syn::Type::Group(group) => ungrouped(&group.elem),
        syn::Type::Paren(paren) => ungrouped(&paren.elem),
        other => other,
    }
}

fn last_segment(ty: &syn::Type) -> Option<&syn::PathSegment> {
    if let syn::Type::Path(path) = ungrouped(ty) {
        path.path.segments.last()
    } else {
        None
    }
}

fn container(ty: &syn::Type) -> Option<(Container, Vec<&syn::Type>)> {
    let last = last_segment(ty)?;
    let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return None;
    };
    let types = arguments.args.iter().filter_map(|argument| {
        if let syn::GenericArgument::Type(ty) = argument {
            Some(ty)
        } else {
            None
        }
    });
    Some((Container::named(&last.ident.to_string())?, types.collect()))
}

/// The type as a path that also works in patterns and expressions.
pub fn expression_path(ty: &syn::Type) -> Result<syn::Path, Box<Problem>> {
    let syn::Type::Path(syn::TypePath {
        qself: None, path, ..
    }) = ungrouped(ty)
    else {
        return Err(Problem::at(
            Place::token(0, ty.span()),
            "expected the path of a struct or an enum",
        )
        .into());
    };
    let mut path = path.clone();
    for segment in &mut path.segments {
        if let syn::PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
            arguments.colon2_token.get_or_insert_default();
        }
    }
    Ok(path)
}

/// `Default` for the type of each skipped field, since a type parameter need not have it.
pub fn default_bounds(
    input: &syn::DeriveInput,
    pairing: Option<&TypePairing>,
) -> Vec<syn::WherePredicate> {
    let (syn::Data::Struct(data), Some(pairing), Some(_)) =
        (&input.data, pairing, input.generics.type_params().next())
    else {
        return Vec::new();
    };
    let trees = pairing.arms.iter().map(|arm| &arm.fields.trees.own);
    let roles = trees.flat_map(|tree| {
        tree.children(ROOT)
            .iter()
            .map(|&child| &tree.nodes[child].role)
    });
    let skipped = data
        .fields
        .iter()
        .zip(roles)
        .filter(|(_, role)| matches!(role, Role::Skipped { value: None, .. }));
    skipped
        .map(|(syn::Field { ty, .. }, _)| syn::parse_quote!(#ty: ::core::default::Default))
        .collect()
}

pub struct Trust<'a> {
    section: &'a Section,
    opened: Vec<(Side, FieldPath)>,
}

impl<'a> Trust<'a> {
    pub fn new(section: &'a Section) -> Self {
        Self {
            section,
            opened: Vec::new(),
        }
    }

    pub fn unused(&self) -> impl Iterator<Item = Problem> {
        let unused = self.section.nested.iter().filter(|nested| {
            !self
                .opened
                .contains(&(nested.side, nested.at.value.clone()))
        });
        unused.map(|nested| {
            Problem::at(nested.at.place, format!("no move opens `{}`", *nested.at))
                .help("remove this entry, or correct its path")
        })
    }

    fn open(
        &mut self,
        side: Side,
        path: &FieldPath,
        field: &Field,
        mut record: Record,
    ) -> Result<Opening, Box<Problem>> {
        let Some(nested) = self
            .section
            .nested
            .iter()
            .find(|nested| nested.side == side && *nested.at == *path)
        else {
            let (key, whose) = if side == Side::Own {
                ("nested", "")
            } else {
                ("nested_peer", "the peer's ")
            };
            let problem = Problem::at(
                field.name.place,
                format!("a move opens {whose}`{path}`, whose type the derive cannot see"),
            );
            let fields = if side == Side::Own {
                ", fields(...)"
            } else {
                ""
            };
            return Err(problem
                .help(format!(
                    "add #[convert({key}(at = \"{path}\", ty = ...{fields}))] on the type"
                ))
                .into());
        };
        self.opened.push((side, path.clone()));
        for name in &nested.fields {
            if record.field(name.name()).is_none() {
                record.fields.push(Field::trusted(
                    name.name(),
                    name.place,
                    Ty::plain(Head::Unseen),
                ));
            }
        }
        let mut ty = &nested.ty;
        while let Some((Container::Option | Container::Box, inner)) = container(ty)
            && let [inner] = inner[..]
        {
            ty = inner;
        }
        let ty = Ty::plain(Head::Written(Code::new(&expression_path(ty)?)));
        Ok(Opening {
            ty,
            record,
            rules: Vec::new(),
        })
    }
}

impl Sight for Trust<'_> {
    fn peer(&self) -> Option<&Definition> {
        None
    }

    fn peer_type(&mut self, _: &FieldPath) -> Option<Ty> {
        Some(Ty::plain(Head::Unseen))
    }

    fn open_own(
        &mut self,
        path: &FieldPath,
        field: &Field,
        _: Option<&Ty>,
    ) -> Result<Opening, Box<Problem>> {
        let ruled = self
            .section
            .rules
            .members
            .iter()
            .filter(|rule| rule.key.side() == Side::Own);
        let ruled: Vec<_> = ruled.map(|rule| rule.at.clone()).collect();
        self.open(Side::Own, path, field, Record::trusted(&ruled, path))
    }

    fn open_peer(
        &mut self,
        path: &FieldPath,
        field: &Field,
        wanted: Record,
    ) -> Result<Opening, Box<Problem>> {
        self.open(Side::Peer, path, field, wanted)
    }

    fn matched(&mut self, _: usize) {}
}
