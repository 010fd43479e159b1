//! `--shard` and `judge merge`.

use serde_json::Value;

use crate::sandbox::{Sandbox, needs, repository};

fn without_measurements(mut report: Value) -> Value {
    report["wall_ms"].take();
    for case in report["cases"].as_array_mut().unwrap() {
        for field in ["cpu_ms", "wall_ms", "memory_kib"] {
            case[field].take();
        }
    }
    report
}

#[test]
fn three_shards_under_gnu_parallel_equal_one_run() {
    needs!("parallel");
    let sandbox = Sandbox::bundled();
    sandbox.write("cases/overlap/ring.out", "0\n");
    sandbox
        .run("parallel --will-cite judge -q --shard {}/3 --report shard-{}.json ::: 1 2 3")
        .exits(1);
    let sizes = [1, 2, 3].map(|k| {
        serde_json::from_str::<Value>(&sandbox.read(&format!("shard-{k}.json"))).unwrap()["summary"]
            ["total"]
            .as_u64()
            .unwrap()
    });
    assert!(sizes[0] - sizes[2] <= 1, "{sizes:?}");
    let merge = "merge shard-3.json shard-1.json shard-2.json";
    assert_eq!(without_measurements(sandbox.json(merge)), without_measurements(sandbox.json("")));
    sandbox
        .judge(merge)
        .exits(1)
        .says("- expected  0\n+ actual    24")
        .says("rerun: judge cases/overlap/ring.in");
}

#[test]
fn a_merge_of_anything_but_one_whole_run_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").case("2", "b", "b").case("3", "c", "c");
    let shard = |name: &str, flags: &str| {
        drop(sandbox.judge(&format!("-c cat --report {name}.json {flags}")))
    };
    shard("1", "--shard 1/2");
    shard("2", "--shard 2/2");
    sandbox.judge("merge 1.json 2.json").exits(0).says("3 passed");
    sandbox.judge("merge 1.json").exits(2).says("shard 2/2 is missing");
    sandbox.judge("merge 1.json 2.json 1.json").exits(2).says("shard 1/2 is repeated");
    for flags in
        ["--shard 2/3", "--shard 2/2 -t 1", "--shard 2/2 -c tac", "--shard 2/2 --filter '[12]'", ""]
    {
        shard("other", flags);
        sandbox.judge("merge 1.json other.json").exits(2).says("not a shard of the same run");
    }
    sandbox.case("3", "d", "d");
    shard("changed", "--shard 2/2");
    sandbox.judge("merge 1.json changed.json").exits(2).says("not a shard of the same run");
    for (old, new, cause) in [
        ("\"interrupted\":false", "\"interrupted\":true", "was interrupted"),
        ("\"AC\"", "\"WA\"", "don't match its counts"),
        ("\"count\":2", "\"count\":0", "don't match its counts"),
        ("\"version\":1", "\"version\":2", "format version 2"),
        ("]}", "", "not a run's JSON report"),
    ] {
        sandbox
            .write("bad.json", sandbox.read("2.json").replace(old, new))
            .judge("merge 1.json bad.json")
            .exits(2)
            .says(cause);
    }
    for bad in ["0/2", "3/2", "x"] {
        sandbox.judge(&format!("-c cat --shard {bad}")).exits(2).says("expected K/N");
    }
    sandbox.judge("-c cat --shard 4/4").exits(2).says("this shard has no cases");
}

/// The file was written by the first release, and must never be regenerated.
#[test]
fn a_version_1_report_still_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", std::fs::read(repository("tests/stored/report-v1.json")).unwrap());
    sandbox
        .judge("merge old.json")
        .exits(1)
        .says("- expected  15\n+ actual    14")
        .says("round 2: 4 vanish")
        .says("1 passed, 1 failed");
}

#[test]
fn an_empty_shard_has_an_error_and_still_merges() {
    let sandbox = Sandbox::new();
    sandbox.case("g/1", "a", "a").case("g/2", "b", "b");
    sandbox.write("judge.toml", "[[group]]\nname = 'g'\npoints = 10");
    for (k, status) in [(1, 0), (2, 0), (3, 2)] {
        sandbox.judge(&format!("-c cat --shard {k}/3 --report {k}.json")).exits(status);
    }
    assert!(sandbox.read("3.json").contains("\"error\":\"this shard has no cases"));
    sandbox.judge("merge 3.json 1.json 2.json").exits(0).says("2 passed").says("10 of 10");
    sandbox.judge("merge 1.json 2.json").exits(2).says("shard 3/3 is missing");
}

#[test]
fn a_class_is_not_merged_into_a_format_that_only_a_run_has() {
    let sandbox = Sandbox::new();
    sandbox.write("c.json", r#"{"version": 1, "submissions": []}"#);
    sandbox.judge("merge c.json --format junit").exits(2).says("give --format human, json or html");
    sandbox.judge("merge c.json --report c.md").exits(2).says("c.md: a class has no report in");
}
