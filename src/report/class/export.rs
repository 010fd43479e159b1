//! Fills the marks into one column of a course system's export, or of a teacher's roster.

use std::collections::HashMap;
use std::path::Path;

use super::columns::{Columns, System};
use super::record::{self, Record, StudentCell};
use super::rows::{Rows, shares_a_word};
use super::spreadsheet::{Row, Spreadsheet};
use crate::base::{Class, Earned, Error, Points, text};

/// "No" in the commonest of Moodle's languages. Two or three columns after a grade, it says that
/// the grade can't be changed.
const NO: &str =
    r"(?i)\A(?:no|nein|non|nee|nej|nei|não|nie|ne|ei|нет|hayır|아니[요오]|いいえ|否)\z";

/// What Blackboard writes in the cell of a student who has handed work in.
const NO_MARK_YET: &str = r"(?i)\Aneeds (?:grading|marking)\z";

/// Fills in the marks. Returns warnings for the teacher, and an error if a submission has no row.
pub(super) fn fill(
    columns: &Columns,
    sheet: &mut Spreadsheet,
    class: &Class,
    record: &mut Record,
    path: &Path,
) -> (Vec<String>, Option<Error>) {
    let (rows, column) = (Rows::new(sheet, columns, class), columns.grade);
    let claims =
        Vec::from_iter(class.submissions.iter().map(|submission| rows.of(&submission.student)));
    let mut claimants: HashMap<usize, usize> = HashMap::new();
    claims.iter().flatten().for_each(|row| *claimants.entry(*row).or_default() += 1);
    let is_absent =
        |row: &&usize| !claimants.contains_key(row) && sheet.rows[**row].bytes(column).is_empty();
    let absent = Vec::from_iter(rows.all.iter().filter(is_absent).map(|&row| rows.label(row)));

    let heading = sheet.rows[columns.top].text(column).into_owned();
    let [mut unlisted, mut ungraded, mut closed, mut renamed, mut notes]: [Vec<String>; 5] =
        Default::default();
    for (submission, rows) in class.submissions.iter().zip(&claims) {
        let (student, label) = (&submission.student, submission.student.label());
        if rows.is_empty() || rows.iter().any(|row| claimants[row] > 1) {
            unlisted.push(label);
            continue;
        }
        let Some(score) = &submission.score else {
            ungraded.push(label);
            continue;
        };
        let (grade, scaling) = scaled(score.total, columns.most);
        notes.extend(
            scaling.filter(|_| notes.is_empty()).map(|text| format!("{} {text}", text::path(path))),
        );
        for &row in rows {
            let (place, cells) =
                (StudentCell { student, heading: &heading, row, column }, &sheet.rows[row]);
            let is_canvas = matches!(columns.system, System::Canvas { .. });
            if is_canvas && student.id.is_some() && !shares_a_word(&cells.text(0), &student.name) {
                renamed.push(format!("{label} as {}", cells.text(0)));
            }
            if is_excused_or_locked(cells, columns) {
                closed.push(label.clone());
                continue;
            }
            // GitHub Classroom writes 0 where there is no mark yet.
            if columns.system == System::GitHub && !record.knows(student) {
                record.adopt(&place, "0".into());
            } else if text::regex(NO_MARK_YET).is_match(&cells.text(column)) {
                record.adopt(&place, cells.text(column).into());
            }
            let grade = sheet.spell(grade);
            record.write(sheet, &place, grade, true);
        }
    }
    let are_all_known = renamed.is_empty() && unlisted.is_empty();
    let nothing =
        if are_all_known { "handed nothing in" } else { "have no files that are surely theirs" };
    let lists = [
        (&*format!("has these students, who {nothing}"), absent),
        ("is unchanged for these, who weren't graded", ungraded),
        ("is unchanged for these, who are excused or whose grade is locked", closed),
        (
            "knows these by other names, so if they are groups, only this member has the mark",
            renamed,
        ),
    ];
    notes.extend(lists.iter().filter_map(|(what, names)| record::warning(path, what, names)));
    let is_unreadable =
        |row: &Row| row.filled().any(|column| str::from_utf8(row.bytes(column)).is_err());
    let next_step = match () {
        () if sheet.rows.iter().any(is_unreadable) => {
            "it isn't UTF-8, so save it as \"CSV UTF-8\" for names outside ASCII to match"
        }
        () if class.submissions.iter().all(|submission| submission.student.name == "anon") => {
            "the download is anonymous, so download it again once the names are shown"
        }
        () if claimants.is_empty() => {
            "is it this assignment's export? If so, name the files as its first columns name the students"
        }
        () => "type their marks in, or give their files a name or number that only their row has",
    };
    let cause =
        format!("it has no row of their own for these submissions: {}", unlisted.join("; "));
    notes.retain(|_| !claimants.is_empty());
    (notes, (!unlisted.is_empty()).then(|| Error::new(cause, next_step).at(path)))
}

/// Whether the grade must be left alone. Canvas writes `EX` for an excused student, and Moodle has
/// a column for locks.
fn is_excused_or_locked(row: &Row, Columns { system, grade, .. }: &Columns) -> bool {
    let is_locked = || (2..=3).any(|after| text::regex(NO).is_match(&row.text(grade + after)));
    row.text(*grade).eq_ignore_ascii_case("EX") || *system == System::Moodle && is_locked()
}

/// The score on the table's scale, with a note unless that is surely the judge's scale.
fn scaled(Earned { points, max }: Earned, most: Option<f64>) -> (Points, Option<String>) {
    let rounded = |points: f64| Points::from((points * 100.0).round() / 100.0);
    match (most, max.map(f64::from)) {
        (Some(theirs), Some(ours)) if theirs != ours && theirs.min(ours) > 0.0 => (
            rounded(f64::from(points) * theirs / ours),
            Some(format!("gives up to {theirs} points, so the scores out of {ours} are scaled")),
        ),
        _ => (
            rounded(points.into()),
            most.is_none().then(|| "gives no maximum, so the scores aren't scaled".into()),
        ),
    }
}
