//! Generates an input of the full declared size, or as near to it as the constraints and the limit on
//! text allow.

use fastrand::Rng;

use super::random::{Extreme, Maker, NoInput, Plan, Proportions};
use super::shape::Shape;
use super::{Draft, Schema};

const MOST_FAILURES: u32 = 40;
/// Lengths may be unable to reach their maximums together, so each failure halves them. After more
/// failures than this, the input no longer counts as being of full size.
const FAIR_FAILURES: u32 = 3;

pub(crate) struct Largest {
    pub draft: Option<Draft>,
    /// False if only a far smaller input could be made, or none.
    pub is_full: bool,
    /// The `assume` that stood in the way.
    pub broken_rule: Option<String>,
}

/// A large input with its greatest length, and whether some length had to stay below its maximum.
struct Attempt {
    made: Largest,
    longest: i64,
    was_shortened: bool,
}

impl Schema {
    /// `arrangement` sets the pattern of the values. If the lengths can't all be at their maximum
    /// together, it also decides which of them are.
    pub(crate) fn largest(&self, arrangement: Extreme, rng: &mut Rng) -> Largest {
        let plan = Plan::largest(arrangement);
        let Attempt { made: even, longest, was_shortened } = self.largest_of(plan, rng);
        let has_tests = self.shape.any(&Shape::holds_tests);
        let is_shared = |shape: &Shape| {
            shape.holds_tests() && shape.list().is_some_and(|list| !list.totals.is_empty())
        };
        let large_tests = if self.shape.any(&is_shared) {
            Proportions::LargeTests
        } else {
            Proportions::FirstShort
        };
        let other = match arrangement {
            _ if !was_shortened || !even.is_full => return even,
            Extreme::Random | Extreme::Ascending | Extreme::Highest if has_tests => {
                let large = self.largest_of(Plan { proportions: large_tests, ..plan }, rng).made;
                return if large.is_full { large } else { even };
            }
            Extreme::Descending | Extreme::Lowest if has_tests => return even,
            Extreme::Alternating if has_tests => plan.within(longest.isqrt()),
            Extreme::Random => return even,
            Extreme::Ascending | Extreme::Alternating => {
                Plan { proportions: Proportions::FirstLong, ..plan }
            }
            Extreme::Highest | Extreme::Lowest => {
                Plan { proportions: Proportions::FirstShort, ..plan }
            }
            Extreme::Descending => plan.within(longest.isqrt()),
        };
        let other = self.largest_of(other, rng).made;
        let cells = |made: &Largest| made.draft.as_ref().map_or(0, Draft::cells);
        if other.is_full && cells(&other) * 2 >= cells(&even).min(1 << 20) { other } else { even }
    }

    fn largest_of(&self, mut plan: Plan, rng: &mut Rng) -> Attempt {
        let (mut was_shortened, mut failures, mut broken_rule) = (false, 0, None);
        loop {
            let mut maker = Maker::new(plan, &self.purposes, rng);
            let made = self.make_with(&mut maker);
            let extra_length = plan.extra_length.min(maker.longest);
            let share = match &made {
                Ok(_) => 1.0,
                // An input's size may grow with the cube of its lengths, so this seldom goes too far.
                Err(NoInput::TooLarge(excess)) => excess.powf(-1.0 / 3.0).min(0.95),
                Err(why) => {
                    if let NoInput::Broke(rule) = why {
                        broken_rule = Some(rule.clone());
                    }
                    failures += 1;
                    // The first failure may be bad luck, so it is retried at the same size.
                    if failures > 1 { 0.5 } else { 1.0 }
                }
            };
            if made.is_ok() || failures == MOST_FAILURES || extra_length == 0 && share < 1.0 {
                let is_full = made.is_ok() && failures <= FAIR_FAILURES;
                let broken_rule = broken_rule.filter(|_| !is_full);
                let made = Largest { draft: made.ok(), is_full, broken_rule };
                was_shortened |= maker.was_shortened;
                return Attempt { made, longest: maker.longest, was_shortened };
            }
            if share < 1.0 {
                (was_shortened, plan.extra_length) = (true, (extra_length as f64 * share) as i64);
            }
        }
    }
}
