//! Checks a suite itself: its inputs are valid, right solutions pass, and wrong ones are caught.

mod inputs;
mod solutions;

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use crate::config::{self, Expectation};
use crate::engine::pool::Pool;
use crate::engine::{Plan, Until};
use crate::exec::Cancel;
use crate::files;
use crate::grader::{Grader, Project, Request, Validators};
use crate::model::units::millis;
use crate::model::{Check, Event, Listener, Result, Status, Verification, Wanted};
use crate::suite::Case;

/// A failed check shows one case, which is among the first that fail.
const PLAN: Plan = Plan { until: Until::End, most_details: 3, verbose: false };

/// Gives the command that finds a case against a wrong solution.
type CloseHole<'a> = &'a dyn Fn(&Path) -> String;

#[derive(Default)]
struct Checklist {
    checks: Vec<Check>,
    notes: Vec<String>,
}

struct Verifier<'a> {
    grader: &'a Grader<'a>,
    /// Those that a solution can be judged on.
    cases: &'a [Case],
    /// How many folders of a case's name make its column in the table.
    group_depth: usize,
    close_hole: CloseHole<'a>,
}

/// Checks a suite, a package, or every package in a folder.
pub(crate) fn verify(request: &Request, close_hole: CloseHole, listener: Listener) -> Verification {
    let (top, cancel) = (
        files::absolute(request.paths.first().map_or(Path::new("."), |path| path)),
        Cancel::default(),
    );
    let packages = if request.config.is_some() { Vec::new() } else { config::packages_under(&top) };
    let mut all = Checklist::default();
    if packages.is_empty() {
        all = verify_one(request, None, close_hole, listener);
    }
    for package in packages.iter().take_while(|_| !cancel.is_set()) {
        let name = package.strip_prefix(&top).unwrap_or(package).to_string_lossy();
        let request = Request { paths: vec![package.clone()], ..request.clone() };
        let Checklist { checks, notes } = verify_one(&request, Some(&name), close_hole, listener);
        all.checks.extend(
            checks
                .into_iter()
                .map(|check| Check { name: format!("{name}/{}", check.name), ..check }),
        );
        all.notes.extend(notes.into_iter().map(|note| format!("{name}: {note}")));
    }
    listener(Event::Idle);
    Verification::new(all.checks, all.notes, cancel.is_set())
}

/// `name` is that of a package among several. A suite that can't be checked is one failed check.
fn verify_one(
    request: &Request,
    name: Option<&str>,
    close_hole: CloseHole,
    listener: Listener,
) -> Checklist {
    let listener = |event: Event| match (event, name) {
        (Event::Activity(what), Some(name)) => {
            listener(Event::Activity(&format!("{name}: {what}")))
        }
        (event, _) => listener(event),
    };
    let (mut list, mut pool) = (Checklist::default(), Pool::new(request.jobs, &Cancel::default()));
    if let Err(error) =
        check_all(request, name.is_some(), close_hole, &mut list, &mut pool, &listener)
        && !pool.is_cancelled()
    {
        list.checks.push(Check::new("suite", Status::Error, error));
    }
    list
}

fn check_all(
    request: &Request,
    is_one_of_many: bool,
    close_hole: CloseHole,
    list: &mut Checklist,
    pool: &mut Pool,
    listener: Listener,
) -> Result<()> {
    let project = Project::open(request)?;
    let (settings, all_cases) = (&project.settings, project.cases(listener)?);
    let mut grader = Grader::new(&project, &all_cases, Validators::All, pool, listener)?;
    let missing = grader.missing_validators.iter();
    list.checks.extend(missing.map(|(name, error)| Check::new(name, Status::Skipped, error)));
    let mut expectations = settings.expectations()?;
    listener(Event::Activity("checking the inputs"));
    let cases = inputs::check(&grader, &all_cases, list, pool)?;
    match settings.reference.clone() {
        Some(reference) => expectations.insert(0, Expectation::of_reference(reference)),
        None if settings.package.is_some() => {}
        None => {
            list.checks.push(Check::new("reference", Status::Skipped, "the settings name none"))
        }
    }

    listener(Event::Activity("building the solutions"));
    let specs: Vec<_> = expectations.iter().map(|expectation| &expectation.program).collect();
    let programs = grader.solutions(&specs, pool)?;
    let mut timed = HashMap::new();
    if let Some(timing) = grader.time(&expectations, &programs, &cases, PLAN, pool)? {
        grader = grader.with_time_limit(timing.limit);
        list.notes.push(timing.note);
        timed = timing.results;
    }
    // In a table of several packages, the columns are only those that all have.
    let group_depth = if settings.package.is_some() && !is_one_of_many { 2 } else { 1 };
    let verifier = Verifier { grader: &grader, cases: &cases, group_depth, close_hole };
    for (index, (expectation, built)) in expectations.iter().zip(programs).enumerate() {
        if pool.is_cancelled() || cases.is_empty() {
            break;
        }
        listener(Event::Activity(&format!("checking {}", expectation.name)));
        let started = Instant::now();
        let check =
            verifier.check(expectation, built, timed.remove(&index), &mut list.notes, pool)?;
        list.checks.push(Check { wall_ms: millis(started.elapsed()), ..check });
    }

    grader.conclude()?;
    let Some(package) = &settings.package else { return Ok(()) };
    let unsupported = package.unsupported.iter();
    list.checks.extend(unsupported.map(|(name, reason)| Check::new(name, Status::Skipped, reason)));
    let was_tried =
        |check: &Check| check.wanted == Some(Wanted::Accepted) && check.status != Status::Skipped;
    if !pool.is_cancelled() && !cases.is_empty() && !list.checks.iter().any(was_tried) {
        let cause = "no accepted submission was run; add one, or install its compiler";
        list.checks.push(Check::new("submissions", Status::Error, cause));
    }
    Ok(())
}
