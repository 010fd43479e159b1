//! What a search for a failing input comes to.

use serde::Serialize;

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
