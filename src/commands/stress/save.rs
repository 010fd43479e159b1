//! Keeps a find as a case.

use std::path::{Path, PathBuf};

use super::find::Find;
use crate::base::files;
use crate::base::{Event, Listener, Result, text};
use crate::grade::grader::Grader;
use crate::load::cases::{Case, NewCase};
use crate::load::{FILE_NAME, Problem};

/// The case that holds the input, and whether it was there already.
pub(super) fn save(
    find: &Find,
    cases: &[Case],
    grader: &Grader,
    listener: Listener,
) -> Result<(PathBuf, bool)> {
    let Grader { jury, problem, .. } = grader;
    let content = jury.stored(&find.input)?;
    let wanted = find.input.text.to_vec()?;
    let holds_it = |case: &&Case| {
        let input = case.input(false).and_then(|content| jury.input(content, case.file()));
        input.is_ok_and(|input| match input.values.is_empty() {
            true => {
                input.text.len() == wanted.len() as u64
                    && input.text.to_vec().is_ok_and(|bytes| bytes == wanted)
            }
            false => input.values == find.input.values,
        })
    };
    let given = Some(&problem.paths[0]).filter(|path| problem.file.is_none() && path.is_dir());
    let folder = given.cloned().unwrap_or_else(|| problem.cases_folder());
    let in_folder = if folder.is_dir() {
        crate::load::cases::discover(std::slice::from_ref(&folder), None, true)?.cases
    } else {
        Vec::new()
    };
    if let Some(case) =
        cases.iter().chain(&in_folder).filter(|case| case.expected_file().is_some()).find(holds_it)
    {
        return Ok((case.file().into(), true));
    }
    let hash = blake3::hash(&wanted).to_hex();
    let named = |digits: usize| NewCase::named(&folder, &Path::new("found").join(&hash[..digits]));
    let case = named(8).or_else(|_| named(16))?;
    case.write(&content, &find.expected)?;
    keep_rules(problem, &folder, in_folder.is_empty(), listener)?;
    Ok((case.input, false))
}

/// A case from a statement is judged rightly only by that statement's rules. They go into the cases'
/// own `folder`, so that no other problem inherits them. Cases that were there before may be another's too.
fn keep_rules(
    problem: &Problem,
    folder: &Path,
    is_first_case: bool,
    listener: Listener,
) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let has_settings = path.exists() || problem.folder.join(FILE_NAME).exists();
    let Some(settings) = problem.statement_settings().filter(|_| !has_settings) else {
        return Ok(());
    };
    if is_first_case {
        files::create(&path, format!("cases = \".\"\n{settings}").as_bytes())?;
        let note = format!("note: wrote {} with the statement's rules", text::path(&path));
        listener(Event::Note(&note));
    } else {
        listener(Event::Warning(
            "the case is saved without the statement's rules, since its folder has other cases; to keep both, run `judge init --from STATEMENT` in an empty folder and search there",
        ));
    }
    Ok(())
}
