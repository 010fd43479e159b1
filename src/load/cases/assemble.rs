//! Assembles a folder's files into cases: pairs them, and gives each case its extra files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

use super::extras::Extras;
use super::{Case, Files, markers, pairing};

const ARGUMENTS: &str = "args";
const EXIT: &str = "exit";
const STDERR: &str = "stderr";

impl Extras {
    /// The files in the case's folder that the arguments name, from there or from a folder above.
    fn find_named(&self, answers: &HashSet<PathBuf>) -> Vec<(PathBuf, PathBuf)> {
        let Some(folder) = self.arguments.as_deref().and_then(Path::parent) else {
            return Vec::new();
        };
        let find = |word: &str| {
            let name = PathBuf::from_iter(
                Path::new(word).components().filter(|component| *component != Component::CurDir),
            );
            let is_inside = name.components().all(|part| matches!(part, Component::Normal(_)));
            let mut places = folder.ancestors().map(|above| above.join(&name));
            let path =
                places.find(|path| is_inside && path.starts_with(folder) && path.is_file())?;
            (!answers.contains(&path)).then_some((name, path))
        };
        let words = self.words().unwrap_or_default();
        words
            .iter()
            .filter_map(|word| find(word).or_else(|| find(word.split_once('=')?.1)))
            .collect()
    }
}

/// Splits the path of an extra file, such as `1.args`, into its stem and its extension. Returns
/// `None` for any other file.
pub(super) fn split(path: &Path) -> Option<(PathBuf, &'static str)> {
    let (stem, ending) = markers::without_neutral_endings(path.to_str()?).rsplit_once('.')?;
    let known =
        [ARGUMENTS, EXIT, STDERR].into_iter().find(|text| ending.eq_ignore_ascii_case(text));
    Some((stem.into(), known?))
}

/// Pairs files as [`pairing::pair`] does, and gives each case the extra files that are named like its input
/// or its expected file, except for the last ending.
pub(super) fn pair(top: &Path, mut files: Vec<PathBuf>, named: &Path) -> (Vec<Case>, Vec<PathBuf>) {
    let mut unclaimed: BTreeMap<PathBuf, Extras> = BTreeMap::new();
    files.retain(|path| {
        let Some((stem, ending)) = split(path) else { return true };
        let of_stem = unclaimed.entry(stem).or_default();
        let place = match ending {
            ARGUMENTS => &mut of_stem.arguments,
            EXIT => &mut of_stem.exit,
            _ => &mut of_stem.stderr,
        };
        place.get_or_insert_with(|| path.clone()) != path
    });
    let (mut cases, mut others) = pairing::pair(top, files, named);
    if unclaimed.is_empty() {
        return (cases, others);
    }
    for case in &mut cases {
        let main_files = [Some(case.file()), case.expected_file()];
        let extras = main_files
            .into_iter()
            .flatten()
            .find_map(|path| unclaimed.remove(&path.with_extension("")));
        let arguments = extras.as_ref().and_then(|extras| extras.arguments.clone());
        if let (Files::WithoutInput(expected), Some(input)) = (&case.files, arguments) {
            case.files = Files::Pair { input, expected: expected.clone() };
        }
        case.extras = extras.map(Box::new);
    }
    for (stem, extras) in unclaimed {
        let files = match (&extras.arguments, extras.exit.as_ref().or(extras.stderr.as_ref())) {
            (Some(arguments), Some(_)) => Files::InputOnly(arguments.clone()),
            (None, Some(ending)) => Files::WithoutInput(ending.clone()),
            _ => {
                others.extend(extras.arguments);
                continue;
            }
        };
        let name = stem.strip_prefix(top).unwrap_or(&stem).to_string_lossy().into();
        cases.push(Case { name, files, extras: Some(Box::new(extras)) });
    }

    let answers_of = |case: &Case| {
        let Extras { exit, stderr, .. } = case.extras().clone();
        [case.expected_file().map(PathBuf::from), exit, stderr].into_iter().flatten()
    };
    let (answers, mut named) = (cases.iter().flat_map(answers_of).collect(), HashSet::new());
    for extras in cases.iter_mut().filter_map(|case| case.extras.as_mut()) {
        extras.named = extras.find_named(&answers);
        named.extend(extras.named.iter().map(|(_, path)| path.clone()));
    }
    others.retain(|path| !named.contains(path));
    cases.retain(|case| case.has_answer() || case.extras.is_some() || !named.contains(case.file()));
    (cases, others)
}
