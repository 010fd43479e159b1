//! JUnit XML, as GitLab and Jenkins read it.

use std::collections::HashSet;
use std::io::{self, Write};

use super::page::markup::text;
use super::test_list::{Test, TestList};
use crate::base::{Status, group_of};

/// GitLab takes files under 30 MB.
const LARGEST: usize = 25_000_000;
const MARKUP_PER_TEST: usize = 160;

pub(super) fn write(list: &TestList, out: &mut dyn Write) -> io::Result<()> {
    let tests = distinct_tests_that_fit(list);
    let mut suites = Vec::from_iter(tests.chunk_by(|one, next| one.problem == next.problem));
    if suites.is_empty() {
        suites.push(&[]);
    }
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites name=\"judge\" {}>\n", counts(&tests));
    for (at, suite) in suites.into_iter().enumerate() {
        let name = text(suite.first().and_then(|test| test.problem.as_deref()).unwrap_or("judge"));
        let points = if at == 0 { properties(&list.points()) } else { String::new() };
        let content = points + &String::from_iter(suite.iter().map(test_case));
        xml += &format!("<testsuite name=\"{name}\" {}>\n{content}</testsuite>\n", counts(suite));
    }
    writeln!(out, "{xml}</testsuites>")
}

fn distinct_tests_that_fit(list: &TestList) -> Vec<Test> {
    let trouble =
        list.trouble.as_deref().filter(|_| list.summary.failed == 0).map(Test::of_trouble);
    let mut tests = Vec::from_iter(list.tests().chain(trouble));
    let fixed_size = |test: &Test| {
        MARKUP_PER_TEST + 3 * size(&test.whole_name()) + test.file.as_deref().map_or(0, size)
    };
    let mut room = LARGEST.saturating_sub(tests.iter().map(fixed_size).sum());
    let mut names = HashSet::new();
    for test in &mut tests {
        // GitLab drops a test whose name it has seen, and escaping can make two names equal.
        while !names.insert(test.whole_name()) {
            test.name.push('+');
        }
        match room.checked_sub(size(&test.message) + size(&test.body)) {
            Some(left) => room = left,
            None => (test.message, test.body) = ("cut".into(), String::new()),
        }
    }
    tests
}

/// The most bytes that the text can take once it is escaped.
fn size(text: &str) -> usize {
    text.len() + 5 * text.matches(['<', '>', '&', '"', '\'']).count()
}

fn counts(tests: &[Test]) -> String {
    let [skipped, failures, errors] = [Status::Skipped, Status::Failed, Status::Error]
        .map(|status| tests.iter().filter(|test| test.status == status).count());
    let seconds = tests.iter().fold(0.0, |sum, test| sum + test.wall_ms) / 1000.0;
    format!(
        r#"tests="{}" skipped="{skipped}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#,
        tests.len()
    )
}

/// `score`, and then `score.NAME` for each group.
fn properties(points: &[(String, String)]) -> String {
    let property = |(at, (name, value)): (usize, &(String, String))| {
        let prefix = if at == 0 { "" } else { "score." };
        format!("<property name=\"{prefix}{}\" value=\"{value}\"/>\n", text(name))
    };
    let properties = String::from_iter(points.iter().enumerate().map(property));
    if points.is_empty() {
        properties
    } else {
        format!("<properties>\n{properties}</properties>\n")
    }
}

fn test_case(test: &Test) -> String {
    let (label, message) = (text(&test.label), text(&test.message));
    let element = |tag: &str, body: &str| {
        format!(r#"<{tag} message="{label}: {message}" type="{label}">{}</{tag}>"#, text(body))
    };
    let result = match test.status {
        Status::Passed if message.is_empty() => String::new(),
        Status::Passed => format!("<system-out>{message}</system-out>"),
        Status::Failed => element("failure", &test.body),
        Status::Error => element("error", &test.body),
        Status::Skipped => element("skipped", ""),
    };
    // Jenkins takes what is before the last dot for a package.
    let package = |path: &str| text(&path.replace('.', "_").replace('/', "."));
    let problem = test.problem.as_deref().map_or(String::new(), |problem| package(problem) + ".");
    let group = group_of(&test.name, usize::MAX).map_or("cases".into(), package);
    let file =
        test.file.as_deref().map_or(String::new(), |file| format!(r#" file="{}""#, text(file)));
    format!(
        "<testcase name=\"{}\" classname=\"judge.{problem}{group}\" time=\"{:.3}\"{file}>{}{result}</testcase>\n",
        text(&test.name),
        test.wall_ms / 1000.0,
        properties(&test.points)
    )
}
