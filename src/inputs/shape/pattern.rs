//! A regular expression as a deterministic automaton, which both checks a string and changes any string
//! into a similar one that matches.

use std::collections::VecDeque;

use fastrand::Rng;

use super::regex::{self, Compiled, Transition};
use crate::inputs::random::one_of;

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Pattern {
    pub written: String,
    /// The automaton's states. The first is the start.
    states: Vec<State>,
    /// The letters that are used to generate strings, sorted.
    pub letters: Vec<char>,
}

#[derive(Debug, Clone, Default)]
struct State {
    steps: Vec<Transition>,
    /// The steps that generation may take: each is a range in the pattern's `letters`, and the next state.
    choices: Vec<(std::ops::Range<usize>, usize)>,
    accepts: bool,
    /// The fewest and the most letters from here to the end of a match. `fewest` is `usize::MAX` if
    /// no match can end, and `most` is if there is no limit.
    fewest: usize,
    most: usize,
}

impl Pattern {
    /// If there is an alphabet, the pattern generates only its letters.
    pub(in crate::inputs) fn new(written: &str, alphabet: Option<&[char]>) -> Result<Self, String> {
        let Compiled { states, letters } = regex::compile(written)?;
        let state = |(steps, accepts)| State { steps, accepts, ..State::default() };
        let states = states.into_iter().map(state).collect();
        let letters = alphabet.map_or(letters, <[char]>::to_vec);
        let mut pattern = Self { written: written.into(), states, letters };
        pattern.measure();
        match pattern.states[0].fewest {
            usize::MAX => Err("no string matches the pattern, within its alphabet".into()),
            _ => Ok(pattern),
        }
    }

    /// The least and greatest length of a match.
    pub(in crate::inputs) fn lengths(&self) -> [usize; 2] {
        [self.states[0].fewest, self.states[0].most]
    }

    pub(in crate::inputs) fn allows_blanks(&self) -> bool {
        (0..self.states.len())
            .any(|state| self.step(state, ' ').or(self.step(state, '\t')).is_some())
    }

    fn step(&self, from: usize, letter: char) -> Option<usize> {
        let steps = &self.states[from].steps;
        let found = steps.get(steps.partition_point(|(_, last, _)| *last < letter as u32))?;
        (found.0 <= letter as u32).then_some(found.2)
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        text.chars()
            .try_fold(0, |at, letter| self.step(at, letter))
            .is_some_and(|end| self.states[end].accepts)
    }

    /// Returns a match of an allowed length that keeps as many of the text's letters as it can. A
    /// letter that can't stay is replaced at random, or by the first that fits if there are no
    /// `rng`.
    pub(super) fn nearest(
        &self,
        text: &str,
        (least, most): (i64, i64),
        mut rng: Option<&mut Rng>,
    ) -> Option<String> {
        let (least, most) = (least.max(0) as usize, most.max(0) as usize);
        let wanted = text.chars().count().max(least);
        let (mut old, mut new, mut at) = (text.chars(), String::new(), 0);
        for made in 1.. {
            let state = &self.states[at];
            let fits = |next: usize| {
                let State { fewest, most: room, .. } = self.states[next];
                fewest.saturating_add(made) <= most && room.saturating_add(made) >= least
            };
            // How far the best match from there is from the wanted length.
            let miss = |next: usize| {
                let State { fewest, most: room, .. } = self.states[next];
                fewest.saturating_add(made).saturating_sub(wanted)
                    + wanted.saturating_sub(room.saturating_add(made))
            };
            let open = || state.choices.iter().filter(|(_, next)| fits(*next));
            let Some(best) = open()
                .map(|(_, next)| miss(*next))
                .min()
                .filter(|_| made <= wanted || !state.accepts)
            else {
                return (state.accepts && made > least).then_some(new);
            };
            let keeps = |next: &usize| {
                fits(*next) && (miss(*next) == best || rng.is_none() && made < wanted)
            };
            let letter = match old
                .next()
                .filter(|letter| self.step(at, *letter).as_ref().is_some_and(keeps))
            {
                Some(letter) => letter,
                None => {
                    let best: Vec<_> = open().filter(|(_, next)| miss(*next) == best).collect();
                    self.letters[match &mut rng {
                        Some(rng) => {
                            let stretch = one_of(rng, &best).0.clone();
                            let any = rng.usize(stretch.clone());
                            one_of(rng, &[stretch.start, stretch.end - 1, any, any])
                        }
                        None => best[0].0.start,
                    }]
                }
            };
            at = self.step(at, letter)?;
            new.push(letter);
        }
        None
    }

    /// Works out each state's `choices`, `fewest` and `most`, going back from where matches end.
    fn measure(&mut self) {
        let position = |letter: u32| self.letters.partition_point(|c| (*c as u32) < letter);
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter_mut().enumerate() {
            let stretches = state
                .steps
                .iter()
                .map(|&(first, last, next)| (position(first)..position(last + 1), next));
            state.choices = stretches.filter(|(stretch, _)| !stretch.is_empty()).collect();
            state.choices.iter().for_each(|(_, next)| sources[*next].push(from));
            (state.fewest, state.most) = (if state.accepts { 0 } else { usize::MAX }, usize::MAX);
        }
        let states = &mut self.states;
        let mut queue: VecDeque<usize> =
            (0..states.len()).filter(|at| states[*at].accepts).collect();
        while let Some(at) = queue.pop_front() {
            for &from in &sources[at] {
                if states[from].fewest == usize::MAX {
                    states[from].fewest = states[at].fewest + 1;
                    queue.push_back(from);
                }
            }
        }
        let is_live: Vec<bool> = states.iter().map(|state| state.fewest < usize::MAX).collect();
        states.iter_mut().for_each(|state| state.choices.retain(|(_, next)| is_live[*next]));
        // A state that leads into a loop is never reached here, and keeps its endless `most`.
        let mut waiting: Vec<usize> = states.iter().map(|state| state.choices.len()).collect();
        queue.extend((0..states.len()).filter(|at| is_live[*at] && waiting[*at] == 0));
        while let Some(at) = queue.pop_front() {
            let onward = states[at].choices.iter().map(|(_, next)| states[*next].most + 1).max();
            states[at].most = onward.unwrap_or(0);
            for &from in &sources[at] {
                waiting[from] -= 1;
                queue.extend((waiting[from] == 0).then_some(from));
            }
        }
    }
}
