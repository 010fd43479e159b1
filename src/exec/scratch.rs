//! A runner's temporary files: its private working folders, and the files that it hands to jobs.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, Weak};

use super::folder::Mirror;
use super::{Folder, Job, Layout, Role};
use crate::base::files::{self, Blob};

/// Nothing is made on disk until it is needed, and all of it goes when this is dropped.
#[derive(Default)]
pub(super) struct Scratch {
    pub root: Option<PathBuf>,
    roles: Vec<Role>,
    mirrors: Vec<(Weak<Layout>, Mirror)>,
    mirrors_made: usize,
}

impl Scratch {
    fn root(&mut self) -> io::Result<&Path> {
        let new = || {
            tempfile::TempDir::with_prefix("judge-").map(|folder| files::absolute(&folder.keep()))
        };
        let root = self.root.take().map_or_else(new, Ok)?;
        Ok(self.root.insert(root))
    }

    pub(super) fn files_for(&mut self, role: Role) -> io::Result<PathBuf> {
        let folder = self.root()?.join(role.name());
        if !self.roles.contains(&role) {
            fs::create_dir(&folder)?;
            self.roles.push(role);
        }
        Ok(folder)
    }

    /// Gets a job's working folder and files ready.
    pub(super) fn enter<'a>(&mut self, job: &'a Job) -> io::Result<Place<'a>> {
        let (folder, _turn) = match &job.folder {
            Folder::Real(folder) => (folder.clone(), None),
            Folder::Private(layout) => (self.private_folder(layout)?, None),
            Folder::StandIn(shared) => (
                shared.start(),
                job.paths().any(|path| path.is_relative()).then(|| shared.wait_for_turn()),
            ),
        };
        let mut own_folders = Vec::new();
        if job.access.is_some() {
            own_folders.extend(matches!(job.folder, Folder::Private(_)).then(|| folder.clone()));
            if job.paths().any(|path| path.is_absolute()) {
                // The last job may have left anything there.
                own_folders.push(self.files_for(job.role)?);
                own_folders.last().map_or(Ok(()), |handed| files::empty(handed))?;
            }
        }
        let place = Place { job, folder, own_folders, _turn };
        place.remove_named_files();
        for (path, _) in job.writes.iter().filter(|(path, _)| path.is_absolute()) {
            let _ = fs::remove_file(path);
        }
        for (path, content) in &job.reads {
            files::overwrite(&place.folder.join(path), content.reader(0))?;
        }
        Ok(place)
    }

    fn private_folder(&mut self, layout: &Arc<Layout>) -> io::Result<PathBuf> {
        let known =
            self.mirrors.iter().position(|(known, _)| known.as_ptr() == Arc::as_ptr(layout));
        if known.is_none() {
            for (_, unused) in self.mirrors.extract_if(.., |(known, _)| known.strong_count() == 0) {
                files::remove_all(unused.root())?;
            }
            self.mirrors_made += 1;
            let name = format!("run-{}", self.mirrors_made);
            let mirror = Mirror::new(self.root()?.join(name), layout);
            self.mirrors.push((Arc::downgrade(layout), mirror));
        }
        let index = known.unwrap_or(self.mirrors.len() - 1);
        let (_, mirror) = &mut self.mirrors[index];
        mirror.restore(layout, false)?;
        Ok(mirror.start(layout))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self.root.as_deref().map(files::remove_all);
    }
}

/// Where a job is running.
pub(super) struct Place<'a> {
    pub job: &'a Job,
    pub folder: PathBuf,
    /// The runner's folders in which a job in the sandbox may write.
    pub own_folders: Vec<PathBuf>,
    _turn: Option<MutexGuard<'a, ()>>,
}

impl Place<'_> {
    pub(super) fn has_written_too_much(&self) -> bool {
        let len =
            |path: &Path| self.folder.join(path).metadata().map_or(0, |metadata| metadata.len());
        self.job.writes.iter().any(|(path, most)| len(path) > *most)
    }

    /// Opens the files that the job wrote for the judge, in the order of its `writes`.
    pub(super) fn leave(self) -> Vec<Option<Blob>> {
        let open = |(path, _): &(PathBuf, u64)| files::open(&self.folder.join(path), u64::MAX).ok();
        self.job.writes.iter().map(open).collect()
    }

    /// Removes the job's named files from a temporary working folder. Before a run, such a name may
    /// be a link to one of the user's files. After a run, a stand-in must not hand the file over as
    /// something that the command meant to leave.
    fn remove_named_files(&self) {
        for path in self.job.paths() {
            if path.is_relative() && !matches!(self.job.folder, Folder::Real(_)) {
                let _ = files::remove_all(&self.folder.join(path));
            }
        }
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.remove_named_files();
    }
}
