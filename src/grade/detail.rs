//! Gathers the details that are shown with a failure, and decides which failures get them.

use super::stderr_patterns::SANITIZER;
use super::{Attempt, Input, Jury};
use crate::base::files::Blob;
use crate::base::{Detail, DetailBudget, Result, Rules, Verdict, text};
use crate::exec::{Exit, Finished, Log, Runner};
use crate::toolchain::Program;

/// A failed attempt, with what it was made from.
pub(crate) struct FailedAttempt<'a> {
    pub program: &'a Program,
    pub input: &'a Input,
    pub expected: Option<&'a Blob>,
    pub attempt: &'a Attempt,
    pub rules: &'a Rules,
}

impl FailedAttempt<'_> {
    /// What `-v` shows of a run that passed.
    pub(super) fn stderr_alone(&self) -> Option<Detail> {
        let mut detail = Detail::default();
        detail.note("stderr", self.program.translate(&self.attempt.stderr).excerpt((20, 20)));
        Some(detail).filter(|detail| !detail.notes.is_empty())
    }
}

impl Jury {
    pub(crate) fn describe(
        &self,
        evidence: &FailedAttempt,
        verbose: bool,
        runner: &mut dyn Runner,
    ) -> Result<Detail> {
        let FailedAttempt { program, input, expected, attempt, rules } = *evidence;
        let lines =
            |head: usize, tail: usize| if verbose { (head * 20, tail * 20) } else { (head, tail) };
        let mut detail = Detail { input: input.text.excerpt(lines(28, 4))?, ..Detail::default() };
        detail.note("arguments", text::brief(shell_words::join(&input.arguments), 1000));
        match (&attempt.difference, &attempt.transcript) {
            (Some(difference), _) => detail.diff = difference.diff()?,
            (None, Some(dialogue)) => detail.note("dialogue", dialogue.excerpt(lines(2, 14))),
            (None, None) => {
                detail.note(
                    "expected",
                    expected.map_or(Ok(String::new()), |expected| expected.excerpt(lines(4, 1)))?,
                );
                detail.note("output", attempt.output.excerpt(lines(4, 2))?);
            }
        }
        if attempt.failure.as_ref().is_none_or(|failure| failure.message != attempt.feedback) {
            detail.note(
                if self.checkers.is_empty() { "interactor" } else { "checker" },
                attempt.feedback.clone(),
            );
        }
        if let Some(row) = self.as_row(input) {
            detail.note("as a row", pasteable(row, verbose));
        }
        detail.note("prints", attempt.prints.excerpt(lines(8, 8)));
        // A sanitizer's report starts with its cause and ends with a dump of memory, so its start
        // is shown.
        let shown =
            if SANITIZER.find(&attempt.stderr).is_some() { lines(12, 0) } else { lines(3, 12) };
        detail.note("stderr", program.translate(&attempt.stderr).excerpt(shown));
        if let Some(explain) = &self.explain {
            detail.note("explain", explanation(explain, &input.text, rules, lines(32, 1), runner)?);
        }
        detail.note(
            "hint",
            [self.file_hints(program, attempt), program.calling.hints.clone()].concat().join("\n"),
        );
        Ok(detail)
    }
}

/// Runs `explain` on the input. If that fails, the text says so, and no verdict changes.
fn explanation(
    explain: &Program,
    input: &Blob,
    rules: &Rules,
    lines: (usize, usize),
    runner: &mut dyn Runner,
) -> Result<String> {
    let job = explain.job(rules.limits).with_env([("NO_COLOR", "1")]);
    let mut stdout = Log::default();
    Ok(match runner.run(&job, input, &mut stdout) {
        Ok(Finished { outcome, .. }) if outcome.exit == Exit::SUCCESS => stdout.excerpt(lines),
        Ok(Finished { outcome, .. }) if outcome.stopped.is_some() => {
            "(stopped before it was done)".into()
        }
        Ok(Finished { outcome, stderr, .. }) => {
            format!("(failed: {})\n{}", outcome.exit, stderr.excerpt((0, 3))).trim_end().into()
        }
        Err(error) => text::escape(format!("(failed: {error})")),
    })
}

/// A row that is cut can't be pasted, so a long one is left out whole.
fn pasteable(row: String, verbose: bool) -> String {
    if row.len() <= if verbose { 100_000 } else { 1500 } {
        text::escape(row)
    } else {
        String::new()
    }
}

/// Details cost a diff and a run of `explain`, so only the failures that may be shown get them.
pub(super) struct DetailQuota {
    most: usize,
    pub budget: DetailBudget,
    /// Cases end out of order, so a few more get details than are shown in the end.
    granted: Vec<Claim>,
}

/// A failure's request for details.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub index: usize,
    pub verdict: Verdict,
    pub bytes: u64,
    /// In a class, hidden cases have a quota of their own.
    pub is_hidden: bool,
}

impl DetailQuota {
    pub(super) fn new(most: usize) -> Self {
        Self { most, budget: DetailBudget::default(), granted: Vec::new() }
    }

    pub(super) fn grants(&mut self, claim: Claim) -> bool {
        let is_near_the_top = |rank: fn(&Claim) -> (u64, usize)| {
            let is_ahead =
                |other: &&Claim| other.is_hidden == claim.is_hidden && rank(other) < rank(&claim);
            let ahead = || self.granted.iter().filter(is_ahead);
            ahead().nth(self.most - 1).is_none()
                || ahead().all(|other| other.verdict != claim.verdict)
        };
        let is_granted = self.most > 0
            && self.budget.has_room_for(claim.bytes)
            && (self.granted.len() < self.most
                || is_near_the_top(|claim| (0, claim.index))
                || is_near_the_top(|claim| (claim.bytes, claim.index)));
        self.granted.extend(is_granted.then_some(claim));
        is_granted
    }
}
