//! Gets an expected output from the reference.

use super::Attempt;
use super::named_files::looks_like_an_answer;
use super::{Failure, Input, Problem, Start};
use crate::exec::Runner;
use crate::files::Blob;
use crate::model::{Result, Rules, Verdict, text};
use crate::program::Program;

impl Problem {
    /// The attempt fails if its output is unfit to be expected. `fresh` starts also put that output
    /// before the checker, as its own answer.
    pub(crate) fn answer(
        &self,
        reference: &Program,
        input: &Input,
        rules: &Rules,
        start: Start,
        runner: &mut Runner,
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
            let own = attempt.output.share()?;
            attempt = self.check(attempt, input, &own, rules, runner)?;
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
