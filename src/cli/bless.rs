//! `judge bless`: writes expected files from the reference.

use std::path::PathBuf;

use super::ExitStatus;
use super::context::Context;
use super::options::{Common, JudgingFlags};
use crate::engine::{Attempt, Difference, Input, Problem, Start};
use crate::exec::{self, Cancel, Runner};
use crate::files;
use crate::model::text::{self, count, escape};
use crate::model::{DiffLine, Error, Result, Rules};
use crate::program::Program;
use crate::report::{self, Console, Verbosity, failure};
use crate::suite::{self, Case};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of cases, or input files [default: the cases folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also rewrite the expected files that differ, and show each change
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    judging: JudgingFlags,
}

struct Answer {
    path: PathBuf,
    /// Where the new content waits. Hundreds of large answers would fill the memory.
    staged: tempfile::TempPath,
    /// `None` for a new file.
    diff: Option<Vec<DiffLine>>,
}

pub(super) fn bless(args: &Args, common: &Common, console: &mut Console) -> Result<ExitStatus> {
    exec::catch_signals();
    let mut context = Context::new(&args.paths, common, &args.judging, &Cancel::default())?;
    context.refuse_packages()?;
    let mut cases = context.cases()?;
    let total = cases.len();
    cases.retain(|case| args.force || case.expected_file().is_none());
    let problem = context.problem()?;
    let reference = context.reference(&problem)?;

    let bar = report::progress_bar(Some(cases.len()), context.verbosity != Verbosity::Quiet);
    let changes = context.pool.map(cases.len(), |turn| {
        let case = &cases[turn.index];
        bar.inc(1);
        change(case, &problem, &reference, &context.settings.rules_for(&case.name), turn.runner)
    })?;
    drop(bar);
    if context.pool.is_cancelled() {
        return Err(interrupted());
    }

    let (mut written, mut rewritten) = (0, 0);
    for Answer { path, staged, diff } in changes.into_iter().flatten() {
        let mut content = std::fs::File::open(&staged)?;
        let name = escape(text::path(&path));
        let said = match diff {
            None => {
                files::create(&path, content)?;
                written += 1;
                format!("wrote {name}\n")
            }
            Some(diff) => {
                files::replace(&path, |out| std::io::copy(&mut content, out).map(drop))?;
                rewritten += 1;
                format!("rewrote {name}\n{}", failure::diff(&diff))
            }
        };
        if context.verbosity != Verbosity::Quiet {
            console.print(&said);
        }
    }
    let kept = count(total - written - rewritten, "file");
    console.print(&format!("{written} written, {rewritten} rewritten, {kept} left as found\n"));
    Ok(ExitStatus::Passed)
}

fn change(
    case: &Case,
    problem: &Problem,
    reference: &Program,
    rules: &Rules,
    runner: &mut Runner,
) -> Result<Option<Answer>> {
    let verbatim = rules.compare.is_verbatim();
    let input = problem.case_input(case, rules, runner)?;
    let mut new =
        answer(problem, reference, &input, rules, runner).map_err(|error| error.at(case.file()))?;
    let (path, diff) = match case.expected_file() {
        None => (suite::partner_name(case.file()), None),
        Some(path) => {
            let old = case.expected(verbatim)?;
            new = problem.assess(new, &input, &old, rules, runner)?;
            if problem.has_own_judge() {
                new.difference = Difference::between(&old, &new.output, &rules.compare)?;
            }
            // An interactor alone has no word on an expected file.
            let is_unjudged = problem.interactor.is_some() && problem.checkers.is_empty();
            if new.failure.is_none() && !(is_unjudged && new.difference.is_some()) {
                return Ok(None);
            }
            (
                path.into(),
                Some(
                    new.difference
                        .as_ref()
                        .map_or(Ok(Vec::new()), |difference| difference.diff())?,
                ),
            )
        }
    };
    let mut staged = tempfile::NamedTempFile::with_prefix("judge-")?;
    std::io::copy(&mut new.output.reader(0), &mut staged)?;
    Ok(Some(Answer { path, staged: staged.into_temp_path(), diff }))
}

/// What the reference answers. Any failure of it is an error.
pub(super) fn answer(
    problem: &Problem,
    reference: &Program,
    input: &Input,
    rules: &Rules,
    runner: &mut Runner,
) -> Result<Attempt> {
    let attempt = problem.answer(reference, input, rules, Start::Fresh, runner)?;
    match attempt.complaint("reference", reference) {
        None => Ok(attempt),
        Some(_) if runner.is_cancelled() => Err(interrupted()),
        Some(cause) => {
            Err(Error::new(cause, "nothing was written: fix the input or the reference"))
        }
    }
}

pub(super) fn interrupted() -> Error {
    Error::new("interrupted", "nothing was written")
}
