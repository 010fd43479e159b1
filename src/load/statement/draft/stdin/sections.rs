//! The parts of a statement that describe the input, with their formulas in plain text.

use crate::base::Evidence;
use crate::load::statement::draft::lines::{
    LONGEST_LINE, MOST_LINES, rewritten, with_ascii_scripts,
};
use crate::load::statement::line::Line;
use crate::load::statement::markup::Page;
use crate::load::statement::wording::{RuleList, Wording};

const MOST_PASSAGES: usize = 2 * MOST_LINES;

/// A sentence, or a line of a format block.
pub(super) struct Passage {
    pub written: String,
    /// With `A[i]` for any way to typeset a subscript, and `…` for any dots.
    pub text: String,
    pub evidence: Evidence,
    /// Whether some text is left unread, because the passage is too long or is the last that is
    /// read.
    pub is_cut: bool,
}

#[derive(Default)]
pub(super) struct Sections {
    /// The passages above the samples that are in neither of the other sections.
    pub description: Vec<Passage>,
    pub input: Vec<Passage>,
    pub constraints: Vec<Passage>,
}

impl Passage {
    pub(super) fn has(&self, cue: &str, wording: &Wording) -> bool {
        wording.has(cue, &[self.text.to_lowercase()])
    }
}

impl Sections {
    pub(super) fn of(page: &Page, wording: &Wording) -> Self {
        let is_any = |line: &Line, labels: &[&str]| {
            line.block.is_none() && labels.iter().any(|label| wording.is(label, &line.text))
        };
        let examples = ["examples", "example", "sample_input"];
        let is_example = |line: &Line| {
            let first = line.text.split('\t').next().unwrap_or_default();
            examples.iter().any(|label| wording.is(label, first))
                || wording.is("sample_label", &line.text)
        };
        // A description may have examples of its own.
        let output = page.lines.iter().position(|line| is_any(line, &["output"])).unwrap_or(0);
        let end = page.lines[output..].iter().position(is_example);
        let lines = &page.lines[..end.map_or(page.lines.len(), |at| output + at)];
        let starts = ["input", "constraints"]
            .map(|label| lines.iter().rposition(|line| is_any(line, &[label])));
        let is_inside = |line: &&Line| {
            !line.is_heading && !is_any(line, &["input", "output", "constraints", "section"])
        };
        let [input, constraints] = starts.map(|start| {
            start.map_or(0..0, |at| {
                at + 1..at + 1 + lines[at + 1..].iter().take_while(is_inside).count()
            })
        });
        let others = (0..lines.len()).filter(|at| !input.contains(at) && !constraints.contains(at));
        // Only the start of a long description is searched for names, but all of it for promises.
        let is_read = |(count, line): &(usize, &Line)| {
            *count < MOST_LINES / 2 || wording.has("pledge", &[line.text.to_lowercase()])
        };
        let description =
            others.map(|at| &lines[at]).enumerate().filter(is_read).map(|pair| pair.1);
        Self {
            description: passages(description, page, wording),
            input: passages(lines[input.clone()].iter(), page, wording),
            constraints: passages(lines[constraints.clone()].iter(), page, wording),
        }
    }

    /// The passages in which a variable gets its name and its rules.
    pub(super) fn rules(&self) -> impl Iterator<Item = &Passage> {
        self.input.iter().chain(&self.constraints)
    }
}

fn passages<'a>(
    lines: impl Iterator<Item = &'a Line>,
    page: &Page,
    wording: &Wording,
) -> Vec<Passage> {
    let sentences = lines.flat_map(|line| {
        let broken = rewritten(&line.text, RuleList::Sentences, wording);
        Vec::from_iter(broken.lines().map(|text| (line, text.trim().to_string())))
    });
    let passage = |((line, written), count): ((&Line, String), usize)| {
        let start: String = written.chars().take(LONGEST_LINE).collect();
        let text = rewritten(&with_ascii_scripts(&start), RuleList::Typeset, wording);
        let evidence = Evidence::line(&page.name, line.number, &written);
        let is_cut = start.len() < written.len() || count == MOST_PASSAGES;
        Passage { written: start, text: text.trim().into(), evidence, is_cut }
    };
    sentences
        .filter(|sentence| !sentence.1.is_empty())
        .zip(1..=MOST_PASSAGES)
        .map(passage)
        .collect()
}
