//! Reads plain text as a draft, and notes its layout. Wrong lengths are left to the check of the
//! constraints, which has better messages for them.

use super::lines::Lines;
use super::{Gap, Layout, Spot, before_row, single};
use crate::base::text::{brief, count};
use crate::inputs::expression::{Occurrences, Scope};
use crate::inputs::shape::{List, Row, Shape, Terminator, Violation};
use crate::inputs::{Base, Fault, ShapeId, Value};

/// Empty rows take no line, so without a limit a huge count of them would fill the memory.
const MOST_UNWRITTEN_ROWS: usize = 100_000;

pub(in crate::inputs) struct Read {
    pub draft: Vec<Value>,
    /// The text without its stray blanks.
    pub tidy: String,
    pub seen: Layout,
}

/// Reads the text in up to two attempts. A string that may hold blanks usually has a line to
/// itself. If that fails, strings are taken as single words, which may share a line.
pub(in crate::inputs) fn read(row: &Row, text: &str, layout: &Layout) -> Result<Read, Fault> {
    let attempt = |strings_are_words: bool| {
        let (seen, path, sought, sought_line, name, unwritten_rows) = Default::default();
        let lines = Lines::new(text);
        Reader {
            layout,
            lines,
            strings_are_words,
            seen,
            path,
            sought,
            sought_line,
            name,
            unwritten_rows,
            next_shares: false,
            is_last: false,
            watched: None,
        }
        .all(row)
    };
    let has_free_string = !layout.with_blanks.is_empty() || !layout.maybe_empty.is_empty();
    attempt(false).or_else(|fault| match has_free_string {
        true => attempt(true).map_err(|other| if other.line > fault.line { other } else { fault }),
        false => Err(fault),
    })
}

struct Reader<'a> {
    layout: &'a Layout,
    lines: Lines<'a>,
    strings_are_words: bool,
    seen: Layout,
    /// The path of the value that is being read. `name` is the name of its input.
    path: Vec<usize>,
    name: &'a str,
    /// The path of a value at fault, and the line on which it ends. A second reading finds that, so the
    /// first needn't keep the line of each of a million values.
    sought: Option<Vec<usize>>,
    sought_line: Option<usize>,
    /// Whether the next input is declared to go on in the same line.
    next_shares: bool,
    is_last: bool,
    unwritten_rows: usize,
    /// The line at which an outer value looks for an empty line, so that inner ones leave it alone.
    watched: Option<usize>,
}

impl<'a> Reader<'a> {
    fn all(mut self, row: &'a Row) -> Result<Read, Fault> {
        let (scope, mut draft) = (Scope::outside(), Vec::new());
        for index in 0..row.fields.len() {
            let start = (self.lines.next, self.lines.open, self.unwritten_rows);
            self.is_last = index + 1 == row.fields.len();
            draft.push(self.field(row, &scope.after(&draft))?);
            if let Err(broken) = row.check_last(&draft, &scope) {
                (self.lines.next, self.lines.open, self.unwritten_rows) = start;
                self.sought = Some(broken.path.clone());
                self.field(row, &scope.after(&draft[..index]))?;
                let line = self.sought_line.unwrap_or(self.lines.next).max(1);
                return Err(Fault { line, cause: broken.cause() });
            }
        }
        self.lines.end_line()?;
        match self.lines.filled_line() {
            Some(extra) => {
                Err(self.lines.fault(format!("`{}` follows the last input", brief(extra, 20))))
            }
            None => {
                // An empty line at the end counts as part of the layout only if empty lines set off
                // other parts too.
                let has_others = self.seen.empty_lines.values().any(|has_one| *has_one);
                self.seen.ends_with_empty_line =
                    has_others.then_some(self.lines.next < self.lines.count());
                self.lines.pass_blank_lines();
                Ok(Read { draft, tidy: self.lines.tidy, seen: self.seen })
            }
        }
    }

    /// Reads the item or field with this index.
    fn part<T>(&mut self, index: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(index);
        let value = read(self);
        if self.sought.as_ref().is_some_and(|sought| sought.starts_with(&self.path)) {
            self.sought_line.get_or_insert(self.lines.next);
        }
        self.path.pop();
        value
    }

    /// Reads something, and notes whether an empty line comes before it.
    fn watching<T>(&mut self, place: (ShapeId, Spot), read: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.lines.next;
        if !self.lines.open.is_empty() || self.watched.replace(start) == Some(start) {
            return read(self);
        }
        let value = read(self);
        self.watched = None;
        if self.lines.next > start {
            self.seen.note_empty_line(place, self.lines.has_passed(start));
        }
        value
    }

    fn gap_here(&self) -> Gap {
        if self.lines.open.is_empty() { Gap::Line } else { Gap::Blank }
    }

    /// Reads the row's next field, which is the one after those in the scope.
    fn field(&mut self, row: &'a Row, scope: &Scope) -> Result<Value, Fault> {
        let index = scope.earlier.len();
        let (field, next) = (&row.fields[index], row.fields.get(index + 1));
        let next_gap = next.and_then(|next| self.layout.gap(next.shape.id()?, Spot::Before));
        (self.name, self.next_shares) = (&field.name, next_gap == Some(Gap::Blank));
        if let Some(id) = field.shape.id() {
            self.seen.declare(id, Spot::Before, self.gap_here());
        }
        self.watching((field.id, Spot::Before), |reader| {
            if reader.layout.declares_empty_line(field) {
                reader.lines.declared_empty_line();
            }
            reader.part(index, |reader| reader.value(&field.shape, scope))
        })
    }

    fn value(&mut self, shape: &'a Shape, scope: &Scope) -> Result<Value, Fault> {
        match (shape, single(shape), shape.list()) {
            (_, Some((base, id)), _) if self.strings_are_words || self.layout.is_word(id) => {
                let word = self.lines.word().ok_or_else(|| self.lines.missing(self.name))?;
                self.typed(base, word)
            }
            (_, Some(_), _) => self.string(shape, scope),
            (.., Some(list)) => match shape.packing() {
                Some(packing) => {
                    let count = (!list.is_uncounted).then(|| self.length(list)).transpose()?;
                    let words = self.words(list, packing.word, count)?;
                    self.check_count(&words, count)?;
                    (packing.unpack)(&words).map_err(|broken| self.broken(broken))
                }
                None => self.list(list, scope).map(Value::List),
            },
            (Shape::Row(row), ..) if !row.is_one_line() => {
                let mut values = Vec::new();
                self.lines.end_line()?;
                while values.len() < row.fields.len() {
                    values.push(self.field(row, &scope.after(&values))?);
                }
                Ok(Value::List(values))
            }
            _ => {
                self.lines.end_line()?;
                let line = self.lines.filled_line().ok_or_else(|| self.lines.missing(self.name))?;
                shape.split(&Value::Text(line.into())).map_err(|broken| self.broken(broken))
            }
        }
    }

    fn broken(&self, broken: Violation) -> Fault {
        let item =
            self.path.last().filter(|_| self.path.len() > 1 && self.path.len().is_multiple_of(2));
        let item = item.map_or(String::new(), |index| format!("[{index}]"));
        self.lines.fault(format!("{}{item}{} {}", self.name, broken.value_name, broken.complaint))
    }

    fn typed(&mut self, base: Base, word: &str) -> Result<Value, Fault> {
        if base == Base::Bool {
            self.seen.has_numeric_bools.get_or_insert(word.len() == 1);
        }
        base.read(word).ok_or_else(|| {
            self.lines.fault(format!(
                "{} has `{}`, which is no {}",
                self.name,
                brief(word, 30),
                base.name()
            ))
        })
    }

    /// Reads a string that takes the rest of the line, or a line of its own.
    fn string(&mut self, shape: &Shape, scope: &Scope) -> Result<Value, Fault> {
        let may_hold_blanks = shape.id().is_some_and(|id| self.layout.with_blanks.contains(&id));
        let line = match self.lines.open {
            "" if self.may_be_blank(shape, scope) => self.lines.any_line(!may_hold_blanks),
            _ => self.lines.rest(),
        };
        line.map(|line| Value::Text(line.into())).ok_or_else(|| self.lines.missing(self.name))
    }

    /// Whether its innermost value may be a blank line.
    fn may_be_blank(&self, shape: &Shape, scope: &Scope) -> bool {
        match shape.list() {
            _ if shape.id().is_some_and(|id| self.layout.with_blanks.contains(&id)) => true,
            Some(list) if list.item.list().is_some() => {
                self.may_be_blank(&list.item, &scope.item(&[], 1, &Occurrences::default()))
            }
            Some(list) => list.lengths(scope).is_some_and(|(least, _)| least <= 0),
            None => false,
        }
    }

    fn length(&mut self, list: &List) -> Result<usize, Fault> {
        let word = self.lines.word().ok_or_else(|| self.lines.missing(self.name))?;
        let rest = self.lines.open;
        let fits = |len: &usize| {
            rest.is_empty() || self.next_shares || rest.split_whitespace().count() == *len
        };
        let len = word.parse().ok().filter(fits).ok_or_else(|| {
            let line = brief(format!("{word} {rest}").trim_end(), 20);
            self.lines.fault(format!(
                "expected the length of {} alone on this line, but found `{line}`",
                self.name
            ))
        })?;
        if len > 0 {
            self.seen.declare(list.id, Spot::AfterLength, self.gap_here());
        }
        Ok(len)
    }

    fn check_count(&self, items: &[Value], given: Option<usize>) -> Result<(), Fault> {
        match given.filter(|given| *given != items.len()) {
            Some(given) => Err(self.lines.fault(format!(
                "{} has {}, but its length is given as {given}",
                self.name,
                count(items.len(), "item")
            ))),
            None => Ok(()),
        }
    }

    fn list(&mut self, list: &'a List, scope: &Scope) -> Result<Vec<Value>, Fault> {
        if let Some(terminator) = &list.terminator {
            return self.terminated(list, terminator, scope);
        }
        let given = list.is_counted().then(|| self.length(list)).transpose()?;
        let (least, most) = list.lengths(scope).unwrap_or_default();
        let wanted = given.or((least == most).then_some(least.max(0) as usize));
        let items = match single(&list.item) {
            Some((base, id))
                if base != Base::String || self.has_words_on_a_line(list, id, wanted) =>
            {
                self.words(list, base, wanted)?
            }
            _ => self.rows(list, wanted, scope)?,
        };
        self.check_count(&items, given).map(|()| items)
    }

    fn terminated(
        &mut self,
        list: &'a List,
        terminator: &Terminator,
        scope: &Scope,
    ) -> Result<Vec<Value>, Fault> {
        let has_blanks = self.layout.gap(list.id, Spot::Between) == Some(Gap::Blank);
        let items =
            match single(&list.item).filter(|(_, id)| has_blanks || self.layout.is_word(*id)) {
                Some((base, _)) => self.words_until(list, base, terminator)?,
                None => self.rows(list, None, scope)?,
            };
        if !items.is_empty() {
            self.seen.declare(list.id, Spot::End, self.gap_here());
        }
        let line = self.watching((list.id, Spot::End), |reader| reader.lines.rest());
        line.map(|_| items).ok_or_else(|| {
            self.lines.missing(&format!("the `{terminator}` that ends {}", self.name))
        })
    }

    /// Reads single values, on any lines, until the rest of a line is the terminator.
    fn words_until(
        &mut self,
        list: &List,
        base: Base,
        terminator: &Terminator,
    ) -> Result<Vec<Value>, Fault> {
        let mut items = Vec::new();
        while self.lines.peek_rest().is_some_and(|rest| !terminator.is(rest)) {
            if !items.is_empty() {
                self.seen.declare(list.id, Spot::Between, self.gap_here());
            }
            let word =
                self.watching((list.id, before_row(items.len())), |reader| reader.lines.word());
            items.push(
                self.part(items.len(), |reader| reader.typed(base, word.unwrap_or_default()))?,
            );
        }
        Ok(items)
    }

    /// Whether a list of strings is written as words on one line, and not with a line for each.
    fn has_words_on_a_line(&self, list: &List, item: usize, wanted: Option<usize>) -> bool {
        // An empty list doesn't take the next line, which would be counted again for each such list.
        let next = self.lines.peek().filter(|_| wanted != Some(0));
        let words = next.map_or(0, |line| line.split_whitespace().count());
        let are_words = !self.layout.with_blanks.contains(&item)
            || self.strings_are_words && wanted.is_none_or(|wanted| wanted == words);
        !self.lines.open.is_empty()
            || self.layout.gap(list.id, Spot::Between) == Some(Gap::Blank)
                && (words > 1 || wanted.is_none_or(|wanted| wanted < 2))
            || words > 1 && are_words
    }

    /// Reads a list of single values. They are on one line, with or without blanks, or each on its
    /// own line.
    fn words(
        &mut self,
        list: &List,
        base: Base,
        wanted: Option<usize>,
    ) -> Result<Vec<Value>, Fault> {
        let (shares_a_line, declared) =
            (!self.lines.open.is_empty(), self.layout.gap(list.id, Spot::Between));
        let line = match wanted {
            Some(0)
                if shares_a_line
                    || declared == Some(Gap::Line)
                    || self.starts_in_its_line(list) =>
            {
                return Ok(Vec::new());
            }
            Some(0) => {
                self.lines.blank_line();
                ""
            }
            None if !shares_a_line && declared != Some(Gap::Line) => {
                self.lines.any_line(true).unwrap_or_default()
            }
            _ => self.lines.rest().unwrap_or_default(),
        };
        let mut words: Vec<&str> = line.split_whitespace().collect();
        if let Some(&rest) =
            wanted.filter(|_| self.next_shares).and_then(|wanted| words.get(wanted))
        {
            self.lines.open = &line[rest.as_ptr().addr() - line.as_ptr().addr()..];
            words.truncate(wanted.unwrap_or(0));
        }
        let is_joined = words.len() == 1
            && line.chars().nth(1).is_some()
            && wanted != Some(1)
            && list.has_one_letter_items()
            && self.lines.open.is_empty();
        if is_joined {
            words = line.split_inclusive(|_| true).collect();
        }
        if shares_a_line && wanted.is_some_and(|wanted| wanted != words.len()) {
            return Err(self.lines.too_much(line));
        }
        let is_a_column = words.len() == 1
            && !shares_a_line
            && wanted
                .map_or(declared.map_or(self.ends_the_text(), |gap| gap == Gap::Line), |wanted| {
                    wanted > 1
                });
        let mut items = Vec::with_capacity(words.len());
        for word in words {
            items.push(self.part(items.len(), |reader| reader.typed(base, word))?);
        }
        while is_a_column
            && wanted.is_none_or(|wanted| items.len() < wanted)
            && let Some(word) = self.lines.peek().filter(|line| !line.contains(char::is_whitespace))
        {
            self.lines.filled_line();
            items.push(self.part(items.len(), |reader| reader.typed(base, word))?);
        }
        if items.len() > 1 {
            let gap = if is_joined {
                Gap::Nothing
            } else if is_a_column {
                Gap::Line
            } else {
                Gap::Blank
            };
            self.seen.declare(list.id, Spot::Between, gap);
        }
        Ok(items)
    }

    /// Whether the value that is being read is the whole of the last input.
    fn ends_the_text(&self) -> bool {
        self.is_last && self.path.len() == 1
    }

    /// Whether its items are declared to follow what comes before them, so that without any it has no line.
    fn starts_in_its_line(&self, list: &List) -> bool {
        !list.is_counted() && self.layout.gap(list.id, Spot::Before) == Some(Gap::Blank)
    }

    fn rows(
        &mut self,
        list: &'a List,
        wanted: Option<usize>,
        scope: &Scope,
    ) -> Result<Vec<Value>, Fault> {
        self.lines.end_line()?;
        // Lines after the last input are counted as its rows.
        let takes_the_rest = wanted.is_none() || self.ends_the_text() && !list.item.is_block();
        let (mut rows, occurrences, len, name) =
            (Vec::new(), Occurrences::default(), wanted.unwrap_or(0), self.name);
        loop {
            let scope = scope.item(&rows, len, &occurrences);
            let is_due = rows.len() < len && self.lines.next < self.lines.count();
            let is_row =
                |line| !list.terminator.as_ref().is_some_and(|terminator| terminator.is(line));
            let has_more = || (is_due || takes_the_rest) && self.lines.peek().is_some_and(is_row);
            if !(is_due && self.may_be_blank(&list.item, &scope) || has_more())
                || self.unwritten_rows > MOST_UNWRITTEN_ROWS
            {
                break;
            }
            let before = self.lines.next;
            (self.name, self.next_shares) = (name, false);
            let row = self.watching((list.id, before_row(rows.len())), |reader| {
                reader.part(rows.len(), |reader| match single(&list.item) {
                    Some(_) => reader.string(&list.item, &scope),
                    None => reader.value(&list.item, &scope),
                })
            })?;
            drop(scope);
            self.lines.end_line()?;
            self.unwritten_rows += usize::from(self.lines.next == before);
            rows.push(row);
        }
        self.name = name;
        if rows.len() > 1 {
            self.seen.declare(list.id, Spot::Between, Gap::Line);
        }
        Ok(rows)
    }
}
