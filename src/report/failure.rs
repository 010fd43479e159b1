//! One failure as text: its input, its diff and its notes.

use super::style::{self, BAD, DIM, GOOD, paint};
use crate::base::text::{escape, escape_lines};
use crate::base::{CaseResult, Detail, DiffLine, Setup, Side, Verdict};

const LABEL_WIDTH: usize = 11;

pub(crate) fn heading(verdict: Verdict, title: &str) -> String {
    paint(style::of(verdict), format!("── {verdict} {} ──", escape(title))) + "\n"
}

pub(crate) fn case(case: &CaseResult, setup: &Setup) -> String {
    let mut text = escape_lines(case.message.as_deref().unwrap_or_default()) + "\n";
    if let Some(shown) = &case.detail {
        text += &detail(shown);
    }
    if !matches!(case.verdict, Verdict::Je | Verdict::Ce) {
        text += &format!("{} {}\n", paint(DIM, "rerun:"), escape(setup.rerun(case)));
    }
    text
}

pub(crate) fn detail(detail: &Detail) -> String {
    let mut text =
        labelled("input", if detail.input.is_empty() { "(empty)" } else { &detail.input });
    text += &diff(&detail.diff);
    text.extend(detail.notes.iter().map(|note| labelled(&note.label, &note.text)));
    text
}

/// A label in the margin, and the text beside it.
pub(crate) fn labelled(label: &str, text: &str) -> String {
    let line = |(i, line): (usize, &str)| {
        let margin = if i == 0 {
            paint(DIM, style::pad(&escape(label), LABEL_WIDTH))
        } else {
            " ".repeat(LABEL_WIDTH)
        };
        format!("{margin} {}\n", escape(line))
    };
    text.split('\n').enumerate().map(line).collect()
}

pub(crate) fn diff(lines: &[DiffLine]) -> String {
    let last = lines.iter().map(|line| line.line).max().unwrap_or(0);
    let digits = if last > 1 { last.to_string().len() } else { 0 };
    let mut text = String::new();
    for line in lines {
        let [before, marked, after] = line.parts.each_ref().map(escape);
        let number =
            if digits > 0 { format!("{:>digits$} │ ", line.line) } else { String::new() };
        let (label, colour) = match line.side {
            Side::Expected => ("- expected", GOOD),
            Side::Actual => ("+ actual", BAD),
            Side::Both | Side::Cut => {
                let number = if line.side == Side::Cut { "" } else { &number };
                text +=
                    &format!("{:LABEL_WIDTH$} {}\n", "", paint(DIM, format!("{number}{before}")));
                continue;
            }
        };
        let start = paint(colour, format!("{label:LABEL_WIDTH$} {number}{before}"));
        text += &format!("{start}{}{}\n", paint(colour.invert(), &marked), paint(colour, &after));
        // Carets show the place where there is no colour.
        if line.side == Side::Actual && !(before.is_empty() && after.is_empty()) {
            let indent = LABEL_WIDTH + 1 + style::width(&number) + style::width(&before);
            text += &format!(
                "{:indent$}{}\n",
                "",
                paint(colour, "^".repeat(style::width(&marked).max(1)))
            );
        }
    }
    text
}
