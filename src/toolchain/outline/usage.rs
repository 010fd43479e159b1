//! What a file does with its functions: the signs that tell a function from a program.

use std::collections::HashSet;

use super::header::Headers;
use super::syntax::Form;
use super::tokens::Kind;
use super::{Definition, Outline};
use crate::inputs::USUAL_NAME;

impl Outline {
    pub(in crate::toolchain) fn reads_stdin(&self) -> bool {
        self.syntax.reads_stdin.iter().any(|phrase| self.mentions(phrase))
    }

    /// Whether a file that another imports reads stdin when it is started by itself.
    pub(in crate::toolchain) fn is_also_a_program(&self) -> bool {
        self.reads_stdin() && (self.has_main() || self.mentions("__name__"))
    }

    /// Whether the file's top level runs, so that a program needs no `main`.
    pub(in crate::toolchain) fn is_script(&self) -> bool {
        self.syntax.is_script
    }

    /// `main` is looked for at any depth, so that an unclosed bracket doesn't hide it.
    pub(in crate::toolchain) fn has_main(&self) -> bool {
        let (tokens, syntax) = (&self.tokens, self.syntax);
        let headers = Headers { tokens, syntax };
        let is_main = |at: usize| match syntax.form {
            Form::TypesFirst => headers.after_type(at, None).is_some_and(|main| {
                let mut before =
                    tokens.back(at).take_while(|at| ![";", "{"].contains(&tokens.at(*at)));
                let needed = syntax.before_main.as_deref();
                main.owners.is_empty()
                    && needed.is_none_or(|word| before.any(|at| tokens.at(at) == word))
            }),
            _ => syntax.function.as_deref() == Some(tokens.behind(at, 1)),
        };
        (0..tokens.len()).filter(|at| tokens.at(*at) == syntax.main).any(is_main)
            || (self.is_script()
                && self.functions().iter().any(|definition| self.is_main(definition)))
    }

    /// Whether statements outside any class take the place of `Main`, as C# allows.
    pub(in crate::toolchain) fn starts_at_top_level(&self) -> bool {
        let tokens = &self.tokens;
        let mut line_starts = tokens.siblings(0).filter(|at| tokens.indent(*at).is_some());
        line_starts.any(|at| self.syntax.statements.iter().any(|start| tokens.starts(at, start)))
            && !self.has_main()
    }

    /// Whether a program can start in this file.
    pub(in crate::toolchain) fn can_start(&self) -> bool {
        self.is_script() || self.has_main() || self.starts_at_top_level()
    }

    pub(super) fn is_main(&self, function: &Definition) -> bool {
        function.name == self.syntax.main && !function.is_constructor
    }

    /// Whether the name occurs at most once in the file.
    pub(in crate::toolchain) fn is_unused(&self, name: &str) -> bool {
        (0..self.tokens.len()).filter(|at| self.tokens.at(*at) == name).nth(1).is_none()
    }

    /// Whether the function has a `return` with a value, or is one expression.
    pub(in crate::toolchain) fn returns_a_value(&self, function: &Definition) -> bool {
        let tokens = &self.tokens;
        let gives = |at: usize| {
            tokens.at(at) == "return"
                && tokens.indent(at + 1).is_none()
                && ![";", "}", ""].contains(&tokens.at(at + 1))
        };
        // Only in a dynamic language does a missing result go unnoticed.
        !self.is_dynamic()
            || function.is_expression
            || function.body.clone().is_none_or(|body| self.own_tokens(body).any(gives))
    }

    /// The tokens of a body, without those of the functions that are nested in it.
    fn own_tokens(&self, body: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        let (tokens, end) = (&self.tokens, body.end);
        let next = move |&at: &usize| {
            let after = match (tokens.at(at), tokens.indent(at)) {
                ("def", Some(indent)) => (at + 1..end).find(|&later| {
                    tokens.depth(later) == 0
                        && tokens.indent(later).is_some_and(|number| number <= indent)
                }),
                ("function", _) => tokens
                    .ahead(at)
                    .find(|&later| tokens.at(later) == "{")
                    .map(|open| tokens.after(open)),
                ("=>", _) if tokens.at(at + 1) == "{" => Some(tokens.after(at + 1)),
                _ => Some(at + 1),
            };
            after.filter(|after| *after < end)
        };
        std::iter::successors(Some(body.start).filter(|start| *start < end), next)
    }

    /// Whether a Python file gets this name by an assignment or an import, so that it may be any function.
    pub(in crate::toolchain) fn binds(&self, name: &str) -> bool {
        let tokens = &self.tokens;
        let is_imported = |from: usize| {
            let line = tokens.ahead(from + 1).take_while(|at| tokens.indent(*at).is_none());
            let mut names = line.skip_while(|at| tokens.at(*at) != "import");
            names.any(|at| (at..tokens.after(at)).any(|at| tokens.at(at) == name))
        };
        let binds = |at: usize| match tokens.at(at) {
            "from" => is_imported(at),
            word => word == name && tokens.at(at + 1) == "=",
        };
        self.syntax.form == Form::Indented
            && tokens.siblings(0).filter(|at| tokens.indent(*at) == Some(0)).any(binds)
    }

    /// The tokens outside all functions and types.
    fn top_level(&self) -> impl Iterator<Item = usize> {
        let functions = self
            .functions()
            .iter()
            .filter_map(|definition| Some(definition.at..definition.body.as_ref()?.end));
        let types = self.items.types.iter().map(|ty| ty.tokens.clone());
        let mut defined: Vec<_> = functions.chain(types).collect();
        defined.sort_by_key(|range| std::cmp::Reverse(range.start));
        let mut end = 0;
        (0..self.tokens.len()).filter(move |at| {
            while let Some(range) = defined.pop_if(|range| range.start <= *at) {
                end = end.max(range.end);
            }
            *at >= end
        })
    }

    /// Whether a script calls this function as a driver loads it.
    pub(in crate::toolchain) fn calls_on_load(&self, name: &str) -> bool {
        let (tokens, mut is_live) = (&self.tokens, true);
        let calls = |at: usize| {
            let starts_statement = match self.syntax.form {
                Form::Indented => tokens.indent(at) == Some(0),
                _ => tokens.indent(at).is_some() || tokens.behind(at, 1) == ";",
            };
            if starts_statement && tokens.depth(at) == 0 && tokens.is(at, Kind::Word) {
                // The line after `if (...)` belongs to it.
                let follows_if = tokens.back(at).nth(1).is_some_and(|at| tokens.at(at) == "if");
                if !follows_if {
                    is_live = !self.syntax.dormant.iter().any(|phrase| tokens.starts(at, phrase));
                }
            }
            is_live && tokens.at(at) == name && tokens.at(at + 1) == "("
        };
        self.is_script() && self.top_level().any(calls)
    }

    /// Whether the file only offers functions, and isn't a program.
    pub(in crate::toolchain) fn is_bare_function(&self) -> bool {
        let is_from_a_site = || {
            self.functions().iter().any(|definition| {
                definition.name == USUAL_NAME || definition.class() == Some("Solution")
            })
        };
        !self.reads_stdin() && self.is_idle() && (is_from_a_site() || !self.has_call_statement())
    }

    /// Whether a top-level line is a call. It might read and print through a module of the user's own.
    fn has_call_statement(&self) -> bool {
        let tokens = &self.tokens;
        let is_call = |at: usize| {
            let mut path = tokens.ahead(at).step_by(2);
            let last_word = path.find(|&word| tokens.at(word + 1) != ".").unwrap_or(at);
            let is_harmless = ["if", "for", "while", "function", "setrecursionlimit"]
                .contains(&tokens.at(last_word));
            tokens.at(last_word + 1) == "(" && !is_harmless
        };
        let starts_line = |&at: &usize| {
            tokens.indent(at).is_some() && tokens.depth(at) == 0 && tokens.is(at, Kind::Word)
        };
        self.is_script() && self.top_level().filter(starts_line).any(is_call)
    }

    /// Whether the file offers a function and does nothing when run: it has no `main`, and its top
    /// level neither prints nor calls that function.
    pub(in crate::toolchain) fn is_idle(&self) -> bool {
        let tokens = &self.tokens;
        let Some(entry) = self.signatures().into_iter().next() else { return false };
        if !self.is_script() {
            return !self.can_start();
        }
        let prints = |at: usize| self.syntax.prints.iter().any(|phrase| tokens.starts(at, phrase));
        let printing: HashSet<&str> = (self.functions().iter())
            .filter(|definition| definition.body.clone().is_some_and(|mut body| body.any(prints)))
            .flat_map(|definition| {
                [definition.name.as_str(), definition.class().unwrap_or(&definition.name)]
            })
            .collect();
        // A call of a silent helper may well fill a table for the function.
        let acts = |at: usize| {
            let (word, is_call) = (tokens.at(at), tokens.at(at + 1) == "(");
            prints(at) || (is_call && (word == entry.name || printing.contains(word)))
        };
        !self.has_main() && !self.top_level().any(acts)
    }
}
