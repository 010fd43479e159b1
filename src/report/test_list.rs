//! Any result as a list of tests, which is all that the CI formats need.

use super::actions::defuse;
use super::{Reported, failure, human, stress, verification};
use crate::base::text::{escape, escape_lines};
use crate::base::units::{show_bytes, show_millis};
use crate::base::{CaseResult, Check, Run, Score, Status, StressReport, Summary, Verification};

/// All text in the list is escaped, and holds no colour and no workflow command.
pub(super) struct TestList<'a> {
    pub title: String,
    pub summary: Summary,
    /// Why there is no result, or why it is incomplete. A result that didn't pass has this or a failed test.
    pub trouble: Option<String>,
    pub notes: Vec<String>,
    pub reported: Reported<'a>,
}

pub(super) struct Test {
    pub name: String,
    pub file: Option<String>,
    pub status: Status,
    /// The verdict, or the status.
    pub label: String,
    pub wall_ms: f64,
    /// One line. A test that passed has only a warning here, or nothing.
    pub message: String,
    pub body: String,
    pub points: Vec<(String, String)>,
}

/// The whole score under the name "score", and then each group's.
fn points(score: Option<&Score>) -> Vec<(String, String)> {
    let groups =
        score.iter().flat_map(|score| &score.groups).map(|own| (line(&own.name), own.earned));
    let all = score.map(|score| ("score".into(), score.total)).into_iter().chain(groups);
    all.map(|(name, earned)| (name, earned.to_string())).collect()
}

fn plain(text: &str) -> String {
    defuse(&escape_lines(&anstream::adapter::strip_str(text).to_string()))
}

fn line(text: &str) -> String {
    defuse(&escape(text.lines().next().unwrap_or_default()))
}

/// A result that didn't pass must not look green just because none of its tests failed.
fn shortfall(
    reported: Reported,
    Summary { total, failed, skipped, .. }: Summary,
) -> Option<String> {
    (reported.status() != Status::Passed && failed == 0).then(|| match skipped == total {
        true => "nothing was checked; see why each check was skipped".into(),
        false => format!("{skipped} of {total} cases didn't run; see why each was skipped"),
    })
}

impl<'a> TestList<'a> {
    pub(super) fn of(reported: Reported<'a>) -> Self {
        let interruption = |is_so: bool| is_so.then(|| "interrupted".to_string());
        let (title, summary, trouble, notes) = match reported {
            Reported::Run(run) => {
                let trouble =
                    run.error.clone().or(run.build_error.clone()).or(interruption(run.interrupted));
                (
                    human::title(&run.setup),
                    run.summary,
                    trouble,
                    human::figures(run).into_iter().chain(run.notes.clone()).collect(),
                )
            }
            Reported::Verification(Verification { summary, interrupted, notes, .. }) => {
                ("judge verify".into(), *summary, interruption(*interrupted), notes.clone())
            }
            Reported::Search(report) => {
                let title = format!("judge stress · solution {}", report.solution);
                (
                    title,
                    Summary::of([report.status()]),
                    interruption(report.interrupted),
                    Vec::new(),
                )
            }
        };
        let trouble = trouble.or_else(|| shortfall(reported, summary));
        let (title, notes) =
            (defuse(&escape(title)), notes.iter().map(|note| defuse(&escape(note))).collect());
        Self {
            title,
            summary,
            trouble: trouble.map(|text| defuse(&escape_lines(&text))),
            notes,
            reported,
        }
    }

    /// A verification's are with each of its tests.
    pub(super) fn points(&self) -> Vec<(String, String)> {
        if let Reported::Run(run) = self.reported { points(run.score.as_ref()) } else { Vec::new() }
    }

    /// The tests are made one at a time, since 100,000 bodies would take much memory.
    pub(super) fn tests(&self) -> Box<dyn Iterator<Item = Test> + 'a> {
        match self.reported {
            Reported::Run(run) => Box::new(run.cases.iter().map(|case| of_case(case, run))),
            Reported::Verification(verification) => {
                Box::new(verification.checks.iter().map(of_check))
            }
            Reported::Search(report) => Box::new(std::iter::once(of_search(report))),
        }
    }

    /// A run's failures come with the smallest input first.
    pub(super) fn failures(&self) -> Box<dyn Iterator<Item = Test> + 'a> {
        match self.reported {
            Reported::Run(run) => {
                Box::new(run.smallest_failures().into_iter().map(|case| of_case(case, run)))
            }
            _ => Box::new(self.tests().filter(Test::is_red)),
        }
    }

    /// A heading row, and then the rows with the worst first.
    pub(super) fn table(&self, most_rows: usize) -> Vec<Vec<String>> {
        let rows = match self.reported {
            Reported::Verification(verification) => verification::table(verification),
            Reported::Search(_) => Vec::new(),
            Reported::Run(run) => {
                let mut cases: Vec<&CaseResult> = run.cases.iter().collect();
                cases.sort_by_key(|case| (!case.verdict.is_failure(), case.warning.is_none()));
                let row = |case: &&CaseResult| {
                    let remark = case
                        .message
                        .as_deref()
                        .or(case.warning.as_deref())
                        .and_then(|text| text.lines().next());
                    let (time, memory) = (
                        show_millis(case.cpu_ms),
                        show_bytes(case.memory_kib.saturating_mul(1024)),
                    );
                    vec![
                        case.verdict.to_string(),
                        case.name.clone(),
                        time,
                        memory,
                        remark.unwrap_or_default().into(),
                    ]
                };
                let heading =
                    ["Verdict", "Case", "Time", "Memory", "Message"].map(String::from).to_vec();
                [heading].into_iter().chain(cases.iter().take(most_rows).map(row)).collect()
            }
        };
        rows.into_iter()
            .take(most_rows + 1)
            .map(|row| row.iter().map(|cell| defuse(&escape(cell))).collect())
            .collect()
    }
}

fn of_case(case: &CaseResult, run: &Run) -> Test {
    Test {
        name: defuse(&escape(&case.name)),
        file: Some(defuse(&escape(&case.file))).filter(|file| !file.is_empty()),
        status: case.verdict.into(),
        label: case.verdict.to_string(),
        wall_ms: case.wall_ms,
        points: Vec::new(),
        message: line(case.message.as_deref().or(case.warning.as_deref()).unwrap_or_default()),
        body: match &run.build_error {
            _ if !case.verdict.is_failure() => String::new(),
            Some(message) => defuse(&escape_lines(message)),
            None => plain(&failure::case(case, &run.setup)),
        },
    }
}

fn word(status: Status) -> String {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Error => "error",
        Status::Skipped => "skipped",
    }
    .into()
}

fn of_check(check: &Check) -> Test {
    Test {
        name: defuse(&escape(&check.name)),
        file: check.file.as_deref().map(line),
        status: check.status,
        label: word(check.status),
        wall_ms: check.wall_ms,
        points: points(check.score.as_ref()),
        message: if check.status == Status::Passed { String::new() } else { line(&check.message) },
        body: defuse(&escape_lines(&format!("{}\n{}", check.message, verification::cause(check)))),
    }
}

fn of_search(report: &StressReport) -> Test {
    let found = report.failure.as_ref();
    Test {
        name: "stress".into(),
        file: found.and_then(|found| found.saved.as_deref()).map(line),
        status: report.status(),
        label: found.map_or(word(report.status()), |found| found.verdict.to_string()),
        wall_ms: report.wall_ms,
        points: Vec::new(),
        message: found.map_or(String::new(), |found| line(&found.message)),
        body: plain(&stress::human(report)),
    }
}

impl Test {
    pub(super) fn is_red(&self) -> bool {
        matches!(self.status, Status::Failed | Status::Error)
    }
}
