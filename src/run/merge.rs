//! Joins the JSON reports of shards into the result that one run would have given.

use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{
    DetailBudget, Error, Event, FORMAT_VERSION, Listener, Result, Run, Shard, text,
};
use crate::score::{self, Stopping, Stops};

const LARGEST_REPORT: u64 = 1 << 30;

pub(crate) fn merge(paths: &[PathBuf]) -> Run {
    let reports = paths.iter().map(|path| Ok((path.as_path(), read(path)?))).collect::<Result<_>>();
    reports.and_then(join).unwrap_or_else(|error| Run::failed(&error))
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

fn read(path: &Path) -> Result<Run> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = files::clean_bytes(files::read(path, LARGEST_REPORT)?)?;
    let refuse = |error: serde_json::Error| {
        Error::new(format!("not a run's JSON report: {error}"), "write one with --report FILE.json")
            .at(path)
    };
    let Versioned { version } = serde_json::from_slice(&bytes).map_err(refuse)?;
    if version != FORMAT_VERSION {
        return Err(Error::new(
            format!("the report has format version {version}, not {FORMAT_VERSION}"),
            "use the judge that wrote it",
        )
        .at(path));
    }
    let run: Run = serde_json::from_slice(&bytes).map_err(refuse)?;
    let own_share = run.shard.as_ref().map_or(Some(run.summary.total), |shard| {
        (1..=shard.count)
            .contains(&shard.index)
            .then(|| shard.cases.saturating_sub(shard.index - 1).div_ceil(shard.count))
    });
    let cause = match &run.error {
        Some(error) => format!("that run failed: {}", text::first_line(error)),
        None if run.interrupted => "that run was interrupted".into(),
        None if own_share != Some(run.cases.len())
            || crate::model::Summary::of(run.cases.iter().map(|case| case.verdict))
                != run.summary =>
        {
            "the report's cases don't match its counts".into()
        }
        None => return Ok(run),
    };
    Err(Error::new(cause, "run it again").at(path))
}

fn join(mut reports: Vec<(&Path, Run)>) -> Result<Run> {
    let whole = |run: &Run| Shard {
        index: 1,
        count: 1,
        cases: run.cases.len(),
        suite: String::new(),
        scheme: None,
    };
    let shard_of = |run: &Run| run.shard.clone().unwrap_or_else(|| whole(run));
    let first = shard_of(&reports[0].1);
    if let Some((path, _)) = reports.iter().find(|(_, run)| {
        Shard { index: first.index, ..shard_of(run) } != first
            || run.setup.limits != reports[0].1.setup.limits
    }) {
        let cause = format!(
            "not a shard of the same run as {}: the cases, rules, solution or number of shards differ",
            text::path(reports[0].0)
        );
        return Err(
            Error::new(cause, "run all shards from one commit, with the same flags, and with -t if the time limit is inferred").at(path)
        );
    }
    reports.sort_by_key(|(_, run)| shard_of(run).index);
    let indices: Vec<usize> = reports.iter().map(|(_, run)| shard_of(run).index).collect();
    if let Some(at) = indices.windows(2).position(|pair| pair[0] == pair[1]) {
        let cause = format!(
            "shard {}/{} is repeated: {} has it too",
            indices[at],
            first.count,
            text::path(reports[at].0)
        );
        return Err(Error::new(cause, "give each shard once").at(reports[at + 1].0));
    }
    if let Some(missing) = (1..=first.count).find(|index| indices.binary_search(index).is_err()) {
        return Err(Error::new(
            format!("shard {missing}/{} is missing", first.count),
            "give the reports of all shards",
        ));
    }

    let mut runs: Vec<Run> = reports.into_iter().map(|(_, run)| run).collect();
    let mut shares: Vec<_> =
        runs.iter_mut().map(|run| std::mem::take(&mut run.cases).into_iter()).collect();
    let mut stops = first
        .scheme
        .as_ref()
        .map(|scheme| Stops::new(scheme, Stopping::AsStated))
        .unwrap_or_default();
    let in_order = (0..first.cases).filter_map(|position| shares[position % first.count].next());
    let mut cases: Vec<_> = in_order.map(|case| stops.apply(case)).collect();
    let mut budget = DetailBudget::default();
    cases.iter_mut().for_each(|case| budget.charge(case));
    let run = Run {
        score: runs[0].score.clone(),
        notes: runs[0].notes.clone(),
        wall_ms: runs.iter().map(|run| run.wall_ms).fold(0.0, f64::max),
        build_error: runs.iter().find_map(|run| run.build_error.clone()),
        setup: runs.swap_remove(0).setup,
        ..Run::new(cases)
    };
    Ok(first.scheme.iter().fold(run, |run, scheme| score::scored(scheme, run)))
}
