//! One field's way from source to target, as probes.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::{Writer, local};
use crate::emit::record::member;
use crate::model::{Head, Ty};
use crate::pairing::{Link, ROOT};
use crate::rules::Key;
use crate::rules::settings::Fill;
use crate::side::{Direction, Side};
use crate::syntax::Placed;

impl Writer<'_> {
    /// Whether the link is one field against one field, with nothing said about absence.
    pub(super) fn is_direct(&self, link: &Link) -> bool {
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
    pub(super) fn carry(&self, link: &Link) -> TokenStream {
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
            let mut present = quote_spanned!(span=> #source.flatten(#value));
            if link.settings.refills_source() {
                let around = self
                    .source()
                    .lineage(from)
                    .map(|id| self.variable("from", direction.source(), id));
                let is_certain =
                    quote_spanned!(span=> #runtime::probe::Yes #(.and(#around.is_mandatory()))*);
                present = quote_spanned!(span=> #target.is_optional().or(#is_certain).or_refill(#present));
            }
            quote_spanned!(span=> #target.0.each(#present, |#inner| #convert)?)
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
            #keyed.run(#value, (#path, #key), |#item| &mut #item.#field, |#item| #convert)
        }}
    }

    /// The link's value in the target's literal.
    pub(super) fn land(&self, link: &Link) -> TokenStream {
        let (runtime, direction, span) = (
            self.context.runtime,
            self.context.direction,
            self.span(link),
        );
        let value = self.variable("value", direction.source(), link.ends[direction.source()]);
        let target = |role| self.variable(role, direction.target(), link.ends[direction.target()]);
        if !self.is_direct(link) {
            let (shape, fill) = (target("into"), self.fill(link));
            return quote_spanned!(span=> #shape.settle(#value, #fill)?);
        }
        let slot = target("slot");
        let slots = quote_spanned!(span=> #runtime::probe::Slot::of(&#value), #slot);
        let convert = self.convert(link, &slots, &value, &self.error_path(link));
        quote_spanned!(span=> #convert?)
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
