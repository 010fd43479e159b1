//! Times, sizes and tolerances, as people write and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

pub(crate) const MIB: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub(crate) struct Time(pub Duration);

/// A number of bytes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Size(pub u64);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tolerance(pub f64);

/// A number passes if it is within either of these errors.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct AllowedError {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl AllowedError {
    pub(crate) const NONE: Self = Self { absolute: None, relative: None };
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const RANGE: std::ops::RangeInclusive<Duration> =
            Duration::from_millis(1)..=Duration::from_secs(30 * 86_400);
        let time = match text.trim().parse::<f64>() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => humantime::parse_duration(&text.trim().to_lowercase()).ok(),
        };
        time.filter(|time| RANGE.contains(time)).map(Self).ok_or_else(|| {
            format!("{text:?} is not a time from 1ms to 30 days, such as 2, 0.5, 2s or 500ms")
        })
    }
}

impl FromStr for Size {
    type Err = String;

    /// MB means MiB, as it does in problem statements.
    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let number = lower.trim_end_matches(char::is_alphabetic);
        let unit = match &lower[number.len()..] {
            "b" => 1,
            "k" | "kb" | "kib" => 1 << 10,
            "" | "m" | "mb" | "mib" => MIB,
            "g" | "gb" | "gib" => 1 << 30,
            _ => 0,
        };
        let bytes = number.trim().parse::<f64>().map(|number| number * unit as f64);
        match bytes {
            Ok(bytes) if (1.0..=(1u64 << 50) as f64).contains(&bytes) => Ok(Self(bytes as u64)),
            _ => Err(format!("{text:?} is not a size above zero, such as 256, 256MB or 1GiB")),
        }
    }
}

impl FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<f64>() {
            Ok(bound) if bound.is_finite() && bound >= 0.0 => Ok(Self(bound)),
            _ => Err(format!("{text:?} is not a tolerance of zero or more, such as 1e-6")),
        }
    }
}

impl FromStr for AllowedError {
    type Err = String;

    /// Reads `1e-6`, `absolute:1e-3`, `absolute:1e-3,relative:1e-6` or `none`.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut error = Self::NONE;
        for part in text.split(',').filter(|_| text != "none") {
            let (kind, bound) = part.split_once(':').unwrap_or(("", part));
            let bound = Some(bound.parse::<Tolerance>()?.0);
            match kind.trim() {
                "" if part == text => error = Self { absolute: bound, relative: bound },
                "absolute" => error.absolute = bound,
                "relative" => error.relative = bound,
                _ => {
                    return Err(format!(
                        "{text:?} is not a tolerance, such as 1e-6, absolute:1e-3 or relative:1e-6"
                    ));
                }
            }
        }
        Ok(error)
    }
}

impl fmt::Display for AllowedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.absolute, self.relative) {
            (None, None) => f.write_str("none"),
            (Some(absolute), None) => write!(f, "absolute:{absolute:e}"),
            (None, Some(relative)) => write!(f, "relative:{relative:e}"),
            (Some(absolute), Some(relative)) if absolute == relative => write!(f, "{absolute:e}"),
            (Some(absolute), Some(relative)) => {
                write!(f, "absolute:{absolute:e},relative:{relative:e}")
            }
        }
    }
}

/// Settings may give these as numbers or as strings.
macro_rules! deserialize_from_text {
    ($($unit:ty),*) => {$(
        impl<'de> Deserialize<'de> for $unit {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(Deserialize)]
                #[serde(untagged, expecting = "expected a number or a string")]
                enum Written {
                    Number(f64),
                    Text(String),
                }
                match Written::deserialize(deserializer)? {
                    Written::Number(number) => number.to_string().parse(),
                    Written::Text(text) => text.parse(),
                }
                .map_err(de::Error::custom)
            }
        }
    )*};
}
deserialize_from_text!(Time, Size, AllowedError);

/// Milliseconds, to the microsecond.
pub(crate) fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub(crate) fn show_millis(ms: f64) -> String {
    match ms {
        ..9.95 => format!("{} ms", rounded(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", rounded(ms / 1000.0, 2)),
    }
}

pub(crate) fn show_time(time: Duration) -> String {
    show_millis(millis(time))
}

pub(crate) fn show_bytes(bytes: u64) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..MIB => format!("{} KiB", rounded(bytes as f64 / 1024.0, 1)),
        MIB..0x4000_0000 => format!("{} MiB", rounded(bytes as f64 / MIB as f64, 1)),
        _ => format!("{} GiB", rounded(bytes as f64 / (1024 * MIB) as f64, 2)),
    }
}

fn rounded(number: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    (number * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times() {
        for (text, ms) in [
            ("2", 2000),
            ("0.5", 500),
            ("2s", 2000),
            ("1.5s", 1500),
            ("500ms", 500),
            ("1m", 60_000),
        ] {
            assert_eq!(text.parse(), Ok(Time(Duration::from_millis(ms))), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e300", "fast", "2 parsecs"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }

    #[test]
    fn tolerances() {
        for text in
            ["none", "1e-6", "absolute:1e-3", "relative:5e-1", "absolute:1e-3,relative:1e-6"]
        {
            assert_eq!(text.parse::<AllowedError>().unwrap().to_string(), text);
        }
        for text in ["", "-1", "nan", "0,5", "absolute:", "abs:1e-3"] {
            assert!(text.parse::<AllowedError>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes() {
        for (text, bytes) in
            [("256", 256 * MIB), ("256MB", 256 * MIB), ("1 GiB", 1 << 30), ("0.5k", 512)]
        {
            assert_eq!(text.parse(), Ok(Size(bytes)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e300", "12 apples", "MB", "1메가"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
