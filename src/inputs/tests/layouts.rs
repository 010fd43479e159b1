//! Terminators, empty lines, lists inside rows, fixed decimals and long integers.

use std::collections::HashSet;

use super::shrinking::assert_minimum;
use super::{Schema, Value, declare, fault, rows, text};
use crate::inputs::{Extreme, Goal, Stream, bigint, mutate, rng_for, sample};

const PAIRS: &str = "{name='p', type='int[][]', size=[[1,99],2], range=[0,9], terminator='0 0'}";
const VALUES: &str = "{name='a', type='int[]', size=[[0,99]], range=[-1,50], terminator='-1'}";
const LINES: &str =
    "{name='s', type='string[]', size=[[1,99],[1,9]], alphabet='a-c#', terminator='#'}";
const BLOCKS: &str = "{name='t', type='block[]', size=[[1,99]], terminator='0', input=[
    {name='n', type='int', range=[0,99]}, {name='a', type='int[]', size=['n'], range=[0,9]}]}";
const TO_THE_END: &str = "{name='t', type='block[]', size=[[1,99]], counted=false, input=[
    {name='n', type='int', range=[1,99]}, {name='a', type='int[]', size=['n']}]}";
const SET_OFF: &str = "{name='t', type='block[]', size=[[1,9]], input=[
    {name='s', type='string', size=[[0,9]], alphabet='ab', blank_line=true}, {name='k', type='int'}]}";
const QUERIES: &str = "{name='q', type='string[]', size=[[1,99]], commands=[{name='ask'}, {name='add',
    columns=[{name='k', range=[0,20]}, {name='a', type='int[]', size=['k'], range=[1,30], distinct=true}]}]}";
const NEIGHBOURS: &str = "{name='g', type='int[][]', size=[[1,99]], range=[1,99],
    columns=[{name='v'}, {name='to', type='int[]', size=[[0,9]]}]}";
const PRICES: &str = "{name='x', type='float', range=[0.001,9.999], decimals=2},
    {name='p', type='float[][]', size=[[1,99]], range=[-5,5], decimals=1, columns=[{name='a', distinct=true}, {name='b'}]}";
const BIG: &str = "{name='l', type='bigint', range=[1,'10^100']}, {name='r', type='bigint', range=['l','10^100']},
    {name='a', type='bigint[]', size=[[1,9]], range=['-2^200', 1e30]}";

#[test]
fn each_layout_is_read_and_written() {
    for (tables, row, text) in [
        (PAIRS, "[[0, 1], [2, 0]]", "0 1\n2 0\n0 0\n"),
        (VALUES, "[4, 0]", "4\n0\n-1\n"),
        (VALUES, "[]", "-1\n"),
        (LINES, r###"["a", "##"]"###, "a\n##\n#\n"),
        (BLOCKS, "[[1, [0]], [2, [0, 0]]]", "1\n0\n2\n0 0\n0\n"),
        (TO_THE_END, "[[1, [5]], [2, [6, 7]]]", "1\n5\n2\n6 7\n"),
        (SET_OFF, r#"[["", 1], ["ab", 2]]"#, "2\n\n\n1\n\nab\n2\n"),
        (QUERIES, r#"["add 2 7 3", "add 0", "ask"]"#, "3\nadd 2 7 3\nadd 0\nask\n"),
        (NEIGHBOURS, "[[5, 2, 8, 9], [6, 0]]", "2\n5 2 8 9\n6 0\n"),
        (PRICES, "1.5, [[2.0, -0.5]]", "1.50\n1\n2.0 -0.5\n"),
        (BIG, r#""9", "100000000000000000000", ["-3", "4"]"#, "9 100000000000000000000\n2\n-3 4\n"),
    ] {
        let schema = declare(tables).unwrap();
        assert_eq!(schema.read(row.as_bytes()).unwrap().plain, text);
        let parsed = schema.read(text.as_bytes()).unwrap();
        assert_eq!((&*Schema::row(&parsed.values), &*parsed.plain), (row, text));
    }
}

#[test]
fn empty_lines_and_the_place_of_a_terminator_are_learnt() {
    let blocks = "{name='t', type='block[]', input=[{name='n', type='int'}, {name='a', type='int[]', size=['n']}]}";
    let grids = "{name='g', type='int[][][]', size=[2,2,1]}";
    let column = "{name='a', type='int[]', counted=false}";
    for (tables, seen, row, text) in [
        (
            blocks,
            "2\n\n1\n5\n\n1\n6\n",
            "[[1, [1]], [1, [2]], [1, [3]]]",
            "3\n\n1\n1\n\n1\n2\n\n1\n3\n",
        ),
        (
            blocks,
            "2\n1\n5\n\n1\n6\n",
            "[[1, [1]], [1, [2]], [1, [3]]]",
            "3\n1\n1\n\n1\n2\n\n1\n3\n",
        ),
        (blocks, "2\n1\n5\n\n1\n6\n\n", "[[1, [1]]]", "1\n1\n1\n\n"),
        (blocks, "1\n1\n\n5\n", "[[1, [1]], [1, [2]]]", "2\n1\n\n1\n1\n\n2\n"),
        (blocks, "3\n1\n5\n\n1\n6\n1\n7\n\n", "[[1, [1]], [1, [2]]]", "2\n1\n1\n1\n2\n"),
        (grids, "1\n2\n\n3\n4\n", "[[[5], [6]], [[7], [8]]]", "5\n6\n\n7\n8\n"),
        (BLOCKS, "1\n5\n\n1\n6\n\n0\n", "[[1, [1]]]", "1\n1\n\n0\n"),
        (VALUES, "1 2 -1\n", "[3, 4, 5]", "3 4 5 -1\n"),
        (VALUES, "1 2\n-1\n", "[3, 4, 5]", "3 4 5\n-1\n"),
        (column, "1\n2\n", "[3, 4, 5]", "3\n4\n5\n"),
    ] {
        let mut schema = declare(tables).unwrap();
        let parsed = schema.read(seen.as_bytes()).unwrap();
        assert_eq!(parsed.plain, seen);
        schema.learn_layout(&parsed.layout);
        assert_eq!(schema.read(row.as_bytes()).unwrap().plain, text, "{seen}");
    }
}

#[test]
fn a_case_that_breaks_the_layout_is_refused() {
    assert_eq!(fault(PAIRS, "1 2\n"), "2: the text ends before the `0 0` that ends p");
    assert_eq!(fault(PAIRS, "1 2\n0 0\n3 4\n"), "3: `3 4` follows the last input");
    assert_eq!(fault(PAIRS, "[[1, 2], [0, 0]]"), "1: p[1] starts like the terminator `0 0`");
    assert_eq!(fault(QUERIES, "1\nadd 2 7\n"), "2: q[0].a has 1 item, but k is 2");
    assert_eq!(
        fault(NEIGHBOURS, "1\n5 2 8\n"),
        "2: g[0].to has 1 item, but that length doesn't come before it"
    );
    assert_eq!(fault(PRICES, "1.234\n"), "1: x is 1.234, but `decimals` is 2");
    assert_eq!(fault(BIG, "10 9\n"), "1: r is 9, but must be from l to 10^100");
    assert_eq!(fault(BIG, "1 1e3\n"), "1: r has `1e3`, which is no bigint");
}

#[test]
fn misplaced_keys_are_refused() {
    for (tables, cause) in [
        ("{name='a', type='int', terminator='0'}", "`terminator` applies to lists"),
        ("{name='a', type='int[]', terminator=' '}", "isn't blank"),
        ("{name='a', type='int[]', size=[3], terminator='0'}", "exact size"),
        ("{name='a', type='int', decimals=2}", "applies to floats"),
        ("{name='a', type='int[][]', columns=[{type='int[]'}, {}]}", "only the last column"),
        ("{name='a', type='bigint', range=['10^30', '10^30 - 1']}", "above the maximum"),
        ("{name='a', type='bigint', range=[1, '10^10^18']}", "can't bound a bigint"),
        ("{name='a', type='bigint'}, {name='b', type='bigint'}; a < b", "only be compared"),
    ] {
        let message = declare(tables).unwrap_err();
        assert!(message.contains(cause), "{tables}: {message}");
    }
}

#[test]
fn made_inputs_are_varied_and_read_back() {
    for tables in
        [PAIRS, VALUES, LINES, BLOCKS, TO_THE_END, SET_OFF, QUERIES, NEIGHBOURS, PRICES, BIG]
    {
        let (schema, mut texts) = (declare(tables).unwrap(), HashSet::new());
        let rng = &mut rng_for(1, Stream::Ordinary, 0);
        let mut drafts =
            Vec::from_iter((0..150).map(|run| sample(&schema, run, rng).unwrap().draft.unwrap()));
        drafts.extend(
            drafts.clone().iter().filter_map(|draft| mutate(&schema, draft, Goal::Variety, rng)),
        );
        for arrangement in [Extreme::Random, Extreme::Highest, Extreme::Lowest] {
            let largest = schema.largest(arrangement, rng);
            assert!(largest.is_full, "{tables}: {arrangement:?}");
            drafts.extend(largest.draft);
        }
        for (values, plain) in drafts.into_iter().map(|draft| schema.finish(draft)) {
            let row = Schema::row(&values);
            for spelling in [&plain, &row] {
                assert_eq!(
                    schema.read(spelling.as_bytes()).map(|parsed| parsed.values).as_ref(),
                    Ok(&values),
                    "{spelling}"
                );
            }
            texts.insert(plain);
        }
        assert!(texts.len() > 180, "{tables}: {}", texts.len());
    }
}

#[test]
fn each_kind_shrinks_to_its_minimum() {
    let starts_with_zero = |values: &[Value]| rows(&values[0]).iter().any(|row| row[0] == 0);
    assert_minimum(&declare(PAIRS).unwrap(), &starts_with_zero, "[[0, 1]]");
    let adds_two =
        |values: &[Value]| values[0].items().iter().any(|line| text(line).split(' ').count() > 3);
    assert_minimum(&declare(QUERIES).unwrap(), &adds_two, r#"["add 2 1 2"]"#);
    assert_minimum(
        &declare(PRICES).unwrap(),
        &|values| values[0].as_float() > Some(9.98),
        "9.99, [[0.0, 0.0]]",
    );
    let one = declare("{name='n', type='bigint', range=[1,'10^100']}").unwrap();
    assert_minimum(&one, &|values| text(&values[0]).len() > 9, r#""1000000000""#);
}

#[test]
fn bounds_of_any_size_are_exact() {
    let value = |formula| {
        bigint::constant(&crate::inputs::Syntax::parse(formula, |_| false).unwrap()).unwrap()
    };
    assert_eq!(value("10^40 - 1"), "9".repeat(40));
    assert_eq!(value("2^127 - 1"), i128::MAX.to_string());
    assert_eq!(value("-2^127"), i128::MIN.to_string());
    assert_eq!(value("5 - 3 * 10^30"), (5 - 3 * 10i128.pow(30)).to_string());
    assert_eq!(value("10^10^5").len(), 100_001);
}
