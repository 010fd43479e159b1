//! Lets a checker judge an output.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use super::reply::{Reply, ToolOutput};
use super::{Attempt, Input, Invocation, Jury, Start};
use crate::base::files::{self, Blob};
use crate::base::{Protocol, Result, Rules};
use crate::exec::{Role, Runner};

/// The paths that a checker or an interactor is given. The files are copies, so that it can't
/// change a case.
pub(super) struct ToolFiles {
    input: PathBuf,
    pub output: PathBuf,
    answer: PathBuf,
    pub feedback: PathBuf,
}

impl ToolFiles {
    /// Names the files for one run, and empties the feedback folder.
    pub(super) fn new(role: Role, runner: &mut dyn Runner) -> Result<Self> {
        let folder = runner.files_for(role)?;
        let [input, output, answer, feedback] =
            ["case.in", "case.out", "case.ans", "feedback/"].map(|name| folder.join(name));
        let _ = fs::remove_dir_all(&feedback);
        fs::create_dir(&feedback)?;
        Ok(Self { input, output, answer, feedback })
    }

    /// `texts` are the case's input, the solution's output and the expected one.
    pub(super) fn invocation<'a>(
        &self,
        stdin: &'a Input,
        texts: [&'a Blob; 3],
        protocol: Protocol,
        rules: &Rules,
    ) -> Invocation<'a> {
        let paths = match protocol {
            Protocol::Testlib => [&self.input, &self.output, &self.answer],
            Protocol::Kattis => [&self.input, &self.answer, &self.feedback],
            Protocol::Cms => [&self.input, &self.answer, &self.output],
        };
        let arguments = paths
            .into_iter()
            .map(OsString::from)
            .chain(rules.checker_arguments.iter().map(Into::into));
        let files =
            [&self.input, &self.output, &self.answer].into_iter().cloned().zip(texts).collect();
        Invocation { files, ..Invocation::new(stdin, arguments, rules.tool_limits()) }
    }
}

/// A text as a checker gets it, which is cleaned unless the comparison is byte for byte.
pub(super) fn for_checker(text: &Blob, rules: &Rules) -> Result<Blob> {
    Ok(if rules.compare.is_verbatim() { text.share()? } else { files::clean(text.share()?)? })
}

impl Jury {
    /// Checks an attempt to which the interactor gave partial credit. The credit stands only if the
    /// checkers accept the interactor's output file.
    pub(super) fn check_credited(
        &self,
        mut attempt: Attempt,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let (failure, credit, feedback) =
            (attempt.failure.take(), attempt.credit, attempt.feedback.clone());
        let team_message = attempt.team_message.clone();
        let checked = self.check(attempt, input, expected, rules, runner)?;
        Ok(match checked.failure {
            Some(_) => checked,
            None => Attempt { failure, credit, feedback, team_message, ..checked },
        })
    }

    /// Runs the checkers in order, until one doesn't accept the output.
    pub(super) fn check(
        &self,
        mut attempt: Attempt,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        if self.checkers.is_empty() {
            return Ok(attempt);
        }
        let (output, expected) =
            (for_checker(&attempt.output, rules)?, for_checker(expected, rules)?);
        let text =
            if self.protocol == Protocol::Kattis { output.share()? } else { Blob::default() };
        let stdin = Input { text, ..Input::default() };
        for checker in &self.checkers {
            let mut run = |start: Start| -> Result<(Reply, bool)> {
                let files = ToolFiles::new(Role::Checker, runner)?;
                let texts = [&input.text, &output, &expected];
                let invocation = files.invocation(&stdin, texts, self.protocol, rules);
                let ran = self.quick_attempt(checker, &invocation, start, runner)?;
                let tool_output = ToolOutput {
                    who: "checker",
                    outcome: ran.outcome,
                    limits: invocation.limits,
                    stdout: ran.output.excerpt((6, 2))?,
                    stderr: checker.translate(&ran.stderr),
                    feedback: self.feedback_in(&files.feedback)?,
                };
                Ok((tool_output.read(self.protocol, self.crediting), ran.is_warm))
            };
            // A warm run may fail through its server's fault, so a rejection is confirmed in a
            // fresh process.
            let reply = match run(Start::Warm)? {
                (Reply { failure: Some(_), .. }, true) => run(Start::Fresh)?.0,
                (reply, _) => reply,
            };
            let kept = attempt.credit.filter(|_| reply.failure.is_none());
            (attempt.failure, attempt.feedback) = (reply.failure, reply.said);
            (attempt.credit, attempt.team_message) = (reply.credit.or(kept), reply.team_message);
            attempt.messages_found.extend(reply.messages_found);
            if attempt.failure.is_some() {
                break;
            }
        }
        Ok(attempt)
    }
}
