//! Judges a solution by its dialogue with an interactor.

use std::time::Duration;

use super::checker::{ToolFiles, for_checker};
use super::reply::{ToolOutput, accepting, gives_credit};
use super::stderr_patterns::DEAD_THREAD;
use super::{Attempt, Failure, Input, Jury, verdict};
use crate::base::files::{self, Blob};
use crate::base::{Error, Limits, Protocol, Result, Rules, Verdict};
use crate::exec::{Dialogue, Exit, Finished, Log, Role, Runner};
use crate::load::cases::LARGEST_CASE_FILE;
use crate::toolchain::Program;

impl Jury {
    /// Runs the solution against the interactor. The attempt's output is the file that a testlib
    /// interactor wrote for the checker.
    pub(super) fn interact(
        &self,
        interactor: &Program,
        solution: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        if solution.calling.is_function {
            return Err(Error::new(
                "a function can't talk to an interactor",
                "write a stdin program, or pass --style stdin",
            ));
        }
        let (files, nothing) = (ToolFiles::new(Role::Interactor, runner)?, Input::default());
        let answer = for_checker(expected, rules)?;
        let mut invocation =
            files.invocation(&nothing, [&input.text, &nothing.text, &answer], self.protocol, rules);
        invocation.files.retain(|(path, _)| *path != files.output);
        // In a deadlock, the solution's wall limit must be the one that ends it.
        let limits = rules.tool_limits();
        let limits =
            Limits { time: limits.time.max(rules.limits.time + Duration::from_secs(1)), ..limits };
        let jobs = [
            solution
                .job(rules.limits)
                .with(rules.arguments.iter().chain(&input.arguments))
                .with_hash_seed(rules.hash_seed),
            invocation
                .with_files(interactor.job(limits))?
                .with(&invocation.arguments)
                .writing(&files.output, LARGEST_CASE_FILE),
        ];
        // To keep any credit, the solution must end well too.
        let rejects = |exit: Exit, stderr: &Log| {
            exit != accepting(self.protocol)
                && !(self.protocol == Protocol::Testlib && gives_credit(exit, stderr))
        };
        let has_crashed = |stderr: &Log| DEAD_THREAD.find(stderr).is_some();
        let Dialogue {
            solution: Finished { outcome, stderr, .. },
            interactor: mut theirs,
            interactor_ended_first,
            transcript,
            solution_was_silent,
        } = runner.converse(&jobs[0], &jobs[1], &rejects, &has_crashed)?;

        let tool_output = ToolOutput {
            who: "interactor",
            outcome: theirs.outcome,
            limits,
            stdout: String::new(),
            stderr: interactor.translate(&theirs.stderr),
            feedback: self.feedback_in(&files.feedback)?,
        };
        let reply = tool_output.read(self.protocol, self.crediting);
        let ending = verdict::of_run(&outcome, &rules.limits, &stderr);
        let ended_badly = ending.as_ref().is_some_and(|failure| failure.verdict != Verdict::Skip);
        let credit = reply.credit.filter(|_| !ended_badly);
        let failure = if runner.is_cancelled() {
            Some(Failure::skipped())
        } else if reply.credit.is_some() && ended_badly {
            // Credit is no rejection, so a crash or a passed limit isn't the interactor's doing.
            ending
        } else {
            let rejection = reply.failure.map(|failure| match interactor_ended_first {
                true => failure,
                false => verdict::of_wrong_answer(failure, &rules.limits, &stderr),
            });
            verdict::of_dialogue(ending, rejection, interactor_ended_first)
        };
        // testlib.h opens the file even for an interactor that has no use for it, and accepts with "ok".
        let is_used =
            |file: &Blob| file.len() > 0 || solution_was_silent || !reply.said.starts_with("ok");
        let written = theirs.written[0]
            .take()
            .filter(|file| self.protocol == Protocol::Testlib && is_used(file));
        // The file is copied, since the checker's files take the same names.
        let output = written
            .as_ref()
            .map(|file| files::read_stream(file.reader(0), &files.output, LARGEST_CASE_FILE));
        Ok(Attempt {
            outcome,
            output: output.transpose()?.unwrap_or_default(),
            has_interactors_output: written.is_some(),
            stderr,
            failure,
            feedback: reply.said,
            team_message: reply.team_message,
            credit,
            messages_found: reply.messages_found,
            transcript: Some(transcript),
            ..Attempt::default()
        })
    }
}
