//! One key of `[limits]` or `[compare]` with its value, which the user states or the judge infers.

use std::mem::discriminant;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{AnyOrder, Comparison, Mode, Rules};
use crate::base::units::{AllowedError, MIB, show_bytes, show_time};
use crate::base::{Inferred, Reading};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Setting {
    #[serde(skip_deserializing)]
    Time(Duration),
    #[serde(skip_deserializing)]
    Memory(u64),
    Mode(Mode),
    Tolerance(#[cfg_attr(test, schemars(with = "crate::base::units::Tolerance"))] AllowedError),
    IgnoreCase(bool),
    AnyOrder(AnyOrder),
    SeveralAnswers(bool),
    ReadAs(ReadAs),
}

/// What an expected answer stands for. The readings come in pairs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ReadAs {
    /// Only what the function returns counts
    Returned,
    /// The function must change its argument
    InPlace,
    /// Digits without quotes are a number
    Number,
    /// Digits without quotes are a string
    String,
    /// A sentence after the first line is part of the output
    Output,
    /// Such a sentence starts an explanation
    Explanation,
}

impl ReadAs {
    fn opposite(self) -> Self {
        match self {
            Self::Returned => Self::InPlace,
            Self::InPlace => Self::Returned,
            Self::Number => Self::String,
            Self::String => Self::Number,
            Self::Output => Self::Explanation,
            Self::Explanation => Self::Output,
        }
    }
}

/// Whether a line reads as prose, and so may start an explanation.
pub(crate) fn is_sentence(line: &str) -> bool {
    let words = line.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
    let line = line.trim_end();
    words >= 8
        || words >= 3 && line.ends_with(['.', ':'])
        || line.ends_with(['。', '．'])
        || words >= 2 && line.ends_with("다.")
        || line.contains('=') && line.ends_with('.')
}

impl Setting {
    /// Whether the two answer the same question, so that stating one settles a guess at the other.
    pub(crate) fn settles(self, other: Self) -> bool {
        match (self, other) {
            (Self::ReadAs(reading), Self::ReadAs(other)) => {
                reading == other || reading == other.opposite()
            }
            _ => discriminant(&self) == discriminant(&other),
        }
    }

    /// The key in `judge.toml`, and the value as a flag takes it.
    pub(crate) fn spelling(self) -> (&'static str, String) {
        match self {
            Self::Time(time) => ("time", format!("{}s", time.as_secs_f64())),
            Self::Memory(bytes) => ("memory", format!("{}MiB", bytes as f64 / MIB as f64)),
            Self::Mode(mode) => ("mode", value_name(mode)),
            Self::Tolerance(error) => ("tolerance", error.to_string()),
            Self::IgnoreCase(ignores) => ("ignore_case", ignores.to_string()),
            Self::AnyOrder(order) => ("any_order", value_name(order)),
            Self::SeveralAnswers(has_others) => ("several_answers", has_others.to_string()),
            Self::ReadAs(reading) => ("read_as", value_name(reading)),
        }
    }

    /// The flag that states it, as one word.
    pub(crate) fn flag(self) -> String {
        let (key, value) = self.spelling();
        let name = match self {
            Self::Mode(_) => "--compare".into(),
            _ if self.is_limit() => format!("--{key}-limit"),
            _ => format!("--{}", key.replace('_', "-")),
        };
        if value == "true" { name } else { format!("{name}={value}") }
    }

    pub(crate) fn is_limit(self) -> bool {
        matches!(self, Self::Time(_) | Self::Memory(_))
    }
}

fn value_name(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

impl Reading for Setting {
    fn what(&self) -> String {
        match *self {
            Self::Time(time) => return format!("a time limit of {}", show_time(time)),
            Self::Memory(bytes) => return format!("a memory limit of {}", show_bytes(bytes)),
            Self::Mode(Mode::Lines) => "that spaces and line breaks count",
            Self::Mode(Mode::Tokens) => "that only the words count",
            Self::Mode(Mode::Exact) => "that every byte counts",
            Self::Tolerance(AllowedError::NONE) => "no tolerance",
            Self::Tolerance(error) => return format!("a tolerance of {error}"),
            Self::IgnoreCase(true) => "any letter case",
            Self::IgnoreCase(false) => "a fixed letter case",
            Self::AnyOrder(AnyOrder::No) => "a fixed order",
            Self::AnyOrder(AnyOrder::Outer) => "any order",
            Self::AnyOrder(AnyOrder::Inner) => "any order inside each item",
            Self::AnyOrder(AnyOrder::All) => "any order at every level",
            Self::SeveralAnswers(true) => "several right answers",
            Self::SeveralAnswers(false) => "one right answer",
            Self::ReadAs(ReadAs::Returned) => "that only the returned value counts",
            Self::ReadAs(ReadAs::InPlace) => "that an argument must be changed in place",
            Self::ReadAs(ReadAs::Number) => "that the answer is a number",
            Self::ReadAs(ReadAs::String) => "that the answer is a string of digits",
            Self::ReadAs(ReadAs::Output) => "that the sentence is output",
            Self::ReadAs(ReadAs::Explanation) => "that the sentence is an explanation",
        }
        .into()
    }

    fn how_to_state(&self) -> String {
        match self {
            Self::SeveralAnswers(true) => "pass --checker FILE".into(),
            _ => format!("pass {}", self.flag()),
        }
    }
}

impl Comparison {
    pub(crate) fn with(mut self, setting: Setting) -> Self {
        match setting {
            Setting::Time(_) | Setting::Memory(_) => {}
            Setting::Mode(mode) => self.mode = mode,
            Setting::Tolerance(AllowedError { absolute, relative }) => {
                (self.absolute_tolerance, self.relative_tolerance) = (absolute, relative);
            }
            Setting::IgnoreCase(ignores) => self.ignore_case = ignores,
            Setting::AnyOrder(order) => self.any_order = order,
            Setting::SeveralAnswers(has_others) => self.several_answers = has_others,
            Setting::ReadAs(reading @ (ReadAs::Returned | ReadAs::InPlace)) => {
                self.in_place = reading == ReadAs::InPlace;
            }
            Setting::ReadAs(reading @ (ReadAs::Number | ReadAs::String)) => {
                self.digits_as_string = reading == ReadAs::String;
            }
            Setting::ReadAs(reading) => self.has_explanation = reading == ReadAs::Explanation,
        }
        self
    }
}

impl Rules {
    /// Applies the setting, and drops the guess that it settles.
    pub(crate) fn state(&mut self, setting: Setting) {
        self.guesses.retain(|guess| !setting.settles(guess.value));
        self.given.time |= matches!(setting, Setting::Time(_));
        self.given.mode |= matches!(setting, Setting::Mode(_));
        if let Setting::IgnoreCase(ignores) = setting {
            self.given.fixed_case = !ignores;
            self.compare.any_yes_no &= ignores;
        }
        match setting {
            Setting::Time(time) => self.limits.time = time,
            Setting::Memory(bytes) => self.limits.memory = bytes,
            _ => self.compare = self.compare.with(setting),
        }
    }

    /// Applies the likeliest reading, and keeps the others if it is a guess.
    pub(crate) fn infer(&mut self, inferred: &Inferred<Setting>) {
        self.state(inferred.value);
        self.guesses.extend((!inferred.is_sure()).then(|| inferred.clone()));
    }
}
