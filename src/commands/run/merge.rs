//! Joins the JSON reports of shards into the result that one run would have given.

use std::path::PathBuf;

use crate::base::{Baseline, DetailBudget, Event, Graded, Listener, Run, Runs, Shard, Summary};
use crate::commands::shards::{self, Kind, Report};
use crate::grade::score::{self, Stopping, Stops};

impl Report for Run {
    const NAME: &str = "run";

    fn shard(&self) -> Option<&Shard> {
        self.shard.as_ref()
    }

    fn len(&self) -> usize {
        self.cases.len()
    }

    fn adds_up(&self) -> bool {
        Summary::of_cases(self.cases.iter()) == self.summary
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.setup.limits == other.setup.limits
    }
}

impl Report for Runs {
    const NAME: &str = "run";

    fn shard(&self) -> Option<&Shard> {
        self.shard.as_ref()
    }

    fn len(&self) -> usize {
        self.problems.len()
    }

    fn adds_up(&self) -> bool {
        Summary::of_cases(self.problems.iter().flat_map(|run| &run.run.cases)) == self.summary
            && self.problems.iter().all(|run| run.run.adds_up())
    }
}

pub(crate) fn merge(paths: &[PathBuf]) -> Graded {
    let merged = match shards::kind_of(paths) {
        Kind::Problems => shards::read_all(paths).map(|all| join_many(all).into()),
        _ => shards::read_all(paths).map(|all| join(all).into()),
    };
    merged.unwrap_or_else(|error| Run::failed(&error).into())
}

/// Sends the events of a finished run, as if it took place now.
pub(crate) fn replay(graded: &Graded, listener: Listener) {
    match graded {
        Graded::Many(runs) => {
            runs.problems.iter().for_each(|run| listener(Event::Problem(run, runs.problems.len())))
        }
        Graded::One(run) if run.error.is_some() => {}
        Graded::One(run) => {
            listener(Event::Started(&run.setup));
            listener(Event::Listing(
                &run.cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>(),
            ));
            run.cases.iter().for_each(|case| listener(Event::Case(case)));
        }
    }
    listener(Event::Idle);
}

fn join_many(all: Vec<Runs>) -> Runs {
    let (notes, wall_ms) =
        (all[0].notes.clone(), all.iter().map(|runs| runs.wall_ms).fold(0.0, f64::max));
    let mut problems = shards::interleave(all.into_iter().map(|runs| runs.problems));
    let mut budget = DetailBudget::default();
    problems.iter_mut().flat_map(|run| &mut run.run.cases).for_each(|case| budget.charge(case));
    Runs { notes, wall_ms, ..Runs::new(problems) }
}

fn join(mut runs: Vec<Run>) -> Run {
    let scheme = runs[0].shard.as_ref().and_then(|shard| shard.scheme.clone());
    let mut stops =
        scheme.as_ref().map(|scheme| Stops::new(scheme, Stopping::AsStated)).unwrap_or_default();
    let in_order = shards::interleave(runs.iter_mut().map(|run| std::mem::take(&mut run.cases)));
    let mut cases: Vec<_> = in_order.into_iter().map(|case| stops.apply(case)).collect();
    let mut budget = DetailBudget::default();
    cases.iter_mut().for_each(|case| budget.charge(case));
    let run = Run {
        error: cases.is_empty().then(|| "the report has no cases; write it again".into()),
        score: runs[0].score.clone(),
        notes: runs[0].notes.clone(),
        inferences: runs[0].inferences.clone(),
        wall_ms: runs.iter().map(|run| run.wall_ms).fold(0.0, f64::max),
        baseline: runs.iter().filter_map(|run| run.baseline.clone()).reduce(|all, baseline| {
            Baseline {
                old_ms: all.old_ms + baseline.old_ms,
                new_ms: all.new_ms + baseline.new_ms,
                ..all
            }
        }),
        build_error: runs.iter().find_map(|run| run.build_error.clone()),
        setup: runs.swap_remove(0).setup,
        ..Run::new(cases)
    };
    scheme.iter().fold(run, |run, scheme| score::scored(scheme, run))
}
