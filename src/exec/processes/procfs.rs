//! The helper's descendants, as Linux's /proc shows them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Partner, Sample, sys};
use crate::base::units::MIB;

/// If a job's other processes hold less memory than this, only its largest process counts. That
/// spares the slow measurement of shared pages.
const NEGLIGIBLE: u64 = 4 * MIB;

pub(super) fn is_available() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

fn threads(pid: i32) -> Vec<PathBuf> {
    let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

/// Parents come before their children.
pub(super) fn descendants(root: i32) -> Vec<i32> {
    descendants_within(root, usize::MAX, usize::MAX).unwrap_or_default()
}

/// The caller's descendants, or `None` if there are too many processes or threads. Counting stops
/// at the limit, because a fork bomb could outrun it.
pub(in crate::exec) fn own_processes(most: usize, most_threads: usize) -> Option<Vec<i32>> {
    descendants_within(std::process::id() as i32, most, most_threads)
}

fn descendants_within(root: i32, most: usize, mut most_threads: usize) -> Option<Vec<i32>> {
    let mut found = vec![root];
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        let threads = threads(pid);
        most_threads = most_threads.checked_sub(threads.len())?;
        for thread in threads {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            found.extend(children.split_whitespace().filter_map(|child| child.parse::<i32>().ok()));
        }
        if found.len() - 1 > most {
            return None;
        }
        next += 1;
    }
    Some(found.split_off(1))
}

/// The CPU time of each process, when it was last seen.
#[derive(Default)]
pub(in crate::exec) struct Tracker(HashMap<i32, Duration>);

impl Tracker {
    pub(super) fn sample(&mut self) -> Sample {
        let pids = descendants(std::process::id() as i32);
        self.0.extend(pids.iter().filter_map(|&pid| Some((pid, sys::own_cpu_time(pid)?))));
        Sample { cpu_seen: self.0.values().sum(), ..sample(pids) }
    }
}

fn sample(pids: Vec<i32>) -> Sample {
    let mut sample = Sample::default();
    let mut processes: Vec<(i32, Stat)> = Vec::new();
    for pid in pids {
        let Some(stat) = Stat::of(pid) else { continue };
        sample.cpu += stat.cpu;
        sample.is_runnable = sample.is_runnable || stat.has_runnable_thread(pid);
        // Between vfork and exec a child shows its parent's memory as its own.
        let is_borrowing = processes
            .iter()
            .any(|(id, parent)| *id == stat.parent && parent.space == stat.space)
            && proportional_size(pid).is_some_and(|share| share > stat.resident_bytes() / 4 * 3);
        if !is_borrowing {
            processes.push((pid, stat));
        }
    }
    let resident_bytes = || processes.iter().map(|(_, stat)| stat.resident_bytes());
    sample.largest = resident_bytes().max().unwrap_or(0);
    sample.memory = match resident_bytes().sum::<u64>() - sample.largest {
        ..NEGLIGIBLE => sample.largest,
        _ => processes.iter().filter_map(|(pid, _)| proportional_size(*pid)).sum(),
    };
    sample
}

/// Whether the other side of a dialogue, or the judge's thread between the two sides, is what keeps
/// a job waiting.
pub(super) fn is_at_work(partner: Partner) -> bool {
    Stat::of(partner.relay).is_some_and(|relay| relay.is_runnable || relay.is_stopped)
        || descendants(partner.helper)
            .into_iter()
            .any(|pid| Stat::of(pid).is_some_and(|stat| stat.has_runnable_thread(pid)))
}

/// Whether a helper's job will go on by itself: it computes, waits for the disk, or takes a timed nap.
/// False where /proc doesn't tell.
pub(in crate::exec) fn is_busy(helper: i32) -> bool {
    descendants(helper).into_iter().flat_map(threads).any(|thread| {
        let waits_in = || fs::read_to_string(thread.join("wchan")).unwrap_or_default();
        Stat::read(&thread).is_some_and(|stat| stat.is_runnable || stat.waits_for_disk)
            || waits_in().contains("nanosleep")
    })
}

/// Resident bytes, with each shared page split between its owners. This is slow for a large
/// process.
fn proportional_size(pid: i32) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kib =
        rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.split_whitespace().next()?;
    Some(kib.parse::<u64>().ok()? * 1024)
}

struct Stat {
    is_runnable: bool,
    is_stopped: bool,
    waits_for_disk: bool,
    parent: i32,
    /// Includes the CPU time of the children that the process has waited for.
    cpu: Duration,
    threads: u64,
    /// Virtual bytes and resident pages.
    space: (u64, u64),
}

impl Stat {
    fn of(pid: i32) -> Option<Self> {
        Self::read(Path::new(&format!("/proc/{pid}")))
    }

    fn has_runnable_thread(&self, pid: i32) -> bool {
        self.is_runnable
            || (self.threads > 1
                && threads(pid)
                    .iter()
                    .filter_map(|thread| Self::read(thread))
                    .any(|thread| thread.is_runnable))
    }

    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        // The name, field 2, may hold any bytes, parentheses too.
        let rest = str::from_utf8(&bytes[memchr::memrchr(b')', &bytes)? + 1..]).ok()?;
        let fields: Vec<&str> = rest.split_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks: u64 = (14..=17).map(field).sum::<Option<u64>>()?;
        Some(Self {
            is_runnable: fields[0] == "R",
            is_stopped: fields[0].eq_ignore_ascii_case("T"),
            waits_for_disk: fields[0] == "D",
            parent: field(4)? as i32,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            threads: field(20)?,
            space: (field(23)?, field(24)?),
        })
    }

    fn resident_bytes(&self) -> u64 {
        self.space.1 * rustix::param::page_size() as u64
    }
}
