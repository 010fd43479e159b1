//! Warm runs stay warm. A broken one falls back to a fresh process, so no verdict would show it.
//! `warm_truth.rs` tests that they end as fresh ones do.

use crate::sandbox::{Sandbox, has, needs, toolchain};

const RUNS: usize = 60;

/// Inputs are one number, and a right program prints it.
pub const ECHO: &str = "generator = ['echo']\nreference = ['cat']";

/// A right function returns its argument.
pub const IDENTITY: &str = "function.returns = 'int'\nreference = ['cat']
input = [{ name = 'n', type = 'int', range = [0, 9999] }]";

/// In C and C++, whose processes have no other hook. A fork of a server has the variable.
const LOG_FRESH_START: &str = r#"#include <stdio.h>
#include <stdlib.h>
__attribute__((constructor)) static void log_start(void) {
    if (!getenv("JUDGE_REQUESTS")) { FILE *log = fopen(getenv("LOG"), "a"); fputs("start\n", log); fclose(log); }
}
"#;

/// A sandbox in which Python and Node log each of their starts.
pub fn logging() -> Sandbox {
    let sandbox = Sandbox::new();
    let python = "import os\ndef log(word):\n    with open(os.environ['LOG'], 'a') as file: print(word, file=file)\n\
                  log('start')\nos.register_at_fork(before=lambda: log('fork'))";
    sandbox
        .write("../hooks/sitecustomize.py", python)
        .write("../hooks/node.js", "require('fs').appendFileSync(process.env.LOG, 'start\\n')");
    let [log, hooks] = ["../log", "../hooks"].map(|name| sandbox.path(name).display().to_string());
    sandbox
        .env("LOG", &log)
        .env("PYTHONPATH", &hooks)
        .env("NODE_OPTIONS", &format!("--require \"{hooks}/node.js\""))
}

/// The same for the JVM of this toolchain, or for the usual one.
pub fn logging_java(version: Option<&str>) -> Option<Sandbox> {
    let Some(version) = version else {
        return has("javac java").then(|| logging().wrapping("java", "echo start >>\"$LOG\""));
    };
    let tools = toolchain(version)?;
    let sandbox = logging().with_tools_from(&tools).wrapping("java", "echo start >>\"$LOG\"");
    sandbox.script("../bin/javac", &format!("#!/bin/sh\nexec {:?} \"$@\"", tools.join("javac")));
    Some(sandbox)
}

/// A search that finds nothing. Gives what has been logged.
#[track_caller]
pub fn search(sandbox: &Sandbox, settings: &str, file: &str, source: &str) -> String {
    sandbox.write("judge.toml", settings).write(file, source).write("../log", "");
    let said = sandbox.judge(&format!("stress -s {file} -j 1 -t 20 --runs {RUNS}"));
    assert_eq!(said.status, Some(0), "{source}\n{}{}", said.stdout, said.stderr);
    sandbox.read("../log")
}

/// A start for each build step and each server is fine; one for each run is not.
#[track_caller]
pub fn assert_warm(sandbox: &Sandbox, settings: &str, file: &str, source: &str) -> String {
    let log = search(sandbox, settings, file, source);
    let starts = log.matches("start").count();
    assert!(starts < RUNS / 5, "{starts} starts of\n{source}");
    log
}

/// Every run is fresh, and few servers are tried.
#[track_caller]
fn assert_fresh(sandbox: &Sandbox, settings: &str, file: &str, source: &str) {
    let starts = search(sandbox, settings, file, source).matches("start").count();
    assert!((RUNS..RUNS + RUNS / 5).contains(&starts), "{starts} starts of\n{source}");
}

#[test]
#[ignore = "slow"]
fn python_forks_only_where_it_must() {
    needs!("python3");
    let sandbox = logging();
    sandbox.write("own.py", "seen = []");
    for (settings, forks, source) in [
        (IDENTITY, false, "import math\ndef solution(n): return n"),
        (IDENTITY, true, "import os\ndef solution(n): return n"),
        (ECHO, false, "print(input())"),
        (ECHO, false, "print(input()); exit()"),
        (
            ECHO,
            false,
            "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read(99)); sys.stdout.close()",
        ),
        (
            ECHO,
            false,
            "import sys\nassert sys.getrecursionlimit() == 1000\nsys.setrecursionlimit(9999)\nprint(input())",
        ),
        (
            ECHO,
            true,
            "import sys\nassert 'x' not in sys.path\nsys.path.append('x')\nprint(input())",
        ),
        (ECHO, true, "import own\nown.seen.append(input())\nprint(*own.seen)"),
        (ECHO, true, "out = open(1, 'w')\nout.write(open(0).read())"),
        (ECHO, true, "print(open('/dev/stdin').read())"),
        (
            ECHO,
            true,
            "import threading\nthreading.stack_size(1 << 26)\nthreading.Thread(target=lambda: print(input())).start()",
        ),
        (ECHO, true, "import atexit\natexit.register(print, input())"),
        (
            ECHO,
            true,
            "import os, sys\nclass Out(list):\n    write = list.append\n    def flush(self): os.write(1, ''.join(self).encode()); self.clear()\nsys.stdout = Out()\nprint(input())",
        ),
    ] {
        let log = assert_warm(&sandbox, settings, "a.py", source);
        assert!(log.contains("start"));
        assert_eq!(log.matches("fork").count() >= RUNS, forks, "{source}");
    }
}

#[test]
#[ignore = "slow"]
fn an_installed_package_is_imported_once_even_if_that_is_slow() {
    needs!("python3");
    let sandbox = logging();
    let paths =
        ["../hooks", "../site-packages"].map(|name| sandbox.path(name).display().to_string());
    let sandbox = sandbox.env("PYTHONPATH", &paths.join(":"));
    let package =
        "import sitecustomize, time\nsitecustomize.log('import')\ntime.sleep(1.5)\nseen = []";
    sandbox
        .write("../site-packages/slow/__init__.py", package)
        .write("own.py", "from slow import seen");
    for (settings, source) in [
        (
            IDENTITY,
            "import slow\ndef solution(n):\n    slow.seen.append(n)\n    return sum(slow.seen)",
        ),
        (ECHO, "import own\nown.seen.append(input())\nprint(*own.seen)"),
    ] {
        let log = assert_warm(&sandbox, settings, "a.py", source);
        // Once for each of two hash seeds, and for the fresh runs of the first input and the slowest.
        assert!((3..=4).contains(&log.matches("import").count()), "{source}");
    }
}

fn node_programs(sandbox: &Sandbox) {
    sandbox.write("own.js", "exports.seen = [];").write("data.json", "[]");
    for source in [
        "console.log(require('fs').readFileSync(0, 'utf8').trim())",
        "process.stdout.write(require('fs').readFileSync('/dev/stdin').toString())",
        "const lines = require('readline').createInterface({ input: process.stdin, output: process.stdout });
         lines.on('line', (line) => { console.log(+line); lines.close(); }).on('close', () => process.exit());",
        "(async () => { for await (const line of require('readline').createInterface({ input: process.stdin })) console.log(line); })()",
        "let all = ''; process.stdin.resume(); process.stdin.setEncoding('utf8');
         process.stdin.on('data', (text) => { all += text; }); process.on('exit', () => console.log(all));",
        "const text = require('fs').readFileSync(0, 'utf8'); setInterval(() => console.log('late'), 60000);
         setTimeout(() => { console.log(text); try { process.exit(0); } finally { console.log('after'); } }, 1);",
        "const { seen } = require('./own'), data = require('./data.json'); seen.push(1); data.push(1);
         Array.prototype.count = ([].count || 0) + 1; process.count = (process.count || 0) + 1; total = (global.total || 0) + 1;
         if (require.main === module && seen.length * data.length * [].count * process.count * total === 1) process.stdin.pipe(process.stdout);",
    ] {
        assert!(assert_warm(sandbox, ECHO, "a.js", source).contains("start"));
    }
    for source in [
        "function solution(n) { console.log(n); return n; }",
        "const { seen } = require('./own');\nfunction solution(n) { return n * seen.push(n); }",
    ] {
        assert_warm(sandbox, IDENTITY, "a.js", source);
    }
}

#[test]
#[ignore = "slow"]
fn node_starts_once() {
    needs!("node");
    node_programs(&logging());
}

#[test]
#[ignore = "slow"]
fn node_12_starts_once() {
    if let Some(tools) = toolchain("node12") {
        node_programs(&logging().with_tools_from(&tools));
    }
}

#[test]
#[ignore = "slow"]
fn node_programs_that_cannot_run_warm_cost_few_starts() {
    needs!("node");
    let sandbox = logging();
    assert_fresh(&sandbox, ECHO, "a.mjs", "process.stdin.pipe(process.stdout)");
    let source = "Buffer.prototype.runs = (Buffer.prototype.runs || 0) + 1;
                  const input = require('fs').readFileSync(0); console.log(input.toString().repeat(input.runs))";
    assert_fresh(&sandbox, ECHO, "a.js", source);
}

pub fn java(body: &str) -> String {
    format!(
        "import java.io.*; import java.util.*;
         public class Main {{ static int runs; public static void main(String[] args) throws Exception {{ {body} }} }}"
    )
}

fn java_programs(sandbox: &Sandbox) {
    for body in [
        "Scanner in = new Scanner(System.in); System.out.println(in.nextLong() * ++runs); in.close(); System.out.close();",
        "DataInputStream in = new DataInputStream(new FileInputStream(FileDescriptor.in));
         try (OutputStream out = new FileOutputStream(FileDescriptor.out)) { for (int c; (c = in.read()) > 0; ) out.write(c); }
         in.close();",
        "new Thread(null, () -> {
             try { System.out.println(new BufferedReader(new InputStreamReader(System.in)).readLine()); System.exit(0); }
             catch (IOException error) {} finally { System.out.println(\"after\"); }
         }, \"big\", 1 << 26).start();",
        "if (System.setProperty(\"seen\", \"\") != null || Locale.getDefault() == Locale.KOREA) return;
         Locale.setDefault(Locale.KOREA); System.out.println(new Scanner(System.in).next());
         System.setOut(System.err); System.setIn(null);",
    ] {
        assert!(assert_warm(sandbox, ECHO, "Main.java", &java(body)).contains("start"));
    }
    let function = "class Solution { static int runs; int solution(int n) { return n * ++runs; } }";
    assert_warm(sandbox, IDENTITY, "Solution.java", function);
}

#[test]
#[ignore = "slow"]
fn the_jvm_starts_once() {
    logging_java(None).iter().for_each(java_programs);
}

#[test]
#[ignore = "slow"]
fn jdk_8_starts_once() {
    logging_java(Some("jdk8")).iter().for_each(java_programs);
}

#[test]
#[ignore = "slow"]
fn jdk_25_starts_once() {
    let Some(sandbox) = logging_java(Some("jdk25")) else { return };
    java_programs(&sandbox);
    let source = "void main() { IO.println(new Scanner(System.in).next()); }";
    assert_warm(&sandbox, ECHO, "Main.java", source);
}

#[test]
#[ignore = "slow"]
fn kotlin_starts_once() {
    needs!("kotlinc");
    let Some(sandbox) = logging_java(None) else { return };
    let source = "var runs = 0\nfun main() { println(readln().repeat(++runs)); kotlin.system.exitProcess(0) }";
    assert_warm(&sandbox, ECHO, "a.kt", source);
}

#[test]
#[ignore = "slow"]
fn java_programs_that_cannot_run_warm_cost_few_starts() {
    let Some(sandbox) = logging_java(None) else { return };
    let body = "String word = new Scanner(System.in).next();
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(word)));";
    assert_fresh(&sandbox, ECHO, "Main.java", &java(body));
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[ignore = "slow"]
fn c_and_cpp_programs_are_forked() {
    needs!("gcc g++");
    let sandbox = logging();
    let c = r#"static long n; static void print(void) { printf("%ld\n", n); }
        int main(void) { if (n || rand() != 1804289383 || getenv("LD_PRELOAD")) return 1; scanf("%ld", &n); atexit(print); }"#;
    let cpp = "#include <iostream>\n#include <thread>
        std::string word = [] { std::ios::sync_with_stdio(false); std::string read; std::cin >> read; return read; }();
        int main() { std::thread([] { std::cout << word; }).join(); }";
    let function = "int runs; int solution(int n) { return n * ++runs; }";
    for (settings, file, source) in
        [(ECHO, "a.c", c), (ECHO, "a.cpp", cpp), (IDENTITY, "b.cpp", function)]
    {
        assert_warm(&sandbox, settings, file, &format!("{LOG_FRESH_START}{source}"));
    }
    let settings =
        format!("{ECHO}\nlanguage.c.build = ['gcc', '-static', '-o', '{{exe}}', '{{source}}']");
    assert_fresh(&sandbox, &settings, "a.c", &format!("{LOG_FRESH_START}{c}"));
}

#[test]
#[ignore = "slow"]
fn grading_starts_afresh_and_builds_no_server() {
    needs!("gcc");
    let sandbox = logging().wrapping("gcc", "echo \"$@\" >>\"$LOG\"");
    let accepting = format!("{LOG_FRESH_START}int main(void) {{ return 0; }}");
    sandbox
        .write("a.c", &accepting)
        .write("check.c", &accepting)
        .case("1", "", "")
        .case("2", "", "");
    sandbox.judge("-s a.c --checker check.c").exits(0);
    let log = sandbox.read("../log");
    assert_eq!((log.matches("start\n").count(), log.contains("judge_server")), (4, false), "{log}");
}
