//! Makes docs/reference.md and the JSON Schemas from the flags and the types. These are tests, so that the
//! product builds without the crate that they need.

use std::borrow::Cow;
use std::path::Path;

use clap::{Arg, CommandFactory};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::args::Cli;
use crate::base::units::{Size, Time, Tolerance};
use crate::base::{AnyOrder, Class, Generated, Run, Runs, SeveralAnswers, StressReport};
use crate::inputs::{BASES, Type};
use crate::load;
use crate::report;

/// States the schema of types that are read by code of their own.
macro_rules! written_as {
    ($($ty:ty),+ => $schema:tt) => {$(
        impl JsonSchema for $ty {
            fn schema_name() -> Cow<'static, str> {
                stringify!($ty).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )+};
}

written_as!(Time, Size, Tolerance => { "type": ["number", "string"] });
written_as!(AnyOrder => { "enum": [true, false, "inner", "all"] });
written_as!(SeveralAnswers => { "enum": [true, false, "orders"] });
written_as!(Type => {
    "type": "string",
    "pattern": format!(r"^({})(\[\])*$", BASES.map(|(name, _)| name).join("|")),
});

/// TOML has no null, so editors shouldn't offer it.
fn remove_null(schema: &mut Schema) {
    for (key, null) in [("type", json!("null")), ("anyOf", json!({ "type": "null" }))] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| *choice != null);
        }
    }
    if schema.get("default") == Some(&Value::Null) {
        schema.remove("default");
    }
}

fn assert_current(name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
        std::fs::write(&path, text).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).unwrap() == text;
    assert!(is_current, "{name} is out of date; run `INSTA_UPDATE=always cargo test`");
}

fn assert_published<T: JsonSchema>(name: &str, settings: SchemaSettings) {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), format!("judge {name}").into());
    assert_current(&format!("schemas/{name}.json"), &format!("{:#}\n", schema.as_value()));
}

/// Draft 7 is the one that most editors know.
#[test]
fn the_published_schemas_are_those_of_the_types() {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(remove_null));
    assert_published::<load::Document>("settings", settings);
    let written = || SchemaSettings::draft07().for_serialize();
    assert_published::<Run>("run", written());
    assert_published::<Runs>("problems", written());
    assert_published::<StressReport>("stress", written());
    assert_published::<report::VerifyDocument>("verify", written());
    assert_published::<Generated>("generate", written());
    assert_published::<Class>("class", written());
}

/// Each table of `judge.toml`, with its type's name.
const TABLES: [(&str, &str); 15] = [
    ("[limits]", "LimitsTable"),
    ("[compare]", "CompareTable"),
    ("[[compare.guess]]", "GuessTable"),
    ("[[override]]", "Override"),
    ("[allowance.NAME]", "Allowance"),
    ("[allowance.NAME.time]", "Scaled"),
    ("[language.NAME]", "LanguageSpec"),
    ("[function]", "FunctionTable"),
    ("[[input]]", "InputTable"),
    ("[input.graph]", "GraphTable"),
    ("[[input.commands]]", "CommandTable"),
    ("[[group]]", "GroupTable"),
    ("[[generate]]", "GenerateTable"),
    ("[verify]", "VerifyTable"),
    ("[[verify.solution]]", "SolutionTable"),
];

/// A cell of a table, in which nothing is taken for markup.
fn cell(text: impl ToString) -> String {
    text.to_string().replace('\n', " ").replace('|', r"\|").replace('*', r"\*")
}

fn flag_row(flag: &Arg) -> String {
    let short = flag.get_short().map_or(String::new(), |letter| format!("-{letter}, "));
    let values = flag.get_possible_values().into_iter().filter(|value| !value.is_hide_set());
    let values = Vec::from_iter(values.map(|value| value.get_name().to_string())).join(", ");
    let shows_values = !values.is_empty() && !flag.is_hide_possible_values_set();
    let values = if shows_values { format!(" [{values}]") } else { String::new() };
    format!(
        "| `{short}{flag}` | {}{values} |",
        cell(flag.get_help().expect("each flag has its help"))
    )
}

/// A flag that several commands share is listed once.
fn commands_and_flags() -> String {
    let mut judge = Cli::command().disable_help_subcommand(true);
    judge.build();
    let mut text = String::from("## Commands\n\n| Command | Meaning |\n|---|---|\n");
    let mut rows: Vec<(String, Vec<&str>)> = Vec::new();
    for command in judge.get_subcommands() {
        text += &format!(
            "| `judge {}` | {} |\n",
            command.get_name(),
            cell(command.get_about().unwrap())
        );
        let flags =
            command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
        for row in flags.map(flag_row) {
            match rows.iter_mut().find(|(known, _)| *known == row) {
                Some((_, commands)) => commands.push(command.get_name()),
                None => rows.push((row, vec![command.get_name()])),
            }
        }
    }
    let mut sections: Vec<&[&str]> = Vec::new();
    rows.iter().for_each(|(_, words)| {
        sections.extend((!sections.contains(&&words[..])).then_some(&words[..]))
    });
    sections.sort_by_key(|commands| commands.len() > 1);
    for commands in sections {
        let is_general = commands.len() == judge.get_subcommands().count();
        let title = if is_general { "every command".into() } else { commands.join(", ") };
        text += &format!("\n### For {title}\n\n| Argument | Meaning |\n|---|---|\n");
        text.extend(
            rows.iter().filter(|(_, words)| words == commands).map(|(row, _)| format!("{row}\n")),
        );
    }
    text
}

fn keys(table: &Value) -> String {
    let keys = table["properties"].as_object().unwrap().iter();
    let rows = keys.filter_map(|(key, value)| {
        Some(format!("| `{key}` | {} |\n", cell(value["description"].as_str()?)))
    });
    format!("| Key | Meaning |\n|---|---|\n{}", String::from_iter(rows))
}

#[test]
fn the_reference_is_that_of_the_flags_and_the_settings() {
    let schema =
        SchemaSettings::draft07().into_generator().into_root_schema_for::<load::Document>();
    let (schema, mut text) = (schema.as_value(), String::from("# Reference\n\n"));
    text += "This page is generated from the code. `judge COMMAND --help` also has examples.\n\n";
    text += &format!("{}\n## Settings\n\n{}", commands_and_flags(), keys(schema));
    let types = schema["definitions"].as_object().unwrap();
    for (heading, name) in TABLES {
        text += &format!("\n### `{heading}`\n\n{}", keys(&types[name]));
    }
    let tables = types.values().filter(|value| value.get("properties").is_some());
    assert_eq!(tables.count(), TABLES.len(), "each table has its section");
    assert_current("reference.md", &text);
}
