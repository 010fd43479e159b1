//! What real ICPC archives hold beside the plain case.

use crate::packages::{c_program, doubling, submit};
use crate::sandbox::{Sandbox, needs};

const NEW: &str = "problem_format_version: 2025-09\n";
const RIGHT: &str = "printf(\"is %d\", 2 * n)";

#[test]
#[ignore = "slow"]
fn a_submission_that_cant_run_never_ends_the_package() {
    needs!("gcc python3");
    let sandbox = doubling("");
    for (name, content) in [("a.exe", "MZ"), ("a.dat", "text"), ("a.sh", "#!/no/such/shell\n")] {
        sandbox.script(&format!("p/submissions/accepted/{name}"), content);
    }
    sandbox.write("p/submissions/accepted/old.py", "read = raw_input\nprint(read())");
    let said = sandbox
        .judge("verify p")
        .says("ok  accepted/right.c")
        .says("not run: accepted/a.exe: it is a compiled file");
    said.says("not run: accepted/a.dat").says("not run: accepted/old.py: Python 2");
    sandbox.run("rm p/submissions/accepted/a.sh");
    sandbox.judge("verify p").exits(0);
}

#[test]
fn yaml_is_read_as_written_and_arguments_reach_the_validators() {
    let sandbox = Sandbox::new();
    let aliases: String = (0..110).map(|i| format!("k{i}: *a\n")).collect();
    sandbox.write(
        "p/problem.yaml",
        format!(
            "{NEW}x: &a {{time_limit: 2}}\n{aliases}big: 100000000000000000000\nlimits: {{<<: *a}}"
        ),
    );
    sandbox.write("p/data/secret/1.in", "").write("p/data/secret/1.ans", "n y 1e9 007");
    sandbox.write("p/data/secret/1.yaml", "args: [n, y, 1e9, 007]\ninput_validator_args: [first]");
    sandbox.script(
        "p/input_validators/v",
        "#!/bin/sh\n[ \"$*\" = 'first n y 1e9 007' ] && exit 42; exit 0",
    );
    sandbox.script("p/submissions/accepted/echo", "#!/bin/sh\necho $*");
    sandbox.judge("verify p").exits(0);
    sandbox.judge("p -c echo").exits(0).says("2 s");
    sandbox
        .write("p/data/secret/1.yaml", "`")
        .judge("p -c echo")
        .exits(2)
        .says("not YAML: unexpected character");
    sandbox
        .write("p/data/secret/1.yaml", "")
        .judge("verify p")
        .exits(1)
        .says("exits with 0, but only 42 accepts");
}

#[test]
#[ignore = "slow"]
fn constants_and_included_files_join_the_programs() {
    needs!("gcc g++ python3");
    let sandbox = doubling(&format!("{NEW}constants: {{two: 2, most: {{value: 8, word: is}}}}"));
    sandbox.run("rm p/submissions/accepted/right.c");
    sandbox.write("p/input_validators/most.py", "exit(42 if int(input()) <= {{most}} else 43)");
    sandbox.write("p/include/cpp/main.cpp", "#include <iostream>\nint f(int);\nint main() { int n; std::cin >> n; std::cout << \"{{most.word}} \" << f(n); }");
    sandbox.write("p/include/default/word.txt", "is");
    sandbox.write("p/submissions/accepted/f.cpp", "int f(int n) { return {{two}} * n; }");
    sandbox.write(
        "p/submissions/accepted/a.py",
        "print(open('word.txt').read(), {{two.value}} * int(input()))",
    );
    let before = sandbox.list("p");
    sandbox.judge("verify p").exits(0).says("3 passed");
    sandbox
        .write("mine.cpp", "int f(int n) { return n + n; }")
        .judge("p -t 1 -s mine.cpp")
        .exits(0);
    assert_eq!(sandbox.list("p"), before);

    sandbox.link("p/submissions/wrong_answer/gone.cpp", "nowhere");
    sandbox.judge("verify p").exits(2).says("gone.cpp: can't");
}

#[test]
#[ignore = "slow"]
fn a_stated_limit_must_keep_the_formats_margins() {
    needs!("gcc python3");
    let sandbox = doubling(&format!("{NEW}limits: {{time_limit: 0.4}}"));
    let takes = |share: f64| {
        format!("while (n == 5 && clock() < {} * CLOCKS_PER_SEC) {{}} {RIGHT}", 0.4 * share)
    };
    submit(&sandbox, "accepted/close.c", &takes(0.7));
    submit(&sandbox, "time_limit_exceeded/close.c", &takes(1.17));
    sandbox
        .judge("verify p")
        .exits(1)
        .says("should be at least 2 times that")
        .says("should take at least 1.5 times the limit");
    sandbox.judge("verify p -t 0.4").exits(0).says("note: accepted/close.c takes");
    let yaml = "'*/close.c': {secret/10: {use_for_time_limit: false}}\nslow: {sample: {use_for_time_limit: lower}}";
    submit(&sandbox, "slow/a.c", &takes(30.0));
    sandbox
        .write("p/submissions/submissions.yaml", yaml)
        .judge("verify p")
        .exits(0)
        .says("ok  slow/a.c");
    submit(&sandbox, "slow/a.c", "SPIN");
    sandbox.judge("verify p").exits(1).says("it gets TLE on sample/1");
}

#[test]
#[ignore = "slow"]
fn answers_and_the_checkers_messages_are_checked() {
    needs!("gcc python3");
    let sandbox = doubling(NEW);
    let checker = "import sys\nopen(sys.argv[3] + '/judgemessage.txt', 'w').write('a\\n' * 29 + 'deep\\n' + 'b\\n' * 50)\n\
        print('aside', file=sys.stderr)\nsys.exit(42 if input().startswith('Is') else 43)";
    sandbox.write("p/output_validator/v.py", checker).write("p/data/sample/1.out", "Is 4\n");
    let with_message = |text: &str| {
        sandbox
            .write(
                "p/submissions/submissions.yaml",
                format!("'accepted/{{ right , other }}.c': {{message: {text}}}"),
            )
            .judge("verify p")
    };
    with_message("aside").exits(1).says("the checker never says \"aside\"");
    with_message("deep").exits(0).never_says("not run");
    sandbox.write("p/data/sample/1.out", "4\n").run("rm p/data/secret/2.ans");
    sandbox
        .judge("verify p")
        .exits(1)
        .says("p/data/sample/1.out gets WA")
        .says("p/data/secret/2.in has no .ans file");
}

#[test]
#[ignore = "slow"]
fn a_submission_may_state_its_language_and_entry_point() {
    needs!("gcc python3 javac");
    let sandbox = doubling(NEW);
    let class = |name: &str, factor: u8| {
        format!(
            "public class {name} {{ public static void main(String[] a) {{ System.out.println(\"is \" + {factor} * new java.util.Scanner(System.in).nextInt()); }} }}"
        )
    };
    sandbox
        .write("p/submissions/accepted/two/Main.java", class("Main", 3))
        .write("p/submissions/accepted/two/Twice.java", class("Twice", 2));
    sandbox
        .write("p/submissions/accepted/a.src", c_program(RIGHT))
        .write("p/submissions/accepted/b.py", "print(1)");
    let yaml = "accepted/two: {entrypoint: Twice}\naccepted/a.src: {language: c}\naccepted/b.py: {language: python2}";
    sandbox
        .write("p/submissions/submissions.yaml", yaml)
        .judge("verify p")
        .exits(0)
        .says("4 passed, 0 failed, 1 skipped");
}

#[test]
#[ignore = "slow"]
fn legacy_flags_by_name_and_an_ignored_sample_are_honoured() {
    needs!("gcc python3");
    let sandbox = doubling("");
    sandbox
        .write("p/data/sample/1.ans", "wrong")
        .write("p/data/testdata.yaml", "grader_flags: ignore_sample");
    sandbox.write("p/data/secret/-old.in", "").write("p/data/secret/1 copy.in", "");
    sandbox.judge("verify p").exits(0).says("-old.in is ignored").says("1 copy.in is ignored");
    sandbox.write(
        "p/data/secret/testdata.yaml",
        "output_validator_flags: {name: default, flags: case_sensitive}",
    );
    sandbox.judge("verify p").exits(1).says("it gets WA on secret/10");
}

#[test]
#[ignore = "slow"]
fn the_other_limits_apply() {
    needs!("gcc python3");
    let sandbox = doubling(&format!("{NEW}limits: {{time_limit: 5, output: 1}}"));
    sandbox.script("noisy", "#!/bin/sh\nread n; echo is $((2 * n)); head -c 1100000 /dev/zero >&2");
    assert_eq!(sandbox.verdicts("p/data/sample -s noisy"), "sample/1:OLE");
    let slow_build =
        doubling("limits: {time_limit: 1}").wrapping("gcc", "[ $1 = --version ] || sleep 3");
    slow_build.judge("p -s p/submissions/accepted/right.c").exits(0);
    slow_build.write("p/problem.yaml", "limits: {compilation_time: 0.2, time_limit: 1}");
    slow_build.judge("p -s p/submissions/accepted/right.c").says("200 ms").never_says("3 passed");
    sandbox
        .write("p/problem.yaml", format!("{NEW}limits: {{time_limit: 5, validation_memory: 30}}"));
    sandbox.write(
        "p/output_validator/v.py",
        "import time\nkept = b'x' * (90 << 20)\ntime.sleep(1)\nexit(42)",
    );
    sandbox.judge("p/data/sample -c cat").exits(2).says("memory passed the limit of 30 MiB");
}

#[test]
#[ignore = "slow"]
fn python_submissions_run_with_pypy() {
    needs!("gcc python3 pypy3");
    let sandbox = doubling("limits: {time_limit: 5}");
    sandbox.write("p/submissions/accepted/a.py", "import __pypy__\nprint('is', 2 * int(input()))");
    sandbox.judge("verify p").exits(0).says("the Python submissions run with pypy3");
    sandbox.judge("p -s p/submissions/accepted/a.py").exits(1).says("ModuleNotFoundError");
}

#[test]
#[ignore = "slow"]
fn samples_alone_are_graded_and_a_missing_suite_names_its_generators() {
    needs!("gcc python3");
    let sandbox = doubling(NEW);
    sandbox.run("rm -r p/data/secret");
    sandbox.judge("p -c 'echo is 4'").exits(0).says("only samples");
    sandbox.judge("verify p").exits(0).says("not run: data/secret");
    sandbox.write("p/generators/generators.yaml", "data: {secret: {data: {a: gen.py}}}");
    sandbox.judge("verify p").exits(2).says("ok  accepted/right.c").says("bt generate");
    sandbox.run("rm -r p/data");
    sandbox.judge("p -c cat").exits(2).says("generators.yaml lists them");
}

#[test]
#[ignore = "slow"]
fn a_bare_archive_is_verified_and_stays_a_folder_of_cases() {
    needs!("gcc");
    let sandbox = Sandbox::new();
    sandbox.write("set/a/data/1.in", "2").write("set/a/data/1.out", "IS 4");
    sandbox
        .write("set/a/solutions/jury.c", c_program(RIGHT))
        .write("set/a/solutions/wrong_answer/no.c", c_program(""));
    for path in ["set/a", "set"] {
        sandbox.judge(&format!("verify {path}")).exits(0).says("2 passed");
    }
    sandbox.judge("verify set/a --reference set/a/solutions/jury.c").exits(1);
    assert_eq!(sandbox.verdicts("set/a/data -s set/a/solutions/jury.c"), "1:WA");
}

#[test]
#[ignore = "slow"]
fn a_misspelt_word_that_would_change_a_result_gets_a_warning() {
    needs!("gcc python3");
    let sandbox = doubling(&format!("{NEW}type: scorring"));
    sandbox.write(
        "p/data/secret/test_group.yaml",
        "max_score: 9\nscore_agregation: sum\ngrader_flags: mni\ninput_validator_args: {boundz: [1]}",
    );
    sandbox.write("p/submissions/accepted/a.txt", c_program(RIGHT));
    sandbox.write(
        "p/submissions/submissions.yaml",
        "accepted/a.txt: {language: c, scores: 9, secret: {permited: [AC]}}",
    );
    let said = sandbox.judge("verify p").exits(0).says("ok  accepted/a.txt");
    for word in ["scorring", "max_score", "score_agregation", "mni", "scores", "permited", "boundz"]
    {
        assert!(
            said.stderr.contains(&format!("`{word}` is passed over")),
            "{word}: {}",
            said.stderr
        );
    }
}
