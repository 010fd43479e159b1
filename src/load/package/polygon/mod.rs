//! Reads a Polygon package from its `problem.xml`. `package::read` calls it.

mod groups;
mod solutions;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use xml::Element;

use super::{POLYGON_FILE, Package, SchemeSource, Tests, unsupported};
use crate::base::files;
use crate::base::units::MIB;
use crate::base::{Error, Limits, NamedFiles, ProgramSpec, Result, Rules};
use crate::load::{self, Interface, Origin, Problem, Programs};

pub(super) const LARGEST_FILE: u64 = 16 * MIB;
/// A Polygon package states no output limit, so this one applies.
const OUTPUT_LIMIT: u64 = 256 * MIB;

#[derive(Debug, Clone)]
pub(crate) struct PolygonTest {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// The generator and its arguments, where the package lacks the input.
    pub generator: Option<(ProgramSpec, Vec<String>)>,
    group: Option<String>,
    points: Option<f64>,
}

pub(super) fn read(root: &Path) -> Result<Problem> {
    let path = root.join(POLYGON_FILE);
    let text = files::read_text(&path, LARGEST_FILE)?;
    let document = roxmltree::Document::parse(&text).map_err(|error| {
        Error::new(format!("not XML: {error}"), "download the package again").at(&path)
    })?;
    let problem = Element::new(document.root_element(), &path);
    let judging = problem.needed("judging")?;
    refuse_what_is_unsupported(problem, judging, &path)?;
    let is_main = |element: &Element| element.attribute("name") == Some("tests");
    let testset =
        judging.all("testset").find(is_main).map_or_else(|| judging.needed("testset"), Ok)?;
    let tests = tests(problem, testset)?;
    let scheme = groups::scheme(testset, &tests)?;

    let base = Rules { limits: limits(testset)?, ..Rules::default() };

    let programs =
        |place: &str| problem.all(place).map(Element::program).collect::<Result<Vec<_>>>();
    let interactor = programs("assets/interactor")?.pop();
    let (submissions, mut unsupported) = solutions::read(problem, &tests)?;
    let others = judging
        .all("testset")
        .filter(|element| element.attribute("name") != testset.attribute("name"));
    unsupported.extend(others.map(|element| {
        (
            format!("testset {}", element.attribute("name").unwrap_or_default()),
            "only the main testset is read".into(),
        )
    }));
    let is_interactive = interactor.is_some();
    // The checker is told the testset and the group only if it can accept them. An old testlib
    // refuses these arguments, and so would an interactor, which gets the same ones.
    let testlib = files::read_text(&root.join("files/testlib.h"), LARGEST_FILE).ok();
    let tells_checker =
        !is_interactive && testlib.is_none_or(|text| text.contains("checker.setGroup"));
    let rules = tool_arguments(testset, &tests, &base, tells_checker);
    let named_file = |key: &str| {
        let name = judging
            .attribute(key)
            .filter(|value| !is_interactive && !["", "stdin", "stdout"].contains(value));
        name.map(|name| name.parse().map_err(|cause| judging.refuse(cause))).transpose()
    };
    let gives_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    Ok(Problem {
        folder: root.into(),
        cases: Some(root.into()),
        programs: Programs {
            checkers: programs("assets/checker")?,
            validators: [programs("assets/validators/validator")?, programs("assets/validator")?]
                .concat(),
            interactor,
            ..Programs::default()
        },
        interface: Interface {
            named_files: NamedFiles {
                input: named_file("input-file")?,
                output: named_file("output-file")?,
                allow_stdio: false,
            },
            ..Interface::default()
        },
        scoring: load::Scoring {
            checker_points: gives_percent.then_some(100.0),
            ..Default::default()
        },
        rules: base.into(),
        origin: Origin::Package(Box::new(Package {
            unsupported,
            tests: Tests::Polygon(tests),
            submissions,
            rules,
            is_scored: scheme.is_scored,
            scoring: SchemeSource::Stated(scheme),
            states_time_limit: true,
            ..Package::default()
        })),
        file: Some(path.clone()),
        ..Problem::default()
    })
}

fn refuse_what_is_unsupported(problem: Element, judging: Element, path: &Path) -> Result<()> {
    let joins_solutions = |asset: Element| asset.attribute("name") == Some("solution");
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        Err(unsupported("multi-pass problems", path))
    } else if problem.all("files/resources/file/assets/asset").any(joins_solutions) {
        Err(unsupported("custom graders", path))
    } else {
        Ok(())
    }
}

fn limits(testset: Element) -> Result<Limits> {
    let number = |name: &str, most: u64| {
        let number =
            testset.needed(name)?.text().parse().ok().filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| testset.refuse(format!("<{name}> is no number from 1 to {most}")))
    };
    Ok(Limits {
        time: Duration::from_millis(number("time-limit", 86_400_000)?),
        memory: number("memory-limit", 1 << 40)?,
        output: OUTPUT_LIMIT,
    })
}

fn tests(problem: Element, testset: Element) -> Result<Vec<PolygonTest>> {
    let name_of = |pattern: &str, number: usize| {
        let pattern = testset.needed(pattern)?.text();
        numbered(pattern, number)
            .ok_or_else(|| testset.refuse(format!("`{pattern}` is no pattern such as tests/%02d")))
    };
    let mut tests = Vec::new();
    for (test, number) in testset.all("tests/test").zip(1..) {
        let name = name_of("input-path-pattern", number)?;
        let input = testset.file(&name)?;
        let is_missing = input.symlink_metadata().is_err();
        tests.push(PolygonTest {
            answer: testset
                .file(&name_of("answer-path-pattern", number).unwrap_or(format!("{name}.a")))?,
            generator: is_missing.then(|| generator(problem, test, &name)).transpose()?,
            group: test.attribute("group").filter(|value| !value.is_empty()).map(Into::into),
            points: test.points()?,
            name,
            input,
        });
    }
    match testset.all("test-count").next().map(|count| count.text()) {
        _ if tests.is_empty() => Err(testset.refuse("it lists no tests".into())),
        Some(count) if count != tests.len().to_string() => {
            Err(testset.refuse(format!("<test-count> is {count}, but it lists {}", tests.len())))
        }
        _ => Ok(tests),
    }
}

/// The pattern with the number in place of `%d` or `%02d`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (start, rest) = pattern.split_once('%')?;
    let (width, end) = rest.split_once('d')?;
    let width: usize =
        if width.is_empty() { 0 } else { width.parse().ok().filter(|number| *number < 20)? };
    Some(format!("{start}{number:0width$}{end}"))
}

fn generator(problem: Element, test: Element, name: &str) -> Result<(ProgramSpec, Vec<String>)> {
    let refuse = |why: &str| {
        let error = Error::new(
            format!("the package lacks {name}, and {why}"),
            "download the full package from Polygon",
        );
        error.at(problem.path())
    };
    let mut words = test.attribute("cmd").unwrap_or_default().split_whitespace();
    let program = words.next().ok_or_else(|| refuse("no generator makes it"))?;
    if test.attribute("from-file").is_some() {
        return Err(refuse("generators that write several tests at once aren't supported"));
    }
    let mut executables =
        problem.all("files/executables/executable").filter_map(|element| element.program().ok());
    let spec = executables
        .find(|spec| spec.path().and_then(Path::file_stem).is_some_and(|stem| stem == program));
    Ok((
        spec.ok_or_else(|| refuse(&format!("has no source of its generator `{program}`")))?,
        words.map(Into::into).collect(),
    ))
}

/// The rules of each test, by its name. They pass `--testset` and `--group` to a testlib validator.
/// With `tells_checker`, the checker gets them too for a test that is in a group.
fn tool_arguments(
    testset: Element,
    tests: &[PolygonTest],
    base: &Rules,
    tells_checker: bool,
) -> BTreeMap<String, Rules> {
    let rules = |test: &PolygonTest| {
        let mut words = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
        words.extend(test.group.iter().flat_map(|group| ["--group", group]));
        let words = Vec::from_iter(words.into_iter().map(String::from));
        let checker_arguments =
            if tells_checker && test.group.is_some() { words.clone() } else { Vec::new() };
        let validator_arguments = [(String::new(), words)].into();
        (test.name.clone(), Rules { validator_arguments, checker_arguments, ..base.clone() })
    };
    tests.iter().map(rules).collect()
}
