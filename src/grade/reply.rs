//! Reads the verdict of a checker or an interactor, in each protocol.

use super::feedback::Feedback;
use super::stderr_patterns::{CRASH, DEAD_THREAD};
use super::{Failure, verdict};
use crate::base::{Credit, Crediting, Limits, Protocol, Verdict, text};
use crate::exec::{Exit, Log, Outcome};

/// How a message starts that doesn't accept, in lower case. The first four are testlib's own.
const REJECTIONS: [&str; 7] =
    ["wrong answer", "wrong output format", "unexpected eof", "fail", "wa", "wrong", "incorrect"];

const GIVES_POINTS: Exit = Exit::Code(7);
const PARTIAL: &str = "partially correct";

/// These words reject only if they are the whole first line.
const BARE_REJECTIONS: [&str; 2] = ["no", "false"];

/// Everything that a finished checker or interactor has left, from which its verdict is read.
pub(super) struct ToolOutput {
    /// "checker" or "interactor".
    pub who: &'static str,
    pub outcome: Outcome,
    pub limits: Limits,
    pub stdout: String,
    pub stderr: Log,
    pub feedback: Feedback,
}

/// What a checker or an interactor made of a solution.
pub(super) struct Reply {
    /// `None` if it accepts.
    pub failure: Option<Failure>,
    pub said: String,
    /// The message for the solution's author, if `said` is only for the judges.
    pub team_message: Option<String>,
    pub credit: Option<Credit>,
    /// Those of [`super::Jury::expected_messages`] that the checker has written.
    pub messages_found: Vec<String>,
}

enum Ruling {
    Accepts,
    Rejects,
    /// The answer is accepted only if the points are the full ones.
    GivesPoints,
    /// The tool itself has failed. The text is the rest of a sentence that starts with "the
    /// checker".
    Broken(String),
}

pub(super) fn accepting(protocol: Protocol) -> Exit {
    Exit::Code(if protocol == Protocol::Kattis { 42 } else { 0 })
}

/// Whether a testlib program has ended with `quitp` or `_pc`.
pub(super) fn gives_credit(exit: Exit, stderr: &Log) -> bool {
    exit == GIVES_POINTS || stderr.text().lines().any(|line| line.starts_with(PARTIAL))
}

impl ToolOutput {
    pub(super) fn read(self, protocol: Protocol, crediting: Crediting) -> Reply {
        let stderr = self.stderr.excerpt((6, 10));
        let parts = match (protocol, self.score()) {
            (Protocol::Cms, Some(score)) => {
                vec![format!("score {score}: {}", cms_message(&stderr))]
            }
            _ => [&self.feedback.messages[..], &[stderr, self.stdout.clone()]].concat(),
        };
        let parts: Vec<&str> =
            parts.iter().map(String::as_str).filter(|part| !part.trim().is_empty()).collect();
        let said = parts.join("\n").trim_end_matches(": ").to_string();
        let ruling = match (verdict::of_process(&self.outcome, &self.limits, false), protocol) {
            (Some(skip @ Failure { verdict: Verdict::Skip, .. }), _) => {
                return Reply {
                    failure: Some(skip),
                    said,
                    team_message: None,
                    credit: None,
                    messages_found: Vec::new(),
                };
            }
            (Some(failure), _) if failure.verdict != Verdict::Re => {
                Ruling::Broken(format!("didn't finish: its {}", failure.message))
            }
            (_, Protocol::Testlib) => self.as_testlib(&said),
            (_, Protocol::Kattis) => self.as_kattis(&said),
            (_, Protocol::Cms) => self.as_cms(&said),
        };
        let credit =
            self.credit(protocol, &ruling).map(|credit| match (credit, crediting.full_points) {
                (Credit::Points(points), Some(full)) => Credit::Share(points / full),
                _ => credit,
            });
        let broken = |how: &str| Some(Failure::new(Verdict::Je, format!("the {} {how}", self.who)));
        let rejects = || format!("the {} rejects it", self.who);
        let failure = match (ruling, credit) {
            (Ruling::Accepts, _) | (Ruling::GivesPoints, Some(Credit::Share(1.0))) => None,
            (Ruling::Broken(how), _) => broken(&how),
            (Ruling::GivesPoints, None) => broken("gives points, but no number of them"),
            (Ruling::GivesPoints, Some(Credit::Share(1.0..))) => {
                broken("gives more than `checker_points`")
            }
            // `Worths::settle` replaces this JE if the case's group says what the full points are.
            (Ruling::GivesPoints, Some(Credit::Points(_))) => broken(
                "gives points, but the full ones aren't known; set `checker_points`, or give the case a [[group]]",
            ),
            (Ruling::Rejects | Ruling::GivesPoints, _) => {
                let first = said.lines().find(|line| !line.trim().is_empty());
                Some(Failure::new(Verdict::Wa, first.map_or_else(rejects, String::from)))
            }
        };

        let team_message = (protocol == Protocol::Kattis)
            .then(|| self.feedback.team_message.clone().unwrap_or_else(rejects));
        Reply { failure, said, team_message, credit, messages_found: self.feedback.messages_found }
    }

    fn credit(&self, protocol: Protocol, ruling: &Ruling) -> Option<Credit> {
        match (protocol, ruling) {
            (Protocol::Testlib, Ruling::GivesPoints) => {
                self.number_after("points ").map(Credit::Points)
            }
            (Protocol::Testlib, Ruling::Rejects) => self
                .number_after(&format!("{PARTIAL} ("))
                .map(|percent| Credit::Share(percent / 100.0)),
            (Protocol::Kattis, Ruling::Accepts) => self.feedback.credit.clone().ok()?,
            (Protocol::Cms, Ruling::Rejects) => {
                self.score().filter(|share| *share > 0.0).map(Credit::Share)
            }
            _ => None,
        }
    }

    /// The number after `start` on the last line of stderr that has one, since testlib's own line comes last.
    fn number_after(&self, start: &str) -> Option<f64> {
        let stderr = self.stderr.text();
        let rest = stderr.lines().rev().find_map(|line| line.strip_prefix(start))?;
        let number: f64 = rest.split([' ', ')']).next()?.parse().ok()?;
        (number.is_finite() && number >= 0.0).then_some(number)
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
        match self.outcome.exit {
            // testlib's `_pc(N)` exits with N, whatever that means otherwise.
            Exit::Code(_) if says(PARTIAL) => Ruling::Rejects,
            Exit::Code(0) if self.score().is_some() => Ruling::Broken(format!(
                "printed the score {}; pass --protocol cms if it follows that protocol, or else print to stderr",
                text::first_line(self.stdout.trim())
            )),
            Exit::Code(0) if says("points ") => Ruling::GivesPoints,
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
            GIVES_POINTS => Ruling::GivesPoints,
            exit @ Exit::Code(42 | 43) => Ruling::Broken(format!(
                "ended with {exit}; pass --protocol kattis if it follows that protocol"
            )),
            exit => failed(exit, said),
        }
    }

    fn as_kattis(&self, said: &str) -> Ruling {
        match self.outcome.exit {
            Exit::Code(42) => {
                self.feedback.credit.clone().map_or_else(Ruling::Broken, |_| Ruling::Accepts)
            }
            Exit::Code(43) if self.feedback.credit != Ok(None) => {
                Ruling::Broken("rejects with 43, but gives a score; partial credit needs 42".into())
            }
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
        text => text,
    }
}
