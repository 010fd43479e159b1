//! Finds the lines that constrain the inputs, and the clauses that their words amount to.

use std::ops::Range;

use super::clauses::Clause;
use crate::base::text;
use crate::load::statement::line::Line;
use crate::load::statement::markup::Page;
use crate::load::statement::wording::{RuleList, Wording};

/// A real statement has about a dozen constraints. These limits bound the work on any other text.
pub(super) const MOST_LINES: usize = 80;
pub(super) const LONGEST_LINE: usize = 600;
/// Copied text has no bullets, so a list ends where the task is set, or else after this many lines.
const LONGEST_LIST: usize = 6;

/// What a sentence is there for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// It describes the task, or only explains.
    Description,
    /// It says what is given, or what a line of the input holds, and may restrict that in passing.
    Layout,
    /// All of it restricts the input.
    Constraint,
}

/// Words that stand for subjects in the rules, each with those that it means in one sentence.
pub(super) type Pronouns = Vec<(&'static str, Vec<String>)>;

pub(super) struct Sentence {
    /// The sentence as the statement has it.
    pub written: String,
    /// The sentence in the spelling that the rules expect.
    pub text: String,
    /// The clauses of each rule that matched, with the part of `text` that it matched.
    pub clauses: Vec<(Range<usize>, Vec<Clause>)>,
    pub purpose: Purpose,
    /// The index of the command or method that the sentence is about, if it is about just one.
    pub method: Option<usize>,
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

    let is_flattened = is_flattened(page);
    let read = |line: &Line, written: &str, is_constraint: bool| {
        let written: String = written.trim().chars().take(LONGEST_LINE).collect();
        let purpose = match is_constraint {
            true if wording.has("introduction", &[written.to_lowercase()]) => Purpose::Layout,
            true => Purpose::Constraint,
            false => Purpose::Description,
        };
        let read = |text: &str| Sentence::read(text, purpose, &Pronouns::new(), wording);
        let sentence = Sentence::with_powers(&written, is_flattened, wording, read);
        Sentence { written, place: page.evidence(line).place, ..sentence }
    };
    let mut constraints = constraints
        .filter(|line| !line.text.trim().contains('\t') || line.text.contains(['<', '≤']));
    let mut all: Vec<Sentence> =
        constraints.by_ref().take(MOST_LINES).map(|line| read(line, &line.text, true)).collect();
    all.extend(constraints.next().map(|line| read(line, &line.text, false).with_unread_rest()));
    let description =
        description.filter(|line| line.block.is_none() && !line.text.trim().is_empty());
    // How many more lines may belong to a list of the input's properties.
    let mut listed: usize = 0;
    for line in description.take(2 * MOST_LINES) {
        let has = |cue: &str, text: &str| wording.has(cue, &[text.trim().to_lowercase()]);
        listed = if has("task", &line.text) { 0 } else { listed.saturating_sub(1) };
        let room = (3 * MOST_LINES).saturating_sub(all.len());
        let sentences = line.text.split_inclusive(". ").take(room);
        all.extend(
            sentences.map(|sentence| read(line, sentence, listed > 0 || has("promise", sentence))),
        );
        if has("properties", &line.text) {
            listed = LONGEST_LIST + 1;
        }
    }
    all
}

/// Whether the page may have lost its exponents in copying.
pub(super) fn is_flattened(page: &Page) -> bool {
    page.is_plain
        && page.lines.iter().all(|line| !line.text.contains(['^', '²', '³', '⁴', '⁵', '⁹']))
}

pub(super) fn rewritten(text: &str, rules: RuleList, wording: &Wording) -> String {
    wording.rules(rules).fold(text.into(), |text: String, (pattern, spelling)| {
        pattern.replace_all(&text, spelling).into_owned()
    })
}

/// Rewrites `10⁴` as `10^4`, and `uᵢ` as `u_i`.
pub(super) fn with_ascii_scripts(text: &str) -> String {
    let (mut plain, mut last_mark) = (String::new(), None);
    for letter in text.chars() {
        let kinds = [('^', "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ⁻", "0123456789n-"), ('_', "₀₁₂₃ᵢⱼ", "0123ij")];
        let found = kinds.into_iter().find_map(|(mark, small, usual)| {
            Some((mark, usual.chars().nth(small.chars().position(|c| c == letter)?)?))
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
    /// Reads the text with `read`. If the page may have lost its exponents, a number such as 105 is
    /// read as a power, and the plain reading is kept in `literally`.
    pub(super) fn with_powers(
        text: &str,
        is_flattened: bool,
        wording: &Wording,
        read: impl Fn(&str) -> Self,
    ) -> Self {
        match is_flattened
            .then(|| rewritten(text, RuleList::Flattened, wording))
            .filter(|raised| raised != text)
        {
            Some(raised) => Self { literally: Some(read(text).into()), ..read(&raised) },
            None => read(text),
        }
    }

    pub(super) fn read(
        written: &str,
        purpose: Purpose,
        pronouns: &Pronouns,
        wording: &Wording,
    ) -> Self {
        let text = rewritten(&with_ascii_scripts(written), RuleList::Spellings, wording);
        let constraints =
            wording.rules(RuleList::Constraints).filter(|_| purpose != Purpose::Description);
        let mut clauses: Vec<(Range<usize>, Vec<Clause>)> = Vec::new();
        for (pattern, meaning) in wording.rules(RuleList::Descriptions).chain(constraints) {
            for found in pattern.captures_iter(&text) {
                let written = meaning.split(" ;; ").flat_map(|template| {
                    let mut clause = String::new();
                    found.expand(template, &mut clause);
                    for_each_subject(clause, pronouns)
                });
                let written = written.map(|clause| Clause::parse(&clause));
                clauses.extend(found.get(0).map(|whole| (whole.range(), written.collect())));
            }
        }
        let lower = [text.to_lowercase()];
        let condition = wording.find("condition", &lower).and_then(|found| found.get(0));
        clauses.retain(|(part, clauses)| match (purpose, condition) {
            (Purpose::Description, _) | (_, None) => true,
            _ if clauses.iter().any(Clause::is_conditional) => true,
            (Purpose::Layout, Some(found)) => {
                part.end <= found.start() && text[part.clone()].contains('<')
            }
            (Purpose::Constraint, Some(_)) => false,
        });
        let is_aside =
            !text.contains('<') && !wording.has("bound", &lower) && wording.has("aside", &lower);
        let purpose =
            if is_aside && purpose == Purpose::Constraint { Purpose::Description } else { purpose };
        let (written, place) = (written.into(), String::new());
        Self { written, text, clauses, purpose, method: None, place, literally: None }
    }

    /// This sentence as the start of a text that is too long to read, and so isn't understood.
    pub(super) fn with_unread_rest(self) -> Self {
        let rest = format!("{} (and all that follows)", text::brief(&self.written, 80));
        Self {
            written: rest.clone(),
            text: rest,
            clauses: Vec::new(),
            purpose: Purpose::Constraint,
            ..self
        }
    }

    pub(super) fn is_constraint(&self) -> bool {
        self.purpose != Purpose::Description
    }

    pub(super) fn has(&self, cue: &str, wording: &Wording) -> bool {
        wording.has(cue, &[self.text.to_lowercase()])
    }

    /// Whether the sentence says nothing that matters outside these parts.
    pub(super) fn is_covered_by(&self, parts: &[Range<usize>], wording: &Wording) -> bool {
        let left = |(at, letter): (usize, char)| {
            if parts.iter().any(|part| part.contains(&at)) { ' ' } else { letter }
        };
        let left: String = self.text.char_indices().map(left).collect();
        match self.purpose {
            Purpose::Layout => {
                let left = [left.to_lowercase()];
                !(wording.has("restricts", &left)
                    || wording.has("introduction", &left) && wording.has("promise", &left))
            }
            _ => wording.is_filler(&left) && !left.contains(['<', '>', '=', '±', '≡', '∈', '\\']),
        }
    }
}

/// Repeats the clause for each subject that its pronoun stands for. A pronoun without any subject
/// stays in the clause, which then won't resolve.
fn for_each_subject(clause: String, pronouns: &Pronouns) -> Vec<String> {
    match pronouns.iter().find(|(word, meant)| clause.contains(word) && !meant.is_empty()) {
        Some((word, meant)) => meant.iter().map(|text| clause.replace(word, text)).collect(),
        None => vec![clause],
    }
}
