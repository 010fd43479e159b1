//! The one encoding between the judge and the function drivers.
//!
//! A value is words between white space, each starting with a tag: `i12` an int, `l12` a long, `f1.5`,
//! `b1`, `s6869` a string as UTF-8 in hex, `n` a tree's missing child, and `[2` a list of the next two values. A driver may also
//! answer `?` for a value of no such type, `e` for an exception and `!` for a function that can't be
//! called, each with a description in hex; or `#`, and then the lines of a native backtrace.

use std::fmt::Write;

use super::value::DEEPEST;
use super::{Base, Schema, Value};

#[derive(Debug, PartialEq)]
pub(crate) enum Answer {
    Returned(Value),
    Threw(String),
    Uncallable(String),
    Backtrace(String),
    Nothing,
}

pub(crate) fn encode(schema: &Schema, values: &[Value]) -> String {
    let mut text = String::new();
    for (input, value) in schema.inputs.iter().zip(values) {
        encode_value(value, input.ty.base, &mut text);
    }
    text
}

fn encode_value(value: &Value, base: Base, text: &mut String) {
    let _ = match value {
        Value::Int(number) => {
            write!(text, "{}{number} ", if base == Base::Long { 'l' } else { 'i' })
        }
        Value::Float(number) => write!(text, "f{number:?} "),
        Value::Bool(truth) => write!(text, "b{} ", u8::from(*truth)),
        Value::Text(string) | Value::Other(string) => {
            text.push('s');
            string
                .bytes()
                .try_for_each(|byte| write!(text, "{byte:02x}"))
                .and_then(|()| text.write_char(' '))
        }
        Value::Char(_) => return encode_value(&value.as_word(), base, text),
        Value::Null => text.write_str("n "),
        Value::List(items) => {
            let _ = write!(text, "[{} ", items.len());
            return items.iter().for_each(|item| encode_value(item, base, text));
        }
    };
}

pub(crate) fn decode(bytes: &[u8]) -> Answer {
    let text = String::from_utf8_lossy(bytes);
    let described =
        |hex: &str| unhex(hex.trim()).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let answer = match text.split_at_checked(1) {
        Some(("e", hex)) => described(hex).map(Answer::Threw),
        Some(("!", hex)) => described(hex).map(Answer::Uncallable),
        Some(("#", lines)) => Some(Answer::Backtrace(lines.into())),
        _ => decode_value(&mut text.split_ascii_whitespace(), 0).map(Answer::Returned),
    };
    answer.unwrap_or(Answer::Nothing)
}

fn decode_value<'a>(words: &mut impl Iterator<Item = &'a str>, depth: usize) -> Option<Value> {
    let (tag, body) = words.next()?.split_at_checked(1)?;
    Some(match tag {
        "i" | "l" => body.parse().map_or_else(|_| Value::Other(body.into()), Value::Int),
        "f" => Value::Float(body.parse().ok()?),
        "n" => Value::Null,
        "b" => Value::Bool(body == "1"),
        "s" => String::from_utf8(unhex(body)?).map_or_else(
            |error| Value::Other(format!("\"{}\"", error.as_bytes().escape_ascii())),
            Value::Text,
        ),
        "?" => Value::Other(String::from_utf8_lossy(&unhex(body)?).into_owned()),
        "[" if depth <= 2 * DEEPEST => Value::List(
            (0..body.parse::<u64>().ok()?)
                .map(|_| decode_value(words, depth + 1))
                .collect::<Option<_>>()?,
        ),
        _ => return None,
    })
}

fn unhex(hex: &str) -> Option<Vec<u8>> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect()
}
