//! The results of a search for a counterexample, which `judge stress` reports.

use std::collections::BTreeMap;

use serde::Serialize;

use super::drafted::Doubt;
use super::{Detail, Drafted, Inference, Status, Verdict, text};

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Tally {
    pub existing: u64,
    pub generated: u64,
    pub mutated: u64,
    /// Inputs that the validator or an `assume` rejected, and that therefore didn't run.
    pub rejected: u64,
    /// Inputs from a drafted declaration on which the reference failed, or gave an answer that the
    /// statement rules out.
    pub dropped: u64,
    /// The shortest of those inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortest_dropped: Option<DroppedInput>,
    /// A generator's inputs that didn't run, because it had printed them before or had printed nothing.
    pub repeated: u64,
    pub blank: u64,
    /// How many inputs ran once more in a build with run-time checks.
    pub with_checks: u64,
    /// How many of the inputs were made without the guesses that the statement doesn't support.
    pub without_guesses: u64,
    /// Differences in doubt, other than the one that is shown.
    pub doubted: u64,
    pub largest_bytes: u64,
    /// How many of the generated inputs had the full declared size.
    pub largest: u64,
    /// Runs whose answer wasn't checked.
    pub unchecked: u64,
    /// How many of those gave another answer than the reference, in a problem with several right ones.
    pub differed: u64,
    /// Too few inputs were valid, or none of the largest.
    pub starved: bool,
    #[serde(skip)]
    pub rejected_by: String,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct DroppedInput {
    /// Its start, if it is long.
    pub input: String,
    pub bytes: u64,
    pub cause: String,
}

/// The lines and guesses that limit what a search under a draft has checked.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct DraftSummary {
    /// Lines of the statement that the declaration doesn't keep, or keeps only in part.
    pub not_understood: Vec<String>,
    /// Rules that the statement's constraints don't give, but that hold in all its examples.
    pub guessed: Vec<String>,
}

impl DraftSummary {
    pub(crate) fn of(drafted: &Drafted) -> Self {
        let mut summary = Self::default();
        for doubt in &drafted.doubts {
            match doubt {
                Doubt::NotUnderstood { line, .. } | Doubt::UniqueAnswer { line, .. } => {
                    summary.not_understood.push(line.clone())
                }
                Doubt::Guessed { rule, .. } => summary.guessed.push(rule.clone()),
                Doubt::Layout { .. } => summary.guessed.push(doubt.listed().what),
                Doubt::Unbounded { .. } | Doubt::Power { .. } | Doubt::AnswerBound { .. } => {}
            }
        }
        summary
    }
}

/// A guess that a find depends on.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Premise {
    /// The solution is wrong only if this is so.
    pub what: String,
    /// The file and line, or whatever else raises the doubt.
    pub evidence: String,
    /// How to settle it.
    pub next_step: String,
}

impl Tally {
    pub(crate) fn runs(&self) -> u64 {
        self.existing + self.generated + self.mutated
    }

    /// Adds the counts of a second search, which ran without the unsupported guesses.
    pub(crate) fn add_wider(&mut self, other: Self) {
        self.without_guesses = other.runs();
        self.generated += other.generated;
        self.mutated += other.mutated;
        self.rejected += other.rejected;
        self.dropped += other.dropped;
        self.doubted += other.doubted;
        self.unchecked += other.unchecked;
        self.differed += other.differed;
        self.shortest_dropped = self.shortest_dropped.take().or(other.shortest_dropped);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Minimality {
    /// No single row, column or element can go.
    Minimal,
    /// Shrinking ran out of time, or was interrupted.
    Unfinished,
    /// Nothing says for sure which smaller inputs are valid.
    SmallestFound,
    /// The input didn't fail every time in a fresh process.
    Flaky,
}

/// The JSON report of `judge stress`.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct StressReport {
    pub version: u32,
    pub seed: u64,
    pub runs: u64,
    pub tried: Tally,
    pub wall_ms: f64,
    pub interrupted: bool,
    /// False with `--no-reference`, and if answers differed in a problem with several right ones.
    pub answers_checked: bool,
    /// The slowest input, if the search found no failure.
    pub slowest: Option<SlowestInput>,
    pub failure: Option<StressFailure>,
    /// Present if the declaration was drafted from a statement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drafted: Option<DraftSummary>,
    /// What the judge concluded about the problem and in the search, and the user didn't state.
    pub inferences: Vec<Inference>,
    #[serde(skip)]
    pub is_verbose: bool,
    #[serde(skip)]
    pub solution: String,
    /// The command that finds the same input again.
    #[serde(skip)]
    pub command: String,
    /// A sample of the runs, for the chart.
    #[serde(skip)]
    pub times: Vec<RunTime>,
    #[serde(skip)]
    pub limit_ms: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct RunTime {
    pub bytes: u64,
    pub cpu_ms: f64,
    pub verdict: Verdict,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SlowestInput {
    pub cpu_ms: f64,
    pub limit_ms: f64,
    pub bytes: u64,
    /// The input's lengths, by names such as `n` or `len(s)`.
    pub sizes: BTreeMap<String, usize>,
}

/// How the time of a solution that is too slow follows the length of its input.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Growth {
    pub exponent: f64,
    /// Roughly the length from which the solution exceeds the time limit.
    pub limit_from: usize,
    /// Which length that is, such as `len(a)`.
    pub size: String,
    pub summary: String,
}

impl Growth {
    pub(crate) fn new(exponent: f64, from: usize, size: Option<String>) -> Self {
        let pace = match exponent {
            ..1.35 => "about n",
            ..1.6 => "about n√n",
            ..2.5 => "about n²",
            ..3.5 => "about n³",
            _ => "faster than n³",
        };
        // More than two digits would claim too much.
        let step = 10usize.pow(from.max(10).ilog10() - 1);
        let (limit_from, size) =
            ((from + step / 2) / step * step, size.unwrap_or_else(|| "the longest list".into()));
        let meaning = if size == "n" { String::new() } else { format!(", where n is {size}") };
        let summary =
            format!("{pace}, and past the limit from n ≈ {}{meaning}", text::grouped(limit_from));
        Self { exponent: (exponent * 100.0).round() / 100.0, limit_from, size, summary }
    }
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct StressFailure {
    pub verdict: Verdict,
    /// False if the find depends on a guess. The search then exits with 2.
    pub sure: bool,
    /// The guesses that it depends on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<Premise>,
    pub input: String,
    pub expected: String,
    /// False if no right answer is known, and `expected` is empty for that reason.
    pub has_expected: bool,
    pub actual: String,
    pub message: String,
    /// A solution that doesn't build has none.
    #[serde(rename = "standing", skip_serializing_if = "Option::is_none")]
    pub minimality: Option<Minimality>,
    pub growth: Option<Growth>,
    /// Present if the input fails only with some values of `PYTHONHASHSEED`, such as this one.
    pub hash_seed: Option<u32>,
    /// The case file that holds this input, after `--save`. A find in doubt is never saved.
    pub saved: Option<String>,
    #[serde(skip)]
    pub was_saved_before: bool,
    #[serde(skip)]
    pub first_bytes: u64,
    #[serde(skip)]
    pub detail: Detail,
}

impl StressReport {
    pub(crate) fn status(&self) -> Status {
        match &self.failure {
            Some(found) if found.sure => Status::Failed,
            None if !self.interrupted => Status::Passed,
            _ => Status::Error,
        }
    }
}
