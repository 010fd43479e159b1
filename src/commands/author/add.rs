//! Writes one new case, or one for each pasted row.

use std::path::Path;

use super::paste;
use crate::base::files::{self, Blob};
use crate::base::{Error, Event, Listener, Result, text};
use crate::commands::open;
use crate::exec::{self, Cancel};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::inputs::Type;
use crate::load::cases::{self, NewCase};
use crate::load::{Policy, Request, Rulebook};

/// The input comes from `source`, or else from stdin. Gives each case with its expected output.
/// Several rows become `NAME-1`, `NAME-2` and so on.
pub(crate) fn add(
    request: &Request,
    name: &Path,
    source: Option<&Path>,
    expected: Option<&str>,
    listener: Listener,
) -> Result<Vec<(NewCase, Blob)>> {
    let problem = open(request, Policy::Answer, listener)?;
    problem.refuse_packages()?;
    let case = NewCase::named(&problem.cases_folder(), name)?;
    let rules = Rulebook::new(&problem).rules_for(&case.name);
    let input = read_input(source, listener)?;
    let input = if rules.compare.is_verbatim() { input } else { files::clean(input)? };
    exec::catch_signals();

    let (cases, pool) =
        (problem.cases_if_any(false, listener)?, &mut Pool::new(request.jobs, &Cancel::default()));
    let grader = Grader::new(&problem, &cases, pool, listener)?.with_layout_of_cases();
    let (jury, source) = (&grader.jury, source.unwrap_or(Path::new("stdin")));
    let has_answer = expected.is_some() || problem.programs.reference.is_some();
    let rows = paste::rows(jury, &input, source, has_answer)?;
    if rows.len() > 1 && expected.is_some() {
        return Err(Error::new(
            "there are several rows, and --expected gives one answer",
            "leave out --expected, or add one row at a time",
        ));
    }
    let numbered = |number: usize| {
        NewCase::named(
            &problem.cases_folder(),
            &problem.cases_folder().join(format!("{}-{number}", case.name)),
        )
    };
    let new_cases = if rows.len() > 1 {
        (1..=rows.len()).map(numbered).collect::<Result<_>>()?
    } else {
        vec![case]
    };
    let (returns, mut reference, mut answers) = (jury.returns(), None, Vec::new());
    for (input, pasted_answer) in &rows {
        jury.validate(input, source, &rules, pool.runner())?;
        answers.push(match (expected, pasted_answer) {
            (Some(_), Some(_)) => {
                return Err(Error::new(
                    "the row ends in an answer, and --expected gives one too",
                    "leave out --expected, or remove the answer from the row",
                ));
            }
            (Some(text), None) => given("--expected", text, returns)?,
            (None, Some(text)) => given("the pasted output", text, returns)?,
            (None, None) => {
                if problem.programs.reference.is_none() {
                    return Err(no_answer());
                }
                let built = reference.take().map_or_else(|| grader.reference(pool), Ok)?;
                jury.expected_of(reference.insert(built), input, &rules, pool.runner())?.output
            }
        });
    }
    if let Some(reference) = &reference {
        let new = answers.iter().map(|answer| Ok(answer.share()?));
        grader.refuse_silent_reference(reference, new, &cases, pool.runner())?;
    }
    if pool.is_cancelled() {
        return Err(Error::interrupted());
    }
    grader.check_case_files()?;
    for ((case, (input, _)), expected) in new_cases.iter().zip(&rows).zip(&answers) {
        let input = jury.stored(input)?;
        case.write(&input, expected)?;
        for (path, text) in [(&case.input, &input), (&case.expected, expected)] {
            if let Some(label) = paste::stray_label(text) {
                let path = text::path(path);
                listener(Event::Warning(&format!(
                    "{path} starts with `{label}`, which counts as data there; remove it unless it is"
                )));
            }
        }
    }
    Ok(new_cases.into_iter().zip(answers).collect())
}

fn no_answer() -> Error {
    Error::new(
        "no reference solution gives the expected output",
        "give it with --expected TEXT, paste it after `Input:` and `Output:` labels, or pass --reference FILE",
    )
}

fn given(origin: &str, text: &str, returns: Option<Type>) -> Result<Blob> {
    match returns {
        Some(ty) if ty.readings(text).is_empty() => Err(Error::new(
            format!("{origin} {text:?} is no {ty}"),
            "give a value of the function's type",
        )),
        _ if text.ends_with('\n') || text.is_empty() => Ok(text.to_string().into()),
        _ => Ok(format!("{text}\n").into()),
    }
}

fn read_input(source: Option<&Path>, listener: Listener) -> Result<Blob> {
    use std::io::IsTerminal;
    let Some(path) = source else {
        if std::io::stdin().is_terminal() {
            listener(Event::Note("Type or paste the input, then press Ctrl-D on an empty line."));
        }
        return files::read_stream(std::io::stdin(), Path::new("stdin"), cases::LARGEST_CASE_FILE);
    };
    // Anything but a regular file is read as a stream, so that `--input <(generator)` works.
    let file = std::fs::File::open(path).map_err(Error::on("read it", path))?;
    if path.is_file() {
        files::open(path, cases::LARGEST_CASE_FILE)
    } else {
        files::read_stream(file, path, cases::LARGEST_CASE_FILE)
    }
}
