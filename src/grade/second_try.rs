//! Keeps a solution from failing for the way in which the judge has run it: with sanitizers, under CPython, with a
//! small heap, or without a library of its site.

use super::stderr_patterns::{NEEDS_PYPY, OUT_OF_MEMORY, SANITIZER, SANITIZER_GAVE_UP};
use super::{Attempt, Failure, verdict};
use crate::base::{Error, Limits, Result, Rules, Verdict, text};
use crate::exec::{Exit, Role, Runner, Stop};
use crate::inputs::Schema;
use crate::toolchain::{Change, Program};

/// Makes an attempt with `run`, and a second one if a change may help. Returns the one that counts.
pub(super) fn best_attempt(
    program: &Program,
    schema: &Schema,
    rules: &Rules,
    runner: &mut dyn Runner,
    run: impl Fn(&Program, &Rules, &mut dyn Runner) -> Result<Attempt>,
) -> Result<Attempt> {
    let run = |program: &Program, rules: &Rules, runner: &mut dyn Runner| {
        run(program, rules, runner).map(|attempt| excusing_libraries(attempt, program))
    };
    let mut first = run(program, rules, runner)?;
    let may_help = |change: &Change| may_help(*change, &first, program.role, &rules.limits);
    let Some(change) = program.possible_change().filter(may_help) else { return Ok(first) };
    log::debug!("a second try, after {}: {change:?}", first.verdict());
    let mut limits = rules.limits;
    if let Change::PyPy(_) = change {
        limits.memory = limits.memory.max(rules.pypy_memory.unwrap_or_default());
    }
    let second = match program.changed(schema, runner) {
        Ok(changed) => Ok(run(&changed, &Rules { limits, ..rules.clone() }, runner)?),
        Err(_) if runner.is_cancelled() => return Ok(Attempt::failed(Failure::skipped())),
        Err(error) => Err(error),
    };
    // Time and memory are judged on the plain build. A fault that the sanitizers find still counts,
    // so their build runs once more under wider limits.
    if change == Change::NoChecks
        && matches!(first.verdict(), Verdict::Tle | Verdict::Mle)
        && second.as_ref().is_ok_and(|attempt| attempt.failure.is_none())
    {
        let checked = run(program, &rules.with_room_for_checks(), runner)?;
        if SANITIZER.find(&checked.stderr).is_some()
            && SANITIZER_GAVE_UP.find(&checked.stderr).is_none()
        {
            return Ok(checked);
        }
    }
    let has_crashed = |attempt: &Attempt| matches!(attempt.verdict(), Verdict::Re | Verdict::Ce);
    match (change, second) {
        // PyPy lacks some of CPython's syntax and libraries, so a crash there says nothing of the timeout.
        (Change::PyPy(site), second)
            if first.verdict() == Verdict::Tle && second.as_ref().map_or(true, has_crashed) =>
        {
            let cause = second
                .map_or_else(|error: Error| error.to_string(), |attempt| last_words(&attempt));
            if let Some(failure) = &mut first.failure {
                let cause = text::first_line(&cause);
                failure.message +=
                    &format!(" with CPython; {site} also has PyPy, but here {cause}");
            }
            Ok(first)
        }
        // Both builds crashed, and the one with sanitizers says where.
        (Change::NoChecks, Ok(second))
            if first.verdict() == Verdict::Re && second.verdict() == Verdict::Re =>
        {
            Ok(first)
        }
        (_, Ok(second)) => Ok(Attempt { second_try: Some((change, limits)), ..second }),
        (_, Err(_)) if first.failure.is_none() => Ok(first),
        (_, Err(error)) => Ok(Attempt { failure: Some(Failure::new(Verdict::Je, error)), ..first }),
    }
}

fn may_help(change: Change, first: &Attempt, role: Role, limits: &Limits) -> bool {
    let Attempt { outcome, stderr, .. } = first;
    match (change, first.verdict()) {
        (Change::NoChecks, Verdict::Tle | Verdict::Mle | Verdict::Je) => true,
        (Change::NoChecks, Verdict::Ac) => verdict::close_call(outcome, 0, limits).is_some(),
        // On some kernels, a sanitizer's runtime now and then crashes as it starts.
        (Change::NoChecks, Verdict::Re) => {
            SANITIZER_GAVE_UP.find(stderr).is_some()
                || outcome.exit == Exit::Signal(libc::SIGSEGV)
                    && last_words(first) == outcome.exit.to_string()
        }
        (Change::PyPy(_), Verdict::Tle) => role == Role::Solution && !is_asleep(first),
        (Change::PyPy(_), Verdict::Re) => NEEDS_PYPY.find(stderr).is_some(),
        (Change::WholeHeap, Verdict::Mle) => OUT_OF_MEMORY.find(stderr).is_some(),
        // A heap that is nearly full spends its time on collections.
        (Change::WholeHeap, Verdict::Tle) => outcome.memory > limits.memory / 4 * 3,
        _ => false,
    }
}

fn is_asleep(Attempt { outcome, .. }: &Attempt) -> bool {
    outcome.stopped == Some(Stop::Wall) && outcome.cpu < outcome.wall / 20
}

fn last_words(attempt: &Attempt) -> String {
    let message =
        attempt.failure.as_ref().map(|failure| failure.message.clone()).unwrap_or_default();
    match attempt.stderr.text().trim_end().lines().next_back() {
        Some(line) if attempt.verdict() == Verdict::Re => {
            format!("that fails with {}", text::brief(line, 200))
        }
        _ => message,
    }
}

fn excusing_libraries(mut attempt: Attempt, program: &Program) -> Attempt {
    if let Some(failure) = &mut attempt.failure
        && matches!(failure.verdict, Verdict::Re | Verdict::Je)
        && let Some(error) =
            program.missing_library(&[attempt.stderr.text(), failure.message.clone()].join("\n"))
    {
        *failure = Failure::new(Verdict::Je, error);
    }
    attempt
}

impl Attempt {
    /// How it was run, if the user would expect another way.
    pub(crate) fn ran_with(&self) -> Option<&'static str> {
        match self.second_try?.0 {
            Change::NoChecks => Some("no sanitizers"),
            Change::PyPy(_) => Some("PyPy"),
            Change::WholeHeap => None,
        }
    }
}
