//! Mends text that was copied from a page with typeset formulas, which a browser breaks into many lines.
//!
//! KaTeX, on AtCoder, starts a line at each formula and at each exponent or index. Some browsers copy the
//! formula's hidden MathML before it, a token to a line. MathJax, on Codeforces, ends a line after each formula.

use unicode_normalization::UnicodeNormalization;

use super::line::Line;
use super::wording::Wording;
use crate::base::is_sentence;

/// The line that KaTeX puts below an index or a fraction.
const STRUT: &str = "\u{200b}";
/// The line with which KaTeX strikes out the sign after it, as in `≠`.
const STROKE: &str = "\u{e020}";
/// A line that ends in one of these was broken by a formula.
const BEFORE_FORMULA: &str = " (（、，はがをのにとで";
/// These bound the work on text that only looks like a formula.
const MOST_TOKENS: usize = 150;
const MOST_SCRIPT_LINES: usize = 40;
const MOST_JOINED: usize = 100;
const DEEPEST_SCRIPT: usize = 3;

/// The lines as the saved page would give them. Samples keep every character.
pub(super) fn mended(lines: Vec<Line>, wording: &Wording) -> Vec<Line> {
    let is_sample = |line: &Line| wording.is("sample_input", wording.without_button(&line.text));
    let has_button = |pair: &[Line]| wording.is("button", &pair[1].text) && is_sample(&pair[0]);
    let is_doubled = lines.iter().any(|line| is_hidden_letter(&line.text));
    let is_typeset =
        (is_doubled || lines.iter().any(|line| line.text == STRUT)) && lines.iter().any(is_sample);
    if is_typeset || lines.windows(2).any(has_button) {
        Katex { wording, is_typeset, is_doubled, lines: Vec::new(), blocks: 0 }.page(&lines)
    } else {
        after_formulas(lines, wording)
    }
}

/// Rejoins the lines that MathJax has broken, above the samples. A line that starts with a space or
/// a punctuation mark continues the one before it.
fn after_formulas(mut lines: Vec<Line>, wording: &Wording) -> Vec<Line> {
    let is_sample = |line: &Line| {
        let label = wording.without_button(&line.text);
        label.len() < line.text.trim_end().len()
            && (wording.is("input", label) || wording.is("sample_input", label))
    };
    let samples = lines.split_off(lines.iter().position(is_sample).unwrap_or(0));
    lines.dedup_by(|next, line| {
        let goes_on = !line.text.trim().is_empty()
            && (next.text.starts_with([' ', ',', '.', ';', ':', ')', '-', '?', '!', '\'', '"'])
                || line.text.ends_with([' ', '(']) && next.text.starts_with('$'));
        line.text.extend(goes_on.then_some(next.text.as_str()));
        goes_on
    });
    [lines, samples].concat()
}

fn is_heading(line: &Line, wording: &Wording) -> bool {
    ["constraints", "input", "output"].iter().any(|label| wording.is(label, &line.text))
}

/// Whether the line is one of the italic letters that only a formula's hidden MathML uses.
fn is_hidden_letter(text: &str) -> bool {
    text.len() == 4 && text.starts_with(|c| ('𝐴'..='𝑧').contains(&c))
}

struct Katex<'a> {
    wording: &'a Wording,
    /// Whether some formula shows that the page is AtCoder's, where no output is a sentence.
    is_typeset: bool,
    /// Whether each formula's MathML was copied too.
    is_doubled: bool,
    lines: Vec<Line>,
    blocks: usize,
}

impl Katex<'_> {
    fn page(mut self, lines: &[Line]) -> Vec<Line> {
        let wording = self.wording;
        let is = |label, line: &Line| wording.is(label, wording.without_button(&line.text));
        let is_label = |line: &Line| is("sample_input", line) || is("sample_output", line);
        for section in lines.chunk_by(|_, next| !is_label(next)) {
            if is("sample_output", &section[0]) {
                self.output(section);
            } else if is("sample_input", &section[0]) {
                self.lines.extend_from_slice(section);
            } else {
                self.prose(section);
                self.mark_formats();
            }
        }
        self.lines
    }

    fn prose(&mut self, mut rest: &[Line]) {
        while let Some(first) = rest.first() {
            let (text, after) = self.joined(rest);
            self.lines.push(Line { text, ..first.clone() });
            rest = after;
        }
    }

    /// Marks the lines that picture an input or output format as a block. They follow a sentence
    /// about the format and an empty line, and end at a heading or a sentence.
    fn mark_formats(&mut self) {
        let mut is_format = false;
        for at in 0..self.lines.len() {
            let (above, [line, ..]) = self.lines.split_at_mut(at) else { return };
            line.is_heading = is_heading(line, self.wording);
            if let [.., lead, gap] = above
                && gap.text.is_empty()
                && lead.text.trim_end().ends_with([':', '.', '。'])
                && self.wording.has("format", &[lead.text.to_lowercase()])
            {
                (is_format, self.blocks) = (true, self.blocks + 1);
            }
            is_format &= !line.is_heading && !line.text.is_empty() && !is_prose(&line.text);
            line.block = is_format.then_some(self.blocks);
        }
    }

    /// Separates a sample's output from the explanation that follows it without a heading. The
    /// explanation starts at the first formula. It may also start at a sentence, if an empty line
    /// shows that the section has a paragraph.
    fn output(&mut self, section: &[Line]) {
        let is_button = |line: &&Line| self.wording.is("button", &line.text);
        let start = 1 + section[1..].iter().take_while(is_button).count();
        let (label, body) = section.split_at(start);
        self.lines.extend_from_slice(label);
        let has_paragraph = self.is_typeset
            || [body.first(), body.last()].iter().flatten().any(|line| line.text.is_empty());
        let explains = |at: &usize| {
            let (text, rest) = self.joined(&body[*at..]);
            let taken = &body[*at..body.len() - rest.len()];
            let is_spelled_out = taken.len() > 4 && taken.len() == text.len() + 1;
            taken.iter().any(|line| line.text == STRUT || is_hidden_letter(&line.text))
                || is_spelled_out && text.chars().all(char::is_alphabetic)
                || is_prose(&text)
                    && !is_prose(&body[0].text)
                    && (has_paragraph && text.trim_end().ends_with(['.', ':', '!', '。'])
                        || taken.len() > 1)
        };
        // A line of nothing but numbers, with a blank at its end, is broken by no formula.
        let is_data = |at: &usize| {
            body[*at].text.ends_with(' ')
                && body[*at].text.split_whitespace().all(|word| word.parse::<f64>().is_ok())
                && !self.is_typeset
        };
        let end = (1..body.len()).filter(|at| !is_data(at)).find(explains);
        let (output, explanation) = body.split_at(end.unwrap_or(body.len()));
        self.blocks += 1;
        let block = end.map(|_| self.blocks);
        self.lines.extend(output.iter().map(|line| Line { block, ..line.clone() }));
        self.prose(explanation);
    }

    /// Joins the first line with those that its formulas were broken into. Returns the joined text
    /// and the remaining lines.
    fn joined<'a>(&self, mut rest: &'a [Line]) -> (String, &'a [Line]) {
        let mut text = String::new();
        for _ in 0..MOST_JOINED {
            let [line, after @ ..] = &rest[self.hidden_tokens(rest)..] else { break };
            text += &line.text;
            rest = &after[add_scripts(&mut text, after, DEEPEST_SCRIPT)..];
            if !text.ends_with(|c| BEFORE_FORMULA.contains(c))
                || rest
                    .first()
                    .is_none_or(|next| next.text.is_empty() || is_heading(next, self.wording))
            {
                break;
            }
        }
        let text = text.replace(&format!("{STROKE}="), "≠").replace('−', "-").replace('∣', "|");
        let text = text.replace("^′", "'").replace('\u{2061}', "");
        (text, rest)
    }

    /// How many of these lines are the MathML of the formula that follows them, with the same characters.
    fn hidden_tokens(&self, lines: &[Line]) -> usize {
        let is_token = |line: &&Line| {
            let text = line.text.trim_matches('\u{a0}');
            let is_word = text.chars().all(|c| c.is_alphanumeric() || ".\u{a0}".contains(c));
            !line.text.is_empty()
                && (is_word || text.chars().count() == 1 && text != " ")
                && !is_heading(line, self.wording)
        };
        let most = if self.is_doubled { MOST_TOKENS } else { 0 };
        let tokens = &lines[..lines.iter().take(most).take_while(is_token).count()];
        // The same characters in the next line end the tokens, though a later formula may repeat them.
        let is_whole = |&taken: &usize| {
            (taken > 1 || is_hidden_letter(&tokens[0].text))
                && !is_hidden_letter(&tokens[taken].text)
                && tokens[..taken].iter().flat_map(shown).eq(shown(&tokens[taken]))
        };
        let tokens = &tokens[..(1..tokens.len()).find(is_whole).unwrap_or(tokens.len())];
        let counts = tokens.iter().scan(0, |count, line| {
            *count += shown(line).take(MOST_TOKENS).count();
            Some(*count)
        });
        let counts: Vec<usize> = counts.collect();
        let wanted = 2 * counts.last().unwrap_or(&0);
        // A fraction shows its parts in another order, so sums are compared.
        let sums = lines.iter().take(5 * MOST_TOKENS).flat_map(shown).take(wanted);
        let sums = sums.scan(0, |sum, letter| {
            *sum += u64::from(letter).pow(2);
            Some(*sum)
        });
        let sums: Vec<u64> = [0].into_iter().chain(sums).collect();
        let is_repeated = |&taken: &usize| {
            let count = counts[taken - 1];
            let is_number = |line: &Line| line.text.parse::<f64>().is_ok();
            sums.get(2 * count) == Some(&(2 * sums[count]))
                && lines.get(taken).is_some_and(|next| {
                    !is_hidden_letter(&next.text)
                        && (taken == 1
                            || next.text.ends_with(' ')
                            || !tokens[..taken].iter().all(is_number))
                })
        };
        (1..=tokens.len()).rev().find(is_repeated).unwrap_or(0)
    }
}

/// The characters that a formula and its MathML have in common.
fn shown(line: &Line) -> impl Iterator<Item = char> {
    let is_unseen = |c| "\u{200b}\u{2061}\u{338}\u{e020}".contains(c);
    line.text.nfkd().filter(move |c| !c.is_whitespace() && !is_unseen(*c))
}

fn is_prose(text: &str) -> bool {
    let is_word = |word: &&str| word.len() > 1 && word.chars().all(|c| c.is_ascii_lowercase());
    is_sentence(text)
        || text.contains(' ')
            && text.ends_with(['.', ':'])
            && text.split([' ', '.', ':']).any(|word| is_word(&word))
        || text.split(' ').filter(is_word).count() > 3
}

/// Adds the exponents, indices and fractions that go on with the text, as TeX. Returns how many lines they took.
fn add_scripts(text: &mut String, lines: &[Line], depth: usize) -> usize {
    let mut taken = 0;
    loop {
        let rest = &lines[taken..];
        if let [stroke, sign, ..] = rest
            && stroke.text == STROKE
        {
            *text += &format!("{STROKE}{}", sign.text);
            taken += 2;
        } else if text.ends_with(' ')
            && let Some((script, count)) =
                script(&rest[..rest.len().min(MOST_SCRIPT_LINES)], text, depth)
        {
            text.pop();
            *text += &script;
            taken += count;
        } else {
            return taken;
        }
    }
}

/// Reads one exponent, index or fraction as TeX, and returns it with the number of lines that it
/// took. Its rows come lowest first, and the text goes on in a line that starts with a space.
fn script(lines: &[Line], base: &str, depth: usize) -> Option<(String, usize)> {
    let (mut rows, mut at) = (Vec::new(), 0);
    while !lines.get(at)?.text.starts_with([' ', '\u{200b}']) {
        let mut row = lines[at].text.clone();
        at += 1 + add_scripts(&mut row, &lines[at + 1..], depth.checked_sub(1)?);
        if row.contains(' ') || rows.len() == 3 {
            return None;
        }
        rows.push(if row.chars().count() == 1 { row } else { format!("{{{row}}}") });
    }
    let is_lowered = lines[at].text == STRUT;
    at += usize::from(is_lowered);
    let after = lines.get(at)?.text.strip_prefix(' ')?;
    let has_base = base.trim_end_matches(' ').len() + 1 == base.len()
        && base.trim_end().ends_with(|c: char| c.is_alphanumeric() || ")∑∏".contains(c));
    let script = match (&rows[..], is_lowered) {
        ([exponent], false) => format!("^{exponent}"),
        ([index], true) => format!("_{index}"),
        ([index, exponent], true) if has_base => format!("_{index}^{exponent}"),
        ([below, above], true) => {
            format!(
                r"\frac{{{}}}{{{}}}",
                above.trim_matches(['{', '}']),
                below.trim_matches(['{', '}'])
            )
        }
        ([from, sign, to], true) => format!("{sign}_{from}^{to}"),
        _ => return None,
    };
    Some((script + after, at + 1))
}
