//! How fast `judge stress` runs, and how soon it finds each known mistake.

use std::path::Path;

use crate::measure::{Bench, has, medians, show};

const SUM: &str = "function.returns = 'int'\nreference = 'reference.py'
input = [{ name = 'a', type = 'int', range = [0, 1000000] }, { name = 'b', type = 'int', range = [0, 1000000] }]";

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
    bench.run("chmod +x sum.py gen.py", 0);

    let seconds_per_run =
        |flags: &str| bench.run(&format!("judge stress --runs 2000 {flags}"), 0).seconds / 2000.0;
    let start = || {
        (0..50).map(|_| bench.run(&format!("{python} -S -c pass"), 0).seconds).sum::<f64>() / 50.0
    };
    let [start, one, all] = medians(
        3,
        [&start, &|| seconds_per_run("-s function.py -j 1"), &|| seconds_per_run("-s function.py")],
    );
    show("python3 -S -c pass (ms)", start * 1000.0);
    show("judge stress (runs/s)", 1.0 / all);
    show(
        "with a generator and stdin programs (runs/s)",
        1.0 / seconds_per_run("-s sum.py --reference sum.py --generator gen.py"),
    );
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
    }
}

/// It never ends unless it finds something, so it gets five seconds.
fn oj_rate(bench: &Bench, line: &str) -> f64 {
    bench.write("counted.sh", "printf x >>count; exec ./gen.py");
    bench.run(&format!("timeout 5 {}", line.replace("./gen.py", "'sh counted.sh'")), 124);
    std::fs::read(bench.path("count")).unwrap().len() as f64 / 5.0
}

pub fn finds(bench: &mut Bench) {
    bench.run("judge init friends4block", 0);
    std::fs::remove_dir_all(bench.path("cases")).unwrap();
    bench.write("cases/trivial.in", "2 2\nAB\nCD\n");
    bench.write("cases/trivial.out", "0\n");
    let folders = [
        bench.path("examples/wrong"),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/top-row"),
    ];
    let mut files: Vec<_> = folders
        .iter()
        .flat_map(|folder| folder.read_dir().unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    for file in files {
        let flag = format!("-s {}", shell_words::quote(file.to_str().unwrap()));
        bench.run(&format!("judge stress --runs 1 {flag}"), 0);
        let seconds = |seed: u32| {
            let usage = bench.run(&format!("judge stress {flag} --seed {seed}"), 1);
            assert!(usage.stdout.contains("minimal input"), "{}", usage.stdout);
            usage.seconds
        };
        let slowest = (1..=10).map(seconds).fold(0.0, f64::max);
        bench.at_most(
            &format!("{}: slowest of 10 (s)", file.file_name().unwrap().display()),
            slowest,
            10.0,
        );
    }
}

pub fn flat_memory(bench: &mut Bench) {
    bench.write("judge.toml", SUM.replace("reference.py", "function.cpp"));
    bench.write("function.cpp", "int solution(int a, int b) { return a + b; }");
    bench.write("function.py", "def solution(a, b): return a + b");
    let peak =
        |runs: u32| bench.run(&format!("judge stress -s function.py --runs {runs}"), 0).peak_mib;
    // The first run's peak is the compiler's.
    let [_, few, many] = [1, 5000, 100_000].map(peak);
    show("peak of any process after 100,000 runs (MiB)", many);
    bench.at_most("after 100,000 runs / after 5,000", many / few, 1.1);
}
