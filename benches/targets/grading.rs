//! The cost of grading: per case, per byte and per run.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Command;
use std::time::Instant;

use crate::measure::{Bench, has, medians, show};

pub fn sums(bench: &Bench, folder: &str, count: usize) {
    for i in 0..count {
        bench.write(&format!("{folder}/{i}.in"), format!("{i} 1\n"));
        bench.write(&format!("{folder}/{i}.out"), format!("{}\n", i + 1));
    }
    bench.write("sum.c", "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }");
    bench.run("gcc -O2 -o sum sum.c", 0);
}

pub fn spawn(bench: &mut Bench) {
    sums(bench, "test", 1000);
    // SAFETY: no other thread runs. Removing it per command would slow the bare loop down.
    unsafe { std::env::remove_var("LD_LIBRARY_PATH") };
    let bare = || {
        let started = Instant::now();
        for i in 0..1000 {
            let input = File::open(bench.path(&format!("test/{i}.in"))).unwrap();
            assert!(
                Command::new(bench.path("sum")).stdin(input).output().unwrap().status.success()
            );
        }
        started.elapsed().as_secs_f64()
    };
    let time = |line: &str| bench.run(line, 0).seconds;
    let shell =
        r#"bash -c 'for i in test/*.in; do ./sum <$i | cmp -s - ${i%.in}.out || exit 1; done'"#;
    time("judge test -s sum.c");
    let [bare, one, source, two, shell] = medians(
        15,
        [
            &bare,
            &|| time("judge test -c ./sum -j 1"),
            &|| time("judge test -s sum.c -j 1"),
            &|| time("judge test -c ./sum -j 2"),
            &|| time(shell),
        ],
    );
    show("1,000 cases, bare spawn-drain-reap loop (s)", bare);
    show("shell loop with cmp / bare", shell / bare);
    if has("oj") {
        show("oj test / bare", time("oj test -c ./sum") / bare);
    }
    bench.at_most("a command with -j 1 / bare", one / bare, 1.3);
    bench.at_most("a source with -j 1 / bare", source / bare, 1.3);
    bench.at_most("a command with -j 2 / bare", two / bare, 0.75);
}

pub fn scale(bench: &mut Bench) {
    sums(bench, "few", 10_000);
    sums(bench, "many", 100_000);
    bench.run("sync", 0);
    // Read first, so that both folders come from the page cache.
    let run = |folder: &str| {
        bench.run(&format!("grep -r absent {folder}"), 1);
        bench.run(&format!("judge {folder} -c ./sum"), 0)
    };
    let few = || run("few").seconds;
    let (before, many, after) = (few() + few(), run("many"), few() + few());
    show("100,000 cases (s)", many.seconds);
    bench.at_most("100,000 cases / 10,000 cases", many.seconds / (before + after) * 4.0, 11.0);
    bench.at_most("peak memory (MiB)", many.peak_mib, 200.0);
    bench.at_most(
        "peak memory when all fail (MiB)",
        bench.run("judge many -c 'echo x'", 1).peak_mib,
        200.0,
    );
}

fn numbers(bench: &Bench, name: &str, numbers: impl Iterator<Item = u64>) {
    let mut file = BufWriter::new(File::create(bench.path(name)).unwrap());
    numbers.for_each(|number| writeln!(file, "{number}").unwrap());
    file.into_inner().unwrap().sync_all().unwrap();
}

pub fn output(bench: &mut Bench) {
    bench.write("big/1.in", "");
    numbers(bench, "big/1.out", 100_000_000..150_000_000);
    let line = "judge big -c 'cat big/1.out' --output-limit 1GiB";
    let [pipe, judge] = medians(
        5,
        [&|| bench.run("sh -c 'cat big/1.out | cat >/dev/null'", 0).seconds, &|| {
            bench.run(line, 0).seconds
        }],
    );
    show("500 MB run and compared (GB/s)", 0.5 / judge);
    bench.at_most("that time / the time through a bare pipe", judge / pipe, 2.5);
    bench.at_most("peak memory (MiB)", bench.run(line, 0).peak_mib, 100.0);
}

pub fn diff(bench: &mut Bench) {
    bench.write("wrong/1.in", "");
    numbers(bench, "wrong/1.out", 0..2_000_000);
    numbers(bench, "actual", 2_000_000..4_000_000);
    let usage = bench.run("judge wrong -c 'cat actual'", 1);
    bench.at_most("2 million differing lines (s)", usage.seconds, 1.0);
    bench.at_most("lines printed", usage.stdout.lines().count() as f64, 40.0);
}

pub fn cache(bench: &mut Bench) {
    sums(bench, "test", 1);
    bench.write("sum.cpp", "#include <bits/stdc++.h>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }");
    bench.run("g++ -O2 -o sum sum.cpp", 0);
    let ms = |solution: &str| bench.run(&format!("judge test {solution}"), 0).seconds * 1000.0;
    show("first run of a C++ source (ms)", ms("-s sum.cpp"));
    let [again, built] = medians(21, [&|| ms("-s sum.cpp"), &|| ms("-c ./sum")]);
    show("second run, with its one case (ms)", again);
    bench.at_most("that / a run of the built program as a command", again / built, 2.5);
}
