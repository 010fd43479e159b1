//! What an expression may name, and what is known of each name before there are any values.

use crate::inputs::{ShapeId, Value};

/// The static type of an expression: what is known of it before there are any values.
#[derive(Debug, Clone)]
pub(in crate::inputs) struct Kind {
    pub form: Form,
    /// The least and greatest that a number, or a list's length, can be.
    pub span: [f64; 2],
    /// The shapes on which that number or length depends. Its own shape comes first.
    pub depends_on: Vec<ShapeId>,
}

/// The sort of value that an expression has.
#[derive(Debug, Clone)]
pub(in crate::inputs) enum Form {
    /// A bool is 0 or 1.
    Whole,
    Float,
    Letter,
    /// A string is a list of letters.
    List(Box<Kind>),
    Row(Vec<(String, Kind)>),
    /// Only the range of another such number can name it.
    BigInt,
}

/// One level of nesting. A `Scope` has the same frames, with values in them.
pub(in crate::inputs) enum Frame {
    Fields(Vec<(String, Kind)>),
    /// The frame inside a list. Only the outermost list of an input has a name.
    Item {
        name: Option<String>,
        length: Kind,
    },
}

/// The frames around an expression, outermost first.
pub(in crate::inputs) type Names = Vec<Frame>;

impl Kind {
    pub(in crate::inputs) fn new(form: Form, span: [f64; 2]) -> Self {
        Self { form, span, depends_on: Vec::new() }
    }

    pub(super) fn of(value: &Value) -> Self {
        let size = value.as_float().or(value.len().map(|len| len as f64)).unwrap_or(0.0);
        let form = match value {
            Value::Float(_) => Form::Float,
            Value::Char(_) => Form::Letter,
            Value::Text(_) => Form::List(Self::of(&Value::Char(' ')).into()),
            Value::List(items) => {
                Form::List(Self::of(items.first().unwrap_or(&Value::Int(0))).into())
            }
            _ => Form::Whole,
        };
        Self::new(form, [size; 2])
    }

    pub(in crate::inputs) fn is_number(&self) -> bool {
        matches!(self.form, Form::Whole | Form::Float)
    }

    pub(in crate::inputs) fn is_whole(&self) -> bool {
        matches!(self.form, Form::Whole)
    }

    /// What lies inside all its levels of lists.
    pub(in crate::inputs) fn leaf(&self) -> &Self {
        if let Form::List(item) = &self.form { item.leaf() } else { self }
    }

    pub(in crate::inputs) fn noun(&self) -> &'static str {
        match &self.form {
            Form::Whole => "a whole number",
            Form::Float => "a float",
            Form::Letter => "a character",
            Form::List(item) if matches!(item.form, Form::Letter) => "a string",
            Form::List(_) => "a list",
            Form::Row(_) => "a row",
            Form::BigInt => "a bigint",
        }
    }
}
