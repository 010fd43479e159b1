//! The `[[generate]]` tables of `judge.toml`, and what `judge generate` does without any.

use std::path::Path;

use serde::Deserialize;

use super::Problem;
use super::toml_values::{Argument, WrittenProgram};
use crate::base::{Error, ProgramKind, ProgramSpec, Result};

pub(crate) const SEED: &str = "{seed}";
/// The folder for cases that belong to no group.
pub(crate) const USUAL_FOLDER: &str = "generated";
const MOST_CASES: usize = 10_000;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct GenerateTable {
    /// The folder for the cases, which is `generated` by default.
    group: Option<String>,
    /// The start of the cases' names.
    name: Option<String>,
    /// A program that prints one input.
    generator: Option<WrittenProgram>,
    /// The generator's arguments, in which {seed} stands for each case's seed.
    args: Option<Vec<Argument>>,
    /// How many cases to make.
    count: Option<usize>,
    /// The first case's seed, from which the others count up.
    seed: Option<u32>,
}

/// One `[[generate]]` table with its defaults filled in: a set of cases that are all made in the
/// same way.
pub(crate) struct CaseRequest {
    /// The folder under the cases folder. A group of that name gives the cases their bounds.
    pub folder: String,
    /// What the cases' names start with.
    pub name: Option<String>,
    /// The generator with its arguments. Without one, the cases come from the declaration.
    pub generator: Option<(ProgramSpec, Vec<String>)>,
    /// How many cases to make. Of cases from the declaration, it counts only the random ones.
    pub count: usize,
    /// The seed of the first case.
    pub seed: Option<u32>,
}

impl CaseRequest {
    /// Its generator, if that takes a seed.
    pub(crate) fn seeded_generator(&self) -> Option<&(ProgramSpec, Vec<String>)> {
        self.generator.as_ref().filter(|(_, words)| takes_seed(words))
    }
}

fn takes_seed(arguments: &[String]) -> bool {
    arguments.iter().any(|word| word.contains(SEED))
}

impl Problem {
    /// The generator that a search uses, with its arguments. There is none if the user has declared
    /// the inputs, since a declaration serves a search better.
    pub(crate) fn generator_for_searches(&self) -> Option<(ProgramSpec, Vec<String>)> {
        let (schema, orders) = (&self.interface.schema, self.orders().unwrap_or_default());
        let usual = self.programs.generator.clone().map(|spec| with_arguments(spec, None));
        let last = orders.iter().rev().find_map(CaseRequest::seeded_generator).cloned();
        usual.or(last).filter(|_| schema.inputs.is_empty() || schema.is_from_statement())
    }

    pub(super) fn generators(&self) -> impl Iterator<Item = ProgramSpec> {
        self.generate.iter().filter_map(|table| Some(table.generator.clone()?.spec(&self.folder)))
    }

    /// The folders of the groups that have one. A group whose filter only gathers the cases of
    /// other groups has none.
    pub(crate) fn folders_of_groups(&self) -> impl Iterator<Item = &str> {
        let own = self
            .scoring
            .groups
            .iter()
            .filter(|group| group.filter.matches(&format!("{}/1", group.name)));
        own.map(|group| group.name.as_str())
    }

    pub(crate) fn orders(&self) -> Result<Vec<CaseRequest>> {
        let of_group =
            |name: &str| GenerateTable { group: Some(name.into()), ..GenerateTable::default() };
        let mut tables = self.generate.clone();
        if tables.is_empty() {
            tables.extend(self.folders_of_groups().map(of_group));
        }
        if tables.is_empty() {
            tables.push(GenerateTable::default());
        }
        let place = self.file.as_deref().unwrap_or(Path::new(super::FILE_NAME));
        tables.into_iter().map(|table| self.order(table).map_err(|error| error.at(place))).collect()
    }

    fn order(&self, table: GenerateTable) -> Result<CaseRequest> {
        let GenerateTable { group, name, generator, args, count, seed } = table;
        let is_declared = !self.interface.schema.inputs.is_empty();
        let usual = self.programs.generator.clone().filter(|_| args.is_some() || !is_declared);
        let generator = generator.map(|program| program.spec(&self.folder)).or(usual);
        if generator.is_none() && (args.is_some() || !is_declared) {
            let next_step = "declare them with [[input]], or name a `generator`, at the top or in a [[generate]] table";
            return Err(Error::new("nothing to make inputs from", next_step));
        }
        if count.is_some_and(|count| count > MOST_CASES) {
            return Err(Error::new(
                format!("a [[generate]] table makes at most {MOST_CASES} cases"),
                "lower its `count`",
            ));
        }
        let folder = group.unwrap_or(USUAL_FOLDER.into());
        let is_in_a_group =
            self.scoring.groups.iter().any(|group| group.filter.matches(&format!("{folder}/1")));
        if !self.scoring.groups.is_empty() && !is_in_a_group {
            let filters: Vec<String> =
                self.scoring.groups.iter().map(|group| group.filter.to_string()).collect();
            let cause = format!("cases would be written to `{folder}`, which is no group");
            let next_step = format!(
                "set `group` in a [[generate]] table to a folder that a group has: {}",
                filters.join(", ")
            );
            return Err(Error::new(cause, next_step));
        }
        let generator = generator.map(|program| with_arguments(program, args));
        let is_seeded = generator.as_ref().is_none_or(|(_, words)| takes_seed(words));
        let count = count.unwrap_or(match &generator {
            None => 5,
            Some(_) if self.generate.is_empty() => 10,
            Some(_) => 1,
        });
        if !is_seeded && count > 1 {
            let cause = format!("a [[generate]] table would make the same case {count} times");
            return Err(Error::new(cause, format!("put \"{SEED}\" among its `args`")));
        }
        Ok(CaseRequest { folder, name, generator, count, seed })
    }
}

/// Splits a generator into its program and its arguments. In a command, the first word with
/// `{seed}` starts the arguments, and `args` follow them. If there are neither, the seed is the
/// only argument.
fn with_arguments(
    mut program: ProgramSpec,
    args: Option<Vec<Argument>>,
) -> (ProgramSpec, Vec<String>) {
    let mut words = Vec::new();
    if let ProgramKind::Command(command) = &mut program.kind {
        let seeded = command.iter().skip(1).position(|word| word.contains(SEED));
        words = command.split_off(seeded.map_or(command.len(), |at| at + 1));
    }
    match args {
        Some(args) => words.extend(args.into_iter().map(String::from)),
        None if words.is_empty() => words.push(SEED.into()),
        None => {}
    }
    (program, words)
}
