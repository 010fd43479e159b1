//! Gives a package's programs their constants and included files, in a copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::files::{self, Blob};
use crate::base::units::MIB;
use crate::base::{ProgramKind, ProgramSpec, Result};
use crate::load::Problem;

/// A larger file is data, and has no constants.
const LARGEST_TEXT: u64 = 256 * MIB;

impl Problem {
    /// Gives the spec of the copy, or the same spec if the package changes nothing in the program.
    pub(super) fn staged(&self, spec: &ProgramSpec, is_submission: bool) -> Result<ProgramSpec> {
        let mut spec = spec.clone();
        let (Some(package), Some(path)) = (self.package(), spec.path().map(Path::to_path_buf))
        else {
            return Ok(spec);
        };
        let additions = &package.additions;
        spec.hints.build_time = additions.build_time.filter(|_| is_submission);
        let has_included = is_submission && additions.has_included_files();
        let language = has_included.then(|| self.builder.language_of(&spec)).flatten();
        let included = language.and_then(|language| additions.included(&language));
        let own = spec.own_files.clone().unwrap_or(path.clone());
        // Among several programs in a folder, the one that has the folder's name is started.
        let name = if own.is_dir() { own.file_name() } else { own.file_stem() };
        let name = Path::new(name.unwrap_or_default());
        let listing = |top: &Path| -> BTreeMap<PathBuf, PathBuf> {
            files::files_under(top)
                .into_iter()
                .map(|(inner, path)| (name.join(inner), path))
                .collect()
        };
        let (mut all, added) = (listing(&own), included.map(listing).unwrap_or_default());
        // A solution from elsewhere doesn't know of the constants.
        let takes_constants = spec.own_files.is_some() && additions.has_constants();
        let uses_constants = |path: &PathBuf| {
            files::read(path, LARGEST_TEXT)
                .is_ok_and(|bytes| additions.with_constants(bytes.clone()) != bytes)
        };
        let is_changed = !added.is_empty() || takes_constants && all.values().any(uses_constants);
        // A program that can't be read must fail as such, and not as the included files alone.
        if all.is_empty() || !is_changed {
            return Ok(spec);
        }
        all.extend(added.clone());
        let edit = |name: &Path, content: Blob| {
            let applies =
                (takes_constants || added.contains_key(name)) && content.len() <= LARGEST_TEXT;
            Ok(if applies {
                Blob::Memory(additions.with_constants(content.to_vec()?))
            } else {
                content
            })
        };
        let top = files::cached_copy_of(&all, name, edit)?.join(name);
        let start = match path.strip_prefix(&own) {
            Ok(entry) if path != own => top.join(entry),
            _ if included.is_none() && own.is_file() => {
                top.join(own.file_name().unwrap_or_default())
            }
            _ => top.clone(),
        };
        Ok(ProgramSpec { kind: ProgramKind::File(start), own_files: Some(top), ..spec })
    }
}
