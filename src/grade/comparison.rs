//! Judges an answer by comparing it with the expected one: a function's as a value, any other as text.

use super::{Attempt, Difference, Failure, Input, Jury, prompts};
use crate::base::files::Blob;
use crate::base::{AnyOrder, Comparison, Mode, Result, Rules, SeveralAnswers, Verdict};
use crate::grade::compare;
use crate::inputs::{self, Base, Type, Value};

/// An answer and the expected one.
struct Answers<'a> {
    attempt: &'a Attempt,
    input: &'a Input,
    expected: &'a Blob,
    /// What the expected text can mean, for a function.
    readings: Vec<Value>,
    returns: Option<Type>,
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
            let text = text_of(expected)?.unwrap_or_default();
            readings = ty.readings(&text);
            if self.has_guessed_result && value.conform(ty).is_none() {
                readings = as_scalar_like(value, &text).map_or(readings, |own| vec![own]);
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
        let answers = Answers { attempt: &attempt, input, expected, readings, returns };
        let (difference, warning) = answers.difference_or_warning(&rules.compare)?;
        let failure =
            difference.as_ref().map(|own| answers.failure(own, &rules.compare)).transpose()?;
        Ok(Attempt { failure, difference, warning, ..attempt })
    }
}

impl Answers<'_> {
    /// How many levels of lists a function's result has. A class's results keep their order.
    fn depth(&self) -> usize {
        self.returns.filter(|ty| ty.base != Base::Call).map_or(0, |ty| ty.depth)
    }

    fn difference(&self, rules: &Comparison) -> Result<Option<Difference>> {
        match &self.attempt.value {
            Some(value) => Ok(value_difference(&self.readings, value, self.depth(), rules)),
            None => {
                match text_difference(self.expected, &self.attempt.output, self.returns, rules)? {
                    Some(plain) if rules.allow_prompts => prompts::difference(
                        plain,
                        self.input,
                        self.expected,
                        &self.attempt.output,
                        rules,
                    ),
                    plain => Ok(plain),
                }
            }
        }
    }

    /// The warning is for an integer that passes only by the tolerance.
    fn difference_or_warning(
        &self,
        rules: &Comparison,
    ) -> Result<(Option<Difference>, Option<String>)> {
        let has_tolerance = rules.absolute_tolerance.or(rules.relative_tolerance).is_some();
        Ok(match self.difference(&Comparison { exact_integers: true, ..*rules })? {
            Some(strict) if has_tolerance => {
                let loose = self.difference(rules)?;
                let warning =
                    format!("only the tolerance lets an integer pass: {}", strict.mismatch.message);
                let warning = loose.is_none().then_some(warning);
                (loose, warning)
            }
            strict => (strict, None),
        })
    }

    fn are_equal_in(&self, any_order: AnyOrder, rules: &Comparison) -> Result<bool> {
        Ok(self.difference(&Comparison { any_order, ..*rules })?.is_none())
    }

    /// Why an answer that differs may be right all the same.
    fn doubt(&self, rules: &Comparison) -> Result<Option<&'static str>> {
        let Attempt { value, output, .. } = self.attempt;
        let is_of_its_type =
            value.as_ref().zip(self.returns).is_none_or(|(value, ty)| value.conform(ty).is_some());
        Ok(match rules.several_answers {
            _ if output.len() == 0 || !is_of_its_type => None,
            SeveralAnswers::Any => Some(
                "this problem may have several right answers, so only a checker can judge it (--checker FILE)",
            ),
            SeveralAnswers::Orders if self.are_equal_in(AnyOrder::All, rules)? => Some(
                "only the order differs, and it isn't known whether that matters (`any_order` in judge.toml says so)",
            ),
            _ => None,
        })
    }

    fn failure(&self, difference: &Difference, rules: &Comparison) -> Result<Failure> {
        let mut message = difference.mismatch.message.clone();
        if self.attempt.has_interactors_output {
            message.insert_str(0, "in the interactor's output file, ");
        }
        if let Some(doubt) = self.doubt(rules)? {
            return Ok(Failure::new(Verdict::Je, format!("{message}; but {doubt}")));
        }
        if self.attempt.value.is_some()
            && self.depth() > 0
            && self.are_equal_in(AnyOrder::Outer, rules)?
        {
            message += " (only the order differs; --any-order would accept this)";
        }
        Ok(Failure::new(Verdict::Wa, message))
    }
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
    Ok(String::from_utf8(crate::base::files::clean_bytes(blob.to_vec()?)?).ok())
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
