//! Runs on an input whose right answer isn't known. Only a crash or a passed limit can fail there.
//! A search needs no more. When a case is graded, such a run is no pass.

use super::{Attempt, Failure, verdict};
use crate::base::files::Blob;
use crate::base::{Limits, Verdict};

/// The expected file of such a case holds only this line.
const NO_ANSWER: &str = "(no answer is known: judge checks only for crashes and limits)";

pub(crate) fn no_answer() -> Blob {
    format!("{NO_ANSWER}\n").into()
}

pub(crate) fn is_no_answer(expected: &Blob) -> bool {
    let is_as_long = (NO_ANSWER.len()..NO_ANSWER.len() + 3).contains(&(expected.len() as usize));
    is_as_long
        && expected.to_vec().is_ok_and(|bytes| bytes.trim_ascii_end() == NO_ANSWER.as_bytes())
}

impl Attempt {
    pub(super) fn unchecked(self, limits: &Limits) -> Self {
        // If a thread died before it printed the answer, only its stack trace shows the crash.
        let silence = (self.output.len() == 0)
            .then(|| verdict::of_wrong_answer(Failure::new(Verdict::Wa, ""), limits, &self.stderr));
        let failure = self.failure.or(silence).filter(|failure| failure.verdict != Verdict::Wa);
        Self { failure, is_identical: false, ..self }
    }
}
