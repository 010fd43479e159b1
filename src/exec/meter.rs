//! Checks that a job in the sandbox keeps within its bounds on processes and on disk space.

use std::collections::HashSet;
use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use super::access::{Access, MOST_FILES, MOST_PROCESSES, MOST_THREADS};
use super::{Stop, processes, sys};
use crate::base::files::Walk;

const DISK_INTERVAL: Duration = Duration::from_millis(50);

pub(super) struct Meter<'a> {
    access: &'a Access,
    /// When the job started. Older files are copies that the judge made, and don't count.
    started: SystemTime,
    /// The inode of the job's stdin. The judge wrote that file, so it doesn't count.
    stdin: Option<u64>,
    measured: Instant,
}

impl<'a> Meter<'a> {
    pub(super) fn start(access: &'a Access, stdin: &OwnedFd) -> Self {
        let stdin = rustix::fs::fstat(stdin).ok().map(|stat| stat.st_ino);
        Self { access, started: sys::file_time(), stdin, measured: Instant::now() }
    }

    pub(super) fn check(&mut self) -> Option<Stop> {
        let Some(processes) = processes::own_processes(MOST_PROCESSES, MOST_THREADS) else {
            return Some(Stop::Processes);
        };
        if self.measured.elapsed() < DISK_INTERVAL {
            return None;
        }
        let has_passed_limit = self.has_written_too_much(&processes);
        self.measured = Instant::now();
        has_passed_limit.then_some(Stop::Disk)
    }

    fn has_written_too_much(&self, processes: &[i32]) -> bool {
        let (mut seen, mut bytes) = (HashSet::new(), 0);
        let mut passes_limit = |file: Metadata| {
            let is_new = file.modified().is_ok_and(|time| time >= self.started);
            if is_new && Some(file.ino()) != self.stdin && seen.insert((file.dev(), file.ino())) {
                bytes += file.blocks() * 512;
            }
            bytes > self.access.most_bytes || seen.len() > MOST_FILES
        };
        let walk = |folder: &PathBuf| Walk::new(folder).keeping_links().with_clutter().results();
        let mut named = self.access.writable.iter().flat_map(walk);
        let by_named = named.any(|entry| {
            match entry.map_err(io::Error::from).and_then(|entry| entry.path().symlink_metadata()) {
                Ok(file) => passes_limit(file),
                // A folder that the job has locked, or has nested too deeply, could hide anything.
                Err(error) => {
                    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidFilename)
                }
            }
        });
        by_named || processes.iter().flat_map(|&pid| nameless_files(pid)).any(passes_limit)
    }
}

/// The files that a process has removed but holds open, and those that were only ever in memory.
fn nameless_files(pid: i32) -> impl Iterator<Item = Metadata> {
    let open = std::fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    open.filter_map(|link| link.path().metadata().ok())
        .filter(|file| file.is_file() && file.nlink() == 0)
}
