//! Measures how the time of a solution grows, on ever longer starts of an input on which it is too slow.
//! Shrinking that input would take a whole time limit for each step, and teach less.

use super::find::Find;
use super::timings::Timings;
use super::trial::Tried;
use super::{Progress, Stress};
use crate::base::{Growth, Result, Verdict};
use crate::exec::Runner;
use crate::grade::{Input, Start, no_answer};
use crate::inputs::{Draft, Schema, shrink};

#[derive(Default)]
pub(super) struct Measured {
    /// A shorter input on which it has timed out, in a fresh process.
    pub shorter: Option<Find>,
    pub growth: Option<Growth>,
}

/// Starts of one input, each about half as long as the one before, and with its length.
struct Ladder<'a> {
    schema: &'a Schema,
    rungs: Vec<(usize, Draft)>,
}

impl<'a> Ladder<'a> {
    fn new(schema: &'a Schema, input: &Input) -> Self {
        let whole = schema.draft(&input.values);
        let mut ladder = Self { schema, rungs: vec![(schema.longest(&whole), whole)] };
        let lengths = std::iter::successors(Some(ladder.rungs[0].0 / 2), |len| Some(len / 2));
        lengths.take_while(|len| *len > 0).for_each(|len| ladder.rungs.extend(ladder.cut(len)));
        ladder
    }

    /// Cuts the nearest longer rung down to `len`, which is much quicker than cutting the whole input.
    fn cut(&self, len: usize) -> Option<(usize, Draft)> {
        let (_, longer) = self.rungs.iter().rfind(|(length, _)| *length > len)?;
        let draft = shrink::truncated(self.schema, longer, len)?;
        Some((self.schema.longest(&draft), draft)).filter(|(length, _)| *length <= len)
    }
}

pub(super) fn measure(stress: &Stress, first: &Find, runner: &mut dyn Runner) -> Result<Measured> {
    let (trial, schema) = (&stress.trial, &stress.trial.jury.schema);
    let ladder = Ladder::new(schema, &first.input);
    let sizes = schema.sizes(&first.input.values).into_iter();
    let name = sizes.max_by_key(|(_, len)| *len).map(|(name, _)| name);
    let mut timings = Timings::new(trial.rules.limits.time);
    // Adds its time, and gives the timeout if it is one.
    let mut run = |(len, draft): &(usize, Draft), start: Start, timings: &mut Timings| {
        let input = Input::of(schema, draft.clone());
        (stress.listener)(Progress::Timing { bytes: input.text.len() });
        if runner.is_cancelled() || !trial.jury.is_valid(&input, &trial.rules, runner)? {
            return Result::Ok(None);
        }
        match trial.against(&input, no_answer(), start, runner)? {
            Tried::Failed(find) if find.failure.verdict == Verdict::Tle => {
                return Ok(Some((*len, *find)));
            }
            Tried::Passed(pass) => {
                (stress.listener)(Progress::Passed {
                    bytes: input.text.len(),
                    time: pass.time,
                    is_warm: pass.is_warm,
                });
                timings.add(*len, pass.time)
            }
            _ => {}
        }
        Ok(None)
    };

    let mut timeout = None;
    for rung in ladder.rungs[1..].iter().rev() {
        timeout = run(rung, trial.start, &mut timings)?;
        if timeout.is_none() && timings.wants_second_run() {
            timeout = run(rung, trial.start, &mut timings)?;
        }
        if timeout.is_some() || timings.are_enough() {
            break;
        }
    }
    // Twice the limit, so that the input still fails on a quicker machine.
    while timeout.is_none()
        && let Some(rung) = timings.length_for(2.0).and_then(|len| ladder.cut(len))
        && rung.0 > timings.longest()
    {
        timeout = run(&rung, Start::Fresh, &mut timings)?;
        if timings.longest() < rung.0 {
            break;
        }
    }
    let too_long = timeout.as_ref().map_or(ladder.rungs[0].0, |(len, _)| *len);
    let growth =
        timings.conclude(too_long).map(|(exponent, from)| Growth::new(exponent, from, name));
    Ok(Measured { shorter: timeout.map(|(_, find)| find), growth })
}
