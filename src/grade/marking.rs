//! What more is asked of a case's result where it counts towards a student's mark.

use super::signs::LACK_OF_MACHINE;
use super::{Attempt, Difference, Failure, Input, prompts};
use crate::base::files::Blob;
use crate::base::{Comparison, Marking, Result, Verdict, text};
use crate::exec::Exit;

const ANSWER_WIDTH: usize = 60;

/// A crash that may be the machine's fault gets no verdict, where a user would just read its message.
pub(super) fn spare_the_student(attempt: &mut Attempt) {
    if attempt.verdict() != Verdict::Re {
        return;
    }
    let is_killed =
        attempt.outcome.stopped.is_none() && attempt.outcome.exit == Exit::Signal(libc::SIGKILL);
    let said = is_killed.then(|| attempt.outcome.exit.to_string());
    if let Some(said) = said.or_else(|| LACK_OF_MACHINE.find(&attempt.stderr)) {
        let cause =
            format!("{said}; mend the machine if that is at fault, or else mark it yourself");
        attempt.failure = Some(Failure::new(Verdict::Je, cause));
    }
}

/// Sums up a failed case's answer, so that students who fail alike can be grouped.
pub(super) fn describe(
    attempt: &Attempt,
    input: &Input,
    expected: &Blob,
    rules: &Comparison,
) -> Result<Marking> {
    let mut marking = Marking::default();
    let waits_for_key = prompts::with_key_pressed(attempt, input)?.is_some();
    if attempt.verdict() != Verdict::Wa && !waits_for_key {
        return Ok(marking);
    }
    let bare =
        prompts::bare_answer(input, &attempt.output, expected)?.filter(|_| attempt.value.is_none());
    marking.answer = Some(match bare.as_ref().filter(|_| rules.allow_prompts) {
        Some(bare) => gist(&bare.clone().into())?,
        None => gist(&attempt.output)?,
    });
    if bare.is_some() && (attempt.difference.is_some() || waits_for_key) && !rules.allow_prompts {
        let plain = Difference::between(expected, &attempt.output, rules)?;
        let left =
            plain.map(|plain| prompts::difference(plain, input, expected, &attempt.output, rules));
        marking.is_right_but_for_prompts = matches!(left.transpose()?, Some(None));
    }
    Ok(marking)
}

/// A short form of an answer. Answers that differ only in white space get the same, unless they are long.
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
