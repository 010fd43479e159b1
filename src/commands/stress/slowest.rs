//! Keeps the input on which the solution took longest.

use std::time::Duration;

use super::find::Find;
use super::trial::{Pass, Trial, Tried};
use crate::base::files::Blob;
use crate::base::units::millis;
use crate::base::{Result, SlowestInput};
use crate::exec::Runner;
use crate::grade::{Input, Start, no_answer};

/// Warm runs and fresh ones can't be compared, so there is one of each until the end.
#[derive(Default)]
pub(super) struct Slowest {
    /// The slowest warm run: its time, its input and the right answer.
    warm: Option<(Duration, Input, Blob)>,
    pub fresh: Option<SlowestInput>,
}

impl Slowest {
    pub(super) fn offer(&mut self, pass: Pass, input: Input, trial: &Trial) {
        let cpu_ms = millis(pass.time);
        if pass.is_warm && self.warm.as_ref().is_none_or(|(time, ..)| *time < pass.time) {
            self.warm = Some((pass.time, input, pass.answer.unwrap_or_else(no_answer)));
        } else if !pass.is_warm && self.fresh.as_ref().is_none_or(|known| known.cpu_ms < cpu_ms) {
            let sizes = trial.jury.schema.sizes(&input.values).into_iter().collect();
            let (limit_ms, bytes) = (millis(trial.rules.limits.time), input.text.len());
            self.fresh = Some(SlowestInput { cpu_ms, limit_ms, bytes, sizes });
        }
    }

    /// Gets the true time of the slowest warm run. It is a find if that fails.
    pub(super) fn rerun_afresh(
        &mut self,
        trial: &Trial,
        runner: &mut dyn Runner,
    ) -> Result<Option<Find>> {
        let Some((_, input, answer)) = self.warm.take() else { return Ok(None) };
        match trial.against(&input, answer, Start::Fresh, runner)? {
            Tried::Passed(pass) => self.offer(pass, input, trial),
            Tried::Failed(find) => return Ok(Some(*find)),
            _ => {}
        }
        Ok(None)
    }
}
