//! Makes inputs from the declaration alone: small before large, and each with a texture of its own.

use fastrand::Rng;

use super::dice::{Odds, one_of, weighted};
use super::draft::{self, Draft, clamp, for_leaves, leaves, offset};
use super::palette::Palette;
use super::{edit, fit};
use crate::model::{Error, Result};
use crate::schema::{Base, Extent, Parameter, Schema, Value};

/// More than this many cells is never generated.
const MOST_CELLS: usize = 2_000_000;

const VERY_LARGE_INPUT: Odds = Odds(1, 100);
const SHARED_PALETTE: Odds = Odds(7, 10);
const PATTERN_ALONG_THE_GRAIN: Odds = Odds(3, 5);
const NEAR_COPY: Odds = Odds(2, 5);
const RELATED_NUMBER: Odds = Odds(4, 10);
const LONG_INNER_LIST: Odds = Odds(1, 4);

/// How the items along one dimension follow from those before. Regular patterns with a flaw or two
/// set off long chains of effects, which independent items almost never do.
#[derive(Clone, Copy, PartialEq)]
enum Texture {
    Independent,
    /// Repeats its neighbour, with this chance.
    Runs(f32),
    Periodic(usize),
    /// Its neighbour with every value advanced.
    Progression,
    /// Its neighbour, turned by some places.
    Rotation(usize),
    /// An earlier item, with another ending.
    Relatives,
    Mirrored,
    Sorted {
        descending: bool,
    },
}

impl Texture {
    /// In a long and narrow shape, the dimension that has room for a pattern to repeat.
    fn grain(lengths: &[i64]) -> Option<usize> {
        let longest = *lengths.iter().max()?;
        lengths
            .iter()
            .position(|&len| len == longest)
            .filter(|_| longest >= 12 && lengths.iter().any(|&len| len * 3 <= longest * 2))
    }

    fn pick(level: usize, dimensions: usize, grain: Option<usize>, rng: &mut Rng) -> Self {
        let (rotation, relatives) = match level + 1 == dimensions {
            true => (Self::Mirrored, Self::Sorted { descending: false }),
            false => (Self::Rotation(1), Self::Relatives),
        };
        if grain == Some(level) {
            return weighted(rng, &[(14, Self::Progression), (6, Self::Periodic(2))]);
        }
        let kinds = [
            (7, Self::Independent),
            (5, Self::Runs(0.3)),
            (2, Self::Periodic(2)),
            (2, Self::Progression),
            (1, rotation),
            (1, relatives),
            (1, Self::Mirrored),
            (1, Self::Sorted { descending: false }),
        ];
        match weighted(rng, &kinds) {
            _ if grain.is_some() => Self::Runs(0.3),
            Self::Runs(_) => Self::Runs(one_of(rng, &[0.3, 0.5, 0.8])),
            Self::Periodic(_) => Self::Periodic(one_of(rng, &[2, 2, 3, 4])),
            Self::Rotation(_) => Self::Rotation(rng.usize(1..=3)),
            Self::Sorted { .. } => Self::Sorted { descending: rng.bool() },
            other => other,
        }
    }
}

/// The input of the run with this number.
pub(super) fn values(schema: &Schema, run: u64, rng: &mut Rng) -> Result<Vec<Value>> {
    let (mut reach, budget) = match run {
        0..16 => (2, 3000),
        16..48 => (4, 3000),
        48..112 => (7, 3000),
        112..144 => (14, 3000),
        _ if run > 600 && VERY_LARGE_INPUT.hit(rng) => {
            (if rng.bool() { 3000 } else { 1 << 20 }, 250_000)
        }
        _ => (one_of(rng, &[4, 7, 14, 40, 40, 40, 40, 40, 40, 250]), 3000),
    };
    for attempt in 0..300 {
        // The declared minimum may itself be large.
        let budget = if attempt % 100 == 99 { MOST_CELLS } else { budget };
        match draft(schema, reach, budget, run < 48, rng).and_then(|draft| draft.values(schema)) {
            Some(values) => return Ok(values),
            None => reach = (reach * 3 / 4).max(1 + attempt / 50),
        }
    }
    let cause = format!(
        "can't make an input of at most {MOST_CELLS} values that keeps every [[input]] rule"
    );
    Err(Error::new(cause, "loosen the declaration, or pass --generator"))
}

/// Lengths go at most `reach` beyond their minimum. `None` if it would pass `budget` cells, or the
/// first inputs leave no room for the later ones.
pub(super) fn draft(
    schema: &Schema,
    reach: i64,
    budget: usize,
    modest: bool,
    rng: &mut Rng,
) -> Option<Draft> {
    let mut made: Vec<Value> = Vec::new();
    let mut shared: Option<(Base, Palette)> = None;
    let mut left = budget as i64;
    for (index, input) in schema.inputs.iter().enumerate() {
        let bounds = draft::bounds(input, &made);
        if edit::is_a_length(schema, index) {
            let [least, most] = bounds.each_ref().map(|end| end.as_int().unwrap_or(0));
            made.push(Value::Int(length((least.max(0), most), reach, rng)?));
            continue;
        }
        if let Some(copy) = echo(schema, &made, rng) {
            made.push(copy);
            continue;
        }
        // Inputs that draw from one palette have values in common.
        let palette = match shared.take() {
            Some((base, palette))
                if base == input.ty.base && palette.bounds == bounds && SHARED_PALETTE.hit(rng) =>
            {
                palette
            }
            _ => Palette::new(
                bounds,
                matches!(input.ty.base, Base::String | Base::Bool),
                modest,
                rng,
            ),
        };
        let dimensions = input.sizes.len();
        let lengths: Vec<i64> =
            input.sizes.iter().map(|extent| extent.resolve(&made).1.min(reach + 2)).collect();
        let grain = Texture::grain(&lengths).filter(|_| PATTERN_ALONG_THE_GRAIN.hit(rng));
        let textures =
            (0..dimensions).map(|level| Texture::pick(level, dimensions, grain, rng)).collect();
        let mut weaver = Weaver {
            input,
            earlier: &made,
            palette: &palette,
            textures,
            reach,
            left: &mut left,
            rng,
        };
        let mut value = weaver.item(0)?;
        if dimensions == 0 {
            value = related(&made, rng)
                .filter(|_| input.ty.base.is_integer())
                .map_or(value, |number| clamp(number, &palette.bounds));
        }
        let flaws =
            if grain.is_some() { rng.usize(1..=3) } else { one_of(rng, &[0, 0, 0, 1, 1, 2, 3]) };
        for _ in 0..flaws * usize::from(dimensions > 0) {
            draft::paint(&mut value, &palette.draw(rng), one_of(rng, &[1, 2, 2, 2, 3]), rng);
        }
        made.push(value);
        shared = Some((input.ty.base, palette));
    }
    fit::fit(schema, Draft(made), rng)
}

fn length((least, most): (i64, i64), reach: i64, rng: &mut Rng) -> Option<i64> {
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
    let weights = [(1, Least), (2, Tiny), (5, Short), (7, Most), (1, AlmostMost), (4, Any)];
    let most = most.min(least.saturating_add(reach));
    (least <= most).then(|| match weighted(rng, &weights) {
        Least => least,
        Tiny => rng.i64(least..=most.min(least.saturating_add(3))),
        // Beside a long side, this makes a tall or wide shape.
        Short => rng
            .i64(least..=most.min(least.saturating_add(10)))
            .max(rng.i64(least..=most.min(least.saturating_add(6)))),
        Most => most,
        AlmostMost => (most - 1).max(least),
        Any => rng.i64(least..=most),
    })
}

/// Sometimes, a near copy of an earlier list of the same type, as "those who finished" is of "those who ran".
fn echo(schema: &Schema, earlier: &[Value], rng: &mut Rng) -> Option<Value> {
    let ty = schema.inputs[earlier.len()].ty;
    let (_, source) = schema.inputs.iter().zip(earlier).rfind(|(input, _)| input.ty == ty)?;
    let Value::List(mut items) = Some(source).filter(|_| NEAR_COPY.hit(rng))?.clone() else {
        return None;
    };
    if rng.bool() {
        rng.shuffle(&mut items);
    }
    for _ in 0..one_of(rng, &[0, 1, 1, 1, 2, items.len() / 2]).min(items.len()).min(50) {
        items.remove(rng.usize(..items.len()));
    }
    Some(Value::List(items))
}

/// Sometimes, a number that means something for an earlier input: one of its values, a sum, its length.
fn related(earlier: &[Value], rng: &mut Rng) -> Option<Value> {
    #[derive(Clone, Copy)]
    enum Relation {
        Length,
        Item,
        SumOfTwo,
        SumOfSlice,
        SumOfAll,
    }
    use Relation::*;
    let source = rng.choice(earlier).filter(|_| RELATED_NUMBER.hit(rng))?;
    let numbers: Vec<i64> = leaves(source).into_iter().filter_map(Value::as_int).collect();
    let start = rng.usize(..numbers.len().max(1));
    let number = match weighted(
        rng,
        &[Length, Item, SumOfTwo, SumOfSlice, SumOfAll].map(|kind| (1, kind)),
    ) {
        Length => source.len()? as i64,
        Item => *rng.choice(&numbers)?,
        SumOfTwo => rng.choice(&numbers)?.saturating_add(*rng.choice(&numbers)?),
        SumOfSlice => numbers[start..]
            .iter()
            .take(rng.usize(1..=numbers.len().max(1)))
            .fold(0, |sum: i64, number| sum.saturating_add(*number)),
        SumOfAll => numbers.iter().fold(0, |sum: i64, number| sum.saturating_add(*number)),
    };
    Some(offset(&Value::Int(number), one_of(rng, &[-1, 0, 0, 0, 1])))
}

struct Weaver<'a> {
    input: &'a Parameter,
    earlier: &'a [Value],
    palette: &'a Palette,
    textures: Vec<Texture>,
    reach: i64,
    /// Of the budget of cells.
    left: &'a mut i64,
    rng: &'a mut Rng,
}

impl Weaver<'_> {
    fn item(&mut self, level: usize) -> Option<Value> {
        let Some(extent) = self.input.sizes.get(level) else {
            return Some(self.palette.draw(self.rng));
        };
        // An empty list is fair only where the declaration says so.
        let range = if *extent == Extent::Any { (1, 1000) } else { extent.resolve(self.earlier) };
        let reach = if level > 0 && !LONG_INNER_LIST.hit(self.rng) {
            self.reach.min(8)
        } else {
            self.reach
        };
        let len = usize::try_from(length((range.0.max(0), range.1), reach, self.rng)?).ok()?;
        let mut items: Vec<Value> = Vec::new();
        while items.len() < len {
            let item = match self.follow(&items, len, level) {
                Some(copy) => {
                    *self.left -= leaves(&copy).len().max(1) as i64;
                    copy
                }
                None => {
                    *self.left -= 1;
                    self.item(level + 1)?
                }
            };
            if *self.left < 0 {
                return None;
            }
            items.push(item);
        }
        if let Texture::Sorted { descending } = self.textures[level] {
            fit::sort(&mut items);
            if descending {
                items.reverse();
            }
        }
        Some(Value::List(items))
    }

    /// The next item, if the texture derives it from those before.
    fn follow(&mut self, before: &[Value], len: usize, level: usize) -> Option<Value> {
        let back = |steps: usize| Some(before[before.len().checked_sub(steps)?].clone());
        let mut item = match self.textures[level] {
            Texture::Independent | Texture::Sorted { .. } => return None,
            Texture::Runs(chance) => return (self.rng.f32() < chance).then(|| back(1))?,
            Texture::Periodic(period) => return back(period),
            Texture::Mirrored => return before.get(len - 1 - before.len()).cloned(),
            Texture::Relatives => self.rng.choice(before)?.clone(),
            Texture::Progression | Texture::Rotation(_) => back(1)?,
        };
        match (self.textures[level], &mut item) {
            (Texture::Rotation(places), Value::List(inner)) if !inner.is_empty() => {
                let places = places % inner.len();
                inner.rotate_left(places);
            }
            (Texture::Relatives, Value::List(inner)) => {
                let Value::List(mut other) = self.item(level + 1)? else { return None };
                let kept = self
                    .rng
                    .usize(..=inner.len())
                    .max(self.rng.usize(..=inner.len()))
                    .min(other.len());
                other[..kept].clone_from_slice(&inner[..kept]);
                *inner = other;
            }
            (_, item) => for_leaves(item, &mut |leaf| *leaf = self.palette.next(leaf)),
        }
        Some(item)
    }
}
