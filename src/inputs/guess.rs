//! Guesses at constraints that a declaration leaves out. If the validator rejects most generated
//! inputs, a search tries such guesses, and keeps those under which more inputs are accepted.

use fastrand::Rng;

use super::declare::{GraphKind, GraphTable, WrittenBound, WrittenExtent};
use super::random::one_of;
use super::{Base, InputTable, Odds, Schema, Type};

const GUESS: Odds = Odds(3, 5);

fn written(text: impl Into<String>) -> WrittenBound {
    WrittenBound::Expression(text.into())
}

impl Schema {
    /// Returns the declaration with a few usual rules added at random, or `None` if they contradict
    /// it. A guess may replace a declared range, so inputs made from it must be checked against the
    /// original.
    pub(crate) fn with_random_rules(&self, rng: &mut Rng) -> Option<Self> {
        let (mut tables, assume) = self.source.clone();
        for index in 0..tables.len() {
            let (earlier, [table, ..]) = tables.split_at_mut(index) else { return None };
            let ty = table.ty?;
            if ty.depth == 0 || table.has_rows() {
                continue;
            }
            if GUESS.hit(rng) {
                guess_sizes(table, ty, earlier, rng);
            }
            if GUESS.hit(rng) && ty.base.is_integer() {
                guess_range(table, earlier, rng);
            }
            if GUESS.hit(rng) {
                guess_order(table, ty, earlier, rng);
            }
        }
        Self::declare(tables, assume).ok()
    }
}

/// Expressions for the numbers and lengths that later inputs may depend on.
fn counts(earlier: &[InputTable]) -> Vec<String> {
    let count = |InputTable { name, ty, .. }: &InputTable| match ty
        .filter(|ty| ty.base != Base::BinaryTree)?
    {
        Type { base, depth: 0 } if base.is_integer() => Some(name.clone()),
        ty if ty.dimensions() > 1 && ty.base != Base::String => {
            Some(format!("min(len({name}), len({name}[0]))"))
        }
        ty => (ty.dimensions() > 0).then(|| format!("len({name})")),
    };
    earlier.iter().filter_map(count).collect()
}

/// Guesses that a list is as long as an earlier input says, or is a triangle, a square or a rectangle.
fn guess_sizes(table: &mut InputTable, ty: Type, earlier: &[InputTable], rng: &mut Rng) {
    let Some(sizes) = &mut table.size else { return table.rectangular = ty.dimensions() > 1 };
    let is_free = |level: usize| matches!(sizes.get(level), Some(WrittenExtent::Pair(_)));
    let (count, square) = (rng.choice(counts(earlier)), format!("len({})", table.name));
    match count.filter(|_| is_free(0) && (!is_free(1) || rng.bool())) {
        Some(count) => {
            sizes[0] = WrittenExtent::One(written(count + one_of(rng, &["", "", " - 1"])))
        }
        None if !is_free(1) => {}
        None => match one_of(rng, &[None, Some("index + 1"), Some(&square)]) {
            Some(size) => sizes[1] = WrittenExtent::One(written(size)),
            None => table.rectangular = true,
        },
    }
}

/// Guesses that the numbers are positions in an earlier input, or in this one as in a permutation.
fn guess_range(table: &mut InputTable, earlier: &[InputTable], rng: &mut Rng) {
    let counts = counts(earlier);
    let smallest = (counts.len() > 1).then(|| format!("min({})", counts.join(", ")));
    let choices: Vec<String> =
        counts.into_iter().chain(smallest).chain([format!("len({})", table.name)]).collect();
    let count = &choices[rng.usize(..choices.len())];
    let first = match table.range.as_deref() {
        Some([WrittenBound::Int(1), _]) => 1,
        _ => rng.i64(0..=1),
    };
    table.range = Some(vec![WrittenBound::Int(first), written(format!("{count} - {}", 1 - first))]);
}

/// Guesses that the items are distinct or sorted, or that each row ascends or is an edge of a graph.
fn guess_order(table: &mut InputTable, ty: Type, earlier: &[InputTable], rng: &mut Rng) {
    let width = match table.size.as_deref() {
        Some([_, WrittenExtent::One(WrittenBound::Int(width @ 2..=8))]) if ty.base.is_integer() => {
            *width
        }
        _ => {
            let (distinct, sorted) =
                one_of(rng, &[(true, false), (true, false), (false, true), (true, true)]);
            table.distinct |= distinct;
            if !table.sorted.is_set() {
                table.sorted = super::Sorted::Ascending(sorted);
            }
            return;
        }
    };
    let (Some([least, most]), is_graph) = (table.range.as_deref(), rng.bool()) else { return };
    if let Some(count) = rng.choice(counts(earlier)).filter(|_| is_graph) {
        let first = if matches!(least, WrittenBound::Int(0)) { 0 } else { 1 };
        let nodes = vec![WrittenBound::Int(first), written(format!("{count} - {}", 1 - first))];
        let kind = one_of(rng, &[GraphKind::Tree, GraphKind::Connected, GraphKind::Dag]);
        return table.graph = Some(GraphTable { nodes, kind, directed: None, multi: None });
    }
    let step = rng.i64(0..=1);
    let last = match most {
        WrittenBound::Int(number) => number.to_string(),
        WrittenBound::Float(number) => number.to_string(),
        WrittenBound::Expression(text) => text.clone(),
    };
    let column = |at: i64| {
        let floor =
            if at == 0 { least.clone() } else { written(format!("column_{} + {step}", at - 1)) };
        let ceiling = written(format!("{last} - {}", step * (width - 1 - at)));
        InputTable {
            name: format!("column_{at}"),
            range: Some(vec![floor, ceiling]),
            ..InputTable::default()
        }
    };
    table.columns = Some((0..width).map(column).collect());
}
