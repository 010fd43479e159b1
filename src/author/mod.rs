//! Writes a problem's files: its first settings, a new case, or missing expected files.

mod add;
mod bless;
mod companion;
mod init;

pub(crate) use add::add;
pub(crate) use bless::bless;
pub(crate) use companion::listen;
pub(crate) use init::{init, init_from};

use crate::engine::{Attempt, Input, Problem, Start};
use crate::exec::Runner;
use crate::model::{Error, Result, Rules};
use crate::program::Program;

/// What the reference answers. Any failure of it is an error.
fn answer(
    problem: &Problem,
    reference: &Program,
    input: &Input,
    rules: &Rules,
    runner: &mut Runner,
) -> Result<Attempt> {
    let attempt = problem.answer(reference, input, rules, Start::Fresh, runner)?;
    match attempt.complaint("reference", reference) {
        None => Ok(attempt),
        Some(_) if runner.is_cancelled() => Err(interrupted()),
        Some(cause) => {
            Err(Error::new(cause, "nothing was written: fix the input or the reference"))
        }
    }
}

fn interrupted() -> Error {
    Error::new("interrupted", "nothing was written")
}
