//! Names the missing file of a case that has only an input or only an expected file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::markers::{Place, Role, find, initial, read_folder, role, without_neutral_endings};
use super::{Case, Files};
use crate::base::text;

/// Warns of each file that would complete a case but for a typo in its ending, as `2.otu` beside `2.in`.
pub(super) fn typo_warnings(cases: &[Case], others: &[PathBuf]) -> Vec<String> {
    let half = |case: &Case| match &case.files {
        Files::InputOnly(file) => Some((file.with_extension(""), &["out", "ans"][..])),
        Files::WithoutInput(file) => Some((file.with_extension(""), &["in"][..])),
        _ => None,
    };
    let wanted: HashMap<PathBuf, &[&str]> = cases.iter().filter_map(half).collect();
    let warning = |path: &PathBuf| {
        let (endings, extension) =
            (wanted.get(&path.with_extension(""))?, path.extension()?.to_str()?);
        let meant = text::closest(extension, endings.iter().copied())
            .filter(|meant| *meant != extension)?;
        let [path, meant] = [path, &path.with_extension(meant)].map(|path| text::path(path));
        Some(format!("{path} is no part of a case; did you mean to name it {meant}?"))
    };
    others.iter().filter_map(warning).collect()
}

/// Where the expected file of this input belongs: the same path, with the markers turned around.
pub(crate) fn partner_name(input: &Path) -> PathBuf {
    let opposite = |marker: &str| match marker.to_ascii_lowercase().replace("in", "out") {
        turned if turned == "outp" => "out".into(),
        turned => turned,
    };
    let mut folder = input.parent().unwrap_or(input).to_path_buf();
    let (_, mirrors) = super::walk::mirrors(&folder);
    let is_for_expected = |mirror: &&PathBuf| {
        let differing = mirror.iter().zip(folder.iter()).find(|(theirs, ours)| theirs != ours);
        differing
            .and_then(|(theirs, _)| read_folder(theirs.to_str()?))
            .is_some_and(|(role, _)| !role.is_input())
    };
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut name = input.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let markers = find(without_neutral_endings(&name));
    let inputs = || markers.iter().filter(|marker| marker.role.is_input());
    let extension = inputs().rfind(|marker| marker.place == Place::Extension);
    let mirror = mirrors.iter().find(is_for_expected).cloned().or_else(|| {
        (extension.is_none() && role(&folder_name, Place::Folder) == Some(Role::Input))
            .then(|| folder.with_file_name(opposite(&folder_name)))
    });
    let leading = inputs().find(|marker| marker.span.start == 0 || mirror.is_none());
    match extension.or(leading).map(|marker| marker.span.clone()) {
        Some(span) => name.replace_range(span.clone(), &opposite(&name[span])),
        None if mirror.is_none()
            && initial(without_neutral_endings(&name))
                .is_some_and(|marker| marker.role.is_input()) =>
        {
            name.replace_range(..1, if name.starts_with('I') { "O" } else { "o" })
        }
        None if mirror.is_none() => name += ".a",
        None => {}
    }
    folder = mirror.unwrap_or(folder);
    folder.join(name)
}
