//! `judge generate`.

use crate::sandbox::{Sandbox, needs};

const DECLARED: &str = "reference = 'sum'
input = [{ name = 'n', type = 'int', range = [1, 40] }, { name = 'a', type = 'int[]', size = ['n'], range = [0, 9] }]
";

fn summing(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .script("sum", "#!/bin/sh\nread n; s=0; for x in $(cat); do s=$((s + x)); done; echo $s");
    sandbox.script("gen", "#!/bin/sh\necho 2; echo $1 $(($2 % 10))").write("judge.toml", settings);
    sandbox
}

fn contents(sandbox: &Sandbox) -> Vec<(String, String)> {
    sandbox
        .list("cases")
        .into_iter()
        .map(|name| (sandbox.read(&format!("cases/{name}")), name))
        .collect()
}

#[test]
fn each_group_gets_its_extremes_within_its_bounds_and_the_same_settings_give_the_same_files() {
    let settings = format!(
        "{DECLARED}group = [{{ name = 'tiny', assume = ['n <= 5'] }}, {{ name = 'ones', input = [{{ name = 'a', range = [1, 1] }}] }}, {{ name = 'any' }}]"
    );
    let sandbox = summing(&settings);
    sandbox.judge("generate -j 1").exits(0).says("wrote any/random-5\n");
    assert_eq!(sandbox.read("cases/any/smallest.in"), "1\n0\n");
    assert_eq!(sandbox.read("cases/tiny/largest-highest.in"), "5\n9 9 9 9 9\n");
    assert_eq!(sandbox.read("cases/any/largest-highest.out"), "360\n");
    assert_eq!(sandbox.read("cases/ones/largest.out"), "40\n");
    assert!(!sandbox.path("cases/ones/largest-highest.in").exists());
    sandbox.judge("verify").exits(0).never_says("no case").never_says("duplicate");
    let other = summing(&settings);
    other.judge("generate -j 4").exits(0);
    assert_eq!(contents(&other), contents(&sandbox));
    sandbox
        .judge("generate")
        .exits(0)
        .says("0 written, 0 rewritten, 0 removed")
        .never_says("making");
}

#[test]
fn a_second_run_changes_only_what_is_out_of_date_and_its_own() {
    let table = |first: u8, count: u8| {
        format!(
            "reference = 'sum'\n[[generate]]\ngenerator = 'gen'\nargs = [{first}, '{{seed}}']\nseed = 3\ncount = {count}"
        )
    };
    let sandbox = summing(&table(1, 5));
    sandbox.case("generated/gen-2", "mine", "mine").case("own", "1\n1\n", "stale");
    sandbox.judge("generate").exits(0).says("generated/gen-2 wasn't written by").says("4 written");
    assert_eq!(
        sandbox.read("cases/generated/gen-3.in") + &sandbox.read("cases/generated/gen-3.out"),
        "2\n1 5\n6\n"
    );

    sandbox
        .write("cases/generated/gen-1.out", "edited")
        .write("cases/generated/gen-5.in", "edited");
    sandbox.write("judge.toml", table(2, 3));
    let said = sandbox
        .judge("generate")
        .exits(0)
        .says("rewrote generated/gen-3\nremoved generated/gen-4\n");
    said.says("generated/gen-1 was edited")
        .says("generated/gen-5 is no longer asked for, but was edited");
    for (file, text) in [
        ("gen-1.in", "2\n1 3\n"),
        ("gen-1.out", "edited"),
        ("gen-2.in", "mine"),
        ("gen-3.out", "7\n"),
        ("gen-5.in", "edited"),
        ("../own.out", "stale"),
    ] {
        assert_eq!(sandbox.read(&format!("cases/generated/{file}")), text, "{file}");
    }

    sandbox.script("sum", "#!/bin/sh\necho new");
    sandbox.run("rm cases/generated/gen-1.in cases/generated/gen-1.out");
    sandbox.judge("generate").exits(0).says("1 written, 1 rewritten, 0 removed");
    assert_eq!(sandbox.read("cases/generated/gen-3.out"), "new\n");
    sandbox
        .write("cases/.generated.json", "{")
        .judge("generate")
        .exits(2)
        .says(".generated.json: the record");
}

#[test]
fn a_fault_names_its_case_and_nothing_is_written() {
    let generator = |script: &str| {
        format!(
            "[[generate]]\ngroup = 'g'\nname = 'x'\ngenerator = ['sh', '-c', '{script}', '{{seed}}']"
        )
    };
    for (more, cause) in [
        (
            generator("echo 1 1; echo oh >&2; exit 3"),
            "the case g/x-1: the generator failed with RE",
        ),
        (generator("echo 1 77"), "a[0] is 77"),
        (generator("echo 1; echo $$"), "two different inputs for the same arguments"),
        (
            format!("group = [{{ name = 'g', assume = ['n > 1'] }}]\n{}", generator("echo 1 1")),
            "in the group `g`",
        ),
        (
            format!("group = [{{ name = 'h' }}]\n{}", generator("echo 1 1")),
            "`g`, which is no group",
        ),
        (
            "generate = [{ generator = 'gen', args = [1, 2], count = 2 }]".into(),
            "the same case 2 times",
        ),
        ("generate = [{ group = '../out' }]".into(), "leads outside the cases folder"),
        (
            "group = [{ name = 'g', input = [{ name = 'n', range = [1, 99] }] }]".into(),
            "wider than the problem",
        ),
        ("generate = [{}, {}]".into(), "give one of them a `name`"),
    ] {
        let sandbox = summing(&format!("{DECLARED}{more}"));
        sandbox.judge("generate").exits(2).says(cause);
        assert_eq!(sandbox.list("cases"), [""; 0]);
    }
    let sandbox = summing(DECLARED);
    sandbox
        .script("sum", "#!/bin/sh\nread n; [ $n -lt 40 ]")
        .judge("generate")
        .exits(2)
        .says("the reference failed");
    assert_eq!(sandbox.list("cases"), [""; 0]);
    summing("reference = 'sum'").judge("generate").exits(2).says("nothing to make inputs from");
}

#[test]
#[ignore = "slow"]
fn a_wrong_solution_that_survives_gets_a_case_in_the_first_group_that_fits() {
    needs!("python3");
    let groups = "group = [{ name = 'one', assume = ['n == 1'] }, { name = 'few', assume = ['n <= 3'] }, { name = 'any' }]";
    let sandbox = summing(&format!(
        "{DECLARED}verify.rejected = ['wrong.py']\n{groups}\ngenerate = [{{ group = 'one', count = 0 }}, {{ group = 'few', generator = 'gen', args = [1, 1] }}, {{ group = 'any', generator = 'gen', args = [2, 2] }}]"
    ));
    sandbox.write("wrong.py", "n, *a = map(int, open(0).read().split())\nprint(sum(a) + (n > 2))");
    sandbox.judge("generate").exits(0).says("wrote few/catches-wrong-");
    assert_eq!(sandbox.run("sh -c 'cat cases/few/catches-wrong-*.in'").stdout, "3\n0 0 0\n");
    sandbox.judge("verify").exits(0);
    sandbox.judge("generate").exits(0).says("0 written, 0 rewritten, 0 removed");
    sandbox.write("judge.toml", sandbox.read("judge.toml").replace("n <= 3", "n <= 2"));
    sandbox
        .judge("generate")
        .exits(0)
        .says("removed few/catches-wrong-")
        .says("wrote any/catches-wrong-");
}

#[test]
#[ignore = "slow"]
fn a_broken_validator_removes_nothing_and_full_points_catch_nobody() {
    let settings = "validator = 'valid'\nchecker = 'points'\ngroup = [{ name = 'g', points = 9, validator_args = [0] }]\ngenerate = [{ group = 'g', count = 0 }]";
    let sandbox = summing(&format!("{DECLARED}{settings}"));
    sandbox
        .script("valid", "#!/bin/sh\nexit ${1:-1}")
        .script("points", "#!/bin/sh\necho points 9 >&2; exit 7");
    sandbox.judge("generate").exits(0);
    let before = contents(&sandbox);
    sandbox
        .script("valid", "#!/bin/sh\nexit 1")
        .judge("generate")
        .exits(2)
        .says("no case of `g` could be made");
    assert_eq!(contents(&sandbox), before);
    sandbox.script("valid", "#!/bin/sh\nexit ${1:-1}");
    sandbox
        .judge("stress -s sum --no-reference --runs 5 cases/g/smallest.in --checker /bin/true")
        .exits(0);
    sandbox.write("judge.toml", sandbox.read("judge.toml") + "\nverify.rejected = ['sum']");
    sandbox.judge("generate").exits(1).says("not caught: sum");
}

#[test]
fn a_generator_alone_is_searched_too_and_a_survivor_fails_the_command() {
    let sandbox = summing(
        "reference = 'sum'\nverify.rejected = ['wrong']\ngenerate = [{ generator = 'gen', args = [1, '{seed}'], seed = 0 }]",
    );
    sandbox
        .script("wrong", "#!/bin/sh\necho 1")
        .judge("generate")
        .exits(0)
        .says("wrote generated/catches-wrong-");
    sandbox.write("judge.toml", sandbox.read("judge.toml").replace("'{seed}'", "0"));
    sandbox
        .script("wrong", "#!/bin/sh\necho 1 ")
        .judge("generate")
        .exits(0)
        .never_says("removed generated");
    sandbox.run("sh -c 'rm cases/generated/catches-wrong-*.in'");
    sandbox
        .judge("generate")
        .exits(1)
        .says("removed generated/catches-wrong-")
        .says("not caught: wrong passes every case");
}

#[test]
fn a_wanted_score_is_searched_for_and_a_group_left_empty_is_an_error() {
    let settings = "group = [{ name = 'g', points = 9 }]\ngenerate = [{ group = 'g', generator = 'gen', args = [1, 1] }]\nverify.solution = [{ file = '*/two', score = 0 }]";
    let sandbox = summing(&format!("{DECLARED}{settings}"));
    sandbox
        .script("a/two", "#!/bin/sh\necho 2")
        .script("b/two", "#!/bin/sh\nread n; [ $n = 1 ] && exec cat; echo 2");
    sandbox.judge("generate").exits(0).says("3 written");
    sandbox.judge("verify").exits(0);
    sandbox.write(
        "judge.toml",
        sandbox.read("judge.toml").replace("points = 9 }", "points = 9 }, { name = 'h' }"),
    );
    sandbox.judge("generate").exits(2).says("the group `h` has no cases");
}

#[test]
fn a_run_that_is_cut_short_leaves_a_suite_that_the_next_one_completes() {
    let sandbox = Sandbox::new();
    let generate = |reference: &str| {
        let cases = "[[generate]]\ngenerator = ['echo', '{seed}']\ncount = 3\nseed = 1\n";
        sandbox.write("judge.toml", format!("reference = {reference}\n{cases}"));
    };
    generate("['cat']");
    sandbox.judge("generate").exits(0);
    // The state of a run that ended after its first case: one answer is new, one old and one missing.
    let (reference, record) = ("['sed', 's/^/x/']", sandbox.read("cases/.generated.json"));
    generate(reference);
    sandbox.judge("generate").exits(0);
    let finished: serde_json::Value =
        serde_json::from_str(&sandbox.read("cases/.generated.json")).unwrap();
    let mut cut: serde_json::Value = serde_json::from_str(&record).unwrap();
    for (name, entry) in finished["cases"].as_object().unwrap() {
        cut["pending"][name] = entry["files"].clone();
    }
    sandbox
        .write("cases/.generated.json", cut.to_string())
        .write("cases/generated/case-2.out", "2\n");
    std::fs::remove_file(sandbox.path("cases/generated/case-3.out")).unwrap();
    generate("['sed', 's/^/y/']");
    sandbox.judge("generate").exits(0).says("3 rewritten").never_says("note");
    sandbox.judge("-c 'sed s/^/y/'").exits(0).says("3 passed");
}

#[test]
fn no_case_is_written_unless_its_record_can_be() {
    let sandbox = Sandbox::new();
    let cases = "[[generate]]\ngenerator = ['echo', '{seed}']\ncount = 30\n";
    sandbox.write("judge.toml", format!("reference = ['cat']\n{cases}"));
    sandbox
        .run("bash -c 'trap \"\" XFSZ; ulimit -S -f 1; judge generate'")
        .exits(2)
        .says(".generated.json");
    assert_eq!(sandbox.list("cases").len(), 0);
    sandbox.judge("generate").exits(0).says("30 written");
}
