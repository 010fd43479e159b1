//! A row whose columns depend on its first word.

use super::row::parts;
use super::{Checked, Row, Scalar, ShapeRules, Violation};
use crate::inputs::Value;
use crate::inputs::expression::{Expression, Scope};
use crate::inputs::random::Maker;

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Commands {
    /// The first column of each command's row.
    pub word: Scalar,
    pub all: Vec<Command>,
}

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Command {
    pub word: Value,
    pub when: Option<Expression>,
    pub row: Row,
}

impl Command {
    fn is_allowed(&self, scope: &Scope) -> bool {
        self.when.as_ref().is_none_or(|condition| condition.holds(scope))
    }
}

impl Commands {
    pub(in crate::inputs) fn find(&self, word: &Value) -> Option<&Command> {
        self.all.iter().find(|command| command.word == *word)
    }

    pub(in crate::inputs) fn starting(&self, first: Option<&Value>) -> Checked<&Command> {
        first.and_then(|word| self.find(word)).ok_or_else(|| {
            let words: Vec<String> = self.all.iter().map(|command| command.word.words()).collect();
            let found =
                first.map_or("is empty".into(), |word| format!("starts with {}", word.brief()));
            Violation::new(format!("{found}, but the commands are {}", words.join(", ")))
        })
    }

    pub(super) fn unpack(&self, value: &Value) -> Checked<Value> {
        self.starting(parts(value).first())?.row.unpack(value)
    }
}

impl ShapeRules for Commands {
    fn check(&self, value: &Value, scope: &Scope) -> Checked {
        let command = self.starting(value.items().first())?;
        match &command.when {
            Some(condition) if !condition.holds(scope) => Err(Violation::new(format!(
                "is {}, which is allowed only when {}",
                command.word.brief(),
                condition.text
            ))),
            _ => command.row.check(value, scope),
        }
    }

    fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        let mut row = Value::List(vec![self.word.generate(scope, maker)?]);
        self.repair(&mut row, scope, maker).map(|()| row)
    }

    fn repair(&self, value: &mut Value, scope: &Scope, maker: &mut Maker) -> Option<()> {
        let Value::List(values) = value else { return None };
        let command = match self.find(values.first()?).filter(|command| command.is_allowed(scope)) {
            Some(command) => command,
            None => {
                let allowed: Vec<&Command> =
                    self.all.iter().filter(|other| other.is_allowed(scope)).collect();
                let command = maker.rng.choice(allowed)?;
                *values = vec![command.word.clone()];
                command
            }
        };
        command.row.complete(values, scope, maker)
    }
}
