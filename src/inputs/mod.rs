//! Declared inputs: reads them, checks their constraints, generates them and shrinks them.
//!
//! `load` declares a [`Schema`], `grade` reads each test case with it, `commands` generates and shrinks
//! inputs with it, and `toolchain` takes the function to call from it.
//!
//! - `declare` turns the settings into a tree of shapes (`shape`), whose constraints hold formulas
//!   (`expression`). `structure` has the shapes that are more than a list, such as graphs.
//! - `spelling` reads a test case, as literals (`literal`, `table`) or as plain text (`layout`).
//! - `random`, `tiniest` and `largest` generate inputs, and `shrink` makes a counterexample smaller.
//!   They all work through `draft` and `axis`.
//! - `function`, `signature`, `wire`, `result` and `python` serve solutions that are functions.

mod axis;
mod bigint;
mod bounds;
mod declare;
mod draft;
mod expression;
mod function;
mod guess;
mod largest;
mod layout;
mod literal;
mod narrowing;
pub(crate) mod python;
mod random;
mod rank;
mod result;
mod shape;
pub(crate) mod shrink;
mod signature;
mod spelling;
mod structure;
mod table;
mod tiniest;
mod value;
pub(crate) mod wire;

pub(crate) use bounds::Bound;
pub(crate) use declare::{
    CommandTable, FaultyPart, FunctionTable, GraphKind, GraphTable, InputTable, Sorted,
    WrittenBound, WrittenChoices, WrittenExtent,
};
pub(crate) use draft::{Cell, Draft, Repair};
pub(crate) use expression::{Node, Operator, Syntax};
pub(crate) use function::{ANY_NAME, Call, Function, Method, USUAL_NAME, is_same_name};
pub(crate) use largest::Largest;
pub(crate) use layout::{Gap, Layout, PythonReader};
pub(crate) use random::{
    Extreme, FULL_VARIETY, Generated, Goal, NoInput, Odds, Plan, Stream, USUAL_CELLS, mutate,
    rng_for, sample, sample_near, weighted,
};
pub(crate) use signature::{Annotation, Signature, SourceParameter};
pub(crate) use spelling::Parsed;
#[cfg(test)]
pub(crate) use value::BASES;
pub(crate) use value::{Base, DEEPEST_LIST, Type, Value, order, sort};

use serde::{Serialize, Serializer};

use crate::base::units::MIB;
use axis::{Axis, SliceEdit};
use random::Purpose;
use shape::{Row, Shape};

/// A declared input is held in memory as values, which take many times its size.
pub(crate) const LARGEST_TEXT: u64 = 64 * MIB;

/// The greatest length that is generated where the declaration states none.
const UNSTATED_LENGTH: i64 = 1000;

/// Identifies a list, a scalar or a field in the tree of shapes.
pub(crate) type ShapeId = usize;

/// A problem's declaration: its inputs with their types and constraints, and its function if it has
/// one.
#[derive(Debug, Clone)]
pub(crate) struct Schema {
    pub inputs: Vec<Parameter>,
    pub function: Option<Function>,
    /// The functions that the cases call by name, where nothing is declared. Where the function may have any
    /// name, this is the one that most of a class gives it.
    pub called: Vec<String>,
    /// The root of the tree of shapes: a row with a field for each input.
    shape: Shape,
    /// What later inputs use each shape's value for, indexed by `ShapeId`.
    purposes: Vec<Purpose>,
    layout: Layout,
    /// The inputs and assumptions that it was declared from.
    source: (Vec<InputTable>, Vec<String>),
    /// Present if the declaration is drafted, which means that it was guessed from a statement. Its
    /// constraints may then be wrong, so a function's case that breaks them is read by this copy, which
    /// has only the types.
    lenient: Option<Box<Schema>>,
}

/// One `[[input]]` of the settings.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub ty: Type,
}

/// What is wrong with a text, and on which of its lines.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Default for Schema {
    fn default() -> Self {
        Self::declare(Vec::new(), Vec::new()).expect("there is nothing to refuse")
    }
}

/// A schema is serialised as what it was declared from.
impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.source, &self.function, self.is_from_statement()).serialize(serializer)
    }
}

impl Schema {
    fn row_of_inputs(&self) -> &Row {
        let Shape::Row(row) = &self.shape else { unreachable!("the inputs are a row") };
        row
    }

    fn pack(&self, draft: Vec<Value>) -> Vec<Value> {
        let fields = self.row_of_inputs().fields.iter().zip(draft);
        fields.map(|(field, value)| field.shape.pack(value)).collect()
    }

    /// Marks the declaration as guessed from a statement. Its constraints then only guide a search, and
    /// no case is held to them.
    pub(crate) fn mark_as_from_statement(&mut self) {
        let types = self.source.0.iter().map(InputTable::without_rules).collect();
        let lenient = Self::declare(types, Vec::new()).unwrap_or_else(|_| self.clone());
        self.lenient = Some(Self { function: self.function.clone(), ..lenient }.into());
    }

    pub(crate) fn is_from_statement(&self) -> bool {
        self.lenient.is_some()
    }

    /// Whether it is drafted for a program that reads stdin. Its layout may then be wrong too, so the
    /// text of an input is what counts, and the values only serve a search.
    pub(crate) fn is_text_from_statement(&self) -> bool {
        self.is_from_statement() && self.function.is_none()
    }

    /// Makes generated plain text follow the layout that was seen in a case, wherever the declaration
    /// leaves the layout open.
    pub(crate) fn learn_layout(&mut self, seen: &Layout) {
        self.layout.learn(seen);
    }
}

#[cfg(test)]
pub(crate) mod tests;
