//! Narrower copies of a declaration, with some keys replaced and some rules added, as a group has one.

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

    /// Returns the declaration with one more `assume` in each input or method's parameter of this name.
    pub(crate) fn assuming(&self, name: &str, rule: &str) -> Option<Self> {
        let (mut tables, rules) = self.source.clone();
        let mut is_known = false;
        let mut add = |table: &mut InputTable| {
            is_known |= table.name == name;
            table.assume.extend((table.name == name).then(|| rule.into()));
        };
        for table in &mut tables {
            add(table);
            table.commands.iter_mut().flatten().flat_map(|own| &mut own.columns).for_each(&mut add);
        }
        let own = Self::declare(tables, rules).ok().filter(|_| is_known)?;
        Some(Self { function: self.function.clone(), ..own }.with_layout_of(self))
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
