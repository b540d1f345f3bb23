//! A planned impl as plain code: a destructuring, then a struct literal.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;

use super::expression::{Expression, Expressions, default_of};
use super::record::{local_names, record};
use crate::model::{Container, Style, Ty};
use crate::pairing::{Arm, Fallback, NodeId, ROOT, Role, Tree};
use crate::plan::{ArmPlan, Impl, Landing, Transfer};
use crate::syntax::{Code, ident};

/// How the output's module names things. Asking for a name imports it.
pub trait Namer {
    /// A type.
    fn ty(&mut self, ty: &Ty) -> TokenStream;

    /// A type without its arguments.
    fn constructor(&mut self, ty: &Ty) -> TokenStream;

    /// An adapter, in a form that `::to_peer` can follow.
    fn adapter(&mut self, adapter: &Code) -> TokenStream;

    /// An item of the runtime crate.
    fn runtime(&mut self, name: &str) -> TokenStream;

    /// The scope that the output declares.
    fn declared_scope(&mut self) -> TokenStream;
}

/// Writes one impl of a plan that has no problems.
pub fn plain(planned: &Impl, namer: &mut dyn Namer) -> TokenStream {
    let (source, target) = (
        &planned.types[planned.direction.source()],
        &planned.types[planned.direction.target()],
    );
    let (source, target) = (namer.ty(source), namer.ty(target));
    let (name, method) = if planned.manual {
        ("AutoConvertFrom", quote!(auto_convert_from))
    } else {
        ("ConvertFrom", quote!(convert_from))
    };
    let (name, error) = (namer.runtime(name), namer.runtime("Error"));
    let (generics, scope) = planned
        .scope
        .as_ref()
        .map_or((quote!(<S>), quote!(S)), |scope| {
            (quote!(), namer.ty(scope))
        });
    let body = body(planned, namer);
    let (binding, prelude) = match (mentions_scope(body.clone()), &planned.scope) {
        (false, _) => (quote!(_), quote!()),
        (true, Some(_)) => (quote!(scope), quote!()),
        (true, None) => (quote!(_), quote!(let scope = &();)),
    };
    quote! {
        impl #generics #name<#source, #scope> for #target {
            fn #method(source: #source, #binding: &#scope) -> Result<Self, #error> {
                #prelude
                #body
            }
        }
    }
}

/// Whether the variable `scope` is used. A field or a module of that name is not.
fn mentions_scope(tokens: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |index: Option<usize>, wanted| matches!(index.and_then(|index| tokens.get(index)), Some(TokenTree::Punct(found)) if found.as_char() == wanted);
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Ident(word) => {
            word == "scope" && !is(Some(index + 1), ':') && !is(index.checked_sub(1), '.')
        }
        TokenTree::Group(group) => mentions_scope(group.stream()),
        _ => false,
    })
}

fn body(planned: &Impl, namer: &mut dyn Namer) -> TokenStream {
    let direction = planned.direction;
    let source = namer.constructor(&planned.types[direction.source()]);
    let mut arms = Vec::new();
    for (arm, plan) in planned.pairing.arms.iter().zip(&planned.arms) {
        let mut writer = Writer::new(arm, plan, Expressions { namer, direction });
        let Some(variants) = &arm.variants else {
            let (pattern, statements, value) = writer.write(&source, &quote!(Self));
            return quote!(let #pattern = source; #statements Ok(#value));
        };
        let idents = variants.map(|name| ident(name, Span::call_site()));
        let (from, to) = (&idents[direction.source()], &idents[direction.target()]);
        let (pattern, statements, value) =
            writer.write(&quote!(#source::#from), &quote!(Self::#to));
        arms.push(if statements.is_empty() {
            quote!(#pattern => Ok(#value))
        } else {
            quote!(#pattern => { #statements Ok(#value) })
        });
    }
    let fallbacks = planned
        .pairing
        .fallbacks
        .iter()
        .filter(|fallback| fallback.side == direction.source());
    arms.extend(fallbacks.map(|fallback| fallback_arm(&source, fallback)));
    if planned.source_is_sealed {
        let error = namer.runtime("Error");
        arms.push(quote!(_ => Err(#error::msg("this variant is newer than its conversion"))));
    }
    quote!(match source { #(#arms),* })
}

fn fallback_arm(source: &TokenStream, Fallback { variant, to, .. }: &Fallback) -> TokenStream {
    let name = ident(&variant.name, Span::call_site());
    let payload = match variant.record.style {
        Style::Unit if !variant.record.sealed => quote!(),
        Style::Tuple if !variant.record.sealed => quote!((..)),
        _ => quote!({ .. }),
    };
    let to = &to.value;
    let value = if to.as_word().is_some() {
        quote!(Self::#to)
    } else {
        quote!(#to)
    };
    quote!(#source::#name #payload => Ok(#value))
}

/// A value on its way: the value itself, or an `Option` of it.
#[derive(Clone)]
struct Carried {
    tokens: TokenStream,
    may_be_absent: bool,
}

struct Writer<'a> {
    arm: &'a Arm,
    plan: &'a ArmPlan,
    source: &'a Tree,
    target: &'a Tree,
    expressions: Expressions<'a>,
    locals: Vec<String>,
    statements: TokenStream,
    /// Each link's converted value.
    values: Vec<Carried>,
}

impl<'a> Writer<'a> {
    fn new(arm: &'a Arm, plan: &'a ArmPlan, expressions: Expressions<'a>) -> Self {
        let trees = &arm.fields.trees;
        let (source, target) = (
            &trees[expressions.direction.source()],
            &trees[expressions.direction.target()],
        );
        let locals = local_names(source);
        Self {
            arm,
            plan,
            source,
            target,
            expressions,
            locals,
            statements: TokenStream::new(),
            values: Vec::new(),
        }
    }

    /// The source's pattern, the statements, and the target's literal.
    fn write(
        &mut self,
        source: &TokenStream,
        target: &TokenStream,
    ) -> (TokenStream, TokenStream, TokenStream) {
        let pattern = self.pattern(source, ROOT);
        for id in 1..self.source.nodes.len() {
            self.open(id);
        }
        self.values = (0..self.plan.transfers.len())
            .map(|link| self.carry(link))
            .collect();
        let literal = self.literal(target, ROOT);
        (pattern, std::mem::take(&mut self.statements), literal)
    }

    fn local(&self, id: NodeId) -> TokenStream {
        let name = ident(&self.locals[id], Span::call_site());
        quote!(#name)
    }

    fn is_bound(&self, id: NodeId) -> bool {
        !matches!(self.source.nodes[id].role, Role::Skipped { .. })
    }

    fn pattern(&self, path: &TokenStream, id: NodeId) -> TokenStream {
        record(path, self.source, id, |child| {
            if self.is_bound(child) {
                self.local(child)
            } else {
                quote!(_)
            }
        })
    }

    /// Whether the source field's own `Option` stands for absence.
    fn is_peeled(&self, id: NodeId) -> bool {
        match self.source.nodes[id].role {
            Role::Linked(link) => self.plan.transfers[link].peels_source,
            _ => self.source.nodes[id].field.ty.is_option(),
        }
    }

    fn may_be_absent(&self, id: NodeId) -> bool {
        self.source.lineage(id).any(|id| self.is_peeled(id))
    }

    /// Takes an opened source struct apart.
    fn open(&mut self, id: NodeId) {
        let node = &self.source.nodes[id];
        let Role::Opened { ty, children, .. } = &node.role else {
            return;
        };
        let path = self.expressions.namer.constructor(ty);
        let (pattern, local) = (self.pattern(&path, id), self.local(id));
        let is_boxed = node
            .field
            .ty
            .without(Container::Option)
            .inside(Container::Box)
            .is_some();
        if !self.may_be_absent(id) {
            let unbox = is_boxed.then(|| quote!(*));
            return self
                .statements
                .extend(quote!(let #pattern = #unbox #local;));
        }
        let option = if is_boxed {
            quote!(#local.map(|boxed| *boxed))
        } else {
            local
        };
        let bound: Vec<NodeId> = children
            .iter()
            .copied()
            .filter(|&child| self.is_bound(child))
            .collect();
        let names: Vec<TokenStream> = bound.iter().map(|&child| self.local(child)).collect();
        let statement = match (&bound[..], &names[..]) {
            ([], _) => quote!(let (Some(#pattern) | None) = #option;),
            (&[only], [name]) if self.is_peeled(only) => {
                quote!(let #name = match #option { Some(#pattern) => #name, None => None };)
            }
            (_, [name]) => quote!(let #name = #option.map(|#pattern| #name);),
            _ => {
                let present = bound.iter().zip(&names).map(|(&child, name)| {
                    if self.is_peeled(child) {
                        name.clone()
                    } else {
                        quote!(Some(#name))
                    }
                });
                let absent = bound.iter().map(|_| quote!(None));
                quote!(let (#(#names),*) = match #option { Some(#pattern) => (#(#present),*), None => (#(#absent),*) };)
            }
        };
        self.statements.extend(statement);
    }

    fn source_end(&self, link: usize) -> NodeId {
        self.arm.fields.links[link].ends[self.expressions.direction.source()]
    }

    fn error_path(&self, link: usize) -> String {
        let variant = self
            .arm
            .variants
            .as_ref()
            .map(|names| names[self.expressions.direction.source()].as_str());
        self.source.error_path(self.source_end(link), variant)
    }

    /// Converts a link's value. One that decides whether its parent is built gets a variable first.
    fn carry(&mut self, link: usize) -> Carried {
        let Transfer {
            landing,
            conversion,
            yields_option,
            omits_empty,
            ..
        } = &self.plan.transfers[link];
        let end = self.source_end(link);
        let (local, mut may_be_absent) = (self.local(end), self.may_be_absent(end));
        let Expression {
            mut tokens,
            is_result,
        } = if may_be_absent && matches!(landing, Landing::Refilled) {
            may_be_absent = false;
            self.expressions
                .convert(conversion, &quote!(#local.unwrap_or_default()))
        } else if may_be_absent {
            self.expressions.each(Container::Option, conversion, &local)
        } else {
            self.expressions.convert(conversion, &local)
        };
        let path = self.error_path(link);
        if is_result && path.is_empty() {
            tokens = quote!(#tokens?);
        } else if is_result {
            self.expressions.namer.runtime("At");
            tokens = quote!(#tokens.at(#path)?);
        }
        if *yields_option && may_be_absent {
            tokens = quote!(#tokens.flatten());
        }
        may_be_absent |= yields_option;
        if *omits_empty {
            self.expressions.namer.runtime("Absence");
            tokens = if may_be_absent {
                quote!(#tokens.omit_empty())
            } else {
                quote!(Some(#tokens).omit_empty())
            };
            may_be_absent = true;
        }
        let target_end = self.arm.fields.links[link].ends[self.expressions.direction.target()];
        if may_be_absent
            && self.optional_parent(target_end).is_some()
            && tokens.to_string() != local.to_string()
        {
            self.statements.extend(quote!(let #local = #tokens;));
            tokens = local;
        }
        Carried {
            tokens,
            may_be_absent,
        }
    }

    fn optional_parent(&self, id: NodeId) -> Option<NodeId> {
        self.target
            .lineage(id)
            .skip(1)
            .find(|&parent| self.target.nodes[parent].field.ty.is_option())
    }

    fn literal(&mut self, path: &TokenStream, id: NodeId) -> TokenStream {
        record(path, self.target, id, |child| {
            let node = &self.target.nodes[child];
            match (&node.role, self.plan.values.get(&child)) {
                (Role::Linked(link), _) => self.land(*link),
                (Role::Opened { ty, .. }, _) => self.build(child, ty),
                (_, Some(value)) => self.expressions.value(value),
                (_, None) => default_of(&node.field.ty),
            }
        })
    }

    fn land(&mut self, link: usize) -> TokenStream {
        let Carried {
            tokens,
            may_be_absent,
        } = self.values[link].clone();
        match (&self.plan.transfers[link].landing, may_be_absent) {
            (Landing::Optional, false) => quote!(Some(#tokens)),
            (Landing::Optional | Landing::Certain, _) | (_, false) => tokens,
            (Landing::Default | Landing::Refilled, true) => quote!(#tokens.unwrap_or_default()),
            (Landing::Value(value), true) => self.expressions.or_value(&tokens, value),
            (Landing::Required, true) => {
                self.expressions.namer.runtime("Absence");
                let path = self.error_path(link);
                quote!(#tokens.required(#path)?)
            }
        }
    }

    /// Builds an opened target struct; an optional one only if a child is present.
    fn build(&mut self, id: NodeId, ty: &Ty) -> TokenStream {
        let field = &self.target.nodes[id].field.ty;
        let links = self.target.links_below(id);
        if field.is_option() && links.is_empty() {
            return quote!(None);
        }
        let path = self.expressions.namer.constructor(ty);
        let mut literal = self.literal(&path, id);
        if field
            .without(Container::Option)
            .inside(Container::Box)
            .is_some()
        {
            literal = quote!(Box::new(#literal));
        }
        if !field.is_option() {
            return literal;
        }
        if links.iter().any(|&link| !self.values[link].may_be_absent) {
            return quote!(Some(#literal));
        }
        let value = |link: &usize| &self.values[*link].tokens;
        // These are present exactly when any child is, and the literal needs them unwrapped.
        let is_anchor = |link: &&usize| {
            let end = self.arm.fields.links[**link].ends[self.expressions.direction.target()];
            matches!(self.plan.transfers[**link].landing, Landing::Certain)
                && self.optional_parent(end) == Some(id)
        };
        let anchors: Vec<&TokenStream> = links.iter().filter(is_anchor).map(value).collect();
        match anchors[..] {
            [] => {
                let children = links.iter().map(value);
                quote!(if #(#children.is_some())||* { Some(#literal) } else { None })
            }
            [only] if !literal.to_string().contains('?') => quote!(#only.map(|#only| #literal)),
            [only] => quote!(match #only { Some(#only) => Some(#literal), None => None }),
            _ => {
                quote!(match (#(#anchors),*) { (#(Some(#anchors)),*) => Some(#literal), _ => None })
            }
        }
    }
}
