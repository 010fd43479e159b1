//! `add`, `bless` and `init`.

use crate::sandbox::Sandbox;

fn upper_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .script("upper", "#!/bin/sh\ntr a-z A-Z | grep -v BAD\n")
        .write("judge.toml", "reference = 'upper'\nsolution = 'upper'");
    sandbox
}

#[test]
fn add_writes_a_pair_and_never_overwrites() {
    let sandbox = upper_case();
    sandbox.feed("judge add g/one", "a\r\n").exits(0);
    sandbox.write("given", "b\n").judge("add v1.2 --input given --expected -5").exits(0);
    sandbox.feed("judge add g/one", "c\n").exits(2).says("never overwritten");
    assert_eq!(sandbox.list("cases"), ["g/one.in", "g/one.out", "v1.2.in", "v1.2.out"]);
    assert_eq!(
        ["g/one.in", "g/one.out", "v1.2.out"].map(|name| sandbox.read(&format!("cases/{name}"))),
        ["a\n", "A\n", "-5\n"]
    );
    assert_eq!(sandbox.verdicts(""), "g/one:AC v1.2:WA");
}

#[test]
fn add_writes_nothing_outside_or_after_a_failure() {
    let sandbox = upper_case();
    sandbox.link("cases/away", "..");
    let before = sandbox.list("");
    for name in [
        "../x",
        "a/../../x",
        "away/x",
        "away/new/x",
        ".hidden",
        "a/",
        sandbox.path("x").to_str().unwrap(),
    ] {
        sandbox.feed(&format!("judge add {name}"), "a\n").exits(2).says("the name");
    }
    sandbox
        .feed("judge add x", "bad\n")
        .exits(2)
        .says("the reference failed with RE")
        .says("nothing was written");
    assert_eq!(sandbox.list(""), before);
}

#[test]
fn bless_fills_gaps_and_only_force_rewrites() {
    let sandbox = upper_case();
    sandbox
        .write("cases/new.in", "a\n")
        .case("stale", "b\n", "old\n")
        .case("windows", "c\n", "C\r\n");
    sandbox.write("cases/x/input/input7.txt", "d\n").write("cases/y/input.txt", "e\n");
    sandbox.judge("").exits(2).says("JE  new");
    sandbox.judge("bless").exits(0).says("3 written, 0 rewritten");
    assert_eq!(
        ["new.out", "stale.out", "x/output/output7.txt", "y/output.txt"]
            .map(|name| sandbox.read(&format!("cases/{name}"))),
        ["A\n", "old\n", "D\n", "E\n"]
    );
    sandbox
        .judge("bless --force")
        .exits(0)
        .says("- expected  old\n+ actual    B")
        .says("0 written, 1 rewritten");
    assert_eq!(sandbox.read("cases/windows.out"), "C\r\n");
    sandbox.judge("").exits(0).says("5 passed");
    sandbox.assert_tidy();
}

#[test]
fn bless_writes_nothing_when_the_reference_fails_anywhere() {
    let sandbox = upper_case();
    sandbox.write("cases/1.in", "a\n").write("cases/2.in", "bad\n");
    sandbox.judge("bless").exits(2).says("cases/2.in: the reference failed");
    assert_eq!(sandbox.list("cases"), ["1.in", "2.in"]);
    sandbox.assert_tidy();
}

#[test]
fn init_starts_a_problem_and_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.judge("init").exits(0);
    sandbox.judge("-c cat").exits(2).says("no cases found");
    sandbox.case("1", "a", "a").judge("-c cat").exits(0);
    sandbox.write("judge.toml", "# mine");
    for command in ["init", "init friends4block"] {
        sandbox.judge(command).exits(2).says("judge.toml: exists already");
    }
    assert_eq!(sandbox.list(""), [".judge.schema.json", "cases/1.in", "cases/1.out", "judge.toml"]);
    assert_eq!(sandbox.read("judge.toml"), "# mine");
}

#[test]
fn a_reference_that_prints_nothing_on_every_case_is_refused() {
    let sandbox = Sandbox::new();
    let refusal = "the reference prints nothing on every case";
    sandbox.write("cases/1.in", "1\n").write("cases/2.in", "2\n");
    let inputs = "[[input]]\nname = 'n'\ntype = 'int'\nrange = [1, 9]\n";
    sandbox.write("judge.toml", format!("reference = ['echo']\n{inputs}"));
    sandbox.judge("bless").exits(2).says(refusal);
    sandbox.judge("generate").exits(2).says(refusal);
    sandbox.feed("judge add 3", "3\n").exits(2).says(refusal);
    assert_eq!(sandbox.list("cases").len(), 2);
    sandbox.write("cases/1.out", "").write("cases/2.out", "");
    sandbox.judge("verify").exits(2).says(refusal);

    // An empty answer is believed of a reference that has others.
    sandbox.write("judge.toml", "reference = ['sed', '/3/d']\n");
    sandbox.feed("judge add 3", "3\n").exits(0);
    assert_eq!(sandbox.read("cases/3.out"), "");
}
