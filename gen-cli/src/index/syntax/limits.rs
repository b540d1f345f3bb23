//! Refuses tokens that would overflow the stack of syn's recursive parser.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

/// Brackets of any kind, inside one another.
const MAX_NESTING: usize = 128;
/// Tokens between two separators. Each can cost the parser a level of recursion, as in `&&&&T`.
const MAX_LENGTH: usize = 2_000;

/// Checks tokens that will be parsed, and that lie inside `depth` brackets.
pub fn check(tokens: TokenStream, depth: usize) -> syn::Result<()> {
    let mut counter = DepthCounter::new(depth);
    for token in tokens {
        counter.count(&token)?;
        if let TokenTree::Group(group) = token {
            check(group.stream(), depth + counter.open_angles + 1)?;
        }
    }
    Ok(())
}

/// A macro's arguments are not parsed, so only their brackets count.
pub fn check_macro_arguments(group: &Group, depth: usize) -> syn::Result<()> {
    if depth > MAX_NESTING {
        return Err(too_deep(group.span()));
    }
    for token in group.stream() {
        if let TokenTree::Group(inner) = token {
            check_macro_arguments(&inner, depth + 1)?;
        }
    }
    Ok(())
}

/// Estimates how deep the parser would be, at each token between one pair of brackets.
pub struct DepthCounter {
    /// The brackets around these tokens.
    depth: usize,
    /// Each `<` that has no `>` yet. The lexer does not pair them.
    open_angles: usize,
    /// The tokens since the last separator.
    length: usize,
}

impl DepthCounter {
    pub fn new(depth: usize) -> Self {
        Self {
            depth,
            open_angles: 0,
            length: 0,
        }
    }

    pub fn is_in_angles(&self) -> bool {
        self.open_angles > 0
    }

    pub fn count(&mut self, token: &TokenTree) -> syn::Result<()> {
        match token {
            TokenTree::Punct(punct) => self.count_punctuation(punct.as_char()),
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Brace && !self.is_in_angles() =>
            {
                self.length = 0;
            }
            _ => self.length += 1,
        }
        if self.depth + self.open_angles > MAX_NESTING {
            return Err(too_deep(token.span()));
        }
        if self.length > MAX_LENGTH {
            let message = format!("this type or expression has more than {MAX_LENGTH} tokens");
            return Err(syn::Error::new(token.span(), message));
        }
        Ok(())
    }

    fn count_punctuation(&mut self, mark: char) {
        match mark {
            '<' => self.open_angles += 1,
            '>' => self.open_angles = self.open_angles.saturating_sub(1),
            ',' | ';' | '#' => self.length = 0,
            _ => self.length += 1,
        }
        // A `<` that is still open was an operator, as in `A = 1 << 0, B = 1 << 1`.
        if matches!(mark, ';' | '#' | '=') {
            self.open_angles = 0;
        }
    }
}

fn too_deep(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        format!("this nests more than {MAX_NESTING} levels deep"),
    )
}
