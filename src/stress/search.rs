//! The search: the existing cases, then new inputs in batches.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::corpus::{Corpus, LARGEST_KEPT};
use super::patience::Bulk;
use super::slowest::Slowest;
use super::sources::{existing, from_generator};
use super::supply::{Origin, Supplied, Supply};
use super::trial::{Answers, Find, Pass, Tried};
use super::{Progress, Stress, Tally, digest, rng_for};
use crate::engine::pool::{Pool, Turn};
use crate::exec::Runner;
use crate::files::Blob;
use crate::model::{Error, Result};
use crate::schema::Extreme;
use crate::suite::Case;

pub(super) const BATCH: u64 = 48;
/// With this many invalid inputs and no valid one, the search is hopeless.
const MOST_REJECTED: u64 = 5000;
/// With fewer valid ones than this, a search that lost most of its inputs has starved.
const ENOUGH_VALID: u64 = 100;

/// The largest inputs come after this many runs, and after a few small ones, whose faults are easier to read.
const RUNS_BEFORE_LARGEST: u64 = 14;
const FIRST_TEXTURES: [Extreme; 4] =
    [Extreme::Random, Extreme::Ascending, Extreme::Highest, Extreme::Descending];
const LATER_TEXTURES: [Extreme; 3] = [Extreme::Lowest, Extreme::Alternating, Extreme::Random];

const LEAST_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Search {
    pub tally: Tally,
    pub slowest: Slowest,
    started: Instant,
    cases_done: usize,
    pub next_index: u64,
    /// The textures of the largest inputs that are to be tried next, and the run at which more are due.
    largest_due: VecDeque<Extreme>,
    next_largest: u64,
    /// How many of them have been made, and how long they have taken.
    largest_done: u64,
    largest_time: Duration,
    corpus: Corpus,
    is_starving: bool,
    /// The `assume` that last rejected an input.
    broken_rule: Option<String>,
    /// Of the reference's first answer, and whether any generated input was checked.
    reference_time: Option<Duration>,
    has_checked: bool,
    inputs_seen: Seen,
    answers_seen: Seen,
}

#[derive(Clone, Copy)]
enum Task<'a> {
    Case(&'a Case),
    Largest(Extreme),
    Ordinary,
}

struct Step {
    supplied: Supplied,
    tried: Tried,
}

/// A set of hashes in fixed memory, which may take a new one for an old one.
struct Seen(Vec<bool>);

impl Seen {
    fn slot(&self, blob: &Blob) -> usize {
        digest(&blake3::hash(&blob.slice(0, 1 << 16).unwrap_or_default())) as usize % self.0.len()
    }

    fn insert(&mut self, blob: &Blob) -> bool {
        let slot = self.slot(blob);
        !std::mem::replace(&mut self.0[slot], true)
    }
}

impl Search {
    pub(super) fn new(stress: &Stress) -> Self {
        let [inputs_seen, answers_seen] = [1 << 18, 1 << 14].map(|slots| Seen(vec![false; slots]));
        let first_largest = RUNS_BEFORE_LARGEST.saturating_sub(stress.cases.len() as u64).max(4);
        Self {
            tally: Tally::default(),
            slowest: Slowest::default(),
            started: Instant::now(),
            cases_done: 0,
            next_index: 0,
            largest_due: VecDeque::new(),
            next_largest: if stress.generator.is_some() { u64::MAX } else { first_largest },
            largest_done: 0,
            largest_time: Duration::ZERO,
            corpus: Corpus::default(),
            is_starving: false,
            broken_rule: None,
            reference_time: None,
            has_checked: false,
            inputs_seen,
            answers_seen,
        }
    }

    pub(super) fn is_out_of_time(&self, stress: &Stress) -> bool {
        stress.duration.is_some_and(|duration| self.started.elapsed() >= duration)
    }

    pub(super) fn runs_left(&self, stress: &Stress) -> u64 {
        stress.most_runs.map_or(u64::MAX, |most| most.saturating_sub(self.tally.runs()))
    }

    fn made(&self) -> u64 {
        self.tally.runs() - self.tally.existing
    }

    /// Goes on from where the last call ended.
    pub(super) fn next_find(
        &mut self,
        stress: &mut Stress,
        pool: &mut Pool,
    ) -> Result<Option<Find>> {
        let mut cases: Vec<&Case> = stress.cases.iter().collect();
        cases
            .sort_by_cached_key(|case| case.file().metadata().map_or(0, |metadata| metadata.len()));
        while self.runs_left(stress) > 0
            && !pool.is_cancelled()
            && !(self.is_out_of_time(stress) && self.next_index > 0)
            && !self.is_hopeless()
        {
            let tasks = self.next_tasks(&cases[self.cases_done..], stress);
            stress.trial.rules.hash_seed = self.hash_seed(stress);
            let count = (tasks.len() as u64).min(self.runs_left(stress)) as usize;
            let began = Instant::now();
            let steps =
                pool.map(count, |turn| self.step(stress, tasks[turn.index], began, turn))?;
            if let Task::Largest(_) = tasks[0] {
                self.largest_time += began.elapsed();
            }
            for step in steps.into_iter().map_while(|step| step) {
                if let Some(find) = self.record(step, stress)? {
                    return Ok(Some(find));
                }
            }
            (stress.listener)(Progress::Searching { runs: self.tally.runs() });
        }
        if !pool.is_cancelled() {
            self.conclude(stress)?;
        }
        Ok(None)
    }

    /// A search that is bounded by its runs alone must end too.
    fn is_hopeless(&self) -> bool {
        self.tally.rejected >= MOST_REJECTED * (1 + self.made().min(ENOUGH_VALID) / 10)
            && self.tally.rejected > 100 * self.made()
    }

    fn next_tasks<'a>(&mut self, cases: &[&'a Case], stress: &Stress) -> Vec<Task<'a>> {
        if !cases.is_empty() {
            return cases.iter().take(BATCH as usize).map(|case| Task::Case(case)).collect();
        }
        if self.next_index >= self.next_largest {
            // Where the first ones were rejected, a guess may have been found since.
            let is_first = self.tally.largest == 0;
            self.largest_due.extend(if is_first { &FIRST_TEXTURES[..] } else { &LATER_TEXTURES });
            let is_waiting_for_a_guess = self.largest_done > 0 && is_first;
            self.next_largest =
                if is_waiting_for_a_guess { 2 } else { 8 } * self.next_index.max(BATCH);
        }
        if !self.largest_due.is_empty() && self.has_time_for_largest(Duration::ZERO, stress) {
            return self.largest_due.iter().map(|texture| Task::Largest(*texture)).collect();
        }
        let is_losing_most = self.tally.rejected >= 8 && self.tally.rejected > self.made();
        self.is_starving |= is_losing_most && stress.generator.is_none();
        // A generator's first batch is short too, so that the reference's speed is soon known.
        let count = match self.next_index {
            0 => self.next_largest.min(RUNS_BEFORE_LARGEST),
            index => BATCH - index % BATCH,
        };
        vec![Task::Ordinary; count as usize]
    }

    /// The largest inputs get a fifth of the search at once, and beyond that only as long as the others
    /// have had. `running` is the time of those that are under way.
    fn has_time_for_largest(&self, running: Duration, stress: &Stress) -> bool {
        let spent = self.largest_time + running;
        stress.duration.is_none_or(|duration| {
            spent <= duration / 5 + self.started.elapsed().saturating_sub(spent)
        })
    }

    /// A fault may show only in some orders of a set. Each change restarts Python, so they come ever more rarely.
    fn hash_seed(&self, stress: &Stress) -> Option<u32> {
        let era = match self.next_index / BATCH {
            batch @ ..4 => batch,
            batch => (2.0 * (batch as f64).log2()) as u64,
        };
        stress
            .trial
            .solution
            .may_depend_on_hash_seed()
            .then(|| rng_for(stress.seed, 5, era).u32(1..1_000_000))
    }

    /// `None` once time is up.
    fn step(
        &self,
        stress: &Stress,
        task: Task,
        began: Instant,
        turn: &mut Turn,
    ) -> Result<Option<Step>> {
        let (index, trial) = (self.next_index + turn.index as u64, &stress.trial);
        let step = match task {
            Task::Case(case) => {
                let (input, tried) = existing(stress, case, turn.runner)?;
                Some(Step { supplied: Supplied::of(Origin::Existing, Some(input)), tried })
            }
            Task::Largest(_)
                if turn.index > 0 && !self.has_time_for_largest(began.elapsed(), stress) =>
            {
                None
            }
            _ if index > 0 && self.is_out_of_time(stress) => None,
            _ => {
                let supplied = self.supply(stress, task, index, turn.runner)?;
                let tried = match &supplied.input {
                    Some(input) => trial.run(input, trial.start, turn.runner)?,
                    None if turn.runner.is_cancelled() => Tried::Cancelled,
                    None => Tried::Invalid,
                };
                Some(Step { supplied, tried })
            }
        };
        if !matches!(
            step,
            Some(Step {
                tried: Tried::Passed(Pass { reference_gave_up: false, .. }) | Tried::Invalid,
                ..
            })
        ) {
            turn.make_last();
        }
        Ok(step.filter(|step| !matches!(step.tried, Tried::Cancelled)))
    }

    fn supply(
        &self,
        stress: &Stress,
        task: Task,
        index: u64,
        runner: &mut Runner,
    ) -> Result<Supplied> {
        if stress.generator.is_some() {
            return Ok(Supplied::of(Origin::Generated, from_generator(stress, index, runner)?));
        }
        let (problem, rng) = (stress.trial.problem, &mut rng_for(stress.seed, 0, index));
        let supply = Supply {
            schema: &problem.schema,
            corpus: &self.corpus,
            is_starving: self.is_starving,
            has_validator: problem.has_validator(),
        };
        if let Task::Largest(texture) = task {
            let number = self.largest_done + index - self.next_index;
            return Ok(supply.largest(texture, &mut rng_for(stress.seed, 6, number)));
        }
        // Small inputs repeat often, and a repeat teaches nothing. One that can't be checked teaches little.
        let is_useful = |input: &crate::engine::Input| {
            !self.inputs_seen.0[self.inputs_seen.slot(&input.text)]
                && stress.trial.patience.covers(Bulk::of(input))
        };
        let mut supplied = supply.ordinary(index, rng)?;
        for _ in 0..3 {
            if supplied.input.as_ref().is_none_or(is_useful) {
                break;
            }
            supplied = supply.ordinary(index, rng)?;
        }
        Ok(supplied)
    }

    fn record(
        &mut self,
        Step { supplied, tried }: Step,
        stress: &mut Stress,
    ) -> Result<Option<Find>> {
        let Supplied { origin, input, guess, rejected, rule } = supplied;
        match origin {
            Origin::Existing => self.cases_done += 1,
            Origin::Largest => {
                self.largest_due.pop_front();
                self.largest_done += 1;
            }
            _ => self.next_index += 1,
        }
        self.tally.rejected += rejected;
        self.broken_rule = rule.or(self.broken_rule.take());
        if let Some(input) = &input {
            self.inputs_seen.insert(&input.text);
        }
        let (input, pass, find) = match (input, tried) {
            (_, Tried::Unjudged(error)) => return Err(error),
            (Some(input), Tried::Passed(pass)) => (input, Some(pass), None),
            (Some(input), Tried::Failed(find)) => (input, None, Some(*find)),
            _ => {
                self.tally.rejected += u64::from(rejected == 0);
                return Ok(None);
            }
        };
        *match origin {
            Origin::Existing => &mut self.tally.existing,
            Origin::Generated | Origin::Largest => &mut self.tally.generated,
            Origin::Mutated => &mut self.tally.mutated,
        } += 1;
        self.tally.largest += u64::from(origin == Origin::Largest);
        self.tally.largest_bytes = self.tally.largest_bytes.max(input.text.len());
        let Some(pass) = pass else { return Ok(find) };

        let is_new = pass.answer.as_ref().is_none_or(|answer| self.answers_seen.insert(answer));
        if !input.values.is_empty() && input.cells() <= LARGEST_KEPT {
            let draft = || stress.trial.problem.schema.draft(&input.values);
            if is_new || origin == Origin::Existing {
                self.corpus.keep_novel(draft(), &mut rng_for(stress.seed, 1, self.tally.runs()));
            }
            if self.is_starving {
                self.corpus.keep_valid(draft());
            }
        }
        guess.into_iter().for_each(|guess| self.corpus.keep_guess(guess, input.cells()));
        self.learn_of_the_reference(&pass, Bulk::of(&input), origin, stress);
        if origin != Origin::Existing {
            self.slowest.offer(&pass, input);
        }
        Ok(None)
    }

    fn learn_of_the_reference(
        &mut self,
        pass: &Pass,
        bulk: Bulk,
        origin: Origin,
        stress: &mut Stress,
    ) {
        self.tally.unchecked += u64::from(pass.answer.is_none());
        self.has_checked |= pass.answer.is_some() && origin != Origin::Existing;
        let trial = &mut stress.trial;
        if pass.reference_gave_up {
            trial.patience.give_up_on(bulk);
        } else if self.reference_time.is_none() && !pass.reference_time.is_zero() {
            self.reference_time = Some(pass.reference_time);
            let share = stress.duration.map_or(trial.rules.limits.time, |duration| duration / 4);
            trial.patience.time = Some(share.max(LEAST_PATIENCE).max(4 * pass.reference_time));
        }
    }

    /// A search that has tested nothing must not pass for one that found nothing.
    fn conclude(&mut self, stress: &Stress) -> Result<()> {
        let (rejected, made) = (self.tally.rejected, self.made());
        let who = self
            .broken_rule
            .as_ref()
            .map_or("the validator".into(), |rule| format!("the rule `{rule}`"));
        if rejected > 0 && made == 0 {
            let cause = format!("{who} rejected all {rejected} generated inputs");
            return Err(Error::new(
                cause,
                "tighten the declaration, add a valid case to start from, or pass --generator",
            ));
        }
        if made > 0 && !self.has_checked && matches!(stress.trial.answers, Answers::Reference(_)) {
            let next_step =
                "declare smaller inputs too, use a quicker reference, or pass --no-reference";
            return Err(Error::new("the reference couldn't finish any of the inputs", next_step));
        }
        let lacks_largest = self.tally.largest == 0 && self.largest_done > 0;
        self.tally.starved = rejected > 0
            && stress.generator.is_none()
            && (lacks_largest || rejected > made && made < ENOUGH_VALID);
        self.tally.rejected_by = who;
        Ok(())
    }
}
