//! The shrinker's predicate: runs candidates in parallel, and takes the first that fails in the same way.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::find::Find;
use super::reference_budget::InputSize;
use super::trial::Tried;
use super::{Progress, Stress};
use crate::base::{Result, Verdict};
use crate::grade::Input;
use crate::grade::pool::{Pool, Turn};
use crate::inputs::shrink::{self, Candidates};
use crate::inputs::{FULL_VARIETY, Stream, rng_for, sample};

pub(super) struct Rerun<'a> {
    stress: &'a Stress<'a>,
    pool: &'a mut Pool,
    first: &'a Find,
    /// The finds so far, with the best one last. Some larger finds from warm runs are kept before
    /// it, to fall back on if a fresh run doesn't confirm the best.
    pub finds: Vec<Find>,
    deadline: Instant,
    pub was_cut_short: bool,
    /// Hashes of the candidates that didn't fail. Different changes often give the same one.
    harmless: Mutex<HashSet<blake3::Hash>>,
}

/// The time at which shrinking must stop, if it starts now.
pub(super) fn deadline(stress: &Stress, first: &Find) -> Instant {
    // Every step towards a smaller timeout takes a whole time limit.
    let for_timeouts = (stress.trial.rules.limits.time * 3).max(Duration::from_secs(5));
    let budget = if first.failure.verdict == Verdict::Tle {
        for_timeouts
    } else {
        stress.time_for_shrinking
    };
    Instant::now() + budget
}

impl<'a> Rerun<'a> {
    pub(super) fn new(
        stress: &'a Stress,
        first: &'a Find,
        deadline: Instant,
        pool: &'a mut Pool,
    ) -> Self {
        let (finds, harmless) = Default::default();
        Self { stress, pool, first, finds, deadline, was_cut_short: false, harmless }
    }

    fn take(&mut self, find: Find) {
        let cells =
            |back: usize| self.finds.iter().rev().nth(back).unwrap_or(self.first).input.cells();
        let is_worth_keeping = self.finds.last().is_some_and(|last| last.attempt.is_warm)
            && cells(0) * 10 < cells(1) * 9
            && find.input.cells() < cells(0);
        if !is_worth_keeping {
            self.finds.pop();
        }
        self.finds.push(find);
    }

    /// Returns false if the input stayed so large that not every change was tried.
    pub(super) fn shrink(&mut self, escapes: u64) -> Result<bool> {
        let (schema, seed) = (&self.stress.trial.jury.schema, self.stress.seed);
        if schema.inputs.is_empty() {
            let read = |input: &Input| {
                String::from_utf8_lossy(&input.text.to_vec().unwrap_or_default()).into_owned()
            };
            let write = |text: String| Input { text: text.into(), ..Input::default() };
            return shrink::text(read(self.input()), &mut self.predicate(read, write))
                .map(|()| true);
        }
        let read = |input: &Input| schema.draft(&input.values);
        let (start, write) = (read(self.input()), |draft| Input::of(schema, draft));
        shrink::values(schema, start, &mut self.predicate(read, write), seed, escapes)
    }

    /// Tries the small inputs that a search starts with, in place of a large one. They run quickly, and
    /// most faults show on them too.
    pub(super) fn try_small_inputs(&mut self) -> Result<()> {
        let (schema, seed) = (&self.stress.trial.jury.schema, self.stress.seed);
        let cells = self.first.input.cells().min(InputSize::SMALL.cells);
        let candidate = |run: usize| {
            let run = run as u64;
            let made = sample(schema, run / 2, &mut rng_for(seed, Stream::Smaller, run)).ok()?;
            made.draft.filter(|draft| draft.cells() <= cells).map(|draft| Input::of(schema, draft))
        };
        self.take_first_failing(2 * FULL_VARIETY as usize, &candidate).map(drop)
    }

    /// `read` and `write` convert between an input and the form that the shrinker works on.
    fn predicate<T>(
        &mut self,
        read: impl Fn(&Input) -> T,
        write: impl Fn(T) -> Input + Sync,
    ) -> impl FnMut(usize, Candidates<T>) -> Result<Option<(usize, T)>> {
        move |count, candidates| {
            let found = self.take_first_failing(count, &|at| candidates(at).map(&write))?;
            Ok(found.map(|at| (at, read(self.input()))))
        }
    }

    /// The smallest failing input so far.
    fn input(&self) -> &Input {
        &self.finds.last().unwrap_or(self.first).input
    }

    fn take_first_failing(
        &mut self,
        count: usize,
        candidates: Candidates<Input>,
    ) -> Result<Option<usize>> {
        let (trial, deadline) = (&self.stress.trial, self.deadline);
        let best = self.finds.last().unwrap_or(self.first);
        (self.stress.listener)(Progress::Shrinking { bytes: self.input().text.len() });
        let harmless = || self.harmless.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut found, mut tried) = (None, 0);
        let work = |turn: &mut Turn| {
            if Instant::now() > deadline {
                turn.make_last();
                return Ok(Some(Tried::Cancelled));
            }
            let Some(input) = candidates(turn.index) else { return Ok(None) };
            let hash = blake3::hash(&input.text.to_vec()?);
            if harmless().contains(&hash) {
                return Ok(None);
            }
            let outcome = trial.run(&input, trial.start, turn.runner)?;
            let ends_it = match &outcome {
                Tried::Failed(find) => find.can_replace(best),
                other => matches!(other, Tried::Cancelled),
            };
            if ends_it {
                turn.make_last();
            } else {
                harmless().insert(hash);
            }
            Ok(ends_it.then_some(outcome))
        };
        self.pool.each(count, work, |outcome| {
            if found.is_none() {
                found = outcome;
                tried += 1;
            }
        })?;
        match found {
            Some(Tried::Failed(find)) => {
                self.take(*find);
                Ok(Some(tried - 1))
            }
            ending => {
                self.was_cut_short |= ending.is_some() || tried < count;
                Ok(None)
            }
        }
    }
}
