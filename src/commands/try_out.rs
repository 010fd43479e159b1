//! `judge try`: runs a solution once on stdin, with no expected output.

use std::io::IsTerminal;
use std::path::Path;

use crate::base::files::{self, Blob};
use crate::base::{Error, Event, Listener, Result, TryReport, Verdict};
use crate::commands::open;
use crate::exec::{self, Cancel};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::{Input, Start, no_answer};
use crate::load::cases::LARGEST_CASE_FILE;
use crate::load::repository::{self, Found};
use crate::load::{Policy, Request, Rulebook};
use crate::toolchain::BuildFailure;

const SHOWN_LINES: (usize, usize) = (200, 200);

/// The request names the solution. Gives the report, and the solution's output.
pub(crate) fn try_out(request: &Request, listener: Listener) -> Result<(TryReport, Blob)> {
    let found = problem_around(request);
    let problem = open(found.as_ref().unwrap_or(request), Policy::Grade, listener)?;
    let (spec, rulebook) = (problem.solution()?, Rulebook::new(&problem));
    let blank = TryReport { setup: problem.setup(rulebook)?, ..TryReport::default() };
    if std::io::stdin().is_terminal() {
        listener(Event::Note("Type or paste the input, then press Ctrl-D on an empty line."));
    }
    let (source, rules) = (Path::new("stdin"), rulebook.rules());
    let text = files::read_stream(std::io::stdin(), source, LARGEST_CASE_FILE)?;
    let text = if rules.compare.is_verbatim() { text } else { files::clean(text)? };
    exec::catch_signals();

    let cases = if found.is_some() { problem.cases_if_any(false, listener)? } else { Vec::new() };
    let pool = &mut Pool::new(request.jobs, &Cancel::default());
    let grader = Grader::new(&problem, &cases, pool, listener)?;
    let jury = &grader.jury;
    let is_callable = jury.schema.function.is_some() || !jury.schema.called.is_empty();
    if !is_callable && problem.interface.style.is_none() && problem.builder.is_bare_function(&spec)
    {
        return Err(Error::new(
            format!("{} is only a function, and nothing says how to call it", spec.label()),
            "put its statement or its cases beside it, or pass --style stdin",
        ));
    }
    let program = match grader.solution(&spec, pool) {
        Ok(program) => program,
        Err(BuildFailure::Rejected(rejection)) => {
            let failure = Some((Verdict::Ce, rejection.to_string()));
            return Ok((TryReport { failure, ..blank }, Blob::default()));
        }
        Err(other) => return Err(other.into_error("solution", &spec)),
    };
    // A program may be tried on text that its problem rules out.
    let input = match jury.input(text.share()?, source) {
        Err(_) if !program.calling.is_function => Input { text, ..Input::default() },
        input => input?,
    };
    let attempt =
        jury.grade(&program, &input, &no_answer(), &rules, Start::Fresh, pool.runner())?;
    grader.check_case_files()?;
    let dialogue = attempt.transcript.as_ref().map(|log| log.excerpt(SHOWN_LINES));
    let notes = [
        ("dialogue", dialogue.unwrap_or_default()),
        ("prints", attempt.prints.excerpt(SHOWN_LINES)),
        ("stderr", program.translate(&attempt.stderr).excerpt(SHOWN_LINES)),
    ];
    let mut report = TryReport {
        usage: Some((attempt.outcome.cpu, attempt.outcome.memory)),
        ran_with: attempt.ran_with(),
        failure: attempt.failure.map(|failure| (failure.verdict, failure.message)),
        ..blank
    };
    notes.into_iter().for_each(|(label, text)| report.detail.note(label, text));
    Ok((report, attempt.output))
}

/// The request for the problem that the solution's file lies in, if it lies in one.
fn problem_around(request: &Request) -> Option<Request> {
    let mut search = request.clone();
    search.paths = vec![search.flags.solution.take()?.path().filter(|path| path.is_file())?.into()];
    match repository::find(&search, &Policy::Grade, &[]) {
        Ok(Found::One(found)) if found.has_found_solution() => Some(*found),
        _ => None,
    }
}
