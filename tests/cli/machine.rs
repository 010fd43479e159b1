//! What happens to the judge, or how it was started, changes no verdict.

use std::time::Duration;

use rustix::process::Signal;

use crate::sandbox::{Said, Sandbox, needs, repository, signal, wait_until};

#[test]
#[ignore = "slow"]
fn time_in_which_the_judge_is_stopped_is_not_the_solutions() {
    let stopped = |flags: &str, portable: bool| {
        let sandbox = Sandbox::new();
        let sandbox = if portable { sandbox.env("JUDGE_TEST_PORTABLE", "1") } else { sandbox };
        sandbox.case("1", "", (1..=40_000).map(|n| format!("{n}\n")).collect::<String>());
        sandbox.script("solve", "#!/bin/sh\ntouch $WORK/started; sleep 0.3; seq 40000");
        sandbox.script("talk", "#!/bin/sh\ncmp - $3");
        let child = sandbox.command(&format!("judge -s solve -t 0.3 {flags}")).spawn().unwrap();
        wait_until("the solution runs", || sandbox.path("started").exists());
        signal(&child, Signal::STOP);
        std::thread::sleep(Duration::from_secs(3));
        signal(&child, Signal::CONT);
        Said::wait(child).exits(0);
    };
    std::thread::scope(|scope| {
        for (flags, portable) in
            [("", false), ("--interactor talk", false), ("", true), ("--interactor talk", true)]
        {
            scope.spawn(move || stopped(flags, portable));
        }
    });
}

#[test]
fn blocked_and_ignored_signals_are_not_inherited() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").script("alarmed", "#!/bin/sh\nkill -ALRM $$; cat");
    for setup in [
        "pthread_sigmask(SIG_BLOCK, [SIGCHLD, SIGALRM])",
        "signal(SIGCHLD, SIG_IGN); signal(SIGALRM, SIG_IGN)",
    ] {
        sandbox.write(
            "start.py",
            format!("import os, sys\nfrom signal import *\n{setup}\nos.execvp('judge', sys.argv)"),
        );
        sandbox.run("python3 start.py -c cat -t 0.2").exits(0);
        sandbox.run("python3 start.py -s alarmed").exits(1).says("SIGALRM");
    }
}

#[test]
#[ignore = "slow"]
fn children_that_nobody_waits_for_still_count() {
    needs!("cc");
    let sandbox = Sandbox::new();
    sandbox.write("m.c", std::fs::read(repository("tests/programs/misbehave.c")).unwrap());
    sandbox.case("1", "", "ok").run("cc -pthread -o m m.c").exits(0);
    let expected = if cfg!(target_os = "linux") { "1:TLE" } else { "1:AC" };
    assert_eq!(sandbox.verdicts("-c './m unwaited 100' -t 0.5"), expected);
    assert_eq!(sandbox.verdicts("-c './m unwaited 100' -t 2"), "1:AC");
}

#[test]
fn a_limit_that_the_judge_was_started_under_is_lifted_or_named() {
    needs!("python3 bash");
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "1").write("a.py", "print(len(bytes(3 << 30)) > 0 and 1)");
    let judge = "judge -s a.py -j 1 --memory-limit 8GiB";
    sandbox.feed("bash", format!("ulimit -Sv 2000000; {judge}")).exits(0);
    sandbox.feed("bash", format!("ulimit -v 2000000; {judge}")).exits(2).says("raise `ulimit -v`");
}

#[test]
fn a_runtime_that_does_not_start_is_je() {
    needs!("node");
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "").write("a.js", "").judge("-s a.js").exits(0);
    sandbox
        .env("NODE_OPTIONS", "--no-such-option")
        .judge("-s a.js")
        .exits(2)
        .says("its runtime doesn't start");
}

#[test]
fn a_report_that_nobody_reads_does_not_outlast_sigterm() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").run("mkfifo r.json").exits(0);
    let mut child =
        sandbox.command("judge -c cat --report first.md --report r.json").spawn().unwrap();
    wait_until("it waits for a reader", || sandbox.path("first.md").exists());
    signal(&child, Signal::TERM);
    wait_until("it has ended", || child.try_wait().unwrap().is_some());
    Said::wait(child).exits(143);
    sandbox
        .feed("sh", "judge -q -c cat --report r.json & sleep 0.5; cat r.json; wait $!")
        .exits(0)
        .says("\"AC\"");
}
