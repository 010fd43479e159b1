//! Arithmetic over the sizes and values of a problem's inputs.

use crate::inputs::{Value, WrittenBound};
use crate::load::statement::problem::Slot;

/// Stands for infinity. Sums and products are clamped to it.
pub(super) const UNBOUNDED: i128 = 10i128.pow(30);
const MOST_LEAVES: usize = 64;

/// The least and the greatest value.
pub(super) type Span = [i128; 2];

/// A slot, or one column of its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub slot: usize,
    pub column: Option<usize>,
}

/// A number or a length in the input. Quantities sort in the order in which they are generated, so
/// each may be bounded by any that sorts before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Quantity {
    pub place: Place,
    pub aspect: Aspect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aspect {
    /// The length of each list or string at this level, where the outermost is 0.
    Length(usize),
    /// Each number at the place.
    Value,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Formula {
    Whole(i128),
    Real(f64),
    Of(Quantity),
    /// The position of an item in its list.
    Index,
    /// One value that no key can bound, such as `grid[0][0]` or `sum(a)`, with the last slot that it reads.
    Written(String, usize),
    Binary(char, Box<[Formula; 2]>),
    Call(&'static str, Vec<Formula>),
}

impl Place {
    pub(super) fn whole(slot: usize) -> Self {
        Self { slot, column: None }
    }

    pub(super) fn length(self, level: usize) -> Quantity {
        Quantity { place: self, aspect: Aspect::Length(level) }
    }

    pub(super) fn value(self) -> Quantity {
        Quantity { place: self, aspect: Aspect::Value }
    }

    /// The values that the examples have at this place.
    pub(super) fn samples(self, slots: &[Slot]) -> Vec<&Value> {
        let Slot { values, ty, .. } = &slots[self.slot];
        match self.column {
            None => values.iter().collect(),
            Some(column) => below(values.iter().collect(), ty.depth - 1)
                .into_iter()
                .filter_map(|row| row.items().get(column))
                .collect(),
        }
    }
}

pub(super) fn below(values: Vec<&Value>, levels: usize) -> Vec<&Value> {
    (0..levels).fold(values, |values, _| values.into_iter().flat_map(Value::items).collect())
}

impl Quantity {
    /// The least and greatest value of the quantity in the examples, if it occurs in them.
    pub(super) fn seen(self, slots: &[Slot]) -> Option<Span> {
        let samples = self.place.samples(slots);
        let gaps = |list: &Value| list.items().iter().filter(|item| **item == Value::Null).count();
        let numbers: Vec<i128> = match self.aspect {
            Aspect::Length(level) => below(samples, level)
                .into_iter()
                .filter_map(|list| Some((list.len()? - gaps(list)) as i128))
                .collect(),
            Aspect::Value => samples
                .into_iter()
                .flat_map(Value::leaves)
                .filter_map(Value::as_int)
                .map(i128::from)
                .collect(),
        };
        Some([*numbers.iter().min()?, *numbers.iter().max()?])
    }
}

impl From<Quantity> for Formula {
    fn from(quantity: Quantity) -> Self {
        Self::Of(quantity)
    }
}

impl Formula {
    pub(super) fn binary(operator: char, left: Self, right: Self) -> Self {
        match (operator, left, right.constant()) {
            ('+', left, Some(step)) => left.plus(step),
            ('-', left, Some(step)) => left.plus(-step),
            // As in `1.5 * 10^5`.
            ('*', Self::Real(factor), Some(power @ 1000..)) => {
                let billionths = ((factor * 1e9).round() as i128).saturating_mul(power);
                Self::Whole((billionths / 1_000_000_000).clamp(-UNBOUNDED, UNBOUNDED))
            }
            (_, left, _) => Self::Binary(operator, [left, right].into()),
        }
    }

    pub(super) fn plus(self, step: i128) -> Self {
        let (base, offset) = match (self.constant(), self) {
            (Some(number), _) => return Self::Whole((number + step).clamp(-UNBOUNDED, UNBOUNDED)),
            (_, Self::Binary(sign @ ('+' | '-'), parts)) if parts[1].constant().is_some() => {
                let [base, offset] = *parts;
                (base, offset.constant().unwrap_or(0) * if sign == '+' { 1 } else { -1 })
            }
            (_, other) => (other, 0),
        };
        match offset + step {
            0 => base,
            sum => {
                Self::Binary(if sum > 0 { '+' } else { '-' }, [base, Self::Whole(sum.abs())].into())
            }
        }
    }

    pub(super) fn parts(&self) -> &[Self] {
        match self {
            Self::Binary(_, parts) => &parts[..],
            Self::Call(_, parts) => parts,
            _ => &[],
        }
    }

    pub(super) fn leaves(&self) -> Vec<&Self> {
        if self.parts().is_empty() {
            vec![self]
        } else {
            self.parts().iter().flat_map(Self::leaves).collect()
        }
    }

    /// Equations such as `b == a * a` and `c == b * b` double a formula each time that one is put into the
    /// next. No formula that a statement writes out comes near this size.
    pub(super) fn is_oversized(&self) -> bool {
        self.leaves().len() > MOST_LEAVES
    }

    pub(super) fn quantities(&self) -> impl Iterator<Item = Quantity> {
        self.leaves()
            .into_iter()
            .filter_map(|leaf| if let Self::Of(quantity) = leaf { Some(*quantity) } else { None })
    }

    pub(super) fn last_slot(&self) -> Option<usize> {
        let slot = |leaf: &Self| match leaf {
            Self::Of(quantity) => Some(quantity.place.slot),
            Self::Written(_, slot) => Some(*slot),
            _ => None,
        };
        self.leaves().into_iter().filter_map(slot).max()
    }

    pub(super) fn replacing(&self, quantity: Quantity, with: &Self) -> Self {
        self.mapped(&|leaf| (*leaf == quantity.into()).then(|| with.clone()))
    }

    /// Replaces each leaf for which `other` gives a formula.
    pub(super) fn mapped(&self, other: &impl Fn(&Self) -> Option<Self>) -> Self {
        match self {
            Self::Binary(operator, parts) => {
                Self::binary(*operator, parts[0].mapped(other), parts[1].mapped(other))
            }
            Self::Call(name, parts) => {
                Self::Call(name, parts.iter().map(|formula| formula.mapped(other)).collect())
            }
            leaf => other(leaf).unwrap_or_else(|| leaf.clone()),
        }
    }

    pub(super) fn constant(&self) -> Option<i128> {
        // The search for a layout asks this of single leaves many thousands of times.
        match self {
            Self::Whole(number) => return Some(*number),
            Self::Of(_) => return None,
            _ => {}
        }
        let is_constant = self.leaves().iter().all(|leaf| matches!(leaf, Self::Whole(_)));
        is_constant
            .then(|| self.span(&|_| [0; 2]))
            .filter(|[least, most]| least == most)
            .map(|[only, _]| only)
    }

    pub(super) fn real(&self) -> Option<f64> {
        match self {
            Self::Real(number) => Some(*number),
            other => other.constant().map(|number| number as f64),
        }
    }

    /// Returns a span that holds every value of the formula, given the span of each quantity. It
    /// may be too wide.
    pub(super) fn span(&self, of: &impl Fn(Quantity) -> Span) -> Span {
        let spans: Vec<Span> = self.parts().iter().map(|part| part.span(of)).collect();
        let corners = |apply: fn(i128, i128) -> i128| {
            let all = spans[0].map(|a| spans[1].map(|b| apply(a, b).clamp(-UNBOUNDED, UNBOUNDED)));
            let all = all.as_flattened().iter().copied();
            [all.clone().min().unwrap_or(0), all.max().unwrap_or(0)]
        };
        let each_end = |pick: fn(i128, i128) -> i128| {
            [0, 1].map(|end| spans.iter().map(|span| span[end]).reduce(pick).unwrap_or(0))
        };
        match self {
            Self::Whole(number) => [*number; 2],
            Self::Of(quantity) => of(*quantity),
            Self::Index => [0, UNBOUNDED],
            Self::Binary('+', _) => corners(|a, b| a + b),
            Self::Binary('-', _) => corners(|a, b| a - b),
            Self::Binary('*', _) => corners(i128::saturating_mul),
            Self::Binary('/', _) if spans[1][0] > 0 => corners(i128::div_euclid),
            Self::Binary('^', _) if spans[0][0] >= 0 && spans[1][0] >= 0 => {
                corners(|a, b| a.saturating_pow(b.min(200) as u32))
            }
            Self::Call("min", _) => each_end(i128::min),
            Self::Call("max", _) => each_end(i128::max),
            _ => [-UNBOUNDED, UNBOUNDED],
        }
    }

    /// Writes the formula as an expression. `leaf` writes each part that isn't a number. It gets
    /// `takes_greatest`, which says whether a quantity with many values stands for its maximum or
    /// its minimum, and which is inverted inside whatever is subtracted or divided by.
    pub(super) fn spell(
        &self,
        takes_greatest: bool,
        leaf: &impl Fn(&Self, bool) -> Option<String>,
    ) -> Option<String> {
        let rank = |formula: &Self| match (formula, formula.constant()) {
            (_, Some(number)) => {
                if number < 0 || spell_number(number).contains(' ') {
                    0
                } else if spell_number(number).contains('^') {
                    3
                } else {
                    4
                }
            }
            (Self::Binary('+' | '-', _), _) => 1,
            (Self::Binary('^', _), _) => 3,
            (Self::Binary(..), _) => 2,
            _ => 4,
        };
        let part = |part: &Self, least_rank: u8, takes_greatest: bool| {
            part.spell(takes_greatest, leaf)
                .map(|text| if rank(part) < least_rank { format!("({text})") } else { text })
        };
        Some(match (self, self.constant()) {
            (_, Some(number)) => spell_number(number),
            (Self::Real(number), _) => format!("{number:?}"),
            (Self::Binary('^', parts), _) => {
                format!(
                    "{}^{}",
                    part(&parts[0], 4, takes_greatest)?,
                    part(&parts[1], 4, takes_greatest)?
                )
            }
            (Self::Binary(operator, parts), _) => {
                let own = rank(self);
                format!(
                    "{} {operator} {}",
                    part(&parts[0], own, takes_greatest)?,
                    part(&parts[1], own + 1, takes_greatest != "-/".contains(*operator))?
                )
            }
            (Self::Call(name, parts), _) => {
                format!(
                    "{name}({})",
                    parts
                        .iter()
                        .map(|formula| part(formula, 0, takes_greatest))
                        .collect::<Option<Vec<_>>>()?
                        .join(", ")
                )
            }
            (other, _) => leaf(other, takes_greatest)?,
        })
    }
}

/// A number as a size or a bound.
pub(super) fn bound_of(number: i128) -> WrittenBound {
    let text = spell_number(number);
    text.parse().map_or(WrittenBound::Expression(text), WrittenBound::Int)
}

/// Writes a number as a statement would, such as `2 * 10^5`.
fn spell_number(number: i128) -> String {
    let digits = number.abs().to_string();
    let (front, sign) = (digits.trim_end_matches('0'), if number < 0 { "-" } else { "" });
    match digits.len() - front.len() {
        zeros @ 5.. if front == "1" => format!("{sign}10^{zeros}"),
        zeros @ 5.. => format!("{sign}{front} * 10^{zeros}"),
        _ => number.to_string(),
    }
}
