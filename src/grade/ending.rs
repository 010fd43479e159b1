//! Checks a finished run against the exit code and the stderr that its case expects.

use super::stderr_patterns::SANITIZER;
use super::{Attempt, Difference, Failure};
use crate::base::files::{self, Blob};
use crate::base::text::regex;
use crate::base::{Comparison, Result, Verdict};
use crate::exec::{Exit, Log};
use crate::load::cases::Case;
use crate::toolchain::Program;

#[derive(Debug, Clone, Default)]
pub(crate) struct ExpectedEnding {
    exit_code: Option<u8>,
    stderr: Option<Vec<u8>>,
}

impl ExpectedEnding {
    pub(super) fn of(case: &Case) -> Result<Self> {
        let read = |path: &std::path::PathBuf| files::read(path, Log::KEPT as u64);
        let stderr = case.extras().stderr.as_ref().map(read).transpose()?;
        Ok(Self {
            exit_code: case.extras().exit_code()?,
            stderr: stderr.map(files::clean_bytes).transpose()?,
        })
    }

    /// A sanitizer's report fails a run whatever its exit code, unless the case expects that very report.
    pub(super) fn check(&self, attempt: &mut Attempt, program: &Program) -> Result<()> {
        let has_ended_by_itself = matches!(attempt.verdict(), Verdict::Ac | Verdict::Re)
            && attempt.outcome.stopped.is_none();
        if !has_ended_by_itself {
            return Ok(());
        }
        if let Some(code) = self.exit_code.filter(|code| *code != 0) {
            let exit = attempt.outcome.exit;
            let verdict = if exit == Exit::SUCCESS { Verdict::Wa } else { Verdict::Re };
            attempt.failure = (exit != Exit::Code(code.into())).then(|| {
                Failure::new(verdict, format!("{exit}, but the case expects exit code {code}"))
            });
        }
        let has_no_code = program.has_void_main && self.exit_code.is_none();
        if has_no_code
            && matches!(attempt.outcome.exit, Exit::Code(1..))
            && attempt.stderr.total() == 0
        {
            attempt.failure = None;
        }
        match &self.stderr {
            Some(expected) if attempt.failure.is_none() => {
                let actual = program.translate(&attempt.stderr).text().into();
                let difference = Difference::between(
                    &Blob::Memory(expected.clone()),
                    &actual,
                    &Comparison::default(),
                )?;
                attempt.failure = difference.as_ref().map(|difference| {
                    Failure::new(Verdict::Wa, format!("on stderr, {}", difference.mismatch.message))
                });
                attempt.difference = difference;
            }
            _ => {
                if let Some(message) = with_place(attempt, program) {
                    attempt.failure = Some(Failure::new(Verdict::Re, message));
                }
            }
        }
        Ok(())
    }
}

/// What a sanitizer reports, or the crash of a program with checks, and the user's line that it came from.
fn with_place(Attempt { stderr, failure, .. }: &Attempt, program: &Program) -> Option<String> {
    let text = stderr.text();
    let Some(said) = SANITIZER.find(&program.translate(stderr)) else {
        let crash = failure
            .as_ref()
            .filter(|failure| program.is_sanitized && failure.verdict == Verdict::Re)?;
        let place = program.place_in(&text).filter(|_| !crash.message.contains(" at "))?;
        return Some(format!("{} at {place}", crash.message));
    };
    let fault = regex(r"runtime error: .*|\w+Sanitizer: (?:attempting |detected |data )?[\w-]+");
    let fault = fault.find(&said).map_or(&*said, |found| found.as_str());
    let start = text.find(fault).and_then(|at| text[..at].rfind('\n')).unwrap_or(0);
    let (prints, report) = text.split_at(start);
    let place = program.place_in(report).map(|text| text + ": ").unwrap_or_default();
    // An assertion or an exception has given its own cause just before.
    let cause =
        prints.lines().rfind(|line| !line.contains("DEADLYSIGNAL") && !line.starts_with("=="));
    Some(match cause.filter(|_| fault.ends_with("ABRT")) {
        Some(cause) => format!("{place}it aborted: {}", program.translate_text(cause.trim())),
        None => format!("a sanitizer reports: {place}{fault}"),
    })
}
