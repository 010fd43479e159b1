//! The form of stdin problems: blocks under labels such as `Sample Input 1` and `Sample Output 1`.

use std::collections::BTreeSet;

use super::{Example, Samples};
use crate::base::{Error, Inferred, ReadAs, Result, Setting, is_sentence, text};
use crate::load::statement::conclusion::Conclusion;
use crate::load::statement::line::Line;
use crate::load::statement::markup::Page;
use crate::load::statement::wording::Wording;

struct Section<'a> {
    /// The label's line.
    start: usize,
    is_input: bool,
    /// Whether a button stands beside the label, so that the text below it is just what a browser copied.
    has_button: bool,
    /// What stands in the label's own line.
    inline: &'a str,
    lines: &'a [Line],
}

/// A sample's output, and the prose after it that has no label.
struct Output<'a> {
    inline: &'a str,
    lines: &'a [Line],
    start_of_prose: usize,
}

pub(super) fn find(page: &Page, wording: &Wording, stated: &[Setting]) -> Result<Samples> {
    let lines = &page.lines[..];
    let mut sections = sections(lines, ["sample_input", "sample_output"], wording);
    if sections.is_empty() {
        // Above the examples, the same two words head the descriptions of the formats.
        let start = lines.iter().position(|line| {
            wording.is("examples", &line.text) || wording.is("example", &line.text)
        });
        sections = self::sections(lines, ["input", "output"], wording);
        sections.retain(|section| Some(section.start) > start);
        let starts_in_a_block = |section: &Section| {
            content(section, wording).first().is_some_and(|line| line.block.is_some())
        };
        sections.retain(|section| {
            start.is_some() || !section.inline.is_empty() || starts_in_a_block(section)
        });
    }
    let above: String = lines[..sections.first().map_or(0, |section| section.start)]
        .iter()
        .map(|line| &*line.text)
        .collect();
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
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
        if input.lines.is_empty() && input.inline.is_empty() && !input.has_button {
            (first, second) = side_by_side(until_label(second, "", wording))
                .ok_or_else(|| unclear("doesn't show where its input ends"))?;
        }
        let lines = until_label(first_block(second), output.inline, wording);
        let start_of_prose = start_of_prose(lines, output.inline, &above);
        inputs.push(text_of(input.inline, first_block(first)));
        outputs.push(Output { inline: output.inline, lines, start_of_prose });
    }
    let evidence = sections.first().map(|section| page.evidence(&lines[section.start]));
    let mut samples = Samples { evidence: evidence.unwrap_or_default(), ..Samples::default() };
    let prose = meaning_of_prose(&outputs, page)
        .filter(|_| !stated.contains(&Setting::ReadAs(ReadAs::Output)));
    let is_cut = prose.as_ref().is_some_and(|guess| {
        guess.is_sure() && guess.value == Setting::ReadAs(ReadAs::Explanation)
    });
    for ((input, output), number) in inputs.into_iter().zip(outputs).zip(1..) {
        let end = if is_cut { output.start_of_prose } else { output.lines.len() };
        samples.cuts.extend(output.lines.get(end).map(|line| {
            Conclusion::SampleEnd(number, text::brief(line.text.trim(), 40))
                .at(&page.evidence(line))
        }));
        samples
            .examples
            .push(Example { input, expected: text_of(output.inline, &output.lines[..end]) });
    }
    Ok(Samples { kept_prose: prose.filter(|_| !is_cut), ..samples })
}

/// Infers whether the sentences after the outputs explain them, or are output too. They are
/// explanations if they differ between samples, and either some sample has none or an empty line
/// sets each off. They are also explanations if only they have letters outside ASCII.
fn meaning_of_prose(outputs: &[Output], page: &Page) -> Option<Inferred<Setting>> {
    let [explanation, output] = [ReadAs::Explanation, ReadAs::Output].map(Setting::ReadAs);
    let explained = || outputs.iter().filter(|output| output.start_of_prose < output.lines.len());
    let firsts: Vec<&Line> =
        explained().map(|output| &output.lines[output.start_of_prose]).collect();
    let evidence = page.evidence(firsts.first()?);
    let is_everywhere = firsts.len() == outputs.len();
    let is_set_off = explained().all(|output| follows_a_gap(output.lines, output.start_of_prose));
    let wordings: BTreeSet<String> =
        firsts.iter().map(|line| line.text.replace(|c: char| !c.is_alphabetic(), "")).collect();
    let recurs = wordings.len() < firsts.len();
    let is_same = firsts.iter().all(|line| line.text == firsts[0].text);
    let is_foreign = |line: &Line| line.text.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    let changes_alphabet = explained().all(|output| {
        output.inline.is_ascii()
            && output.lines.iter().position(is_foreign) == Some(output.start_of_prose)
    });
    Some(match (is_everywhere, is_set_off, recurs) {
        _ if changes_alphabet && !(is_same && firsts.len() > 1) => {
            Inferred::sure(explanation, evidence)
        }
        (true, false, true) if is_same => Inferred::sure(output, evidence),
        (true, false, _) | (true, _, true) | (_, false, true) => {
            Inferred::guess(output, explanation, evidence)
        }
        _ => Inferred::sure(explanation, evidence),
    })
}

fn follows_a_gap(lines: &[Line], at: usize) -> bool {
    at > 0 && lines[at - 1].text.trim().is_empty()
}

fn sections<'a>(lines: &'a [Line], labels: [&str; 2], wording: &Wording) -> Vec<Section<'a>> {
    let mut starts: Vec<(usize, bool, &str)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        for cell in line.text.split('\t').take(2) {
            let cell = wording.without_button(cell);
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
        has_button: wording.without_button(&lines[at].text) != lines[at].text.trim_end(),
        inline,
        lines: &lines[(at + 1).min(end)..end],
    };
    starts.iter().zip(ends).map(section).collect()
}

fn content<'a>(section: &Section<'a>, wording: &Wording) -> &'a [Line] {
    let is_padding = |line: &&Line| {
        let is_blank = if section.has_button { &line.text } else { line.text.trim() }.is_empty();
        line.block.is_none() && (is_blank || wording.is("button", &line.text))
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

/// Where an explanation without a label may start. Copied text has no other mark of an output's end.
fn start_of_prose(lines: &[Line], inline: &str, above: &str) -> usize {
    // An output may be a sentence too, if the statement spells it out.
    let is_prose = |text: &str| {
        is_sentence(text)
            && !above.contains(&Vec::from_iter(text.split_whitespace().take(3)).join(" "))
    };
    let first =
        if inline.is_empty() { lines.first().map_or("", |line| &line.text) } else { inline };
    let is_output_prose = is_prose(first) || first.ends_with(':');
    let ends_it = |(at, line): (usize, &Line)| {
        may_follow_output(at, line, inline)
            && is_prose(&line.text)
            && (follows_a_gap(lines, at) || !is_output_prose)
    };
    lines.iter().enumerate().position(ends_it).unwrap_or(lines.len())
}

/// Joins the lines, and keeps all their spaces. Empty lines at the end are kept only inside a
/// preformatted block.
fn text_of(inline: &str, lines: &[Line]) -> String {
    let is_kept = |line: &Line| !line.text.is_empty() || line.block.is_some() && lines.len() > 1;
    let lines = &lines[..lines.iter().rposition(is_kept).map_or(0, |last| last + 1)];
    let inline = Some(inline).filter(|inline| !inline.is_empty());
    inline
        .into_iter()
        .chain(lines.iter().map(|line| &*line.text))
        .map(|line| format!("{line}\n"))
        .collect()
}
