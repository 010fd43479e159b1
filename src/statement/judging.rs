//! The limits that a statement gives, and how it says that answers are compared.

use std::fmt::Write;

use super::wording::Wording;
use crate::schema::{Base, Type};

/// Programmers stops a test then, and LeetCode gives its slower languages about as long.
const FUNCTION_SECONDS: f64 = 10.0;
const FUNCTION_TOLERANCE: &str = "1e-5";

/// The tables `[limits]` and `[compare]`. `results` are the types of a function's answers, and
/// `sentences` are in lower case.
pub(super) fn tables(sentences: &[String], results: Option<&[Type]>, wording: &Wording) -> String {
    let mut text = String::new();
    for (name, keys) in [
        ("limits", limits(sentences, results.is_some(), wording)),
        ("compare", compare(sentences, results, wording)),
    ] {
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
        let (_, found) = wording.find(cue, sentences).or_else(|| wording.find(cue, &joined))?;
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

fn compare(sentences: &[String], results: Option<&[Type]>, wording: &Wording) -> Vec<String> {
    let has = |cue: &str| wording.has(cue, sentences);
    let mut keys = Vec::new();
    let stated = wording.find("tolerance", sentences).map(|(_, found)| format!("1e-{}", &found[1]));
    let has_floats = results.map(|types| types.iter().any(|ty| ty.base == Base::Float));
    let tolerance = match has_floats {
        Some(true) => stated.or(Some(FUNCTION_TOLERANCE.into())),
        Some(false) => None,
        None => stated,
    };
    keys.extend(tolerance.map(|tolerance| format!("tolerance = {tolerance}")));
    if results.is_none() && has("any_case") {
        keys.push("ignore_case = true".into());
    }
    let depth = match results {
        Some([only]) => only.depth,
        // The results of a class's calls have their order.
        Some(_) => 0,
        None => 1,
    };
    let is_text = results.is_some_and(|types| types.iter().any(|ty| ty.dimensions() > 0));
    // Who asks for all of something, and names no order, takes any.
    let is_unordered =
        has("any_order") || results.is_some() && has("all_of_them") && !has("some_order");
    let order = match is_unordered {
        true if depth > 1 && has("inner_order") => Some("\"inner\""),
        true if depth > 1 && has("sets") => Some("\"all\""),
        true if depth > 0 => Some("true"),
        _ => None,
    };
    keys.extend(order.map(|order| format!("any_order = {order}")));
    let is_yes_or_no = matches!(results, Some([Type { base: Base::Bool, depth: 0 }]));
    let is_reordered = order.is_none() && is_text && has("any_order");
    let has_others = has("several_answers")
        || has("random")
        || order.is_none() && (is_text || results.is_none()) && has("other_answers");
    if !is_yes_or_no && (has_others || is_reordered) {
        keys.push("several_answers = true".into());
    }
    keys
}
