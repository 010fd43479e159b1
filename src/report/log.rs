//! `-vv`: writes the commands, cache decisions and inferences that the other modules log to stderr.

use std::io::Write;

use log::{LevelFilter, Log, Metadata, Record};

use crate::base::text;

struct Stderr;

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let line = format!("debug: {}\n", text::escape(record.args().to_string()));
            let _ = std::io::stderr().write_all(line.as_bytes());
        }
    }

    fn flush(&self) {}
}

pub(crate) fn start_log() {
    let _ = log::set_logger(&Stderr);
    log::set_max_level(LevelFilter::Debug);
}
