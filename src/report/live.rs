//! What shows while work is under way: a run's rows on stdout, and its progress on stderr.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::human::{self, Listing};
use super::{Console, Verbosity, inform, problems, warn};
use crate::base::Event;
use crate::base::text::escape;

pub(crate) struct Live<'a> {
    console: &'a Console,
    verbosity: Verbosity,
    /// False where stdout is quiet, or holds a format for programs.
    prints_rows: bool,
    /// True where there is no terminal for a progress bar.
    logs_steps: bool,
    shown: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    /// Dropping the bar clears it from the terminal.
    bar: Option<ProgressBar>,
    listing: Option<Listing>,
    failed: usize,
}

impl<'a> Live<'a> {
    pub(crate) fn new(console: &'a Console, verbosity: Verbosity, is_for_people: bool) -> Self {
        let prints_rows = is_for_people && verbosity != Verbosity::Quiet;
        let logs_steps = verbosity != Verbosity::Quiet && ProgressDrawTarget::stderr().is_hidden();
        Self { console, verbosity, prints_rows, logs_steps, shown: Mutex::default() }
    }

    pub(crate) fn hear(&self, event: Event) {
        let shown = &mut *self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Warning(message) => shown.above_bar(|| warn(message)),
            Event::Note(_) if self.verbosity == Verbosity::Quiet => {}
            Event::Note(message) => shown.above_bar(|| inform(&escape(message))),
            Event::Started(_) | Event::Listing(_) | Event::Problem(..) if !self.prints_rows => {}
            Event::Problem(problem, among) => {
                let row = problems::row(problem, among, self.verbosity);
                if !row.is_empty() {
                    shown.above_bar(|| self.console.print(&row));
                }
            }
            Event::Started(setup) => shown.above_bar(|| self.console.print(&human::header(setup))),
            Event::Listing(names) => {
                shown.listing = Some(Listing::new(names.iter().copied(), self.verbosity))
            }
            Event::Step(what) | Event::Milestone(what) if self.logs_steps => inform(&escape(what)),
            Event::Milestone(_) => {}
            Event::Activity(what) | Event::Step(what) => {
                shown.bar = shown
                    .bar
                    .take()
                    .filter(|bar| bar.length().is_none())
                    .or_else(|| self.bar(None));
                shown.bar.iter().for_each(|bar| bar.set_message(escape(what)));
            }
            Event::Counting(cases) => {
                (shown.bar, shown.failed) = (None, 0);
                shown.bar = self.bar(Some(cases));
            }
            Event::Progress(verdict) => {
                let Some(bar) = &shown.bar else { return };
                if verdict.is_failure() {
                    shown.failed += 1;
                    bar.set_message(format!("{} failed", shown.failed));
                }
                bar.inc(1);
            }
            Event::Case(case) => {
                let rows = shown.listing.as_mut().map(|listing| listing.add(case));
                if let Some(rows) = rows.filter(|rows| !rows.is_empty()) {
                    shown.above_bar(|| self.console.print(&rows));
                }
            }
            Event::Idle => {
                shown.bar = None;
                if let Some(mut listing) = shown.listing.take() {
                    self.console.print(&listing.finish());
                }
            }
        }
    }

    /// `None` unless stderr is a terminal. A bar without a length is a spinner.
    fn bar(&self, length: Option<usize>) -> Option<ProgressBar> {
        let target = ProgressDrawTarget::stderr();
        if self.verbosity == Verbosity::Quiet || target.is_hidden() {
            return None;
        }
        let template = if length.is_some() {
            "{bar:30} {pos}/{len} {wide_msg}"
        } else {
            "{spinner} {wide_msg}"
        };
        let bar = ProgressBar::with_draw_target(length.map(|length| length as u64), target);
        let bar = bar
            .with_style(ProgressStyle::with_template(template).ok()?)
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Some(bar)
    }
}

impl Shown {
    fn above_bar(&self, print: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
