//! Turns a type as a language writes it, such as `vector<int>`, into a declared type, such as `int[]`.

use std::collections::HashMap;

use super::lexer::is_in_word;
use super::syntax::{Form, Syntax, has};
use super::tokens::LONGEST_TYPE;
use crate::inputs::{Annotation, Base, DEEPEST_LIST, Type};

/// The classes that LeetCode gives every language.
const NODES: [(&str, Base); 2] = [("ListNode", Base::LinkedList), ("TreeNode", Base::BinaryTree)];
/// An alias may name other aliases or even itself, so expansion stops after this many rounds.
const ALIAS_ROUNDS: usize = 4;

/// A declared type is some lists around one base type. So it is enough to count the words that mean
/// a list, and to look up the words that remain.
pub(super) fn read(
    written: &str,
    syntax: &Syntax,
    aliases: &HashMap<String, String>,
) -> Annotation {
    if has(&syntax.nothing, written) {
        return Annotation::Nothing;
    }
    let text = without_aliases(written, aliases);
    // C#'s `int[,]` has two dimensions in one pair of brackets.
    let (mut depth, mut names) = (text.matches("[,").count(), Vec::new());
    let mut before = "";
    for (word, rest) in pieces(&text) {
        let after_path = rest.strip_prefix("::").or(rest.strip_prefix('.'));
        let is_path = after_path.is_some_and(|rest| rest.starts_with(is_in_word));
        let is_lifetime = syntax.lifetimes && before == "'";
        if has(&syntax.lists, word) || (word == "[" && syntax.form != Form::Indented) {
            depth += 1;
        } else if word.starts_with(is_in_word)
            && !(is_path || is_lifetime || has(&syntax.ignored, word))
        {
            names.push(word);
        }
        before = word;
    }
    let name = names.join(" ");
    if name.is_empty() || has(&syntax.unstated, &name) {
        return Annotation::Unstated;
    }
    let node = NODES.iter().find(|(node, _)| *node == name);
    let node = node.map(|&(_, base)| Type { base, depth: 0 });
    let find =
        |name: &str| syntax.types.iter().find(|(_, all)| all.split(", ").any(|part| part == name));
    let spelled = find(&name);
    // A pointer isn't a list, and no driver builds an `int[,,]`.
    let plain = find(&(name.clone() + &"*".repeat(text.matches('*').count())))
        .filter(|_| !text.contains("[,,"));
    match node.or_else(|| plain?.0.parse().ok()) {
        Some(ty) if ty.depth + depth <= DEEPEST_LIST => {
            Annotation::Known(Type { depth: ty.depth + depth, ..ty })
        }
        None if names.len() == 1 && spelled.is_none() => Annotation::Foreign(name),
        _ => Annotation::Foreign(written.into()),
    }
}

/// Splits the text into words and single other characters, and gives each with the text after it.
fn pieces(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let word_end = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(word_end.max(first.len_utf8()));
        Some((piece, text))
    })
}

pub(super) fn without_aliases(written: &str, aliases: &HashMap<String, String>) -> String {
    (0..ALIAS_ROUNDS).fold(written.to_string(), |text, _| expand(&text, aliases))
}

fn expand(text: &str, aliases: &HashMap<String, String>) -> String {
    let meanings = pieces(text).map(|(word, _)| aliases.get(word).map_or(word, String::as_str));
    meanings.flat_map(str::chars).take(LONGEST_TYPE).collect()
}
