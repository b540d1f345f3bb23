//! Prints one direction of one pair as an impl.

use convgen_engine::model::Style;
use convgen_engine::pairing::Fallback;
use convgen_engine::side::Direction;
use convgen_engine::syntax::ident;
use convgen_planner::plan::PairPlan;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

use super::arm::{PrintedArm, print_arm};
use super::expression::Printer;
use super::imports::Imports;

/// The plan must be complete.
pub fn print_impl(
    pair: &PairPlan,
    direction: Direction,
    imports: &mut Imports<'_, '_>,
) -> TokenStream {
    let source = imports.ty(&pair.types[direction.source()]);
    let target = imports.ty(&pair.types[direction.target()]);
    let (name, method) = if pair.manual {
        (
            imports.runtime("AutoConvertFrom"),
            quote!(auto_convert_from),
        )
    } else {
        (imports.runtime("ConvertFrom"), quote!(convert_from))
    };
    let error = imports.runtime("Error");
    let (generics, scope) = match &pair.scope {
        Some(scope) => (quote!(), imports.ty(scope)),
        None => (quote!(<S>), quote!(S)),
    };
    let mut printer = Printer {
        imports,
        direction,
        uses_scope: false,
    };
    let body = body(pair, &mut printer);
    let parameter = if printer.uses_scope && pair.scope.is_some() {
        quote!(scope)
    } else {
        quote!(_)
    };
    // An impl that serves every scope can read none of them.
    let unit_scope = (printer.uses_scope && pair.scope.is_none()).then(|| quote!(let scope = &();));
    quote! {
        impl #generics #name<#source, #scope> for #target {
            fn #method(source: #source, #parameter: &#scope) -> Result<Self, #error> {
                #unit_scope
                #body
            }
        }
    }
}

fn body(pair: &PairPlan, printer: &mut Printer<'_, '_, '_>) -> TokenStream {
    let direction = printer.direction;
    let source = printer.imports.constructor(&pair.types[direction.source()]);
    let mut arms = Vec::new();
    for arm in &pair.arms {
        let Some(variants) = &arm.pairing.variants else {
            let PrintedArm {
                pattern,
                statements,
                literal,
            } = print_arm(printer, arm, &source, &quote!(Self));
            return quote!(let #pattern = source; #statements Ok(#literal));
        };
        let from = ident(&variants[direction.source()], Span::call_site());
        let to = ident(&variants[direction.target()], Span::call_site());
        let PrintedArm {
            pattern,
            statements,
            literal,
        } = print_arm(printer, arm, &quote!(#source::#from), &quote!(Self::#to));
        arms.push(if statements.is_empty() {
            quote!(#pattern => Ok(#literal))
        } else {
            quote!(#pattern => { #statements Ok(#literal) })
        });
    }
    for fallback in &pair.fallbacks {
        if fallback.side == direction.source() {
            arms.push(fallback_arm(printer, &source, fallback));
        }
    }
    if pair.may_gain_variants[direction.source()] {
        let error = printer.imports.runtime("Error");
        arms.push(quote!(_ => Err(#error::msg("this variant is newer than its conversion"))));
    }
    quote!(match source { #(#arms),* })
}

fn fallback_arm(
    printer: &mut Printer<'_, '_, '_>,
    source: &TokenStream,
    fallback: &Fallback,
) -> TokenStream {
    let name = ident(&fallback.variant.name, Span::call_site());
    let record = &fallback.variant.record;
    let payload = match record.style {
        Style::Unit if !record.non_exhaustive => quote!(),
        Style::Tuple if !record.non_exhaustive => quote!((..)),
        _ => quote!({ .. }),
    };
    let value = match fallback.to.as_word() {
        Some(variant) => quote!(Self::#variant),
        None => printer.users_code(&fallback.to).into_token_stream(),
    };
    quote!(#source::#name #payload => Ok(#value))
}
