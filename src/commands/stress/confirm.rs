//! Makes sure of a failure in fresh processes before it is reported.

use super::find::Find;
use super::trial::{Answers, Pass, Trial, Tried};
use crate::base::{Result, Rules, Verdict};
use crate::exec::{Cancel, Runner};
use crate::grade::Start;
use crate::grade::pool::Pool;

/// How often a find must fail before it is reported.
pub(super) const REPEATS: u32 = 3;

pub(super) enum Confirmed {
    /// As it failed in a fresh process.
    Always(Find),
    /// Always with this `PYTHONHASHSEED`, but not with every other.
    WithHashSeed(Find, u32),
    Sometimes(Find),
    /// The warm runtime is at fault, not the solution.
    OnlyWarm,
}

impl Trial<'_> {
    /// A timeout is confirmed only once, since that is slow and it was never warm.
    pub(super) fn confirm(&self, find: Find, repeats: u32, pool: &mut Pool) -> Result<Confirmed> {
        // What is printed after Ctrl-C is confirmed too, except for a timeout.
        let is_timeout = find.failure.verdict == Verdict::Tle;
        let cancel = if is_timeout { Cancel::default() } else { Cancel::never() };
        pool.with_runners(cancel, |runners| self.unhurried().repeat(find, repeats, runners))
    }

    fn repeat(
        &self,
        find: Find,
        repeats: u32,
        runners: &mut [&mut dyn Runner],
    ) -> Result<Confirmed> {
        let (is_timeout, runner) = (find.failure.verdict == Verdict::Tle, &mut *runners[0]);
        let Some(again) = failure(self.again(&find, Start::Fresh, runner)?)? else {
            if runner.is_cancelled() {
                return Ok(Confirmed::Always(find));
            }
            if self.start == Start::Warm && !is_timeout {
                return self.confirm_warm(find, runner);
            }
            let what = "the timeout, which didn't repeat, wasn't the machine's doing";
            return Ok(Confirmed::Sometimes(match is_timeout {
                true => find.depending_on(what, "a second run".into(), "search on an idle machine"),
                false => find,
            }));
        };
        let others = if is_timeout { 1..1 } else { 1..repeats };
        let mut fails_with = |shifts: Vec<u32>| self.always_fails(&again, &shifts, runners);
        Ok(match self.rules.hash_seed {
            _ if fails_with(others.clone().collect())? => Confirmed::Always(again),
            Some(seed) if fails_with(vec![0; 2 * others.len()])? => {
                Confirmed::WithHashSeed(again, seed)
            }
            _ => Confirmed::Sometimes(again),
        })
    }

    /// Whether the find fails in a fresh process with each hash seed that lies `shifts` above the search's.
    fn always_fails(
        &self,
        find: &Find,
        shifts: &[u32],
        runners: &mut [&mut dyn Runner],
    ) -> Result<bool> {
        let fails = |shift: u32, runner: &mut dyn Runner| {
            let hash_seed = self.rules.hash_seed.map(|seed| seed + shift);
            let trial = self.with_rules(Rules { hash_seed, ..self.rules.clone() });
            Ok(failure(trial.against(
                &find.input,
                find.expected.share()?,
                Start::Fresh,
                runner,
            )?)?
            .is_some())
        };
        // These are plain threads, since the pool starts nothing after Ctrl-C.
        let mut results: Vec<Result<bool>> = Vec::new();
        for some in shifts.chunks(runners.len()) {
            std::thread::scope(|scope| {
                let threads: Vec<_> = some
                    .iter()
                    .zip(runners.iter_mut())
                    .map(|(&shift, runner)| scope.spawn(move || fails(shift, *runner)))
                    .collect();
                results
                    .extend(threads.into_iter().map(|thread| thread.join().unwrap_or(Ok(false))));
            });
        }
        results.into_iter().try_fold(true, |all, failed| Ok(failed? && all))
    }

    /// Runs the find again with a new answer from the reference, in case the old answer was what went wrong.
    fn again(&self, find: &Find, start: Start, runner: &mut dyn Runner) -> Result<Tried> {
        if let Answers::Reference(_) = self.answers {
            match self.run(&find.input, start, runner)? {
                // The answer came from a case file, or from a run of the reference that was a little quicker.
                Tried::Passed(Pass { answer: None, .. }) | Tried::Dropped(_) => {}
                // A case may differ from its file in a way that the reference does too.
                Tried::Passed(_) if find.failure.verdict == Verdict::Je => {}
                tried => return Ok(tried),
            }
        }
        self.against(&find.input, find.expected.share()?, start, runner)
    }

    /// Settles a find that failed warm and has just passed in a fresh process.
    fn confirm_warm(&self, find: Find, runner: &mut dyn Runner) -> Result<Confirmed> {
        let mut is_only_warm = true;
        for start in [Start::Fresh, Start::Warm].repeat(4 * REPEATS as usize) {
            match (failure(self.again(&find, start, runner)?)?, start) {
                (Some(fresh), Start::Fresh) => return Ok(Confirmed::Sometimes(fresh)),
                (None, Start::Warm) => is_only_warm = false,
                _ => {}
            }
        }
        let what = "the failure, which no fresh process repeated, wasn't the warm run's doing";
        Ok(match is_only_warm {
            true => Confirmed::OnlyWarm,
            false => {
                Confirmed::Sometimes(find.depending_on(what, "further runs".into(), "search again"))
            }
        })
    }
}

fn failure(tried: Tried) -> Result<Option<Find>> {
    match tried {
        Tried::Failed(find) => Ok(Some(*find)),
        Tried::Unjudged(error) => Err(error),
        _ => Ok(None),
    }
}
