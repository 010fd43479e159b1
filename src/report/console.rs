//! Writes to stdout and stderr, either of which may be closed at any time.

use std::io::{self, BufWriter, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::actions::{defuse, in_actions};
use super::style::{BAD, WARN, paint};
use crate::base::text::escape_lines;
use crate::base::{Error, Result};

/// A reader that has gone, as in `judge | head`, changes neither the run nor its exit status. Any
/// other failure to write is an error.
#[derive(Default)]
pub(crate) struct Console {
    failure: OnceLock<io::Error>,
    defuses: AtomicBool,
}

impl Console {
    /// Colours are dropped where they aren't wanted.
    pub(crate) fn print(&self, text: &str) {
        let text =
            if self.defuses.load(Ordering::Relaxed) || in_actions() { &defuse(text) } else { text };
        self.record(anstream::stdout().write_all(text.as_bytes()));
    }

    /// Escapes workflow commands from here on, as is always done inside GitHub Actions.
    pub(crate) fn defuse_commands(&self) {
        self.defuses.store(true, Ordering::Relaxed);
    }

    /// Bytes pass unchanged.
    pub(crate) fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let mut out = BufWriter::new(io::stdout().lock());
        self.record(write(&mut out).and_then(|()| out.flush()));
    }

    fn record(&self, result: io::Result<()>) {
        let _ = result.map_err(|error| self.failure.set(error));
    }

    pub(crate) fn finish(&self) -> Result<()> {
        self.record(io::stdout().flush());
        match self.failure.get() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write to stdout", error))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn complain(error: impl ToString) {
    print_labelled(paint(BAD.bold(), "error:"), &error.to_string());
}

pub(crate) fn warn(message: &str) {
    print_labelled(paint(WARN.bold(), "warning:"), message);
}

fn print_labelled(label: String, message: &str) {
    let _ = writeln!(anstream::stderr(), "{label} {}", defuse(&escape_lines(message)));
}

pub(crate) fn inform(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", defuse(message));
}
