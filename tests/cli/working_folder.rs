//! Where programs run, and which files they find there.

use crate::sandbox::{Said, Sandbox, needs, signal, wait_until};

fn script(sandbox: &Sandbox, name: &str, body: &str) {
    sandbox.script(name, &format!("#!/bin/sh\n{body}\n"));
}

fn echoes(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for i in 1..=count {
        sandbox.case(&i.to_string(), format!("{i}\n"), format!("{i}\n"));
    }
    sandbox
}

#[test]
#[ignore = "slow"]
fn reopening_stdout_on_the_expected_file_changes_nothing_and_gets_a_hint() {
    needs!("gcc");
    for (input, expected) in [("input.txt", "output.txt"), ("sum.in", "sum.out")] {
        let sandbox = Sandbox::new();
        sandbox.write(input, "1 2\n").write(expected, "3\n");
        let source = format!(
            "#include <stdio.h>\nint main() {{ freopen({expected:?}, \"w\", stdout); puts(\"4\"); }}"
        );
        sandbox.write("a.c", source).run("gcc -o built a.c").exits(0);
        for solution in ["-s a.c", "-s a.c", "-s built"] {
            let said = sandbox.judge(&format!(". {solution}")).exits(1).says("WA");
            said.says(&format!("--output-file {expected}"));
            assert_eq!(sandbox.read(expected), "3\n", "{solution}");
        }
        sandbox.judge(". -c ./built").exits(2).says("--output-file");
        assert_eq!(sandbox.read(expected), "3\n");
        assert_eq!(sandbox.list("").len(), 4);
        sandbox.assert_tidy();
    }
}

#[test]
fn no_plain_name_leads_to_a_case_file() {
    let sandbox = echoes(1);
    sandbox.link("linked.txt", "cases/1.out").run("ln cases/1.in twin.txt").exits(0);
    sandbox
        .write("other.in", "a")
        .write("other.out", "b")
        .write("own.in", "1")
        .write("own.out", "1");
    script(&sandbox, "solve", "cat; for f in linked.txt twin.txt; do echo x >$f; done");
    script(&sandbox, "spoil", "cat; rm -f other.in; echo x >other.out");
    for (flag, status) in [("-s ", 0), ("-c ./", 2)] {
        sandbox.judge(&format!("cases {flag}solve")).exits(status);
        sandbox.judge(&format!("own.in {flag}spoil")).exits(status);
    }
    let contents =
        ["cases/1.in", "cases/1.out", "other.in", "other.out"].map(|name| sandbox.read(name));
    assert_eq!(contents, ["1\n", "1\n", "a", "b"]);
}

const SCRATCH: &str = "[ -e tmp.txt -o -e made ] && exit 1; [ $(cat notes.txt data/notes.txt) = ab ] || exit 2\n\
    mkdir made; touch made/file; chmod 0 made; echo more | tee -a notes.txt >>data/notes.txt\n\
    cat >tmp.txt; sleep 0.02; cat tmp.txt; rm -r data";

#[test]
#[ignore = "slow"]
fn every_run_finds_the_users_files_and_nothing_of_another_run() {
    let sandbox = echoes(20);
    sandbox.write("notes.txt", "a").write("data/notes.txt", "b");
    script(&sandbox, "solve", SCRATCH);
    let before = sandbox.list("");
    sandbox.judge("-s solve -j 2").exits(0);
    sandbox.write("judge.toml", "reference = 'solve'\ngenerator = ['echo']");
    sandbox.judge("stress -s solve -j 2 --runs 30").exits(0);
    sandbox.judge("bless --force").exits(0).says("0 rewritten");
    sandbox.run("rm judge.toml");
    assert_eq!(sandbox.list(""), before);
    assert_eq!(sandbox.read("notes.txt") + &sandbox.read("data/notes.txt"), "ab");
    sandbox.assert_tidy();
}

#[test]
#[ignore = "slow"]
fn warm_and_interactive_runs_have_folders_of_their_own_too() {
    needs!("python3");
    let sandbox = echoes(8);
    let source = "import os\nassert not os.path.exists('tmp.txt')\nopen('tmp.txt', 'w').write(input())\nprint(open('tmp.txt').read())";
    sandbox.write("a.py", source).write("judge.toml", "reference = ['cat']\ngenerator = ['echo']");
    sandbox.judge("stress -s a.py -j 2 --runs 50").exits(0);
    script(&sandbox, "talk", "cp $1 tmp.txt; cat tmp.txt; read said; [ $said = $(cat tmp.txt) ]");
    sandbox.judge("-s a.py --interactor talk -j 2").exits(0);
    script(&sandbox, "check", "cp $2 tmp.txt; sleep 0.02; cmp tmp.txt $3");
    sandbox.judge("-s a.py --checker check -j 2").exits(0);
    assert!(!sandbox.path("tmp.txt").exists());
}

#[test]
fn relative_names_still_lead_everywhere_but_to_cases() {
    let Some(sandbox) = Sandbox::outside_tmp() else { return };
    sandbox
        .case("1", "", "abcde")
        .write("above.txt", "a")
        .write("p/.hidden", "b")
        .write("p/x/y/z/deep", "c");
    sandbox.write("p/large.bin", vec![b'd'; 9 << 20]).write("p/many/299", "e");
    for i in 0..299 {
        sandbox.write(&format!("p/many/{i}"), "").write(&format!("p/file{i}"), "");
    }
    let body = "cat ../above.txt .hidden x/y/z/deep; head -c 1 large.bin; cat many/$((300 - 1))\n\
        echo lost >large.bin; ! [ -e ../cases/1.out ]";
    script(&sandbox, "p/solve", body);
    sandbox.run("sh -c 'cd p && judge ../cases -s solve'").exits(0);
    assert_eq!(sandbox.read("p/large.bin").len(), 9 << 20);
    script(&sandbox, "cheat", "cat cases/1.out");
    assert_eq!(sandbox.verdicts("cases -s cheat"), "1:RE");
}

#[test]
fn a_command_runs_in_its_real_folder_and_may_leave_files() {
    needs!("make");
    let sandbox = echoes(2);
    sandbox.write("Makefile", "run:\n\t@pwd -P >>log; cat");
    sandbox.judge("-c 'make -s run'").exits(0);
    let real = sandbox.path("").canonicalize().unwrap();
    assert_eq!(sandbox.read("log"), format!("{0}\n{0}\n", real.display()));
}

#[test]
fn a_command_among_case_files_reads_them_and_leaves_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.in", "3").write("sum.out", "3").write("log", "old ").write("kept/old", "");
    let body = "cat sum.in; echo new >>log; mkdir -p made; echo a >made/file; touch kept/new; echo b >../beside";
    script(&sandbox, "solve", body);
    sandbox.judge(". -c ./solve").exits(0);
    let contents = ["log", "made/file", "../beside", "sum.out"].map(|name| sandbox.read(name));
    assert_eq!(contents, ["old new\n", "a\n", "b\n", "3"]);
    assert_eq!(sandbox.list("kept"), ["new", "old"]);
    sandbox.assert_tidy();
}

#[test]
#[ignore = "slow"]
fn a_case_file_that_changes_in_any_other_way_is_put_back_and_exits_2() {
    for (act, named) in [
        ("echo 7 >CASES/2.out", "cases/2.out"),
        ("cp -p CASES/1.in old; echo 9 >CASES/1.in; touch -r old CASES/1.in", "cases/1.in"),
        ("rm -f CASES/1.out", "cases/1.out"),
        ("echo 7 >CASES/2.ans", "cases/2.ans"),
    ] {
        for line in [
            "-s spoil --report r.json",
            "-c ./spoil",
            "stress -s spoil --runs 3 --save",
            "verify",
            "bless --force",
        ] {
            let sandbox = echoes(2);
            let act = act.replace("CASES", sandbox.path("cases").to_str().unwrap());
            script(&sandbox, "spoil", &format!("cat; {act}"));
            sandbox.write("judge.toml", "reference = 'spoil'\ngenerator = ['echo']");
            sandbox
                .judge(line)
                .exits(2)
                .says(&format!("{named}: this case file changed during the run"));
            let files =
                ["1.in", "1.out", "2.out"].map(|name| sandbox.read(&format!("cases/{name}")));
            assert_eq!(files, ["1\n", "1\n", "2\n"], "{line}: {act}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn named_files_take_the_place_of_stdin_and_stdout() {
    let flags = "--input-file sum.in --output-file sum.out";
    let sandbox = echoes(12);
    sandbox.write("sum.out", "1\n").write("sum.in", "mine");
    for (body, verdict) in [
        ("echo noise; sleep 0.02; cp sum.in sum.out", "AC"),
        ("cat >sum.out", "WA"),
        ("cat sum.in", "WA"),
        ("cp sum.in sum.out; exit 1", "RE"),
        ("head -c 2000000 /dev/zero >sum.out; sleep 15", "OLE"),
    ] {
        script(&sandbox, "solve", body);
        for solution in ["-s solve", "-c ./solve"] {
            let verdicts = sandbox.verdicts(&format!("{solution} {flags} -j 2 --output-limit 1"));
            assert_eq!(verdicts.matches(verdict).count(), 12, "{solution}: {body}: {verdicts}");
        }
    }
    assert_eq!(sandbox.read("sum.in") + &sandbox.read("sum.out"), "mine1\n");
    sandbox
        .judge(&format!("-c true {flags}"))
        .says("it wrote no file named sum.out")
        .says(&format!("-c true {flags}"));
    sandbox.judge("-c 'cat sum.in' --input-file sum.in").exits(0);
    sandbox.judge("-c 'cp /dev/stdin answer' --output-file answer").exits(0);
    for (bad, cause) in [
        ("--output-file ../x", "without a folder"),
        ("--input-file a --output-file a", "the same name"),
        ("--input-file a --interactor solve", "talks to an interactor"),
    ] {
        sandbox.judge(&format!("-c cat {bad}")).exits(2).says(cause);
    }
    sandbox.assert_tidy();
}

#[test]
fn a_reference_may_use_the_named_files_or_the_streams() {
    let sandbox = Sandbox::new();
    script(&sandbox, "files", "cp in.txt out.txt");
    script(&sandbox, "streams", "cat");
    sandbox.write(
        "judge.toml",
        "input_file = 'in.txt'\noutput_file = 'out.txt'\ngenerator = ['echo']",
    );
    for reference in ["files", "streams"] {
        sandbox.feed(&format!("judge add {reference} --reference {reference}"), "5\n").exits(0);
        assert_eq!(sandbox.read(&format!("cases/{reference}.out")), "5\n");
        sandbox.judge(&format!("stress -s files --reference {reference} --runs 9")).exits(0);
    }
    sandbox.judge("stress -s streams --reference files --runs 9").exits(1);

    script(&sandbox, "silent", "cat >out.txt");
    sandbox.write("judge.toml", "generator = ['echo']").run("rm -r cases");
    sandbox
        .judge("stress -s silent --reference silent --runs 9")
        .exits(2)
        .says("--output-file out.txt");
}

#[test]
fn a_missing_input_file_gets_a_hint() {
    needs!("python3");
    let sandbox = echoes(1);
    sandbox
        .write("a.py", "print(open('sum.in').read())")
        .judge("-s a.py")
        .exits(1)
        .says("--input-file sum.in");
    sandbox.write("a.py", "pass").judge("-s a.py").exits(1).never_says("-file");
}

#[test]
fn a_packages_programs_run_among_their_own_files_alone() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let alone = "import os, sys\nassert not os.path.exists('problem.yaml') and not os.path.exists('left')\nopen('left', 'w')\n";
    sandbox.write("p/problem.yaml", "validation: custom").write("p/.timelimit", "5");
    for case in ["1", "2", "3"] {
        sandbox
            .write(&format!("p/data/secret/{case}.in"), case)
            .write(&format!("p/data/secret/{case}.ans"), "42");
    }
    for (folder, body) in [
        ("submissions/accepted/table", "print(open('data/number.txt').read())"),
        ("input_validators/valid", "sys.exit(int(open('data/number.txt').read()))"),
        (
            "output_validators/check",
            "sys.exit(42 if input() == open('data/number.txt').read() else 43)",
        ),
    ] {
        sandbox.write(&format!("p/{folder}/main.py"), format!("{alone}{body}"));
        sandbox.write(&format!("p/{folder}/data/number.txt"), "42");
    }
    sandbox.write(
        "p/submissions/accepted/one.py",
        format!("{alone}assert os.listdir().count('table') == 0\nprint(42)"),
    );
    sandbox.write(
        "p/input_validators/scripts/run",
        "#!/bin/sh\n[ -e left ] && exit 1; touch left; exit $(cat code)",
    );
    sandbox.write("p/input_validators/scripts/build", "#!/bin/sh\necho 42 >code");
    let before = sandbox.list("p");
    sandbox.judge("verify p").exits(0).says("3 passed, 0 failed");
    assert_eq!(sandbox.list("p"), before);
}

#[test]
fn a_killed_judge_leaves_no_private_folder() {
    let sandbox = echoes(1);
    script(&sandbox, "solve", &format!("touch file {:?}; exec sleep 15", sandbox.path("started")));
    let child = sandbox.command("judge -s solve -t 30").spawn().unwrap();
    wait_until("the solution runs", || sandbox.path("started").exists());
    signal(&child, rustix::process::Signal::KILL);
    Said::wait(child);
    wait_until("the helper has cleaned up", || sandbox.processes().is_empty());
    sandbox.assert_tidy();
}
