//! Grades solutions: runs them on cases in parallel, and turns what happened into verdicts.
//!
//! `commands` calls this, mostly through `grader::Grader`, which builds the programs. A `Batch`
//! runs one solution on many cases, and the `Jury` judges each single run, which is an `Attempt`.
//! The jury's methods are spread over this folder by topic, and start in `assess.rs`.

mod answer;
mod assess;
mod attempt;
mod batch;
mod call;
mod checker;
mod compare;
mod comparison;
mod detail;
mod ending;
mod feedback;
pub(crate) mod grader;
mod hidden_lock;
mod input;
mod interact;
mod invocation;
mod marking;
mod named_files;
pub(crate) mod pool;
mod prompts;
mod reply;
pub(crate) mod score;
mod second_try;
mod shared_runs;
mod shared_state;
mod stderr_patterns;
#[cfg(test)]
mod tests;
mod unchecked;
mod validate;
mod verdict;
mod warm;

pub(crate) use attempt::{Attempt, Difference, Failure};
pub(crate) use batch::{Batch, Plan, Until, result_without_run};
pub(crate) use detail::FailedAttempt;
pub(crate) use input::{Input, learn_layout};
pub(crate) use invocation::Invocation;
pub(crate) use stderr_patterns::DENIED;
pub(crate) use unchecked::{is_no_answer, no_answer};
pub(crate) use warm::Start;

use crate::base::{Crediting, NamedFiles, Protocol};
use crate::inputs::Schema;
use crate::toolchain::Program;

/// The problem's own programs, once they are built, and the settings by which they judge.
#[derive(Default)]
pub(crate) struct Jury {
    pub schema: Schema,
    pub explain: Option<Program>,
    /// Each validator with its file's name.
    pub validators: Vec<(String, Program)>,
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
    pub protocol: Protocol,
    pub crediting: Crediting,
    /// Messages that a package requires its checker to write for some submission.
    pub expected_messages: Vec<String>,
    pub named_files: NamedFiles,
    /// Nothing declares the type of the function's result, so it was taken from the expected files.
    pub has_guessed_result: bool,
}
