//! A statement's sentences, each with the line that it stands in, and what they say.

use super::markup::Page;
use super::wording::Wording;
use crate::base::Evidence;

/// A longer sentence is taken for data, not prose.
const LONGEST_SENTENCE: usize = 1000;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

pub(super) struct Prose<'a> {
    /// In lower case.
    pub sentences: &'a [String],
    /// One for each sentence.
    pub evidence: &'a [Evidence],
    pub wording: &'a Wording,
}

/// The page's sentences in lower case, and for each one the evidence that cites it.
pub(super) fn sentences(page: &Page) -> (Vec<String>, Vec<Evidence>) {
    let lowered = |letter: char| {
        let mut plain = SUPERSCRIPTS.chars().zip("0123456789-".chars());
        plain.find(|(raised, _)| *raised == letter).map_or(letter, |(_, plain)| plain)
    };
    let mut all = (Vec::new(), Vec::new());
    for line in &page.lines {
        let pieces = line.text.split_inclusive(". ").map(str::trim);
        all.extend(pieces.filter(|text| (1..LONGEST_SENTENCE).contains(&text.len())).map(|text| {
            let lower: String = text.to_lowercase().chars().map(lowered).collect();
            (lower, Evidence::line(&page.name, line.number, text))
        }));
    }
    all
}

impl Prose<'_> {
    pub(super) fn says(&self, cue: &str, sentence: &String) -> bool {
        self.wording.has(cue, std::slice::from_ref(sentence))
    }

    pub(super) fn has(&self, cue: &str) -> bool {
        self.wording.has(cue, self.sentences)
    }

    /// The first sentence with this cue.
    pub(super) fn find(&self, cue: &str) -> Option<Evidence> {
        self.first(|text| self.says(cue, text))
    }

    /// The first sentence that has the one cue and lacks the other.
    pub(super) fn find_unless(&self, cue: &str, exception: &str) -> Option<Evidence> {
        self.first(|text| self.says(cue, text) && !self.says(exception, text))
    }

    /// The first sentence with a cue in which `§` stands for this name.
    pub(super) fn find_about(&self, cue: &str, name: &str) -> Option<Evidence> {
        let word = format!(r"\b{}\b", regex_lite::escape(&name.to_lowercase()));
        let word = regex_lite::Regex::new(&word).ok()?;
        self.first(|text| self.says(cue, &word.replace_all(text, "§").into()))
    }

    fn first(&self, is_it: impl Fn(&String) -> bool) -> Option<Evidence> {
        Some(self.evidence[self.sentences.iter().position(is_it)?].clone())
    }
}
