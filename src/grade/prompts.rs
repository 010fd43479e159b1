//! Programs that talk to a person: they print prompts and labels, and may wait for a key at the end.

use super::{Attempt, Difference, Failure, Input, Jury, Start};
use crate::base::files::{self, Blob};
use crate::base::prompts::{Prompts, Stripped, Transcript, spaced};
use crate::base::{Comparison, Mode, Result, Verdict};
use crate::exec::Runner;
use crate::load::Rulebook;
use crate::load::cases::Case;
use crate::toolchain::Program;

/// An output above this size isn't meant for a person, so it is compared as it is.
const LARGEST_TEXT: u64 = 1 << 20;

/// A program's prompts are learnt from this many cases, which are spread over the suite.
const PROBES: usize = 24;

pub(super) fn transcript(
    input: &Input,
    output: &Blob,
    expected: &Blob,
    rules: &Comparison,
) -> Result<Option<Transcript>> {
    let text_of = |blob: &Blob| -> Result<String> {
        let text = files::decode_text(files::clean_bytes(blob.slice(0, LARGEST_TEXT)?)?);
        Ok(if rules.ignore_case { text.to_lowercase() } else { text })
    };
    if output.len().max(expected.len()) > LARGEST_TEXT {
        return Ok(None);
    }
    let input = [text_of(&input.text)?, input.arguments.join(" ")].join(" ");
    Ok(Some(Transcript { input, output: text_of(output)?, expected: text_of(expected)? }))
}

/// Judges again without prompts and labels. `plain` says how the output differs as it stands.
pub(super) fn failure(
    plain: Failure,
    prompts: &Prompts,
    run: &Transcript,
    rules: &Comparison,
) -> Result<Option<Failure>> {
    let undecided = |doubt: &str| {
        let message = format!("undecided: the output has the answer among other text, but {doubt}");
        Some(Failure::new(Verdict::Je, message))
    };
    if !prompts.are_known {
        let doubt =
            "the cases can't tell which is a prompt; grade it on cases with different answers";
        return Ok(undecided(doubt).filter(|_| run.may_have_prompts()).or(Some(plain)));
    }
    let (expected, mut failure) = (spaced(&run.expected).into(), Some(plain));
    let rules = Comparison { mode: Mode::Tokens, ..*rules };
    for Stripped { answer, doubt, is_no_prompt, is_in_one_piece } in prompts.strip(run) {
        let may_be_right = prompts.may_be_misread(&answer);
        let difference = Difference::between(&expected, &answer.into(), &rules)?;
        let is_laid_out = || has_layout(run) || rules.has_tolerance();
        match (difference, doubt) {
            _ if is_no_prompt => {}
            (Some(_), _) if may_be_right && run.may_have_prompts() => {
                failure =
                    undecided("the cases don't show that the rest is a prompt; judge it yourself");
            }
            (Some(left), _) => {
                let message = &left.mismatch.message;
                let what = message.split_once(": ").map_or(&**message, |(_, what)| what);
                let message = format!("apart from prompts and labels, {what}");
                failure
                    .iter_mut()
                    .filter(|failure| failure.verdict == Verdict::Wa)
                    .for_each(|failure| failure.message.clone_from(&message));
            }
            (None, Some(doubt)) => failure = undecided(&format!("{doubt}; judge it yourself")),
            (None, None) if is_laid_out() => return Ok(None),
            (None, None) if is_in_one_piece => {}
            (None, None) => failure = undecided("labels break its lines up; judge it yourself"),
        }
    }
    Ok(failure)
}

/// Numbers may stand on any lines, but a line of text must be printed whole.
fn has_layout(Transcript { output, expected, .. }: &Transcript) -> bool {
    let is_numbers = |line: &str| line.split_whitespace().all(|word| word.parse::<f64>().is_ok());
    let mut rest = output.as_str();
    let mut is_next =
        |line: &str| rest.split_once(line.trim_end()).map(|(_, after)| rest = after).is_some();
    expected.lines().all(|line| is_numbers(line) || is_next(line))
}

/// The input with Enter pressed after it, if the attempt failed once it had printed its answer. No other
/// program gets it, since one that reads to the end would stumble on an empty line.
pub(super) fn with_enter_pressed(
    attempt: &Attempt,
    input: &Input,
    expected: &Blob,
    rules: &Comparison,
) -> Result<Option<Input>> {
    let is_stuck = matches!(attempt.verdict(), Verdict::Re | Verdict::Tle);
    if !is_stuck
        || !transcript(input, &attempt.output, expected, rules)?
            .is_some_and(|transcript| transcript.may_have_prompts())
    {
        return Ok(None);
    }
    let (start, rest) = (Box::new(input.text.share()?), Box::new("\n\n".to_string().into()));
    Ok(Some(Input { text: Blob::Joined { start, len: input.text.len(), rest }, ..input.share()? }))
}

impl Jury {
    /// Learns the program's prompts by running it on some of the cases that allow them. A program
    /// that passes a case with its plain output has none.
    pub(super) fn learn_prompts(
        &self,
        program: &Program,
        cases: &[Case],
        rulebook: Rulebook,
        runner: &mut dyn Runner,
    ) -> Result<Prompts> {
        let allows = |case: &&Case| rulebook.rules_for(&case.name).compare.allow_prompts;
        let cases = Vec::from_iter(cases.iter().filter(allows));
        let (mut runs, mut timeouts) = (Vec::new(), 0);
        for case in cases.iter().step_by(cases.len().div_ceil(PROBES).max(1)) {
            let rules = rulebook.rules_for(&case.name);
            let (Ok(input), Ok(expected)) =
                (self.case_input(case, &rules, runner), self.expected(case, &rules))
            else {
                continue;
            };
            let attempt =
                self.attempt_with_enter(program, &input, &expected, &rules, Start::Fresh, runner)?;
            timeouts += usize::from(attempt.verdict() == Verdict::Tle);
            if timeouts > 2 || runner.is_cancelled() {
                break;
            } else if attempt.failure.is_some() {
                continue;
            } else if Difference::between(&expected, &attempt.output, &rules.compare)?.is_none() {
                return Ok(Prompts::none());
            }
            runs.extend(transcript(&input, &attempt.output, &expected, &rules.compare)?);
        }
        Ok(Prompts::learn(&runs))
    }
}
