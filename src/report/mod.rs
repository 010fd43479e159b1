//! Shows a run's result, to people and to programs.

mod console;
pub(crate) mod failure;
pub(crate) mod human;
mod live;
pub(crate) mod stress;
pub(crate) mod style;

use std::io::{self, Write};

pub(crate) use console::{Console, complain, prompt, warn};
pub(crate) use live::{Live, progress_bar};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Human,
    Json,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

pub(crate) fn json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
