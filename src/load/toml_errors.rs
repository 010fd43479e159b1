//! Turns the TOML reader's errors in a `judge.toml` into messages that say what to correct.

use crate::base::{Error, text};

/// The keys of `[limits]` and `[compare]`, which people often write at the top of the file by
/// mistake.
const LIMITS_KEYS: &str = "time memory output";
const COMPARE_KEYS: &str =
    "mode tolerance ignore_case any_order several_answers allow_prompts read_as";

/// The tables that may repeat, and so take double brackets, and those that take single ones.
const REPEATED_TABLES: &str = "input override group group.input generate verify.solution";
const SINGLE_TABLES: &str = "limits compare function verify";

/// Adds a next step to the TOML reader's `message` about this line. `is_valid` says whether a text
/// is a valid `judge.toml` by itself.
pub(super) fn explain(message: &str, line: &str, is_valid: impl Fn(&str) -> bool) -> Error {
    // serde words these as "unknown field `x`, expected one of `a`, `b`".
    let what = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let (Some((_, what)), [unknown, known @ ..]) = (what, &names[..]) else {
        return without_rust_types(message, line);
    };
    let tables = [("limits", LIMITS_KEYS), ("compare", COMPARE_KEYS)];
    let home =
        tables.iter().find(|(_, keys)| what == "key" && keys.split(' ').any(|key| key == *unknown));
    // The line may open a list that goes on below it.
    let belongs_at_the_top = line.trim_start().starts_with(unknown)
        && (is_valid(line) || is_valid(&format!("{line}\n]")));
    let next_step = match (home, text::closest(unknown, known.iter().copied())) {
        (Some((table, _)), _) => format!("put it under [{table}]"),
        _ if belongs_at_the_top => {
            "move it above the first table, since a key belongs to the table above it".into()
        }
        (_, Some(close)) => format!("did you mean `{close}`? Known here: {}", known.join(", ")),
        _ => format!("use one of these here: {}", known.join(", ")),
    };
    Error::new(format!("unknown {what} `{unknown}`"), next_step)
}

/// serde names the wanted type as Rust does.
fn without_rust_types(message: &str, line: &str) -> Error {
    let message = text::regex(r"expected (?:[iu]\d+|usize)\z")
        .replace(message, "expected a whole number")
        .replace("expected f64", "expected a number");
    let is_quoted =
        text::regex(r#"string "(?:[\d.]+|true|false)", expected a (?:\w+ )?(?:number|boolean)"#);
    let next_step = match is_quoted.is_match(&message) {
        true => "remove the quotes".into(),
        false => {
            how_to_correct_heading(&message, line).unwrap_or_else(|| how_to_correct_line(line))
        }
    };
    Error::new(message, next_step)
}

/// The next step for a table's heading that has the wrong brackets, or that is repeated.
fn how_to_correct_heading(message: &str, line: &str) -> Option<String> {
    let heading = text::regex(r"^\s*(\[\[?)\s*([\w.]+)\s*\]").captures(line)?;
    let (brackets, name) = (&heading[1], &heading[2]);
    let is_among = |tables: &str| tables.split(' ').any(|table| table == name);
    match brackets {
        "[" if is_among(REPEATED_TABLES) => {
            Some(format!("write each [{name}] as [[{name}]], since there may be several"))
        }
        "[[" if is_among(SINGLE_TABLES) => Some(format!("write [{name}], since there is only one")),
        "[" if message.starts_with("duplicate key") => {
            Some(format!("put all the keys of [{name}] under one heading"))
        }
        _ => None,
    }
}

/// Text from a web page or a chat brings along marks that look right, or that can't be seen at all.
fn how_to_correct_line(line: &str) -> String {
    let code = line.split('#').next().unwrap_or(line);
    let is_odd_space = |c: &char| !c.is_ascii() && c.is_whitespace() || *c == '\u{200b}';
    if code.trim_start().starts_with("```") {
        "remove the ``` lines around the settings".into()
    } else if let Some(space) = code.chars().find(is_odd_space) {
        format!("that line has the special space U+{:04X}, so type it again", u32::from(space))
    } else if code.contains(['“', '”', '‘', '’']) {
        "that line has curly quotes, so type straight ones in their place".into()
    } else {
        "correct that line".into()
    }
}
