//! A site is found, and then decides the comparison and each language's limits.

use crate::sandbox::{Sandbox, needs};

const CODEFORCES: &str = "B. Lamps\ntime limit per test1 second\nmemory limit per test64 megabytes\n\
    Input\nA number.\nOutput\nThe verdict and the lamps.\nExample\nInput\n2\nOutput\nYES\nab 2\n";
const ATCODER: &str = "Input is given from Standard Input in the following format:\nN\n\
    Sample Input 1\n2\nSample Output 1\nYes\n1 2\n";

fn baekjoon(limits: &str, footer: &str) -> String {
    format!(
        "시간 제한\t메모리 제한\t제출\n{limits}\t7\n문제\n둘을 쓴다.\n\
         예제 입력 1 복사\n2\n예제 출력 1 복사\n1 2\n출처\n{footer}"
    )
}

fn first_line(sandbox: &Sandbox, words: &str) -> String {
    sandbox.judge(words).stdout.lines().next().unwrap().into()
}

#[test]
fn the_site_is_an_inference_that_a_flag_or_a_key_overrides() {
    let sandbox = Sandbox::new();
    let grade = "s.txt -c 'echo yes ab 2'";
    sandbox.write("s.txt", CODEFORCES);
    assert!(first_line(&sandbox, grade).starts_with("Codeforces · "));
    let report = sandbox.judge(&format!("{grade} --format json")).exits(0).json();
    let site =
        serde_json::json!({"what": "the site Codeforces", "evidence": "s.txt:2", "sure": true});
    assert_eq!(report["inferences"][0], site);
    sandbox.judge(&format!("{grade} --site none")).exits(1).says("--site none");
    sandbox.judge(&format!("{grade} --site topcoder")).exits(2).says("one of atcoder, baekjoon");
    sandbox.write("judge.toml", "site = 'atcoder'");
    sandbox.judge(&format!("{grade} -v")).exits(1).says("AtCoder · ").never_says("the site");
    sandbox.judge(&format!("{grade} --site kattis")).exits(0);
    sandbox.write("judge.toml", "site = 'topcoder'").judge(grade).exits(2).says("line 1");
}

#[test]
fn each_site_compares_in_its_own_way_unless_told_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write("c.txt", CODEFORCES).write("a.txt", ATCODER);
    sandbox.write("b.txt", baekjoon("1 초\t128 MB", ""));
    for (words, status) in [
        ("c.txt -c 'echo Yes ab 2'", 0),
        ("c.txt -c 'echo YES AB 2'", 1),
        ("c.txt -c 'echo YES AB 2' --site kattis", 0),
        ("c.txt -c 'echo Yes ab 2' --ignore-case=false", 1),
        ("c.txt -c 'echo YES ab 2' --compare lines", 1),
        ("a.txt -c 'echo Yes 1 2'", 0),
        ("a.txt -c 'echo YES 1 2'", 1),
        ("b.txt -c 'echo 1 2'", 0),
        ("b.txt -c 'echo 1 3'", 1),
        ("b.txt -c 'seq 2' --compare tokens", 0),
        ("b.txt -c 'seq 2' --compare lines", 1),
    ] {
        sandbox.judge(words).exits(status);
    }
    sandbox.judge("b.txt -c 'seq 2'").exits(2).says("--compare=tokens");
}

#[test]
#[ignore = "slow"]
fn a_language_gets_its_allowance_unless_the_page_or_a_flag_says_otherwise() {
    needs!("python3");
    for (limits, footer, flags, wanted) in [
        ("1 초\t128 MB", "", "", "5 s, 288 MiB"),
        ("1 초\t128 MB", "", "-t 2", "2 s, 288 MiB"),
        ("1 초\t128 MB", "", "--memory-limit 99", "5 s, 99 MiB"),
        ("2 초 (추가 시간 없음)\t128 MB", "", "", "2 s, 288 MiB"),
        ("1 초\t128 MB (추가 메모리 없음)", "", "", "5 s, 128 MiB"),
        (
            "1 초 (하단 참고)\t128 MB",
            "시간 제한\nJava 11: 2 초\nPython 3: 7 초\n",
            "",
            "7 s, 288 MiB",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("s.txt", baekjoon(limits, footer)).write("a.py", "print(1, 2)");
        assert!(first_line(&sandbox, &format!("s.txt -s a.py {flags}")).ends_with(wanted));
        sandbox.judge("init --from s.txt").exits(0);
        assert!(sandbox.read("judge.toml").contains("site = \"baekjoon\""));
        assert!(first_line(&sandbox, &format!("-s a.py {flags}")).ends_with(wanted), "{limits}");
    }
}

#[test]
fn the_settings_may_give_allowances_without_a_site() {
    needs!("python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "1").write("a.py", "print(1)");
    sandbox.write("judge.toml", "limits.time = 2\nallowance.python.time = { times = 4 }");
    let limit = |words| sandbox.judge(words).exits(0).json()["cases"][0]["time_limit_ms"].clone();
    assert_eq!(limit("-s a.py --format json"), 8000.0);
    assert_eq!(limit("-c 'echo 1' --format json"), 2000.0);
    sandbox.write("judge.toml", "allowance.python.time = { times = -1 }");
    sandbox.judge("-s a.py").exits(2).says("from 0 to 100000");
}

#[test]
fn only_a_link_in_the_title_shows_the_site() {
    let sandbox = Sandbox::new();
    let (link, rest) =
        ("https://open.kattis.com/problems/a", "Sample Input 1\n1\nSample Output 1\nHi\n");
    sandbox.write("s.txt", format!("Greeting {link}\n{rest}")).judge("s.txt -c 'echo hI'").exits(0);
    sandbox
        .write("s.txt", format!("Greeting\nLike {link}\n{rest}"))
        .judge("s.txt -c 'echo hI'")
        .exits(1);
}

#[test]
fn a_statement_that_asks_for_a_letter_case_gets_it_on_any_site() {
    let sandbox = Sandbox::new();
    let statement = format!("Print the answer in upper case.\n{CODEFORCES}");
    sandbox.write("s.txt", statement).judge("s.txt -c 'echo yes ab 2'").exits(1);
}

#[test]
fn a_search_stops_at_state_that_outlives_an_example() {
    crate::sandbox::needs!("python3");
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "s.txt",
            "Example 1:\nInput: n = 1\nOutput: 1\nExample 2:\nInput: n = 2\nOutput: 2\n",
        )
        .write("right.py", "def same(n):\n    return n\n")
        .write("a.py", "seen = []\ndef same(n):\n    seen.append(n)\n    return sum(seen)\n");
    sandbox
        .judge("stress s.txt -s a.py --reference right.py --runs 20")
        .exits(2)
        .says("it passes alone");
}
