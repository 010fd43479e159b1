//! Each language's driver: every type in both directions, and every way to fail.

use crate::sandbox::{Sandbox, needs};

struct Language {
    tools: &'static str,
    extension: &'static str,
    example: &'static str,
    /// For int, long, float, bool and string; and how a list of one is written.
    types: [&'static str; 5],
    list: fn(&str) -> String,
    /// Returns its argument, with `T` for the type.
    identity: &'static str,
    /// Of an int. Prints and then returns 0 for 0; throws on line 3 for 1; exits on line 4 for 2.
    misbehaving: &'static str,
    /// Of two ints, where one is declared.
    other_parameters: &'static str,
    signature: &'static str,
}

/// One value of each base type, nested so that a single build covers scalars, lists and empty lists.
const VALUES: [(&str, &str); 5] = [
    ("int", "-2147483648, 2147483647, 0"),
    ("long", "-9223372036854775808, 9223372036854775807, 9007199254740993"),
    ("float", "0.1, -1e300, 2.5e-9, 3"),
    ("bool", "true, false"),
    ("string", r#""", " a \"b\" 'c' \\ ", "한글 😀", "x\ny""#),
];

impl Language {
    fn passes_every_type(&self, sandbox: &Sandbox) {
        let file = format!("f.{}", self.extension);
        for (i, ((base, values), spelled)) in VALUES.iter().zip(self.types).enumerate() {
            let settings = format!(
                "function.returns = '{base}[][]'\ninput = [{{ name = 'x', type = '{base}[][]' }}]"
            );
            let source = self.identity.replace('T', &(self.list)(&(self.list)(spelled)));
            let full = format!("[[{values}], []]");
            sandbox
                .write("judge.toml", settings)
                .write(&file, source)
                .case("empty", "[]", "[]")
                .case("full", &full, &full);
            sandbox.judge(&format!("-s {file}")).exits(0);
            if i == 2 {
                sandbox.case("full", "[[0.1]]", "[[0.1001]]").judge(&format!("-s {file}")).exits(1);
                sandbox.judge(&format!("-s {file} --tolerance 1e-3")).exits(0);
            }
        }
    }

    fn fails_clearly(&self, sandbox: &Sandbox) {
        let file = format!("내 파일.{}", self.extension);
        sandbox
            .write("judge.toml", "function.returns = 'int'\ninput = [{ name = 'x', type = 'int' }]")
            .write(&file, self.misbehaving);
        sandbox
            .case("m/0-right", "0", "0")
            .case("m/0-wrong", "0", "1")
            .case("m/1-throws", "1", "0")
            .case("m/2-exits", "2", "0");
        let report = sandbox.json(&format!("cases/m -s '{file}'"));
        let of = |i: usize, field: &str| report["cases"][i][field].to_string();
        assert_eq!(
            [0, 1, 2, 3].map(|i| of(i, "verdict")).concat(),
            r#""AC""WA""RE""RE""#,
            "{report}"
        );
        assert!(of(1, "detail").contains("debug 7"), "{report}");
        if crate::sandbox::has("addr2line") {
            assert!(of(2, "message").contains(&format!("{file}:3")), "{}", of(2, "message"));
            assert!(
                of(3, "message").contains("exited")
                    && of(3, "message").contains(&format!("{file}:4")),
                "{}",
                of(3, "message")
            );
        }
        assert_eq!(sandbox.read(&file), self.misbehaving);
        for source in [self.other_parameters, &self.misbehaving.replace("solution", "solve")] {
            sandbox
                .write(&file, source)
                .judge(&format!("cases/m -s '{file}'"))
                .exits(1)
                .says("── CE")
                .says(self.signature);
        }
    }

    fn check(&self) {
        needs!(self.tools);
        let sandbox = Sandbox::new().env("LC_ALL", "C");
        self.passes_every_type(&sandbox);
        self.fails_clearly(&sandbox);
        sandbox.assert_tidy();
        Sandbox::bundled().judge(&format!("-s examples/right/{}", self.example)).exits(0);
    }
}

#[test]
#[ignore = "slow"]
fn python() {
    Language {
        tools: "python3",
        extension: "py",
        example: "solution.py",
        types: [""; 5],
        list: str::to_string,
        identity: "def solution(x): return x",
        misbehaving: "def solution(x):\n  print('debug', 7)\n  if x == 1: [][0]\n  if x == 2: raise SystemExit(0)\n  return 0",
        other_parameters: "def solution(x, y): return 0",
        signature: "def solution(x)",
    }
    .check();
}

#[test]
#[ignore = "slow"]
fn javascript() {
    Language {
        tools: "node",
        extension: "js",
        example: "solution.js",
        types: [""; 5],
        list: str::to_string,
        identity: "const solution = x => x;",
        misbehaving: "function solution(x) {\nconsole.log('debug', 7);\nif (x == 1) null.y;\nif (x == 2) process.exit(0);\nreturn 0; }",
        other_parameters: "function solution(x, y) { return 0; }",
        signature: "function solution(x)",
    }
    .check();
}

#[test]
#[ignore = "slow"]
fn cpp() {
    Language {
        tools: "g++",
        extension: "cpp",
        example: "with_main.cpp",
        types: ["int", "long long", "double", "bool", "string"],
        list: |item| format!("vector<{item}>"),
        identity: "#include <vector>\nusing namespace std;\nT solution(T &x) { return x; }",
        misbehaving: "int solution(int x) {\nprintf(\"debug %d\\n\", 7);\nif (x == 1) return std::vector<int>().at(x);\nif (x == 2) exit(0);\nreturn 0; }",
        other_parameters: "int solution(std::vector<char> x) { return 0; }",
        signature: "int solution(int x)",
    }
    .check();
}

#[test]
#[ignore = "slow"]
fn java() {
    Language {
        tools: "javac java",
        extension: "java",
        example: "Solution.java",
        types: ["int", "long", "double", "boolean", "String"],
        list: |item| format!("{item}[]"),
        identity: "class Solution { public T solution(T x) { return x; } }",
        misbehaving: "class Solution { int solution(int x) {\nSystem.out.println(\"debug 7\");\nif (x == 1) return 1 / (x - 1);\nif (x == 2) System.exit(0);\nreturn 0; } }",
        other_parameters: "class Solution { int solution(String x) { return 0; } }",
        signature: "public int solution(int x)",
    }
    .check();
}

#[test]
#[ignore = "slow"]
fn kotlin() {
    Language {
        tools: "kotlinc javac java",
        extension: "kt",
        example: "Solution.kt",
        types: ["Int", "Long", "Double", "Boolean", "String"],
        list: |item| if item.contains("Array") || item == "String" { format!("Array<{item}>") } else { format!("{item}Array") },
        identity: "class Solution { fun solution(x: T): T = x }",
        misbehaving: "fun solution(x: Int): Int {\nprintln(\"debug 7\")\nif (x == 1) return listOf(1)[x]\nif (x == 2) System.exit(0)\nreturn 0 }",
        other_parameters: "fun solution(x: Int, y: Int) = 0",
        signature: "fun solution(x: Int): Int",
    }
    .check();
}

#[test]
#[ignore = "slow"]
fn swift() {
    Language {
        tools: "swiftc",
        extension: "swift",
        example: "global_count.swift",
        types: ["Int", "Int64", "Double", "Bool", "String"],
        list: |item| format!("[{item}]"),
        identity: "func solution(_ x: T) -> T { x }",
        misbehaving: "import Foundation; func solution(x: Int) -> Int {\nprint(\"debug\", 7)\nif x == 1 { return [5][x] }\nif x == 2 { exit(0) }\nreturn 0 }",
        other_parameters: "func solution(_ x: String) -> Int { 0 }",
        signature: "func solution(_ x: Int) -> Int",
    }
    .check();
}

#[test]
#[ignore = "slow"]
fn rust() {
    Language {
        tools: "rustc",
        extension: "rs",
        example: "solution.rs",
        types: ["i32", "i64", "f64", "bool", "String"],
        list: |item| format!("Vec<{item}>"),
        identity: "fn solution(x: T) -> T { x }\nfn main() { panic!() }",
        misbehaving: "fn solution(x: usize) -> i32 {\nprint!(\"debug 7\");\nif x == 1 { return vec![5][x]; }\nif x == 2 { std::process::exit(0); }\n0 }",
        other_parameters: "fn solution(x: &str) -> i32 { 0 }",
        signature: "fn solution(x: i32) -> i32",
    }
    .check();
}
