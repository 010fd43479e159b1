//! Mends the rules of `assume` that relate many values to each other: those in `all(…)`, and the
//! functions `prime`, `subsequence` and `permutation`. `assumption` calls it.

use std::collections::HashMap;
use std::mem::discriminant;

use fastrand::Rng;

use super::satisfy::{Variable, like, locate};
use crate::inputs::expression::{
    Builtin, Expression, Operation, Operator, Relation, Scope, is_prime,
};
use crate::inputs::rank::offset;
use crate::inputs::{Value, sort};

/// Visits each condition inside the nested `all(… for …)`, once for each item.
fn each_condition(
    rule: &Expression,
    scope: &Scope,
    visit: &mut dyn FnMut(&Expression, &Scope) -> Option<()>,
) -> Option<()> {
    let Operation::Call(Builtin::All, arguments) = &rule.operation else {
        return visit(rule, scope);
    };
    let Operation::Each(_, pair) = &arguments[0].operation else { return None };
    let list = pair[0].evaluate(scope)?;
    scope.count_work(list.value()?.items().len())?;
    list.value()?.items().iter().try_for_each(|item| {
        each_condition(&pair[1], &scope.after(std::slice::from_ref(item)), visit)
    })
}

fn part<'a>(values: &'a mut [Value], variable: &Variable) -> Option<&'a mut Value> {
    variable.path.iter().try_fold(&mut values[variable.field], |value, index| match value {
        Value::List(items) => items.get_mut(*index),
        _ => None,
    })
}

/// Mends a rule that says what some values are, such as `all(a[i][i] == 0 for i in range(n))`. It gives
/// the first field that it changed.
pub(super) fn assign(
    rule: &Expression,
    row: usize,
    values: &mut [Value],
    scope: &Scope,
    rng: &mut Rng,
) -> Option<usize> {
    let mut changes = Vec::new();
    each_condition(rule, &scope.after(values), &mut |condition, scope| {
        if !condition.holds(scope) {
            changes.push(wanted_value(condition, row, scope, rng)?);
        }
        Some(())
    })?;
    for (variable, wanted) in &changes {
        let cell = part(values, variable)?;
        *cell = like(wanted, cell).filter(|value| discriminant(value) == discriminant(cell))?;
    }
    changes.iter().map(|(variable, _)| variable.field).min()
}

/// The part to change so that the condition holds, and its new value.
fn wanted_value(
    condition: &Expression,
    row: usize,
    scope: &Scope,
    rng: &mut Rng,
) -> Option<(Variable, Value)> {
    let variable =
        |side: &Expression| locate(side, row, scope).filter(|variable| !variable.is_length);
    let value = |side: &Expression| Some(side.evaluate(scope)?.into_value());
    match (&condition.operation, condition.operands()) {
        (Operation::Binary(Operator::Compare(Relation::Equal), _), [left, right]) => {
            Some((variable(left)?, value(right)?))
        }
        (Operation::Call(Builtin::Prime, _), [number]) => {
            // A range is likelier to end above its primes than to start below them.
            let now = number.whole(scope)?;
            let prime = match rng.bool() {
                true => (2..=now).rev().find(|number| is_prime(*number)),
                false => (now.max(2)..=i64::MAX).find(|number| is_prime(*number)),
            };
            Some((variable(number)?, Value::Int(prime.unwrap_or(2))))
        }
        (Operation::Call(builtin @ (Builtin::Subsequence | Builtin::Permutation), _), [a, b]) => {
            let is_first_later = a.last_field(row) > b.last_field(row);
            let (later, earlier) = if is_first_later { (a, b) } else { (b, a) };
            let (model, mut new) = (value(earlier)?.edit(std::mem::take)?, value(later)?);
            new.edit(|items| match builtin {
                Builtin::Permutation => {
                    *items = model;
                    rng.shuffle(items);
                }
                _ if is_first_later => {
                    let places = places(items.len(), model.len(), rng);
                    *items = places.into_iter().map(|at| model[at].clone()).collect();
                }
                _ => {
                    items.extend(model.iter().skip(items.len()).cloned());
                    let places = places(model.len(), items.len(), rng);
                    places.into_iter().zip(model).for_each(|(at, item)| items[at] = item);
                }
            })?;
            Some((variable(later)?, new))
        }
        _ => None,
    }
}

/// Chooses `count` ascending positions in a list of `len`, or all of them if there are fewer.
fn places(count: usize, len: usize, rng: &mut Rng) -> Vec<usize> {
    let mut chosen = rng.choose_multiple(0..len, count);
    chosen.sort_unstable();
    chosen
}

/// The order that some rules demand among the scalars of one field.
#[derive(Default)]
struct Precedence {
    numbers: HashMap<Variable, usize>,
    /// For each scalar, those that must not be smaller, each with whether it must be greater.
    successors: Vec<Vec<(usize, bool)>>,
}

impl Precedence {
    fn number(&mut self, variable: Variable) -> usize {
        *self.numbers.entry(variable).or_insert_with(|| {
            self.successors.push(Vec::new());
            self.successors.len() - 1
        })
    }

    fn add(&mut self, condition: &Expression, row: usize, scope: &Scope) -> Option<()> {
        let Operation::Binary(Operator::Compare(relation), sides) = &condition.operation else {
            return None;
        };
        let [left, right] = sides.each_ref().map(|side| locate(side, row, scope));
        let (lower, higher) = match relation {
            Relation::Below | Relation::AtMost => (left?, right?),
            Relation::Above | Relation::AtLeast => (right?, left?),
            Relation::Equal | Relation::Unequal => return None,
        };
        (lower.field == higher.field && !lower.is_length && !higher.is_length).then(|| {
            let (lower, higher) = (self.number(lower), self.number(higher));
            let is_strict = matches!(relation, Relation::Below | Relation::Above);
            self.successors[lower].push((higher, is_strict));
        })
    }
}

/// Mends the rules that compare items of one input with each other, as those for sorted rows and columns
/// do. It deals out the present values, smallest first, in a random order that keeps all such rules.
pub(super) fn rearrange<'a>(
    rules: impl Iterator<Item = &'a Expression>,
    row: usize,
    values: &mut [Value],
    scope: &Scope,
    rng: &mut Rng,
) -> Option<usize> {
    let mut precedence = Precedence::default();
    for rule in rules {
        each_condition(rule, &scope.after(values), &mut |expression, scope| {
            precedence.add(expression, row, scope)
        });
    }
    let mut variables = Vec::from_iter(precedence.numbers);
    variables.sort_by_key(|(_, number)| *number);
    let present = variables.iter().map(|(variable, _)| part(values, variable).cloned());
    let mut present: Vec<Value> = present.collect::<Option<_>>()?;
    sort(&mut present);
    let (mut waiting, mut floors) = (vec![0; variables.len()], vec![None; variables.len()]);
    precedence.successors.iter().flatten().for_each(|(higher, _)| waiting[*higher] += 1);
    let mut ready = Vec::from_iter((0..variables.len()).filter(|at| waiting[*at] == 0));
    for value in present {
        let next = rng.choice(0..ready.len())?;
        let next = ready.swap_remove(next);
        let value = floors[next].take().filter(|floor| value < *floor).unwrap_or(value);
        for &(higher, is_strict) in &precedence.successors[next] {
            let is_raised = is_strict && value.as_float().is_some();
            let floor = Some(if is_raised { offset(&value, 1) } else { value.clone() });
            if floors[higher] < floor {
                floors[higher] = floor;
            }
            waiting[higher] -= 1;
            ready.extend((waiting[higher] == 0).then_some(higher));
        }
        *part(values, &variables[next].0)? = value;
    }
    variables.iter().map(|(variable, _)| variable.field).min()
}
