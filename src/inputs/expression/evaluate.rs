//! Works out an expression. It has no value if it divides by zero, overflows or reads past a list's end.

use std::cmp::Ordering;
use std::fmt;
use std::mem::discriminant;
use std::rc::Rc;

use super::scope::Cached;
use super::{Builtin, Expression, Operation, Operator, Relation, Scope};
use crate::inputs::value::position;
use crate::inputs::{Value, sort};

const LONGEST_RANGE: i128 = 10_000_000;

/// The result of an expression. Whole numbers have 128 bits, so that sums and products of `long` are exact.
#[derive(Clone)]
pub(in crate::inputs) enum Term<'a> {
    Whole(i128),
    Float(f64),
    Borrowed(&'a Value),
    Shared(Rc<Value>),
}

impl<'a> Term<'a> {
    fn of(value: &'a Value) -> Self {
        match *value {
            Value::Int(number) => Self::Whole(number.into()),
            Value::Bool(truth) => Self::Whole(truth.into()),
            Value::Float(number) => Self::Float(number),
            _ => Self::Borrowed(value),
        }
    }

    fn owned(value: Value) -> Self {
        match Term::of(&value) {
            Term::Whole(number) => Self::Whole(number),
            Term::Float(number) => Self::Float(number),
            _ => Self::Shared(value.into()),
        }
    }

    fn detached(self) -> Term<'static> {
        match self {
            Self::Whole(number) => Term::Whole(number),
            Self::Shared(value) => Term::Shared(value),
            other => Term::owned(other.into_value()),
        }
    }

    /// A number beyond 64 bits becomes the nearest within them.
    pub(in crate::inputs) fn into_value(self) -> Value {
        match self {
            Self::Whole(number) => {
                Value::Int(number.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
            }
            Self::Float(number) => Value::Float(number),
            Self::Borrowed(value) => value.clone(),
            Self::Shared(value) => Rc::unwrap_or_clone(value),
        }
    }

    pub(in crate::inputs) fn whole(&self) -> Option<i128> {
        if let Self::Whole(number) = self { Some(*number) } else { None }
    }

    fn float(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { Some(self.whole()? as f64) }
    }

    /// Returns the list, string or letter, or `None` for a number.
    pub(in crate::inputs) fn value(&self) -> Option<&Value> {
        match self {
            Self::Borrowed(value) => Some(value),
            Self::Shared(value) => Some(value),
            _ => None,
        }
    }

    fn compare(&self, other: &Term) -> Option<Ordering> {
        match (self.value(), other.value(), self.whole().zip(other.whole())) {
            (Some(a @ Value::Char(_)), Some(b), _) | (Some(a), Some(b @ Value::Char(_)), _) => {
                a.as_word().partial_cmp(&b.as_word())
            }
            (Some(a), Some(b), _) => a.partial_cmp(b),
            (.., Some((a, b))) => Some(a.cmp(&b)),
            _ => self.float()?.partial_cmp(&other.float()?),
        }
    }

    /// Whether the term equals this part of an input. The string `'S'` equals the letter S.
    pub(in crate::inputs) fn is(&self, value: &Value) -> bool {
        match (self.value(), value) {
            (Some(Value::Text(text)), Value::Char(letter)) => text.chars().eq([*letter]),
            _ => self.compare(&Term::of(value)) == Some(Ordering::Equal),
        }
    }
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => write!(f, "{number}"),
            other => f.write_str(&other.clone().into_value().brief()),
        }
    }
}

impl Expression {
    pub(in crate::inputs) fn whole(&self, scope: &Scope) -> Option<i64> {
        self.evaluate(scope)?.into_value().as_int()
    }

    pub(in crate::inputs) fn holds(&self, scope: &Scope) -> bool {
        self.evaluate(scope).and_then(|term| term.float()).is_some_and(|number| number != 0.0)
    }

    pub(in crate::inputs) fn evaluate<'a>(&'a self, scope: &'a Scope<'a>) -> Option<Term<'a>> {
        let whole = |number: usize| Term::Whole(number as i128);
        Some(match &self.operation {
            Operation::Constant(value) => Term::of(value),
            Operation::Number(number) => Term::Whole(*number),
            Operation::Field { frame, index } => Term::of(scope.frame(*frame).earlier.get(*index)?),
            Operation::Index(frame) => whole(scope.frame(*frame).earlier.len()),
            Operation::OwnLength(frame) => whole(scope.frame(*frame).len),
            Operation::CountEarlier(frame, item) => {
                whole(scope.frame(*frame).count_earlier(&item.evaluate(scope)?.into_value())?)
            }
            Operation::At(pair) => {
                let (list, index) = (pair[0].items(scope)?, pair[1].whole(scope)?);
                let at = position(index, list.value()?.items().len())?;
                match list {
                    Term::Borrowed(list) => Term::of(&list.items()[at]),
                    list => Term::owned(list.value()?.items()[at].clone()),
                }
            }
            Operation::Binary(Operator::And, pair) => {
                Term::Whole(pair.iter().all(|side| side.holds(scope)).into())
            }
            Operation::Binary(Operator::Or, pair) => {
                Term::Whole(pair.iter().any(|side| side.holds(scope)).into())
            }
            Operation::Binary(operator, pair) => {
                apply(*operator, &pair[0].evaluate(scope)?, &pair[1].evaluate(scope)?)?
            }
            Operation::Call(builtin, arguments) => {
                self.cached(0, scope, || call(*builtin, arguments, scope))?
            }
            Operation::Each(frame, pair) => self.cached(0, scope, || {
                let fits =
                    |term: &Term| term.whole().is_none_or(|number| i64::try_from(number).is_ok());
                let items = each(*frame, pair, scope).filter(|terms| terms.iter().all(fits))?;
                Some(Term::owned(Value::List(items.into_iter().map(Term::into_value).collect())))
            })?,
        })
    }

    /// Like `evaluate`, but a string becomes a list of letters.
    fn items<'a>(&'a self, scope: &'a Scope<'a>) -> Option<Term<'a>> {
        let term = self.evaluate(scope)?;
        match term.value()? {
            Value::Text(text) => self.cached(1, scope, || {
                Some(Term::owned(Value::List(text.chars().map(Value::Char).collect())))
            }),
            _ => Some(term),
        }
    }

    /// Caches a result in the innermost frame that the expression reads, so that it is worked out
    /// only once while that frame's values stay the same. `variant` tells apart several results of
    /// one expression.
    fn cached<'a>(
        &self,
        variant: usize,
        scope: &Scope,
        work_out: impl FnOnce() -> Option<Term<'a>>,
    ) -> Option<Term<'a>> {
        let key = std::ptr::from_ref(self).addr() + variant;
        let known = scope.frame(self.innermost_frame()).get_or_cache(key, || {
            Some(match work_out()? {
                Term::Whole(number) => Cached::Whole(number),
                other => Cached::Value(other.into_value().into()),
            })
        })?;
        Some(match known {
            Cached::Whole(number) => Term::Whole(number),
            Cached::Value(value) => value.as_float().map_or(Term::Shared(value), Term::Float),
        })
    }
}

/// The remainder has the divisor's sign, as in Python.
fn floored_remainder(a: i128, b: i128) -> Option<i128> {
    a.checked_rem(b)?.checked_add(b)?.checked_rem(b)
}

fn apply<'a>(operator: Operator, left: &Term, right: &Term) -> Option<Term<'a>> {
    if let Operator::Compare(relation) = operator {
        let order = left.compare(right)?;
        let holds = match relation {
            Relation::Below => order.is_lt(),
            Relation::AtMost => order.is_le(),
            Relation::Equal => order.is_eq(),
            Relation::Unequal => order.is_ne(),
            Relation::AtLeast => order.is_ge(),
            Relation::Above => order.is_gt(),
        };
        return Some(Term::Whole(holds.into()));
    }
    if let Some((a, b)) = left.whole().zip(right.whole()) {
        return Some(Term::Whole(match operator {
            Operator::Add => a.checked_add(b)?,
            Operator::Subtract => a.checked_sub(b)?,
            Operator::Multiply => a.checked_mul(b)?,
            Operator::Divide => a.checked_sub(floored_remainder(a, b)?)?.checked_div(b)?,
            Operator::Remainder => floored_remainder(a, b)?,
            _ => a.checked_pow(b.try_into().ok()?)?,
        }));
    }
    let (a, b) = (left.float()?, right.float()?);
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::Remainder => a.rem_euclid(b),
        _ => a.powf(b),
    };
    result.is_finite().then_some(Term::Float(result))
}

/// The results of a `for`, in which whole numbers are still exact.
fn each(frame: usize, [list, item]: &[Expression; 2], scope: &Scope) -> Option<Vec<Term<'static>>> {
    let list = list.items(scope)?;
    let items = list.value()?.items();
    scope.count_work(items.len())?;
    let result = |one: &Value| {
        let inner = scope.frame(frame - 1).after(std::slice::from_ref(one));
        let term = item.evaluate(&inner)?;
        // A list or a string is copied for each item, so the copies count as work too.
        scope.count_work(
            term.value().and_then(|value| value.len().map(|_| value.cells())).unwrap_or(0),
        )?;
        Some(term.detached())
    };
    items.iter().map(result).collect()
}

fn call<'a>(builtin: Builtin, arguments: &'a [Expression], scope: &'a Scope) -> Option<Term<'a>> {
    let first = &arguments[0];
    let is_aggregate =
        matches!(builtin, Builtin::Sum | Builtin::Min | Builtin::Max | Builtin::All | Builtin::Any);
    let terms: Vec<Term> = match &first.operation {
        Operation::Each(frame, pair) if is_aggregate && pair[1].kind.is_number() => {
            each(*frame, pair, scope)?
        }
        _ => arguments.iter().map(|argument| argument.evaluate(scope)).collect::<Option<_>>()?,
    };
    let list = terms.first().and_then(Term::value);
    if builtin == Builtin::Count && arguments[1].innermost_frame() > first.innermost_frame() {
        return count_by_table(first, &terms[1], scope);
    }
    if builtin != Builtin::Len || matches!(list, Some(Value::Text(_))) {
        scope.count_work(list.map_or(0, Value::cells))?;
    }
    let numbers = || -> Box<dyn Iterator<Item = Term>> {
        match list {
            Some(list) => Box::new(list.leaves().map(Term::of)),
            None => Box::new(terms.iter().cloned()),
        }
    };
    let order = |a: &Term, b: &Term| a.compare(b).unwrap_or(Ordering::Equal);
    let is_true = |term: Term| term.float() != Some(0.0);
    Some(match builtin {
        Builtin::Len => Term::Whole(list?.len()? as i128),
        Builtin::Sum => {
            numbers().try_fold(Term::Whole(0), |sum, number| apply(Operator::Add, &sum, &number))?
        }
        Builtin::Min => numbers().min_by(order)?.detached(),
        Builtin::Max => numbers().max_by(order)?.detached(),
        Builtin::Abs => match terms[0].whole() {
            Some(number) => Term::Whole(number.checked_abs()?),
            None => Term::Float(terms[0].float()?.abs()),
        },
        Builtin::All => Term::Whole(numbers().all(is_true).into()),
        Builtin::Any => Term::Whole(numbers().any(is_true).into()),
        Builtin::Count => Term::Whole(count(list?, &terms[1]) as i128),
        Builtin::Range => {
            let end = terms.last()?.whole()?;
            let start = if terms.len() == 2 { terms[0].whole()? } else { 0 };
            scope.count_work(
                Some(end.checked_sub(start)?.max(0)).filter(|len| *len <= LONGEST_RANGE)? as usize,
            )?;
            Term::owned(Value::List((start..end).map(|number| Value::Int(number as i64)).collect()))
        }
        Builtin::Set => {
            let mut items = first.items(scope)?.value()?.items().to_vec();
            sort(&mut items);
            items.dedup();
            Term::owned(Value::List(items))
        }
        Builtin::Tuple => {
            Term::owned(Value::List(terms.into_iter().map(Term::into_value).collect()))
        }
        Builtin::Prime => Term::Whole(is_prime(terms[0].whole()?.try_into().ok()?).into()),
        Builtin::Subsequence | Builtin::Permutation => {
            let items = |at: usize| Some(arguments[at].items(scope)?.value()?.items().to_vec());
            let (mut part, mut whole) = (items(0)?, items(1)?);
            let must_be_whole = builtin == Builtin::Permutation;
            if must_be_whole {
                sort(&mut part);
                sort(&mut whole);
            }
            let mut rest = whole.iter();
            let is_part = part.iter().all(|item| rest.any(|value| value == item));
            Term::Whole((is_part && (!must_be_whole || part.len() == whole.len())).into())
        }
    })
}

/// Miller and Rabin's test, which these bases make exact for 64 bits.
pub(in crate::inputs) fn is_prime(number: i64) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let number = number.max(0) as u128;
    if number < 2 || BASES.iter().any(|base| number.is_multiple_of(*base)) {
        return BASES.contains(&number);
    }
    let twos = (number - 1).trailing_zeros();
    BASES.iter().all(|base| {
        let step = |power: u128, bit: u32| {
            power * power % number * if (number - 1) >> bit & 1 == 1 { *base } else { 1 } % number
        };
        let start = (twos..=number.ilog2()).rev().fold(1, step);
        let squares = std::iter::successors(Some(start), |root| Some(root * root % number));
        start == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}

/// Counts how often `wanted` occurs at any depth, also as a letter of a string.
fn count(within: &Value, wanted: &Term) -> usize {
    match within {
        Value::Text(text) if !wanted.is(within) => {
            text.chars().filter(|letter| wanted.is(&Value::Char(*letter))).count()
        }
        _ if wanted.is(within) => 1,
        _ => within.items().iter().map(|item| count(item, wanted)).sum(),
    }
}

/// Counts by binary search in a sorted copy of the list, which is made once. This keeps
/// `count(a, x) for x in a` from taking quadratic time.
fn count_by_table<'a>(list: &'a Expression, wanted: &Term, scope: &'a Scope) -> Option<Term<'a>> {
    let table = list.cached(2, scope, || {
        let mut items = list.items(scope)?.value()?.items().to_vec();
        sort(&mut items);
        Some(Term::owned(Value::List(items)))
    })?;
    let (table, key) = (table.value()?, wanted.clone().into_value());
    if table.items().first().is_some_and(|item| discriminant(item) != discriminant(&key)) {
        scope.count_work(table.cells())?;
        return Some(Term::Whole(count(table, wanted) as i128));
    }
    let [start, end] = [Value::lt, Value::le]
        .map(|is_before| table.items().partition_point(|item| is_before(item, &key)));
    Some(Term::Whole((end - start) as i128))
}
