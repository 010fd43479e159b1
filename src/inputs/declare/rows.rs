//! Declares what has named fields: the inputs, a block, and a row with columns.

use super::bounds::span;
use super::lists::{levels, passed_as};
use super::{Checked, Declared, Declarer, InputTable, check_name};
use crate::base::text::count;
use crate::inputs::expression::{self, Form, Frame, Kind};
use crate::inputs::random::Purpose;
use crate::inputs::shape::{Assumption, Field, PassedAs, Row, Shape};
use crate::inputs::{Base, ShapeId, Type};

/// A bound on a sum over the tests is taken to limit their sizes if it is at most this. A greater one
/// is taken to limit their values.
const LARGEST_SIZE_SUM: f64 = 1e7;

impl Declarer {
    pub(super) fn add_input(&mut self, row: &mut Row, table: &InputTable) -> Checked<()> {
        if table.name.is_empty() {
            return Err("an input has no `name`".into());
        }
        check_name(&table.name)?;
        let mut add = || {
            self.add_field(row, table, table.ty.ok_or("it has no `type`")?)?;
            let mut about_the_whole =
                table.assume.iter().filter(|rule| !is_for_each_row(rule, table));
            about_the_whole.try_for_each(|rule| self.add_assumption(row, rule))
        };
        add().map_err(|cause| format!("input `{}`: {cause}", table.name))
    }

    fn add_field(&mut self, row: &mut Row, table: &InputTable, ty: Type) -> Checked<()> {
        if !table.name.is_empty() && row.fields.iter().any(|earlier| earlier.name == table.name) {
            return Err("an earlier one has the same name".into());
        }
        let declared = self.input(table, ty)?;
        let id = self.push_field(row, &table.name, ty, declared);
        self.layout.declared_empty_lines.extend(table.blank_line.map(|has_one| (id, has_one)));
        Ok(())
    }

    pub(super) fn push_field(
        &mut self,
        row: &mut Row,
        name: &str,
        ty: Type,
        (shape, kind): Declared,
    ) -> ShapeId {
        if let Some(Frame::Fields(known)) = self.names.last_mut() {
            known.push((name.into(), kind));
        }
        let id = self.new_shape(Purpose::Free);
        row.fields.push(Field { id, name: name.into(), ty, shape });
        id
    }

    pub(super) fn add_assumption(&mut self, row: &mut Row, rule: &str) -> Checked<()> {
        let condition = expression::parse(rule, &mut self.names)?;
        if row.fields.is_empty() || condition.is_constant() || condition.kind.span != [0.0, 1.0] {
            return Err(format!("`{rule}` is no condition on the inputs, such as `a < b`"));
        }
        for assumption in Assumption::split(condition, self.names.len() - 1) {
            if let Shape::List(list) = &mut row.fields[assumption.last_field].shape
                && let Some(total) = assumption.total()
            {
                // Such a bound is there to limit a program's work, so the summed numbers count as sizes
                // even if they are the length of no list.
                let is_size = |shape| self.purposes[shape] == Purpose::Size;
                let has_size = total.shapes().any(is_size);
                let limits_work =
                    list.item.is_block() && total.bound.kind.span[1] <= LARGEST_SIZE_SUM;
                if limits_work && !has_size {
                    total.shapes().for_each(|shape| self.purposes[shape] = Purpose::Size);
                }
                list.totals.extend((has_size || limits_work).then_some(total));
            }
            row.assumptions.push(assumption);
        }
        Ok(())
    }

    /// Declares a row. `fill` adds its fields, and then the table's rules that name a field are added.
    pub(super) fn fields(
        &mut self,
        table: &InputTable,
        passed_as: PassedAs,
        fill: impl FnOnce(&mut Self, &mut Row) -> Checked<()>,
    ) -> Checked<(Row, Kind)> {
        expression::check_depth(self.names.len())?;
        let mut row = Row { passed_as, ..Row::default() };
        self.names.push(Frame::Fields(Vec::new()));
        fill(self, &mut row)?;
        for rule in table.assume.iter().filter(|rule| is_for_each_row(rule, table)) {
            self.add_assumption(&mut row, rule)?;
        }
        let Some(Frame::Fields(known)) = self.names.pop() else {
            unreachable!("it was pushed above")
        };
        let width = known.len() as f64;
        Ok((row, Kind::new(Form::Row(known), [width; 2])))
    }

    pub(super) fn block(&mut self, table: &InputTable) -> Checked<Declared> {
        let (row, kind) = self.fields(table, PassedAs::Block, |declarer, row| {
            table.input.iter().flatten().try_for_each(|input| declarer.add_input(row, input))
        })?;
        Ok((Shape::Row(row), kind))
    }

    /// Declares a row. `columns` returns its columns, given the width that `size` states, if any.
    pub(in crate::inputs) fn row(
        &mut self,
        table: &InputTable,
        ty: Type,
        columns: impl FnOnce(Option<f64>) -> Checked<Vec<InputTable>>,
    ) -> Checked<Declared> {
        let size = table.size_at(levels(table, ty));
        let stated = size.map(|size| self.extent(Some(size))).transpose()?.map(|size| span(&size));
        let columns = columns(stated.map(|[least, _]| least))?;
        if columns.is_empty() || stated.is_some_and(|stated| stated != [columns.len() as f64; 2]) {
            return Err(format!(
                "each row has {}, so its size must be that",
                count(columns.len(), "column")
            ));
        }
        let (row, kind) = self.fields(table, passed_as(ty), |declarer, row| {
            columns.iter().try_for_each(|column| declarer.add_column(row, column, table, ty))
        })?;
        Ok((Shape::Row(row), kind))
    }

    /// Declares a column. If it doesn't say which values it allows, it takes that from its input.
    pub(super) fn add_column(
        &mut self,
        row: &mut Row,
        table: &InputTable,
        input: &InputTable,
        ty: Type,
    ) -> Checked<()> {
        let label = if table.name.is_empty() {
            row.fields.len().to_string()
        } else {
            format!("`{}`", table.name)
        };
        let mut add = || {
            if !table.name.is_empty() {
                check_name(&table.name)?;
            }
            let is_number = table.range.is_some() && ty.base == Base::String;
            let own_ty = table
                .ty
                .unwrap_or(Type { base: if is_number { Base::Long } else { ty.base }, depth: 0 });
            if own_ty.depth > 1
                || own_ty.base.has_nodes()
                || own_ty.base == Base::Block
                || table.has_rows()
            {
                return Err(
                    "a column holds one value, or a list of them; for more, use a block".into()
                );
            }
            if row.list_column().is_some() {
                return Err("only the last column can be a list; for more, use a block".into());
            }
            if table.terminator.is_some()
                || table.blank_line.is_some()
                || table.is_list() && table.separator.is_some()
            {
                return Err("a row is one line of words; for another layout, use a block".into());
            }
            if ty.base != Base::String
                && own_ty.base != ty.base
                && (own_ty.base, ty.base) != (Base::Int, Base::Long)
            {
                return Err(format!(
                    "a row of {ty} can't hold a {own_ty}; for mixed columns, the type is string[]"
                ));
            }
            let mut column = table.clone();
            if table.orders_rows() {
                (column.distinct, column.sorted) = Default::default();
            }
            if own_ty.base == Base::Float {
                column.decimals = table.decimals.or(input.decimals);
            }
            if table.range.is_none()
                && table.alphabet.is_none()
                && table.pattern.is_none()
                && table.one_of.is_none()
            {
                column.one_of.clone_from(&input.one_of);
                match own_ty.base {
                    Base::String => {
                        (column.alphabet, column.pattern) =
                            (input.alphabet.clone(), input.pattern.clone())
                    }
                    Base::Char => column.alphabet.clone_from(&input.alphabet),
                    Base::Bool => {}
                    _ => column.range.clone_from(&input.range),
                }
            }
            if own_ty.base == Base::String
                && column.one_of.is_none()
                && row.passed_as == PassedAs::Strings
                && !table.is_list()
            {
                let length = input.size_at(ty.depth);
                column.size = column.size.or(length.map(|length| vec![length.clone()]));
            }
            self.add_field(row, &column, own_ty)?;
            table.assume.iter().try_for_each(|rule| self.add_assumption(row, rule))
        };
        add().map_err(|cause| format!("column {label}: {cause}"))
    }
}

/// Whether a rule in an input's own `assume` is about each of its rows or blocks: it names one of their
/// fields, other than after a dot.
fn is_for_each_row(rule: &str, table: &InputTable) -> bool {
    let mut fields = table.columns.iter().chain(&table.input).flatten();
    let words: Vec<&str> =
        rule.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).collect();
    fields.any(|field| {
        !field.name.is_empty()
            && words.iter().any(|word| word.split('.').next() == Some(&field.name))
    })
}
