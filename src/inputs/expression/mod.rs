//! The expressions of sizes, bounds and `assume`. `declare` has each parsed and typed once, against the
//! names that come before it, and the shapes evaluate it against a [`Scope`] of values. `load` uses the
//! parser alone, for the formulas in a statement.
//!
//! A frame is one level of nesting around an expression: the row of all inputs is frame 0, and each
//! list, row or `for` inside it adds one.

mod evaluate;
mod names;
mod parse;
mod scope;
mod tokens;
mod typing;

pub(super) use evaluate::{Term, is_prime};
pub(super) use names::{Form, Frame, Kind, Names};
pub(crate) use parse::{Node, Syntax};
pub(super) use scope::{Occurrences, Scope};
pub(super) use typing::{check_depth, parse};

use super::{ShapeId, Value};

#[derive(Debug, Clone)]
pub(super) struct Expression {
    /// The expression as the user wrote it.
    pub text: String,
    pub operation: Operation,
    pub kind: Kind,
    /// A bit for each frame whose values it reads.
    frames: u64,
}

#[derive(Debug, Clone)]
pub(super) enum Operation {
    Constant(Value),
    /// A whole number, which on the way to a bound may pass 64 bits.
    Number(i128),
    Field {
        frame: usize,
        index: usize,
    },
    /// The position of the current item in this frame's list. `OwnLength` is that list's length.
    Index(usize),
    OwnLength(usize),
    /// How many earlier items of this frame's list equal the expression, or have it as their first column.
    CountEarlier(usize, Box<Expression>),
    At(Box<[Expression; 2]>),
    Binary(Operator, Box<[Expression; 2]>),
    Call(Builtin, Vec<Expression>),
    /// The second expression for each item of the first. The item is the only field of this frame.
    Each(usize, Box<[Expression; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Compare(Relation),
    And,
    Or,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Above,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Builtin {
    Len,
    Sum,
    Min,
    Max,
    Abs,
    Count,
    All,
    Any,
    Range,
    /// A list's different items, in order.
    Set,
    Prime,
    /// Whether the first list is the second with some items left out.
    Subsequence,
    Permutation,
    /// `(a, b)`, which makes a list of numbers.
    Tuple,
}

impl Relation {
    /// The relation that holds when the two sides are swapped.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Above => Self::Below,
            symmetric => symmetric,
        }
    }
}

impl Expression {
    pub(super) fn constant(value: Value) -> Self {
        let (text, kind) = (value.brief(), Kind::of(&value));
        Self { text, operation: Operation::Constant(value), kind, frames: 0 }
    }

    pub(super) fn is_constant(&self) -> bool {
        self.frames == 0
    }

    pub(super) fn depends_on(&self, shape: ShapeId) -> bool {
        self.kind.depends_on.contains(&shape)
    }

    fn innermost_frame(&self) -> usize {
        self.frames.checked_ilog2().unwrap_or(0) as usize
    }

    pub(super) fn operands(&self) -> &[Self] {
        match &self.operation {
            Operation::At(pair) | Operation::Binary(_, pair) | Operation::Each(_, pair) => &**pair,
            Operation::CountEarlier(_, item) => std::slice::from_ref(item),
            Operation::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// The last field of this frame that it reads.
    pub(super) fn last_field(&self, wanted: usize) -> Option<usize> {
        match self.operation {
            Operation::Field { frame, index } if frame == wanted => Some(index),
            _ => self.operands().iter().filter_map(|operand| operand.last_field(wanted)).max(),
        }
    }

    /// Whether it may differ from one item to the next in the list of this frame.
    pub(super) fn varies_after(&self, list: usize) -> bool {
        match self.operation {
            Operation::Field { frame, .. }
            | Operation::Index(frame)
            | Operation::CountEarlier(frame, _) => frame >= list,
            _ => {
                self.frames >> list != 0
                    && self.operands().iter().any(|operand| operand.varies_after(list))
            }
        }
    }

    /// Shows the expression with its value for a message, as in `k (3)`. A constant is just `3`.
    pub(super) fn shown(&self, scope: &Scope) -> String {
        match self.evaluate(scope).map(|term| term.to_string()) {
            Some(value) if self.is_constant() => value,
            Some(value) => format!("{} ({value})", self.text),
            None => format!("{}, which has no value here", self.text),
        }
    }
}
