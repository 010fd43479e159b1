//! The words in a path that say whether a file is an input or an expected output.

use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Input,
    /// Where an input has several expected files, the lowest rank wins: beside an answer, an
    /// "output" is only what some program printed.
    Expected(u8),
}

impl Role {
    pub(super) fn is_input(self) -> bool {
        self == Self::Input
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// After a dot in the file's name: `1.in`, `task.in.1a`, `name.in1`.
    Extension,
    /// A whole folder name: `in/1.txt`.
    Folder,
    /// Elsewhere in the file's name: `input0.txt`, `1_in.txt`.
    Word,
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

/// Files with these endings are never part of a case.
const STRAY_ENDINGS: &str = "7z bak bat bz2 c cc class cmake cpp cs cxx db desc diff dll doc docx exe gif go gz h hint \
    hpp hs html ini interaction jar java jpeg jpg js kt log markdown md mjs o old orig pas patch pc pdf png ps1 py pyc \
    rb rej rs rst save sh so svg swift swo swp tar tex tgz tmp toml ts xz yaml yml zip";
const STRAY_NAMES: [&str; 6] =
    ["readme", "license", "makefile", "manifest", "requirements", "cmakelists"];

fn role(word: &str, place: Place) -> Option<Role> {
    let is = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    match place {
        _ if is(&["in", "input", "inputs"]) => Some(Role::Input),
        Place::Extension if is(&["inp"]) => Some(Role::Input),
        _ if is(&["ans", "answer", "answers"]) => Some(Role::Expected(0)),
        _ if is(&["expected", "expect"]) => Some(Role::Expected(1)),
        Place::Extension if is(&["a", "sol", "ok", "exp"]) => Some(Role::Expected(2)),
        _ if is(&["out", "output", "outputs"]) => Some(Role::Expected(3)),
        _ => None,
    }
}

pub(super) fn folder_role(name: &str) -> Option<Role> {
    match name.split_once(SEPARATORS) {
        Some((first, second)) => role(second, Place::Folder).and(role(first, Place::Folder)),
        None => role(name, Place::Folder),
    }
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

pub(super) fn has_stray_ending(path: &str) -> bool {
    let ending = file_name(path).rsplit_once('.').map(|(_, ending)| ending);
    ending.is_some_and(|ending| {
        STRAY_ENDINGS.split(' ').any(|stray| ending.eq_ignore_ascii_case(stray))
    })
}

pub(super) fn has_stray_name(path: &str) -> bool {
    STRAY_NAMES.iter().any(|stray| file_name(path).eq_ignore_ascii_case(stray))
}

/// All markers in a relative path, from left to right.
pub(super) fn find(path: &str) -> Vec<Marker> {
    let name_start = path.len() - file_name(path).len();
    let mut markers = Vec::new();
    let mut start = 0;
    for folder in path[..name_start].split_terminator('/') {
        markers.extend(folder_role(folder).map(|role| Marker {
            role,
            place: Place::Folder,
            span: start..start + folder.len(),
        }));
        start += folder.len() + 1;
    }
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    for word in path.as_bytes()[name_start..].chunk_by(is_same_word) {
        let span = start..start + word.len();
        start = span.end;
        if !word[0].is_ascii_alphabetic() {
            continue;
        }
        let rest = path[span.end..].trim_start_matches(|c: char| c.is_ascii_digit());
        let is_extension =
            path[..span.start].ends_with('.') && (rest.is_empty() || rest.starts_with('.'));
        let place = if is_extension { Place::Extension } else { Place::Word };
        // A lone `a` marks only at the very end: `task.a.in` is an input.
        if word.len() > 1 || span.end == path.len() {
            markers.extend(role(&path[span.clone()], place).map(|role| Marker {
                role,
                place,
                span,
            }));
        }
    }
    markers
}

/// The path without these markers, each taking one separator along.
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
    rest
}

/// Where the expected file of this input belongs: the same path, with the markers turned around.
pub(crate) fn partner_name(input: &Path) -> PathBuf {
    let opposite = |marker: &str| match marker
        .to_ascii_lowercase()
        .replace("inputs", "outputs")
        .replace("input", "output")
    {
        turned if !turned.starts_with("output") => "out".to_string(),
        turned => turned,
    };
    let mut folder = input.parent().unwrap_or(input).to_path_buf();
    let (_, mirrors) = super::walk::mirrors(&folder);
    let is_for_expected = |mirror: &&PathBuf| {
        let differing = mirror.iter().zip(folder.iter()).find(|(theirs, ours)| theirs != ours);
        differing
            .and_then(|(theirs, _)| folder_role(theirs.to_str()?))
            .is_some_and(|role| !role.is_input())
    };
    let own = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut name = input.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let markers = find(without_neutral_endings(&name));
    let inputs = || markers.iter().filter(|marker| marker.role.is_input());
    let extension = inputs().rfind(|marker| marker.place == Place::Extension);
    let mirror = mirrors.iter().find(is_for_expected).cloned().or_else(|| {
        (extension.is_none() && folder_role(&own) == Some(Role::Input))
            .then(|| folder.with_file_name(opposite(&own)))
    });
    let leading = inputs().find(|marker| marker.span.start == 0 || mirror.is_none());
    match extension.or(leading).map(|marker| marker.span.clone()) {
        Some(span) => name.replace_range(span.clone(), &opposite(&name[span])),
        None if mirror.is_none() => name += ".a",
        None => {}
    }
    folder = mirror.unwrap_or(folder);
    folder.join(name)
}
