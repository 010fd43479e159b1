//! Puts what may come in any order into one order, so that it can be compared.

use std::io;

use crate::base::files::Blob;
use crate::base::{AnyOrder, Comparison, Mode};
use crate::inputs::Value;

/// A sort key under which near numbers end up side by side, whatever their spelling.
fn rank(word: &[u8], rules: &Comparison) -> (Option<i64>, Vec<u8>) {
    let number = str::from_utf8(word)
        .ok()
        .filter(|_| rules.has_tolerance())
        .and_then(|word| word.parse::<f64>().ok());
    match number {
        // This turns the bits into an integer that sorts as `f64::total_cmp` does.
        Some(number) => (
            Some((number + 0.0).to_bits() as i64)
                .map(|bits| bits ^ ((bits >> 63) as u64 >> 1) as i64),
            Vec::new(),
        ),
        None if rules.ignores_case_of(word) => (None, word.to_ascii_lowercase()),
        None => (None, word.to_vec()),
    }
}

/// The text with its lines sorted, or the words of each line, or both.
pub(crate) fn sorted_text(text: &Blob, rules: &Comparison) -> io::Result<Blob> {
    let bytes = text.to_vec()?;
    let is_exact = rules.mode == Mode::Exact;
    let whole =
        if is_exact { bytes.strip_suffix(b"\n").unwrap_or(&bytes) } else { bytes.trim_ascii_end() };
    let words = |line: &'_ [u8]| -> Vec<Vec<u8>> {
        line.split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .map(<[u8]>::to_vec)
            .collect()
    };
    let mut lines: Vec<Vec<u8>> = whole.split(|byte| *byte == b'\n').map(<[u8]>::to_vec).collect();
    if rules.any_order != AnyOrder::Outer {
        for line in &mut lines {
            let mut own = words(line);
            own.sort_by_cached_key(|word| rank(word, rules));
            *line = own.join(&b' ');
        }
    }
    if rules.any_order != AnyOrder::Inner {
        let key = |line: &Vec<u8>| {
            (words(line).iter().map(|word| rank(word, rules)).collect::<Vec<_>>(), line.clone())
        };
        lines.sort_by_cached_key(key);
    }
    Ok(Blob::Memory([&lines.join(&b'\n'), &bytes[whole.len()..]].concat()))
}

/// Sorts the lists in a value whose type has `depth` levels of lists. A tree or a string keeps its
/// own order.
pub(crate) fn sorted_value(value: &Value, depth: usize, rules: &Comparison) -> Value {
    let Value::List(items) = value else { return value.clone() };
    if depth == 0 || rules.any_order == AnyOrder::No {
        return value.clone();
    }
    let inner = if rules.any_order == AnyOrder::Outer { AnyOrder::No } else { AnyOrder::All };
    let inner = Comparison { any_order: inner, ..*rules };
    let mut items: Vec<Value> =
        items.iter().map(|item| sorted_value(item, depth - 1, &inner)).collect();
    if rules.any_order != AnyOrder::Inner {
        let leaf = |leaf: &Value| match leaf {
            Value::Int(number) => (Some(*number), Vec::new()),
            Value::Float(_) => rank(
                leaf.to_string().as_bytes(),
                &Comparison { absolute_tolerance: Some(0.0), ..*rules },
            ),
            other => rank(other.to_string().as_bytes(), rules),
        };
        items.sort_by_cached_key(|item| {
            (item.leaves().map(leaf).collect::<Vec<_>>(), item.to_string())
        });
    }
    Value::List(items)
}
