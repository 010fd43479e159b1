//! What a search decides, with programs that are closures and so start no process.

use std::sync::Arc;

use super::Goal;
use super::session::search;
use crate::base::{Minimality, Result, Status, StressFailure, StressReport, Verdict};
use crate::exec::{Exit, Outcome, fake};
use crate::grade::pool::Pool;
use crate::load::{Flags, Policy, Problem, Request};

/// What a program prints for `n`. It crashes for `None`.
type Answer = fn(i64) -> Option<String>;

const DOUBLE: Answer = |n| number(2 * n);

fn number(number: i64) -> Option<String> {
    Some(format!("{number}\n"))
}

fn statement(constraints: &str) -> String {
    format!("Double n.\n\nExample 1:\nInput: n = 3\nOutput: 6\n\nConstraints:\n{constraints}\n")
}

/// Searches with `--save` in a folder that has only this file. The flag says whether a case was written.
fn searched(
    (name, text): (&str, &str),
    solution: Answer,
    reference: Answer,
) -> Result<(StressReport, bool)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    let flags = Flags {
        solution: Some(fake::program("solution")),
        reference: Some(fake::program("reference")),
        ..Flags::default()
    };
    let request = match name {
        "judge.toml" => Request { config: Some(path), flags, jobs: 2, ..Request::default() },
        _ => Request { flags, jobs: 2, paths: vec![path], ..Request::default() },
    };
    let behaviour = move |name: &str, input: &str| {
        let answer = if name == "solution" { solution } else { reference };
        let printed = answer(input.trim().parse().unwrap());
        let exit = Exit::Code(printed.is_none().into());
        (printed.unwrap_or_default(), Outcome { exit, ..Outcome::default() })
    };
    let goal = Goal {
        seed: 1,
        most_runs: Some(600),
        duration: None,
        checks_answers: true,
        saves: true,
        verbose: false,
    };
    let (problem, mut pool) =
        (Problem::load(&request, Policy::Search)?, Pool::fake(2, Arc::new(behaviour)));
    let report = search(&problem, &request, goal, &mut pool, &|_| {})?;
    Ok((report, folder.path().join("cases/found").exists()))
}

fn report(constraints: &str, solution: Answer, reference: Answer) -> StressReport {
    let (report, has_saved) =
        searched(("p.txt", &statement(constraints)), solution, reference).unwrap();
    assert!(!has_saved || report.status() == Status::Failed, "only a sure find is saved");
    report
}

#[track_caller]
fn assert_finds(report: &StressReport, status: Status, input: &str) {
    let found = report.failure.as_ref().expect("there is a find");
    assert_eq!((report.status(), found.input.trim()), (status, input));
    assert_eq!(found.sure, found.depends_on.is_empty());
}

#[test]
fn a_find_beyond_a_number_that_may_be_no_power_is_in_doubt() {
    let table: Answer = |n| number(2 * n).filter(|_| n.abs() <= 230);
    for (line, input) in
        [("1 <= n <= 230", "231"), ("-230 <= n <= 9", "-231"), ("1 <= n <= 105", "231")]
    {
        let report = report(line, table, DOUBLE);
        assert_finds(&report, Status::Error, input);
        assert!(report.failure.unwrap().depends_on[0].what.ends_with(line));
    }
}

#[test]
fn a_power_is_sure_where_nothing_else_can_be_meant() {
    let table: Answer = |n| number(2 * n).filter(|_| n <= 300);
    for line in ["1 <= n <= 2^30", "1 <= n <= 231 - 1", "1 <= n <= 2 * 104"] {
        assert_finds(&report(line, table, DOUBLE), Status::Failed, "301");
    }
    let refuted = statement("1 <= n <= 230").replace("3\nOutput: 6", "250\nOutput: 500");
    assert_finds(&searched(("p.txt", &refuted), table, DOUBLE).unwrap().0, Status::Failed, "301");
}

#[test]
fn the_search_goes_on_for_a_find_that_is_valid_under_every_reading() {
    let two_faults: Answer = |n| number(if n == 229 { 0 } else { 2 * n }).filter(|_| n <= 230);
    assert_finds(&report("1 <= n <= 230", two_faults, DOUBLE), Status::Failed, "229");
}

#[test]
fn a_line_that_was_not_understood_puts_new_inputs_in_doubt_but_no_example() {
    let lines = "1 <= n <= 99\nThe moon is full on day n.";
    let new = report(lines, |n| number(2 * n.min(20)), DOUBLE);
    assert_finds(&new, Status::Error, "21");
    let StressFailure { minimality, depends_on, .. } = new.failure.unwrap();
    assert_eq!(minimality, Some(Minimality::Minimal));
    assert!(depends_on[0].evidence.ends_with(":9"), "{depends_on:?}");
    assert_finds(&report(lines, number, DOUBLE), Status::Failed, "3");
}

#[test]
fn a_line_about_the_answer_alone_leaves_a_find_sure() {
    for line in ["The answer fits in a 32-bit integer.", "Return the answer as a number."] {
        let report = report(&format!("1 <= n <= 99\n{line}"), |n| number(2 * n.min(20)), DOUBLE);
        assert_finds(&report, Status::Failed, "21");
    }
}

#[test]
fn overflow_is_in_doubt_unless_the_statement_rules_it_out() {
    let (wraps, bounds): (Answer, _) = (|n| number((2 * n) as i32 as i64), "1 <= n <= 2 * 10^9");
    assert_finds(&report(bounds, wraps, DOUBLE), Status::Error, "1073741824");
    assert_finds(&report(bounds, DOUBLE, wraps), Status::Error, "1073741824");
    for promise in ["The answer fits in a 32-bit integer.", "The answer does not exceed 10^9."] {
        let report = report(&format!("{bounds}\n{promise}"), wraps, DOUBLE);
        assert_eq!(report.status(), Status::Passed, "{promise}");
        assert!(report.tried.shortest_dropped.unwrap().cause.ends_with(promise));
    }
}

#[test]
fn infinity_is_in_doubt_only_against_a_huge_number() {
    let endless: Answer = |n| if n > 50 { Some("inf".into()) } else { number(2 * n) };
    let huge: Answer = |n| number(if n > 50 { 1 << 30 } else { 2 * n });
    assert_finds(&report("1 <= n <= 99", endless, huge), Status::Error, "51");
    assert_finds(&report("1 <= n <= 99", endless, DOUBLE), Status::Failed, "51");
}

#[test]
fn among_several_answers_only_a_disputed_one_is_a_find_in_doubt() {
    let text = statement("1 <= n <= 99")
        .replace("Double n.", "If there are multiple answers, return any of them.");
    let (report, _) = searched(("p.txt", &text), |n| number(2 * n.min(20)), DOUBLE).unwrap();
    assert!(report.status() == Status::Passed && !report.answers_checked);
    let gives_up: Answer = |n| number(if n > 20 { -1 } else { n });
    let (report, _) = searched(("p.txt", &text), gives_up, DOUBLE).unwrap();
    assert_finds(&report, Status::Error, "21");
    assert_eq!(report.failure.unwrap().verdict, Verdict::Je);
    let crashes: Answer = |n| number(if n > 5 { -1 } else { n }).filter(|_| n < 90);
    assert_finds(&searched(("p.txt", &text), crashes, DOUBLE).unwrap().0, Status::Failed, "90");
}

#[test]
fn an_input_that_the_reference_fails_on_is_counted_and_named() {
    let report = report("1 <= n <= 99", DOUBLE, |n| number(2 * n).filter(|_| n != 7));
    assert_eq!(report.status(), Status::Passed);
    assert!(report.tried.dropped > 0);
    assert_eq!(report.tried.shortest_dropped.unwrap().input, "7");
}

const DECLARED: &str = "input = [{ name = 'n', type = 'int', range = [1, 2000000000] }]\n";

#[test]
fn a_reference_that_never_prints_is_refused() {
    let silent: Answer = |_| Some(String::new());
    for solution in [silent, DOUBLE] {
        let error = searched(("judge.toml", DECLARED), solution, silent).err().unwrap();
        assert_eq!(error.cause(), "the reference printed nothing on every input");
    }
    let shy: Answer = |n| if n < 20 { Some(String::new()) } else { number(2 * n) };
    assert_finds(&searched(("judge.toml", DECLARED), DOUBLE, shy).unwrap().0, Status::Failed, "1");
}

#[test]
fn comments_of_the_first_release_keep_their_meaning() {
    let with = |comment: &str| {
        let settings = format!("drafted = true\n# {comment}\nfunction.returns = 'int'\n{DECLARED}");
        searched(("judge.toml", &settings), |n| number(2 * n.min(20)), DOUBLE).unwrap().0
    };
    let unread = with("not understood: n is lucky.");
    assert_finds(&unread, Status::Error, "21");
    assert_eq!(
        (&*unread.inferences[0].evidence, unread.inferences[0].sure),
        ("judge.toml:2", false)
    );
    assert_finds(&with("not understood: The result will fit in 32 bits."), Status::Failed, "21");
    let guessed = with("guessed from the examples: n is small");
    assert_finds(&guessed, Status::Failed, "21");
    assert_eq!(guessed.drafted.unwrap().guessed, ["n is small"]);
}

#[test]
fn fresh_runs_are_charted_only_beyond_the_warm_ones() {
    let run = |(is_warm, size): (bool, u32)| {
        (
            (is_warm, size),
            crate::base::RunTime {
                bytes: size.into(),
                cpu_ms: 1.0,
                verdict: crate::base::Verdict::Ac,
            },
        )
    };
    let times = [(true, 1), (false, 2), (true, 3), (false, 3), (false, 4)].map(run);
    let shown = super::session::one_curve(&std::sync::Mutex::new(times.into()));
    assert_eq!(Vec::from_iter(shown.iter().map(|time| time.bytes)), [1, 3, 4]);
}
