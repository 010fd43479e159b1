//! Chooses each input that a search makes from the declaration: a new one, a mutant, or one of the largest.

use std::sync::Arc;

use fastrand::Rng;

use super::corpus::{Corpus, Guess};
use crate::base::Result;
use crate::grade::Input;
use crate::inputs::{
    Aim, Draft, Extreme, FULL_VARIETY, Generated, Largest, Odds, Schema, mutate, sample, weighted,
};

const MUTANT: Odds = Odds(1, 4);
/// Before this run there is too little to mutate.
const FIRST_MUTANT: u64 = 96;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Existing,
    Generated,
    Mutated,
    Largest,
}

pub(super) struct Supplied {
    pub origin: Origin,
    /// `None` if none could be made that keeps the rules.
    pub input: Option<Input>,
    pub guess: Option<Guess>,
    /// How many tries broke an `assume` on the way. `rule` is the last rule that was broken.
    pub rejected: u64,
    pub rule: Option<String>,
}

pub(super) struct Supply<'a> {
    pub schema: &'a Schema,
    pub corpus: &'a Corpus,
    /// Most inputs have been rejected.
    pub is_starving: bool,
    /// A validator may have rules that the declaration lacks.
    pub has_validator: bool,
}

impl Supplied {
    pub(super) fn of(origin: Origin, input: Option<Input>) -> Self {
        Self { origin, input, guess: None, rejected: 0, rule: None }
    }
}

impl Supply<'_> {
    fn supplied(&self, origin: Origin, draft: Option<Draft>, guess: Option<Guess>) -> Supplied {
        let valid = draft.filter(|draft| guess.is_none() || self.schema.allows(draft));
        Supplied { guess, ..Supplied::of(origin, valid.map(|draft| Input::of(self.schema, draft))) }
    }

    pub(super) fn largest(&self, arrangement: Extreme, rng: &mut Rng) -> Supplied {
        let guess = self.corpus.best_guess(rng).cloned();
        let Largest { draft, is_full, broken_rule } =
            guess.as_deref().unwrap_or(self.schema).largest(arrangement, rng);
        Supplied {
            rejected: u64::from(!is_full),
            rule: broken_rule,
            ..self.supplied(Origin::Largest, draft, guess)
        }
    }

    /// Chooses the input for the run with this number, when none of the largest inputs is due.
    pub(super) fn ordinary(&self, run: u64, rng: &mut Rng) -> Result<Supplied> {
        let other = match self.is_starving {
            true => self.likely_valid(rng),
            false => self.corpus.novel(rng).filter(|_| run >= FIRST_MUTANT && MUTANT.hit(rng)).map(
                |parent| {
                    self.supplied(
                        Origin::Mutated,
                        mutate(self.schema, parent, Aim::Variety, rng),
                        None,
                    )
                },
            ),
        };
        if let Some(supplied) = other.filter(|supplied| supplied.input.is_some()) {
            return Ok(supplied);
        }
        let Generated { draft, rejected, rule } = sample(self.schema, run, rng)?;
        Ok(Supplied { rejected, rule, ..self.supplied(Origin::Generated, draft, None) })
    }

    /// Makes an input that is likely to be valid: a mutant of a valid input, or an input drawn
    /// under a guessed rule.
    fn likely_valid(&self, rng: &mut Rng) -> Option<Supplied> {
        #[derive(Clone, Copy)]
        enum Way {
            Mutant,
            NewGuess,
            GoodGuess,
            Declaration,
        }
        let guessing = u8::from(self.has_validator);
        let ways = [
            (6, Way::Mutant),
            (6 * guessing, Way::NewGuess),
            (7 * guessing, Way::GoodGuess),
            (1, Way::Declaration),
        ];
        let guess = match weighted(rng, &ways) {
            Way::Mutant => {
                let mutant = mutate(self.schema, self.corpus.valid(rng)?, Aim::Growth, rng);
                return Some(self.supplied(Origin::Mutated, mutant, None));
            }
            Way::GoodGuess if self.corpus.guess(rng).is_some() => self.corpus.guess(rng)?.clone(),
            Way::GoodGuess | Way::NewGuess => Arc::new(self.schema.narrowed(rng)?),
            Way::Declaration => return None,
        };
        let draft = sample(&guess, FULL_VARIETY, rng).ok()?.draft;
        Some(self.supplied(Origin::Generated, draft, Some(guess)))
    }
}
