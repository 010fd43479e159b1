//! Grades many problems side by side. A problem's cases spread over the threads that the others leave idle.

use std::sync::{Mutex, PoisonError};

use super::Grading;
use crate::base::{
    DetailBudget, Error, Event, Listener, ProblemRun, Result, Run, Runs, Shard, Status, Verdict,
    digest, text,
};
use crate::commands::{open, shards};
use crate::exec::Cancel;
use crate::grade::Until;
use crate::grade::pool::Pool;
use crate::load::Policy;
use crate::load::repository::{Repository, Target};

impl Grading<'_> {
    /// `known` gives the result of a problem that needn't be graded again.
    pub(super) fn run_many(
        &self,
        Repository { mut targets, unsolved }: Repository,
        known: &(dyn Fn(&Target) -> Option<Run> + Sync),
        cancel: &Cancel,
        listener: Listener,
    ) -> Result<Runs> {
        let pool = &mut Pool::new(self.request.jobs, cancel);
        let mut notes = self.leave_out_unchanged(&mut targets)?;
        let is_all_unchanged = targets.is_empty();
        let shard = self.choose(&mut targets, pool)?;
        if targets.is_empty() && !is_all_unchanged && shard.is_none() {
            return Err(super::selection::no_failures());
        }
        if !unsolved.is_empty() {
            let paths = Vec::from_iter(unsolved.iter().map(|path| text::path(path))).join(", ");
            notes.push(format!(
                "not graded, with no solution in a known language: {}",
                text::brief(paths, 500)
            ));
        }

        listener(Event::Counting(targets.len()));
        let (nest, spare) = (pool.for_nested_work(), Mutex::new(Vec::new()));
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let grade = |target: &Target| {
            // The helper processes of a pool serve one problem after another.
            let mut nested = spare().pop().unwrap_or_else(|| nest.pool());
            let listener = |event: Event| {
                if let Event::Warning(what) = event {
                    listener(Event::Warning(&format!("{}: {what}", target.path())));
                }
            };
            let run = match &target.request {
                Ok(request) => self.run_one(request, Some(target), &mut nested, &listener),
                Err(error) => Run::failed(error),
            };
            spare().push(nested);
            run
        };
        let of = |target: &Target, run| ProblemRun {
            path: target.path(),
            solution: target.solution.clone(),
            run,
        };
        let (mut problems, mut budget) = (Vec::new(), DetailBudget::default());
        let work = |turn: &mut crate::grade::pool::Turn| {
            let target = &targets[turn.index];
            let run = known(target).unwrap_or_else(|| grade(target));
            let has_passed = run.status() == Status::Passed;
            if !has_passed && matches!(self.plan.until, Until::Failure) {
                turn.make_last();
            }
            listener(Event::Progress(if has_passed { Verdict::Ac } else { Verdict::Wa }));
            Ok(of(target, run))
        };
        pool.each(targets.len(), work, |mut run| {
            run.run.cases.iter_mut().for_each(|case| budget.charge(case));
            listener(Event::Problem(&run, targets.len()));
            problems.push(run);
        })?;
        problems.extend(
            targets[problems.len()..].iter().map(|target| of(target, Run::new(Vec::new()))),
        );
        Ok(Runs { notes, shard, ..Runs::new(problems) })
    }

    /// Keeps the problems in which the filters or `--failed` choose a case, and then this shard's part of them.
    fn choose(&self, targets: &mut Vec<Target>, pool: &mut Pool) -> Result<Option<Shard>> {
        let selection = &self.selection;
        if selection.filters.is_empty() && !selection.only_failed && selection.shard.is_none() {
            return Ok(None);
        }
        let survey = |target: &Target| {
            let problem =
                open(target.request.as_ref().map_err(Error::clone)?, Policy::Grade, &|_| {})?;
            let all = problem.cases(&|_| {})?;
            let matching = Vec::from_iter(selection.filters.iter().map(|filter| {
                all.iter().any(|case| super::selection::matches(filter, case, Some(target)))
            }));
            let cases = selection.keep(&all, &problem, Some(target));
            let suite = selection.shard.map(|_| shards::fingerprint(&cases, &problem, &()));
            Ok::<_, Error>((matching, !cases.is_empty(), suite))
        };
        let surveys = pool.map(targets.len(), |turn| Ok(survey(&targets[turn.index]).ok()))?;
        if surveys.len() < targets.len() {
            return Err(Error::interrupted());
        }
        for (at, filter) in selection.filters.iter().enumerate() {
            if !surveys.iter().flatten().any(|(matching, ..)| matching[at]) {
                let cause = format!("the filter `{filter}` matches no case of any problem");
                return Err(Error::new(
                    cause,
                    "give a case's name, or a problem's path; `*` stands for any text",
                ));
            }
        }
        let mut suites = Vec::new();
        let mut surveys = surveys.into_iter();
        targets.retain(|target| {
            // A problem that can't be loaded might have had such a case.
            let (_, is_chosen, suite) =
                surveys.next().flatten().unwrap_or((Vec::new(), true, None));
            suites.extend(is_chosen.then(|| (target.path(), target.solution.clone(), suite)));
            is_chosen
        });
        let Some((index, count)) = selection.shard else { return Ok(None) };
        let shard = Shard {
            index,
            count,
            cases: targets.len(),
            suite: digest(&suites).to_hex()[..32].into(),
            scheme: None,
        };
        *targets = std::mem::take(targets).into_iter().skip(index - 1).step_by(count).collect();
        Ok(Some(shard))
    }
}
