//! Turns facts into the keys of each `[[input]]`.

use std::collections::BTreeSet;

use super::bounds::{Bounds, is_finite};
use super::facts::{Fact, Relation, Sign};
use super::formula::{Aspect, Formula, Place, Quantity, Span, bound_of};
use super::names::Names;
use super::tables::Declaration;
use super::values::{alphabet, completed};
use crate::inputs::{
    Base, GraphKind, GraphTable, InputTable, Type, Value, WrittenBound, WrittenExtent,
};
use crate::load::statement::problem::{Problem, Slot};

const INT: Span = [i32::MIN as i128, i32::MAX as i128];
const LONG: Span = [i64::MIN as i128, i64::MAX as i128];
/// The most calls on a class, if the statement doesn't say.
const USUAL_CALLS: i128 = 100;

/// Works out the bounds that a set of facts gives, and writes the `[[input]]` tables for them.
pub(super) struct TableWriter<'a> {
    pub names: &'a Names<'a>,
    pub facts: &'a [Fact],
    pub bounds: Bounds,
    /// For each slot, how many columns its rows have. It is 0 where no rule tells them apart.
    widths: Vec<usize>,
}

fn places(fact: &Fact) -> Vec<Place> {
    match fact {
        Fact::Relation(relation) => relation
            .left
            .quantities()
            .chain(relation.right.quantities())
            .map(|quantity| quantity.place)
            .collect(),
        Fact::Letters(place, _)
        | Fact::OneOf(place, _)
        | Fact::Pattern(place, _)
        | Fact::Distinct(place)
        | Fact::Sorted(place, _) => vec![*place],
        Fact::Graph { slot, .. } => vec![Place { slot: *slot, column: Some(1) }],
        _ => Vec::new(),
    }
}

/// How many columns the slot's rows have in all examples, if they agree.
pub(super) fn width(slot: usize, slots: &[Slot]) -> Option<usize> {
    let level = slots[slot].ty.depth.checked_sub(1).filter(|level| *level < 2)?;
    let [least, most] = Place::whole(slot).length(level).seen(slots)?;
    (least == most && (1..=10).contains(&least)).then_some(least as usize)
}

/// Whether the rows of some example, as edges, have a loop or an edge twice.
pub(super) fn has_repeated_edges(slot: &Slot) -> bool {
    slot.values.iter().map(Value::items).any(|edges| {
        let ends = edges.iter().map(|edge| edge.items().iter().take(2).filter_map(Value::as_int));
        let ends = ends.map(BTreeSet::from_iter).filter(|set| set.len() == 2);
        BTreeSet::from_iter(ends).len() < edges.len()
    })
}

impl<'a> TableWriter<'a> {
    /// Returns `None` if a fact names a column that doesn't exist. If `fills`, the examples supply
    /// the bounds that no fact states.
    pub(super) fn new(names: &'a Names, facts: &'a [Fact], fills: bool) -> Option<Self> {
        let mut widths = vec![0; names.slots.len()];
        for Place { slot, column } in
            facts.iter().flat_map(places).filter(|place| place.column.is_some())
        {
            widths[slot] = width(slot, names.slots).filter(|width| column < Some(*width))?;
        }
        let mut made = Self { names, facts, bounds: Bounds::default(), widths };
        let mut relations: Vec<Relation> = facts
            .iter()
            .filter_map(
                |fact| if let Fact::Relation(made) = fact { Some(made.clone()) } else { None },
            )
            .collect();
        let mut wanted = Vec::new();
        for (slot, Slot { ty, .. }) in names.slots.iter().enumerate() {
            let whole = Place::whole(slot);
            wanted.extend((0..ty.dimensions()).map(|level| whole.length(level)));
            let (of_each, aspect) = match ty.base {
                Base::String => (whole.length(ty.depth), Aspect::Length(0)),
                _ => (whole.value(), Aspect::Value),
            };
            let columns: Vec<Quantity> =
                made.columns(slot).map(|place| Quantity { place, aspect }).collect();
            wanted.extend(columns.iter().copied().chain([whole.value()]));
            // What holds for every cell holds for each column.
            let for_columns = |relation: Relation| match relation
                .left
                .quantities()
                .chain(relation.right.quantities())
                .any(|quantity| quantity == of_each)
                && !columns.is_empty()
            {
                true => columns
                    .iter()
                    .map(|&column| Relation {
                        left: relation.left.replacing(of_each, &column.into()),
                        right: relation.right.replacing(of_each, &column.into()),
                        ..relation
                    })
                    .collect(),
                false => vec![relation],
            };
            relations = relations.into_iter().flat_map(for_columns).collect();
        }
        made.bounds = Bounds::of(relations, names.slots, if fills { &wanted } else { &[] });
        Some(made)
    }

    fn columns(&self, slot: usize) -> impl Iterator<Item = Place> + use<> {
        (0..self.widths[slot]).map(move |column| Place { slot, column: Some(column) })
    }

    /// Describes each limit that no fact gives, and that the declaration has all the same.
    pub(super) fn unstated_bounds(&self, problem: &Problem) -> Vec<String> {
        let mut all = Vec::new();
        for (slot, Slot { name, ty, .. }) in self.names.slots.iter().enumerate() {
            let (whole, width) = (Place::whole(slot), self.widths[slot]);
            let is_listed = self.is_listed(slot);
            let has_letters = self
                .facts
                .iter()
                .any(|fact| matches!(fact, Fact::Letters(place, _) if place.slot == slot));
            let levels = match width {
                0 if is_listed => ty.depth,
                0 => ty.dimensions(),
                _ => ty.depth - 1,
            };
            let is_open = |level: usize| !self.bounds.is_stated(whole.length(level), 1);
            if (0..levels).any(is_open) || self.lacks_bound(slot, 1) {
                all.push(format!("{name} is no larger than in the examples"));
            } else if self.lacks_bound(slot, 0) {
                all.push(format!("{name} goes no lower than 1, or than in the examples"));
            }
            if matches!(ty.base, Base::String | Base::Char) && !is_listed && !has_letters {
                all.push(format!("{name} has only such letters as in the examples"));
            }
        }
        if !problem.methods.is_empty() && self.most_calls().is_none() {
            all.push(format!("there are at most {USUAL_CALLS} calls"));
        }
        all
    }

    /// Whether a list of values or a pattern says what the slot holds.
    fn is_listed(&self, slot: usize) -> bool {
        self.facts.iter().any(|fact| match fact {
            Fact::OneOf(place, _) | Fact::Pattern(place, _) => place.slot == slot,
            Fact::Huge(at, _) => *at == slot,
            _ => false,
        })
    }

    /// Whether no fact bounds this end of the slot's numbers: 0 is the lower and 1 the upper.
    pub(super) fn lacks_bound(&self, slot: usize, end: usize) -> bool {
        let whole = Place::whole(slot);
        let mut places = self.columns(slot).chain((self.widths[slot] == 0).then_some(whole));
        match self.names.slots[slot].ty.base {
            _ if self.is_listed(slot) => false,
            Base::Float => {
                self.bounds.reals.get(&whole.value()).is_none_or(|pair| pair[end].is_none())
            }
            base => {
                (base.is_integer() || base.has_nodes())
                    && places.any(|place| !self.bounds.is_stated(place.value(), end))
            }
        }
    }

    fn most_calls(&self) -> Option<i128> {
        let most = |fact: &Fact| if let Fact::MostCalls(most) = fact { Some(*most) } else { None };
        self.facts.iter().filter_map(most).min()
    }

    /// Returns `None` if some fact can't be expressed in a declaration.
    pub(super) fn declaration<'p>(&self, problem: &'p Problem) -> Option<Declaration<'p>> {
        let mut slots: Vec<InputTable> =
            (0..problem.slots.len()).map(|slot| self.table(slot)).collect::<Option<_>>()?;
        let stated = self.facts.iter().filter_map(|fact| {
            if let Fact::Assume(slot, rule) = fact {
                Some(Some((*slot, rule.clone())))
            } else {
                None
            }
        });
        let rules: Vec<(usize, String)> = self
            .bounds
            .others
            .iter()
            .filter(|relation| !self.is_kept_by_graph(relation))
            .map(|relation| self.rule(relation))
            .chain(stated)
            .collect::<Option<_>>()?;
        for (slot, rule) in BTreeSet::from_iter(rules) {
            slots[slot].assume.push(rule);
        }
        let calls = Some(WrittenExtent::Pair(
            [1, self.most_calls().unwrap_or(USUAL_CALLS)].map(bound_of).into(),
        ));
        Some(Declaration { slots, calls, ..Declaration::of_types(problem) })
    }

    /// The kind of the slot's graph, and whether it is directed. Of several, the most specific wins.
    fn graph(&self, wanted: usize) -> Option<(GraphKind, bool)> {
        let own = self.facts.iter().filter_map(|fact| match *fact {
            Fact::Graph { slot, kind, is_directed } if slot == wanted => Some((kind, is_directed)),
            _ => None,
        });
        own.min_by_key(|(kind, is_directed)| (*kind, !is_directed))
    }

    /// Whether an example has a loop or a repeated edge, and no fact forbids that.
    fn allows_repeated_edges(&self, slot: usize) -> bool {
        let is_simple = |fact: &Fact| matches!(fact, Fact::Graph { slot: at, kind: GraphKind::Simple, .. } if *at == slot);
        has_repeated_edges(&self.names.slots[slot]) && !self.facts.iter().any(is_simple)
    }

    fn is_kept_by_graph(&self, Relation { left, sign, right, .. }: &Relation) -> bool {
        let is_end = |side: &Formula| matches!(side, Formula::Of(Quantity { place: Place { slot, column: Some(0 | 1) }, .. }) if self.graph(*slot).is_some());
        let allows_loops = left.last_slot().is_some_and(|slot| self.allows_repeated_edges(slot));
        *sign == Sign::Unequal && is_end(left) && is_end(right) && !allows_loops
    }

    fn type_of(&self, slot: usize) -> Type {
        let Slot { ty, is_fixed, .. } = self.names.slots[slot];
        let mut spans = self
            .columns(slot)
            .chain([Place::whole(slot)])
            .flat_map(|place| self.bounds.span(place.value()));
        let is_wide = spans.any(|end| is_finite(end) && !(INT[0]..=INT[1]).contains(&end));
        if ty.base == Base::Int && !is_fixed && is_wide {
            Type { base: Base::Long, ..ty }
        } else {
            ty
        }
    }

    fn table(&self, slot: usize) -> Option<InputTable> {
        let (whole, ty, width) = (Place::whole(slot), self.type_of(slot), self.widths[slot]);
        let range = self.facts.iter().find_map(|fact| match fact {
            Fact::Huge(at, ends) if *at == slot => {
                Some(ends.clone().map(WrittenBound::Expression).into())
            }
            _ => None,
        });
        if range.is_some() && ty.depth == 0 {
            let (name, ty) =
                (self.names.slots[slot].name.clone(), Some(Type { base: Base::BigInt, depth: 0 }));
            return Some(InputTable { name, ty, range, ..InputTable::default() });
        }
        let mut table = if width == 0 { self.values(whole, ty)? } else { InputTable::default() };
        (table.name, table.ty) = (self.names.slots[slot].name.clone(), Some(ty));
        let tells_length = ty.base == Base::String && (width > 0 || table.one_of.is_some());
        let size = |level: usize| match width > 0 && level + 1 == ty.depth {
            true => Some(WrittenExtent::One(bound_of(width as i128))),
            false => self.size(whole.length(level)),
        };
        let sizes: Vec<WrittenExtent> =
            (0..ty.dimensions() - usize::from(tells_length)).map(size).collect::<Option<_>>()?;
        table.rectangular = self.facts.contains(&Fact::Rectangular(slot))
            && sizes.iter().skip(1).any(|size| matches!(size, WrittenExtent::Pair(_)));
        table.size = (!sizes.is_empty()).then_some(sizes);
        for place in self.columns(slot) {
            // An edge's ends take the range of the nodes, unless one bounds the other.
            let ends = [0, 1].map(|end| self.bounds.formulas(place.value(), end)).concat();
            let is_ordered = ends.iter().any(|formula| formula.last_slot() == Some(slot));
            let is_an_end = self.graph(slot).is_some() && place.column < Some(2);
            let mut column = if is_an_end && !is_ordered {
                InputTable::default()
            } else {
                self.values(place, ty)?
            };
            if ty.base == Base::String && column.one_of.is_none() {
                column.size = Some(vec![self.size(place.length(0))?]);
            }
            column.name = self.column_name(place);
            table.columns.get_or_insert_default().push(self.with_order(place, column));
        }
        let Some((kind, is_directed)) = self.graph(slot) else {
            return Some(self.with_order(whole, table));
        };
        // A rule such as `u < v` narrows the first end's maximum and the second end's minimum.
        let nodes = self.ends([0, 1].map(|end| Place { slot, column: Some(end) }.value()), ty)?;
        let multi = (self.allows_repeated_edges(slot) && kind != GraphKind::Tree).then_some(true);
        let graph = GraphTable { nodes, kind, directed: is_directed.then_some(true), multi };
        Some(InputTable { graph: Some(graph), ..table })
    }

    fn with_order(&self, place: Place, table: InputTable) -> InputTable {
        let sorted = self.facts.iter().find_map(|fact| match fact {
            Fact::Sorted(other, order) if *other == place => Some(*order),
            _ => None,
        });
        let distinct = self.facts.contains(&Fact::Distinct(place));
        InputTable { distinct, sorted: sorted.unwrap_or_default(), ..table }
    }

    /// The minimum of the first quantity and the maximum of the second, in an input of this type.
    fn ends(&self, quantities: [Quantity; 2], ty: Type) -> Option<Vec<WrittenBound>> {
        self.ends_within(quantities, if ty.base == Base::Long { LONG } else { INT })
    }

    fn ends_within(&self, quantities: [Quantity; 2], limit: Span) -> Option<Vec<WrittenBound>> {
        let bound =
            |(end, quantity)| self.bound(&self.bounds.end(quantity, end, limit), quantity, end);
        quantities.into_iter().enumerate().map(bound).collect()
    }

    fn size(&self, quantity: Quantity) -> Option<WrittenExtent> {
        if let Some(exact) = self.bounds.exact.get(&quantity) {
            return self.bound(exact, quantity, 0).map(WrittenExtent::One);
        }
        let mut ends = self.ends_within([quantity; 2], [0, INT[1]])?;
        Some(if ends[0] == ends[1] {
            WrittenExtent::One(ends.remove(0))
        } else {
            WrittenExtent::Pair(ends)
        })
    }

    /// A table with only the keys that say which values the place allows.
    fn values(&self, place: Place, ty: Type) -> Option<InputTable> {
        let is_here = |other: &Place| *other == place || *other == Place::whole(place.slot);
        let (mut table, mut letters) = (InputTable::default(), None::<BTreeSet<char>>);
        for fact in self.facts {
            match fact {
                Fact::OneOf(place, values) if is_here(place) => {
                    return Some(InputTable { one_of: Some(values.clone()), ..Default::default() });
                }
                Fact::Letters(place, more) if is_here(place) => {
                    letters = Some(letters.map_or_else(|| more.clone(), |known| &known & more))
                }
                Fact::Pattern(place, text) if is_here(place) => {
                    table.pattern.get_or_insert_with(|| text.clone());
                }
                _ => {}
            }
        }
        let samples = || place.samples(self.names.slots).into_iter().flat_map(Value::leaves);
        match ty.base {
            Base::Bool => {}
            Base::String | Base::Char => {
                // Rules that leave no letter contradict each other.
                if letters.as_ref().is_some_and(BTreeSet::is_empty) {
                    return None;
                }
                let seen =
                    || completed(samples().map(Value::words).collect::<String>().chars().collect());
                let letters = letters.or_else(|| table.pattern.is_none().then(seen));
                table.alphabet = letters.filter(|set| !set.is_empty()).as_ref().map(alphabet);
            }
            Base::Float => {
                let stated = self.bounds.reals.get(&place.value()).copied().unwrap_or_default();
                let end = |(stated, pick): (Option<f64>, fn(f64, f64) -> f64)| {
                    let seen = || samples().filter_map(Value::as_float).reduce(pick);
                    WrittenBound::Float(stated.or_else(seen).unwrap_or(0.0))
                };
                table.range = Some(vec![end((stated[0], f64::min)), end((stated[1], f64::max))]);
            }
            _ => table.range = Some(self.ends([place.value(); 2], ty)?),
        }
        Some(table)
    }
}
