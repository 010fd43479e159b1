//! `-s FOLDER` grades the evident program, or refuses.

use crate::sandbox::{Sandbox, needs};

const ECHO_C: &str = "#include <stdio.h>\nint main() { putchar(getchar()); }";

fn with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "7", "7");
    for (name, content) in files {
        sandbox.write(&format!("hw/{name}"), content);
    }
    sandbox
}

#[test]
#[ignore = "slow"]
fn the_evident_program_is_graded_and_named() {
    needs!("python3 gcc g++ javac node");
    let test = "import unittest, hw1\nif __name__ == '__main__': unittest.main()";
    let java = "public class App { public static void main(String[] a) { System.out.println(Util.seven()); } }";
    let folders: [&[(&str, &str)]; 10] = [
        &[
            (
                "main.cpp",
                "#include <queue>\nint f(), g(), h();\nint main() { __builtin_printf(\"%d\", f() + g() + h()); }",
            ),
            ("queue.cpp", "int f() { return 1; }"),
            ("setup.cpp", "int g() { return 2; }"),
            ("tools/prime_test.cpp", "int h() { return 4; }"),
            ("test_f.cpp", "#include <gtest/gtest.h>"),
        ],
        &[("hw1.py", "print(input())"), ("tests/test_hw1.py", test)],
        &[
            ("hw1.py", "print(input())"),
            ("test_hw1.py", test),
            ("old.py", "def ("),
            ("plot.py", "print(1)"),
        ],
        &[("main.c", ECHO_C), ("helper.py", "print(input() * 2)"), ("more.py", "")],
        &[("sum.c", ECHO_C), ("gen.py", "print(1)"), ("test_sum.c", "int main() { return 1; }")],
        &[
            ("z.py", "from util.word import say\nsay()"),
            ("util/word.py", "def say(): print(input())"),
        ],
        &[("z.js", "require('./a')"), ("a.js", "console.log(7)")],
        &[
            ("src/run.cpp", "extern \"C\" int f();\nint main() { __builtin_printf(\"%d\", f()); }"),
            ("src/f.cpp", "extern \"C\" int f() { return 7; }"),
        ],
        &[
            ("src/main/java/App.java", java),
            (
                "src/main/java/Util.java",
                "class Util { static int seven() { return 7; } public static void main(String[] a) {} }",
            ),
            ("src/test/java/AppTest.java", "import org.junit.Test;\nclass AppTest {}"),
        ],
        &[("main.py", "print(open('own.txt').read())"), ("own.txt", "7")],
    ];
    for files in folders {
        with(files).judge("-s hw").exits(0).says(&format!("solution hw ({}) ·", files[0].0));
    }
}

#[test]
#[ignore = "slow"]
fn several_programs_are_listed_and_none_is_graded() {
    let (right, wrong) = ("print(input())", "print(input() * 2)");
    let folders: [&[(&str, &str)]; 7] = [
        &[("a/main.c", ECHO_C), ("b/main.c", "")],
        &[("a/main.py", wrong), ("b/main.py", wrong), ("main.py", right)],
        &[("a/main.py", right), ("b/main.py", wrong), ("c/main.py", wrong)],
        &[("a/main.py", right), ("b/hw.py", wrong), ("c/sol.c", ECHO_C)],
        &[("kim.py", right), ("lee.py", wrong)],
        &[("kim.c", ECHO_C), ("lee.c", ECHO_C)],
        &[("main.c", ECHO_C), ("main.py", wrong)],
    ];
    for files in folders {
        let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
        with(files).judge("-s hw").exits(2).says(&format!(
            "{} programs: {}",
            names.len(),
            names.join(", ")
        ));
    }
}
