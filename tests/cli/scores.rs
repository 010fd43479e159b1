//! Groups, points and partial credit in `judge.toml`.

use serde_json::json;

use crate::sandbox::{Sandbox, needs};

const SUBTASKS: &str =
    "[[group]]\nname = 'small'\npoints = 30\n[[group]]\nname = 'large'\npoints = 70\n";

/// `cat` is right on the cases with these names, and wrong on the others.
fn suite(settings: &str, right: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["small/1", "small/2", "large/1", "large/2", "large/3"] {
        sandbox.case(
            name,
            name,
            if right.iter().any(|text| name.starts_with(text)) { name } else { "no" },
        );
    }
    sandbox.write("judge.toml", format!("solution = ['cat']\n{settings}"));
    sandbox
}

fn points(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.json(arguments)["score"]["points"].to_string()
}

#[test]
fn every_format_shows_the_points_and_the_exit_status_ignores_them() {
    let sandbox = suite(SUBTASKS, &["small", "large/1"]);
    let groups = json!([{"name": "small", "points": 30, "max": 30}, {"name": "large", "points": 0, "max": 70}]);
    assert_eq!(sandbox.json("")["score"], json!({"points": 30, "max": 100, "groups": groups}));
    for (format, text) in [
        ("human", "score 30 of 100\n  small  30 of 30\n  large  0 of 70\n"),
        (
            "markdown",
            "**Score: 30 of 100**\n\n| Group | Points |\n|---|---|\n| small | 30 of 30 |\n",
        ),
        ("junit", r#"<property name="score.large" value="0 of 70"/>"#),
        ("github", "::notice title=score::30 of 100%0Asmall: 30 of 30%0Alarge: 0 of 70\n"),
    ] {
        sandbox.judge(&format!("--format {format}")).exits(1).says(text);
    }
    suite(SUBTASKS, &[""]).judge("").exits(0).says("score 100 of 100");
    needs!("chromium");
    sandbox.judge("--report r.html").exits(1);
    crate::browser::Browser::on(&sandbox, "r.html").sees(
        "texts('#score:not([hidden]) :is(th, td)').join('|')",
        "Score|30 of 100|small|30 of 30|large|0 of 70",
    );
}

#[test]
fn a_group_shares_its_points_or_requires_another() {
    let each = format!("{SUBTASKS}scoring = 'each'\n");
    assert_eq!(points(&suite(&each, &["large/1"]), ""), "23.333333");
    assert_eq!(points(&suite(&each, &["large"]), ""), "70");
    let sandbox =
        suite(&format!("{each}requires = ['small']\nhidden = true"), &["large", "small/1"]);
    sandbox
        .judge("")
        .exits(1)
        .says("score 0 of 100")
        .says("large scores 0, since it requires small");
}

#[test]
fn only_a_whole_run_with_verdicts_has_a_score() {
    let sandbox = suite(SUBTASKS, &["small"]);
    for arguments in ["cases/small", "--filter small", "--fail-fast", "--shard 1/2"] {
        assert_eq!(points(&sandbox, arguments), "null", "{arguments}");
    }
    assert_eq!(points(&sandbox, "cases/small cases/large"), "30");
    assert_eq!(points(sandbox.write("broken.rs", "("), "-s broken.rs"), "0");
    sandbox.write("cases/small/3.in", "").judge("").exits(2).says("there is no score");
}

#[test]
fn a_group_stops_at_its_first_failure_and_shards_merge_to_the_same() {
    let sandbox = suite(&format!("{SUBTASKS}fail_fast = true"), &["small", "large/1", "large/3"]);
    let verdicts = "large/1:AC large/2:WA large/3:SKIP small/1:AC small/2:AC";
    for jobs in [1, 4] {
        assert_eq!(sandbox.verdicts(&format!("-j {jobs}")), verdicts);
    }
    for shard in 1..=2 {
        sandbox.judge(&format!("--shard {shard}/2 --report {shard}.json"));
    }
    assert_eq!(sandbox.verdicts("merge 2.json 1.json"), verdicts);
    assert_eq!(sandbox.json("merge 2.json 1.json")["score"], sandbox.json("")["score"]);
    sandbox.judge("merge 1.json 2.json --report all.json").exits(1);
    assert_eq!(points(&sandbox, "merge all.json"), "30");
    sandbox.write("judge.toml", sandbox.read("judge.toml").replace("30", "31"));
    sandbox.judge("--shard 1/2 --report 1.json");
    sandbox.judge("merge 1.json 2.json").exits(2).says("not a shard of the same run");
}

#[test]
fn a_shared_case_runs_once() {
    let sandbox = suite(&format!("{SUBTASKS}filter = ['small', 'large']"), &[""]);
    sandbox.link("cases/large/4.in", "../small/1.in").link("cases/large/4.out", "../small/1.out");
    sandbox.script("counts", "#!/bin/sh\necho >> $WORK/runs; cat");
    sandbox.judge("-s counts").exits(0).says("score 100 of 100").says("6 passed");
    assert_eq!(sandbox.read("runs").len(), 5);
    assert_eq!(points(sandbox.case("small/2", "a", "b"), ""), "0");
}

#[test]
fn stray_cases_odd_totals_and_faulty_groups_are_named() {
    let sandbox = suite(SUBTASKS, &[""]);
    sandbox
        .case("stray", "a", "b")
        .judge("")
        .exits(1)
        .says("1 case in no group: stray")
        .says("score 100 of 100");
    let odd = SUBTASKS.replace("70", "60");
    suite(&format!("reference = ['cat']\n{odd}"), &[""])
        .judge("verify")
        .exits(0)
        .says("add up to 90, not 100");
    let stated = suite(&format!("reference = ['cat']\npoints = 100\n{odd}"), &[""]);
    stated.judge("verify").exits(1).says("the points of all groups add up to 90, not 100");
    stated.judge("").exits(0).says("add up to 90, not 100");
    for (more, cause) in [
        ("[[group]]\nname = 'huge'", "judge.toml: the group `huge` has no cases"),
        ("[[group]]\nname = 'small'", "line 8: each group needs a name of its own"),
        ("requires = ['tiny']", "`tiny`, which is no group above it"),
        ("scoring = 'each'\nfail_fast = true", "can't have `fail_fast`"),
        ("[[group]]\nname = 'x'\npoints = -1", "points are a number from 0"),
        ("assume = ['n < 5']", "no declared inputs to narrow"),
    ] {
        suite(&format!("{SUBTASKS}{more}"), &[""]).judge("").exits(2).says(cause);
    }
}

#[test]
#[ignore = "slow"]
fn checkers_and_interactors_give_partial_credit_in_each_protocol() {
    let graded = |top: &str, scoring: &str, script: &str| {
        let sandbox = Sandbox::new();
        sandbox
            .case("g/1", "", "")
            .case("g/2", "", "")
            .script("tool", &format!("#!/bin/sh\n{script}"));
        let settings =
            format!("{top}\ngroup = [{{ name = 'g', points = 20, scoring = '{scoring}' }}]");
        let report = sandbox.write("judge.toml", settings).json("-c true");
        format!("{} {}", report["cases"][0]["verdict"].as_str().unwrap(), report["score"]["points"])
    };
    let says = |text: &str, status: u8| format!("echo '{text}' >&2; exit {status}");
    let writes = |text: &str, file: &str| format!("echo {text} > $3/{file}.txt; exit 42");
    let (testlib, kattis) = ("checker = 'tool'", "checker = 'tool'\nprotocol = 'kattis'");
    let (cms, percent) =
        ("checker = 'tool'\nprotocol = 'cms'", "checker = 'tool'\nchecker_points = 100");
    for (top, scoring, script, result) in [
        (testlib, "each", says("points 2.5 fair", 7), "WA 5"),
        (testlib, "each", says("points 10", 7), "AC 20"),
        (testlib, "each", says("points 11", 7), "JE null"),
        (testlib, "each", says("points points_info=a", 7), "JE null"),
        (testlib, "each", says("partially correct (25) so so", 25), "WA 5"),
        (percent, "each", says("points 50", 7), "WA 10"),
        (percent, "each", says("points 150", 7), "JE null"),
        (kattis, "each", "echo 3 > $3/score.txt; exit 43".into(), "JE null"),
        ("interactor = 'tool'", "each", says("partially correct (50)", 50), "WA 10"),
        (percent, "all", says("points 100", 7), "AC 20"),
        (cms, "min", "echo 0.25".into(), "WA 5"),
        (cms, "all", "echo 0.25".into(), "WA 0"),
        (kattis, "each", writes("0.5", "score_multiplier"), "AC 10"),
        (kattis, "all", writes("0.5", "score_multiplier"), "AC 0"),
        (kattis, "each", writes("3", "score"), "AC 6"),
        (kattis, "each", writes("many", "score"), "JE null"),
        (
            kattis,
            "each",
            format!("echo 1 > $3/score.txt; {}", writes("1", "score_multiplier")),
            "JE null",
        ),
        ("interactor = 'tool'", "each", says("points 4", 7), "WA 8"),
        ("interactor = 'tool'\nprotocol = 'kattis'", "each", writes("4", "score"), "AC 8"),
    ] {
        assert_eq!(graded(top, scoring, &script), result, "{top} {scoring} {script}");
    }
}

#[test]
fn an_interactors_credit_outweighs_neither_a_crash_nor_the_checker() {
    let sandbox = Sandbox::new();
    let settings = "interactor = 'tool'\ngroup = [{ name = 'g', points = 20, scoring = 'each' }]";
    sandbox.case("g/1", "", "").write("judge.toml", settings);
    sandbox.script("late", "#!/bin/sh\ncat; sleep 0.1; exit 3");
    sandbox.script("no", "#!/bin/sh\nexit 1").script("yes", "#!/bin/sh\nexit 0");
    for (says, status, accepted) in [
        ("points 20", 7, "AC 20"),
        ("points 5", 7, "WA 5"),
        ("partially correct (50)", 50, "WA 10"),
    ] {
        sandbox.script("tool", &format!("#!/bin/sh\necho '{says}' >&2; exit {status}"));
        for (flags, result) in [
            ("-s late", "RE 0"),
            ("-c true --checker no", "WA 0"),
            ("-c true --checker yes", accepted),
        ] {
            let report = sandbox.json(flags);
            let verdict = report["cases"][0]["verdict"].as_str().unwrap();
            assert_eq!(
                format!("{verdict} {}", report["score"]["points"]),
                result,
                "{says} {flags}"
            );
        }
    }
}

#[test]
fn points_get_no_verdict_where_a_case_has_no_single_worth() {
    let sandbox = Sandbox::new();
    sandbox.case("g/1", "", "").script("tool", "#!/bin/sh\necho points 0 >&2; exit 7");
    for groups in
        ["{ name = 'g' }", "{ name = 'g', points = 3 }, { name = 'h', filter = 'g', points = 7 }"]
    {
        sandbox.write("judge.toml", format!("checker = 'tool'\ngroup = [{groups}]"));
        sandbox.judge("-c true").exits(2).says("set `checker_points`");
    }
}
