//! Lays out generated items, which takes about as long as all the rest of a run.

use std::sync::mpsc::{self, TrySendError};
use std::thread;

use proc_macro2::TokenStream;

use crate::threads;

/// The items in order, each after a blank line. A second thread takes those that it has time for.
pub fn pretty(items: impl Iterator<Item = TokenStream>) -> Result<String, String> {
    thread::scope(|scope| {
        // Tokens cannot leave their thread. Both threads work from text, so the result is the same.
        let (sender, receiver) = mpsc::sync_channel(4);
        let helper = threads::spawn(scope, || {
            receiver.into_iter().map(lay_out).collect::<Vec<LaidOut>>()
        });
        let mut texts = Vec::new();
        for item in items.map(|tokens| tokens.to_string()).enumerate() {
            if let Err(TrySendError::Full(item) | TrySendError::Disconnected(item)) =
                sender.try_send(item)
            {
                texts.push(lay_out(item));
            }
        }
        drop(sender);
        if let Ok(helper) = helper {
            texts.extend(threads::join(helper));
        }
        texts.sort_unstable_by_key(|(position, _)| *position);
        texts.into_iter().map(|(_, text)| text).collect()
    })
}

/// An item's position, and its text or why it is not Rust.
type LaidOut = (usize, Result<String, String>);

fn lay_out((position, tokens): (usize, String)) -> LaidOut {
    let file = syn::parse_str(&tokens).map_err(|error| error.to_string());
    (
        position,
        file.map(|file| format!("\n{}", prettyplease::unparse(&file))),
    )
}
