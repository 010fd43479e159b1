//! Every file among the cases is graded or named, and every case is graded by its own problem's rules.

use crate::sandbox::Sandbox;

#[test]
fn each_file_that_is_in_no_case_is_named_even_in_a_quiet_run() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1\n", "1\n");
    let strays = ["2.txt", "3.args", "1.out.bak", "deep/notes.md", "input.md", "output.md"];
    for name in strays {
        sandbox.write(&format!("cases/{name}"), "2\n");
    }
    sandbox.write("cases/.hidden", "").write("cases/1.ans", "1\n");
    let said = sandbox.judge("-c cat -q").exits(0).says("1 passed").never_says(".hidden");
    for name in strays.into_iter().chain(["1.out"]) {
        let mut named = said.stderr.split([' ', ',', '\n']);
        assert!(named.any(|text| text == format!("cases/{name}")), "{name}: {}", said.stderr);
    }
}

#[test]
fn a_document_with_an_expected_file_is_a_case() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/a/input.md", "x\n").write("cases/a/expected.md", "x\n");
    sandbox.write("cases/b/input.py", "x\n").write("cases/b/expected.py", "y\n");
    assert_eq!(sandbox.verdicts("-c cat"), "a/md:AC b/py:WA");
}

#[test]
fn the_cases_of_another_problem_never_meet_the_first_ones_solution() {
    let sandbox = Sandbox::new();
    for (name, solution) in [("one", "cat"), ("two", "true")] {
        sandbox.write(&format!("{name}/judge.toml"), format!("solution = ['{solution}']"));
        sandbox
            .write(&format!("{name}/cases/1.in"), "1")
            .write(&format!("{name}/cases/1.out"), "1");
    }
    sandbox.judge("one").exits(0);
    for line in ["one two", "one/cases/1.in two/cases/1.in"] {
        sandbox.judge(line).exits(1).says("WA  two · true");
    }
    for line in ["one two -c cat", ". -c cat"] {
        sandbox.judge(line).exits(2).says("judge.toml: these are the settings of another problem");
    }
    sandbox.judge("one two --config one/judge.toml").exits(0).says("2 passed");
}

#[test]
fn settings_among_the_usual_cases_apply_without_a_path() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "b\na\n", "a\nb\n");
    sandbox.write("cases/judge.toml", "cases = '.'\n[compare]\nany_order = true\n");
    sandbox.judge("-c cat").exits(0).says("cases/judge.toml");
}

#[test]
fn a_new_case_may_be_named_by_its_path() {
    let sandbox = Sandbox::new();
    let whole = sandbox.path("cases/final/c").display().to_string();
    for name in ["cases/final/a", "./cases/final/b.in", &whole, "final/d"] {
        sandbox.feed(&format!("judge add {name} --expected 1"), "1\n").exits(0);
    }
    assert_eq!(sandbox.verdicts("-c cat"), "final/a:AC final/b:AC final/c:AC final/d:AC");
}

#[test]
fn a_report_replaces_only_a_report_or_an_empty_file() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/a.in.json", "1\n").write("cases/a.out.json", "1\n").write("new.md", "");
    sandbox.write("cases/b.in.json", "").write("cases/b.out.json", "");
    let others = [
        ("notes.md", "## ✅ Done"),
        ("package.json", r#"{"version":2,"name":"mine"}"#),
        ("pom.xml", "<a/>"),
        ("cases/b.out.json", ""),
        ("cases/a.out.json", "1\n"),
    ];
    for (name, content) in others {
        sandbox
            .write(name, content)
            .judge(&format!("-c cat --report {name}"))
            .exits(2)
            .says("is no report of the judge");
        assert_eq!(sandbox.read(name), content);
    }
    for _ in 0..2 {
        sandbox
            .judge("-c cat --report new.md --report r.json --report r.xml --report r.html")
            .exits(0);
    }
}
