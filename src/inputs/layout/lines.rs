//! A cursor that takes lines and words from a plain text, and keeps a tidy copy of what it has taken.

use std::cell::Cell;

use crate::base::text::brief;
use crate::inputs::Fault;

#[derive(Default)]
pub(super) struct Lines<'a> {
    lines: Vec<&'a str>,
    /// The index of the next line, and so the number of the last one taken.
    pub next: usize,
    /// What is still unread of the last line taken.
    pub open: &'a str,
    /// The lines that were taken, without the stray blanks.
    pub tidy: String,
    /// The index of each first blank line in a run that was passed over, in ascending order.
    passed: Vec<usize>,
    /// The blank lines that `peek` last passed, so that it needn't pass them again for each empty row.
    blanks: Cell<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { lines: text.lines().collect(), ..Self::default() }
    }

    pub(super) fn count(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn fault(&self, cause: String) -> Fault {
        Fault { line: self.next.max(1), cause }
    }

    pub(super) fn missing(&self, name: &str) -> Fault {
        Fault { line: self.lines.len() + 1, cause: format!("the text ends before {name}") }
    }

    pub(super) fn too_much(&self, rest: &str) -> Fault {
        self.fault(format!("`{}` is too much for this line", brief(rest, 20)))
    }

    pub(super) fn end_line(&self) -> Result<(), Fault> {
        if self.open.is_empty() { Ok(()) } else { Err(self.too_much(self.open)) }
    }

    fn keep(&mut self, line: &'a str) -> &'a str {
        self.tidy.extend([line, "\n"]);
        line
    }

    /// The next line that isn't blank.
    pub(super) fn peek(&self) -> Option<&'a str> {
        let (first, end) = self.blanks.get();
        let start = if (first..end).contains(&self.next) { end } else { self.next };
        let end =
            start + self.lines[start..].iter().take_while(|line| line.trim().is_empty()).count();
        self.blanks.set((self.next, end));
        Some(self.lines.get(end)?.trim())
    }

    /// Passes over blank lines. They stay in the text, unless it starts with them.
    pub(super) fn pass_blank_lines(&mut self) {
        let count =
            self.lines[self.next..].iter().take_while(|line| line.trim().is_empty()).count();
        if count > 0 && !self.tidy.is_empty() {
            self.passed.push(self.next);
            self.tidy += &"\n".repeat(count);
        }
        self.next += count;
    }

    pub(super) fn has_passed(&self, index: usize) -> bool {
        self.passed.binary_search(&index).is_ok()
    }

    pub(super) fn filled_line(&mut self) -> Option<&'a str> {
        self.peek()?;
        self.pass_blank_lines();
        self.any_line(true)
    }

    /// The next line, blank or not.
    pub(super) fn any_line(&mut self, trim: bool) -> Option<&'a str> {
        let line = *self.lines.get(self.next)?;
        self.next += 1;
        Some(self.keep(if trim { line.trim() } else { line }))
    }

    /// Takes the empty line that `blank_line` declares, if the file has it. That line is never read as
    /// a value, even where the value may be empty.
    pub(super) fn declared_empty_line(&mut self) {
        if self.open.is_empty()
            && self.lines.get(self.next).is_some_and(|line| line.trim().is_empty())
        {
            self.any_line(true);
        }
    }

    /// Takes the line of an empty list, if the file has it. The tidy copy gets it in any case.
    pub(super) fn blank_line(&mut self) {
        self.next +=
            usize::from(self.lines.get(self.next).is_some_and(|line| line.trim().is_empty()));
        self.keep("");
    }

    /// Like `rest`, but without taking anything.
    pub(super) fn peek_rest(&self) -> Option<&'a str> {
        Some(self.open).filter(|rest| !rest.is_empty()).or_else(|| self.peek())
    }

    /// What is left of this line, or else the next that isn't blank.
    pub(super) fn rest(&mut self) -> Option<&'a str> {
        Some(std::mem::take(&mut self.open))
            .filter(|rest| !rest.is_empty())
            .or_else(|| self.filled_line())
    }

    pub(super) fn word(&mut self) -> Option<&'a str> {
        let line = self.rest()?;
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        self.open = rest.trim_start();
        Some(word)
    }
}
