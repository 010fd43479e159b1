//! Asks the validators whether an input keeps the problem's rules.

use super::{Input, Problem, Start};
use crate::exec::{Exit, Runner};
use crate::model::{Error, Limits, Protocol, Result};

impl Problem {
    pub(crate) fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    /// An invalid input is an error.
    pub(crate) fn validate(
        &self,
        input: &Input,
        file: &std::path::Path,
        limits: Limits,
        runner: &mut Runner,
    ) -> Result<()> {
        match self.objection(input, limits, Start::Fresh, runner).map_err(|error| error.at(file))? {
            Some(objection) => {
                Err(Error::new(objection, "correct the input, or the validator").at(file))
            }
            None => Ok(()),
        }
    }

    /// Why the input is invalid, if it is. A validator that passes a limit is an error.
    pub(crate) fn objection(
        &self,
        input: &Input,
        limits: Limits,
        start: Start,
        runner: &mut Runner,
    ) -> Result<Option<String>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let start = if self.protocol == Protocol::Testlib { start } else { Start::Fresh };
        let attempt =
            self.quick_attempt(validator, None, input, limits.generous(), start, runner)?;
        let valid = Exit::Code(if self.protocol == Protocol::Kattis { 42 } else { 0 });
        match attempt.failure {
            _ if runner.is_cancelled() => Ok(None),
            Some(failure) if attempt.outcome.stopped.is_some() => Err(Error::new(
                format!("the validator failed: {}", failure.message),
                "fix the validator",
            )),
            _ if attempt.outcome.exit == valid => Ok(None),
            _ => {
                let said = [
                    validator.translate(&attempt.stderr).excerpt((0, 4)),
                    attempt.output.excerpt((3, 0))?,
                ];
                let said = said
                    .into_iter()
                    .find(|text| !text.is_empty())
                    .unwrap_or_else(|| attempt.outcome.exit.to_string());
                Ok(Some(format!("the validator rejects this input: {said}")))
            }
        }
    }
}
