//! Declares commands: rows whose columns depend on their first word, such as the calls on a class.

use super::lists::passed_as;
use super::tables::{WrittenBound, WrittenChoices};
use super::{Checked, Declared, Declarer, InputTable};
use crate::inputs::expression::{self, Form, Kind};
use crate::inputs::shape::{Command, Commands, Row, Shape};
use crate::inputs::{Base, Type, Value};

/// Expressions assume that a command has at most this many columns.
const WIDEST_ROW: f64 = 100.0;

impl Declarer {
    pub(super) fn commands(&mut self, table: &InputTable, ty: Type) -> Checked<Declared> {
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
                if ty.base != Base::Call && command.columns.iter().any(InputTable::orders_rows) {
                    return Err("a command's column can't be `distinct` or `sorted`; that needs a validator".into());
                }
                let when = command
                    .when
                    .as_ref()
                    .map(|rule| expression::parse(rule, &mut self.names))
                    .transpose()?;
                let (row, _) =
                    self.fields(&InputTable::default(), passed_as(ty), |declarer, row| {
                        declarer.push_field(
                            row,
                            "",
                            Type { base: Base::String, depth: 0 },
                            first.clone(),
                        );
                        command.columns.iter().try_for_each(|column| match ty.base {
                            Base::Call => declarer.add_input(row, column),
                            _ => declarer.add_column(row, column, table, ty),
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

/// Gives parameters of the same name and type in different methods one shape id. They then draw from
/// one palette and are shrunk together, so that `get(key)` often asks for a key that `put(key)` has
/// stored.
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
