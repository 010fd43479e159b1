//! Plain text, as a stdin program reads it.

use super::{Base, Extent, Fault, Parameter, Parsed, Schema, Value};
use crate::model::text::brief;

/// Whether a string of this input is always one word, and so can share a line.
fn is_word(schema: &Schema, input: &Parameter) -> bool {
    let has_no_blanks = input
        .alphabet
        .as_ref()
        .is_some_and(|alphabet| !alphabet.letters.iter().any(|letter| letter.is_whitespace()));
    input.ty.base != Base::String
        || (has_no_blanks && schema.length_span(&input.sizes[input.ty.depth]).0 > 0)
}

fn has_length_line(extent: &Extent) -> bool {
    !matches!(extent, Extent::Exactly(_))
}

pub(super) fn write(schema: &Schema, values: &[Value]) -> String {
    let mut text = String::new();
    let mut line_is_open = false;
    for (input, value) in schema.inputs.iter().zip(values) {
        let shares = input.ty.depth == 0 && is_word(schema, input);
        if shares && line_is_open {
            text.pop();
            text.push(' ');
        }
        write_item(input, value, 0, &mut text);
        line_is_open = shares;
    }
    text
}

fn write_item(input: &Parameter, value: &Value, level: usize, text: &mut String) {
    if let Value::List(items) = value {
        if has_length_line(&input.sizes[level]) {
            *text += &format!("{}\n", items.len());
        }
        if level + 1 < input.sizes.len() {
            return items.iter().for_each(|item| write_item(input, item, level + 1, text));
        }
    }
    *text += &value.words();
    text.push('\n');
}

/// A string that may hold blanks has a line to itself, but a file may let it share one where it holds none.
pub(super) fn read(schema: &Schema, text: &str) -> Result<Parsed, Fault> {
    let attempt = |strings_are_words: bool| {
        let lines = text.lines().collect();
        Reader {
            schema,
            lines,
            next: 0,
            open: "",
            strings_are_words,
            values: Vec::new(),
            path: Vec::new(),
            starts: Vec::new(),
            tidy: String::new(),
        }
        .all()
    };
    let has_free_string =
        schema.inputs.iter().any(|input| input.ty.depth == 0 && !is_word(schema, input));
    attempt(false)
        .or_else(|fault| if has_free_string { attempt(true).or(Err(fault)) } else { Err(fault) })
}

struct Reader<'a> {
    schema: &'a Schema,
    lines: Vec<&'a str>,
    /// The index of the next line, and so the number of the last one taken.
    next: usize,
    /// What is left of a line of scalars.
    open: &'a str,
    strings_are_words: bool,
    values: Vec<Value>,
    path: Vec<usize>,
    /// The line of each of the current input's rows, by its path.
    starts: Vec<(Vec<usize>, usize)>,
    /// The lines that were read, without the stray blanks.
    tidy: String,
}

impl<'a> Reader<'a> {
    fn all(mut self) -> Result<Parsed, Fault> {
        for (index, input) in self.schema.inputs.iter().enumerate() {
            self.starts.clear();
            let value = if input.ty.depth == 0 {
                self.scalar(input)?
            } else {
                self.end_line().and_then(|()| self.item(input))?
            };
            self.values.push(value);
            if let Err(violation) = self.schema.check_one(index, &self.values) {
                let start = self.starts.iter().rfind(|(path, _)| violation.path.starts_with(path));
                return Err(Fault {
                    line: start.map_or(self.next, |start| start.1).max(1),
                    cause: violation.cause,
                });
            }
        }
        self.end_line()?;
        match self.filled_line() {
            Some(extra) => {
                Err(self.fault(format!("`{}` follows the last input", brief(extra, 20))))
            }
            None => Ok(Parsed { values: self.values, plain: self.tidy, answer: None }),
        }
    }

    fn fault(&self, cause: String) -> Fault {
        Fault { line: self.next.max(1), cause }
    }

    fn missing(&self, input: &Parameter) -> Fault {
        Fault { line: self.lines.len() + 1, cause: format!("the text ends before {}", input.name) }
    }

    fn end_line(&mut self) -> Result<(), Fault> {
        if self.open.is_empty() {
            Ok(())
        } else {
            Err(self.fault(format!("`{}` is too much for this line", brief(self.open, 20))))
        }
    }

    fn keep(&mut self, line: &'a str) -> &'a str {
        self.tidy.extend([line, "\n"]);
        line
    }

    fn has_more(&self) -> bool {
        self.lines[self.next..].iter().any(|line| !line.trim().is_empty())
    }

    fn filled_line(&mut self) -> Option<&'a str> {
        self.next += 1 + self.lines[self.next..].iter().position(|line| !line.trim().is_empty())?;
        Some(self.keep(self.lines[self.next - 1].trim()))
    }

    /// The next line, blank or not.
    fn any_line(&mut self, trim: bool) -> Option<&'a str> {
        let line = *self.lines.get(self.next)?;
        self.next += 1;
        Some(self.keep(if trim { line.trim() } else { line }))
    }

    fn word(&self, input: &Parameter, word: &str) -> Result<Value, Fault> {
        let base = input.ty.base;
        base.read(word).ok_or_else(|| {
            self.fault(format!(
                "{} has `{}`, which is no {}",
                input.name,
                brief(word, 30),
                base.name()
            ))
        })
    }

    fn scalar(&mut self, input: &Parameter) -> Result<Value, Fault> {
        if !self.strings_are_words && !is_word(self.schema, input) {
            return match std::mem::take(&mut self.open) {
                "" => self.string(input),
                rest => Ok(Value::Text(rest.into())),
            };
        }
        if self.open.is_empty() {
            self.open = self.filled_line().ok_or_else(|| self.missing(input))?;
        }
        let (word, rest) = self.open.split_once(char::is_whitespace).unwrap_or((self.open, ""));
        self.open = rest.trim_start();
        self.word(input, word)
    }

    fn string(&mut self, input: &Parameter) -> Result<Value, Fault> {
        let may_be_empty = input.sizes[input.ty.depth].resolve(&self.values).0 <= 0;
        let may_hold_blanks = input
            .alphabet
            .as_ref()
            .is_none_or(|alphabet| alphabet.letters.iter().any(|letter| letter.is_whitespace()));
        let line = if may_be_empty || may_hold_blanks {
            self.any_line(!may_hold_blanks)
        } else {
            self.filled_line()
        };
        line.map(|line| Value::Text(line.into())).ok_or_else(|| self.missing(input))
    }

    /// A list, or a string in one. Lengths are left to the check, which words them better.
    fn item(&mut self, input: &Parameter) -> Result<Value, Fault> {
        let level = self.path.len();
        if level == input.ty.depth {
            let value = self.string(input)?;
            self.starts.push((self.path.clone(), self.next));
            return Ok(value);
        }
        let extent = &input.sizes[level];
        let mut wanted = extent.resolve(&self.values).0.max(0) as usize;
        if has_length_line(extent) {
            let line = self.filled_line().ok_or_else(|| self.missing(input))?;
            wanted = line.parse().map_err(|_| {
                self.fault(format!(
                    "expected the length of {} alone on this line, but found `{}`",
                    input.name,
                    brief(line, 20)
                ))
            })?;
        }
        let items = if level + 1 == input.sizes.len() {
            self.numbers(input, wanted)?
        } else {
            self.rows(input, wanted)?
        };
        if has_length_line(extent) && items.len() != wanted {
            return Err(self.fault(format!(
                "{} has {} items, but its length is given as {wanted}",
                input.name,
                items.len()
            )));
        }
        Ok(Value::List(items))
    }

    fn numbers(&mut self, input: &Parameter, wanted: usize) -> Result<Vec<Value>, Fault> {
        let is_blank = self.lines.get(self.next).is_some_and(|line| line.trim().is_empty());
        let line = match wanted {
            0 if is_blank => self.any_line(true),
            0 => Some(self.keep("")),
            _ => self.filled_line(),
        };
        self.starts.push((self.path.clone(), self.next));
        line.unwrap_or_default().split_whitespace().map(|word| self.word(input, word)).collect()
    }

    fn rows(&mut self, input: &Parameter, wanted: usize) -> Result<Vec<Value>, Fault> {
        // Lines after the last input are counted as its rows.
        let takes_the_rest =
            self.path.is_empty() && self.values.len() + 1 == self.schema.inputs.len();
        let may_be_blank =
            input.sizes.last().is_some_and(|extent| extent.resolve(&self.values).0 <= 0)
                || (input.ty.base == Base::String && !is_word(self.schema, input));
        let mut rows = Vec::new();
        loop {
            let is_due = rows.len() < wanted && self.next < self.lines.len();
            if !(is_due && may_be_blank || (is_due || takes_the_rest) && self.has_more()) {
                return Ok(rows);
            }
            let before = self.next;
            self.path.push(rows.len());
            rows.push(self.item(input)?);
            self.path.pop();
            // Empty rows take no line, so without this a huge count of them would fill the memory.
            if self.next == before && rows.len() > self.lines.len().min(1000) {
                return Ok(rows);
            }
        }
    }
}
