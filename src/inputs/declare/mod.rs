//! Turns `[[input]]` and `[function]` tables into a tree of shapes, and refuses contradictions. `load`
//! calls it through `Schema::declare` and `Schema::declare_function`.
//!
//! `tables` has the keys of the settings. Each other file declares one sort of shape or key.

mod bounds;
mod commands;
mod function;
mod lists;
mod rows;
mod tables;
mod values;

pub(super) use tables::narrow_each;
pub(crate) use tables::{
    CommandTable, FunctionTable, GraphKind, GraphTable, InputTable, Sorted, WrittenBound,
    WrittenChoices, WrittenExtent,
};

use super::expression::{Frame, Kind, Names};
use super::layout::Layout;
use super::random::Purpose;
use super::shape::{Row, Shape};
use super::{Parameter, Schema, ShapeId};

pub(super) type Checked<T> = Result<T, String>;

/// A shape, and what expressions know of it.
pub(super) type Declared = (Shape, Kind);

/// The part of a declaration that is at fault.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum FaultyPart {
    Input(usize),
    Assumption(usize),
}

/// Builds the shapes of one declaration, input by input.
pub(super) struct Declarer {
    /// The names that an expression can use in the shape that is being declared.
    names: Names,
    /// What later inputs use each shape's value for, indexed by `ShapeId`.
    purposes: Vec<Purpose>,
    layout: Layout,
}

impl Declarer {
    fn new_shape(&mut self, purpose: Purpose) -> ShapeId {
        self.purposes.push(purpose);
        self.purposes.len() - 1
    }
}

impl Schema {
    pub(crate) fn declare(
        tables: Vec<InputTable>,
        assume: Vec<String>,
    ) -> Result<Self, (FaultyPart, String)> {
        let names = vec![Frame::Fields(Vec::new())];
        let mut declarer = Declarer { names, purposes: Vec::new(), layout: Layout::default() };
        let mut row = Row::default();
        for (index, table) in tables.iter().enumerate() {
            declarer
                .add_input(&mut row, table)
                .map_err(|cause| (FaultyPart::Input(index), cause))?;
        }
        for (index, rule) in assume.iter().enumerate() {
            declarer
                .add_assumption(&mut row, rule)
                .map_err(|cause| (FaultyPart::Assumption(index), cause))?;
        }
        let inputs = row
            .fields
            .iter()
            .map(|field| Parameter { name: field.name.clone(), ty: field.ty })
            .collect();
        let Declarer { purposes, layout, .. } = declarer;
        Ok(Self {
            inputs,
            function: None,
            called: Vec::new(),
            shape: Shape::Row(row),
            purposes,
            layout,
            source: (tables, assume),
            lenient: None,
        })
    }
}

/// A name must be an identifier, since it goes into generated code and into patterns.
fn check_name(name: &str) -> Checked<()> {
    let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && name.starts_with(|c: char| !c.is_numeric());
    if is_identifier {
        Ok(())
    } else {
        Err(format!("{name:?} is not a name: use letters, digits and _"))
    }
}
