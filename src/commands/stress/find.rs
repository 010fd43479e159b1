//! An input on which the solution fails, with what came of that run.

use crate::base::files::Blob;
use crate::base::{Premise, Result, Verdict};
use crate::grade::{Attempt, Failure, Input};

pub(super) struct Find {
    pub input: Input,
    pub expected: Blob,
    pub attempt: Attempt,
    pub failure: Failure,
    /// The guesses that it depends on.
    pub premises: Vec<Premise>,
    /// It exceeded only the search's short time limit, so it needs a run under the real one.
    pub is_provisional: bool,
    /// Its input seems to have two right answers, so any other find is better.
    pub is_suspect: bool,
}

impl Find {
    pub(super) fn is_sure(&self) -> bool {
        self.premises.is_empty()
    }

    pub(super) fn depending_on(mut self, what: &str, evidence: String, next_step: &str) -> Self {
        self.premises.push(Premise { what: what.into(), evidence, next_step: next_step.into() });
        self
    }

    /// Adds the doubt that an undecided comparison leaves. `dispute` says which of the two programs alone
    /// gives an answer, in a problem with several right ones.
    pub(super) fn with_doubt_about_answer(mut self, dispute: Option<&str>) -> Self {
        match dispute {
            Some(dispute) => {
                self.failure.message = dispute.into();
                self.depending_on("that line means that there is no answer, and the reference is right", "the two outputs".into(),
"check both answers by hand, or pass --checker FILE, which `judge init --checker [STATEMENT]` starts")
            }
            None if self.failure.verdict == Verdict::Je => self.depending_on(
                "the solution's answer isn't another right one",
                "the comparison".into(),
                "state how answers are compared, as the message says, or pass --checker FILE",
            ),
            None => self,
        }
    }

    /// Whether shrinking may go on from here: it fails in the same way, and is no less sure.
    pub(super) fn can_replace(&self, larger: &Self) -> bool {
        self.failure.verdict == larger.failure.verdict
            && (self.is_sure() || !larger.is_sure())
            && (!self.is_suspect || larger.is_suspect)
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
            is_provisional: self.is_provisional,
            is_suspect: self.is_suspect,
        })
    }
}
