//! Drafts a declaration of inputs from a statement's constraints, and narrows it by what its
//! examples show. `statement::read` calls [`declaration`] for a function, and `stdin::draft` for a
//! program.
//!
//! `lines` finds the sentences and their clauses, and `clauses` turns those into `facts`. Each fact
//! is tried on the examples, and dropped if one breaks it. Then `guesses` proposes more. `keys` and
//! `tables` turn the facts into a declaration, and `doubts` says what that leaves open.

mod assumptions;
mod bounds;
mod clauses;
mod doubts;
mod expressions;
mod facts;
mod formula;
mod guesses;
mod keys;
mod lines;
mod names;
mod resolve;
pub(super) mod stdin;
mod tables;
#[cfg(test)]
mod tests;
mod values;

use clauses::Clause;
use facts::{Claim, Fact};
use formula::Place;
use guesses::{Guesser, Mention};
use keys::TableWriter;
use lines::Sentence;
use names::Names;
pub(super) use tables::Declaration;
pub(crate) use tables::quoted;

use super::markup::Page;
use super::problem::Problem;
use super::prose::Prose;
use super::wording::Wording;
use crate::base::{Doubt, Drafted, Inference};
use crate::inputs::{NoInput, Plan, Schema};

/// Each try reads all the examples, so this bounds the time that a draft takes.
const MOST_TRIES: usize = 600;

struct Draft<'a, 'b> {
    problem: &'a Problem,
    names: &'b Names<'a>,
    wording: &'b Wording,
    facts: Vec<Fact>,
    tries: usize,
}

/// Drafts the declaration. If no rule can be kept, it has only the types.
pub(super) fn declaration<'a>(problem: &'a Problem, page: &Page, prose: &Prose) -> Declaration<'a> {
    let sentences = lines::sentences(page, prose.wording);
    let mut names = Names { slots: &problem.slots, ..Names::default() };
    // This runs twice, since a name may be defined in terms of one that comes later.
    for sentence in sentences.iter().chain(&sentences) {
        sentence
            .clauses
            .iter()
            .flat_map(|(_, clauses)| clauses)
            .for_each(|clause| clause.define(&mut names));
    }
    let draft =
        Draft { problem, names: &names, wording: prose.wording, facts: Vec::new(), tries: 0 };
    draft.finish(&sentences, &page.name, prose)
}

impl<'a> Draft<'a, '_> {
    /// Adds what the sentences say and what can be guessed. If no rule can be kept, there are only the types.
    fn finish(mut self, sentences: &[Sentence], file: &str, prose: &Prose) -> Declaration<'a> {
        let Self { problem, names, wording, .. } = self;
        let (mut inferences, mut unread, mut powers) = (Vec::new(), Vec::new(), Vec::new());
        for sentence in sentences {
            let known = self.facts.len();
            if !self.read(sentence) && sentence.is_constraint() {
                unread.push(sentence);
            } else if self.facts.len() > known {
                let literal = self.literal_facts(sentence);
                let (what, evidence) = (sentence.text.replace('¦', ""), sentence.place.clone());
                inferences.extend(literal.is_empty().then_some(Inference {
                    what,
                    evidence,
                    sure: true,
                }));
                powers.push((sentence, literal));
            }
        }
        // A rule may hold only once a later one has been kept, as that of a graph does with its nodes' bounds.
        unread.retain(|sentence| !self.read(sentence));
        let stated = TableWriter::new(names, &self.facts, false);
        let is_unbounded = |slot: usize| {
            let is_conditional = |fact: &Fact| matches!(fact, Fact::Assume(at, rule) if *at == slot && rule.starts_with("not "));
            stated.as_ref().is_some_and(|writer| writer.lacks_bound(slot, 1))
                && !self.facts.iter().any(is_conditional)
        };
        // A stdin grid gets no doubt for its unbounded cells. The prose about the input describes
        // them, and its sentences raise doubts of their own.
        let is_grid_of_program = |slot: usize| {
            let width = stated
                .as_ref()
                .and_then(|writer| writer.bounds.exact.get(&Place::whole(slot).length(1)));
            !problem.layout.is_empty() && width.is_some()
        };
        let unbounded: Vec<Doubt> = (problem.slots.iter().enumerate())
            .filter(|(at, slot)| slot.ty.depth > 1 && is_unbounded(*at) && !is_grid_of_program(*at))
            .map(|(_, slot)| Doubt::Unbounded { input: slot.name.clone(), evidence: file.into() })
            .collect();
        let guessed = self.guess(&unread, file, prose);
        let is_sorted = self.facts.iter().any(|fact| matches!(fact, Fact::Sorted(..)));
        let unkept_hints = sentences.iter().filter(|sentence| {
            !is_sorted && !sentence.is_constraint() && sentence.has("given_sorted", wording)
        });
        let mut doubts: Vec<Doubt> = unread
            .into_iter()
            .chain(unkept_hints)
            .map(|sentence| sentence.doubt_if_unenforced(wording))
            .chain(unbounded)
            .collect();
        if let Some(writer) = TableWriter::new(names, &self.facts, true) {
            doubts.extend(
                powers
                    .iter()
                    .flat_map(|(sentence, facts)| sentence.powers(facts, &writer, problem)),
            );
        }
        doubts.extend(guessed);
        let tables = self.declaration().filter(|declaration| declaration.schema().is_some());
        let tables = tables.unwrap_or_else(|| Declaration::of_types(problem));
        Declaration {
            drafted: Drafted { doubts },
            inferences,
            problem,
            slots: tables.slots,
            calls: tables.calls,
        }
    }

    fn declaration(&self) -> Option<Declaration<'a>> {
        TableWriter::new(self.names, &self.facts, true)?.declaration(self.problem)
    }

    /// Adds the facts if the examples keep them and the resulting declaration passes `test`.
    fn try_add(&mut self, facts: &[Fact], test: fn(&Schema) -> bool) -> bool {
        let known = self.facts.len();
        let new: Vec<Fact> =
            facts.iter().filter(|fact| !self.facts.contains(fact)).cloned().collect();
        self.facts.extend(new);
        if self.facts.len() == known {
            return true;
        }
        self.tries += 1;
        let schema = || self.declaration()?.schema();
        let holds = self.tries <= MOST_TRIES && schema().is_some_and(|schema| test(&schema));
        if !holds {
            self.facts.truncate(known);
        }
        holds
    }

    fn claims(&self, clauses: &[Clause], method: Option<usize>) -> Vec<Claim> {
        let names = Names { method, ..self.names.clone() };
        clauses.iter().flat_map(|clause| clause.claims(&names, self.wording)).collect()
    }

    /// Adds the sentence's facts, and returns whether all of it was understood and kept.
    fn read(&mut self, sentence: &Sentence) -> bool {
        let mut kept = Vec::new();
        for (part, clauses) in &sentence.clauses {
            let claims = self.claims(clauses, sentence.method);
            let together: Option<Vec<Vec<Fact>>> = claims.iter().cloned().collect();
            if together.is_some_and(|all| self.try_add(&all.concat(), |_| true)) {
                kept.push(part.clone());
            } else if sentence.is_constraint() {
                for facts in claims.iter().flatten() {
                    self.try_add(facts, |_| true);
                }
            }
        }
        sentence.is_covered_by(&kept, self.wording)
    }

    /// The other facts that a sentence would give if 105 in it were no power. There are none if the
    /// sentence calculates with that number, as in `2 * 105`, or if an example is beyond it.
    fn literal_facts(&mut self, sentence: &Sentence) -> Vec<Fact> {
        let literally =
            sentence.literally.iter().filter(|literal| !literal.has("power", self.wording));
        let claims = literally
            .flat_map(|sentence| &sentence.clauses)
            .flat_map(|(_, clauses)| self.claims(clauses, sentence.method));
        let facts: Vec<Fact> =
            claims.flatten().flatten().filter(|fact| !self.facts.contains(fact)).collect();
        let known = self.facts.len();
        let is_refuted = !self.try_add(&facts, |_| true) && self.tries <= MOST_TRIES;
        self.facts.truncate(known);
        if is_refuted { Vec::new() } else { facts }
    }

    /// Adds the guesses that the examples keep, and returns the doubt that each leaves.
    fn guess(&mut self, unread: &[&Sentence], file: &str, prose: &Prose) -> Vec<Doubt> {
        let mut mentions = vec![Mention::None; self.problem.slots.len()];
        for sentence in
            unread.iter().filter(|sentence| !sentence.has("about_the_answer", self.wording))
        {
            let words = sentence.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let named: Vec<usize> = words
                .filter(|word| *word != "a")
                .flat_map(|word| self.names.slots_named(word))
                .collect();
            if named.is_empty() {
                mentions.iter_mut().for_each(|mention| *mention = Mention::Possible.max(*mention));
            }
            named.into_iter().for_each(|slot| mentions[slot] = Mention::ByName);
        }
        let stated = self.facts.clone();
        let Some(TableWriter { bounds, .. }) = &TableWriter::new(self.names, &stated, false) else {
            return Vec::new();
        };
        let choices = |mentions| {
            Guesser { names: self.names, prose, bounds, stated: &stated, mentions }.choices()
        };
        // These guesses would be made even if every line had been understood. Any other guess has
        // no support in the text.
        let supported = choices(vec![Mention::None; mentions.len()]).concat();
        let tables = |draft: &Self| {
            draft.declaration().map(|declaration| declaration.slots).unwrap_or_default()
        };
        let doubt = |rule, otherwise| Doubt::Guessed { rule, evidence: file.into(), otherwise };
        let mut guessed = Vec::new();
        for choice in choices(mentions) {
            let mut changed = tables(self);
            let Some(guess) =
                choice.into_iter().find(|(_, facts)| self.try_add(facts, makes_inputs))
            else {
                continue;
            };
            let after = tables(self);
            changed.retain(|table| !after.contains(table));
            let otherwise = changed.iter().filter(|_| !supported.contains(&guess));
            let otherwise = otherwise.map(tables::stated_keys).collect();
            guessed.extend((!changed.is_empty()).then(|| doubt(guess.0, otherwise)));
        }
        let writer = TableWriter::new(self.names, &self.facts, false);
        let unstated = writer.iter().flat_map(|writer| writer.unstated_bounds(self.problem));
        guessed.extend(unstated.map(|rule| doubt(rule, Vec::new())));
        guessed
    }
}

/// Whether inputs can be generated. Guesses that each hold in the examples may together allow almost none.
fn makes_inputs(schema: &Schema) -> bool {
    let rng = &mut fastrand::Rng::with_seed(0);
    let tries = (0..12).map(|_| schema.make(Plan::ordinary(4, 400, true), rng));
    tries.filter(|made| matches!(made, Ok(_) | Err(NoInput::TooLarge(_)))).nth(2).is_some()
}
