//! Orders, primes and rules between lists, and the tiniest inputs.

use super::*;

const LIST: &str = "{name='a', type='int[]', size=[[1,9]], range=[1,50]";

/// The inputs of the first 200 runs of a search, nearly all of which must give one.
fn made(tables: &str) -> Vec<Vec<Value>> {
    let schema = declare(tables).unwrap();
    let draft = |run| sample(&schema, run, &mut rng_for(1, Stream::Ordinary, run)).unwrap().draft;
    let all = Vec::from_iter((0..200).filter_map(draft).map(|draft| schema.finish(draft).0));
    assert!(all.len() >= 180, "only {} inputs for {tables}", all.len());
    assert!(all.iter().any(|values| numbers(&values[0]).len() > 4), "{tables}");
    all
}

fn descents(list: &[i64]) -> usize {
    list.windows(2).filter(|pair| pair[0] > pair[1]).count()
}

#[test]
fn lists_may_descend_or_be_rotated() {
    let descending = made(&format!("{LIST}, sorted='descending'}}"));
    assert!(descending.iter().all(|values| numbers(&values[0]).is_sorted_by(|a, b| a >= b)));
    let rotated = made(&format!("{LIST}, sorted='rotated'}}"));
    let around = |values: &Vec<Value>| {
        descents(&[numbers(&values[0]), numbers(&values[0])[..1].into()].concat())
    };
    assert!(rotated.iter().all(|values| around(values) <= 1));
    assert!(rotated.iter().any(|values| descents(&numbers(&values[0])) == 1));
    assert!(fault(&format!("{LIST}, sorted='rotated'}}"), "3\n2 1 3\n").contains("rotat"));
}

#[test]
fn rules_between_many_values_are_built_in() {
    for values in made(&format!("{LIST}}};all(prime(x) for x in a)")) {
        assert!(numbers(&values[0]).iter().all(|x| *x > 1 && (2..*x).all(|d| x % d != 0)));
    }
    let two = format!("{LIST}}}, {}}}", LIST.replace("'a'", "'b'"));
    for values in made(&format!("{two};permutation(b, a)")) {
        let [mut a, mut b] = [0, 1].map(|at| numbers(&values[at]));
        a.sort();
        b.sort();
        assert_eq!(a, b);
    }
    for values in made(&format!("{two};subsequence(b, a)")) {
        let mut a = numbers(&values[0]).into_iter();
        assert!(numbers(&values[1]).iter().all(|item| a.any(|number| number == *item)));
    }
    let grid = "{name='g', type='int[][]', size=[4,4], range=[1,99]}\
        ;all(all(g[i][j] <= g[i][j + 1] for j in range(3)) for i in range(4))\
        ;all(all(g[i][j] < g[i + 1][j] for j in range(4)) for i in range(3))";
    for grid in made(grid).iter().map(|values| rows(&values[0])) {
        assert!(grid.iter().all(|row| row.is_sorted()));
        assert!((0..4).all(|j| grid.is_sorted_by(|a, b| a[j] < b[j])));
    }
}

#[test]
fn the_tiniest_inputs_come_in_order_and_leave_none_out() {
    let texts = |tables: &str, count: usize| {
        let schema = declare(tables).unwrap();
        Vec::from_iter(
            schema.tiniest(count).into_iter().map(|draft| Schema::row(&schema.finish(draft).0)),
        )
    };
    assert_eq!(texts("{name='n', type='int', range=[3,1000]}", 4), ["3", "4", "5", "6"]);
    let mut all = texts("{name='s', type='string', size=[[1,3]], alphabet='ab'}", 99);
    assert_eq!(all[..2], ["\"a\"", "\"b\""]);
    all.dedup();
    assert_eq!(all.len(), 2 + 4 + 8);
}
