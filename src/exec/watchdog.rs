//! Decides, from samples of a running job, when it has passed a limit.

use std::time::{Duration, Instant};

use super::Stop;
use super::processes::Sample;
use crate::base::Limits;

pub(super) struct Watchdog {
    limits: Limits,
    interval: Duration,
    sampled: Instant,
    /// The time during which some thread was on a core or waiting for one. `blocked` is all other
    /// time.
    runnable: Duration,
    blocked: Duration,
    previous: Sample,
    cpu: Duration,
    peak_memory: u64,
}

impl Watchdog {
    pub(super) fn new(limits: Limits, started: Instant, interval: Duration) -> Self {
        Self {
            limits,
            interval,
            sampled: started,
            runnable: Duration::ZERO,
            blocked: Duration::ZERO,
            previous: Sample::default(),
            cpu: Duration::ZERO,
            peak_memory: 0,
        }
    }

    pub(super) fn until_due(&self) -> Duration {
        self.interval.saturating_sub(self.sampled.elapsed())
    }

    pub(super) fn cpu(&self) -> Duration {
        self.cpu
    }

    pub(super) fn peak_memory(&self) -> u64 {
        self.peak_memory
    }

    /// `reaped` is the CPU time of the job's processes that are gone.
    pub(super) fn check(&mut self, sample: Sample, reaped: Duration) -> Option<Stop> {
        let now = Instant::now();
        // After a long gap the helper itself was frozen, and so most likely was the job.
        let span = (now - std::mem::replace(&mut self.sampled, now)).min(self.interval * 20);
        self.account(Sample { cpu: sample.cpu + reaped, ..sample }, span)
    }

    fn account(&mut self, sample: Sample, span: Duration) -> Option<Stop> {
        *(if sample.is_runnable { &mut self.runnable } else { &mut self.blocked }) += span;
        // A sum over processes isn't read in one instant, and may count one twice while it forks or
        // is reaped. Such a sum counts only as far as two samples in a row agree.
        let previous = std::mem::replace(&mut self.previous, sample);
        self.cpu = self.cpu.max(sample.cpu.min(previous.cpu)).max(sample.cpu_seen);
        self.peak_memory =
            self.peak_memory.max(sample.largest).max(sample.memory.min(previous.memory));
        // Runnable time beyond the CPU time was spent waiting for a core, which is no fault of the job.
        let wall = self.blocked + self.runnable.min(self.cpu);
        if self.peak_memory > self.limits.memory {
            Some(Stop::Memory)
        } else if self.cpu > self.limits.time {
            Some(Stop::Cpu)
        } else {
            (wall > self.limits.wall()).then_some(Stop::Wall)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn watchdog() -> Watchdog {
        Watchdog::new(Limits { time: SECOND, memory: 100, output: 1 }, Instant::now(), SECOND)
    }

    #[test]
    fn waiting_for_a_core_is_not_wall_time_but_sleeping_is() {
        let mut watchdog = watchdog();
        assert_eq!(
            watchdog.account(Sample { is_runnable: true, ..Sample::default() }, SECOND * 60),
            None
        );
        assert_eq!(watchdog.account(Sample::default(), SECOND * 3), None);
        assert_eq!(watchdog.account(Sample::default(), SECOND), Some(Stop::Wall));
    }

    #[test]
    fn a_sum_over_processes_needs_two_samples() {
        let mut watchdog = watchdog();
        let doubled = Sample { largest: 60, memory: 120, ..Sample::default() };
        assert_eq!(watchdog.account(doubled, Duration::ZERO), None);
        assert_eq!(watchdog.account(doubled, Duration::ZERO), Some(Stop::Memory));
    }
}
