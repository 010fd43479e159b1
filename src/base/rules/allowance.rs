//! Allowances: the extra time and memory that some languages get on top of a problem's limits.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use super::Limits;
use crate::base::units::MIB;

/// The allowance of each language, by its name.
pub(crate) type Allowances = BTreeMap<String, Allowance>;

/// The name under which an allowance applies to every language that has none of its own.
pub(crate) const ALL_LANGUAGES: &str = "all";

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Allowance {
    /// What becomes of the time limit, in seconds.
    pub time: Option<Scaled>,
    /// What becomes of the memory limit, in MiB.
    pub memory: Option<Scaled>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table such as { times = 2, plus = 1 }")]
pub(crate) struct Scaled {
    /// The limit is multiplied by this.
    #[serde(deserialize_with = "amount")]
    pub times: f64,
    /// Then this is added.
    #[serde(deserialize_with = "amount")]
    pub plus: f64,
}

impl Default for Scaled {
    fn default() -> Self {
        Self { times: 1.0, plus: 0.0 }
    }
}

impl Scaled {
    pub(crate) const AMOUNTS: std::ops::RangeInclusive<f64> = 0.0..=1e5;

    fn of(self, limit: f64) -> f64 {
        limit * self.times + self.plus
    }
}

fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Some(f64::deserialize(deserializer)?)
        .filter(|amount| Scaled::AMOUNTS.contains(amount))
        .ok_or_else(|| de::Error::custom("`times` and `plus` are numbers from 0 to 100000"))
}

impl Allowance {
    pub(crate) fn or(self, other: Self) -> Self {
        Self { time: self.time.or(other.time), memory: self.memory.or(other.memory) }
    }

    pub(crate) fn applied_to(self, limits: Limits) -> Limits {
        let time = |scaled: Scaled| {
            Duration::from_millis(
                (scaled.of(limits.time.as_secs_f64()) * 1e3).round().max(1.0) as u64
            )
        };
        let memory =
            |scaled: Scaled| scaled.of(limits.memory as f64 / MIB as f64).max(1.0) * MIB as f64;
        Limits {
            time: self.time.map_or(limits.time, time),
            memory: self.memory.map_or(limits.memory, |scaled| memory(scaled) as u64),
            ..limits
        }
    }
}
