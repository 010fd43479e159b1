//! Expands the patterns of paths in `judge.toml`, as a shell would.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use crate::base::files::{self, Walk};
use crate::base::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A file in `[verify]`.
    Solution,
    /// A folder in `problems`.
    Problem,
}

/// The paths under `folder` that match the pattern. It is an error if none does.
pub(super) fn expand(folder: &Path, pattern: &str, kind: Kind) -> Result<Vec<PathBuf>> {
    let is_folder = kind == Kind::Problem;
    let (key, noun) = if is_folder { ("`problems`", "folder") } else { ("[verify]", "file") };
    let refuse = |cause: String| {
        Error::new(
            format!("the {key} pattern `{pattern}` {cause}"),
            "write it as in a shell, relative to the settings file",
        )
    };
    let literal = files::absolute(&folder.join(pattern));
    if literal.exists() && literal.is_dir() == is_folder {
        return Ok(vec![literal]);
    }
    let fixed = pattern
        .find(['*', '?', '[', '{'])
        .map_or(pattern.len(), |wild| pattern[..wild].rfind('/').map_or(0, |slash| slash + 1));
    let (root, rest) =
        (files::absolute(&folder.join(&pattern[..fixed])), pattern[fixed..].trim_end_matches('/'));
    let glob = GlobBuilder::new(rest).literal_separator(true).build();
    let glob =
        glob.map_err(|error| refuse(format!("is no glob: {}", error.kind())))?.compile_matcher();
    let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
    let entries = Walk::new(&root)
        .depth(depth)
        .entries()
        .filter(|entry| entry.file_type().is_dir() == is_folder);
    let mut found = Vec::from_iter(entries.map(|entry| entry.into_path()));
    found.retain(|path| path.strip_prefix(&root).is_ok_and(|inner| glob.is_match(inner)));
    if found.is_empty() {
        return Err(refuse(format!("matches no {noun}")).with_missing_path(&literal));
    }
    Ok(found)
}
