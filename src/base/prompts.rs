//! Tells a program's prompts and labels from its answer, by what it prints on several cases.
//!
//! A prompt is what it prints unchanged on every case, what it echoes from the input, or a counter that numbers
//! its requests. All that is left must be the answer, so a program that prints several candidates fails.

use std::collections::{HashMap, HashSet};

use super::text::regex;

/// Only this many tokens at the start of an input are checked for being echoed.
const MOST_ECHOES: usize = 2000;

/// The texts of one run.
pub(crate) struct Transcript {
    pub input: String,
    pub output: String,
    pub expected: String,
}

/// What has been learned about one program's prompts. The default knows nothing, which is the
/// result when all cases have the same answer.
#[derive(Debug, Default)]
pub(crate) struct Prompts {
    pub are_known: bool,
    /// The expected answer was somewhere in every output.
    always_hold_answer: bool,
    /// Every output was the same.
    never_vary: bool,
    /// The expected answers, as [`spaced`] gives them.
    expected_answers: HashSet<String>,
    /// The tokens of the expected answers.
    answers: HashSet<String>,
    /// How often each token is printed on every case, beyond the answer.
    constants: HashMap<String, usize>,
    /// The positions of the input tokens that the program echoes.
    echoes: Vec<usize>,
    /// The position from which on it echoes every input token.
    echoes_all_from: Option<usize>,
    /// Each counter, identified by the token that stands before (-1) or after (1) its numbers.
    counters: Vec<(isize, String)>,
}

/// One way to take the prompts out of an output.
pub(crate) struct Stripped {
    /// The tokens that are left, with a space between them.
    pub answer: String,
    /// The reason to suspect that more than prompts was taken out.
    pub doubt: Option<String>,
    /// What was taken out can't be a prompt: it looks like more of the answer beside it, or it
    /// holds neither a label nor an echo.
    pub is_no_prompt: bool,
    pub is_in_one_piece: bool,
}

/// A number, a word or one other character.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    line: usize,
    is_number: bool,
}

type Counts<'a> = HashMap<&'a str, usize>;

fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut all, number) = (Vec::new(), regex(r"\A[-−]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"));
    for (line, whole) in text.lines().enumerate() {
        for word in whole.split_whitespace() {
            let mut at = 0;
            while let Some(first) = word[at..].chars().next() {
                let (before, rest) = word.split_at(at);
                let is_joined = before.ends_with(|c: char| {
                    c.is_ascii_digit() || c == first || first == '.' && c.is_alphabetic()
                });
                let may_be_number = first.is_ascii_digit() || "-−.".contains(first) && !is_joined;
                let number =
                    may_be_number.then(|| number.find(rest)).flatten().map(|found| found.end());
                let letters = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
                let len = number.unwrap_or(letters.max(first.len_utf8()));
                all.push(Token { text: &rest[..len], line, is_number: number.is_some() });
                at += len;
            }
        }
    }
    all
}

fn counts<'a>(texts: impl Iterator<Item = &'a str>) -> Counts<'a> {
    let mut counts = Counts::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts
}

fn counted<'a>(tokens: &[Token<'a>]) -> Counts<'a> {
    counts(tokens.iter().map(|token| token.text))
}

fn count(counts: &Counts, text: &str) -> usize {
    counts.get(text).copied().unwrap_or(0)
}

fn holds_in_order(tokens: &[Token], wanted: &[Token]) -> bool {
    let mut tokens = tokens.iter();
    wanted.iter().all(|wanted| tokens.any(|token| token.text == wanted.text))
}

/// Splits the tokens into the numbers of this counter, and all the rest.
fn split_counter<'a>(
    tokens: &[Token<'a>],
    (side, beside): &(isize, String),
) -> [Vec<Token<'a>>; 2] {
    let mut parts: [Vec<Token>; 2] = Default::default();
    for (at, token) in tokens.iter().enumerate() {
        let neighbour = at.checked_add_signed(*side).and_then(|at| tokens.get(at));
        let is_counted = token.is_number && neighbour.is_some_and(|token| token.text == beside);
        parts[usize::from(!is_counted)].push(*token);
    }
    parts
}

/// Names a number that was taken out, though it follows the same word as one that was kept.
fn shares_a_label(marked: &[(Token, bool)]) -> Option<String> {
    let (mut label, mut labelled) = (None, Vec::new());
    for (token, is_kept) in marked {
        if token.is_number {
            labelled.extend(label.take().map(|label| (label, token.text, *is_kept)));
        } else if token.text.starts_with(char::is_alphabetic) {
            label = Some(token.text);
        }
    }
    let of_answer =
        HashSet::<&str>::from_iter(labelled.iter().filter(|entry| entry.2).map(|entry| entry.0));
    let (_, number, _) =
        labelled.iter().find(|(label, _, is_kept)| !is_kept && of_answer.contains(label))?;
    Some(format!("`{number}` has the label of the answer"))
}

/// The text with a space between its tokens, as [`Stripped::answer`] has it.
pub(crate) fn spaced(text: &str) -> String {
    Vec::from_iter(tokens(text).iter().map(|token| token.text)).join(" ")
}

impl Transcript {
    /// Whether the output contains the expected answer, and also some word or sign that the answer
    /// doesn't have.
    pub(crate) fn may_have_prompts(&self) -> bool {
        let (output, expected) = (tokens(&self.output), tokens(&self.expected));
        let wanted = counted(&expected);
        holds_in_order(&output, &expected)
            && output.iter().any(|token| !token.is_number && !wanted.contains_key(token.text))
    }
}

impl Prompts {
    pub(crate) fn none() -> Self {
        Self { are_known: true, ..Self::default() }
    }

    pub(crate) fn learn(runs: &[Transcript]) -> Self {
        if runs.iter().all(|run| spaced(&run.expected) == spaced(&runs[0].expected)) {
            return Self::default();
        }
        let all = |part: fn(&Transcript) -> &String| {
            Vec::from_iter(runs.iter().map(|run| tokens(part(run))))
        };
        let (mut outputs, answers) = (all(|run| &run.output), all(|run| &run.expected));
        let mut prompts = Self::none();
        prompts.answers.extend(answers.iter().flatten().map(|token| token.text.into()));
        prompts.always_hold_answer = runs.iter().all(Transcript::may_have_prompts);
        prompts.expected_answers.extend(runs.iter().map(|run| spaced(&run.expected)));
        prompts.never_vary = runs.iter().all(|run| run.output == runs[0].output);
        prompts.learn_counters(&mut outputs, &answers);

        let [mut printed, wanted] = [&outputs, &answers]
            .map(|all| Vec::from_iter(all.iter().map(|tokens| counted(tokens))));
        let least =
            |all: &[Counts], text| all.iter().map(|map| count(map, text)).min().unwrap_or(0);
        for text in Vec::from_iter(printed[0].keys().copied()) {
            let spare = least(&printed, text).saturating_sub(least(&wanted, text));
            printed
                .iter_mut()
                .flat_map(|map| map.get_mut(text))
                .for_each(|number| *number -= spare);
            prompts.constants.extend((spare > 0).then(|| (text.into(), spare)));
        }
        prompts.learn_echoes(&all(|run| &run.input), &mut printed, &wanted);
        let is_lone_echo = prompts.echoes.len() == 1;
        // If what remains is the same in every run, it is all constant text, even the tokens that
        // every answer has too.
        printed.iter_mut().for_each(|map| map.retain(|_, count| *count > 0));
        if printed.iter().all(|map| *map == printed[0]) {
            for (text, count) in &printed[0] {
                *prompts.constants.entry(text.to_string()).or_default() += count;
            }
            // A single echo is then the only thing that varies, so it must be meant as the answer.
            prompts.echoes.pop_if(|_| is_lone_echo);
        }
        prompts
    }

    /// Finds the counters, and removes their numbers from the outputs.
    fn learn_counters(&mut self, outputs: &mut [Vec<Token>], answers: &[Vec<Token>]) {
        let longest = outputs.iter().max_by_key(|output| output.len()).cloned().unwrap_or_default();
        let around_ones =
            longest.iter().enumerate().filter(|(_, token)| token.text == "1").take(20);
        let beside = |at: usize, side| Some((side, longest.get(at.checked_add_signed(side)?)?));
        let candidates = around_ones.flat_map(|(at, _)| [beside(at, -1), beside(at, 1)]).flatten();
        for (side, token) in candidates.filter(|(_, token)| !token.is_number) {
            let counter = (side, token.text.to_string());
            let parts =
                Vec::from_iter(outputs.iter().map(|output| split_counter(output, &counter)));
            let counts_from = |first: usize| {
                let counts = |numbers: &[Token]| {
                    numbers.iter().zip(first..).all(|(token, due)| token.text == due.to_string())
                };
                parts.iter().all(|[numbers, _]| counts(numbers))
            };
            let keeps_answer = |([numbers, rest], answer): (&[Vec<Token>; 2], &Vec<Token>)| {
                numbers.len() > 1 && holds_in_order(rest, answer)
            };
            if (counts_from(0) || counts_from(1)) && parts.iter().zip(answers).any(keeps_answer) {
                outputs.iter_mut().zip(parts).for_each(|(tokens, [_, rest])| *tokens = rest);
                self.counters.push(counter);
            }
        }
    }

    /// Finds the input tokens that every run prints again. In a wrong run the echo may equal the
    /// expected answer, so it is enough that one run prints the token more often than its answer
    /// has it.
    fn learn_echoes<'a>(
        &mut self,
        inputs: &[Vec<Token<'a>>],
        printed: &mut [Counts<'a>],
        wanted: &[Counts],
    ) {
        let longest = inputs.iter().map(Vec::len).max().unwrap_or(0).min(MOST_ECHOES);
        for at in 0..longest {
            let given = inputs
                .iter()
                .enumerate()
                .filter_map(|(run, tokens)| Some((run, tokens.get(at)?.text)));
            let given = Vec::from_iter(given);
            let goes_on = at > 0 && self.echoes.last() == Some(&(at - 1));
            let is_telling = goes_on || given.iter().any(|pair| pair.1 != given[0].1);
            let is_echoed = |printed: &[Counts]| {
                let mut spare = given
                    .iter()
                    .filter(|(run, text)| count(&printed[*run], text) > count(&wanted[*run], text));
                spare.next().is_some()
                    && given.iter().all(|(run, text)| count(&printed[*run], text) > 0)
            };
            while is_telling && is_echoed(printed) {
                given.iter().for_each(|(run, text)| *printed[*run].entry(text).or_insert(1) -= 1);
                self.echoes.push(at);
            }
        }
        let varies = inputs.iter().any(|input| input.len() != longest);
        self.echoes_all_from =
            Some(longest).filter(|end| varies && self.echoes.last().map(|at| at + 1) == Some(*end));
    }

    /// Whether an output that contains the answer may be right, even though `left`, which remains
    /// of it after stripping, is not the answer.
    pub(crate) fn may_be_misread(&self, left: &str) -> bool {
        match self.always_hold_answer {
            _ if self.expected_answers.contains(left) => false,
            // A program that prints all the answers on every case has answered none.
            true => !self.never_vary,
            false => left.is_empty(),
        }
    }

    /// Takes the prompts out of an output, once from its start and once from its end. The two
    /// differ if a prompt has a token of the answer, since either occurrence could be the prompt.
    pub(crate) fn strip(&self, run: &Transcript) -> [Stripped; 2] {
        let (input, expected) = (tokens(&run.input), tokens(&run.expected));
        let without = |output: Vec<_>, counter| {
            let [_, rest] = split_counter(&output, counter);
            rest
        };
        let output = self.counters.iter().fold(tokens(&run.output), without);
        let echoed = self
            .echoes
            .iter()
            .copied()
            .chain(self.echoes_all_from.unwrap_or(input.len())..input.len());
        let echoed = counts(echoed.filter_map(|at| Some(input.get(at)?.text)));
        [false, true].map(|is_backwards| {
            let [mut output, mut expected] = [output.clone(), expected.clone()];
            if is_backwards {
                output.reverse();
                expected.reverse();
            }
            self.stripped(&output, &expected, &echoed, is_backwards)
        })
    }

    fn stripped(
        &self,
        output: &[Token],
        expected: &[Token],
        echoed: &Counts,
        is_backwards: bool,
    ) -> Stripped {
        let (mut left, wanted) = (counted(output), counted(expected));
        let is_label = |token: &Token| {
            !token.is_number
                && !self.answers.contains(token.text)
                && !wanted.contains_key(token.text)
        };
        let (mut to_keep, mut due, mut doubt) = (Counts::new(), expected.iter().peekable(), None);
        let mut keeps = |token: &Token<'_>, text| {
            let constant = self.constants.get(token.text).copied().unwrap_or(0);
            let room = to_keep.entry(text).or_insert_with(|| {
                let unexplained = count(&left, text).saturating_sub(constant + count(echoed, text));
                if is_label(token) && constant == 0 && unexplained > 0 && text != "," {
                    doubt.get_or_insert_with(|| format!("`{text}` isn't printed on every case"));
                }
                // A request is repeated as often as the input needs.
                let may_repeat = is_label(token) || !token.is_number && constant > 0;
                if may_repeat { unexplained.min(count(&wanted, text)) } else { unexplained }
            });
            let is_kept = *room > 0
                && (due.peek().is_some_and(|token| token.text == text)
                    || *room == count(&left, text));
            *left.entry(text).or_insert(1) -= 1;
            if is_kept {
                *room -= 1;
                due.next();
            }
            is_kept
        };
        let mut marked =
            Vec::from_iter(output.iter().map(|token| (*token, keeps(token, token.text))));
        if is_backwards {
            marked.reverse();
        }
        let is_explained = |(token, is_kept): &(Token, bool)| {
            !is_kept && (is_label(token) || echoed.contains_key(token.text))
        };
        let mut is_no_prompt = self.answers.is_empty() || !marked.iter().any(is_explained);
        doubt = doubt.or_else(|| shares_a_label(&marked));
        let pieces =
            marked.chunk_by(|one, other| one.1 == other.1).filter(|piece| piece[0].1).count();
        marked.retain(|(token, is_kept)| *is_kept || token.text != ",");
        for pair in marked.windows(2).filter(|pair| pair[0].1 != pair[1].1) {
            let (kept, gone) =
                if pair[0].1 { (pair[0].0, pair[1].0) } else { (pair[1].0, pair[0].0) };
            let is_word = |token: Token| token.text.starts_with(char::is_alphabetic);
            let is_alike = gone.is_number && kept.is_number
                || is_word(gone) && is_word(kept) && !is_label(&gone)
                || gone.text == kept.text;
            is_no_prompt |= is_alike && gone.line == kept.line;
            if is_alike && !echoed.contains_key(gone.text) && expected.len() > 1 {
                doubt.get_or_insert_with(|| format!("`{}` may be a part of the answer", gone.text));
            }
        }
        let answer =
            Vec::from_iter(marked.iter().filter(|pair| pair.1).map(|pair| pair.0.text)).join(" ");
        Stripped { answer, doubt, is_no_prompt, is_in_one_piece: pieces <= 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter for each input: `+` if the program passes, `?` if that is undecided, and else `-`.
    fn marks(
        inputs: &[&str],
        expected: impl Fn(&[i32]) -> String,
        program: impl Fn(&[i32]) -> String,
    ) -> String {
        let run = |input: &&str| {
            let numbers = Vec::from_iter(input.split(' ').map(|part| part.parse().unwrap()));
            Transcript {
                input: input.to_string(),
                output: program(&numbers),
                expected: expected(&numbers),
            }
        };
        let runs = Vec::from_iter(inputs.iter().map(run));
        let prompts = Prompts::learn(&runs);
        let mark = |run: &Transcript| {
            let ways = prompts.strip(run).into_iter();
            let right = ways.filter(|stripped| {
                stripped.answer == spaced(&run.expected) && !stripped.is_no_prompt
            });
            right
                .map(|stripped| if stripped.doubt.is_some() { '?' } else { '+' })
                .min()
                .unwrap_or('-')
        };
        runs.iter().map(mark).collect()
    }

    #[test]
    fn constants_and_echoes_are_prompts_and_all_else_is_the_answer() {
        let of = |form: &str| {
            let fill = |v: &[i32]| {
                let parts = [("A", v[0]), ("B", v[1]), ("S", v[0] + v[1]), ("D", v[0] - v[1])];
                parts.iter().fold(form.to_string(), |text, (name, number)| {
                    text.replace(&format!("{{{name}}}"), &number.to_string())
                })
            };
            marks(&["0 1", "3 4", "-5 2", "2 2"], |v| (v[0] + v[1]).to_string(), fill)
        };
        for right in [
            "Enter number 1: Enter number 2: Sum = {S}\nPress Enter to exit...",
            "CS101 Homework 1\n{S}",
            "The sum of {A} and {B} is {S}.",
            "=== Adder ===\n> > {A} + {B} = {S}\nGoodbye!",
            "1번째 수: 2번째 수: {A}과 {B}의 합은 {S}입니다",
            "Sum is{S}",
            "Digite dois números {S} é a soma",
        ] {
            assert_eq!(of(right), "++++", "{right}");
        }
        for wrong in [
            "Sum: {D}",
            "It is {S} or {D}",
            "Sum: 1{S}",
            "Sum: {S}.5",
            "Sum: {S},000",
            "{S} 0",
            "Enter {S}: {D}",
        ] {
            assert_eq!(of(wrong), "----", "{wrong}");
        }
    }

    #[test]
    fn an_echo_is_no_answer() {
        let of = |program: fn(&[i32]) -> String| {
            marks(&["3 7", "9 2", "1 5"], |v| v[0].max(v[1]).to_string(), program)
        };
        assert_eq!(of(|v| format!("The larger of {} and {} is {}", v[0], v[1], v[0])), "---");
        assert_eq!(of(|v| format!("Max: {}", v[1])), "+-+");
        assert_eq!(of(|v| format!("You gave {} and {}", v[0], v[1])), "---");
    }

    #[test]
    fn words_that_vary_are_answers_or_in_doubt() {
        fn prime(v: &[i32]) -> String {
            if v[0] % 2 == 1 { "prime" } else { "not prime" }.into()
        }
        let of = |program: fn(&[i32]) -> String| marks(&["3", "4", "7"], prime, program);
        assert_eq!(of(|v| format!("n? {} is {}.", v[0], prime(v))), "+++");
        assert_eq!(of(|_| "It is prime or not prime".into()), "---");
        assert_eq!(
            of(|v| format!("{}: {}", if v[0] > 5 { "Error" } else { "So" }, prime(v))),
            "???"
        );
    }

    #[test]
    fn numbered_requests_and_lists() {
        fn sorted(v: &[i32], gap: &str) -> String {
            let mut items = v[1..].to_vec();
            items.sort();
            Vec::from_iter(items.iter().map(i32::to_string)).join(gap)
        }
        let of = |program: fn(&[i32]) -> String| {
            marks(&["2 2 1", "3 9 3 5", "1 8"], |v| sorted(v, " "), program)
        };
        let asking = |v: &[i32]| {
            String::from_iter((1..=v[0]).map(|at| format!("Item {at}: ")))
                + &format!("[{}]", sorted(v, ", "))
        };
        assert_eq!(of(asking), "+++");
        assert_eq!(of(|v| format!("Number 0\nNumber {}", sorted(v, "\nNumber "))), "???");
        assert_eq!(of(|v| format!("Before: {:?}\nAfter: {}", &v[1..], sorted(v, " "))), "+++");
        assert_eq!(of(|v| format!("Sorted: 0 {}", sorted(v, " "))), "---");
        assert_eq!(of(|v| format!("Sorted: {:?}", &v[1..])), "--+");
    }
}
