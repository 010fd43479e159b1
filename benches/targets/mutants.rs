//! What the mutants of a reference cost, against grading each of them by itself.

use crate::measure::{Bench, show};

const CASES: i64 = 50;
const STEPS: i64 = 17;

/// Each step has six mutants, all of which change the answer.
fn source() -> String {
    let step = |number: i64| format!("s += n * {}\n", number + 2);
    format!("n = int(input())\ns = n\n{}print(s)\n", String::from_iter((0..STEPS).map(step)))
}

pub fn against_single_runs(bench: &mut Bench) {
    let factor = 1 + (0..STEPS).map(|number| number + 2).sum::<i64>();
    for n in 0..CASES {
        bench.write(&format!("cases/{n}.in"), format!("{n}\n"));
        bench.write(&format!("cases/{n}.out"), format!("{}\n", n * factor));
    }
    bench.write("judge.toml", "reference = 'a.py'");
    bench.write("a.py", source());
    let together = bench.run("judge verify --mutants --format json", 0);
    let report: serde_json::Value = serde_json::from_str(&together.stdout).unwrap();
    let total = report["mutants"]["total"].as_u64().unwrap();
    assert!(total >= 100 && report["mutants"]["killed"] == total, "{}", report["mutants"]);

    let mut one_by_one = 0.0;
    for number in 2..STEPS + 2 {
        let changes = [("-= n *", 0), ("= n *", 0), ("+= n +", 0), ("+= n *", 1), ("+= n *", -1)];
        let changed = changes.map(|(middle, shift)| format!("s {middle} {}\n", number + shift));
        for line in changed.iter().map(String::as_str).chain(["pass\n"]) {
            bench.write("mutant.py", source().replace(&format!("s += n * {number}\n"), line));
            one_by_one += bench.run("judge -s mutant.py --fail-fast", 1).seconds;
        }
    }
    show("`judge --fail-fast` on each mutant, in s", one_by_one);
    bench.at_most("`judge verify --mutants`, against that", together.seconds / one_by_one, 0.2);
}
