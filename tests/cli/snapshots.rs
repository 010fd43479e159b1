//! What the judge prints, whole: each report format and each `--help`. After a change that is meant,
//! `INSTA_UPDATE=always cargo test` writes the snapshots again.

use crate::sandbox::{Sandbox, repository};

/// Without what differs from run to run.
fn assert_snapshot(name: &str, text: &str) {
    let changing = [
        (r#""(cpu_ms|wall_ms|memory_kib)":[0-9.]+"#, r#""$1":0"#),
        (r#" time="[0-9.]+""#, r#" time="0""#),
        (r"\([0-9.]+ m?s, seed", "(TIME, seed"),
        (r"slowest input: [0-9.]+ m?s", "slowest input: TIME"),
        (r#""slowest":\{"case":"[^"]*""#, r#""slowest":{"case":"CASE""#),
        (r"(?m)^ *[0-9.]+ m?s  (\S+) +\S+$", "   TIME  $1  CASE"),
        (r"\| [0-9.]+ m?s \| (AC on|WA on|RE on|wanted|it passes)", "| TIME | $1"),
        (r"[0-9.]+ times the [0-9.]+ m?s of \w+", "N times the TIME of SOLUTION"),
        (r"(?s)<style>.*</style>", "<style></style>"),
        (r"(?s)<script>.*</script>", "<script></script>"),
    ];
    let text = changing.into_iter().fold(text.to_string(), |text, (pattern, fixed)| {
        regex_lite::Regex::new(pattern).unwrap().replace_all(&text, fixed).into()
    });
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn help() {
    let sandbox = Sandbox::new().env("COLUMNS", "100");
    assert_snapshot("help", &sandbox.judge("--help").exits(0).stdout);
    for command in [
        "run",
        "stress",
        "try",
        "verify",
        "class",
        "merge",
        "add",
        "bless",
        "generate",
        "init",
        "friends4block",
        "completions",
    ] {
        let said = sandbox.judge(&format!("{command} --help")).exits(0);
        assert!(
            said.stdout.lines().count() <= 80 && said.stdout.contains("\nExample"),
            "{command}"
        );
        assert_snapshot(&format!("help-{command}"), &said.stdout);
    }
}

#[test]
fn a_run_in_each_format() {
    let sandbox = Sandbox::new();
    sandbox.write("run.json", std::fs::read(repository("tests/stored/report-v1.json")).unwrap());
    for format in ["human", "json", "junit", "github", "markdown", "html"] {
        let said = sandbox.judge(&format!("merge run.json --format {format}")).exits(1);
        assert_snapshot(&format!("run-{format}"), &said.stdout);
    }
}

fn doubling() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = "reference = 'double'\ninput = [{ name = 'n', type = 'int', range = [0, 9] }]\n\
        verify = { accepted = ['double', 'square'], rejected = ['also-double', 'crash'] }";
    sandbox.write("judge.toml", settings).case("small/1", "2\n", "4\n");
    sandbox.case("small/2", "2\n", "4\n").case("large/1", "7\n", "14\n");
    for (name, body) in [
        ("double", "echo $((n + n))"),
        ("also-double", "echo $((2 * n))"),
        ("square", "echo $((n * n))"),
        ("crash", "exit 3"),
    ] {
        sandbox.script(name, &format!("#!/bin/sh\nread n; {body}"));
    }
    sandbox
}

#[test]
fn a_verification_in_each_format() {
    let sandbox = doubling();
    for format in ["human", "json", "junit", "github", "markdown"] {
        let said = sandbox.judge(&format!("verify --format {format}")).exits(1);
        assert_snapshot(&format!("verify-{format}"), &said.stdout);
    }
}

#[test]
fn a_search_in_each_format() {
    let sandbox = doubling();
    for format in ["human", "json"] {
        let search = |solution: &str| {
            sandbox.judge(&format!("stress -s {solution} --seed 1 --runs 20 --format {format}"))
        };
        assert_snapshot(&format!("stress-{format}"), &search("square").exits(1).stdout);
        assert_snapshot(&format!("stress-passed-{format}"), &search("double").exits(0).stdout);
    }
}
