//! Reads the verdict of a checker or an interactor, in each protocol.

use super::signs::{CRASH, DEAD_THREAD};
use super::{Failure, verdict};
use crate::exec::{Exit, Log, Outcome};
use crate::model::{Limits, Protocol, Verdict, text};

/// How a message starts that doesn't accept, in lower case. The first four are testlib's own.
const REJECTIONS: [&str; 7] =
    ["wrong answer", "wrong output format", "unexpected eof", "fail", "wa", "wrong", "incorrect"];

/// These reject only as the whole first line.
const BARE_REJECTIONS: [&str; 2] = ["no", "false"];

/// All that a checker or an interactor has left to go by.
pub(super) struct ToolOutput {
    /// "checker" or "interactor".
    pub who: &'static str,
    pub outcome: Outcome,
    pub limits: Limits,
    pub stdout: String,
    pub stderr: Log,
    /// From its feedback folder.
    pub messages: Vec<String>,
}

/// What a checker or an interactor made of a solution.
pub(super) struct Reply {
    /// `None` accepts.
    pub failure: Option<Failure>,
    pub said: String,
}

enum Ruling {
    Accepts,
    Rejects,
    /// Completes "the checker ...".
    Broken(String),
}

pub(super) fn accepting(protocol: Protocol) -> Exit {
    Exit::Code(if protocol == Protocol::Kattis { 42 } else { 0 })
}

impl ToolOutput {
    pub(super) fn read(&self, protocol: Protocol) -> Reply {
        let stderr = self.stderr.excerpt((6, 10));
        let parts = match (protocol, self.score()) {
            (Protocol::Cms, Some(score)) => {
                vec![format!("score {score}: {}", cms_message(&stderr))]
            }
            _ => [&self.messages[..], &[stderr, self.stdout.clone()]].concat(),
        };
        let parts: Vec<&str> =
            parts.iter().map(String::as_str).filter(|part| !part.trim().is_empty()).collect();
        let said = parts.join("\n").trim_end_matches(": ").to_string();
        let ruling = match (verdict::of_process(&self.outcome, &self.limits, false), protocol) {
            (Some(skip @ Failure { verdict: Verdict::Skip, .. }), _) => {
                return Reply { failure: Some(skip), said };
            }
            (Some(failure), _) if failure.verdict != Verdict::Re => {
                Ruling::Broken(format!("didn't finish: its {}", failure.message))
            }
            (_, Protocol::Testlib) => self.as_testlib(&said),
            (_, Protocol::Kattis) => self.as_kattis(&said),
            (_, Protocol::Cms) => self.as_cms(&said),
        };
        let failure = match ruling {
            Ruling::Accepts => None,
            Ruling::Broken(how) => {
                Some(Failure::new(Verdict::Je, format!("the {} {how}", self.who)))
            }
            Ruling::Rejects => {
                let first = said.lines().find(|line| !line.trim().is_empty());
                Some(Failure::new(
                    Verdict::Wa,
                    first.map_or_else(|| format!("the {} rejects it", self.who), String::from),
                ))
            }
        };
        Reply { failure, said }
    }

    /// The first line of its stdout, if that is a number from 0 to 1.
    fn score(&self) -> Option<f64> {
        text::first_line(self.stdout.trim())
            .trim()
            .parse()
            .ok()
            .filter(|score| (0.0..=1.0).contains(score))
    }

    fn as_testlib(&self, said: &str) -> Ruling {
        let stderr = self.stderr.text();
        let says = |start: &str| stderr.lines().any(|line| line.starts_with(start));
        let first_line = text::first_line(said).trim().to_lowercase();
        let starts_with_word = |word: &&str| {
            first_line
                .strip_prefix(word)
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let gives_points = || Ruling::Broken("gives points, and scores aren't supported".into());
        match self.outcome.exit {
            // testlib's `_pc(N)` exits with N, whatever that means otherwise.
            Exit::Code(_) if says("partially correct") => Ruling::Rejects,
            Exit::Code(0) if self.score().is_some() => Ruling::Broken(format!(
                "printed the score {}; pass --protocol cms if it follows that protocol, or else print to stderr",
                text::first_line(self.stdout.trim())
            )),
            Exit::Code(0) if says("points ") => gives_points(),
            Exit::Code(0)
                if REJECTIONS.iter().any(starts_with_word)
                    || BARE_REJECTIONS.contains(&first_line.as_str()) =>
            {
                Ruling::Broken(format!(
                    "says \"{}\", but exits with 0, which accepts; it must exit with 1 to reject",
                    text::brief(text::first_line(said).trim(), 100)
                ))
            }
            Exit::Code(0) if DEAD_THREAD.find(&self.stderr).is_some() => {
                Ruling::Broken(format!("crashed{}", last_words(said)))
            }
            Exit::Code(0) => Ruling::Accepts,
            Exit::Code(1 | 2) if CRASH.find(&self.stderr).is_some() => {
                Ruling::Broken(format!("crashed{}", last_words(said)))
            }
            Exit::Code(1 | 2 | 4 | 8) => Ruling::Rejects,
            Exit::Code(7) => gives_points(),
            exit @ Exit::Code(42 | 43) => Ruling::Broken(format!(
                "ended with {exit}; pass --protocol kattis if it follows that protocol"
            )),
            exit => failed(exit, said),
        }
    }

    fn as_kattis(&self, said: &str) -> Ruling {
        match self.outcome.exit {
            Exit::Code(42) => Ruling::Accepts,
            Exit::Code(43) => Ruling::Rejects,
            exit @ Exit::Code(_) => {
                Ruling::Broken(format!("ended with {exit}, not 42 or 43{}", last_words(said)))
            }
            exit => failed(exit, said),
        }
    }

    /// Only the full score accepts.
    fn as_cms(&self, said: &str) -> Ruling {
        match (self.outcome.exit, self.score()) {
            (Exit::SUCCESS, Some(1.0)) => Ruling::Accepts,
            (Exit::SUCCESS, Some(_)) => Ruling::Rejects,
            (Exit::SUCCESS, None) => Ruling::Broken(format!(
                "printed no score from 0.0 to 1.0 on stdout{}",
                last_words(said)
            )),
            (exit, _) => failed(exit, said),
        }
    }
}

fn failed(exit: Exit, said: &str) -> Ruling {
    Ruling::Broken(format!("failed ({exit}){}", last_words(said)))
}

fn last_words(said: &str) -> String {
    said.lines().last().map_or(String::new(), |line| format!(": {}", text::brief(line.trim(), 200)))
}

/// CMS has stock messages, which a checker names.
fn cms_message(stderr: &str) -> &str {
    match stderr.trim() {
        "translate:success" => "the output is correct",
        "translate:partial" => "the output is partially correct",
        "translate:wrong" => "the output isn't correct",
        own => own,
    }
}
