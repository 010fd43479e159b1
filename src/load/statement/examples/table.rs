//! Programmers' form: a table with a column for each input, and the answer in the last.

use super::{Calls, Cell, Row, unreadable};
use crate::base::{Error, Result, text};
use crate::inputs::Value;
use crate::load::statement::markup::Line;
use crate::load::statement::wording::Wording;

type Table = Vec<Vec<String>>;

/// Finds the table of examples. Other tables explain the problem, so this one must follow the
/// examples' heading or have a column for the answer.
pub(super) fn find(lines: &[Line], wording: &Wording) -> Result<Option<Calls>> {
    let [mut headed, mut named]: [Option<Table>; 2] = Default::default();
    let (mut at, mut follows_heading) = (0, false);
    while let Some(line) = lines.get(at) {
        if !is_row(line)
            || wording.is("sample_input", line.text.split('\t').next().unwrap_or_default())
        {
            follows_heading = wording.is("examples", &line.text)
                || follows_heading && !line.is_heading && !wording.is("section", &line.text);
            at += 1;
            continue;
        }
        let table = upright(read_rows(lines, &mut at), wording);
        let names_answer = table[0].last().is_some_and(|last| wording.is("answer_column", last));
        let names_inputs = table[0]
            .iter()
            .all(|name| name.starts_with(char::is_alphabetic) && Value::of_cell(name).is_none());
        let is_headed = follows_heading && (names_answer || names_inputs);
        if table.len() < 2 || !is_headed && !names_answer {
            continue;
        }
        match if is_headed { &mut headed } else { &mut named } {
            Some(known) if known[0] == table[0] => known.extend(table.into_iter().skip(1)),
            Some(_) if is_headed => {}
            known => *known = Some(table),
        }
    }
    headed.or(named).map(|table| calls(table, wording)).transpose()
}

fn is_row(line: &Line) -> bool {
    line.text.trim_start().contains('\t')
}

/// Whether the line holds values and no prose. It is read as a row, to be refused and not passed over.
fn has_lost_its_tabs(text: &str) -> bool {
    let unquoted: String = text.split('"').step_by(2).collect();
    let mut words = unquoted.split(|c: char| c.is_ascii_digit() || " [],.-".contains(c));
    text.contains(|c: char| c.is_alphanumeric())
        && words.all(|word| ["", "true", "false", "null"].contains(&word))
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Reads the table at line `at`. Copying breaks a row where a cell has a line break, so a row with
/// an open bracket goes on in the next line.
fn read_rows(lines: &[Line], at: &mut usize) -> Table {
    let is_open = |row: &str| {
        let unquoted: String = row.split('"').step_by(2).collect();
        unquoted.matches('[').count() > unquoted.matches(']').count()
    };
    let mut table = Table::new();
    let goes_on = |line: &Line, table: &Table| match table.first() {
        None => true,
        Some(_) => {
            is_row(line)
                || line.text.starts_with('[') && is_open(&line.text)
                || has_lost_its_tabs(&line.text)
        }
    };
    // After a blank line, only a row of values belongs to the same table.
    let has_a_value = |line: &Line| {
        is_row(line) && line.text.split('\t').any(|cell| Value::of_cell(cell).is_some())
    };
    loop {
        let gap = lines[*at..].iter().take_while(|line| line.text.trim().is_empty()).count();
        let Some(line) = lines
            .get(*at + gap)
            .filter(|line| if gap > 0 { has_a_value(line) } else { goes_on(line, &table) })
        else {
            break;
        };
        *at += gap;
        let mut row = line.text.clone();
        *at += 1;
        for more in lines[*at..].iter().take(100) {
            if !is_open(&row) {
                break;
            }
            row += &more.text;
            *at += 1;
        }
        table.push(row.trim().split('\t').map(|cell| cell.trim().to_string()).collect());
    }
    table
}

/// Transposes a table whose names are in its first column, so that they are in its first row.
fn upright(table: Table, wording: &Wording) -> Table {
    let is_answer =
        |cell: Option<&String>| cell.is_some_and(|cell| wording.is("answer_column", cell));
    let is_even = table.iter().all(|row| row.len() == table[0].len());
    if !is_even
        || is_answer(table[0].last())
        || !is_answer(table.last().and_then(|row| row.first()))
    {
        return table;
    }
    let named = &table[usize::from(
        !is_name(&table[0][0])
            || table[0][1..]
                .iter()
                .all(|cell| wording.is("row_label", cell) && cell.parse::<i64>().is_err()),
    )..];
    (0..table[0].len())
        .map(|column| named.iter().map(|row| row[column].clone()).collect())
        .collect()
}

fn calls(mut table: Table, wording: &Wording) -> Result<Calls> {
    let width = table[0].len();
    if width < 2 {
        return Err(Error::new(
            "the table of examples has only one column",
            "give it one for each input, and one for the answer",
        ));
    }
    if let Some(index) = table.iter().position(|row| row.len() != width) {
        let cause = format!(
            "example {index} has {}, but its table has {width} columns",
            text::count(table[index].len(), "cell")
        );
        return Err(Error::new(cause, "give that row one cell for each column"));
    }
    let is_numbered = width > 2
        && wording.is("number_column", &table[0][0])
        && table[1..].iter().all(|row| wording.is("row_label", &row[0]));
    let is_explained =
        width > 2 + usize::from(is_numbered) && wording.is("explanation", &table[0][width - 1]);
    for row in &mut table {
        row.truncate(width - usize::from(is_explained));
        row.drain(..usize::from(is_numbered));
    }
    let mut names = table.remove(0);
    names.pop();
    let row = |(index, row): (usize, &Vec<String>)| {
        let cells =
            row.iter().map(|text| cell(text).ok_or_else(|| unreadable(index, "cell", text)));
        let mut inputs = cells.collect::<Result<Vec<Cell>>>()?;
        Ok(Row { answer: inputs.remove(names.len()), inputs })
    };
    let rows = table.iter().enumerate().map(row).collect::<Result<_>>()?;
    // A heading may give the name in brackets, as in "캐시크기(cacheSize)".
    let bracketed = |name: &String| Some(name.split_once('(')?.1.strip_suffix(')')?.to_string());
    names = names
        .iter()
        .map(|name| bracketed(name).unwrap_or_else(|| name.clone()))
        .filter(|name| is_name(name))
        .collect();
    let names = if table[0].len() == names.len() + 1 { names } else { Vec::new() };
    Ok(Calls { names, rows, counted: None })
}

fn cell(text: &str) -> Option<Cell> {
    let is_marked = text.starts_with(['[', '"', '“', '”', '\'', '‘']);
    let value = match Value::of_cell(text) {
        Some(value) => value,
        // A string's own quotes and backslashes are seldom escaped.
        None if is_marked => Value::Text(text.strip_prefix('"')?.strip_suffix('"')?.into()),
        None => Value::Text(text.into()),
    };
    Some(Cell { value, bare: (!is_marked).then(|| text.into()) })
}
