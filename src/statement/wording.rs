//! What statements say and how they say it, from one table for each language: `english.toml` and
//! `korean.toml`. The English one describes the keys.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use regex_lite::{Captures, Regex};
use serde::Deserialize;

#[derive(Deserialize)]
struct Language {
    labels: BTreeMap<String, String>,
    cues: BTreeMap<String, BTreeMap<String, String>>,
    parts: BTreeMap<String, String>,
    rules: BTreeMap<Rules, Vec<(String, String)>>,
    filler: String,
}

/// Lists of patterns, each with what it stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Rules {
    Flattened,
    Spellings,
    Letters,
    Descriptions,
    Constraints,
    Formats,
}

pub(super) struct Wording {
    /// English is last, and always there: Korean statements have English labels and formulas.
    languages: Vec<Language>,
    compiled: RefCell<HashMap<String, Regex>>,
}

impl Wording {
    pub(super) fn of(text: &str) -> Self {
        let is_korean = text.contains(|c| ('가'..='힣').contains(&c));
        let tables = is_korean.then_some(include_str!("korean.toml"));
        let tables = tables.into_iter().chain([include_str!("english.toml")]);
        let languages =
            tables.map(|table| toml::from_str(table).expect("the embedded tables are valid"));
        Self { languages: languages.collect(), compiled: RefCell::default() }
    }

    fn regex(&self, pattern: &str) -> Regex {
        let compile = || {
            // A part may hold other parts, three deep.
            let parts = (0..3).flat_map(|_| &self.languages).flat_map(|language| &language.parts);
            let whole = parts.fold(pattern.to_string(), |whole, (name, part)| {
                whole.replace(&format!("{{{name}}}"), part)
            });
            Regex::new(&whole).expect("the embedded patterns are valid")
        };
        self.compiled.borrow_mut().entry(pattern.into()).or_insert_with(compile).clone()
    }

    /// Whether the whole line is this label, apart from its case, brackets and a colon.
    pub(super) fn is(&self, label: &str, line: &str) -> bool {
        let line = line.trim().trim_matches(['[', ']', ':', '：', ' ']);
        let mut patterns = self.languages.iter().filter_map(|language| language.labels.get(label));
        line.len() < 80
            && patterns.any(|pattern| self.regex(&format!("(?i)^(?:{pattern})$")).is_match(line))
    }

    /// What follows the label and its colon, if the line starts with them.
    pub(super) fn after<'a>(&self, label: &str, line: &'a str) -> Option<&'a str> {
        let (start, rest) = line.split_once([':', '：']).unwrap_or((line, ""));
        self.is(label, start).then_some(rest)
    }

    /// The first of these sentences, which are in lower case, that has the cue.
    pub(super) fn find<'a>(
        &self,
        cue: &str,
        sentences: &'a [String],
    ) -> Option<(&'a str, Captures<'a>)> {
        let patterns =
            || self.languages.iter().filter_map(|language| language.cues.get(cue)).flatten();
        sentences.iter().find_map(|sentence| {
            let mut likely = patterns().filter(|(word, _)| sentence.contains(word.as_str()));
            Some((
                sentence.as_str(),
                likely.find_map(|(_, pattern)| self.regex(pattern).captures(sentence))?,
            ))
        })
    }

    pub(super) fn has(&self, cue: &str, sentences: &[String]) -> bool {
        self.find(cue, sentences).is_some()
    }

    pub(super) fn rules(&self, which: Rules) -> impl Iterator<Item = (Regex, &str)> {
        let all =
            self.languages.iter().filter_map(move |language| language.rules.get(&which)).flatten();
        all.map(|(pattern, meaning)| (self.regex(pattern), meaning.as_str()))
    }

    /// Whether these words add nothing to the rules that stood between them.
    pub(super) fn is_filler(&self, text: &str) -> bool {
        let fillers: Vec<String> = self
            .languages
            .iter()
            .map(|language| language.filler.split_whitespace().collect::<Vec<_>>().join("|"))
            .collect();
        let filler = self.regex(&format!("(?i)^(?:{})$", fillers.join("|")));
        text.split(|c: char| !c.is_alphanumeric())
            .all(|word| word.is_empty() || filler.is_match(word))
    }
}
