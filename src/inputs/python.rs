//! Cases as a teacher of Python writes them: a call such as `search(42, (1, 5))`, and a literal as its answer.

use crate::base::text::regex;

const STRING: &str = r#"'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*""#;

/// The function that the text calls at its end, after any lines that prepare the arguments.
pub(crate) fn called_name(text: &str) -> Option<&str> {
    let calls = regex(r"(?m)^([A-Za-z_]\w*)\(");
    let last = text.trim_end().ends_with(')').then(|| calls.captures_iter(text).last())??;
    Some(last.get(1)?.as_str())
}

/// The arguments of a call, or the text itself, with lists in place of tuples.
pub(crate) fn as_arguments(text: &str) -> String {
    let call = regex(r"(?s)\A\s*[A-Za-z_]\w*\((.*)\)\s*\z").captures(text);
    let inside = call.and_then(|found| found.get(1)).map_or(text, |found| found.as_str());
    let as_list = |found: &regex_lite::Captures| match &found[0] {
        "(" => "[".into(),
        ")" => "]".into(),
        string => string.to_string(),
    };
    regex(&format!("{STRING}|[()]")).replace_all(inside, as_list).into()
}

/// A literal's tokens with a space between them. Equal values get the same text, whatever their quotes, their
/// spacing and the order in their sets and dictionaries.
pub(crate) fn canonical(literal: &str) -> String {
    // For each open bracket, its items so far.
    let mut open: Vec<Vec<String>> = vec![vec![String::new()]];
    for token in regex(&format!(r"{STRING}|[\[\](){{}},:]|[^\s\[\](){{}},:]+")).find_iter(literal) {
        let (token, is_inside) = (token.as_str(), open.len() > 1);
        let text = match token {
            "[" | "(" | "{" => {
                open.push(vec![String::new()]);
                continue;
            }
            "," if is_inside => {
                open.iter_mut().next_back().into_iter().for_each(|words| words.push(String::new()));
                continue;
            }
            "]" | ")" | "}" if is_inside => {
                let mut items = open.pop().unwrap_or_default();
                items.retain(|item| !item.is_empty());
                if token == "}" {
                    items.sort();
                }
                format!("< {}{token}", items.join(", "))
            }
            "true" | "false" => token[..1].to_uppercase() + &token[1..],
            _ if token.len() > 1
                && token.starts_with(['"', '\''])
                && token.ends_with(&token[..1]) =>
            {
                let inside = token[1..token.len() - 1].replace("\\'", "'").replace("\\\"", "\"");
                format!("'{}'", inside.replace(' ', "\\x20"))
            }
            _ => token.strip_suffix(".0").unwrap_or(token).into(),
        };
        if let Some(item) = open.iter_mut().flatten().next_back() {
            *item += &format!("{text} ");
        }
    }
    Vec::from_iter(open.iter().map(|items| items.join(", "))).join("< ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_equal_values_get_the_same_text() {
        for (one, other) in [
            ("[('M', 30)]", "[ (\"M\",30.0), ]"),
            ("{1: 'a', 2: {3, 4}}", "{2:{4,3},1:'a'}"),
            ("True", "true\n"),
        ] {
            assert_eq!(canonical(one), canonical(other));
        }
        for (one, other) in [
            ("[1, 2]", "(1, 2)"),
            ("[1, 2]", "[2, 1]"),
            ("'1'", "1"),
            ("'a b'", "'a  b'"),
            ("[[1], 2]", "[[1, 2]]"),
            ("True", "1"),
        ] {
            assert_ne!(canonical(one), canonical(other));
        }
    }
}
