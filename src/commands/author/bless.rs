//! Writes expected files from the reference.

use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::{DiffLine, Error, Event, Listener, Result, Rules, Verdict};
use crate::commands::open;
use crate::exec::{Cancel, Runner};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::{Difference, Jury, is_no_answer};
use crate::load::cases::{self, Case};
use crate::load::{Policy, Request};
use crate::toolchain::Program;

#[derive(Default)]
pub(crate) struct Blessed {
    pub written: usize,
    pub rewritten: usize,
    pub kept: usize,
}

/// An expected file that is about to be written.
struct Answer {
    path: PathBuf,
    /// Where the new content waits. Hundreds of large answers would fill the memory.
    staged: tempfile::TempPath,
    /// How the content changes, or `None` for a new file.
    diff: Option<Vec<DiffLine>>,
}

/// Writes the missing expected files, and with `force` also rewrites those that differ. `wrote` is
/// called for each file, with the diff if the file existed.
pub(crate) fn bless(
    request: &Request,
    force: bool,
    wrote: impl Fn(&Path, Option<&[DiffLine]>),
    listener: Listener,
) -> Result<Blessed> {
    let problem = open(request, Policy::Answer, listener)?;
    problem.refuse_packages()?;
    let all_cases = problem.cases(listener)?;
    let lacks_an_answer = |case: &Case| {
        case.expected_file().is_none()
            || case.expected(false).is_ok_and(|expected| is_no_answer(&expected))
    };
    let cases: Vec<&Case> =
        all_cases.iter().filter(|case| force || lacks_an_answer(case)).collect();
    let pool = &mut Pool::new(request.jobs, &Cancel::default());
    let grader = Grader::new(&problem, &all_cases, pool, listener)?;
    let reference = grader.reference(pool)?;

    listener(Event::Counting(cases.len()));
    let answers = pool.map(cases.len(), |turn| {
        let case = cases[turn.index];
        listener(Event::Progress(Verdict::Ac));
        new_answer(
            case,
            &grader.jury,
            &reference,
            &grader.rulebook.rules_for(&case.name),
            turn.runner,
        )
    });
    listener(Event::Idle);
    let answers = answers.and_then(|answers| {
        let new = answers.iter().flatten().map(|answer| files::open(&answer.staged, u64::MAX));
        grader.refuse_silent_reference(&reference, new, &all_cases, pool.runner()).map(|()| answers)
    });
    grader.check_case_files()?;
    let answers = answers?;
    if pool.is_cancelled() {
        return Err(Error::interrupted());
    }

    let mut blessed = Blessed::default();
    for Answer { path, staged, diff } in answers.into_iter().flatten() {
        let mut content = std::fs::File::open(&staged)?;
        if diff.is_some() {
            files::replace(&path, |out| std::io::copy(&mut content, out).map(drop))?;
            blessed.rewritten += 1;
        } else {
            files::create(&path, content)?;
            blessed.written += 1;
        }
        wrote(&path, diff.as_deref());
    }
    Ok(Blessed { kept: all_cases.len() - blessed.written - blessed.rewritten, ..blessed })
}

/// `None` if the expected file is right as it is.
fn new_answer(
    case: &Case,
    jury: &Jury,
    reference: &Program,
    rules: &Rules,
    runner: &mut dyn Runner,
) -> Result<Option<Answer>> {
    let verbatim = rules.compare.is_verbatim();
    let input = jury.case_input(case, rules, runner)?;
    let mut new = jury
        .expected_of(reference, &input, rules, runner)
        .map_err(|error| error.at(case.file()))?;
    let (path, diff) = match case.expected_file() {
        None => (cases::partner_name(case.file()), None),
        Some(path) if is_no_answer(&case.expected(verbatim)?) => (path.into(), Some(Vec::new())),
        Some(path) => {
            let old = case.expected(verbatim)?;
            new = jury.assess(new, &input, &old, rules, runner)?;
            if jury.has_own_judge() {
                new.difference = Difference::between(&old, &new.output, &rules.compare)?;
            }
            // An interactor without a checker never judges the expected file, so any difference
            // counts.
            let is_unjudged = jury.interactor.is_some() && jury.checkers.is_empty();
            if new.failure.is_none() && !(is_unjudged && new.difference.is_some()) {
                return Ok(None);
            }
            let diff = new.difference.as_ref().map_or(Ok(Vec::new()), Difference::diff)?;
            (path.into(), Some(diff))
        }
    };
    Ok(Some(Answer { path, staged: new.output.to_temp_path()?, diff }))
}
