//! Turns facts into the keys of each `[[input]]`.

use std::collections::BTreeSet;

use super::bounds::{Bounds, is_finite};
use super::facts::{Fact, Relation, Sign};
use super::formula::{Aspect, Formula, Place, Quantity, Span};
use super::names::Names;
use super::tables::{Declaration, Keys, bound_of, inline, list, quoted, tall_list};
use super::values::{alphabet, completed};
use crate::inputs::{Base, Type, Value};
use crate::load::statement::problem::{Problem, Slot};

const INT: Span = [i32::MIN as i128, i32::MAX as i128];
const LONG: Span = [i64::MIN as i128, i64::MAX as i128];
/// The most calls on a class, if the statement doesn't say.
const USUAL_CALLS: i128 = 100;

pub(super) struct Drafter<'a> {
    pub names: &'a Names<'a>,
    pub facts: &'a [Fact],
    pub bounds: Bounds,
    /// For each slot, how many columns its rows have. It is 0 where no rule tells them apart.
    widths: Vec<usize>,
}

fn places(fact: &Fact) -> Vec<Place> {
    match fact {
        Fact::Relation(own) => {
            own.left.quantities().chain(own.right.quantities()).map(|own| own.place).collect()
        }
        Fact::Letters(place, _)
        | Fact::OneOf(place, _)
        | Fact::Pattern(place, _)
        | Fact::Distinct(place)
        | Fact::Sorted(place) => vec![*place],
        Fact::Graph(slot, _) => vec![Place { slot: *slot, column: Some(1) }],
        _ => Vec::new(),
    }
}

/// How many columns the slot's rows have in all examples, if they agree.
pub(super) fn width(slot: usize, slots: &[Slot]) -> Option<usize> {
    let level = slots[slot].ty.depth.checked_sub(1).filter(|level| *level < 2)?;
    let [least, most] = Place::whole(slot).length(level).seen(slots)?;
    (least == most && (1..=10).contains(&least)).then_some(least as usize)
}

impl<'a> Drafter<'a> {
    /// Returns `None` if a fact names a column that doesn't exist. If `fills`, the examples supply
    /// the bounds that no fact states.
    pub(super) fn new(names: &'a Names, facts: &'a [Fact], fills: bool) -> Option<Self> {
        let mut widths = vec![0; names.slots.len()];
        for Place { slot, column } in
            facts.iter().flat_map(places).filter(|place| place.column.is_some())
        {
            widths[slot] = width(slot, names.slots).filter(|width| column < Some(*width))?;
        }
        let mut own = Self { names, facts, bounds: Bounds::default(), widths };
        let mut relations: Vec<Relation> = facts
            .iter()
            .filter_map(
                |fact| if let Fact::Relation(own) = fact { Some(own.clone()) } else { None },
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
                own.columns(slot).map(|place| Quantity { place, aspect }).collect();
            wanted.extend(columns.iter().copied().chain([whole.value()]));
            // What holds for every cell holds for each column.
            let for_columns = |relation: Relation| match relation
                .left
                .quantities()
                .chain(relation.right.quantities())
                .any(|own| own == of_each)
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
        own.bounds = Bounds::of(relations, names.slots, if fills { &wanted } else { &[] });
        Some(own)
    }

    fn columns(&self, slot: usize) -> impl Iterator<Item = Place> + use<> {
        (0..self.widths[slot]).map(move |column| Place { slot, column: Some(column) })
    }

    /// Whether a length or a number of the slot has no upper bound.
    pub(super) fn lacks_a_bound(&self, slot: usize) -> bool {
        let (whole, ty) = (Place::whole(slot), self.names.slots[slot].ty);
        let is_listed = self.facts.iter().any(|fact| matches!(fact, Fact::OneOf(place, _) | Fact::Pattern(place, _) if place.slot == slot));
        let mut needed: Vec<Quantity> = (0..if self.widths[slot] > 0 {
            ty.depth - 1
        } else if is_listed {
            ty.depth
        } else {
            ty.dimensions()
        })
            .map(|level| whole.length(level))
            .collect();
        if (ty.base.is_integer() || ty.base.has_nodes()) && !is_listed {
            needed.extend(
                self.columns(slot)
                    .chain((self.widths[slot] == 0).then_some(whole))
                    .map(Place::value),
            );
        }
        needed.into_iter().any(|quantity| !self.bounds.is_stated(quantity, 1))
    }

    /// Returns `None` if some fact can't be expressed in a declaration.
    pub(super) fn declaration(&self, problem: &'a Problem) -> Option<Declaration<'a>> {
        let mut slots: Vec<Keys> =
            (0..problem.slots.len()).map(|slot| self.slot_keys(slot)).collect::<Option<_>>()?;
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
            .filter(|own| !self.is_kept_by_graph(own))
            .map(|own| self.rule(own))
            .chain(stated)
            .collect::<Option<_>>()?;
        for (slot, keys) in slots.iter_mut().enumerate() {
            let own: BTreeSet<String> =
                rules.iter().filter(|(at, _)| *at == slot).map(|(_, rule)| quoted(rule)).collect();
            keys.extend((!own.is_empty()).then(|| ("assume", list(own))));
        }
        let most_calls = self
            .facts
            .iter()
            .filter_map(|fact| if let Fact::MostCalls(most) = fact { Some(*most) } else { None })
            .min();
        let calls = Some(list(["1".into(), bound_of(most_calls.unwrap_or(USUAL_CALLS))]));
        Some(Declaration { slots, calls, ..Declaration::of_types(problem) })
    }

    /// The keys of the slot's `graph`. Of several facts, the one with the most specific kind wins.
    fn graph(&self, slot: usize) -> Option<&str> {
        let own = self.facts.iter().filter_map(|fact| {
            if let Fact::Graph(at, keys) = fact { (*at == slot).then_some(&**keys) } else { None }
        });
        let strength = |keys: &&str| {
            ["simple", "dag", "connected", "tree"].iter().position(|kind| keys.contains(kind))
        };
        own.max_by_key(strength)
    }

    fn is_kept_by_graph(&self, Relation { left, sign, right, .. }: &Relation) -> bool {
        let is_end = |side: &Formula| matches!(side, Formula::Of(Quantity { place: Place { slot, column: Some(0 | 1) }, .. }) if self.graph(*slot).is_some());
        *sign == Sign::Unequal && is_end(left) && is_end(right)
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

    fn slot_keys(&self, slot: usize) -> Option<Keys> {
        let (whole, ty) = (Place::whole(slot), self.type_of(slot));
        let mut keys = vec![("type", quoted(&ty.to_string()))];
        let values = if self.widths[slot] == 0 { self.value_keys(whole, ty)? } else { Vec::new() };
        let tells_length = ty.base == Base::String
            && (self.widths[slot] > 0 || values.iter().any(|(key, _)| *key == "one_of"));
        let size = |level: usize| match self.widths[slot] {
            width @ 1.. if level + 1 == ty.depth => Some(width.to_string()),
            _ => self.size(whole.length(level)),
        };
        let sizes: Vec<String> =
            (0..ty.dimensions() - usize::from(tells_length)).map(size).collect::<Option<_>>()?;
        let has_free_rows = sizes.iter().skip(1).any(|size| size.starts_with('['));
        keys.extend((!sizes.is_empty()).then(|| ("size", list(sizes))));
        keys.extend(
            (has_free_rows && self.facts.contains(&Fact::Rectangular(slot)))
                .then(|| ("rectangular", "true".into())),
        );
        keys.extend(values);
        let mut columns = Vec::new();
        for place in self.columns(slot) {
            let mut own = self.value_keys(place, ty)?;
            if ty.base == Base::String && own.iter().all(|(key, _)| *key != "one_of") {
                own.insert(0, ("size", list([self.size(place.length(0))?])));
            }
            if let Some(graph) = self.graph(slot).filter(|_| place.column == Some(0)) {
                let nodes = self.nodes(slot, ty)?;
                keys.push(("graph", format!("{{ nodes = {nodes}, {graph} }}")));
            }
            let is_an_end = self.graph(slot).is_some() && place.column < Some(2);
            own.retain(|_| !is_an_end);
            own.extend(self.order_keys(place));
            columns.push(inline(&self.column_name(place), &own));
        }
        keys.extend((!columns.is_empty()).then(|| ("columns", tall_list(columns))));
        keys.extend(self.order_keys(whole).filter(|_| self.graph(slot).is_none()));
        Some(keys)
    }

    /// The range of a graph's nodes. It runs from the first end's minimum to the second end's
    /// maximum, since a rule such as `u < v` narrows the other two bounds.
    fn nodes(&self, slot: usize, ty: Type) -> Option<String> {
        let limit = if ty.base == Base::Long { LONG } else { INT };
        let end = |end: usize| {
            let quantity = Place { slot, column: Some(end) }.value();
            self.bound(&self.bounds.end(quantity, end, limit), quantity, end)
        };
        Some(list([end(0)?, end(1)?]))
    }

    fn order_keys(&self, place: Place) -> impl Iterator<Item = (&'static str, String)> {
        let keys = [("distinct", Fact::Distinct(place)), ("sorted", Fact::Sorted(place))];
        keys.into_iter()
            .filter(|(_, fact)| self.facts.contains(fact))
            .map(|(key, _)| (key, "true".into()))
    }

    fn size(&self, quantity: Quantity) -> Option<String> {
        if let Some(exact) = self.bounds.exact.get(&quantity) {
            return self.bound(exact, quantity, 0);
        }
        let [least, most] = [0, 1]
            .map(|end| self.bound(&self.bounds.end(quantity, end, [0, INT[1]]), quantity, end));
        if least == most { least } else { Some(list([least?, most?])) }
    }

    fn value_keys(&self, place: Place, ty: Type) -> Option<Keys> {
        let is_here = |own: &Place| *own == place || *own == Place::whole(place.slot);
        let (mut letters, mut pattern): (Option<BTreeSet<char>>, _) = (None, None);
        for fact in self.facts {
            match fact {
                Fact::OneOf(own, values) if is_here(own) => {
                    return Some(vec![("one_of", values.clone())]);
                }
                Fact::Letters(own, more) if is_here(own) => {
                    letters = Some(letters.map_or_else(|| more.clone(), |known| &known & more))
                }
                Fact::Pattern(own, text) if is_here(own) => {
                    pattern = pattern.or(Some(("pattern", quoted(text))))
                }
                _ => {}
            }
        }
        let samples = || place.samples(self.names.slots).into_iter().flat_map(Value::leaves);
        let quantity = place.value();
        Some(match ty.base {
            Base::Bool => Vec::new(),
            Base::String | Base::Char => {
                let seen = || {
                    completed(
                        samples()
                            .flat_map(|text| text.words().chars().collect::<Vec<_>>())
                            .collect(),
                    )
                };
                let letters = letters
                    .or_else(|| pattern.is_none().then(seen))
                    .filter(|letters| !letters.is_empty());
                letters
                    .map(|letters| ("alphabet", quoted(&alphabet(&letters))))
                    .into_iter()
                    .chain(pattern)
                    .collect()
            }
            Base::Float => {
                let [least, most] = self.bounds.reals.get(&quantity).copied().unwrap_or_default();
                let seen = |pick: fn(f64, f64) -> f64| {
                    samples().filter_map(Value::as_float).reduce(pick).unwrap_or(0.0)
                };
                vec![(
                    "range",
                    list(
                        [
                            least.unwrap_or_else(|| seen(f64::min)),
                            most.unwrap_or_else(|| seen(f64::max)),
                        ]
                        .map(|end| format!("{end:?}")),
                    ),
                )]
            }
            base => {
                let end = |end: usize| {
                    self.bound(
                        &self.bounds.end(
                            quantity,
                            end,
                            if base == Base::Long { LONG } else { INT },
                        ),
                        quantity,
                        end,
                    )
                };
                vec![("range", list([end(0)?, end(1)?]))]
            }
        })
    }
}
