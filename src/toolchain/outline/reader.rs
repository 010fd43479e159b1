//! Walks over the tokens once, and collects the types and the functions that can be called from outside.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::definition::{Access, Definition, Owner};
use super::header::Headers;
use super::scope::{self, Scope, ScopeKind};
use super::syntax::{Form, has};
use super::{assigned, doc_types};

/// Each function gets a copy of the names around it. So a namespace or a class is skipped if it nests more
/// deeply than this, or has a longer name.
const DEEPEST: usize = 32;
const LONGEST_NAME: usize = 255;

#[derive(Debug, Default)]
pub(super) struct Items {
    /// In the order of the text. Functions inside functions are left out.
    pub functions: Vec<Definition>,
    pub types: Vec<TypeDefinition>,
    /// Other names for types, with what each stands for.
    pub aliases: HashMap<String, String>,
}

#[derive(Debug)]
pub(super) struct TypeDefinition {
    pub name: String,
    pub is_top_level: bool,
    pub is_public: bool,
    /// The definition's tokens, from the keyword on.
    pub tokens: Range<usize>,
}

struct Reader<'a> {
    headers: Headers<'a>,
    items: Items,
    scopes: Vec<Scope>,
    /// The tokens before this one are in a function's body.
    function_end: usize,
}

pub(super) fn read(headers: Headers) -> Items {
    let mut reader =
        Reader { headers, items: Items::default(), scopes: Vec::new(), function_end: 0 };
    let mut at = 0;
    while at < headers.tokens.len() {
        while reader.scopes.pop_if(|scope| scope.body.end <= at).is_some() {}
        let next = headers.tokens.word(at).and_then(|_| reader.word(at));
        at = next.unwrap_or(0).max(at + 1);
    }
    let mut items = reader.items;
    items.join_declarations();
    items.find_constructors(headers);
    items
}

impl Reader<'_> {
    /// Reads the definition that starts at this word, if any, and returns the token to go on from.
    fn word(&mut self, at: usize) -> Option<usize> {
        let tokens = self.headers.tokens;
        let is_in_function = at < self.function_end;
        if !is_in_function {
            self.items.aliases.extend(scope::alias(self.headers, at));
        }
        if let Some(scope) = Scope::at(self.headers, at) {
            return Some(self.enter(scope, at));
        }
        let is_member = tokens.depth(at) == self.scopes.last().map_or(0, |scope| scope.depth);
        let is_in_object = self.headers.syntax.form == Form::Javascript && tokens.depth(at) == 1;
        if is_in_function || !(is_member || is_in_object) {
            return None;
        }
        if let (Some(access), ":") = (Access::of(tokens.at(at)), tokens.at(at + 1)) {
            self.scopes.last_mut()?.access = access;
        }
        let mut definition = self.function(at)?;
        if !is_member {
            definition.access = Access::Private;
        }
        let body = definition.body.clone();
        self.add(definition);
        self.function_end = body.as_ref()?.end;
        Some(body?.start)
    }

    fn enter(&mut self, scope: Scope, keyword: usize) -> usize {
        let Headers { tokens, syntax } = self.headers;
        let (next, is_local) = (scope.body.start, keyword < self.function_end);
        if scope.kind == ScopeKind::Type {
            let mut before = tokens.back(keyword).map_while(|at| tokens.word(at));
            self.items.types.extend(scope.names.last().map(|name| TypeDefinition {
                name: name.clone(),
                is_top_level: !is_local && self.class().is_none(),
                is_public: before.any(|word| word == "public"),
                tokens: keyword..scope.body.end,
            }));
        }
        if is_local {
            return next;
        }
        if self.scopes.len() == DEEPEST || scope.names.iter().any(|name| name.len() > LONGEST_NAME)
        {
            return scope.body.end;
        }
        let constructor = scope.primary_constructor(tokens, syntax);
        self.scopes.push(scope);
        constructor.into_iter().for_each(|constructor| self.add(constructor));
        next
    }

    fn class(&self) -> Option<&str> {
        let scope = self.scopes.last().filter(|scope| scope.kind != ScopeKind::Namespace)?;
        scope.names.last().map(String::as_str)
    }

    fn function(&self, at: usize) -> Option<Definition> {
        let headers = self.headers;
        match headers.syntax.form {
            Form::TypesFirst => headers.after_type(at, self.class()),
            Form::Keyword | Form::Go => headers.with_keyword(at),
            Form::Indented => headers.with_keyword(at).or_else(|| assigned::python(headers, at)),
            Form::Javascript => headers
                .with_keyword(at)
                .or_else(|| assigned::javascript(headers, at))
                .or_else(|| (headers.tokens.depth(at) > 0).then(|| headers.method(at))?),
        }
    }

    /// Records a function, with what follows from the scopes around it: its owners, access and receiver.
    fn add(&mut self, mut definition: Definition) {
        let Headers { tokens, syntax } = self.headers;
        let around = self.scopes.iter().flat_map(|scope| {
            let is_class = scope.kind != ScopeKind::Namespace;
            scope.names.iter().map(move |name| Owner { name: name.clone(), is_class })
        });
        definition.owners.splice(0..0, around);
        if definition.access == Access::Unstated {
            definition.access = self.scopes.last().map_or(definition.access, |scope| scope.access);
        }
        if definition.class().is_some() {
            let is_hidden = match syntax.form {
                Form::Go => !definition.name.starts_with(char::is_uppercase),
                _ => definition.name.starts_with(['_', '#']),
            };
            definition.is_constructor |= syntax.constructor.as_ref() == Some(&definition.name);
            if is_hidden && !definition.is_constructor {
                definition.access = Access::Private;
            }
        }
        if let Some(receiver) = syntax.receiver.as_ref().filter(|_| definition.class().is_some()) {
            // Python passes the object to the first parameter, whatever its name.
            let has_receiver = match syntax.form {
                Form::Indented => !(tokens.back(definition.at).skip(1).map(|at| tokens.at(at)))
                    .take_while(|word| *word != "def")
                    .any(|word| word == "staticmethod"),
                _ => definition.arguments.first().is_some_and(|first| first.name == *receiver),
            };
            if has_receiver && definition.arguments.first().is_some_and(|first| !first.is_rest) {
                definition.receiver = Some(definition.arguments.remove(0).written);
            }
            definition.is_static = !has_receiver;
        }
        doc_types::apply(tokens, syntax.form, &mut definition);
        self.items.functions.push(definition);
    }
}

impl Items {
    /// C++ may declare a method in its class, and define it outside.
    fn join_declarations(&mut self) {
        let (defined, declared): (Vec<_>, Vec<_>) = std::mem::take(&mut self.functions)
            .into_iter()
            .partition(|definition| definition.body.is_some());
        let key = |definition: &Definition| {
            (
                definition.owners.last().map(|owner| owner.name.clone()),
                definition.name.clone(),
                definition.arguments.len(),
            )
        };
        let declared: HashMap<_, _> =
            declared.iter().map(|definition| (key(definition), definition)).collect();
        self.functions = defined;
        for definition in &mut self.functions {
            let Some(first) = declared.get(&key(definition)) else { continue };
            definition.owners.clone_from(&first.owners);
            (definition.access, definition.is_static) = (first.access, first.is_static);
            for (argument, first) in definition.arguments.iter_mut().zip(&first.arguments) {
                argument.has_default |= first.has_default;
            }
        }
    }

    /// Go's constructor is known by its result, and JavaScript's by its fields or its prototype.
    fn find_constructors(&mut self, headers: Headers) {
        let classes: HashSet<String> = self
            .functions
            .iter()
            .filter_map(|definition| Some(definition.class()?.into()))
            .collect();
        let sets_fields = |definition: &Definition| {
            let mut body = definition.body.clone().unwrap_or_default();
            definition.name.starts_with(char::is_uppercase)
                && body.any(|at| headers.tokens.starts(at, "this ."))
        };
        for definition in
            self.functions.iter_mut().filter(|definition| definition.owners.is_empty())
        {
            let class = match headers.syntax.form {
                Form::Go if has(headers.syntax.constructor.as_slice(), &definition.name) => {
                    definition.returns.trim_start_matches('*')
                }
                Form::Javascript
                    if classes.contains(&definition.name) || sets_fields(definition) =>
                {
                    &definition.name
                }
                _ => continue,
            };
            definition.owners.push(Owner { name: class.into(), is_class: true });
            definition.is_constructor = true;
        }
    }
}
