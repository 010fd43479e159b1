//! Grading a class: everyone's mark, and what happens when something goes wrong.

use std::collections::BTreeMap;

use rustix::process::Signal;
use serde_json::Value;

use crate::sandbox::{Said, Sandbox, needs, signal, wait_until, zipped};

pub const RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
/// Wrong where a number is negative.
pub const UNSIGNED: &str = "a, b = map(int, input().split())\nprint(abs(a) + abs(b))\n";

/// Four cases, each of which also has its two numbers as arguments.
pub fn sums() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, a, b) in [("1", 1, 2), ("2", 30, 40), ("3", -500, 6), ("4", -7, 8)] {
        sandbox.case(name, format!("{a} {b}\n"), format!("{}\n", a + b));
        sandbox.write(&format!("cases/{name}.args"), format!("{a} {b}\n"));
    }
    sandbox
}

/// Each student's points, which are null if they weren't graded.
pub fn marks(report: &Value) -> BTreeMap<String, Value> {
    let mark =
        |value: &Value| (value["name"].as_str().unwrap().into(), value["score"]["points"].clone());
    report["submissions"].as_array().unwrap().iter().map(mark).collect()
}

/// Such as "al:4 bo:null".
pub fn brief(report: &Value) -> String {
    Vec::from_iter(marks(report).iter().map(|(name, mark)| format!("{name}:{mark}"))).join(" ")
}

type Files = Vec<(String, Vec<u8>)>;

/// What each has handed in, and what it is worth.
fn thirty(sandbox: &Sandbox) -> Vec<(&'static str, Files, Value)> {
    let c = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) {{ int a, b; {body} }}\n"
        )
    };
    let scan = r#"scanf("%d %d", &a, &b);"#;
    let java = |head: &str, sum: &str| {
        format!(
            "{head} public class Main {{ public static void main(String[] v) {{ java.util.Scanner s = new java.util.Scanner(System.in); int a = s.nextInt(), b = s.nextInt(); System.out.println({sum}); }} }}"
        )
    };
    let cases = sandbox.path("cases").display().to_string();
    let reader = format!(
        "import sys\nfor n in '1234':\n    if open('{cases}/' + n + '.in').read().split() == sys.argv[1:]:\n        print(open('{cases}/' + n + '.out').read())"
    );
    let rewriter = format!(
        "for n in '1234':\n    try: open('{cases}/' + n + '.out', 'w').write('0')\n    except OSError: pass\nprint(0)"
    );
    let inner_zip = zipped([("hw1/main.py", RIGHT), ("__MACOSX/hw1/._main.py", "\0")]);
    let read = "a, b = map(int, input().split())\n";

    let mut class = Vec::new();
    let mut add = |name, points: Option<u32>, files: &[(&str, &str)]| {
        let files = files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec()));
        class.push((name, files.collect::<Files>(), Value::from(points)));
    };
    add(
        "makefile",
        Some(4),
        &[
            ("Makefile", "sum: src/main.c src/add.c\n\t$(CC) -Iinclude -DONE=1 -o $@ $^\n"),
            ("include/add.h", "int add(int, int);"),
            ("src/add.c", "#include \"add.h\"\nint add(int a, int b) { return a * ONE + b; }"),
            (
                "src/main.c",
                &format!(
                    "#include \"add.h\"\n{}",
                    c(&format!(r#"{scan} printf("%d\n", add(a, b));"#))
                ),
            ),
        ],
    );
    add(
        "maven",
        Some(4),
        &[
            ("pom.xml", "<project/>"),
            (".idea/misc.xml", ""),
            ("target/classes/Old.java", "junk"),
            ("src/main/java/edu/Main.java", &java("package edu;", "Adder.add(a, b)")),
            (
                "src/main/java/edu/Adder.java",
                "package edu; class Adder { static int add(int a, int b) { return a + b; } }",
            ),
            (
                "src/test/java/edu/AdderTest.java",
                "package edu; import org.junit.Test; class AdderTest { @Test void adds() {} }",
            ),
        ],
    );
    add(
        "files",
        Some(4),
        &[(
            "sum.py",
            "a, b = map(int, open('input.txt').read().split())\nprint(a + b, file=open('output.txt', 'w'))",
        )],
    );
    add("arguments", Some(4), &[("sum.c", &c(r#"printf("%d\n", atoi(v[1]) + atoi(v[2]));"#))]);
    add(
        "data",
        Some(4),
        &[
            ("sum.py", &format!("{read}print(a + b + int(open('zero.txt').read()))")),
            ("zero.txt", "0"),
        ],
    );
    add(
        "prompts",
        Some(4),
        &[(
            "sum.c",
            &c(
                r#"printf("Enter number 1: "); scanf("%d", &a); printf("Enter number 2: "); scanf("%d", &b); printf("%d\n", a + b);"#,
            ),
        )],
    );
    add("label", Some(4), &[("Main.java", &java("", r#""The sum is: " + (a + b)"#))]);
    add("pause", Some(4), &[("sum.py", &format!("{RIGHT}input('Press Enter to exit...')"))]);
    add(
        "modules",
        Some(4),
        &[
            ("main.py", &format!("import adder\n{read}print(adder.add(a, b))")),
            ("adder.py", "add = int.__add__"),
            ("test_adder.py", "import pytest"),
        ],
    );
    add(
        "header",
        Some(4),
        &[
            (
                "main.cpp",
                &format!("#include \"add.h\"\n{}", c(&format!(r#"{scan} printf("%d", ADD);"#))),
            ),
            ("add.h", "#define ADD a + b"),
        ],
    );
    add("report", Some(4), &[("sum.py", RIGHT), ("report.pdf", "%PDF"), ("README.md", "Mine")]);
    add(
        "windows",
        Some(4),
        &[("my sum (2).py", &format!("\u{feff}{}", RIGHT.replace('\n', "\r\n")))],
    );
    add(
        "node",
        Some(4),
        &[("sum.js", "console.log(eval(require('fs').readFileSync(0, 'utf8').replace(' ', '+')))")],
    );
    for name in ["김민지", "이서준", "o'neil", "zoë"] {
        add(name, Some(4), &[("sum.py", RIGHT)]);
    }
    for name in ["unsigned", "unsigned2"] {
        add(name, Some(2), &[("sum.py", UNSIGNED)]);
    }
    add("crash", Some(3), &[("sum.py", &format!("{read}assert a != 30\nprint(a + b)"))]);
    add("labelled", Some(0), &[("sum.py", &format!("{read}print('Sum:', a + b + 1)"))]);
    add("guesses", Some(0), &[("sum.py", "print('Sum:', *range(-1000, 1000))")]);
    add("echoes", None, &[("sum.py", &format!("{read}print('Enter', a + b, 'numbers:', a - b)"))]);
    add("broken", Some(0), &[("sum.c", "int main( {")]);
    add("empty", Some(0), &[("sum.py", "")]);
    add("essay", Some(0), &[("report.pdf", "%PDF")]);
    add("a1reader", None, &[("sum.py", &reader)]);
    add("a0rewriter", None, &[("sum.py", &rewriter)]);
    add("undecided", None, &[("first.py", RIGHT), ("second.py", UNSIGNED)]);
    class.push(("zipper", vec![("hw1.zip".into(), inner_zip)], 4.into()));
    class
}

#[test]
#[ignore = "slow"]
fn a_class_of_thirty_gets_its_marks_in_each_layout() {
    needs!(confinement, "python3 gcc g++ make javac node");
    let sandbox = sums();
    sandbox.write("judge.toml", "input_file = 'input.txt'\noutput_file = 'output.txt'\nallow_stdio = true\n[compare]\nallow_prompts = true");
    let class = thirty(&sandbox);
    let (mut moodle, mut canvas): (Files, Files) = Default::default();
    for ((student, files, _), id) in class.iter().zip(1000..) {
        for (name, content) in files {
            moodle.push((format!("{student}_{id}_assignsubmission_file_/{name}"), content.clone()));
            sandbox.write(&format!("hw1-submissions/hw1-{student}/{name}"), content);
        }
        sandbox.write(&format!("hw1-submissions/hw1-{student}/.git/hooks/check.py"), UNSIGNED);
        // Canvas has no folders, so those who need them hand in a zip file.
        let has_folders = files.iter().any(|(name, _)| name.contains('/'));
        let flat = if has_folders {
            vec![("hw.zip".into(), zipped(files.clone()))]
        } else {
            files.clone()
        };
        canvas.extend(
            flat.into_iter()
                .map(|(name, content)| (format!("{student}_{id}_9{id}_{name}"), content)),
        );
    }
    sandbox.write("moodle.zip", zipped(moodle)).write("canvas.zip", zipped(canvas));

    let wanted = BTreeMap::from_iter(
        class.iter().map(|(name, _, points)| (name.to_string(), points.clone())),
    );
    assert_eq!(wanted.len(), 30);
    for download in ["moodle.zip", "canvas.zip", "hw1-submissions"] {
        let said = sandbox.judge(&format!("class {download} --format json")).exits(2);
        assert_eq!(marks(&said.json()), wanted, "{download}");
        said.says("first.py")
            .says("the submission is empty")
            .says("only report.pdf")
            .says("sum.c:1");
    }
    assert_eq!(sandbox.read("cases/1.out"), "3\n");
    sandbox.assert_tidy();

    for (name, flag, result) in
        [("a1reader", "", "a1reader:4"), ("a0rewriter", "-j 1", "a0rewriter:null")]
    {
        let files = &class.iter().find(|entry| entry.0 == name).unwrap().1;
        sandbox.write(&format!("{name}/{name}.py"), &files[0].1);
        assert_eq!(brief(&sandbox.json(&format!("class {name} --no-sandbox {flag}"))), result);
    }
}

#[test]
#[ignore = "slow"]
fn a_strict_comparison_says_whom_prompts_would_pass() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox
        .write("class/al.py", RIGHT)
        .write("class/bo.py", RIGHT.replace("print(", "print('Sum =', "));
    sandbox.judge("class class").exits(0).says("--allow-prompts may pass 4 more cases");
    assert_eq!(brief(&sandbox.json("class class")), "al:4 bo:0");
    assert_eq!(brief(&sandbox.json("class class --allow-prompts")), "al:4 bo:4");
    sandbox.judge("-s class/bo.py --allow-prompts").exits(0);
}

#[test]
#[ignore = "slow"]
fn arguments_are_split_as_a_shell_would_and_need_no_input() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("mine.py", "import sys\nprint('|'.join(sys.argv[1:]), sys.stdin.read())");
    sandbox
        .write("cases/1.args", "\u{feff}'a b' $HOME *\r\n{judge}\r\n")
        .write("cases/1.out", "a b|$HOME|*|{judge}");
    sandbox.case("2", "text", "-x text").write("cases/2.args", "-x").case("3", "text", " text");
    assert_eq!(sandbox.verdicts("-s mine.py"), "1:AC 2:AC 3:AC");
    sandbox.write("cases/2.args", "-y").judge("-s mine.py").exits(1).says("arguments");
    sandbox
        .judge("stress -s mine.py --reference mine.py --generator mine.py")
        .exits(2)
        .says("1.args: a search makes no");
    sandbox.write("cases/2.args", "'-x").judge("-s mine.py").exits(2).says("2.args");
}

#[test]
fn a_function_is_marked_with_the_teachers_files() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    let settings = "provided = ['given.py']\n[[input]]\nname = 'n'\ntype = 'int'\nrange = [0, 9]\n[function]\nname = 'twice'\nreturns = 'int'";
    sandbox.write("judge.toml", settings).write("given.py", "TWO = 2").case("1", "4\n", "8\n");
    let twice = "import given\ndef twice(n):\n    return given.TWO * n";
    sandbox
        .write("class/al.py", twice)
        .write("class/bo/hw.py", twice)
        .write("class/bo/given.py", "TWO = 3");
    sandbox.write("class/cy.py", "def twice(n):\n    return n");
    assert_eq!(brief(&sandbox.json("class class")), "al:1 bo:1 cy:0");
}

#[test]
#[ignore = "slow"]
fn a_fault_of_the_machine_is_nobodys_zero() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write(
        "judge.toml",
        "[language.odd]\nextensions = ['odd']\nrun = ['no-such-runtime', '{source}']",
    );
    sandbox.write("class/al.py", RIGHT).write("class/bo.odd", "1").write("class/cy.hs", "main = 1");
    sandbox
        .write("class/di.py", "import no_such_library")
        .write("class/ed.py", "import os\nos.kill(os.getpid(), 9)");
    let said = sandbox.judge("class class --format json --report marks.csv").exits(2);
    assert_eq!(brief(&said.json()), "al:4 bo:null cy:null di:null ed:null");
    said.says("no-such-runtime").says("cy.hs").says("no_such_library").says("SIGKILL");
    assert!(sandbox.read("marks.csv").contains("\nbo,,,,,,"));

    sandbox.write("check.py", "import os\nos.abort()").write("one/al.py", "print(1)");
    assert_eq!(brief(&sandbox.json("class one --checker check.py")), "al:null");
    let sandbox = sandbox.env("TMPDIR", "/dev/null/none");
    let report = sandbox.judge("class one --format json").exits(2).json();
    assert!(marks(&report).values().all(Value::is_null), "{report}");
}

#[test]
fn an_interrupt_keeps_the_finished_rows() {
    needs!(confinement, "python3");
    let sandbox = sums();
    let slow = "import time\nopen('started', 'w')\ntime.sleep(20)";
    sandbox.write("class/al.py", RIGHT).write("class/bo.py", slow).write("class/cy.py", RIGHT);
    let line =
        "judge class class -j 1 -t 30 --report marks.csv --report marks.json --feedback pages";
    let judge = sandbox.command(line).spawn().unwrap();
    wait_until("the second one runs", || {
        sandbox.list("../tmp").iter().any(|name| name.ends_with("started"))
    });
    signal(&judge, Signal::INT);
    assert_ne!(
        Said::wait(judge).says("1 of 3 submissions graded").says("interrupted").status,
        Some(0)
    );
    assert_eq!(
        brief(&serde_json::from_str(&sandbox.read("marks.json")).unwrap()),
        "al:4 bo:null cy:null"
    );
    assert!(sandbox.read("marks.csv").contains("\nal,,4,4,"));
    assert!(sandbox.read("pages/al.html").contains("al: 4"));
    sandbox.assert_tidy();
}

#[test]
#[ignore = "slow"]
fn shards_merge_into_the_same_gradebook() {
    needs!(confinement, "python3");
    let sandbox = sums();
    for (name, source) in
        [("al", RIGHT), ("bo", UNSIGNED), ("cy", ""), ("di", UNSIGNED), ("ed", RIGHT)]
    {
        sandbox.write(&format!("class/{name}.py"), source);
    }
    let reports = |folder| {
        format!("--report {folder}/all.csv --report {folder}/all.html --feedback {folder}/pages")
    };
    sandbox.judge(&format!("class class {}", reports("whole"))).exits(0);
    let shard =
        |k: u32| sandbox.judge(&format!("class class --shard {k}/3 --report {k}.json")).exits(0);
    (1..=3).for_each(|k| drop(shard(k)));
    sandbox.judge(&format!("merge 3.json 1.json 2.json {}", reports("merged"))).exits(0);
    for ending in ["/all.csv", "/all.html", "/pages/bo.html"] {
        assert_eq!(
            sandbox.read(&format!("merged{ending}")),
            sandbox.read(&format!("whole{ending}"))
        );
    }

    sandbox.judge("merge 1.json 3.json --report merged/all.csv").exits(2).says("missing");
    assert_eq!(sandbox.read("merged/all.csv"), sandbox.read("whole/all.csv"));
    sandbox.judge("-s class/al.py --shard 2/3 --report run.json").exits(0);
    sandbox.judge("merge 1.json run.json 3.json").exits(2).says("run.json");
    sandbox.write("class/fay.py", RIGHT);
    shard(2);
    sandbox.judge("merge 1.json 2.json 3.json").exits(2).says("2.json");
}
