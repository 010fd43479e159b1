//! What a search for a failing input comes to.

use serde::Serialize;

use super::{Detail, FORMAT_VERSION, Verdict};

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Tally {
    pub existing: u64,
    pub generated: u64,
    pub mutated: u64,
    /// Made, but rejected by the validator, and so not run.
    pub rejected: u64,
    pub largest_bytes: u64,
}

impl Tally {
    pub(crate) fn runs(&self) -> u64 {
        self.existing + self.generated + self.mutated
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Minimality {
    /// No single row, column or element can go.
    Minimal,
    /// Shrinking ran out of time, or was interrupted.
    Unfinished,
    /// Nothing says which smaller inputs are valid.
    SmallestFound,
    /// It didn't fail every time in a fresh process.
    Flaky,
}

#[derive(Serialize)]
pub(crate) struct StressReport {
    pub version: u32,
    pub seed: u64,
    pub runs: u64,
    pub tried: Tally,
    pub wall_ms: f64,
    pub interrupted: bool,
    pub failure: Option<StressFailure>,
}

#[derive(Serialize)]
pub(crate) struct StressFailure {
    pub verdict: Verdict,
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub message: String,
    pub standing: Minimality,
    /// The case file that holds this input, after `--save`.
    pub saved: Option<String>,
    #[serde(skip)]
    pub was_saved_before: bool,
    #[serde(skip)]
    pub first_bytes: u64,
    #[serde(skip)]
    pub detail: Detail,
}

impl StressReport {
    /// For a solution that doesn't build.
    pub(crate) fn unbuilt(seed: u64, message: String) -> Self {
        let (input, expected, actual, saved, was_saved_before, first_bytes, detail) =
            Default::default();
        let (verdict, standing) = (Verdict::Ce, Minimality::Minimal);
        let failure = Some(StressFailure {
            verdict,
            input,
            expected,
            actual,
            message,
            standing,
            saved,
            was_saved_before,
            first_bytes,
            detail,
        });
        Self {
            version: FORMAT_VERSION,
            seed,
            runs: 0,
            tried: Tally::default(),
            wall_ms: 0.0,
            interrupted: false,
            failure,
        }
    }
}
