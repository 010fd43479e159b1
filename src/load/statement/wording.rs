//! Recognises what a statement says, by the patterns in the TOML tables of each human language.
//!
//! A label is a heading such as "Sample Input", a cue is a phrase in a sentence such as "in any
//! order", and a rule rewrites a phrase or gives its meaning. `english.toml` describes the keys.
//! The tables in `draft/` and `draft/stdin/` add the wording of constraints.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::Deserialize;

use crate::base::text::regex;

const ENGLISH_TABLES: &[&str] = &[include_str!("english.toml"), include_str!("draft/english.toml")];
const KOREAN_TABLES: &[&str] = &[include_str!("korean.toml"), include_str!("draft/korean.toml")];
const JAPANESE_TABLES: &[&str] = &[include_str!("japanese.toml")];
const ENGLISH_STDIN: &[&str] = &[include_str!("draft/stdin/english.toml")];
const KOREAN_STDIN: &[&str] = &[include_str!("draft/stdin/korean.toml")];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Language {
    labels: BTreeMap<String, String>,
    cues: BTreeMap<String, BTreeMap<String, String>>,
    parts: BTreeMap<String, String>,
    rules: BTreeMap<RuleList, Vec<(String, String)>>,
    filler: String,
}

/// Lists of patterns, each with what it stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum RuleList {
    Flattened,
    Spellings,
    Letters,
    Descriptions,
    Constraints,
    Formats,
    Sentences,
    Typeset,
    Quantifiers,
    Strings,
    Layout,
    References,
}

pub(super) struct Wording {
    /// English is last, and always there: Korean statements have English labels and formulas.
    languages: Vec<Language>,
    /// The pattern for one filler word of any of those languages.
    filler: String,
}

impl Wording {
    pub(super) fn of(text: &str) -> &'static Self {
        static ENGLISH: LazyLock<Wording> = LazyLock::new(|| Wording::new(ENGLISH_TABLES));
        static KOREAN: LazyLock<Wording> =
            LazyLock::new(|| Wording::new(&[KOREAN_TABLES, ENGLISH_TABLES].concat()));
        static JAPANESE: LazyLock<Wording> =
            LazyLock::new(|| Wording::new(&[JAPANESE_TABLES, ENGLISH_TABLES].concat()));
        match text.chars().find(|c| matches!(c, '가'..='힣')) {
            Some(_) => &KOREAN,
            None if text.contains(|c| matches!(c, 'ぁ'..='ん' | '力')) => &JAPANESE,
            None => &ENGLISH,
        }
    }

    /// The same languages, with their words for what a program reads.
    pub(super) fn for_stdin(&self) -> &'static Self {
        static ENGLISH: LazyLock<Wording> =
            LazyLock::new(|| Wording::new(&[ENGLISH_TABLES, ENGLISH_STDIN].concat()));
        static KOREAN: LazyLock<Wording> = LazyLock::new(|| {
            Wording::new(&[KOREAN_TABLES, ENGLISH_TABLES, ENGLISH_STDIN, KOREAN_STDIN].concat())
        });
        static JAPANESE: LazyLock<Wording> = LazyLock::new(|| {
            Wording::new(&[JAPANESE_TABLES, ENGLISH_TABLES, ENGLISH_STDIN].concat())
        });
        match ["입력", "入力"].map(|label| self.is("input", label)) {
            [true, _] => &KOREAN,
            [_, true] => &JAPANESE,
            _ => &ENGLISH,
        }
    }

    /// Reads the tables, and puts each part in the place of its `{name}` in the patterns.
    fn new(tables: &[&str]) -> Self {
        let read = |table: &&str| toml::from_str(table).expect("the embedded tables are valid");
        let mut languages: Vec<Language> = tables.iter().map(read).collect();
        let parts = languages.iter().flat_map(|language| &language.parts);
        let parts: Vec<_> =
            parts.map(|(name, part)| (format!("{{{name}}}"), part.clone())).collect();
        for Language { labels, cues, rules, .. } in &mut languages {
            let cues = cues.values_mut().flat_map(BTreeMap::values_mut);
            let rules = rules.values_mut().flatten().map(|(pattern, _)| pattern);
            for pattern in labels.values_mut().chain(cues).chain(rules) {
                // A part may name other parts.
                while pattern.contains('{')
                    && let Some((name, part)) =
                        parts.iter().find(|(name, _)| pattern.contains(name))
                {
                    *pattern = pattern.replace(name, part);
                }
            }
        }
        let words: Vec<&str> =
            languages.iter().flat_map(|language| language.filler.split_whitespace()).collect();
        Self { filler: format!("(?i)^(?:{})$", words.join("|")), languages }
    }

    /// Whether the whole line is this label, apart from its case, brackets and a colon.
    pub(super) fn is(&self, label: &str, line: &str) -> bool {
        let line = line.trim().trim_matches(['[', ']', ':', '：', ' ']);
        let mut patterns = self.languages.iter().filter_map(|language| language.labels.get(label));
        line.len() < 80
            && patterns.any(|pattern| regex(&format!("(?i)^(?:{pattern})$")).is_match(line))
    }

    /// What follows the label and its colon, if the line starts with them.
    pub(super) fn after<'a>(&self, label: &str, line: &'a str) -> Option<&'a str> {
        let (start, rest) = line.split_once([':', '：']).unwrap_or((line, ""));
        self.is(label, start).then_some(rest)
    }

    /// Removes the text of a "Copy" button, which ends up beside a label when a page is copied.
    pub(super) fn without_button<'a>(&self, label: &'a str) -> &'a str {
        let label = label.trim_end();
        let mut starts =
            label.char_indices().rev().take(4).map(|(at, _)| at).filter(|_| label.len() < 40);
        starts.find(|&at| self.is("button", &label[at..])).map_or(label, |at| &label[..at])
    }

    /// Matches the cue in the first of these sentences that has it. They must be in lower case.
    pub(super) fn find<'a>(&self, cue: &str, sentences: &'a [String]) -> Option<Captures<'a>> {
        let patterns =
            || self.languages.iter().filter_map(|language| language.cues.get(cue)).flatten();
        sentences.iter().find_map(|sentence| {
            let mut likely = patterns().filter(|(word, _)| sentence.contains(word.as_str()));
            likely.find_map(|(_, pattern)| regex(pattern).captures(sentence))
        })
    }

    pub(super) fn has(&self, cue: &str, sentences: &[String]) -> bool {
        self.find(cue, sentences).is_some()
    }

    pub(super) fn rules(&self, which: RuleList) -> impl Iterator<Item = (Rc<Regex>, &str)> {
        let all =
            self.languages.iter().filter_map(move |language| language.rules.get(&which)).flatten();
        all.map(|(pattern, meaning)| (regex(pattern), meaning.as_str()))
    }

    /// Whether these words add nothing to the rules that stood between them.
    pub(super) fn is_filler(&self, text: &str) -> bool {
        let filler = regex(&self.filler);
        text.split(|c: char| !c.is_alphanumeric())
            .all(|word| word.is_empty() || filler.is_match(word))
    }
}
