//! Checks a suite itself: its inputs are valid, right solutions pass, and wrong ones are caught.
//! `cli` calls this for `judge verify`.

mod answers;
mod bounds;
mod columns;
mod inputs;
mod margins;
mod solutions;
mod spelling;
mod violation;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use columns::Columns;
use margins::Times;

use crate::base::files;
use crate::base::text::count;
use crate::base::units::millis;
use crate::base::{
    Check, Error, Event, Listener, Mutants, Points, Result, Status, Verification, Wanted,
};
use crate::commands::mutants::{self, Mutator};
use crate::commands::open;
use crate::exec::Cancel;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::score::{self, Stopping};
use crate::grade::{Plan, Until};
use crate::load::cases::Case;
use crate::load::repository::{self, Found, Repository};
use crate::load::{Exclusion, Expectation, Grouping, Policy, Problem, Request};
use crate::toolchain::Built;

/// A failed check shows one case, which is among the first that fail.
const PLAN: Plan = Plan {
    until: Until::End,
    stopping: Stopping::AsStated,
    most_details: 3,
    keeps_inputs: false,
    verbose: false,
    reruns: 0,
};

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub uses_mutants: bool,
    /// Gives the command that finds a case against a wrong solution, for the problem at these paths.
    pub search_command: &'a dyn Fn(&Path, &[PathBuf]) -> String,
}

#[derive(Default)]
struct Checklist {
    checks: Vec<Check>,
    notes: Vec<String>,
    mutants: Option<Mutants>,
}

struct Verifier<'a> {
    grader: &'a Grader<'a>,
    /// The cases that a solution can be judged on.
    cases: &'a [Case],
    columns: Columns<'a>,
    search_command: &'a dyn Fn(&Path) -> String,
    has_only_samples: bool,
    has_lost_cases: bool,
    times: Times,
}

/// Checks every problem at or under the paths, one after another, since their times count.
pub(crate) fn verify(
    request: &Request,
    excluded: &[Exclusion],
    options: Options,
    listener: Listener,
) -> Verification {
    let (mut all, cancel) = (Checklist::default(), Cancel::default());
    match repository::find(request, &Policy::Verify, excluded) {
        Err(error) => all.checks.push(Check::new("suite", Status::Error, error)),
        Ok(Found::One(request)) => all = verify_one(&request, None, options, listener),
        Ok(Found::Many(Repository { targets, .. })) => {
            let top = request
                .paths
                .first()
                .filter(|_| request.paths.len() == 1)
                .map(|path| files::absolute(path));
            for target in targets.iter().take_while(|_| !cancel.is_set()) {
                let inner = top
                    .as_ref()
                    .and_then(|top| target.folder.strip_prefix(top).ok())
                    .filter(|path| *path != Path::new(""));
                let mut name = inner.map_or(target.path(), |path| path.to_string_lossy().into());
                if targets.iter().filter(|other| other.folder == target.folder).count() > 1 {
                    name += &format!(" · {}", target.solution);
                }
                let Checklist { checks, notes, mutants } = match &target.request {
                    Ok(request) => verify_one(request, Some(&name), options, listener),
                    Err(error) => Checklist {
                        checks: vec![Check::new("suite", Status::Error, error)],
                        ..Checklist::default()
                    },
                };
                let named = |check: Check| Check {
                    name: format!("{name}/{}", check.name),
                    problem: Some(name.clone()),
                    ..check
                };
                all.checks.extend(checks.into_iter().map(named));
                mutants
                    .into_iter()
                    .for_each(|mutants| all.mutants.get_or_insert_default().add(mutants));
                all.notes.extend(notes.into_iter().map(|note| format!("{name}: {note}")));
            }
        }
    }
    listener(Event::Idle);
    Verification::new(all.checks, all.notes, all.mutants, cancel.is_set())
}

/// `name` is that of a problem among several. A suite that can't be checked is one failed check.
fn verify_one(
    request: &Request,
    name: Option<&str>,
    options: Options,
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
    if let Err(error) = check_all(request, name.is_some(), options, &mut list, &mut pool, &listener)
        && !pool.is_cancelled()
    {
        list.checks.push(Check::new("suite", Status::Error, error));
    }
    list
}

fn check_all(
    request: &Request,
    is_one_of_many: bool,
    options: Options,
    list: &mut Checklist,
    pool: &mut Pool,
    listener: Listener,
) -> Result<()> {
    let problem = open(request, Policy::Verify, listener)?;
    let all_cases = problem.cases(listener)?;
    let grouping = problem.grouping(&all_cases)?;
    let scheme = grouping.as_ref().map(|grouping| &grouping.scheme);
    let mut expectations = problem.expectations()?;
    expectations.splice(..0, problem.programs.reference.clone().map(Expectation::of_reference));
    listener(Event::Step(&format!("building {}", count(expectations.len(), "solution"))));
    let specs: Vec<_> = expectations.iter().map(|expectation| &expectation.program).collect();
    let (grader, programs) = Grader::with_solutions(&problem, &all_cases, &specs, pool, listener)?;
    let mut grader = grader.with_scheme(scheme).with_layout_of_cases();
    let missing = grader.missing_validators.iter();
    list.checks.extend(missing.map(|(name, error)| Check::new(name, Status::Skipped, error)));
    listener(Event::Step(&format!("checking {}", count(all_cases.len(), "input"))));
    let cases = inputs::check(&grader, &all_cases, list, pool)?;
    list.checks.extend(spelling::check(&grader, &cases, pool)?);
    answers::check(&grader, &cases, list, pool.runner())?;
    if let Some(grouping) = grouping.as_ref().filter(|grouping| grouping.covers_all) {
        check_groups(grouping, &problem, list);
    }
    if problem.programs.reference.is_none() && problem.package().is_none() {
        list.checks.push(Check::new("reference", Status::Skipped, "the settings name none"));
    }

    if let Some(Ok(reference)) = problem.programs.reference.as_ref().and(programs.first()) {
        let answers = cases
            .iter()
            .map(|case| grader.jury.expected(case, &grader.rulebook.rules_for(&case.name)));
        grader.refuse_silent_reference(reference, answers, &cases, pool.runner())?;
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
    let search_command = |file: &Path| (options.search_command)(file, &request.paths);
    let mut verifier = Verifier {
        grader: &grader,
        cases: &cases,
        columns,
        search_command: &search_command,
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

    if options.uses_mutants && !pool.is_cancelled() && !cases.is_empty() {
        let started = Instant::now();
        let check = check_mutants(&mut grader, &expectations, &cases, list, pool, listener)
            .unwrap_or_else(|error| Check::new("mutants", Status::Error, error));
        list.checks.extend(
            (!pool.is_cancelled()).then(|| Check { wall_ms: millis(started.elapsed()), ..check }),
        );
    }
    grader.check_case_files()?;
    let Some(package) = problem.package() else { return Ok(()) };
    list.notes.extend(package.notes.clone());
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

/// Without a reference, as in a package, the first solution that must pass every case takes its place.
fn check_mutants(
    grader: &mut Grader,
    known: &[Expectation],
    cases: &[Case],
    list: &mut Checklist,
    pool: &mut Pool,
    listener: Listener,
) -> Result<Check> {
    mutants::refuse_unjudgeable(grader.problem)?;
    let right = known.iter().find(|expectation| expectation.wanted() == Wanted::Accepted);
    let spec = &right
        .ok_or_else(|| {
            Error::new(
                "no reference solution to change",
                "pass --reference FILE, or set `reference` in judge.toml",
            )
        })?
        .program;
    let reference = &grader.build_trusted(spec, pool)?;
    let mutator = Mutator {
        spec,
        reference,
        longest_case: Duration::MAX,
        longest_searching: Duration::MAX,
        listener,
    };
    let mut outcome = mutator.run(grader, cases, pool)?;
    list.notes.append(&mut outcome.notes);
    let mutants = list.mutants.insert(outcome.report(grader)?);
    Ok(match mutants.wrong_survivors() {
        0 => Check::new("mutants", Status::Passed, mutants.summary()),
        _ => Check::new(
            "mutants",
            Status::Failed,
            format!("{}\n`judge generate --mutants` writes the missing cases", mutants.summary()),
        ),
    })
}

fn check_groups(
    Grouping { scheme, ungrouped, .. }: &Grouping,
    problem: &Problem,
    list: &mut Checklist,
) {
    list.notes.extend(ungrouped.clone());
    let point_mismatches = score::point_mismatches(scheme);
    match problem.package() {
        // Real packages state loose ranges, which problemtools allows.
        Some(_) if scheme.has_loose_bounds => list.notes.extend(point_mismatches),
        _ if !point_mismatches.is_empty() => {
            list.checks.push(Check::new("points", Status::Failed, point_mismatches.join("\n")))
        }
        Some(_) => {}
        None => {
            let sum =
                Points::from(scheme.listed_groups().filter_map(|group| group.most).sum::<f64>());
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
    let all = expectations
        .iter()
        .zip(programs)
        .filter(|(expectation, _)| expectation.program.hints.prefers_pypy);
    let used: BTreeSet<&str> = all.filter_map(|(_, built)| built.as_ref().ok()?.python()).collect();
    let advice =
        if used.contains("pypy3") { "" } else { "; with pypy3 installed, they may be faster" };
    let used = Vec::from_iter(used).join(" or ");
    (!used.is_empty()).then(|| format!("the Python submissions run with {used}{advice}"))
}
