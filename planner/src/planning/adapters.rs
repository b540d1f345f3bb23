//! What is known about the adapters that the runtime ships. Others say what they lose with `lossy`.

use convgen_engine::model::{Container, Ty};
use convgen_engine::side::{Pair, Side};
use convgen_engine::syntax::Code;

use crate::plan::Loss;

/// The adapter's name without its arguments, if it comes from the runtime's module `adapt`.
fn shipped_name(adapter: &Code) -> Option<String> {
    let text = adapter.to_string();
    let path = text.split('<').next()?.trim_end_matches("::");
    let (module, name) = path.rsplit_once("::")?;
    module.ends_with("adapt").then(|| name.to_owned())
}

pub fn adapter_can_fail(adapter: &Code) -> bool {
    let name = shipped_name(adapter);
    !matches!(name.as_deref(), Some("Saturating" | "FirstOrDefault"))
}

/// What the field of `side` can lose in the adapter.
pub fn adapter_loss(adapter: &Code, field_types: Pair<&Ty>, side: Side) -> Option<Loss> {
    let ty = field_types[side].without(Container::Option);
    match shipped_name(adapter)?.as_str() {
        "GoDurationSeconds" | "Parsed" | "Displayed" if holds_text(ty) => Some(Loss::Spelling),
        "First" | "FirstOrDefault" | "FirstWith" if ty.family() == Some(Container::Vec) => {
            Some(Loss::LaterItems)
        }
        "Saturating" => Some(Loss::OutOfRange),
        "ApiGroup" if side == Side::Own => Some(Loss::Version),
        _ => None,
    }
}

fn holds_text(ty: &Ty) -> bool {
    match (ty.family(), ty.args.last()) {
        (Some(_), Some(inner)) => holds_text(inner),
        _ => ty.is_std(&["String"]),
    }
}
