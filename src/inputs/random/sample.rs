//! Makes inputs from the declaration alone. The first runs of a search get small ones.

use fastrand::Rng;

use super::{NoInput, Odds, Plan, one_of};
use crate::base::{Error, Result};
use crate::inputs::{Draft, Schema};

/// The most cells in an input that isn't meant to be large.
pub(crate) const USUAL_CELLS: usize = 3000;
/// The most cells in any input, for declarations whose smallest input is already large.
const MOST_CELLS: usize = 2_000_000;

/// From this run on, inputs have every size.
pub(crate) const FULL_VARIETY: u64 = 144;

const LARGER_INPUT: Odds = Odds(1, 100);
const MOST_TRIES: i64 = 300;
/// After this many tries have broken an `assume`, the search mutates a valid input instead.
const MOST_BROKEN: u64 = 12;

#[derive(Default)]
pub(crate) struct Generated {
    pub draft: Option<Draft>,
    /// How many tries broke an `assume`, and the last such rule.
    pub rejected: u64,
    pub rule: Option<String>,
}

fn plan(run: u64, rng: &mut Rng) -> Plan {
    let (extra_length, cells) = match run {
        0..16 => (2, USUAL_CELLS),
        16..48 => (4, USUAL_CELLS),
        48..112 => (7, USUAL_CELLS),
        112..FULL_VARIETY => (14, USUAL_CELLS),
        // From 250 to 250,000, with every order of magnitude as likely.
        _ if LARGER_INPUT.hit(rng) => ((250.0 * 1000f64.powf(rng.f64())) as i64, 250_000),
        _ => (one_of(rng, &[4, 7, 14, 40, 40, 40, 40, 40, 40, 250]), USUAL_CELLS),
    };
    Plan::ordinary(extra_length, cells, run < 48)
}

/// The input of the run with this number.
pub(crate) fn sample(schema: &Schema, run: u64, rng: &mut Rng) -> Result<Generated> {
    let (mut plan, mut made) = (plan(run, rng), Generated::default());
    let mut stuck = None;
    for tries in 0..MOST_TRIES {
        let least_extra = 1 + tries / 50;
        match schema.make(plan, rng) {
            Ok(draft) => return Ok(Generated { draft: Some(draft), ..made }),
            Err(NoInput::Broke(rule)) => {
                (made.rejected, made.rule) = (made.rejected + 1, Some(rule))
            }
            Err(NoInput::TooLarge(_)) if plan.budget == MOST_CELLS as i64 => {
                stuck = None;
                break;
            }
            Err(NoInput::Stuck(input)) => stuck = Some(input),
            Err(NoInput::TooLarge(_)) if plan.extra_length <= least_extra => {
                (plan.budget, plan.extra_length) = (MOST_CELLS as i64, 0);
                continue;
            }
            Err(_) => {}
        }
        if made.rejected == MOST_BROKEN {
            return Ok(made);
        }
        plan.extra_length = (plan.extra_length * 3 / 4).max(least_extra);
    }
    let cause = match stuck {
        Some(input) => {
            format!("can't make an input: no value of `{input}` seems to keep all its rules")
        }
        None => format!(
            "can't make an input: the smallest that the declaration allows has over {MOST_CELLS} values"
        ),
    };
    Err(Error::new(cause, "loosen the declaration, or pass --generator"))
}

/// A small input in which this number is likely to occur, as a value or as a length of up to `cells`.
pub(crate) fn sample_near(
    schema: &Schema,
    number: i64,
    cells: usize,
    rng: &mut Rng,
) -> Option<Draft> {
    let plan = Plan::ordinary(one_of(rng, &[1, 3, 7]), cells, rng.bool());
    schema.make(Plan { favourite: Some(number), ..plan }, rng).ok()
}
