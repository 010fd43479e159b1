//! Scores in ICPC packages, and problemtools as a second opinion.

use crate::packages::{c_program, package, submit};
use crate::sandbox::{Sandbox, has, needs};

/// Its secret cases are 11 and 12 in `a`, and 21 and 22 in `b`, which shares 11. The answer is the input.
fn subtasks(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    package(&sandbox, "p", &format!("type: scoring\n{yaml}"), "printf(\"%d\\n\", n)", |n| {
        n.to_string()
    });
    sandbox.run("rm -r p/data/secret");
    for (group, n) in [("a", 11), ("a", 12), ("b", 21), ("b", 22)] {
        for ending in ["in", "ans"] {
            sandbox.write(&format!("p/data/secret/{group}/{n}.{ending}"), format!("{n}\n"));
        }
    }
    sandbox
        .link("p/data/secret/b/11.in", "../a/11.in")
        .link("p/data/secret/b/11.ans", "../a/11.ans");
    sandbox
}

fn wrong_on(condition: &str) -> String {
    format!("printf(\"%d\\n\", {condition} ? 0 : n)")
}

/// Of each submission, in the order of their names.
fn results(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json("verify p");
    let checks =
        report["checks"].as_array().unwrap().iter().filter(|check| !check["verdict"].is_null());
    let brief = |check: &serde_json::Value| {
        let mark = if check["status"] == "passed" { "" } else { "!" };
        format!("{} {}{mark}", check["verdict"].as_str().unwrap(), check["score"]["points"])
    };
    checks.map(brief).collect()
}

#[test]
#[ignore = "slow"]
fn a_legacy_package_gets_problemtools_scores() {
    needs!("gcc python3");
    let sandbox = subtasks("");
    for (group, yaml) in [
        ("", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("secret/", "grader_flags: no_errors accept_if_any_accepted"),
        ("secret/a/", "on_reject: break\naccept_score: 40\nrange: 0 40\ngrader_flags: min"),
        ("secret/b/", "accept_score: 60\nrange: 0 60\ngrader_flags: avg always_accept"),
    ] {
        sandbox.write(&format!("p/data/{group}testdata.yaml"), yaml);
    }
    for (name, condition) in [("1", "n == 2 || n == 12"), ("2", "n == 21"), ("3", "n == 11")] {
        submit(&sandbox, &format!("partially_accepted/{name}.c"), &wrong_on(condition));
    }
    let ours = results(&sandbox);
    assert_eq!(ours, ["AC 100", "AC 60", "AC 80", "AC 40"]);
    if has("verifyproblem") {
        let said = sandbox.run("verifyproblem p -p submissions");
        let log = said.stdout + &said.stderr;
        for (name, result) in ["right", "1", "2", "3"].iter().zip(&ours) {
            let theirs = format!("{name}.c (C) OK: {})", result.replace(' ', " ("));
            assert!(log.contains(&theirs), "no {theirs} in {log}");
        }
    }
    let arguments = "p -t 1 -s p/submissions/partially_accepted/3.c";
    assert_eq!(
        sandbox.verdicts(arguments),
        "sample/1:AC secret/a/11:WA secret/a/12:SKIP secret/b/11:WA secret/b/21:AC secret/b/22:AC"
    );
    sandbox
        .judge(arguments)
        .exits(1)
        .says("score 40 of 100\n  secret/a  0 of 40\n  secret/b  40 of 60\n");

    sandbox
        .write("p/data/secret/a/12.in", "invalid")
        .judge("verify p")
        .exits(1)
        .says("not run: partially_accepted/2.c");
    sandbox.write("p/data/secret/a/12.in", "12\n");
    submit(&sandbox, "partially_accepted/3.c", &wrong_on("0"));
    sandbox.judge("verify p").exits(1).says("wanted some of the points, but it scores 100 of 100");
    sandbox
        .write("p/data/secret/b/testdata.yaml", "accept_score: 30\nrange: 0 60\ngrader_flags: sum");
    sandbox
        .judge("verify p")
        .exits(1)
        .says("the points of secret/b add up to 90, not 60")
        .says("passes the bound of 100");
}

#[test]
#[ignore = "slow"]
fn a_legacy_validator_gives_the_score() {
    needs!("gcc python3");
    let sandbox = subtasks("validation: custom score\nscoring: {objective: min}");
    sandbox.write("p/data/testdata.yaml", "range: 0 inf\ngrader_flags: max");
    sandbox.write(
        "p/output_validators/v.py",
        "import sys\nopen(sys.argv[3] + '/score.txt', 'w').write(input())\nsys.exit(42)",
    );
    submit(&sandbox, "partially_accepted/best.c", "puts(\"0\")");
    assert_eq!(results(&sandbox), ["AC 22", "AC 0!"]);
    sandbox
        .write("p/output_validators/v.py", "exit(42)")
        .judge("verify p")
        .exits(2)
        .says("writes no score.txt");
    sandbox
        .write("p/graders/g.py", "")
        .judge("verify p")
        .exits(2)
        .says("custom graders aren't supported");
}

#[test]
#[ignore = "slow"]
fn a_new_package_scores_by_its_groups_and_holds_submissions_to_their_scores() {
    needs!("gcc python3");
    let sandbox = subtasks("problem_format_version: 2025-09\nconstants: {rest: 60}");
    sandbox.write("p/data/secret/a/test_group.yaml", "max_score: 40");
    sandbox.write(
        "p/data/secret/b/test_group.yaml",
        "max_score: {{rest}}\nscore_aggregation: sum\nrequire_pass: secret/a",
    );
    for (name, condition) in [("1", "n == 2"), ("2", "n == 21"), ("3", "n == 12")] {
        submit(&sandbox, &format!("rejected/{name}.c"), &wrong_on(condition));
    }
    let yaml = "rejected/2.c: {score: [70, 90], secret/b: {score: 40}}\nrejected/3.c: {score: 60}";
    sandbox.write("p/submissions/submissions.yaml", yaml);
    assert_eq!(results(&sandbox), ["AC 100", "WA 100", "WA 80", "WA 0!"]);

    let checker = "import sys\nif int(input()) == 21: open(sys.argv[3] + '/score_multiplier.txt', 'w').write('0.25')\nsys.exit(42)";
    sandbox.write("p/output_validator/v.py", checker).write("mine.c", c_program(&wrong_on("0")));
    sandbox.judge("p -t 1 -s mine.c").exits(0).says("score 85 of 100");
    sandbox.write("p/data/secret/b/test_group.yaml", "max_score: 50");
    sandbox
        .judge("p -t 1 -s mine.c")
        .exits(2)
        .says("the case's group is pass-fail")
        .says("secret add up to 90, not 100");
    sandbox
        .write("p/data/secret/b/test_group.yaml", "")
        .judge("verify p")
        .exits(2)
        .says("needs a `max_score`");
}
