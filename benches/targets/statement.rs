//! What reading a statement adds to a run.

use crate::measure::{Bench, medians, show};

const STATEMENT: &str = include_str!("../../examples/statement/README.md");
const SOLUTION: &str = include_str!("../../examples/right/solution.py");

pub fn reading(bench: &mut Bench) {
    // The longest statements have about this much prose.
    let prose =
        "<p>Return all the blocks that vanish, in the order of the rounds.</p>\n".repeat(150);
    bench.write("README.md", format!("{prose}\n{STATEMENT}"));
    bench.write("mine.py", SOLUTION);
    bench.run("judge init --from README.md -s mine.py", 0);
    let ms = |line: &str| bench.run(line, 0).seconds * 1000.0;
    let [read, kept] = medians(31, [&|| ms("judge README.md -s mine.py"), &|| ms("judge")]);
    show("a run from judge.toml and cases/, in ms", kept);
    bench.at_most("a run from the statement takes this much more, in ms", read - kept, 20.0);
}
