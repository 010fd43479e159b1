//! The values that an expression can see from one place in an input.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::inputs::Value;

/// How many items the expressions of one input may go through. Nested `for` clauses could run for hours.
const MOST_WORK: u64 = 50_000_000;

/// One frame of values, with a link to the frames around it.
pub(in crate::inputs) struct Scope<'a> {
    parent: Option<&'a Scope<'a>>,
    /// How many frames are open here. It is 0 outside the input.
    depth: usize,
    /// A row's earlier fields, or a list's earlier items.
    pub earlier: &'a [Value],
    /// In a list's frame, the length of the whole list.
    pub(super) len: usize,
    occurrences: Option<&'a Occurrences>,
    /// Results that take long, by the address of their expression. Without them, a bound such as
    /// `max(a)` would be worked out again for each of a million items.
    cache: RefCell<Vec<(usize, Cached)>>,
    work: Cell<u64>,
}

#[derive(Clone)]
pub(super) enum Cached {
    Whole(i128),
    Value(Rc<Value>),
}

/// How often each item, or first column, has occurred in a list so far, and how many items that covers.
#[derive(Default)]
pub(in crate::inputs) struct Occurrences(RefCell<(usize, HashMap<Value, usize>)>);

impl<'a> Scope<'a> {
    pub(in crate::inputs) fn outside() -> Self {
        let (cache, work) = Default::default();
        Self { parent: None, depth: 0, earlier: &[], len: 0, occurrences: None, cache, work }
    }

    /// Opens a row's frame, for the field that follows the `earlier` ones.
    pub(in crate::inputs) fn after<'b>(&'b self, earlier: &'b [Value]) -> Scope<'b> {
        Scope { parent: Some(self), depth: self.depth + 1, earlier, ..Scope::outside() }
    }

    /// Opens a list's frame, for the item that follows the `earlier` ones in a list of `len`.
    pub(in crate::inputs) fn item<'b>(
        &'b self,
        earlier: &'b [Value],
        len: usize,
        occurrences: &'b Occurrences,
    ) -> Scope<'b> {
        Scope { len, occurrences: Some(occurrences), ..self.after(earlier) }
    }

    pub(in crate::inputs) fn depth(&self) -> usize {
        self.depth
    }

    pub(in crate::inputs) fn frame(&self, frame: usize) -> &Self {
        match self.parent {
            Some(parent) if self.depth > frame + 1 => parent.frame(frame),
            _ => self,
        }
    }

    pub(super) fn get_or_cache(
        &self,
        key: usize,
        work_out: impl FnOnce() -> Option<Cached>,
    ) -> Option<Cached> {
        if let Some((_, known)) = self.cache.borrow().iter().find(|(known, _)| *known == key) {
            return Some(known.clone());
        }
        let result = work_out()?;
        self.cache.borrow_mut().push((key, result.clone()));
        Some(result)
    }

    /// Counts these items against `MOST_WORK`, and returns `None` once that is exceeded.
    pub(in crate::inputs) fn count_work(&self, items: usize) -> Option<()> {
        let work = &self.frame(0).work;
        work.set(work.get().saturating_add(items as u64));
        (work.get() <= MOST_WORK).then_some(())
    }

    pub(in crate::inputs) fn is_over_work_limit(&self) -> bool {
        self.count_work(0).is_none()
    }

    pub(super) fn count_earlier(&self, wanted: &Value) -> Option<usize> {
        let (covered, counts) = &mut *self.occurrences?.0.borrow_mut();
        for item in self.earlier.get(*covered..)? {
            let first = item.items().first().unwrap_or(item);
            *counts.entry(first.as_word()).or_default() += 1;
        }
        *covered = self.earlier.len();
        Some(counts.get(&wanted.as_word()).copied().unwrap_or(0))
    }
}
