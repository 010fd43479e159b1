//! Writes the suite that the settings ask for, and keeps it up to date. `cli` calls it for `judge generate`.
//!
//! `plan` lists the cases, `record` says which are out of date and whose they are, and `make` makes
//! them. Then `survivors` searches for a case against each wrong solution that passes all the same, and
//! `strengthen` does so for the reference's mutants.

mod declared;
mod folder;
mod make;
mod plan;
mod record;
mod strengthen;
mod survivors;
mod varied;

use std::collections::{BTreeMap, HashSet};

use folder::CaseFolder;
pub(crate) use folder::Change;
use make::{Made, Maker};
use plan::{Planned, Planner, Source};
use record::{Owner, Record};

use crate::base::text::count;
use crate::base::{Error, Event, FORMAT_VERSION, Generated, Listener, Result, Verdict, files};
use crate::commands::stress::Doubts;
use crate::commands::{mutants, open};
use crate::exec::Cancel;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::load::cases::Case;
use crate::load::{CaseRequest, Expectation, Policy, Problem, Request};

/// `changed` is called with the name of each case that is written or removed.
pub(crate) fn generate(
    request: &Request,
    uses_mutants: bool,
    changed: &dyn Fn(Change, &str),
    listener: Listener,
) -> Result<Generated> {
    let problem = open(request, Policy::Generate, listener)?;
    problem.refuse_packages()?;
    if uses_mutants {
        mutants::refuse_unjudgeable(&problem)?;
    }
    let (orders, known) = (problem.orders()?, problem.expectations()?);
    if let Some(missing) =
        problem.paths.first().filter(|path| !request.paths.is_empty() && !path.exists())
    {
        return Err(Error::new("there is no such folder", "name the one that has judge.toml")
            .at(missing)
            .with_missing_path(missing));
    }
    let folder = problem.cases_folder();
    let mut suite = CaseFolder {
        record: Record::read(&folder)?,
        folder,
        changed,
        done: Generated { version: FORMAT_VERSION, ..Generated::default() },
    };
    let pool = &mut Pool::new(request.jobs, &Cancel::default());
    let result = update(&problem, &orders, &known, &mut suite, pool, listener).and_then(|()| {
        let search = survivors::Search { problem: &problem, orders: &orders, listener };
        let result = search.catch_all(&known, uses_mutants, &mut suite, pool);
        match pool.is_cancelled() {
            true => Err(Error::new(
                "interrupted; the cases that were written stay",
                "run it again to go on",
            )),
            false => result,
        }
    });
    listener(Event::Idle);
    // Whatever was written before an error must still be known as the judge's own.
    suite.record.write()?;
    result?;
    // A group that has got no case is an error here too.
    let cases = suite.cases()?;
    problem.scheme(&Vec::from_iter(cases.iter().map(|case| case.name.as_str())))?;
    Ok(suite.done)
}

/// Writes nothing unless every case could be made.
fn update(
    problem: &Problem,
    orders: &[CaseRequest],
    known: &[Expectation],
    suite: &mut CaseFolder,
    pool: &mut Pool,
    listener: Listener,
) -> Result<()> {
    let existing = suite.cases()?;
    let mut grader = Grader::new(problem, &existing, pool, listener)?;
    let users_own: Vec<_> = existing
        .iter()
        .filter(|case| !suite.record.cases.contains_key(&case.name))
        .cloned()
        .collect();
    crate::grade::learn_layout(&mut grader.jury.schema, &users_own);
    let planner = Planner::new(&grader);
    let (plan, answers) = (planner.plan(orders, known, &suite.record)?, planner.reference());
    let (mut due, mut wanted) = (Vec::new(), HashSet::new());
    for planned in &plan {
        match state(planned, &answers, &suite.record) {
            State::Unwanted => continue,
            State::Current => suite.keep(&planned.case.name),
            State::Theirs(owner) => suite.leave(&planned.case.name, owner),
            State::Due { keeps_input } => due.push((planned, keeps_input)),
        }
        wanted.insert(planned.case.name.as_str());
    }
    let made = if due.is_empty() {
        Vec::new()
    } else {
        make_all(&due, &existing, &grader, pool, listener)?
    };
    grader.check_case_files()?;
    refuse_empty_folders(&plan, &due, &made)?;
    let new = due
        .iter()
        .zip(&made)
        .filter_map(|((planned, _), made)| made.digests().map(|both| (&*planned.case.name, both)));
    suite.record.announce(new)?;
    for ((planned, _), made) in due.iter().zip(made) {
        let earlier = plan.iter().take_while(|other| other.case.name != planned.case.name);
        let folder = planned.declared_folder();
        let alike =
            earlier.filter(|planned| folder.is_some() && planned.declared_folder() == folder);
        let alike: Vec<&str> = alike.map(|planned| planned.case.name.as_str()).collect();
        suite.put(planned, &answers, made, &alike)?;
    }
    suite.remove_all_but(&wanted)
}

/// A broken validator rejects every input, which must not pass for a suite without cases.
fn refuse_empty_folders(plan: &[Planned], due: &[(&Planned, bool)], made: &[Made]) -> Result<()> {
    let mut unmade: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for ((planned, _), made) in due.iter().zip(made) {
        if let (Some(folder), Made::Nothing(reason)) = (planned.declared_folder(), made) {
            unmade.entry(folder).or_default().push(reason);
        }
    }
    let asked =
        |folder| plan.iter().filter(|planned| planned.declared_folder() == Some(folder)).count();
    let Some((folder, reasons)) =
        unmade.iter().find(|(folder, reasons)| reasons.len() == asked(folder))
    else {
        return Ok(());
    };
    let next_step =
        "nothing was written: correct the declaration or the validator, or use a generator";
    Err(Error::new(format!("no case of `{folder}` could be made: {}", reasons[0]), next_step))
}

enum State {
    Current,
    Due {
        keeps_input: bool,
    },
    Theirs(Owner),
    /// The name is reserved for a case that catches a wrong solution, and no search has made that
    /// case.
    Unwanted,
}

fn state(Planned { case, source, recipe }: &Planned, answers: &str, record: &Record) -> State {
    let (old, is_catch) = (record.cases.get(&case.name), matches!(source, Source::Catch));
    let entry = old.filter(|entry| entry.recipe == *recipe);
    // A search may not find its input again, so that stays for as long as it is valid.
    let has_input = if is_catch { old } else { entry }.is_some_and(|entry| entry.files.is_some())
        && case.input.exists();
    match (record.owner(case), entry) {
        (Owner::Judge, _) if is_catch && !has_input => State::Unwanted,
        (Owner::Judge, Some(entry)) if entry.files.is_none() => State::Current,
        (Owner::Judge, Some(entry))
            if has_input && entry.reference == answers && case.expected.exists() =>
        {
            State::Current
        }
        (Owner::Judge, _) => State::Due { keeps_input: has_input },
        (owner, _) => State::Theirs(owner),
    }
}

fn make_all(
    due: &[(&Planned, bool)],
    existing: &[Case],
    grader: &Grader,
    pool: &mut Pool,
    listener: Listener,
) -> Result<Vec<Made>> {
    let specs = due.iter().filter_map(|(planned, keeps_input)| match &planned.source {
        Source::Generator(spec, _) if !keeps_input => Some(spec),
        _ => None,
    });
    let (reference, generators) = (&grader.reference(pool)?, &grader.generators(specs, pool)?);
    let doubts = &Doubts::new(grader.problem, &grader.jury, false);
    if due.iter().any(|(planned, keeps_input)| planned.declared_folder().is_some() && !keeps_input)
    {
        doubts.sure_inputs(&grader.jury.schema)?;
    }
    let maker = Maker { grader, reference, generators, doubts };
    listener(Event::Step(&format!("making {}", count(due.len(), "case"))));
    listener(Event::Counting(due.len()));
    let made = pool.map(due.len(), |turn| {
        let (planned, keeps_input) = due[turn.index];
        let made = maker.make(planned, keeps_input, turn.runner);
        listener(Event::Progress(Verdict::Ac));
        made.map_err(|error| error.making(&planned.case.name))
    });
    listener(Event::Idle);
    if pool.is_cancelled() {
        return Err(Error::interrupted());
    }
    let made = made?;
    let answers =
        made.iter().filter_map(Made::files).map(|[_, (answer, _)]| files::open(answer, u64::MAX));
    grader.refuse_silent_reference(reference, answers, existing, pool.runner())?;
    Ok(made)
}
