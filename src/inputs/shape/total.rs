//! Shares out a bound on the sum of some sizes among the items of a list, while they are made. Mending
//! it afterwards would be too late: 10,000 blocks of 200,000 numbers each can't be made at all.

use super::Shape;
use crate::inputs::expression::{Expression, Operation, Scope};
use crate::inputs::random::Maker;
use crate::inputs::{ShapeId, Value};

/// An upper bound on a sum over a list's items, such as `sum(tests.n) <= 10^5`.
#[derive(Debug, Clone)]
pub(in crate::inputs) struct Total {
    /// What one item adds is the sum of these.
    pub terms: Vec<Expression>,
    pub bound: Expression,
    pub is_strict: bool,
}

impl Total {
    /// Whether each term is a number that stands in the input, and so can be changed there.
    pub(super) fn is_of_one_column(&self) -> bool {
        matches!(
            self.terms[..],
            [Expression { operation: Operation::At(_) | Operation::Field { .. }, .. }]
        )
    }

    /// The shapes on which it depends.
    pub(in crate::inputs) fn shapes(&self) -> impl Iterator<Item = ShapeId> {
        self.terms.iter().flat_map(|term| term.kind.depends_on.iter().copied())
    }

    fn of_item(&self, scope: &Scope) -> Option<i64> {
        self.terms.iter().try_fold(0, |sum: i64, term| Some(sum.saturating_add(term.whole(scope)?)))
    }
}

/// Tracks how much of each total is left while the items of a list are generated.
pub(super) struct Shares<'a> {
    /// Each total, with how much of its bound is left.
    totals: Vec<(&'a Total, i64)>,
    /// The plan's extra length at which the last item fitted its share. The next item starts from there.
    extra_length: i64,
}

impl<'a> Shares<'a> {
    pub(super) fn new(totals: &'a [Total], scope: &Scope) -> Option<Self> {
        let left = |total: &'a Total| {
            Some((total, total.bound.whole(scope)?.saturating_sub(total.is_strict.into())))
        };
        Some(Self {
            totals: totals.iter().map(left).collect::<Option<_>>()?,
            extra_length: i64::MAX,
        })
    }

    /// Makes the next of `count` remaining items, or returns `None` if not even the smallest fits.
    /// `outer` is the list's own scope.
    pub(super) fn item(
        &mut self,
        shape: &Shape,
        count: usize,
        outer: &Scope,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<Value> {
        let (usual, budget) = (maker.plan.extra_length, maker.budget_left);
        let share = |left: i64| (left / count as i64).max(1);
        let least_share = self.totals.iter().map(|(_, left)| share(*left)).min()?;
        let mut extra_length = usual.min(least_share - 1).min(self.extra_length.saturating_add(1));
        maker.was_shortened |= extra_length < usual;
        loop {
            maker.plan.extra_length = extra_length;
            let item = shape.generate(scope, maker);
            maker.plan.extra_length = usual;
            let terms: Option<Vec<i64>> = item.as_ref().and_then(|item| {
                let scope = outer.after(std::slice::from_ref(item));
                self.totals.iter().map(|(total, _)| total.of_item(&scope)).collect()
            });
            let excess = |allowed: &dyn Fn(i64) -> i64| {
                let ratios = terms.as_ref()?.iter().zip(&self.totals);
                Some(
                    ratios
                        .map(|(term, (_, left))| *term as f64 / (allowed(*left) as f64).max(0.5))
                        .fold(0.0, f64::max),
                )
            };
            // The smallest item may take more than its share, and leave room for fewer others.
            match if extra_length == 0 { excess(&|left| left) } else { excess(&share) } {
                Some(..=1.0) => {
                    self.totals
                        .iter_mut()
                        .zip(terms?)
                        .for_each(|((_, left), term)| *left = left.saturating_sub(term));
                    self.extra_length = extra_length;
                    return item;
                }
                _ if extra_length == 0 => return None,
                excess => {
                    extra_length = ((extra_length as f64 / excess.unwrap_or(4.0).sqrt()) as i64)
                        .min(extra_length - 1)
                }
            }
            (maker.budget_left, maker.failure) = (budget, None);
        }
    }
}
