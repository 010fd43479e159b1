//! Copies of a program in which one source file has one small mistake. `commands/mutants` calls it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Builder;
use super::source::Source;
use crate::base::files::{Blob, TemporaryCopy};
use crate::base::{ChangedLine, ProgramKind, ProgramSpec, Result, text};
use crate::exec::Edit;

/// One change to one file.
pub(crate) struct Mutation {
    source: Arc<Source>,
    bytes: Range<usize>,
    replacement: String,
    /// The whole numbers on the changed line.
    pub numbers: Vec<i64>,
}

impl Mutation {
    pub(crate) fn changed_line(&self) -> ChangedLine {
        let (before, after) =
            (&self.source.text[..self.bytes.start], &self.source.text[self.bytes.end..]);
        let from = &self.source.text[self.bytes.clone()];
        let start = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let line = |middle: &str| {
            text::brief(format!("{start}{middle}{}", text::first_line(after)).trim(), 300)
        };
        ChangedLine {
            file: text::path(&self.source.path),
            line: 1 + before.matches('\n').count(),
            from: from.into(),
            to: self.replacement.clone(),
            before: line(from),
            after: line(&self.replacement),
        }
    }

    /// The change as a server takes it, if it is in the program's main file.
    pub(crate) fn as_edit(&self, spec: &ProgramSpec) -> Option<Edit<'_>> {
        let from = &self.source.text[self.bytes.clone()];
        let edit = Edit { offset: self.offset(), from, to: &self.replacement };
        (spec.path() == Some(&self.source.path)).then_some(edit)
    }

    /// Where it starts among the file's own bytes, in whatever encoding.
    fn offset(&self) -> usize {
        self.source.split_at(self.bytes.start + 1).0.len() - 1
    }

    fn changed_file(&self) -> Vec<u8> {
        let (before, after) =
            (&self.source.code()[..self.offset()], self.source.split_at(self.bytes.end).1);
        [before, self.replacement.as_bytes(), after].concat()
    }
}

impl Builder {
    /// All changes to a program's sources, other than those of libraries.
    pub(crate) fn mutations(&self, spec: &ProgramSpec) -> Result<Vec<Mutation>> {
        let Some(path) = spec.path() else { return Ok(Vec::new()) };
        let mut all = Vec::new();
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let is_own = |file: &PathBuf| {
            file.strip_prefix(folder)
                .is_ok_and(|inner| !inner.iter().any(|name| name == "node_modules"))
        };
        for path in self.files_of(spec).into_iter().filter(is_own) {
            let Some(outline) = self.outline_of_file(&path) else { continue };
            let (source, numbers) =
                (Arc::new(Source::read(&path)?), Vec::from_iter(outline.numbers()));
            let starts_in_ascii =
                |(bytes, _): &(Range<usize>, _)| source.text.as_bytes()[bytes.start].is_ascii();
            all.extend(outline.mutations().into_iter().filter(starts_in_ascii).map(
                |(bytes, replacement)| {
                    let start = source.text[..bytes.start].rfind('\n').unwrap_or(0);
                    let end = source.text[bytes.start..]
                        .find('\n')
                        .map_or(usize::MAX, |at| bytes.start + at);
                    let [first, last] =
                        [start, end].map(|byte| numbers.partition_point(|number| number.0 < byte));
                    let numbers = numbers[first..last].iter().map(|number| number.1).collect();
                    Mutation { source: Arc::clone(&source), bytes, replacement, numbers }
                },
            ));
        }
        Ok(all)
    }

    /// Copies the program and the files that it imports into the cache, with this change if there is
    /// one.
    pub(crate) fn copy_with(
        &self,
        spec: &ProgramSpec,
        files: &[PathBuf],
        mutation: Option<&Mutation>,
    ) -> Result<(ProgramSpec, TemporaryCopy)> {
        let path = spec.path().expect("only a source has mutations");
        let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
        let top = path.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("/"));
        let inner = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_path_buf();
        let named = BTreeMap::from_iter(files.iter().map(|file| (inner(file), file.clone())));
        let edit = |name: &Path, content: Blob| {
            Ok(mutation
                .filter(|mutation| inner(&mutation.source.path) == name)
                .map_or(content, |mutation| Blob::Memory(mutation.changed_file())))
        };
        let (root, files) = TemporaryCopy::of(&named, edit)?;
        let copy = root.join(inner(path));
        let own_files = spec.own_files.as_ref().map(|_| copy.clone());
        Ok((ProgramSpec { kind: ProgramKind::File(copy), own_files, ..spec.clone() }, files))
    }
}
