//! Has the reference suggest that an input breaks a statement's promise of one right answer.
//!
//! In many problems, reversing an input's lists leaves the answer as it is, or mirrors its positions. If the
//! examples agree with that, and the reference's answers to an input and its reverse don't, then that input
//! may have two right answers. This is a guess, so the search only looks for a better find first.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use crate::base::Result;
use crate::base::files::Blob;
use crate::base::text::regex;
use crate::grade::Input;
use crate::inputs::{Schema, Value};

const LONGEST_ANSWER: u64 = 1 << 16;

/// What the examples have shown about reversing an input.
pub(super) struct OneAnswer {
    /// One bit for each way in which the answer may follow the reversal, in the order of `Reversal::of`.
    ways: AtomicU8,
    has_evidence: AtomicBool,
}

pub(super) struct Reversal {
    ways: u8,
    is_same_input: bool,
}

impl OneAnswer {
    pub(super) fn new() -> Self {
        Self { ways: u8::MAX.into(), has_evidence: false.into() }
    }

    pub(super) fn learn_from_example(&self, reversal: Reversal) {
        self.ways.fetch_and(reversal.ways, Relaxed);
        self.has_evidence.fetch_or(!reversal.is_same_input, Relaxed);
    }

    pub(super) fn can_be_tested(&self) -> bool {
        self.has_evidence.load(Relaxed) && self.ways.load(Relaxed) != 0
    }

    pub(super) fn is_broken_by(&self, reversal: Reversal) -> bool {
        self.ways.load(Relaxed) & reversal.ways == 0
    }
}

impl Reversal {
    /// `None` if the reversed input isn't valid, or gets no answer.
    pub(super) fn of(
        schema: &Schema,
        input: &Input,
        answer: &Blob,
        ask: impl FnOnce(&Input) -> Result<Option<Blob>>,
    ) -> Result<Option<Self>> {
        let draft = schema.draft(&input.values);
        let mut reversed = draft.clone();
        reversed.inputs_mut().iter_mut().for_each(|value| _ = value.edit(|items| items.reverse()));
        let is_same_input = reversed == draft;
        if !schema.allows(&reversed) {
            return Ok(None);
        }
        let Some(other) = ask(&Input::of(schema, reversed))? else { return Ok(None) };
        // An answer may be positions, counted from 0 or from 1, or a part of a string.
        let len = input.values.iter().find_map(Value::len).unwrap_or(0) as i64;
        let (words, mut ways) = (sorted_words(answer, None)?, 0);
        for mirror in [None, Some(len - 1), Some(len + 1)] {
            ways = ways << 1 | u8::from(sorted_words(&other, mirror)? == words);
        }
        Ok(Some(Self { ways, is_same_input }))
    }
}

/// With a `mirror`, a number n becomes `mirror - n`, and any other word is reversed.
fn sorted_words(answer: &Blob, mirror: Option<i64>) -> Result<Vec<String>> {
    let text = String::from_utf8_lossy(&answer.slice(0, LONGEST_ANSWER)?).into_owned();
    let word = |word: &str| match (mirror, word.parse::<i64>()) {
        (None, _) => word.into(),
        (Some(last), Ok(number)) => last.saturating_sub(number).to_string(),
        (Some(_), Err(_)) => word.chars().rev().collect(),
    };
    let mut words =
        Vec::from_iter(regex(r"[-.\w]+").find_iter(&text).map(|found| word(found.as_str())));
    words.sort();
    Ok(words)
}
