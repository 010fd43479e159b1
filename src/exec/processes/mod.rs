//! Finds and measures all the live processes of a job, for `helper`, `meter` and `dialogue`.

mod procfs;
mod ps;

use std::time::Duration;

pub(super) use procfs::{is_busy, own_processes};

use super::{Partner, sys};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sample {
    /// The CPU time of the live processes, and of the children that they have waited for.
    pub cpu: Duration,
    /// The CPU time of all processes ever sampled, as each was last seen. It may exceed `cpu`,
    /// which loses the time of a child that nobody waits for.
    pub cpu_seen: Duration,
    /// The resident bytes of all processes together. `largest` has those of the largest process.
    pub memory: u64,
    pub largest: u64,
    /// Whether any thread is on a core or waiting for one.
    pub is_runnable: bool,
}

pub(super) enum ProcessTree {
    /// On Linux, where every descendant stays in the helper's tree.
    Procfs(procfs::Tracker),
    /// On any other Unix. A process that leaves both the group and the tree between two samples is
    /// missed.
    Ps(ps::Tracker),
}

impl ProcessTree {
    pub(super) fn new() -> Self {
        // The variable lets the tests run the portable path on Linux.
        let is_forced = std::env::var_os("JUDGE_TEST_PORTABLE").is_some();
        if !is_forced && procfs::is_available() && sys::adopt_orphans() {
            Self::Procfs(procfs::Tracker::default())
        } else {
            Self::Ps(ps::Tracker::default())
        }
    }

    pub(super) fn adopts_orphans(&self) -> bool {
        matches!(self, Self::Procfs(_))
    }

    pub(super) fn interval(&self) -> Duration {
        Duration::from_millis(if self.adopts_orphans() { 10 } else { 50 })
    }

    pub(super) fn forget_last_job(&mut self) {
        if let Self::Procfs(tracker) = self {
            *tracker = procfs::Tracker::default();
        }
    }

    pub(super) fn take(&mut self, leader: i32, partner: Option<Partner>) -> Sample {
        match self {
            Self::Procfs(tracker) => {
                let sample = tracker.sample();
                Sample {
                    is_runnable: sample.is_runnable || partner.is_some_and(procfs::is_at_work),
                    ..sample
                }
            }
            Self::Ps(tracker) => tracker.sample(leader, partner.is_some()),
        }
    }

    /// The processes that killing the job's group may miss.
    pub(super) fn survivors(&mut self, leader: i32) -> Vec<i32> {
        match self {
            Self::Procfs(_) => procfs::descendants(std::process::id() as i32),
            Self::Ps(tracker) => tracker.take_survivors(leader),
        }
    }
}
