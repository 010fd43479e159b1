//! The ways to change a sum, a count or a single value so that a broken `assume` holds.

use super::Shape;
use crate::inputs::expression::{Builtin, Expression, Operation, Scope};
use crate::inputs::random::{Maker, Purpose};
use crate::inputs::rank::offset;
use crate::inputs::value::position;
use crate::inputs::{ShapeId, Value};

/// Changes the sum of the scalars of the shape `summed`, by moving each in proportion to the room
/// in its range. Returns the part of the change for which there was no room.
pub(super) fn spread_sum(
    shape: &Shape,
    value: &mut Value,
    scope: &Scope,
    summed: ShapeId,
    change: i128,
) -> i128 {
    // Distinct numbers must each leave room for those that lie between them and the bound.
    let are_distinct = shape.list().is_some_and(|list| {
        list.item.id() == Some(summed) && list.orders.iter().any(|order| order.distinct)
    });
    let mut others: Vec<i64> =
        value.items().iter().filter(|_| are_distinct).filter_map(Value::as_int).collect();
    others.sort_unstable();
    let between = |number: i64| match change < 0 {
        true => others.partition_point(|other| *other < number),
        false => others.len() - others.partition_point(|other| *other <= number),
    };
    let mut each = |visit: &mut dyn FnMut(&mut i64, i128)| {
        shape.each_scalar(value, scope, &mut |scalar, domain, value| {
            let end = domain.bounds[usize::from(change > 0)].as_int();
            if let (Value::Int(number), Some(end)) = (value, end)
                && scalar.id == summed
                && scalar.is_number()
            {
                let room = (i128::from(end) - i128::from(*number)) * change.signum();
                visit(number, (room - between(*number) as i128).max(0));
            }
        });
    };
    let (mut room, mut needed) = (0, change.abs());
    each(&mut |_, number| room += number);
    each(&mut |number, own| {
        let fair = (own as f64 * (needed as f64 / room.max(1) as f64)).round() as i128;
        // This number must take whatever the later numbers have no room for.
        let taken = fair.max(needed - (room - own)).min(own).min(needed);
        *number = (i128::from(*number) + taken * change.signum()) as i64;
        (room, needed) = (room - own, needed - taken);
    });
    needed
}

/// Makes `change` more of the scalars, or fewer, equal `wanted`. It neither makes nor overwrites a value
/// that is `counted` by any rule, so that a maze can have one start and one exit.
pub(super) fn recount(
    shape: &Shape,
    value: &mut Value,
    scope: &Scope,
    wanted: &Value,
    change: i128,
    counted: &[Value],
    maker: &mut Maker,
) -> bool {
    let is_counted = |value: &Value| counted.contains(&value.as_word());
    let is_open =
        |value: &Value| if change < 0 { value.as_word() == *wanted } else { !is_counted(value) };
    let (mut open, mut needed) = (0, change.unsigned_abs());
    shape.each_scalar(value, scope, &mut |_, _, value| open += u128::from(is_open(value)));
    shape.each_scalar(value, scope, &mut |scalar, domain, value| {
        if !is_open(value) || open == 0 {
            return;
        }
        if maker.rng.u128(..open) < needed {
            let first = domain.value(maker.draw(scalar.id, &domain.bounds, true));
            let near = |step| domain.value(offset(&domain.bounds[0], step));
            let new = match change < 0 {
                true => [first]
                    .into_iter()
                    .chain((0..=counted.len() as i64).map(near))
                    .find(|new| !is_counted(new)),
                false => like(wanted, value).filter(|new| domain.value(domain.rank(new)) == *new),
            };
            needed -= u128::from(new.map(|new| *value = new).is_some());
        }
        open -= 1;
    });
    needed == 0
}

/// Converts an expression's constant to the type of `model`: `'S'` to a letter, or 1 to a bool.
pub(super) fn like(constant: &Value, model: &Value) -> Option<Value> {
    match (constant, model) {
        (Value::Text(text), Value::Char(_)) => text.parse().ok().map(Value::Char),
        (Value::Int(number), Value::Bool(_)) => Some(Value::Bool(*number != 0)),
        _ => Some(constant.clone()),
    }
}

/// A scalar or a list's length that a condition reads, and that can be changed to make it hold.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Variable {
    pub field: usize,
    pub path: Vec<usize>,
    pub is_length: bool,
}

/// The variable that this part of a condition names, if it is a field of the frame `row`, an item of
/// one, or the length of either.
pub(super) fn locate(part: &Expression, row: usize, scope: &Scope) -> Option<Variable> {
    match &part.operation {
        Operation::Field { frame, index } if *frame == row => {
            Some(Variable { field: *index, path: Vec::new(), is_length: false })
        }
        Operation::At(pair) => {
            let mut variable = locate(&pair[0], row, scope)?;
            variable
                .path
                .push(position(pair[1].whole(scope)?, pair[0].evaluate(scope)?.value()?.len()?)?);
            Some(variable)
        }
        Operation::Call(Builtin::Len, list) => {
            Some(Variable { is_length: true, ..locate(&list[0], row, scope)? })
        }
        _ => None,
    }
}

fn variables(part: &Expression, row: usize, scope: &Scope) -> Vec<Variable> {
    match locate(part, row, scope) {
        Some(variable) => vec![variable],
        None if matches!(part.operation, Operation::Each(..)) => Vec::new(),
        None => part.operands().iter().flat_map(|operand| variables(operand, row, scope)).collect(),
    }
}

/// Moves one scalar or length that the condition reads, in the latest field possible, to the nearest
/// value at which the condition holds. Gives that field.
pub(super) fn nudge(
    condition: &Expression,
    row: usize,
    shapes: &[&Shape],
    values: &mut [Value],
    scope: &Scope,
    maker: &mut Maker,
) -> Option<usize> {
    let whole = scope.after(values);
    let mut variables = variables(condition, row, &whole);
    variables.sort_by_key(|variable| variable.field);
    let sides: Vec<Value> = condition
        .operands()
        .iter()
        .filter_map(|side| Some(side.evaluate(&whole)?.into_value()))
        .collect();
    drop(whole);
    variables.into_iter().rev().find_map(|variable| {
        let mut probe = Probe { condition, shape: shapes[variable.field], variable, values, scope };
        probe.search(&sides, maker).map(|()| probe.variable.field)
    })
}

/// Tries values for one variable until a condition holds.
struct Probe<'a> {
    condition: &'a Expression,
    variable: Variable,
    shape: &'a Shape,
    values: &'a mut [Value],
    scope: &'a Scope<'a>,
}

impl Probe<'_> {
    fn visit(&mut self, visit: &mut dyn FnMut(&Shape, &mut Value, &Scope)) {
        let (earlier, rest) = self.values.split_at_mut(self.variable.field);
        self.shape.at(&self.variable.path, &mut rest[0], &self.scope.after(earlier), visit);
    }

    /// Sets the variable to this rank or length, starting from `original`, and returns whether the
    /// condition holds.
    fn holds_at(&mut self, rank: i64, original: &Value) -> bool {
        self.visit(&mut |shape, value, scope| {
            value.clone_from(original);
            match shape {
                Shape::Scalar(scalar) => {
                    scalar
                        .domain(scope)
                        .iter()
                        .for_each(|domain| *value = domain.value(Value::Int(rank)));
                }
                _ => drop(value.edit(|items| {
                    *items = items.iter().cycle().take(rank as usize).cloned().collect()
                })),
            }
        });
        self.condition.holds(&self.scope.after(self.values))
    }

    /// Sets the variable to the nearest value found at which the condition holds. `sides` are the
    /// values of the condition's two sides, which are good first guesses.
    fn search(&mut self, sides: &[Value], maker: &mut Maker) -> Option<()> {
        let (mut found, is_length) = (None, self.variable.is_length);
        let growth = if maker.is_shrinking { 0 } else { maker.budget_left.clamp(0, 10_000) };
        self.visit(&mut |shape, value, scope| {
            let whole =
                |rank: &Value| rank.as_float().map(|float| rank.as_int().unwrap_or(float as i64));
            found = (|| match shape {
                Shape::Scalar(scalar) if !is_length => {
                    let domain = scalar.domain(scope)?;
                    let rank = |value: &Value| whole(&domain.rank(value));
                    let targets: Vec<i64> =
                        sides.iter().filter_map(|side| rank(&like(side, value)?)).collect();
                    let bounds = (whole(&domain.bounds[0])?, whole(&domain.bounds[1])?);
                    let is_size = maker.purpose(scalar.id) == Purpose::Size;
                    Some((value.clone(), rank(value)?, bounds, targets, is_size))
                }
                _ => {
                    let (least, most) = shape.list().filter(|_| is_length)?.lengths(scope)?;
                    let len = value.len()? as i64;
                    let targets = sides.iter().filter_map(Value::as_int).collect();
                    let bounds = (least.max(0), most.min(len + growth));
                    Some((value.clone(), len, bounds, targets, true))
                }
            })();
        });
        let (original, now, (least, most), targets, is_size) = found?;
        let around = |centre: i64| [0, -1, 1, -2, 2].map(|step| centre.saturating_add(step));
        let candidates =
            targets.into_iter().flat_map(around).chain(around(now)).chain([least, most]);
        let mut candidates = candidates.filter(|rank| (least..=most).contains(rank));
        let Some(mut good) = candidates.find(|rank| self.holds_at(*rank, &original)) else {
            self.visit(&mut |_, value, _| value.clone_from(&original));
            return None;
        };
        let mut bad = now;
        while good.abs_diff(bad) > 1 {
            let middle = good.midpoint(bad);
            *(if self.holds_at(middle, &original) { &mut good } else { &mut bad }) = middle;
        }
        maker.was_shortened |= is_size && good < now - 2;
        self.holds_at(good, &original).then_some(())
    }
}
