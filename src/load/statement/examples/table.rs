//! Programmers' form: a table with a column for each input and the answer last, or with a row for each.

use super::{Calls, Cell, MOST_INPUTS, Row, unreadable};
use crate::base::{Error, Result, text};
use crate::inputs::{Signature, Value};
use crate::load::statement::Sources;
use crate::load::statement::line::Line;
use crate::load::statement::markup::Page;
use crate::load::statement::wording::Wording;

type Table = Vec<Vec<String>>;

/// All that tells a table's inputs from its labels.
struct Reader<'a> {
    page: &'a Page,
    wording: &'a Wording,
    /// The functions that the solution offers.
    offered: &'a [Signature],
}

/// Finds the table of examples. Other tables explain the problem, so this one must follow the
/// examples' heading or have a column for the answer.
pub(super) fn find(page: &Page, wording: &Wording, sources: &Sources) -> Result<Option<Calls>> {
    let offered = sources.offered.first().map_or(&[][..], Vec::as_slice);
    let (reader, lines) = (Reader { page, wording, offered }, &page.lines);
    let [mut headed, mut named]: [Option<(Table, &Line)>; 2] = Default::default();
    let (mut at, mut follows_heading) = (0, false);
    while let Some(line) = lines.get(at) {
        if !is_row(line)
            || wording.is("sample_input", line.text.split('\t').next().unwrap_or_default())
        {
            let ends_examples = line.is_heading && !wording.is("row_label", &line.text)
                || wording.is("section", &line.text);
            follows_heading =
                wording.is("examples", &line.text) || follows_heading && !ends_examples;
            at += 1;
            continue;
        }
        let table = reader.upright(read_rows(lines, &mut at));
        let names_answer = table[0].iter().skip(1).any(|name| wording.is("answer_column", name));
        let names_inputs =
            table[0].iter().all(|name| name.starts_with(char::is_alphabetic) && !is_value(name));
        let is_headed = follows_heading && (names_answer || names_inputs);
        let ends_in_answer = table[0].last().is_some_and(|name| wording.is("answer_column", name));
        if table.len() < 2 || !is_headed && !ends_in_answer {
            continue;
        }
        match if is_headed { &mut headed } else { &mut named } {
            Some((known, _)) if has_same_names(&known[0], &table[0]) => {
                let order = known[0].clone();
                known.extend(table[1..].iter().map(|row| in_order(row, &table[0], &order)));
            }
            Some(_) if is_headed => {}
            known => *known = Some((table, line)),
        }
    }
    headed.or(named).map(|(table, line)| reader.calls(table, line)).transpose()
}

fn has_same_names(one: &[String], other: &[String]) -> bool {
    one.len() == other.len() && one.iter().take(MOST_INPUTS).all(|name| other.contains(name))
}

/// The cells, which stand under `names`, in the order of `wanted`. If the names differ, they stay as they are.
fn in_order(cells: &[String], names: &[String], wanted: &[String]) -> Vec<String> {
    let cell = |name| cells.get(names.iter().position(|text| text == name)?).cloned();
    let is_moved = names != wanted && cells.len() == wanted.len() && cells.len() <= MOST_INPUTS;
    is_moved.then(|| wanted.iter().map(cell).collect()).flatten().unwrap_or_else(|| cells.into())
}

fn is_row(line: &Line) -> bool {
    line.text.trim_start().contains('\t')
}

/// Whether the line holds values and no prose. It is read as a row, to be refused and not passed over.
fn has_lost_its_tabs(text: &str) -> bool {
    let unquoted: String = text.split('"').step_by(2).collect();
    let mut words = unquoted.split(|c: char| c.is_ascii_digit() || " [],.-".contains(c));
    text.contains(|c: char| c.is_alphanumeric())
        && words.all(|word| ["", "true", "false", "null"].contains(&word))
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Reads the table at line `at`. Copying breaks a row where a cell has a line break, so a row with
/// an open bracket goes on in the next line.
fn read_rows(lines: &[Line], at: &mut usize) -> Table {
    let is_open = |row: &str| {
        let unquoted: String = row.split('"').step_by(2).collect();
        unquoted.matches('[').count() > unquoted.matches(']').count()
    };
    let mut table = Table::new();
    let goes_on = |line: &Line, table: &Table| match table.first() {
        None => true,
        Some(_) => {
            is_row(line)
                || line.text.starts_with('[') && is_open(&line.text)
                || has_lost_its_tabs(&line.text)
        }
    };
    // After a blank line, only a row of values belongs to the same table.
    let has_a_value = |line: &Line| is_row(line) && line.text.split('\t').any(is_value);
    loop {
        let gap = lines[*at..].iter().take_while(|line| line.text.trim().is_empty()).count();
        let Some(line) = lines
            .get(*at + gap)
            .filter(|line| if gap > 0 { has_a_value(line) } else { goes_on(line, &table) })
        else {
            break;
        };
        *at += gap;
        let mut row = line.text.clone();
        *at += 1;
        for more in lines[*at..].iter().take(100) {
            if !is_open(&row) {
                break;
            }
            row += &more.text;
            *at += 1;
        }
        table.push(row.trim().split('\t').map(|cell| cell.trim().to_string()).collect());
    }
    table
}

impl Reader<'_> {
    /// Whether the signature has a parameter of this name.
    fn is_parameter(&self, name: &str) -> bool {
        self.offered
            .iter()
            .flat_map(|signature| &signature.parameters)
            .any(|parameter| parameter.name == name)
    }

    /// Whether the signature or the description uses this name as that of a variable.
    fn is_used(&self, name: &str) -> bool {
        let is_word = |line: &Line| {
            line.text
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .any(|word| word == name)
        };
        let mut prose = self.page.lines.iter().filter(|line| !is_row(line));
        self.is_parameter(name) || is_name(name) && prose.any(is_word)
    }

    fn fits(&self, inputs: usize) -> bool {
        Signature::choose(self.offered, inputs).is_some()
    }

    /// Turns a table whose names are in its first column, so that they are in its first row. Several
    /// such tables may be stacked, and each ends with its answer.
    fn upright(&self, mut table: Table) -> Table {
        let is_answer = |cell: &String| self.wording.is("answer_column", cell);
        if table[0].last().is_some_and(is_answer)
            || !table[1..].iter().any(|row| is_answer(&row[0]))
        {
            return table;
        }
        let is_label = |cell: &String| self.wording.is("row_label", cell) && !is_value(cell);
        let is_title = |row: &Vec<String>| {
            row[1..].iter().all(is_label)
                || !is_name(&row[0])
                || !row[1..].iter().any(|cell| is_value(cell)) && !self.is_used(&row[0])
        };
        let title = Some(&table[0]).filter(|row| is_title(row)).map(|row| row[0].clone());
        table.retain(|row| {
            let is_title = Some(&row[0]) == title.as_ref() || is_label(&row[0]);
            is_answer(&row[0]) || !is_title && !self.wording.is("explanation", &row[0])
        });
        let mut turned = Table::new();
        for part in table.split_inclusive(|row| is_answer(&row[0])) {
            let mut columns = vec![Vec::new(); part.iter().map(Vec::len).max().unwrap_or(0)];
            for row in part {
                columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell.clone()));
            }
            turned.extend(turned.is_empty().then(|| columns[0].clone()));
            for example in &columns[1..] {
                turned.push(in_order(example, &columns[0], &turned[0]));
            }
        }
        turned
    }

    /// Whether the first column counts the examples, and nothing shows it to be an input.
    fn is_numbered(&self, names: &[String], rows: &[Vec<String>]) -> bool {
        let is_labelled = names[0].is_empty() || self.wording.is("number_column", &names[0]);
        let counts = |(row, number): (&Vec<String>, usize)| {
            let digits = row[0].trim_matches(|c: char| !c.is_ascii_digit() && !"\"'[]".contains(c));
            digits.parse() == Ok(number) || is_labelled && self.wording.is("row_label", &row[0])
        };
        let is_input = match self.offered {
            _ if is_labelled => self.is_parameter(&names[0]),
            [] => is_name(&names[0]) && names[0].is_ascii(),
            _ => self.fits(names.len() - 1) || self.is_used(&names[0]),
        };
        names.len() > 2 && rows.iter().zip(1..).all(counts) && !is_input
    }

    fn calls(&self, mut rows: Table, line: &Line) -> Result<Calls> {
        // A heading may give the name in brackets, as in "캐시크기(cacheSize)".
        let bracketed = |name: &str| Some(name.split_once('(')?.1.strip_suffix(')')?.to_string());
        let mut names: Vec<String> =
            rows.remove(0).into_iter().map(|name| bracketed(&name).unwrap_or(name)).collect();
        // An empty cell at the start of a line is lost.
        if rows.iter().all(|row| row.len() == names.len() + 1)
            && self.is_numbered(&[&[String::new()], &names[..]].concat(), &rows)
        {
            names.insert(0, String::new());
        }
        let width = names.len();
        if width < 2 {
            return Err(Error::new(
                "the table of examples has only one column",
                "give it one for each input, and one for the answer",
            ));
        }
        if let Some((row, number)) = rows.iter().zip(1..).find(|(row, _)| row.len() != width) {
            let cells = text::count(row.len(), "cell");
            let cause = format!("example {number} has {cells}, but its table has {width} columns");
            return Err(Error::new(cause, "give that row one cell for each column"));
        }
        // What follows the answer is a remark, unless it names a variable.
        let is_remark = self.wording.is("explanation", &names[width - 1])
            || self.wording.is("answer_column", &names[width - 2])
                && !self.is_parameter(&names[width - 2])
                && !names[width - 1].is_ascii()
                && !self.wording.is("answer_column", &names[width - 1]);
        names.truncate(width - usize::from(is_remark && width > 2));
        let is_numbered = self.is_numbered(&names, &rows);
        let (start, answer) = (usize::from(is_numbered), names.len() - 1);
        let (mut names, evidence) = (names[start..answer].to_vec(), self.page.evidence(line));
        if !self.fits(names.len())
            && (1..names.len().min(MOST_INPUTS)).any(|fewer| self.fits(fewer))
            && let Some(name) = names.iter().take(MOST_INPUTS).find(|name| !self.is_used(name))
        {
            return Err(Error::undecided(
                format!(
                    "undecided: the column `{name}` at {} may be no input, since the solution takes fewer",
                    evidence.place
                ),
                "delete the column, or give the function a parameter for it",
            ));
        }
        let row = |(index, row): (usize, &Vec<String>)| {
            let read = |text: &String| cell(text).ok_or_else(|| unreadable(index, "cell", text));
            let inputs = row[start..answer].iter().map(read).collect::<Result<_>>()?;
            Ok(Row { inputs, answer: read(&row[answer])? })
        };
        let rows = rows.iter().enumerate().map(row).collect::<Result<_>>()?;
        if !names.iter().all(|name| is_name(name)) {
            names.clear();
        }
        Ok(Calls { names, rows, counted: None, evidence, is_numbered })
    }
}

fn is_value(text: &str) -> bool {
    Value::of_cell(text).is_some()
}

fn cell(text: &str) -> Option<Cell> {
    let is_marked = text.starts_with(['[', '"', '“', '”', '\'', '‘']);
    let value = match Value::of_cell(text) {
        Some(value) => value,
        // A string's own quotes and backslashes are seldom escaped.
        None if is_marked => Value::Text(text.strip_prefix('"')?.strip_suffix('"')?.into()),
        None => Value::Text(text.into()),
    };
    Some(Cell { value, bare: (!is_marked).then(|| text.into()) })
}
