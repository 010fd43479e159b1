//! stdout and stderr, which may be closed at any time.

use std::io::{self, BufWriter, Write};

use super::actions::{defuse, in_actions};
use super::style::{BAD, WARN, paint};
use crate::model::text::escape_lines;
use crate::model::{Error, Result};

/// A reader that has gone, as in `judge | head`, changes neither the run nor its exit status. Any
/// other failure to write is an error.
#[derive(Default)]
pub(crate) struct Console {
    failure: Option<io::Error>,
    defuses: bool,
}

impl Console {
    /// Colours are dropped where they aren't wanted.
    pub(crate) fn print(&mut self, text: &str) {
        let text = if self.defuses || in_actions() { &defuse(text) } else { text };
        self.record(anstream::stdout().write_all(text.as_bytes()));
    }

    /// From here on, GitHub's runner takes nothing that is printed for a command. So it is inside Actions anyway.
    pub(crate) fn defuse_commands(&mut self) {
        self.defuses = true;
    }

    /// Bytes pass unchanged.
    pub(crate) fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let mut out = BufWriter::new(io::stdout().lock());
        self.record(write(&mut out).and_then(|()| out.flush()));
    }

    fn record(&mut self, result: io::Result<()>) {
        self.failure = self.failure.take().or(result.err());
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.record(io::stdout().flush());
        match self.failure {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write to stdout", &error))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn complain(error: impl ToString) {
    let _ = writeln!(
        anstream::stderr(),
        "{} {}",
        paint(BAD.bold(), "error:"),
        defuse(&escape_lines(&error.to_string()))
    );
}

pub(crate) fn warn(message: &str) {
    let _ = writeln!(
        anstream::stderr(),
        "{} {}",
        paint(WARN.bold(), "warning:"),
        defuse(&escape_lines(message))
    );
}

pub(crate) fn prompt(message: &str) {
    let _ = writeln!(anstream::stderr(), "{message}");
}
