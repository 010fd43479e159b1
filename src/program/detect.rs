//! Tells a file that defines the declared function from a program that reads stdin.

use regex_lite::Regex;
use serde::Deserialize;

use super::source::{Outline, regex};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Patterns {
    defines: Vec<String>,
    reads_stdin: String,
    /// In a language whose programs need an entry point.
    has_main: Option<String>,
    /// In a language whose programs need none: any function's definition.
    any_function: Option<String>,
    /// In such a language: the start of a top-level statement that doesn't run when the file is loaded.
    dormant: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Definition {
    pub offset: usize,
    /// `None` where the definition doesn't show them.
    parameters: Option<Vec<String>>,
    returns_a_value: bool,
}

/// What a file's text says about it.
#[derive(Debug, Default)]
pub(super) struct SourceFacts {
    /// The one that fits the declaration best, and whether it takes the declared number of arguments.
    pub definition: Option<Definition>,
    pub fits: bool,
    pub reads_stdin: bool,
    pub calls_itself: bool,
    can_run_alone: bool,
    /// Nothing in the file calls the function.
    is_unused: bool,
}

impl SourceFacts {
    pub(super) fn is_function(&self) -> bool {
        match &self.definition {
            // A helper of that name that prints its answer belongs to a stdin program.
            Some(definition) if self.fits => {
                definition.returns_a_value || !self.reads_stdin || self.is_unused
            }
            Some(definition) => {
                !(self.reads_stdin || (definition.accepts(0) && self.can_run_alone))
            }
            None => !self.reads_stdin && !self.can_run_alone,
        }
    }
}

impl Definition {
    fn accepts(&self, count: usize) -> bool {
        let Some(parameters) = &self.parameters else { return true };
        let is_rest =
            |parameter: &&String| parameter.starts_with('*') || parameter.starts_with("...");
        let required = parameters
            .iter()
            .filter(|parameter| !parameter.contains('=') && !is_rest(parameter))
            .count();
        required <= count
            && (count <= parameters.len() || parameters.iter().any(|parameter| is_rest(&parameter)))
    }

    /// Swift's argument labels, as a call writes them.
    pub(super) fn labels(&self) -> Vec<String> {
        let label = |parameter: &String| match parameter.split([' ', ':']).next() {
            None | Some("_") => String::new(),
            Some(label) => format!("{label}: "),
        };
        self.parameters.iter().flatten().map(label).collect()
    }
}

impl Patterns {
    pub(super) fn examine(&self, outline: &Outline, name: &str, arity: usize) -> SourceFacts {
        let code = &outline.code;
        let compile = |pattern: &String| {
            regex(
                &pattern
                    .replace("{name}", name)
                    .replace("{params}", r"\(((?:[^(){};]|\([^()]*\)|\{[^{}]*\})*)\)"),
            )
        };
        let mut definitions: Vec<Definition> = self
            .defines
            .iter()
            .flat_map(|pattern| self.definitions(&compile(pattern), code))
            .collect();
        definitions.sort_by_key(|definition| {
            let owners = outline.owners(definition.offset);
            (
                !definition.accepts(arity),
                !definition.returns_a_value,
                owners.last() != Some(&"Solution"),
                owners.len(),
            )
        });
        let definition = definitions.into_iter().next();
        let dormant = self.dormant.as_ref().map(|dormant| compile(&format!(r"\A(?:{dormant})")));
        let can_run_alone = match (&self.has_main, &self.any_function) {
            (Some(main), _) => compile(main).is_match(code),
            // A script with a function of the declared arity most likely has the wrong name for it.
            (_, Some(any)) => !self
                .definitions(&compile(any), code)
                .iter()
                .any(|other| other.parameters.as_ref().is_some_and(|all| all.len() == arity)),
            _ => true,
        };
        let is_unused =
            definition.is_some() && compile(&r"\b{name}\b".into()).find_iter(code).count() == 1;
        SourceFacts {
            fits: definition.as_ref().is_some_and(|definition| definition.accepts(arity)),
            definition,
            reads_stdin: compile(&self.reads_stdin).is_match(code),
            calls_itself: dormant.is_some_and(|dormant| is_called_on_load(code, name, &dormant)),
            can_run_alone: can_run_alone && !is_unused,
            is_unused,
        }
    }

    fn definitions(&self, pattern: &Regex, code: &str) -> Vec<Definition> {
        let gives = regex(r"\breturn[ \t]*[^\s;}]|\A\s*[^\s{:]");
        let definition = |found: regex_lite::Captures| {
            let whole = found.get(0).expect("a match has a whole");
            let list = found.iter().skip(1).flatten().next();
            Definition {
                offset: whole.start(),
                parameters: list.map(|list| split_parameters(list.as_str())),
                // A compiler notices a function without a result by itself.
                returns_a_value: self.has_main.is_some()
                    || list.is_none()
                    || gives.is_match(body(code, whole.end())),
            }
        };
        pattern.captures_iter(code).map(definition).collect()
    }
}

fn starts_statement(line: &str) -> bool {
    line.starts_with(|c: char| !c.is_whitespace() && !"{})]".contains(c))
}

/// From here up to the next top-level statement.
fn body(code: &str, start: usize) -> &str {
    let mut lines = code[start..].split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    &code[start
        ..start
            + first
            + lines.take_while(|line| !starts_statement(line)).map(str::len).sum::<usize>()]
}

fn is_called_on_load(code: &str, name: &str, dormant: &Regex) -> bool {
    let call = regex(&format!(r"\b{name}\s*\("));
    let mut is_live = false;
    code.lines().any(|line| {
        is_live = if starts_statement(line) { !dormant.is_match(line) } else { is_live };
        is_live && call.is_match(line)
    })
}

fn split_parameters(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from("([{<".contains(c)) - i32::from(")]}>".contains(c));
        c == ',' && depth <= 0
    };
    let is_real = |parameter: &&str| !["", "self", "&self", "void", "/", "*"].contains(parameter);
    list.split(is_separator).map(str::trim).filter(is_real).map(String::from).collect()
}
