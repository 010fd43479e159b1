//! Grades solutions: runs them on cases in parallel, and turns what happened into verdicts.

mod answer;
mod batch;
mod call;
mod checker;
mod detail;
mod grade;
mod input;
mod interact;
pub(crate) mod pool;
mod style;
mod validate;
mod verdict;
mod warm;

pub(crate) use batch::{Batch, Until, unrun};
pub(crate) use detail::Evidence;
pub(crate) use grade::{Attempt, Difference, Failure, Problem};
pub(crate) use input::Input;
pub(crate) use warm::Start;
