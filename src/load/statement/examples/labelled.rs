//! LeetCode's form: `Input: nums = [2,7], target = 9`, and then `Output: [0,1]`.

use super::{Calls, Cell, Example, MOST_INPUTS, Row, unreadable};
use crate::base::{Error, Result};
use crate::inputs::Value;
use crate::load::statement::line::Line;
use crate::load::statement::wording::Wording;

/// Each "Constraints" heading causes a scan of all earlier inputs, so only this many are checked.
const MOST_HEADINGS: usize = 20;

/// Pairs each input with all that follows its output's label, up to the next label.
pub(super) fn pairs(lines: &[Line], wording: &Wording) -> Vec<Example> {
    let mut pairs: Vec<(String, Option<String>)> = Vec::new();
    let (mut is_open, mut headings) = (false, 0);
    for line in lines.iter().flat_map(|line| split_before_output(&line.text)) {
        if headings < MOST_HEADINGS && wording.is("constraints", line) {
            headings += 1;
            if pairs.iter().any(|(input, _)| is_call(input)) {
                break;
            }
        }
        let output = wording.after("output", line);
        match (wording.after("input", line), pairs.last_mut()) {
            (Some(rest), _) => {
                pairs.push((rest.into(), None));
                is_open = true;
            }
            (_, Some((_, expected @ None))) if output.is_some() => {
                *expected = output.map(Into::into)
            }
            (_, Some((input, expected))) if is_open => {
                is_open = wording.after("explanation", line).is_none();
                if is_open {
                    *expected.as_mut().unwrap_or(input) += &format!("\n{line}");
                }
            }
            _ => {}
        }
    }
    // A call without an output is kept, so that it is refused and not left out.
    let whole = |(input, expected): (String, Option<String>)| {
        Some(Example { expected: expected.or_else(|| is_call(&input).then(String::new))?, input })
    };
    pairs.into_iter().filter_map(whole).collect()
}

/// Some copies lose the line breaks of an example.
fn split_before_output(line: &str) -> Vec<&str> {
    match line.find("Output:").filter(|_| line.trim_start().starts_with("Input:")) {
        Some(at) => vec![&line[..at], &line[at..]],
        None => vec![line],
    }
}

/// The name in `name = value`, and the text from the value on.
fn named(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let rest = rest.trim_start().strip_prefix('=')?;
    name.starts_with(char::is_alphabetic).then(|| (name, rest.trim_start()))
}

pub(super) fn is_call(input: &str) -> bool {
    let input = input.trim_start();
    let is_class =
        || input.strip_prefix('[').is_some_and(|names| names.trim_start().starts_with(['"', '“']));
    named(input)
        .is_some_and(|(_, value)| value.starts_with(['[', '"']) || Value::starting(value).is_some())
        || is_class()
}

pub(super) fn calls(pairs: &[Example]) -> Result<Calls> {
    let mut calls = Calls::default();
    for (index, Example { input, expected }) in pairs.iter().enumerate() {
        let (names, mut inputs) =
            arguments(input).ok_or_else(|| unreadable(index, "input", input))?;
        let (answer, counted) = answer(expected).ok_or_else(|| {
            unreadable(index, "output", expected.trim().lines().next().unwrap_or_default())
        })?;
        if calls.rows.first().is_some_and(|first| first.inputs.len() != inputs.len()) {
            let cause = format!("example {} has other inputs than example 1", index + 1);
            return Err(Error::new(cause, "give each example the same ones"));
        }
        let positions = calls
            .names
            .iter()
            .take(MOST_INPUTS)
            .map(|name| names.iter().position(|text| text == name));
        if let Some(order) = positions
            .collect::<Option<Vec<usize>>>()
            .filter(|order| order.len() == inputs.len() && names != calls.names)
        {
            inputs = order.into_iter().map(|at| inputs[at].clone()).collect();
        }
        if calls.names.is_empty() && names.len() == inputs.len() {
            calls.names = names;
        }
        calls.counted = calls.counted.or(counted);
        calls.rows.push(Row { inputs, answer: answer.into() });
    }
    Ok(calls)
}

fn arguments(text: &str) -> Option<(Vec<String>, Vec<Cell>)> {
    let (mut names, mut values, mut rest) = (Vec::new(), Vec::new(), text.trim_end());
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;".contains(c));
        rest = rest.strip_prefix("Input:").unwrap_or(rest).trim_start();
        if rest.is_empty() || rest == "." {
            return (!values.is_empty()).then_some((names, values));
        }
        if let Some((name, value)) = named(rest) {
            names.push(name.to_string());
            rest = value;
        }
        let (value, after) = Value::starting(rest)?;
        values.push(value.into());
        rest = after;
    }
}

/// Reads an output's value, and ignores the lines after it. For `2, nums = [1,2,_]`, the value is
/// the first two items of `nums`, and that name is returned too.
fn answer(text: &str) -> Option<(Value, Option<String>)> {
    let text = text.trim_start();
    let (value, rest) = Value::starting(text.strip_prefix("Output:").unwrap_or(text).trim_start())?;
    let rest = rest.lines().next().unwrap_or_default().trim();
    if ["", "."].contains(&rest) || rest.starts_with("Expl") || rest.starts_with("//") {
        return Some((value, None));
    }
    let (name, list) = named(rest.strip_prefix(',')?.trim_start())?;
    let list = list.replace('_', "null");
    let (items, _) = Value::starting(&list)?;
    let first = items.items().get(..usize::try_from(value.as_int()?).ok()?)?;
    Some((Value::List(first.to_vec()), Some(name.into())))
}

/// The example without the prose that follows the output's value.
pub(super) fn bare(Example { input, expected }: Example) -> Example {
    let expected = expected.trim_start();
    let after = Value::starting(expected).map_or(0, |(_, rest)| rest.len());
    Example { input: input.trim().into(), expected: expected[..expected.len() - after].into() }
}
