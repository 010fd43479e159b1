//! The class in the terminal: a row for each student.

use super::patterns;
use crate::base::text::{self, count, escape};
use crate::base::{Class, Submission, Verdict, smallest};
use crate::report::Verbosity;
use crate::report::style::{self, DIM, WARN, paint};

const WIDEST_NAME: usize = 40;
const LONGEST_REMARK: usize = 300;

pub(super) const UNGRADED: &str = "not graded";

pub(super) fn render(class: &Class, verbosity: Verbosity) -> String {
    if class.error.is_some() {
        return String::new();
    }
    let is_shown =
        |submission: &&Submission| verbosity != Verbosity::Quiet || submission.score.is_none();
    let cells = |submission: &Submission| {
        let has_run = submission.cause.is_none();
        let passed =
            has_run.then(|| format!("{}/{}", submission.summary.passed, submission.summary.total));
        [escape(name(submission, class)), score(submission), passed.unwrap_or_default()]
    };
    let rows: Vec<_> = class
        .submissions
        .iter()
        .filter(is_shown)
        .map(|submission| (cells(submission), submission))
        .collect();
    let heads = ["student", "score", "passed"];
    let [names, scores, passes] = [0, 1, 2].map(|column| {
        let widths = rows.iter().map(|(cells, _)| style::width(&cells[column]));
        widths.fold(heads[column].len(), usize::max).min(WIDEST_NAME)
    });

    let mut text = String::new();
    if !rows.is_empty() {
        let [name, score, passed] = heads;
        text += &(paint(DIM, format!("{name:names$}  {score:>scores$}  {passed:>passes$}")) + "\n");
    }
    for ([name, score, passed], submission) in &rows {
        let colour = submission
            .score
            .as_ref()
            .map_or(style::of(Verdict::Je), |score| style::of_points(&score.total));
        let (name, score) = (style::pad(name, names), paint(colour, format!("{score:>scores$}")));
        let remarks = text::brief(remarks(submission).join("; "), LONGEST_REMARK);
        text += format!("{name}  {score}  {passed:>passes$}  {remarks}").trim_end();
        text.push('\n');
        if verbosity == Verbosity::Verbose {
            text += &at_length(submission);
        }
    }
    text.push('\n');
    text.extend(
        patterns::suspects(class)
            .iter()
            .map(|suspect| paint(WARN, escape(suspect.to_string())) + "\n"),
    );
    text + &summary(class) + "\n"
}

/// The student's name, with their number only if they have a namesake.
pub(super) fn name(submission: &Submission, class: &Class) -> String {
    let namesakes =
        class.submissions.iter().filter(|other| other.student.name == submission.student.name);
    if namesakes.count() > 1 { submission.student.label() } else { submission.student.name.clone() }
}

pub(super) fn score(submission: &Submission) -> String {
    submission.score.as_ref().map_or(UNGRADED.into(), |score| score.total.to_string())
}

/// Remarks for the teacher, each on one line.
pub(super) fn remarks(submission: &Submission) -> Vec<String> {
    let is_zero =
        submission.score.as_ref().is_some_and(|score| f64::from(score.total.points) == 0.0);
    let failure = || {
        let case = smallest(submission.failures())?;
        let message = case.message.as_deref().map(text::first_line).unwrap_or_default();
        Some(
            format!("{} on {}", case.verdict, case.name)
                + &if is_zero { format!(": {message}") } else { String::new() },
        )
    };
    let first = submission.cause.as_deref().map(|cause| cause.replace('\n', " ")).or_else(failure);
    first
        .into_iter()
        .chain(submission.late.then(|| "late".into()))
        .chain(submission.notes.clone())
        .collect()
}

fn at_length(submission: &Submission) -> String {
    let failure = smallest(submission.failures()).and_then(|case| {
        Some(
            text::escape_lines(case.message.as_ref()?)
                + "\n"
                + &crate::report::failure::detail(case.detail.as_ref()?),
        )
    });
    let shown =
        submission.build_error.as_deref().map(text::escape_lines).or(failure).unwrap_or_default();
    shown.lines().map(|line| format!("    {line}\n")).collect()
}

pub(super) fn summary(class: &Class) -> String {
    let totals: Vec<_> = class
        .submissions
        .iter()
        .filter_map(|submission| Some(submission.score.as_ref()?.total))
        .collect();
    let mut text =
        format!("{} of {} graded", totals.len(), count(class.submissions.len(), "submission"));
    if let Some(first) = totals.first() {
        let mean =
            totals.iter().map(|earned| f64::from(earned.points)).sum::<f64>() / totals.len() as f64;
        text += &format!(", with a mean of {mean:.1}");
        text.extend(first.max.map(|max| format!(" of {max}")));
    }
    text.extend(
        class.shard.as_ref().map(|shard| format!(", in shard {}/{}", shard.index, shard.count)),
    );
    text + if class.interrupted { "; interrupted" } else { "" }
}
