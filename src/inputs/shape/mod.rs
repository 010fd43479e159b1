//! The tree of shapes, which `declare` builds and every other part of `inputs` works on.
//!
//! Each kind of shape has a file that says how its values are checked, generated and repaired. Mutating
//! and shrinking need no more than that: they edit any list or scalar that `walk` reaches, and then
//! repair the whole. Graphs and binary trees are in `inputs/structure`.
//!
//! Shapes work on drafts, which `draft.rs` defines. Packing turns a draft into the form that a solution
//! gets, and unpacking does the reverse.

mod assumption;
mod commands;
mod list;
mod order;
mod pattern;
mod regex;
mod relate;
mod row;
mod satisfy;
mod scalar;
mod structure;
mod terminator;
mod text;
mod total;
mod walk;

pub(super) use assumption::Assumption;
pub(super) use commands::{Command, Commands};
pub(super) use list::{Extent, List};
pub(super) use order::Order;
pub(super) use pattern::Pattern;
pub(super) use row::{Field, PassedAs, Row};
pub(super) use scalar::{Allowed, Alphabet, Scalar, whole_range};
pub(super) use structure::{Packing, Structure, Structured};
pub(super) use terminator::Terminator;
pub(super) use text::{Digits, Text};

use super::expression::Scope;
use super::random::Maker;
use super::{ShapeId, Type, Value};

/// The type and the constraints of one part of an input. Shapes nest as values do: the shape of an
/// `int[][]` is a list of lists of scalars, each level with its own size or range.
#[derive(Debug, Clone)]
pub(super) enum Shape {
    Scalar(Scalar),
    List(List),
    Text(Text),
    Structured(Structured),
    Row(Row),
    Commands(Commands),
}

pub(super) trait ShapeRules {
    fn check(&self, value: &Value, scope: &Scope) -> Checked;

    /// Makes a value, which may still need a repair. Returns `None` if the plan leaves no room for one.
    fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value>;

    /// Changes the value so that it keeps the constraints, and leaves a valid one as it is. Constraints
    /// that pull against each other can defeat a repair, so the result must be checked.
    fn repair(&self, value: &mut Value, scope: &Scope, maker: &mut Maker) -> Option<()>;
}

pub(super) type Checked<T = ()> = Result<T, Violation>;

/// A broken rule.
#[derive(Debug)]
pub(super) struct Violation {
    /// The indices that lead to the value at fault, and its name, such as `queries[3].r`.
    pub path: Vec<usize>,
    pub value_name: String,
    pub complaint: String,
}

impl Violation {
    pub(super) fn new(complaint: String) -> Self {
        Self { path: Vec::new(), value_name: String::new(), complaint }
    }

    fn inside(mut self, index: usize, label: &str) -> Self {
        self.path.insert(0, index);
        self.value_name.insert_str(0, label);
        self
    }

    pub(super) fn in_item(self, index: usize) -> Self {
        self.inside(index, &format!("[{index}]"))
    }

    pub(super) fn cause(&self) -> String {
        match self.value_name.trim_start_matches('.') {
            "" => format!("the input {}", self.complaint),
            value_name => format!("{value_name} {}", self.complaint),
        }
    }
}

impl Shape {
    fn rules(&self) -> &dyn ShapeRules {
        match self {
            Self::Scalar(rules) => rules,
            Self::List(rules) => rules,
            Self::Text(rules) => rules,
            Self::Structured(rules) => rules,
            Self::Row(rules) => rules,
            Self::Commands(rules) => rules,
        }
    }

    pub(super) fn check(&self, value: &Value, scope: &Scope) -> Checked {
        self.rules().check(value, scope)
    }

    pub(super) fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        self.rules().generate(scope, maker)
    }

    pub(super) fn repair(&self, value: &mut Value, scope: &Scope, maker: &mut Maker) -> Option<()> {
        self.rules().repair(value, scope, maker)
    }

    /// The list of the shape's items, letters, edges or nodes, if it has one.
    pub(super) fn list(&self) -> Option<&List> {
        match self {
            Self::List(list)
            | Self::Text(Text { letters: list, .. })
            | Self::Structured(Structured { list, .. }) => Some(list),
            _ => None,
        }
    }

    pub(super) fn list_mut(&mut self) -> Option<&mut List> {
        match self {
            Self::List(list)
            | Self::Text(Text { letters: list, .. })
            | Self::Structured(Structured { list, .. }) => Some(list),
            _ => None,
        }
    }

    /// Scalars and lists have an id. Rows and commands don't.
    pub(super) fn id(&self) -> Option<ShapeId> {
        if let Self::Scalar(scalar) = self { Some(scalar.id) } else { Some(self.list()?.id) }
    }

    /// The row that describes this value's fields. For commands, that depends on the value's first word.
    pub(super) fn row(&self, value: &Value) -> Option<&Row> {
        match self {
            Self::Row(row) => Some(row),
            Self::Commands(commands) => {
                commands.find(value.items().first()?).map(|found| &found.row)
            }
            _ => None,
        }
    }

    /// The rows that its values may be: its own, or one for each command.
    pub(super) fn rows(&self) -> Vec<&Row> {
        match self {
            Self::Row(row) => vec![row],
            Self::Commands(commands) => commands.all.iter().map(|command| &command.row).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the test holds for it, or for any shape inside it.
    pub(super) fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let in_row = |row: &Row| row.fields.iter().any(|field| field.shape.any(test));
        test(self)
            || self.rows().into_iter().any(in_row)
            || self.list().is_some_and(|list| list.item.any(test))
    }

    /// Whether it is nothing but lists around one kind of scalar.
    pub(super) fn is_flat_or_grid(&self) -> bool {
        match self {
            Self::List(list) | Self::Text(Text { letters: list, .. }) => {
                list.item.is_flat_or_grid()
            }
            other => matches!(other, Self::Scalar(_)),
        }
    }

    /// Whether its drafts differ from the values that a solution gets.
    pub(super) fn is_packed(&self) -> bool {
        match self {
            Self::Commands(_) => true,
            Self::Row(row) => row.is_packed(),
            _ => self.packing().is_some() || self.list().is_some_and(|list| list.item.is_packed()),
        }
    }

    pub(super) fn pack(&self, draft: Value) -> Value {
        match (self.packing(), self.row(&draft), self.list(), draft) {
            (.., draft) if !self.is_packed() => draft,
            (Some(packing), .., draft) => (packing.pack)(draft.items()),
            (_, Some(row), _, Value::List(fields)) => row.pack(fields),
            (.., Some(list), Value::List(items)) => {
                Value::List(items.into_iter().map(|item| list.item.pack(item)).collect())
            }
            (.., draft) => draft,
        }
    }

    /// The draft of a row or a command, from its columns or from a line of words.
    pub(super) fn split(&self, value: &Value) -> Checked<Value> {
        match self {
            Self::Row(row) => row.unpack(value),
            Self::Commands(commands) => commands.unpack(value),
            _ => Ok(value.clone()),
        }
    }

    pub(super) fn unpack(&self, value: &Value) -> Checked<Value> {
        match (self.packing(), self.list()) {
            _ if !self.is_packed() => Ok(value.clone()),
            (Some(packing), _) => (packing.unpack)(value.items()),
            (_, Some(list)) => {
                let item =
                    |(index, item)| list.item.unpack(item).map_err(|broken| broken.in_item(index));
                value.items().iter().enumerate().map(item).collect::<Checked<_>>().map(Value::List)
            }
            _ => self.split(value),
        }
    }
}

fn mistyped(value: &Value, ty: Type) -> Violation {
    Violation::new(format!("is {}, which is no {ty}", value.brief()))
}
