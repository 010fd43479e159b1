//! Reads a list of parameters.

use std::ops::Range;

use super::definition::Argument;
use super::syntax::{Form, Syntax};
use super::tokens::{Kind, Tokens};

/// Words that end a type, so that a parameter which ends with one has no name.
const TYPE_WORDS: [&str; 7] = ["int", "long", "short", "char", "double", "float", "bool"];

/// Java allows no more. Go's parameters can share one type, which is copied for each.
const MOST_PARAMETERS: usize = 255;

pub(super) fn read(tokens: &Tokens, syntax: &Syntax, list: Range<usize>) -> Vec<Argument> {
    let mut items = tokens.items(list);
    let is_marker = |item: &Range<usize>| ["void", "/", "*"].contains(&tokens.at(item.start));
    items.retain(|item| item.len() > 1 || !is_marker(item));
    let read = |item: Range<usize>| {
        let in_item = || tokens.siblings(item.start).take_while(|at| *at < item.end);
        let default = in_item().find(|at| tokens.at(*at) == "=");
        let declared = after_annotations(tokens, item.start)..default.unwrap_or(item.end);
        let is_rest = ["*", "vararg"].contains(&tokens.at(declared.start))
            || in_item().any(|at| declared.contains(&at) && tokens.at(at) == "...");
        let argument = match syntax.form {
            Form::TypesFirst => type_then_name(tokens, declared),
            Form::Go => Argument {
                name: tokens.at(item.start).into(),
                written: tokens.written(item.start + 1..item.end),
                ..Argument::default()
            },
            _ => name_then_type(tokens, syntax, declared),
        };
        Argument { has_default: argument.has_default || default.is_some(), is_rest, ..argument }
    };
    let mut arguments: Vec<Argument> = items.into_iter().take(MOST_PARAMETERS).map(read).collect();
    if syntax.form == Form::Go {
        // In `a, b int`, both have the type.
        for at in (1..arguments.len()).rev() {
            if arguments[at - 1].written.is_empty() {
                arguments[at - 1].written = arguments[at].written.clone();
            }
        }
    }
    if syntax.form == Form::Javascript
        && arguments.first().is_some_and(|argument| argument.name == "this")
    {
        // TypeScript may state the type of `this`, which no call passes.
        arguments.remove(0);
    }
    arguments
}

/// Skips Java's `@Name` and `@Name(...)`.
pub(super) fn after_annotations(tokens: &Tokens, mut at: usize) -> usize {
    while tokens.at(at) == "@" && tokens.is(at + 1, Kind::Word) {
        at += 2;
        while tokens.at(at) == "." {
            at += 2;
        }
        if tokens.at(at) == "(" {
            at = tokens.after(at);
        }
    }
    at
}

fn type_then_name(tokens: &Tokens, item: Range<usize>) -> Argument {
    // In `int a[]`, the brackets belong to the type.
    let last = tokens.back(item.end).find(|at| tokens.at(*at) != "[");
    let is_name = |at: &usize| {
        *at > item.start && tokens.word(*at).is_some_and(|word| !TYPE_WORDS.contains(&word))
    };
    match last.filter(is_name) {
        Some(name) => Argument {
            name: tokens.at(name).into(),
            written: tokens.written(item.start..name) + &tokens.written(name + 1..item.end),
            ..Argument::default()
        },
        None => Argument { written: tokens.written(item), ..Argument::default() },
    }
}

fn name_then_type(tokens: &Tokens, syntax: &Syntax, item: Range<usize>) -> Argument {
    let in_item = || tokens.siblings(item.start).take_while(|at| *at < item.end);
    let colon = in_item().find(|at| tokens.at(*at) == ":").unwrap_or(item.end);
    let words = || in_item().take_while(|at| *at < colon).filter_map(|at| tokens.word(at));
    let name = words().last().unwrap_or_default();
    let is_receiver = colon == item.end && syntax.receiver.as_deref() == Some(name);
    Argument {
        name: name.into(),
        written: tokens.written(if is_receiver { item.clone() } else { colon + 1..item.end }),
        label: words().next().filter(|label| syntax.labels && *label != "_").map(Into::into),
        has_default: tokens.behind(colon, 1) == "?",
        ..Argument::default()
    }
}
