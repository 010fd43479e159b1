//! Reads what is given to `judge add`: one input, the rows of a table, or examples with their labels.

use std::path::Path;

use crate::base::Result;
use crate::base::files::{self, Blob};
use crate::grade::{Input, Jury};
use crate::inputs::Value;
use crate::load::statement::{self, Example, Pasted};

/// An input, with its expected output if that was pasted too.
pub(super) type Row = (Input, Option<String>);

/// Splits the text into inputs. Text that is a valid input as it stands is taken as one, since an
/// input may well hold the word `Input:`. Without a declaration any text is valid, so its labels
/// are read only if nothing else gives the answer.
pub(super) fn rows(jury: &Jury, text: &Blob, source: &Path, has_answer: bool) -> Result<Vec<Row>> {
    let as_it_stands = literal_rows(jury, text.share()?, source);
    let is_declared = |(input, _): &Row| !input.values.is_empty();
    if as_it_stands.as_ref().is_ok_and(|rows| has_answer || rows.iter().all(is_declared)) {
        return as_it_stands;
    }
    let Some(Pasted { examples, are_calls }) = examples(text).map_err(|error| error.at(source))?
    else {
        return as_it_stands;
    };
    let mut rows = Vec::new();
    for (Example { input, expected }, number) in examples.into_iter().zip(1..) {
        let place = format!("{}, example {number}", source.display());
        let place = Path::new(&place);
        if are_calls && !jury.schema.inputs.is_empty() && !jury.schema.is_text_from_statement() {
            rows.extend(literal_rows(jury, format!("{input}\nOutput: {expected}").into(), place)?);
        } else {
            let input = input.trim_end_matches('\n').to_string() + "\n";
            rows.push((jury.input(input.into(), place)?, Some(expected)));
        }
    }
    Ok(rows)
}

fn examples(text: &Blob) -> Result<Option<Pasted>> {
    if text.len() > statement::LARGEST {
        return Ok(None);
    }
    statement::pasted(&files::decode_text(text.to_vec()?))
}

fn literal_rows(jury: &Jury, text: Blob, source: &Path) -> Result<Vec<Row>> {
    let written = |value: Value| {
        jury.returns().map_or_else(|| value.printed(), |ty| jury.stored_answer(ty, &value))
    };
    let rows = jury.pasted_inputs(text, source)?.into_iter();
    Ok(rows.map(|(input, answer)| (input, answer.map(written))).collect())
}

/// The label, if the text starts with one that was probably pasted by mistake.
pub(super) fn stray_label(text: &Blob) -> Option<&'static str> {
    let start = text.slice(0, 10).ok()?;
    ["Input:", "Output:"].into_iter().find(|label| start.starts_with(label.as_bytes()))
}
