//! Where a result goes: stdout, report files and GitHub's step summary.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{Error, Result};
use crate::report::{self, Console, Format, Subject, Verbosity};

const LARGEST_STEP_SUMMARY: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub(super) struct OutputFlags {
    /// What goes to stdout [default: human; github in GitHub Actions]
    #[arg(long)]
    format: Option<Format>,
    /// Also write a report: .json, .xml (JUnit), .md or .html; may repeat
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    report: Vec<(PathBuf, Format)>,
}

fn report_file(path: &str) -> std::result::Result<(PathBuf, Format), String> {
    let format = Format::of_file(Path::new(path))
        .ok_or("a report's name must end in .json, .xml, .md or .html")?;
    Ok((files::absolute(Path::new(path)), format))
}

impl OutputFlags {
    pub(super) fn format(&self) -> Format {
        self.format.unwrap_or(if report::in_actions() { Format::Github } else { Format::Human })
    }

    pub(super) fn uses(&self, format: Format) -> bool {
        self.format() == format || self.report.iter().any(|(_, other)| *other == format)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.report.iter().map(|(path, _)| path.as_path())
    }

    /// How much is printed while the work goes on.
    pub(super) fn begin(&self, verbosity: Verbosity, console: &mut Console) -> Verbosity {
        if self.format() == Format::Github {
            console.defuse_commands();
        }
        if self.format().is_for_people() { verbosity } else { Verbosity::Quiet }
    }

    /// Tries every destination, even after one fails.
    pub(super) fn deliver(
        &self,
        subject: Subject,
        verbosity: Verbosity,
        console: &mut Console,
    ) -> Result<()> {
        let mut results: Vec<Result<()>> = self
            .report
            .iter()
            .map(|(path, format)| files::replace(path, |out| subject.render(*format, out)))
            .collect();
        if self.format() == Format::Github {
            console.write(|out| out.write_all(report::annotations(subject).as_bytes()));
            results.extend(
                std::env::var_os("GITHUB_STEP_SUMMARY")
                    .filter(|path| !path.is_empty())
                    .map(|path| append_summary(Path::new(&path), subject)),
            );
        }
        match self.format() {
            Format::Human | Format::Github => console.print(&subject.human(verbosity)),
            format => console.write(|out| subject.render(format, out)),
        }
        results.into_iter().collect()
    }
}

/// GitHub drops a step's whole summary once it is too large, with what other commands wrote.
fn append_summary(path: &Path, subject: Subject) -> Result<()> {
    let room = LARGEST_STEP_SUMMARY
        .saturating_sub(path.metadata().map_or(0, |metadata| metadata.len()))
        as usize;
    let text = format!("\n{}", subject.markdown(room));
    let file = std::fs::File::options().append(true).create(true).open(path);
    let text = if text.len() <= room { text.as_bytes() } else { b"" };
    file.and_then(|mut file| file.write_all(text)).map_err(Error::on("write it", path))
}
