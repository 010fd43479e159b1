//! Tests of declared inputs, which start no process. This file has what they share.

use super::*;

mod blocks;
mod expressions;
mod fuzz;
mod generation;
mod layouts;
mod relations;
mod shapes;
mod shrinking;
mod spellings;

/// From a whole `judge.toml`, of which only the declaration counts.
pub(crate) fn from_settings(text: &str) -> Result<Schema, String> {
    #[derive(serde::Deserialize)]
    struct Settings {
        input: Vec<InputTable>,
        #[serde(default)]
        assume: Vec<String>,
    }
    let settings: Settings = toml::from_str(text).map_err(|error| error.message().to_string())?;
    Schema::declare(settings.input, settings.assume).map_err(|(_, cause)| cause)
}

/// Inline tables, and then any rules to assume, each after a `;`.
pub(crate) fn declare(tables: &str) -> Result<Schema, String> {
    let mut parts = tables.split(';');
    let tables = parts.next().unwrap();
    from_settings(&format!("input = [{tables}]\nassume = {:?}", parts.collect::<Vec<_>>()))
}

pub(crate) fn example(name: &str) -> Schema {
    let path = format!("{}/examples/{name}/judge.toml", env!("CARGO_MANIFEST_DIR"));
    from_settings(&std::fs::read_to_string(path).unwrap()).unwrap()
}

impl Schema {
    pub(crate) fn plain(&self, values: &[Value]) -> String {
        self.finish(self.draft(values)).1
    }
}

pub(crate) const GRID: &str =
    "{name='m', type='int', range=[2,30]}, {name='n', type='int', range=[2,30]},
    {name='board', type='string[]', size=['m','n'], alphabet='A-Z'}";

fn numbers(value: &Value) -> Vec<i64> {
    value.leaves().filter_map(Value::as_int).collect()
}

fn rows(value: &Value) -> Vec<Vec<i64>> {
    value.items().iter().map(numbers).collect()
}

fn text(value: &Value) -> &str {
    if let Value::Text(text) = value { text } else { "" }
}

fn fault(tables: &str, text: &str) -> String {
    let fault = declare(tables).unwrap().read(text.as_bytes()).unwrap_err();
    format!("{}: {}", fault.line, fault.cause)
}

#[test]
fn all_spellings_mean_the_same() {
    let schema = declare(GRID).unwrap();
    for text in [
        "2 2\nAB\nCD\n",
        "\n 2 2 \nAB \nCD",
        "2, 2, [\"AB\", \"CD\"]",
        "2\t2\t[“AB”, ‘CD’]\n",
        "| 2 | 2 | ['AB','CD'] |",
        "m\tn\tboard\n2\t2\t['AB', 'CD']",
        "Input: m = 2, n = 2, board = ['AB', 'CD']",
        "2\n2\n[\"AB\",\"CD\"]\n",
        "m = 2, n = 2, board = {\"AB\", \"\\u0043D\"}",
    ] {
        let reading = schema.read(text.as_bytes()).unwrap();
        assert_eq!(Schema::row(&reading.values), "2, 2, [\"AB\", \"CD\"]", "{text}");
        assert_eq!(reading.plain, "2 2\nAB\nCD\n", "{text}");
    }
}

#[test]
fn plain_text_follows_the_layout() {
    let tables = "{name='a', type='long'}, {name='w', type='string', size=[2], alphabet='a-z'}, {name='b', type='bool'},
        {name='xs', type='float[]', size=[[0,3]]}, {name='g', type='int[][]', size=[2,2]}, {name='s', type='string'}";
    let reading =
        declare(tables).unwrap().read(br#"1, "ab", true, [1, 2.5], [[1,2],[3,4]], "x y""#).unwrap();
    assert_eq!(reading.plain, "1 ab true\n2\n1.0 2.5\n1 2\n3 4\nx y\n");
    let strings = declare("{name='s', type='string'}, {name='k', type='int'}").unwrap();
    for (text, row) in [
        ("a b\n3\n", "\"a b\", 3"),
        ("ab 3\n", "\"ab\", 3"),
        ("12\n3\n", "\"12\", 3"),
        ("\n3\n", "\"\", 3"),
    ] {
        assert_eq!(Schema::row(&strings.read(text.as_bytes()).unwrap().values), row);
    }
}

#[test]
fn a_broken_rule_is_named_with_its_line() {
    assert_eq!(fault(GRID, "3 2\nAA\nAA\n"), "3: board has 2 rows, but m is 3");
    assert_eq!(fault(GRID, "2 2\nAA\nAA\nAA\n"), "4: board has 3 rows, but m is 2");
    assert_eq!(fault(GRID, "2 2\nAAA\nAA\n"), "2: board[0] has 3 characters, but n is 2");
    assert_eq!(fault(GRID, "2 2\nAA\nAa\n"), "3: board[1] holds 'a', but its alphabet is A-Z");
    assert_eq!(fault(GRID, "2 31\n"), "1: n is 31, but must be from 2 to 30");
    assert_eq!(fault(GRID, "2 x\n"), "1: n has `x`, which is no int");
    assert_eq!(fault(GRID, ""), "1: the text ends before m");
    assert_eq!(fault(GRID, "3\n2\n[\"AA\", \"AA\"]"), "3: board has 2 rows, but m is 3");
    assert_eq!(fault(GRID, "2, 2, [1, 2]"), "1: board is [1, 2], which is no string[]");
    assert_eq!(
        fault(GRID, "2, 2, [\"AA\", \"AA\"], 4"),
        "1: found 4 values, but the inputs are m, n, board"
    );
    assert_eq!(fault(GRID, "2, 2, [\"AA\", \"AA]"), "1: a string has no closing quote");
    let list = "{name='k', type='int'}, {name='xs', type='int[]', range=[1,'k'], distinct=true, sorted=true}";
    assert_eq!(fault(list, "3\n2\n1 4\n"), "3: xs[1] is 4, but must be from 1 to k (3)");
    assert_eq!(fault(list, "3\n2\n1\n"), "3: xs has 1 item, but its length is given as 2");
    assert_eq!(fault(list, "3, [2, 1]"), "1: xs must be sorted, but 2 comes before 1");
    assert_eq!(fault(list, "3, [2, 2]"), "1: xs must be distinct, but holds 2 twice");
    assert_eq!(fault(list, "3000000000, []"), "1: k is 3000000000, which doesn't fit the type int");
    assert_eq!(
        fault("{name='x', type='float'}", "nan"),
        "1: x is NaN, which doesn't fit the type float"
    );
}

#[test]
fn a_contradictory_declaration_is_refused() {
    for (tables, cause) in [
        ("{name='a', type='integer'}", "unknown type"),
        ("{name='a b', type='int'}", "not a name"),
        ("{name='a', type='int'}, {name='a', type='int'}", "same name"),
        ("{name='a', type='int', range=[3,2]}", "minimum 3 is above the maximum 2"),
        (
            "{name='a', type='int', range=[5,9]}, {name='b', type='int', range=['a',4]}",
            "minimum 5 is above",
        ),
        ("{name='a', type='int', range=[0,1e10]}", "doesn't fit the type int"),
        ("{name='a', type='int', range=[0,0.5]}", "doesn't fit"),
        (
            "{name='a', type='int[]', size=['n']}, {name='n', type='int'}",
            "not the name of an earlier input",
        ),
        ("{name='x', type='float'}, {name='a', type='int[]', size=['x']}", "can't be a size"),
        ("{name='a', type='int[]', size=[1,10]}", "1 dimension, but `size` lists 2"),
        ("{name='a', type='int[]', size=[-1]}", "negative"),
        ("{name='a', type='string', range=[1,2]}", "`range` applies to numbers"),
        ("{name='a', type='int', sorted=true}", "apply to lists"),
        ("{name='a', type='string', alphabet='z-a'}", "backwards"),
        (
            "{name='a', type='int[]', size=[5], range=[1,4], distinct=true}",
            "5 distinct items are needed, but only 4",
        ),
        ("{name='a', type='string[]', size=[5,2], alphabet='ab', distinct=true}", "only 4"),
    ] {
        let message = declare(tables).unwrap_err();
        assert!(message.contains(cause), "{tables}: {message}");
    }
}

#[test]
fn huge_sizes_and_deep_nesting_cost_nothing() {
    let matrix = "{name='m', type='long'}, {name='n', type='long'}, {name='a', type='int[][][]', size=['m','m','n']}";
    assert!(fault(matrix, "9000000000000000000 1\n1\n").contains("but m is 9000000000000000000"));
    assert!(fault(matrix, "9000000000000000000 0\n1\n").contains("but m is 9000000000000000000"));
    assert!(
        fault("{name='a', type='int[]'}", "999999999999999999\n1\n").contains("length is given")
    );
    assert!(
        fault("{name='a', type='int[]'}", &"[".repeat(1_000_000)).contains("nested more than 16")
    );
    assert_eq!(wire::decode(b"[99999999999999 i1"), wire::Answer::Nothing);
}

fn any_value(rng: &mut fastrand::Rng, ty: Type) -> Value {
    const LETTERS: [char; 14] =
        ['a', 'b', '1', ' ', ' ', '"', '\'', '\\', ',', '[', '한', '“', '\n', '😀'];
    match ty.base {
        _ if ty.depth > 0 => {
            Value::List((0..rng.usize(0..4)).map(|_| any_value(rng, ty.element())).collect())
        }
        Base::Int => Value::Int(rng.i32(..).into()),
        Base::Long => Value::Int(rng.i64(..)),
        Base::Float => Value::Float((rng.f64() - 0.5) * 10f64.powi(rng.i32(-30..30))),
        Base::Bool => Value::Bool(rng.bool()),
        _ => {
            Value::Text((0..rng.usize(0..4)).map(|_| LETTERS[rng.usize(..LETTERS.len())]).collect())
        }
    }
}

fn any_schema(rng: &mut fastrand::Rng) -> Schema {
    let table = |i: usize| {
        let base = ["int", "long", "float", "bool", "string"][rng.usize(..5)];
        format!("{{name='a{i}', type='{base}{}'}}", "[]".repeat(rng.usize(0..4)))
    };
    declare(&(0..3).map(table).collect::<Vec<_>>().join(",")).unwrap()
}

#[test]
fn values_survive_every_spelling() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut stored_plain = 0;
    for _ in 0..2000 {
        let schema = any_schema(&mut rng);
        let values: Vec<Value> =
            schema.inputs.iter().map(|input| any_value(&mut rng, input.ty)).collect();
        let lines: String = values.iter().map(|value| format!("{value}\n")).collect();
        for text in [Schema::row(&values), lines] {
            assert_eq!(schema.read(text.as_bytes()).unwrap().values, values, "{text}");
        }
        let is_plain = schema
            .read(schema.plain(&values).as_bytes())
            .is_ok_and(|reading| reading.values == values);
        assert!(
            is_plain || schema.inputs.iter().any(|input| input.ty.base == Base::String),
            "{values:?}"
        );
        stored_plain += usize::from(is_plain);

        let (ty, value) = (schema.inputs[0].ty, &values[0]);
        assert!(ty.readings(&ty.stored(value)).iter().all(|reading| reading == value), "{value}");
        assert_eq!(
            wire::decode(wire::encode(&schema, &values[..1]).as_bytes()),
            wire::Answer::Returned(value.clone())
        );
    }
    assert!(stored_plain > 1500, "{stored_plain}");
}

#[test]
fn damaged_text_is_read_or_refused_without_a_panic() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    for _ in 0..6000 {
        let schema = any_schema(&mut rng);
        let values: Vec<Value> =
            schema.inputs.iter().map(|input| any_value(&mut rng, input.ty)).collect();
        let mut bytes =
            [schema.plain(&values), Schema::row(&values), wire::encode(&schema, &values)]
                [rng.usize(..3)]
            .clone()
            .into_bytes();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=bytes.len());
            let byte = if rng.bool() { rng.u8(..) } else { b"[]\",\\u\n 0-"[rng.usize(..10)] };
            bytes.splice(at..(at + rng.usize(0..3)).min(bytes.len()), [byte]);
        }
        match schema.read_pasted(&bytes) {
            Ok(reading) => assert_eq!(reading[0].values.len(), 3),
            Err(fault) => refused += usize::from(fault.line > 0),
        }
        schema.inputs[0].ty.readings(&String::from_utf8_lossy(&bytes));
        wire::decode(&bytes);
    }
    assert!(refused > 3000, "{refused}");
}
