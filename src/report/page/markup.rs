//! The pieces of the pages that have no script. All text from users and programs goes through
//! [`text`].

use crate::base::text::escape_lines;
use crate::base::{Detail, DiffLine, Side, Status, Verdict};

/// Escapes text for use between tags, or in a quoted attribute.
pub(in crate::report) fn text(raw: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(escape_lines(raw), |text, (sign, entity)| text.replace(sign, entity))
}

pub(in crate::report) fn page(title: &str, body: &str) -> String {
    let (title, shared, tables) =
        (text(title), include_str!("base.css"), include_str!("tables.css"));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="judge">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{shared}{tables}</style>
<main>
{body}
</main>
</html>
"#
    )
}

/// The CSS class that has the status's colour.
pub(in crate::report) fn colour(status: Status) -> &'static str {
    match status {
        Status::Passed => "AC",
        Status::Failed => "WA",
        Status::Error => "JE",
        Status::Skipped => "SKIP",
    }
}

/// The colour of a whole result. One in which nothing was checked exits as an error does.
pub(super) fn headline_colour(status: Status) -> &'static str {
    colour(if status == Status::Skipped { Status::Error } else { status })
}

pub(in crate::report) fn failure(
    verdict: Verdict,
    name: &str,
    message: &str,
    shown: Option<&Detail>,
) -> String {
    let (name, message, shown) = (text(name), text(message), shown.map(detail).unwrap_or_default());
    format!(r#"<p><b class="{verdict}">{verdict}</b> <b>{name}</b>: {message}</p>{shown}"#)
}

/// The input, the diff and the notes.
pub(in crate::report) fn detail(detail: &Detail) -> String {
    let mut html =
        block("input", &text(if detail.input.is_empty() { "(empty)" } else { &detail.input }));
    if !detail.diff.is_empty() {
        html += &block(
            "expected (-) and printed (+)",
            &detail.diff.iter().map(diff_line).collect::<String>(),
        );
    }
    html.extend(detail.notes.iter().map(|note| block(&note.label, &text(&note.text))));
    html
}

pub(in crate::report) fn block(label: &str, html: &str) -> String {
    format!("<h3>{}</h3><pre>\n{html}</pre>\n", text(label))
}

fn diff_line(line: &DiffLine) -> String {
    let (class, sign) = match line.side {
        Side::Expected => ("expected", '-'),
        Side::Actual => ("actual", '+'),
        Side::Both | Side::Cut => ("dim", ' '),
    };
    let [before, marked, after] = line.parts.each_ref().map(|part| text(part));
    format!("<span class=\"{class}\">{sign} {before}<mark>{marked}</mark>{after}</span>\n")
}
