//! Colours and padding for text in the terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::base::{Earned, Verdict};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default();
pub(crate) const DIM: Style = Style::new().dimmed();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) fn of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa | Verdict::Re | Verdict::Ce => BAD.bold(),
        Verdict::Tle | Verdict::Mle | Verdict::Ole => WARN.bold(),
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        Verdict::Skip => DIM,
    }
}

pub(crate) fn of_points(Earned { points, max }: &Earned) -> Style {
    match max {
        Some(max) if points < max && f64::from(*points) == 0.0 => BAD,
        Some(max) if points < max => WARN,
        _ => GOOD,
    }
}

/// The verdict in its colour, right-aligned in four columns.
pub(crate) fn verdict(verdict: Verdict) -> String {
    paint(of(verdict), format!("{verdict:>4}"))
}

/// Pads by the width on a terminal, where a Hangul letter takes two columns.
pub(crate) fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(self::width(text))))
}

pub(crate) fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}
