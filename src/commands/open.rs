//! Loads a command's problem. The tests and answers that a Polygon package only describes are first made
//! in a copy of the package.

use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::{Error, Event, Listener, Result, Verdict, Wanted, digest};
use crate::exec::{Cancel, Runner};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::load::cases::LARGEST_CASE_FILE;
use crate::load::{Policy, PolygonTest, Problem, Request, Tests};

pub(super) fn open(request: &Request, policy: Policy, listener: Listener) -> Result<Problem> {
    let loaded = Problem::load(request, policy)?;
    loaded.inferences.iter().for_each(|inference| log::debug!("{inference}"));
    let Some(copy) = completed_copy(&loaded, request.jobs, listener)? else { return Ok(loaded) };
    let moved = |path: &PathBuf| {
        path.strip_prefix(&loaded.folder)
            .map_or(path.clone(), |rest| files::absolute(&copy.join(rest)))
    };
    let request = Request { paths: loaded.paths.iter().map(moved).collect(), ..request.clone() };
    let mut whole = Problem::load(&request, loaded.policy)?;
    // The languages come from settings above the package, which its copy lacks.
    whole.builder = loaded.builder;
    Ok(whole)
}

/// The copy's folder, or `None` if nothing is missing.
fn completed_copy(problem: &Problem, jobs: usize, listener: Listener) -> Result<Option<PathBuf>> {
    let (root, package) = (&problem.folder, problem.package());
    let Some(Tests::Polygon(tests)) = package.map(|package| &package.tests) else {
        return Ok(None);
    };
    let unmade: Vec<&PolygonTest> =
        tests.iter().filter(|test| test.generator.is_some() || !test.answer.exists()).collect();
    if unmade.is_empty() {
        return Ok(None);
    }
    let mut originals = files::files_under(root);
    originals.retain(|(name, _)| !name.to_string_lossy().starts_with("statement"));
    let name = root.file_name().unwrap_or("package".as_ref());
    let mut parts = Vec::new();
    for (relative, path) in &originals {
        parts.push((relative.as_os_str(), *files::hash(path)?.as_bytes()));
    }
    let key = digest(&(name, parts));
    let fill = |folder: &Path| {
        let top = folder.join(name);
        for (relative, path) in &originals {
            files::create(&top.join(relative), files::open(path, u64::MAX)?.reader(0))?;
        }
        listener(Event::Note(
            "note: the package lacks tests or answers, so they are made in a copy of it",
        ));
        let made = make(&unmade, problem, &top, &mut Pool::new(jobs, &Cancel::default()), listener);
        listener(Event::Idle);
        made
    };
    Ok(Some(files::cached_copy(key, fill)?.join(name)))
}

fn make(
    tests: &[&PolygonTest],
    problem: &Problem,
    top: &Path,
    pool: &mut Pool,
    listener: Listener,
) -> Result<()> {
    let grader = Grader::new(problem, &[], pool, listener)?;
    let main = problem
        .expectations()?
        .into_iter()
        .find(|expectation| expectation.wanted() == Wanted::Accepted)
        .ok_or_else(|| {
            let cause = "the package lacks answers, and has no main solution to make them";
            Error::new(cause, "download the full package from Polygon").at(&problem.folder)
        })?;
    let main = grader.build_trusted(&main.program, pool)?;
    let generators = grader
        .generators(tests.iter().filter_map(|test| Some(&test.generator.as_ref()?.0)), pool)?;
    let copy_of = |path: &Path| top.join(path.strip_prefix(&problem.folder).unwrap_or(path));
    let make_one = |test: &PolygonTest, runner: &mut dyn Runner| {
        let rules = grader.rulebook.rules_for(&test.name);
        if let Some((spec, arguments)) = &test.generator {
            let text = grader.jury.generate(generators.of(spec), arguments, &rules, runner)?;
            files::create(&copy_of(&test.input), text.reader(0))?;
        }
        if !test.answer.exists() {
            let text = files::clean(files::open(&copy_of(&test.input), LARGEST_CASE_FILE)?)?;
            let input = grader.jury.input(text, &test.input)?;
            let answer =
                grader.jury.expected_of(&main, &input, &rules.with_generous_limits(), runner)?;
            files::create(&copy_of(&test.answer), answer.output.reader(0))?;
        }
        Ok::<_, Error>(())
    };
    listener(Event::Counting(tests.len()));
    let made = pool.map(tests.len(), |turn| {
        let test = tests[turn.index];
        listener(Event::Progress(Verdict::Ac));
        make_one(test, turn.runner).map_err(|error| error.at(&test.input))
    })?;
    if made.len() < tests.len() { Err(Error::interrupted()) } else { Ok(()) }
}
