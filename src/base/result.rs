//! The result of a run. It is also the JSON report, from which every other format is rendered.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::units::{millis, show_millis};
use super::{Credit, Error, Inference, Limits, Scheme, Score, Status};

pub(crate) const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    Je,
    #[default]
    Skip,
}

impl Verdict {
    /// Packages call all of these a run-time error.
    pub(crate) const CRASHES: [Self; 3] = [Self::Re, Self::Mle, Self::Ole];

    /// Joins the verdicts' names. If all the `CRASHES` are among them, they are written as one RE.
    pub(crate) fn list(all: &[Self], joint: &str) -> String {
        let has_all_crashes = Self::CRASHES.iter().all(|crash| all.contains(crash));
        let named =
            all.iter().filter(|verdict| !has_all_crashes || !Self::CRASHES[1..].contains(verdict));
        named.map(Self::to_string).collect::<Vec<_>>().join(joint)
    }

    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE", "SKIP"][*self as usize])
    }
}

/// The JSON report of `judge`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Run {
    pub version: u32,
    pub summary: Summary,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    /// Remarks on the score, or on why there is none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default)]
    pub setup: Setup,
    /// What the judge concluded, and the user didn't state.
    #[serde(default)]
    #[cfg_attr(test, schemars(skip_serializing_if = "Vec::is_empty"))]
    pub inferences: Vec<Inference>,
    #[serde(default)]
    pub wall_ms: f64,
    #[serde(default)]
    pub interrupted: bool,
    /// The compiler's message, when every case is CE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_error: Option<String>,
    /// Why the run couldn't take place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    pub cases: Vec<CaseResult>,
}

/// The solution's time beside that of an earlier revision, on the cases that both pass.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Baseline {
    pub revision: String,
    pub old_ms: f64,
    pub new_ms: f64,
    pub max_slowdown: f64,
}

impl Baseline {
    pub(crate) fn slowdown(&self) -> f64 {
        self.new_ms / self.old_ms
    }

    pub(crate) fn is_exceeded(&self) -> bool {
        self.slowdown() >= self.max_slowdown
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (new, old) = (show_millis(self.new_ms), show_millis(self.old_ms));
        let start = if self.is_exceeded() { "slower: " } else { "" };
        write!(
            f,
            "{start}{:.2} times the time at {} ({new} against {old}), where {} fails",
            self.slowdown(),
            self.revision,
            self.max_slowdown
        )
    }
}

/// The part of a suite that one machine ran: every `count`th case, from the `index`th on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
    /// How many cases all shards have together.
    pub cases: usize,
    /// A fingerprint of the cases, their rules and the solution.
    pub suite: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scheme: Option<Scheme>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Setup {
    pub settings: Option<String>,
    /// The site whose way of judging applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<String>,
    pub solution: String,
    #[serde(flatten)]
    pub limits: ReportedLimits,
    /// The command that grades one case again, as shell text before and after the case's file.
    pub rerun: [String; 2],
}

impl Setup {
    pub(crate) fn rerun(&self, case: &CaseResult) -> String {
        let file = case.file_as_argument();
        format!("{} {file} {}", self.rerun[0], self.rerun[1]).trim().into()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct ReportedLimits {
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
}

impl From<Limits> for ReportedLimits {
    fn from(limits: Limits) -> Self {
        Self { time_limit_ms: millis(limits.time), memory_limit_kib: limits.memory / 1024 }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// Cases that failed as the settings said they would. They count as neither passed nor failed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub known_failures: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Summary {
    pub(crate) fn of(results: impl IntoIterator<Item = impl Into<Status>>) -> Self {
        let mut summary = Self::default();
        for result in results {
            summary.total += 1;
            match result.into() {
                Status::Passed => summary.passed += 1,
                Status::Skipped => summary.skipped += 1,
                _ => summary.failed += 1,
            }
        }
        summary
    }

    pub(crate) fn of_cases<'a>(cases: impl Iterator<Item = &'a CaseResult> + Clone) -> Self {
        let known_failures = cases.clone().filter(|case| case.is_known_failure()).count();
        let all = Self::of(cases.map(CaseResult::status));
        Self { known_failures, skipped: all.skipped - known_failures, ..all }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        if self.known_failures > 0 {
            write!(f, ", {}", super::text::count(self.known_failures, "known failure"))?;
        }
        if self.skipped > 0 {
            write!(f, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: Option<String>,
    /// Says which limit an accepted case came close to, or why it is `inexact` or `unchecked`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// "PyPy" or "no sanitizers", if the result is that of a second try.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ran_with: Option<String>,
    /// An integer in the answer came as a float. In older reports, it was right only within the tolerance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inexact: bool,
    /// The case has no known answer, so only a crash or a limit could have failed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    /// Why the settings expect the case to fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_failure: Option<String>,
    /// The verdict varied when the case was repeated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// Which of the messages that a package waits for are in the checker's `judgemessage.txt`.
    #[serde(skip)]
    pub messages_found: Vec<String>,
    /// Present only in the report on a class.
    #[serde(flatten)]
    pub marking: Option<Box<Marking>>,
    /// The input file, or the expected file where there is no input.
    #[serde(default)]
    pub file: String,
    /// The size of the input and its arguments, if the case ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_bytes: Option<u64>,
    /// The first lines of the input of a case that passed. Only a run that writes a page keeps them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_start: Option<Box<str>>,
    #[serde(flatten)]
    pub limits: ReportedLimits,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

/// What the reports on a class need to know of one student's case.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Marking {
    pub hidden: bool,
    /// The start of a wrong answer, which tells it from others: a long one ends in a hash of the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The kind of a crash or a timeout, such as `ValueError`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// What the student sees in place of a message that is for the judges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    /// The output has the expected answer among other words.
    #[serde(skip)]
    pub may_have_prompts: bool,
}

impl CaseResult {
    /// Whether it failed as the settings said it would.
    pub(crate) fn is_known_failure(&self) -> bool {
        let has_run = !matches!(self.verdict, Verdict::Ce | Verdict::Je);
        self.known_failure.is_some() && self.verdict.is_failure() && has_run && !self.flaky
    }

    /// How the case counts in the run's result. A known failure that passes fails the run.
    pub(crate) fn status(&self) -> Status {
        match self.verdict {
            _ if self.is_known_failure() => Status::Skipped,
            Verdict::Ac if self.known_failure.is_some() => Status::Failed,
            verdict => verdict.into(),
        }
    }

    pub(crate) fn fails_the_run(&self) -> bool {
        matches!(self.status(), Status::Failed | Status::Error)
    }

    /// The case's file, quoted for a shell and written so that the judge can't take it for a flag
    /// or a command.
    pub(crate) fn file_as_argument(&self) -> String {
        let file = &self.file;
        let needs_dot = file != "-" && (file.starts_with('-') || !file.contains(['/', '.']));
        super::text::shell_word(format!("{}{file}", if needs_dot { "./" } else { "" }))
    }

    /// The size of the input, by which failures are sorted. If a saved report lacks `input_bytes`,
    /// the length of the input's excerpt is used.
    pub(crate) fn size(&self) -> u64 {
        self.input_bytes
            .or(self.detail.as_ref().map(|detail| detail.input.len() as u64))
            .unwrap_or(u64::MAX)
    }

    /// Whether the case is hidden from students. A case without a `marking` counts as hidden.
    pub(crate) fn is_hidden(&self) -> bool {
        self.marking.as_ref().is_none_or(|marking| marking.hidden)
    }

    pub(crate) fn cause(&self) -> Option<&str> {
        self.marking.as_ref()?.cause.as_deref()
    }

    pub(crate) fn answer(&self) -> Option<&str> {
        self.marking.as_ref()?.answer.as_deref()
    }

    /// The same case, as if the solution had never run on it.
    pub(crate) fn skipped(self, reason: &str) -> Self {
        let Self { name, file, limits, .. } = self;
        Self { name, file, limits, message: Some(reason.into()), ..Self::default() }
    }
}

/// The result of `judge try`.
#[derive(Default)]
pub(crate) struct TryReport {
    pub setup: Setup,
    pub failure: Option<(Verdict, String)>,
    /// The CPU time and the bytes of memory, if it ran.
    pub usage: Option<(std::time::Duration, u64)>,
    pub ran_with: Option<&'static str>,
    pub detail: Detail,
}

/// What is shown with a failure. All of it is cut to size and escaped already.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Detail {
    pub input: String,
    pub diff: Vec<DiffLine>,
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Note {
    pub label: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct DiffLine {
    pub side: Side,
    pub line: u64,
    /// The line's text before, in and after the part that differs.
    pub parts: [String; 3],
    /// What the solution printed, where the rules call the lines equal but their text or number differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<PrintedLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PrintedLine {
    pub line: u64,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Both,
    Expected,
    Actual,
    /// Not a line of either output: says what was left out.
    Cut,
}

impl Detail {
    /// Adds a note, unless it has no text.
    pub(crate) fn note(&mut self, label: &str, text: String) {
        if !text.is_empty() {
            self.notes.push(Note { label: label.into(), text });
        }
    }

    fn size(&self) -> usize {
        const OVERHEAD: usize = 160;
        let diff = self.diff.iter().map(|line| line.parts.iter().map(String::len).sum());
        let notes = self.notes.iter().map(|note| note.text.len());
        diff.chain(notes).chain([self.input.len()]).map(|bytes| bytes + OVERHEAD).sum()
    }
}

/// Keeps the details of the first failures and of the smallest, so that 100,000 failures fit in memory.
#[derive(Default)]
pub(crate) struct DetailBudget {
    used: usize,
    smallest: Option<u64>,
}

impl DetailBudget {
    pub(crate) fn has_room_for(&self, input_bytes: u64) -> bool {
        self.used <= 24 << 20 || self.smallest.is_none_or(|least| input_bytes < least)
    }

    pub(crate) fn charge(&mut self, case: &mut CaseResult) {
        let size = case.size();
        case.detail.take_if(|_| !self.has_room_for(size));
        if let Some(detail) = &case.detail {
            self.used += detail.size();
            self.smallest = Some(self.smallest.map_or(size, |least| least.min(size)));
        }
    }
}

impl Run {
    pub(crate) fn new(cases: Vec<CaseResult>) -> Self {
        let summary = Summary::of_cases(cases.iter());
        Self { version: FORMAT_VERSION, summary, cases, ..Self::default() }
    }

    pub(crate) fn failed(error: &Error) -> Self {
        Self { error: Some(error.to_string()), ..Self::new(Vec::new()) }
    }

    /// Passed only if at least one case ran, and all passed.
    pub(crate) fn status(&self) -> Status {
        let is_unjudged =
            self.error.is_some() || self.cases.iter().any(|case| case.verdict == Verdict::Je);
        match self.summary {
            _ if is_unjudged || self.interrupted => Status::Error,
            summary
                if summary.failed > 0
                    || self.baseline.as_ref().is_some_and(Baseline::is_exceeded) =>
            {
                Status::Failed
            }
            summary if summary.total > 0 && summary.skipped == 0 => Status::Passed,
            _ => Status::Skipped,
        }
    }

    /// One line that says why the run didn't pass.
    pub(crate) fn cause(&self) -> Option<String> {
        let of_case = |case: &CaseResult| {
            format!("{}: {}", case.name, case.message.as_deref().unwrap_or_default())
        };
        let worst =
            self.smallest_failures().into_iter().min_by_key(|case| case.verdict != Verdict::Je);
        let slower = self
            .baseline
            .as_ref()
            .filter(|baseline| baseline.is_exceeded())
            .map(ToString::to_string);
        let cause = self.error.clone().or(worst.map(of_case)).or(slower)?;
        Some(super::text::brief(super::text::first_line(&cause), 400))
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.fails_the_run())
    }

    /// All failures, the one with the smallest input first.
    pub(crate) fn smallest_failures(&self) -> Vec<&CaseResult> {
        let mut failures: Vec<_> = self.failures().collect();
        failures.sort_by_key(|case| case.size());
        failures
    }
}
