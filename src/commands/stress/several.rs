//! Where a problem has several right answers, two that differ show nothing. One difference is still
//! worth a look: if only one program says that there is no answer, one of the two is wrong.

use crate::base::files::Blob;
use crate::base::text::regex;
use crate::base::{Result, Rules, Verdict};
use crate::grade::Attempt;
use crate::inputs::LARGEST_TEXT;

/// A whole line that says so, perhaps after the number of its test.
const NO_ANSWER: &str = r#"(?im)^(?:case #?\d+:)? *"?(?:-1(?: -1)*|no|none|nie|impossible|not possible|no (?:solution|answer)s?|:\(|\[(?:-1(?:, ?-1)*)?\]|"")[.!]?"? *$"#;

/// Whether all that is known against the answer is that it isn't the expected one of several.
pub(super) fn may_be_another(attempt: &Attempt, rules: &Rules) -> bool {
    rules.has_several_answers()
        && attempt.difference.is_some()
        && attempt.failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::Je)
}

/// For how many tests the output says that there is no answer. An answer may take any number of
/// lines, so two outputs can't be paired test by test.
fn refusals(output: &Blob) -> Result<usize> {
    let bytes = output.slice(0, LARGEST_TEXT)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().map(str::trim).filter(|line| line.len() < 40);
    let may_be_one = |line: &&str| !line.starts_with(|first: char| first.is_ascii_digit());
    let pattern = regex(NO_ANSWER);
    Ok(lines.filter(may_be_one).filter(|line| pattern.is_match(line)).count()
        + usize::from(text.trim().is_empty()))
}

/// Says who gives an answer, if the other says that there is none.
pub(super) fn dispute(output: &Blob, expected: &Blob) -> Result<Option<&'static str>> {
    let (own, others) = (refusals(output)?, refusals(expected)?);
    Ok((own != others).then_some(match own > others {
        true => "the solution says that there is no answer where the reference gives one",
        false => "the solution gives an answer where the reference says that there is none",
    }))
}
