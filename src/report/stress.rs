//! The result of `judge stress`.

use super::failure;
use super::style::{BAD, DIM, GOOD, WARN, paint};
use crate::model::text::{count, escape, escape_lines, grouped};
use crate::model::units::{show_bytes, show_millis};
use crate::model::{Minimality, StressReport, Tally};

const NO_ANSWER_CHECKED: &str =
    "No answer was checked: without a reference, only crashes and passed limits are found.\n";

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
        let tried = what_was_tried(report);
        let verdict = paint(GOOD.bold(), format!("no failure in {runs}"));
        return format!(
            "{interrupted}{tried}{verdict} ({time}, seed {}), which doesn't prove the solution right\n",
            report.seed
        );
    };
    let title = match found.standing {
        Some(Minimality::Minimal) | None => "minimal input",
        Some(Minimality::Unfinished) if found.growth.is_some() => "too slow on a large input",
        Some(Minimality::Unfinished) => "smallest input so far; shrinking was cut short",
        Some(Minimality::SmallestFound) => {
            "smallest input found; shrinking needs declared inputs or a validator"
        }
        Some(Minimality::Flaky) => "flaky",
    };
    let mut text = failure::heading(found.verdict, title)
        + &escape_lines(&found.message)
        + "\n"
        + &found
            .growth
            .as_ref()
            .map_or(String::new(), |growth| failure::labelled("time grows", &growth.summary))
        + &failure::detail(&found.detail);
    if let Some(drafted) = &report.drafted {
        text += &listed(
            "The statement also says this, which wasn't understood. Check that the input keeps it:",
            &drafted.not_understood,
        );
    }
    if let Some(seed) = found.hash_seed {
        let note = format!(
            "This fails with PYTHONHASHSEED={seed}, but not with every value. Look for code that relies on the order of a set.\n"
        );
        text += &paint(WARN, note);
    }
    if !report.answers_checked {
        text += &paint(WARN, NO_ANSWER_CHECKED);
    }
    if found.standing == Some(Minimality::Flaky) {
        text += &paint(
            WARN,
            "This didn't fail every time in a fresh process. Look for randomness, uninitialised memory or a close limit.\n",
        );
    }
    text += &match &found.saved {
        Some(path) if found.was_saved_before => format!("already a case: {}\n", escape(path)),
        Some(path) if found.has_expected => format!("saved as {}\n", escape(path)),
        Some(path) => format!(
            "saved as {}, without an answer: it tests only for crashes and limits until `judge bless` gives it one\n",
            escape(path)
        ),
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

/// Nothing if there are no lines.
fn listed(heading: &str, lines: &[String]) -> String {
    let items: String = lines.iter().map(|line| format!("  {}\n", escape(line))).collect();
    if lines.is_empty() { items } else { format!("{}\n{items}", paint(WARN, heading)) }
}

/// For a search without a find: whole lines on how far it can be trusted.
fn what_was_tried(report: &StressReport) -> String {
    let Tally {
        existing,
        generated,
        mutated,
        rejected,
        dropped,
        largest_bytes,
        largest,
        unchecked,
        starved,
        ref rejected_by,
    } = report.tried;
    let mut text = format!(
        "tried {}, {generated} generated and {mutated} mutated inputs, of up to {}",
        count(existing, "existing case"),
        show_bytes(largest_bytes)
    );
    text += &if rejected > 0 {
        format!("; {} rejected {rejected} more\n", escape(rejected_by))
    } else {
        "\n".into()
    };
    if dropped > 0 {
        text += &format!(
            "{} dropped, since the reference failed or the answer didn't fit its type\n",
            count(dropped, "more input")
        );
    }
    if let Some(drafted) = &report.drafted {
        text += &listed(
            "Only inputs that keep these rules were tried, which are guessed from the examples:",
            &drafted.guessed,
        );
    }
    if let Some(slowest) = &report.slowest {
        let sizes = slowest
            .sizes
            .iter()
            .take(4)
            .map(|(name, len)| format!("{} = {}, ", escape(name), grouped(*len)));
        text += &format!(
            "slowest input: {} of the {} limit ({}{})\n",
            show_millis(slowest.cpu_ms),
            show_millis(slowest.limit_ms),
            sizes.collect::<String>(),
            show_bytes(slowest.bytes)
        );
    }
    if !report.answers_checked {
        text += &paint(WARN, NO_ANSWER_CHECKED);
    } else if unchecked > 0 {
        let answers = count(unchecked, "answer");
        text += &paint(
            WARN,
            format!(
                "{answers} went unchecked, since the reference can't finish inputs so large.\n"
            ),
        );
    }
    if starved {
        let lack = if largest == 0 { "none of the largest inputs was" } else { "few inputs were" };
        text += &paint(
            WARN,
            format!(
                "The search starved: {lack} valid. State the rule with the keys of [[input]], or pass --generator.\n"
            ),
        );
    }
    text
}
