//! Runs one program on one input, and judges its output.

use super::verdict;
use crate::compare::{self, Mismatch};
use crate::exec::{Capture, Log, Outcome, Runner};
use crate::files::Blob;
use crate::model::{Limits, Result, Rules, Verdict};
use crate::program::Program;

/// All that takes part in judging, other than the solution.
#[derive(Default)]
pub(crate) struct Problem {
    pub explain: Option<Program>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    pub message: String,
}

impl Failure {
    pub(crate) fn skipped() -> Self {
        Self { verdict: Verdict::Skip, message: "not run to its end".into() }
    }

    pub(crate) fn judge_error(cause: impl ToString) -> Self {
        Self { verdict: Verdict::Je, message: cause.to_string() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub output: Blob,
    pub stderr: Log,
    pub failure: Option<Failure>,
    pub mismatch: Option<Mismatch>,
    /// The output is the expected one, byte for byte.
    is_identical: bool,
}

impl Problem {
    /// Runs the program without looking at what it answers.
    pub(crate) fn attempt(
        &self,
        program: &Program,
        input: &Blob,
        likely: Option<&Blob>,
        limits: Limits,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let mut stdout = Capture::new(limits.output, likely);
        let (outcome, stderr) = runner.run(&program.job(limits), input, &mut stdout)?;
        let failure = verdict::of_process(
            &outcome,
            &limits,
            program.ran_out_of_memory(outcome.exit, &stderr),
        );
        let is_identical = stdout.is_as_likely();
        Ok(Attempt {
            outcome,
            output: stdout.finish()?,
            stderr,
            failure,
            mismatch: None,
            is_identical,
        })
    }

    pub(crate) fn grade(
        &self,
        program: &Program,
        input: &Blob,
        expected: &Blob,
        rules: &Rules,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let mut attempt = self.attempt(program, input, Some(expected), rules.limits, runner)?;
        if attempt.failure.is_none() && !attempt.is_identical {
            attempt.mismatch = compare::compare(expected, &attempt.output, &rules.compare)?;
            let message = attempt.mismatch.as_ref().map(|mismatch| mismatch.message.clone());
            attempt.failure = message.map(|message| Failure { verdict: Verdict::Wa, message });
        }
        Ok(attempt)
    }
}
