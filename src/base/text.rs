//! Helpers for text. Most of them make untrusted bytes safe and short enough to show.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::units::show_bytes;

const LINE_WIDTH: usize = 160;

/// One line, with control characters, invisible characters and invalid UTF-8 spelled out.
/// Escaping twice changes nothing more.
pub(crate) fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\t' => text.write_str("\\t"),
                '\n' => text.write_str("\\n"),
                '\r' => text.write_str("\\r"),
                _ if c.is_ascii_control() => write!(text, "\\x{:02x}", u32::from(c)),
                _ if is_invisible(c) => write!(text, "\\u{{{:x}}}", u32::from(c)),
                _ => text.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// XML forbids U+FFFE and U+FFFF, so JUnit reports rely on their being here.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
            | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

/// A file's name as text. Bytes that aren't UTF-8 are written as `%E9`, so that two names never become one.
pub(crate) fn of_name(bytes: &[u8]) -> String {
    let piece = |chunk: std::str::Utf8Chunk| {
        let invalid = chunk.invalid().iter().map(|byte| format!("%{byte:02X}"));
        chunk.valid().to_string() + &String::from_iter(invalid)
    };
    bytes.utf8_chunks().map(piece).collect()
}

/// Doubles the backslash of a literal `\t` in a case's text, since [`escape`] writes a tab in that way.
pub(crate) fn escape_literal_tabs(bytes: &[u8]) -> Vec<u8> {
    let times = |at: usize| 1 + usize::from(bytes[at..].starts_with(br"\t"));
    (0..bytes.len()).flat_map(|at| std::iter::repeat_n(bytes[at], times(at))).collect()
}

/// Like [`escape`], but line ends stay.
pub(crate) fn escape_lines(text: &str) -> String {
    text.split('\n').map(escape).collect::<Vec<_>>().join("\n")
}

/// The escaped start of `bytes`, with an ellipsis if there is more.
pub(crate) fn brief(bytes: impl AsRef<[u8]>, width: usize) -> String {
    let bytes = bytes.as_ref();
    let end = boundary(bytes, width);
    escape(&bytes[..end]) + if end < bytes.len() { "…" } else { "" }
}

/// The last place at or before `at` that doesn't split a UTF-8 character.
pub(crate) fn boundary(bytes: &[u8], at: usize) -> usize {
    let at = at.min(bytes.len());
    let splits = |at: usize| bytes.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    (at.saturating_sub(3)..=at).rev().find(|&at| !splits(at)).unwrap_or(at)
}

/// The length of the longest start that all the names share, and that ends in one of the separators.
pub(crate) fn shared_prefix<'a>(
    mut names: impl Iterator<Item = &'a str> + Clone,
    separators: &[char],
) -> usize {
    let (all, first) = (names.clone(), names.next().unwrap_or_default());
    let is_shared = |end: &usize| all.clone().all(|name| name.starts_with(&first[..*end]));
    first
        .rmatch_indices(separators)
        .map(|(at, found)| at + found.len())
        .find(is_shared)
        .unwrap_or(0)
}

fn show_line(line: &[u8]) -> String {
    let line =
        line.strip_suffix(b"\n").map_or(line, |line| line.strip_suffix(b"\r").unwrap_or(line));
    let end = boundary(line, LINE_WIDTH);
    // Stack traces indent with tabs, which would be noise as `\t`.
    let tabs = line[..end].iter().take_while(|&&byte| byte == b'\t').count();
    let shown = "  ".repeat(tabs) + &escape(escape_literal_tabs(&line[tabs..end]));
    match line.len() - end {
        0 => shown,
        cut => format!("{shown}… ({} cut)", show_bytes(cut as u64)),
    }
}

/// The first `head` and last `tail` lines of a stream, of which `start` and `end` were kept and
/// `dropped` bytes between them were not.
pub(crate) fn excerpt(
    start: &[u8],
    dropped: u64,
    end: &[u8],
    (head, tail): (usize, usize),
) -> String {
    let whole;
    let (start, end) = if dropped == 0 {
        whole = [start, end].concat();
        (&whole[..], None)
    } else {
        (start, Some(end))
    };
    let is_line_end = |byte: &u8| *byte == b'\n';
    let first: Vec<&[u8]> = start.split_inclusive(is_line_end).take(head).collect();
    let rest = &start[first.iter().map(|line| line.len()).sum()..];
    let last: Vec<&[u8]> =
        end.unwrap_or(rest).split_inclusive(is_line_end).rev().take(tail).collect();
    let shown: usize = last.iter().map(|line| line.len()).sum();

    let mut lines: Vec<String> = first.iter().map(|line| show_line(line)).collect();
    match end {
        Some(end) => {
            let cut = dropped + (rest.len() + end.len() - shown) as u64;
            lines.push(format!("… {} cut", show_bytes(cut)));
        }
        None => match rest[..rest.len() - shown].split_inclusive(is_line_end).count() {
            0 => {}
            1 => lines.push(show_line(&rest[..rest.len() - shown])),
            cut => lines.push(format!("… {cut} lines cut")),
        },
    }
    lines.extend(last.iter().rev().map(|line| show_line(line)));
    lines.join("\n")
}

/// A path as the user would type it: relative, if it lies under the current folder.
pub(crate) fn path(path: &Path) -> String {
    relative(path).to_string_lossy().into_owned()
}

pub(crate) fn relative(path: &Path) -> &Path {
    static HERE: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_dir().ok());
    match HERE.as_ref().and_then(|here| path.strip_prefix(here).ok()) {
        Some(rest) if rest.as_os_str().is_empty() => Path::new("."),
        Some(rest) => rest,
        None => path,
    }
}

/// A word that a shell reads back unchanged, and that is safe to print.
pub(crate) fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let bytes = word.as_ref().as_encoded_bytes();
    match str::from_utf8(bytes) {
        Ok(word) if escape(word) == word => {
            let is_plain = |c: char| c.is_alphanumeric() || "_-+=./:,@%".contains(c);
            if !word.is_empty() && word.chars().all(is_plain) {
                word.into()
            } else {
                format!("'{}'", word.replace('\'', "'\\''"))
            }
        }
        Ok(word) => {
            let piece = |c: char| match c.is_ascii() || is_invisible(c) {
                true => c.to_string().as_bytes().escape_ascii().to_string(),
                false => c.into(),
            };
            format!("$'{}'", String::from_iter(word.chars().map(piece)))
        }
        Err(_) => format!("$'{}'", bytes.escape_ascii()),
    }
}

/// 2 before 10, and a folder's cases together.
pub(crate) fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    let parts = a.split('/').zip(b.split('/')).find(|(a, b)| a != b);
    match parts {
        Some((a, b)) => alphanumeric_sort::compare_str(a, b).then(a.cmp(b)),
        None => a.len().cmp(&b.len()),
    }
}

/// Replaces each pair's first text by its second, one pair after another.
pub(crate) fn replacing(text: &str, pairs: &[(String, String)]) -> String {
    pairs.iter().fold(text.into(), |text, (old, new)| text.replace(old, new))
}

/// The known word that was probably meant: one that is a typo or two away, or that is a part of the word
/// or starts with it.
pub(crate) fn closest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |word: &str| word.to_lowercase().replace('-', "_");
    let word = plain(word);
    let typos = |other: &&str| strsim::osa_distance(&word, &plain(other));
    let is_close = |other: &&str| {
        typos(other) <= word.len().div_ceil(5).min(2)
            || word.split('_').any(|part| part == plain(other))
            || word.len() >= 3 && plain(other).starts_with(&word)
    };
    known.filter(is_close).min_by_key(typos)
}

/// " (did you mean `small`?)", or nothing if no known word is close.
pub(crate) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    closest(word, known).map_or(String::new(), |meant| format!(" (did you mean `{meant}`?)"))
}

/// Compiles one of the judge's own patterns, only once, since some are matched against thousands of files.
pub(crate) fn regex(pattern: &str) -> Rc<Regex> {
    // A clone of a `Regex` would make its working memory anew for each search.
    thread_local!(static COMPILED: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| match compiled.get(pattern) {
        Some(known) => known.clone(),
        None => {
            let new = Regex::new(pattern).expect("the built-in patterns are valid");
            compiled.entry(pattern.into()).or_insert(new.into()).clone()
        }
    })
}

pub(crate) fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// "1,000,000".
pub(crate) fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 case", "2 cases".
pub(crate) fn count<N: std::fmt::Display>(number: N, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_act_on_or_hide() {
        let escaped = escape(b"\x1b[2J\xff\xc2\x9b\xef\xbb\xbf\xed\x95\x9c");
        assert_eq!(escaped, "\\x1b[2J\\xff\\u{9b}\\u{feff}한");
        assert_eq!(escape(&escaped), escaped);
    }

    #[test]
    fn excerpts_say_what_was_cut() {
        assert_eq!(excerpt(b"1\n2\n3\n4\n5\n", 0, b"", (1, 1)), "1\n… 3 lines cut\n5");
        assert_eq!(excerpt(b"1\n2", 0, b"\n3\n", (1, 1)), "1\n2\n3");
        assert_eq!(excerpt(b"1\n2\n", 100, b"8\n9\n", (1, 1)), "1\n… 104 B cut\n9");
    }

    #[test]
    fn only_a_close_word_is_suggested() {
        let meant = |word| {
            closest(word, ["limits", "time", "tolerance", "ignore_case", "cases"].into_iter())
        };
        for (word, known) in [
            ("limit", "limits"),
            ("TIEM", "time"),
            ("time_limit", "time"),
            ("tol", "tolerance"),
            ("ignore-case", "ignore_case"),
        ] {
            assert_eq!(meant(word), Some(known), "{word}");
        }
        assert_eq!(["points", "name", "title", "x"].map(meant), [None; 4]);
    }

    #[test]
    fn shell_words_are_quoted() {
        assert_eq!(shell_word("a/한-1.in"), "a/한-1.in");
        assert_eq!(shell_word("한\u{2005}글"), r"$'한\xe2\x80\x85글'");
        assert_eq!(shell_word("it's {a,b}!"), "'it'\\''s {a,b}!'");
        assert_eq!(shell_word("a\n\x1b'"), "$'a\\n\\x1b\\''");
    }
}
