//! `judge init`: starts a problem in the current folder.

use std::path::{Path, PathBuf};

use super::options::{self, Common};
use crate::base::{Result, Site, Status, text};
use crate::commands::author::{self, BundledProblem, CHECKER_NAME, SCHEMA_NAME};
use crate::load::{FILE_NAME, Flags, Request};
use crate::report::{self, Console, Verbosity};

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
    /// The statement's site [default: inferred]
    #[arg(long, value_name = "NAME", requires = "from", value_parser = Site::named)]
    site: Option<&'static Site>,
    /// Write only checker.py, a start of a checker that reads the input of judge.toml or of this statement
    #[arg(long, value_name = "STATEMENT", conflicts_with_all = ["problem", "listen"])]
    checker: Option<Option<PathBuf>>,
    /// Take a problem or a contest from the Competitive Companion browser extension, into a folder for each
    #[arg(long, value_name = "PORT", conflicts_with_all = ["problem", "from", "solution", "reference"])]
    listen: Option<Option<u16>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bundled {
    Friends4block,
}

pub(super) fn init(
    args: &Args,
    bundled: &BundledProblem,
    common: &Common,
    console: &Console,
) -> Result<Status> {
    let print = |text: &str| {
        if common.verbosity() != Verbosity::Quiet {
            console.print(text);
        }
    };
    if let Some(port) = args.listen {
        return author::listen(port, print).map(|()| Status::Passed);
    }
    if let Some(statement) = &args.checker {
        return checker(statement.as_ref().or(args.from.as_ref()), args, common)
            .inspect(|said| print(said))
            .map(|_| Status::Passed);
    }
    let had_schema = Path::new(SCHEMA_NAME).symlink_metadata().is_ok();
    let (written, next_step) = match (&args.from, args.problem) {
        (Some(statement), _) => from_statement(statement, args)?,
        (None, problem) => {
            author::init(problem.map(|_| bundled))?;
            let (more, next_step) = match problem {
                None => (
                    "",
                    "put 1.in and 1.out in cases/, then run `judge -s FILE`\n  \
                     or: to build a suite, fill in judge.toml, then run `judge generate` and `judge verify`",
                ),
                Some(Bundled::Friends4block) => {
                    (", examples/", "run `judge cases/`, or `judge cases/ -s FILE`")
                }
            };
            (format!("{FILE_NAME}{more} and cases/"), next_step.into())
        }
    };
    print(&format!("wrote {written}\n"));
    if !had_schema {
        print(&format!("wrote {SCHEMA_NAME}, with which an editor checks {FILE_NAME}\n"));
    }
    print(&format!("next: {next_step}\n"));
    Ok(Status::Passed)
}

/// Writes a checker to fill in, and returns the lines to print.
fn checker(statement: Option<&PathBuf>, args: &Args, common: &Common) -> Result<String> {
    let request = Request {
        paths: Vec::from_iter(statement.cloned()),
        config: common.config.clone(),
        flags: flags(args),
        ..Request::default()
    };
    let reads = match author::init_checker(&request)? {
        true => "which reads the declared input",
        false => "in which you must read the input yourself, since none is declared",
    };
    Ok(format!(
        "wrote {CHECKER_NAME}, {reads}\nnext: fill in its check, then pass --checker {CHECKER_NAME}, or set `checker` in {FILE_NAME}\n"
    ))
}

fn flags(args: &Args) -> Flags {
    Flags {
        solution: options::last_file("-s", &args.solution),
        reference: options::last_file("--reference", &args.reference),
        site: args.site,
        ..Flags::default()
    }
}

/// Writes a problem from a statement. Returns a description of what was written, and the next step.
fn from_statement(statement: &Path, args: &Args) -> Result<(String, String)> {
    let flags = flags(args);
    let command = if flags.solution.is_some() { "judge" } else { "judge -s FILE" };
    let (cases, undrafted) = author::init_from(statement, flags)?;
    let cases = text::count(cases, "case");
    undrafted.inspect(|error| report::warn(&error.to_string()));
    Ok((
        format!("{FILE_NAME}, and {cases} in cases/"),
        format!("check {FILE_NAME} against the statement, then run `{command}`"),
    ))
}
