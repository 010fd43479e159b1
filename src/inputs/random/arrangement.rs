//! How the items of a list follow from those before. Regular patterns with a flaw or two set off long
//! chains of effects, which independent items almost never do.

use fastrand::Rng;

use super::odds::{one_of, weighted};
use crate::inputs::shape::Shape;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::inputs) enum Arrangement {
    Independent,
    /// Each item repeats the one before it with this chance.
    Runs(f32),
    Periodic(usize),
    /// Each item is the one before it, with every value moved on to the palette's next.
    Progression,
    /// Each item is the one before it, rotated by this many places.
    Rotation(usize),
    /// Each item starts like an earlier one, and ends differently.
    Relatives,
    /// Each row is an interval that starts where the one before it ends.
    Touching,
    /// Each row is an interval that lies just inside the one before it.
    Nested,
    Mirrored,
    Sorted {
        descending: bool,
    },
    /// Sorted, and spread evenly over the whole range.
    Ramp {
        descending: bool,
    },
}

impl Arrangement {
    /// In a long and narrow shape, the dimension that has room for a pattern to repeat.
    pub(super) fn long_side(lengths: &[i64]) -> Option<usize> {
        let longest = *lengths.iter().max()?;
        let is_narrow =
            lengths.iter().any(|&len| len.saturating_mul(3) <= longest.saturating_mul(2));
        lengths.iter().position(|&len| len == longest).filter(|_| longest >= 12 && is_narrow)
    }

    pub(super) fn for_long_side(rng: &mut Rng) -> Self {
        weighted(rng, &[(14, Self::Progression), (6, Self::Periodic(2))])
    }

    pub(in crate::inputs) fn pick(item: &Shape, rng: &mut Rng) -> Self {
        if item.is_block() {
            return weighted(rng, &[(7, Self::Independent), (1, Self::Runs(0.3))]);
        }
        let sorted = Self::Sorted { descending: false };
        let [first, second] = match item {
            Shape::Row(row) if row.is_interval() => [(4, Self::Touching), (4, Self::Nested)],
            _ if item.list().is_some() => [(1, Self::Rotation(1)), (1, Self::Relatives)],
            _ => [(1, Self::Mirrored), (1, sorted)],
        };
        let kinds = [
            (7, Self::Independent),
            (5, Self::Runs(0.3)),
            (2, Self::Periodic(2)),
            (2, Self::Progression),
            first,
            second,
            (1, Self::Mirrored),
            (1, sorted),
        ];
        match weighted(rng, &kinds) {
            Self::Runs(_) => Self::Runs(one_of(rng, &[0.3, 0.5, 0.8])),
            Self::Periodic(_) => Self::Periodic(one_of(rng, &[2, 2, 3, 4])),
            Self::Rotation(_) => Self::Rotation(rng.usize(1..=3)),
            Self::Sorted { .. } => Self::Sorted { descending: rng.bool() },
            other => other,
        }
    }
}
