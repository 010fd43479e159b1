//! What a search shows is valid and smallest, and comes soon.

use serde_json::Value;

use crate::sandbox::{Sandbox, needs};

const SEARCH: &str = "stress -s wrong.py --reference right.py --seed 1 --format json";

fn with_functions(right: &str, wrong: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("right.py", format!("def f(a):\n    {right}\n"));
    sandbox.write("wrong.py", format!("def f(a):\n    {wrong}\n"));
    sandbox
}

fn with_a_number(right: &str, wrong: &str) -> Sandbox {
    let sandbox = with_functions(right, wrong);
    let input = "input = [{ name = 'a', type = 'int', range = [0, 1000000] }]";
    sandbox.write("judge.toml", format!("{input}\nfunction = {{ name = 'f', returns = 'int' }}"));
    sandbox
}

fn failure(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    sandbox.judge(&format!("{SEARCH} {arguments}")).exits(status).json()["failure"].clone()
}

#[test]
#[ignore = "slow"]
fn a_number_is_the_smallest_that_fails() {
    needs!("python3");
    let sandbox = with_a_number("return 1", "return int(a * a % 251 != 2 * a % 251 or a < 3)");
    assert_eq!(failure(&sandbox, "", 1)["input"], "251\n");
}

#[test]
#[ignore = "slow"]
fn a_number_of_the_source_is_tried() {
    needs!("python3");
    let sandbox = with_a_number("return a", "return a + (a == 864203)");
    assert_eq!(failure(&sandbox, "--runs 400", 1)["input"], "864203\n");
}

#[test]
#[ignore = "slow"]
fn an_endless_loop_costs_the_real_limit_once() {
    needs!("python3");
    let count = "import os, time\n    started = time.process_time()\n    \
        while a in (0, 2, 3) and time.process_time() < started + 0.9: pass\n    \
        a in (0, 2, 3) and open(os.environ['WORK'] + '/long', 'a').write('x')\n    \
        while a in (0, 2, 3) and time.process_time() < started + 20: pass\n    return a";
    let sandbox = with_a_number("return a", count);
    sandbox.case("1", "8\n", "8\n");
    let found = failure(&sandbox, "--time-limit 2s", 1);
    assert_eq!((&found["verdict"], &found["input"]), (&"TLE".into(), &"0\n".into()));
    assert!(sandbox.read("long").len() <= 2, "{}", sandbox.read("long"));
}

#[test]
#[ignore = "slow"]
fn the_search_climbs_to_an_exponential_worst_case() {
    needs!("python3");
    let paths = "g = lambda i: 1 if i >= len(a) else g(i + 1) + (a[i:i + 2] == 'ab' and g(i + 1))\n    return g(0) > 0";
    let sandbox = with_functions("return True", paths);
    let input = "input = [{ name = 'a', type = 'string', size = [[1, 60]], alphabet = 'a-z' }]";
    sandbox.write("judge.toml", format!("{input}\nfunction = {{ name = 'f', returns = 'bool' }}"));
    assert_eq!(failure(&sandbox, "--time-limit 1s --for 40s", 1)["verdict"], "TLE");
}

#[test]
#[ignore = "slow"]
fn c_is_searched_with_run_time_checks() {
    needs!("gcc python3");
    let sandbox = Sandbox::new();
    let source = "#include <stdio.h>\nint a[4], b[4];\n\
        int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", ((volatile int *)a)[n] * 0); }";
    sandbox.write("a.c", source).write("right.py", "print(0)");
    sandbox.write("judge.toml", "input = [{ name = 'n', type = 'int', range = [0, 4] }]");
    let said = sandbox.judge("stress -s a.c --reference right.py --runs 40").exits(1);
    said.says("a.c:3").says("run-time checks");
}

#[test]
#[ignore = "slow"]
fn a_generator_that_repeats_itself_or_prints_nothing_is_named() {
    let sandbox = Sandbox::new();
    let search = |body: &str| {
        sandbox.script("gen", &format!("#!/bin/sh\n{body}\n"));
        sandbox.judge("stress -c cat --reference cat --generator gen --seed 0 --runs 30")
    };
    sandbox.script("cat", "#!/bin/sh\nexec cat\n");
    search("echo 1").exits(2).says("the generator printed the same input");
    search("true").exits(2).says("the generator printed nothing");
    search("echo $(($1 % 4))").exits(0).says("4 runs").says("repeat");
}

#[test]
#[ignore = "slow"]
fn a_guess_without_support_narrows_only_part_of_the_search() {
    needs!("python3");
    let sandbox = with_functions("return sum(a)", "return sum(set(a))");
    let statement = "Input: a = [3,1,2]\nOutput: 6\nInput: a = [5,4]\nOutput: 9\nConstraints:\n\
        1 <= a.length <= 9\n1 <= a[i] <= 9\na is a fair sample.\n";
    sandbox.write("p.txt", statement);
    let found = failure(&sandbox, "p.txt --runs 300", 2);
    assert_eq!((&found["input"], &found["sure"]), (&"2\n1 1\n".into(), &false.into()));
}

#[test]
#[ignore = "slow"]
fn an_input_that_seems_to_have_two_answers_is_shown_only_for_want_of_another() {
    needs!("python3");
    let (first, last) = ("a.index(max(a))", "len(a) - 1 - a[::-1].index(max(a))");
    let sandbox = with_functions(&format!("return {first}"), &format!("return {last}"));
    let statement = "Input: a = [3,1,2]\nOutput: 0\nConstraints:\n\
        1 <= a.length <= 9\n1 <= a[i] <= 9\nThe answer is unique.\n";
    sandbox.write("p.txt", statement);
    assert_eq!(failure(&sandbox, "p.txt --runs 60", 2)["input"], "2\n1 1\n");
    sandbox.write("wrong.py", format!("def f(a):\n    return {last} if len(a) < 4 else 0\n"));
    assert_eq!(failure(&sandbox, "p.txt --runs 200", 2)["input"], "4\n1 1 1 2\n");
}

#[test]
#[ignore = "slow"]
fn a_timeout_is_not_lost_to_a_smaller_input_that_is_only_slow() {
    needs!("python3");
    let wrong = "import time\n    end = time.process_time() + (20 if len(a) > 500 else 0.7 * (len(a) > 1))\n    \
        while time.process_time() < end: pass\n    return 1";
    let sandbox = with_functions("return 1", wrong);
    let input = "input = [{ name = 'a', type = 'int[]', size = [[1, 900]], range = [0, 9] }]";
    sandbox.write("judge.toml", format!("{input}\nfunction = {{ name = 'f', returns = 'int' }}"));
    sandbox.case("a", "[1]", "1").case("b", format!("{:?}", [7; 600]), "1");
    assert_eq!(failure(&sandbox, "--time-limit 2s --runs 3", 1)["verdict"], "TLE");
}
