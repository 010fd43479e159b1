//! ICPC problem packages, and problemtools as a second opinion.

use crate::sandbox::{Sandbox, has, needs};

const VALIDATOR: &str =
    "import re, sys\nsys.exit(42 if re.fullmatch(r'[1-9][0-9]?\\n', sys.stdin.read()) else 43)\n";

/// A legacy package in `name`, whose inputs are one number, with one accepted submission.
pub fn package(
    sandbox: &Sandbox,
    name: &str,
    yaml: &str,
    accepted: &str,
    answer: fn(u32) -> String,
) {
    let write = |path: &str, content: &str| sandbox.write(&format!("{name}/{path}"), content);
    write("problem.yaml", &format!("name: Test\n{yaml}"));
    write("problem_statement/problem.en.tex", "\\problemname{Test}\n");
    write("input_validators/validate.py", &format!("#!/usr/bin/env python3\n{VALIDATOR}"));
    write("submissions/accepted/right.c", &c_program(accepted));
    for (case, n) in [("sample/1", 2), ("secret/10", 5), ("secret/2", 8)] {
        write(&format!("data/{case}.in"), &format!("{n}\n"))
            .write(&format!("{name}/data/{case}.ans"), answer(n) + "\n");
    }
}

pub fn c_program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#define SPIN while (clock() < 15 * CLOCKS_PER_SEC) {{}}\nint main() {{ int n; scanf(\"%d\", &n); {body}; return 0; }}\n"
    )
}

pub fn doubling(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    package(&sandbox, "p", yaml, "printf(\"Is %d\\n\", 2 * n)", |n| format!("IS  {}", 2 * n));
    sandbox
}

pub fn submit(sandbox: &Sandbox, path: &str, body: &str) {
    sandbox.write(&format!("p/submissions/{path}"), c_program(body));
}

/// Each submission's name, verdict and whether that is the one wanted.
fn judged(sandbox: &Sandbox) -> Vec<(String, String, bool)> {
    let report = sandbox.json("verify p");
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_string();
    let checks =
        report["checks"].as_array().unwrap().iter().filter(|check| !check["verdict"].is_null());
    checks
        .map(|check| (text(&check["name"]), text(&check["verdict"]), check["status"] == "passed"))
        .collect()
}

#[track_caller]
fn assert_same_as_problemtools(sandbox: &Sandbox, verdicts: &str) {
    let ours = judged(sandbox);
    assert_eq!(
        ours.iter()
            .map(|(_, verdict, holds)| format!("{verdict}{}", if *holds { "" } else { "!" }))
            .collect::<Vec<_>>()
            .join(" "),
        verdicts,
        "{ours:?}"
    );
    if !has("verifyproblem") {
        return;
    }
    let said = sandbox.run("verifyproblem p -p submissions");
    let log = said.stdout + &said.stderr;
    for (name, verdict, holds) in ours {
        let line = log
            .lines()
            .find(|line| line.contains(&name) && (line.contains(" OK: ") || line.contains(" got ")))
            .unwrap_or_else(|| panic!("no {name} in {log}"));
        let theirs =
            format!("{} {}", if holds { "OK:" } else { "got" }, verdict.replace("RE", "RTE"));
        assert!(line.contains(&theirs), "{name}: {verdict} here, but {line}");
    }
}

#[test]
#[ignore = "slow"]
fn a_package_with_a_custom_checker_gets_problemtools_verdicts() {
    needs!("gcc g++ python3");
    let sandbox = Sandbox::new();
    package(
        &sandbox,
        "p",
        "validation: custom\nvalidator_flags: strict",
        "printf(\"1 %d\\n\", n - 1)",
        |n| format!("0 {n}"),
    );
    let checker = "#include \"codes.h\"\n#include <fstream>\n#include <iostream>\nint main(int argc, char **argv) { long n, a, b; std::ifstream(argv[1]) >> n;\n\
        if (argc != 5 || std::string(argv[4]) != \"strict\") return 1;\nif (std::cin >> a >> b && a + b == n) return RIGHT;\n\
        std::ofstream(std::string(argv[3]) + \"/judgemessage.txt\") << \"no sum of \" << n; return 43; }\n";
    sandbox
        .write("p/output_validators/sum/sum.cpp", checker)
        .write("p/output_validators/sum/codes.h", "#define RIGHT 42\n");
    submit(&sandbox, "accepted/mislabelled.c", "puts(\"1 1\")");
    submit(&sandbox, "run_time_error/abort.c", "abort()");
    submit(&sandbox, "time_limit_exceeded/spin.c", "SPIN");
    submit(&sandbox, "wrong_answer/crashes_first.c", "if (n == 5) abort(); puts(\"1 1\")");
    submit(&sandbox, "wrong_answer/crashes_later.c", "if (n == 8) abort(); puts(\"1 1\")");
    submit(&sandbox, "wrong_answer/is_right.c", "printf(\"%d 0\\n\", n)");
    assert_same_as_problemtools(&sandbox, "WA! AC RE TLE RE! WA AC!");
    sandbox
        .judge("p -s p/submissions/accepted/mislabelled.c")
        .exits(1)
        .says("time limit 1 s, inferred")
        .says("no sum of 5")
        .says("judge p/data/secret/10.in -s");
    assert_eq!(sandbox.verdicts("p/data/secret/2.ans -t 1 -c 'echo 4 4'"), "secret/2:AC");
}

#[test]
#[ignore = "slow"]
fn an_interactive_package_gets_problemtools_verdicts() {
    needs!("gcc python3");
    let sandbox = Sandbox::new();
    package(
        &sandbox,
        "p",
        "validation: custom interactive",
        "printf(\"%d\\n\", n + 1); fflush(stdout); scanf(\"%d\", &n)",
        |_| String::new(),
    );
    let interactor = "#include <stdio.h>\nint main(int argc, char **argv) { int n, next; fscanf(fopen(argv[1], \"r\"), \"%d\", &n);\n\
        printf(\"%d\\n\", n); fflush(stdout);\nif (scanf(\"%d\", &next) != 1 || next != n + 1) return 43;\nputs(\"0\"); return 42; }\n";
    sandbox.write("p/output_validators/next/next.c", interactor);
    submit(&sandbox, "run_time_error/at_once.c", "abort()");
    submit(&sandbox, "time_limit_exceeded/spin.c", "SPIN");
    submit(&sandbox, "wrong_answer/silent.c", "");
    submit(
        &sandbox,
        "wrong_answer/then_crashes.c",
        "puts(\"0\"); fflush(stdout); if (scanf(\"%d\", &n) != 1) abort()",
    );
    assert_same_as_problemtools(&sandbox, "AC RE TLE WA WA");
}

#[test]
#[ignore = "slow"]
fn the_default_checker_agrees_with_default_validator() {
    needs!("default_validator");
    const WORDS: [&str; 16] = [
        "1", "1.0", "+1.", "1.04", "1.2", ".5", "0.53", "-0", "0", "100", "104", "1e2", "yes",
        "YES", "nan", "inf",
    ];
    const GAPS: [&str; 7] = [" ", " ", "\n", "  ", "\r\n", "\x0b", "\t\x0c"];
    let mut rng = fastrand::Rng::with_seed(42);
    for flags in [
        "",
        "case_sensitive",
        "space_change_sensitive",
        "float_absolute_tolerance 0.05",
        "float_relative_tolerance 0.05",
        "float_tolerance 0.05 space_change_sensitive",
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("p/problem.yaml", format!("validator_flags: {flags}"))
            .write("feedback/.keep", "");
        let mut theirs = Vec::new();
        for i in 100..180 {
            let answer: Vec<usize> =
                (0..rng.usize(..4)).map(|_| rng.usize(..WORDS.len())).collect();
            let mut text = |changes: u8| -> String {
                let pick = |&word: &usize| {
                    let word = if rng.u8(..4) < changes {
                        (word + rng.usize(..3)) % WORDS.len()
                    } else {
                        word
                    };
                    format!(
                        "{}{}",
                        WORDS[word],
                        GAPS[if rng.u8(..5) == 0 { rng.usize(..GAPS.len()) } else { 0 }]
                    )
                };
                // Between whole numbers alone, the judge allows no error.
                answer.iter().map(pick).chain(["0.5".into()]).collect()
            };
            let (case, output) = (format!("p/data/secret/{i}"), text(2));
            sandbox.write(&format!("{case}.in"), &output).write(&format!("{case}.ans"), text(0));
            let status = sandbox
                .feed(&format!("default_validator {case}.in {case}.ans feedback/ {flags}"), output)
                .status;
            theirs.push(format!("secret/{i}:{}", if status == Some(42) { "AC" } else { "WA" }));
        }
        assert!(theirs.iter().filter(|verdict| verdict.ends_with("WA")).count() > 10);
        assert_eq!(sandbox.verdicts("p -t 5 -c cat"), theirs.join(" "), "{flags}");
    }
}

#[test]
fn groups_and_cases_set_their_own_flags_and_the_specification_defines_numbers() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nunknown: 1\nlimits:\n  time_limit: 1.5\n  memory: 512",
    );
    for (name, output, answer) in [
        ("a/10", "1.01", "1"),
        ("a/2", "100e", "100"),
        ("a/3", "0x10", "16"),
        ("a/4", "yes", "YES"),
        ("b/1", "1.01", "1"),
        ("b/2", "yes", "YES"),
    ] {
        sandbox
            .write(&format!("p/data/secret/{name}.in"), output)
            .write(&format!("p/data/secret/{name}.ans"), answer);
    }
    sandbox
        .write("p/data/secret/a/test_group.yaml", "output_validator_args: [float_tolerance, 0.1]")
        .write("p/data/secret/a/4.yaml", "output_validator_args: [case_sensitive]");
    sandbox
        .write("p/data/invalid_input/1.in", "")
        .write("p/data/secret/b/1.png", "")
        .write("p/data/sample/1.interaction", "");
    assert_eq!(
        sandbox.verdicts("p -c cat"),
        "secret/a/10:AC secret/a/2:WA secret/a/3:WA secret/a/4:WA secret/b/1:WA secret/b/2:AC"
    );
    sandbox.judge("p -c cat").says("p/problem.yaml · solution cat · 1.5 s, 512 MiB");
    sandbox
        .write("p/data/secret/b/testdata.yaml", "output_validator_flags: float_tolerence 1")
        .judge("p -c cat")
        .exits(2)
        .says("no flag `float_tolerence`");
    sandbox
        .write("p/problem.yaml", "a: [")
        .judge("p -c cat")
        .exits(2)
        .says("p/problem.yaml: not YAML");
}

#[test]
#[ignore = "slow"]
fn new_packages_hold_every_case_to_the_folder_and_to_submissions_yaml() {
    needs!("gcc python3");
    let sandbox = doubling(
        "problem_format_version: 2023-07-draft\ntype: pass-fail\nlimits:\n  time_resolution: 0.25",
    );
    let body = "if (n == 8) abort(); puts(\"is 4\")";
    for path in ["wrong_answer/mixed.c", "rejected/mixed.c", "custom/mixed.c"] {
        submit(&sandbox, path, body);
    }
    submit(&sandbox, "brute_force/slow.c", "if (n == 8) SPIN; printf(\"is %d\", 2 * n)");
    let holds = || {
        judged(&sandbox)
            .iter()
            .map(|(name, _, holds)| format!("{}:{holds}", &name[..2]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(holds(), "ac:true br:true re:true wr:false");
    sandbox.judge("verify p").exits(1).says("time limit 250 ms").says("not run: custom/mixed.c");
    let yaml = "wrong_answer:\n  permitted: [AC, WA, RTE]\ncustom/*.{c,py}:\n  sample:\n    permitted: [AC]\n  secret/1*:\n    required: [WA]\nrejected/mixed.c:\n  required: [TLE]";
    sandbox.write("p/submissions/submissions.yaml", yaml);
    assert_eq!(holds(), "ac:true br:true cu:true re:false wr:true");
}

#[test]
#[ignore = "slow"]
fn programs_may_be_folders_and_validators_get_their_flags() {
    needs!("gcc python3 javac");
    let sandbox = doubling("");
    sandbox.write("p/submissions/accepted/java/Main.java", "public class Main { public static void main(String[] a) { System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); } }");
    sandbox.write(
        "p/submissions/accepted/java/Twice.java",
        "class Twice { static String of(int n) { return \"is \" + 2 * n; } }",
    );
    sandbox.write("p/submissions/accepted/py/a.py", "word = 'is'").write(
        "p/submissions/accepted/py/sol.py",
        "'''\nprint the double\n'''\nimport a\nprint(a.word, 2 * int(input()))",
    );
    sandbox.write("p/input_validators/most/build", "#!/bin/sh\ncp template run").write(
        "p/input_validators/most/template",
        "#!/bin/sh\nread n; [ $n -le ${1:-99} ] && exit 42",
    );
    sandbox
        .link("p/data/secret/3.in", "../sample/1.in")
        .link("p/data/secret/3.ans", "../sample/1.ans")
        .write("p/.timelimit", "3\n");
    sandbox.judge("verify p").exits(0).says("4 passed, 0 failed\n").never_says("inferred");
    sandbox.write("p/data/secret/testdata.yaml", "input_validator_flags: 7");
    sandbox
        .judge("verify p")
        .exits(1)
        .says("p/data/secret/2.in: the validator most rejects this input");
    assert!(!sandbox.path("p/input_validators/most/run").exists());
}

#[test]
#[ignore = "slow"]
fn what_is_not_supported_is_named_and_never_passes() {
    needs!("gcc python3");
    let sandbox = doubling("");
    sandbox
        .write("p/input_validators/format.ctd", "")
        .write("p/submissions/accepted/a.hs", "")
        .write("p/submissions/accepted/old.py", "print 1");
    sandbox
        .link("p/submissions/accepted/a.out", crate::sandbox::JUDGE)
        .write("p/submissions/accepted/README.md", "");
    let said = sandbox
        .judge("verify p")
        .exits(0)
        .says("not run: input_validators/format.ctd")
        .says("not run: accepted/a.hs");
    said.says("not run: accepted/old.py: Python 2")
        .says("not run: accepted/a.out")
        .says("2 passed, 0 failed, 4 skipped");
    sandbox.run("rm p/submissions/accepted/right.c");
    sandbox.judge("verify p").exits(2).says("no accepted submission was run");
    for (yaml, what) in [
        ("problem_format_version: 2025-09\ntype: submit-answer", "submit-answer problems"),
        ("problem_format_version: 2025-09\ntype: [pass-fail, multi-pass]", "multi-pass problems"),
    ] {
        for command in ["verify p", "p -c cat"] {
            sandbox.write("p/problem.yaml", yaml).judge(command).exits(2).says(what);
        }
    }
}

#[test]
#[ignore = "slow"]
fn nothing_in_a_package_is_dropped_in_silence() {
    needs!("gcc python3");
    let sandbox = doubling("unused: .inf");
    sandbox.judge(". -c cat").exits(2).says("p: this ICPC package has rules of its own");
    sandbox
        .write("p/data/extra/1.in", "")
        .write("p/submissions/submissions.yaml", "accepted/typo.c: {permitted: [AC]}");
    sandbox
        .judge("verify p")
        .exits(0)
        .says("not run: data/extra")
        .says("accepted/typo.c: it matches no submission");
    sandbox
        .write("p/submissions/submissions.yaml", "accepted: {secret/typo: {permitted: [AC]}}")
        .judge("verify p")
        .exits(1);
    sandbox.run("mv p/data/secret p/data/Secret");
    sandbox.judge("verify p").exits(2).says("a package must have secret cases");
}

#[test]
#[ignore = "slow"]
fn a_folder_of_packages_is_one_table() {
    needs!("gcc python3");
    let sandbox = Sandbox::new();
    for (name, accepted) in [("contest/a", "printf(\"%d\", n)"), ("contest/day2/b", "puts(\"2\")")]
    {
        package(&sandbox, name, "", accepted, |n| n.to_string());
    }
    let said = sandbox
        .judge("verify contest")
        .exits(1)
        .says("a/accepted/right.c       AC      AC     AC\n")
        .says("FAILED  day2/b/accepted/right.c  AC      AC     WA\n");
    assert_eq!(said.says("3 passed, 1 failed").stdout.matches("wanted  sample secret").count(), 1);
}
