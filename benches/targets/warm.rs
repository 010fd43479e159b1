//! How many runs a second `judge stress` makes.

use crate::measure::{Bench, has, medians, show};

const SUM: &str = "function.returns = 'int'\nreference = 'reference.py'
input = [{ name = 'a', type = 'int', range = [0, 1000000] }, { name = 'b', type = 'int', range = [0, 1000000] }]";

const FRESH_RUNS: usize = 100;

const SUM_IN_CPP: &str = "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";

/// The tool that each needs, its file and source, and how many times the rate of fresh processes it must reach.
const STDIN_PROGRAMS: [(&str, &str, &str, f64); 5] = [
    (
        "gcc",
        "sum.c",
        "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }",
        3.0,
    ),
    ("g++", "sum.cpp", SUM_IN_CPP, 3.0),
    (
        "javac",
        "Main.java",
        "public class Main { public static void main(String[] args) { java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }",
        10.0,
    ),
    ("kotlinc", "sum.kt", "fun main() = println(readln().split(' ').sumOf { it.toLong() })", 10.0),
    (
        "node",
        "sum.js",
        "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number); console.log(a + b);",
        10.0,
    ),
];

/// Stdin programs with `-j 1` and a C++ reference, against fresh processes of the same two programs.
pub fn stdin_programs(bench: &mut Bench) {
    if !has("g++") {
        return;
    }
    bench.write("judge.toml", SUM.replace("function.returns = 'int'\n", "").replace(".py", ".cpp"));
    bench.write("reference.cpp", SUM_IN_CPP);
    for i in 0..FRESH_RUNS {
        bench.write(&format!("fresh/{i}.in"), format!("{i} 0\n"));
        bench.write(&format!("fresh/{i}.out"), format!("{i}\n"));
    }
    for (_, file, source, target) in STDIN_PROGRAMS.into_iter().filter(|(tool, ..)| has(tool)) {
        bench.write(file, source);
        let warm = || {
            let report = bench.json(&format!("judge stress -s {file} -j 1 --for 3s"), 0);
            report["runs"].as_f64().unwrap() / report["wall_ms"].as_f64().unwrap() * 1000.0
        };
        // Grading starts a process for each case, and a run of a search needs one of each program.
        let seconds = |source: &str| bench.run(&format!("judge fresh -s {source} -j 1"), 0).seconds;
        let fresh = || FRESH_RUNS as f64 / (seconds(file) + seconds("reference.cpp"));
        // The first search also builds the server.
        bench.run(&format!("judge stress -s {file} --runs 1"), 0);
        let [warm, fresh] = medians(3, [&warm, &fresh]);
        show(&format!("{file} (runs/s)"), warm);
        show(&format!("{file} in fresh processes (runs/s)"), fresh);
        bench.at_least(&format!("{file}: rate / that of fresh processes"), warm / fresh, target);
    }
}

pub fn rate(bench: &mut Bench) {
    // The real interpreter, so that no baseline pays for a version manager's shim.
    let python =
        bench.run("python3 -c 'import sys; print(sys.executable)'", 0).stdout.trim().to_string();
    bench.write("judge.toml", SUM);
    for name in ["reference.py", "function.py"] {
        bench.write(name, "def solution(a, b): return a + b");
    }
    bench.write("sum.py", format!("#!{python} -S\nprint(sum(map(int, input().split())))"));
    bench.write(
        "gen.py",
        format!(
            "#!{python} -S\nimport random\nprint(random.randrange(10**6), random.randrange(10**6))"
        ),
    );
    // A program that imports `os` could leave state behind, so each of its runs is a fork.
    for name in ["sum.py", "gen.py"] {
        let source = std::fs::read_to_string(bench.path(name)).unwrap();
        bench.write(&format!("os_{name}"), format!("import os\n{source}"));
    }
    bench.run("chmod +x sum.py gen.py", 0);

    let seconds_per_run =
        |flags: &str| bench.run(&format!("judge stress --runs 2000 {flags}"), 0).seconds / 2000.0;
    let start = || {
        (0..50).map(|_| bench.run(&format!("{python} -S -c pass"), 0).seconds).sum::<f64>() / 50.0
    };
    let [start, one, all, programs, forked] = medians(
        3,
        [
            &start,
            &|| seconds_per_run("-s function.py -j 1"),
            &|| seconds_per_run("-s function.py"),
            &|| seconds_per_run("-s sum.py --reference sum.py --generator gen.py"),
            &|| seconds_per_run("-s os_sum.py --reference os_sum.py --generator os_gen.py"),
        ],
    );
    show("python3 -S -c pass (ms)", start * 1000.0);
    show("judge stress (runs/s)", 1.0 / all);
    show("with a generator and stdin programs (runs/s)", 1.0 / programs);
    show("the same, where all three need forks (runs/s)", 1.0 / forked);
    bench.at_most("one run with -j 1 / python3 -S -c pass", one / start, 0.5);
    if has("oj") {
        let line = "oj generate-input --hack-actual ./sum.py --hack-expected ./sum.py ./gen.py 1";
        show("oj generate-input --hack (runs/s)", oj_rate(bench, line));
    }
    if has("stressed") {
        let theirs =
            bench.run("stressed -s ./gen.py -c ./sum.py ./sum.py -n 200", 0).seconds / 200.0;
        show("stressed (runs/s)", 1.0 / theirs);
        bench.at_least("judge's rate / stressed's", theirs / all, 10.0);
        bench.at_least("the same with a generator and stdin programs", theirs / programs, 10.0);
        show("the same, where all three need forks", theirs / forked);
    }
}

/// It never ends unless it finds something, so it gets five seconds.
fn oj_rate(bench: &Bench, line: &str) -> f64 {
    bench.write("counted.sh", "printf x >>count; exec ./gen.py");
    bench.run(&format!("timeout 5 {}", line.replace("./gen.py", "'sh counted.sh'")), 124);
    std::fs::read(bench.path("count")).unwrap().len() as f64 / 5.0
}
