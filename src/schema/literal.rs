//! Reads values as problem statements write them: JSON, with any quotes, between commas, tabs or lines.

use super::value::DEEPEST;
use super::{Fault, Value};
use crate::model::text::brief;

/// Each value with the line that it starts on. A value may follow its name, as in `n = 2`.
pub(super) fn read_row(text: &str, names: &[&str]) -> Result<Vec<(Value, usize)>, Fault> {
    let mut parser = Parser { rest: text, line: 1 };
    // A table is often copied with its heading.
    if let Some((heading, rest)) = text.split_once('\n')
        && !names.is_empty()
        && heading.contains('\t')
        && heading.split('\t').map(str::trim).take(names.len()).eq(names.iter().copied())
    {
        parser = Parser { rest, line: 2 };
    }
    let mut row = Vec::new();
    // One value too many is enough to tell that it isn't a row of these names.
    while row.len() <= names.len() + 1 {
        parser.skip(&[',', '|']);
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
        let line = parser.line;
        row.push((parser.value(0).map_err(|cause| Fault { line: parser.line, cause })?, line));
    }
    Ok(row)
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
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
            Some('[' | '{') if depth == DEEPEST => {
                Err(format!("lists are nested more than {DEEPEST} deep"))
            }
            Some('[') => self.list(']', depth),
            Some('{') => self.list('}', depth),
            Some('"') => self.string(&['"']),
            Some('\'') => self.string(&['\'']),
            // Editors that curl quotes often curl one the wrong way, or miss one.
            Some('“' | '”') => self.string(&['”', '“', '"']),
            Some('‘' | '’') => self.string(&['’', '‘', '\'']),
            _ => self.word(),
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

    fn word(&mut self) -> Result<Value, String> {
        let len = self
            .rest
            .find(|c: char| c.is_whitespace() || ",|]}".contains(c))
            .unwrap_or(self.rest.len());
        // Typeset statements have a real minus sign.
        let word = self.rest[..len].replace('−', "-");
        let float =
            || word.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
        let value = match word.as_str() {
            "true" | "True" => Some(Value::Bool(true)),
            "false" | "False" => Some(Value::Bool(false)),
            _ => word.parse().ok().map(Value::Int).or_else(float),
        };
        let value =
            value.ok_or_else(|| self.unexpected("a number, a string in quotes or a list"))?;
        self.rest = &self.rest[len..];
        Ok(value)
    }
}
