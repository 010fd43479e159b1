//! Grades solutions: runs them on cases in parallel, and turns what happened into verdicts.

mod batch;
mod detail;
mod grade;
pub(crate) mod pool;
mod verdict;

pub(crate) use batch::{Batch, unrun};
pub(crate) use grade::{Failure, Problem};
