//! Makes sure of a failure in fresh processes before it is reported.

use super::trial::{Find, Trial, Tried};
use crate::engine::Start;
use crate::exec::{Cancel, Runner};
use crate::model::{Result, Verdict};

const REPEATS: usize = 3;

pub(super) enum Repeats {
    /// As it failed in a fresh process.
    Always(Find),
    Sometimes(Find),
    /// The warm runtime is at fault, not the solution.
    OnlyWarm,
}

impl Trial<'_> {
    pub(super) fn confirm(&self, find: Find) -> Result<Repeats> {
        let verdict = find.failure.verdict;
        // What is printed after Ctrl-C is confirmed too, except for a timeout: that is slow, and was never warm.
        let runner = &mut Runner::new(if verdict == Verdict::Tle {
            Cancel::default()
        } else {
            Cancel::never()
        });
        let tries = std::iter::repeat_with(|| self.again(&find, Start::Fresh, runner));
        let count = if verdict == Verdict::Tle { 1 } else { REPEATS };
        let tries: Vec<Tried> = tries.take(count).collect::<Result<_>>()?;
        if runner.is_cancelled() {
            return Ok(Repeats::Always(find));
        }
        if let Some(Tried::Unjudged(error)) =
            tries.iter().find(|tried| matches!(tried, Tried::Unjudged(_)))
        {
            return Err(error.clone());
        }
        let mut failures: Vec<Box<Find>> = tries
            .into_iter()
            .filter_map(|tried| if let Tried::Failed(again) = tried { Some(again) } else { None })
            .collect();
        let always = failures.len() == count;
        match failures.pop() {
            Some(again) if always => Ok(Repeats::Always(*again)),
            Some(again) => Ok(Repeats::Sometimes(*again)),
            None if self.start == Start::Warm && self.always_fails_warm(&find, runner)? => {
                Ok(Repeats::OnlyWarm)
            }
            None => Ok(Repeats::Sometimes(find)),
        }
    }

    fn again(&self, find: &Find, start: Start, runner: &mut Runner) -> Result<Tried> {
        match self.reference {
            Some(_) => self.run(&find.input, start, runner),
            None => self.against(&find.input, find.expected.share()?, start, runner),
        }
    }

    fn always_fails_warm(&self, find: &Find, runner: &mut Runner) -> Result<bool> {
        for _ in 0..4 * REPEATS {
            if !matches!(self.again(find, Start::Warm, runner)?, Tried::Failed(_)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
