//! The inputs that a search keeps, to make new ones from, and the texts that it has seen.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use fastrand::Rng;

use crate::base::files::Blob;
use crate::inputs::{Draft, Schema};

pub(super) const LARGEST_KEPT: usize = 2000;
const MOST_NOVEL: usize = 256;
const MOST_OF_A_SIZE: usize = 16;

/// The declaration with rules that were guessed.
pub(super) type Guess = Arc<Schema>;

#[derive(Default)]
pub(super) struct Corpus {
    /// Existing cases, and inputs that got an answer not seen before.
    novel: Vec<Draft>,
    /// These two serve a search whose inputs are mostly rejected: any valid inputs, and the guesses
    /// that gave some.
    valid: BySize<Draft>,
    guesses: BySize<Guess>,
}

/// Keeps the latest few items of each order of magnitude, so that the many tiny ones can't crowd
/// out the rare large ones.
struct BySize<T>(BTreeMap<u32, Vec<T>>);

impl<T> Default for BySize<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> BySize<T> {
    fn keep(&mut self, cells: usize, item: T) {
        let kept = self.0.entry(cells.max(1).ilog2()).or_default();
        kept.push(item);
        kept.drain(..kept.len().saturating_sub(MOST_OF_A_SIZE));
    }

    /// Picks an item at random, and favours the large ones.
    fn pick(&self, rng: &mut Rng) -> Option<&T> {
        let sizes = self.0.len().max(1);
        let size = [(); 3].map(|()| rng.usize(..sizes)).into_iter().max()?;
        rng.choice(self.0.values().nth(size)?)
    }
}

impl Corpus {
    pub(super) fn keep_novel(&mut self, draft: Draft, rng: &mut Rng) {
        match self.novel.len() {
            ..MOST_NOVEL => self.novel.push(draft),
            _ => self.novel[rng.usize(..MOST_NOVEL)] = draft,
        }
    }

    pub(super) fn keep_valid(&mut self, draft: Draft) {
        self.valid.keep(draft.cells(), draft);
    }

    /// Remembers a guess that has given a valid input with this many cells.
    pub(super) fn keep_guess(&mut self, guess: Guess, cells: usize) {
        self.guesses.keep(cells.min(LARGEST_KEPT), guess);
    }

    pub(super) fn novel(&self, rng: &mut Rng) -> Option<&Draft> {
        rng.choice(&self.novel)
    }

    pub(super) fn valid(&self, rng: &mut Rng) -> Option<&Draft> {
        self.valid.pick(rng).or_else(|| self.novel(rng))
    }

    pub(super) fn guess(&self, rng: &mut Rng) -> Option<&Guess> {
        self.guesses.pick(rng)
    }

    /// Picks one of the guesses that gave the largest inputs, if those inputs were too large to be
    /// valid by luck.
    pub(super) fn best_guess(&self, rng: &mut Rng) -> Option<&Guess> {
        let (_, best) = self.guesses.0.last_key_value().filter(|(size, _)| 1 << **size >= 32)?;
        rng.choice(best)
    }
}

/// A set of texts. It keeps their hashes, and to bound its memory it takes no more after the first million.
#[derive(Default)]
pub(super) struct Seen(HashSet<u64>);

impl Seen {
    fn key(text: &Blob) -> u64 {
        text.hash()
            .map_or(0, |hash| u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at])))
    }

    pub(super) fn contains(&self, text: &Blob) -> bool {
        self.0.contains(&Self::key(text))
    }

    /// Returns true if the text is new.
    pub(super) fn insert(&mut self, text: &Blob) -> bool {
        if self.0.len() < 1 << 20 { self.0.insert(Self::key(text)) } else { !self.contains(text) }
    }
}
