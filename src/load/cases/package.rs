//! Finds the cases of an ICPC package, which are `data/{sample,secret}/**/X.in` with `X.ans`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Case, Files, Suite, walk};
use crate::base::{Error, Result, text};

const FOLDERS: [&str; 2] = ["sample", "secret"];
const HOW_TO_GENERATE: &str =
    "generators/generators.yaml lists them, so make them with BAPCtools' `bt generate`";

/// Finds the cases in lexicographic order. `are_generated` says that the package's secret cases
/// come from generators.
pub(crate) fn discover_package(data: &Path, are_generated: bool) -> Result<Suite> {
    let (mut suite, mut files) = (Suite::default(), Vec::new());
    for folder in
        FOLDERS.map(|name| data.join(name)).iter().filter(|path| path.symlink_metadata().is_ok())
    {
        walk::collect(folder, true, &mut files, &mut suite.warnings)?;
    }
    let (files, ignored): (BTreeSet<PathBuf>, BTreeSet<PathBuf>) = files
        .into_iter()
        .partition(|file| has_valid_names(file.strip_prefix(data).unwrap_or(file)));
    for input in ignored.iter().filter(|file| file.extension().is_some_and(|ending| ending == "in"))
    {
        let rule = "a name in a package has only letters, digits, `_`, `.` and `-`, and starts with no `-`";
        suite.warnings.push(format!("{} is ignored: {rule}", text::path(input)));
    }
    for file in &files {
        let [input, expected] = ["in", "ans"].map(|ending| file.with_extension(ending));
        let pair = match (*file == input, *file == expected) {
            (true, _) if files.contains(&expected) => Files::Pair { input, expected },
            (true, _) => Files::InputOnly(input),
            (_, true) if !files.contains(&input) => Files::WithoutInput(expected),
            _ if *file == expected || is_described_by_the_format(file) => continue,
            _ => {
                suite.others.push(file.clone());
                continue;
            }
        };
        let name = file.strip_prefix(data).unwrap_or(file).with_extension("");
        suite.cases.push(Case::new(name.to_string_lossy().into_owned(), pair));
    }
    if has_secret_cases(&suite.cases) {
        return Ok(suite);
    }
    if suite.cases.is_empty() || has_misplaced_cases(data) {
        let next_step = if are_generated {
            HOW_TO_GENERATE
        } else {
            "a package must have secret cases, so add them there as X.in and X.ans"
        };
        return Err(Error::new("no cases found", next_step).at(&data.join("secret")));
    }
    suite.warnings.push(only_samples(are_generated));
    Ok(suite)
}

fn is_described_by_the_format(file: &Path) -> bool {
    const ENDINGS: &str = "desc download hint interaction jpeg jpg out png statement svg yaml";
    file.extension().is_some_and(|extension| ENDINGS.split(' ').any(|ending| extension == ending))
}

pub(crate) fn has_secret_cases(cases: &[Case]) -> bool {
    cases.iter().any(|case| case.name.starts_with("secret/"))
}

pub(crate) fn only_samples(are_generated: bool) -> String {
    let how = if are_generated { format!("; {HOW_TO_GENERATE}") } else { String::new() };
    format!("the package has only samples, and no secret cases{how}")
}

fn has_valid_names(relative: &Path) -> bool {
    relative.iter().map(std::ffi::OsStr::as_encoded_bytes).all(|name| {
        !name.starts_with(b"-")
            && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte))
    })
}

/// Whether there are inputs in a folder that the format doesn't have, such as `Secret`.
fn has_misplaced_cases(data: &Path) -> bool {
    let is_known = |name: &Path| {
        let first = name.iter().next().unwrap_or_default().to_string_lossy();
        FOLDERS.contains(&&*first) || first.starts_with("invalid_") || first.starts_with("valid_")
    };
    let files = crate::base::files::files_under(data);
    files.iter().any(|(name, _)| {
        name.extension().is_some_and(|extension| extension == "in") && !is_known(name)
    })
}

impl Suite {
    /// Keeps the cases that these paths lead to. Each must lead to some, inside the package at `root`.
    pub(crate) fn narrowed_to(mut self, paths: &[PathBuf], root: &Path) -> Result<Self> {
        if let Some(outside) = paths.iter().find(|path| !path.starts_with(root)) {
            let cause = "not in the package that the first path names";
            return Err(Error::new(cause, "grade one package at a time").at(outside));
        }
        let leads_to = |path: &Path, case: &Case| {
            case.file().starts_with(path) || case.expected_file() == Some(path)
        };
        if let Some(unmatched) =
            paths.iter().find(|path| !self.cases.iter().any(|case| leads_to(path, case)))
        {
            let next_step =
                format!("name the package, or a case such as {}", text::path(self.cases[0].file()));
            return Err(Error::new("no cases found", next_step).at(unmatched));
        }
        self.cases.retain(|case| paths.iter().any(|path| leads_to(path, case)));
        Ok(self)
    }
}
