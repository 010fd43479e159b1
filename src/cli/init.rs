//! `judge init`: starts a problem in the current folder.

use super::options::Common;
use crate::author;
use crate::config::FILE_NAME;
use crate::model::{Result, Status};
use crate::report::{Console, Verbosity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write this bundled problem, in place of an empty one
    problem: Option<Bundled>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bundled {
    Friends4block,
}

pub(super) fn init(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    author::init(args.problem.is_some())?;
    let (more, next_step) = match args.problem {
        None => ("", "put 1.in and 1.out in cases/, then run `judge -s FILE`"),
        Some(Bundled::Friends4block) => {
            (", examples/", "run `judge cases/`, or `judge cases/ -s FILE`")
        }
    };
    if common.verbosity() != Verbosity::Quiet {
        console.print(&format!("wrote {FILE_NAME}{more} and cases/\nnext: {next_step}\n"));
    }
    Ok(Status::Passed)
}
