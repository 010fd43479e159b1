//! Reads and writes a function's result as an expected file holds it: as a literal, or as what a stdin
//! program would print.

use super::literal::{Answer, Grouping, read_row};
use super::{Base, Type, Value};

impl Type {
    /// The text as a literal of this type, if it is one.
    pub(crate) fn read_literal(self, text: &str) -> Option<Value> {
        let row = read_row(text, &[], Grouping::Never, Answer::Value).ok()?;
        let [(value, _)] = &row[..] else { return None };
        value.conform(self)
    }

    /// Returns the values that the text may mean. There can be two, since plain text doesn't say
    /// whether the blanks at a string's end belong to it.
    pub(crate) fn readings(self, text: &str) -> Vec<Value> {
        if let Some(value) = self.read_literal(text) {
            return vec![value];
        }
        let trimmed: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
        // Blank lines at the end are no items, or `[]` and `[""]` would both pass.
        let count = if self.depth == 0 { usize::MAX } else { trimmed.len() };
        let whole: Vec<&str> = text.lines().take(count).collect();
        let mut readings: Vec<Value> = [trimmed, whole]
            .iter()
            .filter_map(|lines| self.read_lines(lines)?.conform(self))
            .collect();
        readings.truncate(if self.base == Base::String { 2 } else { 1 });
        readings
    }

    fn read_lines(self, lines: &[&str]) -> Option<Value> {
        let list = |line: &str| {
            line.split_whitespace()
                .map(|word| self.base.read(word))
                .collect::<Option<_>>()
                .map(Value::List)
        };
        match (self.depth + usize::from(self.base.has_nodes()), self.base) {
            (0, Base::String) => self.base.read(&lines.join("\n")),
            (0, _) => self.base.read(lines.join("\n").trim()),
            (1, Base::String) => {
                Some(Value::List(lines.iter().map(|line| Value::Text(line.to_string())).collect()))
            }
            (1, _) => list(&lines.join(" ")),
            (2, _) => lines.iter().map(|line| list(line)).collect::<Option<_>>().map(Value::List),
            _ => None,
        }
    }

    /// Writes a value for an expected file. That is plain text, which a stdin program can match,
    /// unless only a literal is unambiguous.
    pub(crate) fn stored(self, value: &Value) -> String {
        let plain = value.printed();
        let readings = self.readings(&plain);
        let is_clear = !plain.contains(['\r', '\u{feff}'])
            && !readings.is_empty()
            && readings.iter().all(|reading| reading == value);
        if is_clear { plain } else { format!("{value}\n") }
    }
}

impl Value {
    /// Writes the value as a stdin program would print it: numbers on one line, and a line for each
    /// row or string.
    pub(crate) fn printed(&self) -> String {
        match self {
            Self::List(rows) if rows.iter().all(|row| row.len().is_some()) => {
                rows.iter().map(|row| row.words() + "\n").collect()
            }
            other => other.words() + "\n",
        }
    }
}
