//! Remembers what the judge wrote into a table, in a hidden file beside it. Any other cell is the teacher's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::spreadsheet::{Spreadsheet, number};
use crate::base::units::MIB;
use crate::base::{FORMAT_VERSION, Result, Student, files, text};

/// Each student's cells, by their headings.
type Cells = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    cells: Cells,
    /// What this run has written. A team's rows all compare with `cells`, so that stays as it is until the end.
    #[serde(skip)]
    new: Cells,
    /// The teacher's marks that differ from this run's, and the judge's own that it has changed.
    #[serde(skip)]
    kept: Vec<String>,
    #[serde(skip)]
    replaced: Vec<String>,
}

/// One student's cell.
pub(super) struct StudentCell<'a> {
    pub student: &'a Student,
    pub heading: &'a str,
    pub row: usize,
    pub column: usize,
}

fn path_beside(table: &Path) -> PathBuf {
    table.with_file_name(format!(".{}.judge", table.file_name().unwrap_or_default().display()))
}

impl Record {
    /// Without a readable record, no cell counts as the judge's.
    pub(super) fn of(table: &Path) -> Self {
        let bytes = files::read(&path_beside(table), 64 * MIB).ok().filter(|_| table.is_file());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(super) fn knows(&self, student: &Student) -> bool {
        self.cells.contains_key(&student.label())
    }

    pub(super) fn written(&self, place: &StudentCell) -> Option<&str> {
        Some(self.cells.get(&place.student.label())?.get(place.heading)?)
    }

    /// Records this text as if an earlier run had written it there.
    pub(super) fn adopt(&mut self, place: &StudentCell, text: String) {
        self.cells.entry(place.student.label()).or_default().insert(place.heading.into(), text);
    }

    pub(super) fn note(&mut self, place: &StudentCell, text: String) {
        self.new.entry(place.student.label()).or_default().insert(place.heading.into(), text);
    }

    /// Writes a number, unless the cell holds something of the teacher's. With `is_mark`, a changed
    /// value is listed in the warnings.
    pub(super) fn write(
        &mut self,
        sheet: &mut Spreadsheet,
        place: &StudentCell,
        new: String,
        is_mark: bool,
    ) {
        let old = sheet.rows[place.row].text(place.column).into_owned();
        let is_in_cell =
            |text: &str| text == old || number(text).is_some_and(|real| Some(real) == number(&old));
        let label = place.student.label();
        self.new.entry(label.clone()).or_default();
        if !old.is_empty() && !self.written(place).is_some_and(is_in_cell) {
            let kept = || format!("{label} has {old} in `{}`, not {new}", place.heading);
            return self.kept.extend((!is_in_cell(&new)).then(kept));
        }
        if !is_in_cell(&new) {
            self.replaced
                .extend((is_mark && !old.is_empty()).then(|| format!("{label} had {old}")));
            sheet.set(place.row, place.column, new.as_bytes());
        }
        self.note(place, new);
    }

    pub(super) fn warnings(&self, table: &Path) -> Vec<String> {
        let lists = [
            (
                "keeps these marks, which the judge didn't write (empty a cell to get its mark)",
                &self.kept,
            ),
            ("had earlier marks of the judge for these, which are replaced", &self.replaced),
        ];
        lists.into_iter().filter_map(|(what, names)| warning(table, what, names)).collect()
    }

    pub(super) fn save(mut self, table: &Path) -> Result<()> {
        for (student, cells) in std::mem::take(&mut self.new) {
            self.cells.entry(student).or_default().extend(cells);
        }
        self.version = FORMAT_VERSION;
        files::replace(&path_beside(table), |out| Ok(serde_json::to_writer(out, &self)?))
    }
}

pub(super) fn warning(table: &Path, what: &str, names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{} {what}: {}", text::path(table), names.join("; ")))
}
