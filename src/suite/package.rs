//! The cases of an ICPC problem package: `data/{sample,secret}/**/X.in` with `X.ans`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Case, Files, Suite, walk};
use crate::model::{Error, Result};

/// Those of the package's cases that `paths` lead to, in lexicographic order.
pub(crate) fn discover_package(data: &Path, paths: &[PathBuf]) -> Result<Suite> {
    let (mut suite, mut files) = (Suite::default(), Vec::new());
    for folder in ["sample", "secret"]
        .map(|name| data.join(name))
        .iter()
        .filter(|folder| folder.symlink_metadata().is_ok())
    {
        walk::collect(folder, true, &mut files, &mut suite.warnings)?;
    }
    if !files.iter().any(|file| file.starts_with(data.join("secret"))) {
        return Err(Error::new(
            "no cases found",
            "a package must have secret cases, as X.in and X.ans",
        )
        .at(&data.join("secret")));
    }
    if let Some(outside) =
        paths.iter().find(|path| data.parent().is_some_and(|root| !path.starts_with(root)))
    {
        return Err(Error::new(
            "not in the package that the first path names",
            "grade one package at a time",
        )
        .at(outside));
    }
    let files: BTreeSet<PathBuf> = files.into_iter().collect();
    for file in &files {
        let [input, expected] = ["in", "ans"].map(|ending| file.with_extension(ending));
        let is_chosen = paths.iter().any(|path| input.starts_with(path) || expected == *path);
        let pair = match (*file == input, *file == expected) {
            (true, _) if files.contains(&expected) => Files::Pair { input, expected },
            (true, _) => Files::InputOnly(input),
            (_, true) if !files.contains(&input) => Files::without_input(expected),
            _ => continue,
        };
        let name = file
            .strip_prefix(data)
            .unwrap_or(file)
            .with_extension("")
            .to_string_lossy()
            .into_owned();
        suite.cases.extend(is_chosen.then_some(Case { name, files: pair }));
    }
    let leads_to = |path: &Path, case: &Case| {
        case.file().starts_with(path) || case.expected_file() == Some(path)
    };
    match paths.iter().find(|path| !suite.cases.iter().any(|case| leads_to(path, case))) {
        Some(path) => Err(Error::new(
            "no cases found",
            "a package has them in data/sample and data/secret, as X.in and X.ans",
        )
        .at(path)),
        None => Ok(suite),
    }
}
