//! The pieces of the pages on a class. They have no script, and anyone's text goes through [`text`].

use crate::model::text::escape_lines;
use crate::model::{CaseResult, Detail, DiffLine, Side};

/// Safe between tags, and in a quoted attribute.
pub(super) fn text(raw: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(escape_lines(raw), |text, (sign, entity)| text.replace(sign, entity))
}

pub(super) fn page(title: &str, body: &str) -> String {
    let (title, shared, own) =
        (text(title), include_str!("../page/page.css"), include_str!("class.css"));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="judge class">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{shared}{own}</style>
<main>
{body}
</main>
</html>
"#
    )
}

/// With its input, its diff and its notes, if there is a `detail`.
pub(super) fn failure(case: &CaseResult, detail: Option<&Detail>) -> String {
    let (verdict, name) = (case.verdict, text(&case.name));
    let message = text(case.message.as_deref().unwrap_or_default());
    let mut html =
        format!(r#"<p><b class="{verdict}">{verdict}</b> on <b>{name}</b>: {message}</p>"#);
    let Some(detail) = detail else { return html };
    html += &block("input", &text(if detail.input.is_empty() { "(empty)" } else { &detail.input }));
    if !detail.diff.is_empty() {
        html += &block(
            "expected (-) and printed (+)",
            &detail.diff.iter().map(diff_line).collect::<String>(),
        );
    }
    html.extend(detail.notes.iter().map(|note| block(&note.label, &text(&note.text))));
    html
}

fn block(label: &str, html: &str) -> String {
    format!("<h2>{}</h2><pre>\n{html}</pre>\n", text(label))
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
