//! Turns a problem's statement into its declaration, rules and cases, with no network and no model.
//! `from_statement` calls it, and so do the commands in `commands::author`.
//!
//! `markup` gives the statement's lines, `examples` finds the examples in them, and `problem` joins
//! those with the solution's signature. `judging` reads the limits and the comparison, and `draft`
//! the constraints. All that depends on a human language is in TOML tables, which `wording` reads.

mod conclusion;
mod copied;
mod draft;
mod examples;
mod from_cases;
mod judging;
mod line;
mod markdown;
mod markup;
mod print;
mod problem;
mod prose;
mod types;
mod wording;

use conclusion::Conclusion;
use draft::Declaration;
pub(crate) use draft::quoted;
pub(crate) use examples::{Example, Pasted};
use examples::{Examples, Samples};
pub(crate) use from_cases::declare;
use markup::Page;
pub(crate) use print::tables;
use problem::Problem;
use prose::Prose;
use wording::Wording;

use crate::base::units::MIB;
use crate::base::{Drafted, Error, Inference, Inferred, Result, Rules, Setting, Style};
use crate::inputs::{Schema, Signature};

/// The size limit for a statement. It is enough for a whole page that a browser has saved.
pub(crate) const LARGEST: u64 = 2 * MIB;

/// What is known besides the statement's text.
#[derive(Default)]
pub(crate) struct Sources {
    /// The name of the statement's file, for evidence.
    pub statement: String,
    /// The signatures that the solution offers, and then those of the reference, each with the
    /// likeliest first.
    pub offered: Vec<Vec<Signature>>,
    /// Whether the solution is a function and not a stdin program.
    pub is_function: bool,
    /// What the flags say, which needn't be inferred.
    pub stated: Vec<Setting>,
    /// The rules that apply where the statement gives none.
    pub rules: Rules,
}

/// The problem that a statement gives.
#[derive(Default)]
pub(crate) struct Statement {
    /// For a program that reads stdin, it is empty unless a draft was asked for and made.
    pub schema: Schema,
    pub drafted: Option<Drafted>,
    pub rules: Rules,
    pub examples: Vec<Example>,
    /// All that was inferred, except the guesses that `rules` holds.
    pub inferences: Vec<Inference>,
    /// The same problem as the text of a `judge.toml`. It is only ever printed.
    pub settings: String,
    /// Where explanations were cut from the samples.
    pub notes: Vec<String>,
    /// Why the inputs of a program that reads stdin couldn't be drafted.
    pub undrafted: Option<Error>,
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
        .is_ok_and(|page| examples::find(&page, Wording::of(text), &Sources::default()).is_ok())
}

/// Finds examples among their headings and explanations, in text that needn't be a whole statement.
pub(crate) fn pasted(text: &str) -> Result<Option<Pasted>> {
    let find = |text: &str| {
        markup::page(text).map_or(Ok(None), |page| examples::pasted(&page, Wording::of(text)))
    };
    // In a statement, `Input` and `Output` head samples only below a heading, which a paste may lack.
    find(text).or_else(|_| find(&format!("Examples\n{text}")))
}

/// Adds to the text of `tables` a declaration of inputs that is drafted from the samples alone, if
/// some layout fits them. `name` is cited as the evidence.
pub(crate) fn with_drafted_inputs(tables: &str, samples: &[Example], name: &str) -> String {
    let page = Page { name: name.into(), lines: Vec::new(), is_plain: false };
    let prose = Prose { sentences: &[], evidence: &[], wording: Wording::of("") };
    let drafted = draft::stdin::draft(&page, &prose, samples, tables);
    if drafted.undrafted.is_none() { drafted.settings } else { tables.trim_start().into() }
}

pub(crate) fn read(text: &str, sources: &Sources, depth: Depth) -> Result<Statement> {
    if text.trim().is_empty() {
        return Err(Error::new("it is empty", "paste the problem's statement, with its examples"));
    }
    let (mut page, wording) = (markup::page(text)?, Wording::of(text));
    page.name.clone_from(&sources.statement);
    page.lines.truncate(examples::end_of_statement(&page.lines, wording));
    let (sentences, evidence) = prose::sentences(&page);
    let prose = Prose { sentences: &sentences, evidence: &evidence, wording };
    if prose.has("hidden_api") {
        let next_step =
            "write a program that provides the API and calls the function, and grade it on stdin";
        return Err(Error::new("the function calls an API that only the site has", next_step));
    }
    if prose.has("interactive") {
        let next_step =
            "write an interactor, and grade a folder of its inputs with --interactor FILE";
        return Err(Error::new(
            "the problem is interactive, so its examples are no cases",
            next_step,
        ));
    }
    match examples::find(&page, wording, sources)? {
        Examples::Samples(_) if sources.is_function => Err(Error::new(
            "its samples are for a program that reads stdin, but the solution is only a function",
            "check that this is the file for this statement, or pass --style stdin",
        )),
        Examples::Samples(Samples { examples, evidence, cuts, kept_prose }) => {
            let mut settings = judging::of_program(&prose, &examples);
            settings.extend(kept_prose);
            let tables = tables(&settings);
            let drafted = match depth {
                Depth::Types => {
                    Statement { settings: tables.trim_start().into(), ..Statement::default() }
                }
                Depth::Rules => draft::stdin::draft(&page, &prose, &examples, &tables),
            };
            let style = Conclusion::Style(Style::Stdin).at(&evidence);
            let statement = Statement {
                examples,
                notes: cuts.iter().map(|cut| cut.what.clone()).collect(),
                inferences: [vec![style], cuts, drafted.inferences].concat(),
                ..drafted
            };
            Ok(statement.with_rules(&settings, sources))
        }
        Examples::Calls(calls) => {
            let problem = Problem::of(&calls, sources, &prose)?;
            let mut settings = judging::of_function(&prose, &problem.results(), &calls.evidence);
            settings.extend(problem.guesses.clone());
            let declaration = match depth {
                Depth::Types => Declaration::of_types(&problem),
                Depth::Rules => draft::declaration(&problem, &page, &prose),
            };
            let statement = Statement::declared(&declaration).ok_or_else(|| {
                let cause = "its examples can't be declared as the inputs of a function";
                Error::new(
                    cause,
                    "write them as cases, and declare [function] and [[input]] in judge.toml",
                )
            })?;
            let text = declaration.around(&tables(&settings));
            Ok(Statement { settings: text, ..statement }.with_rules(&settings, sources))
        }
    }
}

impl Statement {
    /// `None` if an example breaks the declaration.
    fn declared(declaration: &Declaration) -> Option<Self> {
        let mut schema = declaration.schema()?;
        schema.mark_as_from_statement();
        Some(Self {
            schema,
            drafted: Some(declaration.drafted()),
            examples: declaration.problem.examples.clone(),
            inferences: [declaration.problem.inferences.clone(), declaration.inferences()].concat(),
            ..Self::default()
        })
    }

    fn with_rules(mut self, settings: &[Inferred<Setting>], sources: &Sources) -> Self {
        self.rules = sources.rules.clone();
        for guess in settings {
            self.rules.infer(guess);
            if guess.is_sure() && !sources.stated.iter().any(|stated| stated.settles(guess.value)) {
                self.inferences.push(guess.listed());
            }
        }
        self
    }
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod tests;
