use super::{declare, fault};

const INPUTS: &str =
    "{name='n', type='long'}, {name='a', type='long[]'}, {name='g', type='string[]'},
    {name='rows', type='int[][]', columns=[{name='l'}, {name='r'}]}, {name='x', type='float'}";
const ROW: &str =
    r#"7, [9000000000000000000, 9000000000000000000, -4], ["S.", ".E"], [[1, 5], [2, 3]], 0.5"#;

fn holds(rule: &str) -> bool {
    declare(&format!("{INPUTS};{rule}")).unwrap().read(ROW.as_bytes()).is_ok()
}

#[test]
fn expressions_have_their_usual_values() {
    for (expression, value) in [
        ("n - 1 - 2", "4"),
        ("n + 2 * 10^5", "200_007"),
        ("n * 2^3^2", "3584"),
        ("-n**2", "-49"),
        ("(n + 1) / 3 + -n % 4", "3"),
        ("n * 1e9", "7000000000"),
        ("min(n, 50, 9) + max(n, 8) + abs(a[-1])", "19"),
        ("sum(a)", "18 * 10^18 - 4"),
        ("min(a) + len(a) + len(g[0])", "1"),
        ("count(g, '.') + count(g, 'S.') + count(a, a[0])", "5"),
        ("g[1][1]", "'E'"),
        ("sum(rows.r) + rows[1].l + rows[0][1]", "15"),
        ("sum(row.l * row.r for row in rows)", "11"),
        ("sum(len(s) for s in g) + len(set(a))", "6"),
        ("any(a[i] == a[i + 1] for i in range(len(a) - 1))", "true"),
        ("(1 <= n < 7) + (n ≠ 7 or not x > 1) + (n > 1 && x < n)", "2"),
        ("x * 3", "1.5"),
        ("n / -2 * 10 + n % -2", "-41"),
        ("sum(count(a, v) for v in a) + sum(count(g, c) for c in g[0]) + rows[0][-1]", "13"),
        ("max(v * v for v in a) + sum(v * 2 for v in a)", "81 * 10^36 + 36 * 10^18 - 8"),
    ] {
        assert!(holds(&format!("({expression}) == {value}")), "{expression}");
        assert!(!holds(&format!("({expression}) != {value}")), "{expression}");
    }
    for without_a_value in
        ["a[3] == 0", "n / (n - 7) == 0", "n^200 > 0", "len(range(10^n * 9)) > 0"]
    {
        assert!(!holds(without_a_value), "{without_a_value}");
    }
}

#[test]
fn a_broken_assumption_shows_its_sides() {
    let tables = "{name='k', type='int'}, {name='w', type='int[]'}; 0 <= sum(w) <= 2 * k";
    assert_eq!(
        fault(tables, "3\n2\n4 5\n"),
        "3: the input breaks `sum(w) <= 2 * k`: sum(w) is 9 and 2 * k is 6"
    );
    let rows = "{name='e', type='int[][]', columns=[{name='u'}, {name='v'}], assume=['u != v']}";
    assert_eq!(fault(rows, "3\n1 2\n2 2\n3 1\n"), "3: e[1] breaks `u != v`: u is 2 and v is 2");
}

#[test]
fn a_faulty_expression_is_refused_with_its_cause() {
    for (rule, cause) in [
        ("n <", "in `n <`, expected a number or a name, but it ends"),
        ("2n > 1", "write a product as 2 * n"),
        ("m > 1", "`m` is not the name of an earlier input"),
        ("len(n) > 1", "`n` is a whole number, where a list is needed"),
        ("a > 1", "`a` is a list, where a number is needed"),
        ("g[0][0] == 0", "`g[0][0]` is a character, where a number is needed"),
        ("sum(rows) > 1", "name one, as in sum(rows.NAME)"),
        ("sum(rows.w) > 1", "`rows` has no column `w`"),
        ("sqrt(n) > 1", "`sqrt` is no function"),
        ("n + 1", "is no condition"),
        (&"(".repeat(100_000), "more than 200 parts"),
    ] {
        let message = declare(&format!("{INPUTS};{rule}")).unwrap_err();
        assert!(message.contains(cause), "{rule}: {message}");
    }
}
