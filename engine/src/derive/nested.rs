//! The structs that moves open, as `nested` and `nested_peer` declare them.

use super::item::{expression_path, without_wrappers};
use crate::attributes::Section;
use crate::model::{Field, Head, Record, Ty};
use crate::pairing::{Opening, TypeLookup};
use crate::problem::Problem;
use crate::side::Side;
use crate::syntax::{Code, FieldPath, Placed};

pub struct DeclaredStructs<'a> {
    section: &'a Section,
    opened: Vec<(Side, FieldPath)>,
}

impl<'a> DeclaredStructs<'a> {
    pub fn new(section: &'a Section) -> Self {
        Self {
            section,
            opened: Vec::new(),
        }
    }

    /// A problem for each declaration that no move has needed.
    pub fn unused(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for nested in &self.section.nested {
            if !self
                .opened
                .contains(&(nested.side, nested.at.value.clone()))
            {
                let message = format!("no move opens `{}`", *nested.at);
                let help = "remove this entry, or correct its path";
                problems.push(Problem::at(nested.at.place, message).help(help));
            }
        }
        problems
    }

    /// `record` has the fields that rules name. The declaration may list more.
    fn open(
        &mut self,
        side: Side,
        path: &FieldPath,
        field: &Field,
        mut record: Record,
    ) -> Result<Opening, Box<Problem>> {
        let mut declarations = self.section.nested.iter();
        let Some(nested) = declarations.find(|nested| nested.side == side && *nested.at == *path)
        else {
            return Err(undeclared(side, path, field).into());
        };
        self.opened.push((side, path.clone()));
        for listed in &nested.fields {
            if record.field(listed.name()).is_none() {
                let ty = Ty::from(Head::Unknown);
                record
                    .fields
                    .push(Field::assumed(listed.name(), listed.place, ty));
            }
        }
        let written = expression_path(without_wrappers(&nested.ty))?;
        Ok(Opening {
            ty: Ty::from(Head::Written(Code::new(&written))),
            record,
            rules: Vec::new(),
        })
    }
}

impl TypeLookup for DeclaredStructs<'_> {
    fn peer_type(&mut self, _: &FieldPath) -> Option<Ty> {
        Some(Ty::from(Head::Unknown))
    }

    fn open_own(
        &mut self,
        path: &FieldPath,
        field: &Field,
        _: Option<&Ty>,
    ) -> Result<Opening, Box<Problem>> {
        let rules = self.section.rules.members.iter();
        let named: Vec<Placed<FieldPath>> = rules
            .filter(|rule| rule.key.side() == Side::Own)
            .map(|rule| rule.at.clone())
            .collect();
        self.open(Side::Own, path, field, Record::assumed(&named, path))
    }

    fn open_peer(
        &mut self,
        path: &FieldPath,
        field: &Field,
        wanted: Record,
    ) -> Result<Opening, Box<Problem>> {
        self.open(Side::Peer, path, field, wanted)
    }
}

fn undeclared(side: Side, path: &FieldPath, field: &Field) -> Problem {
    let opened = match side {
        Side::Own => format!("`{path}`"),
        Side::Peer => format!("the peer's `{path}`"),
    };
    let declaration = match side {
        Side::Own => format!("nested(at = \"{path}\", ty = ..., fields(...))"),
        Side::Peer => format!("nested_peer(at = \"{path}\", ty = ...)"),
    };
    let message = format!("a move opens {opened}, whose type the derive cannot see");
    Problem::at(field.name.place, message)
        .help(format!("add #[convert({declaration})] on the type"))
}
