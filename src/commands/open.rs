//! Makes the tests and answers that a Polygon package only describes, in a copy of the package.

use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::{Error, Event, Listener, Result, Verdict, Wanted};
use crate::exec::{Cancel, Runner};
use crate::grade::grader::{Grader, Validators};
use crate::grade::pool::Pool;
use crate::load::cases::LARGEST_CASE_FILE;
use crate::load::{PolygonTest, Problem, Tests};
use crate::toolchain::Program;

impl Problem {
    /// The copy's folder, or `None` if nothing is missing.
    pub(crate) fn completed_copy(
        &self,
        jobs: usize,
        listener: Listener,
    ) -> Result<Option<PathBuf>> {
        let (root, package) = (&self.settings.folder, self.settings.package.as_ref());
        let Some(Tests::Polygon(tests)) = package.map(|own| &own.tests) else { return Ok(None) };
        let unmade: Vec<&PolygonTest> =
            tests.iter().filter(|own| own.generator.is_some() || !own.answer.exists()).collect();
        if unmade.is_empty() {
            return Ok(None);
        }
        let mut originals = files::files_under(root);
        originals.retain(|(name, _)| !name.to_string_lossy().starts_with("statement"));
        let (name, mut key) =
            (root.file_name().unwrap_or("package".as_ref()), blake3::Hasher::new());
        for (relative, path) in &originals {
            key.update(format!("{name:?}{relative:?}{}", files::hash(path)?).as_bytes());
        }
        let fill = |folder: &Path| {
            let top = folder.join(name);
            for (relative, path) in &originals {
                files::create(&top.join(relative), files::open(path, u64::MAX)?.reader(0))?;
            }
            listener(Event::Note(
                "note: the package lacks tests or answers, so they are made in a copy of it",
            ));
            let made =
                make(&unmade, self, &top, &mut Pool::new(jobs, &Cancel::default()), listener);
            listener(Event::Idle);
            made
        };
        Ok(Some(files::cached_copy(key.finalize(), fill)?.join(name)))
    }
}

fn make(
    tests: &[&PolygonTest],
    problem: &Problem,
    top: &Path,
    pool: &mut Pool,
    listener: Listener,
) -> Result<()> {
    let (settings, grader) =
        (&problem.settings, Grader::new(problem, &[], Validators::Usual, pool, listener)?);
    let main = settings
        .expectations()?
        .into_iter()
        .find(|own| own.wanted() == Wanted::Accepted)
        .ok_or_else(|| {
            let cause = "the package lacks answers, and has no main solution to make them";
            Error::new(cause, "download the full package from Polygon").at(&settings.folder)
        })?;
    let main = grader.trusted(&main.program, pool)?;
    let generators = grader
        .generators(tests.iter().filter_map(|test| Some(&test.generator.as_ref()?.0)), pool)?;
    let copy_of = |path: &Path| top.join(path.strip_prefix(&settings.folder).unwrap_or(path));
    let make_one = |test: &PolygonTest, runner: &mut Runner| {
        let rules = grader.rulebook.rules_for(&test.name);
        if let Some((spec, arguments)) = &test.generator {
            let generator: &Program = generators.of(spec);
            let text = grader.jury.generate(generator, arguments, &rules, runner)?;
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
