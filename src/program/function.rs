//! Builds a source file as a function or as a stdin program, whichever it is.

use std::path::Path;

use super::driver::Driver;
use super::language::Language;
use super::recipe::Recipe;
use super::source::Source;
use super::{Built, Program, Rejection, Unbuilt};
use crate::model::{Error, Style};
use crate::schema::Schema;

/// What the judge knows of a solution's relation to the declared function.
#[derive(Debug, Default)]
pub(crate) struct Calling {
    pub is_function: bool,
    /// The file defines the function, and also reads stdin.
    pub could_be_either: bool,
    /// Says which function the judge calls, in the file's language.
    pub wanted: String,
    /// Likely causes, shown with a failure.
    pub hints: Vec<String>,
}

impl Calling {
    /// The style that the judge settled on, for a file that could be called either way.
    pub(crate) fn chosen_style(&self) -> Option<Style> {
        self.could_be_either.then_some(if self.is_function {
            Style::Function
        } else {
            Style::Stdin
        })
    }
}

pub(super) fn build(
    path: &Path,
    language: &Language,
    schema: &Schema,
    style: Option<Style>,
    mut build: impl FnMut(Recipe) -> Built,
) -> Built {
    let as_stdin = || Ok::<_, Error>(Recipe::new(language, vec![Source::read(path)?]));
    let with_driver = |function| Some((function, Driver::of(language)?));
    let Some((function, driver)) = schema.function.as_ref().and_then(with_driver) else {
        return match style {
            Some(Style::Function) if schema.function.is_none() => Err(Error::new(
                "--style function needs a declared function",
                "add [function] and [[input]] tables to judge.toml",
            )
            .into()),
            Some(Style::Function) => Err(no_driver().at(path).into()),
            _ => build(as_stdin()?),
        };
    };
    let source = Source::read(path)?;
    let outline = source.outline();
    let facts = driver.patterns.examine(&outline, &function.name, schema.inputs.len());
    let wanted = format!("the judge calls: {}", driver.signature(schema, function));
    let mut hints = Vec::new();
    if !style.map_or_else(|| facts.is_function(), |style| style == Style::Function) {
        if !facts.reads_stdin && style.is_none() {
            hints.push(format!("this file ran as a stdin program, but doesn't seem to read stdin. To grade a function,\n{wanted}"));
        }
        return Ok(Program {
            calling: Calling { is_function: false, could_be_either: false, wanted, hints },
            ..build(as_stdin()?)?
        });
    }

    let name = &function.name;
    let built = match &facts.definition {
        Some(definition) if facts.fits || style.is_some() => {
            let mut recipe =
                driver.recipe(language, source, &outline, definition, schema, function);
            recipe
                .language
                .env
                .extend(facts.reads_stdin.then(|| ("JUDGE_READS_STDIN".into(), "1".into())));
            build(recipe)
        }
        Some(_) => Err(Unbuilt::rejected(format!(
            "`{name}` has other parameters than the declared inputs"
        ))),
        // A syntax error may be what hides the function.
        None => match as_stdin().map_err(Unbuilt::from).and_then(&mut build) {
            Err(Unbuilt::Rejected(rejection)) if !rejection.message.contains("main") => {
                Err(Unbuilt::Rejected(rejection))
            }
            _ => Err(Unbuilt::rejected(format!("the file defines no function `{name}`"))),
        },
    };
    let program = match built {
        // Its `solution` was a helper with other types, then.
        Err(Unbuilt::Rejected(_)) if facts.reads_stdin && style.is_none() && facts.fits => {
            return build(as_stdin()?);
        }
        Err(Unbuilt::Rejected(rejection)) => {
            return Err(Unbuilt::Rejected(Rejection { wanted: Some(wanted), ..rejection }));
        }
        other => other?,
    };
    let could_be_either = facts.reads_stdin && style.is_none();
    if facts.calls_itself {
        hints.push(format!("the file calls {name}(...) itself as it loads, so globals may be dirty by the judge's call.\nRemove that call, or reset the globals inside the function."));
    }

    Ok(Program {
        calling: Calling { is_function: true, could_be_either, wanted, hints },
        ..program
    })
}

pub(super) fn no_driver() -> Error {
    let cause = "only a source file in Python, C++, Java, JavaScript, Kotlin, Swift or Rust can be graded as a function";
    Error::new(cause, "leave out --style function")
}
