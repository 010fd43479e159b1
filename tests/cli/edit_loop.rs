//! `--watch`, `--failed` and completions.

use rustix::process::Signal;

use crate::sandbox::{Said, Sandbox, has, signal, wait_until};

#[test]
#[ignore = "slow"]
fn watch_regrades_on_each_kind_of_change_and_drops_a_stale_run() {
    let sandbox = Sandbox::new();
    let save = |body: &str| {
        sandbox
            .script("draft", &format!("#!/bin/sh\necho >>$WORK/runs\n{body}"))
            .run("mv draft solve")
            .exits(0)
    };
    sandbox.case("1", "a", "a").write("judge.toml", "solution = 'solve'\nlimits.time = 30");
    save("cat");
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let child = sandbox
        .command("judge --watch -j 1 --report cases/out.json")
        .stdout(log.try_clone().unwrap())
        .stderr(log)
        .spawn()
        .unwrap();
    let shows = |text: &str| {
        wait_until(text, || {
            sandbox
                .read("log")
                .ends_with(&format!("{text}\nwatching for changes; Ctrl-C to stop\n"))
        })
    };
    shows("1 passed, 0 failed");
    save("echo b");
    shows("0 passed, 1 failed");
    sandbox.case("new/2", "a", "B");
    shows("0 passed, 2 failed");
    sandbox.write("judge.toml", "solution = ");
    shows("correct that line");
    sandbox.write("judge.toml", "solution = 'solve'\nlimits.time = 30\ncompare.ignore_case = true");
    shows("1 passed, 1 failed");
    save("touch $WORK/started; sleep 20; touch $WORK/finished");
    wait_until("the slow version runs", || sandbox.path("started").exists());
    save("exit 1");
    shows("0 passed, 2 failed");
    assert!(!sandbox.path("finished").exists() && !sandbox.read("log").contains("skipped"));

    let runs = sandbox.read("runs");
    sandbox.write("notes.md", "").write("cases/.1.in.swp", "");
    std::thread::sleep(std::time::Duration::from_millis(400));
    signal(&child, Signal::INT);
    Said::wait(child).exits(130);
    assert_eq!(sandbox.read("runs"), runs);
    sandbox.assert_tidy();
}

#[test]
fn failed_reruns_the_last_failures() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "a", "a")
        .case("2", "a", "b")
        .case("3", "a", "c")
        .judge("-c cat --failed")
        .exits(2)
        .says("no failures to rerun");
    sandbox.judge("-c cat").exits(1);
    assert_eq!(sandbox.verdicts("-c 'echo b' --failed"), "2:AC 3:WA");
    assert_eq!(sandbox.verdicts("-c 'echo c' --failed"), "3:AC");
    sandbox.judge("-c cat --failed").exits(2).says("no failures to rerun");
    assert_eq!(sandbox.list("").len(), 6);
}

#[test]
fn completions_load_in_their_shells() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = sandbox
            .judge(&format!("completions {shell}"))
            .exits(0)
            .says("stress")
            .says("memory-limit")
            .stdout;
        if shell != "powershell" && has(shell) {
            sandbox.write("script", script).run(&format!("{shell} -n script")).exits(0);
        }
    }
}
