//! Verdicts and scores, from settings and case files to the result, with no process started.

use std::sync::Arc;
use std::time::Duration;

use super::grader::Grader;
use super::pool::Pool;
use super::{Plan, Until, score};
use crate::base::{Run, Status, Verdict, files};
use crate::exec::{Exit, Outcome, fake};
use crate::load::{Policy, Problem, Request};

/// Each case is named by its input, and expects `ok`. The input also tells the solution what to do.
fn grade(settings: &str, names: &[&str], plan: Plan) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| files::create(&folder.path().join(name), text.as_bytes());
    write("judge.toml", settings).unwrap();
    for name in names {
        write(&format!("cases/{name}.in"), name).unwrap();
        write(&format!("cases/{name}.out"), "ok\n").unwrap();
    }
    let request = Request { paths: vec![folder.path().join("cases")], ..Request::default() };
    let problem = Problem::load(&request, Policy::Grade).unwrap();
    let cases = problem.cases(&|_| {}).unwrap();
    let scheme = problem.grouping(&cases).unwrap().map(|grouping| grouping.scheme);
    let pool = &mut Pool::fake(3, Arc::new(|_, input| behave(input)));
    let grader = Grader::new(&problem, &cases, pool, &|_| {}).unwrap().with_scheme(scheme.as_ref());
    let run = grader.grade(&fake::program("solution"), &cases, plan, pool);
    scheme.iter().fold(run, |run, scheme| score::scored(scheme, run))
}

fn behave(input: &str) -> (String, Outcome) {
    let usual = Outcome::default();
    match input.rsplit('-').next().unwrap() {
        "wrong" => ("no\n".into(), usual),
        "slow" => ("ok\n".into(), Outcome { cpu: Duration::from_millis(1001), ..usual }),
        "large" => ("ok\n".into(), Outcome { memory: 17 << 20, ..usual }),
        "talkative" => ("ok\n".repeat(1 << 20), usual),
        "crash" => ("ok\n".into(), Outcome { exit: Exit::Code(3), ..usual }),
        _ => ("ok".into(), usual),
    }
}

fn verdicts(run: &Run) -> Vec<Verdict> {
    run.cases.iter().map(|case| case.verdict).collect()
}

#[test]
fn each_way_to_fail_has_its_verdict_even_with_the_right_output() {
    use Verdict::*;
    let limits =
        "[limits]\ntime = 1\nmemory = 16\noutput = 1\n[[override]]\nfilter = '7*'\ntime = 2";
    let names = ["1-fine", "2-wrong", "3-slow", "4-large", "5-talkative", "6-crash", "7-slow"];
    let run = grade(limits, &names, Plan::default());
    assert_eq!(verdicts(&run), [Ac, Wa, Tle, Mle, Ole, Re, Ac]);
    assert_eq!(run.status(), Status::Failed);
}

#[test]
fn the_first_failure_in_the_suites_order_ends_a_run_that_fails_fast() {
    use Verdict::*;
    let plan = Plan { until: Until::Failure, ..Plan::default() };
    let run = grade("", &["1-fine", "2-wrong", "3-crash", "4-fine"], plan);
    assert_eq!(verdicts(&run), [Ac, Wa, Skip, Skip]);
}

#[test]
fn a_group_scores_by_its_own_rule_and_by_the_groups_that_it_requires() {
    let groups = "[[group]]\nname = 'all'\npoints = 10\n\
        [[group]]\nname = 'each'\npoints = 30\nscoring = 'each'\n\
        [[group]]\nname = 'last'\npoints = 60\nrequires = ['all']\n";
    let total = |first: &str| {
        let names = [first, "all/2", "each/1", "each/2", "each/3-wrong", "last/1"];
        grade(groups, &names, Plan::default()).score.unwrap().total.to_string()
    };
    assert_eq!(total("all/1"), "90 of 100");
    assert_eq!(total("all/1-wrong"), "20 of 100");
}
