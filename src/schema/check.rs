//! Holds values against their declaration.

use std::cmp::Ordering;

use super::declare::whole_range;
use super::{Bound, Extent, Parameter, Schema, Value};
use crate::model::text::count;

pub(super) struct Violation {
    /// The indices of the item at fault.
    pub path: Vec<usize>,
    pub cause: String,
}

impl Schema {
    /// Checks `values[index]`, given that the earlier ones are valid and all have their types.
    pub(super) fn check_one(&self, index: usize, values: &[Value]) -> Result<(), Violation> {
        let mut checker =
            Checker { schema: self, input: &self.inputs[index], earlier: values, path: Vec::new() };
        let checked = checker.item(&values[index]).and_then(|()| checker.order(&values[index]));
        checked.map_err(|complaint| Violation {
            cause: format!("{} {complaint}", checker.subject()),
            path: checker.path,
        })
    }
}

struct Checker<'a> {
    schema: &'a Schema,
    input: &'a Parameter,
    earlier: &'a [Value],
    /// After a complaint, still that of the item at fault.
    path: Vec<usize>,
}

impl Checker<'_> {
    fn subject(&self) -> String {
        self.path.iter().fold(self.input.name.clone(), |name, index| format!("{name}[{index}]"))
    }

    fn item(&mut self, value: &Value) -> Result<(), String> {
        if let Some(len) = value.len() {
            self.length(len, value)?;
        }
        match value {
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.path.push(index);
                    self.item(item)?;
                    self.path.pop();
                }
                Ok(())
            }
            Value::Text(text) => {
                let Some(alphabet) = &self.input.alphabet else { return Ok(()) };
                let stranger =
                    text.chars().find(|letter| alphabet.letters.binary_search(letter).is_err());
                stranger.map_or(Ok(()), |letter| {
                    Err(format!("holds {letter:?}, but its alphabet is {}", alphabet.written))
                })
            }
            Value::Int(_) | Value::Float(_) => self.number(value),
            Value::Bool(_) | Value::Other(_) => Ok(()),
        }
    }

    fn length(&self, len: usize, value: &Value) -> Result<(), String> {
        let extent = &self.input.sizes[self.path.len()];
        let (least, most) = extent.resolve(self.earlier);
        if (least..=most).contains(&(len as i64)) {
            return Ok(());
        }
        let noun = match value {
            Value::Text(_) => "character",
            _ if self.path.len() + 1 < self.input.sizes.len() => "row",
            _ => "item",
        };
        let rule = match extent {
            Extent::Exactly(Bound::Input(index)) => {
                format!("{} is {least}", self.schema.inputs[*index].name)
            }
            Extent::Between(bounds) => format!("its size must be {}", self.between(bounds)),
            _ => format!("its size must be {least}"),
        };
        Err(format!("has {}, but {rule}", count(len, noun)))
    }

    fn number(&self, value: &Value) -> Result<(), String> {
        let is_within =
            |least: &Value, most: &Value| !value.is_below(least) && !most.is_below(value);
        let [least, most] = whole_range(self.input.ty.base);
        match &self.input.range {
            Some(range)
                if !is_within(range[0].resolve(self.earlier), range[1].resolve(self.earlier)) =>
            {
                Err(format!("is {value}, but must be {}", self.between(range)))
            }
            _ if !is_within(&least, &most) || value.as_float().is_some_and(f64::is_nan) => {
                Err(format!("is {value}, which doesn't fit the type {}", self.input.ty.base.name()))
            }
            _ => Ok(()),
        }
    }

    fn between(&self, bounds: &[Bound; 2]) -> String {
        let [least, most] = bounds.each_ref().map(|bound| match bound {
            Bound::Number(number) => number.to_string(),
            Bound::Input(index) => {
                format!("{} ({})", self.schema.inputs[*index].name, self.earlier[*index])
            }
        });
        format!("from {least} to {most}")
    }

    /// `distinct` and `sorted`, which hold for the outermost dimension.
    fn order(&self, value: &Value) -> Result<(), String> {
        let letters: Vec<Value>;
        let mut items: Vec<&Value> = match value {
            _ if !self.input.sorted && !self.input.distinct => return Ok(()),
            Value::List(items) => items.iter().collect(),
            other => {
                letters = other.words().chars().map(|letter| Value::Text(letter.into())).collect();
                letters.iter().collect()
            }
        };
        if let Some(pair) = items.windows(2).find(|pair| self.input.sorted && pair[0] > pair[1]) {
            return Err(format!(
                "must be sorted, but {} comes before {}",
                pair[0].brief(),
                pair[1].brief()
            ));
        }
        items.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        match items.windows(2).find(|pair| self.input.distinct && pair[0] == pair[1]) {
            Some(pair) => Err(format!("must be distinct, but holds {} twice", pair[0].brief())),
            None => Ok(()),
        }
    }
}
