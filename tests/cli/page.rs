//! The HTML pages, in a real browser.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::reports::{HOSTILE, mixed};
use crate::sandbox::{Sandbox, needs};

const NAMES: &str = "texts('.case .name')";
const FITS_THE_WIDTH: &str = "document.documentElement.scrollWidth <= innerWidth";

/// Writes r.html for cases named 1, 2 and so on, of which every second is WA, after `edit` has changed each.
fn numbered(count: usize, edit: impl Fn(usize, &mut Value)) -> Sandbox {
    let sandbox = mixed();
    let mut report = sandbox.json("cases/v1.2");
    let case = |number: usize| {
        let mut case = report["cases"][(number + 1) % 2].clone();
        (case["name"], case["cpu_ms"], case["memory_kib"]) =
            (number.to_string().into(), 1.into(), 1024.into());
        edit(number, &mut case);
        case
    };
    report["cases"] = (1..=count).map(case).collect();
    report["summary"] =
        json!({"total": count, "passed": count.div_ceil(2), "failed": count / 2, "skipped": 0});
    sandbox.write("r.json", report.to_string()).judge("merge r.json --report r.html").exits(1);
    sandbox
}

#[test]
#[ignore = "slow"]
fn what_users_wrote_stays_text_and_nothing_is_loaded() {
    needs!("chromium");
    let sandbox = mixed();
    sandbox.judge("--report r.html").exits(2).says("JE  half");
    assert!(!sandbox.read("r.html").contains("://"));
    Browser::on(&sandbox, "r.html")
        .sees("[all('img').length, performance.getEntriesByType('resource').length]", json!([0, 0]))
        .sees(
            "['<img src=x', 'ONE TWO'].every((text) => one('main').textContent.includes(text))",
            true,
        )
        .sees("texts('mark').slice(0, 2)", json!(["2", "two"]));
}

#[test]
#[ignore = "slow"]
fn the_slowest_and_the_largest_case_are_drawn_named_and_reachable() {
    needs!("chromium");
    let sandbox = numbered(600, |number, case| match number {
        301 => case["cpu_ms"] = 4500.into(),
        77 => case["memory_kib"] = (512 << 10).into(),
        _ => {}
    });
    let tallest = "all('#time .bar').filter((bar) => bar.offsetHeight > 80).map((bar) => bar.parentNode.title)";
    Browser::on(&sandbox, "r.html")
        .sees(tallest, json!(["AC 301: 4.5 s of 5 s"]))
        .sees("all('#time .slot').length < 600 && all('#time .tick').length === all('#time .slot').length", true)
        .sees("texts('.extreme')", json!(["Slowest: 301, 4.5 s of 5 s", "Most memory: 77, 512 MiB of 1 GiB"]))
        .types("\t\r")
        .sees(NAMES, json!(["301"]))
        .click("#largest a")
        .sees(NAMES, json!(["77"]))
        .click("#name")
        .types("\tSl")
        .sees(&format!("{NAMES}.slice(0, 2)"), json!(["301", "1"]));
}

#[test]
#[ignore = "slow"]
fn charts_counts_and_list_follow_the_filters_and_the_history() {
    needs!("chromium");
    let sandbox = numbered(25, |_, _| {});
    let state = "[one('#name').value, ...texts('#verdicts button'), one('#count').textContent, all('#time .slot').length, all('.case').length].join('|')";
    Browser::on(&sandbox, "r.html")
        .click("#time .slot")
        .sees(NAMES, json!(["1"]))
        .click("#clear")
        .click("#name")
        .types("2")
        .sees(state, "2|all 8|WA 5|AC 3|8 of 25 cases|8|8")
        .click("button[value=AC]")
        .sees(state, "2|all 8|WA 5|AC 3|3 of 25 cases|3|3")
        .click("#name")
        .types("x")
        .sees(state, "2x|all 0|WA 0|AC 0|No case matches.|0|0")
        .sees("history.back()", Value::Null)
        .wait_for("one('#name').value === '2'")
        .sees(state, "2|all 8|WA 5|AC 3|8 of 25 cases|8|8");
}

#[test]
#[ignore = "slow"]
fn a_long_list_comes_a_page_at_a_time_and_keeps_the_readers_place() {
    needs!("chromium");
    let sandbox = numbered(10_000, |_, _| {});
    let closed = "details:not([open]) > summary";
    Browser::on(&sandbox, "r.html")
        .sees(&format!("getComputedStyle(one('{closed} > b'), '::before').content"), "\"▸\"")
        .click(closed)
        .wait_for("all('.body').length === 4")
        .sees("one('#more').focus(); all('.case').length", 200)
        .types("\r")
        .sees(
            "[all('.case').length, document.activeElement.querySelector('.name').textContent]",
            json!([400, "402"]),
        )
        .click("button[value=AC]")
        .sees("box('.case').top >= box('nav').bottom - 1 && box('.case').top < 200", true);
}

#[test]
#[ignore = "slow"]
fn the_actual_column_has_what_the_solution_printed() {
    needs!("chromium");
    let sandbox = Sandbox::new();
    sandbox.case("1", "YES\n0.50001\nextra\nmore\nend\nlast\n", "yes\n0.5\nend\nlast\n");
    sandbox.case("2", "YES\n0.50001\n", "yes\n0.5\nend\n");
    sandbox.judge("-c cat --ignore-case --tolerance 1e-3 --report r.html").exits(1);
    let column = |diff: usize, at: usize| {
        format!(
            "[...all('.diff')[{diff}].children].slice(4).map((c, i, a) => i % 4 === {at} && c.textContent && `${{c.textContent}} ${{a[i + 1].textContent}}`).filter(Boolean).join('|')"
        )
    };
    Browser::on(&sandbox, "r.html")
        .sees(&column(0, 0), "1 yes|2 0.5|3 end")
        .sees(&column(0, 2), "1 YES|2 0.50001")
        .sees(&column(1, 0), "1 yes|2 0.5|3 end|4 last")
        .sees(&column(1, 2), "1 YES|2 0.50001|3 extra|4 more|5 end|6 last");
}

#[test]
#[ignore = "slow"]
fn the_headline_says_what_happened() {
    needs!("chromium gcc");
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").case("2", "a", "b").case("3", "a", "a").case("4", "a", "a");
    sandbox.write("bad.c", "int main( {").write("bad.toml", "colour = 1").write("half/1.in", "");
    let runs = [
        ("-c cat --fail-fast", "1 of 4 cases failed, so 2 didn't run"),
        ("-c cat", "1 of 4 cases failed"),
        ("-c cat --shard 1/3", "All 2 cases passed in shard 1 of 3; the suite has 4"),
        ("-s bad.c", "The solution doesn't build"),
        ("-c cat --config bad.toml", "The run couldn't be judged"),
        ("-c cat cases half", "1 of 5 cases couldn't be judged"),
    ];
    for (number, (flags, _)) in runs.iter().enumerate() {
        sandbox.judge(&format!("{flags} --report {number}.html"));
    }
    let mut browser = Browser::on(&sandbox, "0.html");
    browser.sees(
        "all('#time .bar').map((bar) => bar.classList[1])",
        json!(["AC", "WA", "SKIP", "SKIP"]),
    );
    for (number, (_, headline)) in runs.iter().enumerate() {
        browser
            .open(&format!("{number}.html"))
            .sees("[document.title, ...texts('h1')]", json!([headline, headline]));
    }
}

#[test]
#[ignore = "slow"]
fn a_phone_shows_whole_names_and_warnings() {
    needs!("chromium");
    let sandbox = numbered(4, |number, case| {
        case["name"] =
            format!("a-group-with-a-long-name/and-a-case-with-a-longer-one-{number}").into();
        if number == 1 {
            case["warning"] = "90% of the time limit".into();
        }
    });
    Browser::on(&sandbox, "r.html")
        .resize(390)
        .sees(FITS_THE_WIDTH, true)
        .sees("all('.row > *').every((cell) => cell.scrollWidth <= cell.clientWidth)", true)
        .sees(
            "[one('.row .close').textContent, box('.row .close').height > 0]",
            json!(["90% of the time limit", true]),
        );
}

#[test]
#[ignore = "slow"]
fn the_smallest_failure_leads_and_its_rerun_line_works() {
    needs!("chromium bash");
    let sandbox = Sandbox::new();
    for number in 1..=8 {
        sandbox.case(&number.to_string(), "x".repeat(20 - number), "other");
    }
    sandbox.case("z\tit's", "x", "other");
    let said = sandbox.judge("-c cat").exits(1).stdout;
    let headings: Vec<&str> = said.lines().filter(|line| line.starts_with("──")).take(2).collect();
    assert_eq!(headings, ["── WA z\\tit's ──", "── WA 8 ──"]);
    assert!(said.contains("input       x\n"), "{said}");

    sandbox.judge("-c cat --report r.html").exits(1);
    let mut browser = Browser::on(&sandbox, "r.html");
    let rerun = browser
        .sees(&format!("{NAMES}.slice(0, 2)"), json!(["z\\tit's", "8"]))
        .get("one('.body > .wide:last-child pre').textContent");
    sandbox.feed("bash", rerun.as_str().unwrap()).exits(1).says("0 passed, 1 failed");
}

fn lengths() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = "reference = 'right'\ninput = [{ name = 's', type = 'string', size = [[1, 2000]] }]\n\
        verify = { accepted = ['right', 'short'], rejected = ['<img src=x>'] }\nlimits.time = 2";
    sandbox.write("judge.toml", settings).case("one", "a\n", "1\n").case("two", "ab\n", "2\n");
    sandbox.case("<img src=y>", "abc\n", "3\n").write("hostile", HOSTILE);
    for (name, body) in [
        ("right", "echo ${#s}"),
        ("short", "echo $((${#s} % 3)); cat hostile >&2"),
        ("<img src=x>", "exit 3"),
    ] {
        sandbox.script(name, &format!("#!/bin/sh\nread s; {body}"));
    }
    sandbox
}

#[test]
#[ignore = "slow"]
fn a_verification_shows_solutions_by_cases_with_their_times() {
    needs!("chromium");
    let sandbox = lengths();
    sandbox.judge("verify --report r.html").exits(1);
    Browser::on(&sandbox, "r.html")
        .sees("[...texts('h1'), all('img').length]", json!(["1 of 5 checks failed", 0]))
        .sees("texts('.times thead span')", json!(["reference", "right", "short", "<img src=x>"]))
        .sees("all('.times tbody tr').map((row) => [...row.cells].map((cell) => cell.classList[1] ?? cell.textContent).join(' '))", json!(["<img src=y> AC AC WA RE", "one AC AC AC RE", "two AC AC AC RE"]))
        .sees("all('.meter').every((cell) => cell.title.endsWith(' of 2 s'))", true)
        .sees("texts('.failure pre')[0]", "abc")
        .resize(390)
        .sees(FITS_THE_WIDTH, true);
}

#[test]
#[ignore = "slow"]
fn a_search_shows_its_find_and_time_against_size() {
    needs!("chromium");
    let sandbox = lengths();
    sandbox.judge("stress -s right --seed 1 --runs 40 --report r.html --report r.xml").exits(0);
    sandbox
        .judge("stress -s short --seed 1 --runs 40 --report found.html --report found.xml")
        .exits(1);
    assert!(
        sandbox.read("found.xml").contains("<failure")
            && !sandbox.read("r.xml").contains("<failure")
    );
    let is_inside = "all('circle').every((dot) => dot.getBoundingClientRect().left > 0 && dot.getBoundingClientRect().right < innerWidth)";
    Browser::on(&sandbox, "r.html")
        .sees("texts('h1')", json!(["No failure in 40 runs, which doesn't prove the solution right"]))
        .sees("texts('circle title').some((tip) => tip.endsWith('on 2 KiB')) && texts('svg text').includes('limit 2 s')", true)
        .resize(390)
        .sees(&format!("{FITS_THE_WIDTH} && {is_inside}"), true)
        .open("found.html")
        .sees("[texts('.failure pre')[0], all('circle.WA').length, all('img').length]", json!(["aaa", 1, 0]));
    sandbox.judge("stress -s absent --report r.html").exits(2).says("absent: can't read it");
    assert!(sandbox.read("r.html").contains("absent: can't read it"));
}

#[test]
fn the_page_of_verify_gives_each_time_in_one_way_and_colours_only_a_timeout() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").script("wrong", "#!/bin/sh\necho b");
    sandbox.script("slow", "#!/bin/sh\nwhile :; do :; done");
    sandbox.write("judge.toml", "reference = ['cat']\n[verify]\nrejected = ['wrong', 'slow']");
    sandbox.judge("verify -t 0.3 --report v.html").exits(0);
    let page = sandbox.read("v.html");
    let (checks, grid) = page.split_once("<h2>Solutions by cases").unwrap();
    assert!(checks.contains(">over 300 ms</td>") && !checks.contains("meter WA"), "{checks}");
    let cell = regex_lite::Regex::new(r#"AC on 1: (\S+) ms of 300 ms">([^<]+)<"#).unwrap();
    let found = cell.captures(grid).unwrap();
    assert_eq!(found[1], found[2]);
}

#[test]
#[ignore = "slow"]
fn a_sleeper_is_slowest_and_every_case_shows_its_input() {
    needs!("chromium");
    let sandbox = Sandbox::new();
    let decomposed = "\u{110b}\u{1175}";
    sandbox.case(decomposed, "fine", "fine").case("sleeps", "9", "").case("tab", "a\\tb", "a\tb");
    sandbox.script("a", "#!/bin/sh\nread -r x; [ \"$x\" = 9 ] && sleep 9; printf %s \"$x\"");
    sandbox.judge("-s a -t 0.2 --report r.html").exits(1);
    Browser::on(&sandbox, "r.html")
        .resize(390)
        .sees("texts('#slowest')", json!(["Slowest: sleeps, over 200 ms"]))
        .sees("texts('.diff mark')", json!(["\\t", "\\\\t"]))
        .click("#name")
        .types("이 ")
        .sees("[texts('.body h3')[0], texts('.body pre')[0]]", json!(["input (4 B)", "fine"]))
        .sees(FITS_THE_WIDTH, true);

    let sandbox = numbered(2, |_, case| _ = case.as_object_mut().unwrap().remove("detail"));
    Browser::on(&sandbox, "r.html")
        .sees("one('.body').textContent.includes('its size limit')", true);
}

#[test]
#[ignore = "slow"]
fn the_grid_of_verify_keeps_its_headings_whole_and_marks_a_close_time() {
    needs!("chromium python3");
    let sandbox = Sandbox::new();
    let names = ["v1", "v2"].map(|end| {
        format!("a_solution_with_a_very_long_name_that_would_not_fit_in_one_line_{end}.py")
    });
    sandbox.write("judge.toml", format!("[verify]\naccepted = {names:?}")).write(&names[0], "");
    sandbox.write(&names[1], "import time\nwhile  time.process_time() < 0.85: pass");
    sandbox.case("1", "", "").judge("verify -t 1 --report r.html");
    let is_whole =
        "all('.times thead span').every((own) => own.scrollHeight <= own.clientHeight + 1)";
    Browser::on(&sandbox, "r.html")
        .resize(390)
        .sees(&format!("{is_whole} && getComputedStyle(one('.times thead')).position"), "sticky")
        .sees("all('.times td').map((own) => own.className)", json!(["meter AC", "meter close"]));
}
