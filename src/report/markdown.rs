//! Markdown, as GitHub renders it.

use std::io::{self, Write};

use super::Reported;
use super::test_list::{Test, TestList};
use crate::base::text::brief;

/// GitHub's limit for a step summary.
pub(super) const LARGEST: usize = 1 << 20;
const MOST_ROWS: usize = 500;
pub(super) const MOST_DETAILS: usize = 30;
/// Bytes that are kept free for the lines that say what was cut.
const RESERVE: usize = 200;

pub(super) fn write(reported: Reported, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(render(reported, LARGEST).as_bytes())
}

pub(super) fn render(reported: Reported, most_bytes: usize) -> String {
    let list = TestList::of(reported);
    let is_green = list.trouble.is_none() && list.summary.failed == 0;
    let mut page = format!(
        "## {} {}\n\n{}\n\n",
        if is_green { "✅" } else { "❌" },
        list.summary,
        inline(&list.title)
    );
    let mut add = |part: &str, share: usize| {
        let fits = page.len() + part.len() + RESERVE <= most_bytes / share;
        page += if fits { part } else { "" };
        fits
    };
    if let Some(trouble) = &list.trouble {
        add(&block(trouble), 1);
    }
    for note in list.notes.iter().take(MOST_ROWS) {
        add(&format!("{}\n\n", inline(note)), 4);
    }

    if let [(_, total), groups @ ..] = &list.points()[..] {
        let rows = groups
            .iter()
            .take(MOST_ROWS)
            .map(|(name, points)| row(&[name.clone(), points.clone()]));
        let table = if groups.is_empty() {
            String::new()
        } else {
            format!("| Group | Points |\n|---|---|\n{}\n", rows.collect::<String>())
        };
        add(&format!("**Score: {total}**\n\n{table}"), 4);
    }

    let table = list.table(MOST_ROWS);
    let mut rows = 0;
    if let [heading, body @ ..] = &table[..]
        && !body.is_empty()
        && add(&format!("{}|{}\n", row(heading), "---|".repeat(heading.len())), 2)
    {
        rows = body.iter().take_while(|cells| add(&row(cells), 2)).count();
        add("\n", 1);
    }

    let is_worth_showing = |test: &Test| list.trouble.as_ref() != Some(&test.body);
    let failures = || list.failures().filter(is_worth_showing);
    let section = |test: Test| {
        format!("### {} {}\n\n{}", test.label, inline(&test.whole_name()), block(&test.body))
    };
    let shown =
        failures().take(MOST_DETAILS).map(section).take_while(|section| add(section, 1)).count();
    if rows + 1 < table.len() || (rows == MOST_ROWS && list.summary.total > rows) {
        page += &format!("The table shows {rows} rows of {}.\n\n", list.summary.total);
    }
    if shown < failures().take(MOST_DETAILS + 1).count() {
        page += &format!(
            "Only the first {shown} of {} failures are shown in full.\n\n",
            list.summary.failed
        );
    }
    page
}

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.iter().map(|cell| inline(cell)).collect::<Vec<_>>().join(" | "))
}

/// Text that starts no markup, link, mention or emoji.
fn inline(text: &str) -> String {
    let text = brief(text, 300);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_inside_a_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '_' if is_inside_a_word => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '!' | '@' => {
                escaped.extend(['\\', c])
            }
            ':' if !after.starts_with(' ') => escaped += "&#58;",
            '.' if before.ends_with("www") => escaped += "&#46;",
            '-' | '+' | '=' if at == 0 => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Puts the text in a code fence that is longer than any run of backticks in it.
fn block(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n\n", text.trim_end())
}
