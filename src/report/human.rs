//! The report for a person at a terminal. However many cases fail, it fits a few screens.

use std::collections::BTreeMap;

use super::style::{self, BAD, DIM, GOOD, WARN, paint};
use super::{Verbosity, failure};
use crate::base::text::{brief, count, escape, escape_lines, first_line};
use crate::base::units::{show_bytes, show_millis, show_time};
use crate::base::{
    CaseResult, GroupScore, Run, Score, Setup, Status, TryReport, Verdict, group_of,
};

/// With more cases than this, the rows are groups. With more groups than this, there are no rows.
const MOST_ROWS: usize = 30;
/// Further failures are shown in full only while fewer lines than this were used.
const DETAIL_LINES: usize = 70;
pub(super) const MOST_DETAILS: usize = 5;
const MOST_MESSAGES: usize = 20;
const MOST_NAMES: usize = 200;

pub(crate) fn header(setup: &Setup) -> String {
    paint(DIM, escape(title(setup))) + "\n\n"
}

pub(super) fn title(setup: &Setup) -> String {
    if setup.solution.is_empty() {
        return "judge".into();
    }
    let limits = format!(
        "{}, {}",
        show_millis(setup.limits.time_limit_ms),
        show_kib(setup.limits.memory_limit_kib)
    );
    let parts = setup
        .settings
        .iter()
        .chain(&setup.site)
        .cloned()
        .chain([format!("solution {}", brief(&setup.solution, 200)), limits]);
    parts.collect::<Vec<_>>().join(" · ")
}

/// The rows of a run, written as its cases end.
pub(crate) struct Listing {
    rows: Rows,
    width: usize,
    group: Option<Group>,
    has_rows: bool,
}

#[derive(PartialEq)]
enum Rows {
    Cases,
    Groups,
    None,
}

struct Group {
    name: String,
    cases: usize,
    failed: usize,
    known_failures: usize,
    verdict: Verdict,
    cpu_ms: f64,
    memory_kib: u64,
}

/// A case's outermost group with its slash, or the case itself if it is in none.
fn row_of(name: &str) -> &str {
    group_of(name, 1).map_or(name, |group| &name[..=group.len()])
}

impl Listing {
    pub(crate) fn new<'a>(
        names: impl ExactSizeIterator<Item = &'a str> + Clone,
        verbosity: Verbosity,
    ) -> Self {
        let mut groups: Vec<&str> = names.clone().map(row_of).collect();
        groups.dedup();
        let (rows, labels) = match verbosity {
            Verbosity::Quiet => (Rows::None, Vec::new()),
            _ if verbosity == Verbosity::Verbose || names.len() <= MOST_ROWS => {
                (Rows::Cases, names.collect())
            }
            _ if groups.len() <= MOST_ROWS => (Rows::Groups, groups),
            _ => (Rows::None, Vec::new()),
        };
        let width =
            labels.iter().map(|label| style::width(&escape(label))).max().unwrap_or(0).min(50);
        Self { rows, width, group: None, has_rows: false }
    }

    /// Takes the next case, and returns the rows that it completes.
    pub(crate) fn add(&mut self, case: &CaseResult) -> String {
        if self.rows == Rows::None || case.verdict == Verdict::Skip {
            return String::new();
        }
        let name = if self.rows == Rows::Groups { row_of(&case.name) } else { &case.name };
        let mut text = if self.group.as_ref().is_some_and(|group| group.name != name) {
            self.flush()
        } else {
            String::new()
        };
        let empty = || Group {
            name: name.into(),
            cases: 0,
            failed: 0,
            known_failures: 0,
            verdict: Verdict::Ac,
            cpu_ms: 0.0,
            memory_kib: 0,
        };
        let group = self.group.get_or_insert_with(empty);
        group.cases += 1;
        group.failed += usize::from(case.fails_the_run());
        group.known_failures += usize::from(case.is_known_failure());
        group.verdict = group.verdict.max(case.verdict);
        group.cpu_ms = group.cpu_ms.max(case.cpu_ms);
        group.memory_kib = group.memory_kib.max(case.memory_kib);
        if name == case.name {
            text += &self.flush();
        }
        text
    }

    pub(crate) fn finish(&mut self) -> String {
        self.flush() + if self.has_rows { "\n" } else { "" }
    }

    fn flush(&mut self) -> String {
        let Some(group) = self.group.take() else { return String::new() };
        self.has_rows = true;
        let tally = match group.failed {
            0 if group.known_failures > 0 => {
                format!("  {}", count(group.known_failures, "known failure"))
            }
            _ if !group.name.ends_with('/') => String::new(),
            0 => format!("  {}", count(group.cases, "case")),
            failed => format!("  {failed} of {} failed", group.cases),
        };
        let figures = match group.memory_kib {
            0 => String::new(),
            kib => format!("{:>8} {:>10}", show_millis(group.cpu_ms), show_kib(kib)),
        };
        let name = style::pad(&escape(&group.name), self.width);
        format!("{}  {name} {}{tally}\n", style::verdict(group.verdict), paint(DIM, figures))
    }
}

/// All that follows the rows.
pub(crate) fn ending(run: &Run, verbosity: Verbosity) -> String {
    let mut text = String::new();
    if run.cases.is_empty() {
        return text;
    }
    if let Some(message) = &run.build_error {
        text += &format!(
            "{}{}\n\n",
            failure::heading(Verdict::Ce, &run.setup.solution),
            escape_lines(message)
        );
    } else if run.error.is_none() {
        let failures: Vec<&CaseResult> = run.failures().collect();
        let shown = if verbosity == Verbosity::Quiet {
            Vec::new()
        } else {
            details(&run.smallest_failures(), &run.setup, verbosity)
        };
        text.extend(shown.iter().map(String::as_str));
        if failures.len() > 1 || failures.len() > shown.len() {
            text += &names(&failures, shown.len(), verbosity);
        }
    }
    let most = verbosity.cap(MOST_MESSAGES);
    for case in run.cases.iter().filter(|case| case.is_known_failure()).take(most) {
        text += &message_row(case);
    }
    for case in run.cases.iter().filter(|case| case.status() == Status::Passed) {
        let Some(detail) = case.detail.as_ref().filter(|_| verbosity == Verbosity::Verbose) else {
            continue;
        };
        text += &failure::heading(case.verdict, &case.name);
        text.extend(detail.notes.iter().map(|note| failure::labelled(&note.label, &note.text)));
    }
    let close: Vec<_> =
        run.cases.iter().filter_map(|case| Some((case, case.warning.as_ref()?))).collect();
    for (case, warning) in close.iter().take(verbosity.cap(MOST_DETAILS)) {
        let (label, joint) =
            if case.inexact || case.unchecked { ("warning:", ":") } else { ("close:", " used") };
        text +=
            &format!("{} {}{joint} {}\n", paint(WARN, label), escape(&case.name), escape(warning));
    }
    if close.len() > MOST_DETAILS && verbosity != Verbosity::Verbose {
        text += &format!("       … and {} more\n", close.len() - MOST_DETAILS);
    }
    let notes = second_tries(run).into_iter().chain(run.notes.iter().cloned());
    text.extend(notes.map(|note| format!("{} {}\n", paint(WARN, "note:"), escape(note))));
    let inferences = run.inferences.iter().filter(|_| verbosity == Verbosity::Verbose);
    text.extend(inferences.map(|inference| escape(inference.to_string()) + "\n"));
    text.extend(run.score.iter().map(|score| scores(score, verbosity)));
    text.extend(run.baseline.iter().map(|baseline| {
        paint(if baseline.is_exceeded() { BAD } else { DIM }, escape(baseline.to_string())) + "\n"
    }));
    if run.interrupted {
        text += "interrupted\n";
    }
    if let Some(figures) = figures(run).filter(|_| verbosity != Verbosity::Quiet) {
        text += &(paint(DIM, escape(figures)) + "\n");
    }
    let is_green = run.status() == Status::Passed;
    text + &paint(if is_green { GOOD } else { BAD }.bold(), run.summary) + "\n"
}

/// What follows the output of `judge try`.
pub(crate) fn tried(report: &TryReport) -> String {
    let notes = report.detail.notes.iter().map(|note| failure::labelled(&note.label, &note.text));
    let mut text: String = notes.collect();
    if let Some((verdict, message)) = &report.failure {
        text += &failure::heading(*verdict, &report.setup.solution);
        text += &(escape_lines(message) + "\n");
    }
    text.extend(report.usage.map(|(time, memory)| {
        let way = report.ran_with.map(|text| format!(" with {text}")).unwrap_or_default();
        let (time, memory, title) = (show_time(time), show_bytes(memory), title(&report.setup));
        paint(DIM, escape(format!("{title} · used {time} and {memory}{way}"))) + "\n"
    }));
    text
}

fn second_tries(run: &Run) -> Option<String> {
    let (first, way) = run.cases.iter().find_map(|case| Some((case, case.ran_with.as_ref()?)))?;
    let cases = match run.cases.iter().filter(|case| case.ran_with.is_some()).count() {
        1 => first.name.clone(),
        several => count(several, "case"),
    };
    Some(format!("{cases} ran again with {way}, and that run counts"))
}

fn scores(Score { total, groups }: &Score, verbosity: Verbosity) -> String {
    let groups = if verbosity == Verbosity::Quiet { &[][..] } else { groups };
    let width = groups.iter().map(|group| style::width(&escape(&group.name))).max().unwrap_or(0);
    let rows = groups.iter().map(|GroupScore { name, earned, .. }| {
        format!(
            "  {}  {}\n",
            style::pad(&escape(name), width),
            paint(style::of_points(earned), earned)
        )
    });
    format!("score {}\n{}", paint(style::of_points(total).bold(), total), rows.collect::<String>())
}

pub(crate) fn figures(run: &Run) -> Option<String> {
    // A program that sleeps until it is stopped has used little CPU time.
    let time = |case: &CaseResult| {
        if case.verdict == Verdict::Tle { case.cpu_ms.max(case.wall_ms) } else { case.cpu_ms }
    };
    let slowest = run
        .cases
        .iter()
        .filter(|case| case.memory_kib > 0)
        .max_by(|a, b| time(a).total_cmp(&time(b)))?;
    let peak = show_kib(run.cases.iter().map(|case| case.memory_kib).max()?);
    Some(format!(
        "slowest {} ({}) · peak {peak} · total {}",
        show_millis(time(slowest)),
        slowest.name,
        show_millis(run.wall_ms)
    ))
}

/// The first failure of each verdict, and then more while there is room.
fn details(failures: &[&CaseResult], setup: &Setup, verbosity: Verbosity) -> Vec<String> {
    let mut firsts = BTreeMap::new();
    for (i, case) in failures.iter().enumerate() {
        firsts.entry(case.verdict).or_insert(i);
    }
    let mut shown = BTreeMap::new();
    let mut lines = 0;
    for (k, i) in firsts.values().copied().chain(0..failures.len()).enumerate() {
        let is_full = lines >= DETAIL_LINES * if k < firsts.len() { 2 } else { 1 }
            || shown.len() >= MOST_DETAILS;
        if is_full && verbosity != Verbosity::Verbose {
            break;
        }
        shown.entry(i).or_insert_with(|| {
            let case = failures[i];
            let text =
                failure::heading(case.verdict, &case.name) + &failure::case(case, setup) + "\n";
            lines += text.lines().count();
            text
        });
    }
    shown.into_values().collect()
}

fn names(failures: &[&CaseResult], shown: usize, verbosity: Verbosity) -> String {
    let mut text = match shown {
        _ if shown == failures.len() || shown == 0 => "failed:\n".to_string(),
        _ => format!("failed ({shown} shown above; -v shows all):\n"),
    };
    // A JE's cause is the one thing that the reader must act on.
    let (spelled_out, mut named): (Vec<&CaseResult>, Vec<&CaseResult>) = failures
        .iter()
        .partition(|case| failures.len() <= MOST_MESSAGES || case.verdict == Verdict::Je);
    named.extend(spelled_out.iter().skip(MOST_MESSAGES));
    for case in spelled_out.iter().take(MOST_MESSAGES) {
        text += &message_row(case);
    }
    named.sort_by_key(|case| case.verdict);
    let most = verbosity.cap(MOST_NAMES);
    for alike in named[..named.len().min(most)].chunk_by(|a, b| a.verdict == b.verdict) {
        text += &format!("{} ", style::verdict(alike[0].verdict));
        let mut column = 0;
        for name in alike.iter().map(|case| escape(&case.name)) {
            if column > 0 && column + style::width(&name) > 92 {
                text += "\n     ";
                column = 0;
            }
            column += style::width(&name) + 2;
            text += &format!(" {name} ");
        }
        text += "\n";
    }
    if named.len() > most {
        text += &format!("      … and {} more\n", named.len() - most);
    }
    text + "\n"
}

fn message_row(case: &CaseResult) -> String {
    let message = brief(first_line(case.message.as_deref().unwrap_or_default()), 300);
    format!("{}  {}  {}\n", style::verdict(case.verdict), escape(&case.name), paint(DIM, message))
}

/// The first line of the case's message, or else of its warning.
pub(super) fn remark(case: &CaseResult) -> &str {
    first_line(case.message.as_deref().or(case.warning.as_deref()).unwrap_or_default())
}

pub(super) fn show_kib(kib: u64) -> String {
    show_bytes(kib.saturating_mul(1024))
}
