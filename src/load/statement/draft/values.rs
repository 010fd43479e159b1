//! Reads a list of allowed values in prose, such as "lowercase English letters, digits and '?'".

use std::collections::BTreeSet;

use crate::load::statement::wording::{RuleList, Wording};

/// More numbers than this are a range, not a list.
const MOST_NUMBERS: i128 = 300;

#[derive(Default)]
pub(super) struct AllowedValues {
    /// The letters from class names such as "digits", and from ranges such as 'a' to 'z'.
    classes: BTreeSet<char>,
    /// Quoted strings, and bare numbers.
    words: Vec<String>,
}

impl AllowedValues {
    /// `None` unless every word is understood, since a list that lacks a value would hide it from a search.
    pub(super) fn read(text: &str, wording: &Wording) -> Option<Self> {
        let (mut listed, mut rest) = (Self::default(), text.to_string());
        for (pattern, meaning) in wording.rules(RuleList::Letters) {
            for found in pattern.captures_iter(&rest) {
                let mut said = String::new();
                found.expand(meaning, &mut said);
                listed.add(&said)?;
            }
            rest = pattern.replace_all(&rest, " ").into_owned();
        }
        let is_whole = wording.is_filler(&rest) && !listed.words.iter().any(|word| word == "…");
        is_whole.then_some(listed)
    }

    fn add(&mut self, said: &str) -> Option<()> {
        match said.split_once(':')? {
            ("word", word) => self.words.push(word.into()),
            ("letters", letters) => self.classes.extend(letters.chars()),
            ("numbers", ends) => {
                let (first, last) = ends.split_once(' ')?;
                let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
                let is_short = i128::from(last) - i128::from(first) < MOST_NUMBERS;
                self.words
                    .extend(is_short.then_some(first..=last)?.map(|number| number.to_string()));
            }
            (_, ranges) => {
                let ends: Vec<char> = ranges.chars().filter(char::is_ascii).collect();
                self.classes.extend(ends.chunks_exact(2).flat_map(|pair| pair[0]..=pair[1]));
            }
        }
        Some(())
    }

    pub(super) fn words(&self) -> Option<&[String]> {
        (self.classes.is_empty() && !self.words.is_empty()).then_some(&self.words)
    }

    pub(super) fn letters(&self) -> Option<BTreeSet<char>> {
        let all: BTreeSet<char> = self
            .words
            .iter()
            .flat_map(|word| word.chars())
            .chain(self.classes.iter().copied())
            .collect();
        (!all.is_empty()).then_some(all)
    }

    /// The listed numbers in ascending order. There is at least one.
    pub(super) fn numbers(&self) -> Option<Vec<i128>> {
        let numbers = self.words()?.iter().map(|word| word.parse::<i64>().ok().map(i128::from));
        Some(numbers.collect::<Option<BTreeSet<_>>>()?.into_iter().collect())
    }
}

/// Writes the letters for the key `alphabet`: runs become ranges, and a dash goes at the end.
pub(super) fn alphabet(letters: &BTreeSet<char>) -> String {
    let all: Vec<char> = letters.iter().copied().filter(|letter| *letter != '-').collect();
    let runs = all.chunk_by(|a, b| u32::from(*a) + 1 == u32::from(*b)).map(|run| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        short => short.iter().collect(),
    });
    runs.chain(letters.contains(&'-').then(|| "-".into())).collect()
}

/// If the examples use many digits, or many letters of one case, adds the rest of them. A few may
/// be symbols, such as `S` and `E` in a maze, and stay as they are.
pub(super) fn completed(mut letters: BTreeSet<char>) -> BTreeSet<char> {
    const MOST_SYMBOLS: usize = 5;
    for class in ['0'..='9', 'a'..='z', 'A'..='Z'] {
        if letters.range(class.clone()).count() > MOST_SYMBOLS {
            letters.extend(class);
        }
    }
    letters
}
