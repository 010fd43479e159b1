//! Judges an answer by comparing it with the expected one: a function's as a value, any other as text.
//!
//! Where the rules hold guesses, the answer is judged under each reading, and gets a verdict only if all agree.

use super::{Attempt, Difference, Failure, Input, Jury, prompts};
use crate::base::files::{self, Blob};
use crate::base::{
    AnyOrder, Comparison, ErrorKind, Inferred, Mode, Result, Rules, Setting, Verdict, is_sentence,
};
use crate::grade::compare;
use crate::inputs::{self, Base, Call, Type, Value};

/// An answer and the expected one.
struct Answers<'a> {
    attempt: &'a Attempt,
    input: &'a Input,
    expected: &'a Blob,
    /// What the expected text can mean, for a function.
    readings: Vec<Value>,
    returns: Option<Type>,
    /// The answer is a returned value, so the arguments after the call aren't seen.
    is_returned: bool,
}

/// How an answer fares under one reading of the rules.
struct Judgement {
    failure: Option<Failure>,
    difference: Option<Difference>,
}

impl Judgement {
    fn verdict(&self) -> Option<Verdict> {
        self.failure.as_ref().map(|failure| failure.verdict)
    }
}

impl Jury {
    pub(super) fn compare(
        &self,
        attempt: Attempt,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
    ) -> Result<Attempt> {
        let (returns, mut readings) = (self.returns(), Vec::new());
        if let Some((value, ty)) = attempt.value.as_ref().zip(returns) {
            let Some(text) = text_of(expected)? else {
                let cause = "the expected output isn't UTF-8, or is above 64 MiB; save it as UTF-8, or shorten it";
                let failure = Some(Failure::new(Verdict::Je, cause));
                return Ok(Attempt { failure, blames_expected: true, ..attempt });
            };
            readings = ty.readings(&text);
            if self.has_guessed_result && value.conform(ty).is_none() {
                readings = as_scalar_like(value, &text).map_or(readings, |value| vec![value]);
            }
            if readings.is_empty() {
                let next_step = match text.starts_with("Output:") {
                    true => "remove the label `Output:`",
                    false => "correct it, or `returns` in the settings",
                };
                let cause = format!("the expected output is no {ty}; {next_step}");
                let failure = Some(Failure::new(Verdict::Je, cause));
                return Ok(Attempt { failure, blames_expected: true, ..attempt });
            }
        }
        let is_returned = self
            .schema
            .function
            .as_ref()
            .is_some_and(|function| matches!(function.call, Call::Returns));
        let answers =
            Answers { attempt: &attempt, input, expected, readings, returns, is_returned };
        match answers.decide(rules.compare, &rules.guesses) {
            Ok(Judgement { failure, difference }) => Ok(Attempt { failure, difference, ..attempt }),
            Err(doubt) if doubt.kind == ErrorKind::Undecided => {
                let difference = answers.any_difference(rules)?;
                let start = difference
                    .as_ref()
                    .map(|difference| format!("{}; ", difference.mismatch.message));
                let failure = Failure::new(Verdict::Je, doubt.prefixed(&start.unwrap_or_default()));
                Ok(Attempt { failure: Some(failure), difference, is_undecided: true, ..attempt })
            }
            Err(error) => Err(error),
        }
    }
}

impl Answers<'_> {
    /// The judgement on which all readings of these guesses agree.
    fn decide(&self, rules: Comparison, guesses: &[Inferred<Setting>]) -> Result<Judgement> {
        let [guess, others @ ..] = guesses else { return self.judge(&rules) };
        let under = |reading: &Setting| self.decide(rules.with(*reading), others);
        guess.decide(under, |one, other| one.verdict() == other.verdict())
    }

    /// The first difference that is found under any reading of the guesses.
    fn any_difference(&self, rules: &Rules) -> Result<Option<Difference>> {
        let readings = rules.guesses.iter().flat_map(Inferred::readings);
        let mut differences =
            readings.map(|setting| self.difference(&rules.compare.with(*setting)));
        differences.find_map(Result::transpose).transpose()
    }

    fn judge(&self, rules: &Comparison) -> Result<Judgement> {
        let Some(difference) = self.difference(rules)? else {
            let cause = "the returned value is right, but the change in place can't be checked; declare `changes` in [function]";
            let is_unseen = rules.in_place && self.is_returned;
            let failure = is_unseen.then(|| Failure::new(Verdict::Je, cause));
            return Ok(Judgement { failure, difference: None });
        };
        let Attempt { value, output, has_interactors_output, .. } = self.attempt;
        let mut message = difference.mismatch.message.clone();
        if *has_interactors_output {
            message.insert_str(0, "in the interactor's output file, ");
        }
        let is_of_its_type =
            value.as_ref().zip(self.returns).is_none_or(|(value, ty)| value.conform(ty).is_some());
        let may_be_right = rules.several_answers && output.len() > 0 && is_of_its_type;
        let in_any_order = Comparison { any_order: AnyOrder::Outer, ..*rules };
        if may_be_right {
            message += "; but this problem may have several right answers, so only a checker can judge it (--checker FILE)";
        } else if value.is_some() && self.depth() > 0 && self.difference(&in_any_order)?.is_none() {
            message += " (only the order differs; --any-order would accept this)";
        }
        let verdict = if may_be_right { Verdict::Je } else { Verdict::Wa };
        let mut failure = Some(Failure::new(verdict, message));
        if rules.allow_prompts
            && value.is_none()
            && !self.attempt.is_literal
            && let Some(run) = prompts::transcript(self.input, output, self.expected, rules)?
            && let Some(plain) = failure.take_if(|failure| failure.verdict == Verdict::Wa)
        {
            failure = prompts::failure(plain, &self.attempt.prompts, &run, rules)?;
        }
        Ok(Judgement { difference: failure.is_some().then_some(difference), failure })
    }

    /// How many levels of lists a function's result has. A class's results keep their order.
    fn depth(&self) -> usize {
        self.returns.filter(|ty| ty.base != Base::Call).map_or(0, |ty| ty.depth)
    }

    fn difference(&self, rules: &Comparison) -> Result<Option<Difference>> {
        let Attempt { value, output, .. } = self.attempt;
        if let Some(value) = value {
            let is_spelled_so = |item: &Value| *value == Value::Text(item.to_string());
            if rules.digits_as_string && self.readings.iter().any(is_spelled_so) {
                return Ok(None);
            }
            let rules = compare::for_expected(self.expected, rules)?;
            return Ok(value_difference(&self.readings, value, self.depth(), &rules));
        }
        if self.attempt.is_literal && is_same_literal(self.expected, output, rules)? {
            return Ok(None);
        }
        let cut = rules.has_explanation.then(|| without_explanation(self.expected, output));
        let cut = cut.transpose()?.flatten();
        let expected = cut.as_ref().unwrap_or(self.expected);
        text_difference(expected, output, self.returns, rules)
    }
}

/// Compares two Python literals. A string may also be expected without its quotes, unless it then
/// reads as another value.
fn is_same_literal(expected: &Blob, output: &Blob, rules: &Comparison) -> Result<bool> {
    let [expected, output] = [text_of(expected)?, text_of(output)?].map(Option::unwrap_or_default);
    let is_bare = Value::starting(&expected).is_none_or(|(_, rest)| !rest.trim().is_empty())
        && !expected.starts_with(['(', '{', '[']);
    let string = Value::starting(&output).map(|(value, _)| value);
    let [wanted, given] =
        [&expected, &output].map(|text| Blob::from(inputs::python::canonical(text)));
    let rules = Comparison { mode: Mode::Tokens, any_order: AnyOrder::No, ..*rules };
    Ok(is_bare && string == Some(Value::Text(expected.trim_end_matches('\n').into()))
        || Difference::between(&wanted, &given, &rules)?.is_none())
}

/// The expected text up to the first sentence after its first line that the output doesn't have.
fn without_explanation(expected: &Blob, output: &Blob) -> Result<Option<Blob>> {
    let printed = text_of(output)?.unwrap_or_default();
    Ok(text_of(expected)?.map(|text| {
        let is_output = |(at, line): &(usize, &str)| {
            *at == 0 || !is_sentence(line) || printed.contains(line.trim())
        };
        let kept = text.split_inclusive('\n').enumerate().take_while(is_output);
        kept.map(|(_, line)| line).collect::<String>().into()
    }))
}

/// The text as a number or a bool, if the value is one. One odd expected file makes the guessed type a
/// list or a string, and that must not fail the right answer to another case.
fn as_scalar_like(value: &Value, text: &str) -> Option<Value> {
    let base = match value {
        Value::Int(_) => Base::Long,
        Value::Float(_) => Base::Float,
        Value::Bool(_) => Base::Bool,
        _ => return None,
    };
    Type { base, depth: 0 }.read_literal(text)
}

fn text_of(blob: &Blob) -> Result<Option<String>> {
    if blob.len() > inputs::LARGEST_TEXT {
        return Ok(None);
    }
    Ok(String::from_utf8(files::clean_bytes(blob.to_vec()?)?).ok())
}

fn value_difference(
    readings: &[Value],
    actual: &Value,
    depth: usize,
    rules: &Comparison,
) -> Option<Difference> {
    if rules.any_order != AnyOrder::No {
        let sorted = |value| compare::sorted_value(value, depth, rules);
        let readings: Vec<Value> = readings.iter().map(sorted).collect();
        let in_order = Comparison { any_order: AnyOrder::No, ..*rules };
        return value_difference(&readings, &sorted(actual), depth, &in_order)
            .map(Difference::after_sorting);
    }
    let mismatches = readings
        .iter()
        .map(|expected| Some((expected, compare::compare_values(expected, actual, rules)?)));
    let (expected, mismatch) = mismatches.collect::<Option<Vec<_>>>()?.into_iter().next()?;
    let rules = Comparison { mode: Mode::Exact, ..Comparison::default() };
    Some(Difference {
        expected: expected.to_string().into(),
        actual: actual.to_string().into(),
        mismatch,
        rules,
    })
}

/// Where the expected file holds a literal such as `[1, 2]`, a stdin program may print `1 2`.
fn text_difference(
    expected: &Blob,
    actual: &Blob,
    returns: Option<Type>,
    rules: &Comparison,
) -> Result<Option<Difference>> {
    // A function's flat list is one line of words.
    let is_one_line = returns.is_some_and(|ty| ty.dimensions() == 1 && ty.depth == 1)
        && rules.any_order == AnyOrder::Outer;
    let rules = &Comparison {
        any_order: if is_one_line { AnyOrder::All } else { rules.any_order },
        ..*rules
    };
    let difference = Difference::between(expected, actual, rules)?;
    let Some(ty) = returns.filter(|ty| difference.is_some() && ty.dimensions() > 0) else {
        return Ok(difference);
    };
    match text_of(expected)?.and_then(|text| ty.read_literal(&text)) {
        Some(value) => Difference::between(&value.printed().into(), actual, rules),
        None => Ok(difference),
    }
}
