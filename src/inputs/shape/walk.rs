//! Reaches the parts of a value, each with its shape and its scope, whatever the shapes are.

use fastrand::Rng;

use super::scalar::Domain;
use super::{List, Scalar, Shape};
use crate::inputs::Value;
use crate::inputs::expression::Scope;

type Visitor<'a> = &'a mut dyn FnMut(&Shape, &mut Value, &Scope);
type PathVisitor<'a> = &'a mut dyn FnMut(&Shape, &mut Value, &Scope, &[usize]) -> bool;

impl Shape {
    /// Visits the value's items or fields in order. Each one's index is `scope.earlier.len()`.
    pub(in crate::inputs) fn each_part(&self, value: &mut Value, scope: &Scope, visit: Visitor) {
        if let Some(list) = self.list() {
            value.edit(|items| {
                List::each_item(items, scope, |item, scope| {
                    visit(&list.item, item, scope);
                    Some(())
                })
            });
        } else if let (Some(row), Value::List(values)) = (self.row(value), value) {
            for (index, field) in row.fields.iter().enumerate().take(values.len()) {
                let (earlier, rest) = values.split_at_mut(index);
                visit(&field.shape, &mut rest[0], &scope.after(earlier));
            }
        }
    }

    /// Visits each value of a whole input with its path, outer values first. If the visitor returns
    /// false, the parts of that value are skipped.
    pub(in crate::inputs) fn walk(&self, input: &mut Value, visit: PathVisitor) {
        self.walk_from(input, &Scope::outside(), &mut Vec::new(), visit);
    }

    fn walk_from(
        &self,
        value: &mut Value,
        scope: &Scope,
        path: &mut Vec<usize>,
        visit: PathVisitor,
    ) {
        if visit(self, value, scope, path) {
            self.each_part(value, scope, &mut |shape, part, scope| {
                path.push(scope.earlier.len());
                shape.walk_from(part, scope, path, visit);
                path.pop();
            });
        }
    }

    /// Visits the part that this path leads to.
    pub(in crate::inputs) fn at(
        &self,
        path: &[usize],
        value: &mut Value,
        scope: &Scope,
        visit: Visitor,
    ) {
        let Some((index, rest)) = path.split_first() else { return visit(self, value, scope) };
        self.each_part(value, scope, &mut |shape, part, scope| {
            if scope.earlier.len() == *index {
                shape.at(rest, part, scope, visit);
            }
        });
    }

    /// Visits every scalar in the value, except those that earlier values leave no allowed value.
    pub(in crate::inputs) fn each_scalar(
        &self,
        value: &mut Value,
        scope: &Scope,
        visit: &mut dyn FnMut(&Scalar, &Domain, &mut Value),
    ) {
        match self {
            Self::Scalar(scalar) => {
                scalar.domain(scope).iter().for_each(|domain| visit(scalar, domain, value))
            }
            _ => self.each_part(value, scope, &mut |shape, part, scope| {
                shape.each_scalar(part, scope, visit)
            }),
        }
    }

    /// Overwrites a block of cells, `side` long in every dimension, with the ranks that `new_rank`
    /// returns. Each row gets a copy of the generator `corner`, so that the block starts at the
    /// same place in all.
    pub(in crate::inputs) fn fill_block(
        &self,
        value: &mut Value,
        scope: &Scope,
        side: usize,
        mut corner: Rng,
        new_rank: &mut dyn FnMut(&Scalar, &[Value; 2]) -> Option<Value>,
    ) {
        if let Self::Scalar(scalar) = self {
            let painted = scalar
                .domain(scope)
                .and_then(|domain| Some(domain.value(new_rank(scalar, &domain.bounds)?)));
            return painted.into_iter().for_each(|painted| *value = painted);
        }
        let width = if self.list().is_some() { side } else { usize::MAX / 2 };
        let start =
            (corner.f64() * (value.len().unwrap_or(0).saturating_sub(width) + 1) as f64) as usize;
        self.each_part(value, scope, &mut |shape, part, scope| {
            if (start..start + width).contains(&scope.earlier.len()) {
                shape.fill_block(part, scope, side, corner.clone(), new_rank);
            }
        });
    }
}
