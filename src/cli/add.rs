//! `judge add`: writes one new case.

use std::path::{Path, PathBuf};

use super::options::{Common, JudgingFlags};
use crate::base::{Result, Status, text};
use crate::commands::author;
use crate::report::{Console, Live, Verbosity, failure};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The case's name under the cases folder, such as gravity/two-gaps
    name: PathBuf,
    /// Read the input from this file; with declared inputs it may be pasted rows, which become NAME-1, NAME-2 and so on [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output [default: what the reference answers]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expected: Option<String>,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub(super) fn add(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    let live = Live::new(console, common.verbosity(), true);
    let source = args.input.as_deref().filter(|path| *path != Path::new("-"));
    let request = args.judging.request(&[], common);
    let added = author::add(&request, &args.name, source, args.expected.as_deref(), &|event| {
        live.hear(event)
    })?;
    for (case, expected) in added.iter().filter(|_| common.verbosity() != Verbosity::Quiet) {
        let [input_path, expected_path] =
            [&case.input, &case.expected].map(|path| text::escape(text::path(path)));
        console.print(&format!("added {input_path} and {expected_path}\n"));
        console.print(&failure::labelled("expected", &expected.excerpt((5, 1))?));
    }
    Ok(Status::Passed)
}
