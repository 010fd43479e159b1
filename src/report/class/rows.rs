//! Finds the rows of a table that are surely one student's, or those of one team's members.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::columns::{Columns, System};
use super::spreadsheet::{Row, Spreadsheet, number};
use crate::base::text::{self, regex};
use crate::base::{Class, Student};

/// The headings of columns that say who a row is. Other columns may name a tutor or a partner.
const IDENTITY: &str = r"(?i)\A(?:(?:student|first|last|given|family|sur|full|user|login|sis|orgdefined|github|roster|e-?mail|name|id|identifier|number|no|nr|address|vor|nach|matrikel|nummer)[\W_]*)+\z|학번|이름|성명|아이디";

pub(super) struct Rows<'a> {
    sheet: &'a Spreadsheet,
    columns: &'a Columns,
    /// The rows that are people's.
    pub all: Vec<usize>,
    /// The rows that a file of each name may belong to, and those of each team.
    by_name: HashMap<String, BTreeSet<usize>>,
    by_team: HashMap<String, BTreeSet<usize>>,
    /// The length of an assignment's name that all submissions' names start with.
    prefix: usize,
}

/// What is left of a name without its case and punctuation. A spreadsheet may write 0101 as 101.0.
pub(super) fn key(text: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || *c == char::REPLACEMENT_CHARACTER;
    match number(text.trim_start_matches(['#', '\''])).filter(|number| number.abs() < 1e15) {
        Some(number) => number.to_string(),
        None => text.nfc().filter(is_kept).flat_map(char::to_lowercase).collect(),
    }
}

fn words(text: &str) -> Vec<String> {
    text.split([' ', ',', '-', '_']).map(key).filter(|word| !word.is_empty()).collect()
}

/// The keys under which a name is found: every rotation of its words, with and without initials. So
/// "Lee, Ann" matches "Ann M. Lee".
fn spellings(text: &str) -> Vec<String> {
    let all = words(text);
    let from = |words: &[String]| {
        Vec::from_iter(
            (0..words.len().min(8)).map(|at| [&words[at..], &words[..at]].concat().concat()),
        )
    };
    let long = Vec::from_iter(all.iter().filter(|word| word.len() > 1).cloned());
    [from(&all), from(if long.len() > 1 { &long } else { &[] }), vec![key(text)]].concat()
}

impl<'a> Rows<'a> {
    pub(super) fn new(sheet: &'a Spreadsheet, columns: &'a Columns, class: &Class) -> Self {
        let (headings, grade) = (&sheet.rows[columns.top], columns.grade);
        let is_person = |row: &Row| match columns.system {
            System::Canvas { id } => !row.bytes(id).is_empty(),
            _ => row.filled().any(|column| column != grade),
        };
        let all = (columns.top + 1..sheet.rows.len()).filter(|&row| is_person(&sheet.rows[row]));
        let all = Vec::from_iter(all);
        let cells = |column: usize| {
            let cells = all.iter().map(move |&row| (row, sheet.rows[row].text(column)));
            cells.filter(move |(_, cell)| column != grade && !cell.is_empty())
        };
        let is_headed = |column: usize, pattern| regex(pattern).is_match(&headings.text(column));
        let has_words = |column: &usize| cells(*column).any(|(_, cell)| number(&cell).is_none());
        let first_of_words = (0..headings.len()).find(has_words);
        let names = || class.submissions.iter().map(|submission| &*submission.student.name);
        // A short number in a cell may be just the row's number, so it names a student only if all
        // names have digits.
        let are_numbered = names().all(|name| name.contains(|c: char| c.is_ascii_digit()));
        let is_telling = |name: &String| are_numbered || name.len() > 2 || number(name).is_none();

        let [mut by_name, mut by_team]: [HashMap<_, BTreeSet<_>>; 2] = Default::default();
        for column in 0..headings.len() {
            let is_moodles = columns.system == System::Moodle && (1..grade).contains(&column);
            let is_of_people = is_headed(column, IDENTITY)
                || Some(column) <= first_of_words
                || is_moodles && column == 1;
            let is_of_teams = is_headed(column, r"(?i)\A(?:group|team)(?: name)?\z")
                || is_moodles && !is_of_people;
            for (row, cell) in cells(column) {
                if is_of_teams && number(&cell).is_none() {
                    by_team.entry(key(&cell)).or_default().insert(row);
                } else if is_of_people && !is_of_teams {
                    let with_next = format!("{cell} {}", sheet.rows[row].text(column + 1));
                    let own =
                        [cell.split('@').next().unwrap_or_default(), &with_next].map(spellings);
                    let own = own.into_iter().flatten().filter(is_telling);
                    own.for_each(|name| _ = by_name.entry(name).or_default().insert(row));
                }
            }
        }
        // A common prefix is taken for the assignment's name only if it can't be a family name that
        // two students share.
        let is_assignment =
            |prefix: &str| names().count() > 2 || prefix.contains(|c: char| c.is_ascii_digit());
        let prefix = Some(text::shared_prefix(names(), &['-', '_']));
        let prefix =
            prefix.filter(|&len| names().all(|name| is_assignment(&name[..len]))).unwrap_or(0);
        Self { sheet, columns, all, by_name, by_team, prefix }
    }

    pub(super) fn of(&self, student: &Student) -> Vec<usize> {
        let people = self.by_name.get(&key(&student.name));
        if let Some(members) = self.by_team.get(&key(&student.name)) {
            let is_sure = people.is_none_or(|set| set.is_subset(members));
            return members.iter().copied().filter(|_| is_sure).collect();
        }
        let with = |is_own: &dyn Fn(&Row) -> bool| {
            self.all.iter().copied().filter(|&row| is_own(&self.sheet.rows[row])).collect()
        };
        match (self.columns.system, student.id.as_deref().map(key)) {
            (System::Canvas { id: column }, Some(id)) => with(&|row| key(&row.text(column)) == id),
            // The number in a download may also be that of a team, so the name must agree.
            (System::Moodle, Some(id)) => with(&|row| {
                row.text(0).trim_start_matches(|c: char| !c.is_ascii_digit()) == id
                    && [0, 1].iter().any(|&column| is_same_person(&row.text(column), &student.name))
            }),
            _ => {
                self.of_one_person(people.cloned().unwrap_or_else(|| self.by_parts(&student.name)))
            }
        }
    }

    /// A file's name may have the assignment's name before the student's, or a student's number in it.
    fn by_parts(&self, name: &str) -> BTreeSet<usize> {
        let numbers = regex(r"\d{4,}");
        let numbers = numbers.find_iter(name).map(|found| found.as_str());
        let parts = numbers.chain([&name[self.prefix..]]);
        parts.filter_map(|part| self.by_name.get(&key(part))).flatten().copied().collect()
    }

    /// The rows if they are all one person's, and otherwise none. Canvas lists a student once for
    /// each of their sections.
    fn of_one_person(&self, rows: BTreeSet<usize>) -> Vec<usize> {
        let person = |&row: &usize| match self.columns.system {
            System::Canvas { id } => Ok(self.sheet.rows[row].bytes(id)),
            _ => Err(row),
        };
        let is_one = BTreeSet::from_iter(rows.iter().map(person)).len() == 1;
        rows.into_iter().filter(|_| is_one).collect()
    }

    /// How messages name a row.
    pub(super) fn label(&self, row: usize) -> String {
        let row = &self.sheet.rows[row];
        let cells = Vec::from_iter(row.filled().take(2).map(|column| row.text(column)));
        match &cells[..] {
            [id, name] if self.columns.system == System::Moodle => format!("{name} ({id})"),
            [name, id] => format!("{name} ({id})"),
            _ => cells.concat(),
        }
    }
}

/// Whether one name has all the words of the other. Of a cell that isn't UTF-8, only ASCII can be read.
fn is_same_person(in_table: &str, in_download: &str) -> bool {
    let is_readable = |c: char| c.is_ascii() || !in_table.contains('\u{fffd}');
    let [one, other] =
        [in_table, in_download].map(|name| words(&name.replace(|c| !is_readable(c), "")));
    let has_all = |all: &[String], some: &[String]| {
        !some.is_empty() && some.iter().all(|text| all.contains(text))
    };
    has_all(&one, &other) || has_all(&other, &one)
}

/// Whether a word of the table's name occurs in the download's, where Canvas runs the words
/// together.
pub(super) fn shares_a_word(in_table: &str, in_download: &str) -> bool {
    words(in_table).iter().any(|word| key(in_download).contains(word))
}
