//! Shrinks an undeclared input by lines and tokens. The validator says which results are inputs at all.

use super::changes::{halves, towards};
use super::{MOST_SIMPLIFICATIONS, Predicate, Shrinker};
use crate::base::Result;
use crate::inputs::Value;

/// How many of the numbers that might count the deleted things are tried.
const COUNTERS: usize = 3;

type Lines = Vec<Vec<String>>;
/// A line and a token in it.
type Place = (usize, usize);

#[derive(Clone, Copy)]
enum Cut {
    Lines,
    Tokens {
        line: usize,
    },
    /// Cuts the same tokens from every line that has this many tokens.
    Columns {
        width: usize,
    },
    /// Cuts the same characters from every token of this length that is alone on its line.
    Characters {
        width: usize,
    },
}

enum TextStep {
    /// `counter` is an earlier number that goes down by `count` too.
    Delete {
        cut: Cut,
        start: usize,
        count: usize,
        counter: Option<Place>,
    },
    Set(Place, i64),
}

pub(crate) fn text(start: String, predicate: Predicate<String>) -> Result<()> {
    let mut shrinker = Shrinker::new(start, predicate, String::len);
    for round in 1..=MOST_SIMPLIFICATIONS {
        while shrinker.pass(|text| deletions(&read(text)), |text, step| apply(text, step))? {}
        if round == MOST_SIMPLIFICATIONS
            || !shrinker.pass(|text| numbers(&read(text)), |text, step| apply(text, step))?
        {
            break;
        }
    }
    Ok(())
}

fn read(text: &str) -> Lines {
    text.lines().map(|line| line.split_whitespace().map(String::from).collect()).collect()
}

fn integers(lines: &[Vec<String>]) -> impl Iterator<Item = (Place, i64)> {
    let tokens = lines
        .iter()
        .enumerate()
        .flat_map(|(i, line)| line.iter().enumerate().map(move |(j, token)| ((i, j), token)));
    tokens.filter_map(|(place, token)| Some((place, token.parse().ok()?)))
}

fn deletions(lines: &Lines) -> Vec<TextStep> {
    let mut cuts = vec![(Cut::Lines, lines.len(), lines.len().min(2))];
    if let Some(last) = lines.last() {
        cuts.extend((lines.len() > 2).then_some((
            Cut::Columns { width: last.len() },
            last.len(),
            1,
        )));
        if let [token] = &last[..] {
            cuts.push((Cut::Characters { width: token.chars().count() }, token.chars().count(), 1));
        }
    }
    cuts.extend(
        lines
            .iter()
            .enumerate()
            .map(|(line, tokens)| (Cut::Tokens { line }, tokens.len(), line + 1)),
    );

    let mut changes = Vec::new();
    for (cut, len, header) in cuts {
        let is_counter = |&(_, number): &(Place, i64)| match cut {
            Cut::Lines => (1..=len as i64).contains(&number),
            _ => number == len as i64 || number == len as i64 - 1,
        };
        let counters: Vec<Option<Place>> = integers(&lines[..header])
            .filter(is_counter)
            .take(COUNTERS)
            .map(|(place, _)| Some(place))
            .chain([None])
            .collect();
        for count in halves(len.div_ceil(2)) {
            for start in (0..=len - count).rev().step_by(count) {
                changes.extend(counters.iter().map(|&counter| TextStep::Delete {
                    cut,
                    start,
                    count,
                    counter,
                }));
            }
        }
    }
    changes
}

fn numbers(lines: &Lines) -> Vec<TextStep> {
    let nearer = |(place, number): (Place, i64)| {
        let values = towards(&Value::Int(number), &Value::Int(0));
        values.into_iter().filter_map(move |value| Some(TextStep::Set(place, value.as_int()?)))
    };
    integers(lines).take(2000).flat_map(nearer).collect()
}

fn apply(text: &str, change: &TextStep) -> Option<String> {
    let lines = read(text);
    let mut changed = lines.clone();
    match *change {
        TextStep::Set((line, token), number) => changed[line][token] = number.to_string(),
        TextStep::Delete { cut, start, count, counter } => {
            if let Some((line, token)) = counter {
                let number: usize = changed[line][token].parse().ok()?;
                changed[line][token] = number.checked_sub(count)?.to_string();
            }
            let range = start..start + count;
            let body = changed.iter_mut().skip(usize::from(lines.len() > 1));
            match cut {
                Cut::Lines => drop(changed.drain(range)),
                Cut::Tokens { line } => drop(changed[line].drain(range)),
                Cut::Columns { width } => body
                    .filter(|line| line.len() == width)
                    .for_each(|line| drop(line.drain(range.clone()))),
                Cut::Characters { width } => {
                    for line in
                        body.filter(|line| line.len() == 1 && line[0].chars().count() == width)
                    {
                        line[0] = line[0]
                            .chars()
                            .enumerate()
                            .filter(|(at, _)| !range.contains(at))
                            .map(|(_, letter)| letter)
                            .collect();
                    }
                }
            }
        }
    }
    let text: String = changed.iter().map(|line| line.join(" ") + "\n").collect();
    (changed != lines).then_some(text)
}
