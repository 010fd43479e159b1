//! Declared inputs: their types and constraints, and their values in every spelling.

mod check;
mod declare;
mod literal;
mod plain;
mod result;
mod value;
pub(crate) mod wire;

pub(crate) use declare::{FunctionTable, InputTable, whole_range};
pub(crate) use value::{Base, Type, Value};

use crate::model::text::count;
use crate::model::units::MIB;

/// A declared input is held in memory as values, which take many times its size.
pub(crate) const LARGEST_TEXT: u64 = 64 * MIB;

#[derive(Debug, Clone, Default)]
pub(crate) struct Schema {
    pub inputs: Vec<Parameter>,
    pub function: Option<Function>,
}

#[derive(Debug, Clone)]
pub(crate) struct Function {
    pub name: String,
    pub returns: Type,
}

/// One `[[input]]` of the settings.
#[derive(Debug, Clone)]
pub(crate) struct Parameter {
    pub name: String,
    pub ty: Type,
    /// One for each dimension, outermost first.
    pub sizes: Vec<Extent>,
    pub range: Option<[Bound; 2]>,
    pub alphabet: Option<Alphabet>,
    pub distinct: bool,
    pub sorted: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Extent {
    Exactly(Bound),
    Between([Bound; 2]),
    Any,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Bound {
    Number(Value),
    /// The value of the earlier input with this index.
    Input(usize),
}

#[derive(Debug, Clone)]
pub(crate) struct Alphabet {
    pub written: String,
    /// Sorted.
    pub letters: Vec<char>,
}

/// What is wrong with a text, and on which of its lines.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fault {
    pub line: usize,
    pub cause: String,
}

#[derive(Debug)]
pub(crate) struct Parsed {
    pub values: Vec<Value>,
    /// What a stdin program gets.
    pub plain: String,
    /// The extra column of a pasted row.
    pub answer: Option<Value>,
}

impl Bound {
    pub(crate) fn resolve<'a>(&'a self, earlier: &'a [Value]) -> &'a Value {
        match self {
            Self::Number(number) => number,
            Self::Input(index) => &earlier[*index],
        }
    }
}

impl Extent {
    /// The least and greatest length.
    pub(crate) fn resolve(&self, earlier: &[Value]) -> (i64, i64) {
        let length = |bound: &Bound| bound.resolve(earlier).as_int().unwrap_or(0);
        match self {
            Self::Exactly(bound) => (length(bound), length(bound)),
            Self::Between([least, most]) => (length(least), length(most)),
            Self::Any => (0, i64::MAX),
        }
    }
}

impl Schema {
    /// Reads plain text, a row of literals, or a literal per line, and checks every rule.
    pub(crate) fn read(&self, bytes: &[u8], may_have_answer: bool) -> Result<Parsed, Fault> {
        let text = str::from_utf8(bytes).map_err(|error| Fault {
            line: 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count(),
            cause: "the text isn't UTF-8".into(),
        })?;
        let looks_literal = text.contains(['[', ',', '"', '“', '\'', '‘', '\t', '=']);
        let (mut values, lines) = match self.read_literals(text, may_have_answer && looks_literal) {
            Ok(row) => row,
            Err(fault) => {
                return plain::read(self, text)
                    .map_err(|other| if text.contains(['[', ',']) { fault } else { other });
            }
        };
        let answer = values.drain(self.inputs.len()..).next();
        for (index, line) in lines.into_iter().enumerate().take(values.len()) {
            self.check_one(index, &values)
                .map_err(|violation| Fault { line, cause: violation.cause })?;
        }
        // A line of numbers is plain text too, and keeps its own spelling of them.
        let plain = if looks_literal || text.trim().contains('\n') {
            self.plain(&values)
        } else {
            format!("{}\n", text.trim())
        };
        Ok(Parsed { values, plain, answer })
    }

    /// Values of the right number and types, and the line of each.
    fn read_literals(
        &self,
        text: &str,
        may_have_answer: bool,
    ) -> Result<(Vec<Value>, Vec<usize>), Fault> {
        let names: Vec<&str> = self.inputs.iter().map(|input| input.name.as_str()).collect();
        let row = literal::read_row(text, &names)?;
        if row.len() != names.len() && !(may_have_answer && row.len() == names.len() + 1) {
            let cause = format!(
                "found {}, but the inputs are {}",
                count(row.len(), "value"),
                names.join(", ")
            );
            return Err(Fault { line: row.last().map_or(1, |last| last.1), cause });
        }
        let returns = self.function.as_ref().map(|function| ("the answer", function.returns));
        let mut types =
            self.inputs.iter().map(|input| (input.name.as_str(), input.ty)).chain(returns);
        let typed = row.into_iter().map(|(value, line)| match types.next() {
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

    /// Whether values of the right types keep every rule.
    pub(crate) fn allows(&self, values: &[Value]) -> bool {
        (0..self.inputs.len()).all(|index| self.check_one(index, values).is_ok())
    }

    pub(crate) fn plain(&self, values: &[Value]) -> String {
        plain::write(self, values)
    }

    /// As a problem's table of examples has it, and as a call takes it.
    pub(crate) fn row(values: &[Value]) -> String {
        values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
pub(crate) mod tests;
