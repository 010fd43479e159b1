//! A list of items of one shape: how it is checked and repaired, and how its items are generated in an
//! arrangement.

use super::total::{Shares, Total};
use super::{Allowed, Checked, Order, Scalar, Shape, ShapeRules, Terminator, Violation};
use crate::base::text::count;
use crate::inputs::expression::{Expression, Occurrences, Scope};
use crate::inputs::random::{Arrangement, Maker, NoInput, Palette, Proportions};
use crate::inputs::rank::offset;
use crate::inputs::{Base, ShapeId, Value, sort};

#[derive(Debug, Clone)]
pub(in crate::inputs) struct List {
    pub id: ShapeId,
    pub item: Box<Shape>,
    pub size: Extent,
    /// The greatest length that is generated, if the size is `Any`.
    pub unstated_length: i64,
    /// If set, this list is a row of a rectangle, and must be as long as the first row. The number
    /// is the frame of the rectangle's outermost list.
    pub rectangle: Option<usize>,
    /// Whether its length is never written, so that it ends with its terminator, its line or the text.
    pub is_uncounted: bool,
    pub terminator: Option<Terminator>,
    pub orders: Vec<Order>,
    /// Bounds on sums of its items' sizes, which generation must share out among them.
    pub totals: Vec<Total>,
    /// What a message calls its items.
    pub noun: &'static str,
}

/// A list's declared size.
#[derive(Debug, Clone)]
pub(in crate::inputs) enum Extent {
    Exactly(Expression),
    Between([Expression; 2]),
    Any,
}

impl List {
    /// The least and greatest length.
    pub(in crate::inputs) fn lengths(&self, scope: &Scope) -> Option<(i64, i64)> {
        if let Some(len) = self.length_of_first(scope) {
            return Some((len, len));
        }
        match &self.size {
            Extent::Exactly(size) => size.whole(scope).map(|len| (len, len)),
            Extent::Between([least, most]) => least.whole(scope).zip(most.whole(scope)),
            Extent::Any => Some((0, i64::MAX)),
        }
    }

    /// Whether plain text has its length before its items.
    pub(in crate::inputs) fn is_counted(&self) -> bool {
        !matches!(self.size, Extent::Exactly(_)) && !self.is_uncounted
    }

    /// The least and greatest length to generate. An empty list is made only if a declared size allows it.
    pub(in crate::inputs) fn usual_lengths(&self, scope: &Scope) -> Option<(i64, i64)> {
        match self.lengths(scope)? {
            (0, i64::MAX) if matches!(self.size, Extent::Any) => {
                Some((1.min(self.unstated_length), self.unstated_length))
            }
            stated => Some(stated),
        }
    }

    /// Whether the items are letters or digits, which a file may write without blanks between them.
    pub(in crate::inputs) fn has_one_letter_items(&self) -> bool {
        match &*self.item {
            Shape::Scalar(Scalar { base: Base::Char, .. }) => true,
            Shape::Scalar(Scalar { allowed: Allowed::Range([least, most]), base, .. }) => {
                base.is_integer() && least.kind.span[0] >= 0.0 && most.kind.span[1] <= 9.0
            }
            _ => false,
        }
    }

    fn length_of_first(&self, scope: &Scope) -> Option<i64> {
        (self.rectangle?..scope.depth()).find_map(|frame| {
            let first = scope.frame(frame).earlier.first()?;
            let level =
                (frame + 1..scope.depth()).try_fold(first, |list, _| list.items().first())?;
            Some(level.len()? as i64)
        })
    }

    pub(super) fn check_length(&self, len: usize, scope: &Scope) -> Checked {
        let rule = match (self.lengths(scope), self.length_of_first(scope), &self.size) {
            (Some((least, most)), ..) if (least..=most).contains(&(len as i64)) => return Ok(()),
            (_, Some(first), _) => format!("the first has {first}"),
            (Some((wanted, _)), _, Extent::Exactly(size)) if !size.is_constant() => {
                format!("{} is {wanted}", size.text)
            }
            (.., Extent::Exactly(size)) => format!("its size must be {}", size.shown(scope)),
            (.., Extent::Between([least, most])) => {
                format!("its size must be from {} to {}", least.shown(scope), most.shown(scope))
            }
            (.., Extent::Any) => return Ok(()),
        };
        Err(Violation::new(format!("has {}, but {rule}", count(len, self.noun))))
    }

    /// Visits the items in order, each in its own scope, until the visitor gives `None`.
    pub(in crate::inputs) fn each_item(
        items: &mut [Value],
        scope: &Scope,
        mut visit: impl FnMut(&mut Value, &Scope) -> Option<()>,
    ) -> Option<()> {
        let (len, occurrences) = (items.len(), Occurrences::default());
        for index in 0..len {
            let (earlier, rest) = items.split_at_mut(index);
            visit(&mut rest[0], &scope.item(earlier, len, &occurrences))?;
        }
        Some(())
    }

    /// Cuts the list, or pads it with copies of its last item.
    pub(in crate::inputs) fn resize(
        &self,
        items: &mut Vec<Value>,
        len: usize,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        items.truncate(len);
        if maker.is_shrinking || items.len() == len {
            return Some(());
        }
        maker.afford((len - items.len()) as f64)?;
        if items.is_empty() {
            items.push(self.item.generate(&scope.item(&[], len, &Occurrences::default()), maker)?);
        }
        while let Some(last) = items.last().filter(|_| items.len() < len) {
            maker.spend(last)?;
            items.push(last.clone());
        }
        Some(())
    }

    pub(in crate::inputs) fn repair_items(
        &self,
        items: &mut Vec<Value>,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        let (least, most) = self.lengths(scope).filter(|(least, most)| *most >= (*least).max(0))?;
        self.resize(items, (items.len() as i64).clamp(least.max(0), most) as usize, scope, maker)?;
        // This comes before the items are repaired, since clamping would make all that are too large equal.
        self.orders.iter().try_for_each(|order| order.spread(&self.item, items, scope, maker))?;
        let repair_each = |items: &mut [Value], maker: &mut Maker| {
            maker.depth += 1;
            let repaired = Self::each_item(items, scope, |item, scope| {
                self.item.repair(item, scope, maker)?;
                self.terminator
                    .iter()
                    .try_for_each(|terminator| terminator.avoid(&self.item, item, scope, maker))
            });
            maker.depth -= 1;
            repaired
        };
        repair_each(items, maker)?;
        for order in &self.orders {
            if order.check(items).is_err() {
                order.restore(&self.item, items, scope, maker)?;
                repair_each(items, maker)?;
            }
        }
        Some(())
    }

    pub(in crate::inputs) fn generate_items(
        &self,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<Vec<Value>> {
        let extra_length = maker.plan.extra_length;
        let len = match self.usual_lengths(scope)? {
            (least, most) if least == most => least,
            lengths if self.item.is_block() => maker.number_of_tests(lengths)?,
            lengths => maker.length(lengths)?,
        };
        let len = usize::try_from(len).ok()?;
        maker.afford(len as f64)?;
        maker.budget_left -= i64::from(len == 0);
        // The inputs of a block count their depth afresh.
        let depth = maker.depth;
        maker.depth = if self.item.is_block() { 0 } else { depth + 1 };
        let items = self.items(len, scope, maker);
        (maker.depth, maker.plan.extra_length) = (depth, extra_length);
        items
    }

    fn items(&self, len: usize, scope: &Scope, maker: &mut Maker) -> Option<Vec<Value>> {
        let arrangement = maker.arrangement(self.id, |rng| Arrangement::pick(&self.item, rng));
        let (mut items, occurrences) = (Vec::with_capacity(len), Occurrences::default());
        let (mut shares, budget) = (Shares::new(&self.totals, scope)?, maker.budget_left);
        let takes_all = maker.plan.proportions == Proportions::LargeTests
            && self.item.is_block()
            && !self.totals.is_empty();
        while items.len() < len {
            if self.item.is_block() {
                maker.forget_styles();
            }
            let sharers = if takes_all { 1 } else { len - items.len() };
            let inner = scope.item(&items, len, &occurrences);
            let item = match self
                .follow(arrangement, len, &inner, maker)
                .filter(|_| self.totals.is_empty())
            {
                Some(copy) => maker.spend(&copy).map(|()| copy)?,
                None if self.totals.is_empty() => self.item.generate(&inner, maker)?,
                None => match shares.item(&self.item, sharers, scope, &inner, maker) {
                    Some(item) => item,
                    None => break,
                },
            };
            drop(inner);
            items.push(item);
            // All the items of an extreme input are about as large, so the first ones tell the cost.
            if maker.plan.extreme.is_some() && items.len().is_power_of_two() && !takes_all {
                let excess = ((budget - maker.budget_left) as f64 / items.len() as f64)
                    * len as f64
                    / budget as f64;
                if excess > 1.0 {
                    return maker.fail(NoInput::TooLarge(excess));
                }
            }
        }
        match arrangement {
            Arrangement::Ramp { .. } if matches!(*self.item, Shape::Scalar(_)) => {}
            Arrangement::Sorted { descending } | Arrangement::Ramp { descending } => {
                sort(&mut items);
                if descending {
                    items.reverse();
                }
            }
            _ => {}
        }
        Some(items)
    }

    /// The next item, if the arrangement derives it from those before.
    fn follow(
        &self,
        arrangement: Arrangement,
        len: usize,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<Value> {
        let before = scope.earlier;
        let back = |steps: usize| Some(before[before.len().checked_sub(steps)?].clone());
        match arrangement {
            Arrangement::Independent | Arrangement::Sorted { .. } => None,
            Arrangement::Runs(chance) => (maker.rng.f32() < chance).then(|| back(1))?,
            Arrangement::Periodic(period) => back(period),
            Arrangement::Mirrored => before.get(len - 1 - before.len()).cloned(),
            Arrangement::Ramp { descending } => {
                let Shape::Scalar(scalar) = &*self.item else { return None };
                let domain = scalar.domain(scope)?;
                let step = if descending { len - 1 - before.len() } else { before.len() };
                let palette = Palette::at((step as f64 + 0.5) / len as f64);
                Some(domain.value(palette.draw(&domain.bounds, maker.rng)))
            }
            Arrangement::Progression => {
                let mut item = back(1)?;
                self.item.each_scalar(&mut item, scope, &mut |scalar, domain, value| {
                    *value =
                        domain.value(maker.next(scalar.id, &domain.rank(value), &domain.bounds));
                });
                Some(item)
            }
            Arrangement::Rotation(places) => {
                let mut item = back(1)?;
                item.edit(|inner| {
                    let places = places % inner.len().max(1);
                    inner.rotate_left(places);
                })?;
                Some(item)
            }
            Arrangement::Relatives => {
                let mut relative = maker.rng.choice(before)?.clone();
                let (stem, mut item) =
                    (relative.edit(std::mem::take)?, self.item.generate(scope, maker)?);
                let kept = maker.rng.usize(..=stem.len()).max(maker.rng.usize(..=stem.len()));
                item.edit(|values| {
                    values.iter_mut().zip(stem).take(kept).for_each(|(value, old)| *value = old)
                })?;
                Some(item)
            }
            Arrangement::Touching | Arrangement::Nested => {
                let [start, end, ..] = before.last()?.items() else { return None };
                let ends = match arrangement {
                    Arrangement::Touching => [end.clone(), offset(end, maker.rng.i64(0..=3))],
                    _ => [offset(start, maker.rng.i64(0..=1)), offset(end, -maker.rng.i64(0..=1))],
                };
                let mut item = self.item.generate(scope, maker)?;
                item.edit(|values| values[..2].clone_from_slice(&ends))?;
                Some(item)
            }
        }
    }
}

impl ShapeRules for List {
    fn check(&self, value: &Value, scope: &Scope) -> Checked {
        let (items, occurrences) = (value.items(), Occurrences::default());
        self.check_length(items.len(), scope)?;
        for (index, item) in items.iter().enumerate() {
            let scope = scope.item(&items[..index], items.len(), &occurrences);
            self.item
                .check(item, &scope)
                .and_then(|()| {
                    self.terminator
                        .iter()
                        .try_for_each(|terminator| terminator.check(&self.item, item))
                })
                .map_err(|broken| broken.in_item(index))?;
        }
        self.orders.iter().try_for_each(|order| order.check(items))
    }

    fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        self.generate_items(scope, maker).map(Value::List)
    }

    fn repair(&self, value: &mut Value, scope: &Scope, maker: &mut Maker) -> Option<()> {
        value.edit(|items| self.repair_items(items, scope, maker))?
    }
}
