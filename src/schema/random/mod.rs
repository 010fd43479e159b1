//! What the shapes draw on to make a value. A `Plan` says how large an input is to be, and a `Maker`
//! carries it out, with a palette for each kind of value and a texture for each kind of list.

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
