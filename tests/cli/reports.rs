//! Reports for CI.

use rustix::process::Signal;

use crate::sandbox::{Said, Sandbox, signal, wait_until};

pub const HOSTILE: &str = "</script><img src=x onerror=\"document.title='owned'\">&|``` ##[error]x\n  ::error::forged\n\x1b[2J\x00";

/// With `cat` as the solution: one case passes, two fail, and one is JE.
pub fn mixed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("judge.toml", "solution = ['tee', '/dev/stderr']\nexplain = ['tr', 'a-z', 'A-Z']")
        .write("cases/half.in", "");
    sandbox.case("v1.2/right", "a", "a").case("v1.2/wrong", "one two\n", "one 2\n").case(
        "::<b>a,b%|*x*",
        HOSTILE,
        "other",
    );
    sandbox
}

#[track_caller]
fn assert_inert(text: &str) {
    assert!(!text.contains("##[") && !text.contains(['\x1b', '\0']), "{text}");
    let commands = text.lines().filter(|line| line.trim_start().starts_with("::"));
    assert!(
        commands
            .into_iter()
            .all(|line| line.starts_with("::error file=") || line.starts_with("::error title=")),
        "{text}"
    );
}

#[test]
fn junit_reads_back_with_another_parser() {
    let sandbox = mixed();
    let said = sandbox.judge("--format junit --report out/r.xml").exits(2);
    assert_eq!(said.stdout, sandbox.read("out/r.xml"));
    assert_inert(&said.stdout);
    let document = roxmltree::Document::parse(&said.stdout).unwrap();
    let all = |tag: &'static str| document.descendants().filter(move |node| node.has_tag_name(tag));
    let suite = all("testsuite").next().unwrap();
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| suite.attribute(name).unwrap()),
        ["4", "2", "1"]
    );
    assert_eq!(
        all("testcase").map(|case| case.attribute("name").unwrap()).collect::<Vec<_>>(),
        ["::<b>a,b%|*x*".replacen(':', "\\x3a", 1).as_str(), "half", "v1.2/right", "v1.2/wrong"]
    );
    let wrong = all("testcase").next_back().unwrap();
    assert_eq!(
        ["classname", "file"].map(|name| wrong.attribute(name).unwrap()),
        ["judge.v1_2", "cases/v1.2/wrong.in"]
    );
    assert!(wrong.attribute("time").unwrap().parse::<f64>().is_ok());
    assert!(
        wrong
            .first_element_child()
            .unwrap()
            .text()
            .unwrap()
            .contains("- expected  one 2\n+ actual    one two\n")
    );
    assert!(
        all("error").next().unwrap().attribute("message").unwrap().contains("no expected file")
    );
}

#[test]
#[ignore = "slow"]
fn github_gets_annotations_and_a_summary_by_default_but_no_forged_command() {
    let sandbox = mixed();
    let summary = sandbox.write("summary.md", "earlier\n").path("summary.md");
    let sandbox =
        sandbox.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", summary.to_str().unwrap());
    let said = sandbox.judge("").exits(2).says(
        "::error file=cases/v1.2/wrong.in,title=WA v1.2/wrong::line 1: expected 2, got two%0A",
    );
    let said = said.says("::error file=cases/%3A%3A<b>a%2Cb%25|*x*.in,");
    assert_inert(&said.stdout);
    assert!(said.stdout.ends_with("\n1 passed, 3 failed\n"));
    assert!(sandbox.read("summary.md").starts_with("earlier\n\n## ❌ 1 passed, 3 failed"));
    for arguments in [
        "--format human",
        "--format json",
        "--format html",
        "--format markdown",
        "bless --force --reference /bin/cat",
        "'\n::error::x'",
    ] {
        let said = sandbox.judge(arguments);
        assert_inert(&(said.stdout + &said.stderr));
    }
}

#[test]
fn markdown_keeps_names_and_output_as_text() {
    let page = mixed().judge("--format markdown").stdout;
    assert!(
        page.contains("| WA | v1.2/wrong | ") && page.contains("&lt;b&gt;a,b%\\|\\*x\\*"),
        "{page}"
    );
    let (mut fence, mut outside) = (None, String::new());
    for line in page.lines() {
        match fence {
            None if line.starts_with("```") => fence = line.strip_suffix("text"),
            None => outside += line,
            Some(open) => fence = Some(open).filter(|open| !line.trim_start().starts_with(open)),
        }
    }
    assert!(fence.is_none() && !outside.contains('<') && page.contains("<img"), "{page}");
}

#[test]
#[ignore = "slow"]
fn large_reports_stay_within_their_readers_limits() {
    let sandbox = Sandbox::new();
    for i in 0..1100 {
        sandbox.case(&i.to_string(), format!("{}\n", "\"".repeat(160)).repeat(40), "x");
    }
    let summary = sandbox.write("summary.md", "x".repeat(900_000)).path("summary.md");
    let sandbox = sandbox.env("GITHUB_STEP_SUMMARY", summary.to_str().unwrap());
    let said = sandbox.judge("-c cat --format github --report r.xml --report r.md").exits(1);
    let annotations: Vec<&str> =
        said.stdout.lines().filter(|line| line.starts_with("::error")).collect();
    assert!(annotations.len() == 10 && annotations.iter().all(|line| line.len() < 4096));
    assert!((900_100..=1 << 20).contains(&sandbox.read("summary.md").len()));
    assert!(
        sandbox.read("r.md").len() <= 1 << 20 && sandbox.read("r.md").contains("500 rows of 1100")
    );
    assert!(
        sandbox.read("r.xml").len() < 30_000_000
            && sandbox.read("r.xml").matches("<failure").count() == 1100
    );
}

const ALL: &str = "--report r.json --report r.xml --report r.md --report r.html";

#[track_caller]
fn assert_all_say(sandbox: &Sandbox, cause: &str) {
    for name in ["r.json", "r.xml", "r.md", "r.html"] {
        assert!(sandbox.read(name).contains(cause), "no {cause:?} in {}", sandbox.read(name));
    }
    assert!(
        sandbox.read("r.md").starts_with("## ❌")
            && !sandbox.read("r.xml").contains("failures=\"0\" errors=\"0\"")
    );
}

#[test]
fn every_format_is_red_with_a_cause_whatever_went_wrong() {
    let sandbox = Sandbox::bundled();
    sandbox.judge(&format!("cases/official {ALL}")).exits(0);
    assert!(sandbox.read("r.md").starts_with("## ✅"));
    sandbox.judge(&format!("cases/official -c 'echo 14' {ALL}")).exits(1);
    assert_all_say(&sandbox, "expected 15, got 14");
    sandbox
        .write("a.rs", "fn main() { nonsense }")
        .judge(&format!("cases/official -s a.rs {ALL}"))
        .exits(1);
    assert_all_say(&sandbox, "cannot find value");
    sandbox.judge("-s a.rs --format github").says("::error title=judge::error[E0425]");
    sandbox.judge(&format!("-c absent {ALL}")).exits(2).says("can't start `absent`");
    assert_all_say(&sandbox, "not found on PATH");
    sandbox.judge(&format!("--filter none {ALL}")).exits(2).says("matches none");
    assert_all_say(&sandbox, "matches none");

    let child = sandbox
        .command(&format!("judge -t 20 -c 'sh -c \"touch started; exec sleep 15\"' {ALL}"))
        .spawn()
        .unwrap();
    wait_until("the solution runs", || sandbox.path("started").exists());
    signal(&child, Signal::TERM);
    Said::wait(child).exits(143);
    assert_all_say(&sandbox, "interrupted");
    assert!(
        sandbox.list("").iter().all(|name| !name.starts_with('.') || name == ".judge.schema.json")
    );
}

#[test]
fn a_report_that_cannot_be_written_exits_2() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "a", "a")
        .judge("-c cat --report cases/1.in/r.json --report r.md")
        .exits(2)
        .says("r.json: can't write it")
        .says("1 passed");
    assert!(sandbox.path("r.md").exists());
    sandbox.judge("-c cat --report r.txt").exits(2).says("must end in one of .json");
}

#[test]
fn an_accepted_case_near_a_limit_is_flagged() {
    let sandbox = Sandbox::new();
    sandbox.case("near", "123456789", "123456789").case("far", "1", "1");
    sandbox
        .judge("-c cat --output-limit 10B")
        .exits(0)
        .says("close: near used 90% of the output limit")
        .never_says("close: far");
    sandbox
        .judge("-c cat --output-limit 10B --format github")
        .says("::warning file=cases/near.in,");
}

#[test]
fn a_result_that_exits_2_without_a_failed_test_is_red_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").case("2", "b", "b");
    for (line, cause, headline) in [
        ("verify", "nothing was checked", "<h1 class=\"JE\">"),
        ("-c cat --shard 3/3", "this shard has no cases", "\"colour\":\"JE\""),
    ] {
        sandbox
            .judge(&format!("{line} --format github --report r.xml --report r.md --report r.html"))
            .exits(2)
            .says(&format!("::error title=judge::{cause}"));
        let [xml, markdown, html] = ["r.xml", "r.md", "r.html"].map(|name| sandbox.read(name));
        assert!(xml.contains("errors=\"1\"") && xml.contains(cause), "{xml}");
        assert!(markdown.starts_with("## ❌") && markdown.contains(cause), "{markdown}");
        assert!(html.contains(headline), "{line}");
    }
}

#[test]
fn a_search_that_ends_in_an_error_leaves_the_report_of_a_run() {
    let sandbox = Sandbox::new();
    sandbox.judge("stress --report r.json").exits(2).says("nothing to make inputs from");
    sandbox.judge("merge r.json").exits(2).says("that run ended with \"nothing to make inputs");
}

#[test]
fn no_report_is_green_when_another_cannot_be_written() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1\n", "1\n").write("file", "");
    let reports = "--report a.xml --report a.md --report a.json";
    let blocked = format!("judge -c cat {reports} --report file/a.html");
    for line in [blocked, format!("sh -c 'judge -c cat {reports} >/dev/full'")] {
        sandbox.run(&line).exits(2).says("can't write");
        assert!(sandbox.read("a.xml").contains("errors=\"1\""), "{line}");
        assert!(sandbox.read("a.md").starts_with("## ❌"), "{line}");
        assert!(sandbox.read("a.json").contains("\"error\":"), "{line}");
    }
    sandbox.judge("-c cat --format junit --report file/a.html").exits(2).says("errors=\"1\"");
}
