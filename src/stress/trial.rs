//! Runs the reference and the solution on one input.

use crate::engine::{Attempt, Failure, Input, Problem, Start};
use crate::exec::Runner;
use crate::files::Blob;
use crate::model::{Error, Result, Rules, Verdict};
use crate::program::Program;

pub(super) struct Trial<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Program,
    /// A checker or an interactor may judge without one.
    pub reference: Option<&'a Program>,
    pub rules: Rules,
    pub start: Start,
}

/// An input on which the solution fails.
pub(super) struct Find {
    pub input: Input,
    pub expected: Blob,
    pub attempt: Attempt,
    pub failure: Failure,
}

pub(super) enum Tried {
    /// With the reference's answer.
    Agreed(Blob),
    Failed(Box<Find>),
    Invalid,
    /// The reference or the checker failed.
    Unjudged(Error),
    Cancelled,
}

impl Find {
    /// A copy without the solution's output.
    pub(super) fn share(&self) -> Result<Self> {
        let attempt = Attempt::failed(self.failure.clone());
        Ok(Self {
            input: self.input.share()?,
            expected: self.expected.share()?,
            attempt,
            failure: self.failure.clone(),
        })
    }
}

impl Trial<'_> {
    pub(super) fn run(&self, input: &Input, start: Start, runner: &mut Runner) -> Result<Tried> {
        if !self.problem.is_valid(input, &self.rules, runner)? {
            return Ok(Tried::Invalid);
        }
        let Some(reference) = self.reference else {
            return self.against(input, Blob::default(), start, runner);
        };
        let rules = Rules { limits: self.rules.limits.generous(), ..self.rules.clone() };
        let answer = self.problem.answer(reference, input, &rules, start, runner)?;
        match answer.complaint("reference", reference) {
            Some(_) if answer.verdict() == Verdict::Skip => Ok(Tried::Cancelled),
            Some(cause) => Ok(Tried::Unjudged(showing(
                &cause,
                input,
                "fix the reference, or narrow the declared input to what it can answer",
            )?)),
            None => self.against(input, answer.output, start, runner),
        }
    }

    /// Runs the solution alone.
    pub(super) fn against(
        &self,
        input: &Input,
        expected: Blob,
        start: Start,
        runner: &mut Runner,
    ) -> Result<Tried> {
        let attempt =
            self.problem.grade(self.solution, input, &expected, &self.rules, start, runner)?;
        Ok(match attempt.failure.clone() {
            None => Tried::Agreed(expected),
            Some(Failure { verdict: Verdict::Skip, .. }) => Tried::Cancelled,
            Some(Failure { verdict: Verdict::Je, message }) => {
                Tried::Unjudged(showing(&message, input, "fix that, and search again")?)
            }
            Some(failure) => {
                Tried::Failed(Box::new(Find { input: input.share()?, expected, attempt, failure }))
            }
        })
    }
}

/// An error that shows the input at fault.
pub(super) fn showing(cause: &str, input: &Input, next_step: &str) -> Result<Error> {
    Ok(Error::new(
        format!("{}\non this input:\n{}", cause.trim_end(), input.text.excerpt((40, 4))?),
        next_step,
    ))
}
