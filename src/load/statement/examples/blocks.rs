//! The form of stdin problems: blocks under labels such as `Sample Input 1` and `Sample Output 1`.

use super::{Example, Samples};
use crate::base::{Error, Result, text};
use crate::load::statement::markup::Line;
use crate::load::statement::wording::Wording;

struct Section<'a> {
    /// The label's line.
    start: usize,
    is_input: bool,
    /// What stands in the label's own line.
    inline: &'a str,
    lines: &'a [Line],
}

pub(super) fn find(lines: &[Line], wording: &Wording) -> Result<Samples> {
    let mut sections = sections(lines, ["sample_input", "sample_output"], wording);
    if sections.is_empty() {
        // Above the examples, the same two words head the descriptions of the formats.
        let start = lines.iter().position(|line| {
            wording.is("examples", &line.text) || wording.is("example", &line.text)
        });
        sections = self::sections(lines, ["input", "output"], wording);
        sections.retain(|own| Some(own.start) > start);
        let starts_in_a_block =
            |own: &Section| content(own, wording).first().is_some_and(|line| line.block.is_some());
        sections.retain(|own| start.is_some() || !own.inline.is_empty() || starts_in_a_block(own));
    }
    let above: String = lines[..sections.first().map_or(0, |own| own.start)]
        .iter()
        .map(|line| &*line.text)
        .collect();
    let mut samples = Samples::default();
    for (index, pair) in sections.chunks(2).enumerate() {
        let unclear = |cause: &str| {
            Error::new(
                format!("sample {} {cause}", index + 1),
                "give each sample its two labels, each above its own text or an empty line, or save the page as HTML",
            )
        };
        let [input @ Section { is_input: true, .. }, output @ Section { is_input: false, .. }] =
            pair
        else {
            return Err(unclear("lacks its input or its output"));
        };
        let (mut first, mut second) = (content(input, wording), content(output, wording));
        if input.lines.is_empty() && input.inline.is_empty() {
            (first, second) = side_by_side(until_label(second, "", wording))
                .ok_or_else(|| unclear("doesn't show where its input ends"))?;
        }
        let lines = until_label(first_block(second), output.inline, wording);
        let (lines, prose) = lines.split_at(start_of_prose(lines, output.inline, &above));
        samples.notes.extend(prose.first().map(|line| {
            let (number, start) = (index + 1, text::brief(line.text.trim(), 40));
            format!("the output of sample {number} is taken to end before `{start}`")
        }));
        samples.examples.push(Example {
            input: text_of(input.inline, first_block(first)),
            expected: text_of(output.inline, lines),
        });
    }
    Ok(samples)
}

fn sections<'a>(lines: &'a [Line], labels: [&str; 2], wording: &Wording) -> Vec<Section<'a>> {
    let mut starts: Vec<(usize, bool, &str)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        for cell in line.text.split('\t').take(2) {
            let cell = without_button(cell, wording);
            let found = [true, false].into_iter().zip(labels).find_map(|(is_input, label)| {
                Some((at, is_input, wording.after(label, cell)?.trim()))
            });
            starts.extend(found);
        }
    }
    let ends = starts.iter().skip(1).map(|(at, ..)| *at).chain([lines.len()]);
    let section = |(&(at, is_input, inline), end): (&(usize, bool, &'a str), usize)| Section {
        start: at,
        is_input,
        inline,
        lines: &lines[(at + 1).min(end)..end],
    };
    starts.iter().zip(ends).map(section).collect()
}

/// Removes the text of a "Copy" button, which ends up beside a label when a page is copied.
fn without_button<'a>(label: &'a str, wording: &Wording) -> &'a str {
    let label = label.trim_end();
    let mut starts =
        label.char_indices().rev().take(4).map(|(at, _)| at).filter(|_| label.len() < 40);
    starts.find(|&at| wording.is("button", &label[at..])).map_or(label, |at| &label[..at])
}

fn content<'a>(section: &Section<'a>, wording: &Wording) -> &'a [Line] {
    let is_padding = |line: &&Line| {
        line.block.is_none() && (line.text.trim().is_empty() || wording.is("button", &line.text))
    };
    &section.lines[section.lines.iter().take_while(is_padding).count()..]
}

/// Returns the preformatted block that the lines start with, or all of them if there is none.
fn first_block(lines: &[Line]) -> &[Line] {
    let block = lines.first().and_then(|line| line.block);
    &lines[..lines.iter().take_while(|line| block.is_none() || line.block == block).count()]
}

/// Kattis has both labels in one row of a table, and both blocks in the next.
fn side_by_side(lines: &[Line]) -> Option<(&[Line], &[Line])> {
    let is_blank = |line: &Line| line.text.trim().is_empty();
    let end = match lines.first()?.block {
        Some(_) => first_block(lines).len(),
        None => lines.iter().position(|line| line.text == "\t").or_else(|| {
            let mut parts = lines.split(is_blank).filter(|part| !part.is_empty());
            let first = parts.next()?;
            (parts.count() == 1).then_some(first.len())
        })?,
    };
    let gap = lines[end..].iter().take_while(|line| line.block.is_none() && is_blank(line)).count();
    let (input, output) = (&lines[..end], &lines[end + gap..]);
    (output.first()?.block.is_some() == lines[0].block.is_some()).then_some((input, output))
}

/// Whether the line can lie beyond an output. The output's first line can't, nor can one in its block.
fn may_follow_output(at: usize, line: &Line, inline: &str) -> bool {
    !inline.is_empty() || at > 0 && line.block.is_none()
}

/// Cuts an output off at the heading or label after it.
fn until_label<'a>(lines: &'a [Line], inline: &str, wording: &Wording) -> &'a [Line] {
    let is_label = |text: &str| {
        ["after_samples", "explanation", "example"]
            .iter()
            .any(|label| wording.after(label, text).is_some())
    };
    let ends_it = |(at, line): (usize, &Line)| {
        line.is_heading || may_follow_output(at, line, inline) && is_label(&line.text)
    };
    &lines[..lines.iter().enumerate().position(ends_it).unwrap_or(lines.len())]
}

/// Guesses where an explanation without a label starts. Copied text has no other mark of an output's end.
fn start_of_prose(lines: &[Line], inline: &str, above: &str) -> usize {
    let is_sentence = |text: &str| {
        let words =
            text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        // An output may be a sentence too, if the statement spells it out.
        let start = text.split_whitespace().take(3).collect::<Vec<_>>().join(" ");
        (words >= 3 && text.trim_end().ends_with(['.', ':'])
            || words >= 8
            || text.contains('=') && text.trim_end().ends_with('.'))
            && !above.contains(&start)
    };
    let first =
        if inline.is_empty() { lines.first().map_or("", |line| &line.text) } else { inline };
    let ends_it = |(at, line): (usize, &Line)| {
        let follows_a_gap = at > 0 && lines[at - 1].text.trim().is_empty();
        let is_prose = is_sentence(&line.text)
            && (follows_a_gap || !is_sentence(first) && !first.ends_with(':'));
        may_follow_output(at, line, inline) && is_prose
    };
    lines.iter().enumerate().position(ends_it).unwrap_or(lines.len())
}

fn text_of(inline: &str, lines: &[Line]) -> String {
    let all = Some(inline)
        .filter(|inline| !inline.is_empty())
        .into_iter()
        .chain(lines.iter().map(|line| &*line.text));
    let text = all.collect::<Vec<_>>().join("\n");
    match text.trim_end() {
        "" => String::new(),
        text => format!("{text}\n"),
    }
}
