//! What a front end tells the pairing.

use crate::model::{Definition, Field, Record, Ty};
use crate::problem::Problem;
use crate::rules::Rule;
use crate::side::{Pair, Side};
use crate::syntax::{FieldPath, Placed};

/// Two types to pair.
pub struct Input<'a> {
    /// The types.
    pub types: &'a Pair<Ty>,
    /// What messages call them.
    pub names: Pair<String>,
    /// The own type's fields or variants.
    pub own: &'a Definition,
    /// The peer's. Without them, it is assumed to have whatever the own type and the rules name.
    pub peer: Option<&'a Definition>,
    /// The rules for the fields and variants.
    pub rules: &'a [Rule],
}

/// Finds the structs that moves pass through.
///
/// Paths start at the pair's type, so in an enum they start with the variant.
pub trait TypeLookup {
    /// The type of the peer's field, if it has that field or is assumed to.
    fn peer_type(&mut self, path: &FieldPath) -> Option<Ty>;

    /// The struct in an own field, and its rules against `peer`, which the peer has in its place.
    ///
    /// # Errors
    ///
    /// When the field holds no struct that may be opened.
    fn open_own(
        &mut self,
        path: &FieldPath,
        field: &Field,
        peer: Option<&Ty>,
    ) -> Result<Opening, Box<Problem>>;

    /// The struct in a peer's field. `wanted` has the fields that the own side expects in it.
    ///
    /// # Errors
    ///
    /// When the field holds no struct that may be opened.
    fn open_peer(
        &mut self,
        path: &FieldPath,
        field: &Field,
        wanted: Record,
    ) -> Result<Opening, Box<Problem>>;
}

/// A struct that a move passes through.
pub struct Opening {
    /// Its type, without an `Option` or a `Box` around it.
    pub ty: Ty,
    /// Its fields.
    pub record: Record,
    /// Its own rules.
    pub rules: Vec<Rule>,
}

/// Two structs, or the payloads of two variants.
pub(super) struct Records<'a> {
    pub input: &'a Input<'a>,
    pub own: &'a Record,
    pub peer: Option<&'a Record>,
    pub variants: Option<Pair<Placed<String>>>,
}

impl Records<'_> {
    /// The path of a field from the type of `side`.
    pub fn full_path(&self, side: Side, path: &FieldPath) -> FieldPath {
        match &self.variants {
            Some(names) => FieldPath::from(names[side].as_str()).join(path),
            None => path.clone(),
        }
    }

    pub fn no_such_field(&self, side: Side, path: &Placed<FieldPath>) -> Problem {
        let owner = &self.input.names[side];
        let field = self.full_path(side, path);
        Problem::at(path.place, format!("`{owner}` has no field `{field}`"))
    }
}
