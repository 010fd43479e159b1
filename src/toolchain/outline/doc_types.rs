//! Takes the types that a function doesn't state from its JSDoc comment or its docstring.

use super::definition::Definition;
use super::syntax::Form;
use super::tokens::{Kind, Tokens};

/// A longer comment is ignored, since it would be read again for each function on its line.
const LONGEST: usize = 10_000;

/// A parameter's name and its type. The result has no name.
type Entry<'a> = (Option<&'a str>, &'a str);

pub(super) fn apply(tokens: &Tokens, form: Form, definition: &mut Definition) {
    let entries: Vec<Entry> = match form {
        Form::Javascript => {
            let line_start = tokens.back(definition.at + 1).find(|at| tokens.indent(*at).is_some());
            let comment = line_start.and_then(|at| tokens.comment_before(at));
            let comment = comment.filter(|comment| comment.len() < LONGEST).unwrap_or_default();
            comment.split('@').filter_map(jsdoc_entry).collect()
        }
        Form::Indented => {
            let first = definition.body.as_ref().map(|body| body.start);
            let text = first.filter(|at| tokens.is(*at, Kind::Literal)).map(|at| tokens.at(at));
            let text = text.filter(|text| text.len() < LONGEST).unwrap_or_default();
            text.lines().filter_map(docstring_entry).collect()
        }
        _ => return,
    };
    let named: Vec<&Entry> = entries.iter().filter(|(name, _)| name.is_some()).collect();
    let is_one_for_each = named.len() == definition.arguments.len();
    for (index, argument) in definition.arguments.iter_mut().enumerate() {
        // People rename a parameter and forget its comment, so the position counts if the name fails.
        let by_name = named.iter().find(|(name, _)| *name == Some(&argument.name));
        let entry = by_name.or(named.get(index).filter(|_| is_one_for_each));
        if let Some((_, ty)) = entry.filter(|_| argument.written.is_empty()) {
            argument.written = ty.to_string();
        }
    }
    let result = entries.iter().find(|(name, _)| name.is_none());
    if let Some((_, ty)) = result.filter(|_| definition.returns.is_empty()) {
        definition.returns = ty.to_string();
    }
}

/// Reads a JSDoc tag such as `param {number[]} nums` or `return {void}`.
fn jsdoc_entry(tagged: &str) -> Option<Entry<'_>> {
    let (tag, rest) = tagged.split_once('{')?;
    let (ty, rest) = rest.split_once('}')?;
    match tag.trim() {
        "param" => Some((Some(rest.split_whitespace().next().unwrap_or_default()), ty.trim())),
        "return" | "returns" => Some((None, ty.trim())),
        _ => None,
    }
}

/// Reads a docstring's line such as `:type nums: List[int]` or `:rtype: None Do not return anything`.
fn docstring_entry(line: &str) -> Option<Entry<'_>> {
    let (tag, rest) = line.trim().strip_prefix(':')?.split_once(':')?;
    match tag.strip_prefix("type ") {
        Some(name) => Some((Some(name.trim()), rest.trim())),
        None => (tag == "rtype").then_some((None, rest.split_whitespace().next()?)),
    }
}
