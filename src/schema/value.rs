//! Types, and the values that have them.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::model::text;

pub(super) const DEEPEST: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    Int,
    Long,
    Float,
    Bool,
    String,
}

const BASES: [(&str, Base); 5] = [
    ("int", Base::Int),
    ("long", Base::Long),
    ("float", Base::Float),
    ("bool", Base::Bool),
    ("string", Base::String),
];

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Type {
    pub base: Base,
    /// The number of `[]`.
    pub depth: usize,
}

#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub(crate) enum Value {
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(String),
    List(Vec<Value>),
    /// What a function returned that has none of the types, such as `None`.
    Other(String),
}

impl Base {
    pub(crate) fn name(self) -> &'static str {
        BASES.iter().find(|(_, base)| *base == self).map_or("", |(name, _)| name)
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Long)
    }

    /// A word of plain text as a value.
    pub(super) fn read(self, word: &str) -> Option<Value> {
        match self {
            Self::Int | Self::Long => word.parse().ok().map(Value::Int),
            Self::Float => word.parse().ok().map(Value::Float),
            Self::Bool if word == "1" || word.eq_ignore_ascii_case("true") => {
                Some(Value::Bool(true))
            }
            Self::Bool if word == "0" || word.eq_ignore_ascii_case("false") => {
                Some(Value::Bool(false))
            }
            Self::Bool => None,
            Self::String => Some(Value::Text(word.into())),
        }
    }
}

impl Type {
    /// A string's length is a dimension too.
    pub(crate) fn dimensions(self) -> usize {
        self.depth + usize::from(self.base == Base::String)
    }

    pub(crate) fn element(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }
}

impl FromStr for Type {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let name = written.trim_end_matches("[]");
        let depth = (written.len() - name.len()) / 2;
        match BASES.iter().find(|(known, _)| *known == name) {
            Some(_) if depth > DEEPEST => {
                Err(format!("a type may have at most {DEEPEST} levels of lists"))
            }
            Some(&(_, base)) => Ok(Self { base, depth }),
            None => Err(format!(
                "unknown type {written:?}: the types are int, long, float, bool and string, each with any number of []"
            )),
        }
    }
}

impl TryFrom<String> for Type {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.base.name(), "[]".repeat(self.depth))
    }
}

impl Value {
    pub(crate) fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    pub(crate) fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = self {
            Some(*number)
        } else {
            self.as_int().map(|number| number as f64)
        }
    }

    /// Of a list or a string.
    pub(crate) fn len(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Text(text) => Some(text.chars().count()),
            _ => None,
        }
    }

    /// Between two numbers, integers are compared exactly.
    pub(crate) fn is_below(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a < b,
            _ => self.as_float() < other.as_float(),
        }
    }

    /// The same value in this type, if it has one: 2 is a float, and 2.0 an integer.
    pub(crate) fn conform(&self, ty: Type) -> Option<Self> {
        const EXACT: f64 = (1u64 << 53) as f64;
        match (self, ty.base) {
            (Self::List(items), _) if ty.depth > 0 => items
                .iter()
                .map(|item| item.conform(ty.element()))
                .collect::<Option<_>>()
                .map(Self::List),
            _ if ty.depth > 0 => None,
            (Self::Int(number), Base::Float) => Some(Self::Float(*number as f64)),
            (Self::Float(number), Base::Int | Base::Long)
                if number.fract() == 0.0 && number.abs() < EXACT =>
            {
                Some(Self::Int(*number as i64))
            }
            (Self::Int(_), Base::Int | Base::Long)
            | (Self::Float(_), Base::Float)
            | (Self::Bool(_), Base::Bool)
            | (Self::Text(_), Base::String) => Some(self.clone()),
            _ => None,
        }
    }

    /// The start of its literal, for a message.
    pub(crate) fn brief(&self) -> String {
        text::brief(self.to_string(), 60)
    }

    /// As plain text has it: strings without quotes, and a list on one line.
    pub(super) fn words(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::List(items) => items.iter().map(Self::words).collect::<Vec<_>>().join(" "),
            scalar => scalar.to_string(),
        }
    }
}

/// A literal: JSON, with a space after each comma.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(f, "{number}"),
            // Not every stdin program reads an exponent.
            Self::Float(number) if number.fract() != 0.0 && number.abs() > 1e-20 => {
                write!(f, "{number}")
            }
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Text(text) => f.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?),
            Self::Other(description) => f.write_str(description),
            Self::List(items) => {
                f.write_str("[")?;
                for (i, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if i > 0 { ", " } else { "" })?;
                }
                f.write_str("]")
            }
        }
    }
}
