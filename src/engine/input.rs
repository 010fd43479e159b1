//! A case's input, checked against the declaration and ready for any kind of program.

use std::path::Path;

use super::Problem;
use crate::exec::Runner;
use crate::files::{self, Blob};
use crate::model::units::show_bytes;
use crate::model::{Error, Result, Rules};
use crate::schema::{self, Value};
use crate::suite::Case;

#[derive(Debug, Default)]
pub(crate) struct Input {
    /// What goes to stdin.
    pub text: Blob,
    /// Empty unless inputs are declared.
    pub values: Vec<Value>,
}

impl Input {
    pub(crate) fn share(&self) -> Result<Self> {
        Ok(Self { text: self.text.share()?, values: self.values.clone() })
    }
}

impl Problem {
    pub(crate) fn input_of(&self, values: Vec<Value>) -> Input {
        Input { text: self.schema.plain(&values).into(), values }
    }

    /// Reads a case's input, and holds it against the declaration and the validator.
    pub(crate) fn case_input(
        &self,
        case: &Case,
        rules: &Rules,
        runner: &mut Runner,
    ) -> Result<Input> {
        let input = self.input(case.input(rules.compare.is_verbatim())?, case.file())?;
        self.validate(&input, case.file(), rules, runner)?;
        Ok(input)
    }

    /// Empty if the case has none and needs none.
    pub(crate) fn expected(&self, case: &Case, rules: &Rules) -> Result<Blob> {
        if self.has_own_judge() && case.expected_file().is_none() {
            Ok(Blob::default())
        } else {
            case.expected(rules.compare.is_verbatim())
        }
    }

    /// `file` is for messages.
    pub(crate) fn input(&self, content: Blob, file: &Path) -> Result<Input> {
        Ok(self.read(content, file, false)?.0)
    }

    /// Also takes a pasted row whose last column is the answer.
    pub(crate) fn input_with_answer(
        &self,
        content: Blob,
        file: &Path,
    ) -> Result<(Input, Option<Value>)> {
        self.read(content, file, true)
    }

    /// The input as a case file holds it.
    pub(crate) fn stored(&self, input: &Input) -> Result<Blob> {
        let text = input.text.share()?;
        if input.values.is_empty() {
            return Ok(text);
        }
        let reads_back = self
            .input(text.share()?, Path::new(""))
            .is_ok_and(|again| again.values == input.values);
        Ok(if reads_back { text } else { (schema::Schema::row(&input.values) + "\n").into() })
    }

    fn read(
        &self,
        content: Blob,
        file: &Path,
        may_have_answer: bool,
    ) -> Result<(Input, Option<Value>)> {
        if self.schema.inputs.is_empty() {
            return Ok((Input { text: content, values: Vec::new() }, None));
        }
        if content.len() > schema::LARGEST_TEXT {
            let cause = format!(
                "too large: the limit for a declared input is {}",
                show_bytes(schema::LARGEST_TEXT)
            );
            return Err(Error::new(
                cause,
                "make it smaller, or grade a stdin program without [[input]]",
            )
            .at(file));
        }
        let parsed = self
            .schema
            .read(&files::clean_bytes(content.to_vec()?)?, may_have_answer)
            .map_err(|fault| {
                Error::new(fault.cause, "correct the input, or its [[input]] declaration")
                    .at_line(file, fault.line)
            })?;
        Ok((Input { text: parsed.plain.into(), values: parsed.values }, parsed.answer))
    }
}
