//! `judge add`: writes one new case.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::options::{Common, JudgingFlags};
use super::{Status, bless};
use crate::exec::{self, Cancel};
use crate::files::{self, Blob};
use crate::model::{Result, text};
use crate::report::{Console, Verbosity, failure};
use crate::suite::{self, NewCase};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The case's name under the cases folder, such as gravity/two-gaps
    name: PathBuf,
    /// Read the input from this file [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output [default: what the reference answers]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expected: Option<String>,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub(super) fn add(args: &Args, common: &Common, console: &mut Console) -> Result<Status> {
    let mut context = Context::new(&[], common, &args.judging, &Cancel::default())?;
    let case = NewCase::named(&context.settings.cases_folder(), &args.name)?;
    let rules = context.settings.rules_for(&case.name);
    let source = args.input.as_deref().filter(|path| *path != Path::new("-"));
    let input = read_input(source)?;
    let input = if rules.compare.is_verbatim() { input } else { files::clean(input)? };
    exec::catch_signals();

    let expected = match &args.expected {
        Some(text) if text.ends_with('\n') || text.is_empty() => Blob::from(text.clone()),
        Some(text) => Blob::from(format!("{text}\n")),
        None => {
            let (reference, problem) = (context.reference()?, context.problem()?);
            bless::answer(&problem, &reference, &input, &rules, context.pool.runner())?
        }
    };
    case.write(&input, &expected)?;
    if context.verbosity != Verbosity::Quiet {
        let [input_path, expected_path] =
            [&case.input, &case.expected].map(|path| text::escape(text::path(path)));
        console.print(&format!("added {input_path} and {expected_path}\n"));
        console.print(&failure::labelled("expected", &expected.excerpt((5, 1))?));
    }
    Ok(Status::Passed)
}

fn read_input(source: Option<&Path>) -> Result<Blob> {
    use std::io::IsTerminal;
    let Some(path) = source else {
        if std::io::stdin().is_terminal() {
            crate::report::prompt("Type or paste the input, then press Ctrl-D on an empty line.");
        }
        return files::read_stream(std::io::stdin(), Path::new("stdin"), suite::LARGEST_CASE_FILE);
    };
    // A stream, so that `--input <(generator)` works.
    let file = std::fs::File::open(path).map_err(crate::model::Error::on("read it", path))?;
    if path.is_file() {
        files::open(path, suite::LARGEST_CASE_FILE)
    } else {
        files::read_stream(file, path, suite::LARGEST_CASE_FILE)
    }
}
