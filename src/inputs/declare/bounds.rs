//! Reads sizes, ranges and alphabets, and refuses those that nothing can meet.

use super::tables::{WrittenBound, WrittenExtent};
use super::{Checked, Declarer};
use crate::base::text::count;
use crate::inputs::expression::{self, Expression, Scope};
use crate::inputs::random::Purpose;
use crate::inputs::rank::is_within;
use crate::inputs::shape::{Allowed, Alphabet, Extent, Scalar, Shape, whole_range};
use crate::inputs::{Base, Type, Value};

impl Declarer {
    pub(super) fn extent(&mut self, written: Option<&WrittenExtent>) -> Checked<Extent> {
        let extent = match written {
            None => Extent::Any,
            Some(WrittenExtent::One(bound)) => {
                Extent::Exactly(self.bound(bound, Base::Long, Purpose::Size)?)
            }
            Some(WrittenExtent::Pair(bounds)) => {
                Extent::Between(self.pair(bounds, Base::Long, [Purpose::Size, Purpose::Ceiling])?)
            }
        };
        let starts_below_zero = matches!(&extent, Extent::Between([least, _]) if least.is_constant() && least.kind.span[0] < 0.0);
        if starts_below_zero || span(&extent)[1] < 0.0 {
            Err("a size can't be negative".into())
        } else {
            Ok(extent)
        }
    }

    /// Reads `[min, max]`. An earlier number that an end depends on gets that end's entry in `purposes`.
    pub(in crate::inputs) fn pair(
        &mut self,
        written: &[WrittenBound],
        base: Base,
        purposes: [Purpose; 2],
    ) -> Checked<[Expression; 2]> {
        let [least, most] = written else {
            return Err(format!("a range is [min, max], not {}", count(written.len(), "value")));
        };
        let pair = [self.bound(least, base, purposes[0])?, self.bound(most, base, purposes[1])?];
        let [least, most] = [0, 1].map(|side| {
            let end = pair[side].kind.span[side];
            constant(&pair[side]).unwrap_or(if base == Base::Float {
                Value::Float(end)
            } else {
                Value::Int(end as i64)
            })
        });
        if most.is_below(&least) {
            Err(format!("the minimum {least} is above the maximum {most}"))
        } else {
            Ok(pair)
        }
    }

    fn bound(
        &mut self,
        written: &WrittenBound,
        base: Base,
        purpose: Purpose,
    ) -> Checked<Expression> {
        let number = match written {
            // TOML reads 1e18 as a float.
            WrittenBound::Float(number)
                if base == Base::Long && number.fract() == 0.0 && number.abs() < 9.2e18 =>
            {
                Value::Int(*number as i64)
            }
            WrittenBound::Expression(text) => {
                let bound = expression::parse(text, &mut self.names)?;
                if !(bound.kind.is_whole() || bound.kind.is_number() && base == Base::Float) {
                    return Err(format!(
                        "`{text}` is {}, so it can't be a size or bound here",
                        bound.kind.noun()
                    ));
                }
                if !bound.is_constant() {
                    bound.kind.depends_on.iter().for_each(|&shape| {
                        self.purposes[shape] = self.purposes[shape].max(purpose)
                    });
                    return Ok(bound);
                }
                let number = constant(&bound).ok_or_else(|| format!("`{text}` has no value"))?;
                let is_cut = bound.evaluate(&Scope::outside()).and_then(|term| term.whole())
                    != number.as_int().map(i128::from);
                if is_cut { Value::Float(bound.kind.span[0]) } else { number }
            }
            number => number.literal(),
        };
        let fits = |number: &Value| {
            is_within(number, &whole_range(base)) && number.as_float().is_some_and(f64::is_finite)
        };
        let conformed = number.conform(Type { base, depth: 0 }).filter(fits);
        conformed
            .map(Expression::constant)
            .ok_or_else(|| format!("{number} doesn't fit the type {}", base.name()))
    }
}

pub(super) fn constant(expression: &Expression) -> Option<Value> {
    let scope = Scope::outside();
    Some(expression)
        .filter(|expression| expression.is_constant())?
        .evaluate(&scope)
        .map(|term| term.into_value())
}

/// The least and greatest length in any case.
pub(super) fn span(extent: &Extent) -> [f64; 2] {
    match extent {
        Extent::Exactly(size) => size.kind.span,
        Extent::Between([least, most]) => [least.kind.span[0], most.kind.span[1]],
        Extent::Any => [0.0, f64::INFINITY],
    }
}

/// Returns how many different values a shape can have at most, if that is known.
pub(super) fn variety(shape: &Shape) -> Option<f64> {
    match shape {
        Shape::Scalar(Scalar { base: Base::Bool, .. }) => Some(2.0),
        Shape::Scalar(Scalar { allowed, base, .. }) => match allowed {
            Allowed::Alphabet(Alphabet { written: Some(_), letters }) => Some(letters.len() as f64),
            Allowed::Range([least, most]) if base.is_integer() => {
                let exact = constant(least).zip(constant(most));
                let exact = exact.and_then(|(least, most)| {
                    Some(most.as_int()?.abs_diff(least.as_int()?) as f64)
                });
                Some(exact.unwrap_or(most.kind.span[1] - least.kind.span[0]) + 1.0)
            }
            Allowed::OneOf(list) => Some(list.kind.span[1]),
            _ => None,
        },
        _ => {
            let list = shape.list()?;
            let (each, [least, most]) = (variety(&list.item)?, span(&list.size));
            (most < 64.0).then(|| {
                (least.max(0.0) as i32..=most as i32).map(|length| each.powi(length)).sum()
            })
        }
    }
}

/// Reads letters and ranges, as in `A-Za-z_`. A `-` at either end stands for itself.
pub(super) fn read_alphabet(written: &str) -> Checked<Alphabet> {
    let chars: Vec<char> = written.chars().collect();
    let mut letters = std::collections::BTreeSet::new();
    let mut rest = &chars[..];
    loop {
        rest = match *rest {
            [first, '-', last, ..] if first > last => {
                return Err(format!("the alphabet's range {first}-{last} runs backwards"));
            }
            [first, '-', last, ..] if letters.len() < 1 << 17 => {
                letters.extend(first..=last);
                &rest[3..]
            }
            [_, '-', _, ..] => {
                return Err("the alphabet is too large; leave it out to allow any character".into());
            }
            [letter, ..] => {
                letters.insert(letter);
                &rest[1..]
            }
            [] if letters.is_empty() => return Err("the alphabet is empty".into()),
            [] => {
                return Ok(Alphabet {
                    written: Some(written.into()),
                    letters: letters.into_iter().collect(),
                });
            }
        };
    }
}
