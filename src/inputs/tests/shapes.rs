use super::{declare, example, fault};

fn graph(keys: &str) -> String {
    format!(
        "{{name='n', type='int'}}, {{name='e', type='int[][]', size=[[0,9],2], graph={{nodes=[1,'n'], {keys}}}}}"
    )
}

#[test]
fn each_shape_names_a_broken_rule_with_its_line() {
    let people = "{name='names', type='string[]'}, {name='calls', type='string[]', one_of='names'}";
    let mixed = "{name='p', type='string[]', columns=[{name='who', distinct=true}, {name='age', range=[1,99]}]}";
    let tree = "{name='t', type='binary_tree', size=[[1,4]], range=[1,9], sorted=true}";
    for (tables, text, cause) in [
        (
            &*graph("kind='tree'"),
            "3\n2\n1 2\n2 1\n",
            "4: e[1] is [2, 1], which repeats an earlier edge",
        ),
        (&graph("kind='tree'"), "4\n3\n1 2\n2 3\n3 1\n", "5: e[2] is [3, 1], which closes a cycle"),
        (&graph("kind='tree'"), "4\n1\n1 2\n", "3: e has 1 edge, too few to connect 4 nodes"),
        (
            &graph("kind='tree', directed=true"),
            "3\n2\n1 2\n3 2\n",
            "4: e[1] is [3, 2], which leads towards the root",
        ),
        (
            &graph("kind='connected'"),
            "4\n3\n1 2\n2 3\n3 1\n",
            "5: e doesn't connect node 4 to node 1",
        ),
        (&graph("kind='dag'"), "3\n3\n1 2\n2 3\n3 1\n", "5: e[2] is [3, 1], which closes a cycle"),
        (
            &graph("kind='simple'"),
            "2\n1\n2 2\n",
            "3: e[0] is [2, 2], which joins a node to itself; `multi = true` allows that",
        ),
        (&graph("kind='any'"), "2\n1\n1 3\n", "3: e[0][1] is 3, but must be from 1 to n (2)"),
        (people, "1\nann\n2\nann\nbob\n", r#"5: calls[1] is "bob", but must be one of names"#),
        (mixed, "2\nann 3\nbob 100\n", "3: p[1].age is 100, but must be from 1 to 99"),
        (mixed, "2\nann x\nbob 1\n", r#"2: p[0].age is "x", which is no long"#),
        (mixed, "2\nann 3\nann 4\n", r#"3: p must be distinct by who, but holds "ann" twice"#),
        (mixed, r#"["ann"]"#, "1: p[0] has 1 value, but needs 2"),
        (
            tree,
            "[2, 3, 1]",
            "1: t must be sorted by value from left to right, but 3 comes before 2",
        ),
        (tree, "[2, 0]", "1: t has a value that is 0, but must be from 1 to 9"),
        (tree, "[2, null, null, 1]", "1: t[3] is 1, but has no parent"),
        (
            "{name='l', type='linked_list', size=[[2,3]]}",
            "[1]",
            "1: l has 1 node, but its size must be from 2 to 3",
        ),
        ("{name='c', type='char', alphabet='a-c'}", "d", r#"1: c is "d", but its alphabet is a-c"#),
        (
            "{name='a', type='int[]'}, {name='b', type='int[]', size=['len(a) - 1']}",
            "1\n5\n6\n",
            "3: `6` follows the last input",
        ),
    ] {
        assert_eq!(fault(tables, text), cause);
    }
    for (name, text, cause) in [
        ("permutation", "[1, 3]", "1: order[1] is 3, but must be from 1 to len(order) (2)"),
        ("triangle", "3\n1\n2\n3 4 5\n", "3: triangle[1] has 1 item, but index + 1 is 2"),
        (
            "intervals",
            "2\n1 2\n5 5\n",
            "3: meetings[1].end is 5, but must be from start + 1 (6) to 1000000000",
        ),
        ("rectangle-queries", "2\n1 2\n3 4 5\n", "3: grid[1] has 3 items, but the first has 2"),
        (
            "times-of-day",
            "2\n24:00\n00:00\n",
            r#"2: times[0] is "24:00", which doesn't match ([01]\d|2[0-3]):[0-5]\d"#,
        ),
        (
            "stack",
            "2\npush 1\npeek\n",
            r#"3: operations[1] starts with "peek", but the commands are push, pop, min"#,
        ),
        (
            "stack",
            "3\npush 1\npop\npop\n",
            r#"4: operations[2] is "pop", which is allowed only when count(operations, 'push') > count(operations, 'pop')"#,
        ),
        ("test-blocks", "2\n3\n5 6\n1\n7\n", "3: tests[0].a has 2 items, but n is 3"),
    ] {
        let fault = example(name).read(text.as_bytes()).unwrap_err();
        assert_eq!(format!("{}: {}", fault.line, fault.cause), cause);
    }
}

#[test]
fn a_pattern_matches_what_a_regular_expression_engine_does() {
    let mut rng = fastrand::Rng::with_seed(7);
    for pattern in [r"(a|ab)(b?1)*", r"^\d{2,3}|[^a]b+$", r"(a*)*b|한.", r"\w\W?(1|b){0,2}"] {
        let schema = declare(&format!("{{name='s', type='string', pattern='{pattern}'}}")).unwrap();
        let engine = regex_lite::Regex::new(&format!("^(?:{pattern})$")).unwrap();
        let mut matches = 0;
        for _ in 0..600 {
            let text: String =
                (0..rng.usize(0..5)).map(|_| ['a', 'b', '1', '한'][rng.usize(..4)]).collect();
            assert_eq!(
                schema.read(format!("{text:?}").as_bytes()).is_ok(),
                engine.is_match(&text),
                "{pattern}: {text}"
            );
            matches += usize::from(engine.is_match(&text));
        }
        assert!(matches > 10, "{pattern}");
    }
}

#[test]
fn keys_that_contradict_each_other_are_refused() {
    for (tables, cause) in [
        ("{name='a'}", "it has no `type`"),
        ("{name='a', type='int', range=[1,'10^10']}", "10000000000 doesn't fit the type int"),
        ("{name='a', type='long', range=[1,'2^64']}", "doesn't fit the type long"),
        ("{name='a', type='int[]', range=[1,'a[0]']}", "only as len(a)"),
        (
            "{name='a', type='int[][]', size=[5,3], columns=[{name='l'},{name='r'}]}",
            "each row has 2 columns",
        ),
        (
            "{name='a', type='int[][]', columns=[{name='l', range=[1,'r']},{name='r'}]}",
            "column `l`: `r` is not the name",
        ),
        ("{name='a', type='int[][]', columns=[{name='s', type='string'}]}", "the type is string[]"),
        (
            "{name='a', type='int[]', graph={nodes=[1,2], kind='tree'}}",
            "`graph` applies to int[][]",
        ),
        ("{name='s', type='string', pattern='(a'}", "unclosed group"),
        ("{name='s', type='string', pattern='a{3}', size=[4]}", "no string of that size"),
        ("{name='s', type='string', pattern='a', alphabet='b'}", "no string matches"),
        ("{name='s', type='string', pattern='(a|b)*a(a|b){30}'}", "too complex"),
        ("{name='s', type='string', pattern='((a{999}){999}){999}'}", "too complex"),
        ("{name='a', type='int[]'}, {name='s', type='string', one_of='a'}", "which is no string"),
        (
            "{name='e', type='int[][]', size=[3,1], graph={nodes=[1,2], kind='any'}, columns=[{name='w'}]}",
            "two ends",
        ),
        ("{name='a', type='int[]', separator='none'}", "numbers from 0 to 9"),
        (
            "{name='c', type='string[]', commands=[{name='add', columns=[{name='k', distinct=true}]}]}",
            "needs a validator",
        ),
        ("{name='b', type='block[]'}", "needs inputs of its own"),
    ] {
        let message = declare(tables).unwrap_err();
        assert!(message.contains(cause), "{tables}: {message}");
    }
}

#[test]
fn a_large_matrix_is_made_symmetric_with_its_diagonal() {
    let schema = declare(
        "{name='g', type='int[][]', size=[30,30], range=[0,9]};all(all(g[i][j] == g[j][i] for j in range(i)) for i in range(30));all(g[i][i] == 0 for i in range(30))",
    )
    .unwrap();
    let rng = &mut fastrand::Rng::with_seed(1);
    let draft = schema.largest(crate::inputs::Extreme::Random, rng).draft.unwrap();
    assert!(schema.allows(&draft));
    assert!(draft.inputs()[0].leaves().filter(|cell| cell.as_int() == Some(9)).count() > 30);
}
