//! Chooses each input that a search makes from the declaration: a new one, a mutant, or one of the largest.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::corpus::{Corpus, Guess};
use crate::base::{ProgramSpec, Result};
use crate::grade::Input;
use crate::inputs::{
    Draft, Extreme, FULL_VARIETY, Generated, Goal, Largest, Odds, Schema, USUAL_CELLS, mutate,
    sample, sample_near, weighted,
};
use crate::load::Problem;

const MUTANT: Odds = Odds(1, 4);
const SLOWER: Odds = Odds(1, 4);
/// Before this run there is too little to mutate.
const FIRST_MUTANT: u64 = 96;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Existing,
    Generated,
    Mutated,
    /// A mutant of the slowest small input.
    Slower,
    Tiniest,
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
    pub slow_parent: Option<&'a Draft>,
    pub numbers: &'a Numbers,
}

/// Numbers from the programs' sources. A fault may show only at such a number, which chance would never hit.
#[derive(Clone)]
pub(crate) struct Numbers {
    pub all: Vec<i64>,
    pub odds: Odds,
    /// The greatest that is tried as a length.
    pub longest: usize,
}

impl Numbers {
    /// Those of the reference and the solution.
    pub(crate) fn of(problem: &Problem, solution: Option<&ProgramSpec>) -> Self {
        let programs = problem.programs.reference.iter().chain(solution);
        let all = BTreeSet::from_iter(programs.flat_map(|spec| problem.builder.numbers_in(spec)));
        // The tiniest inputs have the smallest numbers already.
        let all = all.into_iter().filter(|number| *number > 5).collect();
        Self { all, odds: Odds(1, 12), longest: USUAL_CELLS }
    }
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
                        mutate(self.schema, parent, Goal::Variety, rng),
                        None,
                    )
                },
            ),
        };
        if let Some(supplied) =
            self.aimed(rng).or(other).filter(|supplied| supplied.input.is_some())
        {
            return Ok(supplied);
        }
        let Generated { draft, rejected, rule } = sample(self.schema, run, rng)?;
        Ok(Supplied { rejected, rule, ..self.supplied(Origin::Generated, draft, None) })
    }

    /// Sometimes, an input that may be slower than any so far, or one near a number of the sources.
    fn aimed(&self, rng: &mut Rng) -> Option<Supplied> {
        if let Some(parent) = self.slow_parent.filter(|_| SLOWER.hit(rng)) {
            let goal = if rng.bool() { Goal::Growth } else { Goal::Variety };
            return Some(self.supplied(
                Origin::Slower,
                mutate(self.schema, parent, goal, rng),
                None,
            ));
        }
        let Numbers { all, odds, longest } = self.numbers;
        let number = *rng.choice(all).filter(|_| odds.hit(rng))?;
        Some(self.supplied(
            Origin::Generated,
            sample_near(self.schema, number, *longest, rng),
            None,
        ))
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
                let mutant = mutate(self.schema, self.corpus.valid(rng)?, Goal::Growth, rng);
                return Some(self.supplied(Origin::Mutated, mutant, None));
            }
            Way::GoodGuess if self.corpus.guess(rng).is_some() => self.corpus.guess(rng)?.clone(),
            Way::GoodGuess | Way::NewGuess => Arc::new(self.schema.with_random_rules(rng)?),
            Way::Declaration => return None,
        };
        let draft = sample(&guess, FULL_VARIETY, rng).ok()?.draft;
        Some(self.supplied(Origin::Generated, draft, Some(guess)))
    }
}
