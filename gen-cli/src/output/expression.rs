//! Prints conversions and values as expressions.

use convgen_engine::model::{Container, Ty};
use convgen_engine::side::Direction;
use convgen_engine::syntax::{Code, ident, member};
use convgen_planner::plan::{Conversion, ScopeArg, Value};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::imports::Imports;

/// Printed code, and what the code around it must know.
#[derive(Clone)]
pub struct Expression {
    tokens: TokenStream,
    /// The variable, if the expression is nothing more.
    pub variable: Option<Ident>,
    /// Whether it has a `?`, and so cannot stand in a closure.
    pub returns_early: bool,
}

impl Expression {
    pub fn new(tokens: TokenStream) -> Self {
        Self::containing(tokens, [])
    }

    pub fn of_variable(name: &Ident) -> Self {
        Self {
            variable: Some(name.clone()),
            ..Self::new(quote!(#name))
        }
    }

    /// An expression that `parts` stand in.
    pub fn containing<'a>(tokens: TokenStream, parts: impl IntoIterator<Item = &'a Self>) -> Self {
        Self {
            tokens,
            variable: None,
            returns_early: parts.into_iter().any(|part| part.returns_early),
        }
    }

    /// `result?`
    pub fn unwrapping(result: &TokenStream) -> Self {
        Self {
            returns_early: true,
            ..Self::new(quote!(#result?))
        }
    }
}

impl ToTokens for Expression {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

/// A converted value.
pub enum Converted {
    /// It is the input, unchanged.
    Unchanged,
    Value(TokenStream),
    Result(TokenStream),
}

/// Prints the expressions of one impl.
pub struct Printer<'p, 'a, 'w> {
    pub imports: &'p mut Imports<'a, 'w>,
    pub direction: Direction,
    /// Whether an expression so far needs the variable `scope`.
    pub uses_scope: bool,
}

impl Printer<'_, '_, '_> {
    pub fn convert(&mut self, conversion: &Conversion, input: &TokenStream) -> Converted {
        match conversion {
            Conversion::Move | Conversion::Open => Converted::Unchanged,
            Conversion::Call {
                scope: ScopeArg::Unit,
                ..
            } => {
                let convert = self.imports.runtime("convert");
                Converted::Result(quote!(#convert(#input)))
            }
            Conversion::Call { scope, .. } => {
                let convert_in = self.imports.runtime("convert_in");
                let scope = self.scope(*scope);
                Converted::Result(quote!(#convert_in(#input, #scope)))
            }
            Conversion::Adapt(adapter, scope) => {
                self.imports.runtime("Adapter");
                let adapter = self.imports.adapter(adapter);
                let method = ident(self.direction.name(), Span::call_site());
                let scope = self.scope(*scope);
                Converted::Result(quote!(#adapter::#method(#input, #scope)))
            }
            Conversion::Each(container, inner) => self.each(*container, inner, input),
            Conversion::Map { keys, values } => {
                let each = self.imports.runtime("each");
                let keys = self.closure(keys, "key");
                let values = self.closure(values, "value");
                Converted::Result(quote!(#each::map(#input, #keys, #values)))
            }
            Conversion::Wrap(container, inner) => {
                let wrap = if container == &Container::Box {
                    quote!(Box::new)
                } else {
                    quote!(Some)
                };
                match self.convert(inner, input) {
                    Converted::Unchanged => Converted::Value(quote!(#wrap(#input))),
                    Converted::Value(value) => Converted::Value(quote!(#wrap(#value))),
                    Converted::Result(result) => Converted::Result(quote!(#result.map(#wrap))),
                }
            }
            Conversion::Unbox(inner) => match self.convert(inner, &quote!(*#input)) {
                Converted::Unchanged => Converted::Value(quote!(*#input)),
                converted => converted,
            },
            Conversion::Keyed {
                key, item, items, ..
            } => {
                let each = self.imports.runtime("each");
                let items = self.closure(items, "item");
                let name = &key.field;
                let field = member(name, Span::call_site());
                Converted::Result(if key.side == self.direction.target() {
                    let item = self.imports.ty(item);
                    quote!(#each::map_to_list(#input, |item: &mut #item| &mut item.#field, #items))
                } else {
                    quote!(#each::list_to_map(#input, #name, |item| &mut item.#field, #items))
                })
            }
        }
    }

    /// Converts what a container holds.
    pub fn each(
        &mut self,
        container: Container,
        inner: &Conversion,
        input: &TokenStream,
    ) -> Converted {
        let (function, parameter) = match container {
            Container::Option if matches!(inner, Conversion::Move) => return Converted::Unchanged,
            Container::Option => ("option", "value"),
            Container::Box => ("boxed", "value"),
            Container::Vec => ("list", "item"),
            Container::VecDeque => ("deque", "item"),
            _ => ("set", "item"),
        };
        let each = self.imports.runtime("each");
        let function = ident(function, Span::call_site());
        let closure = self.closure(inner, parameter);
        Converted::Result(quote!(#each::#function(#input, #closure)))
    }

    fn closure(&mut self, conversion: &Conversion, parameter: &str) -> TokenStream {
        if let Conversion::Call {
            scope: ScopeArg::Unit,
            ..
        } = conversion
        {
            return self.imports.runtime("convert");
        }
        let parameter = ident(parameter, Span::call_site());
        match self.convert(conversion, &quote!(#parameter)) {
            Converted::Unchanged => quote!(Ok),
            Converted::Value(value) => quote!(|#parameter| Ok(#value)),
            Converted::Result(result) => quote!(|#parameter| #result),
        }
    }

    fn scope(&mut self, scope: ScopeArg) -> TokenStream {
        match scope {
            ScopeArg::Passed => {
                self.uses_scope = true;
                quote!(scope)
            }
            ScopeArg::Unit => quote!(&()),
            ScopeArg::Declared => {
                let declared = self.imports.declared_scope();
                quote!(&#declared)
            }
        }
    }

    pub fn value(&mut self, value: &Value) -> Expression {
        match value {
            Value::Code(text) if text.is_text() => Expression::new(quote!(#text.into())),
            Value::Code(code) => self.users_code(code),
            Value::Variant(ty, name) => {
                let owner = self.imports.constructor(ty.without(Container::Option));
                let name = ident(name, Span::call_site());
                Expression::new(if ty.is_option() {
                    quote!(Some(#owner::#name))
                } else {
                    quote!(#owner::#name)
                })
            }
        }
    }

    /// An expression from a rule.
    pub fn users_code(&mut self, code: &Code) -> Expression {
        let tokens = code.leaves();
        self.uses_scope |= (0..tokens.len()).any(|position| is_scope_variable(&tokens, position));
        Expression {
            returns_early: tokens.iter().any(|token| is_mark(token, '?')),
            ..Expression::new(quote!(#code))
        }
    }

    /// `option`'s value or else `value`, which is built only when needed unless that costs nothing.
    pub fn unwrap_or(&mut self, option: &Expression, value: &Value) -> Expression {
        let printed = self.value(value);
        let tokens = match value {
            Value::Variant(..) => quote!(#option.unwrap_or(#printed)),
            Value::Code(code) => match syn::parse2(code.to_token_stream()) {
                Ok(expr) if !code.is_text() && costs_nothing(&expr) => {
                    quote!(#option.unwrap_or(#printed))
                }
                Ok(syn::Expr::Call(syn::ExprCall { func, args, .. })) if args.is_empty() => {
                    quote!(#option.unwrap_or_else(#func))
                }
                _ => quote!(#option.unwrap_or_else(|| #printed)),
            },
        };
        Expression::containing(tokens, [option, &printed])
    }
}

/// The `Default` of a type.
pub fn default_of(ty: &Ty) -> Expression {
    Expression::new(match ty.family() {
        Some(Container::Option) => quote!(None),
        Some(Container::Vec) => quote!(Vec::new()),
        _ if ty.is_std(&["String"]) => quote!(String::new()),
        _ if ty.is_std(&["bool"]) => quote!(false),
        _ if ty.is_integer() => quote!(0),
        _ => quote!(Default::default()),
    })
}

/// Whether the token is `scope`, and neither a field nor a module of that name.
fn is_scope_variable(tokens: &[TokenTree], position: usize) -> bool {
    let is_field_access = match &tokens[..position] {
        [.., before, dot] => is_mark(dot, '.') && !is_mark(before, '.'),
        _ => false,
    };
    let is_label = tokens
        .get(position + 1)
        .is_some_and(|next| is_mark(next, ':'));
    matches!(&tokens[position], TokenTree::Ident(word) if word == "scope")
        && !is_field_access
        && !is_label
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Whether clippy would object to a closure around the expression.
fn costs_nothing(expr: &syn::Expr) -> bool {
    match expr {
        syn::Expr::Lit(_) | syn::Expr::Path(_) => true,
        syn::Expr::Unary(unary) => costs_nothing(&unary.expr),
        syn::Expr::Field(field) => costs_nothing(&field.base),
        syn::Expr::Binary(binary) => costs_nothing(&binary.left) && costs_nothing(&binary.right),
        syn::Expr::Call(call) => is_constructor(&call.func) && call.args.iter().all(costs_nothing),
        syn::Expr::Struct(literal) => {
            literal.rest.is_none()
                && literal
                    .fields
                    .iter()
                    .all(|field| costs_nothing(&field.expr))
        }
        _ => false,
    }
}

fn is_constructor(function: &syn::Expr) -> bool {
    let syn::Expr::Path(function) = function else {
        return false;
    };
    let name = function.path.segments.last();
    name.is_some_and(|name| name.ident.to_string().starts_with(char::is_uppercase))
}
