//! Makes copies of a declaration with some keys replaced or some constraints added. A test group has
//! such a copy, and a search makes one to try another reading of a statement.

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
        let narrower =
            Self::declare(tables, [&rules, assume].concat()).map_err(|(_, cause)| cause)?;
        Ok(Self { function: self.function.clone(), ..narrower })
    }

    /// Returns the declaration with one more `assume` in each input or method's parameter of this name.
    pub(crate) fn assuming(&self, name: &str, rule: &str) -> Option<Self> {
        self.changing(name, &|table| table.assume.push(rule.into()))
    }

    /// Returns the declaration with these rules in place of those of the table with their name.
    pub(crate) fn with_rules(&self, rules: &InputTable) -> Option<Self> {
        self.changing(&rules.name, &|table| *table = rules.laid_out_as(table))
    }

    pub(super) fn without_assumptions(&self) -> Option<Self> {
        let plain = |table: &InputTable| InputTable { assume: Vec::new(), ..table.clone() };
        Self::declare(self.source.0.iter().map(plain).collect(), Vec::new()).ok()
    }

    fn changing(&self, name: &str, change: &dyn Fn(&mut InputTable)) -> Option<Self> {
        let (mut tables, rules) = self.source.clone();
        let is_known = change_each(&mut tables, name, change);
        let narrower = Self::declare(tables, rules).ok().filter(|_| is_known)?;
        let (function, lenient) = (self.function.clone(), self.lenient.clone());
        Some(Self { function, lenient, ..narrower }.with_layout_of(self))
    }

    /// Gives a narrowed declaration the layout that the original has learnt from cases.
    pub(crate) fn with_layout_of(self, other: &Self) -> Self {
        Self { layout: other.layout.clone(), ..self }
    }

    /// Which rule these values break, if any.
    pub(crate) fn violation(&self, values: &[Value]) -> Option<String> {
        self.shape
            .check(&self.draft(values).0, &Scope::outside())
            .err()
            .map(|broken| broken.cause())
    }
}

/// Changes each input, block's input or command's column of this name. Returns false if there is none.
fn change_each(tables: &mut [InputTable], name: &str, change: &dyn Fn(&mut InputTable)) -> bool {
    let mut is_known = false;
    for table in tables {
        if table.name == name {
            change(table);
            is_known = true;
        }
        let columns = table.commands.iter_mut().flatten().map(|table| &mut table.columns);
        for inner in columns.chain(&mut table.input) {
            is_known |= change_each(inner, name, change);
        }
    }
    is_known
}
