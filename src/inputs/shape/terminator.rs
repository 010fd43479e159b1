//! The line that ends a list in plain text. No item may start like it, or a program would stop there.

use std::fmt;

use super::{Checked, Shape, Violation};
use crate::inputs::Value;
use crate::inputs::expression::Scope;
use crate::inputs::random::Maker;
use crate::inputs::rank::offset;

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Terminator {
    pub words: Vec<String>,
}

/// To a program that reads numbers, `0.00` is `0`.
fn is_same_word(a: &str, b: &str) -> bool {
    a == b || a.parse::<f64>().is_ok_and(|number| b.parse() == Ok(number))
}

/// Adds the words with which the value is written, until there are `most`.
fn first_words(shape: &Shape, value: &Value, most: usize, words: &mut Vec<String>) {
    match (shape.row(value), shape.list(), value) {
        _ if words.len() >= most => {}
        (Some(row), _, Value::List(values)) => {
            let fields = row.fields.iter().zip(values);
            fields.for_each(|(field, value)| first_words(&field.shape, value, most, words));
        }
        (_, Some(list), Value::List(items)) => {
            words.extend(list.is_counted().then(|| items.len().to_string()));
            match items.first() {
                Some(Value::Char(_)) => words.push(Value::text_of(items).words()),
                _ => items
                    .iter()
                    .take(most)
                    .for_each(|item| first_words(&list.item, item, most, words)),
            }
        }
        _ => words.push(value.words()),
    }
}

impl Terminator {
    pub(in crate::inputs) fn new(line: &str) -> Self {
        Self { words: line.split_whitespace().map(String::from).collect() }
    }

    pub(in crate::inputs) fn is(&self, line: &str) -> bool {
        let mut given = line.split_whitespace();
        self.words.iter().all(|text| given.next().is_some_and(|word| is_same_word(text, word)))
            && given.next().is_none()
    }

    fn starts(&self, shape: &Shape, item: &Value) -> bool {
        let mut words = Vec::new();
        first_words(shape, item, self.words.len(), &mut words);
        words.truncate(self.words.len());
        self.is(&words.join(" "))
    }

    pub(super) fn check(&self, shape: &Shape, item: &Value) -> Checked {
        match self.starts(shape, item) {
            true => Err(Violation::new(format!("starts like the terminator `{self}`"))),
            false => Ok(()),
        }
    }

    /// If the item starts like the terminator, moves one of its first values by a step.
    pub(super) fn avoid(
        &self,
        shape: &Shape,
        item: &mut Value,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        if !self.starts(shape, item) {
            return Some(());
        }
        let mut moves = (0..self.words.len()).rev().flat_map(|place| [(place, 1), (place, -1)]);
        let moved = moves.find_map(|(place, step)| {
            let (mut moved, mut places) = (item.clone(), 0..);
            shape.each_scalar(&mut moved, scope, &mut |_, domain, value| {
                if places.next() == Some(place) {
                    *value = domain.value(offset(&domain.rank(value), step));
                }
            });
            shape.repair(&mut moved, scope, maker)?;
            (!self.starts(shape, &moved)).then_some(moved)
        });
        // If that doesn't help, as when the item starts with its own length, a new item is generated.
        *item = moved.or_else(|| {
            let mut others = (0..8).filter_map(|_| shape.generate(scope, maker));
            others.find(|other| !self.starts(shape, other))
        })?;
        Some(())
    }
}

impl fmt::Display for Terminator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words.join(" "))
    }
}
