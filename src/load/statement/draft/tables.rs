//! A declaration as the text of a `judge.toml`.

use std::fmt::Write;

use serde::Deserialize;

use crate::base::Drafted;
use crate::inputs::{ANY_NAME, FunctionTable, InputTable, Schema};
use crate::load::statement::problem::Problem;

/// Keys with their values as TOML writes them.
pub(in crate::load::statement) type Keys = Vec<(&'static str, String)>;

pub(in crate::load::statement) struct Declaration<'a> {
    pub problem: &'a Problem,
    /// For each slot, all its keys except `name`.
    pub slots: Vec<Keys>,
    /// How many calls a class gets.
    pub calls: Option<String>,
    pub notes: Drafted,
}

/// Writes the text as a TOML string.
pub(crate) fn quoted(text: &str) -> String {
    let is_plain = |c: char| c != '\'' && !c.is_control();
    match text.contains(['\\', '"']) && text.chars().all(is_plain) {
        true => format!("'{text}'"),
        // JSON's escapes are valid in TOML, but TOML also needs DEL escaped.
        false => serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f"),
    }
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub(super) fn inline(name: &str, keys: &Keys) -> String {
    let keys = keys.iter().map(|(key, value)| format!(", {key} = {value}"));
    format!("{{ name = {}{} }}", quoted(name), keys.collect::<String>())
}

/// Writes a list with an item on each line, if one line would be too long to read.
pub(super) fn tall_list(items: Vec<String>) -> String {
    match items.iter().map(String::len).sum() {
        ..80 => list(items),
        _ => format!("[\n{}]", items.iter().map(|item| format!("  {item},\n")).collect::<String>()),
    }
}

impl<'a> Declaration<'a> {
    pub(in crate::load::statement) fn of_types(problem: &'a Problem) -> Self {
        let slots = problem.slots.iter().map(|slot| vec![("type", quoted(&slot.ty.to_string()))]);
        Self { problem, slots: slots.collect(), calls: None, notes: Drafted::default() }
    }

    /// Writes the whole file. `tables` is the text of its `[limits]` and `[compare]`.
    pub(in crate::load::statement) fn around(&self, tables: &str) -> String {
        let Problem { name, returns, changes, slots, methods, .. } = self.problem;
        let mut text = String::from(
            "# The inputs' rules are drafted from a statement. Remove this key once you have checked them.\ndrafted = true\n",
        );
        text += &self.notes.comments();
        let remark = if name == ANY_NAME { "  # whichever function the file offers" } else { "" };
        let _ = writeln!(text, "\n[function]\nname = {}{remark}", quoted(name));
        changes
            .iter()
            .for_each(|slot| text += &format!("changes = {}\n", quoted(&slots[*slot].name)));
        returns.iter().for_each(|ty| text += &format!("returns = \"{ty}\"\n"));
        text += tables;
        let of_method = |method: Option<usize>| {
            slots.iter().zip(&self.slots).filter(move |(slot, _)| slot.method == method)
        };
        for (slot, keys) in of_method(None) {
            let _ = writeln!(text, "\n[[input]]\nname = {}", quoted(&slot.name));
            keys.iter().for_each(|(key, value)| text += &format!("{key} = {value}\n"));
        }
        if !methods.is_empty() {
            let _ = writeln!(
                text,
                "\n[[input]]\nname = \"{}\"\ntype = \"call[]\"",
                self.problem.name_of_calls()
            );
            self.calls.iter().for_each(|size| text += &format!("size = [{size}]\n"));
        }
        for (index, (name, returns)) in methods.iter().enumerate() {
            let _ = writeln!(text, "\n[[input.commands]]\nname = {}", quoted(name));
            returns.iter().for_each(|ty| text += &format!("returns = \"{ty}\"\n"));
            let columns: Vec<String> =
                of_method(Some(index)).map(|(slot, keys)| inline(&slot.name, keys)).collect();
            if !columns.is_empty() {
                let _ = writeln!(text, "columns = {}", tall_list(columns));
            }
        }
        text
    }

    /// Reads the declaration back. Returns `None` if it is refused, or if one of the examples breaks it.
    pub(in crate::load::statement) fn schema(&self) -> Option<Schema> {
        #[derive(Deserialize)]
        struct Document {
            function: FunctionTable,
            input: Vec<InputTable>,
        }
        let Document { function, input } = toml::from_str(&self.around("")).ok()?;
        let mut schema = Schema::declare(input, Vec::new()).ok()?;
        schema.declare_function(function).ok()?;
        let mut inputs = self.problem.examples.iter().map(|example| example.input.as_bytes());
        inputs.all(|input| schema.read(input).is_ok()).then_some(schema)
    }
}

/// A number as a size or a bound.
pub(super) fn bound_of(number: i128) -> String {
    let text = super::formula::spell_number(number);
    if text.contains('^') { quoted(&text) } else { text }
}
