//! The files on which the result of a [`Target`] depends, as far as its settings and its code show.

use std::path::{Path, PathBuf};

use super::Target;
use crate::base::files::{self, Walk};
use crate::base::text::regex;
use crate::base::units::MIB;
use crate::base::{ProgramKind, ProgramSpec, Result};
use crate::load::{Policy, Problem, Request};

/// A path that leaves the program's folder.
const WAY_OUT: &str = r#"\.\.[/\\"']|["'/]\.\.|__file__|__dirname|\bpardir\b|\.parents?\b\s*[/\[]"#;
/// The judge follows these by itself.
const IMPORT: &str = r#"(?m)^\s*(?:#\s*include|import|from)\b.*|\brequire\([^)]*\)"#;

impl Target {
    /// For a problem that was named alone.
    pub(crate) fn of_request(request: &Request) -> Self {
        let folder = Self::settings(request)
            .map_or_else(|_| files::absolute(Path::new(".")), |own| own.folder);
        Self { folder, solution: String::new(), request: Ok(request.clone()) }
    }

    fn settings(request: &Request) -> Result<Problem> {
        let start = files::absolute(request.paths.first().map_or(Path::new("."), |own| own));
        Ok(request.flags.clone().over(request.nearest(&start, &Policy::Grade)?))
    }

    /// The files and folders that its settings and its imports name.
    pub(super) fn named_paths(&self) -> Result<Vec<PathBuf>> {
        let request = self.request.as_ref().map_err(Clone::clone)?;
        let problem = Self::settings(request)?;
        let mut all = Vec::from_iter(request.paths.iter().map(|own| files::absolute(own)));
        all.extend(
            problem.cases.iter().chain(&problem.file).chain(&problem.sandbox.provided).cloned(),
        );
        for spec in problem.programs.solution.iter().chain(problem.programs.private()) {
            all.extend(problem.builder.files_of(spec));
            all.extend(
                spec.path()
                    .map(PathBuf::from)
                    .into_iter()
                    .chain(problem.builder.project_folder(spec)),
            );
        }
        Ok(all)
    }

    /// The real paths of all the files and folders that it may read. `None` if that may be any.
    pub(crate) fn inputs(&self) -> Option<Vec<PathBuf>> {
        let mut all = vec![self.folder.clone()];
        if let Ok(request) = &self.request {
            let problem = Self::settings(request).ok()?;
            let leaves = |spec: &ProgramSpec| {
                let mut code = problem.builder.files_of(spec);
                code.extend(problem.builder.code_of_project(spec));
                let texts = code
                    .iter()
                    .filter(|own| !files::is_compiled(own))
                    .flat_map(|own| files::read_text(own, 16 * MIB));
                let words =
                    if let ProgramKind::Command(words) = &spec.kind { &words[..] } else { &[] };
                texts
                    .chain(words.iter().cloned())
                    .any(|text| regex(WAY_OUT).is_match(&regex(IMPORT).replace_all(&text, "")))
            };
            let commands = problem
                .builder
                .specs
                .values()
                .flat_map(|own| own.build.iter().chain(&own.run).chain([&own.flags]));
            if problem.programs.judging().any(leaves)
                || commands.flatten().any(|word| regex(WAY_OUT).is_match(word))
            {
                return None;
            }
            all.extend(self.named_paths().ok()?);
        }
        let inside = all.iter().filter(|own| own.is_dir()).flat_map(|own| {
            Walk::new(own)
                .without(|entry| entry.file_type().is_dir() && files::is_generated(entry.path()))
                .entries()
        });
        let links = Vec::from_iter(
            inside.filter(|entry| entry.path_is_symlink()).map(|entry| entry.into_path()),
        );
        Some(all.iter().chain(&links).flat_map(|own| own.canonicalize()).collect())
    }
}
