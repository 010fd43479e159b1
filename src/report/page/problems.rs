//! The page of many problems. It opens on those that didn't pass, and needs no script.

use super::markup::{self, text};
use crate::base::text::count;
use crate::base::units::show_millis;
use crate::base::{CaseResult, ProblemRun, Runs, Status, Verdict};
use crate::report::{human, problems};

/// How many of a problem's failures are shown in full, and how many of its cases are in its table.
const MOST_DETAILS: usize = 3;
const MOST_ROWS: usize = 100;

pub(in crate::report) fn page(runs: &Runs) -> String {
    let title = runs.tally() + if runs.interrupted { ", interrupted" } else { "" };
    let facts = format!(
        "{}: {} · total {}",
        count(runs.summary.total, "case"),
        runs.summary,
        show_millis(runs.wall_ms)
    );
    let mut body = format!(
        "<h1 class=\"{}\">{}</h1><p class=\"dim\">{}</p>\n",
        markup::headline_colour(runs.status()),
        text(&title),
        text(&facts)
    );
    body.extend(runs.notes.iter().map(|note| format!("<p class=\"warning\">{}</p>\n", text(note))));
    let with = |status: Status| runs.problems.iter().filter(move |run| run.run.status() == status);
    let parts = [
        (Status::Failed, "Failed"),
        (Status::Error, "Couldn't be judged"),
        (Status::Skipped, "Didn't run"),
        (Status::Passed, "Passed"),
    ];
    for (status, heading) in parts.into_iter().filter(|(status, _)| with(*status).next().is_some())
    {
        body += &format!("<h2>{}</h2>\n", text(heading));
        body.extend(with(status).map(section));
    }
    markup::page(&title, &body)
}

fn section(problem: &ProblemRun) -> String {
    let (run, verdict) = (&problem.run, problems::verdict(problem));
    let open = if verdict.is_failure() { " open" } else { "" };
    let score =
        run.score.iter().map(|score| format!(", score {}", score.total)).collect::<String>();
    let tally =
        if run.cases.is_empty() { String::new() } else { format!("{}{score}", run.summary) };
    let mut html = format!(
        r#"<details class="problem"{open}><summary><b class="{verdict}">{verdict}</b> {} <span class="dim">{}</span></summary>"#,
        text(&problem.name()),
        text(&tally)
    );
    let remarks = run.notes.iter().cloned().chain(run.baseline.iter().map(ToString::to_string));
    html.extend(remarks.map(|remark| format!("<p>{}</p>", text(&remark))));
    if let Some(trouble) = run.error.as_ref().or(run.build_error.as_ref()) {
        return html + &format!("<pre class=\"cause\">\n{}</pre></details>\n", text(trouble));
    }
    for case in run.smallest_failures().into_iter().take(MOST_DETAILS) {
        let shown = markup::failure(
            case.verdict,
            &case.name,
            case.message.as_deref().unwrap_or_default(),
            case.detail.as_deref(),
        );
        let rerun = (case.verdict != Verdict::Je)
            .then(|| markup::block("rerun", &text(&run.setup.rerun(case))));
        html += &format!("<div class=\"failure\">{shown}{}</div>", rerun.unwrap_or_default());
    }
    let mut cases = Vec::from_iter(&run.cases);
    cases.sort_by_key(|case| !case.fails_the_run());
    let rows: String = cases.iter().take(MOST_ROWS).map(|case| row(case)).collect();
    let rest = cases
        .len()
        .checked_sub(MOST_ROWS + 1)
        .map(|rest| format!("<p class=\"dim\">… and {} more</p>", rest + 1));
    html + &format!(
        "<div class=\"wide\"><table class=\"list\">{rows}</table></div>{}</details>\n",
        rest.unwrap_or_default()
    )
}

fn row(case: &CaseResult) -> String {
    let (verdict, name) = (case.verdict, text(&case.name));
    let (time, memory) = (show_millis(case.cpu_ms), human::show_kib(case.memory_kib));
    let remark = text(human::remark(case));
    format!(
        r#"<tr><td class="{verdict}">{verdict}<td>{name}<td class="dim">{time}<td class="dim">{memory}<td>{remark}"#
    )
}
