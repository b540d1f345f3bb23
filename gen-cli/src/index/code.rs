//! Rewrites the paths in a rule's adapter or expression, so that they mean the same in the output.

use convgen_engine::rules::{Key, Rule};
use convgen_engine::syntax::Code;
use quote::ToTokens;
use syn::parse::Parse;
use syn::visit_mut::{self, VisitMut};

use super::modules::UsePath;
use super::{Index, ModuleId, Namespace, Target, joined};

impl Index<'_> {
    /// Makes the paths of rules that are written in `module` absolute. The rest is taken on trust.
    pub fn make_absolute(&mut self, module: ModuleId, rules: &mut [Rule]) {
        let mut rewriter = Rewriter {
            index: self,
            module,
        };
        for rule in rules {
            match &mut rule.key.value {
                Key::With(code) => rewriter.rewrite(code, Rewriter::visit_type_mut),
                Key::Default(Some(code)) | Key::SkipPeer(Some(code)) | Key::Fallback(code) => {
                    rewriter.rewrite(code, Rewriter::visit_expr_mut);
                }
                _ => {}
            }
        }
    }
}

struct Rewriter<'a, 'w> {
    index: &'a mut Index<'w>,
    module: ModuleId,
}

impl Rewriter<'_, '_> {
    fn rewrite<T: Parse + ToTokens>(&mut self, code: &mut Code, visit: fn(&mut Self, &mut T)) {
        if let Ok(mut syntax) = syn::parse2(code.to_token_stream()) {
            visit(self, &mut syntax);
            *code = Code::new(&syntax);
        }
    }

    /// Replaces the longest start of `path` that resolves.
    fn absolute(&mut self, path: &mut syn::Path, namespace: Namespace) {
        let whole = UsePath::from(&*path);
        for length in (1..=whole.names.len()).rev() {
            let prefix = UsePath {
                is_global: whole.is_global,
                names: whole.names[..length].to_vec(),
            };
            let wanted = if length == whole.names.len() {
                namespace
            } else {
                Namespace::Types
            };
            let Some(target) = self.index.resolve_declared(self.module, &prefix, wanted) else {
                continue;
            };
            let is_from_prelude = matches!(target, Target::Std(_))
                && self
                    .index
                    .offered(self.module, &whole.names[0], Namespace::Types)
                    .is_none();
            let found = self.index.path_to(&target).filter(|_| !is_from_prelude);
            if let Some(mut absolute) =
                found.and_then(|names| syn::parse_str::<syn::Path>(&joined(&names)).ok())
            {
                if let Some(last) = absolute.segments.last_mut() {
                    last.arguments = path
                        .segments
                        .iter()
                        .take(length)
                        .map(|segment| &segment.arguments)
                        .find(|arguments| !arguments.is_none())
                        .cloned()
                        .unwrap_or_default();
                }
                absolute
                    .segments
                    .extend(path.segments.iter().skip(length).cloned());
                *path = absolute;
            }
            return;
        }
    }
}

impl VisitMut for Rewriter<'_, '_> {
    fn visit_type_path_mut(&mut self, ty: &mut syn::TypePath) {
        visit_mut::visit_type_path_mut(self, ty);
        if ty.qself.is_none() {
            self.absolute(&mut ty.path, Namespace::Types);
        }
    }

    fn visit_expr_struct_mut(&mut self, expr: &mut syn::ExprStruct) {
        visit_mut::visit_expr_struct_mut(self, expr);
        self.absolute(&mut expr.path, Namespace::Types);
    }

    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        visit_mut::visit_expr_call_mut(self, call);
        // A tuple struct's constructor is indexed as its type.
        if let syn::Expr::Path(function) = &mut *call.func
            && function.path.segments.len() == 1
        {
            self.absolute(&mut function.path, Namespace::Types);
        }
    }

    fn visit_expr_path_mut(&mut self, expr: &mut syn::ExprPath) {
        visit_mut::visit_expr_path_mut(self, expr);
        if expr.qself.is_none() && !expr.path.is_ident("scope") {
            self.absolute(&mut expr.path, Namespace::Values);
        }
    }
}
