//! Polygon packages, and packages in zip files.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::sandbox::{Sandbox, needs};

const TESTS: &str = r#"<test method="manual" group="0" points="0"/><test method="generated" cmd="gen 3" group="1" points="40"/>
    <test method="generated" cmd="gen 8" group="2" points="20"/><test method="generated" cmd="gen 9" group="2" points="40"/>"#;

/// Only its first input is there. The answer is twice the input.
fn doubling() -> Sandbox {
    let sandbox = Sandbox::new();
    let source = |path: &str| format!(r#"<source path="{path}" type="python.3"/>"#);
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?><problem><judging input-file="" output-file=""><testset name="tests">
        <time-limit>3000</time-limit><memory-limit>268435456</memory-limit><test-count>4</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{TESTS}</tests><groups><group name="1" points="40" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups>
        </testset></judging><files><executables><executable>{}</executable></executables></files>
        <assets><checker>{}</checker><validators><validator>{}</validator></validators><solutions>
        <solution tag="wrong-answer">{}<extra-tags><extra-tag group="1" tag="accepted"/></extra-tags></solution>
        <solution tag="main">{}</solution><solution tag="do-not-run">{}</solution></solutions></assets></problem>"#,
        source("files/gen.py"),
        source("files/check.py"),
        source("files/val.py"),
        source("solutions/most.py"),
        source("solutions/main.py"),
        source("solutions/never.py"),
    );
    sandbox.write("p/problem.xml", xml).write("p/tests/01", "1\r\n");
    sandbox
        .write("p/statements/english/example.01", "1")
        .write("p/statements/english/example.01.a", "no");
    for (name, code) in [
        ("files/gen", "print(sys.argv[1])"),
        (
            "files/check",
            "sys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())",
        ),
        (
            "files/val",
            "sys.exit(sys.argv[1:4] != ['--testset', 'tests', '--group'] or int(input()) > [1, 5, 9][int(sys.argv[4])])",
        ),
        ("solutions/main", "print(2 * int(input()))"),
        ("solutions/most", "print(2 * min(8, int(input())))"),
    ] {
        sandbox.write(&format!("p/{name}.py"), format!("import sys\n{code}\n"));
    }
    sandbox
}

fn change(sandbox: &Sandbox, old: &str, new: &str) {
    let xml = sandbox.read("p/problem.xml");
    assert!(xml.contains(old), "{old}");
    sandbox.write("p/problem.xml", xml.replace(old, new));
}

/// An entry whose content starts with `->` is a link.
fn zip(sandbox: &Sandbox, name: &str, entries: &[(String, String)]) {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, content) in entries {
        match content.strip_prefix("->") {
            Some(target) => {
                archive.add_symlink(path, target, SimpleFileOptions::default()).unwrap()
            }
            None => {
                archive.start_file(path, SimpleFileOptions::default()).unwrap();
                archive.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    sandbox.write(name, archive.finish().unwrap().into_inner());
}

#[test]
#[ignore = "slow"]
fn its_tests_are_made_in_a_copy_and_its_tags_groups_and_points_hold() {
    needs!("python3");
    let sandbox = doubling();
    let before = sandbox.list("p");
    let said = sandbox
        .judge("verify p")
        .exits(0)
        .says("they are made in a copy")
        .says("not run: solutions/never.py");
    said.says("solutions/most.py   WA      AC  AC:40 WA:20  60 of 100\n");
    assert_eq!(sandbox.list("p"), before);
    assert_eq!(
        sandbox.verdicts("p -c 'echo 16'"),
        "tests/01:WA tests/02:WA tests/03:AC tests/04:WA"
    );
    sandbox
        .judge("p -c 'echo 16'")
        .says("3 s, 256 MiB")
        .says("2 scores 0, since it requires 1")
        .never_says("copy");
    assert_eq!(sandbox.verdicts("p/tests/01 -c 'echo 2'"), "tests/01:AC");

    sandbox.write("p/solutions/most.py", "print(2)");
    sandbox.judge("verify p").exits(1).says("wanted AC in 1, but it gets WA on tests/02");
    change(&sandbox, "gen 3", "gen 6");
    sandbox.judge("verify p").exits(1).says("tests/02: the validator rejects this input");
}

#[test]
#[ignore = "slow"]
fn an_interactors_output_and_a_checkers_percentage_count() {
    needs!("python3");
    let sandbox = doubling();
    change(
        &sandbox,
        "<checker>",
        r#"<interactor><source path="files/talk.py"/></interactor><checker>"#,
    );
    change(&sandbox, "<judging ", r#"<judging treat-points-from-checker-as-percent="true" "#);
    sandbox.write("p/files/talk.py", "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())");
    let checker = "import sys\nprint('points', 100 if open(sys.argv[2]).read() == open(sys.argv[3]).read() else 50, file=sys.stderr)\nsys.exit(7)";
    sandbox
        .write("p/files/check.py", checker)
        .judge("verify p")
        .exits(0)
        .says("WA:40  80 of 100\n");
}

#[test]
fn what_cant_be_judged_is_refused_by_name() {
    let grader = r#"<files><resources><file path="g.cpp"><assets><asset name="solution"/></assets></file></resources>"#;
    for (old, new, cause) in [
        ("<judging ", r#"<judging run-count="2" "#, "multi-pass problems aren't supported"),
        ("<files>", grader, "custom graders aren't supported"),
        (r#"cmd="gen 3""#, r#"cmd="gen" from-file="2""#, "several tests at once"),
        (r#"cmd="gen 3""#, "", "lacks tests/02, and no generator makes it"),
        ("gen 3", "other 3", "no source of its generator `other`"),
        ("files/check.py", "../check.py", "line 8: the path `../check.py` leads outside"),
        (">3000<", ">soon<", "<time-limit> is no number"),
        (">4<", ">5<", "<test-count> is 5, but it lists 4"),
        (r#"dependency group="1""#, r#"dependency group="7""#, "depends on `7`"),
        ("</problem>", "", "problem.xml: not XML"),
    ] {
        let sandbox = doubling();
        change(&sandbox, old, new);
        sandbox.judge("p -c cat").exits(2).says(cause);
    }
    doubling().write("p/problem.xml", "").judge("p -c cat").exits(2).says("problem.xml: not XML");
}

#[test]
#[ignore = "slow"]
fn a_package_may_be_a_zip_file_that_stays_inside_its_folder() {
    needs!("python3");
    let sandbox = doubling();
    let entries = |top: &str| -> Vec<(String, String)> {
        sandbox
            .list("p")
            .iter()
            .map(|name| (format!("{top}{name}"), sandbox.read(&format!("p/{name}"))))
            .collect()
    };
    zip(&sandbox, "set/a$linux.zip", &entries(""));
    zip(&sandbox, "set/b.zip", &entries("b/"));
    sandbox.judge("set/b.zip -s p/solutions/most.py").exits(1).says("score 60 of 100");
    sandbox.judge("verify set").exits(0).says("6 passed");

    let owned = |entries: &[(&str, &str)]| {
        Vec::from_iter(entries.iter().map(|(a, b)| (a.to_string(), b.to_string())))
    };
    let icpc = [("problem.yaml", ""), ("data/secret/1.in", "7"), ("data/secret/1.ans", "->1.in")];
    zip(&sandbox, "c.kpp", &owned(&icpc));
    assert_eq!(sandbox.verdicts("c.kpp -t 1 -c cat"), "secret/1:AC");
    for astray in [("../../out", "x"), ("data/up", "->../../out")] {
        zip(&sandbox, "bad.zip", &owned(&[&icpc[..], &[astray]].concat()));
        sandbox
            .judge("bad.zip -c cat")
            .exits(2)
            .says("bad.zip: can't unpack it")
            .says("leads outside it");
    }
    assert!(
        sandbox
            .list("../cache")
            .iter()
            .all(|name| !name.ends_with("/out") && !name.ends_with("/up"))
    );
    zip(&sandbox, "none.zip", &owned(&[("1.in", "")]));
    sandbox.judge("none.zip -c cat").exits(2).says("it holds no problem.yaml");
    sandbox
        .write("cut.zip", "PK")
        .judge("verify cut.zip")
        .exits(2)
        .says("cut.zip: can't unpack it");
}

#[test]
fn a_checker_is_told_the_group_of_its_test() {
    needs!("python3");
    let sandbox = doubling();
    let check = "import sys\nsys.exit(sys.argv[-2:] == ['--group', '2'] and open(sys.argv[2]).read() == 'x\\n')";
    sandbox
        .write("p/files/check.py", check)
        .judge("p -c 'echo x'")
        .exits(1)
        .says("score 40 of 100");
}
