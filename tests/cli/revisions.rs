//! `--changed` and `--baseline`, in real git repositories.

use crate::repository::{ECHO, outcomes, problem};
use crate::sandbox::{Sandbox, needs};

fn commit(sandbox: &Sandbox) -> &Sandbox {
    let git = "git init -q && git add -A && git -c user.name=a -c user.email=a commit -qm next";
    sandbox.feed("sh", git).exits(0);
    sandbox
}

#[test]
#[ignore = "slow"]
fn only_what_surely_is_unaffected_is_left_out() {
    needs!("git python3");
    let sandbox = Sandbox::new();
    problem(problem(&sandbox, "a", ECHO), "b", ECHO).write("a/data", "7").write("notes.txt", "");
    problem(&sandbox, "imports", "import shared\nprint(input())")
        .write("imports/judge.toml", "language.python.include = ['../b/lib']");
    sandbox
        .write("b/lib/shared.py", "")
        .write("links/main.py", ECHO)
        .link("links/cases", "../a/cases");
    commit(&sandbox).judge(". --changed HEAD --report r.json").exits(0).says("nothing was graded");
    let after = |file: &str, content: &str| {
        let all = outcomes(sandbox.write(file, content), ". --changed HEAD");
        commit(&sandbox);
        Vec::from_iter(all.split(' ').map(|part| part.split('/').next().unwrap())).join(" ")
    };
    assert_eq!(after("a/main.py", "print(7)"), "a");
    assert_eq!(after("b/cases/2.in", ""), "b");
    assert_eq!(after("a/cases/1.in", "7 \n"), "a links");
    assert_eq!(after("b/lib/shared.py", "x = 1"), "b imports");
    assert_eq!(after("notes.txt", "x"), "a b imports links");
    after("links/main.py", "import sys; print(open('../a/data').read())");
    assert_eq!(after("a/data", "8"), "a links");
    after("imports/cases/1.args", "../a/data");
    assert_eq!(after("a/data", "9"), "a imports links");
    after("b/main.py", &format!("print(open({:?}).read())", sandbox.path("a/data")));
    assert_eq!(after("a/data", "7"), "a b imports links");
    sandbox.run("rm b/lib/shared.py");
    assert!(outcomes(&sandbox, ". --changed HEAD").contains("imports/main.py:RE"));
    sandbox.judge(". --changed nowhere").exits(2).says("git knows no revision `nowhere`");
}

#[test]
fn shards_of_a_run_that_nothing_affects_merge() {
    needs!("git python3");
    let sandbox = Sandbox::new();
    commit(problem(problem(&sandbox, "a", ECHO), "b", ECHO));
    for paths in [".", "a"] {
        for index in [1, 2] {
            sandbox
                .judge(&format!("{paths} --changed HEAD --shard {index}/2 --report {index}.json"))
                .exits(0);
        }
        sandbox.judge("merge 1.json 2.json").exits(0).says("nothing was graded");
    }
}

#[test]
#[ignore = "slow"]
fn a_slower_library_fails_the_gate_and_the_work_tree_stays_as_it_is() {
    needs!("git python3");
    let sandbox = Sandbox::new();
    problem(&sandbox, "a", "import lib\nprint(input())")
        .write("judge.toml", "language.python.include = ['lib']");
    commit(sandbox.write("lib/lib.py", "import time\ntime.sleep(0.05)"));
    sandbox.write("lib/lib.py", "import time\ntime.sleep(0.5)");
    let state =
        || sandbox.feed("sh", "git status --short; find . -type f -exec cksum {} + | sort").stdout;
    state();
    let before = state();
    sandbox.judge("a --baseline HEAD").exits(1).says("slower: ").says("times the time at HEAD");
    assert_eq!(state(), before);
    sandbox.judge("a --baseline HEAD --max-slowdown 100").exits(0).says("times the time at HEAD");

    problem(&sandbox, "new", ECHO)
        .judge(". --baseline HEAD --report r.xml")
        .exits(1)
        .says("new/main.py is new since HEAD");
    assert_eq!(sandbox.read("r.xml").matches("<failure").count(), 1);
}

#[test]
fn a_baseline_that_would_compare_a_program_with_itself_is_refused() {
    needs!("git python3");
    let sandbox = Sandbox::new();
    commit(problem(&sandbox, ".", "(")).write("main.py", ECHO);
    sandbox.judge("-c cat --baseline HEAD").exits(2).says("isn't made of the files that git has");
    sandbox.judge("--baseline HEAD").exits(2).says("solution at HEAD");
}

#[test]
fn a_case_that_lost_the_file_it_links_to_is_affected() {
    needs!("git python3");
    let sandbox = Sandbox::new();
    problem(problem(&sandbox, "a", ECHO), "b", ECHO)
        .write("a/data", "7")
        .write("b/cases/2.out", "7");
    commit(sandbox.link("b/cases/2.in", "../../a/data")).judge(".").exits(0);
    sandbox.run("rm a/data");
    sandbox.judge(". --changed HEAD").exits(2).says("2.in: can't read it");
}

#[test]
fn a_solution_that_fails_while_it_is_timed_does_not_pass() {
    needs!("git python3");
    let sandbox = Sandbox::new();
    let once = "import os\nos.mkdir(os.environ['WORK'] + '.ran')\nprint(input())";
    commit(problem(&sandbox, ".", ECHO)).write("main.py", once);
    sandbox.judge("--baseline HEAD").exits(2).says("got RE when it was timed");
}
