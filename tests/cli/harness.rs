//! Known failures, repeats, exclusions, and what a case may say besides its answer.

use crate::sandbox::{Sandbox, needs};

fn script<'a>(sandbox: &'a Sandbox, body: &str) -> &'a Sandbox {
    sandbox.script("a.sh", &format!("#!/bin/sh\n{body}\n"))
}

#[test]
fn a_known_failure_is_counted_apart_until_it_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "override = [{ filter = 'bug', known_failure = 'carry is lost' }]");
    sandbox.case("bug", "1", "2").case("fine", "1", "1");
    let said =
        sandbox.judge("-c cat --fail-fast --report r.xml --report r.json --report r.md").exits(0);
    said.says("1 passed, 0 failed, 1 known failure").says("carry is lost");
    assert!(
        sandbox.read("r.xml").contains("<skipped") && sandbox.read("r.md").starts_with("## ✅")
    );
    sandbox.judge("merge r.json").exits(0);
    sandbox
        .case("bug", "2", "2")
        .judge("-c cat --report r.xml")
        .exits(1)
        .says("it passes, but is a known failure");
    assert!(sandbox.read("r.xml").contains("<failure"));
    sandbox.run("rm cases/bug.out");
    sandbox.judge("-c cat").exits(2).says("no expected file");
}

#[test]
fn a_case_whose_verdict_varies_is_flaky_even_if_known_to_fail() {
    let sandbox = Sandbox::new();
    script(sandbox.case("1", "", "1"), "echo >>$WORK/runs; [ $(wc -l <$WORK/runs) = 3 ] || echo 1");
    sandbox.judge("-s a.sh --repeat 4").exits(1).says("flaky, with WA in 1 of 4 runs");
    sandbox.judge("-s a.sh --repeat 4").exits(0);
    sandbox
        .write("runs", "")
        .write("judge.toml", "override = [{ filter = '1', known_failure = 'x' }]");
    assert_eq!(
        sandbox.judge("-s a.sh --repeat 3 --format json").exits(1).json()["cases"][0]["flaky"],
        true
    );
}

#[test]
fn excluded_cases_are_left_out_but_never_all() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1", "1").case("large/1", "1", "2");
    for pattern in ["large", "'large/*'", "cases/large"] {
        assert_eq!(sandbox.verdicts(&format!("-c cat --exclude {pattern}")), "1:AC");
    }
    sandbox.judge("-c cat --exclude '*'").exits(2).says("every case is excluded");
    assert_eq!(
        sandbox.write("judge.toml", "solution = ['cat']\nexclude = 'large'").verdicts("."),
        "1:AC"
    );
}

#[test]
fn a_case_may_expect_an_exit_code_and_a_stderr() {
    let sandbox = Sandbox::new();
    script(&sandbox, "read code; echo \"bad $1\" >&2; exit ${code:-$1}");
    for (name, input, exit) in
        [("right", "3", "3\r\n"), ("other", "4", "3"), ("zero", "0", "3"), ("typo", "3", "three")]
    {
        sandbox.case(name, input, "").write(&format!("cases/{name}.exit"), exit);
    }
    sandbox
        .write("cases/said.args", "2")
        .write("cases/said.exit", "2")
        .write("cases/said.stderr", "\u{feff}bad 2\r\n");
    sandbox
        .case("unsaid", "0", "")
        .write("cases/unsaid.STDERR.txt", "good")
        .write("cases/lone.exit", "1");
    assert_eq!(
        sandbox.verdicts("-s a.sh"),
        "lone:JE other:RE right:AC said:AC typo:JE unsaid:WA zero:WA"
    );
    sandbox.judge("-s a.sh --filter unsaid").says("on stderr, line 1: expected good, got bad");
    sandbox.judge("-s a.sh --filter right -v").exits(0).says("stderr      bad");
}

#[test]
fn an_argument_may_name_a_file_of_its_case_but_never_the_answer() {
    let sandbox = Sandbox::new();
    script(&sandbox, "file=${1#--in=}; cat $file && echo spoilt >$file").write("data/x", "mine");
    let cases = [
        ("a", "input.txt"),
        ("b", "--in=b.data"),
        ("c", "data/x"),
        ("d", "cases/d/d.data"),
        ("e", "e.out"),
    ];
    for (name, argument) in cases {
        sandbox
            .write(&format!("cases/{name}/{name}.args"), argument)
            .write(&format!("cases/{name}/{name}.out"), name);
    }
    let files = [("a/input.txt", "a"), ("b/b.data", "b"), ("c/data/x", "c"), ("d/d.data", "d")];
    files.iter().for_each(|(path, content)| _ = sandbox.write(&format!("cases/{path}"), content));
    assert_eq!(sandbox.verdicts("-s a.sh"), "a/a:AC b/b:AC c/c:AC d/d:AC e/e:RE");
    sandbox.judge("-c ./a.sh --exclude d --exclude e").exits(0).never_says("warning");
    assert!(files.iter().all(|(path, content)| sandbox.read(&format!("cases/{path}")) == *content));
    assert_eq!(sandbox.read("data/x"), "mine");
}

#[test]
fn cases_with_other_arguments_are_no_duplicates() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "reference = ['echo']");
    for (name, word) in [("a", "1"), ("b", "2"), ("c", "1")] {
        sandbox
            .write(&format!("cases/{name}.args"), word)
            .write(&format!("cases/{name}.out"), word);
    }
    sandbox.judge("verify").exits(0).says("c repeats a").never_says("b repeats");
}

#[test]
#[ignore = "slow"]
fn a_sanitizers_report_fails_the_case() {
    needs!("gcc");
    let sandbox = Sandbox::new();
    sandbox
        .write("judge.toml", "language.c.flags = ['-fsanitize=undefined']")
        .case("1", "9", "1")
        .case("2", "99999", "1");
    sandbox.write("a.c", "#include <stdio.h>\nint main(void) { int a; scanf(\"%d\", &a); volatile int b = a * a; puts(\"1\"); }");
    assert_eq!(sandbox.verdicts("-s a.c"), "1:AC 2:RE");
    sandbox.judge("-s a.c").says("a sanitizer reports: a.c:2:");
    let noise = "for (int i = 0; i < 20000; i++) fputs(\"debugging\\n\", stderr);";
    let noisy = sandbox.read("a.c").replace("volatile", &format!("{noise} volatile"));
    sandbox.write("a.c", noisy.replace("puts(\"1", &format!("{noise} puts(\"1")));
    assert_eq!(sandbox.verdicts("-s a.c"), "1:AC 2:RE");
}

#[test]
#[ignore = "slow"]
fn a_stack_that_the_machine_cuts_short_is_not_the_solutions_fault() {
    needs!("gcc bash");
    let sandbox = Sandbox::new();
    let deep =
        "int down(int n) { volatile char pad[100] = {1}; return n ? down(n - 1) + pad[0] : 0; }";
    sandbox
        .case("1", "", "")
        .write("deep.c", format!("{deep}\nint main(void) {{ return !down(500000); }}"));
    sandbox.write("null.c", "int main(void) { return *(volatile int *)0; }");
    sandbox.feed("bash", "ulimit -s 16000; judge -s deep.c").exits(2).says("raise `ulimit -s`");
    sandbox.feed("bash", "ulimit -s 16000; judge -s null.c").exits(1);
}
