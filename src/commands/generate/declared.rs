//! The inputs that a declaration alone gives: the smallest, the extremes, the largest and random ones.

use fastrand::Rng;

use crate::inputs::{Draft, Extreme, Largest, Plan, Schema};

/// How far the lengths of the random inputs go, in turn.
const EXTRA_LENGTHS: [i64; 5] = [5, 20, 100, 1000, 20_000];
const MOST_RANDOM_CELLS: usize = 200_000;
const MOST_TRIES: usize = 60;

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    /// The least lengths, with every value at its least (0) or its most (1).
    Smallest(usize),
    Largest(Extreme),
    /// A random input, with its number counted from 0.
    Random(usize),
}

/// The kinds of input to make, each with its case's name. If two inputs come out the same, the
/// earlier one is kept.
pub(super) fn kinds(random: usize) -> Vec<(String, Kind)> {
    let fixed = [
        ("smallest", Kind::Smallest(0)),
        ("smallest-highest", Kind::Smallest(1)),
        ("largest", Kind::Largest(Extreme::Random)),
        ("largest-lowest", Kind::Largest(Extreme::Lowest)),
        ("largest-highest", Kind::Largest(Extreme::Highest)),
        ("largest-ascending", Kind::Largest(Extreme::Ascending)),
        ("largest-descending", Kind::Largest(Extreme::Descending)),
        ("largest-alternating", Kind::Largest(Extreme::Alternating)),
    ];
    let random = (0..random).map(|number| (format!("random-{}", number + 1), Kind::Random(number)));
    fixed.into_iter().map(|(name, kind)| (name.into(), kind)).chain(random).collect()
}

/// Makes an input of this kind. The error says why none could be made.
pub(super) fn draft(schema: &Schema, kind: Kind, rng: &mut Rng) -> Result<Draft, String> {
    let (draft, obstacle) = match kind {
        Kind::Largest(arrangement) => {
            let Largest { draft, is_full, broken_rule } = schema.largest(arrangement, rng);
            (draft.filter(|_| is_full), broken_rule)
        }
        Kind::Random(number) => {
            let first = EXTRA_LENGTHS[number % EXTRA_LENGTHS.len()];
            let extra_lengths =
                std::iter::successors(Some(first), |extra_length| Some(extra_length * 3 / 4 + 1));
            (first_made(schema, extra_lengths, rng), None)
        }
        Kind::Smallest(side) => (schema.shortest(0, |cell| cell.bounds[side].clone(), rng), None),
    };
    let rule = obstacle.map_or("the declared rules".into(), |rule| format!("`{rule}`"));
    draft.ok_or_else(|| {
        format!("none was found that keeps {rule}; state the bounds as sizes and ranges, or use a generator")
    })
}

fn first_made(
    schema: &Schema,
    extra_lengths: impl Iterator<Item = i64>,
    rng: &mut Rng,
) -> Option<Draft> {
    extra_lengths.take(MOST_TRIES).find_map(|extra_length| {
        schema.make(Plan::ordinary(extra_length, MOST_RANDOM_CELLS, false), rng).ok()
    })
}
