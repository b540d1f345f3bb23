//! The `Convert` derive. Use it through the crate `convgen`.
use proc_macro::TokenStream;
/// Derive.
#[proc_macro_derive(Convert, attributes(convert))]
pub fn derive_convert(_: TokenStream) -> TokenStream { TokenStream::new() }
