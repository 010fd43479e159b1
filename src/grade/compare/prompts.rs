//! Takes prompts and labels out of an output, and leaves the answer to be compared.
//!
//! Nothing here looks for the expected answer. What is left depends on the output, and on the expected
//! text's form alone, so a program that prints many candidates keeps them all, and fails.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::text::regex;

/// What a program says when it waits for a key before it ends.
const PAUSE: &str = r"(?:press|hit) (?:the |<|\[|')?(?:enter|return|any|a key)|(?:계속하|종료하|끝내|아무 키|엔터|enter).*(?:누르|눌러)";

static PAUSES: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(?i)(?:{PAUSE}).*")));

/// A line that asks for input or greets.
static COURTESY: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)\A\W*(?:please|enter|input|type|give|welcome|thanks?|goodbye|bye)\b|입력|환영|감사합니다",
    )
});

/// What ends a label. A colon between digits is part of a time.
static LABEL_END: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?:\A|\D):+|:+(?:\s|\z)|[=?>：]+|(?:\b(?:is|are|equals)|[은는])(?:\s|\z)")
});

/// A word that is a number, perhaps with a currency, a unit or punctuation. The last group has the unit.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"\A[(\["'$€£₩]*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)(\D*)\z"#)
});

/// Words that are answers, or that turn one into another.
static WEIGHTY: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)\A\W*(?:(?:can)?not|no|\w+n't|minus|negative|nan|inf|infinity|none|null|undefined|impossible|error|true|false|yes)\W*\z|\A[-−–]+\z|!=|않|아니|아닙|없",
    )
});

/// A last word under a label that denies it. Among several answers, such a label may name one of them.
static DENIED: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?im)(?:^|[:?>] *)(?:(?:not|error|cannot|can't)\b[^:\n]*|no|yes): *\S+\s*\z")
});

/// Whether the output ends by asking for a key.
pub(crate) fn ends_in_pause(output: &str) -> bool {
    output.trim_end().lines().next_back().is_some_and(|line| PAUSES.is_match(line))
}

/// Whether the answer is read as a series of numbers, on whatever lines.
pub(crate) fn is_numeric(expected: &str) -> bool {
    let is_number = |word: &str| NUMBER.captures(word).is_some_and(|found| found[1] == *word);
    !expected.trim().is_empty() && expected.split_whitespace().all(is_number)
}

pub(crate) fn without_prompts(input: &str, output: &str, expected: &str) -> String {
    if expected.split_whitespace().count() == 1 && DENIED.is_match(output) {
        return output.into();
    }
    let lines = output.lines().map(|line| PAUSES.replace(line, ""));
    let lines: Vec<_> =
        lines.filter(|line| !line.trim().is_empty() || expected.trim().contains("\n\n")).collect();
    let lines = lines.iter().map(|line| line.trim_end());
    if is_numeric(expected) { numbers(lines, input) } else { texts(lines, input, expected) }
}

/// The parts of a line that end in a label's mark, and then the rest. What only repeats the input, such as
/// `name=bob`, has no label.
fn split_labels<'a>(line: &'a str, input: &str) -> (Vec<&'a str>, &'a str) {
    let (mut labelled, mut start) = (Vec::new(), 0);
    for found in LABEL_END.find_iter(line) {
        // A prompt may have a hint in brackets, as in `Size (default: 5):`.
        let part = &line[start..found.end()];
        if part.matches('(').count() > part.matches(')').count()
            && line[found.end()..].contains("):")
        {
            continue;
        }
        if line[..found.start()].ends_with('!') && found.as_str() == "="
            || input.contains(line[start..].trim())
        {
            break;
        }
        labelled.push(part);
        start = found.end();
    }
    (labelled, &line[start..])
}

fn numbers<'a>(lines: impl Iterator<Item = &'a str>, input: &str) -> String {
    let (mut kept, mut after_request): (Vec<&str>, _) = (Vec::new(), None);
    for line in lines {
        let (labelled, rest) = split_labels(line, input);
        for part in &labelled {
            kept.extend(before_label(part));
        }
        let words = rest.split_whitespace().filter_map(value);
        if COURTESY.is_match(rest) {
            after_request = rest.split_whitespace().next_back().and_then(value).or(after_request);
        } else if rest.contains(char::is_alphanumeric) {
            kept.extend(words);
        }
    }
    // A request may end without a mark or a line break, and then the answer is on its line.
    kept.extend(after_request.filter(|_| kept.is_empty()));
    kept.iter().map(|word| format!("{word}\n")).collect()
}

/// A word's number; or the word itself, if it can't be passed over.
fn value(word: &str) -> Option<&str> {
    let number = NUMBER.captures(word).and_then(|found| found.get(1));
    let is_weighty = word.contains(|c: char| c.is_ascii_digit()) || WEIGHTY.is_match(word);
    number.map(|found| found.as_str()).or(is_weighty.then_some(word))
}

/// The values of an earlier label, as the `1` in `1 Max:`. In `3 + 4 =`, the numbers are the label.
fn before_label(part: &str) -> Vec<&str> {
    let is_bare = |word: &&str| {
        NUMBER.captures(word).is_some_and(|found| {
            !found[2].contains(|c: char| c.is_alphabetic() || "!=:?>".contains(c))
        })
    };
    let mut words = part.split_whitespace().peekable();
    let values: Vec<&str> =
        std::iter::from_fn(|| words.next_if(is_bare)).filter_map(value).collect();
    let is_formula = part.ends_with('=')
        && words.peek().is_some_and(|next| !next.contains(char::is_alphanumeric));
    if is_formula { values[..values.len().saturating_sub(1)].into() } else { values }
}

/// Each line loses as many labels as it has more than the expected line in its place.
fn texts<'a>(lines: impl Iterator<Item = &'a str>, input: &str, expected: &str) -> String {
    let (mut kept, mut wanted) = (String::new(), expected.lines().peekable());
    for line in lines {
        let next = wanted.peek().copied().unwrap_or_default();
        let (labelled, rest) = split_labels(line, input);
        let extra = labelled.len().saturating_sub(split_labels(next, "").0.len());
        let label = &line[..labelled[..extra].iter().map(|part| part.len()).sum()];
        let answer = if extra > 0 { line[label.len()..].trim_start() } else { line };
        let is_request = (COURTESY.is_match(rest) && !COURTESY.is_match(next))
            || (extra > 0 && answer.is_empty());
        if !is_request {
            let is_sentence = extra > 0 && !next.trim_end().ends_with(['.', '!']);
            kept += if is_sentence {
                answer.strip_suffix(['.', '!']).unwrap_or(answer)
            } else {
                answer
            };
            kept.push('\n');
            wanted.next();
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(output: &str, expected: &str) -> bool {
        without_prompts("name=bob", output, expected)
            .split_whitespace()
            .eq(expected.split_whitespace())
    }

    #[test]
    fn right_answers_pass_among_prompts_and_labels() {
        for output in [
            "Enter a: Enter b: 7\n",
            "Enter number 1: Enter number 2: Sum = 7\nPress Enter to exit...",
            "Enter 2 numbers from 1 to 100\nThe sum of 3 and 4 is 7.\n",
            "Enter a number Enter a number 7\n",
            "=== Adder ===\n-----\n> > 3 + 4 = 7\nGoodbye!\n",
            "1번째 수: 2번째 수: 3과 4의 합은 7입니다\n계속하려면 아무 키나 누르십시오 . . .",
            "a? b? Total:7Press any key",
            "7 is the sum\n",
            "Total: $7\n",
            "Adder\nNo. of items: 7\nSuccess\n",
            "Enter n: Error: try again\nEnter n: (3 + 4 = 7)\n",
            "두 수를 입력하세요 (예: 1 2): 7\n",
        ] {
            assert!(
                passes(output, "7\n"),
                "{output:?} left {:?}",
                without_prompts("", output, "7")
            );
        }
        assert!(passes("Passed: 7\nNot passed: 3\n", "7\n3\n"));
        assert!(passes("Min: -1, Max: 2.5\n", "-1 2.5\n"));
        assert!(passes("Enter n:\nSorted: [1, 2, 3]\n", "1\n2\n3\n"));
        assert!(passes("Enter a number\nNumber: 9 is not prime.\n", "not prime\n"));
        assert!(passes("Time? Result: Case 1: 12:30\nPress Enter", "Case 1: 12:30\n"));
        assert!(passes("7 is prime.", "prime\n"));
        assert!(passes("Enter n: ", ""));
    }

    #[test]
    fn wrong_answers_fail_whatever_stands_around_them() {
        for output in [
            "Sum: 17",
            "Sum: -7",
            "Sum: 7.5",
            "Sum: 7/2",
            "Sum: - 7",
            "minus 7",
            "The sum is not 7",
            "5 6 7 8",
            "Sum: 6\nSum: 7",
            "Sum: 8 Expected: 7",
            "Enter 7 numbers: ",
            "Enter 7 numbers\n8",
            "7\nNaN",
            "impossible\n7",
            "Case 7: 3",
            "3 + 7 = 10",
            "",
            "Sum: 7,000",
            "x7",
            "Sum != 7",
            "Key: Not found: 7",
            "Error: cannot divide 7",
            "The factorial of 7 is",
        ] {
            assert!(!passes(output, "7\n"), "{output:?}");
        }
        for output in
            ["9 is not prime", "not prime", "prime\nnot prime", "prime: no", "Is it prime?"]
        {
            assert!(!passes(output, "prime\n"), "{output:?}");
        }
        assert!(!passes("Answer: YES NO", "NO\n") && !passes("YES: NO", "NO\n"));
        assert!(!passes("not: prime", "prime\n"));
        assert!(!passes("Value: name=bob", "bob\n") && passes("Value: bob", "bob\n"));
        assert!(!passes("12:30", "30\n"));
        assert!(!passes("Result: none", ""));
    }
}
