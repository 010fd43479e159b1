//! The report on many problems for a person at a terminal. However many fail, it fits a few screens.

use super::style::{self, BAD, DIM, GOOD, WARN, paint};
use super::{Verbosity, failure, human};
use crate::base::text::{count, escape, escape_lines};
use crate::base::units::show_millis;
use crate::base::{ProblemRun, Runs, Status, Verdict};

/// Beyond this many problems, only those that don't pass are named.
const MOST_ROWS: usize = 30;
const MOST_CAUSES: usize = 50;

/// The verdict that stands for a whole problem.
pub(super) fn verdict(ProblemRun { run, .. }: &ProblemRun) -> Verdict {
    match run.status() {
        Status::Passed => Verdict::Ac,
        Status::Error => Verdict::Je,
        Status::Skipped => Verdict::Skip,
        Status::Failed => match run.smallest_failures().first().map(|case| case.verdict) {
            Some(Verdict::Ac) => Verdict::Wa,
            Some(verdict) => verdict,
            None => Verdict::Tle,
        },
    }
}

/// What is printed as a problem ends.
pub(super) fn row(problem: &ProblemRun, among: usize, verbosity: Verbosity) -> String {
    let (run, name) = (&problem.run, escape(problem.name()));
    let tally = match run.summary {
        _ if among > MOST_ROWS && verbosity != Verbosity::Verbose => return String::new(),
        summary if summary.total == 0 || run.error.is_some() => String::new(),
        summary if summary.passed == summary.total => count(summary.total, "case"),
        summary => summary.to_string(),
    };
    let score =
        run.score.as_ref().map_or(String::new(), |score| format!(", score {}", score.total));
    format!("{}  {name}  {}", style::verdict(verdict(problem)), paint(DIM, tally + &score))
        .trim_end()
        .to_string()
        + "\n"
}

/// All that follows the rows.
pub(super) fn ending(runs: &Runs, verbosity: Verbosity) -> String {
    let (failures, mut text) = (runs.failures(), String::new());
    let most = verbosity.cap(MOST_CAUSES);
    match verbosity {
        Verbosity::Quiet => {}
        Verbosity::Verbose => {
            for problem in runs.problems.iter().filter(|run| run.run.error.is_none()) {
                text += &format!(
                    "\n{}{}",
                    paint(DIM.bold(), format!("══ {} ══\n", escape(problem.name()))),
                    human::ending(&problem.run, verbosity)
                );
            }
            text += "\n";
        }
        Verbosity::Normal => {
            text +=
                if runs.problems.len() > MOST_ROWS || runs.problems.is_empty() { "" } else { "\n" };
            let failed = failures.iter().filter(|run| run.run.status() == Status::Failed);
            text.extend(failed.filter_map(|run| smallest_failure(run)).take(human::MOST_DETAILS));
        }
    }
    if !failures.is_empty() {
        text += "didn't pass:\n";
        for problem in failures.iter().take(most) {
            let cause = escape(problem.run.cause().unwrap_or("interrupted".into()));
            text += &format!(
                "{}  {}  {}\n",
                style::verdict(verdict(problem)),
                escape(problem.name()),
                paint(DIM, cause)
            );
        }
        if let Some(rest) = failures.len().checked_sub(most).filter(|rest| *rest > 0) {
            text += &format!("      … and {rest} more, which -v names\n");
        }
        text += "\n";
    }
    text.extend(
        notes(runs).take(most).map(|note| format!("{} {}\n", paint(WARN, "note:"), escape(note))),
    );
    text += if runs.interrupted { "interrupted\n" } else { "" };
    let colour = if runs.status() == Status::Passed { GOOD } else { BAD };
    if runs.problems.is_empty() {
        return text + &paint(colour.bold(), runs.tally()) + "\n";
    }
    let cases = format!(
        "{}: {} · total {}",
        count(runs.summary.total, "case"),
        runs.summary,
        show_millis(runs.wall_ms)
    );
    text + &paint(DIM, cases) + "\n" + &paint(colour.bold(), runs.tally()) + "\n"
}

/// The notes of the whole run, and then each problem's.
pub(super) fn notes(runs: &Runs) -> impl Iterator<Item = String> {
    let own = runs
        .problems
        .iter()
        .flat_map(|run| run.run.notes.iter().map(|note| format!("{}: {note}", run.path)));
    runs.notes.iter().cloned().chain(own)
}

fn smallest_failure(problem: &ProblemRun) -> Option<String> {
    let (run, case) = (&problem.run, *problem.run.smallest_failures().first()?);
    Some(match &run.build_error {
        Some(message) => format!(
            "{}{}\n\n",
            failure::heading(Verdict::Ce, &problem.name()),
            escape_lines(message)
        ),
        None => {
            failure::heading(case.verdict, &format!("{} · {}", problem.name(), case.name))
                + &failure::case(case, &run.setup)
                + "\n"
        }
    })
}
