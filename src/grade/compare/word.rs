//! Compares two words, as text or as numbers within a tolerance.

use crate::base::Comparison;

/// The error is a remark for the message, which may be empty.
pub(crate) fn compare_words(
    expected: &[u8],
    actual: &[u8],
    rules: &Comparison,
) -> Result<(), String> {
    if expected == actual || (rules.ignore_case && expected.eq_ignore_ascii_case(actual)) {
        return Ok(());
    }
    let bound = match (rules.absolute_tolerance, rules.relative_tolerance) {
        (None, None) => {
            let near = Comparison { relative_tolerance: Some(1e-6), ..*rules };
            let is_rounding = [expected, actual].iter().any(|word| word.contains(&b'.'))
                && compare_words(expected, actual, &near).is_ok();
            return Err(if is_rounding {
                " (--tolerance would accept this)".into()
            } else {
                String::new()
            });
        }
        both => both,
    };
    let (Some(wanted), Some(got)) = (parse::<f64>(expected), parse::<f64>(actual)) else {
        return Err(String::new());
    };
    // Floats can't tell large neighbouring integers apart.
    let error = match (parse::<i128>(expected), parse::<i128>(actual)) {
        (Some(wanted), Some(got)) if rules.exact_integers && wanted != got => {
            return Err(String::new());
        }
        (Some(wanted), Some(got)) => wanted.abs_diff(got) as f64,
        _ => (wanted - got).abs(),
    };
    let allowed = [bound.0, bound.1.map(|relative| relative * wanted.abs())];
    // In binary, 0.4 - 0.3 comes out a little above 0.1.
    let rounding = f64::EPSILON * wanted.abs().max(got.abs()) * 2.0;
    let is_within = |allowed: f64| error <= allowed + rounding.min(allowed * 1e-4);
    if error.is_finite() && allowed.into_iter().flatten().any(is_within) {
        return Ok(());
    }
    let bound = match bound {
        (Some(absolute), Some(relative)) if absolute == relative => format!("{absolute:e}"),
        (absolute, relative) => {
            let named = [("absolute", absolute), ("relative", relative)];
            named
                .iter()
                .filter_map(|(name, bound)| Some(format!("{name} {:e}", (*bound)?)))
                .collect::<Vec<_>>()
                .join(", ")
        }
    };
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
