//! A constraint from `assume`. If a generated input breaks one of a common form, the input is changed
//! to keep it, so that few inputs have to be thrown away.

use super::relate::{assign, rearrange};
use super::satisfy::{nudge, recount, spread_sum};
use super::total::Total;
use super::{Shape, Violation};
use crate::inputs::Value;
use crate::inputs::expression::{Builtin, Expression, Operation, Operator, Relation, Scope};
use crate::inputs::random::Maker;

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Assumption {
    pub condition: Expression,
    /// The last field that the condition reads. The rule is checked as soon as that field has a value.
    pub last_field: usize,
    /// The frame of the row that the rule belongs to.
    frame: usize,
}

/// A rule that bounds a sum or a count over its last field, by something that comes before that field.
struct Quota<'a> {
    arguments: &'a [Expression],
    total: &'a Expression,
    relation: Relation,
    bound: &'a Expression,
}

impl Quota<'_> {
    /// The least and the most that the total may be.
    fn allowed(&self, scope: &Scope) -> Option<[i128; 2]> {
        let bound = self.bound.evaluate(scope)?.whole()?;
        Some(match self.relation {
            Relation::Below => [i128::MIN, bound.checked_sub(1)?],
            Relation::AtMost => [i128::MIN, bound],
            Relation::Equal => [bound, bound],
            Relation::AtLeast => [bound, i128::MAX],
            Relation::Above | Relation::Unequal => [bound.checked_add(1)?, i128::MAX],
        })
    }
}

impl Assumption {
    /// Makes a separate assumption of each part that `and` joins, so that each can be mended alone.
    pub(in crate::inputs) fn split(condition: Expression, frame: usize) -> Vec<Self> {
        match condition.operation {
            Operation::Binary(Operator::And, sides) => {
                (*sides).into_iter().flat_map(|side| Self::split(side, frame)).collect()
            }
            _ => vec![Self {
                last_field: condition.last_field(frame).unwrap_or(0),
                condition,
                frame,
            }],
        }
    }

    pub(super) fn violation(&self, scope: &Scope) -> Violation {
        if self.condition.evaluate(scope).is_none() && scope.is_over_work_limit() {
            let rule = &self.condition.text;
            return Violation::new(format!(
                "is too large to work out `{rule}`, which needs a validator"
            ));
        }
        let is_comparison =
            matches!(self.condition.operation, Operation::Binary(Operator::Compare(_), _));
        let sides =
            self.condition.operands().iter().filter(|side| is_comparison && !side.is_constant());
        let fact = |side: &Expression| match side.evaluate(scope) {
            Some(value) => format!("{} is {value}", side.text),
            None => format!("{} has no value", side.text),
        };
        let facts = sides.map(fact).collect::<Vec<_>>().join(" and ");
        let colon = if facts.is_empty() { "" } else { ": " };
        Violation::new(format!("breaks `{}`{colon}{facts}", self.condition.text))
    }

    /// The ways to read the rule as comparing something with a bound that is known before the last field.
    fn comparisons(&self) -> impl Iterator<Item = (&Expression, Relation, &Expression)> {
        let both = match &self.condition.operation {
            Operation::Binary(Operator::Compare(relation), sides) => Some([
                (&sides[0], *relation, &sides[1]),
                (&sides[1], relation.mirrored(), &sides[0]),
            ]),
            _ => None,
        };
        both.into_iter().flatten().filter(|(.., bound)| {
            bound.last_field(self.frame).is_none_or(|last| last < self.last_field)
        })
    }

    fn quota(&self) -> Option<Quota<'_>> {
        self.comparisons().find_map(|(total, relation, bound)| match &total.operation {
            Operation::Call(Builtin::Sum | Builtin::Count, arguments) => {
                Some(Quota { arguments, total, relation, bound })
            }
            _ => None,
        })
    }

    /// What each item of the last field adds to this sum, or to these sums that are added up.
    fn terms(&self, total: &Expression) -> Option<Vec<Expression>> {
        match &total.operation {
            Operation::Binary(Operator::Add, sides) => {
                Some([self.terms(&sides[0])?, self.terms(&sides[1])?].concat())
            }
            Operation::Call(Builtin::Sum, arguments) => {
                let Operation::Each(_, pair) = &arguments[0].operation else { return None };
                let [list, term] = &**pair;
                let is_over_last = matches!(list.operation, Operation::Field { frame, index } if (frame, index) == (self.frame, self.last_field));
                (is_over_last && term.kind.is_whole()).then(|| vec![term.clone()])
            }
            _ => None,
        }
    }

    /// Returns the rule as a `Total` if it caps a sum over a list's items, as `sum(tests.n) <= 10^5` does.
    pub(in crate::inputs) fn total(&self) -> Option<Total> {
        self.comparisons().find_map(|(total, relation, bound)| {
            let is_ceiling =
                matches!(relation, Relation::Below | Relation::AtMost | Relation::Equal);
            let terms = self.terms(total).filter(|_| is_ceiling)?;
            Some(Total { terms, bound: bound.clone(), is_strict: relation == Relation::Below })
        })
    }

    /// Changes the values so that the rule may hold, and returns the first field that changed.
    /// `others` are all the rules of the row.
    pub(super) fn mend(
        &self,
        shapes: &[&Shape],
        others: &[Self],
        values: &mut [Value],
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<usize> {
        if let Operation::Call(
            Builtin::All | Builtin::Prime | Builtin::Subsequence | Builtin::Permutation,
            _,
        ) = self.condition.operation
        {
            let alike = others.iter().filter(|assumption| assumption.last_field == self.last_field);
            return assign(&self.condition, self.frame, values, scope, maker.rng).or_else(|| {
                rearrange(
                    alike.map(|assumption| &assumption.condition),
                    self.frame,
                    values,
                    scope,
                    maker.rng,
                )
            });
        }
        let Some(quota) = self.quota() else {
            return nudge(&self.condition, self.frame, shapes, values, scope, maker);
        };
        let whole = scope.after(values);
        let (total, [least, most]) =
            (quota.total.evaluate(&whole)?.whole()?, quota.allowed(&whole)?);
        let change = total.clamp(least, most).checked_sub(total)?;
        let counted = |quota: Quota| Some(quota.arguments.get(1)?.evaluate(&whole)?.into_value());
        let all_counted: Vec<Value> =
            others.iter().filter_map(|other| counted(other.quota()?)).collect();
        let summed = quota.arguments[0].kind.leaf().depends_on.clone();
        let wanted = counted(quota);
        drop(whole);

        let (last, earlier) = values.split_last_mut()?;
        let (shape, scope) = (shapes[self.last_field], &scope.after(earlier));
        let is_plain_sum = self.total().is_none_or(|total| total.is_of_one_column());
        let unmet = match (&wanted, &summed[..]) {
            (Some(wanted), _)
                if recount(shape, last, scope, wanted, change, &all_counted, maker) =>
            {
                0
            }
            (None, [scalar, ..]) if is_plain_sum => spread_sum(shape, last, scope, *scalar, change),
            _ => change.abs(),
        };
        if unmet > 0 {
            // If the values can't go lower, the list is shortened. The least sum of distinct
            // numbers falls with the square of their count.
            let share = Some(most as f64 / (most as f64 + unmet as f64))
                .filter(|share| change < 0 && (0.0..1.0).contains(share))?;
            let is_distinct =
                shape.list().is_some_and(|list| list.orders.iter().any(|order| order.distinct));
            let share = if is_distinct && is_plain_sum { share.sqrt() } else { share };
            last.edit(|items| items.truncate(((items.len() as f64 * share) as usize).max(1)))?;
            maker.was_shortened = true;
        }
        Some(self.last_field)
    }
}
