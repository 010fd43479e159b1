//! A warm run ends as a fresh one would: no wrong program survives by it, and generators still vary.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, has, needs};
use crate::warm::{ECHO, IDENTITY, java, logging, search};

#[track_caller]
fn assert_found(sandbox: &Sandbox, settings: &str, file: &str, source: &str, verdict: &str) {
    sandbox.write("judge.toml", settings).write(file, source);
    let report = sandbox.json(&format!("stress -s {file} -j 1 --runs 20 --seed 1"));
    let failure = &report["failure"];
    assert_eq!(failure["verdict"], verdict, "{source}\n{report}");
    assert_ne!(failure["standing"], "flaky", "{source}\n{report}");
}

#[test]
#[ignore = "slow"]
fn wrong_python_programs_are_found() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let folder =
        sandbox.write("../site-packages/loud.py", "print('hello')").path("../site-packages");
    let sandbox = sandbox.env("PYTHONPATH", folder.to_str().unwrap());
    for (source, verdict) in [
        ("print(input()); exit('no')", "RE"),
        ("print(input()); input()", "RE"),
        ("import os\nprint(input(), flush=True); os.abort()", "RE"),
        ("import loud\nprint(input())", "WA"),
        ("import os, sys\nsys.stdout = open(1, 'w')\nprint(input()); os._exit(0)", "WA"),
    ] {
        assert_found(&sandbox, ECHO, "a.py", source, verdict);
    }
    let flood = "print(input())\nfor _ in range(99): print(' ' * 99999)";
    assert_found(&sandbox, &format!("{ECHO}\nlimits.output = '1MiB'"), "a.py", flood, "OLE");
}

#[test]
#[ignore = "slow"]
fn wrong_node_programs_are_found() {
    needs!("node");
    let sandbox = Sandbox::new();
    let echo = "console.log(require('fs').readFileSync(0, 'utf8'))";
    for (source, verdict) in [
        (format!("{echo}; process.exitCode = 3"), "RE"),
        (format!("{echo}; setTimeout(() => {{ throw new Error(); }}, 1)"), "RE"),
        (format!("try {{ process.exit(); }} catch (error) {{}} {echo}"), "WA"),
        (format!("setTimeout(() => {echo}, 500).unref()"), "WA"),
    ] {
        assert_found(&sandbox, ECHO, "a.js", &source, verdict);
    }
    sandbox.write("module/package.json", r#"{"type": "module"}"#);
    assert_found(&sandbox, ECHO, "module/a.js", echo, "RE");

    // It is right only from its second call on.
    sandbox.write("own.js", "exports.seen = [];");
    let source = "const { seen } = require('./own');\nfunction solution(n) { return seen.push(n) > 1 || n < 1 ? n : 0; }";
    assert_found(&sandbox, IDENTITY, "a.js", source, "WA");
}

#[test]
#[ignore = "slow"]
fn wrong_java_programs_are_found() {
    needs!("javac java");
    let sandbox = Sandbox::new();
    for (body, verdict) in [
        ("new PrintWriter(System.out).println(word);", "WA"),
        ("System.out.close(); System.out.println(word);", "WA"),
        ("try { System.exit(0); } finally { System.out.println(word); }", "WA"),
        ("System.out.println(word); System.exit(3);", "RE"),
        ("System.out.println(word); throw new IOException();", "RE"),
        ("new Thread(() -> System.out.println(word.charAt(99))).start();", "RE"),
    ] {
        let source = java(&format!("String word = new Scanner(System.in).next(); {body}"));
        assert_found(&sandbox, ECHO, "Main.java", &source, verdict);
    }
}

#[test]
#[ignore = "slow"]
fn wrong_c_programs_are_found() {
    needs!("gcc");
    let sandbox = Sandbox::new();
    for (ending, verdict) in [
        ("_Exit(0);", "WA"),
        ("return 3;", "RE"),
        ("fflush(stdout); abort();", "RE"),
        (
            "volatile char *all = malloc(80 << 20); for (int i = 0; i < 80 << 20; i += 4096) all[i] = 1;",
            "MLE",
        ),
    ] {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ for (int c; (c = getchar()) > 0;) putchar(c); {ending} }}"
        );
        assert_found(
            &sandbox,
            &format!("{ECHO}\nlimits.memory = '64MiB'"),
            "a.c",
            &source,
            verdict,
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_warm_generator_gets_its_seed_and_draws_anew_without_one() {
    for (tool, file, source) in [
        ("python3", "a.py", "import sys\nprint(sys.argv[1])"),
        ("python3", "a.py", "import random\nprint(random.random()); random.seed(1)"),
        ("python3", "a.py", "import os, random\nprint(random.random())"),
        ("node", "a.js", "console.log(process.argv[2])"),
        ("javac", "Main.java", &java("System.out.println(args[0]);")),
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint main(int count, char **words) { puts(words[count - 1]); }",
        ),
    ] {
        if has(tool) {
            let sandbox = logging();
            let settings = format!("generator = '{file}'\nreference = ['cat']");
            sandbox.write(file, source).script("log.sh", "#!/bin/sh\ntee -a \"$LOG\"");
            let log = search(&sandbox, &settings, "log.sh", &sandbox.read("log.sh"));
            assert!(log.lines().collect::<BTreeSet<_>>().len() > 50, "{source}\n{log}");
        }
    }
}
