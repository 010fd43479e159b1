//! Runs a program in a runtime that has started already, which is many times quicker than a process.
//!
//! A warm run is trusted only when it ends well inside the limits. Anything else is done again in a
//! fresh process, so every verdict about a limit comes from there.

use super::call::read_result;
use super::stderr_patterns::OUT_OF_MEMORY;
use super::{Attempt, Failure, Input, Invocation, Jury, verdict};
use crate::base::files::Blob;
use crate::base::{Result, Rules, Verdict};
use crate::exec::{Capture, Edit, Exit, Finished, Job, Log, Request, Runner};
use crate::inputs::wire::Answer;
use crate::toolchain::Program;

/// How a program is run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Start {
    Fresh,
    /// In a runtime that has started already, if the program's language allows that.
    Warm,
}

impl Jury {
    /// Runs the program warm if `start` asks for that and its server can, or else in a fresh
    /// process. A warm attempt's times and memory are rough, and a function's has no prints or
    /// stderr.
    pub(crate) fn quick_attempt(
        &self,
        program: &Program,
        invocation: &Invocation,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let warm = if start == Start::Warm {
            self.warm_attempt(program, invocation, None, runner)?
        } else {
            None
        };
        warm.map_or_else(|| self.fresh_attempt(program, invocation, None, runner), Ok)
    }

    /// The verdict of the program with a change to its source, if its server can give that.
    pub(crate) fn verdict_with_edit(
        &self,
        program: &Program,
        edit: &Edit,
        (input, expected): (&Input, &Blob),
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Option<Verdict>> {
        let is_plain = self.interactor.is_none()
            && !self.named_files.are_used()
            && !rules.compare.allow_prompts;
        if !is_plain || !program.takes_edits() {
            return Ok(None);
        }
        let arguments = rules.arguments.iter().chain(&input.arguments);
        let invocation = Invocation::new(input, arguments, rules.limits);
        let Some(mut attempt) = self.warm_attempt(program, &invocation, Some(edit), runner)? else {
            return Ok(None);
        };
        input.ending.check(&mut attempt, program)?;
        Ok(Some(self.assess(attempt, input, expected, rules, runner)?.verdict()))
    }

    fn warm_attempt(
        &self,
        program: &Program,
        invocation: &Invocation,
        edit: Option<&Edit>,
        runner: &mut dyn Runner,
    ) -> Result<Option<Attempt>> {
        let Invocation { input, limits, hash_seed, .. } = *invocation;
        let is_function = program.calling.is_function;
        let arguments = if is_function { &[] } else { &invocation.arguments[..] };
        let (Some(request), Some(job)) =
            (Request::new(arguments, edit, &input.text), program.server_job(limits, runner))
        else {
            return Ok(None);
        };
        // Each hash seed needs its own server, so the seed is dropped for a program that can't
        // depend on it.
        let hash_seed = hash_seed.filter(|_| program.may_depend_on_hash_seed());
        let job = invocation.with_files(job)?.with_hash_seed(hash_seed);
        let attempt = if is_function {
            self.warm_call(program, &self.with_call(job, input, runner)?, input, &request, runner)?
        } else {
            warm_run(&job, &request, runner)?
        };
        Ok(attempt.map(|attempt| Attempt { is_warm: true, ..attempt }))
    }

    fn warm_call(
        &self,
        program: &Program,
        job: &Job,
        input: &Input,
        request: &Request,
        runner: &mut dyn Runner,
    ) -> Result<Option<Attempt>> {
        let Some(Finished { outcome, written, .. }) =
            runner.run_warm(job, request, &mut Log::default())?
        else {
            return Ok(None);
        };
        let attempt = match read_result(&written)? {
            Answer::Returned(value) if outcome.exit == Exit::SUCCESS => {
                self.returned(&value, input)
            }
            // Whether it ran out of memory is for a fresh process to say.
            Answer::Threw(what) if !what.contains("Memory") && !what.contains("alloc") => {
                Attempt::failed(Failure::new(Verdict::Re, program.translate_text(&what)))
            }
            _ => return Ok(None),
        };
        Ok((attempt.output.len() <= job.limits.output).then_some(Attempt { outcome, ..attempt }))
    }
}

fn warm_run(job: &Job, request: &Request, runner: &mut dyn Runner) -> Result<Option<Attempt>> {
    let mut stdout = Capture::new(job.limits.output, None);
    let Some(Finished { outcome, stderr, .. }) = runner.run_warm(job, request, &mut stdout)? else {
        return Ok(None);
    };
    let failure = verdict::of_run(&outcome, &job.limits, &stderr);
    if failure.as_ref().is_some_and(|failure| failure.verdict != Verdict::Re)
        || OUT_OF_MEMORY.find(&stderr).is_some()
    {
        return Ok(None);
    }
    Ok(Some(Attempt { outcome, output: stdout.finish()?, stderr, failure, ..Attempt::default() }))
}
