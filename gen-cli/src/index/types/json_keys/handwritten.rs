//! The keys that a hand-written `Serialize` writes, from its calls of serde's methods.
//!
//! ```text
//! let mut state = serializer.serialize_struct("Port", 3)?;
//! state.serialize_field("port", &self.number)?;              number:  At(["port"])
//! if let Some(value) = &self.host_ip {
//!     state.serialize_field("hostIP", value)?;               host_ip: At(["hostIP"])
//! }
//! state.serialize_field("ttl", &self.timeout.as_secs())?;    timeout: Custom(["ttl"])
//! state.serialize_field(self.kind.key(), &self.target)?;     target:  Unknown
//! ```
//!
//! The reader walks the body and keeps track of which field each variable holds. A field that it
//! does not see written is `Unknown`, or `Skipped` if the body has no way to reach it.

use std::collections::{HashMap, HashSet};

use convgen_engine::model::JsonKeys;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Expr, Pat};

use super::table::{FieldId, FieldKeys};
use crate::index::syntax::parse;

/// Methods whose result serde writes as it writes their receiver.
const BORROWING_METHODS: [&str; 5] = ["as_deref", "as_ref", "as_slice", "as_str", "clone"];

/// `impl_body` is the text of `impl Serialize for Type { ... }` from brace to brace.
pub fn handwritten(syntax: &syn::DeriveInput, impl_body: &str) -> FieldKeys {
    let Some(body) = function_body(impl_body) else {
        return FieldKeys::default();
    };
    let mut reader = Reader {
        is_enum: matches!(syntax.data, syn::Data::Enum(_)),
        scope: Scope::default(),
        keys: FieldKeys::default(),
    };
    reader.visit_block(&body);

    let mut keys = reader.keys;
    if let syn::Data::Struct(data) = &syntax.data
        && !keys.is_empty()
        && let Some(accessed) = accessed_fields(body.to_token_stream())
    {
        for member in data.fields.members() {
            let field = FieldId::new(None, &member);
            if !accessed.contains(&field.name) {
                keys.insert(field, JsonKeys::Skipped);
            }
        }
    }
    keys
}

/// The body of the trait's one function.
fn function_body(impl_body: &str) -> Option<syn::Block> {
    let block: syn::Block = parse::fragment(impl_body).ok()?;
    match block.stmts.into_iter().next()? {
        syn::Stmt::Item(syn::Item::Fn(function)) => Some(*function.block),
        _ => None,
    }
}

/// Each `name` of a `self.name`, unless `self` is also used in a way that could reach any field.
fn accessed_fields(tokens: TokenStream) -> Option<HashSet<String>> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut names = HashSet::new();
    for (position, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => names.extend(accessed_fields(group.stream())?),
            TokenTree::Ident(word) if word == "self" => {
                names.insert(accessed_field(&tokens[position + 1..])?);
            }
            TokenTree::Literal(text) if text.to_string().contains("{self") => return None,
            _ => {}
        }
    }
    Some(names)
}

fn accessed_field(after_self: &[TokenTree]) -> Option<String> {
    let [TokenTree::Punct(dot), name, rest @ ..] = after_self else {
        return None;
    };
    let is_method = match rest.first() {
        Some(TokenTree::Group(arguments)) => arguments.delimiter() == Delimiter::Parenthesis,
        Some(TokenTree::Punct(turbofish)) => turbofish.as_char() == ':',
        _ => false,
    };
    if dot.as_char() != '.' || is_method {
        return None;
    }
    let member = syn::parse2(name.to_token_stream()).ok()?;
    Some(FieldId::new(None, &member).name)
}

/// What an expression or a variable holds.
#[derive(Clone, PartialEq)]
enum Value {
    /// `self`.
    Whole,
    Field(FieldId),
    /// Something that is computed from this one field.
    MadeFrom(FieldId),
    /// Something that has no part of `self` in it.
    Unrelated,
    /// Anything else, such as a sum of two fields.
    Mixed,
}

impl Value {
    /// What comes of computing with both.
    fn combined(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unrelated, Self::Unrelated) => Self::Unrelated,
            (Self::Field(field) | Self::MadeFrom(field), Self::Unrelated)
            | (Self::Unrelated, Self::Field(field) | Self::MadeFrom(field)) => {
                Self::MadeFrom(field)
            }
            (
                Self::Field(one) | Self::MadeFrom(one),
                Self::Field(other) | Self::MadeFrom(other),
            ) if one == other => Self::MadeFrom(one),
            _ => Self::Mixed,
        }
    }
}

#[derive(Clone)]
struct Scope {
    variables: HashMap<syn::Ident, Value>,
    /// The keys of the object or array that is being written; nothing if they are computed.
    parent_keys: Option<Vec<String>>,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            variables: HashMap::new(),
            parent_keys: Some(Vec::new()),
        }
    }
}

struct Reader {
    is_enum: bool,
    scope: Scope,
    keys: FieldKeys,
}

impl Reader {
    fn value_of(&self, expr: &Expr) -> Value {
        match expr {
            Expr::Lit(_) => Value::Unrelated,
            Expr::Path(path) if path.path.is_ident("self") => Value::Whole,
            Expr::Path(path) => {
                let variable = path.path.get_ident();
                let known = variable.and_then(|name| self.scope.variables.get(&name.unraw()));
                known.cloned().unwrap_or(Value::Unrelated)
            }
            Expr::Paren(inner) => self.value_of(&inner.expr),
            Expr::Reference(inner) => self.value_of(&inner.expr),
            Expr::Unary(inner) => self.value_of(&inner.expr),
            Expr::Try(inner) => self.made_from([&*inner.expr]),
            Expr::Cast(inner) => self.made_from([&*inner.expr]),
            Expr::Binary(binary) => self.made_from([&*binary.left, &*binary.right]),
            Expr::Field(access) => match self.value_of(&access.base) {
                Value::Whole => Value::Field(FieldId::new(None, &access.member)),
                base => base.combined(Value::Unrelated),
            },
            Expr::MethodCall(call) if BORROWING_METHODS.iter().any(|name| call.method == name) => {
                self.value_of(&call.receiver)
            }
            Expr::MethodCall(call) => self.made_from(receiver_and_arguments(call)),
            Expr::Call(call) => self.made_from(&call.args),
            _ => Value::Mixed,
        }
    }

    fn made_from<'a>(&self, parts: impl IntoIterator<Item = &'a Expr>) -> Value {
        let values = parts.into_iter().map(|part| self.value_of(part));
        values.fold(Value::Unrelated, Value::combined)
    }

    /// Gives the pattern's variables their parts of `value`.
    fn bind(&mut self, pattern: &Pat, value: &Value) {
        match (pattern, value) {
            (Pat::Ident(variable), _) => {
                let name = variable.ident.unraw();
                self.scope.variables.insert(name, value.clone());
            }
            (Pat::Reference(inner), _) => self.bind(&inner.pat, value),
            (Pat::Type(inner), _) => self.bind(&inner.pat, value),
            (Pat::Guard(inner), _) => self.bind(&inner.pat, value),
            (Pat::Struct(record), Value::Whole) => {
                for field in &record.fields {
                    self.bind_field(&field.pat, &record.path, &field.member);
                }
            }
            (Pat::TupleStruct(tuple), Value::Whole) if !tuple.elems.iter().any(is_rest) => {
                for (position, element) in tuple.elems.iter().enumerate() {
                    self.bind_field(element, &tuple.path, &position.into());
                }
            }
            (Pat::TupleStruct(option), _) if option.path.is_ident("Some") => {
                for element in &option.elems {
                    self.bind(element, value);
                }
            }
            // Its variables still hide earlier ones.
            _ => Forget(&mut self.scope).visit_pat(pattern),
        }
    }

    fn bind_field(&mut self, pattern: &Pat, record: &syn::Path, member: &syn::Member) {
        let variant = record.segments.last().filter(|_| self.is_enum);
        let field = FieldId::new(variant.map(|last| &last.ident), member);
        self.bind(pattern, &Value::Field(field));
    }

    /// Notes what a call writes, if it is one of serde's. The first argument is the receiver.
    fn read_call(&mut self, function: &syn::Ident, arguments: &[&Expr]) {
        let parent_keys = self.scope.parent_keys.clone();
        match (function.to_string().as_str(), arguments) {
            ("serialize_field" | "serialize_entry", [_, key, value]) => {
                let keys = parent_keys.zip(literal_key(key));
                self.write(value, keys.map(|(parent, key)| [parent, key].concat()));
            }
            ("serialize_field" | "serialize_element", [_, value]) => {
                if let (Value::Field(field), Some(keys)) = (self.value_of(value), parent_keys) {
                    self.keys.insert(field, JsonKeys::ItemOf(keys));
                }
            }
            ("serialize_struct_variant" | "serialize_tuple_variant", [_, _, _, tag, _]) => {
                self.scope.parent_keys = literal_key(tag);
            }
            ("serialize_newtype_variant", [_, _, _, tag, value]) => {
                self.write(value, literal_key(tag));
            }
            ("serialize", [value, _])
            | ("serialize_newtype_struct", [_, _, value])
            | ("serialize_some" | "serialize_str" | "collect_str", [_, value]) => {
                self.write(value, Some(Vec::new()));
            }
            _ => {}
        }
    }

    fn write(&mut self, value: &Expr, keys: Option<Vec<String>>) {
        match (self.value_of(value), keys) {
            (Value::Field(field), Some(keys)) => self.keys.insert(field, JsonKeys::At(keys)),
            (Value::MadeFrom(field), Some(keys)) => self.keys.insert(field, JsonKeys::Custom(keys)),
            (Value::Field(field) | Value::MadeFrom(field), None) => {
                self.keys.insert(field, JsonKeys::Unknown);
            }
            (Value::Whole | Value::Unrelated | Value::Mixed, _) => {}
        }
    }

    fn in_new_scope(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = self.scope.clone();
        read(self);
        self.scope = outer;
    }
}

impl Visit<'_> for Reader {
    /// A type that is declared inside the function has its own `self`.
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_block(&mut self, block: &syn::Block) {
        self.in_new_scope(|reader| visit::visit_block(reader, block));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::If(_) | Expr::While(_) | Expr::ForLoop(_) | Expr::Closure(_) => {
                self.in_new_scope(|reader| visit::visit_expr(reader, expr));
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    /// The variable of a loop or a closure.
    fn visit_pat(&mut self, pattern: &Pat) {
        Forget(&mut self.scope).visit_pat(pattern);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let mut value = Value::Mixed;
        if let Some(init) = &local.init {
            self.visit_expr(&init.expr);
            value = self.value_of(&init.expr);
        }
        self.bind(&local.pat, &value);
    }

    fn visit_expr_let(&mut self, condition: &syn::ExprLet) {
        let value = self.value_of(&condition.expr);
        self.bind(&condition.pat, &value);
    }

    fn visit_expr_match(&mut self, expr: &syn::ExprMatch) {
        let value = self.value_of(&expr.expr);
        for arm in &expr.arms {
            self.in_new_scope(|reader| {
                reader.bind(&arm.pat, &value);
                reader.visit_expr(&arm.body);
            });
        }
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        visit::visit_expr_method_call(self, call);
        self.read_call(&call.method, &receiver_and_arguments(call));
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        visit::visit_expr_call(self, call);
        let Expr::Path(function) = &*call.func else {
            return;
        };
        let mut names = function.path.segments.iter().rev().map(|name| &name.ident);
        let (Some(name), Some(owner)) = (names.next(), names.next()) else {
            return;
        };
        // Only serde's traits: `base64::serialize(&self.key, serializer)` may write anything.
        if owner.to_string().starts_with("Serialize") {
            let arguments: Vec<&Expr> = call.args.iter().collect();
            self.read_call(name, &arguments);
        }
    }
}

/// Marks each variable of a pattern as holding something that the reader cannot follow.
struct Forget<'a>(&'a mut Scope);

impl Visit<'_> for Forget<'_> {
    fn visit_pat_ident(&mut self, variable: &syn::PatIdent) {
        let name = variable.ident.unraw();
        self.0.variables.insert(name, Value::Mixed);
    }
}

fn receiver_and_arguments(call: &syn::ExprMethodCall) -> Vec<&Expr> {
    std::iter::once(&*call.receiver).chain(&call.args).collect()
}

fn is_rest(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Rest(_))
}

/// The path of one key, if it is written out.
fn literal_key(expr: &Expr) -> Option<Vec<String>> {
    match expr {
        Expr::Reference(inner) => literal_key(&inner.expr),
        Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(key),
            ..
        }) => Some(vec![key.value()]),
        _ => None,
    }
}
