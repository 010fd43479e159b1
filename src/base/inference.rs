//! What the judge concludes where the user has stated nothing, and how sure it is.
//!
//! A guess never decides a result. [`Inferred::decide`] gives one only if every reading agrees on it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Error, Result, text};

/// One way to read something that isn't stated, such as whether an answer's order is free.
pub(crate) trait Reading {
    /// What is concluded, in a few words: "any order".
    fn what(&self) -> String;

    /// How the user states this reading: "pass --any-order".
    fn how_to_state(&self) -> String;
}

/// The line or the file that shows an inference.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(crate) struct Evidence {
    /// Such as `README.md:7`.
    pub place: String,
    /// The line's text. It is empty if the place is a whole file.
    pub quote: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Inferred<T> {
    pub value: T,
    pub evidence: Evidence,
    /// The readings that nothing refutes. Without any, the value is sure.
    pub others: Vec<T>,
}

/// An inference of any type, as the reports list it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Inference {
    /// What the judge concluded.
    pub what: String,
    /// The file, and the line where there is one, that shows it.
    pub evidence: String,
    /// False for a guess, which decides no result.
    pub sure: bool,
}

impl Evidence {
    pub(crate) fn file(name: impl Into<String>) -> Self {
        Self { place: name.into(), quote: String::new() }
    }

    pub(crate) fn line(file: &str, number: usize, quote: &str) -> Self {
        Self { place: format!("{file}:{number}"), quote: text::brief(quote.trim(), 200) }
    }
}

impl<T: Reading> Inferred<T> {
    pub(crate) fn sure(value: T, evidence: Evidence) -> Self {
        Self { value, evidence, others: Vec::new() }
    }

    /// A guess between two readings, with the likelier first. If they are the same, it is sure.
    pub(crate) fn guess(value: T, other: T, evidence: Evidence) -> Self
    where
        T: PartialEq,
    {
        Self { others: Vec::from_iter((other != value).then_some(other)), value, evidence }
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.others.is_empty()
    }

    pub(crate) fn readings(&self) -> impl Iterator<Item = &T> {
        [&self.value].into_iter().chain(&self.others)
    }

    /// Computes a result under each reading, and returns that of the likeliest if it `agrees` with
    /// all the others. Otherwise it fails with [`Self::undecided`].
    pub(crate) fn decide<R>(
        &self,
        mut result_under: impl FnMut(&T) -> Result<R>,
        agrees: impl Fn(&R, &R) -> bool,
    ) -> Result<R> {
        let result = result_under(&self.value)?;
        for other in &self.others {
            if !agrees(&result, &result_under(other)?) {
                return Err(self.undecided());
            }
        }
        Ok(result)
    }

    /// The error for a result that depends on the guess. It names the readings, the line in doubt,
    /// and how to choose one.
    pub(crate) fn undecided(&self) -> Error {
        let joined =
            |part: fn(&T) -> String| Vec::from_iter(self.readings().map(part)).join(", or ");
        let cause = format!("undecided: {} may mean {}", self.evidence, joined(T::what));
        Error::undecided(cause, joined(T::how_to_state))
    }

    pub(crate) fn listed(&self) -> Inference {
        let (what, evidence) = (self.value.what(), self.evidence.place.clone());
        Inference { what, evidence, sure: self.is_sure() }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.quote.is_empty() {
            true => f.write_str(&self.place),
            false => write!(f, "{} (\"{}\")", self.place, self.quote),
        }
    }
}

impl fmt::Display for Inference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.sure { "inferred" } else { "guessed" };
        write!(f, "{how} from {}: {}", self.evidence, self.what)
    }
}
