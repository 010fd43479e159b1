//! A statement's table of examples, as a browser copies it or as Markdown has it.

use super::literal::{Answer, read_cell};
use super::{Base, Type, Value};

/// What statements call the last column.
const ANSWER_HEADINGS: [&str; 7] =
    ["result", "return", "answer", "output", "expected", "결과", "출력"];

/// Returns the table's rows with their line numbers, without the heading. `is_row` says whether a
/// line can be read as values.
pub(super) fn rows<'a>(
    text: &'a str,
    names: &[&str],
    is_row: impl Fn(&str) -> bool,
) -> Vec<(usize, &'a str)> {
    let is_rule = |line: &str| line.chars().all(|c| c.is_whitespace() || "|-:".contains(c));
    let mut rows: Vec<(usize, &str)> =
        (1..).zip(text.lines()).filter(|(_, line)| !is_rule(line)).collect();
    let is_heading = |line: &str| {
        let cells = cells(line).unwrap_or_else(|| line.split(',').map(str::trim).collect());
        let are_names = cells
            .iter()
            .all(|cell| cell.starts_with(char::is_alphabetic) && !cell.contains(['=', '[', '"']));
        let names_the_answer =
            cells.last().is_some_and(|last| ANSWER_HEADINGS.contains(&&*last.to_lowercase()));
        are_names && (cells.starts_with(names) || names_the_answer || !is_row(line))
    };
    if rows.len() > 1 && is_heading(rows[0].1) {
        rows.remove(0);
    }
    rows
}

/// Splits a line at tabs, or at bars outside quotes. Returns `None` if the line has neither.
pub(super) fn cells(line: &str) -> Option<Vec<&str>> {
    let mut is_quoted = false;
    let is_bar = |c: char| {
        is_quoted ^= c == '"';
        c == '|' && !is_quoted
    };
    let line = line.trim();
    let cells: Vec<&str> = match line.strip_prefix('|') {
        Some(rest) => rest.strip_suffix('|').unwrap_or(rest).split(is_bar).collect(),
        None if line.contains('\t') => line.split('\t').collect(),
        None => return None,
    };
    Some(cells.into_iter().map(|cell| cell.trim().trim_matches('`')).collect())
}

/// A string may stand in a cell without quotes.
pub(super) fn value(cell: &str, ty: Option<Type>) -> Value {
    let wants_text =
        ty.is_some_and(|ty| ty.depth == 0 && matches!(ty.base, Base::String | Base::Char));
    match read_cell(cell, if ty.is_some() { Answer::Value } else { Answer::Printed }) {
        Some(value) if !wants_text || matches!(value, Value::Text(_)) => value,
        _ => Value::Text(cell.into()),
    }
}
