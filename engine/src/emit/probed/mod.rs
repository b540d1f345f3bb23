//! A pairing as probes, for the derive. The runtime's `probe` module explains how they resolve.
//!
//! rustc checks what the derive takes on trust: each struct is written once with all its fields, as
//! a literal if it is built and else as a pattern. Other patterns end in `..`, so that a new field
//! is one error.

mod link;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::record::{record, record_ending};
use crate::model::{Head, Ty};
use crate::pairing::{Arm, Link, NodeId, Pairing, ROOT, Role, Tree, TypePairing};
use crate::side::{Direction, Pair, Side};
use crate::syntax::ident;

/// What the body of one impl needs to know.
pub struct Context<'a> {
    pub runtime: &'a syn::Path,
    /// Both types, in the form that a pattern takes.
    pub paths: &'a Pair<TokenStream>,
    pub direction: Direction,
    /// Whether the opposite direction is generated too, and builds this one's source.
    pub has_way_back: bool,
}

/// The body of `convert_from`, given `source` and `scope`.
pub fn body(context: &Context<'_>, pairing: &TypePairing, source: &Ident) -> TokenStream {
    let (from, to) = (context.direction.source(), context.direction.target());
    let mut arms: Vec<TokenStream> = pairing
        .arms
        .iter()
        .map(|arm| {
            Writer {
                context,
                arm,
                fields: &arm.fields,
            }
            .arm()
        })
        .collect();
    for fallback in pairing
        .fallbacks
        .iter()
        .filter(|fallback| fallback.side == from)
    {
        let (source, target, value) =
            (&context.paths[from], &context.paths[to], &fallback.to.value);
        let name = ident(&fallback.variant.name, fallback.variant.name.place.span());
        let value = if value.as_word().is_some() {
            quote!(#target::#value {})
        } else {
            quote!(#value)
        };
        arms.push(quote!(#source::#name { .. } => ::core::result::Result::Ok(#value)));
    }
    quote!(match #source { #(#arms),* })
}

struct Writer<'a> {
    context: &'a Context<'a>,
    arm: &'a Arm,
    fields: &'a Pairing,
}

/// A variable of the generated code, which no name of the user's can touch.
fn local(role: &str, id: NodeId, at: Span) -> Ident {
    format_ident!("__{role}{id}", span = Span::mixed_site().located_at(at))
}

impl Writer<'_> {
    fn source(&self) -> &Tree {
        &self.fields.trees[self.context.direction.source()]
    }

    fn target(&self) -> &Tree {
        &self.fields.trees[self.context.direction.target()]
    }

    fn arm(&self) -> TokenStream {
        let direction = self.context.direction;
        let pattern = self.pattern(direction.source(), ROOT, "value");
        let witnesses = (0..self.target().nodes.len()).map(|id| self.witness(id));
        let openings = (1..self.source().nodes.len()).map(|id| self.open(id));
        let carried = self
            .fields
            .links
            .iter()
            .filter(|link| !self.is_direct(link))
            .map(|link| self.carry(link));
        let literal = self.literal(ROOT);
        quote!(#pattern => { #(#witnesses)* #(#openings)* #(#carried)* ::core::result::Result::Ok(#literal) })
    }

    fn path(&self, side: Side, id: NodeId) -> TokenStream {
        let root = &self.context.paths[side];
        match (&self.fields.trees[side].nodes[id].role, &self.arm.variants) {
            (
                Role::Opened {
                    ty:
                        Ty {
                            head: Head::Written(ty),
                            ..
                        },
                    ..
                },
                _,
            ) if id != ROOT => quote!(#ty),
            (_, None) => root.clone(),
            (_, Some(names)) => {
                let name = ident(&names[side], names[side].place.span());
                quote!(#root::#name)
            }
        }
    }

    fn variable(&self, role: &str, side: Side, id: NodeId) -> Ident {
        local(
            role,
            id,
            self.fields.trees[side].nodes[id].field.name.place.span(),
        )
    }

    fn bound_children(&self, side: Side, id: NodeId) -> impl Iterator<Item = NodeId> {
        let tree = &self.fields.trees[side];
        tree.children(id)
            .iter()
            .copied()
            .filter(|&child| !matches!(tree.nodes[child].role, Role::Skipped { .. }))
    }

    fn pattern(&self, side: Side, id: NodeId, role: &str) -> TokenStream {
        let tree = &self.fields.trees[side];
        let is_built = side == self.context.direction.target() || self.context.has_way_back;
        record_ending(
            &self.path(side, id),
            tree,
            id,
            is_built,
            |child| match tree.nodes[child].role {
                Role::Skipped { .. } => quote!(_),
                _ => self.variable(role, side, child).into_token_stream(),
            },
        )
    }

    /// Gives each field of a target struct a slot of its type, through a branch that never runs.
    fn witness(&self, id: NodeId) -> TokenStream {
        let (runtime, side) = (self.context.runtime, self.context.direction.target());
        let Role::Opened { ty, .. } = &self.target().nodes[id].role else {
            return quote!();
        };
        let slots: Vec<Ident> = self
            .bound_children(side, id)
            .map(|child| self.variable("slot", side, child))
            .collect();
        let seen = self
            .bound_children(side, id)
            .map(|child| self.variable("seen", side, child));
        let pattern = self.pattern(side, id, "seen");
        let (owner, around) = match &ty.head {
            Head::Written(ty) if id != ROOT => {
                let (slot, shape) = (
                    self.variable("slot", side, id),
                    self.variable("into", side, id),
                );
                (
                    quote!(#ty),
                    quote_spanned!(slot.span()=> let #shape = #slot.around::<#ty>();),
                )
            }
            _ => (quote!(Self), quote!()),
        };
        if slots.is_empty() {
            return around;
        }
        quote! {
            #around
            #(let #slots = #runtime::probe::Slot::NEW;)*
            if let ::core::option::Option::Some(#pattern) = ::core::option::Option::None::<&#owner> {
                #(#slots.holds(#seen);)*
            }
        }
    }

    /// A source field as an `Option`, which is `None` if a struct around it is absent.
    fn held(&self, id: NodeId) -> TokenStream {
        let value = self.variable("value", self.context.direction.source(), id);
        if self.source().nodes[id].parent == ROOT {
            quote!(::core::option::Option::Some(#value))
        } else {
            quote!(#value)
        }
    }

    /// Takes an opened source struct apart.
    fn open(&self, id: NodeId) -> TokenStream {
        let (runtime, side) = (self.context.runtime, self.context.direction.source());
        let Role::Opened {
            ty: Ty {
                head: Head::Written(ty),
                ..
            },
            ..
        } = &self.source().nodes[id].role
        else {
            return quote!();
        };
        let (value, shape, held) = (
            self.variable("value", side, id),
            self.variable("from", side, id),
            self.held(id),
        );
        let children: Vec<Ident> = self
            .bound_children(side, id)
            .map(|child| self.variable("value", side, child))
            .collect();
        let (pattern, absent) = (
            self.pattern(side, id, "value"),
            children
                .iter()
                .map(|_| quote!(::core::option::Option::None)),
        );
        quote_spanned! {value.span()=>
            let #value = #held;
            let #shape = #runtime::probe::Slot::inside(&#value).around::<#ty>();
            let (#(#children,)*) = match #shape.take(#value) {
                ::core::option::Option::Some(#pattern) => (#(::core::option::Option::Some(#children),)*),
                ::core::option::Option::None => (#(#absent,)*),
            };
        }
    }

    fn literal(&self, id: NodeId) -> TokenStream {
        let direction = self.context.direction;
        let value =
            |link: &Link| self.variable("value", direction.source(), link.ends[direction.source()]);
        record(
            &self.path(direction.target(), id),
            self.target(),
            id,
            |child| {
                let shape = self.variable("into", direction.target(), child);
                match &self.target().nodes[child].role {
                    Role::Linked(link) => self.land(&self.fields.links[*link]),
                    Role::Opened { .. } => {
                        let children = self
                            .target()
                            .links_below(child)
                            .into_iter()
                            .map(|link| value(&self.fields.links[link]));
                        let literal = self.literal(child);
                        quote!(#shape.build(false #(|| #children.is_some())*, || ::core::result::Result::Ok(#literal))?)
                    }
                    Role::Skipped {
                        value: Some(code), ..
                    } if code.is_text() => {
                        let code = &code.value;
                        quote!(::core::convert::Into::into(#code))
                    }
                    Role::Skipped {
                        value: Some(code), ..
                    } => code.value.to_token_stream(),
                    _ => quote_spanned!(shape.span()=> ::core::default::Default::default()),
                }
            },
        )
    }
}
