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

/// What the draft of a program's inputs costs, and how that grows with the statement.
pub fn drafting(bench: &mut Bench) {
    let statement = |paragraphs: usize| {
        let story = "<p>A town has $n$ houses and $m$ roads, and each road takes some time.</p>\n";
        let input = "<h3>Input</h3><p>The first line has $t$ ($1 \\le t \\le 10^4$), the number of test cases.</p>\
            <p>A test case starts with $n$ and $m$ ($2 \\le n \\le 10^5$, $1 \\le m \\le 10^5$). The next line has $n$ \
            integers $a_1, a_2, \\ldots, a_n$ ($1 \\le a_i \\le 10^9$). Each of the next $m$ lines has $u_i$ and $v_i$ \
            ($1 \\le u_i, v_i \\le n$). The sum of $n$ over all test cases does not exceed $10^5$.</p>\
            <h3>Output</h3><p>A number.</p><h3>Sample Input 1</h3><pre>2\n3 2\n5 1 4\n1 2\n2 3\n2 1\n7 7\n1 2\n</pre>\
            <h3>Sample Output 1</h3><pre>1\n</pre>";
        story.repeat(paragraphs) + input
    };
    let most = (2 << 20) / 80;
    for (name, paragraphs) in [("usual", 15), ("tenth", most / 10), ("largest", most)] {
        bench.write(&format!("{name}.html"), statement(paragraphs));
    }
    let ms = |name: &str| {
        let _ = std::fs::remove_dir_all(bench.path("cases"));
        let _ = std::fs::remove_file(bench.path("judge.toml"));
        bench.run(&format!("judge init --from {name}.html"), 0).seconds * 1000.0
    };
    let python = || bench.run("python3 -S -c pass", 0).seconds * 1000.0;
    let [python, tenth, largest, usual] =
        medians(11, [&python, &|| ms("tenth"), &|| ms("largest"), &|| ms("usual")]);
    assert!(std::fs::read_to_string(bench.path("judge.toml")).unwrap().contains("sum(each.n"));
    show("`init --from` on a usual statement, in ms", usual);
    bench.at_most("that, against python3 -S -c pass", usual / python, 10.0);
    bench.at_most("a statement of 2 MiB, against one a tenth as long", largest / tenth, 11.0);
}
