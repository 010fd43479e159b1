//! The limits that a statement gives, and how it says that answers are compared.

use std::slice;

use regex_lite::Captures;

use super::examples::Example;
use super::prose::Prose;
use crate::base::text::regex;
use crate::base::units::{AllowedError, MIB, Size, Time};
use crate::base::{AnyOrder, Evidence, Inferred, Setting};
use crate::inputs::{Base, Type};

const FUNCTION_TOLERANCE: f64 = 1e-5;
const LOOSEST_TOLERANCE: f64 = 1e-2;

type Found = Option<Inferred<Setting>>;

/// The settings for a function with these result types, of which a class has several. `examples` is
/// cited as the evidence for what no sentence states.
pub(super) fn of_function(
    prose: &Prose,
    results: &[Type],
    examples: &Evidence,
) -> Vec<Inferred<Setting>> {
    let has_floats = results.iter().any(|ty| ty.base == Base::Float);
    let tolerance = has_floats.then(|| {
        let usual = || tolerance_of_unknown_kind(FUNCTION_TOLERANCE, examples.clone());
        tolerance(prose).or_else(|| unread_tolerance(prose, usual().value)).unwrap_or_else(usual)
    });
    let order = match results {
        [only] if only.depth > 0 => order_of_list(prose, only.depth),
        _ => None,
    };
    let several = match results {
        [Type { base: Base::Bool, depth: 0 }] => None,
        // If "in any order" is not about the returned list, it suggests that several answers are
        // right.
        _ if order.is_none() && results.iter().any(|ty| ty.dimensions() > 0) => {
            several_answers(prose, || other_answer(prose).or_else(|| prose.find("any_order")))
        }
        _ => several_answers(prose, || None),
    };
    [time_limit(prose), memory_limit(prose), tolerance, order, several]
        .into_iter()
        .flatten()
        .collect()
}

/// The settings for a program that reads stdin.
pub(super) fn of_program(prose: &Prose, samples: &[Example]) -> Vec<Inferred<Setting>> {
    let has_fractions = samples.iter().any(|example| regex(r"\d\.\d").is_match(&example.expected));
    let unread = || {
        unread_tolerance(prose, Setting::Tolerance(AllowedError::NONE)).filter(|_| has_fractions)
    };
    let (tolerance, order) = (tolerance(prose).or_else(unread), order_of_lines(prose, samples));
    let fixed_case = || Some(Inferred::sure(Setting::IgnoreCase(false), prose.find("fixed_case")?));
    let any_case = letter_case(prose, samples).or_else(fixed_case);
    let is_explained = tolerance.is_some() || order.is_some();
    let several = several_answers(prose, || other_answer(prose).filter(|_| !is_explained));
    let all = [time_limit(prose), memory_limit(prose), tolerance, any_case, order, several];
    all.into_iter().flatten().collect()
}

/// Whether letter case is free. If the sentence that says so names only some words of the outputs,
/// it may be about those alone, and the result is a guess.
fn letter_case(prose: &Prose, samples: &[Example]) -> Found {
    let at = prose.find("any_case")?;
    let words = |text: &str| {
        Vec::from_iter(
            text.split(|c: char| !c.is_alphabetic())
                .filter(|word| !word.is_empty())
                .map(str::to_lowercase),
        )
    };
    let named = words(&at.quote);
    let printed = Vec::from_iter(samples.iter().flat_map(|example| words(&example.expected)));
    let is_about_some = printed.iter().any(|word| named.contains(word))
        && printed
            .iter()
            .any(|word| !named.contains(word) && !["yes", "no"].contains(&word.as_str()));
    Some(Inferred::guess(Setting::IgnoreCase(true), Setting::IgnoreCase(!is_about_some), at))
}

fn time_limit(prose: &Prose) -> Found {
    let units = [("min", 60.0), ("분", 60.0), ("m", 1e-3)];
    let (seconds, at) = limit(prose, "time_limit", &units, 0.1)?;
    Some(Inferred::sure(Setting::Time(seconds.to_string().parse::<Time>().ok()?.0), at))
}

fn memory_limit(prose: &Prose) -> Found {
    let units = [("k", 1024.0 / MIB as f64), ("g", 1024.0)];
    let (mebibytes, at) = limit(prose, "memory_limit", &units, 16.0)?;
    Some(Inferred::sure(Setting::Memory(mebibytes.to_string().parse::<Size>().ok()?.0), at))
}

/// A limit in seconds or MiB. A comma or a point before three digits groups thousands if the limit
/// would otherwise be below the `least` that problems have, as in "2,000 ms". Any other is decimal.
fn limit(prose: &Prose, cue: &str, units: &[(&str, f64)], least: f64) -> Option<(f64, Evidence)> {
    let read = |sentence: &String| {
        let found = prose.wording.find(cue, slice::from_ref(sentence))?;
        let unit = units.iter().find(|(name, _)| found[2].starts_with(name));
        let parts: Vec<&str> = found[1].split([',', '.', ' ']).collect();
        let [decimal, grouped] = [parts.join("."), parts.concat()]
            .map(|number| Some(number.parse::<f64>().ok()? * unit.map_or(1.0, |pair| pair.1)));
        let may_be_grouped = parts[0] != "0" && parts[1..].iter().all(|part| part.len() == 3);
        let is_decimal = !may_be_grouped || decimal.is_some_and(|limit| limit >= least);
        if is_decimal { decimal } else { grouped }
    };
    // A label and its figure may stand on two lines, or in two rows of a table.
    let below = |pair: &[String]| {
        let cells = pair[0].split('\t').zip(pair[1].split('\t')).filter(|_| pair[0].len() < 120);
        cells.map(|(label, figure)| format!("{label} {figure:.30}")).find_map(|text| read(&text))
    };
    let figures = prose.sentences.iter().map(read).zip(prose.evidence);
    let mut figures = figures.chain(prose.sentences.windows(2).map(below).zip(prose.evidence));
    figures.find_map(|(figure, at)| Some((figure?, at.clone())))
}

fn tolerance(prose: &Prose) -> Found {
    // When a typeset 10⁻⁶ is copied, its exponent lands on the next line.
    let whole = |(at, text): (usize, &String)| match prose.sentences.get(at + 1) {
        Some(next) if text.ends_with("10") => format!("{text}{next}"),
        _ => text.clone(),
    };
    let all = prose.sentences.iter().enumerate().map(whole).zip(prose.evidence);
    let (sentences, evidence): (Vec<String>, Vec<_>) =
        all.filter(|(text, _)| prose.says("tolerance", text)).unzip();
    let bound = |found: Captures| match (found.get(1), found.get(2)) {
        (factor, Some(exponent)) => {
            let factor = factor.map_or("1", |found| found.as_str());
            format!("{factor}e-{}", exponent.as_str()).parse().ok()
        }
        _ => found.get(3)?.as_str().parse().ok(),
    };
    let first = bound(prose.wording.find("tolerance", &sentences)?)?;
    let [absolute, relative] = ["absolute_error", "relative_error"]
        .map(|kind| Some(bound(prose.wording.find(kind, &sentences)?).unwrap_or(first)));
    Some(match (AllowedError { absolute, relative }) {
        AllowedError::NONE => tolerance_of_unknown_kind(first, evidence[0].clone()),
        AllowedError { absolute: Some(_), relative: Some(_) }
            if !prose.wording.has("either_error", &sentences) =>
        {
            let readings = [(absolute, relative), (absolute, None), (None, relative)];
            let [value, others @ ..] = readings.map(|(absolute, relative)| {
                Setting::Tolerance(AllowedError { absolute, relative })
            });
            Inferred { value, others: others.into(), evidence: evidence[0].clone() }
        }
        error => Inferred::sure(Setting::Tolerance(error), evidence[0].clone()),
    })
}

/// The guess for a sentence that allows some error whose size couldn't be read. The tolerance may
/// be anything from `strictest` to the loosest.
fn unread_tolerance(prose: &Prose, strictest: Setting) -> Found {
    let loosest =
        AllowedError { absolute: Some(LOOSEST_TOLERANCE), relative: Some(LOOSEST_TOLERANCE) };
    Some(Inferred::guess(strictest, Setting::Tolerance(loosest), prose.find("some_error")?))
}

fn tolerance_of_unknown_kind(bound: f64, evidence: Evidence) -> Inferred<Setting> {
    let [either, absolute] = [Some(bound), None]
        .map(|relative| Setting::Tolerance(AllowedError { absolute: Some(bound), relative }));
    Inferred::guess(either, absolute, evidence)
}

/// The order is at least as free as `strictest`, and at most as `loosest`.
fn order(strictest: AnyOrder, loosest: AnyOrder, evidence: Evidence) -> Inferred<Setting> {
    Inferred::guess(Setting::AnyOrder(strictest), Setting::AnyOrder(loosest), evidence)
}

fn order_of_list(prose: &Prose, depth: usize) -> Found {
    let loosest = match depth {
        2.. if !prose.has("sequences") => AnyOrder::All,
        _ => AnyOrder::Outer,
    };
    let Some(at) = prose.find("any_order") else {
        // To ask for all things of a kind says nothing of their order.
        let at = prose.find("all_of_them").filter(|_| !prose.has("ordered_result"));
        let at = at.or_else(|| prose.find("free_order"))?;
        return Some(order(AnyOrder::No, loosest, at));
    };
    let has_sets = prose.has("sets")
        && !prose.has("tuples")
        && prose.find_unless("ordered_items", "any_order").is_none();
    Some(match depth {
        _ if prose.has("fixed_order") => order(AnyOrder::No, loosest, at),
        2.. if prose.has("inner_order") => order(AnyOrder::Inner, AnyOrder::Inner, at),
        2.. if has_sets => order(AnyOrder::All, AnyOrder::All, at),
        _ => order(AnyOrder::Outer, loosest, at),
    })
}

fn order_of_lines(prose: &Prose, samples: &[Example]) -> Found {
    let at = prose.find("any_order").or_else(|| prose.find("free_order"))?;
    let are_items = |Example { expected, .. }: &Example| {
        // A count in the first line must stay there.
        let is_counted = expected.lines().next().and_then(|first| first.trim().parse().ok())
            == expected.lines().count().checked_sub(1);
        // Lines with different counts of numbers are the parts of one answer.
        let mut widths = expected.lines().map(|line| line.split_whitespace().count());
        let is_even = widths.next().is_none_or(|first| widths.all(|width| width == first));
        !is_counted && (is_even || !expected.contains(|c: char| c.is_ascii_digit()))
    };
    let are_free = prose.find_unless("any_order", "exception").is_some()
        && samples.iter().all(are_items)
        && !prose.has("several_tests")
        && !prose.has("fixed_order");
    let mut guess = order(if are_free { AnyOrder::Outer } else { AnyOrder::No }, AnyOrder::All, at);
    guess.others.splice(..0, (!are_free).then_some(Setting::AnyOrder(AnyOrder::Inner)));
    Some(guess)
}

/// Whether several answers are right. That is sure if the statement says so, and a guess if there
/// is only a weaker `sign`.
fn several_answers(prose: &Prose, sign: impl Fn() -> Option<Evidence>) -> Found {
    let [several, one] = [true, false].map(Setting::SeveralAnswers);
    let stated = prose.find("several_answers").or_else(|| prose.find("random"));
    let stated = stated.or_else(|| prose.find_unless("any_accepted", "about_programs"));
    stated.map(|at| Inferred::sure(several, at)).or_else(|| {
        Some(Inferred::guess(several, one, sign().or_else(|| prose.find("free_choice"))?))
    })
}

fn other_answer(prose: &Prose) -> Option<Evidence> {
    prose.find_unless("other_answers", "about_programs")
}
