//! The small mistakes that could be made in a source: another operator or constant, or a statement left out.
//! `commands/mutants` builds a program with each, to see whether a suite notices.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Outline;
use super::syntax::{Form, has};
use super::tokens::Kind;

/// Each binary operator, with those that may stand in its place. Longer ones come first, since the
/// lexer leaves most of them in pieces. Those without any only keep their pieces from being changed.
const OPERATORS: [(&str, &[&str]); 39] = [
    ("===", &["!=="]),
    ("!==", &["==="]),
    ("..=", &[".."]),
    ("..<", &["..."]),
    ("...", &["..<"]),
    ("<<=", &[">>="]),
    (">>=", &["<<="]),
    ("//=", &["*="]),
    (">>>", &["<<"]),
    ("->", &[]),
    ("=>", &[]),
    ("..", &["..="]),
    ("<=", &["<", ">="]),
    (">=", &[">", "<="]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("<<", &[">>"]),
    (">>", &["<<"]),
    ("+=", &["-=", "="]),
    ("-=", &["+="]),
    ("*=", &["+="]),
    ("/=", &["*="]),
    ("%=", &["+="]),
    ("|=", &["&=", "="]),
    ("&=", &["|="]),
    ("^=", &["|="]),
    ("**", &["*"]),
    ("//", &["*"]),
    ("<", &["<=", ">"]),
    (">", &[">=", "<"]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("%", &["*"]),
    ("&", &["|"]),
    ("|", &["&"]),
];

/// Tokens that may be mistaken for each other wherever they stand.
const OPPOSITES: [[&str; 2]; 9] = [
    ["++", "--"],
    ["and", "or"],
    ["True", "False"],
    ["true", "false"],
    ["min", "max"],
    ["Min", "Max"],
    ["any", "all"],
    ["break", "continue"],
    ["floor", "ceil"],
];

/// No value ends in one of these words, and no statement that starts with one is left out.
const KEYWORDS: &str = "return yield if elif else while for in and or not is case switch match when guard lambda \
    import from use using package def class try except with assert global nonlocal pass throw raise const mut";

/// The most tokens in the arguments of a generic type, such as `vector<pair<int, long long>>`.
const MOST_TYPE_TOKENS: usize = 30;
/// A stream's name is looked for among so many tokens before a shift.
const LONGEST_STREAM: usize = 200;

/// A part of the text, and what takes its place.
type Replacement = (Range<usize>, String);

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split_whitespace().any(|text| text == word)
}

impl Outline {
    /// Lists the possible mistakes in the order of the text. Types and unused functions are left alone.
    pub(in crate::toolchain) fn mutations(&self) -> Vec<Replacement> {
        let tokens = &self.tokens;
        let (unused, mut names) = (self.unused_definitions(), HashSet::new());
        let (mut all, mut at) = (Vec::new(), 0);
        while at < tokens.len() {
            let end = unused.get(&at).copied().or_else(|| self.end_of_type_arguments(at));
            if let Some(end) = end.or_else(|| self.end_of_inert_code(at)) {
                names.extend((at..end).map(|at| tokens.at(at)));
                at = end;
                continue;
            }
            let is_known_name = !names.insert(tokens.at(at));
            all.extend(self.without_statement(at, is_known_name));
            let (bytes, others) = self.replacements(at);
            at += (at..tokens.len())
                .take_while(|at| tokens.list[*at].bytes.start < bytes.end)
                .count()
                .max(1);
            all.extend(others.into_iter().map(|other| (bytes.clone(), other)));
        }
        all
    }

    /// The bytes of the operator or the token that starts here, and what may replace them.
    fn replacements(&self, at: usize) -> (Range<usize>, Vec<String>) {
        let tokens = &self.tokens;
        let (token, bytes) = (tokens.at(at), tokens.list[at].bytes.clone());
        if let Some(pair) = OPPOSITES.iter().find(|pair| pair.contains(&token)) {
            return (bytes, vec![pair[usize::from(pair[0] == token)].into()]);
        }
        if let Ok(number) = token.parse::<u32>().map(i64::from) {
            let is_in_name_or_fraction = tokens.behind(at, 1) == "." && tokens.behind(at, 2) != "."
                || tokens.at(at + 1) == "." && tokens.at(at + 2) != ".";
            let others = [number + 1, number - 1]
                .into_iter()
                .filter(|number| *number >= 0 && !is_in_name_or_fraction);
            return (bytes, others.map(|other| other.to_string()).collect());
        }
        let rest = &tokens.text[bytes.start..];
        let operator = OPERATORS
            .iter()
            .find(|(text, _)| tokens.is(at, Kind::Symbol) && rest.starts_with(text));
        let bytes =
            operator.map_or(bytes.clone(), |(text, _)| bytes.start..bytes.start + text.len());
        let others: &[&str] = match (operator, self.follows_a_value(at)) {
            (Some((text, _)), true) if self.is_no_arithmetic(at, text) => &[],
            (Some((_, others)), true) => others,
            (_, false) if ["-", "!", "not", "abs"].contains(&&tokens.text[bytes.clone()]) => &[""],
            _ => &[],
        };
        (bytes, others.iter().map(|other| other.to_string()).collect())
    }

    fn follows_a_value(&self, at: usize) -> bool {
        let Some(last) = at.checked_sub(1) else { return false };
        let tokens = &self.tokens;
        let starts_statement =
            tokens.indent(at).is_some() && (tokens.depth(at) == 0 || tokens.at(last) == "}");
        let is_value = tokens.word(last).map_or_else(
            || tokens.is(last, Kind::Literal) || tokens.is(last, Kind::Close),
            |word| !is_keyword(word),
        );
        is_value && !starts_statement
    }

    /// Whether the operator belongs to a pointer's type or to a stream.
    fn is_no_arithmetic(&self, at: usize, operator: &str) -> bool {
        let last = self.tokens.behind(at, 1);
        let is_type = || {
            let known = self.syntax.types.values().flat_map(|value| value.split([',', ' ']));
            known.chain(["auto", "void"]).any(|text| text == last)
                || last.starts_with(char::is_uppercase) && last.contains(char::is_lowercase)
        };
        let has_stream = || {
            let before = (0..at).rev().take(LONGEST_STREAM);
            let mut in_line = before.take_while(|at| self.tokens.indent(at + 1).is_none());
            in_line.any(|at| ["cin", "cout", "cerr"].contains(&self.tokens.at(at)))
        };
        match operator {
            "*" | "**" | "&" | "&&" => self.syntax.directives && is_type(),
            "<<" | ">>" => has_stream(),
            _ => false,
        }
    }

    /// If the arguments of a generic type open here, the token after them.
    fn end_of_type_arguments(&self, at: usize) -> Option<usize> {
        let tokens = &self.tokens;
        if tokens.at(at) != "<" || self.syntax.form == Form::Indented {
            return None;
        }
        let mut open = 0;
        for next in tokens.siblings(at).take(MOST_TYPE_TOKENS) {
            match tokens.at(next) {
                "<" => open += 1,
                ">" if open == 1 => return Some(next + 1),
                ">" => open -= 1,
                "," | "::" | "*" | "." | "?" | "[" | "(" => {}
                _ if tokens.is(next, Kind::Symbol) => break,
                _ => {}
            }
        }
        None
    }

    /// The top-level functions and classes of a Python program that nothing it runs names, as in a
    /// contestant's template. Each one's first token maps to the token after it.
    fn unused_definitions(&self) -> HashMap<usize, usize> {
        let tokens = &self.tokens;
        if self.syntax.form != Form::Indented || !self.reads_stdin() {
            return HashMap::new();
        }
        let starts =
            (0..tokens.len()).filter(|at| tokens.indent(*at) == Some(0) && tokens.depth(*at) == 0);
        let starts = Vec::from_iter(starts.chain([tokens.len()]));
        let (mut unused, mut running) = (HashMap::<&str, Vec<Range<usize>>>::new(), Vec::new());
        for &[start, end] in starts.windows(2).filter_map(<[usize]>::first_chunk) {
            match tokens.at(start) {
                "def" | "class" => unused.entry(tokens.at(start + 1)).or_default().push(start..end),
                _ => running.push(start..end),
            }
        }
        while let Some(code) = running.pop() {
            running.extend(code.filter_map(|at| unused.remove(tokens.at(at))).flatten());
        }
        unused.into_values().flatten().map(|code| (code.start, code.end)).collect()
    }

    /// If an import or the header of a Python function starts here, the token after it.
    fn end_of_inert_code(&self, at: usize) -> Option<usize> {
        let tokens = &self.tokens;
        let next_line = || tokens.siblings(at).skip(1).find(|at| tokens.indent(*at).is_some());
        match tokens.indent(at).map(|_| tokens.at(at))? {
            "def" if self.syntax.form == Form::Indented => {
                tokens.siblings(at).find(|at| tokens.at(*at) == ":")
            }
            "import" | "from" | "use" | "package" if tokens.depth(at) == 0 => {
                next_line().or(Some(tokens.len()))
            }
            _ => None,
        }
    }

    /// Leaves out the call or the assignment that fills the line from here. A name's first assignment stays.
    fn without_statement(&self, at: usize, is_known_name: bool) -> Option<Replacement> {
        let (tokens, is_indented) = (&self.tokens, self.syntax.form == Form::Indented);
        let first = tokens.indent(at).and(tokens.word(at)).filter(|word| !is_keyword(word))?;
        let follows_statement = match tokens.behind(at, 1) {
            _ if is_indented => tokens.depth(at) == 0,
            ";" | "{" | "}" | ")" | "else" | "++" | "--" => true,
            _ => self.follows_a_value(at),
        };
        let rest = tokens.siblings(at).skip(1).take_while(|at| tokens.indent(*at).is_none());
        let last = rest.last().map_or(at, |at| tokens.after(at) - 1);
        let is_action = match tokens.at(at + 1) {
            _ if ["break", "continue", "del"].contains(&first) => true,
            "=" | "," | "(" if !has(&self.syntax.modifiers, first) => {
                is_known_name || tokens.at(at + 1) == "("
            }
            "." | "[" | "->" | "++" | "--" => true,
            "+" | "-" | "*" | "/" | "%" | "|" | "&" | "^" => {
                ["=", "/"].contains(&tokens.at(at + 2))
            }
            _ => false,
        };
        let is_whole = [";", "++", "--", ")", "]"].contains(&tokens.at(last))
            || tokens.word(last).is_some()
            || tokens.is(last, Kind::Literal)
            || is_indented && tokens.at(last) == "}";
        let bytes = tokens.list[at].bytes.start..tokens.list[last].bytes.end;
        let filler = if is_indented {
            "pass"
        } else if tokens.at(last) == ";" {
            ";"
        } else {
            ""
        };
        let is_one_line = !tokens.text[bytes.clone()].contains('\n');
        (follows_statement && is_action && is_whole && is_one_line).then(|| (bytes, filler.into()))
    }
}
