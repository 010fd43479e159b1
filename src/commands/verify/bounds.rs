//! Which declared bounds no case reaches, in the whole suite and in each group that narrows them.

use std::sync::{Mutex, PoisonError};

use crate::base::text::brief;
use crate::inputs::{Bound, Schema, Value};
use crate::load::{Filter, Problem};

pub(super) struct UnreachedBounds<'a>(Vec<Part<'a>>);

struct Part<'a> {
    /// A group's name and cases; by default the whole suite.
    group: Option<(&'a str, &'a Filter)>,
    schema: &'a Schema,
    unreached: Mutex<Vec<Bound>>,
}

impl<'a> UnreachedBounds<'a> {
    pub(super) fn of(problem: &'a Problem) -> Self {
        let (schema, common) = (&problem.interface.schema, problem.interface.schema.bounds());
        let narrowed = problem.scoring.groups.iter().filter_map(|group| {
            let schema = group.schema.as_ref()?;
            let mut unreached = schema.bounds();
            unreached.retain(|bound| common.iter().all(|other| other.text != bound.text));
            Some(Part {
                group: Some((&group.name, &group.filter)),
                schema,
                unreached: unreached.into(),
            })
        });
        let mut parts: Vec<Part> = narrowed.collect();
        parts.insert(0, Part { group: None, schema, unreached: common.into() });
        // Nobody has vouched for a draft's bounds.
        parts.retain(|_| !schema.is_from_statement());
        Self(parts)
    }

    pub(super) fn note(&self, case_name: &str, values: &[Value]) {
        for part in self
            .0
            .iter()
            .filter(|part| part.group.is_none_or(|(_, cases)| cases.matches(case_name)))
        {
            let unreached = || part.unreached.lock().unwrap_or_else(PoisonError::into_inner);
            let mut left = unreached().clone();
            part.schema.remove_reached(values, &mut left);
            unreached().retain(|bound| left.contains(bound));
        }
    }

    pub(super) fn notes(self) -> impl Iterator<Item = String> {
        self.0.into_iter().filter_map(|Part { group, unreached, .. }| {
            let bounds = unreached.into_inner().unwrap_or_else(PoisonError::into_inner);
            let texts: Vec<String> = bounds.into_iter().map(|bound| bound.text).collect();
            let of_group = group.map_or(String::new(), |(name, _)| format!(" of {name}"));
            (!texts.is_empty()).then(|| {
                format!("no case{of_group} reaches these bounds: {}", brief(texts.join(", "), 1000))
            })
        })
    }
}
