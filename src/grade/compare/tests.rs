use super::*;
use crate::base::Side;

fn rules(mode: Mode) -> Comparison {
    Comparison { mode, ..Comparison::default() }
}

fn within(bound: f64) -> Comparison {
    Comparison {
        absolute_tolerance: Some(bound),
        relative_tolerance: Some(bound),
        ..Comparison::default()
    }
}

fn message(expected: &str, actual: &str, rules: &Comparison) -> Option<String> {
    compare(&expected.to_string().into(), &actual.to_string().into(), rules)
        .unwrap()
        .map(|found| found.message)
}

fn shown(expected: &str, actual: &str, rules: &Comparison) -> Vec<String> {
    let (expected, actual) = (expected.to_string().into(), actual.to_string().into());
    let mismatch = compare(&expected, &actual, rules).unwrap().unwrap();
    let row = |row: crate::base::DiffLine| {
        let [before, marked, after] = row.parts;
        match row.side {
            Side::Expected => format!("-{} {before}[{marked}]{after}", row.line),
            Side::Actual => format!("+{} {before}[{marked}]{after}", row.line),
            _ => before,
        }
    };
    diff(&expected, &actual, &mismatch, rules).unwrap().into_iter().map(row).collect()
}

/// The definition of each mode, with no thought for memory.
fn canonical(text: &str, mode: Mode) -> String {
    let plain =
        text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    match mode {
        Mode::Exact => text.into(),
        Mode::Tokens => plain.split_whitespace().collect::<Vec<_>>().join(" "),
        Mode::Lines => {
            plain.split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().into()
        }
    }
}

#[test]
fn agrees_with_the_plain_definition_and_always_shows_the_mismatch() {
    const PIECES: [&str; 11] = ["a", "b", "1", "한", " ", " ", "\t", "\n", "\n", "\r\n", "\x0b"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut equal = 0;
    for _ in 0..4000 {
        let len = [rng.usize(0..8), rng.usize(0..200)][rng.usize(0..2)];
        let mut pieces: Vec<&str> = (0..len).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let expected = pieces.concat();
        for _ in 0..rng.usize(0..3) {
            let at = rng.usize(..=pieces.len());
            match rng.bool() && at < pieces.len() {
                true => drop(pieces.remove(at)),
                false => pieces.insert(at, PIECES[rng.usize(..PIECES.len())]),
            }
        }
        let actual = pieces.concat();
        for mode in [Mode::Lines, Mode::Tokens, Mode::Exact] {
            let is_equal = canonical(&expected, mode) == canonical(&actual, mode);
            assert_eq!(
                message(&expected, &actual, &rules(mode)).is_none(),
                is_equal,
                "{mode:?} {expected:?} {actual:?}"
            );
            equal += usize::from(is_equal && expected != actual);
            if !is_equal {
                let rows = shown(&expected, &actual, &rules(mode));
                assert!(
                    rows.iter().any(|row| row.starts_with(['-', '+'])),
                    "{mode:?} {expected:?} {actual:?} {rows:?}"
                );
            }
        }
    }
    assert!(equal > 200, "{equal}");
}

#[test]
fn words_and_gaps_longer_than_the_buffers_are_still_compared_whole() {
    let (word, gap) = ("7".repeat(64 << 10), " ".repeat(200_000));
    for mode in [Mode::Lines, Mode::Tokens] {
        assert_eq!(
            message(&format!("{word}{word}1\r\n"), &format!("{word}{word}1"), &rules(mode)),
            None
        );
        assert!(message(&format!("{word}1"), &format!("{word} 1"), &rules(mode)).is_some());
        assert!(message(&format!("{word}1"), &word, &rules(mode)).is_some());
    }
    assert!(message(&format!("{word}1"), &format!("{word}01"), &within(0.1)).is_some());
    assert!(message(&format!("a\t{gap}b"), &format!("a {gap}b"), &rules(Mode::Lines)).is_some());
    assert_eq!(message(&format!("a{gap}\nb"), "a\nb", &rules(Mode::Lines)), None);
}

#[test]
fn tolerance_is_absolute_or_relative_and_only_for_decimal_numbers() {
    for (expected, actual) in
        [("1", "1.0000001"), ("1e9", "1000000100"), ("0", "-1e-7"), ("inf", "inf"), ("nan", "nan")]
    {
        assert_eq!(message(expected, actual, &within(1e-6)), None, "{expected} {actual}");
    }
    for (expected, actual) in [
        ("1", "nan"),
        ("inf", "infinity"),
        ("1e999", "5"),
        ("1e999", "2e999"),
        ("100", "100e"),
        ("16", "0x10"),
    ] {
        assert!(message(expected, actual, &within(1e-6)).is_some(), "{expected} {actual}");
    }
    assert_eq!(message("0.3", "0.4", &within(0.1)), None);
    assert_eq!(message("0.5", "0.500001", &within(1e-6)), None);
    assert!(message("0.5", "0.500001000001", &within(1e-6)).is_some());
    assert!(message("9007199254740993", "9007199254740992", &within(0.0)).is_some());
    assert_eq!(
        message("2", "2.5", &within(1e-6)).unwrap(),
        "line 1: expected 2, got 2.5 (absolute error 5.00e-1, relative error 2.50e-1, tolerance 1e-6)"
    );
}

#[test]
fn the_diff_marks_the_difference_and_makes_it_visible() {
    let (lines, exact) = (rules(Mode::Lines), rules(Mode::Exact));
    assert_eq!(shown("x 8 y\n", "x 18 y\n", &lines), ["-1 x [8] y", "+1 x [18] y"]);
    assert_eq!(shown("하", "\u{1112}\u{1161}", &lines), ["-1 [하]", "+1 [\\u{1112}\\u{1161}]"]);
    assert_eq!(shown("a b\n", "a  b\n", &lines), ["-1 a []b", "+1 a [·]b"]);
    assert_eq!(shown("a\nb\n", "a", &lines), ["a", "-2 [b]"]);
    assert_eq!(shown("a\nb\n", "a\n\nb\n", &lines), ["a", "+2 [(blank line)]", "b"]);
    assert_eq!(shown("a\n", "a\r\n", &exact), ["-1 a[]\\n", "+1 a[\\r]\\n"]);
    assert_eq!(shown("a\n", "a", &exact), ["-1 a[\\n]", "+1 a[]"]);
    assert_eq!(shown("a\n", "\u{feff}a\n", &exact), ["-1 []a", "+1 [\\u{feff}]a"]);
    assert_eq!(shown("1.0 2\n3.0\n", "1 5\n3\n", &within(0.1)), ["-1 1.0 [2]", "+1 1 [5]", "3.0"]);
}

#[test]
fn the_diff_finds_a_late_mismatch_and_says_what_it_cut() {
    let numbers = |wrong: usize| {
        (1..=50_000).map(|i| format!("{}\n", if i == wrong { 0 } else { i })).collect::<String>()
    };
    let rows = shown(&numbers(0), &numbers(40_000), &rules(Mode::Lines));
    assert_eq!(rows[0], "… 39997 equal lines before");
    assert_eq!(rows[3..5], ["-40000 [40000]", "+40000 [0]"]);
    assert_eq!(rows[7], "… cut: 9998 lines more expected, 9998 more actual");

    let long = "ab".repeat(100_000);
    let rows = shown(&format!("{long}X{long}"), &format!("{long}Y{long}"), &rules(Mode::Lines));
    assert!(
        rows[0].starts_with("-1 …") && rows[0].contains("ab[X]ab") && rows[0].ends_with('…'),
        "{rows:?}"
    );
}
