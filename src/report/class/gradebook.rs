//! The judge's own gradebook. A run adds rows, and changes only the cells that the judge wrote before.

use std::path::Path;

use super::record::{self, Record, StudentCell};
use super::rows::key;
use super::spreadsheet::{Row, Spreadsheet, TOP_ROWS, number};
use super::table;
use crate::base::text::{self, regex};
use crate::base::{Class, Error, Points, Result, Score, Student, Submission};

const FIRST_HEADINGS: [&str; 4] = ["name", "id", "points", "max"];
const LAST_HEADINGS: [&str; 3] = ["passed", "cases", "remarks"];

/// Matches the remarks that the judge writes, for a table without a record of them.
const USUAL_REMARK: &str = r"\A(?:[A-Z]{2,3} on \S+(?:: .*)?|not graded(?:, so the earlier points stand)?|the build failed: .*|the submission (?:is empty|has no program, .*))\z";

/// Where the gradebook's columns are. The teacher may have moved columns, added some, and removed
/// any of the last three.
pub(super) struct Gradebook {
    /// The row of the headings.
    top: usize,
    first: [usize; 4],
    last: [Option<usize>; 3],
}

fn as_text(cell: &str) -> String {
    // A spreadsheet would run a formula, and rewrite 007, 1e5, 3-4, MAR1, TRUE or a long number. A
    // leading apostrophe keeps such a cell as text.
    let pattern = r"(?i)\A(?:\s*[=+@-]|(?:0\d+|\d{12,}|true|false)\z|[\d(.$][\d\s]*[-/:.,e%)][-+/:.,e%)\d\s]*\z|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]?[- ]?\d+\z)";
    let cell = text::escape(cell);
    if regex(pattern).is_match(&cell) { format!("'{cell}") } else { cell }
}

fn groups(score: &Score) -> impl Iterator<Item = (String, Points)> {
    score.groups.iter().map(|group| (as_text(&group.name), group.earned.points))
}

impl Gradebook {
    /// `None` for a table of another kind. An empty sheet gets its headings.
    pub(super) fn of(sheet: &mut Spreadsheet, class: &Class) -> Option<Self> {
        if sheet.rows.is_empty() {
            let score = class.submissions.iter().find_map(|submission| submission.score.as_ref());
            let of_groups = Vec::from_iter(score.into_iter().flat_map(groups).map(|pair| pair.0));
            let all = FIRST_HEADINGS.into_iter().chain(of_groups.iter().map(String::as_str));
            let top = sheet.add_row();
            for (column, heading) in all.chain(LAST_HEADINGS).enumerate() {
                sheet.set(top, column, heading.as_bytes());
            }
        }
        sheet.rows.iter().take(TOP_ROWS).enumerate().find_map(|(top, row)| {
            let [name, id, points, max] = FIRST_HEADINGS.map(|heading| row.headed(heading).next());
            let last = LAST_HEADINGS.map(|heading| row.headed(heading).next_back());
            Some(Self { top, first: [name?, id?, points?, max?], last })
        })
    }

    /// Fills in the marks, and returns warnings for the teacher.
    pub(super) fn fill(
        &self,
        sheet: &mut Spreadsheet,
        class: &Class,
        record: &mut Record,
        path: &Path,
    ) -> Result<Vec<String>> {
        let [name, id, points, _] = self.first;
        let rows = class
            .submissions
            .iter()
            .map(|submission| self.row_of(&submission.student, sheet, class));
        let rows = rows.collect::<Result<Vec<_>>>().map_err(|error| error.at(path))?;
        let mut earlier_marks = Vec::new();
        for (submission, row) in class.submissions.iter().zip(rows) {
            let (student, is_new) = (&submission.student, row.is_none());
            let row = row.unwrap_or_else(|| sheet.add_row());
            if is_new {
                sheet.set(row, name, as_text(&student.name).as_bytes());
                sheet.set(row, id, as_text(student.id.as_deref().unwrap_or_default()).as_bytes());
            }
            let numbers = self.numbers(submission, sheet);
            let place = |heading, column| StudentCell { student, heading, row, column };
            if !record.knows(student) && self.adds_up(&sheet.rows[row], &numbers) {
                for (heading, column, _) in &numbers {
                    record.adopt(&place(heading, *column), sheet.rows[row].text(*column).into());
                }
            }
            for (heading, column, new) in &numbers {
                let new = new.map_or(String::new(), |points| sheet.spell(points));
                record.write(sheet, &place(heading, *column), new, *column == points);
            }
            let earlier = sheet.rows[row].text(points);
            let stands = submission.score.is_none() && !earlier.is_empty();
            earlier_marks.extend(stands.then(|| format!("{} had {earlier}", student.label())));
            let but = if stands { ", so the earlier points stand" } else { "" };
            let ungraded = submission.score.is_none().then(|| format!("{}{but}", table::UNGRADED));
            let remarks = Vec::from_iter(ungraded.into_iter().chain(table::remarks(submission)));
            let column = self.last[2].unwrap_or_else(|| self.column_for("remarks", sheet));
            let remarks = as_text(&text::brief(remarks.join("; "), 1000));
            remark(sheet, &place("remarks", column), remarks, record);
        }
        let what = "keeps the earlier marks of these, who weren't graded";
        Ok(Vec::from_iter(record::warning(path, what, &earlier_marks)))
    }

    /// Each number's heading and column, with the groups last. There are none without a score.
    fn numbers(
        &self,
        submission: &Submission,
        sheet: &mut Spreadsheet,
    ) -> Vec<(String, usize, Option<Points>)> {
        let Some(score) = &submission.score else { return Vec::new() };
        let count = |cases: usize| Some((cases as f64).into());
        let fixed = [
            ("points", Some(self.first[2]), Some(score.total.points)),
            ("max", Some(self.first[3]), score.total.max),
            ("passed", self.last[0], count(submission.summary.passed)),
            ("cases", self.last[1], count(submission.summary.total)),
        ];
        let fixed = fixed.into_iter().filter_map(|(name, at, new)| Some((name.into(), at?, new)));
        let of_group = |(name, points): (String, Points)| {
            (format!("group {name}"), self.column_for(&name, sheet), Some(points))
        };
        fixed.chain(groups(score).map(of_group)).collect()
    }

    /// A column with this heading besides the fixed ones. It is added if there is none.
    fn column_for(&self, heading: &str, sheet: &mut Spreadsheet) -> usize {
        let top = &sheet.rows[self.top];
        let is_free = |at: &usize| !self.first.contains(at) && !self.last.contains(&Some(*at));
        let found = top.filled().filter(is_free).find(|&column| top.text(column) == heading);
        found.unwrap_or_else(|| {
            let column = sheet.rows.iter().map(Row::len).max().unwrap_or(0);
            sheet.set(self.top, column, heading.as_bytes());
            column
        })
    }

    /// Without a record, points that follow from the row's other numbers are taken for the judge's.
    fn adds_up(&self, row: &Row, numbers: &[(String, usize, Option<Points>)]) -> bool {
        let of_groups =
            numbers.iter().filter(|number| number.0.starts_with("group ")).map(|column| column.1);
        let mut parts = Vec::from_iter(of_groups);
        parts.extend(self.last[0].filter(|_| parts.is_empty()));
        let sum = parts.iter().map(|&column| number(&row.text(column))).sum::<Option<f64>>();
        let points = number(&row.text(self.first[2]));
        !parts.is_empty()
            && sum.zip(points).is_some_and(|(sum, points)| (sum - points).abs() < 1e-4)
    }

    fn row_of(
        &self,
        student: &Student,
        sheet: &Spreadsheet,
        class: &Class,
    ) -> Result<Option<usize>> {
        let [name, id, ..] = self.first;
        let plain = |text: &str| text.trim().trim_start_matches('\'').to_string();
        let has_id = |row: &Row| student.id.iter().all(|text| key(&row.text(id)) == key(text));
        let rows = || (self.top + 1..sheet.rows.len()).filter(|&row| has_id(&sheet.rows[row]));
        let name_in = |row: usize| plain(&sheet.rows[row].text(name));
        let wanted = plain(&text::escape(&student.name));
        let is_same_number =
            |row: &usize| number(&wanted).is_some() && key(&name_in(*row)) == key(&wanted);
        let is_anothers = |row: &usize| {
            class.submissions.iter().any(|submission| submission.student.name == name_in(*row))
        };
        let found = rows().find(|&row| name_in(row) == wanted);
        let found = found.or_else(|| rows().find(|row| is_same_number(row) && !is_anothers(row)));
        // Of a file that was saved in a legacy encoding, only the ASCII letters can be read.
        let is_unreadable = |row: &usize| name_in(*row).contains(char::REPLACEMENT_CHARACTER);
        if found.is_some() || wanted.is_ascii() || !rows().any(|row| is_unreadable(&row)) {
            return Ok(found);
        }
        let outline = |name: &str| name.replace(|c: char| !c.is_ascii(), "?");
        let is_alike = |name: &str| student.id.is_some() || outline(name) == outline(&wanted);
        let alike =
            Vec::from_iter(rows().filter(|row| is_unreadable(row) && is_alike(&name_in(*row))));
        let namesakes = class.submissions.iter().filter(|submission| {
            submission.student.id == student.id && is_alike(&submission.student.name)
        });
        let is_telling =
            student.id.is_some() || wanted.contains(|c: char| c.is_ascii_alphanumeric());
        match alike[..] {
            [] if is_telling => Ok(None),
            [only] if is_telling && namesakes.count() == 1 => Ok(Some(only)),
            _ => Err(Error::new(
                format!("it isn't UTF-8, so the row of {wanted} can't be told"),
                "save it as \"CSV UTF-8\"",
            )),
        }
    }
}

/// Puts the new remarks in place of the judge's earlier ones, before whatever the teacher has typed.
fn remark(sheet: &mut Spreadsheet, place: &StudentCell, new: String, record: &mut Record) {
    let cell = sheet.rows[place.row].bytes(place.column);
    let is_there = !new.is_empty() && memchr::memmem::find(cell, new.as_bytes()).is_some();
    let written = record.written(place);
    if written.map_or(is_there, |text| text == new && (!cell.is_empty() || new.is_empty())) {
        return record.note(place, new);
    }
    let is_typed = |part: &&[u8]| {
        let part = String::from_utf8_lossy(part.trim_ascii());
        let is_own = match written {
            Some(text) => text.split(';').any(|text| text.trim() == part),
            None => regex(USUAL_REMARK).is_match(&part),
        };
        !part.is_empty() && !is_own
    };
    let typed = Vec::from_iter(cell.split(|&byte| byte == b';').filter(is_typed)).join(&b';');
    let parts = [new.as_bytes(), typed.trim_ascii()].into_iter().filter(|bytes| !bytes.is_empty());
    let joined = Vec::from_iter(parts).join(&b"; "[..]);
    if joined != cell {
        sheet.set(place.row, place.column, &joined);
    }
    record.note(place, new);
}
