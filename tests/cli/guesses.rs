//! A guess about a statement or a comparison decides no verdict.

use serde_json::json;

use crate::sandbox::{Sandbox, needs};

/// A folder with the statement `p.md`, and the function `f.py` with this body.
fn problem(statement: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.md", statement).write("f.py", format!("def solution(a):\n    {body}\n"));
    sandbox
}

#[test]
fn an_order_in_doubt_is_undecided_until_a_flag_or_a_key_settles_it() {
    needs!("python3");
    let statement = "Names\nReturn all the names, longest first.\nInput: a = [\"x\",\"yy\"]\nOutput: [\"yy\",\"x\"]";
    let sandbox = problem(statement, "return a");
    let said = sandbox.judge("p.md -s f.py").exits(2);
    said.says("p.md:2 (\"Return all the names").says("pass --any-order=false, or pass --any-order");
    sandbox.judge("p.md -s f.py --any-order").exits(0);
    sandbox.judge("p.md -s f.py --any-order=false").exits(1).says("-s f.py --any-order=false");

    sandbox.judge("init --from p.md -s f.py").exits(0);
    sandbox.judge("cases").exits(2).says("p.md:2");
    sandbox.write("judge.toml", sandbox.read("judge.toml") + "[compare]\nany_order = false\n");
    sandbox.judge("cases").exits(1);
}

#[test]
fn a_hint_of_other_answers_is_settled_by_a_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("p.md", "Other answers may be accepted.\nSample Input 1\n1\nSample Output 1\n2");
    sandbox.judge("p.md -c 'echo 2'").exits(0);
    sandbox.judge("p.md -c cat").exits(2).says("--checker FILE, or pass --several-answers=false");
    sandbox.judge("p.md -c cat --several-answers=false").exits(1);
}

#[test]
fn a_sentence_that_may_be_output_passes_no_program_that_omits_it() {
    let sandbox = Sandbox::new();
    sandbox.write("p.md", "Sample Input 1\n1\nSample Output 1\n1\nCome back again soon.");
    sandbox.judge("p.md -c cat").exits(2).says("p.md:5").says("--read-as=explanation");
    sandbox.judge("p.md -c cat --read-as=explanation").exits(0);
    sandbox.judge("p.md -c cat --read-as=output").exits(1);
    sandbox.judge("p.md -c 'echo 2'").exits(1);
    sandbox.judge("p.md -c 'printf \"1\\nCome back again soon.\"'").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_copy_does_not_pass_for_a_change_in_place() {
    needs!("python3");
    for prose in ["Turn it in-place, and return nothing.", "You must turn the list in place."] {
        let statement = format!("{prose}\nInput: a = [1,2]\nOutput: [2,1]");
        problem(&statement, "a.reverse()").judge("p.md -s f.py").exits(0);
        let sandbox = problem(&statement, "return a[::-1]");
        sandbox.judge("p.md -s f.py").exits(1);
        sandbox.judge("p.md -s f.py --read-as returned").exits(0);
    }
    let counting = "Drop the zeros in-place, and return the length.\nInput: a = [0,5]\nOutput: 1";
    problem(counting, "return 2").judge("p.md -s f.py").exits(1);
    let sandbox = problem(counting, "return 1");
    sandbox.judge("p.md -s f.py").exits(2).says("p.md:1").says("--read-as=returned");
    sandbox.judge("p.md -s f.py --read-as returned").exits(0);
    sandbox.judge("p.md -s f.py --read-as in-place").exits(2).says("with the count and the list");
}

#[test]
fn bare_digits_fail_no_function_that_returns_them_as_a_string() {
    needs!("python3");
    let sandbox = problem("a\tresult\n2\t10", "return bin(a)[2:]");
    sandbox.judge("p.md -s f.py").exits(2).says("--read-as=string");
    sandbox.judge("p.md -s f.py --read-as string").exits(0);
    sandbox.judge("p.md -s f.py --read-as number").exits(1);
}

#[test]
fn a_method_without_self_is_told_so() {
    needs!("python3");
    let sandbox = problem("Input: a = [1]\nOutput: 1", "");
    sandbox.write("f.py", "class Solution:\n    def first(a):\n        return a[0]\n");
    sandbox.judge("p.md -s f.py").exits(2).says("`self`");
}

#[test]
fn plain_cases_that_have_two_layouts_are_not_graded() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("f.py", "def solution(n: int, a: list[int]) -> int:\n    return sum(a)\n");
    sandbox.case("1", "3\n2 1 3\n", "6\n").judge("cases -s f.py").exits(2).says("undecided");
    sandbox.case("2", "2\n5 5\n", "10\n").judge("cases -s f.py").exits(0);
}

#[test]
fn a_tolerance_has_a_kind_and_spares_whole_numbers() {
    let sandbox = Sandbox::new();
    sandbox.case("a", "5001", "5000").case("b", "5001.0", "5000").case("c", "5000.5", "5000");
    sandbox.case("d", "5001 0.5", "5000 0.5").case("e", "0.0011", "0.001");
    for (tolerance, verdicts) in [
        ("1e-3", "a:WA b:WA c:AC d:AC e:AC"),
        ("absolute:1e-3", "a:WA b:WA c:WA d:WA e:AC"),
        ("relative:1e-3", "a:WA b:WA c:AC d:AC e:WA"),
    ] {
        assert_eq!(sandbox.verdicts(&format!("-c cat --tolerance {tolerance}")), verdicts);
    }
}

#[test]
fn a_case_without_an_answer_can_fail_but_never_passes() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1", "(no answer is known: judge checks only for crashes and limits)\n");
    sandbox.judge("-c cat").exits(2).says("judge bless");
    assert_eq!(sandbox.json("-c cat")["summary"]["passed"], json!(0));
    assert_eq!(sandbox.verdicts("-c false"), "1:RE");
}

#[test]
fn a_file_that_passes_only_on_stdin_where_a_function_is_declared_is_undecided() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox
        .write("judge.toml", "[function]\nreturns = 'int'\n[[input]]\nname = 'n'\ntype = 'int'\n")
        .case("1", "2\n", "4\n");
    let main = "if __name__ == '__main__':\n    solution(int(input()))\n";
    sandbox.write("prints.py", format!("def solution(n):\n    print(2 * n)\n{main}"));
    sandbox.write("returns.py", format!("def solution(n):\n    return 2 * n\n{main}"));
    sandbox.judge("-s prints.py").exits(2).says("undecided").says("pass --style stdin");
    sandbox.judge("-s prints.py --style stdin").exits(0);
    sandbox.judge("-s prints.py --style function").exits(1);
    sandbox.judge("-s returns.py -v").exits(0).says("inferred from returns.py: a function");
}

#[test]
fn a_folders_main_file_stands_unless_another_program_does_better() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "2\n", "2\n");
    for (main, other, status) in [("input()", "0", 0), ("0", "1", 1), ("0", "input()", 2)] {
        sandbox
            .write("work/main.py", format!("print({main})"))
            .write("work/hw.py", format!("print({other})"));
        sandbox.judge("-s work").exits(status);
    }
    sandbox.judge("-s work").says("the program main.py, or the program hw.py");
}

#[test]
fn a_folder_with_the_function_in_two_files_is_undecided() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("p.md", "Input: n = 2\nOutput: 2\n");
    sandbox
        .write("work/a.py", "def solution(n): return n")
        .write("work/a.js", "function solution(n) { return n }");
    sandbox.judge("p.md -s work").exits(2).says("2 programs: a.js, a.py");
}

#[test]
fn a_wording_that_only_hints_at_a_rule_decides_no_verdict() {
    let sandbox = Sandbox::new();
    for (prose, expected, printed, verdict) in [
        ("Print the sides. Order is not important.", "1 2", "2 1", "JE"),
        (
            "Print the sides in any order, but the last line is their sum.",
            "1\n2\n3",
            "3\n2\n1",
            "JE",
        ),
        ("Print a peak. Ties may be broken arbitrarily.", "1", "3", "JE"),
        ("Print the least. Any other answer is not accepted.", "1", "3", "WA"),
        ("Print it, accurate to at least 3 decimal places.", "0.333333", "0.3333", "JE"),
        ("Print it, accurate to at least 3 decimal places.", "0.333333", "0.5", "WA"),
        (
            "Both the absolute and relative error must be below 10^-6.",
            "1000000.5",
            "1000000.9",
            "JE",
        ),
        ("The absolute or relative error must be below 10^-6.", "1000000.5", "1000000.9", "AC"),
        ("Print YES in any case, and then the text.", "YES\nAbC", "YES\nabc", "JE"),
    ] {
        let sample = format!(
            "## Sample Input 1\n```\n{printed}\n```\n## Sample Output 1\n```\n{expected}\n```"
        );
        sandbox.write("p.md", format!("# Task\n\n{prose}\n\n{sample}\n"));
        assert_eq!(sandbox.verdicts("p.md -c cat"), format!("example-1:{verdict}"), "{prose}");
    }
}

#[test]
fn an_expected_file_that_is_no_text_passes_no_empty_result() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write(
        "judge.toml",
        "[function]\nreturns = 'string'\n[[input]]\nname = 'n'\ntype = 'int'\n",
    );
    sandbox.case("1", "2\n", b"\xb1\xe8\n").write("f.py", "def solution(n): return ''");
    sandbox.judge("-s f.py").exits(2).says("1.out: the expected output isn't UTF-8");
}

#[test]
fn an_answer_that_may_be_either_of_two_changed_arguments_is_undecided() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let example = "\n\nExample 1:\nInput: from = [1], to = [2]\nOutput: [1]\n";
    sandbox.write("f.py", "def copy(a, b):\n    b[:] = a\n    a.clear()\n");
    sandbox.write("p.md", format!("Move the items. Do not return anything.{example}"));
    sandbox.judge("p.md -s f.py").exits(2).says("may be `from` or `to`");
    sandbox.write("p.md", format!("Modify to in place. Do not return anything.{example}"));
    sandbox.judge("p.md -s f.py").exits(0);
}
