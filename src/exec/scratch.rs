//! A runner's temporary files: its private folders, and the files that it hands to jobs.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Weak};

use super::folder::PrivateFolder;
use super::{Folder, Job, Layout, Log, Role};
use crate::base::files::{self, Blob, SetAside};
use crate::base::{Result, text};

/// Stands for the root of a private folder, which differs from runner to runner. No real word can hold it.
const PRIVATE_ROOT: u8 = 0;

static TEMPORARY: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::temp_dir().canonicalize().unwrap_or_else(|_| std::env::temp_dir()));

/// In a job's words and variables, this becomes the path of the private folder's copy of the file.
pub(crate) fn private_path(real: &Path) -> OsString {
    OsString::from_vec([&[PRIVATE_ROOT], real.as_os_str().as_bytes()].concat())
}

/// A word of a job, with each [`private_path`] in it below this root.
pub(super) fn resolve(word: &OsStr, root: &Path) -> OsString {
    let pieces: Vec<&[u8]> = word.as_bytes().split(|&byte| byte == PRIVATE_ROOT).collect();
    OsString::from_vec(pieces.join(root.as_os_str().as_bytes()))
}

/// A program's messages, with the paths of the real files in place of those in private folders.
pub(crate) fn with_real_paths(log: &Log) -> Log {
    let (said, start) = (log.text(), TEMPORARY.to_string_lossy());
    let root = format!(r"{}/judge-\w+/run-\d+", regex_lite::escape(start.trim_end_matches('/')));
    let found = said.contains("/judge-").then(|| text::regex(&root).find(&said)).flatten();
    log.replacing(&Vec::from_iter(found.map(|root| (root.as_str().into(), String::new()))))
}

/// Nothing is made on disk until it is needed, and all of it goes when this is dropped.
#[derive(Default)]
pub(super) struct Scratch {
    pub root: Option<PathBuf>,
    roles: Vec<Role>,
    private: Vec<(Weak<Layout>, PrivateFolder)>,
    folders_made: usize,
}

impl Scratch {
    fn root(&mut self) -> io::Result<&Path> {
        let new =
            || tempfile::TempDir::with_prefix_in("judge-", &*TEMPORARY).map(|folder| folder.keep());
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
    pub(super) fn enter<'a>(&mut self, job: &'a Job) -> Result<Workspace<'a>> {
        let (folder, private_root) = match &job.folder {
            Folder::Real(folder) => (folder.clone(), PathBuf::new()),
            Folder::Private(layout) => {
                let private = self.private_folder(layout)?;
                (private.restore(layout)?, private.root.clone())
            }
        };
        let is_private = matches!(job.folder, Folder::Private(_));
        let mut own_folders = Vec::new();
        if job.access.is_some() {
            own_folders.extend(is_private.then(|| folder.clone()));
            if job.paths().any(|path| path.is_absolute()) {
                // The last job may have left anything there.
                own_folders.push(self.files_for(job.role)?);
                own_folders.last().map_or(Ok(()), |handed| files::empty(handed))?;
            }
        }
        for path in job.paths().filter(|path| path.is_relative()) {
            make_folders_for(path, &folder, is_private)?;
        }
        let mut named =
            job.paths().filter(|path| path.is_relative()).map(|path| folder.join(path)).peekable();
        let mut _aside = None;
        if is_private {
            named.try_for_each(|path| files::remove_all(&path))?;
        } else if named.peek().is_some() {
            _aside = Some(SetAside::new(named)?);
        }
        for (path, _) in job.writes.iter().filter(|(path, _)| path.is_absolute()) {
            let _ = fs::remove_file(path);
        }
        for (path, content) in &job.reads {
            files::overwrite(&folder.join(path), content.reader(0))?;
        }
        Ok(Workspace { job, folder, private_root, own_folders, _aside })
    }

    fn private_folder(&mut self, layout: &Arc<Layout>) -> io::Result<&mut PrivateFolder> {
        let known =
            self.private.iter().position(|(other, _)| other.as_ptr() == Arc::as_ptr(layout));
        if known.is_none() {
            for (_, unused) in self.private.extract_if(.., |(layout, _)| layout.strong_count() == 0)
            {
                files::remove_all(&unused.root)?;
            }
            self.folders_made += 1;
            let name = format!("run-{}", self.folders_made);
            let folder = PrivateFolder::new(self.root()?.join(name), layout);
            self.private.push((Arc::downgrade(layout), folder));
        }
        let index = known.unwrap_or(self.private.len() - 1);
        Ok(&mut self.private[index].1)
    }
}

/// Makes the folders above a job's file. In a private folder, a link on the way is replaced, since
/// it would lead to the user's own files.
fn make_folders_for(file: &Path, folder: &Path, is_private: bool) -> io::Result<()> {
    let mut inner = folder.to_path_buf();
    for name in file.parent().into_iter().flatten() {
        inner.push(name);
        if is_private && inner.is_symlink() {
            fs::remove_file(&inner)?;
        }
        fs::create_dir_all(&inner)?;
    }
    Ok(())
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self.root.as_deref().map(files::remove_all);
    }
}

/// The folders of a job that is ready to run.
pub(super) struct Workspace<'a> {
    pub job: &'a Job,
    pub folder: PathBuf,
    /// Empty for a job in a real folder.
    pub private_root: PathBuf,
    /// The runner's folders in which a job in the sandbox may write.
    pub own_folders: Vec<PathBuf>,
    /// In a real folder, this keeps the user's files out of the way if they have the same names as
    /// the job's.
    _aside: Option<SetAside>,
}

impl Workspace<'_> {
    pub(super) fn has_written_too_much(&self) -> bool {
        let len =
            |path: &Path| self.folder.join(path).metadata().map_or(0, |metadata| metadata.len());
        self.job.writes.iter().any(|(path, most)| len(path) > *most)
    }

    /// Opens the files that the job wrote for the judge, in the order of its `writes`.
    pub(super) fn leave(self) -> Vec<Option<Blob>> {
        let open = |(name, _): &(PathBuf, u64)| {
            let path = self.folder.join(name);
            // A job in the sandbox may have left a link to a file that it can't read itself.
            let is_own =
                |real: PathBuf| self.own_folders.iter().any(|folder| real.starts_with(folder));
            let may_read = self.job.access.is_none() || path.canonicalize().is_ok_and(is_own);
            may_read.then(|| files::open_at_once(&path).ok())?
        };
        self.job.writes.iter().map(open).collect()
    }
}
