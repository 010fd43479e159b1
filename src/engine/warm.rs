//! Runs a program in a runtime that has started already, which is many times quicker than a process.
//!
//! A warm run is trusted only when it ends well inside the limits. Anything else is done again in a
//! fresh process, so every verdict about a limit comes from there.

use std::fs;
use std::time::{Duration, Instant};

use super::call::CallFiles;
use super::grade::Attempt;
use super::{Failure, Input, Problem};
use crate::exec::{Exit, Outcome, Runner};
use crate::files;
use crate::model::{Limits, Result, Verdict};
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
    /// Like [`Self::attempt`]. A warm attempt has no prints, stderr or timings.
    pub(crate) fn quick_attempt(
        &self,
        program: &Program,
        argument: Option<&str>,
        input: &Input,
        limits: Limits,
        start: Start,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        if start == Start::Warm
            && let Some(attempt) = self.warm_attempt(program, argument, input, limits, runner)?
        {
            return Ok(attempt);
        }
        match argument {
            None => self.attempt(program, input, None, limits, runner),
            Some(argument) => {
                let mut job = program.job(limits);
                job.words.push(argument.into());
                self.attempt_job(program, &job, input, None, runner)
            }
        }
    }

    fn warm_attempt(
        &self,
        program: &Program,
        argument: Option<&str>,
        input: &Input,
        limits: Limits,
        runner: &mut Runner,
    ) -> Result<Option<Attempt>> {
        let Some(mut job) = program.server_job(limits) else { return Ok(None) };
        let (call, folder) = (CallFiles::of(runner)?, runner.scratch()?);
        let (stdin, stdout) = (folder.join("input"), folder.join("output"));
        call.announce(&mut job);
        let largest_file = (limits.output + 1).to_string();
        job.env.extend(
            [
                ("JUDGE_INPUT", stdin.as_os_str()),
                ("JUDGE_OUTPUT", stdout.as_os_str()),
                ("JUDGE_LARGEST_FILE", largest_file.as_ref()),
            ]
            .map(|(name, value)| (name.into(), value.into())),
        );
        files::overwrite(&stdin, &input.text.to_vec()?)?;
        if program.calling.is_function {
            call.write(self, input)?;
        } else {
            let _ = fs::remove_file(&stdout);
        }

        let started = Instant::now();
        // Code that is warm runs faster than it would in a process of its own.
        let Some(reply) =
            runner.ask(job, argument.unwrap_or_default(), limits.time / 4, START_UP)?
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
            match call.read(&limits)? {
                Some(Answer::Returned(value)) if status == 0 => self.returned(&value),
                Some(Answer::Threw(what)) => {
                    Attempt::failed(Failure::new(Verdict::Re, program.translate_text(&what)))
                }
                _ => return Ok(None),
            }
        } else {
            let Ok(output) = files::open(&stdout, limits.output) else { return Ok(None) };
            let failure = (status != 0).then(|| Failure::new(Verdict::Re, outcome.exit));
            Attempt { output, failure, ..Attempt::default() }
        };
        Ok((attempt.output.len() <= limits.output).then_some(Attempt {
            outcome,
            is_warm: true,
            ..attempt
        }))
    }
}
