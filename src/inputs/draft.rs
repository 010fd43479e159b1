//! Generates, edits and repairs drafts, which are inputs in the form that a search works on.

use fastrand::Rng;

use super::expression::Scope;
use super::random::{Maker, NoInput, Plan, Purpose};
use super::rank::simplest;
use super::shape::{Allowed, Scalar};
use super::{Base, Schema, ShapeId, Value};

/// A repair never adds more cells than this.
const MOST_ADDED: usize = 10_000;

/// An input in the form that can be edited. It differs from what a solution gets only in that lines of
/// words are split into typed columns, and binary trees are lists of nodes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Draft(pub(super) Value);

/// One single value in a draft: a number, a bool, a letter of a string, or a choice from `one_of`. The
/// size of an input is measured in cells.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    pub shape: ShapeId,
    /// The value's place among those that are allowed here, as `rank.rs` describes.
    pub rank: Value,
    /// The least and the greatest rank.
    pub bounds: [Value; 2],
    /// Which of the inputs it is part of.
    pub input: usize,
    /// Whether it is something other than a number, so that the distance between two ranks means nothing.
    pub is_symbolic: bool,
    /// Whether it is the length of some lists, and so can only change together with them.
    pub is_size: bool,
}

/// Whether a repair may add to a draft.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repair {
    Freely,
    OnlyTakingAway,
}

impl Draft {
    pub(crate) fn cells(&self) -> usize {
        self.0.cells()
    }

    pub(crate) fn inputs(&self) -> &[Value] {
        self.0.items()
    }

    /// A change may break rules, so call `Schema::repaired` afterwards.
    pub(crate) fn inputs_mut(&mut self) -> &mut [Value] {
        if let Value::List(inputs) = &mut self.0 { inputs } else { &mut [] }
    }
}

impl Cell {
    pub(crate) fn simplest(&self) -> Value {
        simplest(&self.bounds)
    }
}

impl Schema {
    /// Turns values that keep the declaration into a draft.
    pub(crate) fn draft(&self, values: &[Value]) -> Draft {
        let fields = self.row_of_inputs().fields.iter().zip(values);
        let unpacked = fields
            .map(|(field, value)| field.shape.unpack(value).unwrap_or_else(|_| value.clone()));
        Draft(Value::List(unpacked.collect()))
    }

    /// Turns a draft into what a solution gets, both as values and as plain text.
    pub(crate) fn finish(&self, mut draft: Draft) -> (Vec<Value>, String) {
        let plain = self.plain_text(draft.inputs());
        (self.pack(draft.0.edit(std::mem::take).unwrap_or_default()), plain)
    }

    pub(super) fn plain_text(&self, draft: &[Value]) -> String {
        match self.class() {
            Some(class) => class.two_lines(&self.pack(draft.to_vec())),
            None => super::layout::write(self.row_of_inputs(), draft, &self.layout),
        }
    }

    /// Whether the values of a case that was read keep every constraint. They always do, unless the
    /// declaration was guessed from a statement.
    pub(crate) fn accepts(&self, values: &[Value]) -> bool {
        let mut fields = self.row_of_inputs().fields.iter().zip(values);
        !self.is_from_statement()
            || fields.all(|(field, value)| field.shape.unpack(value).is_ok())
                && self.allows(&self.draft(values))
    }

    pub(crate) fn allows(&self, draft: &Draft) -> bool {
        self.shape.check(&draft.0, &Scope::outside()).is_ok()
    }

    /// Changes an edited draft until it keeps every constraint again. Returns `None` if that fails.
    pub(crate) fn repaired(
        &self,
        mut draft: Draft,
        repair: Repair,
        rng: &mut Rng,
    ) -> Option<Draft> {
        let mut maker = Maker::new(Plan::ordinary(4, MOST_ADDED, true), &self.purposes, rng);
        maker.is_shrinking = repair == Repair::OnlyTakingAway;
        self.shape.repair(&mut draft.0, &Scope::outside(), &mut maker)?;
        self.allows(&draft).then_some(draft)
    }

    /// Makes one attempt at a random input.
    pub(crate) fn make(&self, plan: Plan, rng: &mut Rng) -> Result<Draft, NoInput> {
        self.make_with(&mut Maker::new(plan, &self.purposes, rng))
    }

    pub(super) fn make_with(&self, maker: &mut Maker) -> Result<Draft, NoInput> {
        let scope = Scope::outside();
        let (row, mut values) = (self.row_of_inputs(), Vec::new());
        let stuck = |input: usize| {
            NoInput::Stuck(self.inputs[input.min(self.inputs.len() - 1)].name.clone())
        };
        if row.complete(&mut values, &scope, maker).is_none() {
            return Err(maker.failure.take().unwrap_or_else(|| stuck(maker.input)));
        }
        let value = Value::List(values);
        let checked = self
            .shape
            .check(&value, &scope)
            .map_err(|broken| stuck(broken.path.first().copied().unwrap_or(usize::MAX)));
        checked.map(|()| Draft(value))
    }

    /// Visits the draft's scalars in order. `change` may return a new rank for each, after which
    /// the draft needs `repaired`.
    pub(crate) fn each_cell(
        &self,
        draft: &mut Draft,
        mut change: impl FnMut(&Cell) -> Option<Value>,
    ) {
        self.shape.each_part(&mut draft.0, &Scope::outside(), &mut |shape, value, scope| {
            let input = scope.earlier.len();
            shape.each_scalar(value, scope, &mut |scalar, domain, value| {
                let (rank, bounds, is_symbolic) =
                    (domain.rank(value), domain.bounds.clone(), scalar.is_symbolic());
                let is_size = self.purposes[scalar.id] == Purpose::Size;
                if let Some(rank) =
                    change(&Cell { shape: scalar.id, rank, bounds, input, is_symbolic, is_size })
                {
                    *value = domain.value(rank);
                }
            });
        });
    }

    pub(crate) fn cells(&self, draft: &Draft) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.each_cell(&mut draft.clone(), |cell| {
            cells.push(cell.clone());
            None
        });
        cells
    }

    /// Gives this rank to a block of cells of one shape, `side` long in every dimension, somewhere in an input.
    pub(crate) fn fill_block(
        &self,
        draft: &mut Draft,
        like: &Cell,
        rank: &Value,
        side: usize,
        rng: &mut Rng,
    ) {
        self.shape.at(
            &[like.input],
            &mut draft.0,
            &Scope::outside(),
            &mut |shape, value, scope| {
                shape.fill_block(value, scope, side, rng.fork(), &mut |scalar, _| {
                    (scalar.id == like.shape).then(|| rank.clone())
                });
            },
        );
    }

    /// The sets of scalar shapes whose values may mean the same thing, and so are renamed together:
    /// all of one type, and among those, all with one upper bound or alphabet.
    pub(crate) fn families(&self, draft: &Draft) -> Vec<Vec<ShapeId>> {
        type Key = (Base, Option<String>);
        let mut families: Vec<(Key, Vec<ShapeId>)> = Vec::new();
        let mut is_known = vec![false; self.purposes.len()];
        self.shape.each_scalar(
            &mut draft.0.clone(),
            &Scope::outside(),
            &mut |Scalar { id, base, allowed, .. }, _, _| {
                if std::mem::replace(&mut is_known[*id], true)
                    || self.purposes[*id] == Purpose::Size
                {
                    return;
                }
                let (whole_type, limit) = match allowed {
                    Allowed::Range([_, most]) => (true, most.text.clone()),
                    Allowed::Alphabet(alphabet) => {
                        (true, alphabet.letters.iter().take(100).collect())
                    }
                    Allowed::OneOf(list) => (false, list.text.clone()),
                    Allowed::Any => (true, String::new()),
                };
                for key in
                    whole_type.then_some((*base, None)).into_iter().chain([(*base, Some(limit))])
                {
                    match families.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, members)) => members.push(*id),
                        None => families.push((key, vec![*id])),
                    }
                }
            },
        );
        let mut families: Vec<Vec<ShapeId>> =
            families.into_iter().map(|(_, members)| members).collect();
        families.dedup();
        families
    }
}
