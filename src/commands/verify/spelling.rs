//! Checks that a stdin problem's input files have exactly the right white space and encoding, since
//! a contest system hands them to solutions unrepaired.

use super::inputs::abridged;
use crate::base::files::Blob;
use crate::base::{Check, Error, Result, Status, text};
use crate::grade::grader::Grader;
use crate::grade::learn_layout;
use crate::grade::pool::Pool;
use crate::inputs::{Schema, Value};
use crate::load::Tests;
use crate::load::cases::Case;

/// Returns a check only if it fails. The cases must be valid.
pub(super) fn check(grader: &Grader, cases: &[Case], pool: &mut Pool) -> Result<Option<Check>> {
    let (schema, package) = (&grader.jury.schema, grader.problem.package());
    // Polygon converts line ends itself, and its packages for Windows have CRLF.
    let is_polygon = package.is_some_and(|package| matches!(package.tests, Tests::Polygon(_)));
    if schema.function.is_some() || !schema.called.is_empty() || is_polygon {
        return Ok(None);
    }
    let mut faults_under = |schema: &Schema| -> Result<Vec<(Case, Error)>> {
        let all = pool.map(cases.len(), |turn| {
            let case = &cases[turn.index];
            Ok(fault(case, schema, grader)?.map(|error| (case.clone(), error)))
        })?;
        Ok(all.into_iter().flatten().collect())
    };
    let mut faults = faults_under(schema)?;
    // The first case shows the layout, unless that blames most of the others.
    if 2 * faults.len() > cases.len() {
        let mut other = grader.problem.interface.schema.clone();
        learn_layout(&mut other, &Vec::from_iter(faults.iter().map(|(case, _)| case.clone())));
        faults = std::cmp::min_by_key(faults, faults_under(&other)?, Vec::len);
    }
    let message = abridged(faults.iter().map(|(_, error)| error.to_string()).collect());
    Ok(faults.first().map(|(case, _)| Check {
        file: Some(text::path(case.file())),
        ..Check::new("spelling", Status::Failed, message)
    }))
}

/// The first thing in the file that a strict validator would refuse. `schema` has learnt the cases' layout.
fn fault(case: &Case, schema: &Schema, grader: &Grader) -> Result<Option<Error>> {
    if grader.rulebook.rules_for(&case.name).compare.is_verbatim() {
        return Ok(None);
    }
    let raw = case.input(true)?;
    if raw.hash()? != case.input(false)?.hash()? {
        let cause = "it has CRLF line ends or a byte-order mark, which a contest system would pass on to solutions";
        return Ok(Some(Error::new(cause, "save it as UTF-8 with LF line ends").at(case.file())));
    }
    if schema.inputs.is_empty() || schema.is_from_statement() {
        return Ok(None);
    }
    let input = grader.jury.input(raw.share()?, case.file())?;
    let (_, wanted) = schema.finish(schema.draft(&input.values));
    let found = first_difference(&raw, &wanted, &input.values)?;
    Ok(found.map(|(line, cause)| {
        Error::new(cause, "correct the file, or state its layout with `separator` and `new_line`")
            .at_line(case.file(), line)
    }))
}

fn has_empty_list(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.is_empty() || items.iter().any(has_empty_list))
}

/// A float may have other zeros at its end than the judge would write, and an empty list needs no line.
fn first_difference(raw: &Blob, wanted: &str, values: &[Value]) -> Result<Option<(usize, String)>> {
    let raw = String::from_utf8_lossy(&raw.to_vec()?).into_owned();
    let has_floats =
        values.iter().flat_map(Value::leaves).any(|value| matches!(value, Value::Float(_)));
    let lacks_empty_lines = values.iter().any(has_empty_list) && !raw.lines().any(str::is_empty);
    let is_same_word = |(text, other): (&str, &str)| {
        let is_plain = || text::regex(r"^-?(0|[1-9]\d*)(\.\d+)?$").is_match(text);
        text == other || has_floats && is_plain() && text.parse::<f64>().ok() == other.parse().ok()
    };
    let is_same_line = |text: &str, other: &str| {
        text == other
            || text.split(' ').count() == other.split(' ').count()
                && text.split(' ').zip(other.split(' ')).all(is_same_word)
    };
    let mut lines = raw.split_terminator('\n');
    let mut wanted =
        wanted.split_terminator('\n').filter(|line| !(line.is_empty() && lacks_empty_lines));
    let shown = |line: &str| format!("\"{}\"", text::brief(line, 60));
    for number in 1.. {
        let cause = match (lines.next(), wanted.next()) {
            (Some(text), Some(other)) if is_same_line(text, other) => continue,
            (Some(text), Some(other)) => {
                format!(
                    "the line is {}, where a contest system needs {}",
                    shown(text),
                    shown(other)
                )
            }
            (Some(text), None) => format!("the line {} comes after the input's end", shown(text)),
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
