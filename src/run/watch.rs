//! `--watch`: grades again whenever something that bears on the result changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};

use crate::config::FILE_NAME;
use crate::exec::{Cancel, caught_signal};
use crate::grader::{Project, Request};
use crate::model::{Error, Event, Listener, ProgramKind, Result};
use crate::{files, suite};

/// An editor's save is a burst of changes, and is over once nothing has happened for this long.
const SETTLING: Duration = Duration::from_millis(60);

#[derive(Clone, Default)]
struct Watched {
    files: BTreeSet<PathBuf>,
    sources: BTreeSet<PathBuf>,
    case_folders: BTreeSet<PathBuf>,
    reports: Vec<PathBuf>,
}

pub(crate) struct Watch {
    watched: Watched,
    changes: Arc<AtomicUsize>,
    /// The count of changes when the last run began.
    seen: usize,
    watcher: Option<notify::RecommendedWatcher>,
}

impl Watch {
    /// `reports` are the files that the judge writes itself.
    pub(crate) fn new(reports: Vec<PathBuf>) -> Self {
        let watched = Watched { reports, ..Watched::default() };
        Self { watched, changes: Arc::default(), seen: 0, watcher: None }
    }

    /// To call before each run. The result is set once that run is out of date.
    pub(crate) fn begin(&mut self, request: &Request, listener: Listener) -> Result<Cancel> {
        self.seen = self.changes.load(Ordering::SeqCst);
        self.watched.learn(request);
        self.watcher = Some(self.watched.start(&self.changes, listener)?);
        let (changes, seen) = (Arc::clone(&self.changes), self.seen);
        Ok(Cancel::default().or(move || changes.load(Ordering::SeqCst) != seen))
    }

    /// Waits until something has changed. False after a signal.
    pub(crate) fn wait(&self) -> bool {
        let (mut last, now) = (self.seen, || self.changes.load(Ordering::SeqCst));
        while caught_signal().is_none() && (last == self.seen || last != now()) {
            last = now();
            std::thread::sleep(SETTLING);
        }
        caught_signal().is_none()
    }
}

impl Watched {
    /// Adds to what is known, so that settings with a typo in them lose nothing.
    fn learn(&mut self, request: &Request) {
        let given: Vec<PathBuf> = request.paths.iter().map(|path| files::absolute(path)).collect();
        let start = given.first().cloned().unwrap_or_else(|| files::absolute(Path::new(".")));
        self.files.extend(
            start
                .ancestors()
                .map(|folder| folder.join(FILE_NAME))
                .chain(request.config.as_deref().map(files::absolute)),
        );
        let Ok(project) = Project::open(request) else { return };
        self.files.extend(project.settings.file.clone());
        for spec in project.settings.judging_programs().chain(&project.settings.explain) {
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
        self.case_folders.extend(project.paths.iter().map(folder_of));
    }

    fn concerns(&self, path: &Path) -> bool {
        // A source may include or import its neighbours.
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
                path.is_dir() || is_package_setting || suite::may_be_case(inside)
            })
        };
        !self.reports.iter().any(|report| report == path)
            && (self.files.contains(path)
                || self.sources.iter().any(is_neighbour)
                || self.case_folders.iter().any(is_case))
    }

    /// Watches folders rather than files, since a file that is saved by rename is a new file.
    fn start(
        &self,
        changes: &Arc<AtomicUsize>,
        listener: Listener,
    ) -> Result<notify::RecommendedWatcher> {
        let (watched, changes) = (self.clone(), Arc::clone(changes));
        let on_event = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let is_change = event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
                || !matches!(
                    event.kind,
                    EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
                );
            if event.need_rescan()
                || (is_change && event.paths.iter().any(|path| watched.concerns(path)))
            {
                changes.fetch_add(1, Ordering::SeqCst);
            }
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
        for folder in self.case_folders.iter().chain(&self.sources).filter(|path| path.is_dir()) {
            if let Err(error) = watcher.watch(folder, RecursiveMode::Recursive) {
                listener(Event::Warning(&refuse(error).at(folder).to_string()));
            }
        }
        Ok(watcher)
    }
}
