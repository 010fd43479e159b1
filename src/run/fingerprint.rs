//! Tells the shards of one run from those of another.

use std::path::{Path, PathBuf};

use crate::config::{Rulebook, Settings};
use crate::files;
use crate::grader::Project;
use crate::model::ProgramKind;
use crate::suite::{Case, LARGEST_CASE_FILE};

/// The same on any machine that has the same cases, rules and solution.
pub(super) fn fingerprint(cases: &[Case], project: &Project) -> String {
    let mut hasher = blake3::Hasher::new();
    let content = |path: &Path| {
        let blob = files::open(path, LARGEST_CASE_FILE).ok()?;
        Some(blake3::Hasher::new().update_reader(blob.reader(0)).ok()?.finalize())
    };
    for case in cases {
        let parts = (
            &case.name,
            content(case.file()),
            case.expected_file().map(content),
            Rulebook::new(&project.settings).rules_for(&case.name),
        );
        hasher.update(format!("{parts:?}").as_bytes());
    }
    for spec in project.settings.judging_programs() {
        let is_source = |path: &&PathBuf| !files::is_compiled(path);
        let source = if let ProgramKind::File(path) = &spec.kind {
            Some(path).filter(is_source).and_then(|path| content(path))
        } else {
            None
        };
        hasher.update(format!("{}{source:?}", spec.name()).as_bytes());
    }
    let Settings { schema, style, protocol, named_files, .. } = &project.settings;
    hasher.update(format!("{schema:?}{style:?}{protocol:?}{named_files:?}").as_bytes());
    hasher.finalize().to_hex()[..32].into()
}
