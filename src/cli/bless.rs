//! `judge bless`: writes expected files from the reference.

use std::path::{Path, PathBuf};

use super::options::{Common, JudgingFlags};
use crate::base::text::{self, count, escape};
use crate::base::{DiffLine, Result, Status};
use crate::commands::author;
use crate::exec;
use crate::report::{Console, Live, Verbosity, failure};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of cases, or input files [default: the cases folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also rewrite the expected files that differ, and show each change
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub(super) fn bless(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    exec::catch_signals();
    let live = Live::new(console, common.verbosity(), true);
    let wrote = |path: &Path, diff: Option<&[DiffLine]>| {
        let name = escape(text::path(path));
        match diff {
            _ if common.verbosity() == Verbosity::Quiet => {}
            None => console.print(&format!("wrote {name}\n")),
            Some(diff) => console.print(&format!("rewrote {name}\n{}", failure::diff(diff))),
        }
    };
    let request = args.judging.request(&args.paths, common);
    let done = author::bless(&request, args.force, wrote, &|event| live.hear(event))?;
    let (written, rewritten, kept) = (done.written, done.rewritten, count(done.kept, "file"));
    console.print(&format!("{written} written, {rewritten} rewritten, {kept} left as found\n"));
    Ok(Status::Passed)
}
