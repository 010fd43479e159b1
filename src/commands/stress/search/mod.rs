//! The search: the existing cases, the tiniest inputs, and then random ones in batches.
//!
//! `round` and `case_search` drive it, and shrink what it finds.

mod conclusion;

use std::time::{Duration, Instant};

use super::corpus::{Corpus, LARGEST_KEPT, Seen};
use super::find::Find;
use super::largest::{self, Schedule};
use super::reference_budget::InputSize;
use super::slower::Climb;
use super::slowest::Slowest;
use super::sources::{existing, from_generator};
use super::supply::{Origin, Supplied, Supply};
use super::trial::{Pass, Tried, is_blank};
use super::{Progress, Stress};
use crate::base::{DroppedInput, Result, Tally, Verdict, text};
use crate::exec::Runner;
use crate::grade::pool::{Pool, Turn};
use crate::grade::{Input, Start};
use crate::inputs::{Draft, Extreme, Stream, rng_for};
use crate::load::cases::Case;

const BATCH: u64 = 48;
/// How many more of a generator's inputs are tried for a smaller failure.
const EXTRA_RUNS: u64 = 300;
/// With this many invalid inputs and hardly a valid one, the search is hopeless.
const MOST_REJECTED: u64 = 5000;

const MOST_TINIEST: u64 = 120;
/// A generator that gives nothing new so often in a row has run dry.
const MOST_REPEATS: u64 = 200;

pub(super) struct Search {
    pub tally: Tally,
    pub slowest: Slowest,
    started: Instant,
    cases_done: usize,
    tiniest: Vec<Draft>,
    tiniest_done: usize,
    /// The number of the next ordinary input.
    next_index: u64,
    largest: Schedule,
    /// The time spent on ordinary inputs that the reference couldn't finish, and on false timeouts.
    pub time_given_up: Duration,
    climb: Climb,
    /// How many of the generator's latest inputs were blank or known.
    repeats_in_a_row: u64,
    corpus: Corpus,
    pub is_starving: bool,
    /// A find in doubt is at hand, so only a sure one is worth having.
    pub wants_sure_find: bool,
    /// The first suspect find, which is shown if no other comes.
    pub set_aside: Option<Find>,
    /// The `assume` that last rejected an input.
    broken_rule: Option<String>,
    /// How many runs were on a made input that the search hadn't met before.
    new_inputs: u64,
    /// The answer for some generated input was checked.
    pub has_checked: bool,
    inputs_seen: Seen,
    answers_seen: Seen,
}

#[derive(Clone, Copy)]
enum Task<'a> {
    Case(&'a Case),
    /// With its place among the tiniest.
    Tiniest(usize),
    Largest((u64, Extreme)),
    Ordinary,
}

struct Step {
    supplied: Supplied,
    tried: Tried,
}

impl Step {
    fn reference_gave_up(&self) -> bool {
        matches!(self.tried, Tried::Passed(Pass { reference_gave_up: true, .. }))
    }
}

impl Search {
    pub(super) fn new(stress: &Stress) -> Self {
        let is_declared = stress.generator.is_none();
        // A short search keeps its runs for the largest inputs and the random ones.
        let spare_runs = stress.most_runs.map(|most| most.saturating_sub(20) / 4);
        let tiny_runs = spare_runs.map_or(MOST_TINIEST, |number| number.min(MOST_TINIEST));
        Self {
            tally: Tally::default(),
            slowest: Slowest::default(),
            started: Instant::now(),
            cases_done: 0,
            tiniest: stress.trial.jury.schema.tiniest(if is_declared {
                tiny_runs as usize
            } else {
                0
            }),
            tiniest_done: 0,
            next_index: 0,
            largest: match is_declared && !stress.is_brief {
                true => Schedule::after_cases(stress.cases.len()),
                false => Schedule::never(),
            },
            time_given_up: Duration::ZERO,
            climb: Climb::default(),
            repeats_in_a_row: 0,
            corpus: Corpus::default(),
            is_starving: false,
            wants_sure_find: false,
            set_aside: None,
            broken_rule: None,
            new_inputs: 0,
            has_checked: false,
            inputs_seen: Seen::default(),
            answers_seen: Seen::default(),
        }
    }

    /// The tiniest inputs get a tenth of the time.
    fn has_time_for_tiniest(&self, stress: &Stress) -> bool {
        stress.duration.is_none_or(|duration| self.started.elapsed() < duration / 10)
    }

    /// Half the time is for ordinary inputs, even where waiting for others makes the search longer.
    fn is_out_of_time(&self, stress: &Stress) -> bool {
        stress.duration.is_some_and(|duration| {
            let for_ordinary = (self.time_given_up + duration / 2).min(2 * duration);
            self.started.elapsed() >= (self.largest.time + for_ordinary).max(duration)
        })
    }

    fn runs_left(&self, stress: &Stress) -> u64 {
        stress.most_runs.map_or(u64::MAX, |most| most.saturating_sub(self.tally.runs()))
    }

    fn made(&self) -> u64 {
        self.tally.runs() - self.tally.existing
    }

    fn lost(&self) -> u64 {
        self.tally.rejected + self.tally.dropped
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
        while !pool.is_cancelled() && !self.is_over(stress) {
            let tasks = self.next_tasks(&cases[self.cases_done..], stress);
            stress.trial.rules.hash_seed = self.hash_seed(stress);
            let (mut count, began) =
                ((tasks.len() as u64).min(self.runs_left(stress)), Instant::now());
            // The first run is a fresh one, to show how long the solution takes to start.
            let start = stress.trial.start;
            if self.tally.runs() == 0 && self.lost() < BATCH {
                (count, stress.trial.start) = (1, Start::Fresh);
            }
            let steps = pool.map(count as usize, |turn| self.step(stress, tasks[turn.index], turn));
            stress.trial.start = start;
            let steps = steps?;
            if let Task::Largest(_) = tasks[0] {
                self.largest.time += began.elapsed();
            } else if steps.iter().flatten().any(Step::reference_gave_up) {
                self.time_given_up += began.elapsed();
            }
            for step in steps.into_iter().map_while(|step| step) {
                if let Some(find) = self.record(step, stress)? {
                    return Ok(Some(find));
                }
            }
            (stress.listener)(Progress::Searching { runs: self.tally.runs() });
        }
        if !pool.is_cancelled()
            && !self.wants_sure_find
            && !stress.is_brief
            && self.set_aside.is_none()
        {
            self.conclude(stress)?;
        }
        Ok(None)
    }

    /// Runs the generator some more times, and returns the shortest of its inputs that fail in the same
    /// way.
    pub(super) fn smaller_find(
        &mut self,
        stress: &Stress,
        first: &Find,
        pool: &mut Pool,
    ) -> Result<Option<Find>> {
        let mut best: Option<Find> = None;
        let mut left = if first.failure.verdict == Verdict::Tle { BATCH / 4 } else { EXTRA_RUNS }
            .min(self.runs_left(stress));
        while left > 0 && !pool.is_cancelled() && !self.is_out_of_time(stress) {
            let (count, bytes) = (left.min(BATCH), best.as_ref().unwrap_or(first).input.text.len());
            (stress.listener)(Progress::Shrinking { bytes });
            let finds = pool.map(count as usize, |turn| {
                let input =
                    from_generator(stress, self.next_index + turn.index as u64, turn.runner)?;
                let Some(input) = input.filter(|input| {
                    input.text.len() < bytes && !is_blank(&input.text).unwrap_or(true)
                }) else {
                    return Ok(None);
                };
                Ok(match stress.trial.run(&input, stress.trial.start, turn.runner)? {
                    Tried::Failed(find) if find.can_replace(first) => Some(*find),
                    _ => None,
                })
            })?;
            best = finds.into_iter().flatten().min_by_key(|find| find.input.text.len()).or(best);
            self.next_index += count;
            left -= count;
        }
        Ok(best)
    }

    fn is_over(&self, stress: &Stress) -> bool {
        // A search that is bounded by its runs alone must end too.
        let is_hopeless = self.lost() >= MOST_REJECTED.max(500 * self.new_inputs);
        self.runs_left(stress) == 0
            || self.is_out_of_time(stress) && self.next_index > 0
            || is_hopeless
            || self.repeats_in_a_row >= MOST_REPEATS
            || self.wants_sure_find
                && self.cases_done == stress.cases.len()
                && stress.trial.doubts.cover_every_input()
    }

    fn next_tasks<'a>(&mut self, cases: &[&'a Case], stress: &Stress) -> Vec<Task<'a>> {
        if !cases.is_empty() {
            return cases.iter().take(BATCH as usize).map(|case| Task::Case(case)).collect();
        }
        if self.tiniest_done < self.tiniest.len() && self.has_time_for_tiniest(stress) {
            return (self.tiniest_done..self.tiniest.len()).map(Task::Tiniest).collect();
        }
        let largest = self.largest.due(self.next_index, self.started.elapsed(), stress.duration);
        if !largest.is_empty() {
            return largest.into_iter().map(Task::Largest).collect();
        }
        let is_losing_most = self.lost() >= 8 && self.lost() > self.made();
        self.is_starving |= is_losing_most && stress.generator.is_none();
        // A generator's first batch is short too, so that the reference's speed is soon known.
        let first_batch = self.largest.next.min(largest::RUNS_BEFORE);
        let count = match self.next_index {
            index if index < first_batch => first_batch - index,
            index => BATCH - index % BATCH,
        };
        vec![Task::Ordinary; count as usize]
    }

    /// Varies Python's hash seed, since a fault may depend on the order of a set. A new seed restarts Python,
    /// so it changes less often as the search goes on.
    fn hash_seed(&self, stress: &Stress) -> Option<u32> {
        let era = match self.next_index / BATCH {
            batch @ ..4 => batch,
            batch => (2.0 * (batch as f64).log2()) as u64,
        };
        let seed = rng_for(stress.seed, Stream::HashSeed, era).u32(1..1_000_000);
        stress.trial.solution.may_depend_on_hash_seed().then_some(seed)
    }

    /// `None` once time is up.
    fn step(&self, stress: &Stress, task: Task, turn: &mut Turn) -> Result<Option<Step>> {
        let (index, trial) = (self.next_index + turn.index as u64, &stress.trial);
        let step = match task {
            Task::Case(case) => {
                let (input, tried) = existing(stress, case, turn.runner)?;
                Some(Step { supplied: Supplied::of(Origin::Existing, Some(input)), tried })
            }
            Task::Tiniest(_) if !self.has_time_for_tiniest(stress) => None,
            _ if index > 0 && self.is_out_of_time(stress) => None,
            _ => {
                let supplied = self.supply(stress, task, index, turn.runner)?;
                let tried = match &supplied.input {
                    Some(input) if stress.generator.is_some() && self.is_stale(input)? => {
                        Tried::Invalid
                    }
                    Some(input) => trial.run(input, trial.start, turn.runner)?,
                    None if turn.runner.is_cancelled() => Tried::Cancelled,
                    None => Tried::Invalid,
                };
                Some(Step { supplied, tried })
            }
        };
        let goes_on = |step: &Step| match &step.tried {
            Tried::Passed(_) => !step.reference_gave_up(),
            Tried::Failed(find) => find.is_suspect || self.wants_sure_find && !find.is_sure(),
            Tried::Invalid | Tried::Dropped(_) => true,
            Tried::Unjudged(_) | Tried::Cancelled => false,
        };
        if !step.as_ref().is_some_and(goes_on) {
            turn.make_last();
        }
        Ok(step.filter(|step| !matches!(step.tried, Tried::Cancelled)))
    }

    /// Whether a generator's input teaches nothing.
    fn is_stale(&self, input: &Input) -> Result<bool> {
        Ok(is_blank(&input.text)? || self.inputs_seen.contains(&input.text))
    }

    fn supply(
        &self,
        stress: &Stress,
        task: Task,
        index: u64,
        runner: &mut dyn Runner,
    ) -> Result<Supplied> {
        if stress.generator.is_some() {
            return Ok(Supplied::of(Origin::Generated, from_generator(stress, index, runner)?));
        }
        let jury = stress.trial.jury;
        if let Task::Tiniest(at) = task {
            let input = Input::of(&jury.schema, self.tiniest[at].clone());
            return Ok(Supplied::of(Origin::Tiniest, Some(input)));
        }
        let narrowed = stress.trial.doubts.narrowed_schema().filter(|_| self.wants_sure_find);
        let supply = Supply {
            schema: narrowed.unwrap_or(&jury.schema),
            corpus: &self.corpus,
            is_starving: self.is_starving,
            has_validator: jury.has_validator(),
            slow_parent: self
                .climb
                .parent(stress.duration.map_or(Duration::MAX, |_| self.started.elapsed())),
            numbers: &stress.numbers,
        };
        if let Task::Largest((number, arrangement)) = task {
            return Ok(
                supply.largest(arrangement, &mut rng_for(stress.seed, Stream::Largest, number))
            );
        }
        // Small inputs repeat often, and a repeat teaches nothing. One that can't be checked teaches little.
        let is_useful = |input: &Input| {
            !self.inputs_seen.contains(&input.text)
                && stress.trial.budget.covers(InputSize::of(input))
        };
        let rng = &mut rng_for(stress.seed, Stream::Ordinary, index);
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
            Origin::Tiniest => self.tiniest_done += 1,
            Origin::Largest => {
                let bytes = input.as_ref().filter(|_| rejected == 0).map(|input| input.text.len());
                self.largest.note(bytes, !matches!(tried, Tried::Invalid | Tried::Dropped(_)));
                self.tally.largest = self.largest.valid;
            }
            _ => self.next_index += 1,
        }
        if let (Some(_), Origin::Generated, Some(input)) = (stress.generator, origin, &input) {
            let is_stale = self.is_stale(input)? && !matches!(tried, Tried::Failed(_));
            self.repeats_in_a_row = if is_stale { self.repeats_in_a_row + 1 } else { 0 };
            if is_stale {
                *if is_blank(&input.text)? {
                    &mut self.tally.blank
                } else {
                    &mut self.tally.repeated
                } += 1;
                return Ok(None);
            }
        }
        if let (Origin::Slower, Tried::Passed(pass)) = (origin, &tried) {
            self.climb.time_spent += pass.time;
        }
        self.tally.rejected += rejected;
        self.broken_rule = rule.or(self.broken_rule.take());
        let is_new = input.as_ref().is_some_and(|input| self.inputs_seen.insert(&input.text));
        let (input, pass, find) = match (input, tried) {
            (_, Tried::Unjudged(error)) => return Err(error),
            (Some(input), Tried::Passed(pass)) => (input, Some(pass), None),
            (Some(input), Tried::Failed(find)) => (input, None, Some(*find)),
            (Some(input), Tried::Dropped(cause)) => {
                self.tally.dropped += 1;
                let (bytes, shortest) = (input.text.len(), &mut self.tally.shortest_dropped);
                if shortest.as_ref().is_none_or(|known| bytes < known.bytes) {
                    let start =
                        String::from_utf8_lossy(&input.text.slice(0, 1024)?).trim_end().into();
                    let input = text::brief(stress.trial.jury.as_row(&input).unwrap_or(start), 200);
                    *shortest = Some(DroppedInput { input, bytes, cause });
                }
                return Ok(None);
            }
            _ => {
                self.tally.rejected += u64::from(rejected == 0);
                return Ok(None);
            }
        };
        *match origin {
            Origin::Existing => &mut self.tally.existing,
            Origin::Generated | Origin::Tiniest | Origin::Largest => &mut self.tally.generated,
            Origin::Mutated | Origin::Slower => &mut self.tally.mutated,
        } += 1;
        self.new_inputs += u64::from(is_new && origin != Origin::Existing);
        self.tally.largest_bytes = self.tally.largest_bytes.max(input.text.len());
        if let Some(pass) = pass {
            guess.into_iter().for_each(|guess| self.corpus.keep_guess(guess, input.cells()));
            self.learn(pass, input, origin == Origin::Existing, stress);
        }
        let Some(find) = find else { return Ok(None) };
        if find.is_suspect && self.set_aside.is_none() && !self.wants_sure_find {
            self.set_aside = Some(find);
        } else if find.is_suspect || self.wants_sure_find && !find.is_sure() {
            self.tally.doubted += 1;
        } else {
            return Ok(Some(find));
        }
        Ok(None)
    }

    /// Takes note of an input on which the solution passed.
    fn learn(&mut self, pass: Pass, input: Input, is_a_case: bool, stress: &mut Stress) {
        (stress.listener)(Progress::Passed {
            bytes: input.text.len(),
            time: pass.time,
            is_warm: pass.is_warm,
        });
        let trial = &mut stress.trial;
        if !InputSize::of(&input).is_large() && (!pass.is_warm || trial.least_limit.is_some()) {
            trial.make_room_for(pass.time);
        }
        self.tally.unchecked += u64::from(pass.answer.is_none() || pass.has_differed);
        self.tally.differed += u64::from(pass.has_differed);
        self.has_checked |= pass.answer.is_some() && !is_a_case;
        if pass.reference_gave_up {
            trial.budget.give_up_on(InputSize::of(&input));
        } else if let Some(time) = pass.reference_time {
            let share = stress.duration.map_or(trial.rules.limits.time, |duration| duration / 4);
            trial.budget.note_answer(InputSize::of(&input), time, share);
        }
        let is_new = pass.answer.as_ref().is_none_or(|answer| self.answers_seen.insert(answer));
        if !input.values.is_empty()
            && input.cells() <= LARGEST_KEPT
            && (!is_a_case || trial.jury.schema.accepts(&input.values))
        {
            let draft = || trial.jury.schema.draft(&input.values);
            if is_new || is_a_case {
                self.corpus.keep_novel(
                    draft(),
                    &mut rng_for(stress.seed, Stream::Corpus, self.tally.runs()),
                );
            }
            if self.is_starving {
                self.corpus.keep_valid(draft());
            }
            self.climb.offer(&pass, stress.duration.is_none(), draft);
        }
        if !is_a_case {
            self.slowest.offer(pass, input, trial);
        }
    }
}
