//! Searches in a problem with several right answers, and the start of a checker for it.

use crate::sandbox::{Sandbox, needs};

/// For each test, print the place of any zero, or -1.
fn any_zero() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = "reference = 'first.py'\ncompare.several_answers = true\n\
        input = [{ name = 't', type = 'block[]', size = [[1, 50]], input = [\
        { name = 'n', type = 'int', range = [1, 20] }, { name = 'a', type = 'int[]', size = ['n'], range = [0, 3] }] }]";
    sandbox.write("judge.toml", settings).case("1", "2\n3\n1 0 0\n1\n2\n", "1\n-1\n");
    for (name, answer) in [
        ("first", "min(zeros, default=-1)"),
        ("last", "max(zeros, default=-1)"),
        ("misses", "max(zeros, default=-1) if zeros != [2] else -1"),
        ("crashes", "-1 if zeros == [0] else max(zeros, default=-1) // (sum(a) != 13)"),
    ] {
        let read = "input(); a = list(map(int, input().split())); zeros = [i for i, x in enumerate(a) if x == 0]";
        sandbox.write(
            &format!("{name}.py"),
            format!("for _ in range(int(input())):\n    {read}\n    print({answer})\n"),
        );
    }
    sandbox
}

const SEARCH: &str = "stress --seed 1 --runs 150";

#[test]
fn mere_differences_are_no_find_and_are_counted() {
    needs!("python3");
    let sandbox = any_zero();
    sandbox
        .judge(&format!("{SEARCH} -s last.py --report r.json"))
        .exits(0)
        .says("differing answers unchecked")
        .says("judge init --checker")
        .never_says("without a reference");
    let report: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert!(report["answers_checked"] == false && report["tried"]["differed"].as_u64() > Some(20));
}

#[test]
#[ignore = "slow"]
fn a_test_that_only_one_program_answers_is_undecided_and_a_crash_is_sure() {
    needs!("python3");
    let sandbox = any_zero();
    let found = |file: &str, status| {
        sandbox.judge(&format!("{SEARCH} -s {file} --format json")).exits(status).json()["failure"]
            .clone()
    };
    let dispute = found("misses.py", 2);
    assert_eq!(dispute["input"], "1\n3\n1 1 0\n");
    assert!(
        dispute["message"]
            .as_str()
            .unwrap()
            .starts_with("the solution says that there is no answer")
    );
    assert_eq!(found("crashes.py", 1)["verdict"], "RE");
}

#[test]
#[ignore = "slow"]
fn a_new_checker_accepts_nothing_until_it_is_filled_in() {
    needs!("python3");
    let sandbox = any_zero();
    sandbox.judge("init --checker").exits(0).says("reads the declared input");
    sandbox.judge("-s first.py --checker checker.py").exits(2).says("isn't filled in yet");
    let check = "i = int(next(output))\n    if (0 in a if i < 0 else a[i] != 0): reject('no zero')\n    # Check";
    let filled = sandbox.read("checker.py").replace("# Check", check).replace("sys.exit(3)", "");
    sandbox.write("checker.py", &filled).judge("init --checker").exits(2).says("never overwritten");
    assert_eq!(sandbox.read("checker.py"), filled);
    sandbox.judge("-s last.py --checker checker.py").exits(0);
    sandbox.judge(&format!("{SEARCH} -s misses.py --checker checker.py")).exits(1).says("no zero");
}

#[test]
fn a_new_checker_reads_every_layout() {
    needs!("python3");
    for (inputs, text, shown, values) in [
        (
            "{name='in', type='int'}, {name='g', type='int[][]', size=['in','2^in / 2'], range=[0,1]}",
            "2\n01\n10\n",
            "in_, g",
            "2 [[0, 1], [1, 0]]",
        ),
        (
            "{name='s', type='string'}, {name='a', type='float[]', counted=false}, {name='b', type='bigint'}",
            "a b\n1 2.5\n7\n",
            "s, a, b",
            "a b [1.0, 2.5] 7",
        ),
        (
            "{name='p', type='int[][]', terminator='0 0', columns=[{name='k'}, {name='a', type='int[]', size=['k']}]}",
            "2 5 6\n1 0\n0 0\n",
            "p",
            "[[2, [5, 6]], [1, [0]]]",
        ),
        (
            "{name='t', type='block[]', counted=false, input=[{name='w', type='string', alphabet='a-z', size=[[1,5]]}]}",
            "ab\n\ncd\n",
            "w",
            "ab\ncd",
        ),
        (
            "{name='g', type='int[][]', size=[2,'index + 1']}, {name='q', type='string[]', commands=[{name='pop'}]}",
            "1\n2 3\n1\npop\n",
            "g, q",
            "[[1], [2, 3]] [['pop']]",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("judge.toml", format!("input = [{inputs}]")).case("1", text, "");
        sandbox.judge("init --checker").exits(0);
        let source = sandbox.read("checker.py").replace("# Check", &format!("print({shown})  #"));
        sandbox
            .write("checker.py", source)
            .run("python3 checker.py cases/1.in cases/1.out cases/1.out")
            .exits(3)
            .says(values);
    }
}

#[test]
fn a_checker_can_start_from_a_statement() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.txt",
        "Example 1:\nInput: a = [4,4], k = 1\nOutput: 2\n\nConstraints:\n1 <= a.length <= 9\n",
    );
    sandbox.judge("init --checker p.txt").exits(0);
    assert!(
        sandbox.read("checker.py").contains("\nk = int(read())\n")
            && !sandbox.path("judge.toml").exists()
    );
}
