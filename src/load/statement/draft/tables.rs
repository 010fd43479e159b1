//! A declaration as typed tables, which give a schema or the text of a `judge.toml`.

use serde::Serialize;
use serde_json::Value as Json;

use crate::base::{Drafted, Inference};
use crate::inputs::{
    ANY_NAME, Base, CommandTable, FunctionTable, InputTable, Schema, Type, WrittenExtent,
};
use crate::load::statement::problem::{Problem, Slot};

/// The order in which keys are printed. Any others follow.
const KEYS: &str = "name changes type returns nodes kind line rule evidence input size rectangular range \
    one_of alphabet pattern graph columns distinct sorted assume";

pub(in crate::load::statement) struct Declaration<'a> {
    pub problem: &'a Problem,
    /// A table for each of the problem's slots.
    pub slots: Vec<InputTable>,
    /// How many calls a class gets.
    pub(super) calls: Option<WrittenExtent>,
    pub(super) drafted: Drafted,
    /// What was read for sure.
    pub(super) inferences: Vec<Inference>,
}

impl<'a> Declaration<'a> {
    pub(in crate::load::statement) fn of_types(problem: &'a Problem) -> Self {
        let table = |slot: &Slot| InputTable {
            name: slot.name.clone(),
            ty: Some(slot.ty),
            ..InputTable::default()
        };
        let (calls, drafted, inferences) = Default::default();
        Self {
            problem,
            slots: problem.slots.iter().map(table).collect(),
            calls,
            drafted,
            inferences,
        }
    }

    pub(in crate::load::statement) fn drafted(&self) -> Drafted {
        self.drafted.clone()
    }

    pub(in crate::load::statement) fn inferences(&self) -> Vec<Inference> {
        [self.inferences.clone(), self.drafted.inferences()].concat()
    }

    /// Returns `None` if the declaration is refused, or if one of the examples breaks it.
    pub(in crate::load::statement) fn schema(&self) -> Option<Schema> {
        let mut schema = Schema::declare(self.inputs(), Vec::new()).ok()?;
        self.function().map_or(Ok(()), |table| schema.declare_function(table)).ok()?;
        let mut inputs = self.problem.examples.iter().map(|example| example.input.as_bytes());
        inputs.all(|input| schema.read(input).is_ok()).then_some(schema)
    }

    /// Writes the whole file. `tables` is the text of its `[limits]` and `[compare]`.
    pub(in crate::load::statement) fn around(&self, tables: &str) -> String {
        let any_name = format!("name = {}", quoted(ANY_NAME));
        let function = self
            .function()
            .map_or(String::new(), |function_table| table("[function]", &function_table))
            .replace(&any_name, &format!("{any_name}  # whichever function the file offers"));
        let mut text = format!(
            "# The inputs' rules are drafted from a statement. Remove this key once you have checked them.\n\
             drafted = true\n{function}{tables}"
        );
        text.extend(self.inputs().into_iter().map(|input| nested("input", input)));
        text.extend(self.drafted.doubts.iter().map(|doubt| table("[[doubt]]", doubt)));
        text
    }

    fn function(&self) -> Option<FunctionTable> {
        let Problem { name, returns, changes, slots, layout, .. } = self.problem;
        let changes = changes.map(|slot| slots[slot].name.clone());
        layout.is_empty().then(|| FunctionTable {
            name: Some(name.clone()),
            returns: *returns,
            changes,
        })
    }

    /// The `[[input]]` tables. A class's last one holds the calls, and in them each method's slots.
    fn inputs(&self) -> Vec<InputTable> {
        let Problem { slots, methods, layout, .. } = self.problem;
        if !layout.is_empty() {
            return laid_out(layout, &mut self.slots.iter());
        }
        let of_method = |method: Option<usize>| -> Vec<InputTable> {
            let of_method = slots.iter().zip(&self.slots).filter(|(slot, _)| slot.method == method);
            of_method.map(|(_, table)| table.clone()).collect()
        };
        let commands = methods.iter().enumerate().map(|(index, (name, returns))| CommandTable {
            name: name.clone(),
            columns: of_method(Some(index)),
            when: None,
            returns: *returns,
        });
        let mut inputs = of_method(None);
        inputs.extend((!methods.is_empty()).then(|| InputTable {
            name: self.problem.name_of_calls().into(),
            ty: Some(Type { base: Base::Call, depth: 1 }),
            size: self.calls.clone().map(|size| vec![size]),
            commands: Some(commands.collect()),
            ..InputTable::default()
        }));
        inputs
    }
}

/// Puts each slot's table in its place in the layout.
fn laid_out(layout: &[InputTable], slots: &mut std::slice::Iter<InputTable>) -> Vec<InputTable> {
    let fill = |mut table: InputTable| {
        for command in table.commands.iter_mut().flatten() {
            command.columns = laid_out(&command.columns, slots);
        }
        table.input = table.input.map(|tables| laid_out(&tables, slots));
        // A rule that names the list of all blocks or commands belongs to that list.
        let names_it =
            |rule: &mut String| rule.split(['(', ' ', ')', ',']).any(|word| word == table.name);
        let columns = table.commands.iter_mut().flatten().flat_map(|table| &mut table.columns);
        for part in table.input.iter_mut().flatten().chain(columns) {
            table.assume.extend(part.assume.extract_if(.., names_it));
        }
        let Some(rules) = table.ty.is_none().then(|| slots.next()).flatten() else { return table };
        rules.laid_out_as(&table)
    };
    layout.iter().cloned().map(fill).collect()
}

/// Writes an input's table, and then those of its commands and its own inputs.
fn nested(path: &str, mut input: InputTable) -> String {
    let (commands, inputs) = (input.commands.take(), input.input.take());
    let commands = commands
        .into_iter()
        .flatten()
        .map(|command_table| table(&format!("[[{path}.commands]]"), &command_table));
    let inputs = inputs.into_iter().flatten().map(|table| nested(&format!("{path}.input"), table));
    [table(&format!("[[{path}]]"), &input)].into_iter().chain(commands).chain(inputs).collect()
}

/// Writes the text as a TOML string.
pub(crate) fn quoted(text: &str) -> String {
    let is_plain = |c: char| c != '\'' && !c.is_control();
    match text.contains(['\\', '"']) && text.chars().all(is_plain) {
        true => format!("'{text}'"),
        // JSON's escapes are valid in TOML, but TOML also needs DEL escaped.
        false => Json::from(text).to_string().replace('\u{7f}', "\\u007f"),
    }
}

fn table(header: &str, keys: &impl Serialize) -> String {
    format!("\n{header}\n{}\n", assignments(&stated_keys(keys)).join("\n"))
}

/// The table without the keys that are at their defaults, at any depth.
pub(super) fn stated_keys(table: &impl Serialize) -> Json {
    fn prune(value: &mut Json) {
        match value {
            Json::Array(items) => items.iter_mut().for_each(prune),
            Json::Object(keys) => keys.retain(|key, value| {
                prune(value);
                match value {
                    Json::Null => false,
                    Json::Bool(false) => {
                        !["distinct", "sorted", "rectangular"].contains(&key.as_str())
                    }
                    other => other.as_array().is_none_or(|items| !items.is_empty()),
                }
            }),
            _ => {}
        }
    }
    let mut keys = serde_json::to_value(table).expect("a table's keys are strings");
    prune(&mut keys);
    keys
}

/// Returns `key = value` for each key.
fn assignments(table: &Json) -> Vec<String> {
    let mut keys: Vec<_> = table.as_object().into_iter().flatten().collect();
    keys.sort_by_key(|(key, _)| KEYS.split(' ').take_while(|known| known != key).count());
    keys.into_iter().map(|(key, value)| format!("{key} = {}", toml_value(value))).collect()
}

fn toml_value(value: &Json) -> String {
    match value {
        Json::String(text) => quoted(text),
        Json::Object(_) => format!("{{ {} }}", assignments(value).join(", ")),
        Json::Array(values) => {
            let items: Vec<String> = values.iter().map(toml_value).collect();
            match values.iter().any(Json::is_object) && items.concat().len() >= 80 {
                true => format!("[\n  {},\n]", items.join(",\n  ")),
                false => format!("[{}]", items.join(", ")),
            }
        }
        other => other.to_string(),
    }
}
