//! Grades solutions: runs them on cases in parallel, and turns what happened into verdicts.

mod batch;
mod call;
mod detail;
mod grade;
mod input;
pub(crate) mod pool;
mod verdict;

pub(crate) use batch::{Batch, unrun};
pub(crate) use grade::{Attempt, Failure, Problem};
pub(crate) use input::Input;
