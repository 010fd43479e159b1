//! One module for each thing that a user asks for. `cli` calls them, and they join `load` with
//! `grade`.

pub(crate) mod author;
pub(crate) mod class;
pub(crate) mod generate;
mod mutants;
mod open;
pub(crate) mod run;
pub(crate) mod shards;
pub(crate) mod stress;
pub(crate) mod try_out;
pub(crate) mod verify;

use open::open;
