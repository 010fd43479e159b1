//! Finds the column for the marks in a course system's export, or in any roster.

use super::spreadsheet::{Row, Spreadsheet, TOP_ROWS, number};
use crate::base::text::{self, regex};
use crate::base::{Error, Result};

pub(super) struct Columns {
    /// The row of the headings.
    pub top: usize,
    pub system: System,
    pub grade: usize,
    /// The points that the course system gives for full marks.
    pub most: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum System {
    /// Its first column numbers the participants, and its second names them.
    Moodle,
    Canvas {
        id: usize,
    },
    GitHub,
    Other,
}

/// Canvas and Blackboard add a number to an assignment's name, and Blackboard and Brightspace its points.
const ADDITIONS: &str = r"(?: \(\d+\)| \[Total Pts.*| Points Grade <.*)\z";

impl Columns {
    /// `wanted` is the heading of the column to fill, with or without what the system has added to it.
    pub(super) fn of(sheet: &Spreadsheet, wanted: Option<&str>) -> Result<Self> {
        let tops = || 0..sheet.rows.len().min(TOP_ROWS);
        let is_heading = |top: &usize| sheet.rows[*top].filled().count() > 1;
        let has_wanted =
            |top: &usize| wanted.is_some_and(|text| !named(&sheet.rows[*top], text).is_empty());
        let mut tops = Vec::from_iter(tops().filter(is_heading));
        if let Some(top) = tops.iter().copied().find(has_wanted) {
            tops = vec![top];
        }
        let known = tops.iter().find_map(|&top| Some((top, recognise(sheet, top)?)));
        let other = || Some((*tops.first()?, (System::Other, assignments(&sheet.rows[tops[0]]))));
        let Some((top, (system, usual))) = known.or_else(other) else {
            return Err(Error::new("it has no row of headings", "name a new file, or a roster"));
        };
        let (headings, body) = (&sheet.rows[top], body(sheet, top));
        let grade = choose(headings, usual, wanted)?;
        let most = match system {
            System::Moodle => {
                body.first().filter(|_| is_maximum(&body, grade + 1)).map(|row| row.text(grade + 1))
            }
            System::Canvas { id } => possible_points(&body, id).map(|row| row.text(grade)),
            System::GitHub => (headings.headed("points_available").next())
                .and_then(|column| Some(body.first()?.text(column))),
            System::Other => (regex(r"(?:Total Pts|MaxPoints): ?([\d.,]+)"))
                .captures(&headings.text(grade))
                .map(|found| found[1].to_string().into()),
        };
        if most.as_deref() == Some("(read only)") || headings.text(grade + 1) == "Scale" {
            let cause = format!("its column `{}` takes no points", headings.text(grade));
            return Err(Error::new(cause, "use an assignment that is graded in points"));
        }
        let is_shifted = |row: &&Row| row.filled().next_back() >= Some(headings.len());
        if let Some(row) = body.into_iter().find(is_shifted).filter(|_| system != System::Other) {
            let cause = format!("the row of {} has more cells than the headings", row.text(0));
            return Err(Error::new(cause, "download the export again"));
        }
        Ok(Self { top, system, grade, most: most.as_deref().and_then(number) })
    }
}

/// The rows below the headings, without blank ones and footnotes.
fn body(sheet: &Spreadsheet, top: usize) -> Vec<&Row> {
    sheet.rows[top + 1..].iter().filter(|row| row.filled().count() > 1).collect()
}

/// The system whose headings this row has, with the columns that may be meant.
fn recognise(sheet: &Spreadsheet, top: usize) -> Option<(System, Vec<usize>)> {
    let (headings, body) = (&sheet.rows[top], body(sheet, top));
    let headed = |heading| headings.headed(heading).next();
    if let Some(grade) = headed("github_username").and(headed("points_awarded")) {
        return Some((System::GitHub, vec![grade]));
    }
    // Moodle translates its headings, so its columns are told by their cells.
    let participant = regex(r"\A\D{4,}\d+\z");
    let is_numbered = !body.is_empty() && body.iter().all(|row| participant.is_match(&row.text(0)));
    let has_decimals = |column: usize| body[0].text(column).contains(['.', ',']);
    let is_most = |&column: &usize| is_maximum(&body, column) && has_decimals(column);
    let grade = || {
        let most = headed("Maximum Grade")
            .or(headed("Scale"))
            .or_else(|| (2..headings.len()).rfind(is_most));
        most?.checked_sub(1)
    };
    if let Some(grade) = is_numbered.then(grade).flatten() {
        return Some((System::Moodle, vec![grade]));
    }
    let (id, assignments) = (headed("ID")?, assignments(headings));
    let is_canvas = !assignments.is_empty()
        && (headed("Student").is_some() || possible_points(&body, id).is_some());
    is_canvas.then_some((System::Canvas { id }, assignments))
}

fn assignments(headings: &Row) -> Vec<usize> {
    headings.filled().filter(|&column| regex(ADDITIONS).is_match(&headings.text(column))).collect()
}

/// Whether the column has the same number in every row.
fn is_maximum(body: &[&Row], column: usize) -> bool {
    let first = body.first().and_then(|row| number(&row.text(column)));
    first.is_some() && body.iter().all(|row| number(&row.text(column)) == first)
}

/// Canvas's row that has no student, and a number under each assignment.
fn possible_points<'a>(body: &[&'a Row], id: usize) -> Option<&'a Row> {
    let has_number = |row: &Row| row.filled().any(|column| number(&row.text(column)).is_some());
    body.iter().copied().find(|row| row.bytes(id).is_empty() && has_number(row))
}

pub(super) fn named(headings: &Row, wanted: &str) -> Vec<usize> {
    let is_named = |&column: &usize| {
        regex(ADDITIONS).replace(&headings.text(column), "").eq_ignore_ascii_case(wanted.trim())
    };
    let exactly = Vec::from_iter(headings.headed(wanted));
    if exactly.is_empty() { headings.filled().filter(is_named).collect() } else { exactly }
}

/// The column that is `wanted`, or else the only usual one.
fn choose(headings: &Row, usual: Vec<usize>, wanted: Option<&str>) -> Result<usize> {
    if let [only] = wanted.map_or(usual.clone(), |wanted| named(headings, wanted))[..] {
        return Ok(only);
    }
    let cause = match wanted {
        Some(wanted) if named(headings, wanted).is_empty() => {
            format!("no column is named `{wanted}`")
        }
        Some(wanted) => format!("several columns are named `{wanted}`, so rename all but one"),
        None if usual.is_empty() => {
            "the judge didn't write this table, and it is no export that it knows".into()
        }
        None => format!("it has {}", text::count(usual.len(), "assignment")),
    };
    let offered = if usual.is_empty() { headings.filled().collect() } else { usual };
    let offered = Vec::from_iter(offered.iter().map(|&at| format!("`{}`", headings.text(at))));
    let offered = text::brief(offered.join(", "), 1000);
    Err(Error::new(cause, format!("name a new file, or give --column one of {offered}")))
}
