//! Splits an expression into tokens.

use std::ops::Range;

use crate::base::text::brief;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Whole(i128),
    Float(f64),
    Text(String),
    Name(String),
    /// An operator, a bracket or a keyword, in its usual spelling: `≤` is `<=`.
    Symbol(&'static str),
}

/// Each accepted spelling with the usual one. `<=` must come before `<`, since the first match wins.
const SYMBOLS: [(&str, &str); 28] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("&&", "and"),
    ("||", "or"),
    ("**", "^"),
    ("//", "/"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("−", "-"),
    ("=", "=="),
    ("!", "not"),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("^", "^"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
];

const KEYWORDS: [&str; 5] = ["and", "or", "not", "for", "in"];

/// Returns each token with its place in the text. `is_name` says whether an input has a keyword as
/// its name.
pub(super) fn split(
    text: &str,
    is_name: impl Fn(&str) -> bool,
) -> Result<Vec<(Token, Range<usize>)>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_len = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (token, len) = match first {
            '0'..='9' => number(rest)?,
            '\'' | '"' => {
                let len = rest[1..].find(first).ok_or("a string has no closing quote")?;
                (Token::Text(rest[1..=len].into()), len + 2)
            }
            '.' => (Token::Symbol("."), 1),
            _ if word_len > 0 => {
                let word = &rest[..word_len];
                let keyword = KEYWORDS.iter().find(|known| **known == word && !is_name(word));
                (
                    keyword.map_or_else(|| Token::Name(word.into()), |word| Token::Symbol(word)),
                    word_len,
                )
            }
            _ => {
                let known = SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling));
                let (spelling, usual) = known
                    .ok_or_else(|| format!("`{}` has no meaning", brief(first.to_string(), 4)))?;
                (Token::Symbol(usual), spelling.len())
            }
        };
        let start = text.len() - rest.len();
        tokens.push((token, start..start + len));
        rest = rest[len..].trim_start();
    }
    Ok(tokens)
}

/// Reads a number such as `100_000`, `0.5` or `2e5`, and returns its length too. `2e5` counts as whole.
fn number(text: &str) -> Result<(Token, usize), String> {
    let ends = |&(at, c): &(usize, char)| {
        !(c.is_ascii_alphanumeric() || "_.".contains(c) || c == '-' && text[..at].ends_with('e'))
    };
    let len = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    let digits = text[..len].replace('_', "");
    let token = match (digits.parse(), digits.parse::<f64>()) {
        (Ok(whole), _) => Token::Whole(whole),
        (_, Ok(float)) if digits.contains('e') && float.fract() == 0.0 && float < 1e22 => {
            Token::Whole(float as i128)
        }
        (_, Ok(float)) if float.is_finite() => Token::Float(float),
        _ => return Err(format!("`{}` is no number; write a product as 2 * n", &text[..len])),
    };
    Ok((token, len))
}
