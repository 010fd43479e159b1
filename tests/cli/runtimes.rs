//! Ordinary programs get the verdict that a judge's site would give them.

use crate::sandbox::{Sandbox, has, needs, toolchain};

fn expecting(expected: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "21\n", expected);
    sandbox
}

fn doubling_function() -> Sandbox {
    let sandbox = expecting("42\n");
    sandbox.write(
        "judge.toml",
        "function.returns = 'int'\ninput = [{ name = 'n', type = 'int', range = [0, 99] }]",
    );
    sandbox
}

#[track_caller]
fn gets(sandbox: &Sandbox, file: &str, source: &str, verdict: &str, message: &str) {
    let report = sandbox.write(file, source).json(&format!("-t 20 -s {file}"));
    let case = &report["cases"][0];
    assert_eq!(case["verdict"], verdict, "{source}\n{report}");
    assert!(case["message"].as_str().unwrap_or_default().contains(message), "{source}\n{case}");
}

#[test]
#[ignore = "slow"]
fn node_loses_no_output_on_exit() {
    needs!("node");
    let sandbox = Sandbox::new();
    for i in 0..4 {
        sandbox.case(&i.to_string(), "", "x".repeat(3 << 20));
    }
    sandbox.write("a.js", "console.log('x'.repeat(3 << 20)); process.exit();");
    sandbox.write("a.mjs", "process.stdout.write('x'.repeat(3 << 20)); process.exit(0);");
    for solution in ["-s a.js", "-s a.mjs", "-c 'sh -c \"node a.js\"'"] {
        sandbox.judge(solution).exits(0);
    }
    let sandbox = sandbox.env("XDG_CACHE_HOME", "/dev/null/none");
    sandbox.judge("-s a.js").exits(0);
    sandbox.assert_tidy();
}

#[test]
fn programs_are_told_that_they_run_on_a_judge() {
    needs!("javac python3 rustc");
    let sandbox = expecting("true");
    let java = "class Main { public static void main(String[] a) { System.out.println(System.getProperty(\"ONLINE_JUDGE\") != null); } }";
    gets(&sandbox, "Main.java", java, "AC", "");
    gets(&sandbox, "a.py", "import os\nprint(os.environ['ONLINE_JUDGE'])", "AC", "");
    gets(&sandbox, "a.rs", "fn main() { print!(\"{}\", cfg!(ONLINE_JUDGE)) }", "AC", "");
}

#[test]
#[ignore = "slow"]
fn a_thread_that_dies_before_the_answer_is_re() {
    needs!("javac python3 rustc");
    let sandbox = expecting("42");
    let java = |before: &str| {
        format!(
            "class Main {{ public static void main(String[] a) {{ new Thread(null, () -> {{ {before} int[] b = {{}}; b[3]++; }}, \"big\", 1 << 26).start(); }} }}"
        )
    };
    gets(&sandbox, "Main.java", &java(""), "RE", "ArrayIndexOutOfBoundsException");
    gets(&sandbox, "Main.java", &java("System.out.println(42);"), "AC", "");
    let python =
        |body: &str| format!("import threading\nthreading.Thread(target=lambda: {body}).start()");
    gets(&sandbox, "a.py", &python("[0] * 40**10"), "MLE", "");
    gets(&sandbox, "a.py", &python("1 // 0"), "RE", "ZeroDivisionError");
    gets(
        &sandbox,
        "a.rs",
        "fn main() { let _ = std::thread::spawn(|| panic!()).join(); }",
        "RE",
        "panicked",
    );
    let found = sandbox
        .write("judge.toml", "reference = ['echo', '42']\ninput = [{ name = 'n', type = 'int' }]")
        .json("stress -s a.py");
    assert!(found["failure"]["verdict"] == "RE" && found["failure"]["input"] == "0\n", "{found}");
}

#[test]
#[ignore = "slow"]
fn an_allocation_that_is_refused_is_mle() {
    let sandbox = expecting("42");
    for (tool, file, source) in [
        (
            "g++",
            "a.cpp",
            "#include <vector>\nint main() { std::vector<long> v(40000000000, 1); return v[7]; }",
        ),
        ("python3", "a.py", "print(len([0] * 40_000_000_000))"),
        ("rustc", "a.rs", "fn main() { std::hint::black_box(vec![1u64; 40_000_000_000]); }"),
        (
            "go",
            "a.go",
            "package main\nvar v []int64\nfunc main() { v = make([]int64, 40000000000); for i := range v { v[i] = 1 } }",
        ),
    ] {
        if has(tool) {
            gets(&sandbox, file, source, "MLE", "limit");
        }
    }
    needs!("python3 g++");
    assert_eq!(sandbox.verdicts("-c 'python3 a.py'"), "1:MLE");
    gets(&sandbox, "a.py", "try: [0] * 40**10\nexcept MemoryError: 1 // 0", "RE", "");
    gets(&sandbox, "a.cpp", "#include <vector>\nint main() { std::vector<int> v(-1); }", "RE", "");
    let sandbox = doubling_function();
    gets(&sandbox, "a.py", "def solution(n): return len([0] * 40**10)", "MLE", "");
    gets(
        &sandbox,
        "a.cpp",
        "int solution(int n) { return std::vector<long>(40000000000, 1)[n]; }",
        "MLE",
        "",
    );
}

#[test]
fn python_prints_an_integer_of_any_length() {
    needs!("python3");
    let sandbox = expecting(&format!("1{}", "0".repeat(5000)));
    gets(&sandbox, "a.py", "print(10 ** 5000)", "AC", "");
    sandbox.judge("-c 'python3 a.py'").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_python_function_is_spared_the_files_beside_it_that_it_does_not_import() {
    needs!("python3");
    let sandbox = doubling_function();
    for name in ["token", "re", "traceback", "dis"] {
        sandbox.write(
            &format!("{name}.py"),
            "import os\nopen(os.environ['WORK'] + 'ran', 'w')\nraise SystemExit(5)",
        );
    }
    gets(&sandbox, "a.py", "import dataclasses\ndef solution(n): return 2 * n", "AC", "");
    gets(
        &sandbox,
        "b.py",
        "def solution(n):\n    return 1 // 0",
        "RE",
        "ZeroDivisionError: integer division or modulo by zero at b.py:2",
    );
    sandbox.judge("stress -s a.py --reference a.py --runs 5").exits(0);
    sandbox.write("statistics.py", "def twice(n): return 2 * n");
    gets(
        &sandbox,
        "c.py",
        "import statistics\ndef solution(n): return statistics.twice(n)",
        "AC",
        "",
    );
    assert!(!sandbox.path("ran").exists());
}

#[test]
#[ignore = "slow"]
fn functions_work_on_old_runtimes() {
    let java = "class Solution { int solution(int n) { return n / n * 2 * n; } }";
    for (name, file, source, error) in [
        ("jdk8", "Solution.java", java, "ArithmeticException: / by zero (Solution.java:1)"),
        (
            "python38",
            "a.py",
            "def solution(n: int) -> list[int]: return n // n * 2 * n",
            "ZeroDivisionError",
        ),
        ("node12", "a.js", "function solution(n) { return n ? 2 * n : null.x; }", "TypeError"),
    ] {
        let Some(folder) = toolchain(name) else { continue };
        let sandbox = doubling_function().with_tools_from(&folder);
        gets(&sandbox, file, source, "AC", "");
        gets(sandbox.case("1", "0", "0"), file, source, "RE", error);
    }
}

#[test]
#[ignore = "slow"]
fn java_finds_the_classes_that_it_uses_and_no_others() {
    needs!("javac");
    let sandbox = expecting("42");
    let main = "import java.util.*;\nimport lib.*;\npublic class Main { public static void main(String[] a) { System.out.println(Adder.add(Reader.read(), 0) + Half.VALUE); } }";
    sandbox.write("Reader.java", b"// \xc7\xd1\nclass Reader { static int read() { return new java.util.Scanner(System.in).nextInt(); } }");
    sandbox
        .write("Helpers.java", "class Half { static int VALUE = 21; }")
        .write("Other.java", "class Main { broken");
    let adder = "package lib;\npublic class Adder { public static int add(int a, int b) { return a + b; } }";
    gets(sandbox.write("lib/Adder.java", adder), "Main.java", main, "AC", "");
    gets(
        sandbox.write("lib/Adder.java", adder.replace("a + b", "b")),
        "Main.java",
        main,
        "WA",
        "got 21",
    );
    gets(
        sandbox.write("lib/Adder.java", adder.replace("a + b", "c")),
        "Main.java",
        main,
        "CE",
        "lib/Adder.java:2",
    );
    let uses = "class Main { public static void main(String[] a) { System.out.println(Far.N); } }";
    gets(
        sandbox.write("old/Far.java", "class Far { static int N = 42; }"),
        "Main.java",
        uses,
        "AC",
        "",
    );
    gets(sandbox.write("Far.java", "class Far { static int N = 0; }"), "Main.java", uses, "WA", "");
    let own = "import java.util.*;\nclass Main { public static void main(String[] a) { System.out.println(2 * new Scanner(System.in).nextInt()); } }";
    gets(sandbox.write("Scanner.java", "public class Scanner {}"), "Main.java", own, "AC", "");
}

#[test]
#[ignore = "slow"]
fn java_starts_the_right_main_or_says_that_it_has_none() {
    needs!("javac");
    let sandbox = expecting("42");
    gets(&sandbox, "Main.java", "public class Main { int answer; }", "CE", "there is no `main`");
    let two = "class Solver { void main() { System.out.println(42); } }\npublic class A { public static void main(String[] a) { new Solver().main(); } }";
    gets(&sandbox, "A.java", two, "AC", "");
    let (compact, instance) = (
        "void main() { System.out.println(42); }",
        "class A { void main() { System.out.println(42); } }",
    );
    if let Some(folder) = toolchain("jdk8") {
        let sandbox = expecting("42").with_tools_from(&folder);
        sandbox.write("a.java", compact).judge("-s a.java").exits(2).says("needs JDK 25");
        gets(&sandbox, "a.java", instance, "CE", "public static void main");
    }
    if let Some(folder) = toolchain("jdk25") {
        let sandbox = expecting("42").with_tools_from(&folder);
        gets(&sandbox, "my-1.java", &format!("public record P(int x) {{}}\n{compact}"), "AC", "");
        gets(&sandbox, "a.java", instance, "AC", "");
        gets(&sandbox, "a.java", "void main() { oops(); }", "CE", "a.java:1");
    }
}

#[test]
#[ignore = "slow"]
fn cpp23_builds_where_the_compiler_has_it() {
    needs!("g++");
    let source = "#include <string>\n#include <cstdio>\nint main() { printf(\"%d\", 42 * std::string(\"ab\").contains('a')); }";
    gets(&expecting("42"), "a.cpp", source, "AC", "");
    gets(&expecting("42"), "a.cpp", &source.replace("printf", "pritnf"), "CE", "pritnf");
    gets(
        &doubling_function(),
        "a.cpp",
        "int solution(int n) { return 2 * n * std::string(\"a\").contains('a'); }",
        "AC",
        "",
    );
}

fn csharp(sandbox: Sandbox) -> Sandbox {
    for mode in ["deep", "garbage", "hoard", "throw"] {
        sandbox.case(mode, mode, "답 1.5");
    }
    let source = r#"using System; using System.Collections.Generic; using System.Linq; using System.Numerics;
        class Program {
            static int Down(int n) { return n == 0 ? 0 : 1 + Down(n - 1); }
            static void Main() {
                string mode = Console.ReadLine();
                var kept = new List<long[]>();
                if (mode == "throw") kept.First();
                if (mode == "deep") Down(1000000);
                else for (int i = 0; i < 1000; i++) { if (mode == "garbage") kept.Clear(); kept.Add(Enumerable.Repeat(1L, 1 << 17).ToArray()); }
                #if ONLINE_JUDGE
                Console.WriteLine("답 " + (double)new BigInteger(3) / 2);
                #endif
            }
        }"#;
    let line = "-s '내 풀이.cs' -t 20 --memory-limit 256";
    let sandbox = sandbox.env("LC_ALL", "de_DE.UTF-8");
    assert_eq!(
        sandbox.write("내 풀이.cs", source).verdicts(line),
        "deep:AC garbage:AC hoard:MLE throw:RE"
    );
    sandbox.judge(&format!("cases/throw.in {line}")).says("InvalidOperationException");
    sandbox
        .write("내 풀이.cs", "class A { oops }")
        .judge(line)
        .exits(1)
        .says("CE")
        .says("내 풀이.cs(1,");
    assert_eq!(sandbox.list("").len(), 9);
    sandbox.assert_tidy();
    sandbox
}

#[test]
#[ignore = "slow"]
fn csharp_with_mono() {
    needs!("mcs mono");
    let sandbox = csharp(Sandbox::new());
    if !sandbox.run("sh -c 'command -v dotnet'").stdout.contains("dotnet") {
        sandbox
            .write("a.cs", "Console.WriteLine(1);")
            .judge("-s a.cs")
            .exits(2)
            .says("needs the .NET SDK");
    }
}

#[test]
#[ignore = "slow"]
fn csharp_with_dotnet() {
    let Some(folder) = toolchain("dotnet") else { return };
    let sandbox = csharp(Sandbox::new().with_tools_from(&folder));
    gets(
        &sandbox,
        "a.cs",
        "Console.WriteLine($\"답 {new List<double> { 1.5 }.Sum()}\");",
        "AC",
        "",
    );
}
