//! `judge verify` on a suite with settings.

use crate::sandbox::{Sandbox, needs};

fn doubling() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = "reference = 'right/a.sh'\ninput = [{ name = 'n', type = 'int', range = [0, 9] }]\nverify = { accepted = ['right/*'], rejected = ['wrong/*.sh'] }";
    sandbox
        .write("judge.toml", settings)
        .case("small/1", "2\n", "4\n")
        .case("large/1", "7\n", "14\n");
    sandbox
        .script("right/a.sh", "#!/bin/sh\nread n; echo $((n + n))")
        .script("wrong/square.sh", "#!/bin/sh\nread n; echo $((n * n))");
    sandbox
}

#[test]
fn a_sound_suite_holds_and_shows_solutions_by_group() {
    let sandbox = doubling();
    let said = sandbox
        .case("small/2", "2\n", "4")
        .judge("verify --report v.json --report v.xml --report v.md")
        .exits(0);
    let said = said.says("wanted  large small\n").says("wrong/square.sh  fail    WA    AC\n");
    said.says("duplicate input: small/2 repeats small/1").says("\n4 passed, 0 failed\n");
    let report: serde_json::Value = serde_json::from_str(&sandbox.read("v.json")).unwrap();
    assert_eq!(
        report["checks"][3]["groups"][0],
        serde_json::json!({"name": "large", "verdict": "WA"})
    );
    let xml = sandbox.read("v.xml");
    assert_eq!(
        roxmltree::Document::parse(&xml)
            .unwrap()
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .count(),
        4
    );
    assert!(sandbox.read("v.md").contains("| ok | wrong/square.sh | fail | WA | AC |"));
}

#[test]
fn each_kind_of_hole_fails() {
    doubling()
        .case("bad", "10\n", "20\n")
        .judge("verify")
        .exits(1)
        .says("cases/bad.in, line 1: n is 10");
    doubling()
        .case("stale", "3\n", "7\n")
        .judge("verify")
        .exits(1)
        .says("FAILED reference")
        .says("WA on stale")
        .says("- expected  7");
    doubling()
        .script("right/b.sh", "#!/bin/sh\nexit 1")
        .judge("verify --format junit")
        .exits(1)
        .says("it gets RE on large/1");
    let sandbox = doubling();
    sandbox
        .write("judge.toml", sandbox.read("judge.toml").replace("*.sh", "*"))
        .write("wrong/broken.rs", "(");
    sandbox.judge("verify").exits(1).says("FAILED wrong/broken.rs").says("it doesn't build");
    doubling().write("cases/half.in", "1").judge("verify").exits(2).says("no expected file");
    let sandbox = doubling();
    sandbox.write("judge.toml", sandbox.read("judge.toml").replace("*.sh", "*.hs"));
    sandbox
        .judge("verify")
        .exits(2)
        .says("judge.toml: the [verify] pattern `wrong/*.hs` matches no file");
    Sandbox::new().case("1", "", "").judge("verify").exits(2).says("0 passed, 0 failed, 2 skipped");
}

#[test]
#[ignore = "slow"]
fn the_bundled_suite_fails_without_its_catching_case_until_stress_closes_the_hole() {
    needs!("g++");
    let sandbox = Sandbox::bundled();
    sandbox.write(
        "judge.toml",
        sandbox
            .read("judge.toml")
            .replace("\"examples/right/*.py\", ", "")
            .replace("wrong/*", "wrong/*.cpp"),
    );
    sandbox.judge("verify").exits(0);
    let catching = sandbox.json("-s examples/wrong/top_row_never_cleared.cpp");
    for case in catching["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] != "AC")
    {
        sandbox
            .run(&format!("rm cases/{0}.in cases/{0}.out", case["name"].as_str().unwrap()))
            .exits(0);
    }
    let command = "judge stress -s examples/wrong/top_row_never_cleared.cpp --save";
    sandbox.judge("verify").exits(1).says(command);
    sandbox.run(&format!("{command} --seed 1 --runs 5000")).exits(1);
    sandbox.judge("verify").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_solution_can_be_held_to_its_verdict_and_score_in_each_group() {
    let sandbox = doubling();
    let settings = sandbox.read("judge.toml").replace("verify = {", "# {")
        + "\nlimits.time = '0.2s'\ngroup = [{ name = 'small', points = 40 }, { name = 'large', points = 60 }]\n[[verify.solution]]\n";
    sandbox
        .script("slow", "#!/bin/sh\nread n; [ $n = 7 ] && sleep 9; echo 4")
        .script("crashes", "#!/bin/sh\nread n; [ $n = 7 ] && exit 1; echo 4");
    let verify =
        |table: &str| sandbox.write("judge.toml", format!("{settings}{table}")).judge("verify");
    verify("file = 'slow'\nverdict = 'TLE'\nscore = 40\ngroups = { small = 'AC', large = 0 }")
        .exits(0)
        .says("slow       TLE     AC:40 TLE    40 of 100\n")
        .says("    TLE  slow       large/1\n")
        .says("checking slow (2 of 2)\n");
    for (table, cause) in [
        ("verdict = 'TLE'", "wanted TLE, but it gets RE on large/1"),
        ("groups.large = ['WA', 'TLE']", "wanted AC or WA or TLE in large, but it gets RE"),
        ("groups.small = 'WA'", "it passes every case of small"),
        ("score = [50, 100]", "wanted a score of 50 to 100, but it scores 40 of 100"),
        ("groups.large = 60", "wanted a score of 60 in large, but it scores 0"),
    ] {
        verify(&format!("file = 'crashes'\n{table}")).exits(1).says(cause);
    }
    sandbox
        .case("large/2", "8\n", "16\n")
        .script("both", "#!/bin/sh\nread n; [ $n != 8 ] && echo 4");
    sandbox.write(
        "judge.toml",
        settings.replace("60 }", "60, fail_fast = true }") + "file = 'both'\nverdict = 'WA'",
    );
    sandbox.judge("verify").exits(1).says("it gets RE on large/2");
    verify("file = 'slow'\ngroups.huge = 'AC'").exits(2).says("`huge`, which is no [[group]]");
    verify("file = 'slow'\nverdict = 'slow'").exits(2).says("expected a verdict");
    verify("file = 'slow'").exits(2).says("has no `verdict`");
}

#[test]
fn a_case_must_keep_its_groups_bounds_and_unreached_bounds_are_named() {
    let sandbox = doubling();
    let settings = sandbox.read("judge.toml");
    let verify = |small: &str| {
        let groups = format!(
            "\nvalidator = 'most'\n[[group]]\nname = 'small'\n{small}\n[[group]]\nname = 'large'\nfilter = '*'\nvalidator_args = [8]"
        );
        sandbox.write("judge.toml", format!("{settings}{groups}")).judge("verify")
    };
    sandbox.script("most", "#!/bin/sh\nread n; [ $n -le ${1:-9} ]");
    verify("input = [{ name = 'n', range = [2, 3] }]")
        .exits(0)
        .says("no case reaches these bounds: n = 0, n = 9\n")
        .says("no case of small reaches these bounds: n = 3\n")
        .says("proposed time limit: 1 s");
    verify("input = [{ name = 'n', range = [0, 1] }]")
        .exits(1)
        .says("small/1.in: in the group `small`, n is 2");
    verify("assume = ['n % 2 == 1']").exits(1).says("breaks `n % 2 == 1`");
    verify("validator_args = [1]").exits(1).says("in the group `small`, the validator rejects");
    verify("input = [{ name = 'm', range = [0, 1] }]").exits(2).says("`m` is no declared input");
    sandbox.case("small/2", "9\n", "18\n");
    verify("validator_args = [9]").exits(1).says("small/2.in: in the group `large`");
}
