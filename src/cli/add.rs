//! `judge add`: writes one new case.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::options::{Common, JudgingFlags};
use super::{ExitStatus, bless};
use crate::exec::{self, Cancel};
use crate::files::{self, Blob};
use crate::model::{Error, Result, text};
use crate::report::{Console, Verbosity, failure};
use crate::schema::Type;
use crate::suite::{self, NewCase};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The case's name under the cases folder, such as gravity/two-gaps
    name: PathBuf,
    /// Read the input from this file; with declared inputs it may be a pasted row [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output [default: what the reference answers]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expected: Option<String>,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub(super) fn add(args: &Args, common: &Common, console: &mut Console) -> Result<ExitStatus> {
    let mut context = Context::new(&[], common, &args.judging, &Cancel::default())?;
    context.refuse_packages()?;
    let case = NewCase::named(&context.settings.cases_folder(), &args.name)?;
    let rules = context.settings.rules_for(&case.name);
    let source = args.input.as_deref().filter(|path| *path != Path::new("-"));
    let input = read_input(source)?;
    let input = if rules.compare.is_verbatim() { input } else { files::clean(input)? };
    exec::catch_signals();

    let problem = context.problem()?;
    let source = source.unwrap_or(Path::new("stdin"));
    let (input, answer) = problem.input_with_answer(input, source)?;
    problem.validate(&input, source, &rules, context.pool.runner())?;
    let returns = problem.returns();
    let expected = match (&args.expected, answer) {
        (Some(_), Some(_)) => {
            return Err(Error::new(
                "the row ends in an answer, and --expected gives one too",
                "leave one out",
            ));
        }
        (Some(text), None) => Blob::from(given(text, returns)?),
        (None, Some(value)) => {
            Blob::from(returns.map_or_else(|| value.printed(), |ty| ty.stored(&value)))
        }
        (None, None) => {
            bless::answer(
                &problem,
                &context.reference(&problem)?,
                &input,
                &rules,
                context.pool.runner(),
            )?
            .output
        }
    };
    if context.pool.is_cancelled() {
        return Err(bless::interrupted());
    }
    case.write(&problem.stored(&input)?, &expected)?;
    if context.verbosity != Verbosity::Quiet {
        let [input_path, expected_path] =
            [&case.input, &case.expected].map(|path| text::escape(text::path(path)));
        console.print(&format!("added {input_path} and {expected_path}\n"));
        console.print(&failure::labelled("expected", &expected.excerpt((5, 1))?));
    }
    Ok(ExitStatus::Passed)
}

fn given(text: &str, returns: Option<Type>) -> Result<String> {
    match returns {
        Some(ty) if ty.readings(text).is_empty() => Err(Error::new(
            format!("--expected {text:?} is no {ty}"),
            "give a value of the function's type",
        )),
        _ if text.ends_with('\n') || text.is_empty() => Ok(text.into()),
        _ => Ok(format!("{text}\n")),
    }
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
    let file = std::fs::File::open(path).map_err(Error::on("read it", path))?;
    if path.is_file() {
        files::open(path, suite::LARGEST_CASE_FILE)
    } else {
        files::read_stream(file, path, suite::LARGEST_CASE_FILE)
    }
}
