//! Decides whether a find is sure, or which guesses it depends on.
//!
//! A find needs a valid input and a wrong answer. The user's own cases, generator and validator settle
//! the first. Otherwise the input must be valid under every reading of the statement.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::find::Find;
use super::uniqueness::OneAnswer;
use crate::base::files::Blob;
use crate::base::text::regex;
use crate::base::{Doubt, Error, Inference, Premise, Reading, Result, Verdict};
use crate::grade::{Input, Jury};
use crate::inputs::{Base, Schema};
use crate::load::Problem;

/// Only so many bytes of an answer are searched for large numbers.
const LONGEST_ANSWER: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Doubts {
    /// Each doubt about new inputs, with the declaration of those that are valid under every reading.
    /// There is none if any input may be invalid.
    on_inputs: Vec<(Premise, Option<Schema>)>,
    /// The declaration of the inputs that are free of all these doubts, if there are such inputs.
    without_doubts: Option<Schema>,
    /// The most that the statement lets an answer be, and the line that says so.
    answer_bound: Option<(f64, String)>,
    pub(super) one_answer: Option<OneAnswer>,
    /// The result's type, if only a draft gives it and it is a whole number.
    drafted_result: Option<Base>,
    /// The inputs of existing cases, which are valid whatever the draft says.
    cases: Mutex<HashSet<blake3::Hash>>,
}

/// What the two answers to an input suggest: that the problem never asks it.
#[derive(Clone, Copy)]
enum OddAnswers {
    /// They differ only in that one has wrapped around at 32 bits.
    Wrapped,
    /// One is infinite and the other huge, as when a search for the best value finds none.
    NoneFound,
}

impl Reading for OddAnswers {
    fn what(&self) -> String {
        match self {
            Self::Wrapped => "the problem allows an input on which a result overflows 32 bits",
            Self::NoneFound => {
                "the input has an answer, though infinity and a huge number may both mean none"
            }
        }
        .into()
    }

    fn how_to_state(&self) -> String {
        "run `judge init --from STATEMENT`, correct `returns` and the rules in judge.toml, and remove `drafted = true`".into()
    }
}

impl Doubts {
    pub(crate) fn new(problem: &Problem, jury: &Jury, has_generator: bool) -> Self {
        let drafted = problem.interface.drafted.as_ref();
        let Some(drafted) = drafted.filter(|_| !has_generator && !jury.has_validator()) else {
            return Self::default();
        };
        let mut doubts = Self {
            without_doubts: Some(jury.schema.clone()),
            drafted_result: jury.returns().map(|ty| ty.base).filter(|base| base.is_integer()),
            ..Self::default()
        };
        for doubt in &drafted.doubts {
            let rule = match doubt {
                Doubt::NotUnderstood { .. } | Doubt::Unbounded { .. } | Doubt::Layout { .. } => {
                    None
                }
                Doubt::UniqueAnswer { .. } => {
                    doubts.one_answer = Some(OneAnswer::new());
                    None
                }
                Doubt::Power { input, assume, .. } => input.as_ref().zip(assume.as_ref()),
                // A guessed rule only keeps inputs out, so those that are left don't depend on it.
                Doubt::Guessed { .. } => continue,
                Doubt::AnswerBound { most, line, .. } => {
                    doubts.answer_bound = Some((*most, line.clone()));
                    continue;
                }
            };
            let narrowed =
                |schema: &Schema| rule.and_then(|(name, rule)| schema.assuming(name, rule));
            let Inference { what, evidence, .. } = doubt.listed();
            let premise = Premise { what, evidence, next_step: doubt.how_to_state() };
            doubts.on_inputs.push((premise, narrowed(&jury.schema)));
            doubts.without_doubts = doubts.without_doubts.as_ref().and_then(narrowed);
        }
        doubts
    }

    /// Whether no new input can give a sure find.
    pub(super) fn cover_every_input(&self) -> bool {
        !self.on_inputs.is_empty() && self.without_doubts.is_none()
    }

    pub(super) fn narrowed_schema(&self) -> Option<&Schema> {
        self.without_doubts.as_ref()
    }

    /// The declaration of the inputs that may become cases, which are those that no doubt concerns.
    pub(crate) fn sure_inputs<'a>(&'a self, declared: &'a Schema) -> Result<&'a Schema> {
        match (
            &self.without_doubts,
            self.on_inputs.iter().find(|(_, valid)| valid.is_none()).or(self.on_inputs.first()),
        ) {
            (_, None) => Ok(declared),
            (Some(narrowed), _) => Ok(narrowed),
            (None, Some((Premise { what, evidence, next_step }, _))) => Err(Error::undecided(
                format!("undecided: a new input is valid only if {what} ({evidence})"),
                next_step,
            )),
        }
    }

    /// The guess that the result's type makes, if the statement doesn't bound the answer.
    pub(super) fn guesses_32_bits(&self) -> bool {
        self.drafted_result == Some(Base::Int) && self.answer_bound.is_none()
    }

    fn cases(&self) -> MutexGuard<'_, HashSet<blake3::Hash>> {
        self.cases.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn trust(&self, input: &Input) -> Result<()> {
        self.cases().insert(blake3::hash(&input.text.to_vec()?));
        Ok(())
    }

    fn is_trusted(&self, input: &Input) -> Result<bool> {
        let hash = blake3::hash(&input.text.to_vec()?);
        Ok(self.cases().contains(&hash))
    }

    /// Says why the input is surely invalid, if the reference's answer shows that.
    pub(super) fn violation(&self, find: &Find) -> Result<Option<String>> {
        let cause = self.rules_out(&find.expected)?;
        Ok(if cause.is_some() && self.is_trusted(&find.input)? { None } else { cause })
    }

    /// Says why no valid input has this answer, if the statement bounds the answers.
    pub(crate) fn rules_out(&self, answer: &Blob) -> Result<Option<String>> {
        let Some((most, line)) = &self.answer_bound else { return Ok(None) };
        // A signed type reaches one further below zero.
        let is_beyond = |number: &String| {
            number.parse().is_ok_and(|number: f64| number > *most || number < -most - 1.0)
        };
        let breaks_it = numbers(answer)?.iter().any(is_beyond);
        Ok(breaks_it.then(|| format!("the reference's answer breaks this line: {line}")))
    }

    /// The guesses that the find depends on. It is sure if there are none.
    pub(super) fn premises(&self, find: &Find) -> Result<Vec<Premise>> {
        let mut all = Vec::new();

        if find.failure.verdict == Verdict::Ce || self.is_trusted(&find.input)? {
            return Ok(all);
        }
        for (premise, valid) in &self.on_inputs {
            let is_valid =
                valid.as_ref().is_some_and(|schema| schema.violation(&find.input.values).is_none());
            all.extend((!is_valid && !all.contains(premise)).then(|| premise.clone()));
        }
        if let (Some(base), Verdict::Wa) = (self.drafted_result, find.failure.verdict) {
            let odd =
                OddAnswers::of(base, &numbers(&find.expected)?, &numbers(&find.attempt.output)?);
            let evidence = "the two answers".into();
            all.extend(odd.map(|odd| Premise {
                what: odd.what(),
                evidence,
                next_step: odd.how_to_state(),
            }));
        }
        Ok(all)
    }
}

impl OddAnswers {
    fn of(base: Base, expected: &[String], actual: &[String]) -> Option<Self> {
        let is_wide = |all: &[String]| all.iter().any(|text| text.parse::<i32>().is_err());
        let wrapped =
            |all: &[String]| all.iter().map(|text| low_bits(text)).collect::<Option<Vec<_>>>();
        let is_wrapped = is_wide(expected) != is_wide(actual)
            && wrapped(expected).is_some_and(|value| Some(value) == wrapped(actual));
        let mean_none = |(huge, endless): (&String, &String)| {
            let [huge, endless] = [huge, endless].map(|text| text.parse().unwrap_or(0.0f64));
            endless.is_infinite() && huge * endless.signum() >= 1e9
        };
        let mut differing =
            expected.iter().zip(actual).filter(|(text, other)| text != other).peekable();
        match base == Base::Int && is_wrapped {
            true => Some(Self::Wrapped),
            false => {
                (differing.peek().is_some() && differing.all(mean_none)).then_some(Self::NoneFound)
            }
        }
    }
}

/// The numbers in an answer, as their text, since they may have any number of digits.
fn numbers(answer: &Blob) -> Result<Vec<String>> {
    let start = answer.slice(0, LONGEST_ANSWER)?;
    let (text, number) =
        (String::from_utf8_lossy(&start), regex(r"-?(\d+(\.\d+)?|[iI]nf(inity)?)"));
    Ok(number.find_iter(&text).map(|found| found.as_str().into()).collect())
}

/// What is left of a whole number in 32 bits.
fn low_bits(number: &str) -> Option<i32> {
    let (sign, digits) = number.strip_prefix('-').map_or((1, number), |digits| (-1, digits));
    digits.chars().try_fold(0i32, |low, digit| {
        Some(low.wrapping_mul(10).wrapping_add(sign * digit.to_digit(10)? as i32))
    })
}

/// The declaration without the guesses that nothing in the statement supports, if it has any.
pub(super) fn without_unsupported_guesses(problem: &Problem, schema: &Schema) -> Option<Schema> {
    let doubts = problem.interface.drafted.iter().flat_map(|drafted| &drafted.doubts);
    let tables = doubts.rev().flat_map(|doubt| match doubt {
        Doubt::Guessed { otherwise, .. } => &otherwise[..],
        _ => &[],
    });
    tables.fold(None, |wider: Option<Schema>, table| {
        let table = serde_json::from_value(table.clone()).ok();
        table.and_then(|table| wider.as_ref().unwrap_or(schema).with_rules(&table)).or(wider)
    })
}
