//! Checkers and interactors.

use crate::sandbox::{Sandbox, needs};

/// Any two numbers that add up to the input are right.
const TESTLIB: &str = "import sys\nn, out = (open(p).read().split() for p in sys.argv[1:3])\n\
    if len(out) != 2 or sum(map(int, out)) != int(n[0]):\n    print('the sum is not', n[0], file=sys.stderr)\n    sys.exit(1)";

fn sums() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "5\n", "1 4\n").write("cases/2.in", "6\n").write("check.py", TESTLIB);
    sandbox
}

#[test]
fn a_testlib_checker_decides_and_needs_no_expected_file() {
    needs!("python3");
    let sandbox = sums();
    assert_eq!(sandbox.verdicts("--checker check.py -c 'echo 2 3'"), "1:AC 2:WA");
    sandbox
        .judge("--checker check.py -c 'echo 3 3'")
        .exits(1)
        .says("the sum is not 5")
        .says("output      3 3")
        .says("--checker check.py");
    assert_eq!(sandbox.verdicts("--checker check.py -c 'sh -c \"echo 2 3; exit 1\"'"), "1:RE 2:RE");
    sandbox.assert_tidy();
}

#[test]
fn a_kattis_checker_gets_its_arguments_and_is_heard() {
    let sandbox = sums();
    let script = "#!/bin/sh\necho \"in $(cat $1), ans $(cat $2), out $(cat)\" >${3}judgemessage.txt\necho x | tee $1 $2\n[ -e seen ] && exit 42\ntouch seen; exit 43";
    sandbox
        .script("check", script)
        .write("judge.toml", "checker = ['./check']\nprotocol = 'kattis'");
    sandbox
        .judge("-j 1 -c 'echo 9'")
        .exits(1)
        .says("in 5, ans 1 4, out 9")
        .says("1 passed, 1 failed");
    assert_eq!(sandbox.read("cases/1.in") + &sandbox.read("cases/1.out"), "5\n1 4\n");
}

#[test]
fn exit_codes_mean_what_the_protocol_says() {
    let sandbox = sums();
    for (protocol, verdicts) in [
        ("testlib", "0:AC 1:WA 2:WA 3:JE 4:WA 7:JE 8:WA 42:JE"),
        ("kattis", "0:JE 1:JE 42:AC 43:WA"),
    ] {
        for (code, verdict) in verdicts.split(' ').filter_map(|pair| pair.split_once(':')) {
            sandbox.write("judge.toml", format!("checker = ['sh', '-c', 'exit {code}']"));
            assert_eq!(
                sandbox.verdicts(&format!("cases/1.in -c 'echo 1 4' --protocol {protocol}")),
                format!("1:{verdict}"),
                "{protocol} {code}"
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_broken_checker_is_je_even_for_the_expected_output() {
    needs!("python3");
    let sandbox = sums();
    for (source, cause) in [
        ("1 // 0", "the checker crashed: ZeroDivisionError"),
        ("import os\nos.abort()", "the checker failed (killed by SIGABRT"),
        ("import time\ntime.sleep(20)", "the checker didn't finish"),
        ("def (", "the checker check.py doesn't build"),
    ] {
        let said = sandbox
            .write("check.py", source)
            .judge("cases/1.in --checker check.py -t 1 -c 'echo 1 4' --format json")
            .exits(2)
            .says(cause);
        assert_eq!(said.json()["cases"][0]["verdict"], "JE");
    }
}

#[test]
#[ignore = "slow"]
fn bless_verify_and_stress_use_the_checker() {
    needs!("python3");
    let sandbox = sums();
    let settings = "checker = 'check.py'\nreference = 'zero'\ninput = [{ name = 'n', type = 'int', range = [0, 99] }]\nverify = { accepted = ['one'], rejected = ['half'] }";
    for (name, answer) in
        [("zero", "0 $n"), ("one", "1 $((n - 1))"), ("half", "$((n / 2)) $((n / 2))")]
    {
        sandbox
            .write("judge.toml", settings)
            .script(name, &format!("#!/bin/sh\nread n; echo {answer}"));
    }
    sandbox.judge("bless --reference half").exits(0);
    sandbox.judge("bless --force").exits(0).says("0 written, 0 rewritten");
    sandbox.feed("judge add odd --reference half", "3").exits(2).says("the sum is not 3");
    sandbox.judge("verify").exits(0);
    sandbox.judge("stress -s one --runs 30").exits(0);
    assert_eq!(sandbox.json("stress -s half")["failure"]["input"], "1\n");
}

/// The solution must send the input's number. `$ACCEPT` and `$REJECT` are the protocol's exit codes.
const GUESS: &str = "read secret <$1; echo ready\nfor try in 1 2 3; do\n  read guess || break\n  [ $guess = $secret ] && { echo yes; echo $try >$2; exit $ACCEPT; }\n  echo no\ndone\necho 'out of guesses' >&2; exit $REJECT";

fn guessing(protocol: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let (accept, reject) = if protocol == "kattis" { (42, 43) } else { (0, 1) };
    sandbox
        .script("guess", &format!("#!/bin/sh\nACCEPT={accept} REJECT={reject}\n{GUESS}"))
        .case("1", "2\n", "");
    sandbox.write(
        "judge.toml",
        format!(
            "interactor = 'guess'\nprotocol = '{protocol}'\nlimits = {{ time = 0.3, output = 1 }}"
        ),
    );
    sandbox
}

#[test]
#[ignore = "slow"]
fn interactive_verdicts_come_in_their_order() {
    for protocol in ["testlib", "kattis"] {
        let sandbox = guessing(protocol);
        let ask = "read r; for g in 1 2; do echo $g; read r; done";
        for (solution, verdict) in [
            (ask.to_string(), "AC"),
            (format!("{ask}; cat; seq 100000"), "AC"),
            (format!("{ask}; exit 1"), "RE"),
            (format!("{ask}; sleep 15"), "TLE"),
            ("read r; exit 1".into(), "RE"),
            ("exit 0".into(), "WA"),
            ("read r; read never".into(), "TLE"),
            ("seq 5 7; cat; exit 1".into(), "WA"),
            ("seq 5 7; sleep 15".into(), "WA"),
            ("echo 2; head -c 3000000 /dev/zero".into(), "OLE"),
        ] {
            sandbox.script("solve", &format!("#!/bin/sh\n{solution}"));
            assert_eq!(
                sandbox.verdicts("-s solve"),
                format!("1:{verdict}"),
                "{protocol}: {solution}"
            );
            sandbox.assert_tidy();
        }
        sandbox.script("solve", "#!/bin/sh\nread r; for g in 7 8 9; do echo $g; read r; done");
        sandbox
            .judge("-s solve")
            .says("out of guesses")
            .says("dialogue    < ready\n            > 7\n            < no\n");
        sandbox
            .script("guess", "#!/bin/sh\nexit 3")
            .judge("-c false")
            .exits(2)
            .says("JE")
            .says("the interactor");
        assert_eq!(sandbox.read("cases/1.in") + &sandbox.read("cases/1.out"), "2\n");
    }
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let sandbox = guessing("testlib");
    sandbox.script("first-try", "#!/bin/sh\ngrep -qx 1 $2");
    assert_eq!(sandbox.verdicts("--checker first-try -c 'echo 2'"), "1:AC");
    assert_eq!(sandbox.verdicts("--checker first-try -c 'seq 2'"), "1:WA");
}

#[test]
#[ignore = "slow"]
fn a_slow_or_talkative_interactor_costs_the_solution_nothing() {
    needs!("python3");
    let sandbox = guessing("testlib");
    sandbox.write("slow.py", "import time\nwhile time.process_time() < 2: pass\nprint('x' * 900000, flush=True)\nexit(len(input()) != 900000)");
    let expected = if cfg!(target_os = "linux") { "1:AC" } else { "1:TLE" };
    assert_eq!(
        sandbox.verdicts("--interactor slow.py -t 0.1 -c 'sh -c \"head -n 1 | tail -n 1\"'"),
        expected
    );
}
