//! The judge's own gradebook: a CSV file that a spreadsheet opens as it is meant.

use std::io::{self, Write};
use std::path::Path;

use csv::StringRecord;

use super::table;
use crate::base::files;
use crate::base::{Class, Submission, text};

/// Without this mark, Excel reads UTF-8 as the system's legacy encoding.
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

const FIRST_HEADS: [&str; 4] = ["name", "id", "points", "max"];
const LAST_HEADS: [&str; 3] = ["passed", "cases", "remarks"];

/// Whether a file is there that isn't such a gradebook. One to which the teacher has added columns is theirs.
pub(super) fn is_other_file(path: &Path) -> bool {
    let start = String::from_utf8_lossy(&files::first_bytes(path, 1 << 16)).into_owned();
    let heads = text::first_line(start.trim_start_matches(BYTE_ORDER_MARK));
    let is_own =
        heads.starts_with(&FIRST_HEADS.join(",")) && heads.ends_with(&LAST_HEADS.join(","));
    !(is_own || start.trim().is_empty())
}

/// The rows of such a gradebook that have points, which the teacher may have typed.
pub(super) fn earlier_rows(path: &Path) -> Vec<StringRecord> {
    let reader = path
        .is_file()
        .then(|| csv::ReaderBuilder::new().flexible(true).from_path(path).ok())
        .flatten();
    let rows = reader.into_iter().flat_map(csv::Reader::into_records).flatten();
    rows.filter(|row| row.len() > FIRST_HEADS.len() && !row[2].is_empty()).collect()
}

fn as_text(cell: &str) -> String {
    // A spreadsheet runs a formula, and rewrites 007, 1e5, 3-4, MAR1, TRUE and a long number.
    let pattern = r"(?i)\A(?:\s*[=+@-]|(?:0\d+|\d{12,}|true|false)\z|[\d(.$][\d\s]*[-/:.,e%)][-+/:.,e%)\d\s]*\z|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]?[- ]?\d+\z)";
    let cell = text::escape(cell);
    if text::regex(pattern).is_match(&cell) { format!("'{cell}") } else { cell }
}

fn name_and_id(Submission { student, .. }: &Submission) -> [String; 2] {
    [as_text(&student.name), as_text(student.id.as_deref().unwrap_or_default())]
}

fn earlier_row<'a>(own: &Submission, earlier: &'a [StringRecord]) -> Option<&'a StringRecord> {
    let who = name_and_id(own);
    earlier.iter().find(|row| [&row[0], &row[1]] == who)
}

/// Names the `earlier` points that [`write`] keeps, and those that it changes.
pub(super) fn warnings(class: &Class, earlier: &[StringRecord], path: &Path) -> Vec<String> {
    let (mut kept, mut replaced) = (Vec::new(), Vec::new());
    for own in &class.submissions {
        let Some(row) = earlier_row(own, earlier) else { continue };
        let had = format!("{} had {} of {}", own.student.label(), &row[2], &row[3]);
        let had = had.trim_end_matches(" of ").to_string();
        match &own.score {
            None => kept.push(had),
            Some(score) if score.total.points.to_string() != row[2] => replaced.push(had),
            Some(_) => {}
        }
    }
    let lists = [
        ("keeps the earlier marks of these, who weren't graded", kept),
        ("had other marks for these, which are replaced", replaced),
    ];
    let filled = lists.into_iter().filter(|(_, names)| !names.is_empty());
    filled
        .map(|(what, names)| format!("{} {what}: {}", text::path(path), names.join("; ")))
        .collect()
}

/// A submission without a score keeps its points from the `earlier` rows.
pub(super) fn write(
    class: &Class,
    earlier: &[StringRecord],
    out: &mut dyn Write,
) -> io::Result<()> {
    let first_score = class.submissions.iter().find_map(|own| own.score.as_ref());
    let groups: Vec<String> =
        first_score.iter().flat_map(|own| &own.groups).map(|own| as_text(&own.name)).collect();
    let row = |own: &Submission| {
        let kept = earlier_row(own, earlier).filter(|_| own.score.is_none());
        let mut numbers = kept.map_or(Vec::new(), |row| vec![row[2].into(), row[3].into()]);
        if let Some(score) = &own.score {
            numbers.push(score.total.points.to_string());
            numbers.push(score.total.max.map_or(String::new(), |max| max.to_string()));
            numbers.extend(score.groups.iter().map(|group| group.earned.points.to_string()));
            numbers.extend([own.summary.passed, own.summary.total].map(|cases| cases.to_string()));
        }
        numbers.resize(groups.len() + 4, String::new());
        let but = if kept.is_some() { ", so the earlier points stand" } else { "" };
        let ungraded = own.score.is_none().then(|| format!("{}{but}", table::UNGRADED));
        let remarks = Vec::from_iter(ungraded.into_iter().chain(table::remarks(own))).join("; ");
        [&name_and_id(own)[..], &numbers, &[as_text(&text::brief(remarks, 1000))]].concat()
    };

    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    table.write_record(
        FIRST_HEADS.into_iter().chain(groups.iter().map(String::as_str)).chain(LAST_HEADS),
    )?;
    class.submissions.iter().try_for_each(|own| table.write_record(row(own)))?;
    table.flush()
}
