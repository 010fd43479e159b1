//! The type of an input or a result, from what the signatures say and what the examples hold.

use super::examples::Cell;
use crate::inputs::{Annotation, Base, Type, Value};

/// What one file says of a type.
#[derive(Clone, Copy)]
pub(super) struct Hint<'a> {
    pub annotation: &'a Annotation,
    pub has_checked_types: bool,
}

/// Whether these are whole numbers in a table, which doesn't always put a string in quotes.
pub(super) fn may_be_strings(cells: &[&Cell]) -> bool {
    cells.iter().all(|cell| cell.bare.is_some() && cell.value.as_int().is_some())
}

impl Hint<'_> {
    pub(super) fn wants_nodes(&self) -> bool {
        matches!(self.annotation, Annotation::Known(ty) if ty.base.has_nodes())
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Typed {
    pub ty: Type,
    /// Whether a compiled signature has this type, so that an `int` can't be widened to a `long`.
    pub is_fixed: bool,
}

/// Returns `None` if the values have no one type. `described` counts if no file states a type: it is the
/// tree or linked list that a plain list stands for, or a string where digits have no quotes.
pub(super) fn infer(hints: &[Hint], cells: &[&Cell], described: Option<Base>) -> Option<Typed> {
    let fits = |ty: &Type| cells.iter().all(|cell| cell.typed(*ty).is_some());
    let known = |has_checked_types: bool| {
        let of_kind = hints.iter().filter(move |hint| hint.has_checked_types == has_checked_types);
        of_kind.filter_map(|hint| {
            if let Annotation::Known(ty) = hint.annotation { Some(*ty) } else { None }
        })
    };
    // Of two compiled files, one may take a `long` where the other takes an `int`.
    if let Some(ty) =
        known(true).filter(fits).min_by_key(|ty| !matches!(ty.base, Base::Int | Base::Char))
    {
        return Some(Typed { ty, is_fixed: true });
    }
    let seen = of_values(cells, described);
    let is_float = seen.is_some_and(|ty| ty.base == Base::Float);
    let widened = |ty: Type| match ty.base {
        Base::Int | Base::Long if is_float => vec![Type { base: Base::Float, ..ty }],
        Base::Int => vec![ty, Type { base: Base::Long, ..ty }],
        _ => vec![ty],
    };
    let mut hinted: Vec<Type> = known(false).flat_map(widened).filter(fits).collect();
    hinted.sort_by_key(|ty| ty.base != Base::Char);
    let ty = hinted.first().copied().or(seen.filter(fits))?;
    Some(Typed { ty, is_fixed: false })
}

fn of_values(cells: &[&Cell], described: Option<Base>) -> Option<Type> {
    fn depth(value: &Value) -> usize {
        match value {
            Value::List(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    let depth = cells.iter().map(|cell| depth(&cell.value)).max().unwrap_or(0);
    let any = |is_so: fn(&Value) -> bool| cells.iter().any(|cell| cell.value.leaves().any(is_so));
    // No number is written with a zero in front, or with more digits than 64 bits hold.
    let is_no_number = |digits: &str| {
        digits.len() > 1
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && (digits.starts_with('0') || digits.parse::<i64>().is_err())
    };
    let is_string = described == Some(Base::String)
        || cells.iter().filter_map(|cell| cell.bare.as_deref()).any(is_no_number);
    let base = if is_string || any(|leaf| matches!(leaf, Value::Text(_))) {
        Base::String
    } else if any(|leaf| matches!(leaf, Value::Bool(_))) {
        Base::Bool
    } else if any(|leaf| matches!(leaf, Value::Float(_))) {
        Base::Float
    } else if any(|leaf| leaf.as_int().is_some_and(|number| i32::try_from(number).is_err())) {
        Base::Long
    } else if any(|leaf| *leaf == Value::Null) {
        Base::BinaryTree
    } else {
        described.filter(|_| depth > 0).unwrap_or(Base::Int)
    };
    Some(Type { base, depth: depth.checked_sub(usize::from(base.has_nodes()))? })
}
