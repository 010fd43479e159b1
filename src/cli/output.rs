//! The flags that say where a result goes.

use std::path::{Path, PathBuf};

use super::options::Common;
use crate::files;
use crate::report::{Format, Output};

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

fn report_file(path: &str) -> Result<(PathBuf, Format), String> {
    let format = Format::of_file(Path::new(path))
        .ok_or("a report's name must end in .json, .xml, .md or .html")?;
    Ok((files::absolute(Path::new(path)), format))
}

impl OutputFlags {
    pub(super) fn output(&self, common: &Common) -> Output {
        Output::new(self.format, self.report.clone(), common.verbosity())
    }
}
