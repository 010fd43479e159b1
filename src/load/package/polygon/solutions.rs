//! What a Polygon package's solutions must get, by their tags.

use super::PolygonTest;
use super::xml::Element;
use crate::base::Result;
use crate::base::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::load::Filter;
use crate::load::expectation::{ANY, Expectation, FAILURES, Requirement};
use crate::load::package::KnownSolutions;

/// Each tag, with the verdicts of which some test must get one. Every other test may also get AC.
const TAGS: [(&str, &[Verdict]); 11] = [
    ("main", &[Ac]),
    ("accepted", &[Ac]),
    ("rejected", &FAILURES),
    ("wrong-answer", &[Wa]),
    ("presentation-error", &[Wa]),
    ("time-limit-exceeded", &[Tle]),
    ("time-limit-exceeded-or-accepted", &[Ac, Tle]),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[Tle, Mle]),
    ("memory-limit-exceeded", &[Mle]),
    ("runtime-error", &[Re, Ole]),
    ("failed", &[Re, Ole]),
];

fn by_tag(element: Element) -> Option<Requirement> {
    let tag = element.attribute("tag")?;
    TAGS.iter().find(|(known, _)| *known == tag).map(|(_, verdicts)| Requirement::of(verdicts))
}

/// Reads the solutions, and puts the main one first.
pub(super) fn read(problem: Element, tests: &[PolygonTest]) -> Result<KnownSolutions> {
    let mut solutions: Vec<Element> = problem.all("assets/solutions/solution").collect();
    solutions.sort_by_key(|element| element.attribute("tag") != Some("main"));
    let (mut expectations, mut others) = (Vec::new(), Vec::new());
    for solution in solutions {
        let name = solution.needed("source")?.attribute("path").unwrap_or_default().to_string();
        match by_tag(solution) {
            Some(whole) => {
                let requirements = with_extra_tags(whole, solution, tests);
                expectations.push(Expectation::new(name, solution.program()?, requirements));
            }
            None => others.push((
                name,
                format!("its tag is `{}`", solution.attribute("tag").unwrap_or_default()),
            )),
        }
    }
    Ok((expectations, others))
}

/// Combines the solution's tag with its extra tags. In a group that has an extra tag, that tag says
/// which verdicts are permitted.
fn with_extra_tags(
    whole: Requirement,
    solution: Element,
    tests: &[PolygonTest],
) -> Vec<Requirement> {
    let mut rest: Vec<&PolygonTest> = tests.iter().collect();
    let names =
        |tests: &[&PolygonTest]| Some(Filter::of_names(tests.iter().map(|test| test.name.clone())));
    let mut by_group = Vec::new();
    for extra in solution.all("extra-tags/extra-tag") {
        let group = extra.attribute("group");
        let own: Vec<_> =
            rest.extract_if(.., |test| group.is_some() && test.group.as_deref() == group).collect();
        let requirement = by_tag(extra).filter(|_| !own.is_empty());
        by_group.extend(requirement.map(|rule| Requirement {
            scope: names(&own),
            group: group.map(Into::into),
            ..rule
        }));
    }
    if rest.len() == tests.len() {
        return vec![whole];
    }
    let elsewhere = Requirement { scope: names(&rest), ..Requirement::new(&whole.permitted, &ANY) };
    by_group.extend((!rest.is_empty()).then_some(elsewhere));
    [vec![Requirement::new(&ANY, &whole.required)], by_group].concat()
}
