//! Tries smaller candidates in parallel, and keeps the first that still fails in the same way.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::trial::Tried;
use super::{Find, Minimality, Progress, Stress};
use crate::engine::Input;
use crate::engine::pool::{Pool, Turn};
use crate::model::{Result, Verdict};

const BUDGET: Duration = Duration::from_secs(60);

pub(super) struct Shrinker<'a> {
    stress: &'a Stress<'a>,
    pool: &'a mut Pool,
    first: &'a Find,
    best: Option<Find>,
    deadline: Instant,
    was_cut_short: bool,
    /// Hashes of the candidates that didn't fail. Different changes often give the same one.
    harmless: Mutex<HashSet<blake3::Hash>>,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(stress: &'a Stress, first: &'a Find, pool: &'a mut Pool) -> Self {
        // Every step towards a smaller timeout takes a whole time limit.
        let for_timeouts = (stress.trial.rules.limits.time * 3).max(Duration::from_secs(5));
        let budget = if first.failure.verdict == Verdict::Tle { for_timeouts } else { BUDGET };
        Self {
            stress,
            pool,
            first,
            best: None,
            deadline: Instant::now() + budget,
            was_cut_short: false,
            harmless: Mutex::default(),
        }
    }

    pub(super) fn input(&self) -> &Input {
        &self.best.as_ref().unwrap_or(self.first).input
    }

    pub(super) fn finish(self) -> (Option<Find>, Minimality) {
        (self.best, if self.was_cut_short { Minimality::Unfinished } else { Minimality::Minimal })
    }

    /// Goes once through the changes that `list` gives for the best input, in the form that `read`
    /// gives it. After a success it goes on from the same place in the new list. True if any succeeded.
    pub(super) fn pass<S: Sync, C: Sync>(
        &mut self,
        read: impl Fn(&Input) -> S,
        list: impl Fn(&S) -> Vec<C>,
        apply: impl Fn(&S, &C) -> Option<Input> + Sync + Copy,
    ) -> Result<bool> {
        let (mut from, mut has_shrunk, mut repeats) = (0, false, 0);
        loop {
            let state = read(self.input());
            let changes = list(&state);
            let Some(at) = self.first(&state, changes.get(from..).unwrap_or_default(), apply)?
            else {
                return Ok(has_shrunk);
            };
            // The same small step may work a billion times in a row.
            repeats = if at == 0 { repeats + 1 } else { 0 };
            (from, has_shrunk) = (from + at + usize::from(repeats >= 3), true);
        }
    }

    /// Takes the first of the changes that succeeds, and says which it was.
    pub(super) fn first<S: Sync, C: Sync>(
        &mut self,
        state: &S,
        changes: &[C],
        apply: impl Fn(&S, &C) -> Option<Input> + Sync,
    ) -> Result<Option<usize>> {
        let (trial, verdict, deadline) =
            (&self.stress.trial, self.first.failure.verdict, self.deadline);
        (self.stress.listener)(Progress::Shrinking { bytes: self.input().text.len() });
        let harmless = || self.harmless.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut found, mut tried) = (None, 0);
        let work = |turn: &mut Turn| {
            if Instant::now() > deadline {
                turn.make_last();
                return Ok(Some(Tried::Cancelled));
            }
            let Some(input) = apply(state, &changes[turn.index]) else { return Ok(None) };
            let hash = blake3::hash(&input.text.to_vec()?);
            if harmless().contains(&hash) {
                return Ok(None);
            }
            let outcome = trial.run(&input, trial.start, turn.runner)?;
            let ends_it = match &outcome {
                Tried::Failed(find) => find.failure.verdict == verdict,
                other => matches!(other, Tried::Cancelled),
            };
            if ends_it {
                turn.make_last();
            } else {
                harmless().insert(hash);
            }
            Ok(ends_it.then_some(outcome))
        };
        self.pool.each(changes.len(), work, |outcome| {
            if found.is_none() {
                found = outcome;
                tried += 1;
            }
        })?;
        match found {
            Some(Tried::Failed(find)) => {
                self.best = Some(*find);
                Ok(Some(tried - 1))
            }
            ending => {
                self.was_cut_short |= ending.is_some() || tried < changes.len();
                Ok(None)
            }
        }
    }
}
