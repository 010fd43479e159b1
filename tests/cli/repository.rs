//! Many problems in one run: which folders count, and what the reports say.

use crate::sandbox::{Sandbox, needs, wait_until};

pub const ECHO: &str = "print(input())\n";
const STATEMENT: &str = "Double n.\n\nExample 1:\nInput: n = 3\nOutput: 6\n";
const DOUBLE: &str = "def solution(n):\n    return 2 * n\n";

/// A problem with one case, on which `ECHO` is right.
pub fn problem<'a>(sandbox: &'a Sandbox, folder: &str, source: &str) -> &'a Sandbox {
    sandbox
        .write(&format!("{folder}/cases/1.in"), "7\n")
        .write(&format!("{folder}/cases/1.out"), "7\n");
    sandbox.write(&format!("{folder}/main.py"), source)
}

/// Such as "a/main.py:AC b/main.py:error".
pub fn outcomes(sandbox: &Sandbox, arguments: &str) -> String {
    let report = sandbox.json(arguments);
    let brief = |value: &serde_json::Value| {
        let verdicts =
            value["cases"].as_array().unwrap().iter().map(|case| case["verdict"].as_str().unwrap());
        let result = if value["error"].is_string() {
            "error".into()
        } else {
            Vec::from_iter(verdicts).join(",")
        };
        format!(
            "{}/{}:{result}",
            value["path"].as_str().unwrap(),
            value["solution"].as_str().unwrap()
        )
    };
    let problems = report["problems"].as_array().unwrap_or_else(|| panic!("{report}"));
    Vec::from_iter(problems.iter().map(brief)).join(" ")
}

#[test]
#[ignore = "slow"]
fn every_kind_of_problem_is_found_and_each_solution_graded() {
    needs!("python3");
    let sandbox = Sandbox::new();
    problem(&sandbox, "pairs", ECHO)
        .write("pairs/wrong.py", "print(8)")
        .write("pairs/cases/gen.py", "");
    problem(&sandbox, "helped", "import helper\nprint(helper.read())")
        .write("helped/helper.py", "read = input");
    sandbox
        .write("site/1/README.md", STATEMENT)
        .write("site/1/a.py", DOUBLE)
        .write("site/1/NOTES.md", "");
    problem(&sandbox, "set", ECHO)
        .write("set/judge.toml", "generator = 'gen.py'")
        .write("set/gen.py", "print(1)");
    sandbox.write("package/problem.yaml", "").write("package/submissions/accepted/a.py", ECHO);
    sandbox.write("package/data/secret/1.in", "7\n").write("package/data/secret/1.ans", "7\n");
    sandbox.write("unsolved/README.md", STATEMENT).write("README.md", STATEMENT);
    assert_eq!(
        outcomes(&sandbox, "."),
        "helped/main.py:AC package/submissions/accepted/a.py:AC pairs/main.py:AC pairs/wrong.py:WA set/main.py:AC site/1/a.py:AC"
    );
    let said = sandbox
        .judge(".")
        .exits(1)
        .says("6 solutions: 5 passed, 1 failed")
        .says("unsolved/README.md");
    sandbox
        .feed("bash", said.stdout.split("rerun: ").nth(1).unwrap().lines().next().unwrap())
        .exits(1);
    sandbox.judge(". --exclude '*/wrong.py'").exits(0);
    assert_eq!(sandbox.verdicts("site"), "example-1:AC");
    assert_eq!(outcomes(&sandbox, "set/cases helped/cases"), "helped/main.py:AC set/main.py:AC");
}

#[test]
fn a_solution_below_loose_cases_is_named_unless_it_is_imported() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("a/1.in", "1").write("a/1.out", "1").write("a/lib/echo.py", ECHO);
    sandbox.write("a/main.py", "import lib.echo").write("a/part2/main.py", DOUBLE);
    assert_eq!(outcomes(&sandbox, "."), "a/main.py:AC a/part2/main.py:error");
}

#[test]
fn what_cannot_be_graded_is_named_and_stops_nothing_else() {
    needs!("python3");
    let sandbox = Sandbox::new();
    problem(problem(&sandbox, "good", ECHO), "typo", ECHO).write("typo/judge.toml", "tme = 1");
    sandbox
        .write("alone/a.py", ECHO)
        .write("ruby/1.in", "")
        .write("ruby/1.out", "")
        .write("ruby/a.rb", "");
    sandbox.write("README.md", STATEMENT).write("tool.py", DOUBLE);
    assert_eq!(
        outcomes(&sandbox, "."),
        "./tool.py:error alone/a.py:error good/main.py:AC ruby/:error typo/:error"
    );
    let said = sandbox.judge(". --report r.xml --report r.md").exits(2).says("unknown key `tme`");
    said.says("alone/a.py: a solution with nothing to grade it on").says("cases with no solution");
    assert_eq!(sandbox.read("r.xml").matches("<error").count(), 4);
    assert!(sandbox.read("r.md").starts_with("## ❌ 1 passed, 4 failed"));
    sandbox
        .write("judge.toml", "exclude = ['typo', 'alone/', './ruby', '*.py']")
        .judge(".")
        .exits(2)
        .says("every problem is excluded");
    sandbox
        .write("judge.toml", "exclude = ['typo', 'alone/', './ruby', 'tool.py']")
        .judge(".")
        .exits(0);
    sandbox.write("judge.toml", "problems = ['g*']").judge("").exits(0);
    sandbox
        .write("judge.toml", "problems = ['good', 'gone/*']")
        .judge("")
        .exits(2)
        .says("matches no folder");
}

#[test]
#[ignore = "slow"]
fn problems_inherit_limits_and_languages_in_a_separate_run_too() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let uses_library = "import lib\nprint(input())";
    sandbox.write(
        "judge.toml",
        "problems = ['p/*']\nlimits.time = 3\nlanguage.python.include = ['shared']",
    );
    problem(problem(&sandbox, "p/a", uses_library), "p/b", uses_library).write("shared/lib.py", "");
    sandbox.write("p/b/judge.toml", "solution = 'main.py'\nlimits.memory = 100");
    sandbox.write("p/c/README.md", STATEMENT).write("p/c/a.py", format!("import lib\n{DOUBLE}"));
    let report = sandbox.judge(". --format json").exits(0).json();
    for (at, alone) in ["p/a/main.py", "p/b", "p/c/README.md -s p/c/a.py"].iter().enumerate() {
        let alone = sandbox.judge(&format!("{alone} --format json")).exits(0).json();
        assert_eq!(report["problems"][at]["cases"][0]["time_limit_ms"], 3000.0);
        assert_eq!(alone["cases"][0]["time_limit_ms"], 3000.0);
    }
    sandbox.run("sh -c 'cd p/a && judge'").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_source_is_graded_on_its_own_problem_and_a_bare_run_takes_the_only_one() {
    needs!("python3");
    let sandbox = Sandbox::new();
    problem(&sandbox, ".", ECHO).judge("").exits(0);
    sandbox.judge("cases").exits(0);
    sandbox.write("other.py", "print(8)").write("old/v1.py", "print(9)");
    sandbox.judge("").exits(2).says("several: main.py, other.py");
    assert_eq!(
        ["main.py", "other.py", "old/v1.py"].map(|text| sandbox.verdicts(text)),
        ["1:AC", "1:WA", "1:WA"]
    );
    sandbox.write("judge.toml", "solution = 'main.py'").judge("other.py").exits(1);

    let sandbox = Sandbox::new();
    sandbox.write("README.md", STATEMENT).write("a.py", DOUBLE).judge("").exits(0);
    sandbox.write("lost/b.py", ECHO).judge("lost/b.py").exits(2).says("nothing to grade it on");
}

#[test]
fn the_solutions_of_a_contest_in_one_folder_get_their_own_cases() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("a.py", ECHO).write("a1.in", "1").write("a1.out", "1").write("c.py", ECHO);
    sandbox.write("b.py", "print(2)").write("tests/b/1.in", "").write("tests/b/1.out", "2");
    assert_eq!(outcomes(&sandbox, "."), "./a.py:AC ./b.py:AC ./c.py:error");
    sandbox.judge("b.py").exits(0);
}

#[test]
fn a_problem_inside_another_keeps_its_cases_to_itself() {
    needs!("python3");
    let sandbox = Sandbox::new();
    problem(&sandbox, ".", ECHO)
        .write("judge.toml", "solution = 'main.py'")
        .write("scripts/x.py", "");
    sandbox.write("cases/inner/judge.toml", "solution = ['echo', '2']");
    sandbox.write("cases/inner/1.in", "1").write("cases/inner/1.out", "2");
    for path in [".", "cases"] {
        assert_eq!(outcomes(&sandbox, path), "./main.py:AC cases/inner/echo 2:AC");
    }
}

#[test]
#[ignore = "slow"]
fn no_inner_problem_or_exclusion_hides_a_failing_case_or_solution() {
    needs!("python3");
    let failing = |folder: &str| {
        let sandbox = Sandbox::new();
        problem(problem(&sandbox, "a", ECHO), "b", ECHO);
        sandbox.write(&format!("{folder}/2.in"), "1").write(&format!("{folder}/2.out"), "2");
        sandbox
    };
    problem(&failing("b/tests"), "b/bonus", ECHO).judge(".").exits(1);
    problem(&failing("b/big"), "b/more/bonus", ECHO)
        .judge(".")
        .exits(2)
        .says("b/big: cases with no");
    failing("b/big").write("b/big/gen.py", "").judge(". --exclude '*/gen.py'").exits(1);
    let sandbox = failing("lib/tests/x");
    sandbox.write("lib/tests/x/main.py", ECHO).write("lib/tool.py", "");
    sandbox.judge(". --exclude lib/tool.py").exits(1);
    sandbox.judge(". --exclude 'lib/*.py'").exits(0);

    let sandbox = failing("data/c");
    problem(&sandbox, ".", ECHO).write("judge.toml", "solution = 'main.py'").write("lost/x.py", "");
    assert_eq!(
        outcomes(&sandbox, "."),
        "./main.py:AC a/main.py:AC b/main.py:AC data/c/:error lost/x.py:error"
    );
    sandbox.judge(". --exclude data/c --exclude lost").exits(0);

    let guarded = "if __name__ == '__main__':\n    print(input() * 2)";
    sandbox.write("a/old.py", guarded).write("a/main.py", format!("import old\n{ECHO}"));
    sandbox
        .write("a/brute.py", "print(input() * 2)")
        .write("a/new.py", format!("# import brute\n{ECHO}"));
    sandbox.write("a/next/b.py", ECHO);
    assert_eq!(
        outcomes(&sandbox, "a"),
        "a/brute.py:WA a/main.py:AC a/new.py:AC a/old.py:WA a/next/b.py:error"
    );
}

#[test]
#[ignore = "slow"]
fn settings_apply_to_the_cases_that_they_name_elsewhere() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("tests/a/1.in", "7").write("tests/a/1.out", "7").write("a/main.py", ECHO);
    sandbox.write("a/judge.toml", "cases = '../tests/a'\ncompare.mode = 'exact'");
    for path in [".", "a", "a/main.py"] {
        let said = sandbox.judge(path).exits(1);
        sandbox
            .feed("bash", said.stdout.split("rerun: ").nth(1).unwrap().lines().next().unwrap())
            .exits(1);
    }
    sandbox
        .write("judge.toml", "problems = ['a']\n[[override]]\nfilter = '1'\nknown_failure = 'x'");
    sandbox.judge("").exits(2).says("move the rest to that problem's judge.toml");
}

fn three() -> Sandbox {
    let sandbox = Sandbox::new();
    problem(problem(problem(&sandbox, "a", ECHO), "b", "print(8)"), "c", ECHO);
    sandbox
}

#[test]
#[ignore = "slow"]
fn each_format_has_all_problems_with_the_failing_ones_first() {
    needs!("python3");
    let sandbox = three();
    sandbox
        .judge(". --report r.xml --report r.html --report r.md --format github")
        .exits(1)
        .says("::error file=b/cases/1.in,title=WA b · main.py · 1::");
    let (junit, page) = (sandbox.read("r.xml"), sandbox.read("r.html"));
    assert_eq!(junit.matches("<testsuite ").count(), 3);
    assert!(junit.contains(r#"<testsuite name="b · main.py" tests="1""#), "{junit}");
    assert_eq!(page.matches("<details").count(), 3);
    assert!(
        page.split("<details")
            .nth(1)
            .unwrap()
            .starts_with(r#" class="problem" open><summary><b class="WA">WA</b> b"#)
    );
    assert!(sandbox.read("r.md").contains("|---|\n| WA | b · main.py |"));
    sandbox.judge("verify . --report v.xml").exits(1).says("b/reference");
    assert_eq!(sandbox.read("v.xml").matches("<testsuite ").count(), 3);
    sandbox.judge("verify a").exits(0);
    sandbox.write("a/old.py", "print(8)").judge("verify .").exits(1).says("a · old.py/reference");
}

#[test]
#[ignore = "slow"]
fn shards_failures_and_filters_span_the_problems() {
    needs!("python3");
    let sandbox = three();
    sandbox.judge(". --shard 1/2 --report 1.json").exits(0);
    sandbox.judge(". --shard 2/2 --report 2.json").exits(1);
    assert_eq!(outcomes(&sandbox, "merge 2.json 1.json"), outcomes(&sandbox, "."));
    sandbox.judge("merge 1.json").exits(2).says("shard 2/2 is missing");
    sandbox.write("a/main.py", "(").judge(". --shard 2/2 --report 2.json");
    sandbox.judge("merge 1.json 2.json").exits(2).says("not a shard of the same run");

    assert_eq!(outcomes(&sandbox, ". --fail-fast -j 1"), "a/main.py:CE b/main.py: c/main.py:");
    assert_eq!(outcomes(&sandbox, ". --failed"), "a/main.py:CE b/main.py:WA");
    sandbox.write("a/main.py", ECHO).write("b/main.py", ECHO).judge(". --failed").exits(0);
    sandbox.judge(". --failed").exits(2).says("no failures to rerun");
    assert_eq!(outcomes(&sandbox, ". --filter c/1"), "c/main.py:AC");
    sandbox.judge(". --filter c --filter d").exits(2).says("`d` matches no case");
    sandbox.write("a/cases/2.in", "1").write("a/cases/2.out", "2").judge(".").exits(1);
    sandbox.judge(". --exclude a/2").exits(0);
}

#[test]
#[ignore = "slow"]
fn watching_grades_the_problems_that_change_and_those_that_appear() {
    needs!("python3");
    let sandbox = three();
    sandbox.write(
        "c/main.py",
        "import os\nopen(os.environ['WORK'] + '.runs', 'a').write('x')\nprint(7)",
    );
    let child = sandbox.command("judge . --watch --report r.json").spawn().unwrap();
    let has_passed = |count: usize| {
        let report = std::fs::read_to_string(sandbox.path("r.json")).unwrap_or_default();
        report.starts_with(&format!(
            r#"{{"version":1,"summary":{{"total":{},"passed":{count},"#,
            count.max(3)
        ))
    };
    wait_until("the first run ends", || has_passed(2));
    sandbox.write("b/main.py", ECHO);
    wait_until("the mended problem passes", || has_passed(3));
    assert_eq!(sandbox.read(".runs"), "x");
    problem(&sandbox, "d", ECHO);
    wait_until("the new problem passes", || has_passed(4));
    crate::sandbox::signal(&child, rustix::process::Signal::INT);
    crate::sandbox::Said::wait(child).exits(130);
}

#[test]
fn a_special_space_in_a_name_is_shown_as_a_space_and_kept_in_the_report() {
    needs!("python3");
    let sandbox = Sandbox::new();
    problem(problem(&sandbox, "a", ECHO), "두\u{2005}수", ECHO);
    sandbox.judge(".").exits(0).says("AC  두 수 · main.py");
    assert_eq!(outcomes(&sandbox, "."), "a/main.py:AC 두\u{2005}수/main.py:AC");
}
