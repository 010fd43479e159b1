//! `judge try`, `--debug` and `--language`.

use crate::sandbox::{Sandbox, has, needs, skip};

#[test]
fn only_the_output_goes_to_stdout_and_the_limits_apply() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "import sys\nprint('seen', file=sys.stderr)\nprint(int(input()) * 2)");
    let said = sandbox.feed("judge try a.py", "21\n").exits(0).says("seen").says(" · used ");
    assert_eq!(said.stdout, "42\n");
    sandbox.feed("judge try a.py", "x").exits(1).says("RE").says("ValueError");
    sandbox
        .write("judge.toml", "limits.memory = 1")
        .feed("judge try a.py", "1")
        .exits(1)
        .says("MLE");
    sandbox.write("b.py", "def").judge("try b.py").exits(1).says("SyntaxError");
    sandbox.judge("try c.py").exits(2).says("c.py");
}

#[test]
fn a_function_is_tried_as_the_statement_beside_it_calls_it() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "class Solution:\n    def total(self, nums): return sum(nums)");
    sandbox.feed("judge try a.py", "[4, 5]").exits(2).says("only a function");
    sandbox.write("README.md", "Example 1:\nInput: nums = [1,2]\nOutput: 3\n");
    assert_eq!(sandbox.feed("judge try a.py", "[4, 5]").exits(0).says("LeetCode").stdout, "9\n");
}

#[test]
fn a_language_wins_over_the_extension_but_among_many_only_where_it_fits() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let languages = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n\
        [language.loud]\nextensions = ['sh']\nrun = ['sh', '{source}', '1']";
    sandbox.write("judge.toml", languages).write("p/1.in", "").write("p/1.out", "1");
    sandbox.write("p/a.sh", "echo $1").write("p/b.py", "print(1)").write("c.text", "print(1)");
    sandbox.judge("p -s p/a.sh --language shell").exits(1).says("--language shell");
    sandbox.judge(". --language loud").exits(0).says("2 passed");
    sandbox.judge("p -s c.text --language python").exits(0);
    sandbox.judge("p -s p/b.py --language pyhton").exits(2).says("pypy, python");
    sandbox.judge("p -c cat --language python").exits(2).says("cannot be used with");
}

#[test]
#[ignore = "slow"]
fn debug_gives_the_line_of_a_fault() {
    let c = "#include <assert.h>\nint main(int n, char **words) {\n";
    let cpp = "#include <vector>\nint main() { std::vector<int> all(1); all.reserve(9);\n";
    for (tool, file, source, cause) in [
        ("gcc", "a.c", format!("{c}n += 2147483647; }}"), "signed integer overflow"),
        ("gcc", "b.c", format!("{c}assert(n > 5); }}"), "n > 5"),
        ("g++", "a.cpp", format!("{cpp}all[9] = 1; }}"), "RE"),
        (
            "rustc",
            "a.rs",
            "fn main() {\nlet all = [200_u8; 2];\nall.iter().sum::<u8>(); }".into(),
            "overflow",
        ),
        (
            "javac",
            "a.java",
            "class A {\npublic static void main(String[] w) {\nassert false; } }".into(),
            "Assertion",
        ),
        ("python3", "a.py", "import os\ndef f():\n    os.abort()\nf()".into(), "RE"),
        ("node", "a.js", "let a = null;\n\na.b;".into(), "TypeError"),
        (
            "go",
            "a.go",
            "package main\nfunc main() { var a []int\na[1] = 2 }".into(),
            "out of range",
        ),
    ] {
        if !has(tool) {
            skip(tool);
            continue;
        }
        let sandbox = Sandbox::new();
        sandbox.case("1", "", "").write(file, source);
        sandbox.judge(&format!("try {file} --debug")).exits(1).says(cause);
        let report = sandbox.json(&format!("-s {file} --debug"));
        let message = report["cases"][0]["message"].as_str().unwrap();
        assert!(message.contains(&format!("{file}:3")), "{message}");
    }
}
