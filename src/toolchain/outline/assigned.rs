//! Recognises a function that is a value given to a name, as in `const f = x => x` and `f = lambda x: x`.

use super::arguments;
use super::definition::{Definition, Owner};
use super::header::Headers;
use super::tokens::Kind;
use crate::inputs::USUAL_NAME;

pub(super) fn javascript(headers: Headers, at: usize) -> Option<Definition> {
    let tokens = headers.tokens;
    let is_default_export = match tokens.at(at) {
        "default" => tokens.behind(at, 1) == "export",
        name => name == "exports" && tokens.behind(at, 2) == "module",
    };
    let is_variable = ["const", "let", "var"].contains(&tokens.behind(at, 1));
    let mut value = match tokens.at(at + 1) {
        _ if is_default_export && tokens.at(at) == "default" => at + 1,
        ":" if is_variable => {
            let end = tokens.ahead(at).find(|at| ["=", ";"].contains(&tokens.at(*at)))?;
            (tokens.at(end) == "=").then_some(end + 1)?
        }
        ":" if tokens.depth(at) > 0 => at + 2,
        "=" => at + 2,
        _ => return None,
    };
    value += usize::from(tokens.at(value) == "async");
    let mut definition = if tokens.at(value) == "function" {
        let name = value + 1 + usize::from(tokens.at(value + 1) == "*");
        let is_named = tokens.is(name, Kind::Word);
        let open = tokens.after_generics(name + usize::from(is_named));
        headers.with_arguments_at(if is_named && is_default_export { name } else { at }, open)?
    } else if tokens.is(value, Kind::Word) && tokens.at(value + 1) == "=>" {
        let is_expression = tokens.at(value + 2) != "{";
        let body =
            if is_expression { headers.expression(value + 2) } else { tokens.inside(value + 2) };
        Definition {
            name: tokens.at(at).into(),
            arguments: arguments::read(tokens, headers.syntax, value..value + 1),
            at,
            body: Some(body),
            is_expression,
            ..Definition::default()
        }
    } else {
        let open = tokens.after_generics(value);
        headers.body_opening(open).filter(|opening| tokens.at(*opening) == "=>")?;
        headers.with_arguments_at(at, open)?
    };
    if is_default_export && definition.at == at {
        definition.name = USUAL_NAME.into();
    }
    if tokens.behind(at, 1) == "." && tokens.behind(at, 2) == "prototype" {
        definition.owners.push(Owner { name: tokens.behind(at, 4).into(), is_class: true });
    }
    headers.apply_modifiers(&mut definition, at);
    Some(Definition { is_default_export, ..definition })
}

pub(super) fn python(headers: Headers, at: usize) -> Option<Definition> {
    let tokens = headers.tokens;
    if tokens.indent(at).is_none() || !tokens.starts(at + 1, "= lambda") {
        return None;
    }
    let colon = tokens.ahead(at).find(|at| tokens.at(*at) == ":")?;
    Some(Definition {
        name: tokens.at(at).into(),
        arguments: arguments::read(tokens, headers.syntax, at + 3..colon),
        at,
        body: Some(headers.indented_block(colon + 1, at)),
        is_expression: true,
        ..Definition::default()
    })
}
