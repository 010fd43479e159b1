//! `judge FILE`: finds the problem of one source.

use std::path::Path;

use super::contents::{Contents, has_cases, is_one_of_several_programs};
use super::search::Search;
use super::{Target, package_of, settings_for};
use crate::base::{ProgramKind, ProgramSpec, Result, files};
use crate::load::{Policy, Request};

pub(super) fn is_solution(path: &Path) -> Result<bool> {
    Ok(path.is_file() && settings_for(path)?.builder.is_source(path) && !has_cases(path))
}

/// The target that grades this source on the problem that it lies in. If it lies in none, returns
/// the targets of the problems that use it.
pub(super) fn targets(path: &Path, request: &Request) -> Result<Vec<Target>> {
    let settings = &settings_for(path)?;
    if let Some(package) = package_of(path) {
        let request = Request { paths: vec![package.into()], ..request.clone() };
        return Ok(vec![Target::new(package, path, Ok(request))]);
    }
    let suite = settings.is_declared.then(|| settings.suite_folder());
    for (height, folder) in files::upwards(path).enumerate() {
        let mut contents = Contents::of(folder, settings, &[])?;
        let is_declared = settings.is_declared && settings.folder == folder;
        let is_project = contents.solutions.contains(&folder.into());
        let is_in_suite = suite.as_ref().is_some_and(|path| folder.starts_with(path));
        if is_declared
            || !is_in_suite && (height == 0 || is_project || contents.usual_folder().is_some())
        {
            let is_part = is_project
                && !contents.solutions.contains(&path.into())
                && !is_one_of_several_programs(path);
            let solution = if is_part { folder } else { path };
            contents.solutions.retain(|path| path != solution);
            contents.solutions.insert(0, solution.into());
            let inner =
                Search::new(request, &Policy::Grade, &[]).problems_below(&contents, settings);
            if let Some(first) = contents.targets(request, settings, &inner).into_iter().next() {
                return Ok(vec![Target::new(folder, solution, first.request)]);
            }
        }
        if is_declared || folder.join(".git").exists() {
            break;
        }
    }
    let folder = path.parent().unwrap_or(path);
    let project =
        settings.builder.project_folder(&ProgramSpec::new(ProgramKind::File(path.into()), folder));
    let top = project.or(settings.file.is_some().then(|| settings.folder.clone()));
    let found = top.map(|top| Search::new(request, &Policy::Grade, &[]).start_at(&top));
    let mut users = found.transpose()?.flatten().unwrap_or_default().targets;
    users.retain(|target| target.named_paths().is_ok_and(|all| all.contains(&path.into())));
    let error = Contents::of(folder, settings, &[])?.nothing_to_grade_on(path);
    Ok(if users.is_empty() { vec![Target::new(folder, path, Err(error))] } else { users })
}
