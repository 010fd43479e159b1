//! Finds a statement's examples, in whichever of the sites' forms it has them: `labelled` lines, a
//! `table`, or `blocks`. `statement::read` calls [`find`].

mod blocks;
mod labelled;
mod table;

use super::Sources;
use super::line::Line;
use super::markup::Page;
use super::wording::Wording;
use crate::base::{Error, Evidence, Inference, Inferred, Result, Setting, text};
use crate::inputs::{Base, Type, Value};

pub(super) const MOST_INPUTS: usize = 64;

/// A case, as its two files would hold it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Example {
    pub input: String,
    pub expected: String,
}

pub(super) enum Examples {
    Calls(Calls),
    Samples(Samples),
}

/// The examples of a program that reads stdin.
#[derive(Default)]
pub(super) struct Samples {
    pub examples: Vec<Example>,
    /// Where they start.
    pub evidence: Evidence,
    /// One for each output from which an explanation was cut.
    pub cuts: Vec<Inference>,
    /// Whether the sentences that were kept at the ends of the outputs are output or explanation,
    /// if there are any.
    pub kept_prose: Option<Inferred<Setting>>,
}

/// The examples of a function or a class.
#[derive(Default)]
pub(super) struct Calls {
    /// Empty where the statement doesn't name the inputs.
    pub names: Vec<String>,
    pub rows: Vec<Row>,
    /// The input whose first items are the answer, as in `2, nums = [1,2,_]`.
    pub counted: Option<String>,
    /// Where they start.
    pub evidence: Evidence,
    /// Whether a column that numbers the examples was left out.
    pub is_numbered: bool,
}

pub(super) struct Row {
    pub inputs: Vec<Cell>,
    pub answer: Cell,
}

#[derive(Debug, Clone)]
pub(super) struct Cell {
    pub value: Value,
    /// The cell's text, if it has no quotes or brackets. It is kept since `007` may be meant as a string.
    pub bare: Option<String>,
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self { value, bare: None }
    }
}

impl Cell {
    pub(super) fn typed(&self, ty: Type) -> Option<Value> {
        let is_text = ty.depth == 0 && matches!(ty.base, Base::String | Base::Char);
        let value =
            self.bare.clone().filter(|_| is_text).map_or_else(|| self.value.clone(), Value::Text);
        let fits = |leaf: &Value| {
            ty.base != Base::Int || leaf.as_int().is_none_or(|number| i32::try_from(number).is_ok())
        };
        value.conform(ty).filter(|value| value.leaves().all(fits))
    }
}

impl Calls {
    /// Reads case files as calls, if they hold literals.
    pub(super) fn of_cases(cases: &[Example]) -> Option<Self> {
        labelled::calls(cases).ok().filter(|calls| !calls.rows.is_empty())
    }
}

/// The number of lines before the page's footer. A copy of a whole page goes on with comments and
/// old test results, which look like examples.
pub(super) fn end_of_statement(lines: &[Line], wording: &Wording) -> usize {
    let is_output = |line: &Line| {
        ["output", "sample_output"].iter().any(|label| wording.after(label, &line.text).is_some())
    };
    let start = lines.iter().position(is_output).unwrap_or(lines.len());
    let is_footer = |line: &Line| line.block.is_none() && wording.is("footer", &line.text);
    lines[start..].iter().position(is_footer).map_or(lines.len(), |at| start + at)
}

pub(super) fn find(page: &Page, wording: &Wording, sources: &Sources) -> Result<Examples> {
    let lines = &page.lines;
    let first = lines.iter().find(|line| wording.after("input", &line.text).is_some());
    let start = first.map(|line| page.evidence(line));
    let pairs = labelled::pairs(lines, wording);
    let is_call = |pair: &Example| labelled::is_call(&pair.input);
    let examples = if pairs.iter().any(is_call) {
        Examples::Calls(Calls { evidence: start.unwrap_or_default(), ..labelled::calls(&pairs)? })
    } else if let Some(calls) = table::find(page, wording, sources)? {
        Examples::Calls(calls)
    } else {
        let samples = blocks::find(page, wording, &sources.stated)?;
        // If the solution is a function, values without names are its arguments.
        let calls = [&samples.examples, &pairs]
            .into_iter()
            .filter(|examples| sources.is_function && !examples.is_empty())
            .find_map(|examples| Calls::of_cases(examples));
        let evidence = start.unwrap_or_else(|| samples.evidence.clone());
        calls
            .map(|calls| Calls { evidence, ..calls })
            .map_or(Examples::Samples(samples), Examples::Calls)
    };
    let found = match &examples {
        Examples::Calls(calls) => calls.rows.len(),
        Examples::Samples(samples) => samples.examples.len(),
    };
    let mut headings: Vec<&str> = lines
        .iter()
        .map(|line| line.text.trim())
        .filter(|line| wording.is("example", line))
        .collect();
    headings.sort_unstable();
    headings.dedup();
    if found == 0 {
        let next_step = "a statement has a table of examples, lines that start with `Input:` and `Output:`, or sample blocks; a case is a pair of files such as 1.in and 1.out";
        return Err(Error::new("not a case file, nor a statement with examples", next_step));
    }
    if found < headings.len() {
        let cause = format!(
            "it has {}, but only {found} could be read",
            text::count(headings.len(), "example")
        );
        return Err(Error::new(cause, "give each an `Input:` and an `Output:`"));
    }
    Ok(examples)
}

/// Examples that were pasted with their labels, each as it was written.
pub(crate) struct Pasted {
    pub examples: Vec<Example>,
    /// Whether they hold literals, and not the text of stdin and stdout.
    pub are_calls: bool,
}

/// `None` if the lines have no example with an output.
pub(super) fn pasted(page: &Page, wording: &Wording) -> Result<Option<Pasted>> {
    let pairs = labelled::pairs(&page.lines, wording);
    match find(page, wording, &Sources::default()) {
        Ok(Examples::Samples(Samples { kept_prose: Some(guess), .. })) if !guess.is_sure() => {
            Err(Error::undecided(
                format!("`{}` may be output or an explanation", guess.evidence.quote),
                "delete it if it explains, or else put the output between lines of ```",
            ))
        }
        Ok(Examples::Samples(Samples { examples, .. })) => {
            Ok(Some(Pasted { examples, are_calls: false }))
        }
        _ if pairs.iter().all(|pair| pair.expected.is_empty()) => Ok(None),
        Ok(Examples::Calls(Calls { counted: None, .. })) => Ok(Some(Pasted {
            examples: pairs.into_iter().map(labelled::bare).collect(),
            are_calls: true,
        })),
        Ok(Examples::Calls(_)) => Err(Error::new(
            "an output holds both a count and a list",
            "write the one value that is expected after each `Output:`",
        )),
        Err(error) => Err(error),
    }
}

fn unreadable(index: usize, what: &str, written: &str) -> Error {
    let cause = format!(
        "the {what} of example {} is no value: `{}`",
        index + 1,
        text::brief(written.trim(), 60)
    );
    Error::new(
        cause,
        "write it as JSON; what only the site can build or check can't be judged here",
    )
}
