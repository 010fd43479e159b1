//! Reads a statement's formulas, such as `nums.length - 1` and `u_i`, as formulas over the slots.

use super::formula::{Aspect, ENDLESS, Formula, Quantity};
use super::names::{Names, Scope, Subject, Subscript};
use crate::load::statement::problem::Slot;

/// In bytes. The parser recurses, so this keeps it within the stack.
const LONGEST_FORMULA: usize = 120;

impl Names<'_> {
    pub(super) fn formula(&self, text: &str, scope: Scope) -> Option<Formula> {
        let mut parser = Parser { names: self, scope, rest: text.trim() };
        let formula = (text.len() <= LONGEST_FORMULA).then(|| parser.sum())??;
        (parser.rest.is_empty() && !formula.is_oversized()).then_some(formula)
    }

    pub(super) fn subject(&self, text: &str, scope: Scope) -> Option<Subject> {
        let mut parser = Parser { names: self, scope, rest: text.trim() };
        let name = parser.word()?;
        let (place, subscripts) = (self.place(name, scope)?, parser.subscripts()?);
        parser.eat(".val");
        self.descend(place, &subscripts).filter(|_| parser.rest.is_empty())
    }
}

struct Parser<'a> {
    names: &'a Names<'a>,
    scope: Scope,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn take(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        taken
    }

    fn word(&mut self) -> Option<&'a str> {
        let is_word = self.rest.starts_with(|c: char| c.is_ascii_alphabetic());
        is_word.then(|| self.take(|c| c.is_ascii_alphanumeric() || c == '_'))
    }

    fn series(
        &mut self,
        operators: &[&str],
        operand: fn(&mut Self) -> Option<Formula>,
    ) -> Option<Formula> {
        let mut left = operand(self)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = Formula::binary(operator.parse().ok()?, left, operand(self)?);
        }
        Some(left)
    }

    fn sum(&mut self) -> Option<Formula> {
        self.series(&["+", "-"], |own| own.series(&["*", "/", "%"], Self::power))
    }

    fn power(&mut self) -> Option<Formula> {
        if self.eat("-") {
            return Some(match self.power()? {
                Formula::Real(number) => Formula::Real(-number),
                other => Formula::binary('-', Formula::Whole(0), other),
            });
        }
        let base = self.atom()?;
        if self.eat("^") { Some(Formula::binary('^', base, self.power()?)) } else { Some(base) }
    }

    fn atom(&mut self) -> Option<Formula> {
        if self.eat("(") {
            return self.sum().filter(|_| self.eat(")"));
        }
        let Some(name) = self.word() else {
            let digits = self.take(|c| c.is_ascii_digit() || c == '.');
            let whole = digits.parse().ok().map(|number: i128| Formula::Whole(number.min(ENDLESS)));
            let number = whole.or_else(|| digits.parse().ok().map(Formula::Real))?;
            let is_factor = self.rest.starts_with(|c: char| c.is_ascii_alphabetic());
            return Some(if is_factor {
                Formula::binary('*', number, self.power()?)
            } else {
                number
            });
        };
        if self.eat("(") { self.call(name) } else { self.path(name) }
    }

    fn call(&mut self, name: &str) -> Option<Formula> {
        let mut arguments = vec![self.sum()?];
        while self.eat(",") {
            arguments.push(self.sum()?);
        }
        let name = ["min", "max", "sum", "floor", "abs"]
            .into_iter()
            .find(|known| *known == name)
            .filter(|_| self.eat(")"))?;
        match (name, &arguments[..]) {
            ("floor", [only]) => Some(only.clone()),
            ("abs", [_]) | ("min" | "max", [_, _, ..]) => Some(Formula::Call(name, arguments)),
            (_, [Formula::Of(Quantity { place, aspect })]) => {
                let slot @ Slot { name: list, ty, .. } = &self.names.slots[place.slot];
                let items = match (aspect, place.column) {
                    (Aspect::Length(1), None) => format!("len(item) for item in {list}"),
                    (Aspect::Value, Some(column)) if ty.depth == 2 => {
                        format!("row[{column}] for row in {list}")
                    }
                    (Aspect::Value, None) => slot.items(),
                    _ => return None,
                };
                Some(Formula::Written(format!("{name}({items})"), place.slot))
            }
            _ => None,
        }
    }

    fn subscripts(&mut self) -> Option<Vec<Subscript>> {
        let (mut subscripts, mut letters) = (Vec::new(), Vec::new());
        while self.eat("[") {
            let before = self.rest;
            let names = self.names;
            let letter =
                self.word().filter(|name| ["i", "j"].contains(name) || !names.is_known(name));
            match letter.filter(|_| self.eat("]")) {
                // `a[i][i]` is only the diagonal, so it can't stand for each cell.
                Some(letter) if letters.contains(&letter) => return None,
                Some(letter) => {
                    letters.push(letter);
                    subscripts.push(Subscript::Each);
                }
                None => {
                    self.rest = before;
                    subscripts.push(Subscript::At(self.sum().filter(|_| self.eat("]"))?));
                }
            }
        }
        Some(subscripts)
    }

    fn path(&mut self, name: &str) -> Option<Formula> {
        let names = self.names;
        let Some(place) = names.place(name, self.scope) else {
            // Copied text has `n2` for n².
            let squared = || {
                Some(Formula::binary(
                    '^',
                    names.formula(name.strip_suffix('2')?, self.scope)?,
                    Formula::Whole(2),
                ))
            };
            return names
                .symbol(name)
                .cloned()
                .or((name == "i").then_some(Formula::Index))
                .or_else(squared);
        };
        let mut subscripts = self.subscripts()?;
        let is_length = self.eat(".length") || self.eat(".size");
        self.eat("()");
        self.eat(".val");
        if is_length && matches!(&subscripts[..], [Subscript::At(Formula::Whole(0))]) {
            subscripts[0] = Subscript::Each;
        }
        let ty = names.slots[place.slot].ty;
        if let Some(Subject { place, levels }) = names.descend(place, &subscripts) {
            // If the input is a list of trees or linked lists, `nodes.length` is the size of each one.
            let levels = if name == "nodes" { ty.depth } else { levels };
            return match is_length {
                true => (levels < names.dimensions(place)).then(|| place.length(levels).into()),
                false => Some(place.value().into()),
            };
        }
        let (mut text, mut last) = (names.slots[place.slot].name.clone(), place.slot);
        for subscript in &subscripts {
            let Subscript::At(at) = subscript else { return None };
            let single = |leaf: &Formula, _| {
                leaf.quantities().next().and_then(|own| names.spell_single(own))
            };
            text += &format!("[{}]", at.spell(false, &single)?);
            last = last.max(at.last_slot().unwrap_or(0));
        }
        (!is_length && place.column.is_none()).then_some(Formula::Written(text, last))
    }
}
