//! The search: the existing cases, then new inputs in batches.

use std::time::Instant;

use super::dice::Odds;
use super::draft::Draft;
use super::sources::{existing, from_generator};
use super::trial::{Find, Tried};
use super::{Progress, Stress, Tally, digest, generate, mutate, rng_for};
use crate::engine::Input;
use crate::engine::pool::{Pool, Turn};
use crate::exec::Runner;
use crate::files::Blob;
use crate::model::{Error, Result, Verdict};
use crate::suite::Case;

const BATCH: u64 = 48;
const MUTANT: Odds = Odds(1, 4);
const CORPUS: usize = 256;
const LARGEST_KEPT: usize = 2000;
/// More generator runs, to find a smaller failure where none can be made by shrinking.
const EXTRA_RUNS: u64 = 300;
/// With this many invalid inputs and no valid one, the search is hopeless.
const MOST_REJECTED: u64 = 5000;

pub(super) struct Search {
    pub tally: Tally,
    started: Instant,
    cases_done: usize,
    next_index: u64,
    /// Inputs to mutate: existing cases, and those that got an answer not seen before.
    corpus: Vec<Draft>,
    inputs_seen: Seen,
    answers_seen: Seen,
}

#[derive(PartialEq)]
enum Origin {
    Existing,
    Generated,
    Mutated,
}

struct Step {
    origin: Origin,
    input: Input,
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
    pub(super) fn new(started: Instant) -> Self {
        let [inputs_seen, answers_seen] = [1 << 18, 1 << 14].map(|slots| Seen(vec![false; slots]));
        Self {
            tally: Tally::default(),
            started,
            cases_done: 0,
            next_index: 0,
            corpus: Vec::new(),
            inputs_seen,
            answers_seen,
        }
    }

    fn is_out_of_time(&self, stress: &Stress) -> bool {
        stress.duration.is_some_and(|duration| self.started.elapsed() >= duration)
    }

    fn runs_left(&self, stress: &Stress) -> u64 {
        stress.most_runs.map_or(u64::MAX, |most| most.saturating_sub(self.tally.runs()))
    }

    /// Goes on from where the last call ended.
    pub(super) fn next_find(&mut self, stress: &Stress, pool: &mut Pool) -> Result<Option<Find>> {
        let mut cases: Vec<&Case> = stress.cases.iter().collect();
        cases
            .sort_by_cached_key(|case| case.file().metadata().map_or(0, |metadata| metadata.len()));
        while self.runs_left(stress) > 0
            && !pool.is_cancelled()
            && !(self.is_out_of_time(stress) && self.next_index > 0)
        {
            let cases = &cases[self.cases_done..];
            let count = if cases.is_empty() { BATCH } else { BATCH.min(cases.len() as u64) }
                .min(self.runs_left(stress));
            let steps = pool.map(count as usize, |turn| {
                self.step(stress, cases.get(turn.index).copied(), turn)
            })?;
            for step in steps.into_iter().map_while(|step| step) {
                if let Some(find) = self.record(step, stress)? {
                    return Ok(Some(find));
                }
            }
            (stress.listener)(Progress::Searching { runs: self.tally.runs() });
            if self.tally.rejected >= MOST_REJECTED && self.tally.runs() == self.tally.existing {
                break;
            }
        }
        if self.tally.rejected > 0
            && self.tally.runs() == self.tally.existing
            && !pool.is_cancelled()
        {
            let cause =
                format!("the validator rejected all {} generated inputs", self.tally.rejected);
            return Err(Error::new(cause, "tighten the declaration, or pass --generator"));
        }
        Ok(None)
    }

    /// `None` once time is up.
    fn step(&self, stress: &Stress, case: Option<&Case>, turn: &mut Turn) -> Result<Option<Step>> {
        let index = self.next_index + turn.index as u64;
        let step = match case {
            Some(case) => {
                let (input, tried) = existing(stress, case, turn.runner)?;
                Some(Step { origin: Origin::Existing, input, tried })
            }
            None if index > 0 && self.is_out_of_time(stress) => None,
            None => match self.make(stress, index, turn.runner)? {
                Some((origin, input)) => Some(Step {
                    origin,
                    tried: stress.trial.run(&input, stress.trial.start, turn.runner)?,
                    input,
                }),
                None => None,
            },
        };
        if !matches!(step, Some(Step { tried: Tried::Agreed(_) | Tried::Invalid, .. })) {
            turn.make_last();
        }
        Ok(step.filter(|step| !matches!(step.tried, Tried::Cancelled)))
    }

    fn make(
        &self,
        stress: &Stress,
        index: u64,
        runner: &mut Runner,
    ) -> Result<Option<(Origin, Input)>> {
        if stress.generator.is_some() {
            return Ok(
                from_generator(stress, index, runner)?.map(|input| (Origin::Generated, input))
            );
        }
        let (problem, mut rng) = (stress.trial.problem, rng_for(stress.seed, 0, index));
        let mut last = None;
        // Small inputs repeat often, and a repeat teaches nothing.
        for _ in 0..4 {
            let parent =
                rng.choice(&self.corpus).filter(|_| index >= 2 * BATCH && MUTANT.hit(&mut rng));
            let mutant = parent.and_then(|parent| {
                mutate::mutate(&problem.schema, parent, &mut rng)?.values(&problem.schema)
            });
            let (origin, values) = match mutant {
                Some(values) => (Origin::Mutated, values),
                None => (Origin::Generated, generate::values(&problem.schema, index, &mut rng)?),
            };
            let (_, input) = last.insert((origin, problem.input_of(values)));
            if !self.inputs_seen.0[self.inputs_seen.slot(&input.text)] {
                break;
            }
        }
        Ok(last)
    }

    fn record(
        &mut self,
        Step { origin, input, tried }: Step,
        stress: &Stress,
    ) -> Result<Option<Find>> {
        match origin {
            Origin::Existing => self.cases_done += 1,
            _ => self.next_index += 1,
        }
        let (answer, find) = match tried {
            Tried::Unjudged(error) => return Err(error),
            Tried::Invalid | Tried::Cancelled => {
                self.tally.rejected += 1;
                return Ok(None);
            }
            Tried::Agreed(answer) => (Some(answer), None),
            Tried::Failed(find) => (None, Some(*find)),
        };
        *match origin {
            Origin::Existing => &mut self.tally.existing,
            Origin::Generated => &mut self.tally.generated,
            Origin::Mutated => &mut self.tally.mutated,
        } += 1;
        self.tally.largest_bytes = self.tally.largest_bytes.max(input.text.len());
        self.inputs_seen.insert(&input.text);
        let is_new = answer.is_some_and(|answer| self.answers_seen.insert(&answer));
        if (is_new || origin == Origin::Existing)
            && !input.values.is_empty()
            && input.text.len() < 20 * LARGEST_KEPT as u64
        {
            self.keep(Draft::of(&stress.trial.problem.schema, &input.values), stress.seed);
        }
        Ok(find)
    }

    fn keep(&mut self, draft: Draft, seed: u64) {
        match self.corpus.len() {
            _ if draft.cells() > LARGEST_KEPT => {}
            ..CORPUS => self.corpus.push(draft),
            _ => self.corpus[rng_for(seed, 1, self.tally.runs()).usize(..CORPUS)] = draft,
        }
    }

    /// The shortest of some more of the generator's inputs that fail in the same way.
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
                let Some(input) = input.filter(|input| input.text.len() < bytes) else {
                    return Ok(None);
                };
                Ok(match stress.trial.run(&input, stress.trial.start, turn.runner)? {
                    Tried::Failed(find) if find.failure.verdict == first.failure.verdict => {
                        Some(*find)
                    }
                    _ => None,
                })
            })?;
            best = finds.into_iter().flatten().min_by_key(|find| find.input.text.len()).or(best);
            self.next_index += count;
            left -= count;
        }
        Ok(best)
    }
}
