//! Gives each build in the sandbox a compiler's cache of its own. It starts from the seed, which is a
//! cache that holds only the compiled standard library.
//!
//! A cache that all builds share would let each change the others. An empty one would cost Go many
//! seconds a build.

use std::fs;
use std::io;
use std::path::Path;

use serde::Deserialize;
use tempfile::TempDir;

use crate::base::files::Walk;

/// The seed's folder, inside the folder of the build that fills it.
pub(super) const FOLDER: &str = "compiler-cache";

/// The `compiler_cache` of a language.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompilerCache {
    /// Tells the compiler where it is.
    pub variable: String,
    /// A program whose build fills the seed.
    pub sample: String,
}

/// A new cache, with a link to each file of the seed.
pub(super) fn linked_to(seed: &Path) -> io::Result<TempDir> {
    let private = TempDir::with_prefix("judge-")?;
    for entry in Walk::new(seed).keeping_links().with_clutter().entries() {
        let place = private.path().join(entry.relative_path());
        match entry.depth() {
            _ if entry.file_type().is_dir() => fs::create_dir(place)?,
            // Files at the top are the compiler's notes on its cache. It must be able to write them, so
            // they aren't linked.
            1 => {}
            _ => std::os::unix::fs::symlink(entry.path(), place)?,
        }
    }
    Ok(private)
}
