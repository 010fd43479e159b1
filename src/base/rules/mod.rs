//! The rules by which a case is judged: its limits, and how its output is compared.
//!
//! `load` works them out for each case, and `grade` applies them.

mod allowance;
mod setting;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use allowance::{ALL_LANGUAGES, Allowance, Allowances, Scaled};
pub(crate) use setting::{ReadAs, Setting, is_sentence};

use super::Inferred;
use super::units::MIB;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(crate) struct Rules {
    pub limits: Limits,
    pub compare: Comparison,
    /// What is in doubt about the comparison. `compare` has the likeliest reading of each.
    pub guesses: Vec<Inferred<Setting>>,
    /// Command-line arguments for the solution.
    pub arguments: Vec<String>,
    /// Arguments for a checker or an interactor, which follow those of its protocol.
    pub checker_arguments: Vec<String>,
    /// Arguments for each validator by its name. The empty name stands for all other validators.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// The CPU time of those programs, where a problem states it.
    pub tool_time: Option<Duration>,
    pub tool_memory: Option<u64>,
    /// What the solution writes to stderr counts against its output limit.
    pub counts_stderr: bool,
    /// `PYTHONHASHSEED` for a solution or a reference, which fixes the order of its sets of strings.
    pub hash_seed: Option<u32>,
    /// Why the solution is known to fail the case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_failure: Option<String>,
    /// The memory limit of a second try with PyPy, where that has its own.
    #[serde(skip)]
    pub pypy_memory: Option<u64>,
    #[serde(skip)]
    pub given: Given,
}

/// Which settings the user or the statement has given. The site's defaults apply only to the
/// others.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Given {
    pub time: bool,
    pub mode: bool,
    /// The user has said that letter case counts.
    pub fixed_case: bool,
}

impl Rules {
    /// Whether it is sure that other answers than the expected one may be right.
    pub(crate) fn has_several_answers(&self) -> bool {
        let is_about_it = |guess: &Inferred<Setting>| {
            guess.readings().any(|setting| matches!(setting, Setting::SeveralAnswers(_)))
        };
        self.compare.several_answers && !self.guesses.iter().any(is_about_it)
    }

    /// The rules under which a reference gives expected outputs.
    pub(crate) fn with_generous_limits(&self) -> Self {
        Self { limits: self.limits.generous(), hash_seed: Some(0), ..self.clone() }
    }

    /// These rules with looser limits for a build with sanitizers, which is slower and needs more
    /// memory.
    pub(crate) fn with_room_for_checks(&self) -> Self {
        let Limits { time, memory, output } = self.limits;
        Self {
            limits: Limits { time: time * 10, memory: memory.saturating_mul(4), output },
            ..self.clone()
        }
    }

    /// The limits of checkers, interactors and validators.
    pub(crate) fn tool_limits(&self) -> Limits {
        let generous = self.limits.generous();
        Limits {
            time: self.tool_time.unwrap_or(self.limits.time.max(Duration::from_secs(5))),
            memory: self.tool_memory.unwrap_or(generous.memory),
            ..generous
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// CPU time, over all threads and child processes.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes on stdout.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(5), memory: 1024 * MIB, output: 64 * MIB }
    }
}

impl Limits {
    pub(crate) fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }

    /// The limit on the stack. It is capped because every thread reserves this much, and the kernel
    /// refuses a reservation larger than RAM.
    pub(crate) fn stack(&self) -> u64 {
        self.memory.clamp(8 * MIB, 2048 * MIB)
    }

    /// Looser limits for trusted programs, such as a reference or a generator.
    pub(crate) fn generous(&self) -> Self {
        Self {
            time: (self.time * 2).max(Duration::from_secs(10)),
            memory: self.memory.max(2048 * MIB),
            output: self.output.max(Self::default().output),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Comparison {
    pub mode: Mode,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    pub ignore_case: bool,
    /// The words YES and NO may be in any case, even if others may not.
    pub any_yes_no: bool,
    pub any_order: AnyOrder,
    /// An answer that differs may be right too, so it gets no verdict.
    pub several_answers: bool,
    /// A function must change an argument, whatever it returns.
    pub in_place: bool,
    /// A function may return the expected number as a string.
    pub digits_as_string: bool,
    /// The expected text may end in an explanation.
    pub has_explanation: bool,
    /// A program may print prompts and labels around its answer, and wait for a key at its end.
    pub allow_prompts: bool,
    /// No tolerance applies between two whole numbers. It follows from the expected text.
    pub exact_integers: bool,
    /// Has the effect that [`Self::is_verbatim`] describes, in any mode.
    pub verbatim: bool,
}

impl Comparison {
    pub(crate) fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    pub(crate) fn ignores_case_of(&self, word: &[u8]) -> bool {
        let is = |bytes: &[u8]| word.eq_ignore_ascii_case(bytes);
        self.ignore_case || self.any_yes_no && (is(b"yes") || is(b"no"))
    }

    /// Whether case files are used byte for byte, with no repair of encoding or line ends.
    pub(crate) fn is_verbatim(&self) -> bool {
        self.verbatim || self.mode == Mode::Exact
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// Ignore line-end style, trailing blanks and final blank lines
    #[default]
    Lines,
    /// Ignore all differences in white space
    Tokens,
    /// Compare bytes
    Exact,
}

/// What may come in any order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(try_from = "toml::Value")]
pub(crate) enum AnyOrder {
    #[default]
    #[value(name = "false")]
    No,
    /// The items of a result, or the lines of an output.
    #[value(name = "true")]
    Outer,
    /// What each of those holds.
    Inner,
    All,
}

impl TryFrom<toml::Value> for AnyOrder {
    type Error = &'static str;

    fn try_from(written: toml::Value) -> Result<Self, Self::Error> {
        match (written.as_bool(), written.as_str()) {
            (Some(is_any), _) => Ok(if is_any { Self::Outer } else { Self::No }),
            (_, Some("inner")) => Ok(Self::Inner),
            (_, Some("all")) => Ok(Self::All),
            _ => Err("`any_order` is true, false, \"inner\" or \"all\""),
        }
    }
}

/// The values of the key `several_answers`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) enum SeveralAnswers {
    No,
    /// A short way to write the guess that every order may be free.
    Orders,
    Any,
}

impl TryFrom<toml::Value> for SeveralAnswers {
    type Error = &'static str;

    fn try_from(written: toml::Value) -> Result<Self, Self::Error> {
        match (written.as_bool(), written.as_str()) {
            (Some(has_others), _) => Ok(if has_others { Self::Any } else { Self::No }),
            (_, Some("orders")) => Ok(Self::Orders),
            _ => Err("`several_answers` is true, false or \"orders\""),
        }
    }
}
