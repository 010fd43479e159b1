//! The page of `judge verify`: each check, and then solutions by cases with their times against the limit.

use super::markup::{self, text};
use crate::base::text::{count, first_line};
use crate::base::units::show_millis;
use crate::base::{CaseTime, Cause, ChangedLine, Check, Status, Survivor, Verdict, Verification};
use crate::report::verification::{wanted, word};

/// With more cases than this, a table keeps the failing and the slowest ones.
const MOST_ROWS: usize = 1000;

pub(in crate::report) fn page(verification: &Verification) -> String {
    let Verification { summary, checks, notes, interrupted, .. } = verification;
    let (status, all) = (
        if *interrupted { Status::Error } else { verification.status() },
        count(summary.total, "check"),
    );
    let outcome = match status {
        _ if *interrupted => format!("Interrupted after {all}"),
        Status::Error => "The suite couldn't be checked in full".into(),
        Status::Failed => format!("{} of {all} failed", summary.failed),
        Status::Skipped => "There was nothing to check".into(),
        Status::Passed => format!("The suite holds: {} of {all} passed", summary.passed),
    };
    let mut html = format!(
        "<h1 class=\"{}\">{}</h1>\n<p class=\"dim\">judge verify · {summary}</p>\n",
        markup::headline_colour(status),
        text(&outcome)
    );
    html.extend(
        checks
            .iter()
            .filter(|check| matches!(check.status, Status::Failed | Status::Error))
            .map(trouble),
    );
    let survivors = verification.mutants.iter().flat_map(|mutants| &mutants.survivors);
    html.extend(survivors.clone().next().map(|_| "<h2>Surviving mutants</h2>\n"));
    html.extend(survivors.map(survivor));
    html += "<h2>Checks</h2>\n<table class=\"checks\">\n<tr><th></th><th>check</th><th>wanted</th><th>slowest case</th><th>result</th></tr>\n";
    html.extend(checks.iter().map(row));
    html += "</table>\n";
    html.extend(notes.iter().map(|note| format!("<p class=\"warning\">{}</p>\n", text(note))));

    // In a folder of packages, each has cases of its own, and so a table of its own.
    let solutions: Vec<&Check> = checks.iter().filter(|check| !check.cases.is_empty()).collect();
    let share_cases = |a: &&Check, b: &&Check| {
        a.cases.iter().map(|time| &time.name).eq(b.cases.iter().map(|time| &time.name))
    };
    html.extend(solutions.chunk_by(share_cases).map(grid));
    markup::page(&outcome, &html)
}

fn trouble(check: &Check) -> String {
    let cause = match &check.cause {
        None => String::new(),
        Some(Cause::Build(message)) => markup::block("the compiler says", &text(message)),
        Some(Cause::Case(detail)) => markup::detail(detail),
    };
    let (colour, word) = (markup::colour(check.status), word(check.status));
    let (name, message) = (text(&check.name), text(&check.message));
    format!(
        "<div class=\"failure\"><p><b class=\"{colour}\">{word}</b> <b>{name}</b>: {message}</p>{cause}</div>\n"
    )
}

fn survivor(survivor: &Survivor) -> String {
    let ChangedLine { file, line, before, after, .. } = &survivor.change;
    let diff = format!(
        "<span class=\"expected\">- {}</span>\n<span class=\"actual\">+ {}</span>",
        text(before),
        text(after)
    );
    let input = survivor.input.iter().map(|word| markup::block("input", &text(word)));
    format!(
        "<div class=\"failure\"><p><b>{}:{line}</b>: this mutant {}</p><pre>\n{diff}</pre>\n{}</div>\n",
        text(file),
        text(&survivor.finding()),
        input.collect::<String>()
    )
}

fn row(check: &Check) -> String {
    let slowest = check
        .slowest
        .as_ref()
        .and_then(|slowest| check.cases.iter().find(|time| time.name == slowest.case));
    let slowest = slowest.map_or("<td></td>".into(), |case| {
        // This cell is about time alone, so a wrong answer on the case doesn't colour it.
        let colour = if case.verdict == Verdict::Tle { Verdict::Tle } else { Verdict::Ac };
        meter(case, colour, &time_of_limit(case))
    });
    let score =
        check.score.as_ref().map_or(String::new(), |score| format!("<b>{}</b>: ", score.total));
    format!(
        "<tr><td class=\"{}\">{}</td><td>{}</td><td>{}</td>{slowest}<td>{score}{}</td></tr>\n",
        markup::colour(check.status),
        word(check.status),
        text(&check.name),
        wanted(check),
        text(first_line(&check.message))
    )
}

fn share(case: &CaseTime) -> f64 {
    case.cpu_ms / case.limit_ms
}

/// A solution is stopped at the limit, so the time of a timeout says nothing.
fn time_of_limit(case: &CaseTime) -> String {
    match case.verdict {
        Verdict::Tle => format!("over {}", show_millis(case.limit_ms)),
        _ => format!("{} of {}", show_millis(case.cpu_ms), show_millis(case.limit_ms)),
    }
}

/// Milliseconds without their unit, rounded as they are elsewhere on the page.
fn bare_millis(ms: f64) -> String {
    show_millis(ms).strip_suffix(" ms").map_or_else(|| format!("{ms:.0}"), String::from)
}

/// A cell that is filled as far as the time comes to the limit.
fn meter(case: &CaseTime, colour: Verdict, label: &str) -> String {
    let CaseTime { name, verdict, .. } = case;
    let tip = text(&format!("{verdict} on {name}: {}", time_of_limit(case)));
    let percent = if *verdict == Verdict::Tle { 100.0 } else { 100.0 * share(case).min(1.0) };
    let colour =
        if colour == Verdict::Ac && percent > 80.0 { "close".into() } else { colour.to_string() };
    format!(
        "<td class=\"meter {colour}\" style=\"--share:{percent:.0}%\" title=\"{tip}\">{label}</td>"
    )
}

fn grid(solutions: &[&Check]) -> String {
    let cases = &solutions[0].cases;
    let results = |index: usize| solutions.iter().map(move |check| &check.cases[index]);
    let interest = |index: usize| {
        results(index)
            .map(|time| share(time) + f64::from(u8::from(time.verdict.is_failure())))
            .fold(0.0, f64::max)
    };
    let mut shown: Vec<usize> = (0..cases.len()).collect();
    shown.sort_by(|a, b| interest(*b).total_cmp(&interest(*a)));
    shown.truncate(MOST_ROWS);
    shown.sort();

    let cell = |case: &CaseTime| match case.verdict {
        Verdict::Skip => "<td class=\"SKIP\">–</td>".into(),
        Verdict::Ac => meter(case, Verdict::Ac, &bare_millis(case.cpu_ms)),
        verdict => meter(case, verdict, &format!("<b>{verdict}</b>")),
    };
    let row = |&index: &usize| {
        let (name, cells) =
            (text(&cases[index].name), results(index).map(cell).collect::<String>());
        format!("<tr><th>{name}</th>{cells}</tr>\n")
    };
    let heads: String = solutions
        .iter()
        .map(|check| format!("<th title=\"{0}\"><span>{0}</span></th>", text(&check.name)))
        .collect();
    let cut = match shown.len() < cases.len() {
        true => format!(
            " Of {} cases, the {MOST_ROWS} that fail or come nearest to the limit are shown.",
            cases.len()
        ),
        false => String::new(),
    };
    format!(
        "<h2>Solutions by cases</h2>\n<p class=\"dim\">A number is the CPU time in milliseconds, and the bar under it is full at the limit. Above 80% of the limit it is amber. A dash is a case that the solution did not need to run.{cut}</p>\n\
         <div class=\"wide\"><table class=\"grid times\">\n<thead><tr><th></th>{heads}</tr></thead>\n{}</table></div>\n",
        shown.iter().map(row).collect::<String>()
    )
}
