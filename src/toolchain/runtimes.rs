//! The variables that make interpreters behave as on a judge's site, however they come to be started.

use std::ffi::OsString;
use std::path::PathBuf;

use tempfile::TempDir;

use super::embedded;
use crate::base::Result;
use crate::base::files;

#[derive(Debug)]
pub(super) struct Runtimes {
    pub env: Vec<(String, OsString)>,
    /// Node loads it first.
    pub script: PathBuf,
    /// Holds Node's script where there is no cache.
    _temporary: Option<TempDir>,
}

impl Runtimes {
    pub(super) fn new() -> Result<Self> {
        let script = embedded::file("blocking_output.cjs");
        let name = format!("node-{}.cjs", &blake3::hash(script.as_bytes()).to_hex()[..16]);
        let write_in = |folder: PathBuf| {
            let path = folder.join(&name);
            let is_there = std::fs::read(&path).is_ok_and(|bytes| bytes == script.as_bytes());
            if is_there {
                Ok(path)
            } else {
                files::replace(&path, |out| out.write_all(script.as_bytes())).map(|()| path)
            }
        };
        let (path, _temporary) = match files::cache_folder().map(write_in) {
            Some(Ok(path)) => (path, None),
            _ => {
                let folder = TempDir::with_prefix("judge-")?;
                (write_in(files::absolute(folder.path()))?, Some(folder))
            }
        };
        let mut options = std::env::var_os("NODE_OPTIONS").unwrap_or_default();
        let quoted = path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        options.push(format!(" --require \"{quoted}\""));
        // Python refuses to print an integer of more than 4,300 digits.
        let env =
            vec![("NODE_OPTIONS".into(), options), ("PYTHONINTMAXSTRDIGITS".into(), "0".into())];
        Ok(Self { env, script: path, _temporary })
    }
}
