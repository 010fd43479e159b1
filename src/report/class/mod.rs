//! Shows the result of a class: to the teacher, to each student, and to a course system.
//!
//! `feedback` and `gradescope` reach students, so they get only what `visible` lets through.

mod export;
mod feedback;
mod gradebook;
mod gradescope;
mod overview;
mod patterns;
mod table;
mod visible;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use export::Export;

use super::{Console, Verbosity, prompt, warn};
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

    fn render(self, class: &Class, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Human | Self::Json => super::json(class, out),
            Self::Csv => gradebook::write(class, &[], out),
            Self::Html => out.write_all(overview::page(class).as_bytes()),
            Self::Gradescope => gradescope::write(class, out),
        }
    }
}

/// Where the result goes.
pub(crate) struct Output {
    /// The format of stdout.
    pub format: Format,
    pub files: Vec<(PathBuf, Format)>,
    /// The folder for the students' pages.
    pub feedback: Option<PathBuf>,
    /// The one to fill in a course system's export, if the user has said.
    pub column: Option<String>,
    pub verbosity: Verbosity,
}

impl Output {
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|(path, _)| path).chain(&self.feedback).cloned().collect()
    }

    /// Turns an earlier run's reports red. A gradebook is left alone, as it may hold other marks too.
    pub(crate) fn void_until_delivered(&self) {
        let own = self
            .files
            .iter()
            .filter_map(|(path, _)| Some((path.clone(), super::Format::of_file(path)?)));
        super::Output::new(None, own.collect(), self.verbosity).void_until_delivered();
    }

    /// Whether one of the files is a course system's export. Call this before grading, so that an export that
    /// can't be filled wastes no work.
    pub(crate) fn has_export(&self) -> Result<bool> {
        let exports = self.files.iter().map(|(path, format)| self.export(path, *format));
        Ok(exports.collect::<Result<Vec<_>>>()?.iter().any(Option::is_some))
    }

    fn export(&self, path: &Path, format: Format) -> Result<Option<Export>> {
        match format == Format::Csv && gradebook::is_other_file(path) {
            true => Export::read(path, self.column.as_deref()).map(Some),
            false => Ok(None),
        }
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
        if reaches_students
            && class
                .submissions
                .first()
                .is_some_and(|own| !own.cases.iter().any(CaseResult::is_hidden))
        {
            warnings.push(
                "students will see every case, since no [[group]] has `hidden = true`".into(),
            );
        }
        let mut write = |(path, format): &(PathBuf, Format)| match self.export(path, *format)? {
            _ if *format == Format::Csv && class.error.is_some() => Ok(()),
            Some(mut export) => {
                warnings.extend(export.fill(class));
                files::replace(path, |out| export.write(out))
            }
            None if *format == Format::Csv => {
                let earlier = gradebook::earlier_rows(path);
                warnings.extend(gradebook::warnings(class, &earlier, path));
                files::publish(path, |out| gradebook::write(class, &earlier, out), &gives_up)
            }
            None => files::publish(path, |out| format.render(class, out), &gives_up),
        };
        let mut results: Vec<Result<()>> = self.files.iter().map(&mut write).collect();
        results.extend(self.feedback.iter().map(|folder| feedback::write_all(class, folder)));
        warnings
            .extend(self.feedback.as_ref().and_then(|folder| feedback::leftovers(class, folder)));
        match self.format {
            Format::Human => console.print(&table::render(class, self.verbosity)),
            format => console.write(|out| format.render(class, out)),
        }
        let of_students = class.submissions.iter().flat_map(|own| {
            own.inferences.iter().map(|inference| format!("{}: {inference}", own.student.label()))
        });
        let inferences = class.inferences.iter().map(ToString::to_string).chain(of_students);
        inferences
            .filter(|_| self.verbosity == Verbosity::Verbose)
            .for_each(|line| prompt(&text::escape(line)));
        warnings.iter().for_each(|warning| warn(warning));
        results.into_iter().collect()
    }
}
