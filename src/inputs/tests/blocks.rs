//! Inputs of several tests: how they are made, and how they shrink.

use std::cell::Cell;
use std::collections::HashSet;

use super::shrinking::shrunk;
use super::{Schema, Value, declare, numbers};
use crate::inputs::{Extreme, Goal, Stream, mutate, rng_for, sample};

const LIST: &str = "{name='a', type='int[]', size=['n'], range=[1,'10^9']}";

/// Up to 500 tests, each of which starts with `n`.
fn tests(most: u32, rest: &str, rules: &str) -> Schema {
    let n = format!("{{name='n', type='int', range=[2,{most}]}}");
    declare(&format!("{{name='t', type='block[]', size=[[1,500]], input=[{n}, {rest}]}}; {rules}"))
        .unwrap()
}

fn sizes(values: &[Value]) -> Vec<i64> {
    values[0].items().iter().filter_map(|test| test.items()[0].as_int()).collect()
}

#[test]
#[ignore = "slow"]
fn there_are_many_small_tests_and_single_large_ones() {
    let sum = "sum(t.n) <= 4000";
    let m = "{name='m', type='int', range=[1,4000]}";
    for (rest, rules) in [
        (LIST.into(), sum),
        ("{name='p', type='int[]', size=['n'], range=[1,'n'], distinct=true}".into(), sum),
        ("{name='k', type='int', range=[1,'n']}, {name='s', type='string', size=['n'], alphabet='01'}".into(), sum),
        ("{name='e', type='int[][]', size=['n-1',2], graph={nodes=[1,'n'], kind='tree'}}".into(), sum),
        (format!("{m}, {{name='e', type='int[][]', size=['m',2], graph={{nodes=[1,'n'], kind='connected'}}}}"), "sum(t.n) <= 4000; sum(t.m) <= 4000"),
        (format!("{m}, {LIST}, {{name='q', type='int[][]', size=['m',2], range=[1,'n']}}"), "sum(t.n) <= 4000; sum(t.m) <= 4000"),
        (format!("{m}, {{name='g', type='string[]', size=['n','m'], alphabet='.#'}}"), "sum(b.n * b.m for b in t) <= 4000"),
        (format!("{m}, {LIST}, {{name='b', type='int[]', size=['m']}}"), "sum(t.n) + sum(t.m) <= 8000"),
        (LIST.into(), "sum(b.n^2 for b in t) <= 4000^2"),
        ("{name='k', type='int', range=[1,'n']}".into(), sum),
    ] {
        let (schema, rng) = (tests(4000, &rest, rules), &mut rng_for(1, Stream::Ordinary, 0));
        let (mut many, mut single, mut rejected, mut mutants, mut different) = (0, 0, 0, 0, HashSet::new());
        for run in 100..200 {
            let made = sample(&schema, run, rng).unwrap();
            rejected += made.rejected;
            let Some(draft) = made.draft else { continue };
            mutants += usize::from(mutate(&schema, &draft, Goal::Variety, rng).is_some());
            let values = schema.finish(draft).0;
            let sizes = sizes(&values);
            many += usize::from(sizes.len() >= 20);
            single += usize::from(sizes.len() == 1 && sizes[0] > 8);
            different.extend(values[0].items().iter().cloned());
        }
        let largest = [Extreme::Random, Extreme::Ascending, Extreme::Highest, Extreme::Descending].map(|arrangement| {
            let made = schema.largest(arrangement, rng);
            let sizes = made.draft.filter(|_| made.is_full).map_or(Vec::new(), |draft| sizes(&schema.finish(draft).0));
            (sizes.len(), sizes.into_iter().max().unwrap_or(0))
        });
        let summary = format!("{rest}: {many} {single} {rejected} {mutants} {} {largest:?}", different.len());
        assert!(many > 25 && single > 5 && rejected < 10 && mutants > 80 && different.len() > 200, "{summary}");
assert!(largest[..3].iter().all(|(count, n)| *count < 9 && *n > 40), "{summary}");
assert_eq!(largest[3].0, 500, "{summary}");
    }
}

#[test]
fn tests_of_the_full_size_fill_a_larger_sum() {
    let schema = tests(100, LIST, "sum(t.n) <= 1000");
    let draft = schema.largest(Extreme::Random, &mut rng_for(1, Stream::Largest, 0)).draft.unwrap();
    let values = schema.finish(draft).0;
    assert_eq!(sizes(&values), [100; 10]);
    assert_eq!(schema.sizes(&values), [("len(t)".into(), 10), ("n".into(), 100)]);
}

#[test]
fn thousands_of_tests_shrink_to_those_that_matter_in_few_runs() {
    let schema = declare(
        "{name='t', type='block[]', size=[[1,9999]], input=[{name='n', type='int', range=[1,9]},
        {name='a', type='int[]', size=['n'], range=[0,9999]}]}; sum(t.n) <= 99999",
    )
    .unwrap();
    let row =
        format!("[{}]", Vec::from_iter((0..3000).map(|at| format!("[2, [{at}, 0]]"))).join(", "));
    for (needed, minimum) in
        [(&[1777][..], "[[1, [1777]]]"), (&[421, 2500], "[[1, [421]], [1, [2500]]]")]
    {
        let long_runs = Cell::new(0);
        let fails = |values: &[Value]| {
            long_runs.set(long_runs.get() + usize::from(values[0].items().len() > 2));
            let mut tests = values[0].items().iter().map(|test| numbers(&test.items()[1]));
            needed.iter().all(|number| tests.any(|test| test.contains(number)))
        };
        assert_eq!(shrunk(&schema, schema.read(row.as_bytes()).unwrap().values, &fails), minimum);
        assert!(long_runs.get() < 40 * needed.len(), "{}", long_runs.get());
    }
}
