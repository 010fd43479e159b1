//! Draws conclusions from the class as a whole: that students hand in functions, or that the cases
//! or the settings are wrong.

use std::collections::BTreeMap;
use std::path::Path;

use super::download::Download;
use super::roster::Upload;
use super::unpack::{Contents, Unpacked};
use crate::base::{ProgramKind, ProgramSpec, Result, Style, Submission, files};
use crate::load::Problem;

/// How many submissions are looked at, spread over the class.
const SAMPLE: usize = 15;

/// Fewer students who fail every case may just be wrong.
const FEWEST_FAILING: usize = 3;

/// The problem with a declaration of the function, if most students hand in plain functions.
pub(super) fn with_function(
    problem: Problem,
    uploads: &[Upload],
    download: &Download,
) -> Result<Problem> {
    if !problem.interface.schema.inputs.is_empty() || problem.interface.style == Some(Style::Stdin)
    {
        return Ok(problem);
    }
    let builder = &problem.builder;
    let is_source = |path: &Path| builder.is_source(path);
    let sample = uploads.iter().step_by(uploads.len().div_ceil(SAMPLE).max(1));
    let sample = Vec::from_iter(
        sample.flat_map(|upload| Unpacked::new(download, &upload.entries, &is_source)),
    );
    let is_stated = problem.interface.style == Some(Style::Function);
    // A provided file may be what calls the functions.
    let has_caller = problem
        .sandbox
        .provided
        .iter()
        .any(|path| builder.reads_stdin(path) || builder.can_start(path));
    let mut by_signature: BTreeMap<(usize, String), Vec<ProgramSpec>> = BTreeMap::new();
    let (mut functions, mut programs, mut either) = (0, 0, 0);
    for unpacked in sample.iter().filter(|_| is_stated || !has_caller) {
        let Contents::Program(folder) = unpacked.contents(&is_source) else { continue };
        let sources =
            Vec::from_iter(files::Walk::new(&folder).files().filter(|file| is_source(file)));
        let Some(first) = sources.first() else { continue };
        let spec = ProgramSpec::new(ProgramKind::File(first.clone()), &problem.folder);
        match builder
            .signatures(&spec)
            .into_iter()
            .find(|signature| !signature.parameters.is_empty() && signature.name != "main")
        {
            _ if sources.len() > 1 => either += 1,
            Some(signature) if is_stated || builder.takes_no_input(&spec) => {
                by_signature
                    .entry((signature.parameters.len(), signature.name))
                    .or_default()
                    .push(spec);
                functions += 1;
            }
            Some(_) => either += 1,
            None => programs += 1,
        }
    }
    match by_signature.into_iter().max_by_key(|entry| entry.1.len()) {
        Some(((_, name), sources)) if functions > programs && functions * 2 >= either => {
            problem.with_signature_of(&sources[0], name)
        }
        _ => Ok(problem),
    }
}

/// Takes the zeros back if nobody has got anything right, since the cases or the settings are then
/// likelier to be at fault.
pub(super) fn withdraw_zeros_if_all_fail(rows: &mut [Submission]) {
    let has_anything = |submission: &Submission| {
        submission.summary.passed > 0
            || submission.score.as_ref().is_some_and(|score| f64::from(score.total.points) > 0.0)
    };
    let zeros = || {
        rows.iter().filter(|submission| submission.score.is_some() && !submission.has_no_program)
    };
    if rows.iter().any(has_anything)
        || zeros().count() < FEWEST_FAILING && !zeros().all(Submission::is_silent)
    {
        return;
    }
    for submission in rows
        .iter_mut()
        .filter(|submission| submission.score.is_some() && !submission.has_no_program)
    {
        let first = submission
            .failures()
            .next()
            .and_then(|case| case.message.as_deref())
            .unwrap_or_default();
        let first = crate::base::text::first_line(first);
        submission.cause = Some(format!(
            "nobody passes any case, so check the cases and the settings; here: {first}"
        ));
        submission.score = None;
    }
}
