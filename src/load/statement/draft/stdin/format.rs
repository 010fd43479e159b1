//! How an input's variables are laid out in lines, and the words that samples give them under that layout.

use crate::inputs::Value;
use crate::load::statement::draft::formula::{Formula, Place};
use crate::load::statement::draft::names::{Names, Scope};

#[derive(Debug, Clone, Default)]
pub(super) struct Format {
    /// In the order in which the input gives them.
    pub variables: Vec<Variable>,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Variable {
    /// Empty if the statement gives it no name.
    pub name: String,
    /// Its first subscript, where that isn't 1.
    pub first: Option<i128>,
}

#[derive(Debug, Clone)]
pub(super) enum Item {
    Line(Vec<Part>),
    Repeat { count: Count, body: Vec<Item>, are_tests: bool },
}

/// Each holds the index of its variable.
#[derive(Debug, Clone)]
pub(super) enum Part {
    Word(usize),
    /// A list of as many words as the formula gives, or one word with that many letters.
    List(usize, Formula),
    /// The whole line.
    Text(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Count {
    /// A formula over the variables. Each `slot` in it is the index of a variable.
    Of(Formula),
    ToTheEnd,
    /// Up to this line.
    Until(String),
}

/// A sample's lines that aren't blank, each as its words.
pub(super) type Sample<'a> = Vec<Vec<&'a str>>;

/// What the samples hold for one variable.
#[derive(Clone, Default)]
pub(super) struct Seen {
    /// A text or a list of texts for each time that it occurs.
    pub values: Vec<Value>,
    /// Whether some list is the letters of one word.
    pub is_joined: bool,
    /// For the first variable of a repeat, how often that was repeated each time.
    pub repeats: Vec<usize>,
}

impl Part {
    pub(super) fn variable(&self) -> usize {
        let (Self::Word(variable) | Self::List(variable, _) | Self::Text(variable)) = self;
        *variable
    }
}

impl Item {
    pub(super) fn repeat(count: Count, body: Vec<Self>) -> Self {
        Self::Repeat { count, body, are_tests: false }
    }

    pub(super) fn first_variable(&self) -> usize {
        match self {
            Self::Line(parts) => parts[0].variable(),
            Self::Repeat { body, .. } => body[0].first_variable(),
        }
    }
}

pub(super) fn variable(index: usize) -> Formula {
    Place::whole(index).value().into()
}

impl Format {
    pub(super) fn add(&mut self, name: &str) -> usize {
        self.variables.push(Variable { name: name.into(), first: None });
        self.variables.len() - 1
    }

    /// Reads a formula over the variables so far.
    pub(super) fn formula(&self, text: &str) -> Option<Formula> {
        let symbols = self.variables.iter().enumerate().rev();
        let symbols = symbols.map(|(at, known)| (known.name.clone(), variable(at))).collect();
        Names { symbols, ..Names::default() }.formula(text, Scope::default())
    }

    /// Returns what the samples hold for each variable. The error is the index of the first sample
    /// that doesn't fit the format exactly.
    pub(super) fn read(&self, samples: &[Sample]) -> Result<Vec<Seen>, usize> {
        let mut seen = vec![Seen::default(); self.variables.len()];
        for (index, rest) in samples.iter().enumerate() {
            let mut reader = Reader { rest, seen: &mut seen };
            reader.items(&self.items, 0).filter(|()| reader.rest.is_empty()).ok_or(index)?;
        }
        Ok(seen)
    }

    /// What is left of a sample that starts in this format.
    pub(super) fn after<'a>(&self, rest: &'a [Vec<&'a str>]) -> Option<&'a [Vec<&'a str>]> {
        let mut reader = Reader { rest, seen: &mut vec![Seen::default(); self.variables.len()] };
        reader.items(&self.items, 0).map(|()| reader.rest)
    }
}

struct Reader<'a, 'b> {
    rest: &'a [Vec<&'a str>],
    seen: &'b mut [Seen],
}

impl Reader<'_, '_> {
    fn number(&self, formula: &Formula, index: usize) -> Option<usize> {
        let known = formula.mapped(&|leaf| match leaf {
            Formula::Index => Some(Formula::Whole(index as i128)),
            Formula::Of(quantity) => match self.seen[quantity.place.slot].values.last()? {
                Value::Text(word) => {
                    word.parse::<i64>().ok().map(|number| Formula::Whole(number.into()))
                }
                _ => None,
            },
            _ => None,
        });
        known.constant()?.try_into().ok()
    }

    fn items(&mut self, items: &[Item], index: usize) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(parts) => self.line(parts, index),
            Item::Repeat { count, body, .. } => {
                let done = self.repeat(count, body, index)?;
                self.seen[item.first_variable()].repeats.push(done);
                Some(())
            }
        })
    }

    fn repeat(&mut self, count: &Count, body: &[Item], index: usize) -> Option<usize> {
        let lines = self.rest.len();
        let wanted =
            if let Count::Of(formula) = count { Some(self.number(formula, index)?) } else { None };
        // Rows may be empty, and so take no line, but never all of them.
        for done in 0..=2 * lines {
            match (count, self.rest) {
                (Count::Until(end), [last]) if last.join(" ") == *end => {
                    self.rest = &[];
                    return Some(done);
                }
                (Count::ToTheEnd, []) => return Some(done),
                _ if wanted == Some(done) => return Some(done),
                _ => self.items(body, done)?,
            }
        }
        None
    }

    fn line(&mut self, parts: &[Part], index: usize) -> Option<()> {
        let text = |word: &str| Value::Text(word.into());
        let mut words: &[&str] = &[];
        if !matches!(parts, [Part::List(_, count)] if self.number(count, index) == Some(0)) {
            (words, self.rest) = self.rest.split_first().map(|(words, rest)| (&words[..], rest))?;
        }
        for part in parts {
            let value = match part {
                Part::Word(_) => text(words.split_off_first()?),
                Part::Text(_) => text(&std::mem::take(&mut words).join(" ")),
                Part::List(variable, count) => match (self.number(count, index)?, words) {
                    (count @ 2.., [word]) if word.chars().count() == count => {
                        (self.seen[*variable].is_joined, words) = (true, &[]);
                        Value::List(word.split_inclusive(|_| true).map(text).collect())
                    }
                    (count, _) => {
                        Value::List(words.split_off(..count)?.iter().copied().map(text).collect())
                    }
                },
            };
            self.seen[part.variable()].values.push(value);
        }
        words.is_empty().then_some(())
    }
}
