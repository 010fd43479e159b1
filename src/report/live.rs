//! What shows while a run is under way: its rows, and a progress bar on a terminal.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::Console;
use super::human::Listing;
use crate::model::Event;

pub(crate) struct Live<'a> {
    console: &'a mut Console,
    listing: Listing,
    bar: ProgressBar,
    failed: usize,
}

/// Draws on stderr, and only if that is a terminal. Without a length it is a spinner.
pub(crate) fn progress_bar(length: Option<usize>, is_wanted: bool) -> ProgressBar {
    let target =
        if is_wanted { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
    let template =
        if length.is_some() { "{bar:30} {pos}/{len} {wide_msg}" } else { "{spinner} {wide_msg}" };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::with_draw_target(length.map(|length| length as u64), target);
    let bar = bar.with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(100));
    }
    bar
}

impl<'a> Live<'a> {
    pub(crate) fn new(console: &'a mut Console, listing: Listing, bar: ProgressBar) -> Self {
        Self { console, listing, bar, failed: 0 }
    }

    pub(crate) fn hear(&mut self, event: Event) {
        match event {
            Event::Progress(verdict) => {
                if verdict.is_failure() {
                    self.failed += 1;
                    self.bar.set_message(format!("{} failed", self.failed));
                }
                self.bar.inc(1);
            }
            Event::Case(case) => {
                let rows = self.listing.add(case);
                if !rows.is_empty() {
                    self.bar.suspend(|| self.console.print(&rows));
                }
            }
        }
    }

    pub(crate) fn finish(mut self) {
        self.bar.finish_and_clear();
        self.console.print(&self.listing.finish());
    }
}
