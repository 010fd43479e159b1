//! Finds what a source file defines and mentions, without fully parsing its language. The rest of
//! `toolchain` gets an [`Outline`] through `Source::outline`.
//!
//! `lexer` makes `tokens` by the language's row of `syntax`. `reader` collects the definitions that
//! `header`, `assigned` and `scope` recognise. `offer` turns them into typed signatures, `usage` and
//! `jvm` answer questions about the whole file, and `mutations` lists the changes that make mutants.

mod annotation;
mod arguments;
mod assigned;
mod c_style;
mod definition;
mod doc_types;
mod header;
mod jvm;
mod lexer;
mod mutations;
mod offer;
mod reader;
mod scope;
mod syntax;
mod tokens;
mod usage;

pub(super) use definition::{Definition, Owner, Sizes};
use header::Headers;
use reader::Items;
use syntax::{Form, Syntax};
use tokens::{Kind, Tokens};

use crate::inputs::Annotation;

/// A source file's tokens, with the functions and types that it defines.
pub(super) struct Outline {
    /// The text, with its comments and the contents of its strings turned to blanks.
    pub code: String,
    syntax: &'static Syntax,
    tokens: Tokens,
    items: Items,
}

impl Outline {
    /// `language` is a name in the table of languages.
    pub(super) fn new(text: &str, language: &str) -> Self {
        let syntax = Syntax::of(language);
        let (tokens, code) = lexer::lex(text, syntax);
        let mut items = reader::read(Headers { tokens: &tokens, syntax });
        for line in &tokens.directives {
            let mut words = code[line.start + 1..line.end].split_whitespace();
            if let (Some("define"), Some(name)) = (words.next(), words.next()) {
                items.aliases.insert(name.into(), words.collect::<Vec<_>>().join(" "));
            }
        }
        let outline = Self { code, syntax, tokens, items };
        if syntax.has_c_conventions { outline.with_c_conventions() } else { outline }
    }

    /// The functions in the order of the text, without those that are nested in other functions.
    pub(super) fn functions(&self) -> &[Definition] {
        &self.items.functions
    }

    /// The types that it defines, each with whether it is at the top level.
    pub(super) fn types(&self) -> Vec<(&str, bool)> {
        self.items.types.iter().map(|ty| (ty.name.as_str(), ty.is_top_level)).collect()
    }

    /// Whether the file defines this type at its top level. Rust's `impl Name` alone doesn't count.
    pub(super) fn defines_type(&self, name: &str) -> bool {
        // In JavaScript, a function may be the whole class.
        let constructs = |definition: &Definition| {
            definition.is_constructor && definition.name == name && definition.owners.len() == 1
        };
        self.items.types.iter().any(|ty| ty.is_top_level && ty.name == name)
            || self.functions().iter().any(constructs)
    }

    /// Whether the phrase occurs outside comments and strings. Its tokens have spaces between them,
    /// as in `sort .`.
    pub(super) fn mentions(&self, phrase: &str) -> bool {
        let is_in_directive = |line: &std::ops::Range<usize>| {
            self.code[line.clone()].split(|c| !lexer::is_in_word(c)).any(|word| word == phrase)
        };
        self.code.contains(phrase.split(' ').next().unwrap_or_default())
            && ((0..self.tokens.len()).any(|at| self.tokens.starts(at, phrase))
                || self.tokens.directives.iter().any(is_in_directive))
    }

    /// Whether its code has this name of a file, as a word or in a path. Comments and prose don't count.
    pub(super) fn names_file(&self, stem: &str) -> bool {
        let tokens = (0..self.tokens.len())
            .map(|at| self.tokens.at(at))
            .filter(|text| !text.contains([' ', '\n']));
        let directives = self.tokens.directives.iter().map(|line| &self.code[line.clone()]);
        tokens.chain(directives).any(|token| {
            token.split(['"', '\'', '`', '<', '/']).any(|part| {
                part.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            })
        })
    }

    /// The file's names and keywords, in order.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        (0..self.tokens.len()).filter_map(|at| self.tokens.word(at))
    }

    /// Each whole number, with its place in the text. `10 ** 5`, `1 << 20` and `1e5` count as the numbers that they give.
    pub(super) fn numbers(&self) -> impl Iterator<Item = (usize, i64)> {
        let tokens = &self.tokens;
        let plain = |at: usize| {
            let digits = tokens.at(at).replace(['_', '\''], "");
            let digits = digits.trim_end_matches(['l', 'L', 'u', 'U']);
            let real = || {
                digits.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && *number < 9e18)
            };
            tokens
                .is(at, Kind::Literal)
                .then(|| digits.parse().ok().or(real().map(|number| number as i64)))?
        };
        (0..tokens.len())
            .filter(|at| tokens.at(*at).starts_with(|c: char| c.is_ascii_digit()))
            .filter_map(move |at| {
                let base: i64 = plain(at)?;
                let exponent = |at: usize| u32::try_from(plain(at)?).ok();
                let raised = match (tokens.at(at + 1), tokens.at(at + 2)) {
                    ("*", "*") => exponent(at + 3).and_then(|exponent| base.checked_pow(exponent)),
                    ("<<", _) => exponent(at + 2)
                        .and_then(|exponent| base.checked_mul(2i64.checked_pow(exponent)?)),
                    _ => None,
                };
                Some((tokens.list[at].bytes.start, raised.unwrap_or(base)))
            })
    }

    /// The name in the file's `package` line.
    pub(super) fn package(&self) -> Option<&str> {
        let tokens = &self.tokens;
        let keyword = tokens.ahead(0).find(|at| tokens.at(*at) == "package")?;
        let mut last = tokens.word(keyword + 1).map(|_| keyword + 1)?;
        while tokens.at(last + 1) == "." && last + 2 < tokens.len() {
            last += 2;
        }
        Some(&tokens.text[tokens.list[keyword + 1].bytes.start..tokens.list[last].bytes.end])
    }

    /// Whether a bracket, a string or a comment is left open, which may hide definitions.
    pub(super) fn is_broken(&self) -> bool {
        self.tokens.is_broken
    }

    /// Whether the compiler holds a function to its types, with an `int` of 32 bits.
    pub(super) fn is_statically_typed(&self) -> bool {
        self.syntax.has_checked_types
    }

    /// Whether a class may get methods while the file runs.
    pub(super) fn is_dynamic(&self) -> bool {
        matches!(self.syntax.form, Form::Indented | Form::Javascript)
    }

    /// A written type, with the meaning of each alias in its place.
    pub(super) fn without_aliases(&self, written: &str) -> String {
        annotation::without_aliases(written, &self.items.aliases)
    }

    /// The declared type that a parameter's or a result's written one stands for.
    pub(super) fn annotation(&self, written: &str) -> Annotation {
        annotation::read(written, self.syntax, &self.items.aliases)
    }
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod tests;
