//! How an input is written as plain text, for a stdin program.
//!
//! The reader takes any of the usual layouts. The writer uses the declared one, or else the one that the
//! reader saw in the existing cases, or else the default.

mod lines;
mod read;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(super) use read::read;
pub(super) use write::write;

use super::shape::{Extent, List, Scalar, Shape};
use super::{Base, ShapeId};

#[derive(Debug, Clone, Default)]
pub(crate) struct Layout {
    gaps: BTreeMap<(ShapeId, Spot), Gap>,
    /// Whether bools are written as 0 and 1. It is `None` until a case has shown one.
    has_numeric_bools: Option<bool>,
    /// The lists whose length is never written, and which end with their line or with the text.
    pub(super) uncounted: BTreeSet<ShapeId>,
    /// The strings that may hold a blank, and those that may be empty.
    with_blanks: BTreeSet<ShapeId>,
    maybe_empty: BTreeSet<ShapeId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spot {
    /// The gap before an input, or before its length if that is written.
    Before,
    AfterLength,
    /// The gaps between the items of a list.
    Between,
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
    }

    pub(super) fn note_text(&mut self, shape: ShapeId, allows_blanks: bool, may_be_empty: bool) {
        self.with_blanks.extend(allows_blanks.then_some(shape));
        self.maybe_empty.extend(may_be_empty.then_some(shape));
    }

    /// Whether a value of this shape is always one word, and so can share a line.
    pub(super) fn is_word(&self, shape: ShapeId) -> bool {
        !self.with_blanks.contains(&shape) && !self.maybe_empty.contains(&shape)
    }

    fn gap(&self, shape: ShapeId, spot: Spot) -> Option<Gap> {
        self.gaps.get(&(shape, spot)).copied()
    }

    fn is_counted(&self, list: &List) -> bool {
        !matches!(list.size, Extent::Exactly(_)) && !self.uncounted.contains(&list.id)
    }
}

/// The type of a shape that is written as one piece of text, and its id.
fn single(shape: &Shape) -> Option<(Base, ShapeId)> {
    match shape {
        Shape::Scalar(Scalar { base, id, .. }) => Some((*base, *id)),
        Shape::Text(text) => Some((Base::String, text.letters.id)),
        _ => None,
    }
}
