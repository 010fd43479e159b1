//! Programs that talk to a person: they print prompts and labels, and may wait for a key at the end.

use super::{Attempt, Difference, Input};
use crate::base::files::Blob;
use crate::base::{Comparison, Mode, Result, Verdict};
use crate::grade::compare;

/// Nobody reads an output of this size, so it is compared as it is.
const LARGEST_TEXT: u64 = 1 << 20;

fn text_of(blob: &Blob) -> Result<Option<String>> {
    let bytes = (blob.len() <= LARGEST_TEXT).then(|| blob.to_vec()).transpose()?;
    Ok(bytes.map(crate::base::files::clean_bytes).transpose()?.map(crate::base::files::decode_text))
}

/// The output without its prompts and labels, unless it is too large.
pub(super) fn bare_answer(input: &Input, output: &Blob, expected: &Blob) -> Result<Option<String>> {
    let (input, both) =
        (text_of(&input.text)?.unwrap_or_default(), text_of(output)?.zip(text_of(expected)?));
    Ok(both.map(|(output, expected)| compare::without_prompts(&input, &output, &expected)))
}

/// Compares again without prompts and labels. `plain` is how the output differs as it stands.
pub(super) fn difference(
    mut plain: Difference,
    input: &Input,
    expected: &Blob,
    output: &Blob,
    rules: &Comparison,
) -> Result<Option<Difference>> {
    let printed = text_of(output)?.unwrap_or_default();
    let has_lost_words = |answer: &String| answer.split_whitespace().ne(printed.split_whitespace());
    let Some(answer) = bare_answer(input, output, expected)?.filter(has_lost_words) else {
        return Ok(Some(plain));
    };
    let is_numeric = text_of(expected)?.is_some_and(|text| compare::is_numeric(&text));
    let rules = Comparison { mode: if is_numeric { Mode::Tokens } else { rules.mode }, ..*rules };
    let Some(left) = Difference::between(expected, &answer.into(), &rules)? else {
        return Ok(None);
    };
    // The message is about the answer, and the diff shows what the program printed.
    let message = &left.mismatch.message;
    let what = message.split_once(": ").map_or(&**message, |(_, what)| what);
    plain.mismatch.message = format!("apart from prompts and labels, {what}");
    Ok(Some(plain))
}

/// The input with Enter pressed after it, if the attempt failed as it waited for that. No other program
/// gets it, since one that reads to the end would stumble on an empty line.
pub(super) fn with_key_pressed(attempt: &Attempt, input: &Input) -> Result<Option<Input>> {
    let end = attempt.output.slice(attempt.output.len().saturating_sub(500), 500)?;
    let is_stuck = matches!(attempt.verdict(), Verdict::Re | Verdict::Tle);
    if !is_stuck || !compare::ends_in_pause(&String::from_utf8_lossy(&end)) {
        return Ok(None);
    }
    let (start, rest) = (Box::new(input.text.share()?), Box::new("\n\n".to_string().into()));
    Ok(Some(Input { text: Blob::Joined { start, len: input.text.len(), rest }, ..input.share()? }))
}
