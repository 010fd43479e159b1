use std::collections::{BTreeSet, HashSet};

use super::{numbers, rows, text};
use crate::inputs::tests::{GRID, declare, example};
use crate::inputs::{Extreme, Goal, NoInput, Plan, Schema, Stream, Value, mutate, rng_for, sample};

const DECLARATIONS: &[&str] = &[
    GRID,
    "{name='n', type='int', range=[1,50]}, {name='p', type='int[]', size=['n'], range=[1,'n'], distinct=true}",
    "{name='a', type='long[]', size=[[0,100000]], sorted=true}, {name='k', type='long'}, {name='b', type='bool[]'}",
    "{name='w', type='string[]', size=[[1,20],[1,4]], alphabet='가-다 ', distinct=true, sorted=true}, {name='s', type='string'}",
    "{name='lo', type='float', range=[-1e300,0.5]}, {name='x', type='float[][]', size=[[1,5],3], range=['lo',1e300]}",
    "{name='n', type='int'}, {name='m', type='int', range=[0,'n']}, {name='e', type='int[][][]', size=['m','n',[0,'m']], range=[0,'m']}",
    "{name='a', type='int[]', size=[[1,99]]}, {name='b', type='int[]', size=['len(a) - 1'], range=[0,'max(a) % 9']}",
    "{name='a', type='int[]', size=[[1,999]], range=[0,2000], sorted=true, distinct=true}, {name='c', type='char[][]', alphabet='.#', rectangular=true}",
    "{name='names', type='string[]', size=[[1,50],[1,5]], distinct=true}, {name='picks', type='string[]', one_of='names'}, {name='k', type='int', one_of=[2,5]}",
    "{name='t', type='binary_tree', size=[[0,999]], range=[0,9999], sorted=true, distinct=true}, {name='l', type='linked_list[]', range=[0,9]}",
    "{name='n', type='int', range=[2,99]}, {name='m', type='int', range=[1,9999]}, {name='e', type='int[][]', size=['m',2], graph={nodes=[1,'n'], kind='connected'}}",
    "{name='n', type='int', range=[2,99]}, {name='e', type='int[][]', graph={nodes=[1,'n'], kind='simple'}, columns=[{name='u', range=[1,'n-1']}, {name='v', range=['u+1','n']}]}",
    "{name='e', type='int[][]', size=[[1,99],3], range=[5,9], graph={nodes=[0,'len(e)'], kind='tree', directed=true}}",
    "{name='n', type='int', range=[1,1000000000]}, {name='e', type='int[][]', graph={nodes=[1,'n'], kind='any'}}",
    "{name='parent', type='int[]', size=[[1,999]], range=[0,'index']}",
    "{name='p', type='string[][]', size=[[1,99],2], columns=[{name='id', type='int', range=[1,500], distinct=true}, {name='tag', pattern='[A-Z]{2}-\\d+', size=[[4,8]]}]}",
    "{name='w', type='int[]', size=[[1,999]], range=[1,999]}, {name='k', type='int', range=[1,9999]}; sum(w) <= 1000; k >= max(w); len(w) % 2 == 0",
    "{name='n', type='int', range=[2,999]}, {name='m', type='int', range=[2,999]}, {name='g', type='int[][]', size=['n','m'], range=[0,1]}; n * m <= 900; g[0][0] == 0 and g[n-1][m-1] == 0",
    "{name='maze', type='string[]', size=[[2,30],[2,30]], alphabet='SE.#', rectangular=true}; count(maze, 'S') == 1; count(maze, 'E') == 1",
    "{name='words', type='string[]', size=[[1,999],[1,999]]}; sum(len(w) for w in words) <= 1500; words[0][0] != 'a'",
    "{name='t', type='block[]', size=[[1,99]], input=[{name='n', type='int', range=[1,999]}, {name='m', type='int', range=[1,999]}, {name='g', type='string[]', size=['n','m']}]}; sum(b.n * b.m for b in t) <= 2000",
];

const ARRANGEMENTS: [Extreme; 6] = [
    Extreme::Random,
    Extreme::Ascending,
    Extreme::Highest,
    Extreme::Descending,
    Extreme::Lowest,
    Extreme::Alternating,
];

fn values(schema: &Schema, seed: u64, run: u64) -> Vec<Value> {
    schema
        .finish(
            sample(schema, run, &mut rng_for(seed, Stream::Ordinary, run)).unwrap().draft.unwrap(),
        )
        .0
}

fn largest(schema: &Schema, arrangement: Extreme) -> Vec<Value> {
    schema
        .finish(
            Some(schema.largest(arrangement, &mut rng_for(1, Stream::Largest, 0)))
                .filter(|made| made.is_full)
                .unwrap()
                .draft
                .unwrap(),
        )
        .0
}

#[test]
#[ignore = "slow"]
fn generated_and_mutated_inputs_are_valid_and_varied() {
    for tables in DECLARATIONS {
        let schema = declare(tables).unwrap();
        let (mut rows, mut mutants) = (HashSet::new(), 0);
        for run in 0..200 {
            let values = values(&schema, 1, run);
            let mutant = mutate(
                &schema,
                &schema.draft(&values),
                Goal::Variety,
                &mut rng_for(1, Stream::Corpus, run),
            );
            mutants += usize::from(mutant.is_some());
            for values in
                [Some(values), mutant.map(|mutant| schema.finish(mutant).0)].into_iter().flatten()
            {
                let row = Schema::row(&values);
                assert_eq!(schema.read(row.as_bytes()).unwrap().values, values, "{tables}");
                if !row.contains("[]") && !row.contains(' ') || !tables.contains('가') {
                    let plain = schema.plain(&values);
                    assert_eq!(
                        schema.read(plain.as_bytes()).map(|read| read.values),
                        Ok(values),
                        "{tables}\n{plain}"
                    );
                }
                rows.insert(row);
            }
        }
        assert!(
            rows.len() > 170 && mutants > 140,
            "{tables}: {} inputs, {mutants} mutants",
            rows.len()
        );
    }
}

/// Which nodes can be reached from the first one that is given.
fn extra_length(edges: &[Vec<i64>], start: i64) -> BTreeSet<i64> {
    let mut seen = BTreeSet::from([start]);
    while let Some(edge) =
        edges.iter().find(|edge| seen.contains(&edge[0]) != seen.contains(&edge[1]))
    {
        seen.extend(&edge[..2]);
    }
    seen
}

fn is_acyclic(mut edges: Vec<Vec<i64>>) -> bool {
    loop {
        let (before, targets): (usize, BTreeSet<i64>) =
            (edges.len(), edges.iter().map(|edge| edge[1]).collect());
        edges.retain(|edge| targets.contains(&edge[0]));
        if edges.len() == before {
            return before == 0;
        }
    }
}

/// Each example's rule, written without the shapes.
fn keeps_the_rule(name: &str, values: &[Value]) -> bool {
    let (first, last) = (&values[0], &values[values.len() - 1]);
    let n = first.as_int().unwrap_or(0);
    match name {
        "permutation" => {
            BTreeSet::from_iter(numbers(first)).into_iter().eq(1..=first.items().len() as i64)
        }
        "triangle" => rows(first).iter().zip(1..).all(|(row, len)| row.len() == len),
        "intervals" => rows(first).iter().all(|row| row[0] < row[1]),
        "rectangle-queries" => {
            let grid = rows(first);
            let (height, width) = (grid.len() as i64, grid[0].len() as i64);
            grid.iter().all(|row| row.len() as i64 == width)
                && rows(last).iter().all(|q| {
                    [0, q[0], q[2], height - 1].is_sorted()
                        && [0, q[1], q[3], width - 1].is_sorted()
                })
        }
        "weighted-tree" => {
            last.items().len() as i64 == n - 1 && extra_length(&rows(last), 1).into_iter().eq(1..=n)
        }
        "connected-graph" => {
            let pairs: HashSet<_> = rows(last)
                .iter()
                .map(|edge| (edge[0].min(edge[1]), edge[0].max(edge[1])))
                .collect();
            pairs.len() == last.items().len()
                && pairs.iter().all(|(a, b)| a != b)
                && extra_length(&rows(last), 1).into_iter().eq(1..=n)
        }
        "dag" => is_acyclic(rows(last)) && numbers(last).iter().all(|node| (0..n).contains(node)),
        "times-of-day" => first
            .items()
            .iter()
            .map(text)
            .all(|time| time < "24" && &time[2..] < ":60" && time.len() == 5),
        "expression" => text(first).split(['+', '-', '*']).all(|word| {
            word.parse::<u16>().is_ok_and(|number| number < 1000 && number.to_string() == word)
        }),
        "stack" => first
            .items()
            .iter()
            .map(text)
            .try_fold(0u32, |depth, line| match line {
                "pop" => depth.checked_sub(1),
                "min" => Some(depth).filter(|depth| *depth > 0),
                push => push.strip_prefix("push ")?.parse::<u32>().ok().map(|_| depth + 1),
            })
            .is_some(),
        "test-blocks" => rows(first).iter().all(|block| block[0] as usize == block.len() - 1),
        _ => numbers(first).iter().all(|number| *number >= 1),
    }
}

#[test]
fn the_examples_are_valid_by_construction_at_every_size() {
    let names = "permutation triangle intervals rectangle-queries weighted-tree connected-graph dag times-of-day expression stack test-blocks long-list";
    for name in names.split(' ') {
        let schema = example(name);
        let ordinary = [2, 7, 40, 120]
            .map(|extra_length| vec![Plan::ordinary(extra_length, 20_000, false); 30]);
        let extreme = ARRANGEMENTS.map(|arrangement| Plan::largest(arrangement).within(50));
        for plans in ordinary.iter().map(Vec::as_slice).chain([&extreme[..]]) {
            let made = (0..)
                .zip(plans)
                .map(|(run, plan)| schema.make(*plan, &mut rng_for(2, Stream::Ordinary, run)));
            let made: Vec<_> =
                made.filter(|made| !matches!(made, Err(NoInput::TooLarge(_)))).collect();
            let valid: Vec<_> =
                made.iter().flatten().map(|draft| schema.finish(draft.clone()).0).collect();
            assert!(
                valid.len() * 10 >= made.len() * 9 && made.len() > 5,
                "{name}: {} of {}, {:?}",
                valid.len(),
                made.len(),
                plans[0]
            );
            valid
                .iter()
                .for_each(|values| assert!(keeps_the_rule(name, values), "{name}: {values:?}"));
        }
    }
}

#[test]
fn generation_starts_small_and_reaches_the_extremes() {
    let schema = declare(GRID).unwrap();
    let shape = |run| {
        let values = values(&schema, 2, run);
        [0, 1].map(|i| Value::as_int(&values[i]).unwrap())
    };
    assert!((0..16).flat_map(shape).all(|side| side <= 4));
    let later: Vec<[i64; 2]> = (256..1200).map(shape).collect();
    assert!([[30, 30], [2, 30], [30, 2]].iter().all(|extreme| later.contains(extreme)));
}

#[test]
fn the_largest_inputs_have_the_arrangements_that_break_solutions() {
    let list = declare("{name='a', type='int[]', size=[[1,500]], range=[-9,'10^9']}").unwrap();
    let [random, ascending, highest, descending, lowest, _] =
        ARRANGEMENTS.map(|arrangement| numbers(&largest(&list, arrangement)[0]));
    assert!(
        random.len() == 500
            && !random.is_sorted()
            && ascending.is_sorted_by(|a, b| a < b)
            && descending.is_sorted_by(|a, b| a > b)
    );
    assert_eq!((highest, lowest), (vec![1_000_000_000; 500], vec![-9; 500]));

    let tree = declare("{name='n', type='int', range=[2,500]}, {name='e', type='int[][]', size=['n-1',2], graph={nodes=[1,'n'], kind='tree'}}").unwrap();
    let leaves = |arrangement| {
        let ends = numbers(&largest(&tree, arrangement)[1]);
        (1..=500).filter(|node| ends.iter().filter(|end| *end == node).count() == 1).count()
    };
    assert_eq!(
        [Extreme::Ascending, Extreme::Highest, Extreme::Descending].map(leaves),
        [2, 499, 250]
    );

    let blocks = "{name='t', type='block[]', size=[[1,40]], input=[{name='n', type='int', range=[1,900]}, {name='a', type='int[]', size=['n']}]}; sum(t.n) <= 900";
    let sizes = |arrangement| {
        rows(&largest(&declare(blocks).unwrap(), arrangement)[0])
            .iter()
            .map(|block| block[0])
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (sizes(Extreme::Descending).len(), sizes(Extreme::Descending).iter().sum()),
        (40, 900)
    );
    assert_eq!([Extreme::Random, Extreme::Highest].map(sizes), [[900], [900]]);

    let weights =
        declare("{name='w', type='int[]', size=[[1,300]], range=[1,999]}; sum(w) <= 5000").unwrap();
    assert_eq!(numbers(&largest(&weights, Extreme::Random)[0]).iter().sum::<i64>(), 5000);

    let distinct = declare(
        "{name='w', type='int[]', size=[[1,300]], range=[1,999], distinct=true}; sum(w) <= 5050",
    )
    .unwrap();
    assert!(
        ARRANGEMENTS
            .iter()
            .all(|arrangement| largest(&distinct, *arrangement)[0].items().len() >= 95)
    );
    let words = "{name='w', type='string[]', size=[[1,300],[1,100000]], distinct=true}; sum(len(x) for x in w) <= 900";
    assert!(largest(&declare(words).unwrap(), Extreme::Lowest)[0].cells() > 800);

    let grid = declare("{name='n', type='int', range=[1,900]}, {name='m', type='int', range=[1,900]}, {name='g', type='bool[][]', size=['n','m']}; n * m <= 900").unwrap();
    let sides = |arrangement| numbers(&Value::List(largest(&grid, arrangement)));
    assert_eq!(
        [Extreme::Random, Extreme::Highest, Extreme::Descending].map(sides),
        [[900, 1], [1, 900], [31, 29]]
    );
}

#[test]
fn one_row_without_room_does_not_cost_the_full_size() {
    let queries = "{name='n', type='int', range=[3,50]}, {name='q', type='int[][]', size=[[1,3000],3],
        columns=[{name='l', range=[1,'n']}, {name='m', range=['l+1','n']}, {name='r', range=['m+1','n']}]}";
    assert_eq!(
        ARRANGEMENTS
            .map(|arrangement| largest(&declare(queries).unwrap(), arrangement)[1].items().len()),
        [3000; 6]
    );
    let unequal = declare("{name='a', type='int[]', size=[[1,3000]], range=[1,3]}; all(a[i] != a[i+1] for i in range(len(a) - 1))").unwrap();
    let made = unequal.largest(Extreme::Random, &mut rng_for(1, Stream::Largest, 0));
    assert!(!made.is_full && made.broken_rule.is_some());
}

#[test]
fn intervals_touch_and_nest() {
    let schema = example("intervals");
    let lists: Vec<Vec<Vec<i64>>> = (48..200)
        .map(|run| rows(&values(&schema, 3, run)[0]))
        .filter(|rows| rows.len() > 4)
        .collect();
    assert!(lists.iter().any(|rows| rows.windows(2).all(|pair| pair[0][1] == pair[1][0])));
    assert!(
        lists.iter().any(|rows| rows.windows(2).all(|pair| pair[0] != pair[1]
            && pair[0][0] <= pair[1][0]
            && pair[1][1] <= pair[0][1]))
    );
}

#[test]
fn a_declaration_too_large_to_generate_is_an_error() {
    for size in ["int[][]', size=[1000000000, 1000000000]", "int[][][]', size=[100000, 100000, 0]"]
    {
        let schema = declare(&format!("{{name='a', type='{size}}}")).unwrap();
        assert!(sample(&schema, 0, &mut rng_for(3, Stream::Ordinary, 0)).is_err());
        assert!(
            schema.largest(Extreme::Random, &mut rng_for(3, Stream::Ordinary, 0)).draft.is_none()
        );
    }
}
