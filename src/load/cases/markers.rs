//! Finds markers, which are the words in a path that say whether a file is an input or an expected
//! output.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Input,
    /// Where an input has several expected files, the lowest rank wins: beside an answer, an
    /// "output" is only what some program printed.
    Expected(u8),
}

impl Role {
    pub(super) const OUTPUT: Self = Self::Expected(3);

    pub(super) fn is_input(self) -> bool {
        self == Self::Input
    }
}

/// Where in a path a marker stands. The most certain places come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// After a dot in the file's name: `1.in`, `task.in.1a`, `name.in1`.
    Extension,
    /// A whole folder name: `in/1.txt`.
    Folder,
    /// Elsewhere in the file's name: `input0.txt`, `1_in.txt`.
    Word,
    /// Part of a folder's name: `sample_input/1.txt`.
    FolderWord,
}

#[derive(Debug, Clone)]
pub(super) struct Marker {
    pub role: Role,
    pub place: Place,
    pub span: Range<usize>,
}

const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// Endings that say nothing about a file's role, and that Windows adds unasked.
const NEUTRAL_ENDINGS: [&str; 2] = [".txt", ".dat"];

pub(super) fn role(word: &str, place: Place) -> Option<Role> {
    let is = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    match place {
        _ if is(&["in", "input", "inputs", "stdin"]) => Some(Role::Input),
        Place::Extension if is(&["inp"]) => Some(Role::Input),
        _ if is(&["ans", "answer", "answers"]) => Some(Role::Expected(0)),
        _ if is(&["expected", "expect"]) => Some(Role::Expected(1)),
        Place::Extension if is(&["a", "sol", "ok", "exp"]) => Some(Role::Expected(2)),
        _ if is(&["out", "output", "outputs", "stdout"]) => Some(Role::OUTPUT),
        _ => None,
    }
}

/// The role that a folder's name suggests, and what is left of the name without its markers.
pub(super) fn read_folder(name: &str) -> Option<(Role, String)> {
    let path = format!("{name}/");
    let found = find(&path);
    let role = found.iter().map(|marker| marker.role).min()?;
    Some((role, erase(&path, &found.iter().collect::<Vec<_>>()).trim_matches('/').to_lowercase()))
}

pub(super) fn without_neutral_endings(mut path: &str) -> &str {
    let ends_with = |path: &str, ending: &str| {
        path.len() > ending.len()
            && path.as_bytes()[path.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
    };
    while let Some(ending) = NEUTRAL_ENDINGS.iter().find(|ending| ends_with(path, ending)) {
        path = &path[..path.len() - ending.len()];
    }
    path
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// All markers in a relative path, from left to right.
pub(super) fn find(path: &str) -> Vec<Marker> {
    let name_start = path.len() - file_name(path).len();
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut markers: Vec<Marker> = Vec::new();
    let mut start = 0;
    for word in path.as_bytes().chunk_by(is_same_word) {
        let span = start..start + word.len();
        start = span.end;
        if !word[0].is_ascii_alphabetic() {
            continue;
        }
        let (before, after) = (&path[..span.start], &path[span.end..]);
        let after_digits = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let place = match span.start < name_start {
            true if (before.is_empty() || before.ends_with('/')) && after.starts_with('/') => {
                Place::Folder
            }
            true => Place::FolderWord,
            false
                if before.ends_with('.')
                    && (after_digits.is_empty() || after_digits.starts_with('.')) =>
            {
                Place::Extension
            }
            false => Place::Word,
        };
        // A lone `a` is a marker only at the very end, and only if no other extension is one:
        // `task.a.in` and `task.in.a` are inputs.
        if word.len() > 1
            || (after.is_empty() && markers.iter().all(|other| other.place != Place::Extension))
        {
            markers.extend(role(&path[span.clone()], place).map(|role| Marker {
                role,
                place,
                span,
            }));
        }
    }
    markers
}

/// A marker at the end of a longer word, before the number that ends the file's name.
pub(super) fn glued(path: &str) -> Option<Marker> {
    let stem = path.trim_end_matches(|c: char| c.is_ascii_digit() || SEPARATORS.contains(&c));
    let starts =
        (stem.len().saturating_sub("output".len())..stem.len()).filter(|_| stem.len() < path.len());
    starts.into_iter().find_map(|start| {
        Some(Marker {
            role: role(stem.get(start..)?, Place::Word)?,
            place: Place::Word,
            span: start..stem.len(),
        })
    })
}

/// An `I` or an `O` that starts the file's name, and that only a number follows.
pub(super) fn initial(path: &str) -> Option<Marker> {
    let name = file_name(path);
    let role = match name.bytes().next()?.to_ascii_lowercase() {
        b'i' => Role::Input,
        b'o' => Role::OUTPUT,
        _ => return None,
    };
    let number = name[1..].strip_prefix(SEPARATORS).unwrap_or(&name[1..]);
    let start = path.len() - name.len();
    let marker = Marker { role, place: Place::Word, span: start..start + 1 };
    (number.starts_with(|c: char| c.is_ascii_digit()) && !number.contains('.')).then_some(marker)
}

/// The path without these markers. One separator is removed along with each marker.
pub(super) fn erase(path: &str, markers: &[&Marker]) -> String {
    let mut rest = path.to_string();
    for marker in markers.iter().rev() {
        let Range { mut start, mut end } = marker.span;
        end = end.min(rest.len());
        start = start.min(end);
        if marker.place == Place::Folder {
            end += 1;
        } else if rest[..start].ends_with(SEPARATORS)
            && !rest[end..].starts_with(|c: char| c.is_ascii_digit())
        {
            start -= 1;
        } else if rest[end..].starts_with(SEPARATORS) {
            end += 1;
        }
        rest.replace_range(start..end, "");
    }
    rest.truncate(without_neutral_endings(&rest).len());
    if rest.contains("//") || rest.starts_with('/') {
        rest.trim_start_matches('/').replace("//", "/")
    } else {
        rest
    }
}
