//! Judges a solution by its dialogue with an interactor.

use std::time::Duration;

use super::Attempt;
use super::checker::{ToolFiles, accepting};
use super::{Failure, Input, Problem, verdict};
use crate::exec::{Dialogue, Finished, Runner};
use crate::files::{self, Blob};
use crate::model::{Error, Limits, Result, Rules};
use crate::program::Program;

impl Problem {
    /// The attempt's output is what a testlib interactor wrote for the checker.
    pub(super) fn interact(
        &self,
        interactor: &Program,
        solution: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        if solution.calling.is_function {
            return Err(Error::new(
                "a function can't talk to an interactor",
                "write a stdin program, or pass --style stdin",
            ));
        }
        let (files, nothing) = (ToolFiles::new(runner)?, Input::default());
        let invocation = files.invocation(
            &nothing,
            [&input.text, &nothing.text, expected],
            self.protocol,
            rules,
        );
        // In a deadlock, the solution's wall limit must be the one that ends it.
        let limits = rules.tool_limits();
        let limits =
            Limits { time: limits.time.max(rules.limits.time + Duration::from_secs(1)), ..limits };
        let jobs = [
            solution.job(rules.limits).with(&rules.arguments),
            invocation.with_files(interactor.job(limits))?.with(&invocation.arguments),
        ];
        let Dialogue {
            solution: Finished { outcome, stderr, .. },
            interactor: theirs,
            interactor_ended_first,
            transcript,
        } = runner.converse(&jobs[0], &jobs[1], accepting(self.protocol))?;

        let reply = files.reply(
            "interactor",
            self.protocol,
            (&theirs.outcome, &limits),
            &interactor.translate(&theirs.stderr),
            &Blob::default(),
        )?;
        let ending = verdict::of_process(
            &outcome,
            &rules.limits,
            solution.ran_out_of_memory(outcome.exit, &stderr),
        );
        let failure = if runner.is_cancelled() {
            Some(Failure::skipped())
        } else {
            verdict::of_dialogue(ending, reply.failure, interactor_ended_first)
        };
        // Copied, since the checker's files take the same names.
        let output = files::read_stream(
            files::open(&files.output, u64::MAX)?.reader(0),
            &files.output,
            crate::suite::LARGEST_CASE_FILE,
        )?;
        Ok(Attempt {
            outcome,
            output,
            stderr,
            failure,
            feedback: reply.said,
            transcript: Some(transcript),
            ..Attempt::default()
        })
    }
}
