use super::draft::Draft;
use super::{generate, mutate, rng_for};
use crate::schema::tests::{GRID, declare};
use crate::schema::{Schema, Value};

const DECLARATIONS: [&str; 6] = [
    GRID,
    "{name='n', type='int', range=[1,50]}, {name='p', type='int[]', size=['n'], range=[1,'n'], distinct=true}",
    "{name='a', type='long[]', size=[[0,100000]], sorted=true}, {name='k', type='long'}, {name='b', type='bool[]'}",
    "{name='w', type='string[]', size=[[1,20],[1,4]], alphabet='가-다 ', distinct=true, sorted=true}, {name='s', type='string'}",
    "{name='lo', type='float', range=[-1e300,0.5]}, {name='x', type='float[][]', size=[[1,5],3], range=['lo',1e300]}",
    "{name='n', type='int'}, {name='m', type='int', range=[0,'n']}, {name='e', type='int[][][]', size=['m','n',[0,'m']], range=[0,'m']}",
];

#[test]
fn generated_and_mutated_inputs_are_valid_and_varied() {
    for tables in DECLARATIONS {
        let schema = declare(tables).unwrap();
        let (mut rows, mut mutants) = (std::collections::HashSet::new(), 0);
        for run in 0..400 {
            let mut rng = rng_for(1, 0, run);
            let values = generate::values(&schema, run, &mut rng).unwrap();
            let draft = Draft::of(&schema, &values);
            assert_eq!(draft.values(&schema).as_ref(), Some(&values));
            let mutant =
                mutate::mutate(&schema, &draft, &mut rng).and_then(|mutant| mutant.values(&schema));
            mutants += usize::from(mutant.is_some());
            for values in [Some(values), mutant].into_iter().flatten() {
                assert_eq!(
                    schema.read(Schema::row(&values).as_bytes(), false).unwrap().values,
                    values
                );
                rows.insert(Schema::row(&values));
            }
        }
        assert!(
            rows.len() > 350 && mutants > 300,
            "{tables}: {} inputs, {mutants} mutants",
            rows.len()
        );
    }
}

#[test]
fn generation_starts_small_and_reaches_the_extremes() {
    let schema = declare(GRID).unwrap();
    let shape = |run| {
        let values = generate::values(&schema, run, &mut rng_for(2, 0, run)).unwrap();
        [0, 1].map(|i| Value::as_int(&values[i]).unwrap())
    };
    assert!((0..16).flat_map(shape).all(|side| side <= 4));
    let later: Vec<[i64; 2]> = (256..1200).map(shape).collect();
    assert!([[30, 30], [2, 30], [30, 2]].iter().all(|extreme| later.contains(extreme)));
}

#[test]
fn a_declaration_too_large_to_generate_is_an_error() {
    let schema = declare("{name='a', type='int[][]', size=[1000000000, 1000000000]}").unwrap();
    assert!(generate::values(&schema, 0, &mut rng_for(3, 0, 0)).is_err());
}
