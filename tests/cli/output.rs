//! What a run prints.

use serde_json::json;

use crate::sandbox::{Sandbox, needs};

#[test]
fn json_has_the_promised_fields_in_natural_order() {
    let sandbox = Sandbox::new();
    sandbox.case("g/10", "a", "a").case("g/2", "a", "b").case("g-x", "a", "a");
    assert_eq!(sandbox.verdicts("run -c cat -j 8"), "g/2:WA g/10:AC g-x:AC");
    let report = sandbox.json("-c cat");
    assert_eq!(report["version"], 1);
    assert_eq!(report["summary"], json!({"total": 3, "passed": 2, "failed": 1, "skipped": 0}));
    assert_eq!(report["cases"][0]["message"], "line 1: expected b, got a");
    let passed = report["cases"][1].as_object().unwrap();
    assert!(passed["message"].is_null() && passed["cpu_ms"].is_f64());
    assert!(
        passed["wall_ms"].as_f64().unwrap() > 0.0 && passed["memory_kib"].as_u64().unwrap() > 100
    );
}

#[test]
fn the_comparison_follows_the_flags() {
    let sandbox = Sandbox::new();
    sandbox.case("a-ends", "\u{feff}1 \r\n2", "1\n2\n\n").case("b-layout", "1\n2\n", "1 2\n");
    sandbox
        .case("c-float", "0.3333", "0.33333")
        .case("d-case", "YES", "Yes")
        .case("e-nan", "nan", "1")
        .case("f-inf", "inf", "inf");
    let passed = |flags: &str| {
        sandbox
            .verdicts(&format!("-c cat {flags}"))
            .split(' ')
            .filter(|v| v.ends_with("AC"))
            .map(|v| &v[..1])
            .collect::<String>()
    };
    assert_eq!(passed(""), "af");
    assert_eq!(passed("--compare tokens"), "abf");
    assert_eq!(passed("--compare exact"), "f");
    assert_eq!(passed("--tolerance 1e-3"), "acf");
    assert_eq!(passed("--ignore-case"), "adf");
    sandbox.judge("cases/a-ends.in -c cat --compare exact").says("\\u{feff}1·\\r\\n");
    sandbox
        .judge("cases/c-float.in -c cat --tolerance 1e-9")
        .says("absolute error 3.00e-5")
        .says("tolerance 1e-9");
}

#[test]
fn hostile_bytes_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.case("bytes", b"\xff", "\u{fffd}").case("clear\x1b[2J\n", "\x1b[2Jx\x07", "x");
    let said =
        sandbox.judge("-c 'tee /dev/stderr' --color always").exits(1).says("0 passed, 2 failed");
    said.says("\\xff").says("\\x1b[2Jx\\x07").never_says("\x1b[2J").never_says("\x07");
}

#[test]
fn stderr_decides_nothing_and_its_tail_is_shown() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "a", "a")
        .case("2", "a", "b")
        .script("noisy", "#!/bin/sh\nseq 100000 >&2\ncat\n");
    let said = sandbox.judge("-s noisy").says("1 passed, 1 failed").says("100000").says("KiB cut");
    assert!(said.stdout.lines().count() < 40);
}

#[test]
#[ignore = "slow"]
fn many_long_failures_fit_a_few_screens() {
    let sandbox = Sandbox::new();
    let long = |letter: &str| format!("{}\n", letter.repeat(500)).repeat(100);
    for i in 0..250 {
        sandbox.case(&format!("case{i}"), long("a"), long("b"));
    }
    let said = sandbox
        .judge("-c cat")
        .exits(1)
        .says("cut: 95 lines more")
        .says(" case199")
        .says("and 50 more");
    assert!(said.stdout.lines().count() < 160 && said.stdout.len() < 30_000, "{}", said.stdout);
    assert!(said.stdout.ends_with("\n0 passed, 250 failed\n"));
    sandbox.judge("-c cat -v").says("── WA case249 ──");
    sandbox.judge("-c cat -q").never_says("──").says("case0");
}

#[test]
fn the_rerun_command_reruns_that_case() {
    let sandbox = Sandbox::new();
    sandbox.case("it's 한 {a,b}", "A  b", "a c").case("other", "A", "a");
    let said = sandbox.judge("cases -c 'sh -c \"cat; true\"' --ignore-case --compare tokens -t 1.5s --memory-limit 100MB");
    let rerun = said.stdout.lines().find_map(|line| line.strip_prefix("rerun: ")).unwrap();
    let again = sandbox.feed("bash", rerun).exits(1);
    again.says("1.5 s, 100 MiB").says("expected c, got b").says("0 passed, 1 failed");
}

#[test]
#[ignore = "slow"]
fn colour_and_the_progress_bar_are_for_terminals() {
    needs!("script");
    let sandbox = Sandbox::new().env("TERM", "xterm");
    sandbox.case("1", "", "").case("2", "", "");
    sandbox.judge("-c 'sleep 0.3'").exits(0).never_says("\x1b").never_says("/2");
    let on_terminal = |command: &str| match cfg!(target_os = "linux") {
        true => sandbox.run(&format!("script -qec \"stty cols 80; {command}\" /dev/null")),
        false => sandbox.run(&format!("script -q /dev/null sh -c \"stty cols 80; {command}\"")),
    };
    on_terminal("judge -j1 -c 'sleep 0.3'").says("\x1b[32m").says("1/2");
    on_terminal("NO_COLOR=1 judge -c true").never_says("\x1b[32m");
    on_terminal("judge -c true --color never").never_says("\x1b[32m");
}
