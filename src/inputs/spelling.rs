//! Reads a test case in whichever way it is written: as plain text for stdin, as literals, or as a row
//! of a statement's table.

use super::expression::Scope;
use super::literal::{self, Answer, Grouping};
use super::{Fault, Function, Layout, Schema, Type, Value, layout, table};
use crate::base::text::count;

#[derive(Debug)]
pub(crate) struct Parsed {
    pub values: Vec<Value>,
    /// What a stdin program gets.
    pub plain: String,
    /// The expected answer, if a pasted row has an extra column for it.
    pub answer: Option<Value>,
    /// How it was laid out, if it was plain text.
    pub layout: Layout,
}

/// Values of the right number and types, each with its line.
type Literals = Vec<(Value, usize)>;

fn text_of(bytes: &[u8]) -> Result<&str, Fault> {
    str::from_utf8(bytes).map_err(|error| Fault {
        line: 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count(),
        cause: "the text isn't UTF-8".into(),
    })
}

impl Schema {
    /// Reads one case, and checks every rule.
    pub(crate) fn read(&self, bytes: &[u8]) -> Result<Parsed, Fault> {
        let text = text_of(bytes)?;
        let as_call = |fault| match self.function.is_some() && text.contains('(') {
            true => self.read_any(&super::python::as_arguments(text), false).map_err(|_| fault),
            false => Err(fault),
        };
        let mut all = self.read_any(text, false).or_else(as_call)?;
        match all.len() {
            1 => Ok(all.remove(0)),
            rows => Err(Fault {
                line: 2,
                cause: format!("it holds {rows} rows; `judge add` makes a case of each"),
            }),
        }
    }

    /// Reads what a user has pasted: one case or several rows, each of which may end in its answer.
    pub(crate) fn read_pasted(&self, bytes: &[u8]) -> Result<Vec<Parsed>, Fault> {
        self.read_any(text_of(bytes)?, true)
    }

    fn read_plain(&self, text: &str) -> Result<Parsed, Fault> {
        let read = layout::read(self.row_of_inputs(), text, &self.layout)?;
        Ok(Parsed {
            values: self.pack(read.draft),
            plain: read.tidy,
            answer: None,
            layout: read.seen,
        })
    }

    fn read_any(&self, text: &str, may_have_answer: bool) -> Result<Vec<Parsed>, Fault> {
        if self.is_text_from_statement() {
            return Ok(vec![self.read_plain(text)?]);
        }
        self.read_strictly(text, may_have_answer).or_else(|fault| match &self.lenient {
            Some(types) => types.read_strictly(text, may_have_answer).map_err(|_| fault),
            None => Err(fault),
        })
    }

    fn read_strictly(&self, text: &str, may_have_answer: bool) -> Result<Vec<Parsed>, Fault> {
        if let Some(class) = self.class() {
            return Ok(vec![self.read_calls(class, text, may_have_answer)?]);
        }
        let looks_literal =
            ["[", ",", "\"", "“", "'", "‘", "\t", "=", "|"].iter().any(|mark| text.contains(mark));
        let plain = || self.read_plain(text);
        let literal_fault = match self.literals(text, may_have_answer && looks_literal) {
            Ok(row) => {
                let parsed = self.checked(row)?;
                // Numbers between blanks are plain text too, and keep their own lines and spelling.
                let as_written = (!looks_literal).then(plain).and_then(Result::ok);
                return Ok(vec![
                    as_written.filter(|other| other.values == parsed.values).unwrap_or(parsed),
                ]);
            }
            Err(fault) => fault,
        };
        let rows = || looks_literal.then(|| self.table_rows(text, may_have_answer));
        let has_answers =
            |rows: &Vec<Literals>| rows.iter().all(|row| row.len() > self.inputs.len());
        let checked = |rows: Vec<Literals>| rows.into_iter().map(|row| self.checked(row)).collect();
        if let Some(rows) =
            may_have_answer.then(rows).flatten().and_then(Result::ok).filter(has_answers)
        {
            return checked(rows);
        }
        plain().map(|parsed| vec![parsed]).or_else(|plain_fault| match rows() {
            Some(Ok(rows)) => checked(rows),
            // The first row was read, so the text is a table and this row's fault is the one to report.
            Some(Err((fault, true))) => Err(fault),
            _ => Err(if text.contains(['[', ',']) || text.contains("Output:") {
                literal_fault
            } else {
                plain_fault
            }),
        })
    }

    fn read_calls(
        &self,
        class: &Function,
        text: &str,
        may_have_answer: bool,
    ) -> Result<Parsed, Fault> {
        let is_label = |line: &&str| ["Input", "Output"].contains(&line.trim());
        let text: String = text
            .split_inclusive('\n')
            .map(|line| if is_label(&line) { "\n" } else { line })
            .collect();
        let lists =
            literal::read_row(&text, &["names", "arguments"], Grouping::Never, Answer::Value)?;
        let line = lists.get(1).map_or(1, |(_, line)| *line);
        let mut lists: Vec<Value> = lists.into_iter().map(|(list, _)| list).collect();
        let answer = (may_have_answer && lists.len() == 3).then(|| lists.remove(2));
        let inputs = class.inputs_from(&lists).map_err(|cause| Fault { line, cause })?;
        let row = inputs.into_iter().chain(answer.clone()).map(|value| (value, line)).collect();
        self.checked(self.typed(row, answer.is_some())?)
    }

    /// Each column's name and type. Without a function, an answer has no type.
    fn columns(&self) -> impl Iterator<Item = (&str, Type)> {
        let returns = self.function.as_ref().map(|function| ("the answer", function.returns));
        self.inputs.iter().map(|input| (input.name.as_str(), input.ty)).chain(returns)
    }

    fn names(&self) -> Vec<&str> {
        self.inputs.iter().map(|input| input.name.as_str()).collect()
    }

    fn literals(&self, text: &str, may_have_answer: bool) -> Result<Literals, Fault> {
        let answer = if self.function.is_some() { Answer::Value } else { Answer::Printed };
        let read = |grouping| {
            self.typed(literal::read_row(text, &self.names(), grouping, answer)?, may_have_answer)
        };
        // A case file's `[1,000]` must keep meaning two items, so only pasted text tries digit
        // groups first.
        let [first, second] = match may_have_answer {
            true => [Grouping::Evident, Grouping::Never],
            false => [Grouping::Never, Grouping::Evident],
        };
        read(first).or_else(|fault| {
            let others = [second, Grouping::Always].into_iter().filter(|_| text.contains(','));
            others.map(read).find_map(Result::ok).ok_or(fault)
        })
    }

    fn typed(&self, row: Literals, may_have_answer: bool) -> Result<Literals, Fault> {
        if row.len() != self.inputs.len()
            && !(may_have_answer && row.len() == self.inputs.len() + 1)
        {
            let cause = format!(
                "found {}, but the inputs are {}",
                count(row.len(), "value"),
                self.names().join(", ")
            );
            return Err(Fault { line: row.last().map_or(1, |last| last.1), cause });
        }
        let mut columns = self.columns();
        let typed = row.into_iter().map(|(value, line)| match columns.next() {
            None => Ok((value, line)),
            Some((name, ty)) => match value.conform(ty) {
                Some(value) => Ok((value, line)),
                None => Err(Fault {
                    line,
                    cause: format!("{name} is {}, which is no {ty}", value.brief()),
                }),
            },
        });
        typed.collect()
    }

    /// Reads each row of a table. A fault comes with a flag that says whether an earlier row was read.
    fn table_rows(
        &self,
        text: &str,
        may_have_answer: bool,
    ) -> Result<Vec<Literals>, (Fault, bool)> {
        let read = |line: &str| {
            self.literals(line, may_have_answer).or_else(|fault| {
                let mut types = self.columns().map(|(_, ty)| ty);
                let cells = table::cells(line).ok_or(fault)?;
                self.typed(
                    cells.into_iter().map(|cell| (table::value(cell, types.next()), 1)).collect(),
                    may_have_answer,
                )
            })
        };
        let mut rows = Vec::new();
        for (line, row) in table::rows(text, &self.names(), |heading| read(heading).is_ok()) {
            let values = read(row).map_err(|fault| (Fault { line, ..fault }, !rows.is_empty()))?;
            rows.push(values.into_iter().map(|(value, _)| (value, line)).collect());
        }
        let none = || (Fault { line: 1, cause: "the table has no rows".into() }, false);
        Some(rows).filter(|rows| !rows.is_empty()).ok_or_else(none)
    }

    fn checked(&self, row: Literals) -> Result<Parsed, Fault> {
        let (mut values, lines): (Vec<Value>, Vec<usize>) = row.into_iter().unzip();
        let answer = values.drain(self.inputs.len()..).next();
        let (row, mut draft) = (self.row_of_inputs(), Vec::new());
        for (index, (value, line)) in values.iter().zip(lines).enumerate() {
            let unpacked =
                row.fields[index].shape.unpack(value).map_err(|broken| row.blame(index, broken));
            let checked = unpacked.and_then(|value| {
                draft.push(value);
                row.check_last(&draft, &Scope::outside())
            });
            checked.map_err(|broken| Fault { line, cause: broken.cause() })?;
        }
        Ok(Parsed { plain: self.plain_text(&draft), values, answer, layout: Layout::default() })
    }
}
