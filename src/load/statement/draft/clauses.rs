//! Turns the clauses of a language's table into facts. `english.toml` describes the clauses, and `lines` finds them.

use super::assumptions;
use super::facts::{Claim, Fact, Relation, Sign, member_of, one_of_words, relation};
use super::formula::{Formula, Place};
use super::names::{Names, Part, Scope};
use super::values::AllowedValues;
use crate::inputs::{Base, Sorted, WrittenBound, WrittenChoices};
use crate::load::statement::problem::Slot;
use crate::load::statement::wording::Wording;

/// What a rule in a language's table says about a sentence, written as `VERB SUBJECTS: ARGUMENT`.
pub(super) struct Clause {
    verb: String,
    subjects: Vec<String>,
    argument: String,
}

/// Splits the text at the commas outside brackets.
fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_comma = |c: char| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        c == ',' && depth <= 0
    };
    text.split(is_comma).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The groups of a chain such as `0 <= a, b < n`, and the signs between them, from least to greatest.
fn chain(text: &str) -> (Vec<Vec<&str>>, Vec<Sign>) {
    let is_sign = |c: char| "<>=!".contains(c);
    // The brackets around a chain, and any name before them, belong to neither of its ends.
    let surplus =
        |part: &str| part.matches('(').count() as isize - part.matches(')').count() as isize;
    let mut text = text.trim();
    while text.split(is_sign).next().is_some_and(|first| surplus(first) > 0)
        && let Some((_, rest)) = text.split_once('(')
    {
        text = rest;
    }
    while text.rsplit(is_sign).next().is_some_and(|last| surplus(last) < 0)
        && let Some((rest, _)) = text.rsplit_once(')')
    {
        text = rest;
    }
    let mut groups: Vec<Vec<&str>> =
        text.split(is_sign).filter(|group| !group.is_empty()).map(split_list).collect();
    let sign = |written: &str| match written {
        "<" | ">" => Sign::Below(1),
        "<=" | ">=" => Sign::Below(0),
        "!=" => Sign::Unequal,
        _ => Sign::Equal,
    };
    let mut signs: Vec<Sign> =
        text.split(|c| !is_sign(c)).filter(|part| !part.is_empty()).map(sign).collect();
    if text.contains('>') && text.contains('<') || signs.len() + 1 != groups.len() {
        return Default::default();
    }
    if text.contains('>') {
        groups.reverse();
        signs.reverse();
    }
    (groups, signs)
}

impl Clause {
    pub(super) fn parse(text: &str) -> Self {
        let (head, argument) = text.split_once(':').unwrap_or((text, ""));
        let (verb, subjects) = head.trim().split_once(' ').unwrap_or((head.trim(), ""));
        let subjects = ["and", "or", "와", "과"].iter().fold(
            subjects.replace(['(', ')'], " "),
            |all, word| {
                if word.is_ascii() {
                    all.replace(&format!(" {word} "), ",")
                } else {
                    all.replace(word, ",")
                }
            },
        );
        Self {
            verb: verb.into(),
            subjects: split_list(&subjects).into_iter().map(Into::into).collect(),
            argument: argument.trim().into(),
        }
    }

    /// Whether it states a condition together with what follows from it.
    pub(super) fn is_conditional(&self) -> bool {
        self.verb == "holds"
    }

    /// Returns the argument once for each subject, with that subject in place of `@`.
    fn chains(&self) -> Vec<String> {
        match self.subjects.is_empty() {
            true => vec![self.argument.clone()],
            false => {
                self.subjects.iter().map(|subject| self.argument.replace('@', subject)).collect()
            }
        }
    }

    /// Adds the names that the clause gives to columns and lengths.
    pub(super) fn define(&self, names: &mut Names) {
        for scope in names.scopes() {
            match self.verb.as_str() {
                "row" => self
                    .subjects
                    .iter()
                    .for_each(|subject| define_row(subject, &self.argument, names, scope)),
                "rule" => {
                    self.chains().iter().for_each(|chain| define_symbols(chain, names, scope))
                }
                _ => {}
            }
        }
    }

    pub(super) fn claims(&self, names: &Names, wording: &Wording) -> Vec<Claim> {
        match self.verb.as_str() {
            "nothing" => Vec::new(),
            "calls" => {
                let most = names
                    .scopes()
                    .first()
                    .and_then(|scope| names.formula(&self.argument, *scope)?.constant());
                vec![most.map(|most| vec![Fact::MostCalls(most)])]
            }
            "rule" => self.chains().iter().flat_map(|text| relations(text, names)).collect(),
            "total" => (self.subjects.iter())
                .flat_map(|text| {
                    in_any_scope(names, |scope| {
                        assumptions::total(text, &self.argument, names, scope)
                    })
                })
                .collect(),
            "command" => {
                let slot = names.slots.iter().position(|slot| slot.method.is_some());
                let rule = |slot: usize| {
                    Some(format!(
                        "count({}, '{}') >= 1",
                        names.slots[slot].block.as_ref()?,
                        self.argument
                    ))
                };
                vec![slot.and_then(|slot| Some(vec![Fact::Assume(slot, rule(slot)?)]))]
            }
            "tuples" => {
                in_any_scope(names, |scope| assumptions::tuples(&self.subjects, names, scope))
            }
            "holds" => vec![assumptions::condition(&self.argument, names)],
            "cell" => (self.subjects.iter())
                .flat_map(|text| {
                    in_any_scope(names, |scope| {
                        assumptions::letter_at(text, &self.argument, names, scope)
                    })
                })
                .collect(),
            _ if self.subjects == ["*"] => {
                let each = (0..names.slots.len())
                    .map(|slot| Part { place: Place::whole(slot), levels: 0 });
                let suits = |part: &Part| {
                    let is_text = names.slots[part.place.slot].ty.base == Base::String;
                    match self.verb.as_str() {
                        "graph" | "distinct" => names.dimensions(part.place) > usize::from(is_text),
                        "assume" | "sorted" => names.dimensions(part.place) > 0,
                        _ => true,
                    }
                };
                let claims: Vec<Claim> = each
                    .filter(suits)
                    .map(|subject| self.about(subject, names, wording))
                    .filter(Option::is_some)
                    .collect();
                if claims.is_empty() { vec![None] } else { claims }
            }
            _ => {
                let about = |text: &String| {
                    in_any_scope(names, |scope| {
                        self.about(names.part(text, scope)?, names, wording)
                    })
                };
                self.subjects.iter().flat_map(about).collect()
            }
        }
    }

    fn about(&self, subject: Part, names: &Names, wording: &Wording) -> Claim {
        let Part { place, levels } = subject;
        let slot = &names.slots[place.slot];
        let is_list = slot.ty.dimensions() > 0;
        // The key `distinct` compares only the outermost list's items, or one column of them.
        let is_outermost = is_list && (levels <= 1 || place.column.is_some());
        let is_grid = slot.ty.depth == 2 && place.column.is_none();
        let name = &slot.name;
        let says = |cue: &str| wording.has(cue, &[self.argument.to_lowercase()]);
        Some(match self.verb.as_str() {
            "row" => {
                let width = Formula::Whole(split_list(&self.argument).len() as i128);
                vec![relation(place.length(slot.ty.depth.checked_sub(1)?), Sign::Equal, width)]
            }
            "unique" if is_grid && levels == 1 => vec![Fact::Assume(
                place.slot,
                format!("all(len(set(row)) == len(row) for row in {name})"),
            )],
            "unique" | "distinct" if is_grid && (levels == 2 || self.verb == "unique") => {
                vec![Fact::Assume(
                    place.slot,
                    format!("all(all(count({name}, cell) == 1 for cell in row) for row in {name})"),
                )]
            }
            "unique" | "distinct"
                if is_outermost && (slot.ty.depth > 0 || !slot.subscripts.starts_with_row) =>
            {
                vec![Fact::Distinct(place)]
            }
            "distinct" if slot.subscripts.starts_with_row && slot.method.is_none() => {
                let rows = slot.block.as_ref()?;
                vec![Fact::Assume(place.slot, format!("len(set({rows}.{name})) == len({rows})"))]
            }
            "sorted" if is_list && (levels == 0 || place.column.is_some()) => {
                let order = match (says("rotated"), says("descending")) {
                    (true, _) => Sorted::Rotated,
                    (_, true) => Sorted::Descending,
                    _ => Sorted::ASCENDING,
                };
                let distinct = says("strict").then_some(Fact::Distinct(place));
                distinct.into_iter().chain([Fact::Sorted(place, order)]).collect()
            }
            "rows" | "columns" if names.dimensions(place) == 2 && slot.ty.base != Base::String => {
                let sign = [["<=", "<"], [">=", ">"]][usize::from(says("descending"))]
                    [usize::from(says("strict"))];
                vec![Fact::Assume(
                    place.slot,
                    assumptions::sorted_grid(name, self.verb == "rows", sign),
                )]
            }
            "degrees" if is_grid => {
                vec![Fact::Assume(place.slot, assumptions::degrees(name, &self.argument))]
            }
            "each" if names.dimensions(place) == 0 && place.column.is_none() => {
                vec![assumptions::in_last_input(
                    self.argument.replace('@', name),
                    place.slot,
                    names,
                )]
            }
            "each" => {
                let rule = format!("all({} for item in @)", self.argument.replace('@', "item"));
                vec![assumptions::about_all(
                    Part { place, levels: levels.saturating_sub(1) },
                    &rule,
                    names,
                )]
            }
            "rectangular" if slot.ty.dimensions() > 1 => vec![Fact::Rectangular(place.slot)],
            "graph" if is_grid && slot.ty.base.is_integer() => {
                let kind = serde_json::from_value(self.argument.as_str().into()).ok()?;
                vec![Fact::Graph { slot: place.slot, kind, is_directed: false }]
            }
            "pattern" if slot.ty.base == Base::String => {
                vec![Fact::Pattern(place, self.argument.clone())]
            }
            "numeral" if slot.ty.base == Base::String => {
                vec![Fact::Pattern(place, r"0|[1-9]\d*".into())]
            }
            "numeral" if slot.ty.depth == 1 => {
                vec![Fact::Assume(place.slot, format!("len({name}) == 1 or {name}[0] != 0"))]
            }
            "huge" if place.column.is_none() => {
                let (least, most) = self.argument.split_once(',')?;
                vec![Fact::Huge(place.slot, [least, most].map(|text| text.trim().into()))]
            }
            "occurs" => vec![assumptions::about_all(subject, &self.argument, names)],
            "assume" if place.column.is_none() => {
                vec![assumptions::in_last_input(
                    self.argument.replace('@', name),
                    place.slot,
                    names,
                )]
            }
            "member" => {
                let at = names.slots.iter().position(|slot| slot.name == self.argument)?;
                let rule = format!("all(count({}, item) >= 1 for item in {name})", self.argument);
                match at < place.slot {
                    true => vec![member_of(place, &names.slots[at])],
                    false => vec![Fact::Assume(at, rule)],
                }
            }
            "letters" | "among" => {
                let listed = AllowedValues::read(&self.argument, wording)?;
                let is_letter = slot.ty.base == Base::Char
                    || self.verb == "letters"
                    || levels == names.dimensions(place);
                match (slot.ty.base, listed.words().filter(|_| !is_letter)) {
                    (Base::String, Some(words)) => vec![one_of_words(place, words)],
                    (Base::String | Base::Char, _) => vec![Fact::Letters(place, listed.letters()?)],
                    _ => numbers(place, listed.numbers()?),
                }
            }
            _ => return None,
        })
    }
}

/// Returns the different claims from all scopes in which the names mean something, or else one `None`.
fn in_any_scope(names: &Names, facts: impl Fn(Scope) -> Claim) -> Vec<Claim> {
    let mut all: Vec<Claim> = Vec::new();
    for claim in names.scopes().into_iter().map(facts).filter(Option::is_some) {
        all.extend((!all.contains(&claim)).then_some(claim));
    }
    if all.is_empty() { vec![None] } else { all }
}

fn numbers(place: Place, numbers: Vec<i128>) -> Vec<Fact> {
    let (least, most) = (numbers[0], numbers[numbers.len() - 1]);
    let mut facts = vec![
        relation(Formula::Whole(least), Sign::Below(0), place.value()),
        relation(place.value(), Sign::Below(0), Formula::Whole(most)),
    ];
    facts.extend((most - least >= numbers.len() as i128).then(|| {
        Fact::OneOf(
            place,
            WrittenChoices::Values(
                numbers.iter().map(|&number| WrittenBound::Int(number as i64)).collect(),
            ),
        )
    }));
    facts
}

/// Makes a separate claim for each pair of formulas in a chain, so that one mistake doesn't lose the rest.
fn relations(text: &str, names: &Names) -> Vec<Claim> {
    let (groups, signs) = chain(text);
    let mut claims = if groups.is_empty() { vec![None] } else { Vec::new() };
    for (first, last) in (0..groups.len())
        .flat_map(|first| (first + 1..groups.len().min(8)).map(move |last| (first, last)))
    {
        let joined = signs[first..last].iter().copied().map(Some).reduce(|a, b| match (a?, b?) {
            (Sign::Below(a), Sign::Below(b)) => Some(Sign::Below(a + b)),
            (Sign::Unequal, _) | (_, Sign::Unequal) => None,
            (Sign::Equal, other) | (other, Sign::Equal) => Some(other),
        });
        let (Some(sign), is_implied) = (joined.flatten(), last > first + 1) else { continue };
        for (left, right) in groups[first]
            .iter()
            .flat_map(|left| groups[last].iter().map(move |right| (left, right)))
            .take(40)
        {
            let own = in_any_scope(names, |scope| {
                let sides = [names.formula(left, scope)?, names.formula(right, scope)?];
                let [left, right] = with_index_from_zero(sides, names)?;
                match left == right || left.last_slot().or(right.last_slot()).is_none() {
                    // Such a relation defines a symbol or compares two numbers, so it adds no fact.
                    true => (sign == Sign::Equal || left.constant().is_some()).then(Vec::new),
                    false => Some(vec![Fact::Relation(Relation { left, sign, right, is_implied })]),
                }
            });
            claims.extend(own.into_iter().filter(|claim| claim.is_some() || !is_implied));
        }
    }
    // One symbol for the length of every row makes them equal, and so does naming only the first row.
    let is_symbol = |text: &&str| names.symbols.iter().any(|(known, _)| known == text);
    let is_shared = signs.contains(&Sign::Equal) && groups.iter().flatten().any(is_symbol);
    for row in groups
        .iter()
        .flatten()
        .filter(|group| group.ends_with("[0].length") || is_shared && group.ends_with("].length"))
    {
        let rows = |scope| {
            names
                .formula(row, scope)?
                .quantities()
                .next()
                .filter(|quantity| *quantity == Place::whole(quantity.place.slot).length(1))
        };
        claims.extend(
            in_any_scope(names, |scope| Some(vec![Fact::Rectangular(rows(scope)?.place.slot)]))
                .into_iter()
                .filter(Option::is_some),
        );
    }
    claims
}

/// Rewrites `i` in a relation for an index that counts from 0. In the statement, it counts from the
/// first subscript of the list that the relation is about.
fn with_index_from_zero(sides: [Formula; 2], names: &Names) -> Option<[Formula; 2]> {
    let has_index = sides.iter().any(|formula| formula.leaves().contains(&&Formula::Index));
    let Some(slot) = sides.iter().filter_map(Formula::last_slot).max().filter(|_| has_index) else {
        return Some(sides);
    };
    let Slot { ty, subscripts, .. } = &names.slots[slot];
    let shifted =
        |leaf: &Formula| (*leaf == Formula::Index).then(|| Formula::Index.plus(subscripts.first));
    (ty.dimensions() > 0).then(|| sides.map(|formula| formula.mapped(&shifted)))
}

fn define_row(subject: &str, columns: &str, names: &mut Names, scope: Scope) {
    let Some(Part { place: Place { slot, column: None }, .. }) = names.part(subject, scope) else {
        return;
    };
    let (columns, depth) = (split_list(columns), names.slots[slot].ty.depth);
    let rows =
        super::formula::below(names.slots[slot].values.iter().collect(), depth.saturating_sub(1));
    if !(1..=2).contains(&depth) || rows.iter().any(|row| row.len() != Some(columns.len())) {
        return;
    }
    for (column, name) in columns.into_iter().enumerate() {
        let entry = (name.to_string(), Place { slot, column: Some(column) });
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        names.columns.extend((is_name && !names.columns.contains(&entry)).then_some(entry));
    }
}

/// Learns what `n` means from an equation such as `n == nums.length`, `edges.length == n - 1` or
/// `2 * n == row.length`.
fn define_symbols(text: &str, names: &mut Names, scope: Scope) {
    let (groups, signs) = chain(text);
    for (at, _) in signs.iter().enumerate().filter(|(_, sign)| **sign == Sign::Equal) {
        for (unknown, known) in [(at, at + 1), (at + 1, at)] {
            let (&[unknown], Some(formula)) = (
                &groups[unknown][..],
                groups[known].first().and_then(|group| names.formula(group, scope)),
            ) else {
                continue;
            };
            let unknown = unknown.replace(' ', "");
            let (factor, rest) =
                unknown.split_at(unknown.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
            let rest = rest.trim_start_matches('*');
            let (name, offset) = rest.split_at(
                rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()),
            );
            let Ok(offset) = (if offset.is_empty() { Ok(0) } else { offset.parse::<i64>() }) else {
                continue;
            };
            let formula = formula.plus(-i128::from(offset));
            let formula = match factor.parse::<i64>() {
                Ok(factor) => Formula::binary('/', formula, Formula::Whole(factor.into())),
                Err(_) => formula,
            };
            if name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name != "i"
                && formula.last_slot().is_some()
                && names.formula(name, scope).is_none()
            {
                names.symbols.push((name.into(), formula));
            }
        }
    }
}
