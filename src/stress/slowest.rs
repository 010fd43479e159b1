//! Keeps the input on which the solution took longest.

use std::time::Duration;

use super::trial::{Pass, Trial, Tried};
use crate::engine::{Input, Start, no_answer};
use crate::exec::Runner;
use crate::model::units::millis;
use crate::model::{Result, SlowestInput};

/// Warm runs and fresh ones can't be compared, so there is one of each until the end.
#[derive(Default)]
pub(super) struct Slowest {
    warm: Option<(Duration, Input)>,
    fresh: Option<(Duration, Input)>,
}

impl Slowest {
    pub(super) fn offer(&mut self, pass: &Pass, input: Input) {
        let kept = if pass.is_warm { &mut self.warm } else { &mut self.fresh };
        if kept.as_ref().is_none_or(|(time, _)| *time < pass.time) {
            *kept = Some((pass.time, input));
        }
    }

    /// With its time in a fresh process.
    pub(super) fn conclude(
        mut self,
        trial: &Trial,
        runner: &mut Runner,
    ) -> Result<Option<SlowestInput>> {
        if let Some((_, input)) = self.warm.take()
            && let Tried::Passed(pass) = trial.against(&input, no_answer(), Start::Fresh, runner)?
        {
            self.offer(&pass, input);
        }
        Ok(self.fresh.map(|(time, input)| SlowestInput {
            cpu_ms: millis(time),
            limit_ms: millis(trial.rules.limits.time),
            bytes: input.text.len(),
            sizes: trial.problem.schema.sizes(&input.values).into_iter().collect(),
        }))
    }
}
