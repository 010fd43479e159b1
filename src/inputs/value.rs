//! The types that an input or a result can have, and their values.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use crate::base::text;

pub(crate) const DEEPEST_LIST: usize = 16;

/// A type without its `[]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    Int,
    Long,
    /// A whole number of any size, held as the text of its digits.
    BigInt,
    Float,
    Bool,
    String,
    Char,
    /// A linked list of `int` values, written as a list.
    LinkedList,
    /// A binary tree of `int` values, written level by level, with `null` for a missing child.
    BinaryTree,
    /// A group of inputs, such as one test of many on stdin.
    Block,
    /// A method's name and its arguments. In an answer, whatever that method returned.
    Call,
}

pub(crate) const BASES: [(&str, Base); 11] = [
    ("int", Base::Int),
    ("long", Base::Long),
    ("bigint", Base::BigInt),
    ("float", Base::Float),
    ("bool", Base::Bool),
    ("string", Base::String),
    ("char", Base::Char),
    ("linked_list", Base::LinkedList),
    ("binary_tree", Base::BinaryTree),
    ("block", Base::Block),
    ("call", Base::Call),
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
    Char(char),
    Text(String),
    List(Vec<Value>),
    /// A missing child in a binary tree.
    Null,
    /// A word that has none of the types, such as a `None` that a function returned.
    Other(String),
}

impl Base {
    pub(crate) fn name(self) -> &'static str {
        BASES.iter().find(|(_, base)| *base == self).map_or("", |(name, _)| name)
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Long)
    }

    pub(crate) fn has_nodes(self) -> bool {
        matches!(self, Self::LinkedList | Self::BinaryTree)
    }

    /// A word of plain text as a value.
    pub(crate) fn read(self, word: &str) -> Option<Value> {
        match self {
            Self::BinaryTree if word == "null" => Some(Value::Null),
            Self::Int | Self::Long | Self::LinkedList | Self::BinaryTree => {
                word.parse().ok().map(Value::Int)
            }
            Self::BigInt => super::bigint::canonical(word).map(Value::Text),
            Self::Char => word.parse().ok().map(Value::Char),
            Self::Float => word.parse().ok().map(Value::Float),
            Self::Bool if word == "1" || word.eq_ignore_ascii_case("true") => {
                Some(Value::Bool(true))
            }
            Self::Bool if word == "0" || word.eq_ignore_ascii_case("false") => {
                Some(Value::Bool(false))
            }
            Self::Bool | Self::Block | Self::Call => None,
            Self::String => Some(Value::Text(word.into())),
        }
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Type {
    /// The number of lengths in the type. A string's length counts as one, and so does a number of nodes.
    pub(crate) fn dimensions(self) -> usize {
        self.depth + usize::from(self.base == Base::String || self.base.has_nodes())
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
            Some(_) if depth > DEEPEST_LIST => {
                Err(format!("a type may have at most {DEEPEST_LIST} levels of lists"))
            }
            Some(&(_, base)) => Ok(Self { base, depth }),
            None => Err(format!(
                "unknown type {written:?}: the types are int, long, bigint, float, bool, char, string, linked_list, binary_tree, block and call, each with any number of []"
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

    /// The length of a list or a string.
    pub(crate) fn len(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Text(text) => Some(text.chars().count()),
            _ => None,
        }
    }

    /// The items of a list. Any other value has none.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// Edits the items of a list, or the letters of a string.
    pub(crate) fn edit<T>(&mut self, edit: impl FnOnce(&mut Vec<Self>) -> T) -> Option<T> {
        match self {
            Self::List(items) => Some(edit(items)),
            Self::Text(text) => {
                let mut letters = text.chars().map(Self::Char).collect();
                let result = edit(&mut letters);
                *self = Self::text_of(&letters);
                Some(result)
            }
            _ => None,
        }
    }

    pub(super) fn text_of(letters: &[Self]) -> Self {
        let letter = |item: &Self| if let Self::Char(letter) = item { Some(*letter) } else { None };
        Self::Text(letters.iter().filter_map(letter).collect())
    }

    /// A letter as a string, so that the two compare.
    pub(super) fn as_word(&self) -> Self {
        if let Self::Char(letter) = self { Self::Text(letter.to_string()) } else { self.clone() }
    }

    /// Every value inside that isn't a list, at any depth and in order.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = &Self> {
        let mut open = vec![std::slice::from_ref(self).iter()];
        std::iter::from_fn(move || {
            loop {
                match open.last_mut()?.next() {
                    Some(Self::List(items)) => open.push(items.iter()),
                    Some(leaf) => return Some(leaf),
                    None => drop(open.pop()),
                }
            }
        })
    }

    /// How many numbers and letters it holds. An empty list or string counts as one.
    pub(crate) fn cells(&self) -> usize {
        match self {
            Self::List(items) => items.iter().map(Self::cells).sum::<usize>().max(1),
            other => other.len().unwrap_or(1).max(1),
        }
    }

    /// Compares two numbers. Two integers are compared exactly, and not as floats.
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
            (Self::List(_), Base::Block) => Some(self.clone()),
            // The method's result type isn't known here, so 2.0 and 2, or a letter and its string,
            // are made equal.
            (Self::List(items), Base::Call) => {
                items.iter().map(|item| item.conform(ty)).collect::<Option<_>>().map(Self::List)
            }
            (_, Base::Call) => {
                self.conform(Type { base: Base::Long, depth: 0 }).or_else(|| Some(self.as_word()))
            }
            (Self::Null, base) if base.has_nodes() => Some(Self::List(Vec::new())),
            (Self::Other(word), base) if base.has_nodes() && word == "None" => {
                Some(Self::List(Vec::new()))
            }
            (Self::List(items), base) if base.has_nodes() => {
                let is_gap = |item: &Self| *item == Self::Null && base == Base::BinaryTree;
                let end = items.iter().rposition(|item| !is_gap(item)).map_or(0, |last| last + 1);
                let node = |item: &Self| match is_gap(item) {
                    true => Some(Self::Null),
                    false => item.conform(Type { base: Base::Int, depth: 0 }),
                };
                items[..end].iter().map(node).collect::<Option<_>>().map(Self::List)
            }
            (Self::Text(text), Base::Char | Base::BigInt) => ty.base.read(text),
            (Self::Int(number), Base::BigInt) => Some(Self::Text(number.to_string())),
            (Self::Char(_), Base::String) => Some(self.as_word()),
            (Self::Int(number), Base::Float) => Some(Self::Float(*number as f64)),
            (Self::Float(number), Base::Int | Base::Long)
                if number.fract() == 0.0 && number.abs() < EXACT =>
            {
                Some(Self::Int(*number as i64))
            }
            (Self::Int(_), Base::Int | Base::Long)
            | (Self::Float(_), Base::Float)
            | (Self::Bool(_), Base::Bool)
            | (Self::Char(_), Base::Char)
            | (Self::Text(_), Base::String) => Some(self.clone()),
            _ => None,
        }
    }

    /// The start of its literal, for a message.
    pub(crate) fn brief(&self) -> String {
        match self {
            Self::List(items) if items.len() > 60 => Self::List(items[..60].to_vec()).brief(),
            _ => text::brief(self.to_string(), 60),
        }
    }

    /// Writes the value as plain text: strings without quotes, and a list on one line.
    pub(crate) fn words(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Char(letter) => letter.to_string(),
            Self::List(items) => items.iter().map(Self::words).collect::<Vec<_>>().join(" "),
            scalar => scalar.to_string(),
        }
    }
}

/// A declared input never holds NaN.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(number) => number.hash(state),
            // Adding zero turns -0.0 into 0.0, which it equals.
            Self::Float(number) => (number + 0.0).to_bits().hash(state),
            Self::Bool(truth) => truth.hash(state),
            Self::Char(letter) => letter.hash(state),
            Self::Text(text) | Self::Other(text) => text.hash(state),
            Self::List(items) => items.hash(state),
            Self::Null => {}
        }
    }
}

/// Turns an index into a position in a list of this length. A negative index counts from the end.
pub(super) fn position(index: i64, len: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok().filter(|at| *at < len)
}

pub(crate) fn order(a: &Value, b: &Value) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}

pub(crate) fn sort(items: &mut [Value]) {
    items.sort_by(order);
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
            Self::Char(_) => self.as_word().fmt(f),
            Self::Null => f.write_str("null"),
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
