//! Warm runs stay warm. A broken one falls back to a fresh process, so no verdict would show it.

use crate::sandbox::{Sandbox, needs};

const RUNS: usize = 60;

/// The file is both the solution and the reference. Gives what the runtime's hooks have logged.
fn search(sandbox: &Sandbox, file: &str, source: &str) -> String {
    let settings =
        "function.returns = 'int'\ninput = [{ name = 'n', type = 'int', range = [0, 9999] }]";
    sandbox.write("judge.toml", settings).write(file, source);
    let line = format!("stress -s {file} --reference {file} -j 1 -t 20 --runs {RUNS}");
    sandbox.judge(&line).exits(0);
    sandbox.read("../log")
}

/// A start for each build step and each server is fine; one for each run is not.
#[track_caller]
fn assert_warm(log: &str) {
    assert!((1..RUNS / 5).contains(&log.matches("start").count()), "{log}");
}

fn python(source: &str) -> String {
    let sandbox = Sandbox::new();
    let hooks = format!(
        "import os\ndef log(word):\n    with open({:?}, 'a') as file: print(word, file=file)\n\
         log('start')\nos.register_at_fork(before=lambda: log('fork'))",
        sandbox.path("../log")
    );
    let folder = sandbox.write("../hooks/sitecustomize.py", hooks).path("../hooks");
    search(&sandbox.env("PYTHONPATH", folder.to_str().unwrap()), "a.py", source)
}

#[test]
fn python_forks_only_where_it_must() {
    needs!("python3");
    for (source, forks) in [
        ("import math\ndef solution(n): return n", 0),
        ("import sys\ndef solution(n): return n", 2 * RUNS),
        ("print(input())", 2 * RUNS),
    ] {
        let log = python(source);
        assert_warm(&log);
        assert_eq!(log.matches("fork").count(), forks, "{source}");
    }
}

#[test]
fn node_starts_once() {
    needs!("node");
    let sandbox = Sandbox::new();
    let hook = format!("require('fs').appendFileSync({:?}, 'start ')", sandbox.path("../log"));
    let option = format!("--require {:?}", sandbox.write("../hook.js", hook).path("../hook.js"));
    let sandbox = sandbox.env("NODE_OPTIONS", &option);
    assert_warm(&search(&sandbox, "a.js", "function solution(n) { return n; }"));
}

#[test]
fn the_jvm_starts_once() {
    needs!("javac java");
    let sandbox = Sandbox::new();
    let log = format!("echo start >>{:?}", sandbox.path("../log"));
    let sandbox = sandbox.wrapping("java", &log);
    let source = "class Solution { int solution(int n) { return n; } }";
    assert_warm(&search(&sandbox, "Solution.java", source));
}
