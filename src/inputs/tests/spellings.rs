use super::{Schema, declare, fault};

const LIST: &str = "{name='a', type='int[]'}";

/// Each case as its row, and its answer if it has one.
fn pasted(tables: &str, text: &str) -> Vec<String> {
    let rows = declare(tables).unwrap().read_pasted(text.as_bytes()).unwrap();
    let show = |row: &crate::inputs::Parsed| {
        Schema::row(&row.values)
            + &row.answer.as_ref().map_or(String::new(), |answer| format!(" -> {answer}"))
    };
    rows.iter().map(show).collect()
}

#[test]
fn plain_text_is_kept_as_written_and_its_layout_is_learnt() {
    let words = "{name='w', type='string[]', alphabet='a-z', size=[[1,9],[1,9]]}";
    let digits = "{name='n', type='int'}, {name='g', type='int[][]', size=['n','n'], range=[0,1]}";
    let mixed = "{name='p', type='string[]', columns=[{name='who'}, {name='age', type='int'}]}";
    for (tables, text, row) in [
        ("{name='a', type='int'}, {name='b', type='int'}", "472\n385\n", "472, 385"),
        (LIST, "3\n1\n2\n3\n", "[1, 2, 3]"),
        (LIST, "3 1 2 3\n", "[1, 2, 3]"),
        (words, "2\nab c\n", r#"["ab", "c"]"#),
        (
            "{name='w', type='string[]'}, {name='k', type='int'}",
            "2\nab c\n5\n",
            r#"["ab", "c"], 5"#,
        ),
        ("{name='w', type='string[]'}", "2\na b\nc d\n", r#"["a b", "c d"]"#),
        (digits, "2\n01\n10\n", "2, [[0, 1], [1, 0]]"),
        ("{name='c', type='char[][]', size=[2,2]}", "a b\nc d\n", r#"[["a", "b"], ["c", "d"]]"#),
        ("{name='b', type='bool[]'}", "2\n1 0\n", "[true, false]"),
        (
            "{name='n', type='int'}, {name='k', type='int'}, {name='a', type='int[]', size=['n']}",
            "2\n9\n4\n5\n",
            "2, 9, [4, 5]",
        ),
        (mixed, "2\nkim 30\nlee 4\n", r#"["kim 30", "lee 4"]"#),
        ("{name='t', type='binary_tree'}", "4\n1 null 2 3\n", "[1, null, 2, 3]"),
    ] {
        let mut schema = declare(tables).unwrap();
        let parsed = schema.read(text.as_bytes()).unwrap();
        assert_eq!((Schema::row(&parsed.values).as_str(), parsed.plain.as_str()), (row, text));
        schema.learn_layout(&parsed.layout);
        assert_eq!(schema.plain(&parsed.values), text);
    }
}

#[test]
fn a_declared_layout_is_written_and_read() {
    let lists = "{name='rows', type='block[]', input=[{name='k', type='int'},
        {name='a', type='int[]', size=['k'], new_line=false}, {name='z', type='int', new_line=false}]}";
    for (tables, row, text) in [
        ("{name='a', type='int'}, {name='b', type='int', new_line=true}", "1, 2", "1\n2\n"),
        ("{name='a', type='int[]', separator='newline'}", "[1, 2]", "2\n1\n2\n"),
        (
            "{name='a', type='int[]', counted=false}, {name='k', type='int'}",
            "[1, 2], 3",
            "1 2\n3\n",
        ),
        ("{name='a', type='int[]', counted=false, separator='newline'}", "[1, 2]", "1\n2\n"),
        (
            "{name='w', type='string[]', separator='space', counted=false}",
            r#"["a", "bc"]"#,
            "a bc\n",
        ),
        ("{name='g', type='int[][]', rectangular=true}", "[[1, 2], [3, 4]]", "2\n1 2\n3 4\n"),
        ("{name='c', type='char[][]', size=[1,3]}", r#"[["a", "b", "c"]]"#, "abc\n"),
        (lists, "[[2, [7, 8], 1], [0, [], 5]]", "2\n2 7 8 1\n0 5\n"),
    ] {
        let schema = declare(tables).unwrap();
        assert_eq!(schema.read(row.as_bytes()).unwrap().plain, text);
        assert_eq!(Schema::row(&schema.read(text.as_bytes()).unwrap().values), row);
    }
}

#[test]
fn a_grid_in_the_wrong_lines_is_still_refused() {
    let grid = "{name='g', type='int[][]', size=[2,3]}";
    assert_eq!(fault(grid, "1 2\n3 4\n5 6\n"), "3: g has 3 rows, but its size must be 2");
    assert_eq!(fault(grid, "1 2 3\n4 5\n"), "2: g[1] has 2 items, but its size must be 3");
    assert!(
        declare("{name='d', type='int[]', size=[1], range=[0,9]}").unwrap().read(b"07\n").is_ok()
    );
    let column = "{name='a', type='int[]', range=[1,50]}";
    assert_eq!(fault(column, "3\n1\n51\n3\n"), "3: a[1] is 51, but must be from 1 to 50");
}

#[test]
fn tables_of_examples_are_read() {
    let (text, pair) =
        ("{name='s', type='string'}", "{name='n', type='int'}, {name='a', type='int[]'}");
    assert_eq!(pasted(text, "baabaa\t1\n"), [r#""baabaa" -> 1"#]);
    assert_eq!(
        pasted(text, "str\tresult\nbaabaa\t1\n12\tyes\n"),
        [r#""baabaa" -> 1"#, r#""12" -> "yes""#]
    );
    assert_eq!(pasted(pair, "1,000,000\t[1,000, 2]\t12,345"), ["1000000, [1000, 2] -> 12345"]);
    assert_eq!(pasted(pair, "1,000,000, [100,200]"), ["1000000, [100, 200]"]);
    assert_eq!(pasted("{name='a', type='int'}, {name='b', type='int'}", "1,234"), ["1, 234"]);
    for table in [
        "N\tlist\treturn\n1\t[2]\t3\n4\t[]\t5\n",
        "| n | a | result |\n|---|:--|---|\n| 1 | `[2]` | 3 |\n| 4 | [] | 5 |",
        "n, a, answer\n1, [2], 3\n\n4, [], 5",
    ] {
        assert_eq!(pasted(pair, table), ["1, [2] -> 3", "4, [] -> 5"], "{table}");
    }
    assert_eq!(
        Schema::row(
            &declare(pair).unwrap().read(b"| n | a |\n|-|-|\n| 1,234 | [2] |").unwrap().values
        ),
        "1234, [2]"
    );
    assert_eq!(
        fault(pair, "1\t[2]\n3\t[4]\n"),
        "2: it holds 2 rows; `judge add` makes a case of each"
    );
    assert_eq!(fault(pair, "1\t[2]\n3\t4\n"), "2: a is 4, which is no int[]");
    assert_eq!(Schema::row(&declare(LIST).unwrap().read(b"[10,050]").unwrap().values), "[10, 50]");
    // In a case file there is no answer, so a tab is part of the string.
    assert_eq!(Schema::row(&declare(text).unwrap().read(b"a\t1\n").unwrap().values), r#""a\t1""#);
}
