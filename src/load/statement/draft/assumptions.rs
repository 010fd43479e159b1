//! The clauses that no key of an input can state, and that become rules in `assume`. `clauses` calls it.

use regex_lite::Captures;

use super::facts::{Claim, Fact, Sign, relation};
use super::formula::{Formula, Place};
use super::names::{Names, Part, Scope};
use crate::base::text::regex;

/// Attaches the rule to the last input that it names, or to the slot `first` if that comes later.
pub(super) fn in_last_input(rule: String, first: usize, names: &Names) -> Fact {
    let words = rule.split(|c: char| !c.is_alphanumeric() && c != '_');
    let slot_of = |word: &str| {
        let column = || Some(names.columns.iter().find(|column| column.0 == word)?.1.slot);
        names.slots.iter().position(|slot| slot.name == word).or_else(column)
    };
    Fact::Assume(words.filter_map(slot_of).fold(first, usize::max), rule)
}

/// The rule for a condition on single values, or on the values of one row. Without its `[i]`, such
/// a condition is already an expression.
pub(super) fn condition(text: &str, names: &Names) -> Claim {
    let rule = regex(r"\b(\d+) ?([A-Za-z]\b)").replace_all(text, "$1 * $2").replace("[i]", "");
    // Any other subscript is refused, since the statement may count from 1.
    (!rule.contains('[')).then(|| vec![in_last_input(rule, 0, names)])
}

/// The rule that one cell of a grid or a string, such as `C[1][1]`, is this letter.
pub(super) fn letter_at(cell: &str, letter: &str, names: &Names, scope: Scope) -> Claim {
    let Formula::Written(cell, slot) = names.formula(cell, scope)? else { return None };
    Some(vec![Fact::Assume(slot, format!("{cell} == '{letter}'"))])
}

/// The rule with all values of a list or a column in place of `@`, or once for each of its strings or rows.
pub(super) fn about_all(Part { place, levels }: Part, rule: &str, names: &Names) -> Fact {
    let name = &names.slots[place.slot].name;
    let all = place.column.map_or(name.clone(), |at| format!("(row[{at}] for row in {name})"));
    let rule = match (1..names.dimensions(place)).contains(&levels) {
        true => format!("all({} for each in {all})", rule.replace('@', "each")),
        false => rule.replace('@', &all),
    };
    let is_in_rows = |word: &str| names.columns.iter().any(|column| column.0 == word);
    match rule.split(|c: char| !c.is_alphanumeric()).any(is_in_rows) {
        true => Fact::Assume(place.slot, rule),
        false => in_last_input(rule, place.slot, names),
    }
}

/// The rule that each row of a grid is sorted, or each column. `sign` stands between an item and
/// the next.
pub(super) fn sorted_grid(name: &str, is_by_rows: bool, sign: &str) -> String {
    let (earlier, first_row, first_column) =
        if is_by_rows { ("[i][j - 1]", "", "1, ") } else { ("[i - 1][j]", "1, ", "") };
    format!(
        "all(all({name}{earlier} {sign} {name}[i][j] for j in range({first_column}len({name}[i]))) for i in range({first_row}len({name})))"
    )
}

/// The rule that no node has more than `most` edges.
pub(super) fn degrees(edges: &str, most: &str) -> String {
    let degree = |node: &str| {
        [0, 1].map(|end| format!("count((row[{end}] for row in {edges}), {node})")).join(" + ")
    };
    format!("all(max({}, {}) <= {most} for edge in {edges})", degree("edge[0]"), degree("edge[1]"))
}

/// Bounds the sum of a formula over all blocks, or else over its list.
pub(super) fn total(each: &str, most: &str, names: &Names, scope: Scope) -> Claim {
    let (formula, most) = (names.formula(each, scope)?, names.formula(most, scope)?);
    let slot = formula.last_slot()?;
    let mut facts = vec![relation(formula.clone(), Sign::Below(0), most.clone())];
    let in_block = names.spell(&formula).or_else(|| {
        let sum = names.formula(&format!("sum({each})"), scope)?;
        facts.push(relation(sum.clone(), Sign::Below(0), most.clone()));
        names.spell(&sum)
    })?;
    if let Some(block) = &names.slots[slot].block {
        let is_inside = |name: &str| {
            names.slots.iter().any(|slot| slot.name == name && slot.block.as_ref() == Some(block))
        };
        let term = regex(r"\w+").replace_all(&in_block, |found: &Captures| {
            format!("{}{}", if is_inside(&found[0]) { "each." } else { "" }, &found[0])
        });
        facts.push(Fact::Assume(
            slot,
            format!("sum({term} for each in {block}) <= {}", names.spell(&most)?),
        ));
    }
    Some(facts)
}

/// The rule that no two rows agree in all these columns.
pub(super) fn tuples(columns: &[String], names: &Names, scope: Scope) -> Claim {
    let places = columns.iter().map(|column| Some(names.part(column, scope)?.place));
    let places: Vec<Place> = places.collect::<Option<_>>()?;
    let slot = places.first()?.slot;
    let cell =
        |place: &Place| Some(format!("row[{}]", place.column.filter(|_| place.slot == slot)?));
    let cells = places.iter().map(cell).collect::<Option<Vec<_>>>()?.join(", ");
    let (name, width) = (
        &names.slots[slot].name,
        names.columns.iter().filter(|column| column.1.slot == slot).count(),
    );
    Some(vec![match places.len() == width {
        true => Fact::Distinct(Place::whole(slot)),
        false => {
            Fact::Assume(slot, format!("len(set(({cells}) for row in {name})) == len({name})"))
        }
    }])
}
