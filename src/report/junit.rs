//! JUnit XML, as GitLab and Jenkins read it.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::test_list::{Test, TestList};
use crate::base::{Status, group_of};

/// GitLab takes files under 30 MB.
const LARGEST: usize = 25_000_000;
const MARKUP_PER_TEST: usize = 160;

pub(super) fn write(list: &TestList, out: &mut dyn Write) -> io::Result<()> {
    let fixed: usize = list
        .tests()
        .map(|test| {
            MARKUP_PER_TEST + 3 * size(&test.whole_name()) + test.file.as_deref().map_or(0, size)
        })
        .sum();
    let mut room = LARGEST.saturating_sub(fixed);
    let mut names = HashSet::new();
    let mut suites: Vec<TestSuite> = Vec::new();
    let trouble =
        list.trouble.as_deref().filter(|_| list.summary.failed == 0).map(Test::of_trouble);
    for mut test in list.tests().chain(trouble) {
        // GitLab drops a test whose name it has seen, and escaping can make two names equal.
        while !names.insert(blake3::hash(test.whole_name().as_bytes())) {
            test.name.push('+');
        }
        match room.checked_sub(size(&test.message) + size(&test.body)) {
            Some(left) => room = left,
            None => (test.message, test.body) = ("cut".into(), String::new()),
        }
        let name = test.problem.as_deref().unwrap_or("judge");
        if suites.last().is_none_or(|own| own.name.as_str() != name) {
            suites.push(TestSuite::new(name));
        }
        let suite = suites.last_mut().expect("one was just added");
        suite
            .set_time(suite.time.unwrap_or_default() + duration(test.wall_ms))
            .add_test_case(test_case(test));
    }
    if suites.is_empty() {
        suites.push(TestSuite::new("judge"));
    }
    suites[0].add_properties(properties(list.points()));
    let mut report = Report::new("judge");
    report.set_time(suites.iter().filter_map(|own| own.time).sum()).add_test_suites(suites);
    let mut xml = Vec::new();
    report.serialize(&mut xml).map_err(io::Error::other)?;
    out.write_all(&xml)
}

/// The most bytes that the text can take once it is escaped.
fn size(text: &str) -> usize {
    text.len() + 5 * text.matches(['<', '>', '&', '"', '\'']).count()
}

/// `score`, and then `score.NAME` for each group.
fn properties(points: Vec<(String, String)>) -> impl Iterator<Item = Property> {
    let property = |(at, (name, points)): (usize, (String, String))| {
        Property::new(if at == 0 { name } else { format!("score.{name}") }, points)
    };
    points.into_iter().enumerate().map(property)
}

fn duration(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()
}

fn test_case(test: Test) -> TestCase {
    let mut status = match test.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Status::Skipped => TestCaseStatus::skipped(),
    };
    status.set_type(&test.label).set_message(format!("{}: {}", test.label, test.message));
    if test.is_red() && !test.body.is_empty() {
        status.set_description(&test.body);
    }
    // Jenkins takes what is before the last dot for a package.
    let group = group_of(&test.name, usize::MAX)
        .map_or("cases".into(), |group| group.replace('.', "_").replace('/', "."));
    let mut case = TestCase::new(&test.name, status);
    let problem =
        test.problem.map_or(String::new(), |own| own.replace('.', "_").replace('/', ".") + ".");
    case.set_classname(format!("judge.{problem}{group}")).set_time(duration(test.wall_ms));
    case.add_properties(properties(test.points));
    case.extra.extend(test.file.map(|file| ("file".into(), file.into())));
    if test.status == Status::Passed && !test.message.is_empty() {
        case.set_system_out(test.message);
    }
    case
}
