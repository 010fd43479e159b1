//! Declared inputs, pasted rows and the example problems.

use crate::sandbox::{Sandbox, needs, repository};

#[test]
fn a_stdin_program_gets_plain_text_from_every_spelling() {
    let sandbox = Sandbox::bundled();
    for (name, input) in [
        ("json", "2\n2\n[\"AA\",\"AB\"]\n"),
        ("plain", "\n2 2 \r\nAA\r\n AB"),
        ("row", "2\t2\t[“AA”, 'AB']"),
    ] {
        sandbox.case(&format!("s/{name}"), input, "2 2\nAA\nAB\n");
    }
    sandbox.judge("cases/s -c cat --compare exact").exits(0).says("3 passed");
}

#[test]
fn an_input_that_breaks_the_declaration_is_je() {
    let sandbox = Sandbox::bundled();
    sandbox.case("bad", "3 2\nAA\nAA\n", "4");
    sandbox
        .judge("cases/bad.in -c 'echo 4'")
        .exits(2)
        .says("JE")
        .says("cases/bad.in, line 3: board has 2 rows, but m is 3");
    sandbox
        .feed("judge add other --expected 4", "2 2\nAA\naa\n")
        .exits(2)
        .says("stdin, line 3: board[1] holds 'a'");
}

#[test]
fn a_contradictory_declaration_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "1", "1")
        .write("judge.toml", "\n[[input]]\nname = 'a'\ntype = 'int'\nrange = [2, 1]\n");
    sandbox
        .judge("-c cat")
        .exits(2)
        .says("judge.toml, line 2: input `a`: the minimum 2 is above the maximum 1");
    sandbox
        .write("judge.toml", "[function]\nreturns = 'int'")
        .judge("-c cat")
        .exits(2)
        .says("needs an [[input]]");
}

#[test]
fn a_row_can_be_pasted_in_and_back_out() {
    let sandbox = Sandbox::bundled();
    sandbox.feed("judge add with", "2\t3\t[“AAB”, “AAC”]\t5\n").exits(0);
    sandbox.feed("judge add without", "2, 2, ['AA', 'AA']").exits(0);
    sandbox
        .feed("judge add twice --expected 4", "2, 2, ['AA', 'AA'], 4")
        .exits(2)
        .says("the row ends in an answer");
    sandbox
        .feed("judge add untyped", "2, 2, ['AA', 'AA'], 'four'")
        .exits(2)
        .says("the answer is \"four\", which is no int");
    let read = |name: &str| sandbox.read(&format!("cases/{name}"));
    assert_eq!(["with.in", "with.out", "without.out"].map(read), ["2 3\nAAB\nAAC\n", "5\n", "4\n"]);
    sandbox.judge("cases/with.in").exits(1).says("as a row    2, 3, [\"AAB\", \"AAC\"]\n");
}

#[test]
#[ignore = "slow"]
fn results_are_compared_as_values() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox
        .write("judge.toml", "function.returns = 'int[]'\ninput = [{ name = 'n', type = 'int' }]");
    sandbox
        .case("a", "2", "[0,1]")
        .case("b", "2", "[0, 1]\r\n")
        .case("c", "2", "0 1\n")
        .case("d", "0", "[]")
        .case("e", "3", "[0, 1, 3]");
    sandbox
        .write("f.py", "def solution(n): return tuple(range(n))")
        .write("s.py", "print(*range(int(input())))");
    for file in ["f.py", "s.py"] {
        assert_eq!(sandbox.verdicts(&format!("-s {file}")), "a:AC b:AC c:AC d:AC e:WA");
    }
    sandbox
        .judge("-s f.py")
        .says("at [2]: expected 3, got 2")
        .says("+ actual    [0, 1, 2]\n                   ^\n");
    for (result, shown) in [
        ("'0 1'", "got \"0 1\""),
        ("None", "got None"),
        ("[False, True]", "got false"),
        ("{0, 1}", "got {0, 1}"),
    ] {
        sandbox
            .write("f.py", format!("def solution(n): return {result}"))
            .judge("cases/c.in -s f.py")
            .exits(1)
            .says(shown);
    }
    sandbox.feed("judge add x --reference f.py", "2").exits(2).says("which is no int[]");
    sandbox
        .case("c", "2", "zero one")
        .judge("cases/c.in -s f.py")
        .exits(2)
        .says("cases/c.out: the expected output is no int[]");
}

#[test]
#[ignore = "slow"]
fn a_string_that_plain_text_would_change_is_stored_as_a_literal() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "reference = 'f.py'\nfunction.returns = 'string'\ninput = [{ name = 's', type = 'string' }]");
    sandbox
        .write("f.py", "def solution(s): return s")
        .write("strip.py", "def solution(s): return s.strip('\" \\n')");
    for (name, row) in
        [("blank", "'a '"), ("lines", "'a\\n'"), ("plain", "'a b'"), ("quoted", "'\"a\"'")]
    {
        sandbox.feed(&format!("judge add {name}"), row).exits(0);
    }
    sandbox.judge("-s f.py").exits(0);
    assert_eq!(sandbox.verdicts("-s strip.py"), "blank:WA lines:WA plain:AC quoted:WA");
}

#[test]
fn the_other_example_problems_pass() {
    needs!("python3");
    for problem in ["running-maximum", "grid-walk"] {
        let cases = repository(&format!("examples/{problem}/cases"));
        Sandbox::new()
            .judge(&shell_words::quote(cases.to_str().unwrap()))
            .exits(0)
            .says("reference.py");
    }
}

#[test]
#[ignore = "slow"]
fn every_wrong_example_fails_a_case() {
    needs!("python3 g++");
    let sandbox = Sandbox::bundled();
    assert!(sandbox.list("examples/wrong").len() >= 10);
    for file in sandbox.list("examples/wrong") {
        sandbox.judge(&format!("-s examples/wrong/{file} --fail-fast")).exits(1).says("── WA");
    }
    let top_row = "-s examples/wrong/top_row_never_cleared.cpp";
    sandbox.judge(&format!("cases/official {top_row}")).exits(0);
    sandbox.judge(&format!("cases/gravity/cleared-top.in {top_row}")).says("expected 8, got 10");
}

const SET_OFF: &str = "input = [{ name = 't', type = 'block[]', size = [[1, 9]], input = [{ name = 'x', type = 'int', range = [1, 9] }] }]";

#[test]
fn a_case_keeps_its_empty_lines_and_new_ones_get_them() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", SET_OFF).case("1", "2\n\n5\n\n7\n", "2\n\n5\n\n7\n");
    sandbox.judge("-c cat --compare exact").exits(0);
    sandbox.feed("judge add row --expected 1", "[[1], [2], [3]]").exits(0);
    assert_eq!(sandbox.read("cases/row.in"), "3\n\n1\n\n2\n\n3\n");
}

#[test]
fn under_a_draft_for_stdin_the_text_is_what_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", format!("drafted = true\nreference = ['cat']\n{SET_OFF}"));
    for (name, text) in
        [("fits", "\n2 \n\n5\n\n7"), ("breaks", "1\n50 x\n"), ("literal", "[[1]]\n")]
    {
        sandbox.case(name, text, text);
    }
    sandbox.judge("-c cat --compare exact").exits(0).says("3 passed");
    let search = |edit: &str| {
        sandbox.judge(&format!("stress -c 'sed {edit}' --seed 1 --runs 200 --save --format json"))
    };
    let unread = search("s/x/y/").exits(1).json()["failure"].clone();
    assert!(unread["input"] == "1\n50 x\n" && unread["standing"] == "smallest_found");
    let saved = search("s/^9/8/").exits(1).json()["failure"]["saved"].as_str().unwrap().to_string();
    assert_eq!(sandbox.read(&saved), "1\n\n9\n");
    sandbox.judge("-c 'sed s/^9/8/'").exits(1).never_says("as a row");
    sandbox.feed("judge add odd", "1, 2\n").exits(0);
    assert_eq!(sandbox.read("cases/odd.in"), "1, 2\n");
}
