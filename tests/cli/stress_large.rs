//! `judge stress` on the largest inputs: timeouts, slow references, and no reference at all.

use crate::sandbox::{Sandbox, needs};
use crate::stress::problem;

const LIST: &str = "{ name = 'a', type = 'int[]', size = [[1, 100000]], range = [1, '10^9'] }";

#[test]
#[ignore = "slow"]
fn the_full_size_is_tried_in_several_textures_within_twenty_runs() {
    needs!("python3");
    let log = "open(os.environ['WORK'] + '../log', 'a').write(f'{len(a)} {a == sorted(a)} {a == sorted(a)[::-1]}\\n'); return min(map(abs, range(20 * len(a))))";
    let sandbox = problem(LIST, "a", "return 0", log);
    let report = sandbox.json("stress --runs 20 --seed 1");
    for texture in ["False False", "True False", "False True", "True True"] {
        assert!(sandbox.read("../log").contains(&format!("100000 {texture}")), "{texture}");
    }
    let slowest = &report["slowest"];
    assert_eq!(
        (&slowest["sizes"]["len(a)"], &slowest["limit_ms"]),
        (&100_000.into(), &5000.0.into())
    );
    sandbox.judge("stress --runs 20").exits(0).says(" of the 5 s limit (len(a) = 100,000, ");
}

#[test]
#[ignore = "slow"]
fn a_fault_that_needs_a_long_list_is_found_saved_and_graded_again() {
    needs!("python3");
    let sandbox = problem(LIST, "a", "return sum(a)", "return sum(a[:5000])");
    let found = sandbox.judge("stress --runs 20 --seed 1 --save --format json").exits(1).json();
    assert_eq!(found["failure"]["input"], format!("5001\n{}\n", ["1"; 5001].join(" ")));
    sandbox.judge("").exits(1).says("expected 5001, got 5000");
    sandbox.judge("-s right.py").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_timeout_says_how_the_time_grows() {
    needs!("python3");
    let sandbox = problem(LIST, "a", "return len(a)", "return sum(a.count(x) > 0 for x in a)");
    let said = sandbox.judge("stress -t 1 --runs 20 --seed 1 --save").exits(1);
    said.says("── TLE too slow on a large input")
        .says(", and past the limit from n ≈ ")
        .says(", where n is len(a)");
    let saved = sandbox.read(&format!("cases/found/{}", sandbox.list("cases/found")[0]));
    assert!(saved.lines().next().unwrap().parse::<u32>().unwrap() < 50_000);
    sandbox.judge("-s right.py").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_brute_force_reference_leaves_large_answers_unchecked() {
    needs!("python3");
    for too_much in ["time.sleep(20)", "solution(a)", "a[1 << 30]"] {
        let sandbox = problem(
            LIST,
            "a",
            &format!("return {too_much} if len(a) > 5000 else len(a)"),
            "return len(a)",
        );
        let said = sandbox.judge("stress -t 1 --runs 40 --seed 1").exits(0);
        said.says("4 answers went unchecked").says("no failure in 40 runs");
    }
    let sandbox =
        problem(&LIST.replace("[1, 100000]", "[4000, 5000]"), "a", "return a[1 << 30]", "return 0");
    sandbox.judge("stress --runs 8").exits(2).says("the reference couldn't finish any");
}

#[test]
#[ignore = "slow"]
fn without_a_reference_only_crashes_and_limits_are_found() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write(
        "judge.toml",
        format!("solution = 'f.py'\nfunction.returns = 'int'\ninput = [{LIST}]"),
    );
    sandbox
        .write("f.py", "def solution(a): return -1")
        .write("right.py", "def solution(a): return len(a)");
    sandbox.judge("stress").exits(2).says("no reference solution").says("--no-reference");
    sandbox.judge("stress --no-reference --runs 10").exits(0).says("No answer was checked");
    let report = sandbox.json("stress --no-reference --runs 10");
    assert_eq!(
        (&report["answers_checked"], &report["tried"]["unchecked"]),
        (&false.into(), &10.into())
    );

    sandbox.write("f.py", "def solution(a): return a[len(a) > 2 and 9]");
    let said =
        sandbox.judge("stress --no-reference --seed 1 --save").exits(1).says("── RE minimal input");
    said.says("as a row    [1, 1, 1]").says("without an answer").never_says("expected");
    sandbox.judge("").exits(1).says("IndexError");
    sandbox.write("f.py", "def solution(a): return -1");
    sandbox.judge("bless --reference right.py").exits(0);
    sandbox.judge("").exits(1).says("expected 3, got -1");
}

#[test]
fn a_build_that_fails_has_no_standing() {
    needs!("python3");
    let failure = problem(LIST, "a", "return 0", "return (").json("stress")["failure"].take();
    assert!(failure["verdict"] == "CE" && failure.get("standing").is_none(), "{failure}");
}
