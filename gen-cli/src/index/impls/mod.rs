//! Stage 5: the conversions that already exist, and the rules in `#[convert]` attributes.

mod rule_paths;
mod scan;
mod table;

pub use self::rule_paths::make_absolute;
pub use self::scan::Scanner;
pub use self::table::{AttributeRules, Impls};
