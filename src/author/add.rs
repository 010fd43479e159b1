//! Writes one new case.

use std::path::Path;

use super::{answer, interrupted};
use crate::config::Rulebook;
use crate::engine::pool::Pool;
use crate::exec::{self, Cancel};
use crate::files::{self, Blob};
use crate::grader::{Grader, Project, Request, Validators};
use crate::model::{Error, Event, Listener, Result};
use crate::schema::Type;
use crate::suite::{self, NewCase};

/// The input comes from `source`, or else from stdin. Gives the case and its expected output.
pub(crate) fn add(
    request: &Request,
    name: &Path,
    source: Option<&Path>,
    expected: Option<&str>,
    listener: Listener,
) -> Result<(NewCase, Blob)> {
    let project = Project::open(request)?;
    project.refuse_packages()?;
    let case = NewCase::named(&project.settings.cases_folder(), name)?;
    let rules = Rulebook::new(&project.settings).rules_for(&case.name);
    let input = read_input(source, listener)?;
    let input = if rules.compare.is_verbatim() { input } else { files::clean(input)? };
    exec::catch_signals();

    let (cases, pool) =
        (project.cases_if_any(false, listener)?, &mut Pool::new(request.jobs, &Cancel::default()));
    let grader = Grader::new(&project, &cases, Validators::Usual, pool, listener)?;
    let (problem, source) = (&grader.problem, source.unwrap_or(Path::new("stdin")));
    let (input, pasted_answer) = problem.input_with_answer(input, source)?;
    problem.validate(&input, source, &rules, pool.runner())?;
    let returns = problem.returns();
    let expected = match (expected, pasted_answer) {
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
            answer(problem, &grader.reference(pool)?, &input, &rules, pool.runner())?.output
        }
    };
    if pool.is_cancelled() {
        return Err(interrupted());
    }
    grader.conclude()?;
    case.write(&problem.stored(&input)?, &expected)?;
    Ok((case, expected))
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

fn read_input(source: Option<&Path>, listener: Listener) -> Result<Blob> {
    use std::io::IsTerminal;
    let Some(path) = source else {
        if std::io::stdin().is_terminal() {
            listener(Event::Note("Type or paste the input, then press Ctrl-D on an empty line."));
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
