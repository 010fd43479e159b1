//! Runs one program on one input, and judges its answer.

use super::{
    Attempt, Difference, Failure, Input, Invocation, Problem, Start, is_no_answer, verdict,
};
use crate::compare;
use crate::exec::{Capture, Finished, Role, Runner};
use crate::files::Blob;
use crate::model::{AnyOrder, Comparison, Mode, Result, Rules, Verdict};
use crate::program::Program;
use crate::schema::{self, Base, Type, Value};

impl Problem {
    pub(crate) fn returns(&self) -> Option<Type> {
        self.schema.function.as_ref().map(|function| function.returns)
    }

    /// Where a program decides, a case needs no expected file.
    pub(crate) fn has_own_judge(&self) -> bool {
        !self.checkers.is_empty() || self.interactor.is_some()
    }

    pub(crate) fn grade(
        &self,
        program: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        start: Start,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let attempt = self.attempt(program, input, expected, rules, start, runner)?;
        let attempt = self.assess(attempt, input, expected, rules, runner)?;
        if matches!(attempt.verdict(), Verdict::Wa | Verdict::Re) && runner.is_out_of_space() {
            return Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into());
        }
        Ok(attempt)
    }

    /// Runs a solution, in whichever way it is called.
    pub(super) fn attempt(
        &self,
        program: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        start: Start,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let invocation = Invocation {
            hash_seed: rules.hash_seed,
            ..Invocation::new(input, &rules.arguments, rules.limits)
        };
        let mut attempt = match &self.interactor {
            Some(interactor) => {
                return self.interact(interactor, program, input, expected, rules, runner);
            }
            None if self.named_files.are_used() && !program.calling.is_function => {
                self.attempt_with_files(program, &invocation, runner)?
            }
            None if start == Start::Warm => {
                self.quick_attempt(program, &invocation, start, runner)?
            }
            None => self.fresh_attempt(program, &invocation, Some(expected), runner)?,
        };
        let is_silent = attempt.output.len() == 0 && !program.calling.is_function;
        if is_silent && (!attempt.is_identical || program.role == Role::Reference) {
            attempt.stray_output = Self::stray_output(runner);
        }
        Ok(attempt)
    }

    /// `likely` is the output that it will probably give.
    pub(super) fn fresh_attempt(
        &self,
        program: &Program,
        invocation: &Invocation,
        likely: Option<&Blob>,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let Invocation { input, limits, .. } = *invocation;
        let job = invocation.with_files(program.job(limits))?.with_hash_seed(invocation.hash_seed);
        if program.calling.is_function {
            return self.call(program, job, input, runner);
        }
        let mut stdout = Capture::new(limits.output, likely);
        let Finished { outcome, stderr, .. } =
            runner.run(&job.with(&invocation.arguments), &input.text, &mut stdout)?;
        let failure = verdict::of_run(&outcome, &limits, &stderr);
        let is_identical = stdout.is_as_likely();
        Ok(Attempt {
            outcome,
            output: stdout.finish()?,
            stderr,
            failure,
            is_identical,
            ..Attempt::default()
        })
    }

    /// Judges the answer of an attempt that ended well.
    pub(crate) fn assess(
        &self,
        attempt: Attempt,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut Runner,
    ) -> Result<Attempt> {
        let mut attempt = match &self.interactor {
            _ if is_no_answer(expected) => return Ok(attempt.unchecked(&rules.limits)),
            _ if attempt.failure.is_some() => return Ok(attempt),
            _ if !self.checkers.is_empty() => {
                self.check(attempt, input, expected, rules, runner)?
            }
            Some(_) if !attempt.has_interactors_output || is_blank(expected)? => attempt,
            _ if attempt.is_identical => attempt,
            _ => self.compare(attempt, expected, rules)?,
        };
        attempt.failure = attempt
            .failure
            .map(|failure| verdict::of_wrong_answer(failure, &rules.limits, &attempt.stderr));
        Ok(attempt)
    }

    fn compare(&self, mut attempt: Attempt, expected: &Blob, rules: &Rules) -> Result<Attempt> {
        let readings = match attempt.value.as_ref().and(self.returns()) {
            Some(ty) => ty.readings(&text_of(expected)?.unwrap_or_default()),
            None => Vec::new(),
        };
        let depth = self.returns().filter(|ty| ty.base != Base::Call).map_or(0, |ty| ty.depth);
        let differ = |rules: &Comparison| match &attempt.value {
            Some(value) => Ok(value_difference(&readings, value, depth, rules)),
            None => text_difference(expected, &attempt.output, self.returns(), rules),
        };
        if let Some(ty) = self.returns().filter(|_| attempt.value.is_some() && readings.is_empty())
        {
            let cause =
                format!("the expected output is no {ty}; correct it, or `returns` in the settings");
            return Ok(Attempt { failure: Some(Failure::new(Verdict::Je, cause)), ..attempt });
        }
        let has_tolerance =
            rules.compare.absolute_tolerance.or(rules.compare.relative_tolerance).is_some();
        let strict = differ(&Comparison { exact_integers: true, ..rules.compare })?;
        let (difference, warning) = match strict {
            Some(strict) if has_tolerance => {
                let loose = differ(&rules.compare)?;
                let warning =
                    format!("only the tolerance lets an integer pass: {}", strict.mismatch.message);
                let warning = loose.is_none().then_some(warning);
                (loose, warning)
            }
            strict => (strict, None),
        };
        let is_of_its_type = attempt
            .value
            .as_ref()
            .zip(self.returns())
            .is_none_or(|(value, ty)| value.conform(ty).is_some());
        let doubt = match rules.compare {
            _ if difference.is_none() || attempt.output.len() == 0 || !is_of_its_type => None,
            Comparison { several_answers: true, .. } => Some(
                "this problem may have several right answers, so only a checker can judge it (--checker FILE)",
            ),
            Comparison { unknown_order: true, .. }
                if differ(&Comparison { any_order: AnyOrder::All, ..rules.compare })?.is_none() =>
            {
                Some(
                    "only the order differs, and it isn't known whether that matters (`any_order` in judge.toml says so)",
                )
            }
            _ => None,
        };
        let in_any_order = Comparison { any_order: AnyOrder::Outer, ..rules.compare };
        let is_shuffled = difference.is_some()
            && attempt.value.is_some()
            && depth > 0
            && differ(&in_any_order)?.is_none();
        let remark = if is_shuffled {
            " (only the order differs; --any-order would accept this)"
        } else {
            ""
        };
        let source =
            if attempt.has_interactors_output { "in the interactor's output file, " } else { "" };
        attempt.failure = difference.as_ref().map(|difference| {
            let message = format!("{source}{}", difference.mismatch.message);
            match doubt {
                Some(doubt) => Failure::new(Verdict::Je, format!("{message}; but {doubt}")),
                None => Failure::new(Verdict::Wa, message + remark),
            }
        });
        Ok(Attempt { difference, warning, ..attempt })
    }
}

fn is_blank(text: &Blob) -> Result<bool> {
    let tokens = Comparison { mode: Mode::Tokens, ..Comparison::default() };
    Ok(Difference::between(text, &Blob::default(), &tokens)?.is_none())
}

fn text_of(blob: &Blob) -> Result<Option<String>> {
    if blob.len() > schema::LARGEST_TEXT {
        return Ok(None);
    }
    Ok(String::from_utf8(crate::files::clean_bytes(blob.to_vec()?)?).ok())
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
