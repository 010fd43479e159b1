//! Builds a source file as a function or as a stdin program, whichever it is.

use std::path::Path;

use super::callee::{self, Callee, Mismatch};
use super::driver::Driver;
use super::language::Language;
use super::outline::Outline;
use super::recipe::Recipe;
use super::source::Source;
use super::{BuildFailure, Built, Program, Rejection, embedded};
use crate::base::{Error, Inference, Style};
use crate::inputs::{ANY_NAME, Base, Call, Function, Schema, Type, USUAL_NAME};

/// The language whose driver takes a case as a call in its own syntax.
pub(super) const EVALUATES_CALLS: &str = "python";

/// What the judge knows of a solution's relation to the declared function.
#[derive(Debug, Default)]
pub(crate) struct Calling {
    pub is_function: bool,
    /// The file defines the function, and also reads stdin.
    pub could_be_either: bool,
    /// The file itself calls the function as it loads and gets a result, so either way to run it is its own.
    pub calls_it_on_load: bool,
    /// Says which function the judge calls, in the file's language.
    pub wanted: String,
    /// Likely causes, shown with a failure.
    pub hints: Vec<String>,
    /// Where the program starts, if the cases had to settle that.
    pub inference: Option<Inference>,
}

pub(super) fn build(
    path: &Path,
    language: &Language,
    schema: &Schema,
    style: Option<Style>,
    mut build: impl FnMut(Recipe) -> Built,
) -> Built {
    let as_stdin = || Ok::<_, Error>(Recipe::new(language, vec![Source::read(path)?]));
    if !schema.called.is_empty()
        && schema.function.is_none()
        && style != Some(Style::Stdin)
        && let Some(built) = for_calls(path, language, schema, style, &mut build)?
    {
        return Ok(built);
    }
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
    let outline = source.outline(&language.name);
    let callee = Callee::find(&outline, schema, function);
    let name = match (&callee, function.name.as_str()) {
        (Some(callee), _) => &callee.name,
        (None, ANY_NAME) => USUAL_NAME,
        (None, name) => name,
    };
    let spelled = Function { name: name.into(), ..function.clone() };
    let wanted = format!("the judge calls: {}", driver.signature(schema, &spelled));
    let reads_stdin = outline.reads_stdin();
    let could_be_either = reads_stdin && style.is_none();
    let is_function = match style {
        Some(style) => style == Style::Function,
        None => callee::is_function(&outline, callee.as_ref(), schema),
    };
    let mut hints = Vec::new();
    if !is_function {
        if !reads_stdin && style.is_none() {
            hints.push(format!("this file ran as a stdin program, but doesn't seem to read stdin. To grade a function,\n{wanted}"));
        }
        return Ok(Program {
            calling: Calling { wanted, hints, ..Calling::default() },
            ..build(as_stdin()?)?
        });
    }

    let built = match callee.as_ref().map(|callee| (callee, &callee.mismatch)) {
        Some((_, Some(Mismatch::TooNarrow(cause)))) => Err(BuildFailure::rejected(cause.clone())),
        Some((_, Some(Mismatch::Signature(cause)))) if style.is_none() => {
            Err(BuildFailure::rejected(cause.clone()))
        }
        Some((callee, _)) => {
            source.refuse_utf16().map_err(BuildFailure::Unsupported)?;
            let mut recipe = driver.recipe(language, source, &outline, callee, schema, &spelled);
            recipe
                .language
                .env
                .extend(reads_stdin.then(|| ("JUDGE_READS_STDIN".into(), "1".into())));
            build(recipe)
        }
        None => Err(why_missing(&outline, function, || build(as_stdin()?))),
    };
    let program = match built {
        // The cases will tell whether it was meant as a stdin program.
        Err(BuildFailure::Rejected(_)) if could_be_either => {
            let calling = Calling { could_be_either, wanted, ..Calling::default() };
            return Ok(Program { calling, ..build(as_stdin()?)? });
        }
        Err(BuildFailure::Rejected(rejection)) => {
            return Err(BuildFailure::Rejected(Rejection { wanted: Some(wanted), ..rejection }));
        }
        other => other?,
    };
    let returns = callee.as_ref().is_some_and(|callee| outline.returns_a_value(&callee.definition));
    let calls_it_on_load = returns && outline.calls_on_load(name);
    if outline.calls_on_load(name) {
        hints.push(format!("the file calls {name}(...) itself as it loads, so globals may be dirty by the judge's call.\nRemove that call, or reset the globals inside the function."));
    }

    let calling = Calling {
        is_function: true,
        could_be_either,
        calls_it_on_load,
        wanted,
        hints,
        inference: None,
    };
    Ok(Program { calling, ..program })
}

/// The program that evaluates each case's call. `None` if the file is rather a stdin program.
fn for_calls(
    path: &Path,
    language: &Language,
    schema: &Schema,
    style: Option<Style>,
    build: impl FnOnce(Recipe) -> Built,
) -> Result<Option<Program>, BuildFailure> {
    let source = Source::read(path)?;
    let outline = source.outline(&language.name);
    let (defines, reads_stdin) = (callee::defines_called(&outline, schema), outline.reads_stdin());
    let driver = match Driver::of(language).filter(|_| language.name == EVALUATES_CALLS) {
        Some(driver) if defines || !reads_stdin || style.is_some() => driver,
        None if defines && !reads_stdin => {
            let error = Error::new(
                "the cases are calls, which only Python can evaluate",
                "declare [function] and [[input]] in judge.toml",
            );
            return Err(BuildFailure::Unsupported(error.at(path)));
        }
        _ => return Ok(None),
    };
    source.refuse_utf16().map_err(BuildFailure::Unsupported)?;
    // Without a name to call, the driver reads the call from stdin.
    let function = Function {
        name: String::new(),
        returns: Type { base: Base::String, depth: 0 },
        call: Call::Returns,
    };
    let mut recipe =
        driver.recipe(language, source, &outline, &Callee::default(), schema, &function);
    recipe.language.server = None;
    let could_be_either = reads_stdin && style.is_none();
    let calling = Calling { is_function: true, could_be_either, ..Calling::default() };
    Ok(Some(Program { calling, ..build(recipe)? }))
}

/// A syntax error may be what hides the function, and the compiler has the best words for that.
fn why_missing(
    outline: &Outline,
    function: &Function,
    build: impl FnOnce() -> Built,
) -> BuildFailure {
    let name = &function.name;
    // A file for a site may not build without what the site provides, though nothing is wrong with it.
    let is_surely_missing =
        !outline.is_broken() && !outline.functions().is_empty() && !outline.mentions(name);
    match (!is_surely_missing).then(build) {
        Some(Err(BuildFailure::Rejected(rejection))) if !rejection.has_no_main => {
            BuildFailure::Rejected(rejection)
        }
        _ => {
            let kind = if function.methods().is_empty() { "function" } else { "class" };
            BuildFailure::rejected(match name.as_str() {
                ANY_NAME => format!("the file defines no {kind} that fits the cases"),
                _ => format!("the file defines no {kind} `{name}`"),
            })
        }
    }
}

pub(super) fn no_driver() -> Error {
    let cause = format!(
        "only a source file in one of these languages can be graded as a function: {}",
        embedded::driver_languages().join(", ")
    );
    Error::new(cause, "leave out --style function")
}
