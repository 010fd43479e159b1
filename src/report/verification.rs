//! The result of `judge verify` for a person: a table of solutions by group, and what didn't hold.

use serde::Serialize;

use super::style::{self, BAD, DIM, GOOD, WARN, paint};
use super::{Verbosity, failure, mutants};
use crate::base::text::{escape, escape_lines};
use crate::base::units::show_millis;
use crate::base::{Cause, Check, Mutants, Slowest, Status, Summary, Verdict, Verification};

/// Beyond this, the groups' columns get numbers in place of names.
const WIDEST_HEADINGS: usize = 50;
const MOST_DETAILS: usize = 5;

pub(super) fn word(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Failed => "FAILED",
        Status::Error => "ERROR",
        Status::Skipped => "not run",
    }
}

fn colour(status: Status) -> anstyle::Style {
    match status {
        Status::Passed => GOOD,
        Status::Failed => BAD.bold(),
        Status::Error => style::of(Verdict::Je),
        Status::Skipped => WARN,
    }
}

pub(super) fn wanted(check: &Check) -> String {
    check.wanted.as_ref().map_or(String::new(), ToString::to_string)
}

/// The compiler's message or the failing case, without colour.
pub(super) fn cause(check: &Check) -> String {
    match &check.cause {
        None => String::new(),
        Some(Cause::Build(message)) => message.clone(),
        Some(Cause::Case(detail)) => {
            anstream::adapter::strip_str(&failure::detail(detail)).to_string()
        }
    }
}

/// The JSON report of `judge verify`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Document<'a> {
    version: u32,
    summary: Summary,
    interrupted: bool,
    checks: Vec<Row<'a>>,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    mutants: &'a Option<Mutants>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Row<'a> {
    #[serde(flatten)]
    check: &'a Check,
    /// The failing case or the compiler's message, as the terminal shows it.
    detail: String,
}

impl<'a> Document<'a> {
    pub(super) fn of(verification: &'a Verification) -> Self {
        let Verification { version, summary, interrupted, ref checks, ref notes, ref mutants } =
            *verification;
        let checks = checks.iter().map(|check| Row { check, detail: cause(check) }).collect();
        Self { version, summary, interrupted, checks, notes, mutants }
    }
}

fn groups(verification: &Verification) -> Vec<&str> {
    let mut names: Vec<&str> = verification
        .checks
        .iter()
        .flat_map(|check| &check.groups)
        .map(|group| group.name.as_str())
        .collect();
    // Groups with points come last, in the order that their problem gives them.
    let scores = verification.checks.iter().filter_map(|check| check.score.as_ref());
    let scored: Vec<&str> =
        scores.take(1).flat_map(|score| &score.groups).map(|group| group.name.as_str()).collect();
    let position = |name: &str| scored.iter().position(|text| *text == name);
    names
        .sort_by(|a, b| position(a).cmp(&position(b)).then(crate::base::text::natural_order(a, b)));
    names.dedup();
    names
}

/// The verdict, with the group's points if it has any.
fn cell(check: &Check, group: &str) -> Option<(String, Verdict)> {
    let verdict = check.groups.iter().find(|verdict| verdict.name == group)?.verdict;
    let scored =
        check.score.iter().flat_map(|score| &score.groups).find(|score| score.name == group);
    let points = scored.map(|group| group.earned.points).filter(|points| f64::from(*points) != 0.0);
    let points = points.map_or(String::new(), |points| {
        format!(":{}", (f64::from(points) * 100.0).round() / 100.0)
    });
    (verdict != Verdict::Skip).then(|| (format!("{verdict}{points}"), verdict))
}

fn score(check: &Check) -> Option<String> {
    Some(check.score.as_ref()?.total.to_string())
}

fn time(Slowest { cpu_ms, timed_out, .. }: &Slowest) -> String {
    if *timed_out { Verdict::Tle.to_string() } else { show_millis(*cpu_ms) }
}

pub(super) fn table(verification: &Verification) -> Vec<Vec<String>> {
    let groups = groups(verification);
    let has_scores = verification.checks.iter().any(|check| check.score.is_some());
    let heading = ["Result", "Check", "Wanted"]
        .iter()
        .chain(&groups)
        .chain(&["Score", "Slowest", "Message"][usize::from(!has_scores)..])
        .map(ToString::to_string)
        .collect();
    let row = |check: &Check| {
        let start = [word(check.status).into(), check.name.clone(), wanted(check)];
        let cells =
            groups.iter().map(|group| cell(check, group).map_or(String::new(), |(shown, _)| shown));
        start
            .into_iter()
            .chain(cells)
            .chain(has_scores.then(|| score(check).unwrap_or_default()))
            .chain([check.slowest.as_ref().map_or(String::new(), time)])
            .chain([check.message.lines().next().unwrap_or_default().into()])
            .collect()
    };
    [heading].into_iter().chain(verification.checks.iter().map(row)).collect()
}

pub(super) fn human(verification: &Verification, verbosity: Verbosity) -> String {
    let mut text = if verbosity == Verbosity::Quiet {
        String::new()
    } else {
        grid(verification) + &times(verification)
    };
    text.extend(verification.mutants.iter().map(mutants::human));
    let troubles = verification
        .checks
        .iter()
        .filter(|check| matches!(check.status, Status::Failed | Status::Error));
    for (i, check) in troubles.enumerate() {
        let (word, colour) = (word(check.status), colour(check.status));
        text += &format!(
            "{}\n{}\n",
            paint(colour, format!("── {word} {} ──", escape(&check.name))),
            escape_lines(&check.message)
        );
        if check.cause.is_some() && (i < MOST_DETAILS || verbosity == Verbosity::Verbose) {
            text += &(escape_lines(cause(check).trim_end()) + "\n");
        }
        text.push('\n');
    }
    for check in verification.checks.iter().filter(|check| check.status == Status::Skipped) {
        text += &format!(
            "{} {}: {}\n",
            paint(WARN, "not run:"),
            escape(&check.name),
            escape(&check.message)
        );
    }
    text.extend(
        verification.notes.iter().map(|note| format!("{} {}\n", paint(DIM, "note:"), escape(note))),
    );
    let interrupted = if verification.interrupted { "interrupted\n" } else { "" };
    let is_green = verification.status() == Status::Passed && !verification.interrupted;
    format!(
        "{text}{interrupted}{}\n",
        paint(if is_green { GOOD } else { BAD }.bold(), verification.summary)
    )
}

fn grid(verification: &Verification) -> String {
    let groups: Vec<&str> = groups(verification);
    let is_numbered =
        groups.iter().map(|name| style::width(name) + 1).sum::<usize>() > WIDEST_HEADINGS;
    let headings: Vec<String> = (1..)
        .zip(&groups)
        .map(|(number, name)| if is_numbered { number.to_string() } else { escape(name) })
        .collect();
    let name_width = verification
        .checks
        .iter()
        .map(|check| style::width(&escape(&check.name)))
        .max()
        .unwrap_or(0);
    let wanted_width = verification
        .checks
        .iter()
        .map(|check| wanted(check).len())
        .fold("wanted".len(), usize::max);
    let widths: Vec<usize> = groups
        .iter()
        .zip(&headings)
        .map(|(group, heading)| {
            let cells = verification.checks.iter().filter_map(|check| cell(check, group));
            cells.map(|(shown, _)| shown.len()).fold(style::width(heading).max(3), usize::max)
        })
        .collect();

    let mut text = String::new();
    if !groups.is_empty() {
        let padded = headings
            .iter()
            .zip(&widths)
            .map(|(heading, width)| format!(" {}", style::pad(heading, *width)));
        let has_scores = verification.checks.iter().any(|check| check.score.is_some());
        let headings: String = padded.chain(has_scores.then(|| "  score".into())).collect();
        text += &(paint(
            DIM,
            format!(
                "{:7}  {:name_width$}  {:wanted_width$} {}",
                "",
                "",
                "wanted",
                headings.trim_end()
            ),
        ) + "\n");
    }
    for check in &verification.checks {
        let (word, colour) = (word(check.status), colour(check.status));
        let mut line = format!(
            "{}  {}  ",
            paint(colour, format!("{word:>7}")),
            style::pad(&escape(&check.name), name_width)
        );
        match &check.wanted {
            None if check.status == Status::Passed => line += &paint(DIM, escape(&check.message)),
            _ => line += &format!("{:wanted_width$} ", wanted(check)),
        }
        for (group, width) in groups.iter().zip(&widths).filter(|_| !check.groups.is_empty()) {
            let (shown, colour) = cell(check, group)
                .map_or(("-".into(), DIM), |(shown, verdict)| (shown, style::of(verdict)));
            line += &format!(" {}{}", paint(colour, &shown), " ".repeat(width - shown.len()));
        }
        line.extend(score(check).map(|score| format!("  {score}")));
        text += &format!("{}\n", line.trim_end());
    }
    if is_numbered {
        let legend: Vec<String> =
            (1..).zip(&groups).map(|(number, name)| format!("{number} {}", escape(name))).collect();
        text.extend(
            legend.chunks(6).map(|line| format!("{:9}{}\n", "", paint(DIM, line.join(" · ")))),
        );
    }
    text + "\n"
}

/// Each solution's slowest case.
fn times(verification: &Verification) -> String {
    let timed = || {
        verification
            .checks
            .iter()
            .filter_map(|check| Some((escape(&check.name), check.slowest.as_ref()?)))
    };
    let width = timed().map(|(name, _)| style::width(&name)).max().unwrap_or(0);
    let rows: String = timed()
        .map(|(name, slowest)| {
            format!(
                "{:>7}  {}  {}\n",
                time(slowest),
                style::pad(&name, width),
                paint(DIM, escape(&slowest.case))
            )
        })
        .collect();
    if rows.is_empty() { rows } else { format!("{}\n{rows}\n", paint(DIM, "slowest")) }
}
