//! Whole numbers of any size as decimal text, with the little arithmetic that their bounds need.

use std::cmp::Ordering;

use super::{Node, Operator, Syntax};

const MOST_DIGITS: usize = 10_000_000;
/// The limit for a base other than 10, whose powers take time in the square of their length.
const MOST_DIGITS_OF_OTHER_POWERS: f64 = 20_000.0;

/// Splits a number into its sign, which is empty or `-`, and its digits.
pub(super) fn split(number: &str) -> (&str, &str) {
    number.split_at(usize::from(number.starts_with('-')))
}

/// The number without leading zeros, if the word is one.
pub(super) fn canonical(word: &str) -> Option<String> {
    let (sign, digits) = split(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    is_number.then(|| match digits.trim_start_matches('0') {
        "" => "0".into(),
        digits => format!("{sign}{digits}"),
    })
}

pub(super) fn compare(a: &str, b: &str) -> Ordering {
    match (a.starts_with('-'), b.starts_with('-')) {
        (false, false) => (a.len(), a).cmp(&(b.len(), b)),
        (true, true) => (b.len(), b).cmp(&(a.len(), a)),
        (is_a_negative, is_b_negative) => is_b_negative.cmp(&is_a_negative),
    }
}

/// `number * factor + term`
fn affine(number: &str, factor: i64, term: i64) -> Option<String> {
    if let Ok(small) = number.parse::<i64>() {
        return Some((i128::from(small) * i128::from(factor) + i128::from(term)).to_string());
    }
    if factor == 0 {
        return Some(term.to_string());
    }
    // The product is beyond 64 bits, so the term can't change its sign.
    let (sign, digits) = split(number);
    let is_negative = sign.is_empty() == (factor < 0);
    let mut carry = if is_negative { -i128::from(term) } else { term.into() };
    let (mut rest, mut written) = (digits.bytes().rev().peekable(), Vec::new());
    while rest.peek().is_some() || carry > 0 {
        carry += i128::from(rest.next().map_or(0, |digit| digit - b'0')) * i128::from(factor).abs();
        written.push(char::from(b'0' + carry.rem_euclid(10) as u8));
        carry = carry.div_euclid(10);
    }
    written.extend(is_negative.then_some('-'));
    canonical(&written.iter().rev().collect::<String>())
}

fn power(base: i64, exponent: usize) -> Option<String> {
    if base == 10 {
        return (exponent <= MOST_DIGITS).then(|| format!("1{}", "0".repeat(exponent)));
    }
    if base < 2 || (base as f64).log10() * exponent as f64 > MOST_DIGITS_OF_OTHER_POWERS {
        return None;
    }
    let (exponent, step) = (exponent as u32, i64::MAX.ilog(base));
    let first = base.pow(exponent % step).to_string();
    (0..exponent / step).try_fold(first, |product, _| affine(&product, base.pow(step), 0))
}

/// Works out a constant such as `2 * 10^100 - 1`, in which one side of each operator fits 64 bits.
pub(super) fn constant(formula: &Syntax) -> Option<String> {
    let (operator, [left, right]) = match (&formula.node, &formula.parts[..]) {
        (Node::Whole(number), _) => return Some(number.to_string()),
        (Node::Binary(operator), [left, right]) => (operator, [constant(left)?, constant(right)?]),
        _ => return None,
    };
    match (operator, left.parse::<i64>().ok(), right.parse::<i64>().ok()) {
        (Operator::Power, Some(base), Some(exponent)) => power(base, exponent.try_into().ok()?),
        (Operator::Multiply, _, Some(factor)) => affine(&left, factor, 0),
        (Operator::Multiply, Some(factor), _) => affine(&right, factor, 0),
        (Operator::Add, _, Some(term)) => affine(&left, 1, term),
        (Operator::Add, Some(term), _) => affine(&right, 1, term),
        (Operator::Subtract, _, Some(term)) => affine(&left, 1, term.checked_neg()?),
        (Operator::Subtract, Some(term), _) => affine(&right, -1, term),
        _ => None,
    }
}
