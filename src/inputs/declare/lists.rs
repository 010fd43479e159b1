//! Declares one input: a list for each of its dimensions, around what they hold.

use super::bounds::{span, variety};
use super::{Checked, Declared, Declarer, InputTable};
use crate::base::text::count;
use crate::inputs::expression::{Form, Frame, Kind};
use crate::inputs::layout::{Gap, Spot};
use crate::inputs::random::Purpose;
use crate::inputs::shape::{Extent, List, Order, PassedAs, Shape, Terminator};
use crate::inputs::{Base, Type, UNSTATED_LENGTH};

/// How a solution gets the rows of an input with columns. The lines of a `string[]` are rows, and so
/// are the innermost lists of any other type.
pub(super) fn passed_as(ty: Type) -> PassedAs {
    match ty.base {
        Base::String if ty.depth < 2 => PassedAs::Line,
        Base::String => PassedAs::Strings,
        Base::Call => PassedAs::Block,
        _ => PassedAs::Columns,
    }
}

/// How many lists lie around the input's rows, strings or single values.
pub(super) fn levels(table: &InputTable, ty: Type) -> usize {
    ty.depth
        - usize::from(
            table.has_rows() && !matches!(passed_as(ty), PassedAs::Line | PassedAs::Block),
        )
}

impl Declarer {
    pub(super) fn input(&mut self, table: &InputTable, ty: Type) -> Checked<Declared> {
        table.check_keys(ty)?;
        check_size_count(table, ty)?;
        if table.terminator.is_some() && levels(table, ty) == 0 {
            return Err("`terminator` applies to lists, and this is one row or value".into());
        }
        let (mut shape, kind) = self.level(table, ty, 0)?;
        let column = shape.structure().and_then(|structure| structure.ordered_column());
        if let Some(list) = shape.list_mut().filter(|_| table.has_order()) {
            list.orders.push(Order { column, distinct: table.distinct, sorted: table.sorted });
            let least = kind.span[0];
            if let Some(values) =
                variety(&list.item).filter(|values| table.distinct && least > *values)
            {
                return Err(format!("{least} distinct items are needed, but only {values} exist"));
            }
        } else if table.has_order() {
            return Err(
                "`distinct` and `sorted` apply to lists, and this is one row or value".into()
            );
        }
        if let Some((list, line)) = shape.list_mut().zip(table.terminator.as_ref()) {
            (list.terminator, list.is_uncounted) = (Some(Terminator::new(line)), true);
        }
        if let Some((id, is_new)) = shape.id().zip(table.new_line) {
            self.layout.declare(id, Spot::Before, if is_new { Gap::Line } else { Gap::Blank });
        }
        Ok((shape, kind))
    }

    /// Declares the list at this level of the input. The closure `item` declares what it holds, and
    /// can refer to the list's length and index.
    pub(in crate::inputs) fn list(
        &mut self,
        table: &InputTable,
        level: usize,
        noun: &'static str,
        item: impl FnOnce(&mut Self) -> Checked<Declared>,
    ) -> Checked<(List, Kind)> {
        if self.names.len() > 40 {
            return Err("it is nested too deeply".into());
        }
        let (id, size) = (self.new_shape(Purpose::Size), self.extent(table.size_at(level))?);
        let mut length = Kind { depends_on: vec![id], ..Kind::new(Form::Whole, span(&size)) };
        if let Extent::Exactly(size) = &size {
            length.depends_on.extend(&size.kind.depends_on);
        }
        let name = (level == 0).then(|| table.name.clone());
        self.names.push(Frame::Item { name, length: length.clone() });
        let item = item(self);
        self.names.pop();
        let (item, item_kind) = item?;
        let (orders, totals) = Default::default();
        let list = List {
            id,
            item: item.into(),
            size,
            unstated_length: UNSTATED_LENGTH,
            rectangle: None,
            is_uncounted: false,
            terminator: None,
            orders,
            totals,
            noun,
        };
        Ok((list, Kind { form: Form::List(item_kind.into()), ..length }))
    }

    fn level(&mut self, table: &InputTable, ty: Type, level: usize) -> Checked<Declared> {
        let outermost = self.names.len() - level;
        let plain = |(list, kind)| (Shape::List(list), kind);
        let (mut shape, kind) = match (self.structure(table, ty, level), ty.base) {
            (Some(structure), _) => structure?,
            _ if level < levels(table, ty) => {
                plain(self.outer_list(table, ty, level, |declarer| {
                    declarer.level(table, ty, level + 1)
                })?)
            }
            _ if table.commands.is_some() => return self.commands(table, ty),
            _ if table.has_rows() => {
                return self.row(table, ty, |_| Ok(table.columns.clone().unwrap_or_default()));
            }
            (_, Base::Block) => return self.block(table),
            (_, Base::String) if table.one_of.is_none() => self.text(table, level)?,
            (_, Base::BigInt) => return self.bigint(table),
            (_, Base::LinkedList) => plain(
                self.list(table, level, "node", |declarer| declarer.scalar(table, Base::Int))?,
            ),
            (_, base) => return self.scalar(table, base),
        };
        let is_string = matches!(shape, Shape::Text(_));
        let list = shape.list_mut().expect("each of those is a list");
        let is_innermost = list.item.list().is_none() || matches!(*list.item, Shape::Text(_));
        let is_side = table.rectangular && level > 0;
        list.rectangle = is_side.then_some(outermost);
        // A rectangle's width isn't written by default, since the end of the line shows it.
        list.is_uncounted = !table.counted.unwrap_or(!(is_side && list.item.list().is_none()));
        if let Some(gap) = table.separator.filter(|_| is_innermost && !is_string) {
            if gap == Gap::Nothing && !list.has_one_letter_items() {
                return Err(
                    "`separator = \"none\"` applies to `char` values and to numbers from 0 to 9"
                        .into(),
                );
            }
            self.layout.declare(list.id, Spot::Between, gap);
        }
        Ok((shape, kind))
    }

    /// Declares a list that stands for one `[]` of the type, with the orders that its columns ask for.
    pub(in crate::inputs) fn outer_list(
        &mut self,
        table: &InputTable,
        ty: Type,
        level: usize,
        item: impl FnOnce(&mut Self) -> Checked<Declared>,
    ) -> Checked<(List, Kind)> {
        let noun = match ty.base {
            Base::Block => "block",
            Base::Call => "call",
            _ if level + 1 < ty.dimensions() => "row",
            _ => "item",
        };
        let (mut list, kind) = self.list(table, level, noun, item)?;
        if let Shape::Row(row) = &*list.item {
            let columns = table.columns.iter().flatten().rev().zip((0..row.fields.len()).rev());
            for (table, column) in columns.filter(|(table, _)| table.orders_rows()) {
                let name = if table.name.is_empty() {
                    format!("column {column}")
                } else {
                    table.name.clone()
                };
                list.orders.push(Order {
                    column: Some((column, name)),
                    distinct: table.distinct,
                    sorted: table.sorted,
                });
            }
        }
        Ok((list, kind))
    }
}

/// Checks that `size` has an entry for each dimension. The last may be left out where other keys
/// imply them.
fn check_size_count(table: &InputTable, ty: Type) -> Checked<()> {
    let Some(given) = table.size.as_ref().map(Vec::len) else { return Ok(()) };
    let is_told = table.has_rows()
        || ty.base == Base::String && (table.pattern.is_some() || table.one_of.is_some());
    let has_no_length = ty.base == Base::String
        && (table.has_rows() && ty.depth < 2 || !table.has_rows() && table.one_of.is_some());
    match given {
        _ if has_no_length && given == ty.dimensions() => {
            Err("its columns or `one_of` tell how long each string is, so leave that out of `size`"
                .into())
        }
        _ if given == ty.dimensions()
            || is_told && (levels(table, ty)..ty.dimensions()).contains(&given) =>
        {
            Ok(())
        }
        _ => Err(format!(
            "{ty} has {}, but `size` lists {given} (a range of lengths is one entry: [[1, 10]])",
            count(ty.dimensions(), "dimension")
        )),
    }
}
