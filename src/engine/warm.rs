//! Runs a program in a runtime that has started already, which is many times quicker than a process.
//!
//! A warm run is trusted only when it ends well inside the limits. Anything else is done again in a
//! fresh process, so every verdict about a limit comes from there.

use std::time::{Duration, Instant};

use super::call::read_result;
use super::{Attempt, Failure, Invocation, Problem, verdict};
use crate::exec::{Exit, Log, Outcome, Runner, Sink};
use crate::model::{Result, Verdict};
use crate::program::Program;
use crate::schema::wire::Answer;

/// The first run also waits for the runtime to start.
const START_UP: Duration = Duration::from_secs(1);

/// How a program is run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Start {
    Fresh,
    /// Where its language allows.
    Warm,
}

impl Problem {
    /// A warm attempt has no prints or timings, and a function's has no stderr.
    pub(crate) fn quick_attempt(
        &self,
        program: &Program,
        invocation: &Invocation,
        start: Start,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let warm = if start == Start::Warm {
            self.warm_attempt(program, invocation, runner)?
        } else {
            None
        };
        warm.map_or_else(|| self.fresh_attempt(program, invocation, None, runner), Ok)
    }

    fn warm_attempt(
        &self,
        program: &Program,
        invocation: &Invocation,
        runner: &mut Runner,
    ) -> Result<Option<Attempt>> {
        let Invocation { input, ref arguments, limits, .. } = *invocation;
        // The server takes a request in one read, with a unit separator after each argument.
        let request: Option<String> =
            arguments.iter().map(|argument| Some(format!("{}\x1f", argument.to_str()?))).collect();
        let (Some(job), Some(request)) =
            (program.server_job(limits), request.filter(|request| request.len() < 500))
        else {
            return Ok(None);
        };
        // Another seed takes another server, which only a program that heeds it should pay for.
        let job =
            job.with_hash_seed(invocation.hash_seed.filter(|_| program.may_depend_on_hash_seed()));
        let folder = runner.files_for(job.role)?;
        let [stdin, stdout, stderr] = ["input", "output", "errors"].map(|name| folder.join(name));
        let job = invocation.with_files(job)?.with_env([
            ("JUDGE_INPUT", &stdin),
            ("JUDGE_OUTPUT", &stdout),
            ("JUDGE_ERRORS", &stderr),
        ]);
        let job = job.with_env([("JUDGE_LARGEST_FILE", (limits.output + 1).to_string())]);
        let job = job.reading(stdin, input.text.share()?);
        let job = match program.calling.is_function {
            true => self.with_call(job, input, runner)?,
            false => job.writing(stdout, limits.output).writing(stderr, limits.output),
        };

        let started = Instant::now();
        // Code that is warm runs faster than it would in a process of its own.
        let Some((reply, mut written)) = runner.ask(&job, &request, limits.time / 4, START_UP)?
        else {
            return Ok(None);
        };
        let numbers = reply.split_once(' ').and_then(|(status, peak)| {
            Some((status.parse::<i32>().ok()?, peak.parse::<u64>().ok()?))
        });
        let Some((status, memory)) =
            numbers.filter(|&(status, peak)| status >= 0 && peak < limits.memory / 4 * 3)
        else {
            return Ok(None);
        };
        let outcome = Outcome {
            exit: Exit::Code(status),
            wall: started.elapsed(),
            memory,
            ..Outcome::default()
        };

        let attempt = if program.calling.is_function {
            match read_result(&written)? {
                Answer::Returned(value) if status == 0 => self.returned(&value),
                // Whether it ran out of memory is for a fresh process to say.
                Answer::Threw(what) if !what.contains("Memory") && !what.contains("alloc") => {
                    Attempt::failed(Failure::new(Verdict::Re, program.translate_text(&what)))
                }
                _ => return Ok(None),
            }
        } else {
            let Some(output) = written[0].take() else { return Ok(None) };
            let mut stderr = Log::default();
            written[1].take().unwrap_or_default().scan(0, |chunk| stderr.take(chunk))?;
            let failure = verdict::of_run(&outcome, &limits, &stderr);
            Attempt { output, stderr, failure, ..Attempt::default() }
        };
        Ok((attempt.output.len() <= limits.output).then_some(Attempt {
            outcome,
            is_warm: true,
            ..attempt
        }))
    }
}
