//! A planned conversion as an expression.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::Namer;
use super::record::member;
use crate::model::{Container, Ty};
use crate::plan::{Conversion, ScopeArg, Value};
use crate::side::Direction;
use crate::syntax::ident;

/// An expression that gives a value, or a `Result` of one.
pub struct Expression {
    pub tokens: TokenStream,
    pub is_result: bool,
}

impl Expression {
    fn value(tokens: TokenStream) -> Self {
        Self {
            tokens,
            is_result: false,
        }
    }

    fn result(tokens: TokenStream) -> Self {
        Self {
            tokens,
            is_result: true,
        }
    }
}

pub struct Expressions<'a> {
    pub namer: &'a mut dyn Namer,
    pub direction: Direction,
}

impl Expressions<'_> {
    pub fn convert(&mut self, conversion: &Conversion, input: &TokenStream) -> Expression {
        match conversion {
            Conversion::Move => Expression::value(input.clone()),
            Conversion::Call(_, ScopeArg::Unit) => {
                let convert = self.namer.runtime("convert");
                Expression::result(quote!(#convert(#input)))
            }
            Conversion::Call(_, scope) => {
                let (convert_in, scope) = (self.namer.runtime("convert_in"), self.scope(*scope));
                Expression::result(quote!(#convert_in(#input, #scope)))
            }
            Conversion::Adapt(adapter, scope) => {
                self.namer.runtime("Adapter");
                let (adapter, scope) = (self.namer.adapter(adapter), self.scope(*scope));
                let method = ident(self.direction.name(), Span::call_site());
                Expression::result(quote!(#adapter::#method(#input, #scope)))
            }
            Conversion::Each(container, inner) => self.each(*container, inner, input),
            Conversion::Map { keys, values } => {
                let (each, keys, values) = (
                    self.namer.runtime("each"),
                    self.closure(keys, "key"),
                    self.closure(values, "value"),
                );
                Expression::result(quote!(#each::map(#input, #keys, #values)))
            }
            Conversion::Wrap(container, inner) => {
                let wrap = if *container == Container::Box {
                    quote!(Box::new)
                } else {
                    quote!(Some)
                };
                match self.convert(inner, input) {
                    Expression {
                        tokens,
                        is_result: true,
                    } => Expression::result(quote!(#tokens.map(#wrap))),
                    Expression { tokens, .. } => Expression::value(quote!(#wrap(#tokens))),
                }
            }
            Conversion::Unbox(inner) => self.convert(inner, &quote!(*#input)),
            Conversion::Keyed {
                list,
                key,
                item,
                items,
            } => {
                let (each, items) = (self.namer.runtime("each"), self.closure(items, "item"));
                let field = member(key, Span::call_site());
                Expression::result(if *list == self.direction.target() {
                    let item = self.namer.ty(item);
                    quote!(#each::map_to_list(#input, |item: &mut #item| &mut item.#field, #items))
                } else {
                    quote!(#each::list_to_map(#input, #key, |item| &mut item.#field, #items))
                })
            }
        }
    }

    pub fn each(
        &mut self,
        container: Container,
        inner: &Conversion,
        input: &TokenStream,
    ) -> Expression {
        let (function, element) = match container {
            Container::Option if matches!(inner, Conversion::Move) => {
                return Expression::value(input.clone());
            }
            Container::Option => ("option", "value"),
            Container::Box => ("boxed", "value"),
            Container::Vec => ("list", "item"),
            Container::VecDeque => ("deque", "item"),
            _ => ("set", "item"),
        };
        let (each, function) = (
            self.namer.runtime("each"),
            ident(function, Span::call_site()),
        );
        let closure = self.closure(inner, element);
        Expression::result(quote!(#each::#function(#input, #closure)))
    }

    fn closure(&mut self, conversion: &Conversion, parameter: &str) -> TokenStream {
        let parameter = ident(parameter, Span::call_site());
        match (conversion, self.convert(conversion, &quote!(#parameter))) {
            (Conversion::Move, _) => quote!(Ok),
            (Conversion::Call(_, ScopeArg::Unit), _) => self.namer.runtime("convert"),
            (
                _,
                Expression {
                    tokens,
                    is_result: true,
                },
            ) => quote!(|#parameter| #tokens),
            (_, Expression { tokens, .. }) => quote!(|#parameter| Ok(#tokens)),
        }
    }

    fn scope(&mut self, scope: ScopeArg) -> TokenStream {
        match scope {
            ScopeArg::Passed => quote!(scope),
            ScopeArg::Unit => quote!(&()),
            ScopeArg::Declared => {
                let declared = self.namer.declared_scope();
                quote!(&#declared)
            }
        }
    }

    pub fn value(&mut self, value: &Value) -> TokenStream {
        match value {
            Value::Code(code) if code.is_text() => quote!(#code.into()),
            Value::Code(code) => quote!(#code),
            Value::Variant(ty, name) => {
                let (owner, name) = (
                    self.namer.constructor(ty.without(Container::Option)),
                    ident(name, Span::call_site()),
                );
                if ty.is_option() {
                    quote!(Some(#owner::#name))
                } else {
                    quote!(#owner::#name)
                }
            }
        }
    }

    /// `option`'s value or else `value`, which is built only when needed unless that is free.
    pub fn or_value(&mut self, option: &TokenStream, value: &Value) -> TokenStream {
        let value = self.value(value);
        match syn::parse2(value.clone()) {
            Ok(expr) if is_free(&expr) => quote!(#option.unwrap_or(#value)),
            Ok(syn::Expr::Call(syn::ExprCall { func, args, .. })) if args.is_empty() => {
                quote!(#option.unwrap_or_else(#func))
            }
            _ => quote!(#option.unwrap_or_else(|| #value)),
        }
    }
}

/// The `Default` of a type.
pub fn default_of(ty: &Ty) -> TokenStream {
    match ty.family() {
        Some(Container::Option) => quote!(None),
        Some(Container::Vec) => quote!(Vec::new()),
        _ if ty.is_std(&["String"]) => quote!(String::new()),
        _ if ty.is_std(&["bool"]) => quote!(false),
        _ if ty.is_integer() => quote!(0),
        _ => quote!(Default::default()),
    }
}

fn is_free(expr: &syn::Expr) -> bool {
    let is_constructor = |function: &syn::Expr| {
        matches!(function, syn::Expr::Path(path)
            if path.path.segments.last().is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase)))
    };
    match expr {
        syn::Expr::Lit(_) | syn::Expr::Path(_) => true,
        syn::Expr::Unary(unary) => is_free(&unary.expr),
        syn::Expr::Field(field) => is_free(&field.base),
        syn::Expr::Binary(binary) => is_free(&binary.left) && is_free(&binary.right),
        syn::Expr::Call(call) => is_constructor(&call.func) && call.args.iter().all(is_free),
        syn::Expr::Struct(literal) => {
            literal.rest.is_none() && literal.fields.iter().all(|field| is_free(&field.expr))
        }
        _ => false,
    }
}
