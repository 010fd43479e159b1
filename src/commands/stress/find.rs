//! An input on which the solution fails, with what came of that run.

use crate::base::files::Blob;
use crate::base::{Premise, Result};
use crate::grade::{Attempt, Failure, Input};

pub(super) struct Find {
    pub input: Input,
    pub expected: Blob,
    pub attempt: Attempt,
    pub failure: Failure,
    /// The guesses that it depends on.
    pub premises: Vec<Premise>,
}

impl Find {
    pub(super) fn is_sure(&self) -> bool {
        self.premises.is_empty()
    }

    pub(super) fn depending_on(mut self, what: &str, evidence: String, next_step: &str) -> Self {
        self.premises.push(Premise { what: what.into(), evidence, next_step: next_step.into() });
        self
    }

    /// Whether shrinking may go on from here: it fails in the same way, and is no less sure.
    pub(super) fn can_replace(&self, larger: &Self) -> bool {
        self.failure.verdict == larger.failure.verdict && (self.is_sure() || !larger.is_sure())
    }

    /// A copy without the solution's output.
    pub(super) fn share(&self) -> Result<Self> {
        let attempt = Attempt::failed(self.failure.clone());
        Ok(Self {
            input: self.input.share()?,
            expected: self.expected.share()?,
            attempt,
            failure: self.failure.clone(),
            premises: self.premises.clone(),
        })
    }
}
