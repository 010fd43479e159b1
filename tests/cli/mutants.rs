//! `judge verify --mutants` and `judge generate --mutants`.

use serde_json::json;

use crate::sandbox::{Sandbox, has, needs};

const NUMBER: &str = "input = [{ name = 'n', type = 'int', range = [0, 100000] }]\n";

/// The cases lie on both sides of the reference's boundary, but not at it.
fn with_a_boundary(file: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", format!("reference = '{file}'\n{NUMBER}")).write(file, source);
    sandbox.case("low", "3\n", "3\n").case("high", "9000\n", "9007\n");
    sandbox
}

fn in_python() -> Sandbox {
    with_a_boundary("a.py", "n = int(input())\nif n > 4711:\n    n += 7\nprint(n)\n")
}

#[test]
#[ignore = "slow"]
fn a_survivor_at_a_boundary_fails_the_check_in_every_report() {
    needs!("python3");
    let sandbox = in_python().env("GITHUB_ACTIONS", "true");
    sandbox.judge("verify").exits(0);
    sandbox
        .judge("verify --mutants --report r.json --report r.html --report r.xml")
        .exits(1)
        .says("- if n > 4711:\n+ if n >= 4711:\ninput\n4711\n")
        .says("::error file=a.py,line=2")
        .says("judge generate --mutants");
    let report: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    let survivors = report["mutants"]["survivors"].as_array().unwrap();
    let changes =
        Vec::from_iter(survivors.iter().map(|value| json!([value["to"], value["input"]])));
    assert_eq!(json!(changes), json!([[">=", "4711"], ["4712", "4712"], ["4710", "4711"]]));
    let [total, killed] = ["total", "killed"].map(|key| report["mutants"][key].as_u64().unwrap());
    assert_eq!(total - killed, 3);
    assert!(sandbox.read("r.html").contains("if n &gt;= 4711:"));
    assert!(sandbox.read("r.xml").contains("<failure"));
}

#[test]
#[ignore = "slow"]
fn generate_writes_the_missing_cases_once_and_keeps_them() {
    needs!("python3");
    let sandbox = in_python();
    let report = sandbox.judge("generate --mutants --format json").exits(0).json();
    assert_eq!(report["mutants"]["survivors"], json!([]));
    let names = sandbox.list("cases");
    let inputs = Vec::from_iter(names.iter().filter(|name| name.ends_with(".in")));
    let texts = Vec::from_iter(inputs.iter().map(|input| sandbox.read(&format!("cases/{input}"))));
    assert!(["4711\n", "4712\n"].iter().all(|text| texts.contains(&text.to_string())), "{texts:?}");
    assert!(inputs.len() <= 60, "{inputs:?}");
    sandbox.judge("verify --mutants").exits(0).never_says("duplicate");
    for again in ["generate", "generate --mutants"] {
        sandbox.judge(again).exits(0).says("0 written, 0 rewritten, 0 removed");
    }
}

#[test]
#[ignore = "slow"]
fn a_survivor_that_no_search_tells_apart_fails_nothing() {
    needs!("python3");
    let sandbox = with_a_boundary("a.py", "n = int(input())\nprint(n if n < n * n else n)\n");
    sandbox.case("high", "9000\n", "9000\n").write("judge.toml", "reference = 'a.py'");
    sandbox.judge("verify --mutants").exits(0).says("no search could test the surviving mutants");
    let few_inputs = NUMBER.replace("100000", "9000");
    sandbox.write("judge.toml", format!("reference = 'a.py'\n{few_inputs}"));
    sandbox.judge("verify --mutants").exits(0).says("perhaps equivalent");
}

#[test]
fn mutants_need_a_source_that_passes() {
    needs!("python3");
    let sandbox = in_python();
    sandbox.judge("generate --mutants --several-answers").exits(2).says("need a checker");
    sandbox.case("low", "3\n", "4\n").judge("verify --mutants").exits(2).says("passes every case");
    sandbox.write("judge.toml", "reference = ['cat']").case("high", "3\n", "3\n");
    sandbox.case("low", "4\n", "4\n").judge("verify --mutants").exits(2).says("no source file");
}

#[test]
#[ignore = "slow"]
fn no_input_in_doubt_becomes_a_case() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let statement = "Input: n = 4\nOutput: 5\nConstraints:\n1 <= n <= 99\nn is a lucky number.\n";
    sandbox.write("p.txt", statement).write("a.py", "def f(n):\n    return n + (n < 50)\n");
    sandbox.judge("init --from p.txt -s a.py --reference a.py").exits(0);
    let before = sandbox.list("cases");
    sandbox.judge("generate --mutants").exits(2).says("lucky number");
    sandbox.judge("verify --mutants").exits(0).says("counts only if");
    assert_eq!(sandbox.list("cases"), before);
}

#[test]
#[ignore = "slow"]
fn functions_in_compiled_languages_have_mutants_too() {
    let body = "if (n > 4711) { return n + 7; }\nreturn n;";
    let sources = [
        ("g++", "a.cpp", format!("int f(int n) {{\n{body}\n}}\n")),
        ("javac", "A.java", format!("class Solution {{ int f(int n) {{\n{body}\n}} }}\n")),
        ("node", "a.js", format!("function f(n) {{\n{body}\n}}\n")),
        ("rustc", "a.rs", format!("fn f(n: i32) -> i32 {{\n{body}\n}}\n")),
    ];
    for (_, file, source) in sources.iter().filter(|(tool, ..)| has(tool)) {
        let sandbox = with_a_boundary(file, source);
        let settings = sandbox.read("judge.toml") + "function = { name = 'f', returns = 'int' }";
        let report = sandbox.write("judge.toml", settings).judge("verify --mutants --format json");
        let mutants = &report.exits(1).json()["mutants"];
        assert_eq!(mutants["survivors"][0]["to"], ">=", "{file}");
        assert_eq!(mutants["survivors"].as_array().unwrap().len(), 3, "{file}");
    }
}

#[test]
#[ignore = "slow"]
fn a_broken_generator_or_checker_is_an_error_and_kills_nothing() {
    needs!("python3");
    let sandbox = in_python();
    sandbox.script("gen", "#!/bin/sh\nexit 3").write("check.py", "undefined");
    sandbox.write("judge.toml", "reference = 'a.py'\ngenerator = 'gen'");
    sandbox.judge("verify --mutants").exits(2).says("generator");
    let check = "import sys\nif open(sys.argv[2]).read() != open(sys.argv[3]).read(): undefined";
    sandbox
        .write("check.py", check)
        .write("judge.toml", "reference = 'a.py'\nchecker = 'check.py'");
    sandbox.judge("verify --mutants").exits(2).says("NameError");
}

#[test]
fn an_imported_file_is_changed_too_and_keeps_its_encoding() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "reference = 'a.py'").case("1", "3\n", "é\n");
    sandbox.write("a.py", "import b\nprint(b.word(int(input())))\n");
    sandbox
        .write("b.py", b"# coding: latin-1\ndef word(n):\n    return '\xe9' if n < 50 else ''\n");
    let report = sandbox.judge("verify --mutants --format json").exits(0).json();
    let survivor = &report["mutants"]["survivors"][0];
    assert_eq!(json!([survivor["file"], survivor["to"]]), json!(["b.py", "<="]));
    assert!(sandbox.list("../cache/judge/copies").is_empty());
}

#[test]
#[ignore = "slow"]
fn an_input_that_no_group_allows_shows_nothing() {
    needs!("python3");
    let sandbox = in_python();
    let group =
        "group = [{ name = 'all', filter = '*', input = [{ name = 'n', range = [5000, 9999] }] }]";
    sandbox.write("judge.toml", sandbox.read("judge.toml") + group).case("low", "5000\n", "5007\n");
    sandbox.judge("verify --mutants").exits(0).says("perhaps equivalent");
}

#[test]
#[ignore = "slow"]
fn a_broken_reference_removes_no_case_of_a_draft() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "Input: n = 4\nOutput: 5\nConstraints:\n1 <= n <= 99\n");
    sandbox.write("a.py", "def f(n):\n    return n + (n < 50)\n");
    sandbox.judge("init --from p.txt -s a.py --reference a.py").exits(0);
    sandbox.judge("generate --mutants").exits(0);
    let before = sandbox.list("cases");
    sandbox
        .write("a.py", "def f(n):\n    return n + (n < 50 or typo)\n")
        .judge("generate")
        .exits(2)
        .says("the reference failed with RE");
    assert_eq!(sandbox.list("cases"), before);
}
