//! One whole search: from the user's request to its report.
//!
//! If its first round finds nothing, a C or C++ solution gets a round with sanitizers. A drafted
//! declaration gets a round without the guesses that its statement doesn't support.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::round::{Budget, Goal, Outcome, Session};
use super::trial::Answers;
use super::{Numbers, Progress, doubts};
use crate::base::units::{millis, show_bytes};
use crate::base::{
    CaseResult, DraftSummary, Error, Event, FORMAT_VERSION, Listener, Result, RunTime,
    StressFailure, StressReport, Verdict,
};
use crate::commands::open;
use crate::exec::Cancel;
use crate::grade::Plan;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::load::cases::Case;
use crate::load::{Policy, Problem, Request, Rulebook};
use crate::toolchain::{BuildFailure, Program};

pub(super) const USUAL_DURATION: Duration = Duration::from_secs(10);
/// A build with sanitizers starts slowly, so only the first inputs run in it.
const MOST_CHECKED_RUNS: u64 = 300;

/// The slowest passing run for each small range of sizes, among fresh runs and among warm ones.
type Times = Mutex<BTreeMap<(bool, u32), RunTime>>;

pub(crate) fn stress(request: &Request, goal: Goal, listener: Listener) -> Result<StressReport> {
    let problem = open(request, Policy::Search, listener)?;
    search(&problem, request, goal, &mut Pool::new(request.jobs, &Cancel::default()), listener)
}

/// Every program runs through `pool`.
pub(super) fn search(
    problem: &Problem,
    request: &Request,
    goal: Goal,
    pool: &mut Pool,
    listener: Listener,
) -> Result<StressReport> {
    if problem.programs.generator.is_none() && problem.interface.schema.inputs.is_empty() {
        let next_step = "declare them with [[input]] in judge.toml, or pass --generator FILE";
        return Err(Error::new("nothing to make inputs from", next_step));
    }
    if goal.saves {
        problem.refuse_packages()?;
    }
    let cases = problem.cases_if_any(!request.paths.is_empty(), listener)?;
    if let Some(path) = cases.iter().find_map(|case| case.extras().arguments.as_deref()) {
        let cause = "a search makes no command-line arguments, and this case has some";
        return Err(Error::new(cause, "search with cases that use only stdin").at(path));
    }
    let spec = problem.solution()?;
    listener(Event::Started(&problem.setup(Rulebook::new(problem))?));
    problem.report_inferences(listener);
    let mut grader = Grader::new(problem, &cases, pool, listener)?
        .with_inferred_limit(pool)?
        .with_layout_of_cases();
    let generator = grader.generator(pool)?;
    let needs_reference = goal.checks_answers
        && (problem.programs.reference.is_some() || !grader.jury.has_own_judge());
    if needs_reference && problem.programs.reference.is_none() {
        let next_step = "pass --reference FILE, or set `reference` in judge.toml; without a second solution, --no-reference looks for crashes and passed limits";
        return Err(Error::new("no reference solution", next_step));
    }
    let reference = needs_reference.then(|| grader.reference(pool)).transpose()?;
    if let Some(reference) = reference.as_ref().filter(|_| problem.is_statement()) {
        try_on_examples(reference, &cases, &grader, pool)?;
    }
    let blank = StressReport {
        version: FORMAT_VERSION,
        seed: goal.seed,
        solution: spec.label(),
        inferences: problem.inferences.clone(),
        is_verbose: goal.verbose,
        ..StressReport::default()
    };
    let solution = match grader.solution(&spec, pool) {
        Ok(solution) => solution,
        Err(BuildFailure::Rejected(rejection)) => {
            let failure = Some(StressFailure {
                verdict: Verdict::Ce,
                sure: true,
                message: rejection.to_string(),
                ..StressFailure::default()
            });
            return Ok(StressReport { failure, ..blank });
        }
        Err(other) => return Err(other.into_error("solution", &spec)),
    };

    let answers = match &reference {
        Some(reference) => Answers::Reference(reference),
        None if goal.checks_answers => Answers::OwnJudge,
        None => Answers::Nothing,
    };
    let (started, times) = (Instant::now(), Times::default());
    let session = Session {
        generator: generator.as_ref(),
        answers,
        numbers: Numbers::of(problem, Some(&spec)),
        goal,
        listener,
        progress: &|progress| tell(progress, started, &times, listener),
    };
    let is_from_statement = generator.is_none() && !grader.jury.has_validator();
    let wider = doubts::without_unsupported_guesses(problem, &grader.jury.schema)
        .filter(|_| is_from_statement);
    let can_be_checked = !solution.is_sanitized && problem.builder.has_sanitizers(&spec);
    let whole = Budget {
        runs: goal.most_runs,
        duration: goal.duration.or(goal.most_runs.is_none().then_some(USUAL_DURATION)),
    };
    let for_wider = whole.part(wider.is_some());
    let for_checks = Budget { runs: Some(0), ..whole.part(can_be_checked) };

    let first_budget = whole.less(for_wider).less(for_checks);
    let mut outcome = session.round(&grader, &solution, Some(&cases), first_budget, pool)?;
    let goes_on =
        |outcome: &Outcome, pool: &Pool| outcome.failure.is_none() && !pool.is_cancelled();
    if can_be_checked && goes_on(&outcome, pool) {
        let mut spec = spec.clone();
        spec.hints.debug = true;
        if let Some(checked) =
            grader.solution(&spec, pool).ok().filter(|program| program.note.is_none())
        {
            let runs = Some(MOST_CHECKED_RUNS.min(outcome.tally.runs()));
            let Outcome { tally, failure, .. } =
                session.round(&grader, &checked, None, Budget { runs, ..for_checks }, pool)?;
            outcome.tally.with_checks = tally.runs();
            outcome.failure = failure.map(|failure| StressFailure {
                message: format!("{} (with the run-time checks of --debug)", failure.message),
                ..failure
            });
        }
    }
    if let Some(wider) = wider.filter(|_| goes_on(&outcome, pool)) {
        grader.jury.schema = wider;
        let Outcome { tally, failure, .. } =
            session.round(&grader, &solution, None, for_wider, pool)?;
        outcome.tally.add_wider(tally);
        outcome.failure = failure;
    }
    let Outcome { tally, failure, slowest, inferences, last_run } = outcome;
    Ok(StressReport {
        runs: tally.runs(),
        answers_checked: goal.checks_answers && tally.differed == 0,
        tried: tally,
        wall_ms: millis(started.elapsed()),
        interrupted: pool.is_cancelled(),
        slowest: slowest.filter(|_| failure.is_none()),
        failure,
        drafted: problem.interface.drafted.as_ref().map(DraftSummary::of),
        inferences: [blank.inferences.clone(), inferences].concat(),
        times: one_curve(&times).into_iter().chain(last_run).collect(),
        limit_ms: millis(grader.rulebook.rules().limits.time),
        ..blank
    })
}

/// A reference for a statement comes from elsewhere, and may be wrong or answer another problem.
fn try_on_examples(
    reference: &Program,
    cases: &[Case],
    grader: &Grader,
    pool: &mut Pool,
) -> Result<()> {
    let results = grader.batch(reference, cases, Plan::default()).run(pool, &|_| {})?;
    match results
        .into_iter()
        .find(|result| matches!(result.verdict, Verdict::Wa | Verdict::Re | Verdict::Ce))
    {
        Some(CaseResult { name, message, .. }) => Err(Error::new(
            format!("the reference fails {name}: {}", message.unwrap_or_default()),
            "use one that passes the statement's examples",
        )),
        None => Ok(()),
    }
}

/// A fresh run takes longer by the runtime's start, so those are shown only beyond the warm ones.
pub(super) fn one_curve(times: &Times) -> Vec<RunTime> {
    let times = times.lock().unwrap_or_else(PoisonError::into_inner);
    let last_warm = times.keys().next_back().filter(|(is_warm, _)| *is_warm).map(|pair| pair.1);
    let shown = times.iter().filter(|((is_warm, size), _)| *is_warm || Some(*size) > last_warm);
    let mut shown = Vec::from_iter(shown.map(|(_, run)| *run));
    shown.sort_by_key(|run| run.bytes);
    shown
}

fn tell(progress: Progress, started: Instant, times: &Times, listener: Listener) {
    let activity = match progress {
        Progress::Searching { runs } => {
            format!("{runs} runs, {:.0} a second", runs as f64 / started.elapsed().as_secs_f64())
        }
        Progress::Shrinking { bytes } => {
            format!("found a failure; shrinking it, now {}", show_bytes(bytes))
        }
        Progress::Timing { bytes } => {
            format!("found a timeout; measuring how the time grows, now at {}", show_bytes(bytes))
        }
        Progress::Passed { bytes, time, is_warm } => {
            let run = RunTime { bytes, cpu_ms: millis(time), verdict: Verdict::Ac };
            let mut times = times.lock().unwrap_or_else(PoisonError::into_inner);
            let known =
                times.entry((is_warm, ((bytes.max(1) as f64).log2() * 6.0) as u32)).or_insert(run);
            if known.cpu_ms < run.cpu_ms {
                *known = run;
            }
            return;
        }
        Progress::Warning(warning) => return listener(Event::Warning(&warning)),
    };
    listener(Event::Activity(&activity));
}
