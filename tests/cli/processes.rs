//! True verdicts for programs that misbehave, and nothing left behind.

use rustix::process::Signal;
use serde_json::Value;

use crate::sandbox::{Said, Sandbox, needs, repository, signal, wait_until};

fn with_program(sandbox: Sandbox) -> Sandbox {
    sandbox.write("m.c", std::fs::read(repository("tests/programs/misbehave.c")).unwrap());
    sandbox.case("1", "", "ok").run("cc -pthread -o m m.c").exits(0);
    sandbox
}

#[track_caller]
fn expect(sandbox: &Sandbox, command: &str, flags: &str, verdict: &str, message: &str) -> Value {
    let case = sandbox.json(&format!("-c '{command}' {flags}"))["cases"][0].take();
    assert_eq!(case["verdict"], verdict, "{command}: {case}");
    assert!(case["message"].as_str().unwrap_or_default().contains(message), "{command}: {case}");
    sandbox.assert_tidy();
    case
}

#[test]
#[ignore = "slow"]
fn time_is_judged_by_cpu_with_wall_as_a_backstop() {
    needs!("cc");
    let sandbox = with_program(Sandbox::new());
    for command in [
        "./m burn 15000",
        "./m stubborn 15000",
        "./m burn 303",
        "./m threads 200",
        "./m stray-burns 15000",
    ] {
        expect(&sandbox, command, "-t 300ms", "TLE", "CPU time");
    }
    assert!(expect(&sandbox, "./m threads 200", "", "AC", "")["cpu_ms"].as_f64().unwrap() >= 390.0);
    expect(&sandbox, "./m sleep 15000", "-t 0.1", "TLE", "wall time");
    expect(&sandbox, "./m sleep 300", "-t 0.1", "AC", "");
}

#[test]
#[ignore = "slow"]
fn waiting_for_a_core_is_no_timeout() {
    needs!("cc");
    let sandbox = with_program(Sandbox::new());
    let jobs = 8 * std::thread::available_parallelism().unwrap().get();
    for i in 1..=jobs {
        sandbox.case(&i.to_string(), "", "ok");
    }
    sandbox.judge(&format!("-c './m burn 350' -t 0.5 -j {jobs}")).exits(0);
}

#[test]
fn memory_is_judged_by_what_is_resident() {
    needs!("cc");
    let sandbox = with_program(Sandbox::new());
    for command in ["./m hold 200", "sh -c \"./m hold 200; true\"", "./m spike 66", "./m twins 45"]
    {
        expect(&sandbox, command, "--memory-limit 64", "MLE", "64 MiB");
    }
    for command in ["./m reserve 8192", "./m share 45"] {
        expect(&sandbox, command, "--memory-limit 64", "AC", "");
    }
    expect(&sandbox, "./m recurse 1000000", "--memory-limit 256", "AC", "");
}

#[test]
#[ignore = "slow"]
fn peak_memory_is_the_programs_own() {
    needs!("cc");
    let sandbox = with_program(Sandbox::new());
    // The judge holds the details of these failures by the time that the last case runs.
    for i in 0..300 {
        sandbox.case(&format!("0-{i}"), format!("{}\n", "\x01".repeat(150)).repeat(400), "other");
    }
    let last = |arguments: &str| {
        sandbox.json(arguments)["cases"].as_array().unwrap().last().unwrap()["memory_kib"]
            .as_u64()
            .unwrap()
    };
    assert!((500..6 << 10).contains(&last("-v -c './m nothing'")));
    assert!((40 << 10..46 << 10).contains(&last("cases/1.in -c './m spike 40'")));
}

#[test]
fn streams_of_any_size_end_well() {
    needs!("cc");
    let sandbox = with_program(Sandbox::new());
    expect(&sandbox, "./m flood 100000", "", "OLE", "64 MiB");
    expect(&sandbox, "./m flood-stderr 200", "", "AC", "");
    expect(&sandbox, "./m nothing", "--output-limit 3B", "AC", "");
    expect(&sandbox, "./m nothing", "--output-limit 2B", "OLE", "");
    let large = "123456789\n".repeat(1_000_000);
    expect(sandbox.case("1", &large, "ok"), "./m nothing", "", "AC", "");
    expect(sandbox.case("1", &large, &large), "cat", "", "AC", "");
    expect(sandbox.case("1", &large, large.trim_end()), "cat", "", "AC", "");
    expect(sandbox.case("1", &large, format!("{large}1")), "cat", "", "WA", "line 1000001");
    expect(
        sandbox.case("1", format!("{large}1\n{large}"), format!("{large}2\n{large}")),
        "cat",
        "",
        "WA",
        "expected 2, got 1",
    );
}

#[test]
fn crashes_are_named() {
    needs!("cc");
    let sandbox = with_program(Sandbox::new());
    expect(&sandbox, "./m segfault", "", "RE", "SIGSEGV");
    expect(&sandbox, "./m abort", "", "RE", "SIGABRT");
    assert_eq!(sandbox.list(""), ["cases/1.in", "cases/1.out", "m", "m.c"]);
}

#[test]
fn the_case_ends_with_its_main_process() {
    needs!("cc");
    let sandbox = with_program(Sandbox::new());
    expect(&sandbox, "./m background", "", "AC", "");
    expect(&sandbox, "./m setsid 0", "", "AC", "");
}

#[test]
#[ignore = "slow"]
fn the_portable_path_gives_the_same_verdicts() {
    needs!("cc ps");
    let sandbox = with_program(Sandbox::new().env("JUDGE_TEST_PORTABLE", "1"));
    let verdict =
        |arguments: &str| sandbox.verdicts(&format!("-t 0.3 --memory-limit 64 -c {arguments}"));
    assert_eq!(verdict("'./m burn 15000'"), "1:TLE");
    assert_eq!(verdict("'./m sleep 15000'"), "1:TLE");
    assert_eq!(verdict("'sh -c \"./m hold 100; true\"'"), "1:MLE");
    assert_eq!(verdict("'./m segfault'"), "1:RE");
    assert_eq!(verdict("'./m background'"), "1:AC");
    wait_until("the killed child is gone", || sandbox.processes().is_empty());
}

#[test]
#[ignore = "slow"]
fn a_signal_to_the_judge_leaves_no_process() {
    needs!("cc");
    for (sent, status) in
        [(Signal::INT, Some(130)), (Signal::TERM, Some(143)), (Signal::KILL, None)]
    {
        let sandbox = with_program(Sandbox::new());
        let child = sandbox
            .case("2", "", "ok")
            .command("judge -j 1 -t 30 -c './m setsid 15'")
            .spawn()
            .unwrap();
        wait_until("the solution runs", || sandbox.path("started").exists());
        signal(&child, sent);
        let said = Said::wait(child);
        assert_eq!(said.status, status);
        if status.is_some() {
            said.says("interrupted\n").says("0 passed, 0 failed, 2 skipped\n");
        } else {
            let since = std::time::Instant::now();
            wait_until("the helper has cleaned up", || sandbox.processes().is_empty());
            assert!(since.elapsed().as_secs() < 10, "the processes ended by themselves");
        }
        sandbox.assert_tidy();
    }
}
