//! Words the mistakes that make a `judge.toml` unreadable.

use crate::model::{Error, text};

/// People often write these at the top of the file.
const LIMITS_KEYS: &str = "time memory output";
const COMPARE_KEYS: &str = "mode tolerance ignore_case any_order several_answers allow_prompts";

/// Gives the TOML reader's complaint about this line a next step.
pub(super) fn explain(message: &str, line: &str) -> Error {
    // serde words these as "unknown field `x`, expected one of `a`, `b`".
    let what = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let (Some((_, what)), [unknown, known @ ..]) = (what, &names[..]) else {
        return Error::new(message, how_to_correct(line));
    };
    let tables = [("limits", LIMITS_KEYS), ("compare", COMPARE_KEYS)];
    let home =
        tables.iter().find(|(_, keys)| what == "key" && keys.split(' ').any(|key| key == *unknown));
    let next_step = match (home, text::closest(unknown, known.iter().copied())) {
        (Some((table, _)), _) => format!("put it under [{table}]"),
        (_, Some(close)) => format!("did you mean `{close}`? Known here: {}", known.join(", ")),
        _ => format!("use one of these here: {}", known.join(", ")),
    };
    Error::new(format!("unknown {what} `{unknown}`"), next_step)
}

/// Text from a web page or a chat brings along marks that look right, or that can't be seen at all.
fn how_to_correct(line: &str) -> String {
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
