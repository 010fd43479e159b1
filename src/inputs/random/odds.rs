//! Random choices with stated odds, and the random generators that derive from a seed.

use fastrand::Rng;

/// A chance: `Odds(3, 5)` hits three times out of five.
#[derive(Clone, Copy)]
pub(crate) struct Odds(pub u8, pub u8);

impl Odds {
    pub(crate) fn hit(self, rng: &mut Rng) -> bool {
        rng.u8(..self.1) < self.0
    }
}

/// One of the choices, each as likely as its weight says.
pub(crate) fn weighted<T: Copy>(rng: &mut Rng, choices: &[(u8, T)]) -> T {
    let mut roll = rng.u8(..choices.iter().map(|(weight, _)| weight).sum::<u8>());
    for &(weight, choice) in choices {
        match roll.checked_sub(weight) {
            Some(rest) => roll = rest,
            None => return choice,
        }
    }
    unreachable!("the roll is below the sum of the weights")
}

/// One of the choices, each as likely as the next.
pub(crate) fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// What random numbers are for. Each purpose has its own sequence, so that drawing more for one doesn't
/// change the numbers of another.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Ordinary,
    Corpus,
    /// For the random inputs that the shrinker tries when none of its regular changes keeps the
    /// failure.
    Escape,
    Repair,
    Smaller,
    HashSeed,
    Largest,
}

/// The random numbers of one run.
pub(crate) fn rng_for(seed: u64, stream: Stream, index: u64) -> Rng {
    let key = blake3::hash(&[seed, stream as u64, index].map(u64::to_le_bytes).concat());
    Rng::with_seed(u64::from_le_bytes(std::array::from_fn(|at| key.as_bytes()[at])))
}
