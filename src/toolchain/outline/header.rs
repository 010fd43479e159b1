//! Recognises a function's definition at a token, in each of the forms that languages have.

use std::ops::Range;

use super::arguments;
use super::definition::{Access, Definition, Owner};
use super::syntax::{Form, Syntax, has};
use super::tokens::{Kind, Tokens};

/// Words that stand before `(...) {` or before a call, and name no function or type.
const CONTROL: [&str; 16] = [
    "if", "else", "for", "foreach", "while", "switch", "catch", "with", "using", "lock", "return",
    "new", "await", "function", "operator", "do",
];

/// Reads the headers of functions, which are the parts before their bodies.
#[derive(Clone, Copy)]
pub(super) struct Headers<'a> {
    pub tokens: &'a Tokens,
    pub syntax: &'a Syntax,
}

impl Headers<'_> {
    /// A function that starts with the language's keyword.
    pub(super) fn with_keyword(self, keyword: usize) -> Option<Definition> {
        let Self { tokens, syntax } = self;
        let is_constructor = syntax.form == Form::Keyword
            && syntax.constructor.as_deref() == Some(tokens.at(keyword))
            && tokens.behind(keyword, 1) != ".";
        if syntax.function.as_deref() != Some(tokens.at(keyword)) && !is_constructor {
            return None;
        }
        let mut at = if is_constructor { keyword } else { tokens.after_generics(keyword + 1) };
        let mut receiver = None;
        if syntax.form == Form::Go && tokens.at(at) == "(" && tokens.indent(keyword).is_some() {
            let inside = tokens.inside(at);
            let is_named = inside.len() > 1 && tokens.is(inside.start, Kind::Word);
            receiver = Some(inside.start + usize::from(is_named)..inside.end);
            at = tokens.after(at);
        }
        at += usize::from(tokens.at(at) == "*");
        tokens.word(at)?;
        let mut open = tokens.after_generics(at + 1);
        if syntax.form == Form::Go && tokens.at(open) == "[" {
            open = tokens.after(open);
        }
        let mut definition = self.with_arguments_at(at, open)?;
        self.apply_modifiers(&mut definition, keyword);
        if let Some(receiver) = receiver {
            let class = receiver.clone().find_map(|at| tokens.word(at))?;
            definition.owners.push(Owner { name: class.into(), is_class: true });
            definition.receiver = Some(tokens.written(receiver));
        }
        Some(definition)
    }

    /// The function that is named at `at`, with its result's type and its body after the parameters.
    pub(super) fn with_arguments_at(self, at: usize, open: usize) -> Option<Definition> {
        let Self { tokens, syntax } = self;
        let (start, opening) = (tokens.after(open), self.body_opening(open)?);
        let (body, is_expression) = match tokens.at(opening) {
            ":" => (self.indented_block(opening + 1, at), false),
            "{" => (tokens.inside(opening), false),
            "=>" if tokens.at(opening + 1) == "{" => (tokens.inside(opening + 1), false),
            "=" | "=>" => (self.expression(opening + 1), true),
            _ => return None,
        };
        Some(Definition {
            name: tokens.at(at).into(),
            arguments: arguments::read(tokens, syntax, tokens.inside(open)),
            returns: self.result_type(start..opening),
            at,
            body: Some(body),
            is_expression,
            ..Definition::default()
        })
    }

    /// Returns the token that ends the header whose parameters open at `open`, such as `{` or `=>`.
    pub(super) fn body_opening(self, open: usize) -> Option<usize> {
        let start = (self.tokens.at(open) == "(").then(|| self.tokens.after(open))?;
        self.tokens.ahead(start).find(|at| self.ends_header(start, *at))
    }

    /// Whether this token opens the body, or shows that there is none. `start` follows the parameters.
    fn ends_header(self, start: usize, at: usize) -> bool {
        let Self { tokens, syntax } = self;
        match (tokens.at(at), syntax.form) {
            (":", Form::Indented) | (";" | "=" | "=>", _) => true,
            ("{", Form::Go) => !["struct", "interface"].contains(&tokens.behind(at, 1)),
            ("{", Form::Javascript) => ![":", "|", "&", "<", ","].contains(&tokens.behind(at, 1)),
            // C++ may set members as in `X() : size{0} {`.
            ("{", Form::TypesFirst) => tokens.at(start) != ":" || !tokens.is(at - 1, Kind::Word),
            ("{", _) => true,
            (word, Form::Keyword | Form::Indented) => {
                syntax.function.as_deref() == Some(word) || has(&syntax.classes, word)
            }
            (_, Form::Javascript) => tokens.at(start) != ":",
            _ => false,
        }
    }

    fn result_type(self, trailer: Range<usize>) -> String {
        let Self { tokens, syntax } = self;
        if syntax.form == Form::Go {
            let results = tokens.inside(trailer.start);
            let is_named = tokens.at(trailer.start) == "("
                && tokens.items(results.clone()).len() == 1
                && results.len() > 1
                && tokens.is(results.start, Kind::Word);
            return tokens.written(if is_named { results.start + 1..results.end } else { trailer });
        }
        let in_trailer = || tokens.ahead(trailer.start).take_while(|at| *at < trailer.end);
        let is_arrow = |at: &usize| {
            tokens.at(*at) == "->" || (tokens.at(*at) == ":" && syntax.form != Form::TypesFirst)
        };
        let end = in_trailer().find(|at| tokens.at(*at) == "where").unwrap_or(trailer.end);
        in_trailer().find(is_arrow).map_or(String::new(), |arrow| tokens.written(arrow + 1..end))
    }

    /// Returns the tokens from `start` on that are indented further than the line of the token `header`.
    pub(super) fn indented_block(self, start: usize, header: usize) -> Range<usize> {
        let tokens = self.tokens;
        let own = tokens.back(header + 1).find_map(|at| tokens.indent(at)).unwrap_or(0);
        let is_outside = |at: &usize| tokens.indent(*at).is_some_and(|indent| indent <= own);
        start..tokens.siblings(start).find(is_outside).unwrap_or(tokens.len().max(start))
    }

    /// Returns the tokens of the expression at `start`. It ends at a `;`, at a `,` in JavaScript,
    /// or where a new line seems to start a statement.
    pub(super) fn expression(self, start: usize) -> Range<usize> {
        let tokens = self.tokens;
        let starts_statement = |at: usize| {
            self.syntax.form != Form::TypesFirst
                && at > start
                && tokens.indent(at).is_some()
                && (tokens.is(at, Kind::Word) || tokens.at(at) == "@")
                && tokens.at(at) != "else"
                && !tokens.is(at - 1, Kind::Symbol)
        };
        let ends = |at: &usize| match tokens.at(*at) {
            "," => self.syntax.form == Form::Javascript,
            text => text == ";" || starts_statement(*at),
        };
        let last = tokens.siblings(start).take_while(|at| !ends(at)).last();
        start..last.map_or(start, |last| tokens.after(last))
    }

    /// Notes what the modifiers before the token `start` say, such as `private` and `static`.
    pub(super) fn apply_modifiers(self, definition: &mut Definition, start: usize) {
        let Self { tokens, syntax } = self;
        let is_modifier =
            |at: &usize| has(&syntax.modifiers, tokens.at(*at)) || tokens.behind(*at, 1) == "pub";
        for word in tokens.back(start).take_while(is_modifier).map(|at| tokens.at(at)) {
            definition.access = Access::of(word).unwrap_or(definition.access);
            definition.is_static |= word == "static" || word == "class";
        }
    }

    /// Reads a function whose name follows its result's type. Inside a class, it needs no body.
    pub(super) fn after_type(self, at: usize, class: Option<&str>) -> Option<Definition> {
        let tokens = self.tokens;
        let open = tokens.after_generics(at + 1);
        if tokens.at(open) != "(" || CONTROL.contains(&tokens.at(at)) {
            return None;
        }
        let (mut owners, mut name_start) = (Vec::new(), at);
        while tokens.behind(name_start, 1) == "::" && name_start >= 2 {
            name_start -= 2;
            owners.push(Owner { name: tokens.word(name_start)?.into(), is_class: false });
        }
        owners.reverse();
        let is_boundary = |at: &usize| [";", "{", ":"].contains(&tokens.at(*at));
        let start = tokens.back(name_start).take_while(|at| !is_boundary(at)).last();
        let (modifiers, returns) = self.leading_type(start.unwrap_or(name_start)..name_start)?;
        let owner = owners.last().map(|owner| owner.name.as_str()).or(class);
        let is_constructor = returns.is_empty() && owner == Some(tokens.at(at));
        if returns.is_empty() && !is_constructor && tokens.at(at) != self.syntax.main {
            return None;
        }
        let declared = || Definition {
            name: tokens.at(at).into(),
            arguments: arguments::read(tokens, self.syntax, tokens.inside(open)),
            at,
            ..Definition::default()
        };
        // `= default` and `= 0` are no bodies, but C# has `=> value`.
        let end = tokens
            .ahead(tokens.after(open))
            .find(|at| ["{", ";", "=", "=>"].contains(&tokens.at(*at)));
        let mut definition = match tokens.at(end?) {
            ";" | "=" => class.map(|_| declared())?,
            _ => self.with_arguments_at(at, open)?,
        };
        if definition.returns.is_empty() {
            definition.returns = tokens.written(returns);
        }
        definition.access = modifiers.iter().find_map(|word| Access::of(word)).unwrap_or_default();
        definition.is_static = modifiers.contains(&"static");
        Some(Definition { owners, is_constructor, ..definition })
    }

    /// Splits what stands before a function's name into modifiers and a type. Returns `None` if
    /// those tokens can't be the start of a definition.
    fn leading_type(&self, header: Range<usize>) -> Option<(Vec<&str>, Range<usize>)> {
        let Self { tokens, syntax } = *self;
        let (mut at, mut modifiers) = (header.start, Vec::new());
        while at < header.end {
            let next = match tokens.at(at) {
                "@" => arguments::after_annotations(tokens, at),
                "<" => tokens.after_generics(at),
                "[" | "template" => tokens.after(at),
                "__attribute__" => tokens.after(at + 1),
                word if has(&syntax.modifiers, word) || tokens.is(at, Kind::Literal) => {
                    modifiers.push(word);
                    at + 1
                }
                _ => at,
            };
            if next == at {
                break;
            }
            at = next;
        }
        let is_no_type = |at: usize| {
            let text = tokens.at(at);
            ["=", "~", "=>"].contains(&text) || CONTROL.contains(&text)
        };
        let mut in_header = tokens.ahead(at).take_while(|at| *at < header.end);
        let is_member = [".", ","].contains(&tokens.behind(header.end, 1));
        (!is_member && !in_header.any(is_no_type))
            .then_some((modifiers, at.min(header.end)..header.end))
    }

    /// JavaScript's `name(...) {`, in a class or an object.
    pub(super) fn method(self, at: usize) -> Option<Definition> {
        let tokens = self.tokens;
        let is_keyword = ["if", "for", "while", "switch", "catch", "with", "function", "async"];
        if is_keyword.contains(&tokens.at(at)) || tokens.behind(at, 1) == "." {
            return None;
        }
        let open = tokens.after_generics(at + 1);
        let opening = self.body_opening(open)?;
        if tokens.at(opening) != "{" && !tokens.starts(opening, "=> {") {
            return None;
        }
        let mut definition = self.with_arguments_at(at, open)?;
        self.apply_modifiers(&mut definition, at);
        Some(definition)
    }
}
