//! Grades solutions: runs them on cases in parallel, and turns what happened into verdicts.

mod batch;
mod call;
mod detail;
mod grade;
mod input;
pub(crate) mod pool;
mod validate;
mod verdict;
mod warm;

pub(crate) use batch::{Batch, unrun};
pub(crate) use detail::Evidence;
pub(crate) use grade::{Attempt, Failure, Problem};
pub(crate) use input::Input;
pub(crate) use warm::Start;
