//! Fills the marks into a gradebook that Moodle, Canvas or GitHub Classroom has exported, for upload.
//!
//! Every other cell stays as it is. Moodle translates its headings, so its columns are told by their cells.

use std::io::{self, Write};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::gradebook::BYTE_ORDER_MARK;
use crate::base::files;
use crate::base::text::regex;
use crate::base::units::MIB;
use crate::base::{Class, Earned, Error, Points, Result, Student, text};

const LARGEST: u64 = 64 * MIB;

type Row = Vec<String>;

pub(super) struct Export {
    /// The file's name, for messages.
    name: String,
    /// The headings first.
    rows: Vec<Row>,
    /// The same cells as they are in the file, whatever its encoding.
    bytes: Vec<Vec<Vec<u8>>>,
    delimiter: u8,
    has_mark: bool,
    has_crlf: bool,
    columns: Columns,
}

/// Positions in a row.
struct Columns {
    name: usize,
    id: usize,
    /// Further columns, such as a login, that may match the name of a submitted file.
    others: Vec<usize>,
    grade: usize,
    /// What the course system gives for full marks, as it writes that.
    most: String,
}

fn cell(row: &Row, column: usize) -> &str {
    row.get(column).map_or("", |cell| cell.trim())
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

fn letters(text: &str) -> String {
    text.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A download may run a name's words together, in another order.
fn shares_a_word(in_export: &str, in_download: &str) -> bool {
    in_export
        .split([' ', ',', '-'])
        .map(letters)
        .any(|word| !word.is_empty() && letters(in_download).contains(&word))
}

impl Export {
    /// `column` is the heading of the one to fill, or its start.
    pub(super) fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let file = files::open(path, LARGEST)?;
        let has_mark = encoding_rs::Encoding::for_bom(&file.slice(0, 3)?).is_some();
        let content = files::decode_utf16(file)?.to_vec()?;
        let content = content.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(&content);
        let text = String::from_utf8_lossy(content);
        let heads = text::first_line(text.trim_start());
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|&own| heads.matches(char::from(own)).count());
        let delimiter = delimiter.unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        let records =
            reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(content);
        let bytes: Vec<Vec<Vec<u8>>> = records
            .into_byte_records()
            .flatten()
            .map(|row| row.iter().map(Into::into).collect())
            .collect();
        let as_text = |row: &Vec<Vec<u8>>| {
            row.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect()
        };
        let rows: Vec<Row> = bytes.iter().map(as_text).collect();
        let unknown = || {
            let cause = "the judge didn't write this file, and it is no export of Moodle, Canvas or GitHub Classroom";
            Error::new(cause, "name a new file, or the export as it was downloaded")
        };
        let columns = Columns::of(&rows, column)
            .unwrap_or_else(|| Err(unknown()))
            .map_err(|error| error.at(path))?;
        if columns.most == "(read only)" || cell(&rows[0], columns.grade + 1) == "Scale" {
            let cause = format!("its column `{}` takes no points", cell(&rows[0], columns.grade));
            return Err(Error::new(cause, "use an assignment that is graded in points").at(path));
        }
        if let Some(short) =
            rows.iter().position(|row| row.len() != rows[0].len() && row.concat().trim() != "")
        {
            let cause = format!(
                "row {} has {} cells, and the headings {}",
                short + 1,
                rows[short].len(),
                rows[0].len()
            );
            return Err(Error::new(cause, "download the export again").at(path));
        }
        Ok(Self {
            name: text::path(path),
            rows,
            bytes,
            delimiter,
            has_mark,
            has_crlf: text.contains("\r\n"),
            columns,
        })
    }

    /// Gives what the teacher should know, such as who is missing on either side.
    pub(super) fn fill(&mut self, class: &Class) -> Vec<String> {
        let students: Vec<usize> = (1..self.rows.len())
            .filter(|&row| !cell(&self.rows[row], self.columns.id).is_empty())
            .collect();
        let claims: Vec<Option<usize>> =
            class.submissions.iter().map(|own| self.row_of(&own.student, &students)).collect();
        if claims.iter().all(Option::is_none) {
            return vec![format!(
                "{} has a row for none of the submissions; is it this assignment's export?",
                self.name
            )];
        }
        let [mut unlisted, mut ungraded, mut closed, mut replaced, mut renamed, mut notes]: [Vec<
            String,
        >;
            6] = Default::default();
        for (own, claim) in class.submissions.iter().zip(&claims) {
            let is_unique = claims.iter().filter(|other| *other == claim).count() == 1;
            let label = own.student.label();
            match (claim.filter(|_| is_unique), &own.score) {
                (None, _) => unlisted.push(label),
                (_, None) => ungraded.push(label),
                (Some(row), _) if self.is_closed(row) => closed.push(label),
                (Some(row), Some(score)) => {
                    let (grade, scaling) = self.grade(score.total);
                    let [name, old] = [self.columns.name, self.columns.grade]
                        .map(|column| cell(&self.rows[row], column));
                    if own.student.id.is_some() && !shares_a_word(name, &own.student.name) {
                        renamed.push(format!("{label} as {name}"));
                    }
                    if number(old).is_some_and(|old| old != 0.0 && Some(old) != number(&grade)) {
                        replaced.push(format!("{label} had {old}"));
                    }
                    self.bytes[row][self.columns.grade] = grade.into();
                    notes.extend(scaling.filter(|_| notes.is_empty()));
                }
            }
        }
        let absent = students.iter().filter(|row| !claims.contains(&Some(**row)));
        let absent = absent.map(|&row| {
            let [name, id] =
                [self.columns.name, self.columns.id].map(|column| cell(&self.rows[row], column));
            if name.is_empty() || name == id { id.into() } else { format!("{name} ({id})") }
        });
        let lists = [
            ("has these students, who handed nothing in", absent.collect()),
            ("has no row of their own for these submissions", unlisted),
            ("is unchanged for these, who weren't graded", ungraded),
            ("is unchanged for these, who are excused or whose grade is locked", closed),
            ("had other marks for these, which are replaced", replaced),
            ("knows these by other names", renamed),
        ];
        let filled = lists.into_iter().filter(|(_, names)| !names.is_empty());
        notes.extend(
            filled.map(|(what, names)| format!("{} {what}: {}", self.name, names.join("; "))),
        );
        notes
    }

    /// Canvas writes `EX` for an excused student, and Moodle has a column for locks.
    fn is_closed(&self, row: usize) -> bool {
        let lock = self.rows[0].iter().position(|head| head == "Grade can be changed");
        cell(&self.rows[row], self.columns.grade).eq_ignore_ascii_case("EX")
            || lock.is_some_and(|column| cell(&self.rows[row], column) == "No")
    }

    /// Finds the student's row by their number if the download gives one, and else by their name. `None`
    /// unless exactly one row fits.
    fn row_of(&self, student: &Student, students: &[usize]) -> Option<usize> {
        let Columns { name, id, others, .. } = &self.columns;
        let wanted = letters(&student.name);
        let fits = |row: &Row| match &student.id {
            Some(own) => cell(row, *id).trim_start_matches(|c: char| !c.is_ascii_digit()) == own,
            None => [name, id].into_iter().chain(others).any(|&column| {
                let before_host = cell(row, column).split('@').next().unwrap_or_default();
                !wanted.is_empty() && letters(before_host) == wanted
            }),
        };
        let fitting: Vec<usize> =
            students.iter().copied().filter(|&row| fits(&self.rows[row])).collect();
        <[usize; 1]>::try_from(fitting).ok().map(|[only]| only)
    }

    /// The score on the course system's scale, with a note if that isn't the judge's scale.
    fn grade(&self, Earned { points, max }: Earned) -> (String, Option<String>) {
        let theirs = number(&self.columns.most);
        let scales = theirs
            .zip(max.map(f64::from))
            .filter(|(theirs, ours)| theirs != ours && theirs.min(*ours) > 0.0);
        let scaled = f64::from(points) * scales.map_or(1.0, |(theirs, ours)| theirs / ours);
        let grade = Points::from((scaled * 100.0).round() / 100.0).to_string();
        let note = scales.map(|(theirs, ours)| {
            format!(
                "{} gives up to {theirs} points, so the scores out of {ours} are scaled",
                self.name
            )
        });
        let unscaled = || format!("{} gives no maximum, so the scores aren't scaled", self.name);
        let note = note.or(theirs.is_none().then(unscaled));
        (if self.columns.most.contains(',') { grade.replace('.', ",") } else { grade }, note)
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(if self.has_mark { BYTE_ORDER_MARK.as_bytes() } else { b"" })?;
        let ending =
            if self.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer = csv::WriterBuilder::new();
        let mut table =
            writer.delimiter(self.delimiter).terminator(ending).flexible(true).from_writer(out);
        self.bytes.iter().try_for_each(|row| table.write_record(row))?;
        table.flush()
    }
}

impl Columns {
    /// `None` for a file of no known kind.
    fn of(rows: &[Row], wanted: Option<&str>) -> Option<Result<Self>> {
        let (heads, body) = rows.split_first()?;
        let body: Vec<&Row> = body.iter().filter(|row| row.concat().trim() != "").collect();
        let headed =
            |head: &str| heads.iter().position(|own| own.trim().eq_ignore_ascii_case(head));
        let all_match = |column: usize, pattern: &str| {
            let pattern = regex(pattern);
            !body.is_empty() && body.iter().all(|row| pattern.is_match(cell(row, column)))
        };
        let choose = |candidates: Vec<usize>| choose(heads, candidates, wanted);

        if let (Some(id), Some(grade)) = (headed("github_username"), headed("points_awarded")) {
            let most = headed("points_available")
                .zip(body.first())
                .map_or("", |(column, row)| cell(row, column));
            let name = headed("roster_identifier").unwrap_or(id);
            return Some(Ok(Self { name, id, others: Vec::new(), grade, most: most.into() }));
        }
        if let (Some(id), true) = (headed("ID"), heads.len() > 2) {
            // The row of possible points has no student, and a number under each assignment.
            let has_number = |row: &&&Row| row.iter().any(|own| number(own.trim()).is_some());
            let possible = body.iter().filter(|row| cell(row, id).is_empty()).find(has_number);
            let is_assignment = |&column: &usize| regex(r"\(\d+\)\z").is_match(cell(heads, column));
            let assignments: Vec<usize> = (0..heads.len()).filter(is_assignment).collect();
            let others =
                (0..heads.len()).filter(|&column| heads[column].starts_with("SIS ")).collect();
            // In German, Moodle has this heading too.
            if possible.is_some() || !assignments.is_empty() {
                return Some(choose(assignments).map(|grade| {
                    let most = possible.map_or("", |row| cell(row, grade)).into();
                    Self { name: 0, id, others, grade, most }
                }));
            }
        }
        all_match(0, r"\A\D+\d+\z").then_some(())?;
        // The most points stand right after the grade, and are the same for everyone.
        let is_most = |&column: &usize| {
            all_match(column, r"\A\d+[.,]\d+\z")
                && body.iter().all(|row| cell(row, column) == cell(body[0], column))
        };
        let by_cells = (2..heads.len()).rfind(is_most).map(|most| most - 1);
        let usual = headed("Grade").or(by_cells);
        (usual.is_some() || wanted.is_some()).then(|| {
            let grade = choose(Vec::from_iter(usual))?;
            let is_bound = is_most(&(grade + 1))
                || cell(heads, grade + 1).eq_ignore_ascii_case("Maximum Grade");
            let most = if is_bound { cell(body[0], grade + 1) } else { "" };
            Ok(Self { name: 1, id: 0, others: (2..grade).collect(), grade, most: most.into() })
        })
    }
}

/// The column that is `wanted`, or else the only one of the candidates.
fn choose(heads: &Row, candidates: Vec<usize>, wanted: Option<&str>) -> Result<usize> {
    let listed =
        Vec::from_iter(candidates.iter().map(|&column| format!("`{}`", heads[column]))).join(", ");
    let Some(wanted) = wanted else {
        let cause = format!("it has {}: {listed}", text::count(candidates.len(), "assignment"));
        let next_step = "say which column to fill with --column NAME";
        return <[usize; 1]>::try_from(candidates)
            .map(|[only]| only)
            .map_err(|_| Error::new(cause, next_step));
    };
    let number = regex(r" \(\d+\)\z");
    let is_named = |&column: &usize| {
        [cell(heads, column), &number.replace(cell(heads, column), "")].contains(&wanted)
    };
    match (0..heads.len()).filter(is_named).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ => Err(Error::new(
            format!("no one column is named `{wanted}`"),
            format!("give --column one of {listed}"),
        )),
    }
}
