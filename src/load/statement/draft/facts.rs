//! The rules that a draft is made of. `clauses` and `guesses` make them, and `keys` turns them into a declaration.

use std::collections::BTreeSet;

use super::formula::{Formula, Place};
use crate::inputs::{GraphKind, Sorted, WrittenBound, WrittenChoices};
use crate::load::statement::problem::Slot;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Fact {
    Relation(Relation),
    Letters(Place, BTreeSet<char>),
    OneOf(Place, WrittenChoices),
    Pattern(Place, String),
    Distinct(Place),
    Sorted(Place, Sorted),
    Rectangular(usize),
    Graph {
        slot: usize,
        kind: GraphKind,
        is_directed: bool,
    },
    Assume(usize, String),
    MostCalls(i128),
    /// The slot holds whole numbers beyond 64 bits, between these two expressions.
    Huge(usize, [String; 2]),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Relation {
    pub left: Formula,
    pub sign: Sign,
    pub right: Formula,
    /// Whether the relation follows from others in its chain, as `l < n` does in `l < r < n`.
    pub is_implied: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sign {
    /// The right side is greater by at least this much.
    Below(i128),
    Equal,
    Unequal,
}

/// Facts that are kept or dropped together. It is `None` if the clause names something that is not
/// an input.
pub(super) type Claim = Option<Vec<Fact>>;

pub(super) fn relation(left: impl Into<Formula>, sign: Sign, right: impl Into<Formula>) -> Fact {
    Fact::Relation(Relation { left: left.into(), sign, right: right.into(), is_implied: false })
}

pub(super) fn member_of(place: Place, list: &Slot) -> Fact {
    Fact::OneOf(place, WrittenChoices::Expression(list.items()))
}

pub(super) fn one_of_words<'a>(place: Place, words: impl IntoIterator<Item = &'a String>) -> Fact {
    let words = words.into_iter().cloned().map(WrittenBound::Expression);
    Fact::OneOf(place, WrittenChoices::Values(words.collect()))
}
