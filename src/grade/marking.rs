//! The extra work on a failure that counts towards a student's mark.

use super::stderr_patterns::{DENIAL, MACHINE_FAULT};
use super::{Attempt, Difference, Failure, Input, prompts};
use crate::base::files::Blob;
use crate::base::prompts::Transcript;
use crate::base::{Comparison, Marking, Result, Verdict, text};
use crate::exec::{Exit, Stop};
use crate::toolchain::Program;

const ANSWER_WIDTH: usize = 60;

/// Turns a failure into JE if the machine or the sandbox may have caused it. A single user would
/// see that in the message, but a student would just lose the points.
pub(super) fn excuse_machine_faults(attempt: &mut Attempt, program: &Program) {
    let is_crash = attempt.verdict() == Verdict::Re;
    let is_killed =
        attempt.outcome.stopped.is_none() && attempt.outcome.exit == Exit::Signal(libc::SIGKILL);
    let said = is_killed.then(|| attempt.outcome.exit.to_string());
    let lack = said.or_else(|| MACHINE_FAULT.find(&attempt.stderr)).filter(|_| is_crash);
    let denial =
        || DENIAL.find(&program.translate(&attempt.stderr)).filter(|_| program.is_confined());
    let cause = match lack {
        Some(said) => {
            Some(format!("{said}; mend the machine if that is at fault, or else mark it yourself"))
        }
        None => denial()
            .map(|said| format!("the sandbox may have made it fail: {said}; mark it yourself")),
    };
    if let Some(cause) = cause {
        attempt.failure = Some(Failure::new(Verdict::Je, cause));
    }
}

/// Sums up a failure, so that students who fail alike can be grouped.
pub(super) fn describe(
    attempt: &mut Attempt,
    input: &Input,
    expected: &Blob,
    rules: &Comparison,
) -> Result<Marking> {
    let run = prompts::transcript(input, &attempt.output, expected, rules)?;
    let is_text = attempt.value.is_none() && !attempt.is_literal;
    let mut marking = Marking {
        may_have_prompts: is_text
            && !rules.allow_prompts
            && run.as_ref().is_some_and(Transcript::may_have_prompts),
        ..Marking::default()
    };
    let is_right = Difference::between(expected, &attempt.output, rules)?.is_none();
    let Some(failure) = &mut attempt.failure else { return Ok(marking) };
    // A validator may have said something, though the verdict has another cause.
    let own_words =
        |said| if failure.verdict == Verdict::Wa { said } else { failure.message.clone() };
    marking.team_message = attempt.team_message.clone().map(own_words);
    match (failure.verdict, attempt.outcome.stopped) {
        (Verdict::Wa, _) => {
            let stripped =
                run.filter(|_| is_text && rules.allow_prompts && attempt.prompts.are_known);
            let [bare, _] =
                stripped.map(|run| attempt.prompts.strip(&run).map(Some)).unwrap_or_default();
            marking.answer = Some(gist(
                &bare.map_or(attempt.output.share(), |stripped| Ok(stripped.answer.into()))?,
            )?);
        }
        (Verdict::Re, _) => {
            let said = [attempt.stderr.text(), failure.message.clone()].join("\n");
            let thrown =
                text::regex(r"\b[A-Z]\w*(?:Error|Exception)\b|std::\w+|Assertion|panicked");
            let thrown = thrown.find_iter(&said).last();
            marking.cause = Some(
                thrown.map_or(attempt.outcome.exit.to_string(), |found| found.as_str().into()),
            );
            if let Some(thrown) = thrown.filter(|found| !failure.message.contains(found.as_str())) {
                failure.message += &format!(
                    ", with {}",
                    text::brief(text::first_line(&said[thrown.start()..]), 100)
                );
            }
            if is_right && attempt.output.len() > 0 {
                failure.message += ", although its output is right";
            }
        }
        (Verdict::Tle, Some(Stop::Wall)) => marking.cause = Some("sleeping or waiting".into()),
        (Verdict::Tle, _) => marking.cause = Some("an endless or slow computation".into()),
        _ => {}
    }
    Ok(marking)
}

/// A short form of an answer. Answers that differ only in white space get the same form, unless
/// they are long.
fn gist(answer: &Blob) -> Result<String> {
    let start = answer.slice(0, 1 << 16)?;
    let words: Vec<&[u8]> =
        start.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    let words = words.join(&b' ');
    let mut gist = text::brief(&words, ANSWER_WIDTH);
    if words.len() > ANSWER_WIDTH {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&words).update_reader(answer.reader(start.len() as u64))?;
        gist += &format!(" #{}", &hasher.finalize().to_hex()[..8]);
    }
    Ok(gist)
}
