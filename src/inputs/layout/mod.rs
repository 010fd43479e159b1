//! How an input is written as plain text, for a stdin program. `spelling` calls the reader, `draft` the
//! writer, and `commands` has `python` write the code with which a new checker reads an input.
//!
//! The reader takes any of the usual layouts. The writer uses the declared one, or else the one that
//! the reader saw in the existing cases, or else the default.

mod lines;
mod python;
mod read;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) use python::PythonReader;
pub(super) use read::read;
pub(super) use write::write;

use super::shape::{Field, List, Scalar, Shape};
use super::{Base, ShapeId};

/// Where the spaces, line breaks and empty lines of a plain text go, as far as that is declared or was
/// seen.
#[derive(Debug, Clone, Default)]
pub(crate) struct Layout {
    gaps: BTreeMap<(ShapeId, Spot), Gap>,
    /// Whether bools are written as 0 and 1. It is `None` until a case has shown one.
    has_numeric_bools: Option<bool>,
    /// What `blank_line` says, by the field's id.
    pub(super) declared_empty_lines: BTreeMap<ShapeId, bool>,
    /// Whether the cases have an empty line at this spot, each time that they have the spot.
    empty_lines: BTreeMap<(ShapeId, Spot), bool>,
    ends_with_empty_line: Option<bool>,
    /// The strings that may hold a blank, and those that may be empty.
    with_blanks: BTreeSet<ShapeId>,
    maybe_empty: BTreeSet<ShapeId>,
}

/// A place in or around a value, at which there is a gap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spot {
    /// The gap before an input, or before its length if that is written.
    Before,
    AfterLength,
    /// The gaps between the items of a list.
    Between,
    /// The gap before a list's terminator.
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) enum Gap {
    #[serde(rename = "newline")]
    Line,
    #[serde(rename = "space")]
    Blank,
    #[serde(rename = "none")]
    Nothing,
}

impl Layout {
    /// Sets a gap unless it is known already, so that the declaration wins over what cases show.
    pub(super) fn declare(&mut self, shape: ShapeId, spot: Spot, gap: Gap) {
        self.gaps.entry((shape, spot)).or_insert(gap);
    }

    /// Takes what it doesn't know yet from the layout that was seen in a case.
    pub(super) fn learn(&mut self, seen: &Self) {
        seen.gaps.iter().for_each(|(&(shape, spot), &gap)| self.declare(shape, spot, gap));
        self.has_numeric_bools = self.has_numeric_bools.or(seen.has_numeric_bools);
        self.ends_with_empty_line = self.ends_with_empty_line.or(seen.ends_with_empty_line);
        seen.empty_lines.iter().for_each(|(&place, &has_one)| self.note_empty_line(place, has_one));
    }

    fn note_empty_line(&mut self, place: (ShapeId, Spot), has_one: bool) {
        *self.empty_lines.entry(place).or_insert(true) &= has_one;
    }

    /// Whether the cases show an empty line at this place, before a field of which nothing is declared.
    fn has_seen_empty_line(&self, place: (ShapeId, Spot), next: Option<&Field>) -> bool {
        self.empty_lines.get(&place) == Some(&true)
            && next.is_none_or(|field| !self.declared_empty_lines.contains_key(&field.id))
    }

    fn declares_empty_line(&self, field: &Field) -> bool {
        self.declared_empty_lines.get(&field.id) == Some(&true)
    }

    pub(super) fn note_text(&mut self, shape: ShapeId, allows_blanks: bool, may_be_empty: bool) {
        self.with_blanks.extend(allows_blanks.then_some(shape));
        self.maybe_empty.extend(may_be_empty.then_some(shape));
    }

    /// Whether a value of this shape is always one word, and so can share a line.
    pub(super) fn is_word(&self, shape: ShapeId) -> bool {
        !self.with_blanks.contains(&shape) && !self.maybe_empty.contains(&shape)
    }

    /// What is written between the items of a list.
    fn between(&self, list: &List) -> Gap {
        self.gap(list.id, Spot::Between).unwrap_or(match single(&list.item) {
            Some(_) if list.terminator.is_some() => Gap::Line,
            Some((Base::String, _)) | None => Gap::Line,
            Some((Base::Char, _)) => Gap::Nothing,
            Some(_) => Gap::Blank,
        })
    }

    fn gap(&self, shape: ShapeId, spot: Spot) -> Option<Gap> {
        self.gaps.get(&(shape, spot)).copied()
    }
}

/// The spot before the row with this index.
fn before_row(index: usize) -> Spot {
    if index == 0 { Spot::AfterLength } else { Spot::Between }
}

/// The type of a shape that is written as one piece of text, and its id.
fn single(shape: &Shape) -> Option<(Base, ShapeId)> {
    match shape {
        Shape::Scalar(Scalar { base, id, .. }) => Some((*base, *id)),
        Shape::Text(text) if text.number.is_some() => Some((Base::BigInt, text.letters.id)),
        Shape::Text(text) => Some((Base::String, text.letters.id)),
        _ => None,
    }
}
