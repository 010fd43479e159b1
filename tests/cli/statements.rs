//! Grading and searching from a statement.

use crate::sandbox::{Sandbox, needs};

const PAIRS: &str = r#"<p>Given an array <code>nums</code> and an integer <code>k</code>, return the sum of its first <code>k</code> items.</p>
<p><strong class="example">Example 1:</strong></p>
<pre>
<strong>Input:</strong> nums = [4,1,2], k = 2
<strong>Output:</strong> 5
<strong>Explanation:</strong> 4 + 1 &lt; 6
</pre>
<p><strong class="example">Example 2:</strong></p>
<div class="example-block">
<p><strong>Input:</strong> <span>nums = [7], k = 1</span></p>
<p><strong>Output:</strong> <span>7</span></p>
</div>
<p><strong>Constraints:</strong></p>
<ul>
<li><code>1 &lt;= k &lt;= nums.length &lt;= 10<sup>3</sup></code></li>
<li><code>-50 &lt;= nums[i] &lt;= 50</code></li>
<li>No item is a lucky one.</li>
</ul>
"#;

fn first_items(body: &str) -> String {
    format!(
        "class Solution:\n    def firstItems(self, nums: List[int], k: int) -> int:\n        return {body}\n"
    )
}

fn with_pairs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("README.md", PAIRS).write("right.py", first_items("sum(islice(nums, k))"));
    sandbox.write("wrong.py", first_items("sum(map(abs, nums[:k]))"));
    sandbox
}

/// Without the cases' names.
fn verdicts(sandbox: &Sandbox, arguments: &str) -> String {
    let named = sandbox.verdicts(arguments);
    named.split(' ').filter_map(|part| part.rsplit(':').next()).collect::<Vec<_>>().join(" ")
}

/// A statement as a browser copies it.
fn copied(prose: &str, examples: &[(&str, &str)]) -> String {
    let example = |((input, output), number)| {
        format!("Example {number}:\n\nInput: {input}\nOutput: {output}\n\n")
    };
    format!("{prose}\n\n{}", examples.iter().copied().zip(1..).map(example).collect::<String>())
}

#[test]
#[ignore = "slow"]
fn a_statement_grades_from_a_file_or_stdin_and_writes_nothing() {
    needs!("python3");
    let sandbox = with_pairs();
    sandbox.write("off.py", first_items("sum(nums)"));
    let files = sandbox.list(".");
    assert_eq!(verdicts(&sandbox, "README.md -s right.py"), "AC AC");
    let said = sandbox.judge("README.md -s off.py").exits(1);
    said.says("expected 5, got 7").says("rerun: judge README.md -s off.py");
    sandbox.feed("judge - -s right.py", PAIRS).exits(0).says("2 passed");
    assert_eq!(sandbox.list("."), files);
}

#[test]
#[ignore = "slow"]
fn a_search_keeps_to_the_constraints_and_shows_what_it_did_not_understand() {
    needs!("python3");
    let sandbox = with_pairs();
    let search = "stress README.md -s wrong.py --reference right.py --seed 1";
    sandbox.judge(search).exits(2).says("[-1], 1").says("No item is a lucky one.");
    let report = sandbox.json(search);
    assert_eq!(report["failure"]["sure"], false);
    assert_eq!(report["drafted"]["not_understood"][0], "No item is a lucky one.");
}

#[test]
#[ignore = "slow"]
fn init_writes_settings_that_behave_the_same_and_never_overwrites() {
    needs!("python3");
    let sandbox = with_pairs();
    let direct = sandbox.json("stress README.md -s wrong.py --reference right.py --seed 3");
    sandbox.judge("init --from README.md -s wrong.py --reference right.py").exits(0);
    assert_eq!(sandbox.list("cases").len(), 4);
    let settings = sandbox.read("judge.toml");
    for line in ["size = [[1, 1000]]", "range = [1, \"len(nums)\"]", "kind = \"not_understood\""] {
        assert!(settings.contains(line), "{settings}");
    }
    let kept = sandbox.json("stress --seed 3");
    assert_eq!((&kept["failure"], &kept["drafted"]), (&direct["failure"], &direct["drafted"]));
    sandbox.judge("init --from README.md").exits(2).says("judge.toml");
    assert_eq!(sandbox.read("judge.toml"), settings);

    // A drafted rule holds no case to itself, and a written one does.
    sandbox.case("large", "[900, -900], 2\n", "0\n");
    assert_eq!(verdicts(&sandbox, "-s right.py"), "AC AC AC");
    sandbox.judge("stress --seed 3").exits(1).says("[900, -900], 2");
    sandbox.write("judge.toml", settings.replace("drafted = true", ""));
    assert_eq!(verdicts(&sandbox, "-s right.py"), "AC AC JE");
}

#[test]
#[ignore = "slow"]
fn an_input_that_the_reference_fails_on_is_dropped_only_under_a_draft() {
    needs!("python3");
    let sandbox = with_pairs();
    sandbox.write("picky.py", first_items("sum(nums[:k]) + 0 // (nums[0] % 3)"));
    let search = "-s right.py --reference picky.py --seed 1 --runs 60";
    let report = sandbox.json(&format!("stress README.md {search}"));
    assert!(
        report["failure"].is_null() && report["tried"]["dropped"].as_u64() > Some(0),
        "{report}"
    );
    sandbox.judge("init --from README.md").exits(0);
    sandbox.write("judge.toml", sandbox.read("judge.toml").replace("drafted = true", ""));
    sandbox.judge(&format!("stress {search}")).exits(2).says("ZeroDivisionError");
}

#[test]
#[ignore = "slow"]
fn order_and_tolerance_follow_the_statement() {
    needs!("python3");
    let sandbox = Sandbox::new();
    for (prose, output, result, verdict) in [
        ("Return them.", "[1,2]", "[2, 1]", "WA"),
        ("You may visit them in any order. Return them.", "[1,2]", "[2, 1]", "WA"),
        ("Return the answer in any order.", "[1,2]", "[2, 1]", "AC"),
        ("Return all the divisors.", "[1,2]", "[2, 1]", "JE"),
        ("Return it sorted. Equal items may be returned in any order.", "[1,2]", "[2, 1]", "JE"),
        ("Return the result, where swaps may be done in any order.", "[1,2]", "[2, 1]", "JE"),
        ("Return the peaks of the sorted list, in any order.", "[1,2]", "[2, 1]", "AC"),
        ("You may not return the answer in any order.", "[1,2]", "[2, 1]", "JE"),
        ("Return all combinations of coordinates in any order.", "[[0,1]]", "[[1, 0]]", "JE"),
        ("Return all such words.", "[\"a\",\"b\"]", "['b', 'a']", "JE"),
        ("Return all the answers to the queries.", "[1,2]", "[2, 1]", "WA"),
        ("Return all the divisors, in increasing order.", "[1,2]", "[2, 1]", "WA"),
        ("Return the answer in any order.", "[1,2]", "[2, 2]", "WA"),
        ("Return all subsets, in any order.", "[[1,2],[3]]", "[[3], [2, 1]]", "AC"),
        ("Return the paths in any order.", "[[1,2],[2,1]]", "[[1, 2], [1, 3]]", "WA"),
        ("Return the paths in any order.", "[[1,2],[3]]", "[[3], [2, 1]]", "WA"),
        ("Return the pairs in any order.", "[[1,2],[3]]", "[[3], [2, 1]]", "JE"),
        ("If there are several answers, return any of them.", "[1,2]", "[1, 2]", "AC"),
        ("If there are several answers, return any of them.", "[1,2]", "[3, 4]", "JE"),
        ("If there are several answers, return any of them.", "[1,2]", "None", "WA"),
        ("Return the mean.", "0.33333", "1 / 3", "AC"),
        ("Return the mean.", "0.33333", "0.333", "WA"),
        ("Return the sum.", "1000000", "1000001", "WA"),
    ] {
        sandbox.write("p.txt", copied(prose, &[("n = 3", output)]));
        sandbox.write("f.py", format!("def f(n):\n    return {result}\n"));
        assert_eq!(verdicts(&sandbox, "p.txt -s f.py"), verdict, "{prose} {result}");
    }
}

#[test]
#[ignore = "slow"]
fn trees_changed_arguments_and_classes_are_told_from_the_examples() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let counter = "[\"Tally\", \"add\", \"total\"]\n[[5], [2], []]";
    for (prose, input, output, source) in [
        (
            "Mirror the tree.",
            "root = [1,2]",
            "[1,null,2]",
            "def flip(root):\n    root.left, root.right = root.right, root.left\n    return root",
        ),
        (
            "Turn it.",
            "a = [1,2]",
            "[2,1]",
            "def turn(a):\n    def last(): return a.pop()\n    a.insert(0, last())",
        ),
        ("Do not return anything.", "a = [2,1]", "[1,2]", "def tidy(a):\n    a.sort()"),
        (
            "Drop zeros.",
            "a = [0,3,0]",
            "1, a = [3,_,_]",
            "def drop(a):\n    a.sort(key=not_)\n    return 1",
        ),
        (
            "Add up.",
            counter,
            "[null, null, 7]",
            "class Tally:\n    def __init__(self, n): self.n = n\n    def add(self, x): self.n += x\n    def total(self): return self.n",
        ),
    ] {
        sandbox.write("f.py", source);
        for (output, verdict) in
            [(output.to_string(), "AC"), (output.replace(['2', '3', '7'], "9"), "WA")]
        {
            sandbox.write("p.txt", copied(prose, &[(input, &output)]));
            assert_eq!(verdicts(&sandbox, "p.txt -s f.py"), verdict, "{prose}");
        }
    }
}

#[test]
fn what_cannot_be_judged_is_refused_with_its_cause() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("f.py", "def f(n):\n    return 1\n");
    sandbox.write("memo.py", "def f(n, depth=0):\n    return 1 + depth\n");
    sandbox.write("node.py", "def f(n: 'Node') -> int:\n    return 1\n");
    let one = copied("Guess.", &[("n = 3", "1")]);
    for (statement, file, cause) in [
        (
            copied("You call a pre-defined API ask(x).", &[("n = 3", "1")]),
            "f.py",
            "an API that only the site has",
        ),
        (copied("Guess.", &[("n = 3, secret = 1", "1")]), "f.py", "2 inputs, but `f` takes 1"),
        (copied("Guess.", &[("n = 3, secret = 1", "1")]), "memo.py", "the optional `depth`"),
        (
            copied("Guess.", &[("n = 3", "No such node")]),
            "f.py",
            "the output of example 1 is no value",
        ),
        (one.clone() + "Example 2:\n\nSee the picture.", "f.py", "2 examples, but only 1"),
        (one, "node.py", "`n` is a `Node`"),
        ("Input: n = 1\nOutput: 1\nInput: n = 2\nOuput: 9".into(), "f.py", "example 2"),
        ("입출력 예\nn\tresult\n1\t1\n2\t\n3\t9".into(), "f.py", "example 2 has 1 cell,"),
        ("Just some notes.".into(), "f.py", "nor a statement with examples"),
        ("<div>".repeat(5000), "f.py", "nested more than 200 deep"),
        ("word ".repeat(500_000), "f.py", "2 MiB"),
    ] {
        sandbox
            .write("p.md", statement)
            .judge(&format!("p.md -s {file}"))
            .exits(2)
            .says("p.md")
            .says(cause);
    }
}

#[test]
fn a_stdin_problem_gets_its_samples_and_limits() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let statement = "시간 제한\t메모리 제한\t제출\n2 초\t128 MB\t100\n입력\n두 수가 주어진다.\n\n출력\n합을 출력한다.\n\n예제 입력 1 복사\n1 2\n예제 출력 1 복사\n3\n예제 입력 2 복사\n5 5\n예제 출력 2 복사\n10\n힌트\n없다";
    sandbox.write("1000.txt", statement).write("sum.py", "print(sum(map(int, input().split())))");
    sandbox.judge("1000.txt -s sum.py").exits(0).says("8 s, 288 MiB").says("2 passed");
    sandbox
        .judge("stress 1000.txt -s sum.py --reference sum.py --runs 30")
        .exits(0)
        .says("value is no larger");
}

#[test]
fn cases_without_a_declaration_are_graded_from_the_signature() {
    needs!("python3");
    for (source, input, expected) in [
        ("def solution(a, k):\n    return [x * k for x in a]", "[1, 2], 3\n", "[3, 6]\n"),
        ("def solution(a, k):\n    return [x * k for x in a]", "[1, 2]\n3\n", "3 6\n"),
        (
            "def solution(n: int, a: list[int]) -> int:\n    return a[n - 2] * 3",
            "3\n1 2 3\n",
            "6\n",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("f.py", source).case("1", input, expected).case(
            "2",
            input,
            expected.replace('6', "7"),
        );
        assert_eq!(verdicts(&sandbox, "cases -s f.py"), "AC WA", "{source}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("f.py", "def solution(m, board):\n    return 0").case("1", "2\nAA\nAA\n", "4\n");
    sandbox.judge("cases -s f.py").exits(2).says("declare [function] and [[input]]");
}

#[test]
fn lines_may_come_in_any_order_when_asked() {
    let sandbox = Sandbox::new();
    sandbox
        .case("moved", "b 1\na 2\n", "a 2\nb 1\n")
        .case("repeated", "a\na\nb\n", "a\nb\nb\n")
        .case("turned", "2 a\n", "a 2\n");
    assert_eq!(verdicts(&sandbox, "cases -c cat"), "WA WA WA");
    assert_eq!(verdicts(&sandbox, "cases -c cat --any-order"), "AC WA WA");
    sandbox.write("judge.toml", "[compare]\nany_order = \"inner\"");
    assert_eq!(verdicts(&sandbox, "cases -c cat"), "WA WA AC");
}

#[test]
fn a_timeout_says_how_much_was_printed() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", copied("Count.", &[("n = 3", "3")]));
    sandbox.write("f.py", "def f(n):\n    for i in range(10**8): print(i)\n    return n\n");
    sandbox.judge("p.txt -s f.py -t 0.5").exits(1).says("TLE").says("; it printed ");
}

#[test]
fn a_blank_expected_line_is_an_empty_list_of_strings() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("f.py", "def solution(n: int) -> list[str]:\n    return [''] * n\n");
    sandbox.case("0", "0\n", "\n").case("1", "1\n", "\n");
    assert_eq!(verdicts(&sandbox, "cases -s f.py"), "AC WA");
}

#[test]
fn a_helper_is_never_graded_in_place_of_the_solution() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("quick.py", "out = print").case("1", "1 2\n", "3\n");
    sandbox.write("main.py", "from quick import *\ndef add(a, b):\n    return a + b\nout(0)\n");
    assert_eq!(verdicts(&sandbox, "cases -s main.py"), "WA");
    sandbox.write("p.txt", copied("Echo.", &[("n = 5", "5")]));
    sandbox.write("f.py", "class Solution:\n    def f(self, x): return self.same(x) + 1\n    def same(self, n): return n\n");
    assert_eq!(verdicts(&sandbox, "p.txt -s f.py"), "WA");
}

#[test]
#[ignore = "slow"]
fn a_saved_find_is_graded_without_the_statement() {
    needs!("python3");
    let sandbox = with_pairs();
    sandbox.write(
        "README.md",
        sandbox.read("README.md").replace("<li>No item is a lucky one.</li>", ""),
    );
    sandbox.judge("stress README.md -s wrong.py --reference right.py --seed 1 --save").exits(1);
    assert_eq!(
        verdicts(&sandbox, "cases -s right.py") + &verdicts(&sandbox, "cases -s wrong.py"),
        "ACWA"
    );
}

#[test]
#[ignore = "slow"]
fn a_saved_find_keeps_the_statements_rules() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let statement = copied("Return 0 to n in any order.", &[("n = 1", "[0,1]")]);
    sandbox.write("p.txt", statement + "Constraints:\n1 <= n <= 5\n");
    for (name, result) in [("up", "range(n + 1)"), ("down", "range(n, -1, -1)"), ("two", "(0, 1)")]
    {
        sandbox.write(&format!("{name}.py"), format!("def f(n):\n    return list({result})\n"));
    }
    let search = "stress p.txt -s two.py --reference up.py --seed 1 --save";
    sandbox.judge(search).exits(1).says("may be in any order").says("wrote cases/judge.toml");
    sandbox.judge("cases -s down.py").exits(0).says("10 s");
    sandbox.judge("cases -s two.py").exits(1);

    sandbox.write("next/cases/1.in", "").write("next/cases/1.out", "1\n2\n");
    sandbox.judge("next/cases -c 'seq 2 -1 1'").exits(1);

    sandbox.run("rm -r cases");
    sandbox
        .case("other", "1\n", "1\n")
        .judge(search)
        .exits(1)
        .says("without the statement's rules");
    assert!(!sandbox.path("cases/judge.toml").exists());
}

#[test]
fn a_list_is_no_answer_where_nodes_are_promised() {
    needs!("python3 node");
    let sandbox = Sandbox::new();
    let examples = [("head = [1]", "[1]"), ("head = []", "[]")];
    sandbox.write("p.txt", copied("Return the linked list.", &examples));
    let python = "def f(head: ListNode) -> Optional[ListNode]:\n    return head or []";
    let javascript = "/**\n * @param {ListNode} head\n * @return {ListNode}\n */\nvar f = function(head) { return head || []; };";
    for (name, source) in [("f.py", python), ("f.js", javascript)] {
        assert_eq!(verdicts(sandbox.write(name, source), &format!("p.txt -s {name}")), "AC WA");
    }
    sandbox.judge("p.txt -s f.py").says("the list [] in place of nodes");
}

#[test]
fn a_report_never_replaces_a_statement() {
    let sandbox = with_pairs();
    sandbox.write("p.html", PAIRS);
    for line in [
        "README.md -s right.py --report README.md",
        "--report README.md -s right.py",
        "stress p.html -s right.py --report p.html",
        "class . p.html --report p.html",
    ] {
        sandbox.judge(line).exits(2).says("is no report of the judge");
    }
    assert_eq!([sandbox.read("README.md"), sandbox.read("p.html")], [PAIRS; 2]);
}

#[test]
#[ignore = "slow"]
fn a_search_that_could_check_only_the_examples_is_not_green() {
    needs!("python3");
    let sandbox = with_pairs();
    sandbox.write("table.py", first_items("{(4, 1, 2, 2): 5, (7, 1): 7}[(*nums, k)]"));
    for seed in 1..=3 {
        let search = format!("stress README.md -s right.py --reference table.py --seed {seed}");
        sandbox.judge(&format!("{search} --runs 4")).exits(2).says("the reference failed on all");
    }
}

#[test]
#[ignore = "slow"]
fn an_input_on_which_neither_program_finds_an_answer_is_in_doubt() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "Input: n = 4\nOutput: 2\nConstraints:\n1 <= n <= 9\n");
    for (name, nothing) in [("endless", "inf"), ("huge", "2 ** 30"), ("zero", "0")] {
        let least = format!("min((d for d in range(2, n) if n % d == 0), default={nothing})");
        sandbox.write(&format!("{name}.py"), format!("def f(n):\n    return {least}\n"));
    }
    let search = "stress p.txt -s endless.py --seed 1 --runs 30 --reference";
    sandbox.judge(&format!("{search} huge.py")).exits(2).says("got inf");
    sandbox.judge(&format!("{search} zero.py")).exits(1).says("expected 0, got inf");
}

#[test]
fn a_reference_must_pass_the_examples() {
    needs!("python3");
    let sandbox = with_pairs();
    sandbox.write("off.py", first_items("sum(nums)"));
    sandbox
        .judge("stress README.md -s right.py --reference off.py")
        .exits(2)
        .says("the reference fails example-1");
}

#[test]
#[ignore = "slow"]
fn an_answer_that_overflows_the_references_int_is_in_doubt() {
    needs!("python3 g++");
    let sandbox = Sandbox::new();
    sandbox
        .write("README.md", "Input: n = 2\nOutput: 9\nConstraints:\n1 <= n <= 60\n")
        .write("exact.py", "def power(n):\n    return 3 ** n\n")
        .write("wide.cpp", "long power(int n) { return n ? 3 * power(n - 1) % (1L << 60) : 1; }\n")
        .write("wraps.cpp", "int power(int n) { unsigned p = 1; while (n--) p *= 3; return p; }\n");
    let report =
        sandbox.json("stress README.md -s exact.py --reference wraps.cpp --seed 1 --runs 60");
    assert_eq!(report["failure"]["sure"], false, "{report}");
    let search = "stress README.md -s wraps.cpp --reference wide.cpp --seed 1 --runs 60";
    sandbox.judge(search).exits(1).says("expected 3486784401");
}
