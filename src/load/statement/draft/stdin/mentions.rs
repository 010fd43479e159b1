//! What prose says of an input's layout: which variables it names, in which order, and what it counts.

use regex_lite::Captures;

use super::sections::{Passage, Sections};
use crate::base::text::regex;
use crate::load::statement::draft::lines::rewritten;
use crate::load::statement::wording::{RuleList, Wording};

const MOST_NAMES: usize = 24;

#[derive(Default)]
pub(super) struct Mentions {
    pub names: Vec<Candidate>,
    /// The formulas that count lines.
    pub lines: Vec<String>,
    /// The formulas that count anything: lines, items or tests.
    pub counts: Vec<String>,
    /// The formulas that count tests.
    pub tests: Vec<String>,
    pub has_tests: bool,
    pub has_terminator: bool,
    pub is_open_ended: bool,
}

pub(super) struct Candidate {
    pub name: String,
    pub is_indexed: bool,
    /// Whether a comparison names it, or the prose calls it a string. It is then almost surely a
    /// variable.
    pub is_described: bool,
    pub is_text: bool,
}

/// What the first group of each of these rules captures in the passages, with the rule's meaning.
fn captured<'a>(
    passages: impl Iterator<Item = &'a Passage>,
    rules: RuleList,
    wording: &'a Wording,
) -> Vec<(&'a str, String)> {
    let mut all = Vec::new();
    for passage in passages {
        for (pattern, meaning) in wording.rules(rules) {
            all.extend(
                pattern.captures_iter(&passage.text).map(|found| (meaning, found[1].into())),
            );
        }
    }
    all
}

/// The names in a text. `x[1]` is a name of its own, `x_1`, unless x is among the lists.
fn identifiers(text: &str, lists: &[String]) -> Vec<String> {
    let name = |found: Captures| match found.get(2) {
        Some(other) if !lists.iter().any(|list| *list == found[1]) => {
            format!("{}_{}", &found[1], other.as_str())
        }
        _ => found[1].into(),
    };
    regex(r"([A-Za-z]\w*)(?:\[(\w+)\])?(?:\[[^\]]*\])*").captures_iter(text).map(name).collect()
}

/// The names that the statement calls strings.
pub(super) fn strings(sections: &Sections, wording: &Wording) -> Vec<String> {
    let all = sections.description.iter().chain(sections.rules());
    captured(all, RuleList::Strings, wording)
        .iter()
        .flat_map(|pair| identifiers(&regex(r"\[[^\]]*\]").replace_all(&pair.1, ""), &[]))
        .collect()
}

impl Mentions {
    pub(super) fn of(sections: &Sections, wording: &Wording) -> Self {
        let found = captured(sections.rules(), RuleList::Layout, wording);
        let of_kind = |kind: &str| {
            Vec::from_iter(found.iter().filter(|pair| pair.0 == kind).map(|pair| pair.1.clone()))
        };
        let indexed = of_kind("indexed");
        let [compared, bounded, others] = ["compared", "bounded", "no variable"].map(|kind| {
            Vec::from_iter(of_kind(kind).iter().flat_map(|text| identifiers(text, &indexed)))
        });
        let strings = strings(sections, wording);
        // A name stands where it is introduced, and otherwise where it is first compared.
        let introductions = sections
            .input
            .iter()
            .map(|passage| rewritten(&passage.text, RuleList::References, wording));
        let introduced =
            introductions.flat_map(|introduction| identifiers(&introduction, &indexed));
        let mut names: Vec<Candidate> = Vec::new();
        for name in introduced.chain(compared.iter().cloned()) {
            let is_short = regex(r"^.(\d*|_\w+)$").is_match(&name);
            let (is_indexed, is_text) = (indexed.contains(&name), strings.contains(&name));
            let is_compared =
                compared.contains(&name) && (is_short || is_indexed) || bounded.contains(&name);
            if (is_short || is_indexed || is_compared)
                && !others.contains(&name)
                && names.len() < MOST_NAMES
                && names.iter().all(|candidate| candidate.name != name)
            {
                let is_described = is_compared || is_text && is_short;
                names.push(Candidate { name, is_indexed, is_described, is_text });
            }
        }
        let has = |cue: &str| sections.input.iter().any(|passage| passage.has(cue, wording));
        Self {
            names,
            lines: of_kind("lines"),
            counts: ["lines", "items", "tests"].map(of_kind).concat(),
            tests: of_kind("tests"),
            has_tests: has("tests"),
            has_terminator: has("terminator"),
            is_open_ended: has("open_ended"),
        }
    }
}
