//! Runs one program on one input, and judges its answer.

use super::{
    Attempt, Difference, Input, Invocation, Jury, Start, is_no_answer, prompts, second_try, verdict,
};
use crate::base::files::Blob;
use crate::base::{Comparison, Mode, Result, Rules, Verdict};
use crate::exec::{Capture, Finished, Role, Runner};
use crate::inputs::Type;
use crate::toolchain::Program;

impl Jury {
    pub(crate) fn returns(&self) -> Option<Type> {
        self.schema.function.as_ref().map(|function| function.returns)
    }

    /// Whether a checker or an interactor gives the verdict. A case then needs no expected file.
    pub(crate) fn has_own_judge(&self) -> bool {
        !self.checkers.is_empty() || self.interactor.is_some()
    }

    pub(crate) fn grade(
        &self,
        program: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let attempt = self.attempt_with_enter(program, input, expected, rules, start, runner)?;
        let mut attempt = self.assess(attempt, input, expected, rules, runner)?;
        if matches!(attempt.verdict(), Verdict::Wa | Verdict::Re) {
            if runner.is_out_of_space() {
                return Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into());
            }
            Self::excuse_missing_file(program, &mut attempt);
        }
        if let Some((way, failure)) = attempt.ran_with().zip(attempt.failure.as_mut()) {
            failure.message += &format!(" (with {way})");
        }
        Ok(attempt)
    }

    /// Like [`Self::attempt`], but where prompts are allowed, it presses Enter for a program that waits for that.
    pub(super) fn attempt_with_enter(
        &self,
        program: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let mut attempt = self.attempt(program, input, expected, rules, start, runner)?;
        if rules.compare.allow_prompts
            && let Some(longer) =
                prompts::with_enter_pressed(&attempt, input, expected, &rules.compare)?
        {
            attempt = self.attempt(program, &longer, expected, rules, start, runner)?;
        }
        Ok(Attempt { prompts: program.prompts.clone(), ..attempt })
    }

    /// Runs a solution without judging its answer, and gives it a second try if that may help.
    pub(super) fn attempt(
        &self,
        program: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        second_try::best_attempt(program, &self.schema, rules, runner, |program, rules, runner| {
            self.attempt_once(program, input, expected, rules, start, runner)
        })
    }

    fn attempt_once(
        &self,
        program: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let invocation = Invocation {
            hash_seed: rules.hash_seed,
            ..Invocation::new(input, rules.arguments.iter().chain(&input.arguments), rules.limits)
        };
        let mut attempt = match &self.interactor {
            Some(interactor) => {
                let mut attempt =
                    self.interact(interactor, program, input, expected, rules, runner)?;
                return input.ending.check(&mut attempt, program).map(|()| attempt);
            }
            None if self.named_files.are_used() && !program.calling.is_function => {
                self.attempt_with_files(program, &invocation, runner)?
            }
            None if start == Start::Warm => {
                self.quick_attempt(program, &invocation, start, runner)?
            }
            None => self.fresh_attempt(program, &invocation, Some(expected), runner)?,
        };
        input.ending.check(&mut attempt, program)?;
        if rules.counts_stderr && attempt.failure.is_none() {
            attempt.failure = verdict::of_all_output(
                attempt.output.len() + attempt.stderr.total(),
                &rules.limits,
            );
        }
        let is_silent = attempt.output.len() == 0 && !program.calling.is_function;
        if is_silent && (!attempt.is_identical || program.role == Role::Reference) {
            attempt.stray_output = Self::stray_output(runner);
        }
        Ok(attempt)
    }

    /// Runs the program in a new process. Output that equals `likely` needn't be stored.
    pub(super) fn fresh_attempt(
        &self,
        program: &Program,
        invocation: &Invocation,
        likely: Option<&Blob>,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let Invocation { input, limits, .. } = *invocation;
        let job = invocation.with_files(program.job(limits))?.with_hash_seed(invocation.hash_seed);
        if program.calling.is_function {
            return self.call(program, job, input, runner);
        }
        let mut stdout = Capture::new(limits.output, likely);
        let Finished { outcome, stderr, .. } =
            runner.run(&job.with(&invocation.arguments), &input.text, &mut stdout)?;
        let failure = verdict::of_run(&outcome, &limits, &stderr);
        let is_identical = stdout.is_as_likely();
        Ok(Attempt {
            outcome,
            output: stdout.finish()?,
            stderr,
            failure,
            is_identical,
            ..Attempt::default()
        })
    }

    /// Judges a text as if a solution had printed it.
    pub(crate) fn assess_text(
        &self,
        output: Blob,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        self.assess(Attempt { output, ..Attempt::default() }, input, expected, rules, runner)
    }

    /// Judges the answer of an attempt that ended well.
    pub(crate) fn assess(
        &self,
        attempt: Attempt,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let mut attempt = match &self.interactor {
            _ if is_no_answer(expected) => return Ok(attempt.unchecked(&rules.limits)),
            Some(_) if attempt.failure.is_some() && attempt.credit.is_some() => {
                return self.check_credited(attempt, input, expected, rules, runner);
            }
            _ if attempt.failure.is_some() => return Ok(attempt),
            _ if !self.checkers.is_empty() => {
                self.check(attempt, input, expected, rules, runner)?
            }
            Some(_) if !attempt.has_interactors_output || is_blank(expected)? => attempt,
            _ if attempt.is_identical => attempt,
            _ => self.compare(attempt, input, expected, rules)?,
        };
        attempt.failure = attempt
            .failure
            .map(|failure| verdict::of_wrong_answer(failure, &rules.limits, &attempt.stderr));
        Ok(attempt)
    }
}

fn is_blank(text: &Blob) -> Result<bool> {
    let tokens = Comparison { mode: Mode::Tokens, ..Comparison::default() };
    Ok(Difference::between(text, &Blob::default(), &tokens)?.is_none())
}
