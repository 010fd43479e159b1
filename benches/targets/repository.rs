//! Many problems in one command, and the gate on speed.

use std::process::Stdio;

use crate::measure::{Bench, medians, show};

/// Each has three cases and a Python solution of its own.
fn problems(bench: &Bench, folder: &str, count: usize) {
    for problem in 0..count {
        bench.write(
            &format!("{folder}/{problem}/main.py"),
            format!("print(int(input()) + {problem})"),
        );
        for case in 0..3 {
            bench.write(&format!("{folder}/{problem}/cases/{case}.in"), format!("{case}\n"));
            bench.write(
                &format!("{folder}/{problem}/cases/{case}.out"),
                format!("{}\n", case + problem),
            );
        }
    }
}

/// The runs start with an empty cache, as in CI.
pub fn many(bench: &mut Bench) {
    problems(bench, "few", 500);
    problems(bench, "many", 5000);
    let cold = |line: &str| {
        let _ = std::fs::remove_dir_all(bench.path("cache"));
        bench.run(line, 0)
    };
    let judge = env!("CARGO_BIN_EXE_judge");
    let shell = format!(
        r#"bash -c 'for p in few/*; do "$0" $p/cases -s $p/main.py || exit 1; done' {judge}"#
    );
    let [few, shell] = medians(3, [&|| cold("judge few").seconds, &|| cold(&shell).seconds]);
    // The machine's speed drifts, so the long run is held against its neighbours.
    let [before, many, after] = ["judge few", "judge many", "judge few"].map(cold);
    show("500 problems (s)", few);
    show("peak memory for 5,000 (MiB)", many.peak_mib);
    bench.at_most("500 problems / a shell loop", few / shell, 0.6);
    bench.at_most("peak memory for 500 (MiB)", after.peak_mib, 200.0);
    bench.at_most(
        "5,000 problems / 500",
        many.seconds / (before.seconds + after.seconds) * 2.0,
        11.0,
    );
}

pub fn baseline(bench: &mut Bench) {
    let source = |steps: u32| {
        format!(
            "#include <stdio.h>\nint main(void) {{ for (volatile int i = 0; i < {steps}; i++); puts(\"1\"); }}"
        )
    };
    for (name, content) in
        [("cases/1.in", ""), ("cases/1.out", "1"), ("cases/2.in", ""), ("cases/2.out", "1")]
    {
        bench.write(name, content);
    }
    bench.write("main.c", source(10_000_000));
    bench.run("sh -c 'git init -q && git add cases main.c && git -c user.name=a -c user.email=a commit -qm old'", 0);
    let mut busy = bench.command("timeout 900 sh -c 'while :; do :; done'").spawn().unwrap();
    let flagged = |steps: u32| {
        bench.write("main.c", source(steps));
        let status = |_| {
            bench.command("judge --baseline HEAD").stdout(Stdio::null()).status().unwrap().code()
        };
        let all: Vec<_> = (0..50).map(status).collect();
        assert!(all.iter().all(|status| matches!(status, Some(0 | 1))), "{all:?}");
        all.iter().filter(|status| **status == Some(1)).count() as f64
    };
    let (unchanged, slower) = (flagged(10_000_000), flagged(20_000_000));
    bench.run(&format!("kill {}", busy.id()), 0);
    busy.wait().unwrap();
    bench.at_most("unchanged code flagged, of 50 runs", unchanged, 1.0);
    bench.at_least("code with twice the work flagged, of 50 runs", slower, 49.0);
}
