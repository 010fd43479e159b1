//! Turns `[[input]]` and `[function]` tables into a schema, and refuses contradictions.

use serde::Deserialize;

use super::{Alphabet, Base, Bound, Extent, Function, Parameter, Schema, Type, Value};
use crate::model::text::count;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InputTable {
    name: String,
    #[serde(rename = "type")]
    ty: Type,
    size: Option<Vec<WrittenExtent>>,
    range: Option<Vec<WrittenBound>>,
    alphabet: Option<String>,
    #[serde(default)]
    distinct: bool,
    #[serde(default)]
    sorted: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FunctionTable {
    name: Option<String>,
    returns: Type,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a size is a number, a [min, max] pair or the name of an earlier input"
)]
enum WrittenExtent {
    One(WrittenBound),
    Pair(Vec<WrittenBound>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a bound is a number or the name of an earlier input")]
enum WrittenBound {
    Int(i64),
    Float(f64),
    Name(String),
}

type Checked<T> = Result<T, String>;

impl Schema {
    pub(crate) fn declare_function(&mut self, table: FunctionTable) -> Checked<()> {
        let name = table.name.unwrap_or_else(|| "solution".into());
        check_name(&name)?;
        if self.inputs.is_empty() {
            return Err("[function] needs an [[input]] for each of its parameters".into());
        }
        self.function = Some(Function { name, returns: table.returns });
        Ok(())
    }

    pub(crate) fn declare_input(&mut self, table: InputTable) -> Checked<()> {
        check_name(&table.name)?;
        let name = table.name.clone();
        let input = self.input(table).map_err(|cause| format!("input `{name}`: {cause}"))?;
        self.inputs.push(input);
        Ok(())
    }

    fn input(&self, table: InputTable) -> Checked<Parameter> {
        let InputTable { name, ty, size, range, alphabet, distinct, sorted } = table;
        if self.inputs.iter().any(|earlier| earlier.name == name) {
            return Err("an earlier input has the same name".into());
        }
        let misplaced = [
            (
                range.is_some() && matches!(ty.base, Base::Bool | Base::String),
                "`range` applies to numbers",
            ),
            (alphabet.is_some() && ty.base != Base::String, "`alphabet` applies to strings"),
            (size.is_some() && ty.dimensions() == 0, "`size` applies to lists and strings"),
            (
                (distinct || sorted) && ty.dimensions() == 0,
                "`distinct` and `sorted` apply to lists",
            ),
        ];
        if let Some((_, rule)) = misplaced.iter().find(|(is_broken, _)| *is_broken) {
            return Err(format!("{rule}, but the type is {ty}"));
        }
        let sizes = match size {
            None => vec![Extent::Any; ty.dimensions()],
            Some(entries) if entries.len() == ty.dimensions() => {
                entries.iter().map(|entry| self.extent(entry)).collect::<Checked<_>>()?
            }
            Some(entries) => {
                let dimensions = count(ty.dimensions(), "dimension");
                return Err(format!(
                    "{ty} has {dimensions}, but `size` lists {} (a range of lengths is one entry: [[1, 10]])",
                    entries.len()
                ));
            }
        };
        let range = range.map(|bounds| self.pair(&bounds, ty.base)).transpose()?;
        let input = Parameter {
            name,
            ty,
            sizes,
            range,
            alphabet: alphabet.map(read_alphabet).transpose()?,
            distinct,
            sorted,
        };
        if let Some(values) = self.variety(&input, 1).filter(|_| distinct) {
            let least = self.length_span(&input.sizes[0]).0;
            if least as f64 > values {
                return Err(format!("{least} distinct items are needed, but only {values} exist"));
            }
        }
        Ok(input)
    }

    fn extent(&self, written: &WrittenExtent) -> Checked<Extent> {
        let extent = match written {
            WrittenExtent::One(bound) => Extent::Exactly(self.bound(bound, Base::Long)?),
            WrittenExtent::Pair(bounds) => Extent::Between(self.pair(bounds, Base::Long)?),
        };
        let is_negative = matches!(&extent, Extent::Between([Bound::Number(Value::Int(..0)), _]))
            || self.length_span(&extent).1 < 0;
        if is_negative { Err("a size can't be negative".into()) } else { Ok(extent) }
    }

    fn pair(&self, written: &[WrittenBound], base: Base) -> Checked<[Bound; 2]> {
        let [least, most] = written else {
            return Err(format!("a range is [min, max], not {}", count(written.len(), "value")));
        };
        let pair = [self.bound(least, base)?, self.bound(most, base)?];
        let (least, most) = (self.span(&pair[0])[0].clone(), self.span(&pair[1])[1].clone());
        if most.is_below(&least) {
            Err(format!("the minimum {least} is above the maximum {most}"))
        } else {
            Ok(pair)
        }
    }

    fn bound(&self, written: &WrittenBound, base: Base) -> Checked<Bound> {
        let number = match written {
            WrittenBound::Int(number) if base == Base::Long => {
                return Ok(Bound::Number(Value::Int(*number)));
            }
            WrittenBound::Int(number) => Value::Int(*number),
            // TOML reads 1e18 as a float.
            WrittenBound::Float(number)
                if base == Base::Long && number.fract() == 0.0 && number.abs() < 9.2e18 =>
            {
                Value::Int(*number as i64)
            }
            WrittenBound::Float(number) => Value::Float(*number),
            WrittenBound::Name(name) => {
                let index = self.inputs.iter().position(|earlier| earlier.name == *name);
                let index =
                    index.ok_or_else(|| format!("`{name}` is not the name of an earlier input"))?;
                let ty = self.inputs[index].ty;
                let fits = ty.depth == 0
                    && (ty.base.is_integer() || (ty.base, base) == (Base::Float, Base::Float));
                return if fits {
                    Ok(Bound::Input(index))
                } else {
                    Err(format!("`{name}` is of type {ty}, so it can't be a size or bound here"))
                };
            }
        };
        let [least, most] = whole_range(base);
        let conformed = number.conform(Type { base, depth: 0 });
        let fits = |number: &Value| {
            !number.is_below(&least)
                && !most.is_below(number)
                && number.as_float().is_some_and(f64::is_finite)
        };
        conformed
            .filter(fits)
            .map(Bound::Number)
            .ok_or_else(|| format!("{number} doesn't fit the type {}", base.name()))
    }

    /// The least and greatest value that a bound can have in any case.
    pub(crate) fn span(&self, bound: &Bound) -> [Value; 2] {
        let (mut ends, mut at) = (whole_range(Base::Long), [bound; 2]);
        for side in 0..2 {
            ends[side] = loop {
                match at[side] {
                    Bound::Number(number) => break number.clone(),
                    Bound::Input(index) => match &self.inputs[*index].range {
                        Some(range) => at[side] = &range[side],
                        None => break whole_range(self.inputs[*index].ty.base)[side].clone(),
                    },
                }
            };
        }
        ends
    }

    /// The least and greatest length in any case.
    pub(crate) fn length_span(&self, extent: &Extent) -> (i64, i64) {
        let end = |bound: &Bound, side: usize| self.span(bound)[side].as_int().unwrap_or(0);
        match extent {
            Extent::Exactly(bound) => (end(bound, 0), end(bound, 1)),
            Extent::Between([least, most]) => (end(least, 0), end(most, 1)),
            Extent::Any => (0, i64::MAX),
        }
    }

    /// At most how many different items there are at this level of an input, if that is known.
    fn variety(&self, input: &Parameter, level: usize) -> Option<f64> {
        if let Some(extent) = input.sizes.get(level) {
            let (each, (least, most)) = (self.variety(input, level + 1)?, self.length_span(extent));
            return (most < 64)
                .then(|| (least.max(0)..=most).map(|length| each.powi(length as i32)).sum());
        }
        match (input.ty.base, &input.range) {
            (Base::Bool, _) => Some(2.0),
            (Base::String, _) => {
                input.alphabet.as_ref().map(|alphabet| alphabet.letters.len() as f64)
            }
            (Base::Int | Base::Long, Some([least, most])) => Some(
                (i128::from(self.span(most)[1].as_int()?)
                    - i128::from(self.span(least)[0].as_int()?)
                    + 1) as f64,
            ),
            _ => None,
        }
    }
}

/// What a number of this type can be.
pub(crate) fn whole_range(base: Base) -> [Value; 2] {
    match base {
        Base::Int => [i32::MIN, i32::MAX].map(|end| Value::Int(end.into())),
        Base::Float => [f64::MIN, f64::MAX].map(Value::Float),
        _ => [i64::MIN, i64::MAX].map(Value::Int),
    }
}

/// Names go into generated code and into patterns.
fn check_name(name: &str) -> Checked<()> {
    let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && name.starts_with(|c: char| !c.is_numeric());
    if is_identifier {
        Ok(())
    } else {
        Err(format!("{name:?} is not a name: use letters, digits and _"))
    }
}

/// Letters and ranges, as in `A-Za-z_`. A `-` at either end is itself.
fn read_alphabet(written: String) -> Checked<Alphabet> {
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
            [] => return Ok(Alphabet { written, letters: letters.into_iter().collect() }),
        };
    }
}
