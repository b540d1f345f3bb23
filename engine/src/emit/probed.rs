//! A pairing as probes, for the derive. The runtime's `probe` module explains how they resolve.
//!
//! rustc checks what the derive takes on trust: each struct is written once with all its fields, as
//! a literal if it is built and else as a pattern. Other patterns end in `..`, so that a new field
//! is one error.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::record::{member, record, record_ending};
use crate::model::{Head, Ty};
use crate::pairing::{Arm, Link, NodeId, Pairing, ROOT, Role, Tree, TypePairing};
use crate::rules::Key;
use crate::rules::settings::Fill;
use crate::side::{Direction, Pair, Side};
use crate::syntax::{Placed, ident};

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

    /// Whether the link is one field against one field, with nothing said about absence.
    fn is_direct(&self, link: &Link) -> bool {
        Side::BOTH
            .iter()
            .all(|&side| self.fields.node(link, side).parent == ROOT)
            && !self.fields.peels_options(link, self.context.direction)
    }

    fn span(&self, link: &Link) -> Span {
        Span::mixed_site().located_at(self.fields.node(link, Side::Own).field.name.place.span())
    }

    fn error_path(&self, link: &Link) -> String {
        let side = self.context.direction.source();
        self.source().error_path(
            link.ends[side],
            self.arm.variants.as_ref().map(|names| names[side].as_str()),
        )
    }

    /// Searches for the way between two slots, and runs it on `value`.
    fn convert(&self, link: &Link, slots: &TokenStream, value: &Ident, path: &str) -> TokenStream {
        let (runtime, span, scope) = (
            self.context.runtime,
            self.span(link),
            Ident::new("scope", Span::call_site()),
        );
        let start = match (link.settings.adapter(), self.context.direction) {
            (None, _) => quote_spanned!(span=> search),
            (Some(adapter), direction) => {
                let (adapter, way) = (
                    *adapter,
                    if direction == Direction::ToPeer {
                        quote!(ToPeer)
                    } else {
                        quote!(FromPeer)
                    },
                );
                quote_spanned!(span=> adapt::<#runtime::probe::#way<#adapter>, _, _, _>)
            }
        };
        let steps = (0..steps(&self.fields.node(link, Side::Own).field.ty))
            .map(|_| quote_spanned!(span=> .step()));
        quote_spanned!(span=> #runtime::probe::#start(#slots, #scope) #(#steps)* .run(#value, #scope, #path))
    }

    /// Converts a link's value to an `Option` of what its target holds.
    fn carry(&self, link: &Link) -> TokenStream {
        let (runtime, direction, span) = (
            self.context.runtime,
            self.context.direction,
            self.span(link),
        );
        let (from, to) = (link.ends[direction.source()], link.ends[direction.target()]);
        let (value, held) = (
            self.variable("value", direction.source(), from),
            self.held(from),
        );
        let (source, target) = (
            self.variable("from", direction.source(), from),
            self.variable("into", direction.target(), to),
        );
        let (slot, inner, path) = (
            self.variable("slot", direction.target(), to),
            local("inner", 0, span),
            self.error_path(link),
        );
        let converted = if self.fields.peels_options(link, direction) {
            let slots = quote_spanned!(span=> #source.0, #target.0);
            let convert = match link.settings.list_key() {
                Some(key) => self.keyed(link, &slots, &inner, &key),
                None => self.convert(link, &slots, &inner, &path),
            };
            quote_spanned! {span=> {
                #target.0.each(#source.flatten(#value), |#inner| #convert)?
            }}
        } else {
            let convert = self.convert(
                link,
                &quote_spanned!(span=> #runtime::probe::Slot::of(&#inner), #slot),
                &inner,
                &path,
            );
            quote_spanned!(span=> #target.flatten(#slot.each(#value, |#inner| #convert)?))
        };
        let converted = if self.fields.omits_for_parent(link, direction) {
            quote_spanned!(span=> #runtime::Absence::omit_empty(#converted))
        } else if link.settings.has(&Key::OmitEmpty) {
            quote_spanned!(span=> #target.omit_empty(#converted))
        } else {
            converted
        };
        quote_spanned! {span=>
            let #value = #held;
            let #source = #runtime::probe::Slot::inside(&#value).presence().step();
            let #target = #slot.presence().step();
            let #value = #converted;
        }
    }

    fn keyed(
        &self,
        link: &Link,
        slots: &TokenStream,
        value: &Ident,
        key: &Placed<&str>,
    ) -> TokenStream {
        let (runtime, span, path) = (self.context.runtime, self.span(link), self.error_path(link));
        let [keyed, items, item] = ["keyed", "items", "item"].map(|role| local(role, 0, span));
        let (field, key) = (member(key, key.place.span()), **key);
        let convert = self.convert(link, &quote_spanned!(span=> #items.0, #items.1), &item, "");
        quote_spanned! {span=> {
            let #keyed = #runtime::probe::keyed(#slots);
            let #items = #keyed.items();
            #keyed.run(#value, (#path, #key), |#item| &mut #item.#field, |#item| ::core::result::Result::Ok(#convert?))
        }}
    }

    fn literal(&self, id: NodeId) -> TokenStream {
        let (runtime, direction) = (self.context.runtime, self.context.direction);
        let value =
            |link: &Link| self.variable("value", direction.source(), link.ends[direction.source()]);
        record(
            &self.path(direction.target(), id),
            self.target(),
            id,
            |child| {
                let shape = self.variable("into", direction.target(), child);
                match &self.target().nodes[child].role {
                    Role::Linked(link) => {
                        let link = &self.fields.links[*link];
                        let (value, span) = (value(link), self.span(link));
                        if !self.is_direct(link) {
                            let fill = self.fill(link);
                            return quote_spanned!(span=> #shape.settle(#value, #fill)?);
                        }
                        let slot = self.variable("slot", direction.target(), child);
                        let slots =
                            quote_spanned!(span=> #runtime::probe::Slot::of(&#value), #slot);
                        let convert = self.convert(link, &slots, &value, &self.error_path(link));
                        quote_spanned!(span=> #convert?)
                    }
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

    /// What a non-optional target gets for `None`, unless the types rule `None` out.
    fn fill(&self, link: &Link) -> TokenStream {
        let (runtime, direction, span) = (
            self.context.runtime,
            self.context.direction,
            self.span(link),
        );
        // An error about the fill is reported at the start of its path.
        let probe: TokenStream = quote!(#runtime::probe)
            .into_iter()
            .map(|mut token| {
                token.set_span(token.span().located_at(span));
                token
            })
            .collect();
        if self.fields.omits_for_parent(link, direction) {
            return quote_spanned!(span=> #probe::OrDefault);
        }
        let path = self.error_path(link);
        let fill = match link
            .settings
            .fill()
            .or(link.inherited.clone())
            .map(|fill| fill.value)
        {
            None => quote_spanned!(span=> NoRule),
            Some(Fill::Default) => quote_spanned!(span=> OrDefault),
            Some(Fill::Required) => quote_spanned!(span=> Require(#path)),
            Some(Fill::Value(code)) if code.is_text() => quote_spanned!(span=> OrText(#code)),
            Some(Fill::Value(_)) if self.never_needs_value(link) => quote_spanned!(span=> NoRule),
            Some(Fill::Value(code)) => quote_spanned!(span=> OrElse(|| #code)),
        };
        let guarantees =
            self.fields
                .guarantees(link, direction, self.fields.peels_options(link, direction));
        let clauses = guarantees.iter().map(|guarantee| {
            let parent = guarantee.optional_target.iter().map(|&id| self.variable("into", direction.target(), id));
            let sources = guarantee.mandatory_sources.iter().map(|&id| self.variable("from", direction.source(), id));
            quote_spanned!(span=> #probe::Yes #(.and(#parent.is_optional()))* #(.and(#sources.is_mandatory()))*)
        });
        quote_spanned!(span=> #probe::No #(.or(#clauses))* .otherwise(#probe::#fill))
    }

    /// An expression such as `x.into()` has no type where no field takes it, so it is left out there.
    fn never_needs_value(&self, link: &Link) -> bool {
        let own = self.fields.node(link, Side::Own);
        match self.context.direction {
            Direction::ToPeer => own.parent == ROOT && !own.field.ty.is_option(),
            Direction::FromPeer => own.field.ty.is_option(),
        }
    }
}

/// Enough steps for the own type: one for each level, and one more for a `Box` or an `Option` that
/// only the peer has there. A name may be an alias that hides levels, so it gets some to spare.
fn steps(own: &Ty) -> usize {
    match &own.head {
        Head::Std(_) => 3,
        Head::Container(_) => 2 + own.args.iter().map(steps).sum::<usize>(),
        Head::Unseen => 12,
        _ => 6,
    }
}
