//! Lets a checker judge an output, in the testlib or the Kattis protocol.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Attempt;
use super::{Failure, Input, Invocation, Problem, Start, verdict};
use crate::exec::{Exit, Log, Outcome, Role, Runner};
use crate::files::{self, Blob};
use crate::model::{Limits, Protocol, Result, Rules, Verdict, text};

/// Interpreters end a crashed program with 1 or 2, which testlib's protocol takes for a wrong answer.
static CRASH: LazyLock<Regex> = LazyLock::new(|| {
    let starts = [
        r"Traceback \(most recent call",
        r"(Syntax|Indentation|Tab)Error: ",
        r"\S+: can't open file",
        "Exception in thread ",
        "Error: Could not find or load",
        r"Node\.js v\d",
        "panic: ",
    ];
    Regex::new(&format!("(?m)^({})", starts.join("|"))).expect("the pattern is valid")
});

/// Copies, so that no program can change a case.
pub(super) struct ToolFiles {
    input: PathBuf,
    pub output: PathBuf,
    answer: PathBuf,
    feedback: PathBuf,
}

/// What a checker or an interactor made of a solution.
pub(super) struct Reply {
    /// `None` accepts.
    pub failure: Option<Failure>,
    pub said: String,
}

impl ToolFiles {
    /// With an empty feedback folder.
    pub(super) fn new(runner: &mut Runner) -> Result<Self> {
        let folder = runner.files_for(Role::Tool)?;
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
        };
        let arguments = paths
            .into_iter()
            .map(OsString::from)
            .chain(rules.checker_arguments.iter().map(Into::into));
        let files =
            [&self.input, &self.output, &self.answer].into_iter().cloned().zip(texts).collect();
        Invocation { files, ..Invocation::new(stdin, arguments, rules.tool_limits()) }
    }

    /// `role` is "checker" or "interactor"; `printed` is its stdout, if the solution didn't get that.
    pub(super) fn reply(
        &self,
        role: &str,
        protocol: Protocol,
        (outcome, limits): (&Outcome, &Limits),
        stderr: &Log,
        printed: &Blob,
    ) -> Result<Reply> {
        let mut said = Vec::new();
        for name in ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"]
            .into_iter()
            .filter(|_| protocol == Protocol::Kattis)
        {
            said.extend(
                files::open(&self.feedback.join(name), u64::MAX)
                    .ok()
                    .map(|file| file.excerpt((20, 10)))
                    .transpose()?,
            );
        }
        said.extend([stderr.excerpt((6, 10)), printed.excerpt((6, 2))?]);
        said.retain(|text| !text.trim().is_empty());
        let said = said.join("\n");

        let broken = |how: String| Some(Failure::new(Verdict::Je, format!("the {role} {how}")));
        let wrong = || {
            Some(Failure::new(
                Verdict::Wa,
                said.lines()
                    .find(|line| !line.trim().is_empty())
                    .map_or_else(|| format!("the {role} rejects it"), String::from),
            ))
        };
        let last_words = said
            .lines()
            .last()
            .map_or(String::new(), |line| format!(": {}", text::brief(line.trim(), 200)));
        let failure = match (verdict::of_process(outcome, limits, false), protocol, outcome.exit) {
            (Some(failure @ Failure { verdict: Verdict::Skip, .. }), ..) => Some(failure),
            (Some(failure), ..) if failure.verdict != Verdict::Re => {
                broken(format!("didn't finish: its {}", failure.message))
            }
            (_, _, exit) if exit == accepting(protocol) => None,
            (_, Protocol::Kattis, Exit::Code(43)) => wrong(),
            (_, Protocol::Testlib, Exit::Code(1 | 2)) if CRASH.is_match(&stderr.text()) => {
                broken(format!("crashed{last_words}"))
            }
            (_, Protocol::Testlib, Exit::Code(1 | 2 | 4 | 8)) => wrong(),
            (_, Protocol::Testlib, Exit::Code(7)) => {
                broken("gives points, and scores aren't supported".into())
            }
            (_, Protocol::Testlib, exit @ Exit::Code(42 | 43)) => broken(format!(
                "ended with {exit}; pass --protocol kattis if it follows that protocol"
            )),
            (_, Protocol::Kattis, exit @ Exit::Code(_)) => {
                broken(format!("ended with {exit}, not 42 or 43{last_words}"))
            }
            (_, _, exit) => broken(format!("failed ({exit}){last_words}")),
        };
        Ok(Reply { failure, said })
    }
}

pub(super) fn accepting(protocol: Protocol) -> Exit {
    Exit::Code(if protocol == Protocol::Kattis { 42 } else { 0 })
}

impl Problem {
    /// Every checker must accept.
    pub(super) fn check(
        &self,
        mut attempt: Attempt,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let limits = rules.tool_limits();
        let stdin = Input {
            text: if self.protocol == Protocol::Kattis {
                attempt.output.share()?
            } else {
                Blob::default()
            },
            values: Vec::new(),
        };
        for checker in &self.checkers {
            let mut run = |start: Start| {
                let files = ToolFiles::new(runner)?;
                let invocation = files.invocation(
                    &stdin,
                    [&input.text, &attempt.output, expected],
                    self.protocol,
                    rules,
                );
                let ran = self.quick_attempt(checker, &invocation, start, runner)?;
                let reply = files.reply(
                    "checker",
                    self.protocol,
                    (&ran.outcome, &limits),
                    &checker.translate(&ran.stderr),
                    &ran.output,
                )?;
                Ok::<_, crate::model::Error>((reply, ran.is_warm))
            };
            // A warm run has no stderr, so only its yes is taken.
            let reply = match run(Start::Warm)? {
                (Reply { failure: Some(_), .. }, true) => run(Start::Fresh)?.0,
                (reply, _) => reply,
            };
            (attempt.failure, attempt.feedback) = (reply.failure, reply.said);
            if attempt.failure.is_some() {
                break;
            }
        }
        Ok(attempt)
    }
}
