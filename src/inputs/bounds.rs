//! The ends of the declared sizes and ranges, and which of them an input reaches.

use super::expression::{Expression, Scope};
use super::shape::{Allowed, Extent, Scalar, Shape, Text};
use super::{Schema, ShapeId, Value};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Bound {
    shape: ShapeId,
    /// 0 for the least, and 1 for the most.
    side: usize,
    /// The bound as a report shows it, such as `len(a) = 100`.
    pub text: String,
}

/// Returns the ends of a shape's range or size. Floats and bigints are left out, since they seldom hit an end exactly.
fn ends(shape: &Shape) -> Option<&[Expression; 2]> {
    match (shape, shape.list().map(|list| &list.size)) {
        (Shape::Text(Text { number: Some(_), .. }), _) => None,
        (Shape::Scalar(Scalar { allowed: Allowed::Range(ends), base, .. }), _)
            if base.is_integer() =>
        {
            Some(ends)
        }
        (_, Some(Extent::Between(ends))) => Some(ends),
        _ => None,
    }
}

fn collect(shape: &Shape, name: &str, depth: usize, found: &mut Vec<Bound>) {
    if let (Some(ends), Some(id)) = (ends(shape), shape.id()) {
        let measured = if shape.list().is_some() { format!("len({name})") } else { name.into() };
        let bound = |side: usize| Bound {
            shape: id,
            side,
            text: format!("{measured} = {}", ends[side].text),
        };
        found.extend([0, 1].map(bound));
    }
    for field in shape.rows().into_iter().flat_map(|row| &row.fields) {
        let inner = format!("{name}.{}", field.name);
        collect(&field.shape, inner.trim_start_matches('.'), depth, found);
    }
    if let Some(list) = shape.list() {
        let index = ["i", "j", "k"][depth.min(2)];
        collect(&list.item, &format!("{name}[{index}]"), depth + 1, found);
    }
}

impl Schema {
    pub(crate) fn bounds(&self) -> Vec<Bound> {
        let mut found = Vec::new();
        collect(&self.shape, "", 0, &mut found);
        found
    }

    /// Removes the bounds that these values reach.
    pub(crate) fn remove_reached(&self, values: &[Value], bounds: &mut Vec<Bound>) {
        if bounds.is_empty() {
            return;
        }
        let visit = &mut |shape: &Shape, value: &mut Value, scope: &Scope, _: &[usize]| {
            let Some(ends) = ends(shape) else { return true };
            let own = if shape.list().is_some() {
                value.len().map(|len| len as i64)
            } else {
                value.as_int()
            };
            bounds.retain(|bound| {
                Some(bound.shape) != shape.id() || ends[bound.side].whole(scope) != own
            });
            !bounds.is_empty()
        };
        self.shape.walk(&mut self.draft(values).0, visit);
    }
}
