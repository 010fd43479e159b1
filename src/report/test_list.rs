//! Any result as a list of tests, which is all that the CI formats need.

use super::actions::defuse;
use super::human::{remark, show_kib};
use super::{Reported, failure, human, problems, stress, verification};
use crate::base::text::{escape, escape_lines, first_line};
use crate::base::units::show_millis;
use crate::base::{
    CaseResult, Check, ProblemRun, Run, Score, Status, StressReport, Summary, Verification,
};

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
    /// Which of several problems it belongs to. Its name doesn't say so.
    pub problem: Option<String>,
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
    let groups = score
        .iter()
        .flat_map(|score| &score.groups)
        .map(|group| (safe_first_line(&group.name), group.earned));
    let all = score.map(|score| ("score".into(), score.total)).into_iter().chain(groups);
    all.map(|(name, earned)| (name, earned.to_string())).collect()
}

fn safe(text: &str) -> String {
    defuse(&escape(text))
}

fn safe_lines(text: &str) -> String {
    defuse(&escape_lines(text))
}

fn safe_without_colour(text: &str) -> String {
    safe_lines(&anstream::adapter::strip_str(text).to_string())
}

fn safe_first_line(text: &str) -> String {
    safe(first_line(text))
}

/// Why a result didn't pass although none of its tests failed. Without this it would look as if it
/// had.
fn cause_without_failure(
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
                let (slower, quick_enough): (Vec<_>, _) =
                    run.baseline.iter().partition(|baseline| baseline.is_exceeded());
                let trouble = trouble.or(slower.first().map(ToString::to_string));
                let speed = quick_enough.into_iter().map(ToString::to_string);
                (
                    human::title(&run.setup),
                    run.summary,
                    trouble,
                    human::figures(run).into_iter().chain(speed).chain(run.notes.clone()).collect(),
                )
            }
            Reported::Problems(runs) => {
                let unrun = runs.problems.iter().any(|run| run.run.status() == Status::Skipped)
                    && runs.failures().is_empty();
                let trouble = interruption(runs.interrupted).or(unrun.then(|| runs.tally()));
                let title = format!("judge · {}", runs.tally());
                let statuses = runs.problems.iter().flat_map(trouble_of).map(|test| test.status);
                let Summary { total, failed, .. } = Summary::of(statuses);
                let summary = Summary {
                    total: runs.summary.total + total,
                    failed: runs.summary.failed + failed,
                    ..runs.summary
                };
                (title, summary, trouble, problems::notes(runs).collect())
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
        let trouble = trouble.or_else(|| cause_without_failure(reported, summary));
        let (title, notes) = (safe(&title), notes.iter().map(|note| safe(note)).collect());
        Self { title, summary, trouble: trouble.map(|text| safe_lines(&text)), notes, reported }
    }

    /// The points of a run. A verification has its points with each of its tests instead.
    pub(super) fn points(&self) -> Vec<(String, String)> {
        if let Reported::Run(run) = self.reported { points(run.score.as_ref()) } else { Vec::new() }
    }

    /// The tests are made one at a time, since 100,000 bodies would take much memory.
    pub(super) fn tests(&self) -> Box<dyn Iterator<Item = Test> + 'a> {
        match self.reported {
            Reported::Run(run) => Box::new(run.cases.iter().map(|case| of_case(case, run))),
            Reported::Problems(runs) => Box::new(
                runs.problems
                    .iter()
                    .flat_map(|run| of_problem(run, run.run.cases.iter().collect())),
            ),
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
            // Each problem's smallest failure comes before all others, since only a few are shown.
            Reported::Problems(runs) => {
                let failures = |run: &'a ProblemRun| of_problem(run, run.run.smallest_failures());
                let firsts = runs.failures().into_iter().flat_map(move |run| failures(run).take(1));
                let others = runs
                    .failures()
                    .into_iter()
                    .filter(|run| run.run.build_error.is_none() && run.run.error.is_none());
                Box::new(firsts.chain(others.flat_map(move |run| failures(run).skip(1))))
            }
            _ => Box::new(self.tests().filter(Test::is_red)),
        }
    }

    /// A heading row, and then the rows with the worst first.
    pub(super) fn table(&self, most_rows: usize) -> Vec<Vec<String>> {
        let rows = match self.reported {
            Reported::Verification(verification) => verification::table(verification),
            Reported::Search(_) => Vec::new(),
            Reported::Problems(runs) => {
                let others =
                    runs.problems.iter().filter(|run| !problems::verdict(run).is_failure());
                let row = |run: &ProblemRun| {
                    vec![
                        problems::verdict(run).to_string(),
                        run.name(),
                        run.run.summary.to_string(),
                        run.run.cause().unwrap_or_default(),
                    ]
                };
                let heading = ["Verdict", "Problem", "Cases", "Message"].map(String::from).to_vec();
                [heading]
                    .into_iter()
                    .chain(runs.failures().into_iter().chain(others).take(most_rows).map(row))
                    .collect()
            }
            Reported::Run(run) => {
                let mut cases: Vec<&CaseResult> = run.cases.iter().collect();
                cases.sort_by_key(|case| {
                    (!case.fails_the_run(), !case.is_known_failure(), case.warning.is_none())
                });
                let row = |case: &&CaseResult| {
                    vec![
                        case.verdict.to_string(),
                        case.name.clone(),
                        show_millis(case.cpu_ms),
                        show_kib(case.memory_kib),
                        remark(case).into(),
                    ]
                };
                let heading =
                    ["Verdict", "Case", "Time", "Memory", "Message"].map(String::from).to_vec();
                [heading].into_iter().chain(cases.iter().take(most_rows).map(row)).collect()
            }
        };
        rows.into_iter()
            .take(most_rows + 1)
            .map(|row| row.iter().map(|cell| safe(cell)).collect())
            .collect()
    }
}

fn of_problem<'a>(
    problem: &'a ProblemRun,
    cases: Vec<&'a CaseResult>,
) -> impl Iterator<Item = Test> {
    let tests =
        cases.into_iter().map(|case| of_case(case, &problem.run)).chain(trouble_of(problem));
    tests.map(|test| Test { problem: Some(safe_first_line(&problem.name())), ..test })
}

/// A failed test for a problem that didn't pass, though none of its cases failed.
fn trouble_of(ProblemRun { run, .. }: &ProblemRun) -> Option<Test> {
    let status =
        Some(run.status()).filter(|status| *status != Status::Passed && run.summary.failed == 0)?;
    let cause = run.error.clone().or(run.cause()).unwrap_or("it didn't run to its end".into());
    Some(Test { status, label: word(status), ..Test::of_trouble(&safe_lines(&cause)) })
}

fn of_case(case: &CaseResult, run: &Run) -> Test {
    Test {
        problem: None,
        name: safe(&case.name),
        file: Some(safe(&case.file)).filter(|file| !file.is_empty()),
        status: case.status(),
        label: case.verdict.to_string(),
        wall_ms: case.wall_ms,
        points: Vec::new(),
        message: safe(remark(case)),
        body: match &run.build_error {
            _ if !case.fails_the_run() => String::new(),
            Some(message) => safe_lines(message),
            None => safe_without_colour(&failure::case(case, &run.setup)),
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
    let name = check
        .problem
        .as_ref()
        .and_then(|problem| check.name.strip_prefix(problem)?.strip_prefix('/'));
    Test {
        name: safe(name.unwrap_or(&check.name)),
        problem: check.problem.as_deref().map(safe_first_line),
        file: check.file.as_deref().map(safe_first_line),
        status: check.status,
        label: word(check.status),
        wall_ms: check.wall_ms,
        points: points(check.score.as_ref()),
        message: if check.status == Status::Passed {
            String::new()
        } else {
            safe_first_line(&check.message)
        },
        body: safe_lines(&format!("{}\n{}", check.message, verification::cause(check))),
    }
}

fn of_search(report: &StressReport) -> Test {
    let found = report.failure.as_ref();
    Test {
        name: "stress".into(),
        problem: None,
        file: found.and_then(|found| found.saved.as_deref()).map(safe_first_line),
        status: report.status(),
        label: found.map_or(word(report.status()), |found| found.verdict.to_string()),
        wall_ms: report.wall_ms,
        points: Vec::new(),
        message: found.map_or(String::new(), |found| safe_first_line(&found.message)),
        body: safe_without_colour(&stress::human(report)),
    }
}

impl Test {
    /// A test that stands for an error of the whole run. Without it, a run that never got to a case
    /// would look as if it had passed.
    pub(super) fn of_trouble(trouble: &str) -> Self {
        Self {
            name: "(the run)".into(),
            problem: None,
            file: None,
            status: Status::Error,
            label: "error".into(),
            wall_ms: 0.0,
            message: first_line(trouble).into(),
            body: trouble.into(),
            points: Vec::new(),
        }
    }

    pub(super) fn whole_name(&self) -> String {
        self.problem
            .as_ref()
            .map_or(self.name.clone(), |problem| format!("{problem} · {}", self.name))
    }

    pub(super) fn is_red(&self) -> bool {
        matches!(self.status, Status::Failed | Status::Error)
    }
}
