//! Chooses the numbers and letters of one input. Uniform values seldom find a bug, so each input gets
//! its own bias, such as towards zero or towards the ends of the range.

use fastrand::Rng;

use super::odds::{one_of, weighted};
use crate::inputs::Value;
use crate::inputs::rank::{clamp, is_within, offset, part_way, simplest};

/// The distribution from which the values of one scalar are drawn. It gives ranks, within bounds that
/// may differ from draw to draw.
#[derive(Clone)]
pub(crate) struct Palette {
    spread: Spread,
    /// If not empty, only these are drawn, where the bounds allow.
    pool: Vec<Value>,
}

#[derive(Clone)]
enum Spread {
    NearZero(i64),
    /// Near a point, within a radius. The point is given as a share of the way from the least rank
    /// to the greatest.
    Near(f64, i64),
    Uniform,
    /// Every number of digits is as likely.
    AnyMagnitude,
    /// The ends of the range, zero, and powers of two and ten, each give or take one.
    Edges,
}

impl Palette {
    pub(crate) const UNIFORM: Self = Self { spread: Spread::Uniform, pool: Vec::new() };

    /// A palette of one rank, which lies this share of the way from the least to the greatest.
    pub(crate) fn at(share: f64) -> Self {
        Self { spread: Spread::Near(share, 0), pool: Vec::new() }
    }

    pub(super) fn ends(bounds: &[Value; 2]) -> Self {
        Self { pool: bounds.to_vec(), ..Self::UNIFORM }
    }

    /// Chooses a palette at random. A `modest` one keeps to small numbers.
    pub(crate) fn new(bounds: &[Value; 2], is_symbolic: bool, modest: bool, rng: &mut Rng) -> Self {
        let mut palette = Self::UNIFORM;
        let radius = [1, 2, 3, 5, 10, 30, 100][rng.usize(..if modest { 5 } else { 7 })];
        #[derive(Clone, Copy)]
        enum Kind {
            NearZero,
            NearTop,
            NearAny,
            Uniform,
            AnyMagnitude,
            Edges,
        }
        use Kind::*;
        let weights: &[_] = match is_symbolic {
            true => &[(9, Uniform), (1, AnyMagnitude), (2, Edges)],
            false if modest => &[(12, NearZero)],
            false => &[
                (5, NearZero),
                (1, NearTop),
                (1, NearAny),
                (1, Uniform),
                (2, AnyMagnitude),
                (2, Edges),
            ],
        };
        palette.spread = match weighted(rng, weights) {
            NearZero => Spread::NearZero(radius),
            NearTop => Spread::Near(1.0, radius),
            NearAny => Spread::Near(rng.f64(), radius),
            Uniform => Spread::Uniform,
            AnyMagnitude => Spread::AnyMagnitude,
            Edges => Spread::Edges,
        };
        let sizes: &[usize] = if is_symbolic {
            &[0, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 6]
        } else {
            &[0, 0, 0, 0, 0, 0, 1, 2, 2, 3, 4]
        };
        let wanted = one_of(rng, sizes);
        let mut pool = Vec::new();
        for value in (0..3 * wanted).map(|_| palette.draw(bounds, rng)) {
            if pool.len() < wanted && !pool.contains(&value) {
                pool.push(value);
            }
        }
        Self { pool, ..palette }
    }

    pub(crate) fn draw(&self, bounds: &[Value; 2], rng: &mut Rng) -> Value {
        if let Some(value) = rng.choice(&self.pool).filter(|rank| is_within(rank, bounds)) {
            return value.clone();
        }
        let signed = |size: i64, rng: &mut Rng| {
            let number = if bounds[0].as_float() < Some(0.0) && rng.bool() { -size } else { size };
            if matches!(bounds[0], Value::Float(_)) {
                Value::Float(number as f64)
            } else {
                Value::Int(number)
            }
        };
        let largest = || {
            let ends = bounds.iter().filter_map(Value::as_float);
            ends.fold(2.0, |largest: f64, end| largest.max(end.abs())).min(9e18)
        };
        let mut near = |centre: Value, radius: i64| match radius {
            0 => centre,
            _ => {
                between(&[-radius, radius].map(|steps| clamp(offset(&centre, steps), bounds)), rng)
            }
        };
        let value = match &self.spread {
            Spread::NearZero(radius) => near(simplest(bounds), *radius),
            Spread::Near(share, radius) => near(part_way(bounds, *share), *radius),
            Spread::Uniform => between(bounds, rng),
            Spread::AnyMagnitude => signed(largest().powf(rng.f64()) as i64, rng),
            Spread::Edges => {
                let base = one_of(rng, &[2.0, 10.0f64]);
                #[derive(Clone, Copy)]
                enum Edge {
                    Least,
                    Most,
                    Zero,
                    Power,
                }
                use Edge::*;
                let edge = match weighted(rng, &[(2, Least), (3, Most), (1, Zero), (2, Power)]) {
                    Least => bounds[0].clone(),
                    Most => bounds[1].clone(),
                    Zero => simplest(bounds),
                    Power => {
                        signed(base.powf((largest().log(base) * rng.f64()).round()) as i64, rng)
                    }
                };
                offset(&edge, one_of(rng, &[-1, 0, 0, 0, 1]))
            }
        };
        clamp(value, bounds)
    }

    /// Returns the palette's next value after this one. After the last comes the first.
    pub(crate) fn next(&self, value: &Value, bounds: &[Value; 2]) -> Value {
        match self.pool.iter().position(|known| known == value) {
            Some(at) => clamp(self.pool[(at + 1) % self.pool.len()].clone(), bounds),
            None if value.is_below(&bounds[1]) => clamp(offset(value, 1), bounds),
            None => bounds[0].clone(),
        }
    }
}

fn between(bounds: &[Value; 2], rng: &mut Rng) -> Value {
    match bounds {
        [Value::Int(least), Value::Int(most)] => Value::Int(rng.i64(*least..=*most.max(least))),
        _ => {
            let [least, most] = bounds.each_ref().map(|end| end.as_float().unwrap_or(0.0));
            let (share, scale) = (rng.f64(), one_of(rng, &[1.0, 2.0, 10.0, 1000.0, 1e6]));
            let exact = least * (1.0 - share) + most * share;
            let rounded = (exact * scale).round() / scale + 0.0;
            Value::Float(if (least..=most).contains(&rounded) { rounded } else { exact })
        }
    }
}
