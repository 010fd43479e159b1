//! A file that may be part of a case, and the ways to read its path.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::markers::{self, Marker, Place, Role, file_name};
use super::strays;
use crate::base::text;

/// A way of naming pairs, which says which markers are taken out of a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Convention {
    Extension,
    ExtensionAndFolder,
    LastWord,
    FirstWord,
    FolderWord,
    All,
    /// The input has no marker: `01` beside `01.a`.
    BareInput,
    /// The marker ends a longer word: `testin1` beside `testout1`.
    Glued,
    /// The marker is the first letter, before the number: `I.1` beside `O.1`.
    Initial,
}

pub(super) const CONVENTIONS: [Convention; 9] = {
    use Convention::*;
    [Extension, ExtensionAndFolder, LastWord, FirstWord, FolderWord, All, BareInput, Glued, Initial]
};

/// How a paired file is named: its convention, its folder, its extension, and whether its name has
/// letters.
pub(super) type NamingStyle<'a> = (Convention, &'a str, &'a str, bool);

#[derive(Clone)]
pub(super) struct Candidate {
    pub path: PathBuf,
    /// The path relative to the top folder, without neutral endings.
    text: Box<str>,
}

impl Candidate {
    /// Returns the path as the error if such a file is never part of a case.
    pub(super) fn new(top: &Path, path: PathBuf) -> Result<Self, PathBuf> {
        let relative = path.strip_prefix(top).unwrap_or(&path).as_os_str();
        let relative = relative
            .to_str()
            .map_or_else(|| text::escape(relative.as_encoded_bytes()), String::from);
        let text = markers::without_neutral_endings(&relative);
        let is_stray = strays::is_leftover(text)
            || (file_name(text) == "a.out" && strays::is_program(&path))
            || (strays::has_stray_name(text)
                && (strays::is_document(text) || strays::ending(text).is_empty()));
        if is_stray { Err(path) } else { Ok(Self { text: text.into(), path }) }
    }

    /// The file's role, and its path without the markers.
    pub(super) fn read(&self, convention: Convention) -> Option<(Role, String)> {
        let is_document =
            !matches!(convention, Convention::Extension | Convention::ExtensionAndFolder)
                && strays::is_document(&self.text);
        let found = markers::find(&self.text);
        let at = |place: Place| found.iter().filter(move |marker| marker.place == place);
        let (extension, folder) = (at(Place::Extension).next_back(), at(Place::Folder).next_back());
        let (first_word, last_word) = (at(Place::Word).next(), at(Place::Word).next_back());
        let glued = markers::glued(&self.text)
            .filter(|_| convention == Convention::Glued && extension.is_none());
        let initial = markers::initial(&self.text).filter(|_| extension.is_none());
        let mut taken: Vec<&Marker> = match convention {
            Convention::Extension => extension.into_iter().collect(),
            Convention::ExtensionAndFolder => folder.into_iter().chain(extension).collect(),
            Convention::LastWord => extension.or(last_word).into_iter().collect(),
            Convention::FirstWord => first_word.into_iter().chain(extension).collect(),
            Convention::FolderWord => at(Place::FolderWord).chain(extension).collect(),
            Convention::All => found.iter().collect(),
            Convention::BareInput if extension.or(last_word).is_none() => {
                return (!is_document).then(|| (Role::Input, self.text.to_string()));
            }
            Convention::BareInput => extension
                .or(last_word)
                .filter(|marker| !marker.role.is_input())
                .into_iter()
                .collect(),
            Convention::Glued => glued.iter().collect(),
            Convention::Initial => initial.iter().collect(),
        };
        let rest = markers::erase(&self.text, &taken);
        taken.sort_by_key(|marker| marker.place);
        let role = match extension.filter(|_| !taken.is_empty()).or(taken.first().copied())?.role {
            Role::Input => Role::Input,
            _ => taken.iter().map(|marker| marker.role).filter(|role| !role.is_input()).min()?,
        };
        // `input.md` and `output.md` may be two sections of a statement, but `expected.md` is an answer.
        (!is_document || role != Role::OUTPUT).then_some((role, rest))
    }

    fn folder(&self) -> &str {
        &self.text[..self.text.len() - file_name(&self.text).len()]
    }

    pub(super) fn naming_style(&self, convention: Convention) -> NamingStyle<'_> {
        let ending = self.path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
        // In `I.1`, the ending is the number.
        let ending = if convention == Convention::Initial { "" } else { ending };
        (convention, self.folder(), ending, file_name(&self.text).contains(char::is_alphabetic))
    }

    /// For a file that has no partner, returns its role and the name of its incomplete case, or
    /// `None` if the file is unrelated to the cases. A file that is named like the paired files
    /// beside it counts as an incomplete case.
    pub(super) fn as_incomplete_case(
        &self,
        styles: &HashSet<NamingStyle>,
        is_named: bool,
    ) -> Option<(Role, String)> {
        let name = file_name(&self.text);
        let is_like_paired_files = |convention: &Convention| {
            styles.contains(&self.naming_style(*convention)) && self.read(*convention).is_some()
        };
        let found = markers::find(&self.text);
        let has = |place: Place| found.iter().any(|marker| marker.place == place);
        let is_plain = !strays::ending(name).contains(char::is_alphabetic);
        let convention = match CONVENTIONS.into_iter().find(is_like_paired_files) {
            Some(convention) => convention,
            None if has(Place::Extension) || (has(Place::Folder) && is_plain) => {
                Convention::ExtensionAndFolder
            }
            None if has(Place::Word) => Convention::All,
            None if is_named || (styles.is_empty() && !name.contains(char::is_alphabetic)) => {
                Convention::BareInput
            }
            None => return None,
        };
        let (role, rest) = self.read(convention)?;
        // "in" and "out" are everyday words, so they need more to go on than "input" does.
        let is_at_an_end = |marker: &Marker| {
            marker.span.start == self.folder().len() || marker.span.end == self.text.len()
        };
        let is_clear =
            !matches!(convention, Convention::LastWord | Convention::FirstWord | Convention::All)
                || has(Place::Extension)
                || has(Place::Folder)
                || !file_name(&rest).ends_with(char::is_alphabetic)
                || found.iter().any(|marker| {
                    marker.place == Place::Word
                        && (marker.span.len() > 3 || is_like_paired_files(&convention))
                        && is_at_an_end(marker)
                });
        let is_stray = ((strays::is_document(&rest)
            || strays::is_document(name) && !has(Place::Extension) && !has(Place::Folder))
            && !(is_like_paired_files(&convention) && strays::is_document(name)))
            || strays::has_stray_name(&rest)
            || (!role.is_input()
                && strays::is_attempt(name)
                && !is_like_paired_files(&Convention::Extension))
            || (name.starts_with("lib") && name.ends_with(".a"))
            || (name == "a.out" && strays::is_not_text(&self.path))
            || strays::is_program(&self.path);
        (is_clear && !is_stray).then_some((role, rest))
    }
}
