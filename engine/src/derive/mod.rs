//! Expands `#[derive(Convert)]`, as a pure function of the item.

mod trust;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use self::trust::{Trust, expression_path};
use crate::emit::probed::{self, Context};
use crate::model::{Definition, Head, Ty};
use crate::pairing::{self, Subject, TypePairing};
use crate::problem::{Problem, Problems};
use crate::rules::attributes::{Attributes, Section};
use crate::rules::spelling;
use crate::side::{Direction, Pair};
use crate::syntax::{Code, Place};

/// The impls for each peer, or the errors.
#[must_use]
pub fn expand(input: TokenStream) -> TokenStream {
    let input: syn::DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut problems = Problems::default();
    let attributes = Attributes::read(&input, 0, &mut problems);
    let place = Place::token(0, input.ident.span());
    let Some(own) = trust::definition(&input) else {
        return compile_error(&Problem::at(
            place,
            "`Convert` is for structs and enums, not unions",
        ));
    };
    if attributes.peers.is_empty() && attributes.cli.is_none() && problems.is_empty() {
        let help =
            "add `#[convert(peer = path::Type)]`, or `#[convert(cli)]` for gen-cli to generate";
        problems.push(
            Problem::at(
                place,
                format!("`{}` does not name its other version", input.ident),
            )
            .help(help),
        );
    }
    if attributes.cli.is_some() {
        attributes.section(None, &mut problems);
    }
    let runtime = attributes
        .runtime
        .clone()
        .unwrap_or_else(|| syn::parse_quote!(::convgen));
    let mut output = TokenStream::new();
    for peer in &attributes.peers {
        let section = attributes.section(Some(peer), &mut problems);
        output.extend(
            Expansion {
                input: &input,
                own: &own,
                runtime: &runtime,
                section,
            }
            .impls(peer, &mut problems),
        );
    }
    output.extend(problems.as_slice().iter().map(compile_error));
    output
}

struct Expansion<'a> {
    input: &'a syn::DeriveInput,
    own: &'a Definition,
    runtime: &'a syn::Path,
    section: Section,
}

impl Expansion<'_> {
    fn impls(&self, peer: &syn::Type, problems: &mut Problems) -> TokenStream {
        let Some(peer) = problems.ok(expression_path(peer)) else {
            return TokenStream::new();
        };
        if let Some(skip) = self.section.rules.skip {
            let problem = Problem::at(skip, "`skip` on a type is for gen-cli");
            problems.push(problem.help("remove the derive, or write `cli` in place of `peer`"));
        }
        let (name, generics) = (&self.input.ident, self.input.generics.split_for_impl().1);
        let arguments = generics.as_turbofish();
        let peer_has_arguments = peer
            .segments
            .last()
            .is_some_and(|last| !last.arguments.is_none());
        let paths = Pair {
            own: quote!(#name #arguments),
            peer: if peer_has_arguments {
                quote!(#peer)
            } else {
                quote!(#peer #arguments)
            },
        };
        let directions = self
            .section
            .rules
            .only
            .as_ref()
            .map_or(Direction::BOTH.to_vec(), |only| vec![**only]);
        let subject = Subject {
            types: &paths.map(|path| Ty::plain(Head::Written(Code::new(path)))),
            names: Pair {
                own: name.to_string(),
                peer: Code::new(&peer).to_string(),
            },
            own: self.own,
            rules: &self.section.rules.members,
            directions: &directions,
            list_key: None,
        };
        let mut trust = Trust::new(&self.section);
        // After a misspelled key the rules are incomplete, and pairing would report its absence.
        let pairing = problems
            .is_empty()
            .then(|| pairing::pair(&subject, &mut trust, problems));
        if problems.is_empty() {
            problems.extend(trust.unused());
        }
        let pairing = pairing.filter(|_| problems.is_empty());
        let context = |direction| Context {
            runtime: self.runtime,
            paths: &paths,
            direction,
            has_way_back: directions.len() > 1,
        };
        directions
            .iter()
            .map(|&direction| self.one_impl(&context(direction), pairing.as_ref()))
            .collect()
    }

    /// Without a pairing the impl is a stub, so that one mistake is not reported again at each use.
    fn one_impl(&self, context: &Context<'_>, pairing: Option<&TypePairing>) -> TokenStream {
        let (runtime, direction) = (self.runtime, context.direction);
        let (source_type, target_type) = (
            &context.paths[direction.source()],
            &context.paths[direction.target()],
        );
        let (source, scope) = (
            Ident::new("__source", Span::mixed_site()),
            Ident::new("scope", Span::call_site()),
        );
        let mut generics = self.input.generics.clone();
        let (scope_type, binding, prelude) = if let Some(named) = &self.section.scope {
            (named.to_token_stream(), quote!(#scope), quote!())
        } else {
            generics.params.push(syn::parse_quote!(__Scope));
            (quote!(__Scope), quote!(_), quote!(let #scope = &();))
        };
        if direction == Direction::FromPeer {
            generics
                .make_where_clause()
                .predicates
                .extend(trust::default_bounds(self.input, pairing));
        }
        let (parameters, _, bounds) = generics.split_for_impl();
        let (name, method) = match self.section.rules.manual {
            Some(_) => (quote!(AutoConvertFrom), quote!(auto_convert_from)),
            None => (quote!(ConvertFrom), quote!(convert_from)),
        };
        let body = pairing.map_or_else(
            || quote!(::core::unreachable!()),
            |pairing| probed::body(context, pairing, &source),
        );
        quote! {
            #[automatically_derived]
            #[allow(deprecated, unused_variables, clippy::all, clippy::pedantic)]
            impl #parameters #runtime::#name<#source_type, #scope_type> for #target_type #bounds {
                #[inline]
                fn #method(#source: #source_type, #binding: &#scope_type) -> ::core::result::Result<Self, #runtime::Error> {
                    #prelude
                    #body
                }
            }
        }
    }
}

fn compile_error(problem: &Problem) -> TokenStream {
    let mut message = problem.message.clone();
    for help in &problem.help {
        let rule = help
            .rule
            .as_ref()
            .map(|(at, key)| format!(" {}", spelling::attribute(at, key)));
        message.extend(["\nhelp: ", &help.text, rule.as_deref().unwrap_or_default()]);
    }
    syn::Error::new(
        problem.place.map_or_else(Span::call_site, Place::span),
        message,
    )
    .into_compile_error()
}
