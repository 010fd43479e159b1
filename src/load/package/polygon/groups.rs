//! A Polygon testset's groups and points.

use super::PolygonTest;
use super::xml::Element;
use crate::base::{Combine, Group, Member, Result, Scheme, Worth};

pub(super) fn scheme(testset: Element, tests: &[PolygonTest]) -> Result<Scheme> {
    let described: Vec<Element> = testset.all("groups/group").collect();
    let mut names: Vec<&str> = Vec::new();
    for name in tests.iter().filter_map(|test| test.group.as_deref()) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let mut root = Group::default();
    for name in &names {
        let members: Vec<_> =
            tests.iter().filter(|test| test.group.as_deref() == Some(name)).collect();
        let element = described.iter().find(|element| element.attribute("name") == Some(name));
        root.members.push(Member::Group(group(name, element.copied(), &members, &names)?));
    }
    // A test in no group has its own points. One without points is left out if there are groups,
    // and reports then name it as counting for nothing.
    let loose = tests
        .iter()
        .filter(|test| test.group.is_none() && (test.points.is_some() || names.is_empty()));
    root.members.extend(loose.map(|test| {
        Member::Case(test.name.clone(), test.points.map_or(Worth::Nothing, Worth::UpTo))
    }));
    let has_points = |group: &Group| group.most > Some(0.0);
    let is_scored = tests.iter().any(|test| test.points > Some(0.0))
        || root.with_descendants().into_iter().any(has_points);
    Ok(Scheme { root, is_scored, ..Scheme::default() })
}

fn group(
    name: &str,
    element: Option<Element>,
    tests: &[&PolygonTest],
    known: &[&str],
) -> Result<Group> {
    let sum: f64 = tests.iter().filter_map(|test| test.points).sum();
    let mut group =
        Group { name: name.into(), most: Some(sum), is_listed: true, ..Group::default() };
    if let Some(element) = element {
        match element.attribute("points-policy") {
            None | Some("each-test") => {}
            Some("complete-group") => {
                (group.combine, group.most) = (Combine::All, element.points()?.or(group.most))
            }
            Some(other) => {
                return Err(element.refuse(format!("the points-policy `{other}` isn't known")));
            }
        }
        for dependency in element.all("dependencies/dependency") {
            let required = dependency.attribute("group").unwrap_or_default();
            if !known.contains(&required) {
                return Err(dependency
                    .refuse(format!("group {name} depends on `{required}`, which has no tests")));
            }
            group.requires.push(required.into());
        }
    }
    // In a complete group, one test often carries all the points and the others have none.
    let unstated = group.most.filter(|_| group.combine == Combine::All).unwrap_or(0.0);
    let worth = |test: &PolygonTest| {
        Worth::UpTo(test.points.filter(|points| *points > 0.0).unwrap_or(unstated))
    };
    group.members = tests.iter().map(|test| Member::Case(test.name.clone(), worth(test))).collect();
    Ok(group)
}
