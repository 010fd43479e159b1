//! What a student's program earns: zeros, hidden cases, prompts, functions and provided files.

use crate::class::{RIGHT, UNSIGNED, brief, sums};
use crate::sandbox::{Sandbox, needs};

#[test]
#[ignore = "slow"]
fn only_what_is_surely_the_students_doing_is_a_zero() {
    needs!(confinement, "python3 gcc make");
    let sandbox = sums();
    let right = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    sandbox.write("class/header.c", format!("#include <no_such_library.h>\n{right}"));
    sandbox
        .write("class/pool.py", format!("import multiprocessing\nmultiprocessing.Lock()\n{RIGHT}"));
    sandbox
        .write("class/release/Release/main.c", right)
        .write("class/typo.c", "int main() { retrun 0; }");
    sandbox.write("class/temp.c", right.replace("int a, b;", "int a, b; fputc(0, tmpfile());"));
    sandbox.write("class/unlinked.c", "int lost(void);\nint main() { return lost(); }");
    for (student, makefile) in [("made", "all: fastest gen"), ("unmade", "all:\n\tfalse")] {
        sandbox.write(&format!("class/{student}/Makefile"), makefile);
        sandbox.write(&format!("class/{student}/fastest.c"), right);
        sandbox.write(&format!("class/{student}/gen.c"), right.replace('+', "-"));
    }
    let report = sandbox.judge("class class --format json --report marks.csv").exits(2).json();
    assert_eq!(
        brief(&report),
        "header:null made:null pool:null release:null temp:null typo:0 unlinked:0 unmade:null"
    );
    assert!(report["submissions"][6]["cause"].as_str().unwrap().contains("`lost'"), "{report}");

    sandbox.write("marks.csv", sandbox.read("marks.csv").replace("\npool,,,,", "\npool,,3.5,4,"));
    sandbox.write("marks.csv", sandbox.read("marks.csv").replace("\ntypo,,0,", "\ntypo,,1,"));
    let said = sandbox.judge("class class --report marks.csv").exits(2);
    said.says("who weren't graded: pool had 3.5").says("typo has 1 in `points`, not 0");
    assert!(
        sandbox
            .read("marks.csv")
            .contains("\npool,,3.5,4,,,\"not graded, so the earlier points stand")
    );

    sandbox.write("judge.toml", "[language.c]\nbuild = ['sh', '-c', 'kill -9 $$']");
    sandbox.judge("-s class/typo.c").exits(2).says("which the judge didn't send");
}

#[test]
fn a_report_beside_a_programs_folder_hides_none_of_its_data() {
    needs!(confinement, "python3");
    let (sandbox, program) = (sums(), format!("open('k.txt')\n{RIGHT}"));
    sandbox.write("class/inner/hw/a.py", &program).write("class/inner/hw/k.txt", "0");
    sandbox.write("class/outer/hw/a.py", &program).write("class/outer/k.txt", "0");
    sandbox.write("class/inner/report.txt", "It adds.");
    assert_eq!(brief(&sandbox.json("class class")), "inner:4 outer:4");
}

#[test]
fn nobody_is_merged_with_another_or_left_out_in_silence() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("class/kim_2026_01_hw.py", RIGHT).write("class/lee_2026_01_hw.py", UNSIGNED);
    assert_eq!(brief(&sandbox.json("class class")), "kim:4 lee:2");
    let said = sandbox.judge("class class --reference class/kim_2026_01_hw.py");
    said.says("left out as no student's: kim_2026_01_hw.py");
}

#[test]
#[ignore = "slow"]
fn a_provided_file_replaces_its_namesake_in_any_folder() {
    needs!(confinement, "gcc");
    let sandbox = sums();
    sandbox
        .write("judge.toml", "provided = ['add.c']")
        .write("add.c", "int add(int a, int b) { return a + b; }");
    let main = "#include <stdio.h>\nint add(int, int);\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    sandbox
        .write("class/al/src/main.c", main)
        .write("class/al/src/add.c", "int add(int a, int b) { return 0; }");
    sandbox.write("class/bo/main.c", main);
    assert_eq!(brief(&sandbox.json("class class")), "al:4 bo:4");

    sandbox.judge("class class --shard 1/2 --report 1.json").exits(0);
    sandbox.write("add.c", "int add(int a, int b) { return b + a; }");
    sandbox.judge("class class --shard 2/2 --report 2.json").exits(0);
    sandbox.judge("merge 1.json 2.json").exits(2).says("not a shard of the same run");
}

#[test]
fn prompts_are_told_from_the_answer_by_the_cases() {
    let sandbox = Sandbox::new();
    let grade = |output: &str| {
        sandbox.script("a", &format!("#!/bin/sh\nread n; printf \"{output}\""));
        sandbox.verdicts("-s a --allow-prompts")
    };
    sandbox.case("1", "1", "1 2\nrow 4\n");
    assert_eq!(grade("Rows: $n 2\\nrow 4"), "1:JE");
    sandbox.case("2", "5", "5 2\nrow 4\n");
    assert_eq!(grade("Rows: $n 2\\nrow 4"), "1:AC 2:AC");
    assert_eq!(sandbox.verdicts("-s a --allow-prompts --filter 2"), "2:AC");
    for wrong in ["$n 2 row 4", "Rows: $n 2\\nrow  4", "Rows: 0 $n 2\\nrow 4"] {
        assert_eq!(grade(wrong), "1:WA 2:WA", "{wrong}");
    }
}

#[test]
fn another_cases_answer_is_wrong_even_if_it_holds_the_right_one() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "prime").case("2", "not", "not prime").case("3", "not", "prime");
    sandbox.script("a", "#!/bin/sh\nread word; echo Result: $word prime");
    assert_eq!(sandbox.verdicts("-s a --allow-prompts"), "1:AC 2:AC 3:WA");
}

#[test]
fn a_run_that_the_student_sees_overlaps_no_hidden_one() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "[[group]]\nname = 'a'\nhidden = true\n[[group]]\nname = 'b'");
    sandbox.case("a/1", "a\n", "alone\n").case("b/1", "b\n", "alone\n");
    let source = "import os, time\nfolder = os.environ['WORK'] + '/running/'\nown = folder + input()\nopen(own, 'w')\n\
        time.sleep(0.3)\nprint('alone' if len(os.listdir(folder)) == 2 else 'together')\ntime.sleep(0.1)\nos.remove(own)";
    sandbox.write("running/.keep", "").write("class/al.py", source);
    assert_eq!(brief(&sandbox.json("class class --no-sandbox -j 2")), "al:2");
}

#[test]
#[ignore = "slow"]
fn a_classmate_cannot_read_a_hidden_cases_arguments() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "[[group]]\nname = 'a'\n[[group]]\nname = 'b'\nhidden = true");
    let secret = format!("secret{}", std::process::id());
    sandbox.case("a/1", "", "1").case("b/1", "", "1").write("cases/b/1.args", &secret);
    let spy = format!(
        "import glob, sys, time\nseen = False\nfor _ in range(0 if sys.argv[1:] else 20):\n    time.sleep(0.05)\n    \
        for path in glob.glob('/proc/[0-9]*/cmdline'):\n        try: seen |= '{secret}' in open(path).read()\n        \
        except (OSError, ValueError): pass\nprint(0 if seen else 1)"
    );
    sandbox
        .write("class/al.py", spy)
        .write("class/bo.py", "import sys, time\ntime.sleep(0.5 * len(sys.argv[1:]))\nprint(1)");
    assert_eq!(brief(&sandbox.json("class class -j 2")), "al:2 bo:2");
}

#[test]
#[ignore = "slow"]
fn cases_that_are_calls_are_evaluated_in_python() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "search(42, (1, 5))", "2").case(
        "2",
        "data = [('F', 19)]\npairs(data)",
        "{\"F\": (19,)}",
    );
    let right = "def search(x, seq):\n    return len(seq + ())\ndef pairs(all):\n    return {k: (v,) for k, v in all}\n";
    sandbox
        .write("class/al.py", right)
        .write("class/bo.py", format!("{right}print(search(1, ()))"));
    sandbox
        .write("class/cy.py", right.replace("(v,)", "[v]"))
        .write("class/di.py", right.replace("def ", "def my_"));
    let counting = right
        .replace("return {", "return __import__('collections').OrderedDict({")
        .replace("all}", "all})");
    sandbox.write("class/ed.py", format!("n = int(input())\nprint(n)\n{counting}"));
    assert_eq!(brief(&sandbox.json("class class")), "al:2 bo:2 cy:1 di:0 ed:2");
    sandbox.judge("-s class/al.py").exits(0);
    sandbox
        .case("3", "pairs(given)", "{}")
        .judge("class class")
        .exits(2)
        .says("in the case, name 'given' is not defined");
}

#[test]
#[ignore = "slow"]
fn a_class_of_plain_functions_is_called_as_functions() {
    needs!(confinement, "python3 node");
    for input in ["4, [1, 5]", "4, (1, 5)", "count(4, (1, 5))"] {
        let sandbox = Sandbox::new();
        let (language, right) = match input.ends_with("))") {
            true => {
                ("js", "function count(x, all) { return all.filter((own) => own < x).length; }")
            }
            false => ("py", "def count(x, all):\n    return sum(own < x for own in all)\n"),
        };
        sandbox.case("1", input, "1").case("2", input.replace('4', "9"), "2");
        for (name, source) in [
            ("al", right.into()),
            ("bo", right.replace("count", "mine")),
            ("cy", right.replace("< x", "< 3")),
        ] {
            sandbox.write(&format!("class/{name}.{language}"), source);
        }
        assert_eq!(brief(&sandbox.json("class class")), "al:2 bo:2 cy:1", "{input}");
    }
}

#[test]
#[ignore = "slow"]
fn if_nobody_passes_a_case_nobody_gets_zero() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox
        .write("class/al.py", "print(0)")
        .write("class/bo.py", "open('data')")
        .write("class/di.pdf", "%PDF");
    assert_eq!(brief(&sandbox.json("class class")), "al:0 bo:0 di:0");
    sandbox.write("class/cy.py", "print(1 // 0)");
    assert_eq!(brief(&sandbox.json("class class")), "al:null bo:null cy:null di:0");
    for shard in 1..=2 {
        sandbox.judge(&format!("class class --shard {shard}/2 --report {shard}.json"));
    }
    sandbox.judge("merge 1.json 2.json").exits(2).says("nobody passes any case");
}

#[test]
#[ignore = "slow"]
fn of_several_programs_each_is_graded() {
    needs!(confinement, "python3 gcc");
    let sandbox = sums();
    let main = "#include <stdio.h>\nint add(int, int);\nvoid main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let [add, subtract] =
        ["+", "-"].map(|sign| format!("int add(int a, int b) {{ return a {sign} b; }}"));
    let files = [
        ("alike/a.py", RIGHT),
        ("alike/b.py", RIGHT),
        ("copy/main.py", RIGHT),
        ("copy/main (1).py", UNSIGNED),
        ("folders/v1/main.c", main),
        ("folders/v1/add.c", &add),
        ("folders/v2/main.c", main),
        ("folders/v2/add.c", &add),
        ("helper/main.c", main),
        ("helper/add.c", &add),
        ("helper/add_v2.c", &subtract),
        ("old/hw.py", UNSIGNED),
        ("old/hw_old.py", RIGHT),
        ("starter/main.py", "print('Hi')"),
        ("starter/hw.py", RIGHT),
    ];
    files.iter().for_each(|(name, source)| _ = sandbox.write(&format!("class/{name}"), source));
    let said = sandbox.judge("class class --format json").exits(2);
    assert_eq!(brief(&said.json()), "alike:4 copy:null folders:4 helper:null old:2 starter:4");
    said.says("main.py gets 4 of 4, main (1).py gets 2 of 4");
}

#[test]
fn provided_files_earn_nobody_a_mark() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox
        .write("judge.toml", "provided = ['main.py']")
        .write("main.py", RIGHT)
        .write("class/al/main.py", UNSIGNED);
    sandbox.judge("class class").exits(2).says("provided files replace every source");
}

#[test]
#[ignore = "slow"]
fn code_that_tries_a_function_out_costs_no_marks() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "42, [1, 5]", "2").case("2", "3, [1, 5]", "1").case("3", "1, []", "0");
    let right = "def search(x, seq):\n    return sum(y < x for y in seq)\n";
    let asks = "print(search(int(input('x?')), ()))";
    for (name, more) in [
        ("a", ""),
        ("b", "print(search(1, (2,)))"),
        ("c", asks),
        ("d", &format!("if __name__ == '__main__': {asks}")),
    ] {
        sandbox.write(&format!("class/{name}.py"), format!("{right}{more}"));
    }
    sandbox.write("class/e/helper.py", right.replace("search", "count"));
    sandbox.write(
        "class/e/s.py",
        "from helper import count\ndef search(x, seq):\n    return count(x, seq) + 1",
    );
    assert_eq!(brief(&sandbox.json("class class")), "a:3 b:3 c:3 d:3 e:0");
}
