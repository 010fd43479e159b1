//! Writes a problem's files: its first settings, a checker to fill in, a new case, or missing
//! expected files. `cli` calls this for `judge init`, `judge add` and `judge bless`.

mod add;
mod bless;
mod checker;
mod companion;
mod init;
mod paste;

pub(crate) use add::add;
pub(crate) use bless::bless;
pub(crate) use checker::{CHECKER_NAME, init_checker};
pub(crate) use companion::listen;
pub use init::BundledProblem;
pub(crate) use init::{SCHEMA_NAME, init, init_from};
