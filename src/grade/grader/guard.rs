//! Notices when a case's files change while programs run, and puts them back.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use crate::base::files::{self, Blob, Bucket, CaseFiles, Stamp};
use crate::base::{Error, Result, digest, text};
use crate::exec::{self, Backup};
use crate::load::Problem;
use crate::load::cases::{self, Case};
use crate::report;

pub(super) struct Guard<'a> {
    problem: &'a Problem,
    cases: &'a [Case],
    /// Cases that weren't asked for, but that lie beside a named one or in a program's folder.
    neighbours: Vec<Case>,
    /// The state of each case's files before the run, in the order of `paths`.
    stamps: Vec<Option<Stamp>>,
    folders: Vec<(PathBuf, Option<Stamp>)>,
    pub files: Arc<CaseFiles>,
    backup: OnceLock<Result<Backup>>,
    /// The result of the last check. A failure stands, although the files are back.
    checked: Mutex<Option<Result<()>>>,
}

impl<'a> Guard<'a> {
    pub(super) fn new(problem: &'a Problem, cases: &'a [Case]) -> Self {
        let neighbours = cases::cases_beside(&problem.paths, problem.working_folders_in_suite());
        let paths = || cases.iter().chain(&neighbours).flat_map(Case::paths);
        let stamps: Vec<Option<Stamp>> = paths().map(Stamp::at).collect();
        let mut parents: Vec<&Path> = paths().filter_map(Path::parent).collect();
        parents.dedup_by_key(|parent| parent.as_os_str());
        let parents: HashSet<&Path> = parents.into_iter().collect();
        let real: Vec<PathBuf> = parents.iter().flat_map(|parent| parent.canonicalize()).collect();
        let files = Arc::new(CaseFiles {
            files: stamps.iter().flatten().map(|stamp| stamp.id).collect(),
            holding: real.iter().cloned().collect(),
            folders: real.iter().flat_map(|path| path.ancestors()).map(Path::to_path_buf).collect(),
        });
        let folders = real.into_iter().map(|path| (path.clone(), Stamp::at(&path))).collect();
        let (backup, checked) = Default::default();
        Self { problem, cases, neighbours, stamps, folders, files, backup, checked }
    }

    fn paths(&self) -> impl Iterator<Item = (&Path, &Option<Stamp>)> {
        self.cases.iter().chain(&self.neighbours).flat_map(Case::paths).zip(&self.stamps)
    }

    /// Saves the case files, unless the kernel keeps them from the program that is about to run.
    pub(super) fn save_before(&self, is_command: bool) -> Result<()> {
        if !is_command && self.folders.iter().all(|(folder, _)| exec::is_read_only(folder)) {
            return Ok(());
        }
        let save = || {
            let with_len =
                self.paths().map(|(path, stamp)| (path, stamp.map_or(0, |stamp| stamp.len)));
            Ok(Backup::new(&with_len.collect::<Vec<_>>())?)
        };
        self.backup.get_or_init(save).as_ref().map(drop).map_err(Error::clone)
    }

    /// Fails if a case file has changed, after putting back those that were saved.
    pub(super) fn check(&self) -> Result<()> {
        let mut checked = self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        let result = self.put_back_changes();
        let result = checked.take().unwrap_or(Ok(())).and(result);
        checked.insert(result).clone()
    }

    fn put_back_changes(&self) -> Result<()> {
        let backup = self.backup.get().and_then(|result| result.as_ref().ok());
        let (mut changed, mut replaced, mut failure) = (Vec::new(), Replaced::default(), None);
        for (index, (path, before)) in self.paths().enumerate() {
            if Stamp::at(path) == *before {
                continue;
            }
            let now = {
                let _in_place = files::wait_for_set_aside();
                Stamp::at(path)
            };
            let saved = backup.filter(|_| before.is_some()).map(|backup| backup.content(index));
            let saved = saved
                .transpose()
                .unwrap_or_else(|error| {
                    failure.get_or_insert(error.into());
                    None
                })
                .flatten();
            let present = files::open(path, u64::MAX).ok();
            let hash = |blob: &Option<Blob>| blob.as_ref().and_then(|blob| blob.hash().ok());
            let is_intact = saved.is_some() && hash(&saved) == hash(&present);
            // A file that was set aside for a command has only been renamed.
            if is_intact && now.zip(*before).is_some_and(|(now, old)| now.is_unwritten_since(&old))
            {
                continue;
            }
            changed.push(path.to_path_buf());
            if let Some(saved) = saved.filter(|_| !is_intact) {
                let is_same_file = now.map(|stamp| stamp.id) == before.map(|stamp| stamp.id);
                failure = failure.or(replaced.put_back(path, &saved, present, is_same_file).err());
            }
        }
        if changed.is_empty() && self.folders.iter().any(|(path, old)| Stamp::at(path) != *old) {
            changed = self.new_expected_files();
        }
        let Some((first, others)) = changed.split_first() else { return Ok(()) };
        let mut cause = "this case file changed during the run".to_string();
        if !others.is_empty() {
            let others: Vec<String> = others.iter().map(|path| text::path(path)).collect();
            cause += &format!(", as did {}", text::brief(others.join(", "), 500));
        }
        cause += &replaced.summary();
        let next_step =
            "if the solution writes its answer there, pass --output-file NAME; then run again";
        Err(failure.unwrap_or_else(|| Error::new(cause, next_step).at(first)))
    }

    /// New files that have become a case's expected file.
    fn new_expected_files(&self) -> Vec<PathBuf> {
        let before: HashMap<&Path, _> =
            self.cases.iter().map(|case| (case.file(), case.expected_file())).collect();
        let is_new =
            |case: &&Case| before.get(case.file()).is_some_and(|old| *old != case.expected_file());
        let now = self.problem.cases_if_any(false, &|_| {}).unwrap_or_default();
        now.iter().filter(is_new).filter_map(|case| Some(case.expected_file()?.into())).collect()
    }
}

/// Puts the files back after an error or an interrupt too. It doesn't after a check, since the
/// judge itself may have written cases by then.
impl Drop for Guard<'_> {
    fn drop(&mut self) {
        if self.backup.get().is_some()
            && self.checked.get_mut().is_ok_and(|result| result.is_none())
        {
            let _ = self.put_back_changes().inspect_err(|error| report::warn(&error.to_string()));
        }
    }
}

/// The files that were put back. What stood in their place is kept, since it may be the user's own edit.
#[derive(Default)]
struct Replaced {
    count: usize,
    kept_in: Option<PathBuf>,
}

impl Replaced {
    fn put_back(
        &mut self,
        path: &Path,
        saved: &Blob,
        present: Option<Blob>,
        is_same_file: bool,
    ) -> Result<()> {
        if let Some(present) = present {
            let new = || {
                Bucket::CHANGED.find_or_fill(&digest(&fastrand::u64(..)), |_| Ok(()))?.into_path()
            };
            let folder = match &self.kept_in {
                Some(folder) => folder,
                None => self.kept_in.insert(
                    new().or_else(|_| TempDir::with_prefix("changed-").map(TempDir::keep))?,
                ),
            };
            let name: PathBuf = text::relative(path).iter().filter(|part| *part != "/").collect();
            files::create(&folder.join(name), present.reader(0))?;
        }
        if !is_same_file {
            // It may now be a link to another of the user's files.
            let _ = std::fs::remove_file(path);
        }
        files::replace(path, |out| std::io::copy(&mut saved.reader(0), out).map(drop))?;
        self.count += 1;
        Ok(())
    }

    fn summary(&self) -> String {
        let kept =
            self.kept_in.as_ref().map(|path| format!(", and kept the new in {}", path.display()));
        let said = format!(". The judge has put the old content back{}", kept.unwrap_or_default());
        if self.count > 0 { said } else { String::new() }
    }
}
