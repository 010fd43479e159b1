//! Grades the solution of one problem or of many: once, in shards that are merged later, or after
//! every edit. `cli` calls this for plain `judge` and for `judge merge`.

mod baseline;
mod changed;
mod git;
mod last_failures;
mod many;
mod merge;
mod selection;
mod watch;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub(crate) use baseline::SpeedGate;
use git::Revision;
use last_failures::LastFailures;
pub(crate) use merge::{merge, replay};
pub(crate) use selection::Selection;
pub(crate) use watch::WatchStep;

use crate::base::units::millis;
use crate::base::{Event, Graded, Listener, Result, Run, Runs, Setup, Status, files, text};
use crate::commands::open;
use crate::exec::Cancel;
use crate::grade::Plan;
use crate::grade::grader::{self, Grader};
use crate::grade::pool::Pool;
use crate::grade::score;
use crate::load::repository::{self, Found, Target};
use crate::load::{Grouping, Policy, Request, Rulebook};

pub(crate) struct Grading<'a> {
    pub request: Request,
    pub selection: Selection,
    pub plan: Plan,
    pub speed_gate: Option<SpeedGate>,
    /// Gives the command that grades one case again, as in [`Setup::rerun`].
    pub rerun: &'a (dyn Fn(&Choices) -> [String; 2] + Sync),
}

/// What the judge chose by itself, and what a command must state to get the same for one case.
#[derive(Default)]
pub(crate) struct Choices {
    pub solution: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub settings_file: Option<PathBuf>,
}

impl Grading<'_> {
    /// Whatever goes wrong is part of the result.
    pub(crate) fn run(&self, cancel: &Cancel, listener: Listener) -> Graded {
        self.run_found(self.find(), &|_| None, cancel, listener)
    }

    fn find(&self) -> Result<Found> {
        repository::find(&self.request, &Policy::Grade, &self.selection.excluded)
    }

    fn start(&self) -> PathBuf {
        files::absolute(self.request.paths.first().map_or(Path::new("."), |path| path))
    }

    fn run_found(
        &self,
        found: Result<Found>,
        known: &(dyn Fn(&Target) -> Option<Run> + Sync),
        cancel: &Cancel,
        listener: Listener,
    ) -> Graded {
        let started = Instant::now();
        let graded = || {
            self.speed_gate.as_ref().map(|gate| gate.copy(&self.start())).transpose()?;
            let runs = match found? {
                Found::Many(repository) => self.run_many(repository, known, cancel, listener)?,
                Found::One(request) => {
                    let mut targets = Vec::from_iter(
                        self.selection.changed_since.as_ref().map(|_| Target::of_request(&request)),
                    );
                    let notes = self.leave_out_unchanged(&mut targets)?;
                    if notes.is_empty() {
                        return Ok(self
                            .run_one(&request, None, &mut Pool::new(request.jobs, cancel), listener)
                            .into());
                    }
                    Runs { notes, ..Runs::new(Vec::new()) }
                }
            };
            Ok(Runs { wall_ms: millis(started.elapsed()), interrupted: cancel.is_set(), ..runs }
                .into())
        };
        let graded = graded().unwrap_or_else(|error| {
            Run { interrupted: cancel.is_set(), ..Run::failed(&error) }.into()
        });
        listener(Event::Idle);
        graded
    }

    /// Gives a note if `--changed` leaves out any.
    fn leave_out_unchanged(&self, targets: &mut Vec<Target>) -> Result<Vec<String>> {
        let Some(name) = &self.selection.changed_since else { return Ok(Vec::new()) };
        let (revision, count) = (Revision::find(name, &self.start())?, targets.len());
        let mut affected = changed::affected(targets, &revision.changes()?).into_iter();
        let is_elsewhere = |target: &Target| {
            target.folder.canonicalize().is_ok_and(|real| !real.starts_with(&revision.top))
        };
        targets.retain(|target| affected.next() != Some(false) || is_elsewhere(target));
        Ok(Vec::from_iter(match count - targets.len() {
            0 => None,
            _ if targets.is_empty() => {
                Some(format!("no change since {name} affects any problem, so nothing was graded"))
            }
            left_out => Some(format!(
                "left out {} that no change since {name} affects",
                text::count(left_out, "solution")
            )),
        }))
    }

    fn run_one(
        &self,
        request: &Request,
        among_many: Option<&Target>,
        pool: &mut Pool,
        listener: Listener,
    ) -> Run {
        let started = Instant::now();
        let run = self
            .try_run(request, among_many, pool, listener)
            .unwrap_or_else(|error| Run::failed(&error));
        Run { wall_ms: millis(started.elapsed()), interrupted: pool.is_cancelled(), ..run }
    }

    fn try_run(
        &self,
        request: &Request,
        among_many: Option<&Target>,
        pool: &mut Pool,
        listener: Listener,
    ) -> Result<Run> {
        let problem = open(request, Policy::Grade, listener)?;
        let all_cases = problem.cases(listener)?;
        let (cases, shard) = self.selection.select(&all_cases, &problem, among_many)?;
        let solution = problem.solution()?;
        let grouping = problem.shown_grouping(&all_cases)?;
        let scheme = grouping.as_ref().map(|grouping| &grouping.scheme);
        let grader = Grader::new(&problem, &all_cases, pool, listener)
            .and_then(|grader| grader.with_scheme(scheme).with_inferred_limit(pool));
        let rulebook = grader.as_ref().map_or(Rulebook::new(&problem), |grader| grader.rulebook);
        let setup = problem.setup(rulebook)?;
        listener(Event::Started(&setup));
        problem.report_inferences(listener);
        let mut run = match &grader {
            Ok(grader) => grader.grade(&solution, &cases, self.plan, pool),
            Err(error) => grader::unjudged(&cases, rulebook, error, pool),
        };
        if run.error.is_none() || among_many.is_some() {
            LastFailures::of(&problem).record(&cases, &run.cases, among_many.is_some());
        }
        if let (Some(gate), Ok(grader), Status::Passed) = (&self.speed_gate, &grader, run.status())
        {
            listener(Event::Activity("timing it beside the baseline"));
            run.error = gate
                .compare(&mut run, &cases, request, grader, pool)
                .err()
                .map(|error| error.to_string());
        }
        // The settings apply to all paths, but a case elsewhere wouldn't find them again.
        let is_elsewhere = problem.paths.iter().any(|path| !path.starts_with(&problem.folder));

        let choices = Choices {
            solution: solution.path().filter(|_| problem.has_found_solution).map(PathBuf::from),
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
    run.notes.extend(ungrouped.clone().into_iter().chain(score::point_mismatches(scheme)));
    match &mut run.shard {
        Some(shard) if shard.count > 1 => {
            shard.scheme = Some(scheme.clone());
            run
        }
        _ => score::scored(scheme, run),
    }
}
