//! `distinct` and `sorted`, for the items of a list or for one of their columns.

use std::collections::HashSet;

use super::{Checked, Shape, Violation};
use crate::inputs::expression::{Occurrences, Scope};
use crate::inputs::random::Maker;
use crate::inputs::{Base, Sorted, Value, order};

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Order {
    /// The column's index and its name in messages, or `None` if whole items are compared.
    pub column: Option<(usize, String)>,
    pub distinct: bool,
    pub sorted: Sorted,
}

impl Order {
    fn key<'a>(&self, item: &'a Value) -> &'a Value {
        self.column.as_ref().and_then(|(column, _)| item.items().get(*column)).unwrap_or(item)
    }

    fn key_mut<'a>(&self, item: &'a mut Value) -> &'a mut Value {
        match (&self.column, item) {
            (Some((column, _)), Value::List(fields)) => &mut fields[*column],
            (_, item) => item,
        }
    }

    pub(in crate::inputs) fn check(&self, items: &[Value]) -> Checked {
        let of = self.column.as_ref().map_or(String::new(), |(_, name)| format!(" by {name}"));
        let complain = |complaint: String| Err(Violation::new(complaint));
        let mut keys: Vec<&Value> = items.iter().map(|item| self.key(item)).collect();
        let neighbours = keys.iter().zip(keys.iter().cycle().skip(1));
        let mut falls = neighbours.clone().enumerate().filter(|(_, (a, b))| a > b);
        let (how, fault) = match self.sorted {
            Sorted::Ascending(is_wanted) => {
                ("", falls.find(|(at, _)| is_wanted && at + 1 < keys.len()).map(|entry| entry.1))
            }
            Sorted::Descending => (
                " in descending order",
                neighbours.take(keys.len().saturating_sub(1)).find(|(a, b)| a < b),
            ),
            // Going once round the list, it falls only where it was rotated.
            Sorted::Rotated => (" and then rotated", falls.nth(1).map(|entry| entry.1)),
        };
        if let Some((first, second)) = fault {
            let [first, second] = [first.brief(), second.brief()];
            return complain(format!("must be sorted{of}{how}, but {first} comes before {second}"));
        }
        if !self.distinct {
            return Ok(());
        }
        keys.sort_unstable_by(|a, b| order(a, b));
        match keys.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => {
                complain(format!("must be distinct{of}, but holds {} twice", pair[0].brief()))
            }
            None => Ok(()),
        }
    }

    /// Makes scalars distinct by pushing them apart, and keeps their order among each other. So a
    /// permutation that has lost an item stays one. Items for which there is no value left are dropped.
    pub(in crate::inputs) fn spread(
        &self,
        item: &Shape,
        items: &mut Vec<Value>,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        let (occurrences, Some(first)) = (Occurrences::default(), items.first().cloned()) else {
            return Some(());
        };
        let item_scope = scope.item(&[], items.len(), &occurrences);
        let column = self.column.as_ref().map_or(0, |(column, _)| *column);
        let row_scope = item_scope.after(first.items().get(..column)?);
        let (shape, scope) = match item.row(&first).filter(|_| self.column.is_some()) {
            Some(row) => (&row.fields[column].shape, &row_scope),
            None => (item, &item_scope),
        };
        let Shape::Scalar(scalar) = shape else { return Some(()) };
        if !self.distinct
            || scalar.base == Base::Float
            || scalar.varies_after(item_scope.depth() - 1)
        {
            return Some(());
        }
        let domain = scalar.domain(scope)?;
        let [least, most] =
            [0, 1].map(|side| i128::from(domain.bounds[side].as_int().unwrap_or(0)));
        if items.len() as i128 > most - least + 1 && scalar.can_generate_all() {
            items.truncate((most - least + 1) as usize);
        }
        let shuffles_ties = !maker.is_shrinking && maker.rng.bool();
        let mut rank_of = |(index, item): (usize, &Value)| {
            let rank = i128::from(domain.rank(self.key(item)).as_int().unwrap_or(0));
            (rank, if shuffles_ties { maker.rng.u32(..) } else { 0 }, index)
        };
        let mut ranks: Vec<_> = items.iter().enumerate().map(&mut rank_of).collect();
        ranks.sort_unstable();
        let is_allowed = |item: &Value| scalar.allows(self.key(item), scope);
        if ranks.is_sorted_by(|a, b| a.0 < b.0) && items.iter().all(is_allowed) {
            return Some(());
        }
        ranks.truncate((most - least + 1).min(items.len() as i128) as usize);
        let mut floor = least;
        for (left, (rank, _, index)) in (0..ranks.len() as i128).rev().zip(ranks) {
            let rank = rank.clamp(floor, most - left);
            *self.key_mut(&mut items[index]) = domain.value(Value::Int(rank as i64));
            floor = rank + 1;
        }
        Some(())
    }

    /// Replaces the items that are still repeated, or else drops them, and sorts.
    pub(in crate::inputs) fn restore(
        &self,
        item: &Shape,
        items: &mut Vec<Value>,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        if self.distinct {
            let (len, occurrences, mut seen) =
                (items.len(), Occurrences::default(), HashSet::new());
            let mut tries = if maker.is_shrinking { 0 } else { 100 };
            let (budget, extra_length) = (maker.budget_left, maker.plan.extra_length);
            maker.with_uniform_values(|maker| {
                for old in std::mem::take(items) {
                    let scope = scope.item(items, len, &occurrences);
                    let cells = old.cells() as i64;
                    let fresh = |attempt: usize| {
                        // The new item replaces one that the budget has paid for, so it is free and
                        // about as large.
                        maker.budget_left = maker.plan.budget;
                        maker.plan.extra_length = extra_length.min(cells - 1 + attempt as i64 / 4);
                        let mut new = item.generate(&scope, maker)?;
                        item.repair(&mut new, &scope, maker).map(|()| new)
                    };
                    let others = (0..tries).filter_map(fresh);
                    let kept = [old]
                        .into_iter()
                        .chain(others)
                        .find(|new| seen.insert(self.key(new).clone()));
                    drop(scope);
                    // Once the values have run out, more tries would only take long.
                    tries /= if kept.is_some() { 1 } else { 2 };
                    items.extend(kept);
                }
            });
            maker.budget_left = budget;
        }
        if self.sorted.is_set() {
            items.sort_by(|a, b| order(self.key(a), self.key(b)));
        }
        match (self.sorted, items.len()) {
            (Sorted::Descending, _) => items.reverse(),
            (Sorted::Rotated, len @ 1..) => items.rotate_left(maker.rng.usize(..len)),
            _ => {}
        }
        Some(())
    }
}
