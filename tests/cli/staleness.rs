//! No result stands for other code, or for another run, than its own.

use std::time::Duration;

use rustix::process::Signal;

use crate::sandbox::{Said, Sandbox, needs, signal, wait_until};

#[test]
#[ignore = "slow"]
fn shards_merge_only_if_no_file_of_the_solution_changed_between_them() {
    needs!("python3 node gcc javac make perl");
    let python = [("p/a.py", "from util import m\nprint(m.N)"), ("p/util/m.py", "N = 7")];
    let c = [
        ("a.c", "#include <stdio.h>\n#include \"d/n.h\"\nint main() { printf(\"%d\", N); }"),
        ("d/n.h", "#define N 7"),
    ];
    let java = "class Main { public static void main(String[] a) { System.out.println(M.N); } }";
    for (solution, files) in [
        ("-s p/a.py", python),
        ("-s p", python),
        ("-c 'python3 p/a.py'", python),
        ("-c 'sh -c \"python3 p/a.py\"'", python),
        ("-c 'python3 -m a'", [("a.py", "import m\nprint(m.N)"), ("m.py", "N = 7")]),
        (
            "-s a.js",
            [("a.js", "console.log(require('./lib/n'))"), ("lib/n/index.js", "module.exports = 7")],
        ),
        ("-s a.c", c),
        (
            "-c 'sh p/run.sh'",
            [("p/run.sh", "exec python3 \"$(dirname \"$0\")/n.py\""), ("p/n.py", "print(7)")],
        ),
        ("-c 'perl s.pl'", [("s.pl", "require './u.pl';"), ("u.pl", "print 7;")]),
        ("-s Main.java", [("Main.java", java), ("M.java", "class M { static int N = 7; }")]),
        ("-c 'make -s'", [("Makefile", "all:\n\t@sh n.sh"), ("n.sh", "echo 7")]),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .case("1", "", "7")
            .case("2", "", "7")
            .write(files[0].0, files[0].1)
            .write(files[1].0, files[1].1);
        let shard =
            |k: u32| sandbox.judge(&format!("{solution} --shard {k}/2 --report {k}.json")).exits(0);
        shard(1);
        sandbox.write("unrelated.py", "").write("notes.txt", "");
        if solution.contains("make") {
            sandbox.run("rm unrelated.py");
        }
        shard(2);
        sandbox.judge("merge 1.json 2.json").exits(0);
        sandbox.write(files[1].0, format!("{}\n\n", files[1].1));
        shard(2);
        sandbox.judge("merge 1.json 2.json").exits(2).says("not a shard of the same run");
    }
}

#[test]
fn a_green_report_does_not_outlive_a_run_that_never_finished() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a");
    let is_green = || sandbox.read("r.xml").contains("failures=\"0\" errors=\"0\"");
    let make_green =
        || assert!(sandbox.judge("-c cat --report r.xml").status == Some(0) && is_green());
    for line in [
        "-c cat --report r.xml --nonsense",
        "-t soon --report=r.xml",
        "verify --report r.xml --report r.html",
    ] {
        make_green();
        sandbox.judge(line).exits(2);
        assert!(!is_green(), "{line}");
    }
    make_green();
    sandbox.judge("--report r.xml --help").exits(0);
    assert!(is_green());
    let child = sandbox
        .command("judge -t 20 -c 'sh -c \"touch started; exec sleep 15\"' --report r.xml")
        .spawn()
        .unwrap();
    wait_until("the solution runs", || sandbox.path("started").exists());
    signal(&child, Signal::KILL);
    Said::wait(child);
    assert!(!is_green() && sandbox.read("r.xml").contains("was killed"));

    sandbox
        .write("notes.md", "mine")
        .judge("--report notes.md --nonsense")
        .exits(2)
        .says("--nonsense");
    assert_eq!(sandbox.read("notes.md"), "mine");
    sandbox.judge("-c cat --report r.json").exits(0);
    sandbox.judge("merge r.json --report r.json --nonsense").exits(2).says("--nonsense");
    sandbox.judge("merge r.json --report r.json").exits(0).says("1 passed");
}

#[test]
#[ignore = "slow"]
fn watch_runs_once_for_each_edit_whatever_the_solution_writes() {
    needs!("python3");
    for solution in ["-s a.py", "-c 'python3 a.py'"] {
        let sandbox = Sandbox::new();
        let source = "import os\nfrom util.m import N\nfor name in ['cases/debug.out', 'cases/trace.in']:\n    open(name, 'w').write('x')\nprint(N)";
        sandbox.case("1", "", "1").write("a.py", source).write("util/m.py", "N = 1");
        let log = std::fs::File::create(sandbox.path("../log")).unwrap();
        let mut command = sandbox.command(&format!("judge --watch {solution}"));
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        for (runs, row) in [(1, "AC  1"), (2, "WA  1")] {
            wait_until("it has run", || sandbox.read("../log").matches("watching").count() == runs);
            std::thread::sleep(Duration::from_millis(500));
            let log = sandbox.read("../log");
            assert!(log.contains(row) && log.matches("grading again").count() == runs - 1, "{log}");
            sandbox.write("util/m.py", "N = 22");
        }
        signal(&child, Signal::INT);
        Said::wait(child).exits(130);
    }
}

#[test]
#[ignore = "slow"]
fn explain_runs_only_for_what_is_shown_or_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "explain = ['sh', '-c', 'printf x >>count; echo because']");
    for i in 0..60 {
        sandbox.case(&i.to_string(), if i == 50 { "crash" } else { "" }, "a");
    }
    let runs = |flags: &str| {
        let said = sandbox
            .write("count", "")
            .judge(&format!("-j 1 -c 'sh -c \"! grep -q crash\"' {flags}"))
            .exits(1);
        (sandbox.read("count").len(), said.stdout.matches("because").count())
    };
    assert_eq!(
        [runs("-q"), runs(""), runs("-v"), runs("-q --report r.json")],
        [(0, 0), (6, 5), (60, 60), (60, 0)]
    );
}

#[test]
fn a_program_named_twice_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").script("b", "#!/bin/sh\ncat");
    sandbox
        .judge("-s a -s b")
        .exits(0)
        .says("warning: -s is given more than once: b is used, and a is ignored");
    sandbox.judge("-c false -c cat").exits(0).says("false is ignored");
    sandbox.judge("-s b -s b").exits(0).never_says("warning");
}

#[test]
#[ignore = "slow"]
fn a_file_that_a_header_has_the_assembler_read_is_never_stale() {
    needs!("gcc");
    let sandbox = Sandbox::new();
    let header = format!(
        "asm(\".data\\nbyte: .incbin \\\"{}\\\"\\n.text\");",
        sandbox.path("digit").display()
    );
    sandbox.case("1", "", "1").write("digit", "1").write("data.h", header);
    sandbox.write(
        "a.c",
        "#include \"data.h\"\nextern char byte;\nint main() { __builtin_printf(\"%c\", byte); }",
    );
    sandbox.judge("-s a.c").exits(0);
    sandbox.write("digit", "2").judge("-s a.c").exits(1);
}
