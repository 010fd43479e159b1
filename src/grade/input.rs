//! A case's input, checked against the declaration and ready for any kind of program.

use std::path::{Path, PathBuf};

use super::Jury;
use super::ending::ExpectedEnding;
use crate::base::files::{self, Blob};
use crate::base::units::{MIB, show_bytes};
use crate::base::{Error, Result, Rules};
use crate::exec::Runner;
use crate::inputs::{self, Draft, Fault, Parsed, Schema, Value};
use crate::load::cases::Case;

#[derive(Debug, Default)]
pub(crate) struct Input {
    /// What goes to stdin.
    pub text: Blob,
    /// Empty unless inputs are declared, and for a text that a drafted declaration can't read.
    pub values: Vec<Value>,
    /// For the solution's command line.
    pub arguments: Vec<String>,
    /// The files that the arguments name, each with the path of the case's own.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// How the case expects the solution to end, besides its answer.
    pub ending: ExpectedEnding,
}

impl Input {
    pub(crate) fn of(schema: &Schema, draft: Draft) -> Self {
        let (values, plain) = schema.finish(draft);
        Self { text: plain.into(), values, ..Self::default() }
    }

    /// How many numbers and letters it holds, or without a declaration, roughly how many words.
    pub(crate) fn cells(&self) -> usize {
        match self.values.is_empty() {
            true => self.text.len() as usize / 4,
            false => self.values.iter().map(Value::cells).sum(),
        }
    }

    /// The size of the text and the arguments together.
    pub(crate) fn bytes(&self) -> u64 {
        self.text.len() + self.arguments.iter().map(|word| word.len() as u64 + 1).sum::<u64>()
    }

    pub(crate) fn share(&self) -> Result<Self> {
        Ok(Self {
            text: self.text.share()?,
            values: self.values.clone(),
            arguments: self.arguments.clone(),
            files: self.files.clone(),
            ending: self.ending.clone(),
        })
    }
}

impl Jury {
    /// Reads a case's input, and checks it against the declaration and the validators.
    pub(crate) fn case_input(
        &self,
        case: &Case,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Input> {
        let input = self.input(case.input(rules.compare.is_verbatim())?, case.file())?;
        self.validate(&input, case.file(), rules, runner)?;
        let (arguments, files) = (case.extras().words()?, case.extras().named.clone());
        Ok(Input { arguments, files, ending: ExpectedEnding::of(case)?, ..input })
    }

    /// The expected output, which is empty if the case has none and needs none.
    pub(crate) fn expected(&self, case: &Case, rules: &Rules) -> Result<Blob> {
        if self.has_own_judge() && case.expected_file().is_none() {
            Ok(Blob::default())
        } else {
            case.expected(rules.compare.is_verbatim())
        }
    }

    /// Parses an input by the declaration, if there is one. `file` is only named in errors.
    pub(crate) fn input(&self, content: Blob, file: &Path) -> Result<Input> {
        if self.schema.inputs.is_empty() {
            return Ok(Input { text: content, ..Input::default() });
        }
        let parsed = read_declared(&content, file, |bytes| self.schema.read(bytes));
        if self.schema.is_text_from_statement() {
            let values = parsed.map(|parsed| parsed.values).unwrap_or_default();
            return Ok(Input { text: content, values, ..Input::default() });
        }
        parsed.map(Input::from)
    }

    /// Like [`Self::input`], but it also takes several pasted rows, and rows whose last column is the answer.
    pub(crate) fn pasted_inputs(
        &self,
        content: Blob,
        file: &Path,
    ) -> Result<Vec<(Input, Option<Value>)>> {
        if self.schema.inputs.is_empty() || self.schema.is_text_from_statement() {
            return Ok(vec![(self.input(content, file)?, None)]);
        }
        let rows = read_declared(&content, file, |bytes| self.schema.read_pasted(bytes))?;
        Ok(rows
            .into_iter()
            .map(|mut row| (row.answer.take(), row))
            .map(|(answer, row)| (row.into(), answer))
            .collect())
    }

    /// The input as a row of literals, if it can be given as one.
    pub(crate) fn as_row(&self, input: &Input) -> Option<String> {
        let is_text = input.values.is_empty() || self.schema.is_text_from_statement();
        (!is_text).then(|| self.schema.example(&input.values))
    }

    /// The input as a case file holds it.
    pub(crate) fn stored(&self, input: &Input) -> Result<Blob> {
        let text = input.text.share()?;
        if input.values.is_empty() || self.schema.is_text_from_statement() {
            return Ok(text);
        }
        // Literals can be read without the declaration, which may never be written down.
        let reads_back = !self.schema.is_from_statement()
            && self
                .input(text.share()?, Path::new(""))
                .is_ok_and(|again| again.values == input.values);
        Ok(if reads_back { text } else { (self.schema.example(&input.values) + "\n").into() })
    }
}

/// From now on, inputs are written in the layout of these cases, which is the one that solutions read.
pub(crate) fn learn_layout(schema: &mut Schema, cases: &[Case]) {
    const MOST_CASES: usize = 50;
    let is_small =
        |case: &&Case| !case.file().metadata().is_ok_and(|metadata| metadata.len() >= MIB);
    let count = if schema.inputs.is_empty() { 0 } else { MOST_CASES };
    let mut samples: Vec<&Case> = cases.iter().filter(is_small).take(count).collect();
    if samples.is_empty() {
        samples.extend(cases.iter().take(count.min(1)));
    }
    for case in samples {
        let parsed = case
            .input(false)
            .and_then(|content| read_declared(&content, case.file(), |bytes| schema.read(bytes)));
        parsed.iter().for_each(|parsed| schema.learn_layout(&parsed.layout));
    }
}

impl From<Parsed> for Input {
    fn from(parsed: Parsed) -> Self {
        Self { text: parsed.plain.into(), values: parsed.values, ..Self::default() }
    }
}

fn read_declared<T>(
    content: &Blob,
    file: &Path,
    read: impl Fn(&[u8]) -> std::result::Result<T, Fault>,
) -> Result<T> {
    if content.len() > inputs::LARGEST_TEXT {
        let cause = format!(
            "too large: the limit for a declared input is {}",
            show_bytes(inputs::LARGEST_TEXT)
        );
        return Err(Error::new(
            cause,
            "make it smaller, or grade a stdin program without [[input]]",
        )
        .at(file));
    }
    read(&files::clean_bytes(content.to_vec()?)?).map_err(|fault| {
        Error::new(fault.cause, "correct the input, or its [[input]] declaration")
            .at_line(file, fault.line)
    })
}
