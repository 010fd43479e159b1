//! Named fields of different shapes, each of which may refer to those before it: the whole input, a
//! block, or a row with columns.

use super::{Assumption, Checked, Extent, List, Shape, ShapeRules, Violation, mistyped};
use crate::base::text::count;
use crate::inputs::expression::Scope;
use crate::inputs::random::{self, Maker, NoInput};
use crate::inputs::rank::offset;
use crate::inputs::{Base, ShapeId, Type, Value};

/// Mending one rule may break another, and two may undo each other for ever.
const MOST_RESTARTS: usize = 12;

/// A fixed sequence of fields. A block is a row whose fields are whole inputs on lines of their own,
/// such as one test of many on stdin.
#[derive(Debug, Clone, Default)]
pub(in crate::inputs) struct Row {
    pub fields: Vec<Field>,
    pub assumptions: Vec<Assumption>,
    pub passed_as: PassedAs,
}

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Field {
    /// Identifies the field in the layout, since not every shape has an id.
    pub id: ShapeId,
    pub name: String,
    pub ty: Type,
    pub shape: Shape,
}

/// How a solution gets a row.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::inputs) enum PassedAs {
    /// As separate arguments.
    #[default]
    Inputs,
    Block,
    /// As a list of values.
    Columns,
    /// As a list of strings, even where a column is a number.
    Strings,
    /// As one string, with blanks between the columns.
    Line,
}

impl Shape {
    /// Whether it is a list of blocks, which are taken to be the tests of one input.
    pub(in crate::inputs) fn holds_tests(&self) -> bool {
        self.list().is_some_and(|list| list.item.is_block())
    }

    pub(in crate::inputs) fn is_block(&self) -> bool {
        matches!(self, Self::Row(row) if !row.is_one_line())
    }
}

impl Row {
    pub(in crate::inputs) fn is_one_line(&self) -> bool {
        !matches!(self.passed_as, PassedAs::Inputs | PassedAs::Block)
    }

    /// Whether its first two columns might be where something starts and ends.
    pub(in crate::inputs) fn is_interval(&self) -> bool {
        let is_number =
            |field: &Field| matches!(&field.shape, Shape::Scalar(own) if own.is_number());
        self.is_one_line() && self.fields.get(..2).is_some_and(|ends| ends.iter().all(is_number))
    }

    /// The last column, if it is a list. A solution gets its items as further columns.
    pub(in crate::inputs) fn list_column(&self) -> Option<&List> {
        self.fields.last().filter(|last| self.is_one_line() && last.ty.depth > 0)?.shape.list()
    }

    pub(super) fn is_packed(&self) -> bool {
        !matches!(self.passed_as, PassedAs::Inputs | PassedAs::Columns)
            || self.list_column().is_some()
            || self.fields.iter().any(|field| field.shape.is_packed())
    }

    pub(in crate::inputs) fn pack(&self, fields: Vec<Value>) -> Value {
        let mut packed: Vec<Value> =
            self.fields.iter().zip(fields).map(|(field, value)| field.shape.pack(value)).collect();
        if let Some(list) = self.list_column()
            && let Some(Value::List(items)) = packed.pop()
        {
            packed.extend(list.is_counted().then_some(Value::Int(items.len() as i64)));
            packed.extend(items);
        }
        match self.passed_as {
            PassedAs::Line => Value::Text(Value::List(packed).words()),
            PassedAs::Strings => {
                Value::List(packed.iter().map(|value| Value::Text(value.words())).collect())
            }
            _ => Value::List(packed),
        }
    }

    /// Turns the parts from the list column on into one list.
    fn gather_list(&self, parts: &mut Vec<Value>) -> Checked {
        let at = self.fields.len().saturating_sub(1);
        let Some(list) = self.list_column().filter(|_| parts.len() >= at) else { return Ok(()) };
        let mut items = parts.split_off(at);
        if list.is_counted() {
            let given = (!items.is_empty()).then(|| items.remove(0).words());
            if given != Some(items.len().to_string()) {
                let complaint = format!(
                    "has {}, but that length doesn't come before it",
                    count(items.len(), "item")
                );
                return Err(self.blame(at, Violation::new(complaint)));
            }
        }
        parts.push(Value::List(items));
        Ok(())
    }

    /// A part in its field's type. In a line, it may still be a word.
    fn typed(&self, part: &Value, ty: Type) -> Option<Value> {
        match part {
            Value::List(items) if self.is_one_line() && ty.depth > 0 => items
                .iter()
                .map(|item| self.typed(item, ty.element()))
                .collect::<Option<_>>()
                .map(Value::List),
            Value::Text(word) if self.is_one_line() => ty.base.read(word),
            _ => part.conform(ty),
        }
    }

    pub(super) fn unpack(&self, value: &Value) -> Checked<Value> {
        let mut parts = parts(value);
        self.gather_list(&mut parts)?;
        self.check_width(parts.len())?;
        let unpack = |(index, (field, part)): (usize, (&Field, &Value))| {
            self.typed(part, field.ty)
                .ok_or_else(|| mistyped(part, field.ty))
                .and_then(|typed| field.shape.unpack(&typed))
                .map_err(|broken| self.blame(index, broken))
        };
        self.fields
            .iter()
            .zip(&parts)
            .enumerate()
            .map(unpack)
            .collect::<Checked<_>>()
            .map(Value::List)
    }

    pub(in crate::inputs) fn blame(&self, index: usize, broken: Violation) -> Violation {
        match self.fields[index].name.as_str() {
            "" => broken.in_item(index),
            name => broken.inside(index, &format!(".{name}")),
        }
    }

    pub(in crate::inputs) fn check_width(&self, width: usize) -> Checked {
        match self.fields.len() {
            wanted if wanted == width => Ok(()),
            wanted => {
                Err(Violation::new(format!("has {}, but needs {wanted}", count(width, "value"))))
            }
        }
    }

    /// Checks the last of these values, given that the earlier ones are valid.
    pub(in crate::inputs) fn check_last(&self, values: &[Value], scope: &Scope) -> Checked {
        let index = values.len() - 1;
        let checked =
            self.fields[index].shape.check(&values[index], &scope.after(&values[..index]));
        checked.map_err(|broken| self.blame(index, broken))?;
        self.broken_assumption(values, scope)
            .map_or(Ok(()), |broken| Err(broken.violation(&scope.after(values))))
    }

    /// Finds a broken rule among those that can be checked now that the last of these values is known.
    fn broken_assumption(&self, values: &[Value], scope: &Scope) -> Option<&Assumption> {
        let mut due = self.assumptions.iter().filter(|rule| rule.last_field + 1 == values.len());
        due.find(|rule| !rule.condition.holds(&scope.after(values)))
    }

    /// Generates the fields that are missing, and repairs all. Where one field has left no room for a
    /// later one, as `l = n` does for `r > l`, the row is drawn again: one row mustn't lose a whole input.
    pub(in crate::inputs) fn complete(
        &self,
        values: &mut Vec<Value>,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        let redraws = match self.passed_as {
            _ if maker.is_shrinking => 0,
            PassedAs::Inputs => 0,
            PassedAs::Block => 6,
            _ => 30,
        };
        // When a command is drawn again, it keeps its first word.
        let kept = usize::from(
            self.fields
                .first()
                .is_some_and(|first| first.name.is_empty() && first.ty.base == Base::String),
        );
        let (budget, mut done) = (maker.budget_left, self.repair_fields(values, scope, maker));
        for _ in 0..redraws {
            if done.is_some() || matches!(maker.failure, Some(NoInput::TooLarge(_))) {
                break;
            }
            values.truncate(kept);
            (maker.budget_left, maker.failure) = (budget, None);
            done = maker.with_uniform_values(|maker| self.repair_fields(values, scope, maker));
        }
        done
    }

    /// Makes one pass over the fields. If mending a rule changes an earlier field, it starts again
    /// from there.
    fn repair_fields(
        &self,
        values: &mut Vec<Value>,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        values.truncate(self.fields.len());
        let (mut index, mut restarts) = (0, 0);
        while let Some(Field { shape, .. }) = self.fields.get(index) {
            if self.passed_as == PassedAs::Inputs {
                maker.input = index;
            }
            if index == values.len() {
                let inner = scope.after(values);
                let value = match self.is_one_line() {
                    true => shape.generate(&inner, maker),
                    false => random::field(&self.fields, &inner, maker),
                };
                drop(inner);
                values.push(value?);
            }
            let (earlier, rest) = values.split_at_mut(index);
            shape.repair(&mut rest[0], &scope.after(earlier), maker)?;
            let known = &mut values[..=index];
            let changed = match self.correct_stated_length(known, scope) {
                Some(size) => {
                    maker.was_shortened = true;
                    let (earlier, rest) = known.split_at(size);
                    self.fields[size]
                        .shape
                        .check(&rest[0], &scope.after(earlier))
                        .ok()
                        .map(|()| size)?
                }
                None => {
                    let Some(broken) = self.broken_assumption(known, scope) else {
                        index += 1;
                        continue;
                    };
                    let shapes: Vec<&Shape> =
                        self.fields.iter().map(|field| &field.shape).collect();
                    let mended = (restarts < MOST_RESTARTS)
                        .then(|| broken.mend(&shapes, &self.assumptions, known, scope, maker));
                    mended
                        .flatten()
                        .or_else(|| maker.fail(NoInput::Broke(broken.condition.text.clone())))?
                }
            };
            restarts += 1;
            index = Some(changed).filter(|_| restarts <= 2 * MOST_RESTARTS)?;
            if let Some(size) = self.correct_stated_length(&mut values[..=index], scope) {
                index = size;
            }
        }
        Some(())
    }

    /// A list may be unable to have its stated length, as when a connected graph needs more edges.
    /// If the last value is such a list, this changes the number that states the length, and
    /// returns its field.
    fn correct_stated_length(&self, values: &mut [Value], scope: &Scope) -> Option<usize> {
        let (last, earlier) = values.split_last_mut()?;
        let Extent::Exactly(size) = &self.fields[earlier.len()].shape.list()?.size else {
            return None;
        };
        let surplus = (last.len()? as i64).saturating_sub(size.whole(&scope.after(earlier))?);
        let states_it =
            |field: &Field| matches!(&field.shape, Shape::Scalar(own) if size.depends_on(own.id));
        let index =
            self.fields[..earlier.len()].iter().rposition(states_it).filter(|_| surplus != 0)?;
        earlier[index] = offset(&earlier[index], surplus);
        Some(index)
    }
}

/// The columns of a row as a solution gets it.
pub(super) fn parts(value: &Value) -> Vec<Value> {
    match value {
        Value::Text(line) => line.split_whitespace().map(|word| Value::Text(word.into())).collect(),
        other => other.items().to_vec(),
    }
}

impl ShapeRules for Row {
    fn check(&self, value: &Value, scope: &Scope) -> Checked {
        let values = value.items();
        self.check_width(values.len())?;
        let is_no_word = |value: &Value| matches!(value, Value::Text(text) if text.is_empty() || text.contains(char::is_whitespace));
        if let Some(index) = values
            .iter()
            .position(|value| self.passed_as == PassedAs::Line && value.leaves().any(is_no_word))
        {
            let complaint =
                format!("is {}, but a column of a line is one word", values[index].brief());
            return Err(self.blame(index, Violation::new(complaint)));
        }
        (1..=values.len()).try_for_each(|known| self.check_last(&values[..known], scope))
    }

    fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        let mut values = Vec::with_capacity(self.fields.len());
        self.complete(&mut values, scope, maker).map(|()| Value::List(values))
    }

    fn repair(&self, value: &mut Value, scope: &Scope, maker: &mut Maker) -> Option<()> {
        value.edit(|values| self.complete(values, scope, maker))?
    }
}
