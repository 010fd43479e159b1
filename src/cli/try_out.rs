//! `judge try`: runs a solution once on stdin.

use std::io;
use std::path::PathBuf;

use super::options::{self, BuildFlags, Common, JudgingFlags};
use crate::base::{Result, Status};
use crate::commands;
use crate::report::{self, Console, Live, human};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A source file or folder, which is built for you, or an executable
    file: PathBuf,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

/// Only the solution's output goes to stdout, so that it can be piped or saved.
pub(super) fn try_out(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    let live = Live::new(console, common.verbosity(), false);
    let mut request = args.judging.request(&[], common);
    request.flags.solution = options::last_file("FILE", std::slice::from_ref(&args.file));
    args.build.apply(&mut request.flags);
    let (tried, output) = commands::try_out::try_out(&request, &|event| live.hear(event))?;
    console.write(|out| io::copy(&mut output.reader(0), out).map(drop));
    let is_mid_line = output.len() > 0 && output.slice(output.len() - 1, 1)? != b"\n";
    let start = if is_mid_line { "\n" } else { "" };
    report::inform(&format!("{start}{}", human::tried(&tried).trim_end()));
    Ok(tried.failure.map_or(Status::Passed, |(verdict, _)| verdict.into()))
}
