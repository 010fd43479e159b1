//! Where a result goes: stdout, report files and GitHub's step summary.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::actions::in_actions;
use super::{Console, Format, Live, Reported, Verbosity, markdown};
use crate::base::files;
use crate::base::{Error, Result, Run, text};

pub(crate) struct Output {
    /// The format of stdout.
    format: Format,
    files: Vec<(PathBuf, Format)>,
    verbosity: Verbosity,
}

impl Output {
    pub(crate) fn new(
        format: Option<Format>,
        files: Vec<(PathBuf, Format)>,
        verbosity: Verbosity,
    ) -> Self {
        let usual = if in_actions() { Format::Github } else { Format::Human };
        Self { format: format.unwrap_or(usual), files, verbosity }
    }

    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    pub(crate) fn has_page(&self) -> bool {
        self.format == Format::Html || self.files.iter().any(|(_, format)| *format == Format::Html)
    }

    /// How many failures are shown or saved at length.
    pub(crate) fn most_details(&self) -> usize {
        let most = |format: Format| match self.verbosity {
            Verbosity::Quiet if format == Format::Human => 0,
            Verbosity::Verbose if format.is_for_people() => usize::MAX,
            _ => format.traits().most_details,
        };
        self.files.iter().map(|(_, format)| most(*format)).fold(most(self.format), usize::max)
    }

    /// Rewrites the reports of an earlier run as failed, so that none is taken for the result of a
    /// run that gets killed.
    pub(crate) fn void_old_reports(&self, cause: &Error) {
        self.replace_reports(&Run::failed(cause));
    }

    fn replace_reports(&self, run: &Run) {
        for (path, format) in self.files.iter().filter(|(path, _)| is_report(path)) {
            if files::replace(path, |out| format.render(Reported::Run(run), out)).is_err() {
                let _ = std::fs::remove_file(path);
            }
        }
    }

    /// Writes every report file as a failed run, for work that has ended in an error and has no result.
    pub(crate) fn write_failed_reports(&self, cause: &Error) {
        for (path, format) in &self.files {
            // The cause matters more to the user than a failure to write it down.
            let _ = files::publish(
                path,
                |out| format.render(Reported::Run(&Run::failed(cause)), out),
                || true,
            );
        }
    }

    /// Call this before each run.
    pub(crate) fn mark_failed_until_written(&self) {
        self.void_old_reports(&Error::new(
            "the run hasn't finished, or was killed",
            "run it again",
        ));
    }

    /// Voids the old reports, and returns the display of the work's progress.
    pub(crate) fn begin<'a>(&self, console: &'a Console) -> Live<'a> {
        self.mark_failed_until_written();
        if self.format == Format::Github {
            console.defuse_commands();
        }
        Live::new(console, self.verbosity, self.format.is_for_people())
    }

    /// Tries every destination, even after one fails. That makes the exit status 2, so the others are then
    /// written as failed. `gives_up` ends the wait for a pipe's reader.
    pub(crate) fn deliver(
        &self,
        result: Reported,
        console: &Console,
        gives_up: impl Fn() -> bool,
    ) -> Result<()> {
        let publish = |(path, format): &(PathBuf, Format)| {
            files::publish(path, |out| format.render(result, out), &gives_up)
        };
        let mut delivered = self.files.iter().map(publish).fold(Ok(()), Result::and);
        let failed = delivered.as_ref().err().map(|error| result.failed(error));
        let shown = failed.as_ref().map_or(result, Reported::Run);
        console.write(|out| self.format.render(shown, out));
        if self.format.is_for_people() {
            console.print(&result.human(self.verbosity));
        }
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
        if let Some(path) = summary.filter(|_| self.format == Format::Github) {
            delivered = delivered.and(append_summary(Path::new(&path), shown));
        }
        delivered
            .and_then(|()| console.finish())
            .inspect_err(|error| self.replace_reports(&result.failed(error)))
    }
}

/// Whether the file starts as one of the judge's own does.
pub(crate) fn is_report(path: &Path) -> bool {
    let start = files::first_bytes(path, 512);
    let mut patterns = Format::all().filter_map(|format| format.traits().start);
    patterns.any(|pattern| text::regex(pattern).is_match(&String::from_utf8_lossy(&start)))
}

/// Appends as much as fits. GitHub drops a step's whole summary once it is too large, including
/// what other commands wrote.
fn append_summary(path: &Path, reported: Reported) -> Result<()> {
    let room = markdown::LARGEST
        .saturating_sub(path.metadata().map_or(0, |metadata| metadata.len() as usize));
    let text = format!("\n{}", markdown::render(reported, room));
    let file = std::fs::File::options().append(true).create(true).open(path);
    let text = if text.len() <= room { text.as_bytes() } else { b"" };
    file.and_then(|mut file| file.write_all(text)).map_err(Error::on("write it", path))
}
