//! A solution whose result is known, and what it must get.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::Filter;
use crate::model::{Error, ProgramKind, ProgramSpec, Result, Verdict, Wanted};

/// The verdicts of a solution that ran. A passed memory or output limit counts as RE here.
pub(crate) const ANY: [Verdict; 4] = [Verdict::Ac, Verdict::Wa, Verdict::Tle, Verdict::Re];
pub(crate) const FAILURES: [Verdict; 3] = [Verdict::Wa, Verdict::Tle, Verdict::Re];

#[derive(Debug, Clone)]
pub(crate) struct Expectation {
    pub name: String,
    pub program: ProgramSpec,
    pub requirements: Vec<Requirement>,
    /// Cases after the first failure don't count.
    pub ends_at_first_failure: bool,
    /// Whether its times may set the time limit, if it must never time out.
    pub sets_time_limit: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Requirement {
    /// The cases that it is about; by default all.
    pub scope: Option<Filter>,
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these.
    pub required: Vec<Verdict>,
    /// The checker must say this for some case.
    pub message: Option<String>,
}

impl Expectation {
    /// For a solution outside a package, which must keep one rule on all cases.
    fn plain(name: String, program: ProgramSpec, requirement: Requirement) -> Self {
        let requirements = vec![requirement];
        Self { name, program, requirements, ends_at_first_failure: false, sets_time_limit: false }
    }

    pub(crate) fn of_reference(program: ProgramSpec) -> Self {
        Self::plain("reference".into(), program, Requirement::new(&[Verdict::Ac], &ANY))
    }

    pub(crate) fn wanted(&self) -> Wanted {
        let Some(whole) = self.requirements.iter().find(|rule| rule.scope.is_none()) else {
            return Wanted::Mixed;
        };
        match &whole.required {
            _ if whole.permitted.iter().all(|verdict| *verdict == Verdict::Ac) => Wanted::Accepted,
            required if required.contains(&Verdict::Ac) => Wanted::Mixed,
            required if has_all(required, &FAILURES) => Wanted::AnyFailure,
            required => Wanted::OneOf(required.clone()),
        }
    }

    /// Whether one failing case, with any verdict, settles it.
    pub(crate) fn is_met_by_any_failure(&self) -> bool {
        self.requirements.iter().all(|rule| {
            has_all(&rule.permitted, &ANY)
                && rule.required == FAILURES
                && rule.message.is_none()
                && rule.scope.is_none()
        })
    }
}

fn has_all(verdicts: &[Verdict], all: &[Verdict]) -> bool {
    all.iter().all(|verdict| verdicts.contains(verdict))
}

impl Requirement {
    pub(crate) fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        Self { scope: None, permitted: permitted.into(), required: required.into(), message: None }
    }

    pub(crate) fn covers(&self, case_name: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.matches(case_name))
    }
}

/// The solutions of a `[verify]` table.
pub(super) fn listed(
    folder: &Path,
    accepted: &[String],
    rejected: &[String],
) -> Result<Vec<Expectation>> {
    let kinds = [
        (accepted, Wanted::Accepted, Requirement::new(&[Verdict::Ac], &ANY)),
        (rejected, Wanted::AnyFailure, Requirement::new(&ANY, &FAILURES)),
    ];
    let mut found: Vec<Expectation> = Vec::new();
    for (patterns, wanted, requirement) in kinds {
        for path in patterns
            .iter()
            .map(|pattern| expand(folder, pattern))
            .collect::<Result<Vec<_>>>()?
            .concat()
        {
            match found.iter().find(|earlier| earlier.program.path() == Some(&path)) {
                Some(earlier) if earlier.wanted() == wanted => continue,
                Some(_) => {
                    return Err(Error::new(
                        "listed as both accepted and rejected",
                        "correct [verify] in the settings",
                    )
                    .at(&path));
                }
                None => {}
            }
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into();
            let program = ProgramSpec::new(ProgramKind::File(path), folder);
            found.push(Expectation::plain(name, program, requirement.clone()));
        }
    }
    Ok(found)
}

/// The files that a pattern matches, as in a shell; at least one.
fn expand(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let refuse = |cause: String| {
        Error::new(
            format!("the [verify] pattern `{pattern}` {cause}"),
            "correct it; it is relative to the settings file",
        )
    };
    let literal = crate::files::absolute(&folder.join(pattern));
    if literal.is_file() {
        return Ok(vec![literal]);
    }
    let fixed = pattern
        .find(['*', '?', '[', '{'])
        .map_or(pattern.len(), |wild| pattern[..wild].rfind('/').map_or(0, |slash| slash + 1));
    let (root, rest) = (crate::files::absolute(&folder.join(&pattern[..fixed])), &pattern[fixed..]);
    let glob = GlobBuilder::new(rest)
        .literal_separator(true)
        .build()
        .map_err(|error| refuse(format!("is no glob: {}", error.kind())))?;
    let (glob, depth) = (
        glob.compile_matcher(),
        if rest.contains("**") { usize::MAX } else { rest.split('/').count() },
    );
    let walk = walkdir::WalkDir::new(&root)
        .follow_links(true)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    let entries = walk
        .filter_entry(|entry| entry.depth() == 0 || !crate::files::is_clutter(entry.path()))
        .flatten();
    let files: Vec<PathBuf> = entries
        .filter(|entry| entry.file_type().is_file() && glob.is_match(entry.relative_path()))
        .map(|entry| entry.into_path())
        .collect();
    if files.is_empty() { Err(refuse("matches no file".into())) } else { Ok(files) }
}
