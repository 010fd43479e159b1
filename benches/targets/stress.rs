//! How soon `judge stress` finds each known mistake, and in how much memory.

use std::path::Path;

use crate::measure::{Bench, show};

const SEEDS: u32 = 10;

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
    let mut cells = Vec::new();
    for file in files {
        let flag = format!("-s {}", shell_words::quote(file.to_str().unwrap()));
        let mut slowest: f64 = 0.0;
        // Seed 0 only builds.
        for seed in 0..=SEEDS {
            let usage = bench.run(&format!("judge stress {flag} --seed {seed} --format json"), 1);
            let report: serde_json::Value = serde_json::from_str(&usage.stdout).unwrap();
            assert_eq!(report["failure"]["standing"], "minimal");
            let input = report["failure"]["input"].as_str().unwrap();
            if seed > 0 {
                cells.push(input.matches(char::is_uppercase).count() as f64);
                slowest = slowest.max(usage.seconds);
            }
        }
        bench.at_most(
            &format!("{}: slowest of {SEEDS} (s)", file.file_name().unwrap().display()),
            slowest,
            10.0,
        );
    }
    show("cells of a find, on average", cells.iter().sum::<f64>() / cells.len() as f64);
}

/// The example problems that have two right solutions and a wrong one.
pub fn examples(bench: &mut Bench) {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir().unwrap();
    let mut folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    for folder in folders.iter().filter(|folder| folder.join("wrong.py").exists()) {
        let path =
            |name: &str| shell_words::quote(folder.join(name).to_str().unwrap()).into_owned();
        let search = |seed: u32| {
            let line = format!("judge stress --config {} --seed {seed}", path("judge.toml"));
            let tried = bench.json(&format!("{line} --runs 300"), 0)["tried"].take();
            assert!(
                tried["rejected"] == 0
                    && tried["unchecked"] == 0
                    && tried["largest"].as_u64() >= Some(4),
                "{tried}"
            );
            let usage = bench.run(&format!("{line} -s {}", path("wrong.py")), 1);
            assert!(
                usage.stdout.contains("minimal input") || usage.stdout.contains("about n²"),
                "{}",
                usage.stdout
            );
            usage.seconds
        };
        let slowest = (1..=SEEDS).map(search).fold(0.0, f64::max);
        bench.at_most(
            &format!("{}: slowest of {SEEDS} (s)", folder.file_name().unwrap().display()),
            slowest,
            5.0,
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
