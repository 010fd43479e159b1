//! A build is never stale, and its failure is the source's only if the toolchain works.

use crate::sandbox::{Sandbox, needs, wait_until};

const SEVEN: &str = "#include <stdio.h>\nint main() { puts(\"7\"); }";

fn seven() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "7").write("a.c", SEVEN);
    sandbox
}

fn cached(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let files = sandbox.list("../cache").into_iter().filter(|path| path.ends_with(name));
    files.map(|path| format!("../cache/{path}")).collect()
}

#[test]
#[ignore = "slow"]
fn a_damaged_build_is_made_again() {
    needs!("gcc");
    let sandbox = seven();
    for damage in ["truncate -s 1000", "rm", "chmod -x", "truncate -s 0"] {
        sandbox.judge("-s a.c").exits(0);
        sandbox.run(&format!("{damage} {}", cached(&sandbox, "/main")[0])).exits(0);
    }
    sandbox.judge("-s a.c").exits(0);
}

#[test]
fn a_broken_toolchain_or_machine_is_no_ce() {
    needs!("gcc");
    let fails =
        |how: &str| seven().wrapping("gcc", &format!("case \"$*\" in --version) ;; {how};; esac"));
    let full = "echo 'ld: final link failed: No space left on device' >&2; exit 1";
    fails(&format!("*/cache/*) {full}")).judge("-s a.c").exits(0);
    fails(&format!("*a.c*) {full}"))
        .judge("-s a.c")
        .exits(2)
        .says("by the machine's fault")
        .says("No space left");
    let said = fails("*) echo 'cannot execute as' >&2; exit 1").judge("-s a.c").exits(2);
    said.says("`gcc` can't build even the smallest program").says("cannot execute as");
    seven()
        .write("a.c", "int main() { puts(\"No space left on device\") }")
        .judge("-s a.c")
        .exits(1)
        .says("CE");
}

#[test]
fn a_toolchain_too_old_for_the_driver_is_no_ce() {
    needs!("rustc");
    let sandbox = seven().wrapping(
        "rustc",
        "case \"$*\" in *submission.rs*) echo 'error: too new' >&2; exit 1;; esac",
    );
    sandbox.write("judge.toml", "function.returns = 'int'\ninput = [{ name = 'n', type = 'int' }]");
    sandbox.case("1", "7", "7").write("a.rs", "fn solution(n: i32) -> i32 { n }");
    sandbox
        .judge("-s a.rs")
        .exits(2)
        .says("can't build even the smallest function")
        .says("current version of Rust");
}

#[test]
fn go_builds_without_a_home() {
    needs!("go");
    let sandbox = seven();
    sandbox.write("a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(7) }");
    sandbox.run("env -u HOME -u XDG_CACHE_HOME -u GOCACHE judge -s a.go").exits(0);
}

#[test]
#[ignore = "slow"]
fn whatever_a_build_command_leads_to_changes_the_build() {
    needs!("gcc ar javac make");
    let source = "#include <stdio.h>\nint v(void);\nint main() { printf(\"%d\", V); }";
    let library =
        "echo \"int v(void) { return $N; }\" | gcc -xc -c - -o v.o; ar rcs libv.a v.o; rm v.o";
    for (build, prepare) in [
        ("'gcc', '@flags.txt', '-o', '{exe}', '{source}'", "echo -DV=$N >flags.txt"),
        (
            "'gcc', '@f', '-o', '{exe}', '{source}'",
            "[ -e f ] || echo -include d/v.h >f; mkdir -p d; echo \"#define V $N\" >d/v.h",
        ),
        ("'gcc', '-DV=v()', '-o', '{exe}', '{source}', '-L.', '-lv'", library),
        (
            "'sh', '-c', 'gcc -DV=v\\(\\) -o $0 $1 v.c', '{exe}', '{source}'",
            "echo \"int v() { return $N; }\" >v.c",
        ),
        (
            "'sh', '-c', 'gcc -DV=v\\(\\) -o $0 $1 lib/*.c', '{exe}', '{source}'",
            "mkdir -p lib; echo \"int v() { return $N; }\" >lib/v.c",
        ),
        (
            "'sh', '-c', 'gcc $(cat f) -o $0 $1', '{exe}', '{source}'",
            "[ -e f ] || echo -include d/v.h >f; mkdir -p d; echo \"#define V $N\" >d/v.h",
        ),
        ("'make', 'OUT={exe}'", "printf 'all:\\n\\tgcc -DV=%s -o $(OUT) a.c' $N >Makefile"),
    ] {
        let sandbox = seven();
        sandbox.write("a.c", source).write("judge.toml", format!("language.c.build = [{build}]"));
        for (number, verdict) in [(7, "1:AC"), (8, "1:WA")] {
            sandbox.feed("sh", format!("N={number}; {prepare}")).exits(0);
            assert_eq!(sandbox.verdicts("-s a.c"), verdict, "{build}");
        }
        assert_eq!(cached(&sandbox, "/main"), [""; 0], "{build}");
    }
    let sandbox = seven();
    sandbox.write(
        "judge.toml",
        "language.java.build = ['javac', '-sourcepath', '{folder}/../lib', '-d', '{dir}', '{sources}']",
    );
    sandbox.write(
        "p/Main.java",
        "class Main { public static void main(String[] a) { System.out.println(V.N); } }",
    );
    for (number, verdict) in [(7, "1:AC"), (8, "1:WA")] {
        sandbox.write("lib/V.java", format!("class V {{ static int N = {number}; }}"));
        assert_eq!(sandbox.verdicts("-s p/Main.java"), verdict);
    }
}

#[test]
#[ignore = "slow"]
fn a_build_serves_from_any_current_folder() {
    needs!("gcc");
    let sandbox = seven();
    sandbox.write("elsewhere/.keep", "");
    sandbox.judge("-c true --checker a.c --protocol testlib").exits(0);
    sandbox.run("sh -c 'cd elsewhere && judge ../cases -c true --checker ../a.c'").exits(0);
    assert_eq!(cached(&sandbox, "/main").len(), 1);
}

#[test]
fn make_is_asked_each_time() {
    needs!("gcc make");
    let sandbox = seven();
    let source = "#include <stdio.h>\nint v(void);\nint main() { printf(\"%d\", v()); }";
    sandbox.write("p/a.c", source).write("p/Makefile", "all:\n\tgcc -o $(OUT) a.c ../shared/v.c");
    sandbox.write("p/judge.toml", "language.c.build = ['make', 'OUT={exe}']");
    sandbox
        .write("q/a.c", source)
        .write("q/Makefile", "main:\n\tgcc -o main a.c $(WORK)/shared/v.c");
    for (number, verdict) in [(7, "1:AC"), (8, "1:WA")] {
        sandbox.write("shared/v.c", format!("int v(void) {{ return {number}; }}"));
        assert_eq!(sandbox.verdicts("cases --config p/judge.toml -s q"), verdict);
        sandbox.run("sh -c 'cd p && judge ../cases --config judge.toml -s a.c'").exits(number - 7);
    }
}

#[test]
#[ignore = "slow"]
fn a_build_follows_system_headers_and_libraries_of_every_source() {
    needs!("gcc ar");
    let sandbox = seven();
    let system = sandbox.path("../system").display().to_string();
    let sandbox = sandbox.env("C_INCLUDE_PATH", &system).env("LIBRARY_PATH", &system);
    // No scanner can follow this include, and it isn't in the last file that is compiled.
    let main = "#include <stdio.h>\n#define H <n.h>\n#include H\nint v(void);\nint main() { printf(\"%d\", N + v()); }";
    sandbox.write("p/main.c", main).write("p/z.c", "int z;");
    let sandbox = sandbox.wrapping("gcc", "[ $1 = -O2 ] && set -- \"$@\" -lv");
    for (header, library, verdict) in [(3, 4, "1:AC"), (4, 4, "1:WA"), (4, 3, "1:AC")] {
        sandbox.write("../system/n.h", format!("#define N {header}"));
        sandbox.write("../system/v.c", format!("int v(void) {{ return {library}; }}"));
        sandbox.run("sh -c 'cd ../system && gcc -c v.c && ar rcs libv.a v.o'").exits(0);
        assert_eq!(sandbox.verdicts("-s p"), verdict);
    }
    let said = sandbox.judge("-s p -vv").exits(0).says("the build is reused");
    said.says("ran the solution `").says("exit code 0").never_says("-O2");
}

#[test]
fn a_build_that_reads_what_no_compiler_lists_is_not_reused() {
    needs!("gcc");
    let sandbox = seven();
    let source = r#"#include <stdio.h>
        extern const char text[];
        __asm__(".data\ntext: .incbin \"n.txt\"\n.byte 0\n.text");
        int main() { puts(text); }"#;
    for (number, verdict) in
        [("7", "1:AC"), ("8", "1:WA")].into_iter().filter(|_| cfg!(target_os = "linux"))
    {
        assert_eq!(sandbox.write("a.c", source).write("n.txt", number).verdicts("-s a.c"), verdict);
    }
}

#[test]
#[ignore = "slow"]
fn a_source_reaches_its_compiler_byte_for_byte() {
    needs!("python3 gcc");
    let sandbox = seven();
    sandbox
        .write("a.py", b"# coding: latin-1\nprint(len('\xe4\xf6\xfc\xdf\xe9\xe8\xe0'))")
        .judge("-s a.py")
        .exits(0);
    let c = b"#include <stdio.h>\nint main() { printf(\"%d\", (int)sizeof \"\xc7\xd1\xb1\xdb\xc0\xda\"); }";
    sandbox.write("a.c", c).judge("-s a.c").exits(0);
    let utf16: Vec<u8> = "\u{feff}print(7)".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox
        .write("a.py", utf16)
        .judge("-s a.py")
        .exits(2)
        .says("a.py: the file is in UTF-16")
        .says("save it as UTF-8");

    sandbox
        .write("judge.toml", "function.returns = 'int'\ninput = [{ name = 'n', type = 'int' }]")
        .case("1", "5", "7");
    sandbox
        .write("f.py", b"# coding: cp1251\ndef solution(n): return n + len('\xe4\xe0')")
        .judge("-s f.py")
        .exits(0);
}

#[test]
#[ignore = "slow"]
fn java_takes_any_encoding_in_comments_but_none_is_guessed_for_strings() {
    needs!("javac");
    let sandbox = seven();
    let program = |body: &[u8]| {
        [b"class Main { public static void main(String[] a) { ", body, b" } }"].concat()
    };
    sandbox
        .write("Main.java", program(b"/* \xc7\xd1 */ System.out.println(7);"))
        .judge("-s Main.java")
        .exits(0);
    sandbox.write("Main.java", program(b"System.out.println(5 + \"// \xc7\xd1\".length());"));
    sandbox.judge("-s Main.java").exits(1).says("CE").says("save it as UTF-8");
    sandbox
        .write("judge.toml", "function.returns = 'int'\ninput = [{ name = 'n', type = 'int' }]")
        .case("1", "5", "7");
    sandbox.write(
        "S.java",
        b"// \xc7\xd1\r\npackage p;\r\nclass Solution { int solution(int n) { return n + 2; } }",
    );
    sandbox.judge("-s S.java").exits(0);
}

#[test]
#[ignore = "slow"]
fn the_slow_header_is_compiled_ahead_from_the_second_edit_on() {
    needs!("g++");
    let sandbox = seven().wrapping("g++", "echo \"$*\" >>$WORK/../log");
    let edit = |number: u32| {
        let source = format!(
            "#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\nint main() {{ std::cout << {number}; }}"
        );
        sandbox.write("a.cpp", source).verdicts("-s a.cpp")
    };
    assert_eq!(edit(1), "1:WA");
    sandbox.assert_tidy();
    assert_eq!(edit(2), "1:WA");
    wait_until("the header is compiled", || sandbox.processes().is_empty());
    let header = cached(&sandbox, ".gch").remove(0);
    assert!(!sandbox.read("../log").contains("-include"));
    assert_eq!(edit(7), "1:AC");
    // GCC marks a header that it takes ready-made with `!`.
    let command = sandbox.read("../log").lines().last().unwrap().to_string();
    let flags: Vec<&str> = command
        .split(' ')
        .filter(|word| ["-O", "-std", "-D", "-pthread"].iter().any(|start| word.starts_with(start)))
        .collect();
    let included = command.split_once(" -include ").unwrap().1;
    sandbox
        .run(&format!("g++ {} -include {included} -H -fsyntax-only a.cpp", flags.join(" ")))
        .exits(0)
        .says("! /");

    sandbox.run(&format!("truncate -s 1000000 {header}")).exits(0);
    assert_eq!(edit(8), "1:WA");
    wait_until("the header is compiled again", || sandbox.processes().is_empty());
}
