//! Finds the lines that constrain the inputs, and the clauses that their words amount to.

use std::ops::Range;

use super::facts::Clause;
use crate::load::statement::markup::{Line, Page};
use crate::load::statement::wording::{Rules, Wording};

/// A real statement has about a dozen constraints. These limits bound the work on any other text.
const MOST_LINES: usize = 80;
const LONGEST_LINE: usize = 600;

pub(super) struct Sentence {
    /// The sentence as the statement has it.
    pub written: String,
    /// The sentence in the spelling that the rules expect.
    pub text: String,
    /// The clauses of each rule that matched, with the part of `text` that it matched.
    pub clauses: Vec<(Range<usize>, Vec<Clause>)>,
    /// False for most of the description, and for a line that only explains.
    pub is_constraint: bool,
}

pub(super) fn sentences(page: &Page, wording: &Wording) -> Vec<Sentence> {
    let is_label = |line: &Line, labels: &[&str]| {
        labels.iter().any(|label| wording.after(label, &line.text).is_some())
    };
    let starts_examples = |line: &Line| is_label(line, &["examples", "example", "sample_input"]);
    let start = page.lines.iter().rposition(|line| wording.is("constraints", &line.text));
    let after = start
        .map_or(&[][..], |start| &page.lines[start + 1..])
        .iter()
        .filter(|line| !line.text.trim().is_empty());
    let constraints = after.take_while(|line| {
        !line.is_heading && !starts_examples(line) && !is_label(line, &["section"])
    });
    let description = page.lines[..start.unwrap_or(page.lines.len())]
        .iter()
        .take_while(|line| !starts_examples(line));

    let is_flattened = page.is_plain
        && page.lines.iter().all(|line| !line.text.contains(['^', '²', '³', '⁴', '⁵', '⁹']));
    let read = |written: &str, is_constraint: bool| {
        let spellings = wording
            .rules(Rules::Flattened)
            .filter(|_| is_flattened)
            .chain(wording.rules(Rules::Spellings));
        let start: String = written.trim().chars().take(LONGEST_LINE).collect();
        let text = spellings.fold(unraised(&start), |text, (pattern, spelling)| {
            pattern.replace_all(&text, spelling).into_owned()
        });
        let rules = wording
            .rules(Rules::Descriptions)
            .chain(wording.rules(Rules::Constraints).filter(|_| is_constraint));
        let mut clauses = Vec::new();
        for (pattern, meaning) in rules {
            for found in pattern.captures_iter(&text) {
                let own = meaning.split(" ;; ").map(|template| {
                    let mut clause = String::new();
                    found.expand(template, &mut clause);
                    Clause::parse(&clause)
                });
                clauses.extend(found.get(0).map(|whole| (whole.range(), own.collect())));
            }
        }
        let lower = [text.to_lowercase()];
        clauses.retain(|_| !is_constraint || !wording.has("condition", &lower));
        let is_constraint = is_constraint
            && (text.contains('<')
                || wording.has("bound", &lower)
                || !wording.has("aside", &lower));
        Sentence { written: start, text, clauses, is_constraint }
    };
    let constraints = constraints
        .filter(|line| !line.text.contains('\t'))
        .take(MOST_LINES)
        .map(|line| read(&line.text, true));
    let description = description
        .filter(|line| line.block.is_none())
        .flat_map(|line| line.text.split_inclusive(". "))
        .take(2 * MOST_LINES);
    constraints
        .chain(description.map(|own| read(own, wording.has("promise", &[own.to_lowercase()]))))
        .collect()
}

/// Rewrites `10⁴` as `10^4`, and `uᵢ` as `u_i`.
fn unraised(text: &str) -> String {
    let (mut plain, mut last_mark) = (String::new(), None);
    for letter in text.chars() {
        let kinds = [('^', "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ⁻", "0123456789n-"), ('_', "₀₁₂₃ᵢⱼ", "0123ij")];
        let found = kinds.into_iter().find_map(|(mark, small, usual)| {
            Some((mark, usual.chars().nth(small.chars().position(|own| own == letter)?)?))
        });
        let mark = found.map(|(mark, _)| mark);
        plain.extend(
            mark.filter(|_| mark != last_mark)
                .into_iter()
                .chain([found.map_or(letter, |(_, usual)| usual)]),
        );
        last_mark = mark;
    }
    plain
}

impl Sentence {
    /// Whether the sentence has only filler words outside these parts.
    pub(super) fn is_covered_by(&self, parts: &[Range<usize>], wording: &Wording) -> bool {
        let left = |(at, letter): (usize, char)| {
            if parts.iter().any(|part| part.contains(&at)) { ' ' } else { letter }
        };
        wording.is_filler(&self.text.char_indices().map(left).collect::<String>())
    }
}
