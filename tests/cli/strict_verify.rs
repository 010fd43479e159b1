//! `judge verify` passes only what a contest system could use as it is.

use crate::packages::doubling;
use crate::sandbox::{Sandbox, needs};

#[test]
fn an_input_must_be_spelt_as_a_contest_system_needs_it() {
    let sandbox = Sandbox::new();
    let settings =
        "input = [{ name = 'n', type = 'int' }, { name = 'a', type = 'int[]', size = ['n'] }]";
    sandbox.write("judge.toml", settings).case("1", "2\n1 2\n", "3\n");
    sandbox.case("2", "2\n2 1\n", "3\n").judge("verify").exits(0);
    for (input, cause) in [
        ("2\r\n2 1\r\n", "CRLF"),
        ("2\n2 1 \n", "2.in, line 2: the line is \"2 1 \""),
        ("2\n+2 1\n", "needs \"2 1\""),
        ("2\n2 01\n", "needs \"2 1\""),
        ("2\n2\n1\n", "2.in, line 2"),
        ("2\n2 1\n\n", "after the input's end"),
        ("2\n2 1", "no line break"),
    ] {
        sandbox.case("2", input, "3\n").judge("verify").exits(1).says(cause);
        sandbox.judge("-c 'echo 3'").exits(0);
    }
}

#[test]
#[ignore = "slow"]
fn keys_and_validators_that_have_no_effect_are_named() {
    needs!("gcc python3");
    let sandbox = doubling("licence: cc0\nlimits:\n  code: 1\n  tiem_limit: 3\n");
    sandbox.write("p/output_validators/check.py", "exit(43)");
    let said = sandbox.judge("verify p").says("licence").says("limits.code");
    said.says("limits.tiem_limit").says("check.py");
}

#[test]
#[ignore = "slow"]
fn a_package_none_of_whose_validators_ran_is_not_verified() {
    needs!("gcc");
    let sandbox = doubling("");
    sandbox.run("rm p/input_validators/validate.py");
    sandbox.write("p/input_validators/validate.ctd", "INT(1, 99) NEWLINE\n");
    sandbox.judge("verify p").exits(2).says("validate.ctd").says("none of the package's input");
}

#[test]
fn points_that_a_checker_has_rounded_add_up() {
    let sandbox = Sandbox::new();
    let settings = "protocol = 'kattis'\nchecker = 'check'\ngroup = [{ name = 'g', points = 10, scoring = 'each' }]";
    sandbox.write("judge.toml", settings);
    sandbox.case("g/1", "1", "1").case("g/2", "2", "2").case("g/3", "3", "3");
    for (points, score) in [("3.33333", "10"), ("3.33", "10"), ("3.3", "9.9"), ("3", "9")] {
        sandbox.script("check", &format!("#!/bin/sh\necho {points} >$3/score.txt; exit 42\n"));
        sandbox.judge("-c cat").says(&format!("score {score} of 10"));
    }
}

#[test]
fn cases_are_made_again_when_a_file_that_the_generator_reads_changes() {
    let sandbox = Sandbox::new();
    let settings = "reference = ['cat']\ngenerate = [{ generator = ['cat'], args = ['../words'] }]";
    sandbox.write("p/judge.toml", settings);
    for word in ["old\n", "new\n"] {
        sandbox.write("words", word).judge("generate p").exits(0);
        assert_eq!(sandbox.read("p/cases/generated/case-1.in"), word);
    }
}

#[test]
fn the_odd_case_is_blamed_even_if_it_is_the_first() {
    let sandbox = Sandbox::new();
    let settings =
        "input = [{ name = 'n', type = 'int' }, { name = 'a', type = 'int[]', size = ['n'] }]";
    sandbox.write("judge.toml", settings).case("1", "2 1 1\n", "2\n").case("2", "2\n2 1\n", "3\n");
    sandbox.case("3", "1\n4\n", "4\n").case("4", "1\n5\n", "5\n").case("5", "0\n", "0\n");
    sandbox.judge("verify").exits(1).says("1.in, line 1").never_says("2.in").never_says("5.in");
}
