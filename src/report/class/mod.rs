//! Shows the result of a class: to the teacher, to each student, and to a course system.
//!
//! `cli` calls this through [`Output`]. `feedback` and `gradescope` reach students, so they get
//! only what `visible` lets through.

mod columns;
mod export;
mod feedback;
mod gradebook;
mod gradescope;
mod overview;
mod patterns;
mod record;
mod rows;
mod spreadsheet;
mod table;
mod visible;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use columns::Columns;
use gradebook::Gradebook;
use record::Record;
use spreadsheet::Spreadsheet;

use super::{Console, Verbosity, inform, warn};
use crate::base::files;
use crate::base::{CaseResult, Class, Result, text};

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
    Csv,
    Html,
    /// Gradescope's results.json; SUBMISSIONS is then one student's files
    Gradescope,
}

impl Format {
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "html" => Some(Self::Html),
            _ => None,
        }
    }

    /// `feedback` is the relative path from the page to the folder of the students' pages.
    fn render(self, class: &Class, feedback: Option<&Path>, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Human | Self::Json => super::json(class, out),
            Self::Csv => {
                let mut sheet = Spreadsheet::new();
                let gradebook = Gradebook::of(&mut sheet, class).expect("a new sheet becomes one");
                let filled =
                    gradebook.fill(&mut sheet, class, &mut Record::default(), Path::new(""));
                filled
                    .map_err(|error| io::Error::other(error.to_string()))
                    .and_then(|_| sheet.write(out))
            }
            Self::Html => out.write_all(overview::page(class, feedback).as_bytes()),
            Self::Gradescope => gradescope::write(class, out),
        }
    }
}

enum Table {
    Own(Gradebook),
    Export(Columns),
}

/// Where the result goes.
pub(crate) struct Output {
    /// The format of stdout.
    pub format: Format,
    pub files: Vec<(PathBuf, Format)>,
    /// The folder for the students' pages.
    pub feedback: Option<PathBuf>,
    /// The column to fill in a course system's export, if the user has named one.
    pub column: Option<String>,
    pub verbosity: Verbosity,
}

impl Output {
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|(path, _)| path).chain(&self.feedback).cloned().collect()
    }

    /// Rewrites an earlier run's reports as failed. A gradebook is left alone, as it may hold other
    /// marks too.
    pub(crate) fn mark_failed_until_written(&self) {
        let own = self
            .files
            .iter()
            .filter_map(|(path, _)| Some((path.clone(), super::Format::of_file(path)?)));
        super::Output::new(None, own.collect(), self.verbosity).mark_failed_until_written();
    }

    /// Whether one of the files is a course system's export. Call this before grading, so that an export that
    /// can't be filled wastes no work.
    pub(crate) fn has_export(&self) -> Result<bool> {
        let tables = self.files.iter().filter(|(_, format)| *format == Format::Csv);
        let tables = tables.map(|(path, _)| self.table(path, &Class::default()));
        Ok(tables
            .collect::<Result<Vec<_>>>()?
            .iter()
            .any(|pair| matches!(pair.1, Table::Export(_))))
    }

    fn table(&self, path: &Path, class: &Class) -> Result<(Spreadsheet, Table)> {
        let (mut sheet, column) = (Spreadsheet::read(path)?, self.column.as_deref());
        let has_column = |text: &str| {
            let mut top = sheet.rows.iter().take(spreadsheet::TOP_ROWS);
            top.any(|row| !columns::named(row, text).is_empty())
        };
        let own = (!column.is_some_and(has_column)).then(|| Gradebook::of(&mut sheet, class));
        let table = match own.flatten() {
            Some(gradebook) => Table::Own(gradebook),
            None => Table::Export(Columns::of(&sheet, column).map_err(|error| error.at(path))?),
        };
        Ok((sheet, table))
    }

    /// Fills the marks into a CSV file. It isn't read before now, since the teacher may have saved
    /// it while the class was graded.
    fn fill(
        &self,
        path: &Path,
        class: &Class,
        warnings: &mut Vec<String>,
        gives_up: impl Fn() -> bool,
    ) -> Result<()> {
        let ((mut sheet, table), mut record) = (self.table(path, class)?, Record::of(path));
        let (notes, unlisted) = match table {
            Table::Own(gradebook) => (gradebook.fill(&mut sheet, class, &mut record, path)?, None),
            Table::Export(columns) => export::fill(&columns, &mut sheet, class, &mut record, path),
        };
        files::publish(path, |out| sheet.write(out), gives_up)?;
        warnings.extend(notes.into_iter().chain(record.warnings(path)));
        if path.is_file() {
            record.save(path)?;
        }
        unlisted.map_or(Ok(()), Err)
    }

    /// Tries every destination, even after one fails. `gives_up` ends the wait for a pipe's reader.
    pub(crate) fn deliver(
        &self,
        class: &Class,
        console: &Console,
        gives_up: impl Fn() -> bool,
    ) -> Result<()> {
        let mut warnings = class.notes.clone();
        let reaches_students = self.feedback.is_some() || self.format == Format::Gradescope;
        let cases = class.submissions.first().map(|submission| &submission.cases);
        if reaches_students && cases.is_some_and(|cases| cases.iter().all(CaseResult::is_hidden)) {
            let how = "pass --show-cases, or give a [[group]] `hidden = false`";
            warnings.push(format!("students see only their scores; to show them cases, {how}"));
        }
        let mut write = |(path, format): &(PathBuf, Format)| match format {
            Format::Csv if class.error.is_some() => Ok(()),
            Format::Csv => self.fill(path, class, &mut warnings, &gives_up),
            _ => {
                let feedback = self.feedback.as_ref().map(|folder| relative_path(folder, path));
                files::publish(
                    path,
                    |out| format.render(class, feedback.as_deref(), out),
                    &gives_up,
                )
            }
        };
        let mut results: Vec<Result<()>> = self.files.iter().map(&mut write).collect();
        if let Some(folder) = &self.feedback {
            results.push(feedback::write_all(class, folder));
            results.push(
                feedback::remove_outdated(class, folder).map(|warning| warnings.extend(warning)),
            );
        }
        match self.format {
            Format::Human => console.print(&table::render(class, self.verbosity)),
            format => console.write(|out| format.render(class, self.feedback.as_deref(), out)),
        }
        let of_students = class.submissions.iter().flat_map(|submission| {
            submission
                .inferences
                .iter()
                .map(|inference| format!("{}: {inference}", submission.student.label()))
        });
        let inferences = class.inferences.iter().map(ToString::to_string).chain(of_students);
        inferences
            .filter(|_| self.verbosity == Verbosity::Verbose)
            .for_each(|line| inform(&text::escape(line)));
        warnings.iter().for_each(|warning| warn(warning));
        results.into_iter().collect()
    }
}

/// The relative path that leads from a page to a folder. Both are absolute.
fn relative_path(folder: &Path, page: &Path) -> PathBuf {
    let shared = folder.iter().zip(page).take_while(|(name, other)| name == other).count();
    let up = page.iter().skip(shared + 1).map(|_| "..".as_ref());
    up.chain(folder.iter().skip(shared)).collect()
}
