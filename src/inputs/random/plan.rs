//! How large and how regular an input is to be.

use crate::inputs::LARGEST_TEXT;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Plan {
    /// Lengths go at most this far beyond their minimum.
    pub extra_length: i64,
    /// How large the input may be: in cells, or in bytes for an extreme input.
    pub budget: i64,
    /// Whether the input keeps to small numbers.
    pub is_modest: bool,
    /// If set, every length is at its greatest, and the values have this arrangement.
    pub extreme: Option<Extreme>,
    pub(in crate::inputs) proportions: Proportions,
    /// A number that lengths and values often take, or miss by one.
    pub(in crate::inputs) favourite: Option<i64>,
}

/// The pattern of the values in an extreme input, which is one of the greatest size. It also selects
/// the form of graphs and trees.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Extreme {
    Random,
    Ascending,
    /// All values are at their maximum, so their sum overflows if any sum can.
    Highest,
    Descending,
    Lowest,
    Alternating,
}

/// Which lengths an extreme input favours, where they can't all be at their greatest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::inputs) enum Proportions {
    Even,
    FirstShort,
    FirstLong,
    /// Where the sum of the tests' sizes is bounded, each test takes all that is left of that bound.
    LargeTests,
}

/// What later inputs do with a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::inputs) enum Purpose {
    Free,
    /// It is the minimum of a later range.
    Floor,
    /// It is the maximum of a later range or size.
    Ceiling,
    /// It is the length or the least length of a later list, or a graph's number of nodes.
    Size,
}

/// Why a plan gave no input.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum NoInput {
    /// The input would exceed the budget by this factor.
    TooLarge(f64),
    /// This rule couldn't be kept.
    Broke(String),
    /// The keys of this input left it no value.
    Stuck(String),
}

impl Plan {
    pub(crate) fn ordinary(extra_length: i64, cells: usize, is_modest: bool) -> Self {
        Self {
            extra_length,
            budget: cells as i64,
            is_modest,
            extreme: None,
            proportions: Proportions::Even,
            favourite: None,
        }
    }

    pub(crate) fn within(self, extra_length: i64) -> Self {
        Self { extra_length, ..self }
    }

    pub(crate) fn largest(arrangement: Extreme) -> Self {
        // Some room is left for the lines that hold lengths.
        let bytes = (LARGEST_TEXT - 1024) as usize;
        Self { extreme: Some(arrangement), ..Self::ordinary(i64::MAX, bytes, false) }
    }
}
