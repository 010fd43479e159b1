//! From the facts of a finished process to its verdict, before any output is compared.

use super::Failure;
use crate::exec::{Exit, Outcome, Stop};
use crate::model::units::{show_bytes, show_time};
use crate::model::{Limits, Verdict};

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
        stopped if stopped == Some(Stop::Memory) || outcome.memory > limits.memory => {
            (Verdict::Mle, format!("memory passed the limit of {}", show_bytes(limits.memory)))
        }
        _ if heap_is_full => (
            Verdict::Mle,
            format!(
                "the runtime ran out of heap under the memory limit of {}",
                show_bytes(limits.memory)
            ),
        ),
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

/// From how the solution ended, and from the interactor's reply. A solution often crashes or hangs only
/// because the interactor has rejected it and left.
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
