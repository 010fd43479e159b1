//! Gets an input from a generator, and an expected output from the reference.

use std::time::Duration;

use super::named_files::looks_like_an_answer;
use super::{Attempt, Failure, Input, Invocation, Jury, Start};
use crate::base::files::Blob;
use crate::base::{Credit, Error, Limits, Result, Rules, Verdict, text};
use crate::exec::Runner;
use crate::load::cases::LARGEST_CASE_FILE;
use crate::toolchain::Program;

const GENERATOR_TIME: Duration = Duration::from_secs(60);

impl Jury {
    /// Runs a generator, and returns what it prints. Any failure of the generator is an error.
    pub(crate) fn generate(
        &self,
        generator: &Program,
        arguments: &[String],
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Blob> {
        let (generous, nothing) = (rules.limits.generous(), Input::default());
        let limits = Limits {
            time: generous.time.max(GENERATOR_TIME),
            output: LARGEST_CASE_FILE,
            ..generous
        };
        let invocation =
            Invocation { hash_seed: Some(0), ..Invocation::new(&nothing, arguments, limits) };
        let attempt = self.fresh_attempt(generator, &invocation, None, runner)?;
        match attempt.complaint("generator", generator) {
            None => Ok(attempt.output),
            Some(_) if runner.is_cancelled() => Err(Error::interrupted()),
            Some(cause) => Err(Error::new(
                cause,
                format!("fix it; its arguments were: {}", shell_words::join(arguments)),
            )),
        }
    }

    /// Runs the reference to get an expected output. Any failure of the reference is an error.
    pub(crate) fn expected_of(
        &self,
        reference: &Program,
        input: &Input,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let attempt = self.answer(reference, input, rules, Start::Fresh, runner)?;
        match attempt.complaint("reference", reference) {
            None => Ok(attempt),
            Some(_) if runner.is_cancelled() => Err(Error::interrupted()),
            Some(cause) => {
                Err(Error::new(cause, "nothing was written: fix the input or the reference"))
            }
        }
    }

    /// Runs the reference, and fails the attempt if its output can't serve as an expected output.
    /// After a fresh start, the checker must also accept that output when it is given as the
    /// answer.
    pub(crate) fn answer(
        &self,
        reference: &Program,
        input: &Input,
        rules: &Rules,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let mut attempt = self.attempt(reference, input, &Blob::default(), rules, start, runner)?;
        if attempt.failure.is_some() && attempt.is_warm {
            return self.answer(reference, input, rules, Start::Fresh, runner);
        }
        if let Some((value, ty)) = attempt
            .value
            .as_ref()
            .zip(self.returns())
            .filter(|(value, ty)| value.conform(*ty).is_none())
        {
            attempt.failure = Some(Failure::new(
                Verdict::Wa,
                format!("it returned {}, which is no {ty}", value.brief()),
            ));
        }
        // An empty expected output would pass every solution that does the same.
        if let (None, Some(name)) = (
            &attempt.failure,
            attempt.stray_output.as_ref().filter(|name| looks_like_an_answer(name)),
        ) {
            let name = text::shell_word(name);
            attempt.failure = Some(Failure::new(
                Verdict::Wa,
                format!("it gave no output, but wrote {name}; pass --output-file {name}"),
            ));
        }
        if attempt.failure.is_none() && start == Start::Fresh {
            let output = attempt.output.share()?;
            attempt = self.check(attempt, input, &output, rules, runner)?;
        }
        // A checker may give the reference points instead of accepting it, which is no failure.
        if matches!(attempt.credit, Some(Credit::Points(_))) && attempt.verdict() == Verdict::Je {
            attempt.failure = None;
        }
        Ok(attempt)
    }
}

impl Attempt {
    /// Says how a trusted program failed, if it did.
    pub(crate) fn complaint(&self, role: &str, program: &Program) -> Option<String> {
        let Failure { verdict, message } = self.failure.as_ref()?;
        let stderr = program.translate(&self.stderr).excerpt((3, 12));
        Some(format!("the {role} failed with {verdict}: {message}\n{stderr}").trim_end().into())
    }
}
