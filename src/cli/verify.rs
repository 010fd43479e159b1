//! `judge verify`: checks a suite, a package or a folder of them.

use std::path::{Path, PathBuf};

use super::options::{self, Common, JudgingFlags};
use super::output::OutputFlags;
use crate::base::{Result, Status, text};
use crate::commands::verify::Options;
use crate::exec;
use crate::load::{Filter, repository};
use crate::report::{Console, Reported};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of cases or of problems, ICPC or Polygon packages, or their zip files [default: the cases folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Leave out the problems whose path matches; may repeat
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Filter>,
    /// Also make small mistakes in the reference, and list those that no case notices
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn verify(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    let output = args.output.output(common);
    exec::catch_signals();
    let live = output.begin(console);
    let stress_command = |file: &Path, paths: &[PathBuf]| {
        let words = [
            vec!["stress".into()],
            paths.iter().map(|path| text::relative(path).into()).collect(),
            args.judging.words(),
            options::flag("--config", common.config.as_ref()),
            options::flag("-s", Some(text::relative(file))),
        ];
        format!("{} {} --save", options::judge_command(), options::join(&words.concat()))
    };
    let request = args.judging.request(&args.paths, common);
    let excluded = repository::exclusions(&request, &args.exclude);
    let verification = crate::commands::verify::verify(
        &request,
        &excluded,
        Options { uses_mutants: args.mutants, search_command: &stress_command },
        &|event| live.hear(event),
    );
    output
        .deliver(Reported::Verification(&verification), console, || exec::caught_signal().is_some())
        .map(|()| verification.status())
}
