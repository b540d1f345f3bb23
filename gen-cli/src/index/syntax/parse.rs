//! Parses the declarations of a file, and skips what does not bear on types.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::parse::Parse;

/// Brackets of any kind, inside one another.
const MAX_NESTING: usize = 128;
/// Tokens between two separators. Each can cost the parser a level of recursion.
const MAX_RUN: usize = 2_000;

pub fn file(text: &str) -> syn::Result<syn::File> {
    syn::parse2(declarations(lex(&without_docs(text))?, 0)?)
}

/// Parses a type, a path or an expression, within the same limits.
pub fn fragment<T: Parse>(text: &str) -> syn::Result<T> {
    let tokens = lex(text)?;
    bounded(tokens.clone(), 0)?;
    syn::parse2(tokens)
}

fn lex(text: &str) -> syn::Result<TokenStream> {
    text.parse().map_err(|error: proc_macro2::LexError| {
        syn::Error::new(
            error.span(),
            "a bracket, a quote or a comment is not closed, or a character is out of place",
        )
    })
}

/// Doc comments are most of an API crate's bytes, and the lexer would make each a token tree.
/// Making them plain comments keeps every offset, and ends no string that holds such a line.
fn without_docs(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let code = line.trim_start();
        let is_shebang = number == 0 && code.starts_with("#!/");
        if code.starts_with("///") || code.starts_with("//!") || is_shebang {
            plain.extend([&line[..line.len() - code.len()], "// ", &code[3..]]);
        } else {
            plain.push_str(line);
        }
    }
    plain
}

/// Empties the bodies of functions, impls and traits, and the values of constants.
fn declarations(tokens: TokenStream, depth: usize) -> syn::Result<TokenStream> {
    #[derive(Clone, Copy, PartialEq)]
    enum Item {
        Undecided,
        Module,
        Code,
        Constant,
        Macro,
        Other,
    }
    let (mut item, mut run, mut kept) = (Item::Undecided, Run::new(depth), Vec::new());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(mut token) = tokens.next() {
        let was_in_angles = run.open_angles > 0;
        run.count(&token)?;
        match (&token, item) {
            (TokenTree::Ident(word), Item::Undecided) => {
                item = match word.to_string().as_str() {
                    "fn" | "impl" | "trait" => Item::Code,
                    "mod" => Item::Module,
                    "struct" | "enum" | "union" | "type" | "use" => Item::Other,
                    _ if tokens.peek().is_some_and(|next| is(next, '!')) => Item::Macro,
                    _ => Item::Undecided,
                };
            }
            // Not one of the two in a macro's path.
            (TokenTree::Punct(punct), Item::Undecided)
                if is(&token, ':')
                    && punct.spacing() == Spacing::Alone
                    && !kept.last().is_some_and(|last| is(last, ':')) =>
            {
                item = Item::Constant;
            }
            (_, Item::Constant) if is(&token, '=') && !was_in_angles => {
                while tokens.next_if(|next| !is(next, ';')).is_some() {}
                kept.push(token.clone());
                token = braces(TokenStream::new(), token.span());
            }
            _ if is(&token, ';') => item = Item::Undecided,
            (TokenTree::Group(group), _) => {
                let is_body = group.delimiter() == Delimiter::Brace;
                match item {
                    Item::Code if is_body => token = braces(TokenStream::new(), group.span()),
                    Item::Module if is_body => {
                        token = braces(declarations(group.stream(), depth + 1)?, group.span());
                    }
                    Item::Macro => shallow(group, depth + 1)?,
                    _ => bounded(group.stream(), depth + 1)?,
                }
                if is_body {
                    item = Item::Undecided;
                }
            }
            _ => {}
        }
        kept.push(token);
    }
    Ok(kept.into_iter().collect())
}

fn is(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// A macro's arguments are not parsed, so only their brackets count.
fn shallow(group: &Group, depth: usize) -> syn::Result<()> {
    if depth > MAX_NESTING {
        return Err(too_deep(group.span()));
    }
    group
        .stream()
        .into_iter()
        .try_for_each(|token| match token {
            TokenTree::Group(inner) => shallow(&inner, depth + 1),
            _ => Ok(()),
        })
}

fn too_deep(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        format!("this nests more than {MAX_NESTING} levels deep"),
    )
}

fn braces(inside: TokenStream, span: Span) -> TokenTree {
    let mut group = Group::new(Delimiter::Brace, inside);
    group.set_span(span);
    group.into()
}

fn bounded(tokens: TokenStream, depth: usize) -> syn::Result<()> {
    let mut run = Run::new(depth);
    for token in tokens {
        run.count(&token)?;
        if let TokenTree::Group(group) = token {
            bounded(group.stream(), depth + run.open_angles + 1)?;
        }
    }
    Ok(())
}

/// Measures how deep the parser would have to go.
struct Run {
    depth: usize,
    open_angles: usize,
    length: usize,
}

impl Run {
    fn new(depth: usize) -> Self {
        Self {
            depth,
            open_angles: 0,
            length: 0,
        }
    }

    fn count(&mut self, token: &TokenTree) -> syn::Result<()> {
        match token {
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Brace && self.open_angles == 0 =>
            {
                self.length = 0;
            }
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' | '#' => (self.open_angles, self.length) = (0, 0),
                '=' => (self.open_angles, self.length) = (0, self.length + 1),
                ',' => self.length = 0,
                '<' => self.open_angles += 1,
                '>' => self.open_angles = self.open_angles.saturating_sub(1),
                _ => self.length += 1,
            },
            _ => self.length += 1,
        }
        if self.depth + self.open_angles > MAX_NESTING {
            return Err(too_deep(token.span()));
        }
        if self.length > MAX_RUN {
            return Err(syn::Error::new(
                token.span(),
                format!("this type or expression has more than {MAX_RUN} tokens"),
            ));
        }
        Ok(())
    }
}
