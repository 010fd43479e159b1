//! The limits that a statement gives, and how it says that answers are compared.

use std::fmt::Write;

use super::examples::Example;
use super::wording::Wording;
use crate::inputs::{Base, Type};

/// The time limit for a function. Programmers uses it, and LeetCode gives its slower languages
/// about as long.
const FUNCTION_SECONDS: f64 = 10.0;
const FUNCTION_TOLERANCE: &str = "1e-5";

/// What is compared.
#[derive(Clone, Copy)]
pub(super) enum Answers<'a> {
    Results(&'a [Type]),
    Outputs(&'a [Example]),
}

/// The tables `[limits]` and `[compare]`. `sentences` are in lower case.
pub(super) fn tables(sentences: &[String], answers: Answers, wording: &Wording) -> String {
    let is_inexact =
        matches!(answers, Answers::Outputs(_)) && tolerance(sentences, None, wording).is_some();
    let has = |cue: &str| wording.has(cue, sentences) && !(is_inexact && cue == "other_answers");
    let (results, order) = match answers {
        Answers::Results(types) => (Some(types), order_of_results(types, has)),
        Answers::Outputs(samples) => (None, order_of_outputs(samples, has)),
    };
    let compare = tolerance(sentences, results, wording)
        .into_iter()
        .chain(order.into_iter().map(Into::into))
        .collect();
    let mut text = String::new();
    for (name, keys) in
        [("limits", limits(sentences, results.is_some(), wording)), ("compare", compare)]
    {
        if !keys.is_empty() {
            let _ = writeln!(text, "\n[{name}]\n{}", keys.join("\n"));
        }
    }
    text
}

fn limits(sentences: &[String], is_function: bool, wording: &Wording) -> Vec<String> {
    // A label and its figure may stand on two lines, or in two rows of a table.
    let mut joined: Vec<String> = Vec::new();
    for pair in sentences.windows(2).filter(|pair| pair[0].len() < 120) {
        let cells = pair[0].split('\t').zip(pair[1].split('\t'));
        joined.extend(cells.map(|(label, figure)| {
            format!("{label} {}", figure.chars().take(30).collect::<String>())
        }));
    }
    let stated = |cue: &str| {
        let found = wording.find(cue, sentences).or_else(|| wording.find(cue, &joined))?;
        let number: f64 = found[1].replace(',', "").parse().ok()?;
        Some((number, found[2].to_string())).filter(|_| number > 0.0)
    };
    let seconds = stated("time_limit")
        .map(|(number, unit)| if unit.starts_with('m') { number / 1000.0 } else { number });
    let mebibytes = stated("memory_limit").map(|(number, unit)| match unit.as_bytes()[0] {
        b'k' => number / 1024.0,
        b'g' => number * 1024.0,
        _ => number,
    });
    let time = seconds
        .or(is_function.then_some(FUNCTION_SECONDS))
        .map(|seconds| format!("time = \"{seconds}s\""));
    time.into_iter().chain(mebibytes.map(|size| format!("memory = \"{size}MiB\""))).collect()
}

fn tolerance(sentences: &[String], results: Option<&[Type]>, wording: &Wording) -> Option<String> {
    // When a typeset 10⁻⁶ is copied, its exponent lands on the next line.
    let joined: Vec<String> = sentences
        .windows(2)
        .filter(|pair| pair[0].ends_with("10"))
        .map(<[String]>::concat)
        .collect();
    let stated = wording
        .find("tolerance", sentences)
        .or_else(|| wording.find("tolerance", &joined))
        .map(|found| match found.get(1) {
            Some(exponent) => format!("1e-{}", exponent.as_str()),
            None => found[2].to_string(),
        });
    let tolerance = match results.map(|types| types.iter().any(|ty| ty.base == Base::Float)) {
        Some(true) => stated.or(Some(FUNCTION_TOLERANCE.into())),
        Some(false) => None,
        None => stated,
    };
    tolerance.map(|tolerance| format!("tolerance = {tolerance}"))
}

const ANY_ORDER: &str = "any_order = true";
const UNKNOWN_ORDER: &str = "several_answers = \"orders\"";
const SEVERAL_ANSWERS: &str = "several_answers = true";

/// Returns the keys of `[compare]` for a function's result. A class has several `results`, whose
/// order always matters.
fn order_of_results(results: &[Type], has: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let (depth, base) =
        if let [only] = results { (only.depth, only.base) } else { (0, Base::Call) };
    let has_parts = results.iter().any(|ty| ty.dimensions() > 0);
    let mut keys = match depth {
        1.. if has("any_order") && has("fixed_order") => vec![UNKNOWN_ORDER],
        2.. if has("any_order") && has("inner_order") => vec!["any_order = \"inner\""],
        2.. if has("any_order") && has("sets") && !has("tuples") => vec!["any_order = \"all\""],
        2.. if has("any_order") && !has("sequences") => vec![ANY_ORDER, UNKNOWN_ORDER],
        1.. if has("any_order") => vec![ANY_ORDER],
        2.. if has("all_of_them") && has("sequences") && !has("some_order") => vec![ANY_ORDER],
        // Words that are all asked for have no order of their own. Numbers may answer queries in turn.
        1.. if has("all_of_them") && !has("some_order") => {
            vec![if (depth, base) == (1, Base::String) { ANY_ORDER } else { UNKNOWN_ORDER }]
        }
        _ => Vec::new(),
    };
    let is_yes_or_no = (depth, base) == (0, Base::Bool);
    let has_others = has("several_answers")
        || has("random")
        || keys.is_empty() && has_parts && (has("other_answers") || has("any_order"));
    if has_others && !is_yes_or_no {
        keys.retain(|key| *key != UNKNOWN_ORDER);
        keys.push(SEVERAL_ANSWERS);
    }
    keys
}

fn order_of_outputs(samples: &[Example], has: impl Fn(&str) -> bool) -> Vec<&'static str> {
    // A count in the first line must stay there.
    let is_counted = |Example { expected, .. }: &Example| {
        expected.lines().next().and_then(|first| first.trim().parse().ok())
            == expected.lines().count().checked_sub(1)
    };
    // Lines can be sorted only if each is one item. Lines with different counts of numbers are an answer's parts.
    let has_even_lines = |Example { expected, .. }: &Example| {
        let mut widths = expected.lines().map(|line| line.split_whitespace().count());
        widths.next().is_none_or(|first| widths.all(|width| width == first))
            || !expected.contains(|c: char| c.is_ascii_digit())
    };
    let are_lines_items = samples.iter().all(|own| has_even_lines(own) && !is_counted(own))
        && !has("several_tests")
        && !has("fixed_order");
    let keys = [
        ("ignore_case = true", has("any_case")),
        (ANY_ORDER, has("any_order") && are_lines_items),
        (UNKNOWN_ORDER, has("any_order") && !has("several_answers")),
        (SEVERAL_ANSWERS, has("several_answers") || !has("any_order") && has("other_answers")),
    ];
    keys.into_iter().filter(|(_, applies)| *applies).map(|(key, _)| key).collect()
}
