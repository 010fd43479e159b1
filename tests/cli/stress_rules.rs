//! `judge stress` on problems whose inputs have rules.

use crate::sandbox::{Sandbox, needs, repository};
use crate::stress::problem;

#[test]
#[ignore = "slow"]
fn each_example_has_two_right_solutions_and_a_wrong_one() {
    needs!("python3");
    let folders = repository("examples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let problems: Vec<_> = folders.filter(|folder| folder.join("wrong.py").exists()).collect();
    assert_eq!(problems.len(), 12);
    // Its wrong solution is only slow, and the benchmark has it.
    for folder in problems.iter().filter(|folder| !folder.ends_with("long-list")) {
        assert!(std::fs::read_to_string(folder.join("judge.toml")).unwrap().lines().count() <= 25);
        let (sandbox, name) = (Sandbox::new(), folder.display().to_string());
        let judge = |line: &str| {
            sandbox.judge(&format!("{line} --config {}/judge.toml", shell_words::quote(&name)))
        };
        judge("").exits(0);
        judge("stress --runs 16 --seed 1").exits(0).never_says("unchecked").never_says("rejected");
        let wrong = shell_words::quote(&name) + "/wrong.py";
        let failure = judge(&format!("stress --runs 2000 --seed 1 -s {wrong} --format json"))
            .exits(1)
            .json()["failure"]
            .take();
        assert!(
            failure["standing"] == "minimal" && failure["input"].as_str().unwrap().len() < 30,
            "{name}: {failure}"
        );
    }
}

#[test]
fn inputs_are_written_as_the_cases_have_them() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let inputs = "{ name = 'a', type = 'int', range = [0, 999] }, { name = 'b', type = 'int', range = [0, 999] }";
    sandbox
        .write("judge.toml", format!("solution = 's.py'\nreference = 's.py'\ninput = [{inputs}]"));
    sandbox.write("s.py", "print(int(input()) + int(input()))").case("1", "472\n385\n", "857\n");
    sandbox.judge("").exits(0);
    sandbox.judge("stress --runs 30").exits(0);
    sandbox.feed("judge add row", "1, 2").exits(0);
    assert_eq!(sandbox.read("cases/row.in"), "1\n2\n");
}

#[test]
fn a_pasted_table_becomes_a_case_for_each_row() {
    let sandbox = Sandbox::new();
    sandbox
        .write("judge.toml", "reference = ['wc', '-c']\ninput = [{ name = 's', type = 'string' }]");
    sandbox.feed("judge add one", "baabaa\t1\n").exits(0);
    sandbox
        .feed("judge add table", "s\tresult\nbaabaa\t1,000\ncdcd\t0\n")
        .exits(0)
        .says("cases/table-2.in");
    let read = |name: &str| sandbox.read(&format!("cases/{name}"));
    assert_eq!(
        ["one.in", "one.out", "table-1.out", "table-2.in"].map(read),
        ["baabaa\n", "1\n", "1000\n", "cdcd\n"]
    );
    sandbox.feed("judge add table", "a\t1\nb\t2\nc\t3").exits(2).says("exists already");
    assert_eq!(sandbox.list("cases").len(), 6);
}

#[test]
#[ignore = "slow"]
fn a_rule_that_only_a_validator_knows_still_gets_inputs_of_every_size() {
    needs!("python3");
    let list = |name: &str| {
        format!("{{ name = '{name}', type = 'int[]', size = [[1, 5000]], range = [1, 5000] }}")
    };
    let rows = |width: &str| {
        format!("{{ name = 'a', type = 'int[][]', size = [[1, 100], {width}], range = [0, 9999] }}")
    };
    let read_rows = "a = [list(map(int, line.split())) for line in sys.stdin][1:]";
    for (inputs, parameters, valid) in [
        (
            list("a"),
            "a",
            "n = int(input())\nassert sorted(map(int, input().split())) == list(range(1, n + 1))"
                .into(),
        ),
        (
            rows("[1, 100]"),
            "a",
            format!(
                "{read_rows}\nassert [row[0] for row in a[::2]] == list(range(1, len(a) // 2 + 1))"
            ),
        ),
        (rows("2"), "a", format!("{read_rows}\nassert all(s < e for s, e in a)")),
        (
            format!("{}, {}", list("a"), list("b")),
            "a, b",
            "lines = sys.stdin.readlines()\nassert lines[0] == lines[2]".into(),
        ),
    ] {
        let sandbox = problem(&inputs, parameters, "return 0", "return 0");
        let report = sandbox
            .write("valid.py", format!("import sys\n{valid}"))
            .json("stress --validator valid.py --runs 400 --seed 1");
        let tried = &report["tried"];
        assert!(
            report["runs"] == 400
                && tried["largest"].as_u64() > Some(0)
                && tried["largest_bytes"].as_u64() > Some(900)
                && tried["starved"] == false,
            "{valid}: {tried}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_search_that_starves_says_so() {
    needs!("python3");
    let list = "{ name = 'a', type = 'int[]', size = [[1, 500]], range = [1, 1000] }";
    let sandbox = problem(list, "a", "return 0", "return 0");
    sandbox.write("valid.py", "assert int(input()) < 3");
    let said = sandbox.judge("stress --validator valid.py --runs 60 --seed 1").exits(0);
    said.says("the validator rejected")
        .says("The search starved: none of the largest inputs was valid");

    let settings = sandbox.read("judge.toml");
    let assume =
        |rule: &str| sandbox.write("judge.toml", format!("{settings}\nassume = ['{rule}']"));
    let even = assume("all(x % 2 == 0 for x in a)").json("stress --runs 300 --seed 1");
    assert!(even["runs"] == 300 && even["tried"]["mutated"].as_u64() > Some(50), "{even}");
    assume("max(a) > 1000")
        .judge("stress --runs 9")
        .exits(2)
        .says("the rule `max(a) > 1000` rejected all");
    assume("max(b) > 1")
        .judge("stress")
        .exits(2)
        .says("judge.toml, line 5: in `max(b) > 1`, `b` is not the name");
}

#[test]
#[ignore = "slow"]
fn a_fault_that_depends_on_the_order_of_a_set_is_found_and_repeats() {
    needs!("python3");
    let number = "{ name = 'n', type = 'int', range = [0, 999999] }";
    let sandbox = problem(number, "n", "return 1", "return len(next(iter({'a', 'bb'})))");
    for seed in 1..=4 {
        let [first, second] =
            [1, 3].map(|jobs| sandbox.json(&format!("stress --runs 900 --seed {seed} -j {jobs}")));
        assert!(
            first["failure"]["input"] == "0\n" && first["failure"]["standing"] == "minimal",
            "{first}"
        );
        assert_eq!((&first["runs"], &first["failure"]), (&second["runs"], &second["failure"]));
    }
    let said =
        (1..9).map(|seed| sandbox.judge(&format!("stress --runs 900 --seed {seed} --save")).stdout);
    let hash_seed = said
        .filter_map(|text| {
            Some(text.split_once("PYTHONHASHSEED=")?.1.split(',').next()?.to_string())
        })
        .next();
    sandbox.env("PYTHONHASHSEED", &hash_seed.unwrap()).judge("").exits(1);
}
