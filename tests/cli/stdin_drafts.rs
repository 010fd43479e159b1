//! A statement alone is enough to search a program that reads stdin.

use crate::sandbox::{Sandbox, needs};

const STATEMENT: &str = "A. Tallest\ntime limit per test1 second\nmemory limit per test256 megabytes\nInput\n\
    The first line has t (1 ≤ t ≤ 1000), the number of test cases. Each test case has n (1 ≤ n ≤ 1000), and then \
    a line with n integers a_1, a_2, ..., a_n (-50 ≤ a_i ≤ 50). The sum of n over all test cases does not exceed 2000.\n\
    Output\nPrint the greatest number of each.\nExample\nInputCopy\n2\n3\n1 5 2\n2\n4 4\nOutputCopy\n5\n4\n";
const SEARCH: &str = "-s wrong.py --reference right.py --seed 1 --runs 300";

fn with_programs() -> Sandbox {
    let program = |answer: &str| {
        format!(
            "for _ in range(int(input())):\n    input()\n    a = list(map(int, input().split()))\n    print({answer})\n"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("right.py", program("max(a)")).write("wrong.py", program("max(a + [0])"));
    sandbox
}

#[test]
#[ignore = "slow"]
fn a_find_is_one_smallest_test_and_is_saved_as_plain_text() {
    needs!("python3");
    let sandbox = with_programs();
    sandbox.write("p.txt", STATEMENT);
    sandbox
        .judge(&format!("stress p.txt {SEARCH} --save -v"))
        .exits(1)
        .says("the input is t, tests");
    let found = std::fs::read_dir(sandbox.path("cases/found"))
        .unwrap()
        .map(|result| result.unwrap().path());
    let inputs = found.filter(|path| path.extension().is_some_and(|extension| extension == "in"));
    assert_eq!(
        Vec::from_iter(inputs.map(|path| std::fs::read_to_string(path).unwrap())),
        ["1\n1\n-1\n"]
    );
    sandbox.judge("cases -s wrong.py").exits(1);
    sandbox.judge("cases -s right.py").exits(0);
}

#[test]
fn the_draft_that_init_keeps_searches_as_the_statement_does() {
    needs!("python3");
    let sandbox = with_programs();
    sandbox.write("p.txt", STATEMENT);
    sandbox.judge("init --from p.txt").exits(0);
    sandbox.judge("-s wrong.py").exits(0);
    sandbox.judge(&format!("stress {SEARCH}")).exits(1).says("expected -1, got 0");
}

#[test]
fn a_find_under_a_guessed_layout_is_undecided() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let statement = "Input\nThere are n and m (1 ≤ n, m ≤ 9), and then a list.\nOutput\nIts length.\n\
        Example\nInput\n4 4\n5 6 7 8\nOutput\n4\n";
    sandbox
        .write("p.txt", statement)
        .write("right.py", "print(input().split()[0])\n")
        .write("wrong.py", "print(input().split()[1])\n");
    sandbox
        .judge(&format!("stress p.txt {SEARCH}"))
        .exits(2)
        .says("the simplest layout that fits the samples");
}

#[test]
fn without_a_draft_a_search_names_the_line_and_grading_goes_on() {
    needs!("python3");
    let sandbox = Sandbox::new();
    let statement = "Input\nThe input has the following format:\nN\nOutput\nA word.\n\
        Sample Input 1\n\nSample Output 1\nhi\n";
    sandbox
        .write("p.txt", statement)
        .write("right.py", "print('hi')\n")
        .write("wrong.py", "print('hi')\n");
    sandbox.judge("p.txt -s right.py").exits(0);
    sandbox
        .judge(&format!("stress p.txt {SEARCH}"))
        .exits(2)
        .says("p.txt:3")
        .says("judge init --from");
    sandbox.judge("init --from p.txt").exits(0).says("sample 1 doesn't have this format");
    assert!(sandbox.read("judge.toml").contains("# [[input]]"));
}
