//! The little of Markdown that statements use, a line at a time.

/// Whether the line shows that the text is Markdown. A `# ` doesn't, since a sample may start with one.
pub(super) fn shows_markdown(line: &str) -> bool {
    let line = line.trim();
    let words = |text: &str| text.contains(char::is_alphabetic);
    let is_bold = |text: &str| text.starts_with(char::is_alphabetic) && text.contains("**");
    fence(line).is_some()
        || line.starts_with("##")
            && heading(line).is_some_and(|title| words(title) && !title.contains('#'))
        || is_table_rule(line)
        || line.strip_prefix("**").is_some_and(is_bold)
        || ["- `", "* `"].iter().any(|item| line.starts_with(item))
}

/// If the line opens a block of code, returns the backticks that will close it.
pub(super) fn fence(line: &str) -> Option<&str> {
    let line = line.trim();
    let language = line.trim_start_matches('`');
    let marks = &line[..line.len() - language.len()];
    (marks.len() >= 3 && !language.contains('`')).then_some(marks)
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

fn is_table_rule(line: &str) -> bool {
    line.contains('|')
        && (line.contains("--") || line.contains("|-|") || line.contains(":-"))
        && line.chars().all(|c| "|-: ".contains(c))
}

/// The line as inline HTML with tabs between a table's cells, and whether it is a heading. `None` if
/// a reader wouldn't see it.
pub(super) fn as_html(line: &str) -> Option<(String, bool)> {
    let unquoted = line.trim_start().strip_prefix("> ").unwrap_or(line).trim();
    if is_table_rule(unquoted) || unquoted.len() > 2 && unquoted.chars().all(|c| c == '-') {
        return None;
    }
    if let Some(title) = heading(unquoted) {
        return Some((inline(title, false), true));
    }
    if let Some(row) = unquoted.strip_prefix('|') {
        return Some((inline(row.strip_suffix('|').unwrap_or(row), true), false));
    }
    let item = ["- ", "* ", "+ "].iter().find_map(|bullet| unquoted.strip_prefix(bullet));
    Some((inline(item.unwrap_or(unquoted), false), false))
}

fn inline(text: &str, is_row: bool) -> String {
    let (mut html, mut chars) = (String::new(), text.chars().peekable());
    // An example's string may hold any of Markdown's marks.
    let (mut is_code, mut is_quoted) = (false, false);
    while let Some(next) = chars.next() {
        is_quoted ^= next == '"';
        let is_literal = is_code || is_quoted;
        match next {
            '\\' if chars.peek() == Some(&'"') => html.extend([next, chars.next().unwrap_or(next)]),
            '\\' if is_row && chars.peek() == Some(&'|') => html.extend(chars.next()),
            '\\' if !is_code && chars.peek().is_some_and(|c| "[]*_#.-+!`<>=".contains(*c)) => {
                html += &format!("&#{};", chars.next().map_or(0, u32::from));
            }
            '`' if !is_quoted => is_code = !is_code,
            '*' if !is_literal && chars.next_if_eq(&'*').is_some() => {}
            '|' if is_row && !is_literal => html.push('\t'),
            // Converters leave exponents as tags even in code.
            '<' if is_literal && !is_script(chars.clone()) => html += "&lt;",
            '&' if is_code => html += "&amp;",
            other => html.push(other),
        }
    }
    html
}

fn is_script(after_bracket: impl Iterator<Item = char>) -> bool {
    let name: String = after_bracket.take(5).collect();
    ["sup>", "sub>"].iter().any(|tag| name.trim_start_matches('/').starts_with(tag))
}
