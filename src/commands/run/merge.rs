//! Joins the JSON reports of shards into the result that one run would have given.

use std::path::PathBuf;

use crate::base::{DetailBudget, Event, Listener, Run, Shard, Summary};
use crate::commands::shards::{self, Report};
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
        Summary::of(self.cases.iter().map(|case| case.verdict)) == self.summary
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.setup.limits == other.setup.limits
    }
}

pub(crate) fn merge(paths: &[PathBuf]) -> Run {
    shards::read_all(paths).map_or_else(|error| Run::failed(&error), join)
}

/// Tells of a finished run as if it took place now.
pub(crate) fn replay(run: &Run, listener: Listener) {
    if run.error.is_none() {
        listener(Event::Started(&run.setup));
        listener(Event::Listing(
            &run.cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>(),
        ));
        run.cases.iter().for_each(|case| listener(Event::Case(case)));
        listener(Event::Idle);
    }
}

fn join(mut runs: Vec<Run>) -> Run {
    let scheme = runs[0].shard.as_ref().and_then(|shard| shard.scheme.clone());
    let mut stops =
        scheme.as_ref().map(|own| Stops::new(own, Stopping::AsStated)).unwrap_or_default();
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
        build_error: runs.iter().find_map(|run| run.build_error.clone()),
        setup: runs.swap_remove(0).setup,
        ..Run::new(cases)
    };
    scheme.iter().fold(run, |run, scheme| score::scored(scheme, run))
}
