//! Writes a draft as plain text.

use std::fmt::Write;

use super::{Gap, Layout, Spot, single};
use crate::inputs::shape::{List, Row, Shape};
use crate::inputs::{Base, Value};

pub(in crate::inputs) fn write(row: &Row, values: &[Value], layout: &Layout) -> String {
    let mut writer = Writer { layout, text: String::new(), line: Line::Ended };
    writer.fields(row, values);
    writer.leave(Gap::Line);
    writer.text
}

struct Writer<'a> {
    layout: &'a Layout,
    text: String,
    line: Line,
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Ended,
    /// Another word may follow.
    Open,
    /// What came last may be empty or hold blanks, so it must end its line.
    Full,
}

impl Writer<'_> {
    fn leave(&mut self, gap: Gap) {
        match (self.line, gap) {
            (Line::Ended, _) | (Line::Open, Gap::Nothing) => {}
            (Line::Open, Gap::Blank) => self.text.push(' '),
            _ => {
                self.text.push('\n');
                self.line = Line::Ended;
            }
        }
    }

    fn put(&mut self, gap: Gap, value: &Value) {
        self.leave(if value.len() == Some(0) { Gap::Line } else { gap });
        self.line = Line::Open;
        match value {
            Value::Text(text) => {
                self.text += text;
                if !is_word(value) {
                    self.line = Line::Full;
                }
            }
            Value::Char(letter) => self.text.push(*letter),
            Value::Bool(truth) if self.layout.has_numeric_bools == Some(true) => {
                self.text.push(if *truth { '1' } else { '0' });
            }
            other => drop(write!(self.text, "{other}")),
        }
    }

    /// Writes the values on one line. An empty list still gets its line.
    fn words(&mut self, first: Gap, between: Gap, values: &[Value]) {
        if values.is_empty() && (first == Gap::Line || self.line != Line::Open) {
            self.leave(Gap::Line);
            self.line = Line::Full;
        }
        for (index, value) in values.iter().enumerate() {
            self.put(if index == 0 { first } else { between }, value);
        }
    }

    fn fields(&mut self, row: &Row, values: &[Value]) {
        let mut follows_a_word = false;
        for (index, (field, value)) in row.fields.iter().zip(values).enumerate() {
            let is_word = single(&field.shape).is_some_and(|(_, id)| self.layout.is_word(id));
            let usual = if is_word && follows_a_word { Gap::Blank } else { Gap::Line };
            let known = field.shape.id().and_then(|id| self.layout.gap(id, Spot::Before));
            self.value(
                if index == 0 { Gap::Line } else { known.unwrap_or(usual) },
                &field.shape,
                value,
            );
            follows_a_word = is_word;
        }
    }

    fn value(&mut self, gap: Gap, shape: &Shape, value: &Value) {
        match (shape, shape.list()) {
            (Shape::Scalar(_) | Shape::Text(_), _) => self.put(gap, value),
            (_, Some(list)) => match shape.packing() {
                Some(packing) => {
                    let words = (packing.pack)(value.items());
                    let is_counted = !self.layout.uncounted.contains(&list.id);
                    let first = self.length(gap, list, is_counted, words.items().len());
                    let between = self.layout.gap(list.id, Spot::Between).unwrap_or(Gap::Blank);
                    self.words(first, between, words.items());
                }
                None => self.list(gap, list, value.items()),
            },
            (Shape::Row(row), _) if !row.is_one_line() => self.fields(row, value.items()),
            _ => self.words(Gap::Line, Gap::Blank, value.items()),
        }
    }

    /// Writes the list's length if it is counted, and returns the gap before the first item.
    fn length(&mut self, gap: Gap, list: &List, is_counted: bool, len: usize) -> Gap {
        if !is_counted {
            return gap;
        }
        self.put(gap, &Value::Int(len as i64));
        self.layout.gap(list.id, Spot::AfterLength).unwrap_or(Gap::Line)
    }

    fn list(&mut self, gap: Gap, list: &List, items: &[Value]) {
        let first = self.length(gap, list, self.layout.is_counted(list), items.len());
        let usual = match single(&list.item) {
            Some((Base::String, _)) | None => Gap::Line,
            Some((Base::Char, _)) => Gap::Nothing,
            Some(_) => Gap::Blank,
        };
        match self.layout.gap(list.id, Spot::Between).unwrap_or(usual) {
            between if between != Gap::Line && items.iter().all(is_word) => {
                self.words(first, between, items)
            }
            _ => items.iter().for_each(|item| self.value(Gap::Line, &list.item, item)),
        }
    }
}

fn is_word(value: &Value) -> bool {
    match value {
        Value::Text(text) => !text.is_empty() && !text.contains(char::is_whitespace),
        other => !matches!(other, Value::List(_)),
    }
}
