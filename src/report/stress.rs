//! The result of `judge stress` in words, for the terminal and for its page.

use super::failure;
use super::style::{BAD, DIM, GOOD, WARN, paint};
use crate::base::text::{count, escape, escape_lines, grouped};
use crate::base::units::{show_bytes, show_millis};
use crate::base::{DroppedInput, Minimality, Premise, StressFailure, StressReport, Tally};

/// A line on how far the result can be trusted.
pub(super) struct Remark {
    pub is_warning: bool,
    pub line: String,
    /// A list that follows the line.
    pub items: Vec<String>,
}

fn fact(line: String) -> Remark {
    Remark { is_warning: false, line, items: Vec::new() }
}

fn warning(line: impl Into<String>) -> Remark {
    Remark { is_warning: true, ..fact(line.into()) }
}

/// `None` if there are no items.
fn listed(line: &str, items: &[String]) -> Option<Remark> {
    (!items.is_empty()).then(|| Remark { items: items.into(), ..warning(line) })
}

pub(super) fn human(report: &StressReport) -> String {
    let (runs, time, seed) = (count(report.runs, "run"), show_millis(report.wall_ms), report.seed);
    let interrupted = if report.interrupted { "interrupted\n" } else { "" };
    let shown = |Remark { is_warning, line, items }: &Remark| {
        let items: String = items.iter().map(|item| format!("  {}\n", escape(item))).collect();
        format!("{}\n{items}", if *is_warning { paint(WARN, escape(line)) } else { escape(line) })
    };
    let remarks: String = remarks(report).iter().map(shown).collect();
    let Some(found) = &report.failure else {
        let style = if report.interrupted { WARN } else { GOOD };
        let guesses = match report.drafted.as_ref().map_or(0, |summary| summary.guessed.len()) {
            0 => String::new(),
            guesses => format!(" within {}", count(guesses, "guessed rule")),
        };
        let (style, unchecked) = match report.tried.differed {
            0 => (style, String::new()),
            answers => (WARN, format!(", with {} unchecked", count(answers, "differing answer"))),
        };
        let verdict = paint(style.bold(), format!("no failure in {runs}{guesses}{unchecked}"));
        return format!(
            "{interrupted}{remarks}{verdict} ({time}, seed {seed}), which doesn't prove the solution right\n"
        );
    };
    let message = escape_lines(&found.message) + "\n";
    // A failure before any run is a failed build.
    if report.runs == 0 {
        return failure::heading(found.verdict, &report.solution) + &message;
    }
    let mut text = failure::heading(found.verdict, title(found)) + &message;
    text.extend(found.growth.iter().map(|growth| failure::labelled("time grows", &growth.summary)));
    text += &(failure::detail(&found.detail) + &remarks);
    let (label, save_hint) = save_hint(found, report);
    let shrunk = match found.input.len() as u64 {
        bytes if bytes < found.first_bytes => {
            format!(", shrunk from {} to {}", show_bytes(found.first_bytes), show_bytes(bytes))
        }
        _ => String::new(),
    };
    let failed = match found.sure {
        true => paint(BAD.bold(), format!("failed after {runs}")),
        false => paint(WARN.bold(), format!("undecided after {runs}")),
    };
    format!(
        "{text}{} {}\n\n{interrupted}{failed}{shrunk} ({time}, seed {seed})\n",
        paint(DIM, label),
        escape(save_hint)
    )
}

pub(super) fn title(found: &StressFailure) -> &'static str {
    match found.minimality {
        _ if !found.sure => "a difference in doubt",
        Some(Minimality::Minimal) | None => "minimal input",
        Some(Minimality::Unfinished) if found.growth.is_some() => "too slow on a large input",
        Some(Minimality::Unfinished) => "smallest input so far; shrinking was cut short",
        Some(Minimality::SmallestFound) => {
            "smallest input found; shrinking needs a validator, or declared inputs that leave no doubt"
        }
        Some(Minimality::Flaky) => "flaky",
    }
}

/// A label, and then where the counterexample is saved or how to save it.
pub(super) fn save_hint(found: &StressFailure, report: &StressReport) -> (&'static str, String) {
    match &found.saved {
        Some(path) if found.was_saved_before => ("already a case:", path.clone()),
        Some(path) if found.has_expected => ("saved as", path.clone()),
        Some(path) => (
            "saved as",
            format!(
                "{path}, without an answer: grading calls it JE until `judge bless` gives it one"
            ),
        ),
        None if !found.sure => (
            "not kept:",
            "--save stores only a sure find; if the input is valid, keep it with `judge add`, which for a \
             statement needs `judge init --from` first"
                .into(),
        ),
        None => ("keep it:", format!("{} --save", report.command)),
    }
}

pub(super) fn remarks(report: &StressReport) -> Vec<Remark> {
    let mut remarks = report
        .failure
        .as_ref()
        .map_or_else(|| on_what_was_tried(report), |found| on_counterexample(found, report));
    remarks
        .extend(report.tried.shortest_dropped.as_ref().map(|DroppedInput { input, cause, .. }| {
        let inputs = count(report.tried.dropped, "input");
        let line = format!(
            "{inputs} dropped as invalid, since the reference gave no valid answer. The shortest:"
        );
        Remark { items: vec![input.clone(), cause.clone()], ..warning(line) }
    }));
    let inferences = report.inferences.iter().filter(|_| report.is_verbose);
    remarks.extend(inferences.map(|inference| fact(inference.to_string())));
    if report.tried.differed > 0 && report.failure.is_none() {
        remarks.push(warning(format!("{} differed from the reference's and went unchecked, since several may be right. To check them, pass --checker FILE, which `judge init --checker [STATEMENT]` starts.", count(report.tried.differed, "answer"))));
    } else if !has_reference(report) {
        remarks.push(warning(
            "No answer was checked: without a reference, only crashes and passed limits are found.",
        ));
    }
    remarks
}

fn has_reference(report: &StressReport) -> bool {
    report.answers_checked || report.tried.differed > 0
}

fn on_counterexample(found: &StressFailure, report: &StressReport) -> Vec<Remark> {
    let shown = |Premise { what, evidence, .. }: &Premise| format!("{what} ({evidence})");
    let premises = Vec::from_iter(found.depends_on.iter().map(shown));
    let premises = listed("Check this yourself. The solution is wrong only if:", &premises);
    let mut next_steps =
        Vec::from_iter(found.depends_on.iter().map(|premise| premise.next_step.clone()));
    next_steps.dedup();
    let others = (report.tried.doubted > 0).then(|| {
        fact(format!("{} showed a difference in doubt", count(report.tried.doubted, "other input")))
    });
    let hash_seed = found.hash_seed.map(|seed| {
        warning(format!("This fails with PYTHONHASHSEED={seed}, but not with every value. Look for code that relies on the order of a set."))
    });
    let flaky = (found.minimality == Some(Minimality::Flaky)).then(|| {
        warning("This didn't fail every time in a fresh process. Look for randomness, uninitialised memory or a close limit.")
    });
    [premises, listed("To settle it:", &next_steps), others, hash_seed, flaky]
        .into_iter()
        .flatten()
        .collect()
}

fn on_what_was_tried(report: &StressReport) -> Vec<Remark> {
    let Tally { existing, generated, mutated, rejected, unchecked, .. } = report.tried;
    let mut tried = format!(
        "tried {}, {generated} generated and {mutated} mutated inputs, of up to {}",
        count(existing, "existing case"),
        show_bytes(report.tried.largest_bytes)
    );
    if rejected > 0 {
        tried += &format!("; {} rejected {rejected} more", report.tried.rejected_by);
    }
    let Tally { repeated, blank, with_checks, without_guesses, .. } = report.tried;
    if with_checks > 0 {
        tried += &format!("; {with_checks} also ran with run-time checks");
    }
    let stale = [(repeated, "repeated an earlier input"), (blank, "printed nothing")].map(
        |(seeds, what)| {
            (seeds > 0).then(|| {
                warning(format!(
                    "The generator {what} for {}, and those runs don't count.",
                    count(seeds, "seed")
                ))
            })
        },
    );
    let guessed = report.drafted.as_ref().and_then(|drafted| {
        let line = match without_guesses {
            0 => "Only inputs that keep these rules were tried, which are guessed from the examples:".into(),
            some => format!("These rules are guessed from the examples. Those that the text doesn't hint at were lifted for {}:", count(some, "input")),
        };
        listed(&line, &drafted.guessed)
    });
    let unread = report.drafted.as_ref().and_then(|drafted| {
        listed(
            "These lines of the statement weren't understood. `judge init --from` writes the rules down, for you to complete:",
            &drafted.not_understood,
        )
    });
    let slowest = report.slowest.as_ref().map(|slowest| {
        let sizes: String = slowest
            .sizes
            .iter()
            .take(4)
            .map(|(name, len)| format!("{name} = {}, ", grouped(*len)))
            .collect();
        let [time, limit] = [slowest.cpu_ms, slowest.limit_ms].map(show_millis);
        fact(format!(
            "slowest input: {time} of the {limit} limit ({sizes}{})",
            show_bytes(slowest.bytes)
        ))
    });
    let unchecked = unchecked - report.tried.differed;
    let unchecked = (has_reference(report) && unchecked > 0).then(|| {
        warning(format!(
            "{} went unchecked, since the reference can't finish inputs so large.",
            count(unchecked, "answer")
        ))
    });
    let starved = report.tried.starved.then(|| {
        let lack = if report.tried.largest == 0 { "none of the largest inputs was" } else { "few inputs were" };
        warning(format!("The search starved: {lack} valid. State the rule with the keys of [[input]], or pass --generator."))
    });
    [Some(fact(tried)), guessed, unread, slowest, unchecked, starved]
        .into_iter()
        .chain(stale)
        .flatten()
        .collect()
}
