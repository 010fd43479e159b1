//! The random choices behind a generated input. The shapes draw on them, and `commands` calls `sample`
//! and `mutate` for a search or a suite.
//!
//! A `Plan` says how large an input is to be, and a `Maker` carries it out. A `Palette` says which
//! values a scalar favours, and an `Arrangement` how a list's items follow from each other. `sample`
//! chooses the plans of a search, and `mutate` makes a new input from an old one.

mod arrangement;
mod field;
mod maker;
mod mutate;
mod odds;
mod palette;
mod plan;
mod sample;

pub(super) use arrangement::Arrangement;
pub(super) use field::field;
pub(super) use maker::Maker;
pub(super) use mutate::MOST_AXES;
pub(crate) use mutate::{Goal, mutate};
pub(crate) use odds::{Odds, Stream, one_of, rng_for, weighted};
pub(super) use palette::Palette;
pub(crate) use plan::{Extreme, NoInput, Plan};
pub(super) use plan::{Proportions, Purpose};
pub(crate) use sample::{FULL_VARIETY, Generated, USUAL_CELLS, sample, sample_near};
