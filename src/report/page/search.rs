//! The page of `judge stress`: its counterexample, and a chart of time against the size of the
//! input.

use super::markup::{self, text};
use crate::base::text::{count, grouped};
use crate::base::units::{show_bytes, show_millis};
use crate::base::{RunTime, Status, StressFailure, StressReport, Verdict};
use crate::report::stress::{self, Remark};

/// Times below this are drawn at it, as the scale has no zero.
const LEAST_MS: f64 = 0.01;

pub(in crate::report) fn page(report: &StressReport) -> String {
    let runs = count(report.runs, "run");
    let outcome = match &report.failure {
        Some(_) if report.runs == 0 => "The solution doesn't build".into(),
        Some(found) if !found.sure => {
            format!("Undecided: a difference in doubt was found after {runs}")
        }
        Some(found) => format!("A failing input was found after {runs}: {}", found.verdict),
        None if report.interrupted => format!("Interrupted, with no failure in {runs}"),
        None => format!("No failure in {runs}, which doesn't prove the solution right"),
    };
    let facts = format!(
        "solution {} · seed {} · total {}",
        report.solution,
        report.seed,
        show_millis(report.wall_ms)
    );
    let colour = markup::colour(if report.interrupted { Status::Error } else { report.status() });
    let mut html = format!(
        "<h1 class=\"{colour}\">{}</h1>\n<p class=\"dim\">{}</p>\n",
        text(&outcome),
        text(&facts)
    );
    match &report.failure {
        Some(failure) if report.runs == 0 => {
            html += &markup::block("the compiler says", &text(&failure.message))
        }
        Some(found) => html += &(counterexample(found, report) + &chart(report)),
        None => html += &(chart(report) + "<h2>What was tried</h2>\n" + &remarks(report)),
    }
    markup::page(&outcome, &html)
}

fn counterexample(found: &StressFailure, report: &StressReport) -> String {
    let mut html =
        markup::failure(found.verdict, stress::title(found), &found.message, Some(&found.detail));
    html.extend(
        found.growth.iter().map(|growth| markup::block("time grows", &text(&growth.summary))),
    );
    let (label, save_hint) = stress::save_hint(found, report);
    format!(
        "<div class=\"failure\">{html}{}</div>\n{}",
        markup::block(label.trim_end_matches(':'), &text(&save_hint)),
        remarks(report)
    )
}

fn remarks(report: &StressReport) -> String {
    let paragraph = |Remark { is_warning, line, items }: &Remark| {
        let items: String = items.iter().map(|item| format!("<br>· {}", text(item))).collect();
        format!(
            "<p{}>{}{items}</p>\n",
            if *is_warning { " class=\"warning\"" } else { "" },
            text(line)
        )
    };
    stress::remarks(report).iter().map(paragraph).collect()
}

/// A logarithmic axis, from one power of ten to another.
struct Axis([i32; 2]);

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone) -> Self {
        let least = values.clone().fold(f64::MAX, f64::min).log10().floor() as i32;
        Self([least, (values.fold(0.0, f64::max).log10().ceil() as i32).max(least + 1)])
    }

    fn percent(&self, value: f64) -> f64 {
        let [least, most] = self.0.map(f64::from);
        100.0 * (value.log10() - least) / (most - least)
    }

    /// The powers of ten that get a label, which are few enough to fit a phone.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let [least, most] = self.0;
        (least..=most).step_by((most - least) as usize / 7 + 1).map(|power| 10f64.powi(power))
    }
}

/// The chart's coordinates are percentages, so that it fits any width and its text keeps its size.
fn chart(StressReport { times, limit_ms, .. }: &StressReport) -> String {
    if times.is_empty() {
        return String::new();
    }
    let place = |run: &RunTime| (run.bytes.max(1) as f64, run.cpu_ms.max(LEAST_MS));
    let across = Axis::around(times.iter().map(|run| place(run).0));
    let up = Axis::around(times.iter().map(|run| place(run).1).chain([*limit_ms]));
    let y = |ms: f64| format!("{:.1}%", 100.0 - up.percent(ms));
    let rule = |ms: f64, class: &str| {
        format!("<line class=\"{class}\" x2=\"100%\" y1=\"{0}\" y2=\"{0}\"/>", y(ms))
    };

    let mut svg = String::new();
    for ms in up.ticks() {
        let label =
            if ms < 1.0 { format!("{} ms", (ms * 100.0).round() / 100.0) } else { show_millis(ms) };
        svg += &format!(
            "{}<text x=\"-6\" y=\"{}\" dy=\"4\" text-anchor=\"end\">{label}</text>\n",
            rule(ms, "rule"),
            y(ms)
        );
    }
    for bytes in across.ticks() {
        let x = across.percent(bytes);
        let label = match bytes as usize {
            bytes @ ..1_000_000 => grouped(bytes),
            bytes => format!("{}M", bytes / 1_000_000),
        };
        svg += &format!(
            "<text x=\"{x:.1}%\" y=\"100%\" dy=\"18\" text-anchor=\"middle\">{label}</text>\n"
        );
    }
    svg += &rule(*limit_ms, "close");
    svg += &format!(
        "<text class=\"close\" x=\"4\" y=\"{}\" dy=\"-5\">limit {}</text>\n",
        y(*limit_ms),
        show_millis(*limit_ms)
    );
    for run in times {
        let ((bytes, ms), verdict) = (place(run), run.verdict);
        let (x, radius) = (across.percent(bytes), if verdict == Verdict::Ac { 3 } else { 6 });
        let tip = format!("{verdict}: {} on {}", show_millis(run.cpu_ms), show_bytes(run.bytes));
        svg += &format!(
            "<circle class=\"{verdict}\" cx=\"{x:.1}%\" cy=\"{}\" r=\"{radius}\"><title>{tip}</title></circle>\n",
            y(ms)
        );
    }
    format!(
        "<h2>CPU time, by the input's size in bytes</h2>\n<figure><svg role=\"img\" aria-label=\"Time against input size\">\n{svg}</svg></figure>\n\
         <p class=\"dim\">A small dot is the slowest passing run among inputs of about that size, and a large one is a failure. \
         Small inputs mostly run in a runtime that has started already, so their times leave its start out.</p>\n"
    )
}
