//! Grades one solution: once, in shards that are merged later, or after every edit.

mod last_failures;
mod merge;
mod selection;
mod watch;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use last_failures::LastFailures;
pub(crate) use merge::{merge, replay};
pub(crate) use selection::Selection;
pub(crate) use watch::WatchStep;

use crate::base::units::millis;
use crate::base::{Event, Listener, Result, Run, Setup};
use crate::commands::open;
use crate::exec::Cancel;
use crate::grade::Plan;
use crate::grade::grader::{self, Grader};
use crate::grade::pool::Pool;
use crate::grade::score;
use crate::load::{Grouping, Policy, Request, Rulebook};

pub(crate) struct Grading<'a> {
    pub request: Request,
    pub selection: Selection,
    pub plan: Plan,
    /// Gives the command that grades one case again, as in [`Setup::rerun`].
    pub rerun: &'a dyn Fn(&Choices) -> [String; 2],
}

/// What the judge chose by itself, and what a command must state to get the same for one case.
#[derive(Default)]
pub(crate) struct Choices {
    pub time_limit: Option<Duration>,
    pub settings_file: Option<PathBuf>,
}

impl Grading<'_> {
    /// Whatever goes wrong is part of the result.
    pub(crate) fn run(&self, cancel: &Cancel, listener: Listener) -> Run {
        let started = Instant::now();
        let run = self.try_run(cancel, listener).unwrap_or_else(|error| Run::failed(&error));
        listener(Event::Idle);
        Run { wall_ms: millis(started.elapsed()), interrupted: cancel.is_set(), ..run }
    }

    fn try_run(&self, cancel: &Cancel, listener: Listener) -> Result<Run> {
        let problem = open(&self.request, Policy::Grade, listener)?;
        let all_cases = problem.cases(listener)?;
        let (cases, shard) = self.selection.select(&all_cases, &problem)?;
        let solution = problem.solution()?;
        let grouping = problem.shown_grouping(&all_cases)?;
        let scheme = grouping.as_ref().map(|own| &own.scheme);
        let pool = &mut Pool::new(self.request.jobs, cancel);
        let grader = Grader::new(&problem, &all_cases, pool, listener)
            .and_then(|grader| grader.with_scheme(scheme).with_inferred_limit(pool));
        let rulebook = grader.as_ref().map_or(Rulebook::new(&problem), |grader| grader.rulebook);
        let setup = problem.setup(rulebook)?;
        listener(Event::Started(&setup));
        problem.tell_choices(listener);
        let run = match &grader {
            Ok(grader) => grader.grade(&solution, &cases, self.plan, pool),
            Err(error) => grader::unjudged(&cases, rulebook, error, pool),
        };
        if run.error.is_none() {
            LastFailures::of(&problem.folder).record(&cases, &run.cases);
        }
        // The settings apply to all paths, but a case elsewhere wouldn't find them again.
        let is_elsewhere = problem.paths.iter().any(|path| !path.starts_with(&problem.folder));
        let choices = Choices {
            time_limit: rulebook.time_limit,
            settings_file: problem.file.clone().filter(|_| is_elsewhere),
        };
        let setup = Setup { rerun: (self.rerun)(&choices), ..setup };
        let no_cases = "this shard has no cases; use no more shards than there are cases";
        let error = run.error.or_else(|| cases.is_empty().then(|| no_cases.into()));
        let inferences = [&problem.inferences[..], &run.inferences].concat();
        let run = Run { setup, shard, error, inferences, ..run };
        Ok(match &grouping {
            Some(grouping) => with_score(run, grouping, all_cases.len()),
            None => run,
        })
    }
}

/// Only the whole suite has a score. A shard takes the scheme along, for `merge`.
fn with_score(
    mut run: Run,
    Grouping { scheme, covers_all, ungrouped }: &Grouping,
    cases: usize,
) -> Run {
    if !covers_all || run.shard.as_ref().map_or(run.cases.len(), |shard| shard.cases) < cases {
        return run;
    }
    run.notes.extend(ungrouped.clone().into_iter().chain(score::misfits(scheme)));
    match &mut run.shard {
        Some(shard) if shard.count > 1 => {
            shard.scheme = Some(scheme.clone());
            run
        }
        _ => score::scored(scheme, run),
    }
}
