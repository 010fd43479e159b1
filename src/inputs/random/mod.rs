//! What the shapes draw on to make a value. A `Plan` says how large an input is to be, and a
//! `Maker` carries it out. A `Palette` says which values a scalar favours, and a `Arrangement` how a
//! list's items follow from each other. `sample` chooses the plans of a search, and `mutate` makes a
//! new input from an old one.

mod arrangement;
mod dice;
mod field;
mod maker;
mod mutate;
mod palette;
mod plan;
mod sample;

pub(super) use arrangement::Arrangement;
pub(crate) use dice::{Odds, Stream, one_of, rng_for, weighted};
pub(super) use field::field;
pub(super) use maker::Maker;
pub(super) use mutate::MOST_AXES;
pub(crate) use mutate::{Aim, mutate};
pub(super) use palette::Palette;
pub(crate) use plan::{Extreme, Plan, Unmade};
pub(super) use plan::{Outline, Purpose};
pub(crate) use sample::{FULL_VARIETY, Generated, USUAL_CELLS, sample, sample_near};
