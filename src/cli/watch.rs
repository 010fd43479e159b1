//! `--watch`: grades again whenever something that bears on the result changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};

use super::options::Common;
use super::{ExitStatus, run};
use crate::config::FILE_NAME;
use crate::exec::{Cancel, caught_signal};
use crate::model::{Error, ProgramKind, Result};
use crate::report::{self, Console};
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

pub(super) fn watch(
    args: &run::Args,
    common: &Common,
    console: &mut Console,
) -> Result<ExitStatus> {
    let changes = Arc::new(AtomicUsize::new(0));
    let mut watched = Watched {
        reports: args.output.files().map(Path::to_path_buf).collect(),
        ..Watched::default()
    };
    let mut _watcher;
    while caught_signal().is_none() {
        let seen = changes.load(Ordering::SeqCst);
        watched.learn(args, common);
        _watcher = watched.start(&changes)?;
        let counter = Arc::clone(&changes);
        let stale = Cancel::default().or(move || counter.load(Ordering::SeqCst) != seen);

        let run = run::grade(args, common, &stale, console);
        if !run.interrupted || caught_signal().is_some() {
            run::finish(&run, &args.output, common, console)
                .map(drop)
                .unwrap_or_else(|error| report::complain(&error));
            report::prompt("watching for changes; Ctrl-C to stop");
        }
        let mut last = seen;
        while caught_signal().is_none() && (last == seen || last != changes.load(Ordering::SeqCst))
        {
            last = changes.load(Ordering::SeqCst);
            std::thread::sleep(SETTLING);
        }
        if caught_signal().is_none() {
            report::prompt("\n── changed; grading again ──");
        }
    }
    Ok(ExitStatus::Untrusted)
}

impl Watched {
    /// Adds to what is known, so that settings with a typo in them lose nothing.
    fn learn(&mut self, args: &run::Args, common: &Common) {
        let given: Vec<PathBuf> = args.paths.iter().map(|path| files::absolute(path)).collect();
        let start = given.first().cloned().unwrap_or_else(|| files::absolute(Path::new(".")));
        self.files.extend(
            start
                .ancestors()
                .map(|folder| folder.join(FILE_NAME))
                .chain(common.config.as_deref().map(files::absolute)),
        );
        let Ok(context) = args.context(common, &Cancel::default()) else { return };
        self.files.extend(context.settings.file.clone());
        for spec in context.settings.judging_programs().chain(&context.settings.explain) {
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
        self.case_folders.extend(context.paths.iter().map(folder_of));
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
    fn start(&self, changes: &Arc<AtomicUsize>) -> Result<impl Watcher + use<>> {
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
                report::warn(&refuse(error).at(folder).to_string());
            }
        }
        Ok(watcher)
    }
}
