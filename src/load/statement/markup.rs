//! Turns HTML, Markdown or copied text into the lines that a reader would see.
//!
//! Saved statements mix the three, and `a<b` or `vector<int>` in them is text. A conforming HTML
//! tokenizer would take those for tags, so only the names of real elements count here.

use super::line::Line;
use super::wording::Wording;
use super::{copied, markdown};
use crate::base::text::regex;
use crate::base::{Error, Evidence, Result};

const DEEPEST: usize = 200;
const MOST_LINES: usize = 50_000;

const LONGEST_INDENT: usize = 200;
const BLOCKS: &str = "p div pre ul ol li dl dt dd table thead tbody tfoot tr td th caption blockquote section \
    article main header footer nav aside figure figcaption details summary center form hr html head body title \
    h1 h2 h3 h4 h5 h6 script style button textarea";
const INLINE: &str = "a b i u s em strong code span sub sup br img font var tt kbd samp small big mark del ins \
    strike label meta link input svg path video source colgroup col nobr wbr abbr";
/// These elements may lack an end tag, so opening one again closes the earlier one.
const LEFT_OPEN: &str = "p li dt dd tr td th thead tbody tfoot hr";
const UNSEEN: &str = "script style button head svg";
/// The classes of typeset formulas. Their TeX stands beside them.
const TYPESET: &str =
    "MathJax MathJax_Preview MathJax_Display MathJax_CHTML MathJax_SVG katex-html";
/// The character references that statements use, each as its name and its character.
const ENTITIES: &str = "lt< gt> amp& quot\" apos' nbsp\u{a0} ensp\u{a0} emsp\u{a0} thinsp\u{a0} le≤ ge≥ leq≤ geq≥ ne≠ minus− \
    times× middot· sdot· divide÷ plusmn± ndash– mdash— lsquo‘ rsquo’ ldquo“ rdquo” hellip… rarr→ larr← uarr↑ darr↓ \
    harr↔ sup2² sup3³ deg° infin∞ radic√ sum∑ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ bull• laquo« raquo» frasl/ oplus⊕ \
    lbrack[ rbrack] vert| ast* grave`";
const THIN_SPACE: char = '\u{2009}';

pub(super) struct Page {
    /// The file's name, for evidence.
    pub name: String,
    pub lines: Vec<Line>,
    /// Whether the text has no markup at all. Its exponents may then have been flattened, 10⁵ to 105.
    pub is_plain: bool,
}

impl Page {
    pub(super) fn evidence(&self, line: &Line) -> Evidence {
        Evidence::line(&self.name, line.number, &line.text)
    }
}

pub(super) fn page(text: &str) -> Result<Page> {
    let is_seen = |c: &char| !matches!(c, '\u{200c}'..='\u{200f}' | '\u{feff}' | '\u{2060}' | '\r');
    // A space without width shows where a copied formula has an index.
    let whole: String = text.chars().filter(is_seen).collect();
    let text = whole.replace('\u{200b}', "");
    let opens_html = |line: &str| starts_block(line) || line.trim_end().ends_with("</p>");
    if text.lines().nth(MOST_LINES).is_some() {
        return Err(Error::new(
            format!("it has more than {MOST_LINES} lines"),
            "copy only the statement",
        ));
    }
    let is_plain = !text.trim_start().starts_with("# ")
        && !text.lines().any(|line| opens_html(line) || markdown::shows_markdown(line));
    let plain = |(text, number): (&str, _)| Line { text: text.into(), number, ..Line::default() };
    let wording = Wording::of(&text);
    let mut lines = match is_plain {
        true => copied::mended(whole.lines().zip(1..).map(plain).collect(), wording),
        false => Writer { number: 1, ..Writer::default() }.read(&text)?,
    };
    drop_japanese_version(&mut lines, wording);
    for line in &mut lines {
        line.text = with_plain_spaces(&line.text);
        if line.block.is_none() && !is_plain {
            line.text = line.text.replace("$$$", "$");
        }
    }
    Ok(Page { name: String::new(), lines, is_plain })
}

/// AtCoder's page holds the whole statement in Japanese, and then again in English.
fn drop_japanese_version(lines: &mut Vec<Line>, wording: &Wording) {
    let starts = |line: &Line| line.block.is_none() && wording.is("statement", &line.text);
    let is_sample = |line: &Line| wording.is("sample_input", wording.without_button(&line.text));
    if let Some(original) = lines.iter().position(|line| !line.text.is_ascii() && starts(line))
        && let Some(translation) =
            lines.iter().rposition(|line| line.text.is_ascii() && starts(line))
        && lines[translation..].iter().any(is_sample)
    {
        lines.drain(original..translation.max(original));
    }
}

/// Replaces unusual spaces by plain ones. A thin space that groups a number's digits is removed.
fn with_plain_spaces(text: &str) -> String {
    let text = match text.contains(THIN_SPACE) {
        true => regex(r"(\d)\u{2009}(\d\d)").replace_all(text, "$1$2"),
        false => text.into(),
    };
    text.replace('\u{200b}', "").replace([THIN_SPACE, '\u{a0}', '\u{3000}'], " ")
}

struct Tag<'a> {
    name: String,
    is_end: bool,
    attributes: &'a str,
    after: &'a str,
}

impl<'a> Tag<'a> {
    fn has_class(&self, classes: &str) -> bool {
        let own =
            self.attributes.split_once("class=\"").and_then(|(_, rest)| rest.split('"').next());
        own.is_some_and(|text| text.split(' ').any(|class| is_among(classes, class)))
    }

    /// The element's content, and the text after its end tag.
    fn split_at_end(&self) -> (&'a str, &'a str) {
        let mut depth = 1;
        for (at, _) in self.after.match_indices('<') {
            let Some(namesake) = tag(&self.after[at..]).filter(|tag| tag.name == self.name) else {
                continue;
            };
            depth += if namesake.is_end { -1 } else { 1 };
            if depth == 0 {
                return (&self.after[..at], namesake.after);
            }
        }
        (self.after, "")
    }
}

fn is_among(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}

/// The tag that the text starts with.
fn tag(text: &str) -> Option<Tag<'_>> {
    let inner = text.strip_prefix('<')?;
    let (is_end, inner) = inner.strip_prefix('/').map_or((false, inner), |rest| (true, rest));
    let (name, rest) = inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric())?);
    let name = name.to_ascii_lowercase();
    let end = rest.find(['>', '<']).filter(|&end| rest[end..].starts_with('>'))?;
    let is_tag = matches!(rest[..end].trim(), "" | "/")
        || rest.starts_with(char::is_whitespace) && rest[..end].contains('=');
    (is_tag && (is_among(BLOCKS, &name) || is_among(INLINE, &name))).then(|| Tag {
        name,
        is_end,
        attributes: &rest[..end],
        after: &rest[end + 1..],
    })
}

/// Reads a character reference such as `&lt;` at the start of the text. Returns its character,
/// unless that is invisible, and the text after it.
fn entity(text: &str) -> Option<(Option<char>, &str)> {
    let inner = text.strip_prefix('&')?;
    let end = inner.bytes().take(10).position(|byte| byte == b';')?;
    let (name, after) = (&inner[..end], &inner[end + 1..]);
    let letter = match name.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => number.parse().ok()?,
        })?,
        None if ["zwj", "zwnj", "shy"].contains(&name) => '\u{200b}',
        None => ENTITIES.split(' ').find_map(|entry| entry.strip_prefix(name)?.parse().ok())?,
    };
    Some((Some(letter).filter(|letter| *letter != '\u{200b}'), after))
}

fn starts_block(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("<!") || tag(line).is_some_and(|tag| is_among(BLOCKS, &tag.name))
}

#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    line: Line,
    /// The line of the file that is being read.
    number: usize,
    /// The block elements around this point. Outside all of them, the text is Markdown.
    open: Vec<String>,
    blocks: usize,
    /// Where the text of a `<sup>` starts in the line.
    raised: Option<usize>,
}

impl Writer {
    fn read(mut self, mut rest: &str) -> Result<Vec<Line>> {
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            rest = if !self.open.is_empty() || starts_block(line) {
                self.html(rest)?
            } else if let Some(fence) = markdown::fence(line) {
                self.fenced(fence, after)
            } else {
                self.markdown(line)?;
                self.number += 1;
                after
            };
        }
        self.end_line();
        Ok(self.lines)
    }

    fn fenced<'a>(&mut self, fence: &str, mut rest: &'a str) -> &'a str {
        self.blocks += 1;
        self.number += 1;
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            let number = self.number;
            (rest, self.number) = (after, number + 1);
            if line.trim() == fence {
                break;
            }
            self.lines.push(Line {
                number,
                text: line.into(),
                block: Some(self.blocks),
                is_heading: false,
            });
        }
        rest
    }

    fn markdown(&mut self, line: &str) -> Result<()> {
        let Some((html, is_heading)) = markdown::as_html(line) else { return Ok(()) };
        (self.line.is_heading, self.line.number) = (is_heading, self.number);
        self.html(&html)?;
        self.open.clear();
        self.lines.push(std::mem::take(&mut self.line));
        Ok(())
    }

    /// Reads up to a line's end outside all elements, and gives the rest.
    fn html<'a>(&mut self, mut rest: &'a str) -> Result<&'a str> {
        while let Some(next) = rest.chars().next() {
            let before = rest;
            if !self.has_text() {
                self.line.number = self.number;
            }
            if let Some(comment) = rest.strip_prefix("<!") {
                let end = if comment.starts_with("--") { "-->" } else { ">" };
                rest = comment.split_once(end).map_or("", |(_, after)| after);
            } else if let Some(tag) = tag(rest) {
                rest = self.formula(&tag).map_or_else(|| self.apply(tag), Ok)?;
            } else if let Some((letter, after)) = entity(rest) {
                self.line.text.extend(letter);
                rest = after;
            } else {
                rest = &rest[next.len_utf8()..];
                match next {
                    '\n' if self.line.block.is_some() => self.break_line(),
                    '\n' if self.open.is_empty() => {
                        self.end_line();
                        self.number += 1;
                        break;
                    }
                    '\n' | '\t' if self.line.block.is_none() && !self.open.is_empty() => {
                        self.space()
                    }
                    letter => self.line.text.push(letter),
                }
            }
            self.number += before[..before.len() - rest.len()].matches('\n').count();
        }
        Ok(rest)
    }

    /// Writes a typeset formula once, as TeX. `None` for any other element.
    fn formula<'a>(&mut self, tag: &Tag<'a>) -> Option<&'a str> {
        let is_tex = tag.name == "script" && tag.attributes.contains("math/tex");
        if !is_tex && !tag.has_class(TYPESET) && !tag.has_class("katex-mathml") {
            return None;
        }
        let (content, after) = tag.split_at_end();
        let annotation =
            content.split_once("x-tex\">").and_then(|(_, rest)| rest.split("</").next());
        if let Some(tex) = annotation.or(is_tex.then_some(content)) {
            self.line.text += &tex.trim().replace("&lt;", "<").replace("&gt;", ">");
        }
        Some(after)
    }

    fn apply<'a>(&mut self, Tag { name, is_end, after, .. }: Tag<'a>) -> Result<&'a str> {
        let is_in_cell =
            self.line.block.is_none() && self.open.iter().any(|open| open == "td" || open == "th");
        match (name.as_str(), is_end) {
            (_, false) if is_among(UNSEEN, &name) => {
                return Ok(after.find(&format!("</{name}")).map_or("", |end| &after[end..]));
            }
            _ if is_among(UNSEEN, &name) => return Ok(after),
            ("sup", false) => self.raised = Some(self.line.text.len()),
            ("sup", true) => self.end_superscript(),
            ("sub", false) => self.line.text.push('_'),
            ("br" | "p" | "div", _) if is_in_cell => self.space(),
            ("br", _) => self.break_line(),
            ("td" | "th", false)
                if self.open.last().is_some_and(|open| open != "tr") || self.has_text() =>
            {
                self.line.text.push('\t');
            }
            ("td" | "th", _) => {}
            _ if is_among(BLOCKS, &name) => self.end_line(),
            _ => {}
        }
        if is_among(BLOCKS, &name) && name != "hr" {
            self.nest(name.clone(), is_end)?;
        }
        match (name.as_bytes(), is_end) {
            (b"pre", false) => {
                self.blocks += 1;
                self.line.block = Some(self.blocks);
                return Ok(after.strip_prefix('\n').unwrap_or(after));
            }
            (b"pre", true) => {
                // An empty block is an empty input or output, so it keeps one line.
                if self.lines.last().is_none_or(|last| last.block != self.line.block) {
                    self.break_line();
                }
                self.line.block = None;
            }
            ([b'h', b'1'..=b'6'], false) => self.line.is_heading = true,
            _ => {}
        }
        Ok(after)
    }

    fn nest(&mut self, name: String, is_end: bool) -> Result<()> {
        let same = self.open.iter().rposition(|open| *open == name);
        let is_sibling = |at: &usize| self.open[*at..].iter().all(|open| is_among(LEFT_OPEN, open));
        if let Some(at) = same.filter(|at| is_end || is_sibling(at)) {
            self.open.truncate(at);
        }
        self.open.extend((!is_end).then_some(name));
        if self.open.len() > DEEPEST {
            let cause = format!("its elements are nested more than {DEEPEST} deep");
            return Err(Error::new(cause, "copy the statement's text from the browser instead"));
        }
        Ok(())
    }

    fn end_superscript(&mut self) {
        let text = &mut self.line.text;
        let Some(start) = self.raised.take().filter(|start| text.is_char_boundary(*start)) else {
            return;
        };
        let raised = text.split_off(start).replace(THIN_SPACE, "");
        *text += &match raised.trim() {
            "" => raised.clone(),
            simple if simple.trim_start_matches(['-', '−']).chars().all(char::is_alphanumeric) => {
                format!("^{simple}")
            }
            sum => format!("^({sum})"),
        };
    }

    /// Whether the current line has any text. A long line is assumed to, since scanning its blanks
    /// for each new character would take quadratic time.
    fn has_text(&self) -> bool {
        self.line.text.len() > LONGEST_INDENT || !self.line.text.trim().is_empty()
    }

    fn space(&mut self) {
        if !self.line.text.is_empty() && !self.line.text.ends_with([' ', '\t']) {
            self.line.text.push(' ');
        }
    }

    fn break_line(&mut self) {
        let next = Line { block: self.line.block, ..Line::default() };
        self.lines.push(std::mem::replace(&mut self.line, next));
    }

    fn end_line(&mut self) {
        // In a preformatted block, blanks are data.
        let text = &self.line.text;
        if text.is_empty() || self.line.block.is_none() && text.trim().is_empty() {
            self.line.text.clear();
        } else {
            self.break_line();
        }
    }
}
