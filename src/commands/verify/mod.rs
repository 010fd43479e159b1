//! Checks a suite itself: its inputs are valid, right solutions pass, and wrong ones are caught.

mod answers;
mod bounds;
mod breach;
mod columns;
mod inputs;
mod margins;
mod solutions;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::Instant;

use columns::Columns;
use margins::Times;

use crate::base::files;
use crate::base::text::count;
use crate::base::units::millis;
use crate::base::{Check, Event, Listener, Points, Result, Status, Verification, Wanted};
use crate::commands::open;
use crate::exec::Cancel;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::score::{self, Stopping};
use crate::grade::{Plan, Until};
use crate::load::cases::Case;
use crate::load::{self, Expectation, Grouping, Policy, Problem, Request};
use crate::toolchain::Built;

/// A failed check shows one case, which is among the first that fail.
const PLAN: Plan =
    Plan { until: Until::End, stopping: Stopping::AsStated, most_details: 3, verbose: false };

/// Gives the command that finds a case against a wrong solution.
type CloseHole<'a> = &'a dyn Fn(&Path) -> String;

#[derive(Default)]
struct Checklist {
    checks: Vec<Check>,
    notes: Vec<String>,
}

struct Verifier<'a> {
    grader: &'a Grader<'a>,
    /// The cases that a solution can be judged on.
    cases: &'a [Case],
    columns: Columns<'a>,
    close_hole: CloseHole<'a>,
    has_only_samples: bool,
    has_lost_cases: bool,
    times: Times,
}

/// Checks a suite, a package, or every package in a folder.
pub(crate) fn verify(request: &Request, close_hole: CloseHole, listener: Listener) -> Verification {
    let (top, cancel) = (
        files::absolute(request.paths.first().map_or(Path::new("."), |path| path)),
        Cancel::default(),
    );
    let packages = if request.config.is_some() {
        Vec::new()
    } else {
        load::packages_under(&top, request.takes_bare_archives())
    };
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
        (Event::Step(what), Some(name)) => listener(Event::Step(&format!("{name}: {what}"))),
        (Event::Warning(what), Some(name)) => listener(Event::Warning(&format!("{name}: {what}"))),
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
    let problem = open(request, Policy::Verify, listener)?;
    let all_cases = problem.cases(listener)?;
    let grouping = problem.grouping(&all_cases)?;
    let scheme = grouping.as_ref().map(|own| &own.scheme);
    let mut expectations = problem.expectations()?;
    expectations.splice(..0, problem.programs.reference.clone().map(Expectation::of_reference));
    listener(Event::Step(&format!("building {}", count(expectations.len(), "solution"))));
    let specs: Vec<_> = expectations.iter().map(|expectation| &expectation.program).collect();
    let (grader, programs) = Grader::with_solutions(&problem, &all_cases, &specs, pool, listener)?;
    let mut grader = grader.with_scheme(scheme);
    let missing = grader.missing_validators.iter();
    list.checks.extend(missing.map(|(name, error)| Check::new(name, Status::Skipped, error)));
    listener(Event::Step(&format!("checking {}", count(all_cases.len(), "input"))));
    let cases = inputs::check(&grader, &all_cases, list, pool)?;
    answers::check(&grader, &cases, list, pool.runner())?;
    if let Some(grouping) = grouping.as_ref().filter(|own| own.covers_all) {
        check_groups(grouping, &problem, list);
    }
    if problem.programs.reference.is_none() && problem.package().is_none() {
        list.checks.push(Check::new("reference", Status::Skipped, "the settings name none"));
    }

    if let Some(Ok(reference)) = problem.programs.reference.as_ref().and(programs.first()) {
        let answers = cases
            .iter()
            .map(|case| grader.jury.expected(case, &grader.rulebook.rules_for(&case.name)));
        grader.refuse_silence(reference, answers, &cases, pool.runner())?;
    }
    list.notes.extend(note_on_python(&expectations, &programs));
    let mut timed = HashMap::new();
    if let Some(timing) = grader.time(&expectations, &programs, &cases, PLAN, pool)? {
        grader = grader.with_time_limit(timing.limit);
        list.notes.push(timing.note);
        timed = timing.results;
        for result in timed.values_mut().flatten() {
            result.limits.time_limit_ms = millis(timing.limit);
        }
    }
    let columns = Columns::of(&problem, scheme, is_one_of_many);
    let has_only_samples = answers::has_only_samples(&problem, &all_cases);
    let mut verifier = Verifier {
        grader: &grader,
        cases: &cases,
        columns,
        close_hole,
        has_only_samples,
        has_lost_cases: cases.len() < all_cases.len(),
        times: Times::default(),
    };
    for (index, (expectation, built)) in expectations.iter().zip(programs).enumerate() {
        if pool.is_cancelled() || cases.is_empty() {
            break;
        }
        listener(Event::Step(&format!(
            "checking {} ({} of {})",
            expectation.name,
            index + 1,
            expectations.len()
        )));
        let started = Instant::now();
        let check = verifier.check(expectation, built, timed.remove(&index), &mut list.notes, pool);
        list.checks.push(Check { wall_ms: millis(started.elapsed()), ..check });
    }
    if !pool.is_cancelled() {
        verifier.times.conclude(&grader, list);
    }

    grader.conclude()?;
    let Some(package) = problem.package() else { return Ok(()) };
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

fn check_groups(
    Grouping { scheme, ungrouped, .. }: &Grouping,
    problem: &Problem,
    list: &mut Checklist,
) {
    list.notes.extend(ungrouped.clone());
    let misfits = score::misfits(scheme);
    match problem.package() {
        // Real packages state loose ranges, which problemtools allows.
        Some(_) if scheme.has_loose_bounds => list.notes.extend(misfits),
        _ if !misfits.is_empty() => {
            list.checks.push(Check::new("points", Status::Failed, misfits.join("\n")))
        }
        Some(_) => {}
        None => {
            let sum = Points::from(scheme.listed_groups().filter_map(|own| own.most).sum::<f64>());
            let is_odd =
                scheme.is_scored && problem.scoring.total_points.is_none() && sum != 100.0.into();
            list.notes.extend(is_odd.then(|| {
                format!("the groups' points add up to {sum}, not 100; if that is meant, set `points = {sum}` at the top")
            }));
        }
    }
}

/// Package authors time Python submissions with PyPy, so it matters which interpreter ran them here.
fn note_on_python(expectations: &[Expectation], programs: &[Built]) -> Option<String> {
    let all = expectations.iter().zip(programs).filter(|(own, _)| own.program.hints.prefers_pypy);
    let used: BTreeSet<&str> = all.filter_map(|(_, built)| built.as_ref().ok()?.python()).collect();
    let advice =
        if used.contains("pypy3") { "" } else { "; with pypy3 installed, they may be faster" };
    let used = Vec::from_iter(used).join(" or ");
    (!used.is_empty()).then(|| format!("the Python submissions run with {used}{advice}"))
}
