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
        .case("small/2", " 2", "4")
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
