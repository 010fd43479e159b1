//! Gives cases their files of command-line arguments.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Case, Files, pairing};

pub(super) const ENDING: &str = "args";

/// Pairs files as [`pairing::pair`] does, and gives each case its `.args` file. That file is named
/// like the case's input, except for the last ending.
pub(super) fn pair(top: &Path, files: Vec<PathBuf>, named: &Path) -> (Vec<Case>, Vec<PathBuf>) {
    let (listed, rest): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|path| path.extension().is_some_and(|own| own == ENDING));
    let (mut cases, mut others) = pairing::pair(top, rest, named);
    let mut unclaimed = BTreeSet::from_iter(listed);
    if unclaimed.is_empty() {
        return (cases, others);
    }
    for case in &mut cases {
        case.arguments_file = unclaimed.take(&case.file().with_extension(ENDING));
        if let (Files::WithoutInput(expected), Some(input)) = (&case.files, &case.arguments_file) {
            case.files = Files::Pair { input: input.clone(), expected: expected.clone() };
        }
    }
    others.extend(unclaimed);
    (cases, others)
}
