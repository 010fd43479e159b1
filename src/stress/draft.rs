//! An input in a form that is easy to change: nothing but lists and numbers.
//!
//! A string is a list of positions in its alphabet, and a bool is 0 or 1. So one mechanism generates,
//! mutates and shrinks every type: renaming a letter towards the first is pulling it towards zero.

use fastrand::Rng;

use crate::schema::{Base, Parameter, Schema, Value, whole_range};

/// For a string without an alphabet. Other characters, from existing cases, follow by code point.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

/// How far an unbounded float is taken: squares and sums of these stay finite.
const LARGEST_FLOAT: f64 = 1e9;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Draft(pub Vec<Value>);

impl Draft {
    pub(super) fn of(schema: &Schema, values: &[Value]) -> Self {
        Self(schema.inputs.iter().zip(values).map(|(input, value)| unpack(input, value)).collect())
    }

    /// `None` if they break the declaration.
    pub(super) fn values(&self, schema: &Schema) -> Option<Vec<Value>> {
        let values: Vec<Value> = schema
            .inputs
            .iter()
            .zip(&self.0)
            .map(|(input, value)| pack(input, value, 0))
            .collect::<Option<_>>()?;
        schema.allows(&values).then_some(values)
    }

    pub(super) fn cells(&self) -> usize {
        fn count(value: &Value) -> usize {
            if let Value::List(items) = value {
                items.iter().map(count).sum::<usize>().max(1)
            } else {
                1
            }
        }
        self.0.iter().map(count).sum()
    }
}

/// All the numbers in a value, in order.
pub(super) fn leaves(value: &Value) -> Vec<&Value> {
    if let Value::List(items) = value {
        items.iter().flat_map(leaves).collect()
    } else {
        vec![value]
    }
}

pub(super) fn for_leaves(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| for_leaves(item, visit)),
        leaf => visit(leaf),
    }
}

/// The least and greatest number that a leaf of this input may be given.
pub(super) fn bounds(input: &Parameter, earlier: &[Value]) -> [Value; 2] {
    let up_to = |count: usize| [0, count as i64 - 1].map(Value::Int);
    let range = match (input.ty.base, &input.range) {
        (Base::Bool, _) => up_to(2),
        (Base::String, _) => {
            up_to(input.alphabet.as_ref().map_or(LETTERS.len(), |alphabet| alphabet.letters.len()))
        }
        (_, Some(range)) => range.each_ref().map(|bound| bound.resolve(earlier).clone()),
        (Base::Float, None) => [-LARGEST_FLOAT, LARGEST_FLOAT].map(Value::Float),
        (base, None) => whole_range(base),
    };
    range.map(|end| {
        if input.ty.base == Base::Float { Value::Float(end.as_float().unwrap_or(0.0)) } else { end }
    })
}

pub(super) fn clamp(value: Value, [least, most]: &[Value; 2]) -> Value {
    match value {
        _ if value.is_below(least) => least.clone(),
        _ if most.is_below(&value) => most.clone(),
        _ => value,
    }
}

/// The allowed number nearest to zero.
pub(super) fn simplest(bounds: &[Value; 2]) -> Value {
    clamp(
        if matches!(bounds[0], Value::Float(_)) { Value::Float(0.0) } else { Value::Int(0) },
        bounds,
    )
}

/// `value + steps`, in the value's own type.
pub(super) fn offset(value: &Value, steps: i64) -> Value {
    match value {
        Value::Int(number) => Value::Int(number.saturating_add(steps)),
        other => Value::Float(other.as_float().unwrap_or(0.0) + steps as f64),
    }
}

fn unpack(input: &Parameter, value: &Value) -> Value {
    let position = |letter: char| match &input.alphabet {
        Some(alphabet) => alphabet.letters.binary_search(&letter).unwrap_or(0),
        None => LETTERS.find(letter).unwrap_or(LETTERS.len() + letter as usize),
    };
    match value {
        Value::List(items) => Value::List(items.iter().map(|item| unpack(input, item)).collect()),
        Value::Text(text) => {
            Value::List(text.chars().map(|letter| Value::Int(position(letter) as i64)).collect())
        }
        Value::Bool(truth) => Value::Int(i64::from(*truth)),
        number => number.clone(),
    }
}

fn pack(input: &Parameter, value: &Value, level: usize) -> Option<Value> {
    let letter = |position: &Value| {
        let position = usize::try_from(position.as_int()?).ok()?;
        match &input.alphabet {
            Some(alphabet) => alphabet.letters.get(position).copied(),
            None => LETTERS
                .chars()
                .nth(position)
                .or_else(|| char::from_u32((position - LETTERS.len()) as u32)),
        }
    };
    Some(match value {
        Value::List(items) if level == input.ty.depth => {
            Value::Text(items.iter().map(letter).collect::<Option<_>>()?)
        }
        Value::List(items) => Value::List(
            items.iter().map(|item| pack(input, item, level + 1)).collect::<Option<_>>()?,
        ),
        Value::Int(number) if input.ty.base == Base::Bool => Value::Bool(*number != 0),
        number => number.clone(),
    })
}

/// Sets a block of cells, `side` long in every dimension, somewhere in the value.
pub(super) fn paint(value: &mut Value, colour: &Value, side: usize, rng: &mut Rng) {
    fn fill(value: &mut Value, colour: &Value, side: usize, mut corner: Rng) {
        let Value::List(items) = value else { return value.clone_from(colour) };
        let start = (corner.f64() * (items.len().saturating_sub(side) + 1) as f64) as usize;
        items
            .iter_mut()
            .skip(start)
            .take(side)
            .for_each(|item| fill(item, colour, side, corner.clone()));
    }
    fill(value, colour, side, rng.fork());
}
