//! Checks that an ICPC package has the answers that its format asks for, and that its samples show right ones.

use super::Checklist;
use crate::base::files;
use crate::base::{Check, Result, Status, Verdict, text};
use crate::exec::Runner;
use crate::grade::grader::Grader;
use crate::load::cases::{self, Case, LARGEST_CASE_FILE};
use crate::load::{Problem, Tests};

fn are_generated(problem: &Problem) -> Option<bool> {
    match problem.package()?.tests {
        Tests::Icpc { are_generated } => Some(are_generated),
        _ => None,
    }
}

pub(super) fn has_only_samples(problem: &Problem, cases: &[Case]) -> bool {
    are_generated(problem).is_some() && !cases::has_secret_cases(cases)
}

pub(super) fn check(
    grader: &Grader,
    cases: &[Case],
    list: &mut Checklist,
    runner: &mut dyn Runner,
) -> Result<()> {
    let (problem, jury) = (grader.problem, &grader.jury);
    let Some(are_generated) = are_generated(problem) else { return Ok(()) };
    if !cases.is_empty() && has_only_samples(problem, cases) {
        let status = if are_generated { Status::Error } else { Status::Skipped };
        list.checks.push(Check::new("data/secret", status, cases::only_samples(are_generated)));
    }
    // An interactor has no use for either file, and real packages leave them out.
    if jury.interactor.is_some() {
        return Ok(());
    }
    let mut faults = Vec::new();
    for case in cases {
        let shown = case.file().with_extension("out");
        if case.expected_file().is_none() {
            faults.push(format!(
                "{} has no .ans file; add one, even if it is empty",
                text::path(case.file())
            ));
        } else if case.name.starts_with("sample/") && shown.exists() {
            let rules = grader.rulebook.rules_for(&case.name);
            let input = jury.input(case.input(true)?, case.file())?;
            let output = files::open(&shown, LARGEST_CASE_FILE)?;
            let attempt =
                jury.assess_text(output, &input, &case.expected(true)?, &rules, runner)?;
            let failure = attempt.failure.filter(|failure| failure.verdict != Verdict::Skip);
            faults.extend(failure.map(|failure| {
                format!("{} gets {}: {}", text::path(&shown), failure.verdict, failure.message)
            }));
        }
    }
    list.checks.extend(
        (!faults.is_empty())
            .then(|| Check::new("answers", Status::Failed, super::inputs::abridged(faults))),
    );
    Ok(())
}
