//! Decides whether an output equals the expected one, and shows where it doesn't.
//!
//! Every mode reads both sides as words and the gaps between them, in one pass and bounded memory.
//! The modes differ only in which parts of a gap must agree. `grade` calls this, mostly through
//! `Difference::between`.

mod diff;
mod order;
mod scanner;
mod value;
mod word;

use std::io::{self, Read};

pub(crate) use diff::diff;
pub(crate) use order::{sorted_text, sorted_value};
use scanner::Scanner;
pub(crate) use value::compare_values;
use word::compare_words;
pub(crate) use word::for_expected;

use crate::base::files::Blob;
use crate::base::text::{boundary, brief};
use crate::base::{Comparison, Mode};

/// The first difference.
#[derive(Debug)]
pub(crate) struct Mismatch {
    pub message: String,
    /// The byte offset of the difference in each text, or `None` if that text has no such line.
    expected: Option<u64>,
    actual: Option<u64>,
}

pub(crate) fn compare(
    expected: &Blob,
    actual: &Blob,
    rules: &Comparison,
) -> io::Result<Option<Mismatch>> {
    let (mut left, mut right) = (Scanner::new(expected, rules)?, Scanner::new(actual, rules)?);
    loop {
        left.advance()?;
        right.advance()?;
        let (left_ended, right_ended) = (left.word.is_empty(), right.word.is_empty());
        let gaps_agree = match rules.mode {
            Mode::Exact => left.gap == right.gap,
            _ if left_ended || right_ended => true,
            Mode::Lines => left.gap == right.gap,
            Mode::Tokens => left.continues_word() == right.continues_word(),
        };
        if !gaps_agree {
            return gap_mismatch(&left, &right, rules.mode).map(Some);
        }
        if left_ended && right_ended {
            return Ok(None);
        }
        if left.word != right.word {
            // A piece of a very long word is no number.
            let is_piece = left.is_piece() || right.is_piece();
            let strict = Comparison { ignore_case: rules.ignore_case, ..Comparison::default() };
            if let Err(remark) =
                compare_words(&left.word, &right.word, if is_piece { &strict } else { rules })
            {
                return word_mismatch(&left, &right, &remark, rules).map(Some);
            }
        }
        Scanner::skip_common(&mut left, &mut right)?;
    }
}

fn word_mismatch(
    left: &Scanner,
    right: &Scanner,
    remark: &str,
    rules: &Comparison,
) -> io::Result<Mismatch> {
    let is_same = |(a, b): &(&u8, &u8)| a == b || (rules.ignore_case && a.eq_ignore_ascii_case(b));
    let common = left.word.iter().zip(&right.word).take_while(is_same).count();
    let show = |word: &[u8]| match boundary(word, common.saturating_sub(20)) {
        ..20 => brief(word, 60),
        start => format!("…{}", brief(&word[start..], 40)),
    };
    let what = match (&left.word[..], &right.word[..]) {
        (expected, []) if right.blob.len() == 0 => {
            format!("expected {}, but the output is empty", show(expected))
        }
        (expected, []) => format!("expected {}, but the output has ended", show(expected)),
        ([], actual) => format!("expected the end of the output, got {}", show(actual)),
        (expected, actual) => format!("expected {}, got {}{remark}", show(expected), show(actual)),
    };
    let place = |this: &Scanner, other: &Scanner| match this.word.is_empty() {
        false => Some(this.word_start + common as u64),
        true if rules.mode == Mode::Exact => Some(this.word_start),
        true => (other.gap.line_ends == 0 && this.gap_start > 0).then_some(this.gap_start),
    };
    let speaker = if right.word.is_empty() { left } else { right };
    let message = format!("line {}: {what}", line_at(speaker.blob, speaker.word_start)?);
    Ok(Mismatch { message, expected: place(left, right), actual: place(right, left) })
}

fn gap_mismatch(left: &Scanner, right: &Scanner, mode: Mode) -> io::Result<Mismatch> {
    let (expected, actual) = if mode == Mode::Exact {
        let common = common_length(left, right)?;
        (left.gap_start + common, right.gap_start + common)
    } else {
        let line_ends = left.gap.line_ends.min(right.gap.line_ends);
        (left.after_line_ends(line_ends)?, right.after_line_ends(line_ends)?)
    };
    let what = if mode != Mode::Exact && left.gap.line_ends != right.gap.line_ends {
        "the line breaks differ"
    } else {
        "the white space differs"
    };
    let message = format!("line {}: {what}", line_at(right.blob, actual)?);
    Ok(Mismatch { message, expected: Some(expected), actual: Some(actual) })
}

/// How many bytes agree from the start of the two gaps.
fn common_length(left: &Scanner, right: &Scanner) -> io::Result<u64> {
    let mut common = 0;
    for (a, b) in
        left.blob.reader(left.gap_start).bytes().zip(right.blob.reader(right.gap_start).bytes())
    {
        if a? != b? {
            break;
        }
        common += 1;
    }
    Ok(common)
}

/// The number of the line that holds this offset, from 1.
fn line_at(blob: &Blob, offset: u64) -> io::Result<u64> {
    let (mut line, mut left) = (1, offset);
    blob.scan(0, |chunk| {
        let part = &chunk[..left.min(chunk.len() as u64) as usize];
        line += memchr::memchr_iter(b'\n', part).count() as u64;
        left -= part.len() as u64;
        Ok(left > 0)
    })?;
    Ok(line)
}

#[cfg(test)]
mod tests;
