//! Tells the shards of one run from those of another.

use std::path::Path;

use crate::config::{Rulebook, Settings};
use crate::files;
use crate::grader::Project;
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
        let mut files: Vec<_> = project
            .builder
            .files_of(spec)
            .iter()
            .map(|path| format!("{:?}", (path.file_name(), content(path))))
            .collect();
        files.sort();
        hasher.update(format!("{}{files:?}", spec.name()).as_bytes());
    }
    let Settings { schema, style, protocol, named_files, languages, .. } = &project.settings;
    let crediting = project.settings.crediting();
    hasher.update(
        format!("{schema:?}{style:?}{protocol:?}{named_files:?}{languages:?}{crediting:?}")
            .as_bytes(),
    );
    hasher.finalize().to_hex()[..32].into()
}
