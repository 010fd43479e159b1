//! Turns relations such as `k <= n` into bounds. A relation bounds the last quantity that it names,
//! since a size or a range can refer only to earlier inputs. Constant bounds also propagate along
//! the relations, so that an earlier quantity leaves room for the later ones.

use std::collections::BTreeMap;

use super::facts::{Relation, Sign};
use super::formula::{Aspect, Formula, Quantity, Span, UNBOUNDED};
use crate::inputs::Base;
use crate::load::statement::problem::Slot;

/// A float's range can't exclude its end, so `x < 1` becomes `x <= 1 - FLOAT_STEP`.
const FLOAT_STEP: f64 = 0.001;

#[derive(Default)]
pub(super) struct Bounds {
    spans: BTreeMap<Quantity, Span>,
    /// Each quantity's lower and upper bounds that depend on other quantities.
    formulas: BTreeMap<Quantity, [Vec<Formula>; 2]>,
    pub exact: BTreeMap<Quantity, Formula>,
    pub reals: BTreeMap<Quantity, [Option<f64>; 2]>,
    /// The relations that no size or range can express. They become `assume` rules.
    pub others: Vec<Relation>,
}

/// Solves the relation for `target`. Returns the formula on the other side, and which of the
/// target's ends it bounds: 0 is the lower and 1 the upper.
fn solve(
    Relation { left, sign, right, .. }: &Relation,
    target: Quantity,
) -> Option<(Formula, &'static [usize])> {
    let count = |side: &Formula| side.quantities().filter(|quantity| *quantity == target).count();
    let gap = if let Sign::Below(gap) = sign { *gap } else { 0 };
    let (mut own, mut other, mut is_upper) = match (count(left), count(right)) {
        _ if *sign == Sign::Unequal => return None,
        (1, 0) => (left, right.clone().plus(-gap), true),
        (0, 1) => (right, left.clone().plus(gap), false),
        _ => return None,
    };
    while let Formula::Binary(operator, parts) = own {
        let at = usize::from(count(&parts[0]) == 0);
        let rest = parts[1 - at].clone();
        other = match (operator, at, rest.constant()) {
            ('+', ..) => Formula::binary('-', other, rest),
            ('-', 0, _) => Formula::binary('+', other, rest),
            ('-', ..) => {
                is_upper = !is_upper;
                Formula::binary('-', rest, other)
            }
            ('*', _, Some(factor @ 1..)) if *sign != Sign::Equal => {
                Formula::binary('/', other.plus(if is_upper { 0 } else { factor - 1 }), rest)
            }
            ('/', 0, Some(1..)) if *sign != Sign::Equal => Formula::binary('*', other, rest),
            _ => return None,
        };
        own = &parts[at];
    }
    let ends: &[usize] = if *sign == Sign::Equal {
        &[0, 1]
    } else if is_upper {
        &[1]
    } else {
        &[0]
    };
    (*own == Formula::Of(target)).then_some((other, ends))
}

impl Bounds {
    /// `wanted` are the quantities that need bounds. Where no relation gives one, the examples do.
    pub(super) fn of(mut relations: Vec<Relation>, slots: &[Slot], wanted: &[Quantity]) -> Self {
        let mut bounds = Self::default();
        relations.sort_by_key(|relation| (relation.is_implied, relation.sign != Sign::Equal));
        let stated = relations.clone();
        for at in 0..relations.len() {
            let relation = relations[at].clone();
            let Some((target, formula)) = bounds.place(&relation, slots) else { continue };
            // The target now equals a formula over earlier quantities, so later relations use that formula.
            for later in &mut relations[at + 1..] {
                for side in [&mut later.left, &mut later.right] {
                    let replaced = side.replacing(target, &formula);
                    if !replaced.is_oversized() {
                        *side = replaced;
                    }
                }
            }
        }
        bounds.propagate(&stated, slots);
        for &quantity in wanted {
            bounds.fill_from_examples(quantity, slots);
        }
        bounds.propagate(&stated, slots);
        bounds
    }

    /// Records the relation as a bound if it can be one, or else among `others`. If it makes a
    /// single number or length equal to a formula, returns that quantity and the formula.
    fn place(&mut self, relation: &Relation, slots: &[Slot]) -> Option<(Quantity, Formula)> {
        let Relation { left, right, sign, is_implied } = relation;
        if left == right && *sign != Sign::Unequal {
            return None;
        }
        let target = left.quantities().chain(right.quantities()).max();
        if let Some(target) = target.filter(|quantity| {
            quantity.aspect == Aspect::Value && slots[quantity.place.slot].ty.base == Base::Float
        }) {
            let step = if *sign == Sign::Below(0) { 0.0 } else { FLOAT_STEP };
            match (left.real(), sign, right.real()) {
                (Some(least), Sign::Below(_), _) if *right == target.into() => {
                    self.reals.entry(target).or_default()[0] = Some(least + step)
                }
                (_, Sign::Below(_), Some(most)) if *left == target.into() => {
                    self.reals.entry(target).or_default()[1] = Some(most - step)
                }
                _ => self.others.extend((!is_implied).then(|| relation.clone())),
            }
            return None;
        }
        let solved = target.and_then(|target| Some((target, solve(relation, target)?)));
        let is_earlier = |target: Quantity, leaf: &Formula| match leaf {
            Formula::Written(_, slot) => *slot < target.place.slot,
            Formula::Of(quantity) if quantity.place.slot == target.place.slot => {
                quantity.place.column.is_some() || quantity.aspect == Aspect::Length(0)
            }
            _ => true,
        };
        let Some((target, (formula, ends))) = solved.filter(|(target, (formula, _))| {
            formula.leaves().iter().all(|leaf| is_earlier(*target, leaf))
        }) else {
            let is_about_inputs = left.last_slot().or(right.last_slot()).is_some();
            self.others.extend((!is_implied && is_about_inputs).then(|| relation.clone()));
            return None;
        };
        if formula.constant().is_some() {
            self.narrow(target, &formula, ends);
            return None;
        }
        for &end in ends {
            let known = &mut self.formulas.entry(target).or_default()[end];
            known.extend(
                (!known.contains(&formula) && (!is_implied || known.is_empty()))
                    .then(|| formula.clone()),
            );
        }
        if ends.len() < 2 {
            return None;
        }
        self.exact.entry(target).or_insert_with(|| formula.clone());
        let is_single =
            target.aspect != Aspect::Value || slots[target.place.slot].ty.dimensions() == 0;
        is_single.then_some((target, formula))
    }

    pub(super) fn span(&self, quantity: Quantity) -> Span {
        self.spans.get(&quantity).copied().unwrap_or([-UNBOUNDED, UNBOUNDED])
    }

    fn narrow(&mut self, quantity: Quantity, formula: &Formula, ends: &[usize]) {
        let (mut span, [least, most]) =
            (self.span(quantity), formula.span(&|quantity| self.span(quantity)));
        if ends.contains(&0) && is_finite(least) {
            span[0] = span[0].max(least);
        }
        if ends.contains(&1) && is_finite(most) {
            span[1] = span[1].min(most);
        }
        self.spans.insert(quantity, span);
    }

    fn propagate(&mut self, relations: &[Relation], slots: &[Slot]) {
        for relation in (0..3).flat_map(|_| relations) {
            let quantities: Vec<Quantity> =
                relation.left.quantities().chain(relation.right.quantities()).collect();
            for &quantity in &quantities {
                // A list may be empty, so a rule on its items says nothing of what comes before it.
                let is_later_item = |other: &Quantity| {
                    let is_seen_empty =
                        slots[other.place.slot].values.iter().any(|list| list.len() == Some(0));
                    let is_of_rows =
                        other.place.column.is_some() && quantity.aspect != Aspect::Value;
                    other.place.slot > quantity.place.slot
                        && (is_of_rows || is_seen_empty && other.aspect == Aspect::Value)
                };
                if let Some((formula, ends)) =
                    solve(relation, quantity).filter(|_| !quantities.iter().any(is_later_item))
                {
                    self.narrow(quantity, &formula, ends);
                }
            }
        }
    }

    /// Whether the relations bound this end of the quantity: 0 is the lower and 1 the upper.
    pub(super) fn is_stated(&self, quantity: Quantity, end: usize) -> bool {
        is_finite(self.span(quantity)[end]) || !self.formulas(quantity, end).is_empty()
    }

    pub(super) fn formulas(&self, quantity: Quantity, end: usize) -> &[Formula] {
        self.formulas.get(&quantity).map_or(&[], |ends| &ends[end])
    }

    fn fill_from_examples(&mut self, quantity: Quantity, slots: &[Slot]) {
        let [least, most] = quantity.seen(slots).unwrap_or([1, 1]);
        let (mut span, has_upper) = (self.span(quantity), self.is_stated(quantity, 1));
        // "At most 100" starts at 1, unless an example goes lower.
        if !self.is_stated(quantity, 0) {
            span[0] = if has_upper { least.min(1) } else { least }.min(span[1]);
        }
        if !has_upper {
            span[1] = most.max(span[0]);
        }
        self.spans.insert(quantity, span);
    }

    /// Combines all bounds on one end of the quantity into one formula, with `min` or `max` if need be.
    pub(super) fn end(&self, quantity: Quantity, end: usize, limit: Span) -> Formula {
        let number = self.span(quantity)[end].clamp(limit[0], limit[1]);
        let mut all = self.formulas(quantity, end).to_vec();
        let keeps_it = |formula: &Formula| {
            let own = formula.span(&|quantity| self.span(quantity))[end];
            if end == 0 { own >= number } else { own <= number }
        };
        let is_unbounded = !is_finite(self.span(quantity)[end]) && !all.is_empty();
        if !is_unbounded && !all.iter().any(keeps_it) {
            all.push(Formula::Whole(number));
        }
        if all.len() == 1 { all.remove(0) } else { Formula::Call(["max", "min"][end], all) }
    }
}

/// Whether the number is a real bound. Arithmetic on [`UNBOUNDED`] gives numbers near it, which aren't.
pub(super) fn is_finite(number: i128) -> bool {
    number.abs() < UNBOUNDED / 1_000_000
}
