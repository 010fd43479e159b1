//! A short diff around the first mismatch.
//!
//! Only a small window goes to `similar`, whose time and memory have no strict bound.

use std::io;

use similar::{Algorithm, DiffTag};

use super::scanner::is_space;
use super::{Mismatch, compare, line_at};
use crate::base::files::Blob;
use crate::base::text::{boundary, brief, count, escape, escape_literal_tabs};
use crate::base::{Comparison, DiffLine, Mode, PrintedLine, Side};

const CONTEXT: usize = 2;
const WINDOW_LINES: usize = 60;
const WINDOW_BYTES: u64 = 32 << 10;
/// The most lines shown of each side in one run of differing lines. `SHOWN` is the most in the whole diff.
const SHOWN_PER_CHANGE: usize = 5;
const SHOWN: usize = 14;
/// Bytes shown before, in and after the differing part of a line.
const WIDTHS: [usize; 3] = [40, 60, 30];

/// Some lines of one side, from the line of the mismatch on.
#[derive(Default)]
struct Window {
    first_number: u64,
    /// Where the mismatch is in the first line.
    column: usize,
    lines: Vec<Vec<u8>>,
    before: Vec<Vec<u8>>,
    total_lines: u64,
}

impl Window {
    fn read(blob: &Blob, offset: Option<u64>, mode: Mode) -> io::Result<Self> {
        let Some(offset) = offset else { return Self::after_the_end(blob, mode) };
        let start = offset.saturating_sub(4096);
        let bytes = blob.slice(start, offset - start + WINDOW_BYTES)?;
        let at = (offset - start) as usize;
        let line_start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);
        let split = |bytes: &[u8]| -> Vec<Vec<u8>> {
            let shown = |line: &[u8]| {
                if mode == Mode::Exact { line.to_vec() } else { line.trim_ascii_end().to_vec() }
            };
            bytes.split_inclusive(|&byte| byte == b'\n').map(shown).collect()
        };
        let mut before = split(&bytes[..line_start]);
        // The window may start in the middle of a line, which is then dropped.
        before.drain(
            ..before.len().saturating_sub(CONTEXT).max(usize::from(start > 0)).min(before.len()),
        );
        let mut lines = split(&bytes[line_start..]);
        let reaches_end = start + bytes.len() as u64 == blob.len();
        if !reaches_end && lines.len() > 1 {
            lines.pop();
        }
        let first_number = line_at(blob, offset)?;
        let mut total_lines = line_at(blob, blob.len().saturating_sub(1))?;
        if reaches_end {
            while lines.last().is_some_and(Vec::is_empty) {
                lines.pop();
            }
            total_lines = first_number - 1 + lines.len() as u64;
        }
        lines.truncate(WINDOW_LINES);
        Ok(Self { first_number, column: at - line_start, lines, before, total_lines })
    }

    /// The window of a side that has ended before the mismatch, which has only lines before it.
    fn after_the_end(blob: &Blob, mode: Mode) -> io::Result<Self> {
        let start = blob.len().saturating_sub(WINDOW_BYTES);
        let len = blob.slice(start, WINDOW_BYTES)?.trim_ascii_end().len() as u64;
        if len == 0 {
            return Ok(Self { first_number: 1, ..Self::default() });
        }
        let Self { first_number: last, mut before, lines, .. } =
            Self::read(blob, Some(start + len - 1), mode)?;
        before.extend(lines.into_iter().take(1));
        before.drain(..before.len().saturating_sub(CONTEXT));
        Ok(Self { first_number: last + 1, before, total_lines: last, ..Self::default() })
    }

    /// A line of the window, with its number in the whole text.
    fn line(&self, index: usize) -> (u64, &[u8]) {
        (self.first_number + index as u64, &self.lines[index])
    }

    fn line_before(&self, distance: usize) -> (u64, &[u8]) {
        (self.first_number - distance as u64, &self.before[self.before.len() - distance])
    }

    fn lines_after(&self, shown: usize) -> u64 {
        (self.total_lines + 1).saturating_sub(self.first_number + shown as u64)
    }
}

pub(crate) fn diff(
    expected: &Blob,
    actual: &Blob,
    mismatch: &Mismatch,
    rules: &Comparison,
) -> io::Result<Vec<DiffLine>> {
    let left = Window::read(expected, mismatch.expected, rules.mode)?;
    let right = Window::read(actual, mismatch.actual, rules.mode)?;
    let lead = if mismatch.expected.is_some() { &left } else { &right };
    let before = left.before.len().min(right.before.len());
    let first_shown = lead.first_number - before as u64;
    let mut rows = Vec::new();
    if first_shown > 1 {
        rows.push(cut(format!("… {} before", count(first_shown - 1, "equal line"))));
    }
    rows.extend(
        (1..=before)
            .rev()
            .map(|distance| context(left.line_before(distance), right.line_before(distance))),
    );

    let (mut old_end, mut new_end) = (0, 0);
    let (old_keys, mut new_keys) = keys(&left.lines, &right.lines, rules)?;
    // When tokens are compared, two first lines that look the same may still be out of step.
    if let (Mode::Tokens, Some(first)) = (rules.mode, new_keys.first_mut()) {
        *first = WINDOW_LINES;
    }
    for op in similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let (tag, old, new) = op.as_tag_tuple();
        let room = SHOWN.saturating_sub(rows.len());
        let most = if tag == DiffTag::Equal {
            CONTEXT.min(room)
        } else {
            SHOWN_PER_CHANGE.min(room.div_ceil(2))
        };
        (old_end, new_end) = (old.end.min(old.start + most), new.end.min(new.start + most));
        if tag == DiffTag::Equal {
            rows.extend(
                (old.start..old_end)
                    .zip(new.clone())
                    .map(|(i, k)| context(left.line(i), right.line(k))),
            );
        } else {
            let sides = [
                (Side::Expected, &left, old.start..old_end, &right, &new),
                (Side::Actual, &right, new.start..new_end, &left, &old),
            ];
            for (side, this, shown, other, facing) in sides {
                for (k, i) in shown.enumerate() {
                    let partner = other.lines[facing.clone()].get(k);
                    let known =
                        (i == 0 && facing.start == 0).then_some((this.column, other.column));
                    let parts =
                        mark(&this.lines[i], partner.map(|line| &line[..]), known, rules.mode);
                    rows.push(DiffLine {
                        side,
                        line: this.first_number + i as u64,
                        parts,
                        actual: None,
                    });
                }
            }
        }
        if (old_end, new_end) != (old.end, new.end) {
            break;
        }
    }
    let (old_rest, new_rest) = (left.lines_after(old_end), right.lines_after(new_end));
    if old_rest + new_rest > 0 {
        rows.push(cut(format!(
            "… cut: {} more expected, {new_rest} more actual",
            count(old_rest, "line")
        )));
    }
    Ok(rows)
}

/// Numbers the lines so that those which the rules call equal share a number.
fn keys(
    old: &[Vec<u8>],
    new: &[Vec<u8>],
    rules: &Comparison,
) -> io::Result<(Vec<usize>, Vec<usize>)> {
    let first_equal = |line: &Vec<u8>| old.iter().position(|other| other == line);
    let old_keys: Vec<usize> = old.iter().filter_map(first_equal).collect();
    let mut new_keys = Vec::new();
    for (i, line) in new.iter().enumerate() {
        let is_alike = i < old.len()
            && compare(&Blob::Memory(old[i].clone()), &Blob::Memory(line.clone()), rules)?
                .is_none();
        new_keys.push(if is_alike {
            old_keys[i]
        } else {
            first_equal(line).unwrap_or(WINDOW_LINES + i)
        });
    }
    Ok((old_keys, new_keys))
}

fn cut(text: String) -> DiffLine {
    DiffLine { side: Side::Cut, line: 0, parts: [text, String::new(), String::new()], actual: None }
}

/// Two numbered lines that the rules call equal.
fn context(expected: (u64, &[u8]), actual: (u64, &[u8])) -> DiffLine {
    let [expected, actual] = [expected, actual].map(|(line, text)| PrintedLine {
        line,
        text: brief(text.strip_suffix(b"\n").unwrap_or(text), WIDTHS.iter().sum()),
    });
    let actual = Some(actual).filter(|actual| *actual != expected);
    DiffLine {
        side: Side::Both,
        line: expected.line,
        parts: [expected.text, String::new(), String::new()],
        actual,
    }
}

/// Splits a line around what differs from its partner. `known` holds the columns of the first
/// mismatch in both: what comes before may differ too, but only in ways that the rules allow.
fn mark(
    line: &[u8],
    partner: Option<&[u8]>,
    known: Option<(usize, usize)>,
    mode: Mode,
) -> [String; 3] {
    let other = partner.unwrap_or_default();
    let (from, other_from) = known.filter(|_| partner.is_some()).unwrap_or_default();
    let (mine, theirs) = (&line[from.min(line.len())..], &other[other_from.min(other.len())..]);
    let prefix = mine.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    let suffix = mine[prefix..]
        .iter()
        .rev()
        .zip(theirs[prefix..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let mut start = boundary(line, line.len() - mine.len() + prefix);
    let mut end = line.len() - suffix;
    while line.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
        end += 1;
    }
    // A number is marked as a whole, so that 8 against 18 isn't shown as a missing 1.
    let is_numeric =
        |bytes: &[u8]| bytes.iter().all(|byte| byte.is_ascii_digit() || b"-.".contains(byte));
    if is_numeric(&line[start..end]) && is_numeric(&theirs[prefix..theirs.len() - suffix]) {
        start -=
            line[..start].iter().rev().take(20).take_while(|byte| is_numeric(&[**byte])).count();
        end += line[end..].iter().take(20).take_while(|byte| is_numeric(&[**byte])).count();
    }

    let lead = boundary(line, start.saturating_sub(WIDTHS[0]));
    let before = format!(
        "{}{}",
        if lead > 0 { "…" } else { "" },
        escape(escape_literal_tabs(&line[lead..start]))
    );
    let ending = |line: &[u8]| (line.ends_with(b"\n"), line.ends_with(b"\r\n"));
    let ends_alike = partner.is_some() && ending(line) == ending(other);
    let body = if ends_alike || (partner.is_none() && line.len() > 1) {
        line.strip_suffix(b"\n").unwrap_or(line)
    } else {
        line
    };
    let (inside, after) =
        (&body[start.min(body.len())..end.min(body.len())], &body[end.min(body.len())..]);
    // Decomposed letters look just like their composed forms, so they are shown as escapes.
    let spell = |c: char| {
        if matches!(c, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}') {
            c.escape_unicode().to_string()
        } else {
            c.into()
        }
    };
    let mut marked: String =
        brief(escape_literal_tabs(inside), WIDTHS[1]).chars().map(spell).collect();
    let spaces_matter = mode == Mode::Exact || partner.is_some();
    if spaces_matter
        && [inside.first(), inside.last()].into_iter().flatten().any(|&byte| is_space(byte))
    {
        marked = marked.replace(' ', "·");
    }
    if line.is_empty() {
        marked = "(blank line)".into();
    }
    let after = if inside.len() > WIDTHS[1] {
        String::new()
    } else {
        brief(escape_literal_tabs(after), WIDTHS[2])
    };
    [before, marked, after]
}
