//! Drafts a declaration from a statement's constraints, and narrows it by what its examples show.
//!
//! `lines` turns prose into clauses, and `facts` turns those into rules. Each rule is tried on the
//! examples, and dropped if one breaks it. Then `guesses` proposes more. `keys` and `tables` write them.

mod bounds;
mod expressions;
mod facts;
mod formula;
mod guesses;
mod keys;
mod lines;
mod names;
mod resolve;
mod tables;
#[cfg(test)]
mod tests;
mod values;

use facts::{Claim, Fact};
use guesses::{Doubt, Guesser};
use keys::Drafter;
use lines::Sentence;
use names::Names;
pub(super) use tables::Declaration;
pub(crate) use tables::quoted;

use super::markup::Page;
use super::problem::{Problem, Prose};
use crate::base::{Drafted, Inference};
use crate::inputs::{InputTable, Plan, Schema, Unmade};

/// Each try reads all the examples, so this bounds the time that a draft takes.
const MOST_TRIES: usize = 600;

struct Draft<'a> {
    problem: &'a Problem,
    names: &'a Names<'a>,
    facts: Vec<Fact>,
    tries: usize,
}

/// Drafts the text of a `judge.toml`. `tables` is the text of its `[limits]` and `[compare]`.
pub(super) fn settings(problem: &Problem, page: &Page, prose: &Prose, tables: &str) -> String {
    declaration(problem, page, prose).around(tables)
}

/// Drafts the declaration. If no rule can be kept, it has only the types.
pub(super) fn declaration<'a>(problem: &'a Problem, page: &Page, prose: &Prose) -> Declaration<'a> {
    let sentences = lines::sentences(page, prose.wording);
    let mut names = Names { slots: &problem.slots, columns: Vec::new(), symbols: Vec::new() };
    // This runs twice, since a name may be defined in terms of one that comes later.
    for sentence in sentences.iter().chain(&sentences) {
        sentence
            .clauses
            .iter()
            .flat_map(|(_, own)| own)
            .for_each(|clause| clause.define(&mut names));
    }
    let mut draft = Draft { problem, names: &names, facts: Vec::new(), tries: 0 };
    let unread: Vec<&Sentence> =
        sentences.iter().filter(|own| !draft.read(own, prose) && own.is_constraint).collect();
    let guessed = draft.guess(&unread, prose);
    let not_understood = unread
        .iter()
        .map(|own| own.written.clone())
        .chain(draft.unkept_hints(&sentences, prose))
        .collect();
    let notes = Drafted { not_understood, guessed };
    let drafter = Drafter::new(&names, &draft.facts, true);
    let drafted = drafter
        .as_ref()
        .and_then(|own| own.declaration(problem))
        .filter(|own| own.schema().is_some());
    let guess =
        |what: &String| Inference { what: what.clone(), evidence: page.name.clone(), sure: false };
    let inferences = notes.guessed.iter().map(guess).collect();
    Declaration {
        drafted: notes,
        inferences,
        ..drafted.unwrap_or_else(|| Declaration::of_types(problem))
    }
}

impl Draft<'_> {
    /// Adds the facts if the examples keep them and the resulting declaration passes `test`.
    fn admit(&mut self, facts: &[Fact], test: fn(&Schema) -> bool) -> bool {
        let known = self.facts.len();
        let new: Vec<Fact> =
            facts.iter().filter(|fact| !self.facts.contains(fact)).cloned().collect();
        self.facts.extend(new);
        if self.facts.len() == known {
            return true;
        }
        self.tries += 1;
        let schema =
            || Drafter::new(self.names, &self.facts, true)?.declaration(self.problem)?.schema();
        let holds = self.tries <= MOST_TRIES && schema().is_some_and(|own| test(&own));
        if !holds {
            self.facts.truncate(known);
        }
        holds
    }

    /// Adds the sentence's facts, and returns whether all of it was understood and kept.
    fn read(&mut self, sentence: &Sentence, prose: &Prose) -> bool {
        let mut kept = Vec::new();
        for (part, clauses) in &sentence.clauses {
            let claims: Vec<Claim> =
                clauses.iter().flat_map(|own| own.claims(self.names, prose.wording)).collect();
            let together: Option<Vec<Vec<Fact>>> = claims.iter().cloned().collect();
            if together.is_some_and(|all| self.admit(&all.concat(), |_| true)) {
                kept.push(part.clone());
            } else if sentence.is_constraint {
                for facts in claims.iter().flatten() {
                    self.admit(facts, |_| true);
                }
            }
        }
        sentence.is_covered_by(&kept, prose.wording)
    }

    /// Adds the guesses that the examples keep, and returns a description of each.
    fn guess(&mut self, unread: &[&Sentence], prose: &Prose) -> Vec<String> {
        let mut doubts = vec![Doubt::None; self.problem.slots.len()];
        for Sentence { text, .. } in unread
            .iter()
            .filter(|own| !prose.wording.has("about_the_answer", &[own.text.to_lowercase()]))
        {
            let words = text
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .filter(|word| *word != "a");
            let named: Vec<usize> = words.flat_map(|word| self.names.slots_named(word)).collect();
            for (slot, doubt) in doubts.iter_mut().enumerate() {
                let own = if named.is_empty() {
                    Doubt::General
                } else if named.contains(&slot) {
                    Doubt::Named
                } else {
                    Doubt::None
                };
                *doubt = own.max(*doubt);
            }
        }
        let stated = self.facts.clone();
        let Some(Drafter { bounds, .. }) = &Drafter::new(self.names, &stated, false) else {
            return Vec::new();
        };
        let mut guessed = Vec::new();
        for choice in
            (Guesser { names: self.names, prose, bounds, stated: &stated, doubts }).choices()
        {
            let before = self.tables();
            let kept = choice.into_iter().find(|(_, facts)| self.admit(facts, makes_inputs));
            guessed.extend(kept.filter(|_| self.tables() != before).map(|(text, _)| text));
        }
        guessed.extend(self.bounded_by_examples());
        guessed
    }

    /// Sentences of the description that speak of an order which no rule keeps.
    fn unkept_hints(&self, sentences: &[Sentence], prose: &Prose) -> Vec<String> {
        let is_kept = self.facts.iter().any(|fact| matches!(fact, Fact::Sorted(_)));
        let is_hint = |own: &&Sentence| {
            !is_kept
                && !own.is_constraint
                && prose.wording.has("given_sorted", &[own.text.to_lowercase()])
        };
        sentences.iter().filter(is_hint).map(|own| own.written.clone()).collect()
    }

    /// Returns a note for each slot whose maximum comes only from the examples.
    fn bounded_by_examples(&self) -> Vec<String> {
        let Some(drafter) = Drafter::new(self.names, &self.facts, false) else { return Vec::new() };
        let slots =
            self.problem.slots.iter().enumerate().filter(|(slot, _)| drafter.lacks_a_bound(*slot));
        slots.map(|(_, slot)| format!("{} is no larger than in the examples", slot.name)).collect()
    }

    fn tables(&self) -> Option<Vec<InputTable>> {
        Some(Drafter::new(self.names, &self.facts, true)?.declaration(self.problem)?.slots)
    }
}

/// Whether inputs can be generated. Guesses that each hold in the examples may together allow almost none.
fn makes_inputs(schema: &Schema) -> bool {
    let rng = &mut fastrand::Rng::with_seed(0);
    let tries = (0..12).map(|_| schema.make(Plan::ordinary(4, 400, true), rng));
    tries.filter(|made| matches!(made, Ok(_) | Err(Unmade::TooLarge(_)))).nth(2).is_some()
}
