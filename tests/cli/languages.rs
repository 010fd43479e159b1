//! Source files, built with their real toolchains.

use crate::sandbox::{Said, Sandbox, can_confine, needs};

const FOLDER: &str = "it's a \"폴더\" $x";

/// `source` doubles a number, and prints it after a Hangul letter.
fn doubles(tools: &str, extension: &str, source: &str) {
    needs!(tools);
    let sandbox = Sandbox::new().env("LC_ALL", "C");
    sandbox.case("1", "21\n", "답 42\n").case("2", "1\n", "답 3\n");
    let [good, bad] = ["내 풀이", "bad one"].map(|name| format!("{FOLDER}/{name}.{extension}"));
    sandbox.write(&good, source).write(&bad, format!("{source}\n)oops("));
    let said = sandbox.judge(&format!("--memory-limit 256 -s {}", shell_words::quote(&good)));
    said.exits(1).says("AC  1").says("expected 3, got 2");
    let said = sandbox.judge(&format!("--format json -s {}", shell_words::quote(&bad))).exits(1);
    assert!(said.json()["cases"].as_array().unwrap().iter().all(|case| case["verdict"] == "CE"));
    said.says(&format!("bad one.{extension}"));
    // Debian 12 has Swift only behind a wrapper that makes mounts, which the sandbox forbids.
    if extension != "swift" && can_confine() {
        let confined = |file| sandbox.judge(&format!("--sandbox -s {}", shell_words::quote(file)));
        confined(&good).exits(1).says("AC  1").says("expected 3, got 2");
        confined(&bad)
            .exits(1)
            .says("CE")
            .says(&format!("bad one.{extension}"))
            .never_says("cache");
    }
    assert_eq!(sandbox.list(FOLDER).len(), 2);
    sandbox.assert_tidy();
}

#[test]
#[ignore = "slow"]
fn c() {
    doubles(
        "gcc",
        "c",
        "#include <stdio.h>\n#include <math.h>\nint main() { double n; scanf(\"%lf\", &n); printf(\"답 %.0f\", 2 * sqrt(n * n)); }",
    );
}

#[test]
#[ignore = "slow"]
fn cpp() {
    doubles(
        "g++",
        "cpp",
        "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << \"답 \" << 2 * n; }",
    );
}

#[test]
#[ignore = "slow"]
fn rust() {
    doubles(
        "rustc",
        "rs",
        "fn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap(); print!(\"답 {}\", 2 * s.trim().parse::<i32>().unwrap()); }",
    );
}

#[test]
#[ignore = "slow"]
fn go() {
    doubles(
        "go",
        "go",
        "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(\"답\", 2*n) }",
    );
}

#[test]
fn python() {
    doubles("python3", "py", "print('답', 2 * int(input()))");
}

#[test]
#[ignore = "slow"]
fn java() {
    let main = "public static void main(String[] a) { System.out.println(\"답 \" + 2 * new java.util.Scanner(System.in).nextInt()); }";
    doubles(
        "javac java",
        "java",
        &format!("package a.b;\nclass Helper {{}}\npublic class 풀이 {{ {main} }}"),
    );
}

#[test]
#[ignore = "slow"]
fn kotlin() {
    doubles("kotlinc java", "kt", "fun main() { println(\"답 ${2 * readln().toInt()}\") }");
}

#[test]
fn javascript() {
    doubles("node", "js", "console.log('답', 2 * require('fs').readFileSync(0, 'utf8'));");
}

#[test]
#[ignore = "slow"]
fn swift() {
    doubles("swiftc", "swift", "print(\"답\", 2 * Int(readLine()!)!)");
}

#[test]
#[ignore = "slow"]
fn runtimes_get_the_memory_limit() {
    needs!("javac java node");
    let sandbox = Sandbox::new();
    sandbox
        .case("deep", "deep", "ok")
        .case("exit", "exit", "ok")
        .case("garbage", "garbage", "ok")
        .case("hoard", "hoard", "ok");
    sandbox.write(
        "Main.java",
        r#"public class Main {
            static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }
            public static void main(String[] a) {
                String mode = new java.util.Scanner(System.in).next();
                java.util.List<long[]> kept = new java.util.ArrayList<>();
                if (mode.equals("exit")) System.exit(3);
                if (mode.equals("deep")) down(1000000);
                else for (int i = 0; i < 1000; i++) { if (mode.equals("garbage")) kept.clear(); kept.add(new long[1 << 17]); }
                System.out.println("ok");
            }
        }"#,
    );
    sandbox.write(
        "main.js",
        "const mode = require('fs').readFileSync(0, 'utf8'), down = n => n && 1 + down(n - 1);
         let kept = [];
         if (mode == 'exit') process.abort();
         if (mode == 'deep') down(1000000);
         else for (let i = 0; i < 1000; i++) { if (mode == 'garbage') kept = []; kept.push(new Array(1 << 17).fill(1.5)); }
         console.log('ok');",
    );
    for file in ["Main.java", "main.js"] {
        assert_eq!(
            sandbox.verdicts(&format!("-s {file} -t 20 --memory-limit 256")),
            "deep:AC exit:RE garbage:AC hoard:MLE",
            "{file}"
        );
    }
}

/// `gcc` behind a wrapper that counts its builds.
fn counting() -> Sandbox {
    let sandbox = Sandbox::new();
    let real = sandbox.run("sh -c 'command -v gcc'").stdout;
    sandbox.script(
        "bin/gcc",
        &format!(
            "#!/bin/sh\n[ $1 = --version ] || printf x >>builds\nexec {} \"$@\"\n",
            real.trim()
        ),
    );
    sandbox.case("1", "", "1").write(
        "a b/main.c",
        "#include <stdio.h>\n#include \"one.h\"\nint main() { printf(\"%d\", N); }",
    );
    sandbox.write("a b/one.h", "#include \"deep/two.h\"").write("a b/deep/two.h", "#define N 1");
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    sandbox.env("PATH", &path)
}

#[test]
#[ignore = "slow"]
fn a_build_is_reused_until_something_that_affects_it_changes() {
    needs!("gcc");
    let sandbox = counting();
    let run =
        |sandbox: &Sandbox| (sandbox.verdicts("-s 'a b/main.c'"), sandbox.read("builds").len());
    assert_eq!(run(&sandbox), ("1:AC".into(), 1));
    assert_eq!(run(&sandbox), ("1:AC".into(), 1));
    assert_eq!(run(sandbox.write("a b/deep/two.h", "#define N 2")), ("1:WA".into(), 2));
    assert_eq!(
        run(sandbox.script("bin/gcc", &(sandbox.read("bin/gcc") + "# newer"))),
        ("1:WA".into(), 3)
    );
    assert_eq!(run(sandbox.write("a b/main.c", "int main() { return 1; }")), ("1:RE".into(), 4));
}

#[test]
#[ignore = "slow"]
fn a_header_that_appears_or_a_file_in_the_command_changes_the_build() {
    needs!("gcc");
    let sandbox = Sandbox::new().env("C_INCLUDE_PATH", "system");
    sandbox.case("1", "", "").write("system/a.h", "#define A 0");
    sandbox.write("m.c", "#include \"a.h\"\nint main() { return A; }").judge("-s m.c").exits(0);
    sandbox.write("a.h", "#define A 3").judge("-s m.c").says("exit code 3");
    sandbox
        .case("1", "", "")
        .write("judge.toml", "[language.c]\nbuild = ['gcc', '-o', '{exe}', '{source}', 'lib.c']");
    sandbox.write("m.c", "#include <a.h>\n#if __has_include(\"b.h\")\n#error b\n#endif\nextern int b;\nint main() { return A + b; }");
    sandbox
        .write("system/a.h", "#define A 0")
        .write("lib.c", "int b = 0;")
        .judge("-s m.c")
        .exits(0);
    sandbox.write("lib.c", "int b = 1;").judge("-s m.c").says("exit code 1");
    sandbox.write("system/a.h", "#define A 1").judge("-s m.c").says("exit code 2");
    sandbox.write("b.h", "").judge("-s m.c").says("#error b");
}

#[test]
#[ignore = "slow"]
fn judges_may_build_at_once_or_without_a_cache() {
    needs!("gcc");
    let sandbox = counting();
    let judges: Vec<_> =
        (0..4).map(|_| sandbox.command("judge -s 'a b/main.c'").spawn().unwrap()).collect();
    judges.into_iter().for_each(|judge| drop(Said::wait(judge).exits(0)));
    assert_eq!(sandbox.path("../cache/judge/builds").read_dir().unwrap().count(), 2);
    let sandbox = sandbox.env("XDG_CACHE_HOME", "/dev/null/none");
    sandbox.judge("-s 'a b/main.c'").exits(0);
    sandbox.assert_tidy();
}

#[test]
fn a_missing_compiler_says_what_to_install() {
    let sandbox = Sandbox::new().env("PATH", "/nowhere");
    sandbox
        .case("1", "", "")
        .write("a.go", "")
        .judge("-s a.go")
        .exits(2)
        .says("`go` isn't installed")
        .says("apt install golang-go");
}

#[test]
#[ignore = "slow"]
fn settings_add_a_language_and_builds_have_a_time_limit() {
    let sandbox = Sandbox::new();
    let settings = "[language.text]\nextensions = ['text']\nbuild = ['cp', '{source}', '{exe}']\nrun = ['cat', '{exe}']\n\
                    [language.slow]\nextensions = ['slow']\nbuild = ['sleep', '15']\nrun = ['true']\nbuild_time = '100ms'";
    sandbox
        .write("judge.toml", settings)
        .case("1", "", "hi")
        .write("a.text", "hi")
        .write("a.slow", "");
    sandbox.judge("-s a.text").exits(0);
    sandbox.judge("-s a.slow").exits(1).says("CE").says("the build passed its time limit");
    sandbox.assert_tidy();
}

#[test]
fn typescript_may_await_outside_a_function() {
    let Some(node) = crate::sandbox::toolchain("node") else { return };
    let sandbox = Sandbox::new().with_tools_from(&node);
    sandbox
        .case("1", "", "7")
        .write("a.ts", "const n: number = await Promise.resolve(7);\nconsole.log(n);");
    sandbox.judge("-s a.ts").exits(0);
}
