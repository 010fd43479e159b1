//! Decides whether a search that found nothing has tested enough to say so.

use super::Search;
use crate::base::{DroppedInput, Error, Result, text};
use crate::commands::stress::Stress;
use crate::commands::stress::trial::Answers;

/// With fewer valid inputs than this, a search that lost most of its inputs has starved.
const ENOUGH_VALID: u64 = 100;
/// A generator that has given at most one input for so many seeds is broken.
const ENOUGH_SEEDS: u64 = 5;
/// A search whose time ends before so many generated inputs has shown nothing.
const ENOUGH_FOR_A_PASS: u64 = 5;

impl Search {
    /// A search that has tested nothing must not pass for one that found nothing.
    pub(in crate::commands::stress) fn conclude(&mut self, stress: &Stress) -> Result<()> {
        let (rejected, made) = (self.tally.rejected, self.made());
        if made <= 1 && self.tally.repeated + self.tally.blank >= ENOUGH_SEEDS {
            let seeds = text::count(made + self.tally.repeated + self.tally.blank, "seed");
            return Err(match self.tally.repeated {
                0 => Error::new(
                    format!("the generator printed nothing for {seeds}"),
                    "make it print an input",
                ),
                _ => Error::new(
                    format!("the generator printed the same input for {seeds}"),
                    "seed its random numbers from its first argument",
                ),
            });
        }
        let who = match &self.broken_rule {
            Some(rule) => format!("the rule `{rule}`"),
            None if stress.trial.jury.has_validator() => "the validator".into(),
            None => "the declaration".into(),
        };
        if let Some(DroppedInput { input, cause, .. }) =
            self.tally.shortest_dropped.as_ref().filter(|_| self.new_inputs == 0)
        {
            let count = self.tally.dropped;
            let cause = format!(
                "the reference failed on all {count} generated inputs\non {input}, {cause}"
            );
            return Err(Error::new(
                cause,
                "check that it passes the examples; `judge init --from STATEMENT` writes the drafted rules, to be corrected",
            ));
        }
        if rejected > 0 && made == 0 {
            let next_step =
                "tighten the declaration, add a valid case to start from, or pass --generator";
            return Err(Error::new(
                format!("{who} rejected all {rejected} generated inputs"),
                next_step,
            ));
        }
        if made > 0 && !self.has_checked && matches!(stress.trial.answers, Answers::Reference(_)) {
            let next_step =
                "declare smaller inputs too, use a quicker reference, or pass --no-reference";
            return Err(Error::new("the reference couldn't finish any of the inputs", next_step));
        }
        let was_cut_short = self.is_out_of_time(stress) && self.runs_left(stress) > 0;
        if made < ENOUGH_FOR_A_PASS && was_cut_short && !stress.is_brief {
            let cause =
                format!("the time ran out after only {}", text::count(made, "generated input"));
            return Err(Error::new(cause, "pass a longer --for, or --runs"));
        }
        self.tally.starved = self.largest.were_missed(self.tally.largest_bytes)
            || self.lost() > made && made < ENOUGH_VALID;
        self.tally.rejected_by = who;
        Ok(())
    }
}
