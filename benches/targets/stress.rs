//! How soon `judge stress` finds each known mistake, and in how much memory.

use std::path::Path;

use crate::measure::{Bench, show};

const SUM: &str = "function.returns = 'int'\nreference = 'reference.py'
input = [{ name = 'a', type = 'int', range = [0, 1000000] }, { name = 'b', type = 'int', range = [0, 1000000] }]";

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
