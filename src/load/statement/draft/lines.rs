//! Finds the lines that constrain the inputs, and the clauses that their words amount to.

use std::ops::Range;

use super::facts::Clause;
use crate::base::text;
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
    /// Its file and line.
    pub place: String,
    /// If a number such as 105 was read as a power, the sentence with the plain number.
    pub literally: Option<Box<Sentence>>,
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
    let read = |line: &Line, written: &str, is_constraint: bool| {
        let written: String = written.trim().chars().take(LONGEST_LINE).collect();
        let read = |text: &str| Sentence::read(text, is_constraint, wording);
        let raised = respelled(&written, Rules::Flattened, wording);
        let sentence = match is_flattened && raised != written {
            true => Sentence { literally: Some(read(&written).into()), ..read(&raised) },
            false => read(&written),
        };
        Sentence { written, place: page.evidence(line).place, ..sentence }
    };
    let mut constraints = constraints
        .filter(|line| !line.text.trim().contains('\t') || line.text.contains(['<', '≤']));
    let mut all: Vec<Sentence> =
        constraints.by_ref().take(MOST_LINES).map(|line| read(line, &line.text, true)).collect();
    all.extend(constraints.next().map(|line| {
        let rest = format!("{} (and all that follows)", text::brief(&line.text, 80));
        Sentence { clauses: Vec::new(), is_constraint: true, ..read(line, &rest, false) }
    }));
    let description = description
        .filter(|line| line.block.is_none())
        .flat_map(|line| line.text.split_inclusive(". ").map(move |own| (line, own)))
        .take(2 * MOST_LINES);
    let is_promise = |own: &str| wording.has("promise", &[own.to_lowercase()]);
    all.extend(description.map(|(line, own)| read(line, own, is_promise(own))));
    all
}

fn respelled(text: &str, rules: Rules, wording: &Wording) -> String {
    wording.rules(rules).fold(text.into(), |text: String, (pattern, spelling)| {
        pattern.replace_all(&text, spelling).into_owned()
    })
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
    pub(super) fn read(written: &str, is_constraint: bool, wording: &Wording) -> Self {
        let text = respelled(&unraised(written), Rules::Spellings, wording);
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
        let has = |cue: &str| wording.has(cue, &[text.to_lowercase()]);
        clauses.retain(|_| !is_constraint || !has("condition"));
        let is_constraint = is_constraint && (text.contains('<') || has("bound") || !has("aside"));
        let (written, place) = (written.into(), String::new());
        Self { written, text, clauses, is_constraint, place, literally: None }
    }

    pub(super) fn has(&self, cue: &str, wording: &Wording) -> bool {
        wording.has(cue, &[self.text.to_lowercase()])
    }

    /// Whether the sentence has only filler words outside these parts.
    pub(super) fn is_covered_by(&self, parts: &[Range<usize>], wording: &Wording) -> bool {
        let left = |(at, letter): (usize, char)| {
            if parts.iter().any(|part| part.contains(&at)) { ' ' } else { letter }
        };
        wording.is_filler(&self.text.char_indices().map(left).collect::<String>())
    }
}
