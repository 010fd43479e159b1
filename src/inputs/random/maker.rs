//! The state of generating or repairing one input: its random generator, its budget, and the style of
//! each shape, which is the palette of a scalar or the arrangement of a list.

use fastrand::Rng;

use super::{
    Arrangement, Extreme, NoInput, Odds, Palette, Plan, Proportions, Purpose, one_of, weighted,
};
use crate::inputs::{ShapeId, Value};

const SHARED_PALETTE: Odds = Odds(7, 10);
const PALETTE_SHARED_ACROSS_RANGES: Odds = Odds(3, 10);
const LONG_INNER_LIST: Odds = Odds(1, 4);
const FAVOURITE_LENGTH: Odds = Odds(1, 4);
const FAVOURITE_VALUE: Odds = Odds(2, 5);

/// In an extreme input, each value costs at least this many bytes of the budget. That also bounds the
/// memory used, since a value takes four times as much there.
const LEAST_BYTES: i64 = 8;

pub(in crate::inputs) struct Maker<'a> {
    pub rng: &'a mut Rng,
    pub plan: Plan,
    /// While shrinking, a repair may only take away.
    pub is_shrinking: bool,
    has_chosen_a_length: bool,
    /// Whether some length had to stay below its maximum to keep a rule.
    pub was_shortened: bool,
    /// The greatest length that was chosen.
    pub longest: i64,
    pub failure: Option<NoInput>,
    /// Which of the inputs is being made.
    pub input: usize,
    /// What is left of the plan's budget.
    pub budget_left: i64,
    /// How many lists of the current input lie around the value that is being made.
    pub depth: usize,
    purposes: &'a [Purpose],
    palettes: Vec<Option<Palette>>,
    /// The last palette that was chosen, with its bounds and whether it is for symbols.
    shared: Option<(Palette, [Value; 2], bool)>,
    arrangements: Vec<Option<Arrangement>>,
}

impl<'a> Maker<'a> {
    pub(in crate::inputs) fn new(plan: Plan, purposes: &'a [Purpose], rng: &'a mut Rng) -> Self {
        Self {
            rng,
            plan,
            is_shrinking: false,
            has_chosen_a_length: false,
            was_shortened: false,
            longest: 0,
            failure: None,
            input: 0,
            budget_left: plan.budget,
            depth: 0,
            purposes,
            palettes: vec![None; purposes.len()],
            shared: None,
            arrangements: vec![None; purposes.len()],
        }
    }

    pub(in crate::inputs) fn purpose(&self, shape: ShapeId) -> Purpose {
        self.purposes[shape]
    }

    pub(in crate::inputs) fn fail<T>(&mut self, why: NoInput) -> Option<T> {
        self.failure = Some(why);
        None
    }

    fn cost_of_a_cell(&self) -> i64 {
        if self.plan.extreme.is_some() { LEAST_BYTES } else { 1 }
    }

    /// Fails unless the budget has room for this many cells more.
    pub(in crate::inputs) fn afford(&mut self, cells: f64) -> Option<()> {
        let excess = cells * self.cost_of_a_cell() as f64 / self.budget_left.max(1) as f64;
        if excess > 1.0 || self.budget_left < 0 {
            self.fail(NoInput::TooLarge(excess))
        } else {
            Some(())
        }
    }

    pub(in crate::inputs) fn spend(&mut self, value: &Value) -> Option<()> {
        self.budget_left -= match value {
            Value::List(items) if !items.is_empty() => {
                return items.iter().try_for_each(|item| self.spend(item));
            }
            Value::Int(number) if self.plan.extreme.is_some() => {
                LEAST_BYTES.max(3 + i64::from(number.unsigned_abs().checked_ilog10().unwrap_or(0)))
            }
            Value::Float(_) if self.plan.extreme.is_some() => 26,
            other => other.cells() as i64 * self.cost_of_a_cell(),
        };
        if self.budget_left < 0 { self.fail(NoInput::TooLarge(1.0)) } else { Some(()) }
    }

    pub(in crate::inputs) fn length(&mut self, (least, most): (i64, i64)) -> Option<i64> {
        #[derive(Clone, Copy)]
        enum Length {
            Least,
            Tiny,
            Short,
            Most,
            AlmostMost,
            Any,
        }
        use Length::*;
        if let Some(length) =
            self.favourite(least.max(0), most.min(self.budget_left), FAVOURITE_LENGTH)
        {
            return Some(length);
        }
        let is_first = least < most && !std::mem::replace(&mut self.has_chosen_a_length, true);
        let is_short = match self.plan.extreme {
            Some(_) => self.plan.proportions == Proportions::FirstLong && !is_first,
            None => self.depth > 0 && !LONG_INNER_LIST.hit(self.rng),
        };
        let extra_length =
            if is_short { self.plan.extra_length.min(8) } else { self.plan.extra_length };
        let least = least.max(0);
        let most =
            Some(most.min(least.saturating_add(extra_length))).filter(|most| least <= *most)?;
        let choice = match self.plan.extreme {
            Some(_) if is_first && self.plan.proportions == Proportions::FirstShort => Least,
            Some(_) => Most,
            None => weighted(
                self.rng,
                &[(1, Least), (2, Tiny), (5, Short), (7, Most), (1, AlmostMost), (4, Any)],
            ),
        };
        let mut up_to = |more: i64| self.rng.i64(least..=most.min(least.saturating_add(more)));
        let length = match choice {
            Least => least,
            Tiny => up_to(3),
            // Beside a long side, this makes a tall or wide shape.
            Short => up_to(10).max(up_to(6)),
            Most => most,
            AlmostMost => (most - 1).max(least),
            Any => up_to(i64::MAX),
        };
        self.longest = self.longest.max(length - least);
        Some(length)
    }

    /// Sometimes the plan's favourite number or a neighbour of it, if that lies within these bounds.
    fn favourite(&mut self, least: i64, most: i64, odds: Odds) -> Option<i64> {
        let number = self.plan.favourite?;
        let number = if least < 0 && self.rng.bool() { -number } else { number };
        let number = number.saturating_add(one_of(self.rng, &[-1, 0, 0, 1]));
        ((least..=most).contains(&number) && odds.hit(self.rng)).then_some(number)
    }

    /// Chooses between one test, a few, and many small ones. For the last, it lowers the plan's lengths.
    pub(in crate::inputs) fn number_of_tests(&mut self, (least, most): (i64, i64)) -> Option<i64> {
        #[derive(Clone, Copy)]
        enum Tests {
            One,
            Some,
            ManySmall,
        }
        let extra_length = self.plan.extra_length;
        if self.plan.extreme.is_some() {
            return self.length((least, most));
        }
        let many = if extra_length >= 7 { 3 } else { 0 };
        match weighted(self.rng, &[(2, Tests::One), (2, Tests::Some), (many, Tests::ManySmall)]) {
            Tests::One => self.length((least.max(1).min(most), most.min(least.max(1)))),
            Tests::Some => self.length((least, most)),
            Tests::ManySmall => {
                self.plan.extra_length = one_of(self.rng, &[2, 3, 4, 5, 7]);
                let room = self.budget_left / (self.plan.extra_length + 1).pow(2);
                let count = extra_length.saturating_mul(3).min(room).min(most).max(least);
                (count <= most).then_some(count)
            }
        }
    }

    /// Lets each shape choose its palette and its arrangement anew, so that the tests of one input differ.
    pub(in crate::inputs) fn forget_styles(&mut self) {
        if self.plan.extreme.is_none() {
            self.palettes.fill(None);
            self.arrangements.fill(None);
            self.shared = None;
        }
    }

    /// Draws a rank from the shape's palette, which is chosen on first use.
    pub(in crate::inputs) fn draw(
        &mut self,
        shape: ShapeId,
        bounds: &[Value; 2],
        is_symbolic: bool,
    ) -> Value {
        if let ([Value::Int(least), Value::Int(most)], false) = (bounds, is_symbolic)
            && let Some(number) = self.favourite(*least, *most, FAVOURITE_VALUE)
        {
            return Value::Int(number);
        }
        if self.palettes[shape].is_none() {
            self.palettes[shape] = Some(self.new_palette(shape, bounds, is_symbolic));
        }
        self.palettes[shape].as_ref().expect("it was just chosen").draw(bounds, self.rng)
    }

    /// The rank that follows this one in the shape's palette.
    pub(in crate::inputs) fn next(
        &self,
        shape: ShapeId,
        rank: &Value,
        bounds: &[Value; 2],
    ) -> Value {
        self.palettes[shape].as_ref().unwrap_or(&Palette::UNIFORM).next(rank, bounds)
    }

    fn new_palette(&mut self, shape: ShapeId, bounds: &[Value; 2], is_symbolic: bool) -> Palette {
        let Some(extreme) = self.plan.extreme else {
            // Shapes that draw from one palette have values in common.
            let palette = match self.shared.take() {
                Some((palette, pair, was_symbolic))
                    if was_symbolic == is_symbolic
                        && pair[0].as_int().is_some() == bounds[0].as_int().is_some()
                        && match pair == *bounds {
                            true => SHARED_PALETTE.hit(self.rng),
                            false => PALETTE_SHARED_ACROSS_RANGES.hit(self.rng),
                        } =>
                {
                    palette
                }
                _ => Palette::new(bounds, is_symbolic, self.plan.is_modest, self.rng),
            };
            self.shared = Some((palette.clone(), bounds.clone(), is_symbolic));
            return palette;
        };
        match (extreme, self.purpose(shape)) {
            (_, Purpose::Ceiling) if self.depth == 0 => Palette::at(1.0),
            (Extreme::Highest, Purpose::Floor) | (Extreme::Lowest, _) => Palette::at(0.0),
            (Extreme::Highest, _) => Palette::at(1.0),
            (Extreme::Ascending, _) if self.depth == 0 => Palette::at(0.5),
            (Extreme::Alternating, _) => Palette::ends(bounds),
            _ => Palette::UNIFORM,
        }
    }

    /// Returns the arrangement of a list. It is chosen on first use, and then holds for every list of
    /// that shape.
    pub(in crate::inputs) fn arrangement(
        &mut self,
        shape: ShapeId,
        choose: impl FnOnce(&mut Rng) -> Arrangement,
    ) -> Arrangement {
        match self.plan.extreme {
            Some(Extreme::Ascending) => Arrangement::Ramp { descending: false },
            Some(Extreme::Descending) => Arrangement::Ramp { descending: true },
            Some(Extreme::Alternating) => Arrangement::Progression,
            Some(_) => Arrangement::Independent,
            None => *self.arrangements[shape].get_or_insert_with(|| choose(self.rng)),
        }
    }

    /// Does the work with evenly spread values and no patterns, which seldom gives the same value twice.
    pub(in crate::inputs) fn with_uniform_values<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let count = self.purposes.len();
        let plan = self.plan;
        let palettes = std::mem::replace(&mut self.palettes, vec![Some(Palette::UNIFORM); count]);
        let arrangements =
            std::mem::replace(&mut self.arrangements, vec![Some(Arrangement::Independent); count]);
        self.plan.extreme = plan.extreme.map(|_| Extreme::Random);
        let result = work(self);
        (self.plan, self.palettes, self.arrangements) = (plan, palettes, arrangements);
        result
    }
}
