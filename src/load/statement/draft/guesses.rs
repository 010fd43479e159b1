//! Proposes rules that the constraints may have meant. The examples decide which are kept.
//!
//! A guess narrows the search, and so may hide a fault. One is made only where the statement gives no
//! bound, where its description hints at the rule, or where a line about the input wasn't understood.

use std::collections::BTreeSet;

use super::bounds::Bounds;
use super::facts::{Fact, Sign, member_of, one_of_words, relation};
use super::formula::{Aspect, Formula, Place, Quantity};
use super::keys::{has_repeated_edges, width};
use super::names::Names;
use crate::inputs::{Base, GraphKind, Sorted, Value};
use crate::load::statement::problem::Slot;
use crate::load::statement::prose::Prose;
use crate::load::statement::wording::RuleList;

/// Alternative guesses, of which the first that fits is kept. The narrowest comes first, and each
/// has its description for the user.
pub(super) type Choice = Vec<(String, Vec<Fact>)>;

pub(super) struct Guesser<'a> {
    pub names: &'a Names<'a>,
    pub prose: &'a Prose<'a>,
    /// The bounds that the constraints state, without any from the examples.
    pub bounds: &'a Bounds,
    pub stated: &'a [Fact],
    /// For each slot, whether a line that wasn't understood may be about it.
    pub mentions: Vec<Mention>,
}

/// Whether a line that wasn't understood may be about a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    None,
    /// The line names no input.
    Possible,
    ByName,
}

const AT_MOST: Sign = Sign::Below(0);

impl Guesser<'_> {
    pub(super) fn choices(&self) -> Vec<Choice> {
        let slots = 0..self.names.slots.len();
        let kinds =
            [Self::sizes, Self::positions, Self::links, Self::orders, Self::texts, Self::numbers];
        kinds
            .into_iter()
            .flat_map(|kind| slots.clone().flat_map(move |slot| kind(self, slot)))
            .collect()
    }

    fn slot(&self, slot: usize) -> &Slot {
        &self.names.slots[slot]
    }

    fn is_in_doubt(&self, slot: usize) -> bool {
        self.mentions[slot] != Mention::None
    }

    fn hints_at(&self, cue: &str) -> bool {
        self.prose.find_unless(cue, "denial").is_some()
    }

    /// Whether the slot is a grid: the description says so, or it looks like a graph's adjacency matrix.
    fn is_grid(&self, slot: usize) -> bool {
        self.hints_at("grid")
            || self.hints_at("graph")
                && self.holds_flags(Place::whole(slot))
                && self.slot(slot).values.iter().all(is_square)
    }

    /// The whole numbers and the lengths that the slot may depend on, each with its spelling.
    fn counts(&self, slot: usize) -> Vec<(String, Quantity)> {
        let visible = (0..self.names.slots.len())
            .filter(|&at| [None, self.slot(slot).method].contains(&self.slot(at).method));
        let quantities = visible.flat_map(|at| match self.slot(at).ty {
            ty if ty.dimensions() > 0 => vec![Place::whole(at).length(0)],
            ty if ty.base.is_integer() => vec![Place::whole(at).value()],
            _ => Vec::new(),
        });
        quantities
            .filter_map(|quantity| Some((self.names.spell_single(quantity)?, quantity)))
            .collect()
    }

    fn sizes(&self, slot: usize) -> Vec<Choice> {
        let (Slot { name, ty, values, .. }, whole) = (self.slot(slot), Place::whole(slot));
        let is_open = |level: usize| {
            let quantity = whole.length(level);
            let [least, most] = self.bounds.span(quantity);
            least != most
                && !self.bounds.exact.contains_key(&quantity)
                && (self.is_in_doubt(slot) || !self.bounds.is_stated(quantity, 1))
        };
        let mut choices = Vec::new();
        let equal_to = |level: usize, steps: &[i128]| -> Choice {
            let own = whole.length(level);
            let spelled = self.names.spell_single(own).unwrap_or_default();
            let others = self.counts(slot).into_iter().filter(|(_, other)| *other != own);
            let with_step = |(text, other): (String, Quantity)| {
                steps
                    .iter()
                    .map(|&step| {
                        (
                            format!("{spelled} == {text}{}", if step < 0 { " - 1" } else { "" }),
                            vec![relation(own, Sign::Equal, Formula::from(other).plus(step))],
                        )
                    })
                    .collect::<Vec<_>>()
            };
            others.flat_map(with_step).collect()
        };
        if ty.dimensions() > 0 && is_open(0) {
            choices.push(equal_to(0, if ty.depth == 2 { &[0, -1] } else { &[0] }));
        }
        let has_rows = ty.dimensions() > 1
            && !ty.base.has_nodes()
            && values.iter().any(|rows| rows.len() > Some(1));
        let is_fixed = matches!(self.bounds.span(whole.length(1)), [least, most] if least == most)
            || self.bounds.exact.contains_key(&whole.length(1));
        if has_rows && !is_fixed && (ty.depth > 1 || is_open(1) || self.is_grid(slot)) {
            let triangle = relation(whole.length(1), Sign::Equal, Formula::Index.plus(1));
            choices.push(vec![
                (format!("the rows of {name} are equally long"), vec![Fact::Rectangular(slot)]),
                (format!("{name} is a triangle"), vec![triangle]),
            ]);
            if is_open(1)
                && self.is_grid(slot)
                && width(slot, self.names.slots).is_none_or(|width| {
                    width > 2 && values.iter().all(|rows| rows.len() == Some(width))
                })
            {
                choices.push(equal_to(1, &[0]));
            }
        }
        choices
    }

    /// The slot's columns if its rows are short and even, or else all of it.
    fn parts(&self, slot: usize) -> Vec<(String, Place)> {
        let Slot { name, ty, .. } = self.slot(slot);
        let is_even = !self.is_grid(slot)
            || width(slot, self.names.slots) == Some(2)
                && !self.slot(slot).values.iter().any(is_square)
            || self.names.columns.iter().any(|(_, place)| place.slot == slot)
            || matches!(self.bounds.span(Place::whole(slot).length(1)), [least, most] if least == most);
        match width(slot, self.names.slots).filter(|width| {
            ty.depth == 2
                && (2..=5).contains(width)
                && is_even
                && !self.bounds.exact.contains_key(&Place::whole(slot).length(1))
        }) {
            Some(width) => (0..width)
                .map(|column| {
                    (format!("{name}[i][{column}]"), Place { slot, column: Some(column) })
                })
                .collect(),
            None => vec![(
                format!("{name}{}", ["", "[i]", "[i][j]"][ty.depth.min(2)]),
                Place::whole(slot),
            )],
        }
    }

    /// Numbers without a stated bound may be positions in another input.
    fn positions(&self, slot: usize) -> Vec<Choice> {
        let is_bounded = |place: Place| {
            [place, Place::whole(slot)].iter().any(|place| self.bounds.is_stated(place.value(), 1))
        };
        let ty = self.slot(slot).ty;
        let choice = |(text, place): (String, Place)| {
            let mut counts = self.counts(slot);
            counts.retain(|(_, count)| {
                *count != place.value()
                    && (count.place.slot != slot || ty.depth > 1)
                    && (ty.depth > 0 || count.aspect != Aspect::Value)
            });
            counts.sort_by_key(|(_, count)| {
                (count.place.slot == slot, count.seen(self.names.slots).map(|[_, most]| most))
            });
            let least = place.value().seen(self.names.slots).map_or(0, |[least, _]| least);
            let below = |(count_text, count): (String, Quantity)| {
                let signs = [("<", Sign::Below(1)), ("<=", AT_MOST)]
                    .into_iter()
                    .skip(usize::from(least > 0 && self.starts_at_one(slot)));
                signs
                    .map(|(symbol, sign)| {
                        (
                            format!("{text} {symbol} {count_text}"),
                            vec![relation(place.value(), sign, count)],
                        )
                    })
                    .collect::<Vec<_>>()
            };
            counts.into_iter().flat_map(below).collect()
        };
        self.parts(slot)
            .into_iter()
            .filter(|(_, place)| {
                ty.base.is_integer()
                    && !is_bounded(*place)
                    && place.value().seen(self.names.slots).is_some_and(|[least, _]| least >= 0)
                    && !self.holds_flags(*place)
            })
            .map(choice)
            .collect()
    }

    /// Whether the place is a grid that holds only zeros and ones.
    fn holds_flags(&self, place: Place) -> bool {
        place.column.is_none()
            && self.slot(place.slot).ty.depth == 2
            && place.value().seen(self.names.slots) == Some([0, 1])
    }

    fn starts_at_one(&self, slot: usize) -> bool {
        Place::whole(slot).value().seen(self.names.slots).is_some_and(|[least, _]| least > 0)
    }

    /// Guesses that the slot holds a graph's edges, a tree's parents, or pairs whose ends keep an order.
    fn links(&self, slot: usize) -> Vec<Choice> {
        let (Slot { name, ty, values, .. }, whole) = (self.slot(slot), Place::whole(slot));
        let is_in_doubt = self.is_in_doubt(slot);
        if ty.depth == 1
            && ty.base.is_integer()
            && self.hints_at("binary_tree")
            && values.iter().all(|value| value.items().first() == Some(&Value::Int(-1)))
        {
            let floor = Formula::Call("min", vec![Formula::Whole(0), Formula::Index.plus(-1)]);
            let facts = vec![
                relation(floor, AT_MOST, whole.value()),
                relation(whole.value(), Sign::Below(1), Formula::Index),
            ];
            return vec![vec![(format!("{name}[i] is a parent that comes before i"), facts)]];
        }
        if is_in_doubt
            && ty.depth == 2
            && values.iter().all(is_square)
            && values.iter().any(|value| value.len() > Some(2))
            && self.hints_at("graph")
        {
            let rule = format!(
                "all(all({name}[i][j] == {name}[j][i] for j in range(i)) for i in range(len({name})))"
            );
            let diagonal = |value: u8| {
                let rule = format!("all({name}[i][i] == {value} for i in range(len({name})))");
                (format!("{name}[i][i] is {value}"), vec![Fact::Assume(slot, rule)])
            };
            return vec![
                vec![(format!("{name} is symmetric"), vec![Fact::Assume(slot, rule)])],
                vec![diagonal(0), diagonal(1)],
            ];
        }
        let parts = self.parts(slot);
        let [(first_text, first), (second_text, second), ..] = &parts[..] else {
            return Vec::new();
        };
        let (first, second) = (first.value(), second.value());
        let kinds = [
            (
                "a tree whose edges lead away from its first node",
                (GraphKind::Tree, true),
                self.hints_at("rooted") && self.hints_at("binary_tree"),
            ),
            ("a tree", (GraphKind::Tree, false), self.hints_at("binary_tree")),
            (
                "a graph without cycles",
                (GraphKind::Dag, false),
                self.hints_at("acyclic") || is_in_doubt && self.hints_at("directed"),
            ),
            (
                "a connected graph",
                (GraphKind::Connected, false),
                self.hints_at("graph") && (is_in_doubt || self.hints_at("connected")),
            ),
            (
                "a graph without loops and repeated edges",
                (GraphKind::Simple, false),
                self.hints_at("graph") && is_in_doubt,
            ),
        ];
        let graphs = kinds.into_iter().filter(|(.., is_likely)| {
            *is_likely
                && !has_repeated_edges(self.slot(slot))
                && ty.base.is_integer()
                && first.seen(self.names.slots).is_some_and(|[least, _]| least >= 0)
        });
        let mut choice: Choice = graphs
            .map(|(text, (kind, is_directed), _)| {
                (format!("{name} is {text}"), vec![Fact::Graph { slot, kind, is_directed }])
            })
            .collect();
        if is_in_doubt && ty.base.is_integer() {
            let orders = [
                ("<", relation(first, Sign::Below(1), second)),
                ("<=", relation(first, AT_MOST, second)),
                (">=", relation(second, AT_MOST, first)),
                ("!=", relation(first, Sign::Unequal, second)),
            ];
            choice.extend(orders.map(|(symbol, fact)| {
                (format!("{first_text} {symbol} {second_text}"), vec![fact])
            }));
        }
        vec![choice]
    }

    fn orders(&self, slot: usize) -> Vec<Choice> {
        let (Slot { name, ty, values, .. }, whole) = (self.slot(slot), Place::whole(slot));
        let is_in_doubt = self.is_in_doubt(slot);
        let longest = values.iter().filter_map(Value::len).max().unwrap_or(0);
        let mut choices = Vec::new();
        if longest < 2 {
            return choices;
        }
        if ty.depth == 1
            && ty.base.is_integer()
            && (self.mentions[slot] == Mention::ByName || self.hints_at("permutation"))
            && longest > 2
            && !self
                .stated
                .iter()
                .any(|fact| matches!(fact, Fact::OneOf(place, _) if *place == whole))
        {
            let from = |first: i128| {
                let last = Formula::from(whole.length(0)).plus(first - 1);
                let facts = vec![
                    Fact::Distinct(whole),
                    relation(Formula::Whole(first), AT_MOST, whole.value()),
                    relation(whole.value(), AT_MOST, last),
                ];
                (format!("{name} is a permutation"), facts)
            };
            choices.push(vec![from(0), from(1)]);
        }
        // A hint in the description is ignored once the constraints have stated that rule for some input.
        let is_hinted = |cue: &str, is_it: fn(&Fact) -> bool| {
            self.hints_at(cue) && (is_in_doubt || !self.stated.iter().any(is_it))
        };
        let is_list = ty.depth > 0 || ty.base.has_nodes();
        let may_be_distinct = is_hinted("distinct", |fact| matches!(fact, Fact::Distinct(_)));
        if may_be_distinct && (is_list || is_in_doubt)
            || is_list && self.mentions[slot] == Mention::ByName
        {
            let column = Place { slot, column: Some(0) };
            let by_column = (self.parts(slot).len() > 1 && may_be_distinct && is_in_doubt)
                .then(|| (format!("{name}[i][0] is distinct"), vec![Fact::Distinct(column)]));
            choices.push(
                by_column
                    .into_iter()
                    .chain([(
                        format!("the items of {name} are distinct"),
                        vec![Fact::Distinct(whole)],
                    )])
                    .collect(),
            );
        }
        if is_list && is_hinted("sorted", |fact| matches!(fact, Fact::Sorted(..))) {
            choices.push(vec![(
                format!("{name} is sorted"),
                vec![Fact::Sorted(whole, Sorted::ASCENDING)],
            )]);
        }
        choices
    }

    fn texts(&self, slot: usize) -> Vec<Choice> {
        let choice = |(text, place): (String, Place)| {
            let samples: Vec<String> = place
                .samples(self.names.slots)
                .into_iter()
                .flat_map(Value::leaves)
                .map(Value::words)
                .collect();
            let words: BTreeSet<&String> = samples.iter().collect();
            let mut choice = Choice::new();
            let is_in_doubt = self.is_in_doubt(slot);
            let sources = self.names.slots[..slot]
                .iter()
                .filter(|slot| slot.ty.base == Base::String && slot.ty.depth == 1 && is_in_doubt);
            choice.extend(sources.map(|slot| {
                (format!("{text} is one of {}", slot.name), vec![member_of(place, slot)])
            }));
            if is_in_doubt && words.len() <= 6 && samples.len() >= 2 * words.len().max(2) {
                choice.push((
                    format!("{text} is one of the examples' words"),
                    vec![one_of_words(place, words)],
                ));
            }
            let formats = self
                .prose
                .wording
                .rules(RuleList::Formats)
                .filter(|(sign, _)| samples.iter().any(|sample| sign.is_match(sample)));
            let patterns = formats
                .map(|(_, pattern)| pattern.to_string())
                .chain(common_form(&samples))
                .filter(|_| is_in_doubt || self.hints_at("format"));
            choice.extend(patterns.map(|pattern| {
                (format!("{text} matches {pattern}"), vec![Fact::Pattern(place, pattern)])
            }));
            choice
        };
        self.parts(slot)
            .into_iter()
            .filter(|_| self.slot(slot).ty.base == Base::String)
            .map(choice)
            .collect()
    }

    /// A single number is often at most an earlier one, or a length.
    fn numbers(&self, slot: usize) -> Vec<Choice> {
        let (Slot { name, ty, .. }, own) = (self.slot(slot), Place::whole(slot).value());
        if ty.dimensions() > 0 || !ty.base.is_integer() || self.mentions[slot] != Mention::ByName {
            return Vec::new();
        }
        let lists = self.names.slots[..slot].iter().filter(|list| {
            list.ty.base.has_nodes() || list.ty.depth == 1 && list.ty.base.is_integer()
        });
        let member = |list: &Slot| {
            (format!("{name} is one of {}", list.name), vec![member_of(own.place, list)])
        };
        let at_most = |(text, count): (String, Quantity)| {
            vec![(format!("{name} <= {text}"), vec![relation(own, AT_MOST, count)])]
        };
        let counts = self.counts(slot).into_iter().filter(|(_, count)| *count != own);
        [lists.filter(|_| self.hints_at("member")).map(member).collect()]
            .into_iter()
            .chain(counts.map(at_most))
            .collect()
    }
}

fn is_square(rows: &Value) -> bool {
    rows.items().iter().all(|row| row.len() == rows.len())
}

/// If all the strings have the same marks between their words, a pattern that mixes their words.
fn common_form(samples: &[String]) -> Option<String> {
    let split = |text: &String| -> Vec<String> {
        let letters: Vec<char> = text.chars().collect();
        letters
            .chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric())
            .map(String::from_iter)
            .collect()
    };
    let mut rows: Vec<Vec<String>> = samples.iter().take(60).map(split).collect();
    rows.sort_by_key(Vec::len);
    let forms: Vec<&[Vec<String>]> = rows.chunk_by(|a, b| a.len() == b.len()).collect();
    // Several forms, such as those of commands, count only if each is seen again and again.
    let is_regular = forms.len() == 1 || forms.len() <= 3 && rows.len() >= 2 * forms.len();
    if !is_regular
        || rows.iter().any(|row| !(2..=20).contains(&row.len()))
        || rows.iter().all(|row| *row == rows[0])
    {
        return None;
    }
    let pattern = |rows: &[Vec<String>]| {
        let part = |at: usize| {
            let seen: BTreeSet<String> =
                rows.iter().map(|row| regex_lite::escape(&row[at])).collect();
            let all = seen.iter().cloned().collect::<Vec<_>>().join("|");
            if seen.len() == 1 { all } else { format!("({all})") }
        };
        (0..rows[0].len()).map(part).collect::<String>()
    };
    Some(forms.into_iter().map(pattern).collect::<Vec<_>>().join("|"))
}
