//! What came of running one program on one input.

use std::sync::Arc;

use crate::base::files::Blob;
use crate::base::prompts::Prompts;
use crate::base::{AnyOrder, Comparison, Credit, Limits, Result, Verdict};
use crate::exec::{Log, Outcome};
use crate::grade::compare::{self, Mismatch};
use crate::inputs::Value;
use crate::toolchain::Change;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    pub message: String,
}

impl Failure {
    pub(crate) fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self { verdict, message: message.to_string() }
    }

    pub(crate) fn skipped() -> Self {
        Self::new(Verdict::Skip, "not run to its end")
    }
}

#[derive(Debug, Default)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    /// A stdin program's stdout, or a function's result as an expected file would hold it.
    pub output: Blob,
    /// What a function returned. `prints` has what it wrote to stdout.
    pub value: Option<Value>,
    pub prints: Log,
    pub stderr: Log,
    /// What a checker or an interactor said.
    pub feedback: String,
    /// The part of the feedback that the solution's author may see, in the Kattis protocol.
    pub(super) team_message: Option<String>,
    pub transcript: Option<Log>,
    pub(super) prompts: Arc<Prompts>,
    /// The output is a Python literal, which a call has given.
    pub(super) is_literal: bool,
    pub credit: Option<Credit>,
    /// Those of [`super::Jury::expected_messages`] that the checker has written.
    pub(super) messages_found: Vec<String>,
    /// The name of a file that the program wrote, if it printed nothing.
    pub(super) stray_output: Option<String>,
    pub failure: Option<Failure>,
    /// What the user should know though the answer is accepted.
    pub(super) warning: Option<String>,
    pub difference: Option<Difference>,
    /// The output is the expected one, byte for byte.
    pub(super) is_identical: bool,
    /// The output is a file that an interactor has written.
    pub(super) has_interactors_output: bool,
    /// The failure is a fault in the expected file.
    pub(super) blames_expected: bool,
    /// The verdict is JE because the readings of a guess disagree.
    pub is_undecided: bool,
    pub is_warm: bool,
    /// Present if this is a second try: what was changed for it, and the limits that it had.
    pub(super) second_try: Option<(Change, Limits)>,
}

/// The two texts that were found to differ, and how they were compared.
#[derive(Debug)]
pub(crate) struct Difference {
    pub(super) expected: Blob,
    pub(super) actual: Blob,
    pub(super) mismatch: Mismatch,
    pub(super) rules: Comparison,
}

impl Difference {
    pub(crate) fn between(
        expected: &Blob,
        actual: &Blob,
        rules: &Comparison,
    ) -> Result<Option<Self>> {
        if rules.any_order != AnyOrder::No {
            let [expected, actual] =
                [expected, actual].map(|text| compare::sorted_text(text, rules));
            let in_order = Comparison { any_order: AnyOrder::No, ..*rules };
            return Ok(Self::between(&expected?, &actual?, &in_order)?.map(Self::after_sorting));
        }
        let rules = compare::for_expected(expected, rules)?;
        let Some(mismatch) = compare::compare(expected, actual, &rules)? else { return Ok(None) };
        Ok(Some(Self { expected: expected.share()?, actual: actual.share()?, mismatch, rules }))
    }

    pub(super) fn after_sorting(mut self) -> Self {
        self.mismatch.message.insert_str(0, "with both sorted, ");
        self
    }

    pub(crate) fn diff(&self) -> Result<Vec<crate::base::DiffLine>> {
        Ok(compare::diff(&self.expected, &self.actual, &self.mismatch, &self.rules)?)
    }
}

impl Attempt {
    pub(crate) fn failed(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Ac, |failure| failure.verdict)
    }
}
