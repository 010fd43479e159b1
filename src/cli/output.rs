//! The flags that say where a result goes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::options::Common;
use crate::base::files;
use crate::base::{Error, text};

use crate::load;
use crate::report::{self, Format, Output, Verbosity};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub(super) struct OutputFlags {
    /// What goes to stdout [default: human; github in GitHub Actions]
    #[arg(long)]
    format: Option<Format>,
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    #[arg(help = format!("Also write a report ({}); may repeat", Format::extensions()))]
    report: Vec<(PathBuf, Format)>,
}

pub(super) fn report_file(path: &str) -> Result<(PathBuf, Format), String> {
    let format = Format::of_file(Path::new(path))
        .ok_or_else(|| format!("a report's name must end in one of {}", Format::extensions()))?;
    Ok((safe_report_path(path)?, format))
}

/// Returns the absolute path for a report, unless writing there would overwrite a file that is not
/// a report. Notes, statements and cases may have the same extensions, so a typo in the command
/// could otherwise destroy one.
pub(super) fn safe_report_path(path: &str) -> Result<PathBuf, String> {
    let path = files::absolute(Path::new(path));
    let cases = || load::cases::discover_or_none(std::slice::from_ref(&path));
    let is_of_a_case = || cases().iter().any(|case| case.expected_file().is_some());
    let matters = path
        .metadata()
        .is_ok_and(|metadata| metadata.is_file() && (metadata.len() > 0 || is_of_a_case()));
    match matters && !report::is_report(&path) {
        true => Err(
            "this file is no report of the judge; give the report another name, or remove the file"
                .into(),
        ),
        false => Ok(path),
    }
}

/// After a command line that can't be parsed, replaces the reports that it names by failing ones,
/// so that CI doesn't take an old report for this run's. A file that the line also names elsewhere
/// may be an input, and is left alone.
pub(super) fn void_reports_named_in(words: &[OsString], error: &clap::Error) {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let (mut reports, mut others) = (Vec::new(), Vec::new());
    for (before, word) in words.iter().zip(&words[1..]) {
        match word.strip_prefix("--report=").or((before == "--report").then_some(word)) {
            Some(name) => reports.extend(report_file(name)),
            None => others.push(files::absolute(Path::new(&**word))),
        }
    }
    reports.retain(|(path, _)| !others.contains(path));
    let cause = error.to_string();
    let error =
        Error::new(text::first_line(&cause).trim_start_matches("error: "), "correct the command");
    Output::new(None, reports, Verbosity::Quiet).void_old_reports(&error);
}

impl OutputFlags {
    pub(super) fn output(&self, common: &Common) -> Output {
        Output::new(self.format, self.report.clone(), common.verbosity())
    }
}
