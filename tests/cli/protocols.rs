//! A checker or an interactor accepts only when it means to.

use crate::sandbox::{Sandbox, needs};

fn with_tool(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1 2\n", "3\n").script("tool", &format!("#!/bin/sh\n{body}\n"));
    sandbox
}

#[test]
fn a_cms_checker_gives_a_score() {
    let sandbox =
        with_tool("grep -q 3 $2 && grep -q 1 $1 || exit 9; cat $3; echo translate:partial >&2");
    for (score, verdict) in [
        ("1.0", "AC"),
        ("1", "AC"),
        ("0.5", "WA"),
        ("0.0", "WA"),
        ("1.5", "JE"),
        ("nan", "JE"),
        ("", "JE"),
    ] {
        assert_eq!(
            sandbox.verdicts(&format!("--checker tool --protocol cms -c 'echo {score}'")),
            format!("1:{verdict}")
        );
    }
    sandbox
        .judge("--checker tool --protocol cms -c 'echo 0.5'")
        .says("score 0.5: the output is partially correct");
    with_tool("echo 1.0; exit 1")
        .judge("--checker tool --protocol cms -c cat")
        .exits(2)
        .says("the checker failed (exit code 1)");
    sandbox
        .judge("--interactor tool --protocol cms -c cat")
        .exits(2)
        .says("for checkers, not interactors");
    for score in ["0.0", "1.0", "0", "0.0; echo Not correct"] {
        with_tool(&format!("echo {score}"))
            .judge("--checker tool -c cat")
            .exits(2)
            .says("--protocol cms");
    }
}

#[test]
#[ignore = "slow"]
fn exit_code_0_does_not_outweigh_the_checkers_words() {
    needs!("python3");
    for (said, code, verdict) in [
        ("partially correct (0) so so", 0, "WA"),
        ("partially correct (3) so so", 3, "WA"),
        ("points 0.5", 0, "JE"),
        ("Wrong answer: 4", 0, "JE"),
        ("WA", 0, "JE"),
        ("NO", 0, "JE"),
        ("no mistakes", 0, "AC"),
        ("ok wrong answers were absent", 0, "AC"),
        ("walked 3 steps", 0, "AC"),
    ] {
        let sandbox = with_tool(&format!("echo '{said}' >&2; exit {code}"));
        sandbox.write(
            "tool.py",
            format!("import sys\nprint('{said}', file=sys.stderr)\nsys.exit({code})"),
        );
        for flag in ["--checker tool", "--checker tool.py", "--interactor tool"] {
            assert_eq!(
                sandbox.verdicts(&format!("{flag} -c true")),
                format!("1:{verdict}"),
                "{flag}: {said}"
            );
        }
    }
}

#[test]
fn a_checker_gets_repaired_texts_unless_the_comparison_is_exact() {
    let sandbox = with_tool("cmp -s $2 $3");
    for (expected, output) in [("\u{feff}3\n", "3\\n"), ("3\n", "3\\r\\n"), ("3\r\n", "3\\n")] {
        let line = format!("--checker tool -c \"printf '{output}'\"");
        assert_eq!(sandbox.write("cases/1.out", expected).verdicts(&line), "1:AC");
        assert_eq!(sandbox.verdicts(&format!("{line} --compare exact")), "1:WA");
    }
}

#[test]
fn what_an_interactor_writes_is_compared_where_there_is_no_checker() {
    let sandbox = with_tool("cat $1; head -n 1 >$2");
    for (solution, verdict) in [("echo 3", "AC"), ("echo 4", "WA"), ("true", "WA")] {
        assert_eq!(
            sandbox.verdicts(&format!("--interactor tool -c '{solution}'")),
            format!("1:{verdict}")
        );
    }
    sandbox
        .judge("--interactor tool -c 'echo 4'")
        .says("in the interactor's output file, line 1: expected 3, got 4");
    with_tool("cat >$2; echo ok >&2").judge("--interactor tool -c true").exits(1);
    for judges_alone in ["head -n 1 | cmp - $3", ": >$2; head -n 1 | cmp - $3 && echo ok >&2"] {
        with_tool(judges_alone).judge("--interactor tool -c 'echo 3'").exits(0);
    }
}

#[test]
fn each_side_sees_the_end_of_a_stream_that_the_other_has_closed() {
    let sandbox = with_tool("cat $1; exec >&-; read sum; [ $sum = 3 ]");
    sandbox.script("solve", "#!/bin/sh\necho $(($(cat | tr ' ' +)))");
    sandbox.judge("--interactor tool -s solve -t 1").exits(0);
    let sandbox = with_tool("[ $(cat) = 3 ] && echo bye");
    sandbox.script("solve", "#!/bin/sh\necho 3; exec >&-; read word");
    sandbox.judge("--interactor tool -s solve -t 1").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_wrong_answer_outranks_the_crash_that_follows_it_every_time() {
    for (pause, solution, verdict) in [
        (0.0, "echo 4; kill -SEGV $$", "WA"),
        (0.25, "echo 4; exit 1", "WA"),
        (0.0, "exit 1", "RE"),
        (0.0, "exec >&-; sleep 0.3; exit 1", "RE"),
        (0.0, "echo 4; echo 'Exception in thread \"main\"' >&2", "WA"),
        (0.0, "echo 3; exit 1", "RE"),
    ] {
        let sandbox = with_tool(&format!("read said; sleep {pause}; [ \"$said\" = 3 ]"));
        for i in 2..=20 {
            sandbox.case(&i.to_string(), "", "");
        }
        sandbox.script("solve", &format!("#!/bin/sh\n{solution}"));
        let verdicts = sandbox.verdicts("--interactor tool -s solve -j 4");
        assert_eq!(verdicts.matches(verdict).count(), 20, "{solution}: {verdicts}");
    }
}

#[test]
fn a_tolerance_lets_no_whole_number_pass_for_another() {
    let sandbox = Sandbox::new();
    sandbox.case("integer", "1000000001", "1000000000").case("float", "0.3333333", "0.33333333");
    assert_eq!(sandbox.verdicts("-c cat --tolerance 1e-6"), "float:AC integer:WA");
}
