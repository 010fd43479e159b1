//! Examples that are pasted into `judge add`, and functions that no settings declare.

use crate::sandbox::{Sandbox, needs};

const TWO_NUMBERS: &str = "input = [{ name = 'a', type = 'int' }, { name = 'b', type = 'int' }]";

/// The content of each file that `judge add` writes for this text.
fn added(settings: &str, pasted: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", settings).feed("judge add e", pasted).exits(0);
    sandbox.list("cases").iter().map(|name| sandbox.read(&format!("cases/{name}"))).collect()
}

#[test]
fn examples_are_added_without_their_headings_and_explanations() {
    let function = "function.returns = 'int'\ninput = [{ name = 's', type = 'string' }]";
    let pasted = "Example 1:\n\nInput: s = \"ab\"\nOutput: 2\nExplanation: It has two,\nand no more.\n\n\
        Example 2:\nInput: s = \"c d\"\nOutput: 9\n \nConstraints:\n1 <= s.length <= 9\n";
    assert_eq!(added(function, pasted), ["ab\n", "2\n", "c d\n", "9\n"]);
    assert_eq!(added("", pasted), ["s = \"ab\"\n", "2\n", "s = \"c d\"\n", "9\n"]);

    let bold = "**Input:** a = 1, b = 2\nExplanation: x\n**Output:** 99\n\nFollow up: be quick";
    assert_eq!(added(TWO_NUMBERS, bold), ["1 2\n", "99\n"]);
    for settings in ["", TWO_NUMBERS] {
        assert_eq!(added(settings, "Input:\n3 4\nOutput:\n7\n12\n"), ["3 4\n", "7\n12\n"]);
    }
}

#[test]
fn an_answer_that_a_program_must_print_keeps_its_spelling() {
    for (pasted, expected) in [
        ("Input: a = 1, b = 4\nOutput: 2.50000", "2.50000\n"),
        ("Example 1:\nInput: a = 1, b = 4\nOutput: 007\nExplanation: x", "007\n"),
        ("1, 4, [1.50, True]", "1.50 True\n"),
        ("| 1 | 4 | `0.10` |", "0.10\n"),
    ] {
        assert_eq!(added(TWO_NUMBERS, pasted), ["1 4\n", expected]);
    }
}

#[test]
fn a_faulty_example_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", TWO_NUMBERS);
    for (pasted, cause) in [
        ("Input: a = 1\nOutput: 3", "b has no value before `Output:`"),
        ("Input: a = 1, c = 2", "the next input is `b`, not `c`"),
        ("Input: a = 1, b = 2\nOutput: 3\nInput: a = 1, b = \"x\"\nOutput: 3", "stdin, example 2"),
    ] {
        sandbox.feed("judge add e", pasted).exits(2).says(cause);
    }
    assert_eq!(sandbox.list(""), ["judge.toml"]);
}

#[test]
fn labels_that_can_be_data_are_kept_as_data() {
    let sandbox = Sandbox::new();
    sandbox
        .feed("judge add a --expected 'Output: 1'", "Input: 1\nOutput: 2\n")
        .exits(0)
        .says("cases/a.in starts with `Input:`")
        .says("cases/a.out starts with `Output:`");
    assert_eq!(sandbox.read("cases/a.in"), "Input: 1\nOutput: 2\n");
    sandbox.write("judge.toml", "input = [{ name = 'w', type = 'string[]' }]");
    sandbox.feed("judge add b --expected 3", "3\nInput\nOutput\nfoo\n").exits(0);
    assert_eq!(sandbox.read("cases/b.in"), "3\nInput\nOutput\nfoo\n");
}

const PRODUCT: &str = "def solution(a, k):\n    return sum(a) * k\n";

#[test]
fn an_undeclared_reference_function_is_called_or_refused() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("f.py", PRODUCT);
    sandbox.feed("judge add x --reference f.py", "[5], 2").exits(2).says("f.py is only a function");
    sandbox.case("1", "[1,2], 2", "6").write("cases/2.in", "[3,1], 2");
    sandbox.judge("bless --reference f.py").exits(0);
    sandbox.feed("judge add x --reference f.py", "[5], 2").exits(0);
    assert_eq!([sandbox.read("cases/2.out"), sandbox.read("cases/x.out")], ["8\n", "10\n"]);
    sandbox.judge("-s f.py").exits(0).says("3 passed");
}

#[test]
#[ignore = "slow"]
fn one_odd_case_file_is_named_and_fails_no_other_case() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("f.py", PRODUCT).case("1", "[1,2], 2", "6");
    for odd in ["", "8 8", "eight"] {
        sandbox.case("2", "[3,1], 2", odd).judge("-s f.py").exits(1).says("1 passed, 1 failed");
    }
    sandbox.case("2", "three and one", "8").judge("-s f.py").exits(2).says("cases/2.in: ");

    sandbox.write("judge.toml", "function.returns = 'int'\ninput = [{ name = 'a', type = 'int[]' }, { name = 'k', type = 'int' }]");
    sandbox.case("2", "[3,1], 2", "Output: 8");
    sandbox.judge("-s f.py").exits(2).says("cases/2.out: ").says("remove the label `Output:`");
    sandbox.judge("stress -s f.py --reference f.py --runs 9").exits(2).says("cases/2.in: ");
}
