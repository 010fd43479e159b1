//! Copies a solution's own files to where nothing else lies, for the sandbox or for a class.
//!
//! Landlock opens a folder with all that is in it, and a solution's folder may hold cases or other people's
//! work. The copy is named by its contents, so its build is found again too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Grader;
use crate::base::files;
use crate::base::{Confinement, Error, ProgramKind, ProgramSpec, Result, text};
use crate::load::cases::Case;
use crate::toolchain;

/// Maps each path in the copy to the original file.
type Listing = BTreeMap<PathBuf, PathBuf>;

impl Grader<'_> {
    pub(crate) fn is_confining(&self) -> bool {
        self.secrets.is_some()
    }

    /// The real paths of what no solution may read: the cases, the problem's programs and these others.
    pub(super) fn list_secrets(&self, others: &[PathBuf]) -> Arc<[PathBuf]> {
        let problem = self.problem;
        let case_files = || self.cases.iter().flat_map(Case::paths);
        let mut places: Vec<&Path> = case_files().filter_map(Path::parent).collect();
        places.dedup();
        places.extend(case_files().filter(|path| path.is_symlink()));
        places.extend(problem.programs.private().filter_map(ProgramSpec::path));
        let of_judge = [files::cache_folder(), Some(std::env::temp_dir())];
        places.extend(of_judge.iter().flatten().chain(others).map(PathBuf::as_path));
        places.into_iter().flat_map(Path::canonicalize).collect()
    }

    /// Makes the copy, and returns its spec. Each pair has a way in which messages may name the
    /// copy's folder, and the name that the user should see instead.
    pub(super) fn own_copy(
        &self,
        spec: &ProgramSpec,
    ) -> Result<(ProgramSpec, Vec<(String, String)>)> {
        // The copy mirrors what lies below `base`, and the program runs among the files of `home`.
        let (home, own) = match (spec.own_files.as_deref().or(spec.path()), &spec.kind) {
            (Some(folder), _) if folder.is_dir() => (folder, self.files_of_folder(folder, spec)?),
            (Some(file), _) => (file.parent().unwrap_or(file), self.files_of_source(file, spec)?),
            _ => (spec.folder.as_path(), self.files_of_command(spec)),
        };
        let base = if spec.path().is_some() { home.parent() } else { home.ancestors().last() };
        let base = base.unwrap_or(home);
        let inner = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_path_buf();
        let mut listing: Listing = own.iter().map(|path| (inner(path), path.clone())).collect();
        for (name, provided) in self.provided()? {
            let namesakes = listing.iter_mut().filter(|(path, _)| path.ends_with(&name));
            let replaced = namesakes.map(|(_, path)| path.clone_from(&provided)).count();
            // A source that was in the copy twice would be linked twice.
            if replaced == 0 || !self.problem.builder.is_source(&name) {
                listing.insert(inner(home).join(name), provided);
            }
        }
        let root = files::cached_copy_of(&listing, &inner(home), |_, content| Ok(content))?;

        let (moved, own_home) = (|path: &Path| root.join(inner(path)), root.join(inner(home)));
        let mut copy = ProgramSpec { own_files: Some(own_home.clone()), ..spec.clone() };
        let mut readable = self.problem.sandbox.readable.clone();
        readable.push(root.clone());
        match &mut copy.kind {
            ProgramKind::File(path) => *path = moved(path),
            ProgramKind::Command(words) => {
                for word in words {
                    let path = files::absolute(&home.join(&word));
                    if own.contains(&path) {
                        *word = moved(&path).to_string_lossy().into();
                    }
                }
                // A script may name them by their whole paths.
                readable.extend(own.iter().cloned());
                copy.folder.clone_from(&own_home);
            }
        }
        copy.confinement = self.secrets.clone().map(|secrets| Confinement { readable, secrets });

        let shown = if spec.hints.is_submission { String::new() } else { text::path(home) };
        let start = if ["", "."].contains(&&*shown) { String::new() } else { format!("{shown}/") };
        let names = [own_home.to_string_lossy().into_owned(), text::path(&own_home)];
        let both = |name: String| [(format!("{name}/"), start.clone()), (name, shown.clone())];
        Ok((copy, names.into_iter().flat_map(both).collect()))
    }

    fn files_of_folder(&self, folder: &Path, spec: &ProgramSpec) -> Result<Vec<PathBuf>> {
        let real = folder.canonicalize().map_err(Error::on("open it", folder))?;
        let own = spec.path().and_then(|path| path.canonicalize().ok());
        let mut secrets = self.secrets.iter().flat_map(|all| all.iter());
        if let Some(secret) =
            secrets.find(|path| path.starts_with(&real) && Some(*path) != own.as_ref())
        {
            return Err(toolchain::exposed(secret, folder));
        }
        let walk = files::Walk::new(folder).without(|entry| {
            entry.path_is_symlink() && !lies_in(entry.path(), &real)
                || files::is_generated(entry.path())
        });
        Ok(walk.files().filter(|path| !self.guard.files.contains(path)).collect())
    }

    /// A source and the code that it imports from beside and below itself. An import may name any path, so
    /// nothing else is allowed.
    fn files_of_source(&self, file: &Path, spec: &ProgramSpec) -> Result<Vec<PathBuf>> {
        files::open(file, u64::MAX)?;
        let (builder, folder) = (&self.problem.builder, file.parent().unwrap_or(file));
        let real = folder.canonicalize().map_err(Error::on("open it", folder))?;
        let mut own = builder.files_of(spec);
        own.retain(|path| {
            let is_code = path.canonicalize().is_ok_and(|real| builder.is_code(&real));
            is_code && path.starts_with(folder) && lies_in(path, &real) && !self.is_private(path)
        });
        own.push(file.into());
        Ok(own)
    }

    /// The user has written the command, so it gets the files that its words name, and their code.
    fn files_of_command(&self, spec: &ProgramSpec) -> Vec<PathBuf> {
        let ProgramKind::Command(words) = &spec.kind else { return Vec::new() };
        let (builder, mut own) = (&self.problem.builder, self.problem.builder.files_of(spec));
        own.retain(|path| {
            builder.is_code(path) || files::is_executable(path) || files::is_library(path)
        });
        own.retain(|path| !self.is_private(path));
        let named = words.iter().skip(1).map(|word| files::absolute(&spec.folder.join(word)));
        own.extend(named.filter(|path| path.is_file() && !self.guard.files.contains(path)));
        own
    }

    /// The files and folders that the settings provide to every program. Each pair has the path in
    /// the program's folder, and then the real path.
    pub(super) fn provided_paths(&self) -> Result<Vec<(&Path, &Path)>> {
        let mut named = Vec::new();
        for path in &self.problem.sandbox.provided {
            path.metadata().map_err(Error::on("provide it", path))?;
            let name = Path::new(path.file_name().unwrap_or_default());
            named.push((path.strip_prefix(&self.problem.folder).unwrap_or(name), path.as_path()));
        }
        Ok(named)
    }

    /// The provided files that a solution may see.
    pub(crate) fn provided(&self) -> Result<Listing> {
        let mut listing = Listing::new();
        for (name, top) in self.provided_paths()? {
            for file in files::Walk::new(top).files().filter(|file| !self.is_private(file)) {
                let inner = file.strip_prefix(top).unwrap_or(&file);
                listing.insert(name.iter().chain(inner).collect(), file);
            }
        }
        Ok(listing)
    }

    fn is_private(&self, file: &Path) -> bool {
        let mut programs = self.problem.programs.private().filter_map(ProgramSpec::path);
        let is_part =
            |program: &Path| program.canonicalize().is_ok_and(|real| lies_in(file, &real));
        self.guard.files.contains(file) || programs.any(is_part)
    }
}

fn lies_in(path: &Path, real_folder: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.starts_with(real_folder))
}
