//! Calls a function through its driver. Arguments and result travel in files, apart from stdout.

use std::fs;
use std::path::PathBuf;

use super::Attempt;
use super::{Failure, Input, Problem, verdict};
use crate::exec::{Exit, Job, Log, Runner, Stop};
use crate::files;
use crate::model::{Limits, Result, Verdict};
use crate::program::Program;
use crate::schema::wire::{self, Answer};

/// The encoding takes up to this many bytes for each byte of plain text.
const WIRE_GROWTH: u64 = 3;

pub(super) struct CallFiles {
    call: PathBuf,
    result: PathBuf,
}

impl CallFiles {
    pub(super) fn of(runner: &mut Runner) -> Result<Self> {
        let folder = runner.scratch()?;
        Ok(Self { call: folder.join("call"), result: folder.join("result") })
    }

    pub(super) fn announce(&self, job: Job) -> Job {
        job.with_env([("JUDGE_CALL", &self.call), ("JUDGE_RESULT", &self.result)])
    }

    pub(super) fn write(&self, problem: &Problem, input: &Input) -> Result<()> {
        // No result of an earlier call may pass for this one's.
        let _ = fs::remove_file(&self.result);
        Ok(files::overwrite(&self.call, wire::encode(&problem.schema, &input.values).as_bytes())?)
    }

    /// `None` if the result is larger than the output limit allows.
    pub(super) fn read(&self, limits: &Limits) -> Result<Option<Answer>> {
        let Ok(result) = files::open(&self.result, u64::MAX) else {
            return Ok(Some(Answer::Nothing));
        };
        let fits = result.len() <= limits.output.max(1 << 16) * WIRE_GROWTH;
        Ok(if fits { Some(wire::decode(&result.to_vec()?)) } else { None })
    }
}

impl Problem {
    pub(super) fn call(
        &self,
        program: &Program,
        input: &Input,
        limits: Limits,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let files = CallFiles::of(runner)?;
        files.write(self, input)?;
        let job = files.announce(program.job(limits));
        let mut prints = Log::default();
        let (mut outcome, stderr) = runner.run(&job, &input.text, &mut prints)?;

        let answer = files.read(&limits)?;
        let mut attempt = if let Some(Answer::Returned(value)) = &answer {
            self.returned(value)
        } else {
            Attempt::default()
        };
        if answer.is_none() || attempt.output.len() > limits.output {
            outcome.stopped = outcome.stopped.or(Some(Stop::Output));
        }
        let ending = verdict::of_process(
            &outcome,
            &limits,
            program.ran_out_of_memory(outcome.exit, &stderr),
        );
        let crash = |place: Option<String>| {
            let what = if outcome.exit == Exit::SUCCESS {
                "exited in place of returning".into()
            } else {
                outcome.exit.to_string()
            };
            Some(Failure::new(
                Verdict::Re,
                what + &place.map_or(String::new(), |place| format!(" at {place}")),
            ))
        };
        attempt.failure = match answer {
            _ if ending.as_ref().is_some_and(|failure| failure.verdict != Verdict::Re) => ending,
            Some(Answer::Returned(_)) => ending,
            Some(Answer::Threw(what)) => {
                Some(Failure::new(Verdict::Re, program.translate_text(&what)))
            }
            Some(Answer::Uncallable(why)) => {
                let why = if why.is_empty() {
                    "the function isn't defined".into()
                } else {
                    program.translate_text(&why)
                };
                Some(Failure::new(Verdict::Ce, format!("{why}\n{}", program.calling.wanted)))
            }
            Some(Answer::Backtrace(frames)) => crash(program.source_line(&frames, runner)),
            Some(Answer::Nothing) | None => crash(None),
        };
        Ok(Attempt { outcome, prints, stderr, ..attempt })
    }

    pub(super) fn returned(&self, value: &crate::schema::Value) -> Attempt {
        let typed = self.returns().and_then(|ty| Some((ty, value.conform(ty)?)));
        let (text, value) = typed.map_or_else(
            || (format!("{value}\n"), value.clone()),
            |(ty, value)| (ty.stored(&value), value),
        );
        Attempt { output: text.into(), value: Some(value), ..Attempt::default() }
    }
}
