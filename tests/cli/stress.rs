//! `judge stress`.

use rustix::process::Signal;
use serde_json::Value;

use crate::sandbox::{Said, Sandbox, needs, repository, signal, wait_until};

fn one_trivial_case() -> Sandbox {
    let sandbox = Sandbox::bundled();
    std::fs::remove_dir_all(sandbox.path("cases")).unwrap();
    sandbox.case("trivial", "2 2\nAB\nCD\n", "0\n");
    sandbox
}

/// A problem with Python functions for its reference and its solution.
pub fn problem(inputs: &str, parameters: &str, right: &str, wrong: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", format!("reference = 'right.py'\nsolution = 'wrong.py'\nfunction.returns = 'long'\ninput = [{inputs}]"));
    for (name, body) in [("right.py", right), ("wrong.py", wrong)] {
        sandbox.write(name, format!("import os, time\ndef solution({parameters}):\n    {body}"));
    }
    sandbox
}

const LIST: &str =
    "{ name = 'a', type = 'int[]', size = [[1, 100000]], range = [-1000000000, 1000000000] }";

#[track_caller]
fn find(sandbox: &Sandbox, flags: &str) -> Value {
    let failure = sandbox
        .judge(&format!("stress --runs 4000 --seed 1 --format json {flags}"))
        .exits(1)
        .json()["failure"]
        .take();
    sandbox.assert_tidy();
    failure
}

#[test]
#[ignore = "slow"]
fn each_known_mistake_is_found_and_shrunk() {
    needs!("python3 g++");
    let sandbox = one_trivial_case();
    for file in sandbox.list("examples/wrong") {
        let failure = find(&sandbox, &format!("-s examples/wrong/{file}"));
        let cells = failure["input"].as_str().unwrap().matches(char::is_uppercase).count();
        assert!(
            cells <= 48
                && failure["standing"] == "minimal"
                && failure["expected"] != failure["actual"],
            "{file}: {failure}"
        );
    }
    assert_eq!(
        find(&sandbox, "-s examples/wrong/letter_as_empty_marker.py")["input"],
        "2 2\nXX\nXX\n"
    );
}

#[test]
#[ignore = "slow"]
fn warm_runtimes_start_each_run_afresh() {
    needs!("python3 javac java node");
    let sandbox = one_trivial_case();
    for file in ["top_row.py", "top_row.js", "TopRow.java"] {
        sandbox.write(file, std::fs::read(repository(&format!("benches/top-row/{file}"))).unwrap());
        let failure = find(&sandbox, &format!("-s {file}"));
        assert_eq!(
            (&failure["input"], &failure["actual"]),
            (&"5 2\nAA\nAA\nBB\nBB\nAA\n".into(), &"10\n".into()),
            "{file}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn python_state_never_reaches_the_next_run() {
    needs!("python3");
    let sandbox = problem(LIST, "a", "return 1", "");
    for source in [
        "seen = []\ndef solution(a, calls=[]):\n    seen.append(1); calls.append(1)\n    return max(len(seen), len(calls))",
        "import math\ndef solution(a):\n    math.pi += 1\n    return int(math.pi) - 3",
        "import helper\ndef solution(a):\n    helper.seen.append(1)\n    return len(helper.seen)",
    ] {
        sandbox
            .write("helper.py", "seen = []")
            .write("wrong.py", source)
            .judge("stress --runs 50")
            .exits(0);
    }
}

#[test]
#[ignore = "slow"]
fn no_right_example_raises_an_alarm() {
    let sandbox = one_trivial_case();
    let tools = [
        ("py", "python3"),
        ("js", "node"),
        ("cpp", "g++"),
        ("java", "javac"),
        ("kt", "kotlinc"),
        ("swift", "swiftc"),
        ("rs", "rustc"),
    ];
    for file in sandbox.list("examples/right") {
        if crate::sandbox::has(
            tools.iter().find(|(extension, _)| file.ends_with(extension)).unwrap().1,
        ) {
            let said = sandbox
                .judge(&format!("stress -s examples/right/{file} --runs 200 --seed 1"))
                .exits(0);
            said.says("tried 1 existing case, ").says("no failure in 200 runs");
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_report_explains_and_the_find_is_saved_once() {
    needs!("python3");
    let sandbox = one_trivial_case();
    sandbox
        .write("f.py", "def solution(m, n, board):\n    print('looking at', board)\n    return 0");
    let said =
        sandbox.judge("stress -s f.py --seed 7").exits(1).says("- expected  4\n+ actual    0\n");
    let said = said
        .says("as a row    2, 2, [\"AA\", \"AA\"]")
        .says("looking at ['AA', 'AA']")
        .says("round 1: 4 vanish");
    said.says("judge stress -s f.py --seed 7 --save").says("seed 7)");
    assert_eq!(sandbox.list("cases").len(), 2);
    sandbox.judge("-s f.py stress --save").exits(1).says("saved as cases/found/");
    sandbox.judge("stress -s f.py --save").exits(1).says("already a case: cases/found/");
    assert_eq!(sandbox.list("cases/found").len(), 2);
    sandbox.judge("").exits(0).says("2 passed");
    sandbox.judge("-s f.py").exits(1);
}

#[test]
#[ignore = "slow"]
fn a_seed_finds_the_same_whatever_the_jobs() {
    needs!("python3");
    let sandbox =
        problem(LIST, "a", "return len(a)", "return len(a) + (len(a) > 20 and sum(a) % 7 == 3)");
    let [one, many] =
        ["1", "5"].map(|jobs| sandbox.json(&format!("stress --runs 3000 --seed 3 -j {jobs}")));
    assert!(one["runs"].as_u64().unwrap() > 100);
    assert_eq!((&one["runs"], &one["failure"]), (&many["runs"], &many["failure"]));
}

#[test]
#[ignore = "slow"]
fn other_shapes_shrink_to_their_core() {
    needs!("python3");
    let graph = "{ name = 'n', type = 'int', range = [1, 50] }, { name = 'e', type = 'int[][]', size = [[0, 99], 2], range = [1, 'n'] }";
    let words = "{ name = 'w', type = 'string[]', size = [[1, 99], [1, 20]], alphabet = 'a-z', distinct = true, sorted = true }";
    let square = "{ name = 'n', type = 'int', range = [1, 20] }, { name = 'g', type = 'bool[][]', size = ['n', 'n'] }";
    for (inputs, parameters, right, wrong, input) in [
        (LIST, "a", "return sum(a)", "return sum(set(a))", "2\n1 1\n"),
        (LIST, "a", "return max(a)", "return max(a + [0])", "1\n-1\n"),
        (LIST, "a", "return sum(a)", "return min(sum(a), 123456788)", "1\n123456789\n"),
        (
            graph,
            "n, e",
            "return 0",
            "return int(any([b, a] in e for a, b in e if a != b))",
            "2\n2\n1 2\n2 1\n",
        ),
        (
            words,
            "w",
            "return 0",
            "return int(any(b.startswith(a) for a, b in zip(w, w[1:])))",
            "2\na\naa\n",
        ),
        (
            square,
            "n, g",
            "return 0",
            "return int(g != [list(c) for c in zip(*g)])",
            "2\nfalse false\ntrue false\n",
        ),
    ] {
        let found = find(&problem(inputs, parameters, right, wrong), "")["input"]
            .as_str()
            .unwrap()
            .to_string();
        let sorted = |text: &str| {
            let mut words: Vec<String> = text.split_whitespace().map(String::from).collect();
            words.sort();
            words
        };
        assert_eq!(sorted(&found), sorted(input), "{wrong}: {found}");
    }
}

#[test]
fn lists_that_depend_on_each_other_are_made_and_shrunk_together() {
    needs!("python3");
    let list = |name: &str| {
        format!(
            "{{ name = '{name}', type = 'string[]', size = [[1, 1000], [1, 20]], alphabet = 'a-z' }}"
        )
    };
    let sandbox = problem(
        &format!("{}, {}", list("p"), list("c")),
        "p, c",
        "return 1",
        "return len(set(p) - set(c))",
    );
    let valid = "from collections import Counter\np, c = ([input() for _ in range(int(input()))] for _ in 'pc')\nassert len(p) == len(c) + 1 and not Counter(c) - Counter(p)";
    assert_eq!(
        find(sandbox.write("valid.py", valid), "--validator valid.py")["input"],
        "2\na\na\n1\na\n"
    );
}

#[test]
#[ignore = "slow"]
fn crashes_and_limits_are_finds() {
    needs!("python3");
    for (act, verdict) in [
        ("1 // 0", "RE"),
        ("os.abort()", "RE"),
        ("time.sleep(15)", "TLE"),
        ("len(b'x' * (200 << 20))", "MLE"),
    ] {
        let sandbox =
            problem(LIST, "a", "return 0", &format!("return len(a) > 1 and {act} and 0 or 0"));
        let failure = find(&sandbox, "-t 0.4 --memory-limit 100");
        assert!(
            failure["verdict"] == verdict && failure["input"].as_str().unwrap().len() < 20,
            "{failure}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_warm_failure_that_never_repeats_is_in_doubt() {
    needs!("python3");
    let sandbox = problem(
        LIST,
        "a",
        "return 0",
        "os.chdir(os.environ['WORK']); return 0 if os.path.exists('once') else len(open('once', 'w').name)",
    );
    sandbox.judge("stress -j 1 --runs 20").exits(2).says("no fresh process repeated");
}

#[test]
fn a_case_that_both_programs_fail_alike_is_undecided() {
    let sandbox = Sandbox::new();
    sandbox
        .write("judge.toml", "reference = ['cat']\ngenerator = ['echo']")
        .case("1", "a\n", "b\n");
    sandbox.judge("stress -c cat --runs 5").exits(2).says("1.out: undecided");
}

#[test]
fn an_existing_case_keeps_its_own_rules_and_answer() {
    let sandbox = Sandbox::new();
    let settings = "reference = ['cat']\ngenerator = ['echo']\noverride = [{ filter = 'loose', ignore_case = true }]";
    sandbox.write("judge.toml", settings).case("loose", "a\n", "a\n");
    sandbox.judge("stress -c 'tr a A' --runs 5").exits(0);
    sandbox
        .write("judge.toml", "checker = ['sh', '-c', 'test ! -s $3', 'sh']\ngenerator = ['echo']");
    sandbox.judge("stress -c cat --runs 5").exits(1);
}

#[test]
#[ignore = "slow"]
fn a_failure_only_in_the_warm_runtime_is_not_reported() {
    needs!("python3");
    let sandbox = problem(LIST, "a", "return 0", "return int('JUDGE_REQUESTS' in os.environ)");
    sandbox.judge("stress --runs 6").exits(0);
}

#[test]
fn a_failing_reference_exits_2_and_shows_the_input() {
    needs!("python3");
    let sandbox = problem(
        "{ name = 'n', type = 'int', range = [70, 77] }",
        "n",
        "return 1 // (n - 77) * 0",
        "return 0",
    );
    sandbox
        .judge("stress")
        .exits(2)
        .says("the reference failed with RE: threw ZeroDivisionError")
        .says("on this input:\n77\n");
    sandbox
        .write("judge.toml", "")
        .judge("stress -c cat")
        .exits(2)
        .says("nothing to make inputs from");
}

fn with_generator() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("judge.toml", "reference = 'right.py'\nsolution = 'wrong.py'\ngenerator = 'gen.py'");
    sandbox.write("gen.py", "import random, sys\nrandom.seed(int(sys.argv[1]))\nn = random.randint(4, 30)\nprint(n)\nprint(*(random.randint(1, 99) for _ in range(n)))");
    sandbox.write("valid.py", "n = int(input())\na = list(map(int, input().split()))\nassert len(a) == n > 0 and min(a) > 0");
    sandbox
        .write("right.py", "input()\nprint(len(input().split()))")
        .write("wrong.py", "input()\nprint(sum(int(x) < 90 for x in input().split()))");
    sandbox
}

#[test]
#[ignore = "slow"]
fn a_generators_find_is_shrunk_only_under_a_validator() {
    needs!("python3");
    let sandbox = with_generator();
    let unguarded = find(&sandbox, "");
    assert!(
        unguarded["standing"] == "smallest_found"
            && unguarded["input"].as_str().unwrap().starts_with("4\n"),
        "{unguarded}"
    );
    assert_eq!(find(&sandbox, "--validator valid.py")["input"], "1\n90\n");
    sandbox
        .write("gen.py", "print(0)\nprint()")
        .judge("stress --validator valid.py")
        .exits(2)
        .says("the validator rejects this input");
    sandbox
        .write("gen.py", "print('half')\nexit(3)")
        .judge("stress --seed 5")
        .exits(2)
        .says("the generator, with seed 5, failed")
        .says("half");
}

#[test]
#[ignore = "slow"]
fn a_validator_narrows_the_declaration() {
    needs!("python3");
    let sandbox = problem(LIST, "a", "return 0", "return int(sum(a) > 4)");
    sandbox.write("even.py", "input()\nassert all(int(x) % 2 == 0 for x in input().split())");
    let input = find(&sandbox, "--validator even.py")["input"].as_str().unwrap().to_string();
    assert!(
        input.split_whitespace().skip(1).all(|number| number.parse::<i64>().unwrap() % 2 == 0),
        "{input}"
    );
    sandbox
        .case("odd", "[1]", "0")
        .judge("--validator even.py")
        .exits(2)
        .says("cases/odd.in: the validator rejects");
    std::fs::remove_dir_all(sandbox.path("cases")).unwrap();
    sandbox
        .judge("stress --validator /bin/false --for 1s")
        .exits(2)
        .says("the validator rejected all");
}

#[test]
#[ignore = "slow"]
fn ctrl_c_prints_the_best_so_far() {
    needs!("python3");
    let slow = "open(os.environ['WORK'] + 'log', 'a').write('x' * (len(a) > 9)); time.sleep(0.1); return int(len(a) > 9)";
    let sandbox = problem(LIST, "a", "return 0", slow);
    sandbox.case("long", format!("{:?}", (1000..1040).collect::<Vec<_>>()), "0");
    let child = sandbox.command("judge stress").spawn().unwrap();
    wait_until("it is shrinking", || {
        std::fs::read(sandbox.path("log")).is_ok_and(|log| log.len() > 7)
    });
    signal(&child, Signal::INT);
    Said::wait(child).exits(130).says("smallest input so far").says("+ actual    1");
    sandbox.assert_tidy();
}

#[test]
fn a_failure_only_in_a_fresh_process_is_reported() {
    needs!("python3");
    let number = "{ name = 'n', type = 'int', range = [0, 99] }";
    let sandbox =
        problem(number, "n", "return 0", "return int('JUDGE_REQUESTS' not in os.environ)");
    sandbox.judge("stress --runs 6").exits(1).says("── WA minimal input");
}

#[test]
#[ignore = "slow"]
fn shrinking_ends_at_an_input_that_fails_afresh() {
    needs!("python3");
    let wrong = "return int(len(a) > (5 if 'JUDGE_REQUESTS' in os.environ else 7))";
    let sandbox = problem(LIST, "a", "return 0", wrong);
    let failure = find(sandbox.case("long", format!("{:?}", [0; 60]), "0"), "");
    assert_eq!(
        (&failure["input"], &failure["standing"]),
        (&"8\n0 0 0 0 0 0 0 0\n".into(), &"minimal".into())
    );
}
