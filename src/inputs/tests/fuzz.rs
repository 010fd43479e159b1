use super::{GRID, Schema, Type, Value, declare};
use crate::base::fuzz::{survives, texts};
use crate::inputs::{InputTable, Plan, wire};

const INPUTS: &str = "input = [{name='n', type='long'}, {name='x', type='float'}, {name='a', type='long[]', size=[[1,9]]},
    {name='g', type='string[]', size=[[1,3],[1,3]]}, {name='rows', type='int[][]', size=[[1,3]], columns=[{name='l'}, {name='r'}]}]";
const ROW: &str = r#"7, 0.5, [9000000000000000000, -4], ["S.", ".E"], [[1, 5], [2, 3]]"#;

/// Returns a test that declares an expression as a rule, checks a case against it, and makes an input that keeps it.
fn rule_reader() -> impl Fn(&str) -> bool {
    let tables: Vec<InputTable> =
        INPUTS.parse::<toml::Table>().unwrap()["input"].clone().try_into().unwrap();
    move |rule| {
        Schema::declare(tables.clone(), vec![rule.into()]).is_ok_and(|schema| {
            let _ = schema.read(ROW.as_bytes());
            let made = schema.make(Plan::ordinary(3, 100, false), &mut fastrand::Rng::with_seed(0));
            assert!(made.iter().all(|draft| schema.allows(draft)));
            true
        })
    }
}

#[test]
fn expressions() {
    let samples = [
        "1 <= n < (2 * 10^5 - 1) / 3 % 7",
        "0 < (1 < n < 9) < 2",
        "sum(a) <= 100 and not x > 1.5",
        "sum(rows.r) == 12 or -n ** 2 != abs(a[-1])",
        "count(g, 'S') >= 1",
        "all(a[i] == 3 for i in range(len(a)))",
        "max(min(n, 5), len(set(g[0]))) > rows[0].l",
        "any(all(count(a, v) < row.l * 2 for v in a) for row in rows)",
        "len(a) + 1 > n",
    ];
    let words = "n x a g rows .l index 2.5 'E' + - * / % ^ < == and or not ( ) [ ] , len( sum( min( count( range( set( all( for in";
    assert!(survives(texts(&samples, words, 3000), rule_reader()) > 0.05);
}

#[test]
fn literals() {
    let samples = [
        r#"2, 2, ["AB", "CD"]"#,
        "m\tn\tboard\tresult\n2\t2\t[“AB”, ‘CD’]\t1,000\n2\t2\t['AA', 'BB']\t0",
        "| m | n | board |\n|---|---|---|\n| 2 | 2 | `{\"AB\", \"CD\"}` |",
        r#"Input: m = 2, n = 2, board = ["\u0041B", "CD"] Output: "\ud83d\ude00\n""#,
        "[[1, -2.5e3, null], [true, None], [], [−10,000]]",
        "[3, null, 1, 2]",
        "[2 i1 [2 f1.5 s6869 ",
    ];
    let words = r#"[ ] { } , " ' \u \ud83d | = . null true 1 ,000 e Input: board"#;
    let grid = declare(GRID).unwrap();
    let types =
        ["float[][]", "binary_tree", "string", "char[]"].map(|ty| ty.parse::<Type>().unwrap());
    let read = move |text: &str| {
        if let Some((value, _)) = Value::starting(text) {
            assert_eq!(Value::starting(&value.to_string()).map(|(_, rest)| rest), Some(""));
        }
        types.iter().for_each(|ty| drop(ty.readings(text)));
        wire::decode(text.as_bytes());
        Value::of_cell(text);
        grid.read_pasted(text.as_bytes()).is_ok()
    };
    assert!(survives(texts(&samples, words, 2000), read) > 0.01);
}

#[test]
fn plain_text() {
    for (tables, sample) in [
        (GRID, "2 3\nABC\nDEF\n"),
        (
            "{name='s', type='string'}, {name='w', type='string[][]'}, {name='b', type='bool'}",
            "a b\n2\n1\nc\n2\nd\ne\n1\n",
        ),
        (
            "{name='m', type='long'}, {name='n', type='long'}, {name='g', type='int[][][]', size=['m','m','n'], range=[0,9]}",
            "2 2\n01\n10\n1 1\n0 0\n",
        ),
        (
            "{name='g', type='float[][]', rectangular=true}, {name='c', type='char[]', counted=false}",
            "2\n1.5 2\n3 4\nabc\n",
        ),
        (
            "{name='t', type='binary_tree', sorted=true}, {name='l', type='linked_list'}",
            "4\n1 null 3 2\n2\n5 6\n",
        ),
        (
            "{name='n', type='long'}, {name='e', type='long[][]', graph={nodes=[1,'n'], kind='dag'}}",
            "3\n2\n1 2\n2 3\n",
        ),
        (
            "{name='k', type='long'}, {name='n', type='long'}, {name='e', type='long[][]', graph={nodes=['k','n'], kind='tree', directed=true}}",
            "0 2\n2\n0 1\n1 2\n",
        ),
        (
            "{name='c', type='string[]', commands=[{name='push', columns=[{name='v', type='int'}]}, {name='pop'}]}",
            "3\npush 1\npush 2\npop\n",
        ),
        (
            "{name='b', type='block[]', input=[{name='k', type='int'}, {name='a', type='int[]', size=['k'], new_line=false}, {name='z', type='int', new_line=false}]}",
            "2\n2 7 8 1\n0 5\n",
        ),
    ] {
        let schema = declare(tables).unwrap();
        assert!(schema.read(sample.as_bytes()).is_ok(), "{sample}");
        let read = move |text: &str| {
            schema.read(text.as_bytes()).is_ok_and(|case| schema.violation(&case.values).is_none())
        };
        assert!(
            survives(texts(&[sample], "1 2 3 \n \n \n\n A null push pop 1.5", 300), read) > 0.02,
            "{tables}"
        );
    }
}

#[test]
fn deep_or_doubling_expressions_are_refused() {
    let brackets = format!("{}n{} > 0", "(".repeat(98), ")".repeat(98));
    // Each level holds the one inside it twice, once for each comparison.
    let chains = format!("{}n{}", "0 < (".repeat(19), ") < 2".repeat(19));
    assert_eq!(
        survives(vec!["(".repeat(199), "-".repeat(199), brackets, chains], rule_reader()),
        0.0
    );
}

#[test]
fn the_deepest_allowed_expressions_fit_in_a_workers_stack() {
    let calls = format!("{}n{} > 0", "abs(".repeat(39), ")".repeat(39));
    assert_eq!(survives(vec![calls, format!("n{} > 0", " + n".repeat(98))], rule_reader()), 1.0);
}

#[test]
fn copies_of_a_list_count_as_work() {
    // The copies would hold 10^10 letters, but the evaluation stops long before.
    let rule = format!("len('{}' for i in range(10^4)) > n", "a".repeat(1_000_000));
    let schema = declare(&format!("{{name='n', type='int'}};{rule}")).unwrap();
    let is_refused =
        move |_: &str| schema.read(b"1").unwrap_err().cause.contains("too large to work out");
    assert_eq!(survives(vec![rule], is_refused), 1.0);
}

#[test]
fn sizes_that_each_name_the_last_twice_take_little_memory() {
    let list = |at: usize| {
        format!("{{name='a{}', type='int[]', size=['len(a{at}) + len(a{at})']}},", at + 1)
    };
    let tables = format!("{{name='a0', type='int[]'}}, {}", (0..40).map(list).collect::<String>());
    assert_eq!(survives(vec![tables], |tables| declare(tables).is_ok()), 1.0);
}

#[test]
fn deeply_nested_blocks_are_refused() {
    let block =
        |depth: usize| format!("[[input{}]]\nname='b'\ntype='block'\n", ".input".repeat(depth));
    let settings = (0..70).map(block).collect::<String>()
        + &block(70).replace("'block'", "'int'\nassume=['b > 0']");
    assert!(super::from_settings(&settings).unwrap_err().contains("nested too deeply"));
}

#[test]
fn many_blank_lines_are_passed_only_once() {
    let schema = declare("{name='n', type='int'}, {name='w', type='string[][]', size=['n',0,1]}, {name='z', type='int'}").unwrap();
    let text = format!("100000\n{}7\n", "\n".repeat(100_000));
    assert_eq!(survives(vec![text], move |text| schema.read(text.as_bytes()).is_ok()), 1.0);
}
