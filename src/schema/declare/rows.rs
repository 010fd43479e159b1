//! Declares what has named fields: the inputs, a block, a row with columns, and commands.

use super::bounds::span;
use super::lists::{holding, levels};
use super::tables::{WrittenBound, WrittenChoices};
use super::{Checked, Declared, Declarer, InputTable, check_name};
use crate::model::text::count;
use crate::schema::expression::{self, Form, Frame, Kind};
use crate::schema::random::Purpose;
use crate::schema::shape::{Assumption, Command, Commands, Field, Holding, Row, Shape};
use crate::schema::{Base, Type, Value};

const WIDEST_ROW: f64 = 100.0;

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
        self.push_field(row, &table.name, ty, declared);
        Ok(())
    }

    fn push_field(&mut self, row: &mut Row, name: &str, ty: Type, (shape, kind): Declared) {
        if let Some(Frame::Fields(known)) = self.names.last_mut() {
            known.push((name.into(), kind));
        }
        row.fields.push(Field { name: name.into(), ty, shape });
    }

    pub(super) fn add_assumption(&mut self, row: &mut Row, rule: &str) -> Checked<()> {
        let condition = expression::parse(rule, &mut self.names)?;
        if row.fields.is_empty() || condition.is_constant() || condition.kind.span != [0.0, 1.0] {
            return Err(format!("`{rule}` is no condition on the inputs, such as `a < b`"));
        }
        for assumption in Assumption::split(condition, self.names.len() - 1) {
            let is_size = |shape: &usize| self.purposes[*shape] == Purpose::Size;
            let total =
                assumption.total().filter(|total| total.term.kind.follows.iter().any(is_size));
            if let Shape::List(list) = &mut row.fields[assumption.last_field].shape {
                list.totals.extend(total);
            }
            row.assumptions.push(assumption);
        }
        Ok(())
    }

    /// Declares a row. `fill` adds its fields, and then the table's rules that name a field are added.
    fn fields(
        &mut self,
        table: &InputTable,
        holding: Holding,
        fill: impl FnOnce(&mut Self, &mut Row) -> Checked<()>,
    ) -> Checked<(Row, Kind)> {
        let mut row = Row { holding, ..Row::default() };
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
        let (row, kind) = self.fields(table, Holding::Block, |own, row| {
            table.input.iter().flatten().try_for_each(|input| own.add_input(row, input))
        })?;
        Ok((Shape::Row(row), kind))
    }

    pub(super) fn row(&mut self, table: &InputTable, ty: Type) -> Checked<Declared> {
        if table.commands.is_some() {
            return self.commands(table, ty);
        }
        let size = table.size.as_ref().and_then(|sizes| sizes.get(levels(table, ty)));
        let stated = size.map(|size| self.extent(Some(size))).transpose()?.map(|size| span(&size));
        let mut columns = table.columns.clone().unwrap_or_default();
        if let Some(graph) = &table.graph {
            // `columns` may leave out the two ends, and the other columns too if `range` covers them.
            let width = stated.map(|[least, _]| least.clamp(2.0, WIDEST_ROW) as usize);
            let width = width.unwrap_or(columns.len() + 2 * usize::from(columns.len() < 2));
            if columns.len() + 2 == width || columns.is_empty() {
                columns.splice(0..0, vec![InputTable::default(); width - columns.len()]);
            }
            if columns.len() < 2 {
                return Err("each row of a graph starts with the two ends of an edge".into());
            }
            for end in columns.iter_mut().take(2) {
                end.range.get_or_insert_with(|| graph.nodes.clone());
            }
        }
        if columns.is_empty() || stated.is_some_and(|stated| stated != [columns.len() as f64; 2]) {
            return Err(format!(
                "each row has {}, so its size must be that",
                count(columns.len(), "column")
            ));
        }
        let (row, kind) = self.fields(table, holding(ty), |own, row| {
            columns.iter().try_for_each(|column| own.add_column(row, column, table, ty))
        })?;
        Ok((Shape::Row(row), kind))
    }

    /// Declares a column. If it doesn't say which values it allows, it takes that from its input.
    fn add_column(
        &mut self,
        row: &mut Row,
        own: &InputTable,
        input: &InputTable,
        ty: Type,
    ) -> Checked<()> {
        let label = if own.name.is_empty() {
            row.fields.len().to_string()
        } else {
            format!("`{}`", own.name)
        };
        let mut add = || {
            if !own.name.is_empty() {
                check_name(&own.name)?;
            }
            let is_number = own.range.is_some() && ty.base == Base::String;
            let own_ty = own
                .ty
                .unwrap_or(Type { base: if is_number { Base::Long } else { ty.base }, depth: 0 });
            if own_ty.depth > 0
                || own_ty.base.has_nodes()
                || own_ty.base == Base::Block
                || own.has_rows()
            {
                return Err("a column holds one value; for more, use a block".into());
            }
            if ty.base != Base::String
                && own_ty.base != ty.base
                && (own_ty.base, ty.base) != (Base::Int, Base::Long)
            {
                return Err(format!(
                    "a row of {ty} can't hold a {own_ty}; for mixed columns, the type is string[]"
                ));
            }
            let mut column = InputTable { distinct: false, sorted: false, ..own.clone() };
            if own.range.is_none()
                && own.alphabet.is_none()
                && own.pattern.is_none()
                && own.one_of.is_none()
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
                && row.holding == Holding::Strings
            {
                let length = input.size.as_ref().and_then(|sizes| sizes.get(ty.depth));
                column.size = column.size.or(length.map(|length| vec![length.clone()]));
            }
            self.add_field(row, &column, own_ty)?;
            own.assume.iter().try_for_each(|rule| self.add_assumption(row, rule))
        };
        add().map_err(|cause| format!("column {label}: {cause}"))
    }

    fn commands(&mut self, table: &InputTable, ty: Type) -> Checked<Declared> {
        let tables = table.commands.as_deref().unwrap_or_default();
        let words =
            tables.iter().map(|command| WrittenBound::Expression(command.name.clone())).collect();
        let words =
            InputTable { one_of: Some(WrittenChoices::Values(words)), ..InputTable::default() };
        let first = self.scalar(&words, Base::String).map_err(|_| "`commands` is empty")?;
        let mut all: Vec<Command> = Vec::new();
        for command in tables {
            let word = Value::Text(command.name.clone());
            let mut declare = || {
                if !command.name.split_whitespace().eq([&command.name])
                    || all.iter().any(|other| other.word == word)
                {
                    return Err("each command needs one word of its own as its name".into());
                }
                if ty.base != Base::Call
                    && command.columns.iter().any(|column| column.distinct || column.sorted)
                {
                    return Err("a command's column can't be `distinct` or `sorted`; that needs a validator".into());
                }
                let when = command
                    .when
                    .as_ref()
                    .map(|rule| expression::parse(rule, &mut self.names))
                    .transpose()?;
                let (row, _) = self.fields(&InputTable::default(), holding(ty), |own, row| {
                    own.push_field(row, "", Type { base: Base::String, depth: 0 }, first.clone());
                    command.columns.iter().try_for_each(|column| match ty.base {
                        Base::Call => own.add_input(row, column),
                        _ => own.add_column(row, column, table, ty),
                    })
                })?;
                Checked::Ok((when, row))
            };
            let (when, mut row) =
                declare().map_err(|cause| format!("command `{}`: {cause}", command.name))?;
            if ty.base == Base::Call {
                share_namesakes(&mut row, &all);
            }
            all.push(Command { word, when, row });
        }
        let (Shape::Scalar(word), kind) = first else { unreachable!("it was declared as one") };
        Ok((
            Shape::Commands(Commands { word, all }),
            Kind::new(Form::Row(vec![(String::new(), kind)]), [1.0, WIDEST_ROW]),
        ))
    }
}

/// A `key` that one method puts is the `key` that another gets. As one shape, the two draw from one
/// palette and are renamed together.
fn share_namesakes(row: &mut Row, earlier: &[Command]) {
    for field in &mut row.fields {
        let mut others = earlier.iter().flat_map(|command| &command.row.fields);
        let namesake = others.find(|other| other.name == field.name && other.ty == field.ty);
        if let (Shape::Scalar(own), Some(Shape::Scalar(other))) =
            (&mut field.shape, namesake.map(|other| &other.shape))
        {
            own.id = other.id;
        }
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
