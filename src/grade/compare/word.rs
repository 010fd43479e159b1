//! Compares two words, as text or as numbers within a tolerance.

use std::io::{self, Read};

use crate::base::Comparison;
use crate::base::files::Blob;
use crate::base::units::AllowedError;

/// No number is longer than this.
const LONGEST_NUMBER: usize = 400;

/// The rules for this expected text. If all its numbers are written as whole ones, a tolerance lets no
/// other whole number pass for one of them.
pub(crate) fn for_expected(expected: &Blob, rules: &Comparison) -> io::Result<Comparison> {
    if !rules.has_tolerance() {
        return Ok(Comparison { exact_integers: true, ..*rules });
    }
    let mut word = Vec::new();
    for byte in expected.reader(0).bytes().chain([Ok(b' ')]) {
        let byte = byte?;
        if byte.is_ascii_alphanumeric() || b"+-.".contains(&byte) {
            word.extend((word.len() < LONGEST_NUMBER).then_some(byte));
            continue;
        }
        // A point after the last digit ends a sentence.
        let number = word.strip_suffix(b".").unwrap_or(&word);
        if number.iter().any(|byte| b".eE".contains(byte)) && parse::<f64>(number).is_some() {
            return Ok(Comparison { exact_integers: false, ..*rules });
        }
        word.clear();
    }
    Ok(Comparison { exact_integers: true, ..*rules })
}

/// Succeeds if the words count as equal. The error is a remark to add to the message, and may be
/// empty.
pub(crate) fn compare_words(
    expected: &[u8],
    actual: &[u8],
    rules: &Comparison,
) -> Result<(), String> {
    if expected == actual
        || (expected.eq_ignore_ascii_case(actual) && rules.ignores_case_of(expected))
    {
        return Ok(());
    }
    let bound =
        AllowedError { absolute: rules.absolute_tolerance, relative: rules.relative_tolerance };
    if bound == AllowedError::NONE {
        let near = Comparison { relative_tolerance: Some(1e-6), ..*rules };
        let is_rounding = [expected, actual].iter().any(|word| word.contains(&b'.'))
            && compare_words(expected, actual, &near).is_ok();
        return Err(if is_rounding { " (--tolerance would accept this)" } else { "" }.into());
    }
    let (Some(wanted), Some(got)) = (parse::<f64>(expected), parse::<f64>(actual)) else {
        return Err(String::new());
    };
    // Floats can't tell large neighbouring integers apart.
    let error = match (parse::<i128>(expected), parse::<i128>(actual)) {
        (Some(wanted), Some(got)) => wanted.abs_diff(got) as f64,
        _ => (wanted - got).abs(),
    };
    let allowed = [bound.absolute, bound.relative.map(|relative| relative * wanted.abs())];
    // In binary, 0.4 - 0.3 comes out a little above 0.1.
    let rounding = f64::EPSILON * wanted.abs().max(got.abs()) * 2.0;
    let is_within = |allowed: f64| error <= allowed + rounding.min(allowed * 1e-4);
    if error.is_finite() && allowed.into_iter().flatten().any(is_within) {
        let is_another_integer = rules.exact_integers && error > 0.0 && got.fract() == 0.0;
        return if is_another_integer {
            Err(" (whole numbers get no tolerance)".into())
        } else {
            Ok(())
        };
    }
    Err(format!(
        " (absolute error {error:.2e}, relative error {:.2e}, tolerance {bound})",
        error / wanted.abs()
    ))
}

/// Decimal numbers only: Rust's parser would also take `nan` and `inf`, which are plain words here.
fn parse<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    let is_decimal = word.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte));
    str::from_utf8(word).ok().filter(|_| is_decimal)?.parse().ok()
}
