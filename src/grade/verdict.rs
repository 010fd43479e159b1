//! Gives a finished process its verdict from its exit and its use of the limits, before any output
//! is compared.

use super::Failure;
use super::stderr_patterns::{BROKEN_RUNTIME, DEAD_THREAD, OUT_OF_MEMORY, UNFIT_MAIN};
use crate::base::units::{show_bytes, show_time};
use crate::base::{Limits, Verdict};
use crate::exec::{
    Exit, Log, MOST_FILES, MOST_PROCESSES, MOST_THREADS, Outcome, Stop, machine_limit_met,
};
use crate::toolchain::SPARE_DISK;

/// `None` if the process ended well.
pub(super) fn of_run(outcome: &Outcome, limits: &Limits, stderr: &Log) -> Option<Failure> {
    let failure = of_process(outcome, limits, false)?;
    let lacked_memory = OUT_OF_MEMORY.find(stderr).is_some();
    if let Some(option) = machine_limit_met(outcome, limits, lacked_memory) {
        let cause = format!(
            "the judge itself runs under a tighter limit than the case's; raise `ulimit {option}`"
        );
        return Some(Failure::new(Verdict::Je, cause));
    }
    if failure.verdict == Verdict::Re && !lacked_memory {
        if let Some(said) = BROKEN_RUNTIME.find(stderr) {
            return Some(Failure::new(
                Verdict::Je,
                format!("its runtime doesn't start: {said}; repair the toolchain"),
            ));
        }
        if UNFIT_MAIN.find(stderr).is_some() {
            let cause =
                "this JVM can't start its `main`; declare `public static void main(String[] args)`";
            return Some(Failure::new(Verdict::Ce, cause));
        }
    }
    of_process(outcome, limits, lacked_memory)
}

/// Turns a wrong answer into a crash if a thread has died, since that is the likelier cause.
pub(super) fn of_wrong_answer(failure: Failure, limits: &Limits, stderr: &Log) -> Failure {
    match DEAD_THREAD.find(stderr).filter(|_| failure.verdict == Verdict::Wa) {
        None => failure,
        Some(_) if OUT_OF_MEMORY.find(stderr).is_some() => out_of_memory(limits),
        Some(said) => Failure::new(Verdict::Re, format!("a thread died: {said}")),
    }
}

/// Checks stdout and stderr together against the output limit.
pub(super) fn of_all_output(bytes: u64, limits: &Limits) -> Option<Failure> {
    let message = || format!("stdout and stderr passed the limit of {}", show_bytes(limits.output));
    (bytes > limits.output).then(|| Failure::new(Verdict::Ole, message()))
}

pub(super) fn out_of_memory(limits: &Limits) -> Failure {
    let limit = show_bytes(limits.memory);
    Failure::new(
        Verdict::Mle,
        format!("the runtime ran out of heap under the memory limit of {limit}"),
    )
}

/// `None` if the process ended well. A measured excess counts even if the process ended by itself
/// before it could be stopped.
pub(super) fn of_process(
    outcome: &Outcome,
    limits: &Limits,
    heap_is_full: bool,
) -> Option<Failure> {
    let (verdict, message) = match outcome.stopped {
        Some(Stop::Cancelled) => return Some(Failure::skipped()),
        Some(Stop::Output) => {
            (Verdict::Ole, format!("output passed the limit of {}", show_bytes(limits.output)))
        }
        Some(Stop::Disk) => {
            let most = show_bytes(limits.output.saturating_add(SPARE_DISK));
            (
                Verdict::Ole,
                format!("its files passed the sandbox's limit of {most}, or of {MOST_FILES} files"),
            )
        }
        Some(Stop::Processes) => {
            let most = format!("{MOST_PROCESSES} processes or {MOST_THREADS} threads");
            (Verdict::Re, format!("it passed the sandbox's limit of {most}"))
        }
        stopped if stopped == Some(Stop::Memory) || outcome.memory > limits.memory => {
            (Verdict::Mle, format!("memory passed the limit of {}", show_bytes(limits.memory)))
        }
        _ if heap_is_full => return Some(out_of_memory(limits)),
        stopped if stopped == Some(Stop::Cpu) || outcome.cpu > limits.time => {
            (Verdict::Tle, format!("CPU time passed the limit of {}", show_time(limits.time)))
        }
        Some(_) => {
            let (wall, cpu) = (show_time(limits.wall()), show_time(outcome.cpu));
            (
                Verdict::Tle,
                format!(
                    "wall time passed the limit of {wall}, with only {cpu} of work: it sleeps or waits"
                ),
            )
        }
        None if outcome.exit != Exit::SUCCESS => (Verdict::Re, outcome.exit.to_string()),
        None => return None,
    };
    Some(Failure { verdict, message })
}

/// The verdict of an interactive run. A solution often crashes or hangs only because the interactor
/// has rejected it and left, so such a rejection comes first.
pub(super) fn of_dialogue(
    solution: Option<Failure>,
    interactor: Option<Failure>,
    interactor_ended_first: bool,
) -> Option<Failure> {
    match interactor.as_ref().map(|failure| failure.verdict) {
        Some(Verdict::Je) => interactor,
        Some(Verdict::Wa) if interactor_ended_first => interactor,
        _ => solution.or(interactor),
    }
}

/// Says which limit an accepted run came close to.
pub(super) fn close_call(outcome: &Outcome, output: u64, limits: &Limits) -> Option<String> {
    let shares = [
        (outcome.cpu.as_secs_f64() / limits.time.as_secs_f64(), "time"),
        (outcome.memory as f64 / limits.memory as f64, "memory"),
        (output as f64 / limits.output as f64, "output"),
    ];
    let (share, limit) =
        shares.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(share, _)| *share > 0.8)?;
    Some(format!("{:.0}% of the {limit} limit", share * 100.0))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn measured_use_decides_and_a_limit_outranks_a_crash() {
        let limits = Limits { time: Duration::from_secs(2), memory: 100, output: 100 };
        let verdict =
            |outcome: Outcome| of_process(&outcome, &limits, false).map(|failure| failure.verdict);
        let at_the_limits = Outcome { cpu: limits.time, memory: 100, ..Outcome::default() };
        let crashed = Outcome { exit: Exit::Signal(11), ..at_the_limits };
        assert_eq!(verdict(at_the_limits), None);
        assert_eq!(
            verdict(Outcome { cpu: Duration::from_millis(2001), ..at_the_limits }),
            Some(Verdict::Tle)
        );
        assert_eq!(verdict(crashed), Some(Verdict::Re));
        assert_eq!(verdict(Outcome { memory: 101, ..crashed }), Some(Verdict::Mle));
        assert_eq!(verdict(Outcome { stopped: Some(Stop::Wall), ..crashed }), Some(Verdict::Tle));
    }
}
