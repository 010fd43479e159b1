//! Compares a function's result with the expected value.

use super::Mismatch;
use super::word::compare_words;
use crate::base::Comparison;
use crate::inputs::Value;

/// Finds the first difference. Its offsets count from the start of each value's literal.
pub(crate) fn compare_values(
    expected: &Value,
    actual: &Value,
    rules: &Comparison,
) -> Option<Mismatch> {
    let (path, what) = first_difference(expected, actual, rules)?;
    let place: String = path.iter().map(|index| format!("[{index}]")).collect();
    let message = if path.is_empty() { what } else { format!("at {place}: {what}") };
    Some(Mismatch {
        message,
        expected: Some(offset(expected, &path)),
        actual: Some(offset(actual, &path)),
    })
}

fn first_difference(
    expected: &Value,
    actual: &Value,
    rules: &Comparison,
) -> Option<(Vec<usize>, String)> {
    let remark = match (expected, actual) {
        (Value::List(wanted), Value::List(got)) => {
            let inner = wanted.iter().zip(got).enumerate().find_map(|(index, (wanted, got))| {
                first_difference(wanted, got, rules)
                    .map(|(path, what)| ([vec![index], path].concat(), what))
            });
            let lengths = || {
                format!(
                    "expected a list of length {}, got one of length {}",
                    wanted.len(),
                    got.len()
                )
            };
            return inner.or_else(|| (wanted.len() != got.len()).then(|| (Vec::new(), lengths())));
        }
        _ if expected == actual => return None,
        (Value::Text(wanted), Value::Text(got))
            if rules.ignore_case && wanted.eq_ignore_ascii_case(got) =>
        {
            return None;
        }
        (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => {
            compare_words(expected.to_string().as_bytes(), actual.to_string().as_bytes(), rules)
                .err()?
        }
        _ => String::new(),
    };
    Some((Vec::new(), format!("expected {}, got {}{remark}", expected.brief(), actual.brief())))
}

/// Where the item at this path starts in the value's literal.
fn offset(value: &Value, path: &[usize]) -> u64 {
    let (Value::List(items), [index, rest @ ..]) = (value, path) else { return 0 };
    let before: usize =
        items[..*index].iter().map(|item| item.to_string().len() + ", ".len()).sum();
    ("[".len() + before) as u64 + offset(&items[*index], rest)
}
