//! Checks that a stdin problem's input files are as a contest system needs them, which hands them on unrepaired.

use crate::base::files::Blob;
use crate::base::{Error, Result, text};
use crate::grade::Input;
use crate::grade::grader::Grader;
use crate::inputs::{Schema, Value};
use crate::load::Tests;
use crate::load::cases::Case;

/// Polygon converts line ends itself, and its packages for Windows have CRLF.
pub(super) fn matters(grader: &Grader) -> bool {
    let (schema, package) = (&grader.jury.schema, grader.problem.package());
    let is_polygon = package.is_some_and(|own| matches!(own.tests, Tests::Polygon(_)));
    schema.function.is_none() && schema.called.is_empty() && !is_polygon
}

/// The first thing in the file that a strict validator would refuse. `schema` has learnt the cases' layout.
pub(super) fn fault(case: &Case, input: &Input, schema: &Schema) -> Result<Option<Error>> {
    let raw = case.input(true)?;
    if raw.hash()? != case.input(false)?.hash()? {
        let cause = "it has CRLF line ends or a byte-order mark, which a contest system would pass on to solutions";
        return Ok(Some(Error::new(cause, "save it as UTF-8 with LF line ends").at(case.file())));
    }
    if input.values.is_empty() || schema.is_drafted() {
        return Ok(None);
    }
    let (_, wanted) = schema.finish(schema.draft(&input.values));
    let has_floats =
        input.values.iter().flat_map(Value::leaves).any(|own| matches!(own, Value::Float(_)));
    let found = first_difference(&raw, &wanted, has_floats)?;
    Ok(found.map(|(line, cause)| {
        Error::new(cause, "correct the file, or state its layout with `separator` and `new_line`")
            .at_line(case.file(), line)
    }))
}

/// A float may have other zeros at its end than the judge would write.
fn first_difference(raw: &Blob, wanted: &str, has_floats: bool) -> Result<Option<(usize, String)>> {
    let raw = String::from_utf8_lossy(&raw.to_vec()?).into_owned();
    let is_same_word = |(own, other): (&str, &str)| {
        let is_plain = || text::regex(r"^-?(0|[1-9]\d*)(\.\d+)?$").is_match(own);
        own == other || has_floats && is_plain() && own.parse::<f64>().ok() == other.parse().ok()
    };
    let is_same_line = |own: &str, other: &str| {
        own == other
            || own.split(' ').count() == other.split(' ').count()
                && own.split(' ').zip(other.split(' ')).all(is_same_word)
    };
    let (mut lines, mut wanted) = (raw.split_terminator('\n'), wanted.split_terminator('\n'));
    let shown = |line: &str| format!("{:?}", text::brief(line, 60));
    for number in 1.. {
        let cause = match (lines.next(), wanted.next()) {
            (Some(own), Some(other)) if is_same_line(own, other) => continue,
            (Some(own), Some(other)) => {
                format!("the line is {}, where a contest system needs {}", shown(own), shown(other))
            }
            (Some(own), None) => format!("the line {} comes after the input's end", shown(own)),
            (None, Some(other)) => format!("the line {} is missing", shown(other)),
            (None, None) if raw.ends_with('\n') || raw.is_empty() => break,
            (None, None) => {
                return Ok(Some((number - 1, "the last line has no line break".into())));
            }
        };
        return Ok(Some((number, cause)));
    }
    Ok(None)
}
