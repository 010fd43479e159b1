//! Searches for the format that reads every sample, and that is least at odds with the prose.
//!
//! A format grows by a line or a repeated line at a time, the likeliest first. Each has a cost, which
//! counts the variables that the prose doesn't name, the names that it leaves over, and the counts that
//! the prose doesn't give.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::format::{Count, Format, Item, Part, Sample, variable};
use super::mentions::{Candidate, Mentions};
use crate::load::statement::draft::formula::Formula;

const MOST_ITEMS: usize = 10;
const WIDEST_LINE: usize = 10;
/// The search ends once it has read this many words.
const MOST_WORK: usize = 400_000;
/// The cost of a partial format may fall once it is complete, so this many more are tried that cost
/// a little more than the best.
const TRIES_BEYOND_BEST: usize = 300;
/// If the prose doesn't give the best format's counts, a format that costs at most this much more
/// is a rival reading.
const MARGIN: usize = 1;

// The costs of the ways in which a format can disagree with the prose.
const UNNAMED: usize = 2;
const LEFT_OVER: usize = 1;
const MISFIT: usize = 4;
const UNSTATED_COUNT: usize = 1;
const UNSTATED_CONSTANT: usize = 3;

/// How a variable occurs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Single,
    Listed,
    Repeated,
    Text,
}

struct Search<'a> {
    samples: &'a [Sample<'a>],
    mentions: &'a Mentions,
    namings: RefCell<Namings>,
}

/// Caches the naming for each sequence of roles, since thousands of formats share a few. The flag
/// says whether the format is complete.
type Namings = HashMap<(Vec<Role>, bool), Rc<Naming>>;

/// The prose's names for a format's variables, and its formulas over those.
struct Naming {
    cost: usize,
    names: Vec<String>,
    counts: Vec<Formula>,
    lines: Vec<Formula>,
    tests: Vec<Formula>,
}

/// The best format, and whether the prose and the samples leave no other reading.
pub(super) fn find(samples: &[Sample], mentions: &Mentions) -> Option<(Format, bool)> {
    let search = Search { samples, mentions, namings: RefCell::default() };
    let words: usize = samples.iter().flatten().map(Vec::len).sum();
    let mut tries = MOST_WORK / (words + 100);
    let mut open = BTreeMap::from([((0, usize::MAX), Format::default())]);
    let mut whole: Vec<(usize, Format)> = Vec::new();
    let (mut is_cut_short, mut tried_beyond) = (false, 0);
    while let Some(((least, _), start)) = open.pop_first() {
        let best = whole.iter().map(|pair| pair.0).min().unwrap_or(usize::MAX);
        let is_beyond = least > best.saturating_add(UNNAMED);
        if tries == 0
            || least > best.saturating_add(MARGIN + MISFIT)
            || is_beyond && tried_beyond >= TRIES_BEYOND_BEST
        {
            is_cut_short = least <= best;
            break;
        }
        for longer in search.longer(&start) {
            tries = tries.saturating_sub(1);
            tried_beyond += usize::from(is_beyond);
            if samples.iter().all(|sample| longer.after(sample).is_some()) {
                let cost = search.cost(&longer, false);
                let finished = search.finished(&longer).into_iter();
                let fitting = finished.filter(|format| format.read(samples).is_ok());
                whole.extend(
                    fitting.map(|format| (search.cost(&format, true), search.named(format))),
                );
                open.insert((cost, open.len() + MOST_WORK * (MOST_WORK - tries)), longer);
            }
        }
    }
    whole.sort_by_key(|(cost, _)| *cost);
    let [(cost, format), others @ ..] = &whole[..] else { return None };
    let varying = |format: &Format| {
        let mut all = counts(&format.items);
        all.retain(|count| !matches!(count, Count::Of(formula) if formula.constant().is_some()));
        let spelled = |count: &Count| match count {
            Count::Of(formula) => formula
                .spell(false, &|leaf, _| Some(format.variables[leaf.last_slot()?].name.clone())),
            Count::ToTheEnd => None,
            Count::Until(line) => Some(line.clone()),
        };
        Vec::from_iter(all.iter().map(spelled))
    };
    let naming = search.naming(format, true);
    let margin = if cost_of_unstated_counts(format, &naming) == 0 { 0 } else { MARGIN };
    // Values without names may well be a list that an earlier number counts.
    let has_unnamed = format.variables.iter().any(|variable| variable.name.is_empty());
    let is_rival =
        |(at, other): &(usize, Format)| match varying(other).len() > varying(format).len() {
            true if has_unnamed => *at <= cost + UNNAMED,
            _ => *at <= cost + margin && varying(other) != varying(format),
        };
    let is_sure =
        !is_cut_short && !others.iter().any(is_rival) && unused_lines(format, &naming) == 0;
    Some((format.clone(), is_sure))
}

fn counts(items: &[Item]) -> Vec<Count> {
    let of_part = |part: &Part| match part {
        Part::List(_, count) => Some(Count::Of(count.clone())),
        _ => None,
    };
    let of_item = |item: &Item| match item {
        Item::Line(parts) => parts.iter().filter_map(of_part).collect(),
        Item::Repeat { count, body, .. } => [vec![count.clone()], counts(body)].concat(),
    };
    items.iter().flat_map(of_item).collect()
}

fn roles(items: &[Item], of_word: Role) -> Vec<Role> {
    let of_part = |part: &Part| match part {
        Part::Word(_) => of_word,
        Part::List(..) => Role::Listed,
        Part::Text(_) => Role::Text,
    };
    let of_item = |item: &Item| match item {
        Item::Line(parts) => parts.iter().map(of_part).collect(),
        Item::Repeat { body, are_tests: true, .. } => roles(body, of_word),
        Item::Repeat { body, .. } => roles(body, Role::Repeated),
    };
    items.iter().flat_map(of_item).collect()
}

impl Search<'_> {
    /// The formats that have one more item, which may fit the next line of some sample.
    fn longer(&self, start: &Format) -> Vec<Format> {
        let rests = self.samples.iter().filter_map(|sample| start.after(sample));
        let Some(rest) = rests.max_by_key(|rest| rest.len()).filter(|rest| !rest.is_empty()) else {
            return Vec::new();
        };
        if start.items.len() == MOST_ITEMS {
            return Vec::new();
        }
        let (next, width) = (start.variables.len(), rest[0].len());
        let counts = self.counts_after(start);
        let constant = |count: usize| (count > 2).then_some(Formula::Whole(count as i128));
        let words = |width: usize| (next..next + width).map(Part::Word);
        let mut lines: Vec<Vec<Part>> = Vec::new();
        lines.extend((width <= WIDEST_LINE).then(|| words(width).collect()));
        let is_list =
            width > 1 || rest[0][0].chars().nth(1).is_none() || rest[0][0].parse::<f64>().is_ok();
        let lengths = counts.iter().filter(|_| is_list).cloned().chain(constant(width));
        lines.extend(lengths.map(|count| vec![Part::List(next, count)]));
        for at in (0..width.min(2)).filter(|at| rest[0][*at].parse() == Ok(width - at - 1)) {
            lines.push(
                words(at + 1).chain([Part::List(next + at + 1, variable(next + at))]).collect(),
            );
        }
        let has_words = rest.iter().flatten().any(|word| word.parse::<f64>().is_err());
        let others = self.samples.iter().filter_map(|sample| start.after(sample)?.first());
        let is_uneven = rest.iter().chain(others).any(|line| line.len() != width);
        let has_blanks = self.samples.iter().flatten().any(|line| line.len() > 1);
        let may_be_text = has_blanks && (has_words || is_uneven);
        lines.extend(may_be_text.then(|| vec![Part::Text(next)]));

        let repeats = counts.iter().cloned().chain(constant(rest.len()));
        let mut all = Vec::new();
        for count in repeats.map(Some).chain([None]) {
            for parts in &lines {
                let (mut format, line) = (start.clone(), Item::Line(parts.clone()));
                format.variables.resize(next + parts.len(), Default::default());
                format.items.push(match &count {
                    Some(count) => Item::repeat(Count::Of(count.clone()), vec![line]),
                    None => line,
                });
                all.push(format);
            }
        }
        all
    }

    /// What may count the next item: a number so far, one less, or a formula in the prose.
    fn counts_after(&self, start: &Format) -> Vec<Formula> {
        let roles = roles(&start.items, Role::Single);
        let is_single = |at: usize| matches!(roles[at], Role::Single);
        let numbers = (0..roles.len()).filter(|at| is_single(*at)).map(variable);
        let mut all: Vec<Formula> =
            numbers.flat_map(|formula| [formula.clone(), formula.plus(-1)]).collect();
        for said in &self.naming(start, false).counts {
            let is_usable = said.quantities().all(|quantity| is_single(quantity.place.slot))
                && !said.leaves().contains(&&Formula::Index)
                && said.constant().is_none_or(|number| number > 2);
            all.extend((is_usable && !all.contains(said)).then(|| said.clone()));
        }
        all
    }

    /// The complete formats that can be made from this partial one: itself, and those that repeat
    /// it as several tests.
    fn finished(&self, start: &Format) -> Vec<Format> {
        let Mentions { has_tests, is_open_ended, .. } = *self.mentions;
        let repeated = |head: usize, count: Count| {
            let (head, body) = start.items.split_at(head);
            let tests = Item::Repeat { count, body: body.into(), are_tests: has_tests };
            Format { items: [head, &[tests]].concat(), variables: start.variables.clone() }
        };
        let mut all = vec![start.clone()];
        if let [Item::Line(parts), body @ ..] = &start.items[..]
            && !body.is_empty()
            && (has_tests || body.len() > 1)
        {
            let is_free = |at: &usize| {
                let names_it = |count: &Count| matches!(count, Count::Of(count) if count.leaves().contains(&&variable(*at)));
                !counts(body).iter().any(names_it)
            };
            let free = parts.iter().map(Part::variable).filter(is_free);
            all.extend(free.map(|at| repeated(1, Count::Of(variable(at)))));
        }
        let said = self.naming(start, false).tests.clone().into_iter();
        all.extend(
            said.filter(|formula| formula.constant().is_some())
                .map(|formula| repeated(0, Count::Of(formula))),
        );
        let last = start.items.len() - 1;
        let heads =
            [Some(0), (last > 0 && matches!(start.items[last], Item::Line(_))).then_some(last)];
        for end in self
            .terminator()
            .map(Count::Until)
            .into_iter()
            .chain(is_open_ended.then_some(Count::ToTheEnd))
        {
            all.extend(heads.iter().flatten().map(|head| repeated(*head, end.clone())));
        }
        all
    }

    /// The samples' last line, if the prose speaks of one and it only repeats a word, as `0 0` does.
    fn terminator(&self) -> Option<String> {
        let last = self.samples.first()?.last().filter(|_| self.mentions.has_terminator)?;
        let is_shared = self.samples.iter().all(|sample| sample.last() == Some(last));
        (is_shared && last.iter().all(|word| *word == last[0])).then(|| last.join(" "))
    }

    /// The best names for the format's variables. Unless the format `is_whole`, unused names cost
    /// nothing, since later variables may take them.
    fn naming(&self, format: &Format, is_whole: bool) -> Rc<Naming> {
        let work_out = |(roles, _): &(Vec<Role>, bool)| {
            let Mentions { names, counts, lines, tests, .. } = self.mentions;
            let (cost, names) = align(roles, names, is_whole);
            let mut named = Format::default();
            names.iter().for_each(|name| _ = named.add(name));
            let [counts, lines, tests] = [counts, lines, tests]
                .map(|texts| texts.iter().filter_map(|text| named.formula(text)).collect());
            Naming {
                cost,
                names: names.into_iter().map(Into::into).collect(),
                counts,
                lines,
                tests,
            }
            .into()
        };
        let key = (roles(&format.items, Role::Single), is_whole);
        self.namings.borrow_mut().entry(key).or_insert_with_key(work_out).clone()
    }

    fn named(&self, mut format: Format) -> Format {
        let naming = self.naming(&format, true);
        format
            .variables
            .iter_mut()
            .zip(&naming.names)
            .for_each(|(variable, name)| variable.name.clone_from(name));
        format
    }

    fn cost(&self, format: &Format, is_whole: bool) -> usize {
        let naming = self.naming(format, is_whole);
        let mut cost = naming.cost + cost_of_unstated_counts(format, &naming);
        if is_whole {
            let counts = counts(&format.items);
            let is_unused = |formula: &&Formula| {
                formula.last_slot().is_some() && !counts.contains(&Count::Of((*formula).clone()))
            };
            let mut unused = Vec::from_iter(naming.counts.iter().filter(is_unused));
            unused.dedup();
            let has_tests = format
                .items
                .iter()
                .any(|item| matches!(item, Item::Repeat { are_tests: true, .. }));
            let lacks_tests = self.mentions.has_tests && !has_tests;
            let lacks_end =
                self.terminator().is_some_and(|end| !counts.contains(&Count::Until(end)));
            cost += LEFT_OVER * unused.len();
            cost += MISFIT
                * (unused_lines(format, &naming)
                    + usize::from(lacks_tests)
                    + usize::from(lacks_end));
        }
        cost
    }
}

/// The cost of the counts that the prose doesn't give.
fn cost_of_unstated_counts(format: &Format, naming: &Naming) -> usize {
    let of_count = |count: &Count| match count {
        Count::Of(formula) if naming.counts.contains(formula) => 0,
        Count::Until(_) => 0,
        Count::Of(Formula::Of(_)) => UNSTATED_COUNT,
        Count::Of(Formula::Whole(_)) => UNSTATED_CONSTANT,
        Count::ToTheEnd => 2 * UNSTATED_COUNT,
        Count::Of(_) => UNSTATED_CONSTANT,
    };
    counts(&format.items).iter().map(of_count).sum()
}

/// How many of the prose's counts of lines the format doesn't repeat by, in their order.
fn unused_lines(format: &Format, naming: &Naming) -> usize {
    let is_varying = |formula: &Formula| {
        formula.last_slot().is_some() && !formula.leaves().contains(&&Formula::Index)
    };
    let mut said: Vec<Count> = Vec::new();
    for count in naming.lines.iter().filter(|formula| is_varying(formula)).cloned().map(Count::Of) {
        said.extend((!said.contains(&count)).then_some(count));
    }
    let mut wanted = said.iter().peekable();
    for count in repeats(&format.items) {
        wanted.next_if_eq(&&count);
    }
    wanted.count()
}

fn repeats(items: &[Item]) -> Vec<Count> {
    let of_item = |item: &Item| match item {
        Item::Line(_) => Vec::new(),
        Item::Repeat { count, body, .. } => [vec![count.clone()], repeats(body)].concat(),
    };
    items.iter().flat_map(of_item).collect()
}

/// Gives the variables the prose's names, in order, at the least cost.
fn align<'a>(roles: &[Role], mentions: &'a [Candidate], is_whole: bool) -> (usize, Vec<&'a str>) {
    let left_over = |candidate: &Candidate| if candidate.is_described { MISFIT } else { LEFT_OVER };
    let misfit = |role: Role, candidate: &Candidate| match role {
        Role::Text if candidate.is_text => LEFT_OVER,
        Role::Text if candidate.is_described => 3 * MISFIT,
        Role::Text => MISFIT + UNNAMED,
        Role::Listed if candidate.is_text => MISFIT,
        Role::Single if candidate.is_indexed && !candidate.is_text => MISFIT - 1,
        Role::Listed if !candidate.is_indexed => UNNAMED,
        Role::Repeated if !candidate.is_indexed => LEFT_OVER,
        _ => 0,
    };
    // For each number of mentions that are used up, the best names for the variables so far.
    let mut best: Vec<(usize, Vec<&str>)> = vec![(0, Vec::new())];
    for (at, mention) in mentions.iter().enumerate() {
        best.push((best[at].0 + left_over(mention), Vec::new()));
    }
    for &role in roles {
        let with = |(cost, names): &(usize, Vec<&'a str>), more: usize, name: &'a str| {
            (cost + more, [&names[..], &[name]].concat())
        };
        let unnamed = UNNAMED + if matches!(role, Role::Text) { MISFIT } else { 0 };
        let mut next = vec![with(&best[0], unnamed, "")];
        for (at, mention) in mentions.iter().enumerate() {
            let ways = [
                (next[at].0 + left_over(mention), next[at].1.clone()),
                with(&best[at + 1], unnamed, ""),
                with(&best[at], misfit(role, mention), &mention.name),
            ];
            next.extend(ways.into_iter().min_by_key(|(cost, _)| *cost));
        }
        best = next;
    }
    let ends = best.into_iter().rev().take(if is_whole { 1 } else { usize::MAX });
    ends.min_by_key(|(cost, _)| *cost).unwrap_or_default()
}
