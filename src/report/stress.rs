//! The result of `judge stress`.

use super::failure;
use super::style::{BAD, DIM, GOOD, WARN, paint};
use crate::model::text::{count, escape, escape_lines};
use crate::model::units::{show_bytes, show_millis};
use crate::model::{Minimality, StressReport, Tally};

/// `command` repeats the search. A failure before any run is a failed build.
pub(crate) fn human(report: &StressReport, solution: &str, command: &str) -> String {
    if let Some(unbuilt) = report.failure.as_ref().filter(|_| report.runs == 0) {
        return format!(
            "{}{}\n",
            failure::heading(unbuilt.verdict, solution),
            escape_lines(&unbuilt.message)
        );
    }
    let (runs, time) = (count(report.runs, "run"), show_millis(report.wall_ms));
    let interrupted = if report.interrupted { "interrupted\n" } else { "" };
    let Some(found) = &report.failure else {
        let Tally { existing, generated, mutated, rejected, largest_bytes } = report.tried;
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
            report.seed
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
        report.seed
    )
}
