//! A runner's temporary files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Job, Role};
use crate::files::{self, Blob};

/// Nothing is made on disk until it is needed, and all of it goes when this is dropped.
#[derive(Default)]
pub(super) struct Scratch {
    root: Option<tempfile::TempDir>,
    roles: Vec<Role>,
}

impl Scratch {
    fn root(&mut self) -> io::Result<PathBuf> {
        let root = self.root.take().map_or_else(|| tempfile::TempDir::with_prefix("judge-"), Ok)?;
        Ok(files::absolute(self.root.insert(root).path()))
    }

    pub(super) fn files_for(&mut self, role: Role) -> io::Result<PathBuf> {
        let folder = self.root()?.join(format!("{role:?}").to_lowercase());
        if !self.roles.contains(&role) {
            fs::create_dir(&folder)?;
            self.roles.push(role);
        }
        Ok(folder)
    }

    /// Gets a job's working folder and files ready.
    pub(super) fn enter<'a>(&mut self, job: &'a Job) -> io::Result<Place<'a>> {
        let folder = job.folder.clone();
        for (path, _) in &job.writes {
            let _ = fs::remove_file(folder.join(path));
        }
        for (path, content) in &job.reads {
            files::overwrite(&folder.join(path), content.reader(0))?;
        }
        Ok(Place { job, folder })
    }
}

/// Where a job is running.
pub(super) struct Place<'a> {
    job: &'a Job,
    pub folder: PathBuf,
}

impl Place<'_> {
    pub(super) fn has_written_too_much(&self) -> bool {
        let len =
            |path: &Path| self.folder.join(path).metadata().map_or(0, |metadata| metadata.len());
        self.job.writes.iter().any(|(path, most)| len(path) > *most)
    }

    /// What the job wrote for the judge, in the order of its `writes`.
    pub(super) fn leave(self) -> Vec<Option<Blob>> {
        let open = |(path, _): &(PathBuf, u64)| files::open(&self.folder.join(path), u64::MAX).ok();
        self.job.writes.iter().map(open).collect()
    }
}
