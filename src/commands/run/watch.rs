//! `--watch`: grades again whenever something that bears on the result changes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};

use super::{Grading, changed};
use crate::base::files;
use crate::base::{Error, Event, Graded, Listener, ProgramKind, Result, Run, Status};
use crate::exec::{Cancel, caught_signal};
use crate::load::cases;
use crate::load::repository::{Found, Repository, Target};
use crate::load::{FILE_NAME, Policy, Problem, Request};
use crate::toolchain::Builder;

/// An editor's save is a burst of changes, and is over once nothing has happened for this long.
const SETTLING: Duration = Duration::from_millis(60);

pub(crate) enum WatchStep<'a> {
    /// A run has ended, and no change has cancelled it.
    Graded(&'a Graded),
    Waiting,
    Changed,
}

impl Grading<'_> {
    /// Ends only with a signal. `reports` are the files that the judge writes itself.
    pub(crate) fn watch(
        &self,
        reports: Vec<PathBuf>,
        on_step: impl Fn(WatchStep),
        listener: Listener,
    ) -> Result<()> {
        let mut watch =
            Watch { watched: Watched { reports, ..Watched::default() }, ..Watch::default() };
        let mut last: HashMap<(String, String), Run> = HashMap::new();
        loop {
            let found = self.find();
            let request = if let Ok(Found::One(one)) = &found {
                (**one).clone()
            } else {
                self.request.clone()
            };
            let changes = Vec::from_iter(watch.take_changes().iter().map(|path| real_path(path)));
            watch.watched.roots.clear();
            match &found {
                Ok(Found::Many(Repository { targets, .. })) => {
                    let affected = targets
                        .iter()
                        .zip(changed::affected(targets, &changes))
                        .filter(|pair| pair.1);
                    affected.for_each(|(target, _)| {
                        drop(last.remove(&(target.path(), target.solution.clone())))
                    });
                    watch.watched.learn_many(&self.request, targets);
                }
                _ => {
                    last.clear();
                    watch.watched.learn(&request, found.is_err() || request.has_found_solution());
                }
            }
            let known =
                |target: &Target| last.get(&(target.path(), target.solution.clone())).cloned();
            let graded = self.run_found(found, &known, &watch.begin(&request, listener)?, listener);
            let was_dropped = graded.is_interrupted() && caught_signal().is_none();
            match (was_dropped, graded.error()) {
                (false, _) => on_step(WatchStep::Graded(&graded)),
                // The error of a cancelled run may say that a case file has been put back.
                (true, Some(error)) => listener(Event::Warning(error)),
                (true, None) => {}
            }
            if let Graded::Many(runs) = graded {
                let whole =
                    runs.problems.into_iter().filter(|run| run.run.status() == Status::Passed);
                last = whole.map(|run| ((run.path, run.solution), run.run)).collect();
            }
            watch.end(&request);
            if !was_dropped {
                on_step(WatchStep::Waiting);
            }
            if !watch.wait() {
                return Ok(());
            }
            on_step(WatchStep::Changed);
        }
    }
}

/// The path with the links in its folder resolved, which also works for a file that is gone.
fn real_path(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_folder().unwrap_or(path.into())
}

type Paths = BTreeSet<PathBuf>;

#[derive(Clone, Default)]
struct Watched {
    /// The settings and the programs' code, which only the user changes.
    files: Paths,
    /// The files and folders by which the settings name the programs. A command may name a file
    /// that it writes.
    sources: Paths,
    case_folders: Paths,
    /// Folders in which a new solution or a new problem may appear.
    roots: Paths,
    reports: Vec<PathBuf>,
}

/// The paths that have changed, and how often any has.
#[derive(Default)]
struct Changes {
    paths: Paths,
    count: usize,
}

#[derive(Clone, Default)]
struct SharedChanges(Arc<Mutex<Changes>>);

impl SharedChanges {
    fn get(&self) -> MutexGuard<'_, Changes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The state of `--watch` between runs.
///
/// Nothing tells who has changed a file, and during a run it may be the solution. So only a change
/// to code, to settings or to a complete case cancels a run, and not one to a case file that
/// changed during the last run too.
#[derive(Default)]
struct Watch {
    watched: Watched,
    changes: SharedChanges,
    /// The files whose change cancels the current run. `case_files` has those of the complete cases
    /// at its start.
    cancelling: Paths,
    case_files: Paths,
    changed_in_last_run: Paths,
    is_due: bool,
    watcher: Option<notify::RecommendedWatcher>,
}

impl Watch {
    /// What has changed since the last run began.
    fn take_changes(&mut self) -> Paths {
        &std::mem::take(&mut self.changes.get().paths) | &self.changed_in_last_run
    }

    /// Call this before each run. The `Cancel` that it gives is set once that run is out of date.
    fn begin(&mut self, request: &Request, listener: Listener) -> Result<Cancel> {
        self.watcher = Some(self.watched.start(&self.changes, listener)?);
        self.case_files = complete_case_files(request);
        self.cancelling = &self.watched.files | &(&self.case_files - &self.changed_in_last_run);
        let (changes, cancelling) = (self.changes.clone(), self.cancelling.clone());
        Ok(Cancel::default().or(move || !changes.get().paths.is_disjoint(&cancelling)))
    }

    /// Call this after each run.
    fn end(&mut self, request: &Request) {
        std::thread::sleep(SETTLING);
        let changed = std::mem::take(&mut self.changes.get().paths);
        self.is_due = !changed.is_disjoint(&self.cancelling)
            || (!changed.is_empty()
                && !(&complete_case_files(request) ^ &self.case_files)
                    .is_subset(&self.changed_in_last_run));
        self.changed_in_last_run = changed;
    }

    /// Waits until something has changed. False after a signal.
    fn wait(&self) -> bool {
        let mut last = None;
        while caught_signal().is_none() {
            let (count, has_changed) = {
                let changes = self.changes.get();
                (changes.count, !changes.paths.is_empty())
            };
            if (self.is_due || has_changed) && last.replace(count) == Some(count) {
                return true;
            }
            std::thread::sleep(SETTLING);
        }
        false
    }
}

fn roots(request: &Request) -> Vec<PathBuf> {
    let paths = request
        .paths
        .iter()
        .map(AsRef::as_ref)
        .chain(request.paths.is_empty().then_some(Path::new(".")));
    paths.map(files::absolute).filter(|path| path.is_dir()).collect()
}

/// The files of the cases that have both an input and an expected file.
fn complete_case_files(request: &Request) -> Paths {
    let cases = Problem::load(request, Policy::Generate)
        .and_then(|problem| problem.cases_if_any(false, &|_| {}))
        .unwrap_or_default();
    let whole = cases.iter().filter(|case| case.expected_file().is_some());
    whole.flat_map(|case| case.paths().map(Path::to_path_buf)).collect()
}

impl Watched {
    fn learn_many(&mut self, request: &Request, targets: &[Target]) {
        self.roots.extend(roots(request));
        targets
            .iter()
            .flat_map(|target| &target.request)
            .for_each(|request| self.learn(request, false));
    }

    /// Adds to what is known, so that settings with a typo in them lose nothing.
    fn learn(&mut self, request: &Request, is_found: bool) {
        if is_found {
            self.roots
                .extend(request.home.clone().map_or_else(|| roots(request), |home| vec![home]));
        }
        let given: Vec<PathBuf> = request.paths.iter().map(|path| files::absolute(path)).collect();
        let start = given.first().cloned().unwrap_or_else(|| files::absolute(Path::new(".")));
        self.files.extend(
            start
                .ancestors()
                .map(|folder| folder.join(FILE_NAME))
                .chain(request.config.as_deref().map(files::absolute)),
        );
        let Ok(problem) = Problem::load(request, Policy::Grade)
            .or_else(|_| Problem::load(request, Policy::Generate))
        else {
            return;
        };
        self.files.extend(given.into_iter().filter(|_| problem.is_statement()));
        self.files.extend(problem.file.clone());
        for spec in problem.programs.judging().chain(&problem.programs.explain) {
            let code =
                [problem.builder.files_of(spec), problem.builder.code_of_project(spec)].concat();
            self.files.extend(code.iter().flat_map(|path| path.canonicalize()).chain(code.clone()));
            let named: Vec<PathBuf> = match &spec.kind {
                ProgramKind::File(path) => vec![path.clone()],
                ProgramKind::Command(words) => words
                    .iter()
                    .map(|word| files::absolute(&spec.folder.join(word)))
                    .filter(|path| path.is_file())
                    .collect(),
            };
            self.sources
                .extend(named.iter().flat_map(|path| path.canonicalize()).chain(named.clone()));
        }
        let folder_of = |path: &PathBuf| {
            if path.is_file() { path.parent().unwrap_or(path).to_path_buf() } else { path.clone() }
        };
        self.case_folders.extend(problem.paths.iter().map(folder_of));
    }

    fn concerns(&self, path: &Path) -> bool {
        // A neighbour may be the module that an import has lacked so far.
        let is_neighbour = |source: &PathBuf| {
            let is_code = path.extension().is_some_and(|ending| {
                source.extension() == Some(ending) || ending == "h" || ending == "hpp"
            });
            path.starts_with(source) || (is_code && path.parent() == source.parent())
        };
        let is_package_setting = path.ends_with(".timelimit")
            || path.extension().is_some_and(|ending| ending == "yaml" || ending == "ini");
        let is_case = |folder: &PathBuf| {
            path.strip_prefix(folder).is_ok_and(|inside| {
                path.is_dir() || is_package_setting || cases::may_be_case(inside)
            })
        };
        let is_new = |root: &PathBuf| {
            static CODE: LazyLock<Builder> = LazyLock::new(Builder::default);
            let is_generated =
                path.ancestors().take_while(|folder| folder != root).any(files::is_generated);
            let is_of_a_problem = || {
                is_case(root)
                    || CODE.is_code(path)
                    || path.ends_with(FILE_NAME)
                    || path.extension().is_some_and(|extension| extension == "md")
            };
            path.starts_with(root) && !is_generated && is_of_a_problem()
        };
        !self.reports.iter().any(|report| report == path)
            && (self.files.contains(path)
                || self.sources.iter().any(is_neighbour)
                || self.case_folders.iter().any(is_case)
                || self.roots.iter().any(is_new))
    }

    /// Watches folders rather than files, since a file that is saved by rename is a new file.
    fn start(
        &self,
        changes: &SharedChanges,
        listener: Listener,
    ) -> Result<notify::RecommendedWatcher> {
        let (watched, changes) = (self.clone(), changes.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let is_change = event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
                || !matches!(
                    event.kind,
                    EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
                );
            // Where events were lost, anything may have changed.
            let paths: Vec<&PathBuf> = match event.need_rescan() {
                true => watched.files.iter().collect(),
                false => {
                    event.paths.iter().filter(|path| is_change && watched.concerns(path)).collect()
                }
            };
            let mut changes = changes.get();
            changes.count += paths.len();
            changes.paths.extend(paths.into_iter().cloned());
        };
        let refuse = |error: notify::Error| {
            Error::new(
                format!("can't watch for changes: {error}"),
                "close other watchers, or run without --watch",
            )
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(refuse)?;
        let all = self.files.iter().chain(&self.sources).chain(&self.case_folders);
        for parent in all.filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
            // A folder far above may be unreadable, and one may be gone for the moment.
            let _ = watcher.watch(parent, RecursiveMode::NonRecursive);
        }
        let is_covered = |path: &&PathBuf| self.roots.iter().any(|root| path.starts_with(root));
        let others = self.case_folders.iter().chain(&self.sources).filter(|path| !is_covered(path));
        for folder in others.chain(&self.roots).filter(|path| path.is_dir()) {
            if let Err(error) = watcher.watch(folder, RecursiveMode::Recursive) {
                listener(Event::Warning(&refuse(error).at(folder).to_string()));
            }
        }
        Ok(watcher)
    }
}
