//! The variables that make interpreters behave as on a judge's site, however they come to be started.

use std::ffi::OsString;
use std::path::PathBuf;

use super::embedded;
use crate::base::files::{self, Bucket, Entry};
use crate::base::{Result, digest};

const SCRIPT: &str = "blocking_output.cjs";

#[derive(Debug)]
pub(super) struct Runtimes {
    pub env: Vec<(String, OsString)>,
    /// Node loads it first.
    pub script: PathBuf,
    _entry: Entry,
}

impl Runtimes {
    pub(super) fn new() -> Result<Self> {
        let text = embedded::file(SCRIPT);
        let _entry = Bucket::RUNTIMES.find_or_fill(&digest(&text), |_| Ok(()))?;
        let script = _entry.folder.join(SCRIPT);
        if !std::fs::read(&script).is_ok_and(|bytes| bytes == text.as_bytes()) {
            files::replace(&script, |out| out.write_all(text.as_bytes()))?;
        }
        let mut options = std::env::var_os("NODE_OPTIONS").unwrap_or_default();
        let quoted = script.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        options.push(format!(" --require \"{quoted}\""));
        // Python refuses to print an integer of more than 4,300 digits.
        let env =
            vec![("NODE_OPTIONS".into(), options), ("PYTHONINTMAXSTRDIGITS".into(), "0".into())];
        Ok(Self { env, script, _entry })
    }
}
