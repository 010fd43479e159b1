//! What the shapes draw on to make a value. A `Plan` says how large an input is to be, and a
//! `Maker` carries it out. A `Palette` says which values a scalar favours, and a `Texture` how a
//! list's items follow from each other.

mod dice;
mod field;
mod maker;
mod palette;
mod plan;
mod texture;

pub(crate) use dice::{Odds, one_of, weighted};
pub(super) use field::field;
pub(super) use maker::Maker;
pub(crate) use palette::Palette;
pub(crate) use plan::{Extreme, Plan, Unmade};
pub(super) use plan::{Outline, Purpose};
pub(super) use texture::Texture;
