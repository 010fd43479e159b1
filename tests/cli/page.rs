//! The HTML report, in a real browser.

use crate::reports::mixed;
use crate::sandbox::{Sandbox, needs};

/// Runs `script` in the page, and gives what it returns.
pub fn in_browser(sandbox: &Sandbox, script: &str) -> String {
    let probe = format!(
        "<script>const said = (() => {{ {script} }})(); document.documentElement.replaceChildren('@@' + said + '@@')</script>"
    );
    sandbox.write("probed.html", sandbox.read("r.html") + &probe);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let as_root = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    let said = sandbox.run(&format!(
        "chromium {flags} {as_root} --user-data-dir=profile --dump-dom 'file://{}'",
        sandbox.path("probed.html").display()
    ));
    said.stdout.split("@@").nth(1).unwrap_or_else(|| panic!("{}", said.stderr)).into()
}

const HELPERS: &str = "const all = (s) => [...document.querySelectorAll(s)];
    const type = (text) => { all('#name')[0].value = text; all('#name')[0].dispatchEvent(new Event('input')); return all('.case').length; };
    const press = (verdict) => { all(`button[value=${verdict}]`)[0].click(); return all('.case').length; };";

#[test]
fn the_page_shows_failures_as_text_and_filters_them() {
    needs!("chromium");
    let sandbox = mixed();
    sandbox.judge("--report r.html").exits(2);
    assert!(!sandbox.read("r.html").contains("://"));
    let script = "const text = document.querySelector('main').textContent;
        const ink = (canvas) => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some((byte) => byte);
        return [document.title, all('img').length, text.includes('<img src=x'), text.includes('ONE TWO'), all('mark').slice(-2).map((m) => m.textContent),
                all('canvas').every(ink), performance.getEntriesByType('resource').length, press('WA'), type('V1'), press('all')].join(' ');";
    assert_eq!(
        in_browser(&sandbox, &format!("{HELPERS}{script}")),
        "1 passed, 3 failed 0 true true 2,two true 0 2 1 2"
    );
}

#[test]
fn ten_thousand_cases_come_a_page_at_a_time() {
    needs!("chromium");
    let sandbox = mixed();
    let mut report = sandbox.json("cases/v1.2");
    let case = |i: usize| {
        let mut case = report["cases"][i % 2].clone();
        case["name"] = format!("case-{i}").into();
        case
    };
    report["cases"] = (0..10_000).map(case).collect();
    report["summary"] =
        serde_json::json!({"total": 10_000, "passed": 5000, "failed": 5000, "skipped": 0});
    sandbox.write("r.json", report.to_string()).judge("merge r.json --report r.html").exits(1);
    let script = "const first = all('.case').length; all('#more')[0].click(); return [first, all('.case').length, type('case-9999')].join(' ');";
    assert_eq!(in_browser(&sandbox, &format!("{HELPERS}{script}")), "200 400 1");
}
