//! Recognises a class, an `impl` or a namespace at a token, and another name for a type.

use std::ops::Range;

use super::arguments;
use super::definition::{Access, Definition};
use super::header::Headers;
use super::syntax::{Form, Syntax, has};
use super::tokens::{Kind, Tokens};

/// Where types come first, anything else after `struct Name` shows that the type is only used.
const AFTER_CLASS_NAME: [&str; 9] =
    ["{", ":", "<", "(", "extends", "implements", "permits", "final", "where"];
const LONGEST_PATH: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum ScopeKind {
    Type,
    /// A block that adds methods to a type, such as Rust's `impl`.
    Extension,
    Namespace,
}

#[derive(Debug)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    /// A class has one name. A namespace may have several, as in `A.B`, or none.
    pub names: Vec<String>,
    pub body: Range<usize>,
    /// The number of brackets around the scope's members.
    pub depth: u32,
    /// The access of members that don't state their own.
    pub access: Access,
    /// The index of the token that names it.
    at: usize,
}

impl Scope {
    pub(super) fn at(headers: Headers, keyword: usize) -> Option<Self> {
        let Headers { tokens, syntax } = headers;
        let word = tokens.at(keyword);
        let kind = match word {
            _ if [".", "::"].contains(&tokens.behind(keyword, 1)) => return None,
            _ if syntax.form == Form::Indented && tokens.indent(keyword).is_none() => return None,
            _ if has(&syntax.classes, word) => ScopeKind::Type,
            _ if has(&syntax.extensions, word) => ScopeKind::Extension,
            _ if has(&syntax.namespaces, word) => ScopeKind::Namespace,
            "extern" if tokens.at(keyword + 2) == "{" => ScopeKind::Namespace,
            _ => return None,
        };
        let is_private = has(&syntax.private_by_default, word);
        let mut scope = Self {
            kind,
            names: Vec::new(),
            body: keyword + 1..keyword + 1,
            depth: tokens.depth(keyword) + u32::from(syntax.form != Form::Indented),
            access: if is_private { Access::Private } else { Access::Unstated },
            at: keyword + 1,
        };
        match kind {
            ScopeKind::Type => scope.read_type(headers, keyword)?,
            ScopeKind::Extension => scope.read_extension(tokens, keyword)?,
            ScopeKind::Namespace => scope.read_namespace(tokens, keyword)?,
        }
        Some(scope)
    }

    fn read_type(&mut self, headers: Headers, keyword: usize) -> Option<()> {
        let Headers { tokens, syntax } = headers;
        let is_keyword = |word: &str| {
            has(&syntax.classes, word)
                || syntax.function.as_deref() == Some(word)
                || ["var", "val", "let"].contains(&word)
        };
        let name = match tokens.word(self.at) {
            None if tokens.behind(keyword, 1) == "companion" => "Companion",
            // As in `const Name = class {`.
            None | Some("extends") if syntax.form == Form::Javascript => {
                (tokens.behind(keyword, 1) == "=").then(|| tokens.behind(keyword, 2))?
            }
            name => name.filter(|name| !is_keyword(name))?,
        };
        self.names.push(name.into());
        if syntax.form == Form::TypesFirst && !AFTER_CLASS_NAME.contains(&tokens.at(self.at + 1)) {
            return None;
        }
        let ends_header = |at: &usize| match (tokens.at(*at), syntax.form) {
            (text, Form::Indented) => text == ":",
            ("{" | ";", _) => true,
            (_, Form::Go) => tokens.indent(*at).is_some(),
            (text, form) => form != Form::TypesFirst && is_keyword(text),
        };
        let end = tokens.ahead(self.at).find(ends_header);
        self.body = match end.map(|end| (end, tokens.at(end))) {
            Some((end, ":")) => headers.indented_block(end + 1, keyword),
            Some((end, "{")) => tokens.inside(end),
            _ => self.at + 1..self.at + 1,
        };
        Some(())
    }

    fn read_extension(&mut self, tokens: &Tokens, keyword: usize) -> Option<()> {
        let start = tokens.after_generics(keyword + 1);
        let end = tokens.ahead(start).find(|at| ["{", ";"].contains(&tokens.at(*at)))?;
        if let Some(word) = tokens.ahead(start).find(|at| *at < end && tokens.at(*at) == "for") {
            // The methods of `impl Trait for Type` are never the solution, so they count as private.
            (self.at, self.access) = (word + 1, Access::Private);
        } else {
            self.at = start;
        }
        while tokens.at(self.at + 1) == "::" {
            self.at += 2;
        }
        self.names.push(tokens.word(self.at)?.into());
        self.body = tokens.inside(end);
        (tokens.at(end) == "{").then_some(())
    }

    fn read_namespace(&mut self, tokens: &Tokens, keyword: usize) -> Option<()> {
        let is_in_path = |at: &usize| {
            !tokens.is(*at, Kind::Symbol) && !tokens.is(*at, Kind::Open)
                || [".", "::"].contains(&tokens.at(*at))
        };
        let end = tokens.ahead(keyword + 1).take(LONGEST_PATH).find(|at| !is_in_path(at))?;
        self.names = (keyword + 1..end).filter_map(|at| Some(tokens.word(at)?.into())).collect();
        match tokens.at(end) {
            "{" => self.body = tokens.inside(end),
            // C#'s `namespace Name;` holds the rest of the file.
            ";" if tokens.at(keyword) == "namespace" && tokens.behind(keyword, 1) != "using" => {
                (self.body, self.depth) = (end + 1..tokens.len(), self.depth - 1);
            }
            _ => return None,
        }
        Some(())
    }

    /// The parameters that follow a class's name in Kotlin, C# and Java's records.
    pub(super) fn primary_constructor(
        &self,
        tokens: &Tokens,
        syntax: &Syntax,
    ) -> Option<Definition> {
        let mut open = tokens.after_generics(self.at + 1);
        open += usize::from(tokens.at(open) == "constructor");
        let has_one = matches!(syntax.form, Form::TypesFirst | Form::Keyword)
            && syntax.receiver.is_none()
            && tokens.at(open) == "(";
        has_one.then(|| Definition {
            name: tokens.at(self.at).into(),
            arguments: arguments::read(tokens, syntax, tokens.inside(open)),
            is_constructor: true,
            access: Access::Public,
            at: self.at,
            body: Some(open..open),
            ..Definition::default()
        })
    }
}

/// Reads `using Name = type;` or `typedef type Name;`, and returns the name and the type.
pub(super) fn alias(headers: Headers, keyword: usize) -> Option<(String, String)> {
    let Headers { tokens, syntax } = headers;
    let is_typedef = tokens.at(keyword) == "typedef";
    let is_equation = has(&syntax.aliases, tokens.at(keyword)) && tokens.at(keyword + 2) == "=";
    if !is_typedef && !is_equation {
        return None;
    }
    let ends =
        |at: &usize| ["{", "(", ";"].contains(&tokens.at(*at)) || tokens.indent(*at).is_some();
    let end = tokens.ahead(keyword + 1).find(ends).filter(|end| end - keyword < 100)?;
    let (name, meaning) =
        if is_typedef { (end - 1, keyword + 1..end - 1) } else { (keyword + 1, keyword + 3..end) };
    let is_whole = !tokens.is(end, Kind::Open) && !meaning.is_empty();
    is_whole.then(|| Some((tokens.word(name)?.into(), tokens.written(meaning))))?
}
