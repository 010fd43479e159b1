//! Reads values as problem statements write them: JSON, with any quotes, between commas, tabs or lines.

use super::value::DEEPEST_LIST;
use super::{Fault, Value};
use crate::base::text::{brief, regex};

/// Whether a comma inside a number, as in `1,000`, groups its digits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grouping {
    /// Only with evidence: a group starts with 0, or the values are separated by tabs, bars or `, `.
    Evident,
    Never,
    /// Even without evidence, except inside a list.
    Always,
}

/// How to read the expected answer, which is the value after the named inputs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Value,
    /// A program must print it, so `2.50` and `007` keep their spelling.
    Printed,
}

/// Reads a row of values, each with the line that it starts on. A value may follow its name, as in `n = 2`.
pub(super) fn read_row(
    text: &str,
    names: &[&str],
    grouping: Grouping,
    answer: Answer,
) -> Result<Vec<(Value, usize)>, Fault> {
    let is_spaced =
        grouping == Grouping::Evident && ["\t", "|", ", "].iter().any(|gap| text.contains(gap));
    let grouping = if is_spaced { Grouping::Always } else { grouping };
    let mut parser = Parser { rest: text, line: 1, grouping, keeps_spelling: false };
    // A table is often copied with its heading.
    if let Some((heading, rest)) = text.split_once('\n')
        && !names.is_empty()
        && heading.contains('\t')
        && heading.split('\t').map(str::trim).take(names.len()).eq(names.iter().copied())
    {
        parser = Parser { rest, line: 2, ..parser };
    }
    let mut row = Vec::new();
    // One value too many is enough to tell that it isn't a row of these names.
    while row.len() <= names.len() + 1 {
        parser.skip(&[',', '|']);
        if let Some(name) = names.get(row.len()).filter(|_| parser.rest.starts_with("Output:")) {
            return Err(Fault {
                line: parser.line,
                cause: format!("{name} has no value before `Output:`"),
            });
        }
        if let Some(rest) = ["Input:", "Output:"]
            .iter()
            .find_map(|label| parser.rest.strip_prefix(label))
            .filter(|_| !names.is_empty())
        {
            parser.rest = rest;
            parser.skip(&[]);
        }
        if parser.rest.is_empty() {
            break;
        }
        let named = names.get(row.len()).and_then(|name| {
            parser.rest.strip_prefix(name)?.trim_start_matches(' ').strip_prefix('=')
        });
        parser.rest = named.map_or(parser.rest, |rest| rest.trim_start_matches(' '));
        parser.keeps_spelling = answer == Answer::Printed && row.len() == names.len();
        let (line, start) = (parser.line, parser.rest);
        let value = parser.value(0).map_err(|cause| {
            let misnamed = names.get(row.len()).zip(regex(r"^(\w+) *=").captures(start));
            let cause = misnamed.map_or(cause, |(name, found)| {
                format!("the next input is `{name}`, not `{}`", brief(&found[1], 40))
            });
            Fault { line: parser.line, cause }
        })?;
        row.push((value, line));
    }
    Ok(row)
}

impl Value {
    /// The literal that the text starts with, and the text after it.
    pub(crate) fn starting(text: &str) -> Option<(Self, &str)> {
        let mut parser =
            Parser { rest: text, line: 1, grouping: Grouping::Never, keeps_spelling: false };
        Some((parser.value(0).ok()?, parser.rest))
    }

    /// The one literal in a table's cell, where commas may group digits.
    pub(crate) fn of_cell(text: &str) -> Option<Self> {
        read_cell(text, Answer::Value)
    }
}

pub(super) fn read_cell(text: &str, answer: Answer) -> Option<Value> {
    let mut row = read_row(text, &[], Grouping::Always, answer).ok()?;
    row.pop().filter(|_| row.is_empty()).map(|(value, _)| value)
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
    grouping: Grouping,
    keeps_spelling: bool,
}

impl Parser<'_> {
    fn skip(&mut self, separators: &[char]) {
        let rest =
            self.rest.trim_start_matches(|c: char| c.is_whitespace() || separators.contains(&c));
        if !rest.is_empty() {
            self.line += self.rest[..self.rest.len() - rest.len()].matches('\n').count();
        }
        self.rest = rest;
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest.starts_with(wanted) && self.next().is_some()
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.lines().next() {
            Some(line) => format!("expected {wanted}, but found `{}`", brief(line, 20)),
            None => format!("expected {wanted}, but the text ends"),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        match self.rest.chars().next() {
            Some('[' | '{') if depth == DEEPEST_LIST => {
                Err(format!("lists are nested more than {DEEPEST_LIST} deep"))
            }
            Some('[') => self.list(']', depth),
            Some('{') => self.list('}', depth),
            Some('"') => self.string(&['"']),
            Some('\'') => self.string(&['\'']),
            // Editors that curl quotes often curl one the wrong way, or miss one.
            Some('“' | '”') => self.string(&['”', '“', '"']),
            Some('‘' | '’') => self.string(&['’', '‘', '\'']),
            _ => self.word(depth),
        }
    }

    fn list(&mut self, close: char, depth: usize) -> Result<Value, String> {
        self.next();
        let mut items = Vec::new();
        loop {
            self.skip(&[]);
            if self.eat(close) {
                return Ok(Value::List(items));
            }
            items.push(self.value(depth + 1)?);
            self.skip(&[]);
            if !self.eat(',') && !self.rest.starts_with(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
    }

    fn string(&mut self, closers: &[char]) -> Result<Value, String> {
        self.next();
        let mut text = String::new();
        loop {
            match self.next() {
                None | Some('\n') => return Err("a string has no closing quote".into()),
                Some(c) if closers.contains(&c) => return Ok(Value::Text(text)),
                Some('\\') => self.escape(&mut text)?,
                Some(c) => text.push(c),
            }
        }
    }

    fn escape(&mut self, text: &mut String) -> Result<(), String> {
        match self.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some('b') => text.push('\x08'),
            Some('f') => text.push('\x0c'),
            Some('u') => {
                let mut units = vec![self.code_unit()?];
                if let (0xd800..0xdc00, Some(rest)) = (units[0], self.rest.strip_prefix("\\u")) {
                    self.rest = rest;
                    units.push(self.code_unit()?);
                }
                *text += &String::from_utf16(&units)
                    .map_err(|_| "a \\u escape is half a surrogate pair")?;
            }
            Some(c @ ('"' | '\'' | '\\' | '/')) => text.push(c),
            other => text.extend(['\\'].into_iter().chain(other)),
        }
        Ok(())
    }

    fn code_unit(&mut self) -> Result<u16, String> {
        let unit = self.rest.get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
        let unit = unit.ok_or_else(|| self.unexpected("four hex digits after \\u"))?;
        self.rest = &self.rest[4..];
        Ok(unit)
    }

    /// How many bytes of groups such as `,000` belong to the number whose first digits take `len`.
    fn groups_after(&self, len: usize, depth: usize) -> usize {
        let is_number = |digits: &str| {
            (1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
        };
        let (first, mut rest) =
            (self.rest[..len].trim_start_matches(['-', '−']), &self.rest[len..]);
        if self.grouping == Grouping::Never || !is_number(first) || first.starts_with('0') {
            return 0;
        }
        let (mut taken, mut is_evident) = (0, depth == 0 && self.grouping == Grouping::Always);
        while let Some((group, after)) =
            rest.strip_prefix(',').and_then(|rest| rest.split_at_checked(3))
            && is_number(group)
            && !after.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && taken < 24
        {
            (taken, is_evident, rest) = (taken + 4, is_evident || group.starts_with('0'), after);
        }
        if is_evident { taken } else { 0 }
    }

    fn word(&mut self, depth: usize) -> Result<Value, String> {
        let len = self
            .rest
            .find(|c: char| c.is_whitespace() || ",|]}".contains(c))
            .unwrap_or(self.rest.len());
        let len = len + self.groups_after(len, depth);
        // Typeset statements have a real minus sign.
        let word = self.rest[..len].replace('−', "-").replace(',', "");
        let float =
            || word.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
        let value = match word.as_str() {
            "true" | "True" => Some(Value::Bool(true)),
            "false" | "False" => Some(Value::Bool(false)),
            "null" | "None" => Some(Value::Null),
            _ => word.parse().ok().map(Value::Int).or_else(float),
        };
        let value =
            value.ok_or_else(|| self.unexpected("a number, a string in quotes or a list"))?;
        self.rest = &self.rest[len..];
        Ok(if self.keeps_spelling { Value::Other(word) } else { value })
    }
}
