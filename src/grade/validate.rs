//! Asks the validators whether an input keeps the problem's rules.

use std::path::Path;

use super::reply::accepting;
use super::{Input, Invocation, Jury, Start};
use crate::base::{Error, Result, Rules, Verdict};
use crate::exec::{Exit, Runner};

impl Jury {
    pub(crate) fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// Fails if a validator rejects the input.
    pub(crate) fn validate(
        &self,
        input: &Input,
        file: &Path,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<()> {
        self.violation(input, rules, runner)
            .and_then(|violation| violation.map_or(Ok(()), Err))
            .map_err(|error| error.at(file))
    }

    /// Why the input is invalid, if it is. A validator that passes a limit is an error.
    pub(crate) fn violation(
        &self,
        input: &Input,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Option<Error>> {
        self.ask_validators(input, rules, true, runner)
    }

    /// Quicker than [`Self::violation`], where the reason doesn't matter.
    pub(crate) fn is_valid(
        &self,
        input: &Input,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<bool> {
        Ok(self.ask_validators(input, rules, false, runner)?.is_none())
    }

    fn ask_validators(
        &self,
        input: &Input,
        rules: &Rules,
        wants_reason: bool,
        runner: &mut dyn Runner,
    ) -> Result<Option<Error>> {
        for (name, validator) in &self.validators {
            let stem =
                Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
            let arguments =
                [name, stem, ""].into_iter().find_map(|key| rules.validator_arguments.get(key));
            let arguments = arguments.into_iter().flatten().chain(&rules.arguments);
            let invocation = Invocation::new(input, arguments, rules.tool_limits());
            let mut run = |start: Start| self.quick_attempt(validator, &invocation, start, runner);
            let mut attempt = run(Start::Warm)?;
            if attempt.outcome.exit != accepting(self.protocol) && attempt.is_warm && wants_reason {
                attempt = run(Start::Fresh)?;
            }
            let who = if self.validators.len() > 1 {
                format!("the validator {name}")
            } else {
                "the validator".into()
            };
            match attempt.failure {
                Some(failure) if failure.verdict == Verdict::Skip => break,
                Some(failure) if failure.verdict != Verdict::Re => {
                    let next_step = match failure.verdict {
                        Verdict::Tle => "make it quicker, or give the case a longer time limit",
                        _ => "make it need less, or raise that limit",
                    };
                    let cause = format!("{who} didn't finish: its {}", failure.message);
                    return Err(Error::new(cause, next_step));
                }
                _ if attempt.outcome.exit == accepting(self.protocol) => {}
                _ if attempt.outcome.exit == Exit::SUCCESS => {
                    return Ok(Some(Error::new(
                        format!("{who} exits with 0, but only 42 accepts in the Kattis protocol"),
                        "make it exit with 42 for a valid input",
                    )));
                }
                _ => {
                    let said = [
                        validator.translate(&attempt.stderr).excerpt((0, 4)),
                        attempt.output.excerpt((3, 0))?,
                    ];
                    let said = said
                        .into_iter()
                        .find(|text| !text.is_empty())
                        .unwrap_or_else(|| attempt.outcome.exit.to_string());
                    return Ok(Some(Error::new(
                        format!("{who} rejects this input: {said}"),
                        "correct the input, or the validator",
                    )));
                }
            }
        }
        Ok(None)
    }
}
