//! A group's declaration: the problem's own, with some keys replaced and some rules added.

use super::declare::{InputTable, WrittenExtent};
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

fn narrow_each(tables: &mut [InputTable], changes: &[InputTable]) -> Result<(), String> {
    for change in changes {
        let table = tables.iter_mut().find(|own| own.name == change.name);
        narrow(
            table.ok_or_else(|| format!("`{}` is no declared input; a column or a block's input goes under `columns` or `input` of its own", change.name))?,
            change.clone(),
        )?;
    }
    Ok(())
}

fn narrow(table: &mut InputTable, change: InputTable) -> Result<(), String> {
    let name = &change.name;
    let changes_form = change.ty.is_some_and(|ty| Some(ty) != table.ty)
        || change.commands.is_some()
        || change.separator.is_some()
        || change.new_line.is_some()
        || change.counted.is_some()
        || change.graph.is_some() && table.graph.is_none();
    if changes_form {
        return Err(format!("`{name}` can only be narrowed, and keeps its type and its form"));
    }
    for (level, extent) in change.size.into_iter().flatten().enumerate() {
        // A case writes a list's length unless the size is exact. So an exact size must stay exact,
        // and a range must stay a range.
        match (table.size.as_mut().and_then(|own| own.get_mut(level)), extent) {
            (Some(WrittenExtent::One(own)), WrittenExtent::One(same)) if *own == same => {}
            (Some(WrittenExtent::One(_)), _) => {
                return Err(format!("`{name}` has an exact size; narrow the number that gives it"));
            }
            (Some(own), WrittenExtent::One(exact)) => *own = WrittenExtent::Pair(vec![exact; 2]),
            (Some(own), pair) => *own = pair,
            (None, _) => return Err(format!("`{name}` has no declared size to narrow")),
        }
    }
    if change.one_of.is_some() {
        (table.range, table.alphabet, table.pattern) = Default::default();
    }
    table.one_of = change.one_of.or(table.one_of.take());
    table.range = change.range.or(table.range.take());
    table.alphabet = change.alphabet.or(table.alphabet.take());
    table.pattern = change.pattern.or(table.pattern.take());
    table.graph = change.graph.or(table.graph.take());
    table.distinct |= change.distinct;
    table.sorted |= change.sorted;
    table.rectangular |= change.rectangular;
    table.assume.extend(change.assume);
    narrow_each(
        table.columns.as_deref_mut().unwrap_or_default(),
        &change.columns.unwrap_or_default(),
    )?;
    narrow_each(table.input.as_deref_mut().unwrap_or_default(), &change.input.unwrap_or_default())
}
