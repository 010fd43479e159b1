//! The result of `judge stress`.

use serde::Serialize;

use super::failure;
use super::style::{BAD, DIM, GOOD, WARN, paint};
use crate::model::text::{count, escape, escape_lines};
use crate::model::units::{show_bytes, show_millis};
use crate::model::{Detail, FORMAT_VERSION, Minimality, Tally, Verdict};

#[derive(Serialize)]
pub(crate) struct StressReport {
    pub version: u32,
    pub seed: u64,
    pub runs: u64,
    pub tried: Tally,
    pub wall_ms: f64,
    pub interrupted: bool,
    pub failure: Option<StressFailure>,
}

#[derive(Serialize)]
pub(crate) struct StressFailure {
    pub verdict: Verdict,
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub message: String,
    pub standing: Minimality,
    /// The case file that holds this input, after `--save`.
    pub saved: Option<String>,
    #[serde(skip)]
    pub was_saved_before: bool,
    #[serde(skip)]
    pub first_bytes: u64,
    #[serde(skip)]
    pub detail: Detail,
}

impl StressReport {
    /// For a solution that doesn't build.
    pub(crate) fn unbuilt(seed: u64, message: String) -> Self {
        let (input, expected, actual, saved, was_saved_before, first_bytes, detail) =
            Default::default();
        let (verdict, standing) = (Verdict::Ce, Minimality::Minimal);
        let failure = Some(StressFailure {
            verdict,
            input,
            expected,
            actual,
            message,
            standing,
            saved,
            was_saved_before,
            first_bytes,
            detail,
        });
        Self {
            version: FORMAT_VERSION,
            seed,
            runs: 0,
            tried: Tally::default(),
            wall_ms: 0.0,
            interrupted: false,
            failure,
        }
    }

    /// `command` repeats the search.
    pub(crate) fn human(&self, command: &str) -> String {
        let (runs, time) = (count(self.runs, "run"), show_millis(self.wall_ms));
        let interrupted = if self.interrupted { "interrupted\n" } else { "" };
        let Some(found) = &self.failure else {
            let Tally { existing, generated, mutated, rejected, largest_bytes } = self.tried;
            let rejected = if rejected > 0 {
                format!("; the validator rejected {rejected} more")
            } else {
                String::new()
            };
            let tried = format!(
                "tried {}, {generated} generated and {mutated} mutated inputs, of up to {}{rejected}",
                count(existing, "existing case"),
                show_bytes(largest_bytes)
            );
            let verdict = paint(GOOD.bold(), format!("no failure in {runs}"));
            return format!(
                "{interrupted}{tried}\n{verdict} ({time}, seed {}), which doesn't prove the solution right\n",
                self.seed
            );
        };
        let title = match found.standing {
            Minimality::Minimal => "minimal input",
            Minimality::Unfinished => "smallest input so far; shrinking was cut short",
            Minimality::SmallestFound => {
                "smallest input found; shrinking needs declared inputs or a validator"
            }
            Minimality::Flaky => "flaky",
        };
        let mut text = failure::heading(found.verdict, title)
            + &escape_lines(&found.message)
            + "\n"
            + &failure::detail(&found.detail);
        if found.standing == Minimality::Flaky {
            text += &paint(
                WARN,
                "This didn't fail every time in a fresh process. Look for randomness, uninitialised memory or a close limit.\n",
            );
        }
        text += &match &found.saved {
            Some(path) if found.was_saved_before => format!("already a case: {}\n", escape(path)),
            Some(path) => format!("saved as {}\n", escape(path)),
            None => format!("{} {} --save\n", paint(DIM, "keep it:"), escape(command)),
        };
        let shrunk = match found.input.len() as u64 {
            bytes if bytes < found.first_bytes => {
                format!(", shrunk from {} to {}", show_bytes(found.first_bytes), show_bytes(bytes))
            }
            _ => String::new(),
        };
        format!(
            "{text}\n{interrupted}{}{shrunk} ({time}, seed {})\n",
            paint(BAD.bold(), format!("failed after {runs}")),
            self.seed
        )
    }
}
