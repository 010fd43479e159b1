//! `judge verify` beside problemtools' `verifyproblem`.

use crate::measure::{Bench, has, medians, show};

const SUBMISSIONS: [(&str, &str); 6] = [
    ("accepted/a.cpp", "std::cout << 2 * n;"),
    ("accepted/b.cpp", "std::cout << n + n;"),
    ("accepted/c.cpp", "std::cout << (n << 1);"),
    ("wrong_answer/late.cpp", "std::cout << 2 * n + (n > 1150);"),
    ("run_time_error/late.cpp", "if (n > 1150) return 1; std::cout << 2 * n;"),
    (
        "time_limit_exceeded/late.cpp",
        "while (n > 1150 && clock() < 15 * CLOCKS_PER_SEC) {} std::cout << 2 * n;",
    ),
];

pub fn verify(bench: &mut Bench) {
    let program = |body: &str| {
        format!(
            "#include <ctime>\n#include <iostream>\nint main() {{ long n; std::cin >> n; {body} }}\n"
        )
    };
    bench.write("double/problem.yaml", "name: Double\n");
    bench.write("double/problem_statement/problem.en.tex", "\\problemname{Double}\n");
    let validator = "#!/usr/bin/env python3\nimport re, sys\nsys.exit(42 if re.fullmatch(r'1[0-9]{3}\\n', sys.stdin.read()) else 43)\n";
    bench.write("double/input_validators/validate.py", validator);
    for (name, body) in SUBMISSIONS {
        bench.write(&format!("double/submissions/{name}"), program(body));
    }
    for n in 1000..1200 {
        let case = format!("double/data/{}/{n}", if n == 1000 { "sample" } else { "secret" });
        bench.write(&format!("{case}.in"), format!("{n}\n"));
        bench.write(&format!("{case}.ans"), format!("{}\n", 2 * n));
    }
    if !has("verifyproblem") {
        return;
    }
    let cached = || bench.run("judge verify double", 0).seconds;
    let cold = || {
        let _ = std::fs::remove_dir_all(bench.path("cache"));
        cached()
    };
    // Only the parts that the judge does too: no statement, and no probing of the validators.
    let theirs = || bench.run("verifyproblem double -p data submissions", 0).seconds;
    let [theirs, cold, cached] = medians(3, [&theirs, &cold, &cached]);
    show("verifyproblem, 200 cases and 6 submissions (s)", theirs);
    bench.at_most("judge verify, cold / verifyproblem", cold / theirs, 0.5);
    bench.at_most("judge verify, builds cached / verifyproblem", cached / theirs, 0.2);
}

/// The packages in the folder that `JUDGE_BENCH_PACKAGES` names, since no real ones are in this repository.
pub fn archive(bench: &mut Bench) {
    let Some(folder) = std::env::var_os("JUDGE_BENCH_PACKAGES") else {
        return println!("  not measured: JUDGE_BENCH_PACKAGES names no folder of packages");
    };
    if !has("verifyproblem") {
        return;
    }
    let mut packages: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    packages.sort();
    let mut totals = [0.0; 3];
    for package in packages {
        let (name, path) =
            (package.file_name().unwrap().display(), package.canonicalize().unwrap());
        // Real packages have faults that bear on no verdict, for which verifyproblem exits with 1.
        let started = std::time::Instant::now();
        bench
            .command("verifyproblem")
            .arg(&path)
            .args(["-p", "data", "submissions"])
            .output()
            .unwrap();
        let theirs = started.elapsed().as_secs_f64();
        let _ = std::fs::remove_dir_all(bench.path("cache"));
        let line = format!("judge verify {}", shell_words::quote(path.to_str().unwrap()));
        let [cold, cached] = [(); 2].map(|()| bench.run(&line, 0));
        show(&format!("{name}: verifyproblem (s)"), theirs);
        show("  judge verify, cold / verifyproblem", cold.seconds / theirs);
        show("  with builds cached / verifyproblem", cached.seconds / theirs);
        show("  with builds cached: cores kept busy", cached.cpu_seconds / cached.seconds);
        for (total, seconds) in totals.iter_mut().zip([theirs, cold.seconds, cached.seconds]) {
            *total += seconds;
        }
    }
    bench.at_most("all: judge verify, cold / verifyproblem", totals[1] / totals[0], 0.5);
    bench.at_most("all: with builds cached / verifyproblem", totals[2] / totals[0], 0.2);
}
