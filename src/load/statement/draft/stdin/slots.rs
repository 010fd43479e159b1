//! Turns a format, and what the samples hold under it, into slots and the tables that lay them out.

use std::collections::BTreeMap;

use super::format::{Count, Format, Item, Part, Seen};
use crate::base::text::regex;
use crate::inputs::{
    Base, CommandTable, Gap, InputTable, Type, Value, WrittenBound, WrittenExtent,
};
use crate::load::statement::draft::facts::{Fact, Sign, relation};
use crate::load::statement::draft::formula::{Formula, Place};
use crate::load::statement::draft::names::Names;
use crate::load::statement::problem::{Slot, Subscripts};

const MOST_COMMANDS: usize = 8;
/// The most repetitions, where nothing counts them and the samples have fewer.
const USUAL_REPEATS: usize = 5;

#[derive(Default)]
pub(super) struct Inputs {
    pub slots: Vec<Slot>,
    pub columns: Vec<(String, Place)>,
    /// The sizes that the format gives.
    pub facts: Vec<Fact>,
    pub tables: Vec<InputTable>,
    /// The first word of each command. A slot's `method` is an index of this list.
    pub commands: Vec<String>,
}

struct Builder<'a> {
    format: &'a Format,
    seen: &'a [Seen],
    /// The names of strings, which may consist of digits.
    strings: &'a [String],
    /// The statement's text, in which the columns of commands are named.
    text: &'a str,
    inputs: Inputs,
    /// The slot of each variable that is one.
    slot_of: BTreeMap<usize, usize>,
    /// The block that is being filled, and whether its variables have a subscript for it.
    block: Option<(String, bool)>,
}

pub(super) fn of(format: &Format, seen: &[Seen], strings: &[String], text: &str) -> Option<Inputs> {
    let (inputs, slot_of) = Default::default();
    let mut builder = Builder { format, seen, strings, text, inputs, slot_of, block: None };
    let tables = builder.tables(&format.items)?;
    Some(Inputs { tables, ..builder.inputs })
}

/// The narrowest type that spells each of the words as it is written.
fn base_of<'a>(words: impl Iterator<Item = &'a Value>) -> Base {
    let words: Vec<String> = words.flat_map(Value::leaves).map(Value::words).collect();
    let are_all = |pattern: &str| words.iter().all(|word| regex(pattern).is_match(word));
    match words.iter().all(|word| word.parse::<i64>().is_ok()) && are_all(r"^(0|-?[1-9]\d*)$") {
        true if words.iter().all(|word| word.parse::<i32>().is_ok()) => Base::Int,
        true => Base::Long,
        false if are_all(r"^-?\d{1,15}(\.\d+)?$") && !are_all(r"^-?\d+$") => Base::Float,
        false => Base::String,
    }
}

fn typed(value: &Value, base: Base) -> Value {
    match value {
        Value::List(items) => Value::List(items.iter().map(|value| typed(value, base)).collect()),
        word => base.read(&word.words()).unwrap_or_else(|| word.clone()),
    }
}

impl Builder<'_> {
    fn tables(&mut self, items: &[Item]) -> Option<Vec<InputTable>> {
        let (mut tables, mut follows_a_word) = (Vec::new(), false);
        for item in items {
            match item {
                Item::Line(parts) => {
                    for (at, part) in parts.iter().enumerate() {
                        let table = self.slot(part, None)?;
                        let is_word = self.inputs.slots.last()?.ty.depth == 0;
                        // Without the key, only neighbouring words share a line.
                        let is_unusual = (at > 0) != (is_word && follows_a_word);
                        tables
                            .push(InputTable { new_line: is_unusual.then_some(at == 0), ..table });
                        follows_a_word = is_word;
                    }
                }
                Item::Repeat { count, body, are_tests } => {
                    let table = self.repeat(count, body, *are_tests)?;
                    tables.push(InputTable {
                        counted: (*count == Count::ToTheEnd).then_some(false).or(table.counted),
                        terminator: if let Count::Until(end) = count {
                            Some(end.clone())
                        } else {
                            None
                        },
                        ..table
                    });
                    follows_a_word = false;
                }
            }
        }
        Some(tables)
    }

    fn repeat(&mut self, count: &Count, body: &[Item], are_tests: bool) -> Option<InputTable> {
        let is_number = |part: &Part| matches!(part, Part::Word(at) if self.base(*at).is_integer());
        let first = body[0].first_variable();
        match body {
            [Item::Line(parts)]
                if matches!(parts[..], [Part::Text(_)]) && self.are_commands(first) =>
            {
                self.commands(first, count)
            }
            [Item::Line(parts)] if !are_tests && parts.len() == 1 => {
                self.slot(&parts[0], Some(count))
            }
            [Item::Line(parts)] if !are_tests && parts.iter().all(is_number) => {
                self.rows(parts, count)
            }
            _ => {
                let name = self.free_name(if are_tests { "tests" } else { "rows" });
                let size = Some(vec![self.size(count, first)?]);
                if let (true, Count::Of(count)) = (are_tests, count) {
                    self.inputs.facts.push(relation(
                        Formula::Whole(1),
                        Sign::Below(0),
                        self.over_slots(count)?,
                    ));
                }
                let outer = self.block.replace((name.clone(), !are_tests));
                let input = Some(self.tables(body)?);
                self.block = outer;
                let ty = Some(Type { base: Base::Block, depth: 1 });
                Some(InputTable { name, ty, size, input, ..InputTable::default() })
            }
        }
    }

    fn base(&self, variable: usize) -> Base {
        let Seen { values, is_joined, .. } = &self.seen[variable];
        let is_text = *is_joined || self.strings.contains(&self.format.variables[variable].name);
        if is_text { Base::String } else { base_of(values.iter()) }
    }

    fn free_name(&self, stem: &str) -> String {
        let is_free = |name: &String| {
            let taken =
                self.inputs.slots.iter().flat_map(|slot| slot.block.iter().chain([&slot.name]));
            taken.chain(self.inputs.columns.iter().map(|column| &column.0)).all(|text| text != name)
        };
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        [stem.to_string()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    fn name(&self, stated: &str) -> String {
        if stated.is_empty() { self.free_name("value") } else { stated.into() }
    }

    /// The formula with slots in place of variables.
    fn over_slots(&self, formula: &Formula) -> Option<Formula> {
        let slot = |leaf: &Formula| self.slot_of.get(&leaf.last_slot()?);
        let are_known = formula.quantities().all(|quantity| slot(&quantity.into()).is_some());
        are_known.then(|| formula.mapped(&|leaf| Some(Place::whole(*slot(leaf)?).value().into())))
    }

    /// The size of a list of blocks or commands, which has no slot of its own.
    fn size(&self, count: &Count, first: usize) -> Option<WrittenExtent> {
        let Count::Of(count) = count else {
            let most = self.seen[first].repeats.iter().copied().fold(USUAL_REPEATS, usize::max);
            return Some(WrittenExtent::Pair([1, most as i64].map(WrittenBound::Int).into()));
        };
        let names = Names { slots: &self.inputs.slots, ..Names::default() };
        let text = names.spell(&self.over_slots(count)?)?;
        Some(WrittenExtent::One(
            text.parse().map_or(WrittenBound::Expression(text), WrittenBound::Int),
        ))
    }

    /// Adds a slot with these lengths, outermost first.
    fn push(&mut self, slot: Slot, lengths: &[Option<&Formula>]) -> Option<InputTable> {
        let place = Place::whole(self.inputs.slots.len());
        for (level, length) in lengths.iter().enumerate() {
            if let Some(length) = length {
                let length = self.over_slots(length)?;
                self.inputs.facts.push(relation(place.length(level), Sign::Equal, length));
            }
        }
        let table = InputTable { name: slot.name.clone(), ..InputTable::default() };
        self.inputs.slots.push(Slot { block: self.block.clone().map(|pair| pair.0), ..slot });
        Some(table)
    }

    /// The values of a repeat's rows, as one list for each time that it occurs.
    fn in_lists(&self, first: usize, rows: Vec<Value>) -> Vec<Value> {
        let mut rows = rows.into_iter();
        let list = |count: &usize| Value::List(rows.by_ref().take(*count).collect());
        self.seen[first].repeats.iter().map(list).collect()
    }

    fn slot(&mut self, part: &Part, repeats: Option<&Count>) -> Option<InputTable> {
        let variable = part.variable();
        let Seen { values, is_joined, .. } = &self.seen[variable];
        let (stated, base) = (&self.format.variables[variable], self.base(variable));
        let split = |line: &Value| {
            Value::List(line.words().split(' ').map(|part| Value::Text(part.into())).collect())
        };
        let lines =
            Vec::from_iter(values.iter().filter(|_| matches!(part, Part::Text(_))).map(split));
        // A line of nothing but numbers is a list that no number counts.
        let is_uncounted = !lines.is_empty()
            && base_of(lines.iter()) != Base::String
            && !self.strings.contains(&stated.name);
        let (values, base) =
            if is_uncounted { (&lines, base_of(lines.iter())) } else { (values, base) };
        let joined = |value: &Value| Value::Text(value.leaves().map(Value::words).collect());
        let values =
            values.iter().map(|value| if *is_joined { joined(value) } else { typed(value, base) });
        let (mut values, mut lengths): (Vec<Value>, Vec<_>) = (values.collect(), Vec::new());
        if let Some(count) = repeats {
            values = self.in_lists(variable, values);
            lengths.push(if let Count::Of(count) = count { Some(count) } else { None });
        }
        if let Part::List(_, count) = part {
            lengths.push(Some(count));
        }
        lengths.extend(is_uncounted.then_some(None));
        let ty = Type { base, depth: lengths.len() - usize::from(*is_joined) };
        let is_in_rows = self.block.as_ref().is_some_and(|pair| pair.1);
        let subscripts =
            Subscripts { first: stated.first.unwrap_or(1), starts_with_row: is_in_rows };
        self.slot_of.insert(variable, self.inputs.slots.len());
        let slot = Slot { subscripts, ..Slot::new(self.name(&stated.name), ty, values) };
        let separator = match part {
            Part::List(..) => (base == Base::String && !is_joined).then_some(Gap::Blank),
            _ => (repeats.is_some() && base != Base::String && !is_uncounted).then_some(Gap::Line),
        };
        let words = self.seen[variable].values.iter().flat_map(Value::leaves).map(Value::words);
        let decimals =
            words.filter_map(|word| u8::try_from(word.split_once('.')?.1.len()).ok()).max();
        let decimals = decimals.filter(|_| base == Base::Float);
        Some(InputTable {
            separator,
            decimals,
            counted: is_uncounted.then_some(false),
            ..self.push(slot, &lengths)?
        })
    }

    /// Lines of whole numbers, as one slot with columns.
    fn rows(&mut self, parts: &[Part], count: &Count) -> Option<InputTable> {
        let (first, slot) = (parts[0].variable(), self.inputs.slots.len());
        let columns = &self.seen[first..first + parts.len()];
        let base = base_of(columns.iter().flat_map(|seen| &seen.values));
        let row =
            |at| Value::List(columns.iter().map(|seen| typed(&seen.values[at], base)).collect());
        let values = self.in_lists(first, (0..columns[0].values.len()).map(row).collect());
        for column in 0..parts.len() {
            let name = self.name(&self.format.variables[first + column].name);
            self.inputs.columns.push((name, Place { slot, column: Some(column) }));
        }
        let first = self.format.variables[first].first.unwrap_or(1);
        let slot = Slot {
            subscripts: Subscripts { first, starts_with_row: false },
            ..Slot::new(self.free_name("rows"), Type { base, depth: 2 }, values)
        };
        let count = if let Count::Of(count) = count { Some(count) } else { None };
        self.push(slot, &[count, Some(&Formula::Whole(parts.len() as i128))])
    }

    /// The lines by their first word, each as its other words.
    fn by_first_word(&self, variable: usize) -> BTreeMap<String, Vec<Vec<Value>>> {
        let mut kinds: BTreeMap<String, Vec<Vec<Value>>> = BTreeMap::new();
        for line in self.seen[variable].values.iter().map(Value::words) {
            let mut words = line.split(' ').map(String::from);
            kinds
                .entry(words.next().unwrap_or_default())
                .or_default()
                .push(words.map(Value::Text).collect());
        }
        kinds
    }

    /// Whether the first word of each line says how many follow it, and recurs or is a small number.
    fn are_commands(&self, variable: usize) -> bool {
        let kinds = self.by_first_word(variable);
        let is_even =
            |lines: &Vec<Vec<Value>>| lines.iter().all(|line| line.len() == lines[0].len());
        let recurs = kinds.len() < self.seen[variable].values.len();
        kinds.len() <= MOST_COMMANDS
            && kinds.values().all(is_even)
            && (recurs || kinds.keys().all(|key| key.len() == 1))
    }

    fn commands(&mut self, variable: usize, count: &Count) -> Option<InputTable> {
        let (size, mut commands) = (Some(vec![self.size(count, variable)?]), Vec::new());
        let name = self.free_name("queries");
        let outer = self.block.replace((name.clone(), true));
        for (word, lines) in self.by_first_word(variable) {
            let (width, mut columns) = (lines[0].len(), Vec::new());
            let names = r" +([A-Za-z]\d?)\b(?:\[\w\])?".repeat(width);
            let form = format!(r#"(?m)(?:^|[\s"'“‘(]){}{names}"#, regex_lite::escape(&word));
            // A line of very many words gives too large a pattern, and has no names anyway.
            let found =
                regex_lite::Regex::new(&form).ok().and_then(|regex| regex.captures(self.text));
            for column in 0..width {
                let base = base_of(lines.iter().map(|line| &line[column]));
                let values = lines.iter().map(|line| typed(&line[column], base)).collect();
                let name = self.name(found.as_ref().map_or("", |found| &found[column + 1]));
                let slot = Slot {
                    method: Some(self.inputs.commands.len()),
                    subscripts: Subscripts { first: 1, starts_with_row: true },
                    ..Slot::new(name, Type { base, depth: 0 }, values)
                };
                columns.push(self.push(slot, &[])?);
            }
            self.inputs.commands.push(word.clone());
            commands.push(CommandTable { name: word, columns, when: None, returns: None });
        }
        self.block = outer;
        let ty = Some(Type { base: Base::String, depth: 1 });
        Some(InputTable { name, ty, size, commands: Some(commands), ..InputTable::default() })
    }
}
