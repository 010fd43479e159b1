//! A group's declaration: the problem's own, with some keys replaced and some rules added.

use super::declare::{InputTable, narrow_each};
use super::expression::Scope;
use super::{Schema, Value};

impl Schema {
    /// Returns the declaration with these changes and rules. It has the same inputs, written in the
    /// same way.
    pub(crate) fn within(&self, changes: &[InputTable], assume: &[String]) -> Result<Self, String> {
        let (mut tables, rules) = self.source.clone();
        if tables.is_empty() {
            return Err(
                "there are no declared inputs to narrow; declare them with [[input]]".into()
            );
        }
        narrow_each(&mut tables, changes)?;
        let own = Self::declare(tables, [&rules, assume].concat()).map_err(|(_, cause)| cause)?;
        Ok(Self { function: self.function.clone(), ..own })
    }

    /// Gives a narrowed declaration the layout that the original has learnt from cases.
    pub(crate) fn with_layout_of(self, other: &Self) -> Self {
        Self { layout: other.layout.clone(), ..self }
    }

    /// Which rule these values break, if any.
    pub(crate) fn objection(&self, values: &[Value]) -> Option<String> {
        self.shape
            .check(&self.draft(values).0, &Scope::outside())
            .err()
            .map(|broken| broken.cause())
    }
}
