//! Calls a function through its driver. Arguments and result travel in files, apart from stdout.

use super::stderr_patterns::OUT_OF_MEMORY;
use super::{Attempt, Failure, Input, Jury, verdict};
use crate::base::files::Blob;
use crate::base::units::show_bytes;
use crate::base::{Result, Verdict};
use crate::exec::{Exit, Finished, Job, Log, Runner, Stop};
use crate::inputs::wire::{self, Answer};
use crate::inputs::{Base, Type, Value};
use crate::toolchain::Program;

/// The encoding takes up to this many bytes for each byte of plain text.
const WIRE_GROWTH: u64 = 3;

/// A function that prints this many bytes may be slow because of that.
const MANY_PRINTS: u64 = 1 << 10;

/// Decodes the function's result, which is the first file that its job writes.
pub(super) fn read_result(written: &[Option<Blob>]) -> Result<Answer> {
    Ok(match &written[0] {
        Some(result) => wire::decode(&result.to_vec()?),
        None => Answer::Nothing,
    })
}

impl Jury {
    /// The job, with the files through which its driver gets the arguments and gives the result.
    pub(super) fn with_call(
        &self,
        job: Job,
        input: &Input,
        runner: &mut dyn Runner,
    ) -> Result<Job> {
        let folder = runner.files_for(job.role)?;
        let (call, result) = (folder.join("call"), folder.join("result"));
        let most_bytes = job.limits.output.max(1 << 16) * WIRE_GROWTH;
        let job = job.with_env([("JUDGE_CALL", &call), ("JUDGE_RESULT", &result)]);
        Ok(job
            .reading(call, wire::encode(&self.schema, &input.values).into())
            .writing(result, most_bytes))
    }

    pub(super) fn call(
        &self,
        program: &Program,
        job: Job,
        input: &Input,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let (limits, mut prints) = (job.limits, Log::default());
        let job = self.with_call(job, input, runner)?;
        let Finished { mut outcome, stderr, written } =
            runner.run(&job, &input.text, &mut prints)?;

        let answer =
            (outcome.stopped != Some(Stop::Output)).then(|| read_result(&written)).transpose()?;
        let mut attempt = if let Some(Answer::Returned(value)) = &answer {
            self.returned(value, input)
        } else {
            Attempt::default()
        };
        if attempt.output.len() > limits.output {
            outcome.stopped = outcome.stopped.or(Some(Stop::Output));
        }
        let ending = verdict::of_run(&outcome, &limits, &stderr);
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
            Some(Answer::Threw(_)) if OUT_OF_MEMORY.find(&stderr).is_some() => {
                Some(verdict::out_of_memory(&limits))
            }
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
            Some(Answer::Unavailable(what)) => {
                Some(Failure::new(Verdict::Je, program.translate_text(&what)))
            }
            Some(Answer::Backtrace(frames)) => crash(program.source_line(&frames, runner)),
            Some(Answer::Nothing) | None => crash(None),
        };
        let printed = prints.total() + stderr.total();
        if let Some(Failure { verdict: Verdict::Tle, message }) = &mut attempt.failure
            && printed >= MANY_PRINTS
        {
            *message += &format!("; it printed {}, which takes time too", show_bytes(printed));
        }
        Ok(Attempt { outcome, prints, stderr, ..attempt })
    }

    /// The value as an expected file holds it. If the declaration was drafted from a statement,
    /// that is a literal, as in the statement's examples.
    pub(crate) fn stored_answer(&self, ty: Type, value: &Value) -> String {
        if self.schema.is_from_statement() { format!("{value}\n") } else { ty.stored(value) }
    }

    pub(super) fn returned(&self, sent: &Value, input: &Input) -> Attempt {
        let function = self.schema.function.as_ref();
        if let (None, Value::Other(literal)) = (function, sent) {
            return Attempt {
                output: format!("{literal}\n").into(),
                is_literal: true,
                ..Attempt::default()
            };
        }
        let value = function
            .map_or_else(|| sent.clone(), |function| function.answer(sent.clone(), &input.values));
        let is_whole = |ty: &Type| matches!(ty.base, Base::Int | Base::Long);
        let float = value.leaves().find(|leaf| matches!(leaf, Value::Float(_)));
        let warning = self.returns().filter(is_whole).zip(float).map(|(ty, float)| {
            format!("returned the float {float} where the result is declared as {ty}, which a site may reject")
        });
        let typed = self.returns().and_then(|ty| Some((ty, value.conform(ty)?)));
        let typed = typed.map(|(ty, value)| (self.stored_answer(ty, &value), value));
        let (text, value) = typed.unwrap_or_else(|| (format!("{value}\n"), value.clone()));
        Attempt { output: text.into(), value: Some(value), warning, ..Attempt::default() }
    }
}
