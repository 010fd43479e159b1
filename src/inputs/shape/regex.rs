//! Turns a regular expression into the steps of a deterministic automaton.

use std::collections::{BTreeMap, BTreeSet};

use regex_syntax::hir::{Class, Hir, HirKind, Look};

const MOST_STATES: usize = 20_000;
/// The most nodes in all states together. This bounds the time and the memory that a pattern takes.
const MOST_MEMBERS: usize = 2_000_000;
const TOO_COMPLEX: &str =
    "the pattern is too complex; give long lengths in `size`, and write + in the pattern";

/// A class with more letters than this, such as `.`, is generated only in printable ASCII.
const WIDE_CLASS: u32 = 50_000;

const ACCEPT: usize = 0;

/// The letters from one code point to another, and the state that they lead to.
pub(super) type Transition = (u32, u32, usize);

pub(super) struct Compiled {
    /// Each state's sorted steps, and whether a match may end there. The first state is the start.
    pub states: Vec<(Vec<Transition>, bool)>,
    /// The letters that are worth generating, sorted.
    pub letters: Vec<char>,
}

/// A state of the nondeterministic automaton. It moves to the `next` nodes on one of its `letters`,
/// or without taking a letter if it has none.
#[derive(Default)]
struct Node {
    letters: Option<Vec<(char, char)>>,
    next: Vec<usize>,
}

struct Nodes(Vec<Node>);

pub(super) fn compile(pattern: &str) -> Result<Compiled, String> {
    let hir = regex_syntax::parse(&with_ascii_classes(pattern)).map_err(|error| {
        let cause = match &error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        };
        format!("the pattern can't be read: {cause}")
    })?;
    let mut nodes = Nodes(vec![Node::default()]);
    let start = nodes.add(&hir, ACCEPT)?;
    Ok(Compiled { states: nodes.determinise(start)?, letters: nodes.letters() })
}

impl Nodes {
    fn push(
        &mut self,
        letters: Option<Vec<(char, char)>>,
        next: Vec<usize>,
    ) -> Result<usize, String> {
        self.0.push(Node { letters, next });
        if self.0.len() > 2 * MOST_STATES { Err(TOO_COMPLEX.into()) } else { Ok(self.0.len() - 1) }
    }

    /// Gives the node from which this part is matched, and then whatever `next` matches.
    fn add(&mut self, part: &Hir, next: usize) -> Result<usize, String> {
        match part.kind() {
            HirKind::Empty | HirKind::Look(Look::Start | Look::End) => self.push(None, vec![next]),
            HirKind::Look(_) => Err("a pattern can't hold word or line boundaries".into()),
            HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
                .chars()
                .rev()
                .try_fold(next, |next, letter| self.push(Some(vec![(letter, letter)]), vec![next])),
            HirKind::Class(class) => {
                let ranges = match class {
                    Class::Unicode(class) => {
                        class.iter().map(|range| (range.start(), range.end())).collect()
                    }
                    Class::Bytes(class) => class
                        .iter()
                        .map(|range| (range.start().into(), range.end().into()))
                        .collect(),
                };
                self.push(Some(ranges), vec![next])
            }
            HirKind::Capture(group) => self.add(&group.sub, next),
            HirKind::Concat(parts) => {
                parts.iter().rev().try_fold(next, |next, part| self.add(part, next))
            }
            HirKind::Alternation(parts) => {
                let starts =
                    parts.iter().map(|part| self.add(part, next)).collect::<Result<_, _>>()?;
                self.push(None, starts)
            }
            HirKind::Repetition(repeat) => {
                let optional = match repeat.max {
                    Some(max) => (repeat.min..max).try_fold(next, |rest, _| {
                        let once_more = self.add(&repeat.sub, rest)?;
                        self.push(None, vec![once_more, next])
                    })?,
                    None => {
                        let fork = self.push(None, vec![next])?;
                        let once_more = self.add(&repeat.sub, fork)?;
                        self.0[fork].next.push(once_more);
                        fork
                    }
                };
                (0..repeat.min).try_fold(optional, |rest, _| self.add(&repeat.sub, rest))
            }
        }
    }

    fn letters(&self) -> Vec<char> {
        let classes: BTreeSet<_> = self.0.iter().filter_map(|node| node.letters.as_ref()).collect();
        let mut letters = BTreeSet::new();
        for class in classes {
            let size: u32 =
                class.iter().map(|(first, last)| *last as u32 - *first as u32 + 1).sum();
            let (floor, ceiling) = if size > WIDE_CLASS { ('!', '~') } else { (' ', char::MAX) };
            letters.extend(
                class.iter().flat_map(|&(first, last)| first.max(floor)..=last.min(ceiling)),
            );
        }
        letters.into_iter().collect()
    }

    /// Follows the steps that take no letter, and returns the nodes reached that take one or end a match.
    fn closure(&self, mut open: Vec<usize>) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        while let Some(at) = open.pop() {
            if seen.insert(at) && self.0[at].letters.is_none() {
                open.extend(&self.0[at].next);
            }
        }
        seen.into_iter().filter(|at| *at == ACCEPT || self.0[*at].letters.is_some()).collect()
    }

    /// Builds the deterministic automaton, in which each state stands for a set of nodes.
    fn determinise(&self, start: usize) -> Result<Vec<(Vec<Transition>, bool)>, String> {
        let mut sets = vec![self.closure(vec![start])];
        let (mut numbers, mut states) = (BTreeMap::from([(sets[0].clone(), 0)]), Vec::new());
        let mut members = 0;
        while let Some(set) = sets.get(states.len()).cloned() {
            let steps_of = |at: &usize| {
                let Node { letters, next } = &self.0[*at];
                letters.iter().flatten().map(|&(first, last)| (first as u32, last as u32, next[0]))
            };
            let overlapping: Vec<Transition> = set.iter().flat_map(steps_of).collect();
            let cuts: BTreeSet<u32> =
                overlapping.iter().flat_map(|step| [step.0, step.1 + 1]).collect();
            let mut steps = Vec::new();
            for (&first, &end) in cuts.iter().zip(cuts.iter().skip(1)) {
                let taking = overlapping.iter().filter(|step| (step.0..=step.1).contains(&first));
                let target = self.closure(taking.map(|step| step.2).collect());
                members += target.len() + overlapping.len();
                if sets.len() > MOST_STATES || members > MOST_MEMBERS {
                    return Err(TOO_COMPLEX.into());
                }
                if !target.is_empty() {
                    let next = *numbers.entry(target).or_insert_with_key(|target| {
                        sets.push(target.clone());
                        sets.len() - 1
                    });
                    steps.push((first, end - 1, next));
                }
            }
            states.push((steps, set.contains(&ACCEPT)));
        }
        Ok(states)
    }
}

/// Statements mean ASCII by `\d` and `\w`, where the parser would take every script.
fn with_ascii_classes(pattern: &str) -> String {
    let (mut rest, mut text) = (pattern.chars(), String::new());
    while let Some(c) = rest.next() {
        let Some(escaped) = (c == '\\').then(|| rest.next()).flatten() else {
            text.push(c);
            continue;
        };
        let negation = if escaped.is_uppercase() { "^" } else { "" };
        text += &match escaped.to_ascii_lowercase() {
            'd' => format!("[{negation}0-9]"),
            'w' => format!("[{negation}0-9A-Za-z_]"),
            's' => format!("[{negation} \\t\\n\\r]"),
            _ => format!("\\{escaped}"),
        };
    }
    text
}
