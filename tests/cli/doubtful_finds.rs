//! A search exits with 1 only when it is sure, and drops no difference in silence.

use crate::sandbox::{Sandbox, needs};

const SEARCH: &str = "-s table.py --reference right.py --seed 1 --runs 150";

/// A copied statement whose bound on the list may be 105 or 10⁵, and a solution that takes it for 105.
fn with_a_doubtful_bound() -> Sandbox {
    let sandbox = Sandbox::new();
    let statement = "Count the items.\n\nExample 1:\nInput: a = [4,4]\nOutput: 2\n\n\
        Constraints:\n1 <= a.length <= 105\n0 <= a[i] <= 9\n";
    sandbox
        .write("p.txt", statement)
        .write("right.py", "def count(a):\n    return len(a)\n")
        .write("table.py", "def count(a):\n    return min(len(a), 105)\n");
    sandbox
}

#[test]
#[ignore = "slow"]
fn a_find_in_doubt_is_shown_with_its_line_and_never_saved() {
    needs!("python3");
    let sandbox = with_a_doubtful_bound();
    sandbox
        .judge(&format!("stress p.txt {SEARCH} --save -v --report out.xml --report out.html"))
        .exits(2)
        .says("expected 106, got 105")
        .says("1 <= a.length <= 105 (p.txt:8)")
        .says("write the power with ^")
        .says("inferred from p.txt:9: 0 <= a[i] <= 9")
        .says("undecided after");
    assert!(!sandbox.path("cases").exists());
    assert!(sandbox.read("out.xml").contains("<error"));
    assert!(sandbox.read("out.html").contains("Undecided"));
}

#[test]
#[ignore = "slow"]
fn settings_that_are_written_out_keep_the_doubt_until_it_is_deleted() {
    needs!("python3");
    let sandbox = with_a_doubtful_bound();
    sandbox.judge("init --from p.txt -s right.py").exits(0);
    let search = format!("stress {SEARCH} --format json");
    let report = sandbox.judge(&search).exits(2).json();
    assert_eq!(report["failure"]["sure"], false);
    assert_eq!(report["inferences"][0]["evidence"], "p.txt:8");
    let settings = sandbox.read("judge.toml");
    sandbox.write("judge.toml", settings.split_once("[[doubt]]").unwrap().0);
    assert_eq!(sandbox.judge(&search).exits(1).json()["failure"]["sure"], true);
}

#[test]
#[ignore = "slow"]
fn a_validator_settles_which_inputs_are_valid() {
    needs!("python3");
    let sandbox = with_a_doubtful_bound();
    sandbox.write("valid.py", "assert int(input()) <= 10**5");
    sandbox.judge(&format!("stress p.txt {SEARCH} --validator valid.py")).exits(1);
}

#[test]
#[ignore = "slow"]
fn infinity_from_the_solution_alone_is_never_green() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox
        .write("p.txt", "Input: k = 4\nOutput: 4\nConstraints:\n1 <= k <= 2 * 10^9\n")
        .write("same.py", "def f(k):\n    return k\n")
        .write("endless.py", "def f(k):\n    return k if k < 15 * 10**8 else float('inf')\n");
    let search = "stress p.txt -s endless.py --reference same.py --seed 1 --runs 60";
    sandbox.judge(search).exits(2).says("expected 1500000000, got inf");
}

#[test]
#[ignore = "slow"]
fn a_rule_in_passing_prose_puts_a_find_in_doubt() {
    needs!("python3");
    let sandbox = with_a_doubtful_bound();
    let plain = sandbox.read("p.txt").replace("105", "10^5");
    sandbox.write("table.py", "def count(a):\n    return 2 * len(set(a))\n").write("p.txt", &plain);
    sandbox.judge(&format!("stress p.txt {SEARCH}")).exits(1);
    sandbox.write(
        "p.txt",
        format!("You are given an array a where every item appears twice. {plain}"),
    );
    sandbox.judge(&format!("stress p.txt {SEARCH}")).exits(2).says("appears twice. (p.txt:1)");
    for sentence in [
        "You are given an array a of non-overlapping spans.",
        "Given disjoint spans in a, count them.",
        "The spans do not touch.",
        "All the given spans are pairwise apart.",
    ] {
        sandbox.write("p.txt", format!("{sentence} {plain}"));
        sandbox.judge(&format!("stress p.txt {SEARCH}")).exits(2).says(sentence);
    }
}
