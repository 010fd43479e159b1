//! A single value: a number, a bool, a letter, or an item drawn from a list.

use super::{Checked, ShapeRules, Violation};
use crate::inputs::expression::{Expression, Scope, Term};
use crate::inputs::random::{Maker, Purpose};
use crate::inputs::rank::{clamp, is_within, simplest};
use crate::inputs::{Base, ShapeId, UNSTATED_LENGTH, Value, order};

/// The letters that are generated for a string without an alphabet.
const LETTERS: [char; 26] = {
    let (mut letters, mut at) = (['a'; 26], 0);
    while at < 26 {
        letters[at] = (b'a' + at as u8) as char;
        at += 1;
    }
    letters
};

/// A float without a range is generated only up to this size, so that squares and sums stay finite.
const LARGEST_FLOAT: f64 = 1e9;

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Scalar {
    pub id: ShapeId,
    pub base: Base,
    pub allowed: Allowed,
    /// How many digits a float has after its point.
    pub decimals: Option<usize>,
}

#[derive(Debug, Clone)]
pub(in crate::inputs) enum Allowed {
    Any,
    Range([Expression; 2]),
    Alphabet(Alphabet),
    /// The expression gives a sorted list.
    OneOf(Expression),
}

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Alphabet {
    /// The alphabet as declared. If it is `None`, `letters` are only those to generate, and any
    /// other is allowed.
    pub written: Option<String>,
    /// The letters in ascending order.
    pub letters: Vec<char>,
}

/// The values that a scalar can take at one place in an input, numbered by rank.
pub(in crate::inputs) struct Domain<'a> {
    pub bounds: [Value; 2],
    table: Table<'a>,
}

enum Table<'a> {
    Numbers,
    /// Floats with so many digits after the point.
    Rounded(usize),
    Truths,
    /// A letter from an existing case that isn't among these ranks after them, by its code point.
    Letters(&'a [char]),
    Members(Term<'a>),
}

/// What a number of this type can be.
pub(in crate::inputs) fn whole_range(base: Base) -> [Value; 2] {
    match base {
        Base::Int => [Value::Int(i32::MIN.into()), Value::Int(i32::MAX.into())],
        Base::Float => [Value::Float(f64::MIN), Value::Float(f64::MAX)],
        _ => [Value::Int(i64::MIN), Value::Int(i64::MAX)],
    }
}

fn rounded(number: f64, decimals: usize) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0
}

/// The outermost numbers within the bounds that have so many decimals.
fn rounded_inwards(bounds: &[Value; 2], decimals: usize) -> [Value; 2] {
    [(&bounds[0], 1.0), (&bounds[1], -1.0)].map(|(end, inwards)| {
        let end = end.as_float().unwrap_or(0.0);
        let near = rounded(end, decimals);
        let step = if (near - end) * inwards < 0.0 { 0.1f64.powi(decimals as i32) } else { 0.0 };
        Value::Float(rounded(near + inwards * step, decimals))
    })
}

impl Domain<'_> {
    /// Returns the value's rank. A value that isn't in the domain gets the rank of one near it.
    pub(in crate::inputs) fn rank(&self, value: &Value) -> Value {
        let position = match (&self.table, value) {
            (Table::Members(list), _) => {
                let items = list.value().map_or(&[][..], Value::items);
                items.partition_point(|item| order(item, value).is_lt())
            }
            (Table::Letters(letters), Value::Char(letter)) => {
                letters.binary_search(letter).unwrap_or(letters.len() + *letter as usize)
            }
            (Table::Truths, Value::Bool(truth)) => usize::from(*truth),
            (Table::Numbers | Table::Rounded(_), Value::Int(_) | Value::Float(_)) => {
                return match self.bounds[0] {
                    Value::Float(_) => Value::Float(value.as_float().unwrap_or(0.0)),
                    _ => Value::Int(value.as_int().unwrap_or(0)),
                };
            }
            _ => return simplest(&self.bounds),
        };
        Value::Int(position as i64)
    }

    /// A rank outside the bounds gives the nearest value within them.
    pub(in crate::inputs) fn value(&self, rank: Value) -> Value {
        let rank = clamp(rank, &self.bounds);
        let position = || rank.as_int().unwrap_or(0) as usize;
        match &self.table {
            Table::Numbers => self.rank(&rank),
            Table::Rounded(decimals) => {
                Value::Float(rounded(rank.as_float().unwrap_or(0.0), *decimals))
            }
            Table::Truths => Value::Bool(position() == 1),
            Table::Letters(letters) => Value::Char(letters[position()]),
            Table::Members(list) => list.value().map_or(&[][..], Value::items)[position()].clone(),
        }
    }
}

impl Scalar {
    /// Whether the distance between two of its values means nothing.
    pub(in crate::inputs) fn is_symbolic(&self) -> bool {
        !self.is_number()
    }

    pub(in crate::inputs) fn is_number(&self) -> bool {
        matches!(self.allowed, Allowed::Any | Allowed::Range(_))
            && matches!(self.base, Base::Int | Base::Long | Base::Float)
    }

    /// Whether its values differ from one item to the next in the list of this frame.
    pub(super) fn varies_after(&self, frame: usize) -> bool {
        match &self.allowed {
            Allowed::Range(range) => range.iter().any(|end| end.varies_after(frame)),
            Allowed::OneOf(list) => list.varies_after(frame),
            _ => false,
        }
    }

    /// Whether every allowed value can be generated. That is false for letters without a declared alphabet.
    pub(super) fn can_generate_all(&self) -> bool {
        self.base != Base::Char
            || matches!(
                &self.allowed,
                Allowed::OneOf(_) | Allowed::Alphabet(Alphabet { written: Some(_), .. })
            )
    }

    /// Returns the values that the scalar can take here, or `None` if earlier values leave it none.
    pub(in crate::inputs) fn domain<'a>(&'a self, scope: &'a Scope<'a>) -> Option<Domain<'a>> {
        let up_to = |count: usize| [Value::Int(0), Value::Int(count as i64 - 1)];
        let letters = |letters: &'a [char]| (up_to(letters.len()), Table::Letters(letters));
        let (bounds, table) = match (&self.allowed, self.base) {
            (Allowed::Range(range), _) => (self.bounds(range, scope)?, Table::Numbers),
            (Allowed::OneOf(list), _) => {
                let list = list.evaluate(scope)?;
                (up_to(list.value()?.items().len()), Table::Members(list))
            }
            (Allowed::Alphabet(alphabet), _) => letters(&alphabet.letters),
            (_, Base::Char) => letters(&LETTERS),
            (_, Base::Bool) => (up_to(2), Table::Truths),
            (_, Base::Float) => ([-LARGEST_FLOAT, LARGEST_FLOAT].map(Value::Float), Table::Numbers),
            (_, base) => (whole_range(base), Table::Numbers),
        };
        let (bounds, table) = match (table, self.decimals) {
            (Table::Numbers, Some(decimals)) => {
                (rounded_inwards(&bounds, decimals), Table::Rounded(decimals))
            }
            (table, _) => (bounds, table),
        };
        (!bounds[1].is_below(&bounds[0])).then_some(Domain { bounds, table })
    }

    /// Evaluates the range's ends, and cuts them to what the type can hold.
    fn bounds(&self, [least, most]: &[Expression; 2], scope: &Scope) -> Option<[Value; 2]> {
        if self.base == Base::Float {
            let end =
                |end: &Expression| end.evaluate(scope)?.into_value().as_float().map(Value::Float);
            return Some([end(least)?, end(most)?]);
        }
        let (least, most) = (least.whole(scope)?, most.whole(scope)?);
        Some(match self.base {
            Base::Int => {
                [Value::Int(least.max(i32::MIN.into())), Value::Int(most.min(i32::MAX.into()))]
            }
            _ => [Value::Int(least), Value::Int(most)],
        })
    }

    fn has_too_many_decimals(&self, value: &Value) -> bool {
        self.decimals
            .zip(value.as_float())
            .is_some_and(|(most, number)| rounded(number, most) != number)
    }

    /// The value as a word of plain text.
    pub(in crate::inputs) fn written(&self, value: &Value) -> String {
        match (self.decimals, value) {
            (Some(decimals), Value::Float(number)) => format!("{number:.decimals$}"),
            _ => value.words(),
        }
    }

    pub(in crate::inputs) fn allows(&self, value: &Value, scope: &Scope) -> bool {
        let has_the_type = matches!(
            (self.base, value),
            (Base::Int | Base::Long, Value::Int(_))
                | (Base::Float, Value::Float(_))
                | (Base::Bool, Value::Bool(_))
                | (Base::Char, Value::Char(_))
                | (Base::String, Value::Text(_))
        );
        has_the_type
            && !self.has_too_many_decimals(value)
            && match (&self.allowed, value) {
                (_, Value::Float(number)) if number.is_nan() => false,
                (Allowed::Range(range), _) => {
                    self.bounds(range, scope).is_some_and(|bounds| is_within(value, &bounds))
                }
                (Allowed::OneOf(_), _) => self
                    .domain(scope)
                    .is_some_and(|domain| domain.value(domain.rank(value)) == *value),
                (Allowed::Alphabet(alphabet), Value::Char(letter)) => alphabet.allows(*letter),
                _ => !self.is_number() || is_within(value, &whole_range(self.base)),
            }
    }
}

impl Alphabet {
    pub(super) fn allows(&self, letter: char) -> bool {
        self.written.is_none() || self.letters.binary_search(&letter).is_ok()
    }
}

impl ShapeRules for Scalar {
    fn check(&self, value: &Value, scope: &Scope) -> Checked {
        if self.allows(value, scope) {
            return Ok(());
        }
        let is_in = |[least, most]: &[Expression; 2]| {
            let ends = least.evaluate(scope).zip(most.evaluate(scope));
            ends.is_some_and(|(least, most)| {
                is_within(value, &[least.into_value(), most.into_value()])
            })
        };
        let rule = match &self.allowed {
            Allowed::Range(range) if !is_in(range) => {
                format!("but must be from {} to {}", range[0].shown(scope), range[1].shown(scope))
            }
            _ if self.has_too_many_decimals(value) => {
                format!("but `decimals` is {}", self.decimals.unwrap_or(0))
            }
            Allowed::OneOf(list) => format!("but must be one of {}", list.text),
            Allowed::Alphabet(Alphabet { written: Some(written), .. }) => {
                format!("but its alphabet is {written}")
            }
            _ => format!("which doesn't fit the type {}", self.base.name()),
        };
        Err(Violation::new(format!("is {}, {rule}", value.brief())))
    }

    fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        let domain = self.domain(scope)?;
        let rank = match (maker.purpose(self.id), &domain.bounds) {
            (Purpose::Size, &[Value::Int(least), Value::Int(most)]) if self.is_number() => {
                let is_unstated = matches!(self.allowed, Allowed::Any);
                Value::Int(maker.length((least, if is_unstated { UNSTATED_LENGTH } else { most }))?)
            }
            (_, bounds) => maker.draw(self.id, bounds, self.is_symbolic()),
        };
        let value = domain.value(rank);
        maker.spend(&value).map(|()| value)
    }

    fn repair(&self, value: &mut Value, scope: &Scope, _: &mut Maker) -> Option<()> {
        if !self.allows(value, scope) {
            let domain = self.domain(scope)?;
            *value = domain.value(domain.rank(value));
        }
        Some(())
    }
}
