//! `judge init`: starts a problem in the current folder.

use std::path::{Path, PathBuf};

use super::options::{self, Common};
use crate::author;
use crate::config::{FILE_NAME, Flags};
use crate::model::{Result, Status, text};
use crate::report::{Console, Verbosity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write this bundled problem, in place of an empty one
    problem: Option<Bundled>,
    /// Write the examples, limits and constraints of this statement, or of stdin with -
    #[arg(long, value_name = "STATEMENT", conflicts_with = "problem")]
    from: Option<PathBuf>,
    /// The solution, whose signature gives the types
    #[arg(short, long, value_name = "FILE", requires = "from")]
    solution: Vec<PathBuf>,
    /// The trusted solution, for add, bless and stress
    #[arg(long, value_name = "FILE", requires = "from")]
    reference: Vec<PathBuf>,
    /// Take a problem or a contest from the Competitive Companion browser extension, into a folder for each
    #[arg(long, value_name = "PORT", conflicts_with_all = ["problem", "from", "solution", "reference"])]
    listen: Option<Option<u16>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bundled {
    Friends4block,
}

pub(super) fn init(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    let print = |text: &str| {
        if common.verbosity() != Verbosity::Quiet {
            console.print(text);
        }
    };
    if let Some(port) = args.listen {
        return author::listen(port, print).map(|()| Status::Passed);
    }
    let said = match (&args.from, args.problem) {
        (Some(statement), _) => from(statement, args)?,
        (None, problem) => {
            author::init(problem.is_some())?;
            let (more, next_step) = match problem {
                None => ("", "put 1.in and 1.out in cases/, then run `judge -s FILE`"),
                Some(Bundled::Friends4block) => {
                    (", examples/", "run `judge cases/`, or `judge cases/ -s FILE`")
                }
            };
            format!("wrote {FILE_NAME}{more} and cases/\nnext: {next_step}\n")
        }
    };
    print(&said);
    Ok(Status::Passed)
}

fn from(statement: &Path, args: &Args) -> Result<String> {
    let solution = options::last_file("-s", &args.solution);
    let command = if solution.is_some() { "judge" } else { "judge -s FILE" };
    let flags = Flags {
        solution,
        reference: options::last_file("--reference", &args.reference),
        ..Flags::default()
    };
    let cases = text::count(author::init_from(statement, flags)?, "case");
    Ok(format!(
        "wrote {FILE_NAME}, and {cases} in cases/\nnext: check {FILE_NAME} against the statement, then run `{command}`\n"
    ))
}
