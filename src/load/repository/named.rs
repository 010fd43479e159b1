//! Finds the problem and the solution for paths that lie inside a problem, such as its cases or its
//! statement.

use std::path::{Path, PathBuf};

use super::contents::{self, Contents};
use super::{Target, package_of, settings_for};
use crate::base::{Error, Result, files, text};
use crate::load::{Policy, Problem, Request, from_statement, package};

/// A folder with a statement and no cases stands for its statement.
pub(super) fn with_statement(request: Request) -> Request {
    let statement = || {
        let [folder] = &request.paths[..] else { return None };
        let folder =
            Some(files::absolute(folder)).filter(|path| path.join("README.md").is_file())?;
        let first = Contents::of(&folder, &Problem::default(), &[])
            .ok()?
            .statements()
            .into_iter()
            .next()?;
        (contents::cases_under(&folder).is_empty() && package_of(&folder).is_none())
            .then_some(first)
    };
    Request {
        paths: statement().map_or(request.paths.clone(), |statement| vec![statement]),
        ..request
    }
}

/// Makes one target for each problem that the paths lie in. A path that lies in no problem is
/// graded with the first one.
pub(super) fn targets(paths: &[PathBuf], request: &Request, policy: &Policy) -> Vec<Target> {
    let mut groups: Vec<(Option<PathBuf>, Vec<PathBuf>)> = Vec::new();
    for path in paths {
        let owner = (paths.len() > 1).then(|| owner_of(&files::absolute(path))).flatten();
        match groups
            .iter_mut()
            .find(|(path, _)| *path == owner || path.is_none() || owner.is_none())
        {
            Some((other, paths)) => {
                *other = other.take().or(owner);
                paths.push(path.clone());
            }
            None => groups.push((owner, vec![path.clone()])),
        }
    }
    let target = |(_, paths): (_, Vec<PathBuf>)| {
        let first = files::absolute(&paths[0]);
        let folder = owner_of(&first).unwrap_or(first);
        let request = with_only_solution(Request { paths, ..request.clone() }, policy);
        let named = request.as_ref().ok().and_then(|request| request.flags.solution.clone());
        let spec = named.or_else(|| settings_for(&folder).ok()?.programs.solution);
        Target {
            solution: spec.map(|spec| super::name_in(&folder, &spec)).unwrap_or_default(),
            folder,
            request,
        }
    };
    groups.into_iter().map(target).collect()
}

fn owner_of(path: &Path) -> Option<PathBuf> {
    package_of(path).map(PathBuf::from).or_else(|| match settings_for(path).ok()? {
        Problem { is_declared: true, folder, .. } => Some(folder),
        settings => Some(solutions_near(path, &settings)?.folder),
    })
}

fn is_statement(path: &Path) -> bool {
    from_statement::statement_among(&[path.into()]).is_ok_and(|statement| statement.is_some())
}

/// The folder with solutions that some cases, or a statement, lie in or directly below.
pub(super) fn solutions_near(path: &Path, settings: &Problem) -> Option<Contents> {
    let nearest = files::upwards(path).next()?;
    let usual = files::upwards(path).take(3).find(|folder| contents::is_usual_folder(folder));
    let outer = files::upwards(usual.unwrap_or(nearest)).nth(1);
    let folders = match usual {
        _ if is_statement(path) => [Some(nearest), None],
        _ if settings.is_declared && !contents::is_usual_folder(&settings.folder) => {
            [Some(&*settings.folder), None]
        }
        Some(_) => [outer, Some(nearest)],
        None => [Some(nearest), outer],
    };
    let contents =
        folders.into_iter().flatten().flat_map(|folder| Contents::of(folder, settings, &[]));
    contents.into_iter().find(|contents| !contents.solutions.is_empty())
}

/// If neither a flag nor the settings name a solution, takes the one beside the cases. It is an
/// error if there are several.
pub(super) fn with_only_solution(request: Request, policy: &Policy) -> Result<Request> {
    let start = request.start();
    if *policy != Policy::Grade
        || !start.exists()
        || package_of(&start).is_some()
        || package::is_archive(&start)
    {
        return Ok(request);
    }
    let settings = request.nearest(&start, policy)?;
    let applies = !is_statement(&start) || start.parent() == Some(&settings.folder);
    if settings.programs.solution.is_some() && applies {
        return Ok(request);
    }
    let cases = if request.paths.is_empty() { settings.cases_folder() } else { start.clone() };
    let (folder, targets) =
        match solutions_near(if cases.exists() { &cases } else { &start }, &settings) {
            None => return Ok(request),
            Some(Contents { folder, solutions, .. }) if cases.exists() => {
                let with = |path: &PathBuf| Target::new(&folder, path, Ok(request.clone()));
                let targets = solutions.iter().map(with).collect();
                (folder, targets)
            }
            Some(contents) if contents.folder == start || contents.folder == settings.folder => {
                (contents.folder.clone(), contents.targets(&request, &settings, &[]))
            }
            Some(_) => return Ok(request),
        };
    match &targets[..] {
        [] => Ok(request),
        [only] => only.request.clone(),
        several => {
            let names = text::brief(
                Vec::from_iter(several.iter().map(|target| &*target.solution)).join(", "),
                500,
            );
            let next_step = format!(
                "name one with -s, or grade each with `judge {}`",
                text::shell_word(text::relative(&folder))
            );
            Err(Error::undecided(
                format!("no solution to grade is named, and there are several: {names}"),
                next_step,
            ))
        }
    }
}
