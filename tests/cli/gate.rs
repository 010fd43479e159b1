//! A gate must never pass by accident.

use crate::sandbox::{Said, Sandbox};

fn echo_suite() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a\n", "a\n");
    sandbox
}

#[test]
fn nothing_to_judge_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.judge("-c cat").exits(2).says("cases: no cases");
    sandbox.judge("nowhere -c cat").exits(2).says("nowhere: can't open it");
    sandbox.write("cases/README.md", "notes").judge("cases -c cat").exits(2).says("no cases found");
    sandbox.case("1", "a", "a").judge("cases/README.md -c cat").exits(2).says("not a case file");
    sandbox
        .write("empty/.keep", "")
        .judge("cases empty -c cat")
        .exits(2)
        .says("empty: no cases found");
    sandbox.judge("-c cat --filter 1 --filter 'z*'").exits(2).says("the filter `z*` matches none");
    sandbox.judge("").exits(2).says("no solution to grade");
}

#[test]
fn an_argument_in_the_wrong_place_gets_its_own_cause() {
    let sandbox = echo_suite();
    let statement = std::fs::read(crate::sandbox::repository("examples/statement/README.md"));
    let statement = statement.unwrap();
    sandbox.write("mine.cpp", "").write("p.md", &statement).write("problem", &statement);
    sandbox.write("hw.zip", crate::sandbox::zipped([("al.py", ""), ("bo.py", "")]));
    for (line, message) in [
        (
            "verify mine.cpp",
            "mine.cpp: a program, not a case file; to grade it, run `judge -s mine.cpp`",
        ),
        ("cases mine.cpp -c cat", "run `judge -s mine.cpp`"),
        ("test p.md -s mine.cpp", "test: can't open it"),
        ("cases p.md -s mine.cpp", "p.md: not a case file"),
        ("hw.zip", "run `judge class hw.zip`"),
        ("class cases hw.zip", "run `judge class hw.zip`"),
        ("problem -c cat", "rename it to end in .md, .txt"),
    ] {
        sandbox.judge(line).exits(2).says(message);
    }
}

#[test]
fn a_slip_in_a_name_gets_a_suggestion_only_if_one_is_close() {
    let sandbox = echo_suite();
    sandbox.write("mine.cpp", "").write("Main.java", "").write("hw.zip", "");
    for (line, meant) in [
        ("-s mien.cpp", "mine.cpp"),
        ("-s Mian.java", "Main.java"),
        ("case -c cat", "cases"),
        ("case/1.in -c cat", "cases/1.in"),
        ("class hw1.zip", "hw.zip"),
    ] {
        sandbox.judge(line).exits(2).says(&format!("did you mean `{meant}`?"));
    }
    for line in ["-s other.cpp", "cases/7.in -c cat", "case/7.in -c cat"] {
        sandbox.judge(line).exits(2).never_says("did you mean");
    }
    sandbox.judge("-c cat --format xml").exits(0).says("<testsuites");
    sandbox.write("cases/2.in", "").write("cases/2.otu", "").write("cases/2.png", "");
    sandbox.write("cases/3.ni", "").write("cases/3.out", "");
    sandbox
        .judge("-c cat")
        .exits(2)
        .says("cases/2.otu is no part of a case; did you mean to name it cases/2.out?")
        .says("name it cases/3.in?")
        .never_says("2.png is no part");
}

#[test]
fn half_a_pair_is_je_and_outranks_a_wrong_answer() {
    let sandbox = echo_suite();
    sandbox.write("cases/2.in", "").write("cases/3.out", "").case("4", "a", "b");
    assert_eq!(sandbox.verdicts("-c cat"), "1:AC 2:JE 3:JE 4:WA");
    sandbox
        .judge("-c cat -q")
        .exits(2)
        .says("cases/2.in: no expected file")
        .says("cases/3.out: an expected file with no input");
    sandbox.judge("cases/2.in -c cat").exits(2).says("no expected file");
}

#[test]
fn a_case_named_by_one_file_is_still_compared() {
    let sandbox = echo_suite();
    for path in ["cases/1.in", "cases/1.out", "cases/1.in cases/1.out cases"] {
        assert_eq!(sandbox.verdicts(&format!("{path} -c 'echo b'")), "1:WA");
    }
}

#[test]
fn an_unreadable_file_is_je() {
    let sandbox = echo_suite();
    sandbox
        .write("cases/2.in", "")
        .link("cases/2.out", "gone")
        .write("cases/3.out", "")
        .run("mkfifo cases/3.in");
    sandbox.write("cases/4.out", "").write("cases/4.in", "");
    std::fs::File::options()
        .write(true)
        .open(sandbox.path("cases/4.in"))
        .unwrap()
        .set_len(5 << 30)
        .unwrap();
    let said = sandbox
        .judge("-c cat")
        .exits(2)
        .says("cases/2.out: can't read it")
        .says("cases/3.in: not a regular file");
    said.says("cases/4.in: too large: the limit for such a file is 4 GiB")
        .says("1 passed, 3 failed");
}

#[test]
fn a_command_that_cannot_start_exits_2() {
    let sandbox = echo_suite();
    sandbox.judge("-c no-such-program").exits(2).says("can't start `no-such-program`");
    sandbox
        .script("lost", "#!/no/such/interpreter\n")
        .judge("-s lost")
        .exits(2)
        .says("lost: can't start it");
    sandbox.script("junk", "not a program").judge("-s junk").exits(2).says("junk: can't start it");
    sandbox
        .write("notes.xyz", "")
        .judge("-s notes.xyz")
        .exits(2)
        .says("neither an executable nor a source file");
    sandbox.judge("-s 'python3 x.py'").exits(2).says("use -c");
    for flags in
        ["-c ''", "-c \"'\"", "-c cat -j 0", "-c cat -t 0", "-c cat --tolerance nan", "-c cat -s x"]
    {
        sandbox.judge(flags).exits(2).says("error:");
    }
}

#[test]
fn a_right_output_with_a_failing_exit_is_re() {
    echo_suite().judge("-c 'sh -c \"cat; exit 3\"'").exits(1).says("RE 1").says("exit code 3");
}

#[test]
fn a_closed_stdout_changes_no_status_but_a_full_one_does() {
    let sandbox = echo_suite();
    for (arguments, status) in [("-c cat", 0), ("-c 'echo b'", 1), ("-c 'echo b' --format json", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let child = sandbox.command(&format!("judge {arguments}")).stdout(writer).spawn().unwrap();
        assert_eq!(Said::wait(child).exits(status).stderr, "");
    }
    if cfg!(target_os = "linux") {
        sandbox.run("sh -c 'judge -c cat >/dev/full'").exits(2).says("can't write to stdout");
    }
}

#[test]
fn fail_fast_skips_the_rest() {
    let sandbox = echo_suite();
    sandbox.case("2", "a", "b").case("3", "a", "a");
    for jobs in [1, 8] {
        assert_eq!(sandbox.verdicts(&format!("-c cat --fail-fast -j {jobs}")), "1:AC 2:WA 3:SKIP");
    }
    sandbox.judge("-c cat --fail-fast -j 1").exits(1).says("\n1 passed, 1 failed, 1 skipped\n");
}
