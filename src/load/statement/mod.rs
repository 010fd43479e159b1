//! Turns a problem's statement into settings and cases, with no network and no model.
//!
//! `markup` gives its lines, `examples` finds the examples in them, and `problem` joins those with the
//! solution's signature. `draft` declares the inputs. All that depends on a human language is data,
//! which `wording` reads.

mod cases;
mod draft;
mod entities;
mod examples;
mod judging;
mod markdown;
mod markup;
mod problem;
mod types;
mod wording;

pub(crate) use cases::declare;
use draft::Declaration;
pub(crate) use draft::quoted;
pub(crate) use examples::{Example, Pasted};
use examples::{Examples, Samples};
use judging::Answers;
pub(crate) use problem::Sources;
use problem::{Problem, Prose};
use wording::Wording;

use crate::base::units::MIB;
use crate::base::{Error, Result};

/// A page that a browser has saved whole fits, and so does any statement's text.
pub(crate) const LARGEST: u64 = 2 * MIB;

/// A longer sentence is taken for data, not prose.
const LONGEST_SENTENCE: usize = 1000;

pub(crate) struct Reading {
    /// The text of a `judge.toml`.
    pub settings: String,
    pub examples: Vec<Example>,
    /// What was guessed about the examples, for the user to check.
    pub notes: Vec<String>,
}

/// How much of the inputs is declared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Only the inputs' types, which is enough to grade.
    Types,
    /// The constraints too, which a search for failing inputs needs.
    Rules,
}

pub(crate) fn has_examples(text: &str) -> bool {
    markup::page(text)
        .is_ok_and(|page| examples::find(&page.lines, Wording::of(text), false).is_ok())
}

/// Finds examples among their headings and explanations, in text that needn't be a whole statement.
pub(crate) fn pasted(text: &str) -> Result<Option<Pasted>> {
    let find = |text: &str| {
        markup::page(text).map_or(Ok(None), |page| examples::pasted(&page.lines, Wording::of(text)))
    };
    // In a statement, `Input` and `Output` head samples only below a heading, which a paste may lack.
    find(text).or_else(|_| find(&format!("Examples\n{text}")))
}

pub(crate) fn read(text: &str, sources: &Sources, depth: Depth) -> Result<Reading> {
    if text.trim().is_empty() {
        return Err(Error::new("it is empty", "paste the problem's statement, with its examples"));
    }
    let (mut page, wording) = (markup::page(text)?, Wording::of(text));
    page.name.clone_from(&sources.statement);
    page.lines.truncate(examples::end_of_statement(&page.lines, wording));
    let sentences: Vec<String> = page
        .lines
        .iter()
        .flat_map(|line| line.text.split_inclusive(". "))
        .map(str::trim)
        .filter(|own| (1..LONGEST_SENTENCE).contains(&own.len()))
        .map(str::to_lowercase)
        .collect();
    if wording.has("hidden_api", &sentences) {
        let next_step =
            "write a program that provides the API and calls the function, and grade it on stdin";
        return Err(Error::new("the function calls an API that only the site has", next_step));
    }
    if wording.has("interactive", &sentences) {
        let next_step =
            "write an interactor, and grade a folder of its inputs with --interactor FILE";
        return Err(Error::new(
            "the problem is interactive, so its examples are no cases",
            next_step,
        ));
    }
    match examples::find(&page.lines, wording, sources.is_function)? {
        Examples::Samples(_) if sources.is_function => Err(Error::new(
            "its samples are for a program that reads stdin, but the solution is only a function",
            "check that this is the file for this statement, or pass --style stdin",
        )),
        Examples::Samples(Samples { examples, notes }) => Ok(Reading {
            settings: judging::tables(&sentences, Answers::Outputs(&examples), wording)
                .trim_start()
                .into(),
            examples,
            notes,
        }),
        Examples::Calls(calls) => {
            let prose = Prose { sentences: &sentences, wording };
            let problem = Problem::of(&calls, sources, &prose)?;
            let tables = judging::tables(&sentences, Answers::Results(&problem.results()), wording);
            let settings = match depth {
                Depth::Types => Declaration::of_types(&problem).around(&tables),
                Depth::Rules => draft::settings(&problem, &page, &prose, &tables),
            };
            Ok(Reading { settings, examples: problem.examples, notes: Vec::new() })
        }
    }
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod tests;
