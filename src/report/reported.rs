//! What a report is about, and the formats that differ for each kind of it.

use std::io::{self, Write};

use super::{Verbosity, human, json, page, problems, stress, verification};
use crate::base::{Error, Graded, Run, Runs, Status, StressReport, Verification};

#[derive(Clone, Copy)]
pub(crate) enum Reported<'a> {
    Run(&'a Run),
    Problems(&'a Runs),
    Verification(&'a Verification),
    Search(&'a StressReport),
}

impl<'a> From<&'a Graded> for Reported<'a> {
    fn from(graded: &'a Graded) -> Self {
        match graded {
            Graded::One(run) => Self::Run(run),
            Graded::Many(runs) => Self::Problems(runs),
        }
    }
}

impl Reported<'_> {
    /// The status from which the command's exit status comes.
    pub(crate) fn status(self) -> Status {
        match self {
            Self::Run(run) => run.status(),
            Self::Problems(runs) => runs.status(),
            Self::Verification(verification) => verification.status(),
            Self::Search(report) => report.status(),
        }
    }

    /// The failed run that is reported instead, once an error has made the exit status 2. A run
    /// keeps its cases.
    pub(super) fn failed(self, error: &Error) -> Run {
        match self {
            Self::Run(run) => {
                Run { error: run.error.clone().or(Some(error.to_string())), ..run.clone() }
            }
            _ => Run::failed(error),
        }
    }

    /// What follows the rows that a run prints as it goes.
    pub(super) fn human(self, verbosity: Verbosity) -> String {
        match self {
            Self::Run(run) => human::ending(run, verbosity),
            Self::Problems(runs) => problems::ending(runs, verbosity),
            Self::Verification(verification) => verification::human(verification, verbosity),
            Self::Search(report) => stress::human(report),
        }
    }

    pub(super) fn json(self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Run(run) => json(run, out),
            Self::Problems(runs) => json(runs, out),
            Self::Verification(verification) => {
                json(&verification::Document::of(verification), out)
            }
            Self::Search(report) => json(report, out),
        }
    }

    pub(super) fn html(self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Run(run) => page::run::write(run, out),
            Self::Problems(runs) => out.write_all(page::problems::page(runs).as_bytes()),
            Self::Verification(verification) => {
                out.write_all(page::verification::page(verification).as_bytes())
            }
            Self::Search(report) => out.write_all(page::search::page(report).as_bytes()),
        }
    }
}
