//! Checks that every case is whole and its input valid, and names repeated inputs.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::Checklist;
use super::bounds::UnreachedBounds;
use crate::base::text::{self, count};
use crate::base::units::millis;
use crate::base::{Check, Error, Result, Status, digest, files};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::load::cases::Case;

const MOST_NAMED: usize = 20;

/// Gives back the cases that a solution can be judged on.
pub(super) fn check(
    grader: &Grader,
    cases: &[Case],
    list: &mut Checklist,
    pool: &mut Pool,
) -> Result<Vec<Case>> {
    let (jury, started) = (&grader.jury, Instant::now());
    let unreached = UnreachedBounds::of(grader.problem);
    let results = pool.map(cases.len(), |turn| {
        let (case, rules) =
            (&cases[turn.index], grader.rulebook.rules_for(&cases[turn.index].name));
        let unreadable = |error: Error| (Status::Error, error);
        let mut check = || {
            let content = case
                .input(rules.compare.is_verbatim())
                .and_then(|content| jury.expected(case, &rules).map(|_| content))
                .map_err(unreadable)?;
            let input =
                jury.input(content, case.file()).map_err(|error| (Status::Failed, error))?;
            if let Some(violation) = grader
                .violation(&case.name, &input, turn.runner)
                .map_err(|error| unreadable(error.at(case.file())))?
            {
                return Err((Status::Failed, violation.at(case.file())));
            }
            unreached.note(&case.name, &input.values);
            let text = input.text.hash().map_err(|error| unreadable(error.into()))?;
            let named =
                case.extras().named.iter().map(|(_, path)| Ok(*files::hash(path)?.as_bytes()));
            let named: Vec<_> = named.collect::<Result<_>>().map_err(unreadable)?;
            Ok(digest(&(text.as_bytes(), case.extras().words().map_err(unreadable)?, named)))
        };
        Ok(check())
    })?;
    if pool.is_cancelled() {
        return Ok(Vec::new());
    }

    let faults: Vec<_> = cases
        .iter()
        .zip(&results)
        .filter_map(|(case, result)| Some((case, result.as_ref().err()?)))
        .collect();
    let mut check = match faults.first() {
        Some((case, _)) => {
            let status = if faults.iter().any(|(_, (status, _))| *status == Status::Error) {
                Status::Error
            } else {
                Status::Failed
            };
            let lines = faults.iter().map(|(_, (_, error))| error.to_string());
            Check {
                file: Some(text::path(case.file())),
                ..Check::new("inputs", status, abridged(lines.collect()))
            }
        }
        None if jury.has_validator() || !jury.schema.inputs.is_empty() => Check::new(
            "inputs",
            Status::Passed,
            format!("{}, all valid", count(cases.len(), "case")),
        ),
        None if !grader.missing_validators.is_empty()
            || grader.problem.package().is_some_and(|package| package.has_unrun_validator) =>
        {
            Check::new(
                "inputs",
                Status::Error,
                "none of the package's input validators could run; install its language, or add one in another",
            )
        }
        None => {
            Check::new("inputs", Status::Skipped, "no declaration or validator could check them")
        }
    };
    check.wall_ms = millis(started.elapsed());
    list.checks.push(check);
    list.notes.extend(unreached.notes());

    // A link to another case repeats it on purpose, and so does a case in other groups.
    let groups =
        |name| Vec::from_iter(grader.problem.scoring.groups_with(name).map(|group| &group.name));
    let (mut firsts, mut files_seen) = (HashMap::new(), HashSet::new());
    let hashed = cases
        .iter()
        .zip(&results)
        .filter(|(case, _)| files_seen.insert(case.identity()))
        .filter_map(|(case, result)| Some((&case.name, *result.as_ref().ok()?)));
    let repeats: Vec<_> = hashed
        .map(|(name, hash)| (name, *firsts.entry((hash, groups(name))).or_insert(name)))
        .filter(|(name, first)| name != first)
        .collect();
    list.notes.extend(
        repeats
            .iter()
            .take(MOST_NAMED)
            .map(|(name, first)| format!("duplicate input: {name} repeats {first}")),
    );
    list.notes.extend(
        (repeats.len() > MOST_NAMED)
            .then(|| format!("… and {} more duplicate inputs", repeats.len() - MOST_NAMED)),
    );

    let sound = cases.iter().zip(&results).filter(|(_, result)| result.is_ok());
    Ok(sound.map(|(case, _)| case.clone()).collect())
}

/// The first of these lines, and a count of the others.
pub(super) fn abridged(mut lines: Vec<String>) -> String {
    let others = lines.drain(MOST_NAMED.min(lines.len())..).len();
    lines.extend((others > 0).then(|| format!("… and {others} more")));
    lines.join("\n")
}
