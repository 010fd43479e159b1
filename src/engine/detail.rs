//! Gathers what is shown with a failure.

use super::grade::{Attempt, Problem};
use crate::compare;
use crate::exec::{Exit, Log, Runner};
use crate::files::Blob;
use crate::model::{Detail, Result, Rules};
use crate::program::Program;

/// A failed attempt, with what it was made from.
pub(crate) struct Evidence<'a> {
    pub program: &'a Program,
    pub input: &'a Blob,
    pub expected: Option<&'a Blob>,
    pub attempt: &'a Attempt,
    pub rules: &'a Rules,
}

impl Problem {
    pub(crate) fn describe(
        &self,
        evidence: &Evidence,
        verbose: bool,
        runner: &mut Runner,
    ) -> Result<Detail> {
        let Evidence { program, input, expected, attempt, rules } = *evidence;
        let lines =
            |head: usize, tail: usize| if verbose { (head * 20, tail * 20) } else { (head, tail) };
        let mut detail = Detail { input: input.excerpt(lines(28, 4))?, ..Detail::default() };
        match (expected, &attempt.mismatch) {
            (Some(expected), Some(mismatch)) => {
                detail.diff = compare::diff(expected, &attempt.output, mismatch, &rules.compare)?
            }
            _ => {
                detail.note(
                    "expected",
                    expected.map_or(Ok(String::new()), |expected| expected.excerpt(lines(4, 1)))?,
                );
                detail.note("output", attempt.output.excerpt(lines(4, 2))?);
            }
        }
        detail.note("stderr", program.translate(&attempt.stderr).excerpt(lines(3, 12)));
        if let Some(explain) = &self.explain {
            detail.note("explain", explanation(explain, input, rules, lines(32, 1), runner)?);
        }
        Ok(detail)
    }
}

/// A broken `explain` says so in place of its text, and changes no verdict.
fn explanation(
    explain: &Program,
    input: &Blob,
    rules: &Rules,
    lines: (usize, usize),
    runner: &mut Runner,
) -> Result<String> {
    let mut job = explain.job(rules.limits);
    job.env.push(("NO_COLOR".into(), "1".into()));
    let mut stdout = Log::default();
    Ok(match runner.run(&job, input, &mut stdout) {
        Ok((outcome, _)) if outcome.exit == Exit::SUCCESS => stdout.excerpt(lines),
        Ok((outcome, _)) if outcome.stopped.is_some() => "(stopped before it was done)".into(),
        Ok((outcome, stderr)) => {
            format!("(failed: {})\n{}", outcome.exit, stderr.excerpt((0, 3))).trim_end().into()
        }
        Err(error) => crate::model::text::escape(format!("(failed: {error})")),
    })
}
