//! Reads a format block, which pictures the input with names, subscripts and dots, as AtCoder's do.

use super::format::{Count, Format, Item, Part, variable};
use super::sections::Passage;
use crate::base::Evidence;
use crate::base::text::regex;
use crate::load::statement::draft::formula::Formula;
use crate::load::statement::wording::Wording;

/// A name with its subscripts, as in `A[1][W]`.
#[derive(Clone)]
struct Cell<'a> {
    name: &'a str,
    subscripts: Vec<String>,
}

/// The first and the last of the neighbouring cells that have one name.
type Run<'a> = [Cell<'a>; 2];

/// A line of the picture. A line of dots has no runs.
struct Row<'a> {
    runs: Vec<Run<'a>>,
    passage: &'a Passage,
}

/// `None` if the passages hold no picture. Otherwise it gives the format with its first line, or the
/// line that couldn't be read.
pub(super) fn read<'a>(
    passages: &'a [Passage],
    wording: &Wording,
) -> Option<Result<(Format, &'a Evidence), &'a Evidence>> {
    let announced = passages.iter().position(|passage| passage.has("format_block", wording))?;
    let rows =
        Vec::from_iter(passages[announced..].iter().map(|passage| Row::of(passage, wording)));
    let pictures: Vec<Vec<&Row>> = (rows.split(Option::is_none))
        .filter(|rows| !rows.is_empty())
        .map(|rows| rows.iter().flatten().collect())
        .collect();
    let (first, others) = pictures.split_first()?;
    let mut reader = Reader { format: Format::default(), others, wording };
    let items = reader.items(first).and_then(|mut items| {
        // The number of tests may stand alone, above the picture of a test.
        if let ([Item::Line(parts)], [test]) = (&items[..], reader.others)
            && parts.len() == 1
            && passages.iter().any(|passage| passage.has("tests", wording))
        {
            items.push(Item::Repeat {
                count: Count::Of(variable(0)),
                body: reader.items(test)?,
                are_tests: true,
            });
        }
        Ok(items)
    });
    Some(
        items
            .map(|items| (Format { items, ..reader.format }, &first[0].passage.evidence))
            .map_err(|passage| &passage.evidence),
    )
}

impl<'a> Row<'a> {
    fn of(passage: &'a Passage, wording: &Wording) -> Option<Self> {
        let cell = regex(r"([A-Za-z]\w*)((?:\[(?:[^\[\]]|\[[^\[\]]*\])*\])*)");
        let between = cell.replace_all(&passage.text, "");
        if between.contains(|c| !" …:.".contains(c))
            || between.matches('.').count() == 1 && passage.text != "."
        {
            return None;
        }
        let cells = cell.captures_iter(&passage.text).map(|found| {
            let inner = regex(r"(\w)\[([^\[\]]*)\]").replace_all(&found[2], "${1}_$2").into_owned();
            let subscripts =
                inner.split(['[', ']']).filter(|part| !part.is_empty()).map(Into::into);
            Cell {
                name: found.get(1).map_or("", |found| found.as_str()),
                subscripts: subscripts.collect(),
            }
        });
        let cells: Vec<Cell> = cells.collect();
        let is_prose = |cell: &Cell| cell.name.len() > 1 && wording.is_filler(cell.name);
        let runs = cells.chunk_by(|a, b| a.name == b.name);
        let runs = runs.map(|run| [run[0].clone(), run[run.len() - 1].clone()]).collect();
        let is_plain = |cell: &&Cell| cell.subscripts.is_empty();
        (!cells.iter().filter(is_plain).any(is_prose)).then_some(Self { runs, passage })
    }

    fn names(&self) -> Vec<&str> {
        self.runs.iter().map(|run| run[0].name).collect()
    }
}

struct Reader<'a, 'b> {
    format: Format,
    /// The later pictures, of a test or of each kind of query.
    others: &'b [Vec<&'b Row<'a>>],
    wording: &'b Wording,
}

impl<'a> Reader<'a, '_> {
    /// Lines with the same names stand for one line that is repeated, with any that lie between them.
    fn items(&mut self, rows: &[&Row<'a>]) -> Result<Vec<Item>, &'a Passage> {
        let start = rows[0].passage;
        let rows: Vec<&Row> = rows.iter().copied().filter(|row| !row.runs.is_empty()).collect();
        if rows.is_empty() {
            return Err(start);
        }
        let (mut items, mut rest) = (Vec::new(), &rows[..]);
        let names = |rows: &[&Row]| Vec::from_iter(rows.iter().map(|row| row.names().join(" ")));
        while let [first, ..] = rest {
            let mut alike = (1..rest.len()).filter(|at| rest[*at].names() == first.names());
            let (item, used) = match (alike.clone().next(), alike.next_back()) {
                (Some(period), Some(last))
                    if names(&rest[..period])
                        == names(rest.get(last..last + period).unwrap_or_default()) =>
                {
                    (self.repeat(&rest[..period], &rest[last..last + period])?, last + period)
                }
                _ => (self.line(first, first, false).ok_or(first.passage)?, 1),
            };
            items.push(item);
            rest = &rest[used..];
        }
        Ok(items)
    }

    /// `first` and `last` are the lines of the first repetition and of the last.
    fn repeat(&mut self, first: &[&Row<'a>], last: &[&Row<'a>]) -> Result<Item, &'a Passage> {
        let ([start, _], [end, _]) = (&first[0].runs[0], &last[0].runs[0]);
        let outer = |cell: &Cell| {
            let subscript = cell.subscripts.first()?;
            let is_pair = start.subscripts == ["11"];
            Some(subscript.get(..if is_pair { 1 } else { subscript.len() })?.to_string())
        };
        let span = outer(start).zip(outer(end)).and_then(|(from, to)| self.span(&from, &to));
        let (from, count) = span.ok_or(last[0].passage)?;
        let (count, known) = (Count::Of(count), self.format.variables.len());
        let is_alone = first.len() == 1 && first[0].runs.len() == 1;
        let are_tests = self.wording.is("test", start.name);
        if let [picture, others @ ..] = self.others
            && is_alone
            && (are_tests || self.wording.is("query", start.name))
        {
            self.others = others;
            return Ok(Item::Repeat { count, body: self.items(picture)?, are_tests });
        }
        let body = match is_alone && self.wording.is("query", start.name) {
            true => vec![Item::Line(vec![Part::Text(self.format.add(start.name))])],
            false => (first.iter().zip(last))
                .map(|(first, last)| self.line(first, last, true).ok_or(first.passage))
                .collect::<Result<_, _>>()?,
        };
        self.format.variables[known..].iter_mut().for_each(|variable| variable.first = Some(from));
        Ok(Item::repeat(count, body))
    }

    /// The first subscript, and how many there are.
    fn span(&self, from: &str, to: &str) -> Option<(i128, Formula)> {
        let from = self.format.formula(from)?.constant()?;
        // `M_1` is a variable of its own, or else the M of this row.
        let to = self
            .format
            .formula(to)
            .or_else(|| self.format.formula(&regex(r"_\w+").replace_all(to, "")))?;
        Some((from, to.plus(1 - from)))
    }

    fn line(&mut self, row: &Row, last: &Row, is_repeated: bool) -> Option<Item> {
        let names = row.names();
        if row.passage.text.contains('…')
            && (1..names.len()).any(|at| names[..at].contains(&names[at]))
        {
            return None;
        }
        let mut parts = Vec::new();
        for (run, in_last) in row.runs.iter().zip(&last.runs) {
            let name = run[0].name;
            if [run, in_last].iter().all(|[from, to]| from.subscripts == to.subscripts) {
                let own = run[0].subscripts.iter().skip(is_repeated.into());
                let name = own.fold(name.to_string(), |name, text| format!("{name}_{text}"));
                parts.push(Part::Word(self.format.add(&name)));
                continue;
            }
            let is_pair = run[0].subscripts == ["11"];
            let inner =
                |cell: &Cell| Some(cell.subscripts.last()?.get(is_pair.into()..)?.to_string());
            let [from, to] = [inner(&run[0])?, inner(&run[1])?];
            let Some((first, count)) = self.span(&from, &to) else {
                // Subscripts such as those of `S[x] S[y]` only tell two values apart.
                (!row.passage.text.contains('…')).then_some(())?;
                parts.extend(
                    [from, to].map(|text| Part::Word(self.format.add(&format!("{name}_{text}")))),
                );
                continue;
            };
            // The rows of a triangle end, or start, one further each time.
            let count = match (
                inner(&in_last[0])? != from,
                count.constant().is_some() && inner(&in_last[1])? != to,
            ) {
                (false, true) => Formula::binary('+', Formula::Index, count),
                (true, false) => Formula::binary('-', count, Formula::Index),
                _ => count,
            };
            let list = self.format.add(name);
            self.format.variables[list].first = Some(first);
            parts.push(Part::List(list, count));
        }
        Some(Item::Line(parts))
    }
}
