//! Tells when a job has met a `ulimit` of the machine's. The judge can't lift a hard limit that it
//! was started under, and every job inherits it.

use rustix::process::{Resource, getrlimit};

use super::{Exit, Outcome};
use crate::base::Limits;

/// The `ulimit` option that ended a job, if that limit is tighter than the job's own.
pub(crate) fn machine_limit_met(
    outcome: &Outcome,
    limits: &Limits,
    lacked_memory: bool,
) -> Option<&'static str> {
    let hard = |resource: Resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let is_killed_by =
        |signal: i32| outcome.stopped.is_none() && outcome.exit == Exit::Signal(signal);
    let used_all_cpu =
        outcome.cpu.as_secs_f64() + 0.1 >= hard(Resource::Cpu) as f64 && outcome.cpu <= limits.time;
    match () {
        () if lacked_memory && hard(Resource::As) < limits.memory => Some("-v"),
        () if lacked_memory && hard(Resource::Data) < limits.memory => Some("-d"),
        () if is_killed_by(libc::SIGXFSZ) && hard(Resource::Fsize) < limits.output => Some("-f"),
        () if (is_killed_by(libc::SIGKILL) || is_killed_by(libc::SIGXCPU)) && used_all_cpu => {
            Some("-t")
        }
        // A stack that has reached its limit counts as resident memory in full.
        () if is_killed_by(libc::SIGSEGV)
            && hard(Resource::Stack) < limits.memory
            && outcome.memory >= hard(Resource::Stack) =>
        {
            Some("-s")
        }
        () => None,
    }
}
