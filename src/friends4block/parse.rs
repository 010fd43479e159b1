//! Reads a board from text, and says exactly what is wrong with a malformed one.

use std::fmt;
use std::ops::RangeInclusive;

use super::board::Board;

const SIZES: RangeInclusive<usize> = 2..=30;

/// Why a board breaks the problem's rules.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BoardError {
    line: Option<usize>,
    cause: String,
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for BoardError {}

fn fail<T>(line: Option<usize>, cause: String) -> Result<T, BoardError> {
    Err(BoardError { line, cause })
}

/// Reads `m n` and then the rows. Blank lines, and blanks around a line, don't count.
pub(crate) fn parse(text: &str) -> Result<Board, BoardError> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let mut lines = (1..).map(Some).zip(lines).filter(|(_, line)| !line.is_empty());
    let Some((at, header)) = lines.next() else {
        return fail(Some(1), "the input is empty".into());
    };
    let sizes: Result<Vec<usize>, _> = header.split_whitespace().map(str::parse).collect();
    let Ok(&[m, n]) = sizes.as_deref() else {
        let start: String = header.chars().take(40).collect();
        return fail(at, format!("expected `m n`, two sizes from 2 to 30, but found {start:?}"));
    };
    checked(m, n, at, lines)
}

/// Checks the sizes and the rows, and makes a board of them. `header` and the number beside each row
/// are line numbers for messages, or `None` if the board wasn't read from a text.
pub(super) fn checked<'a>(
    m: usize,
    n: usize,
    header: Option<usize>,
    lines: impl Iterator<Item = (Option<usize>, &'a str)>,
) -> Result<Board, BoardError> {
    for (name, size) in [("m", m), ("n", n)] {
        if !SIZES.contains(&size) {
            return fail(header, format!("{name} is {size}, but must be from 2 to 30"));
        }
    }
    let mut rows = Vec::new();
    let mut last = header;
    for (at, row) in lines {
        let number = rows.len() + 1;
        if number > m {
            return fail(at, format!("row {number} is one too many: m is {m}"));
        }
        if let Some((column, block)) = (1..).zip(row.chars()).find(|(_, c)| !c.is_ascii_uppercase())
        {
            return fail(
                at,
                format!("row {number} has {block:?} in column {column}, but blocks are A to Z"),
            );
        }
        if row.len() != n {
            return fail(at, format!("row {number} has length {}, but n is {n}", row.len()));
        }
        rows.push(row.as_bytes());
        last = at;
    }
    if rows.len() < m {
        let missing = rows.len() + 1;
        return fail(last.map(|line| line + 1), format!("row {missing} is missing: m is {m}"));
    }
    Ok(Board::new(&rows))
}
