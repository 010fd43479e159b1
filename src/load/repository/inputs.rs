//! The files on which the result of a [`Target`] depends, as far as its settings and its code show.

use std::path::{Path, PathBuf};

use super::Target;
use super::contents::cases_under;
use crate::base::files::{self, Walk};
use crate::base::text::regex;
use crate::base::units::MIB;
use crate::base::{ProgramKind, ProgramSpec, Result};
use crate::load::{Policy, Problem, Request};

/// Matches code that may read outside its folder: a path with `..`, or a way to compute a path.
const OUTSIDE_PATH: &str =
    r#"\.\.[/\\"']|["'/]\.\.|__file__|__dirname|pardir|\bPath\b|[cC]wd|current_(?:path|dir)"#;
/// Matches imports. They are not searched for outside paths, since the judge follows them itself.
const IMPORT: &str = r#"(?m)^\s*(?:#\s*include|import|from)\b[^;\n]*|\brequire\([^)]*\)"#;

impl Target {
    /// The target for a request that is about a single problem.
    pub(crate) fn of_request(request: &Request) -> Self {
        let folder = Self::settings(request)
            .map_or_else(|_| files::absolute(Path::new(".")), |problem| problem.folder);
        Self { folder, solution: String::new(), request: Ok(request.clone()) }
    }

    fn settings(request: &Request) -> Result<Problem> {
        Ok(request.over(request.nearest(&request.start(), &Policy::Grade)?))
    }

    /// The files and folders that its settings and its imports name.
    pub(super) fn named_paths(&self) -> Result<Vec<PathBuf>> {
        let request = self.request.as_ref().map_err(Clone::clone)?;
        let problem = Self::settings(request)?;
        let mut all = Vec::from_iter(request.paths.iter().map(|path| files::absolute(path)));
        all.extend(
            problem.cases.iter().chain(&problem.file).chain(&problem.sandbox.provided).cloned(),
        );
        // Cases that lie loose in its folder don't make all else there its own.
        all.retain(|path| *path != self.folder);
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

    /// The real paths of all the files and folders that grading it may read. Returns `None` if it
    /// may read anything.
    pub(crate) fn inputs(&self) -> Option<Vec<PathBuf>> {
        let mut all = vec![self.folder.clone()];
        if let Ok(request) = &self.request {
            let problem = Self::settings(request).ok()?;
            let near_root = PathBuf::from_iter(self.folder.components().take(3));
            let leads_out = |text: &str| {
                regex(OUTSIDE_PATH).is_match(text) || text.contains(&*near_root.to_string_lossy())
            };
            let leaves = |spec: &ProgramSpec| {
                let mut code = problem.builder.files_of(spec);
                code.extend(problem.builder.code_of_project(spec));
                let texts = code
                    .iter()
                    .filter(|code| !files::is_compiled(code))
                    .flat_map(|code| files::read_text(code, 16 * MIB));
                let words =
                    if let ProgramKind::Command(words) = &spec.kind { &words[..] } else { &[] };
                texts
                    .chain(words.iter().cloned())
                    .any(|text| leads_out(&regex(IMPORT).replace_all(&text, "")))
            };
            let commands = problem.builder.specs.values().flat_map(|language| {
                language.build.iter().chain(&language.run).chain([&language.flags])
            });
            let cases = request.paths.iter().flat_map(|path| cases_under(&files::absolute(path)));
            let arguments = cases.flat_map(|case| case.extras().words().unwrap_or_default());
            if problem.programs.judging().any(leaves)
                || commands.flatten().cloned().chain(arguments).any(|word| leads_out(&word))
            {
                return None;
            }
            all.extend(self.named_paths().ok()?);
        }
        let inside = all.iter().filter(|path| path.is_dir()).flat_map(|path| {
            Walk::new(path)
                .without(|entry| entry.file_type().is_dir() && files::is_generated(entry.path()))
                .results()
        });
        // A link that leads nowhere may have lost its file just now.
        let inside: Vec<_> = inside.map(std::result::Result::ok).collect::<Option<_>>()?;
        let links = inside.iter().filter(|entry| entry.path_is_symlink()).map(|entry| entry.path());
        let all = all.iter().map(PathBuf::as_path).chain(links);
        Some(all.flat_map(Path::canonicalize).collect())
    }
}
