//! Runs the reference and the solution on one input.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::doubts::Doubts;
use super::find::Find;
use super::reference_budget::{InputSize, ReferenceBudget};
use super::uniqueness::Reversal;
use super::{TIME_FOR_A_GLANCE, several};
use crate::base::files::Blob;
use crate::base::{Error, Limits, Result, Rules, Verdict, text};
use crate::exec::Runner;
use crate::grade::{Attempt, Failure, Input, Jury, Start, no_answer};
use crate::toolchain::Program;

/// From this many bytes on, starting a process is a small part of a run, and gives its true time.
const LARGEST_WARM: u64 = 256 << 10;

/// A search waits for the solution this long, plus so many times its longest run and the reference's time.
const SHORTEST_LIMIT: Duration = Duration::from_millis(150);
const TIMES_LONGEST_RUN: u32 = 8;
const TIMES_REFERENCE: u32 = 20;
/// On a large input the reference has no time yet. The solution gets a fifth of its limit, but at least this.
const SHORTEST_LIMIT_WHEN_LARGE: Duration = Duration::from_secs(2);

/// How runtimes say that a recursion went too deep.
const TOO_DEEP: [&str; 4] =
    ["RecursionError", "StackOverflowError", "call stack size", "stack overflow"];

#[derive(Clone)]
pub(super) struct Trial<'a> {
    pub jury: &'a Jury,
    pub solution: &'a Program,
    pub answers: Answers<'a>,
    pub budget: ReferenceBudget,
    pub rules: Rules,
    pub start: Start,
    /// The least time that the solution gets. Until a fresh run has shown its start-up, it gets the real limit.
    pub least_limit: Option<Duration>,
    /// Whether the time limit in `rules` is shorter than the real one.
    is_hurried: bool,
    pub doubts: &'a Doubts,
    /// Whether the reference has ever printed or returned anything.
    pub reference_has_printed: Arc<AtomicBool>,
}

/// What says whether an answer is right.
#[derive(Clone, Copy)]
pub(super) enum Answers<'a> {
    Reference(&'a Program),
    /// A checker or an interactor that needs no expected output.
    OwnJudge,
    Nothing,
}

/// A run in which the solution didn't fail.
pub(super) struct Pass {
    /// The right one, unless the solution's went unchecked.
    pub answer: Option<Blob>,
    /// The solution gave another answer, which may be right too.
    pub has_differed: bool,
    /// The reference was asked, and couldn't finish.
    pub reference_gave_up: bool,
    /// If it was asked, and did finish.
    pub reference_time: Option<Duration>,
    pub time: Duration,
    pub is_warm: bool,
}

pub(super) enum Tried {
    Passed(Pass),
    Failed(Box<Find>),
    Invalid,
    /// The reference failed on it, or gave an answer that the statement rules out. So it is taken to
    /// break a rule that the drafted declaration lacks. The text says what happened.
    Dropped(String),
    /// The reference or the checker failed.
    Unjudged(Error),
    Cancelled,
}

/// What came of asking the reference.
enum Asked {
    Answer(Blob, Duration),
    TooLarge,
    /// The reference failed or was cancelled, so the solution isn't tried.
    NoTrial(Tried),
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        jury: &'a Jury,
        solution: &'a Program,
        answers: Answers<'a>,
        rules: Rules,
        doubts: &'a Doubts,
    ) -> Self {
        let (budget, least_limit, is_hurried, reference_has_printed) = Default::default();
        Self {
            jury,
            solution,
            answers,
            budget,
            rules,
            start: Start::Warm,
            least_limit,
            is_hurried,
            doubts,
            reference_has_printed,
        }
    }

    pub(super) fn with_rules(&self, rules: Rules) -> Self {
        Self { rules, ..self.clone() }
    }

    /// The trial in which the solution always gets the real limit.
    pub(super) fn unhurried(&self) -> Self {
        Self { least_limit: None, ..self.clone() }
    }

    pub(super) fn make_room_for(&mut self, run: Duration) {
        self.least_limit = self.least_limit.max(Some(SHORTEST_LIMIT + TIMES_LONGEST_RUN * run));
    }

    /// A copy whose time limit is `least_limit + more`, but at most the real limit.
    fn hurried(&self, more: Duration) -> Self {
        let (mut copy, real) = (self.clone(), self.rules.limits.time);
        let short = self.least_limit.filter(|_| self.jury.interactor.is_none());
        copy.rules.limits.time = short.map_or(real, |least| real.min(least + more));
        Self { is_hurried: copy.rules.limits.time < real, ..copy }
    }

    pub(super) fn run(
        &self,
        input: &Input,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Tried> {
        let find = match self.compare(input, start, runner)? {
            Tried::Failed(find) => find,
            other => return Ok(other),
        };
        if let Some(promise) =
            self.doubts.one_answer.as_ref().filter(|answer| answer.can_be_tested())
            && !find.is_sure()
            && matches!(find.failure.verdict, Verdict::Wa | Verdict::Je)
            && self
                .reversal(input, &find.expected, runner)?
                .is_some_and(|reversal| promise.is_broken_by(reversal))
        {
            let find = Find { is_suspect: true, ..*find }.depending_on(
                "the reference doesn't show a second answer when it is given the input in reverse",
                "the examples".into(),
                "check both answers by hand",
            );
            return Ok(Tried::Failed(find.into()));
        }
        Ok(Tried::Failed(find))
    }

    pub(super) fn reversal(
        &self,
        input: &Input,
        answer: &Blob,
        runner: &mut dyn Runner,
    ) -> Result<Option<Reversal>> {
        let ask = |reversed: &Input| self.answer(reversed, Some(TIME_FOR_A_GLANCE), runner);
        Reversal::of(&self.jury.schema, input, answer, ask)
    }

    fn compare(&self, input: &Input, start: Start, runner: &mut dyn Runner) -> Result<Tried> {
        if !self.jury.is_valid(input, &self.rules, runner)? {
            return Ok(Tried::Invalid);
        }
        let (start, size) = (
            if input.text.len() > LARGEST_WARM { Start::Fresh } else { start },
            InputSize::of(input),
        );
        let reference = match self.answers {
            Answers::OwnJudge => return self.against(input, Blob::default(), start, runner),
            Answers::Reference(reference) if self.budget.covers(size) => reference,
            _ => return self.against(input, no_answer(), start, runner),
        };
        // On a large input the solution goes first, so that its timeout needn't wait for the reference's.
        let mut early = None;
        if size.is_large() && self.jury.interactor.is_none() {
            let hurried = self.hurried(SHORTEST_LIMIT_WHEN_LARGE.max(self.rules.limits.time / 5));
            let attempt = self.jury.grade(
                self.solution,
                input,
                &no_answer(),
                &hurried.rules,
                start,
                runner,
            )?;
            // Two programs that crash on a drafted input more likely read another layout than have one fault.
            if attempt.verdict() == Verdict::Re && self.jury.schema.is_from_statement() {
                let rules = self.rules.with_generous_limits();
                let answer = self.jury.answer(reference, input, &rules, start, runner)?;
                if let Some(cause) = answer
                    .complaint("reference", reference)
                    .filter(|_| answer.verdict() == Verdict::Re)
                {
                    return Ok(Tried::Dropped(text::first_line(&cause).into()));
                }
            }
            if attempt.failure.is_some() {
                return hurried.conclude(attempt, input, no_answer());
            }
            early = Some(attempt);
        }
        let own_time = early.as_ref().map_or(Duration::ZERO, |attempt| attempt.outcome.cpu);
        let time = self.budget.time.filter(|_| !size.is_tiny()).map(|time| time.max(4 * own_time));
        let (expected, reference_time, reference_gave_up) =
            match self.ask(reference, input, time, start, runner)? {
                Asked::Answer(answer, time) => (answer, Some(time), false),
                Asked::TooLarge => (no_answer(), None, true),
                Asked::NoTrial(tried) => return Ok(tried),
            };
        let tried = match early {
            Some(attempt) => self.conclude(
                self.jury.assess(attempt, input, &expected, &self.rules, runner)?,
                input,
                expected,
            )?,
            None => {
                let more = reference_time
                    .map_or(self.rules.limits.time, |duration| TIMES_REFERENCE * duration);
                self.hurried(more).against(input, expected, start, runner)?
            }
        };
        Ok(match tried {
            Tried::Passed(pass) => {
                Tried::Passed(Pass { reference_gave_up, reference_time, ..pass })
            }
            other => other,
        })
    }

    /// The reference's answer, if it gives one in this time.
    pub(super) fn answer(
        &self,
        input: &Input,
        time: Option<Duration>,
        runner: &mut dyn Runner,
    ) -> Result<Option<Blob>> {
        let Answers::Reference(reference) = self.answers else { return Ok(None) };
        Ok(match self.ask(reference, input, time, Start::Fresh, runner)? {
            Asked::Answer(answer, _) => Some(answer),
            _ => None,
        })
    }

    fn ask(
        &self,
        reference: &Program,
        input: &Input,
        time: Option<Duration>,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Asked> {
        let full = self.rules.limits.generous();
        let limits = Limits { time: time.map_or(full.time, |time| time.min(full.time)), ..full };
        let answer = self.jury.answer(
            reference,
            input,
            &Rules { limits, hash_seed: Some(0), ..self.rules.clone() },
            start,
            runner,
        )?;
        let Some(cause) = answer.complaint("reference", reference) else {
            let has_printed = answer.value.is_some() || !is_blank(&answer.output)?;
            self.reference_has_printed.fetch_or(has_printed, Ordering::Relaxed);
            return Ok(Asked::Answer(answer.output, answer.outcome.wall));
        };
        let size = InputSize::of(input);
        let is_too_large = match answer.verdict() {
            Verdict::Skip => return Ok(Asked::NoTrial(Tried::Cancelled)),
            Verdict::Tle | Verdict::Mle | Verdict::Ole => !size.is_tiny(),
            // A brute force may have arrays that hold only small inputs.
            Verdict::Re => {
                size.is_large()
                    || !size.is_tiny() && TOO_DEEP.iter().any(|sign| cause.contains(sign))
            }
            _ => false,
        };
        if self.jury.schema.is_from_statement()
            && !is_too_large
            && !matches!(answer.verdict(), Verdict::Ce | Verdict::Je)
        {
            return Ok(Asked::NoTrial(Tried::Dropped(text::first_line(&cause).into())));
        }
        let next_step = match input.values.is_empty() || reference.calling.is_function {
            true => "fix the reference, or narrow the declared input to what it can answer",
            false => {
                "fix the reference, narrow the declared input to what it can answer, or state the lines that it reads with `separator` and `new_line`"
            }
        };
        Ok(if is_too_large {
            Asked::TooLarge
        } else {
            Asked::NoTrial(Tried::Unjudged(showing(&cause, input, next_step)?))
        })
    }

    /// Runs the solution alone.
    pub(super) fn against(
        &self,
        input: &Input,
        expected: Blob,
        start: Start,
        runner: &mut dyn Runner,
    ) -> Result<Tried> {
        self.conclude(
            self.jury.grade(self.solution, input, &expected, &self.rules, start, runner)?,
            input,
            expected,
        )
    }

    fn conclude(&self, attempt: Attempt, input: &Input, expected: Blob) -> Result<Tried> {
        let has_differed = several::may_be_another(&attempt, &self.rules);
        let dispute =
            if has_differed { several::dispute(&attempt.output, &expected)? } else { None };
        Ok(match attempt.failure.clone().filter(|_| !has_differed || dispute.is_some()) {
            None => Tried::Passed(Pass {
                has_differed,
                answer: Some(expected).filter(|expected| !crate::grade::is_no_answer(expected)),
                reference_gave_up: false,
                reference_time: None,
                time: match attempt.outcome.cpu {
                    // Not every server measures CPU time.
                    Duration::ZERO if attempt.is_warm => attempt.outcome.wall,
                    cpu => cpu,
                },
                is_warm: attempt.is_warm,
            }),
            Some(Failure { verdict: Verdict::Skip, .. }) => Tried::Cancelled,
            // An answer that the comparison can neither pass nor fail is a find in doubt.
            Some(Failure { verdict: Verdict::Je, message, .. })
                if !attempt.is_undecided && attempt.difference.is_none() =>
            {
                let next_step = "mend the program or setting that this names, and search again";
                Tried::Unjudged(showing(&message, input, next_step)?)
            }
            Some(failure) => {
                let (input, premises) = (input.share()?, Vec::new());
                let is_provisional = self.is_hurried && failure.verdict == Verdict::Tle;
                let mut find = Find {
                    input,
                    expected,
                    attempt,
                    failure,
                    premises,
                    is_provisional,
                    is_suspect: false,
                };
                if let Some(cause) = self.doubts.violation(&find)? {
                    return Ok(Tried::Dropped(cause));
                }
                find.premises = self.doubts.premises(&find)?;
                Tried::Failed(find.with_doubt_about_answer(dispute).into())
            }
        })
    }
}

pub(super) fn is_blank(output: &Blob) -> Result<bool> {
    Ok(output.len() < 4096 && output.to_vec()?.trim_ascii().is_empty())
}

/// An error that shows the input at fault.
pub(super) fn showing(cause: &str, input: &Input, next_step: &str) -> Result<Error> {
    Ok(Error::new(
        format!("{}\non this input:\n{}", cause.trim_end(), input.text.excerpt((40, 4))?),
        next_step,
    ))
}
