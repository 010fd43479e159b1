//! Splits any text into tokens and pairs its brackets, in one pass without recursion.

use super::syntax::{Fence, Form, Quoted, Syntax, has};
use super::tokens::{Kind, Token, Tokens};

const LONG_SYMBOLS: [&str; 10] = ["...", "->", "=>", "::", "==", "!=", "<=", "<<", "++", "--"];
const BEFORE_REGEX: [&str; 8] = ["return", "typeof", "case", "else", "in", "of", "yield", "void"];
/// These bound each look ahead, so that no text takes quadratic time.
const LONGEST_REGEX: usize = 1000;
const LONGEST_FENCE: usize = 16;
const MOST_UNCLOSED: usize = 8;

struct Lexer<'a> {
    text: &'a str,
    syntax: &'a Syntax,
    at: usize,
    tokens: Tokens,
    /// The text with its comments and the contents of its strings turned to blanks.
    code: Vec<u8>,
    /// The brackets that are still open. A bracket that opens code inside a string, as `${` does,
    /// comes with the kind of string that resumes after it.
    open: Vec<(usize, Option<&'a Quoted>)>,
    /// Where the current line starts, or `None` once it has a token.
    line_start: Option<usize>,
    directive_start: Option<usize>,
}

/// The tokens, and the text with its comments and the contents of its strings turned to blanks.
pub(super) fn lex(text: &str, syntax: &Syntax) -> (Tokens, String) {
    let mut lexer = Lexer {
        text,
        syntax,
        at: 0,
        tokens: Tokens { text: text.into(), ..Tokens::default() },
        code: text.into(),
        open: Vec::new(),
        line_start: Some(0),
        directive_start: None,
    };
    while let Some(next) = lexer.rest().chars().next() {
        lexer.step(next);
    }
    lexer.end_line();
    lexer.abandon_brackets(0);
    (lexer.tokens, String::from_utf8_lossy(&lexer.code).into_owned())
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$' || !(c.is_ascii() || c.is_whitespace())
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn step(&mut self, next: char) {
        let (rest, syntax) = (self.rest(), self.syntax);
        let opens = |quoted: &&Quoted| {
            rest.strip_prefix(&quoted.prefix).is_some_and(|rest| rest.starts_with(&quoted.quote))
        };
        if next == '\n' {
            self.end_line();
            self.at += 1;
            self.line_start = Some(self.at);
        } else if next.is_whitespace() {
            self.at += next.len_utf8();
        } else if is_in_word(next) || (next == '#' && self.is_private_name()) {
            self.word();
        } else if rest.starts_with("\\\n") || rest.starts_with("\\\r\n") {
            self.at += if rest.starts_with("\\\n") { 2 } else { 3 };
        } else if syntax.line_comments.iter().any(|start| rest.starts_with(start)) {
            self.comment(rest.find('\n').unwrap_or(rest.len()));
        } else if rest.starts_with("/*") && syntax.form != Form::Indented {
            self.block_comment();
        } else if let Some(length) = self.raw_string(0).or_else(|| self.regex()) {
            self.literal(length);
        } else if let Some(quoted) =
            syntax.strings.iter().find(opens).filter(|_| !self.is_lifetime())
        {
            self.string(quoted, quoted.prefix.len() + quoted.quote.len());
        } else if next == '#' && syntax.directives && self.line_start.is_some() {
            self.directive_start = Some(self.at);
            self.push(Kind::Symbol, 1);
        } else if "([{".contains(next) {
            self.open_bracket(None);
        } else if let Some(kind) = ")]}".find(next) {
            self.close_bracket(&"([{"[kind..=kind]);
        } else {
            let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            self.push(Kind::Symbol, long.map_or(1, |symbol| symbol.len()));
        }
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let indent = self.line_start.take().map(|start| (self.at - start).min(0xffff) as u16);
        if self.directive_start.is_none() {
            let (partner, depth) = (self.tokens.len(), self.open.len() as u32);
            let bytes = self.at..self.at + length;
            self.tokens.list.push(Token { kind, bytes, partner, depth, indent });
        }
        self.at += length;
    }

    fn end_line(&mut self) {
        self.tokens.directives.extend(self.directive_start.take().map(|start| start..self.at));
    }

    fn blank(&mut self, length: usize) {
        let bytes = self.code[self.at..self.at + length].iter_mut();
        bytes.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }

    fn is_private_name(&self) -> bool {
        self.syntax.form == Form::Javascript && self.rest()[1..].starts_with(is_in_word)
    }

    fn is_lifetime(&self) -> bool {
        let mut chars = self.rest().chars();
        self.syntax.lifetimes
            && chars.next() == Some('\'')
            && chars.next().is_some_and(is_in_word)
            && chars.next() != Some('\'')
    }

    fn word(&mut self) {
        let rest = self.rest();
        let is_number = rest.as_bytes()[0].is_ascii_digit();
        // C++ writes 1'000'000.
        let is_separator = |at: usize| {
            rest[at..]
                .strip_prefix('\'')
                .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        };
        let ends = |&(at, c): &(usize, char)| !(is_in_word(c) || (is_number && is_separator(at)));
        let length = rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(at, _)| at);
        match self.raw_string(length) {
            Some(length) => self.literal(length),
            None => self.push(if is_number { Kind::Literal } else { Kind::Word }, length),
        }
    }

    fn comment(&mut self, length: usize) {
        self.blank(length);
        self.tokens.comments.push(self.at..self.at + length);
        self.at += length;
    }

    fn block_comment(&mut self) {
        let (rest, mut open, mut at) = (self.rest().as_bytes(), 1, 2);
        while open > 0 && at < rest.len() {
            let change = match rest[at..] {
                [b'*', b'/', ..] => -1,
                [b'/', b'*', ..] if self.syntax.nested_comments => 1,
                _ => 0,
            };
            open += change;
            at += if change == 0 { 1 } else { 2 };
        }
        self.tokens.is_broken |= open > 0;
        self.comment(at);
    }

    fn literal(&mut self, length: usize) {
        self.blank(length);
        self.code[self.at] = b'"';
        self.code[self.at + length - 1] = b'"';
        self.push(Kind::Literal, length);
    }

    /// If a raw string starts here, with a prefix such as `r` of `prefix` bytes, returns its length.
    fn raw_string(&self, prefix: usize) -> Option<usize> {
        let (raw, (prefix, rest)) =
            (self.syntax.raw_strings.as_ref()?, self.rest().split_at(prefix));
        if !rest.starts_with(['"', '#']) || !has(&raw.prefixes, prefix) {
            return None;
        }
        let mut start = rest.bytes().take(LONGEST_FENCE + 2);
        let (opening, end) = match raw.fence {
            Fence::Hashes => {
                let count = start.position(|byte| byte != b'#')?;
                let is_string = rest[count..].starts_with('"') && count + prefix.len() > 0;
                is_string.then(|| (count + 1, format!("\"{}", &rest[..count])))?
            }
            Fence::Parentheses => {
                let bracket = start.position(|byte| byte == b'(')?;
                (bracket + 1, format!("){}\"", &rest[1..bracket]))
            }
        };
        let length = rest[opening..].find(&end).map_or(rest.len(), |at| opening + at + end.len());
        Some(prefix.len() + length)
    }

    /// A `/` starts a regex where no value stands before it, and if the line holds its end.
    fn regex(&self) -> Option<usize> {
        if self.syntax.form != Form::Javascript || !self.rest().starts_with('/') {
            return None;
        }
        let (tokens, count) = (&self.tokens, self.tokens.len());
        let follows_value = tokens.list.last().is_some_and(|last| match tokens.at(count - 1) {
            ")" => !["if", "while", "for"].contains(&tokens.behind(last.partner, 1)),
            "]" | "++" | "--" => true,
            // TypeScript's `x!` says that x isn't null.
            "!" => self.text[..last.bytes.start].ends_with(|c| is_in_word(c) || ")]".contains(c)),
            word if last.kind == Kind::Word => !BEFORE_REGEX.contains(&word),
            _ => last.kind == Kind::Literal,
        });
        let (mut is_in_class, mut is_escaped) = (false, false);
        for (at, byte) in self.rest().bytes().enumerate().take(LONGEST_REGEX).skip(1) {
            match byte {
                _ if follows_value || byte == b'\n' => break,
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'[' | b']' => is_in_class = byte == b'[',
                b'/' if !is_in_class => return Some(at + 1),
                _ => {}
            }
        }
        None
    }

    /// Reads a string from its byte `at` up to its end, or up to the next code inside it.
    fn string(&mut self, quoted: &'a Quoted, mut at: usize) {
        let (rest, quote) = (self.rest().as_bytes(), quoted.quote.as_bytes());
        let hole = quoted.hole.as_deref().filter(|_| self.directive_start.is_none());
        while at < rest.len() && (quoted.multiline || rest[at] != b'\n') {
            if quoted.prefix.starts_with('@') && rest[at..].starts_with(b"\"\"") {
                at += 2;
            } else if rest[at..].starts_with(quote) {
                return self.literal(at + quote.len());
            } else if let Some(hole) = hole.filter(|hole| rest[at..].starts_with(hole.as_bytes())) {
                self.literal(at + hole.len() - 1);
                return self.open_bracket(Some(quoted));
            } else if rest[at] == b'\\' && !quoted.raw {
                at += if rest[at..].starts_with(b"\\\r\n") { 3 } else { 2 };
            } else {
                at += 1;
            }
        }
        self.tokens.is_broken |= self.directive_start.is_none();
        if at > 0 {
            self.literal(at.min(rest.len()));
        }
    }

    fn open_bracket(&mut self, string: Option<&'a Quoted>) {
        self.push(Kind::Open, 1);
        if self.directive_start.is_none() {
            self.open.push((self.tokens.len() - 1, string));
        }
    }

    fn close_bracket(&mut self, opening: &str) {
        let mut nearest = self.open.iter().enumerate().rev().take(MOST_UNCLOSED);
        let found = nearest.find(|(_, (open, _))| self.tokens.at(*open) == opening);
        let Some((level, &(open, string))) = found.filter(|_| self.directive_start.is_none())
        else {
            self.tokens.is_broken |= self.directive_start.is_none();
            return self.push(Kind::Symbol, 1);
        };
        self.abandon_brackets(level + 1);
        self.open.pop();
        let close = self.tokens.len();
        self.push(Kind::Close, 1);
        (self.tokens.list[open].partner, self.tokens.list[close].partner) = (close, open);
        if let Some(quoted) = string {
            self.string(quoted, 0);
        }
    }

    /// Gives up on the open brackets from this level inwards, which were never closed.
    fn abandon_brackets(&mut self, level: usize) {
        for (open, _) in self.open.drain(level..) {
            self.tokens.list[open].partner = self.tokens.len() - 1;
            self.tokens.is_broken = true;
        }
    }
}
