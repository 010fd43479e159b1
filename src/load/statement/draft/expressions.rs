//! Spells formulas and relations as the expressions of a declaration.

use super::facts::{Fact, Relation, Sign};
use super::formula::{Aspect, Formula, Place, Quantity, below, bound_of};
use super::keys::TableWriter;
use crate::inputs::{Value, WrittenBound};

/// Where an expression stands, which decides how it names a list's items.
#[derive(Clone, Copy)]
enum Context {
    /// In this quantity's own key.
    Key(Quantity),
    /// In a rule for each row of this slot.
    Row(usize),
    /// Inside `all(... for i in ...)`.
    Loop,
}

impl TableWriter<'_> {
    pub(super) fn bound(
        &self,
        formula: &Formula,
        of: Quantity,
        end: usize,
    ) -> Option<WrittenBound> {
        formula.constant().map(bound_of).or_else(|| {
            self.spell(formula, Context::Key(of), end == 1).map(WrittenBound::Expression)
        })
    }

    pub(super) fn column_name(&self, place: Place) -> String {
        let stated = self
            .names
            .columns
            .iter()
            .find(|(_, other)| *other == place)
            .map(|(name, _)| name.as_str());
        let is_free = |name: &&str| {
            let is_taken_here = self.names.columns.iter().any(|(other, own)| {
                own.slot == place.slot && *own != place && other.starts_with(name)
            });
            !is_taken_here
                && !["index", "i", "row", "item", "in", "for", "and", "or", "not"].contains(name)
                && self.names.slots.iter().all(|slot| slot.name != *name)
        };
        let stem = stated.and_then(|name| name.strip_suffix("_i").or(name.strip_suffix("_j")));
        stem.into_iter().chain(stated).find(is_free).map_or_else(
            || format!("{}_{}", self.names.slots[place.slot].name, place.column.unwrap_or(0)),
            Into::into,
        )
    }

    /// Whether the quantity has one value for each item of its slot.
    fn is_per_item(&self, Quantity { place, aspect }: Quantity) -> bool {
        let depth = self.names.slots[place.slot].ty.depth;
        match (aspect, place.column) {
            (Aspect::Value, None) => depth == 1,
            (Aspect::Length(level), None) => {
                level == 1 && !self.facts.contains(&Fact::Rectangular(place.slot))
            }
            (_, Some(_)) => depth == 2,
        }
    }

    /// Writes a formula as an expression. If `is_ceiling`, it must hold as an upper bound, so a
    /// quantity with many values is written as their minimum.
    fn spell(&self, formula: &Formula, context: Context, is_ceiling: bool) -> Option<String> {
        formula.spell(!is_ceiling, &|leaf, takes_greatest| match leaf {
            Formula::Of(quantity) => {
                self.spell_quantity(*quantity, context, if takes_greatest { "max" } else { "min" })
            }
            Formula::Written(text, _) => Some(text.clone()),
            _ => Some(if matches!(context, Context::Loop) { "i" } else { "index" }.into()),
        })
    }

    fn spell_quantity(
        &self,
        quantity: Quantity,
        context: Context,
        extreme: &str,
    ) -> Option<String> {
        let (Quantity { place, aspect }, slots) = (quantity, self.names.slots);
        let name = &slots[place.slot].name;
        let measured =
            |item: String| if aspect == Aspect::Value { item } else { format!("len({item})") };
        let part_of = |item: &str| {
            measured(format!(
                "{item}{}",
                place.column.map_or(String::new(), |column| format!("[{column}]"))
            ))
        };
        let lengths = |slot: usize| {
            below(slots[slot].values.iter().collect(), 0)
                .into_iter()
                .map(Value::len)
                .collect::<Vec<_>>()
        };
        match context {
            Context::Key(Quantity { place: Place { slot, .. }, .. }) | Context::Row(slot)
                if slot == place.slot && place.column.is_some() =>
            {
                Some(measured(self.column_name(place)))
            }
            _ if place.column.is_some() && slots[place.slot].ty.depth == 1 => Some(part_of(name)),
            Context::Loop if self.is_per_item(quantity) => Some(part_of(&format!("{name}[i]"))),
            Context::Key(other)
                if self.is_per_item(quantity)
                    && self.is_per_item(other)
                    && lengths(other.place.slot) == lengths(place.slot) =>
            {
                Some(part_of(&format!("{name}[index]")))
            }
            _ if self.is_per_item(quantity)
                && (place.column.is_some() || aspect != Aspect::Value) =>
            {
                Some(format!("{extreme}({} for item in {name})", part_of("item")))
            }
            _ => self.names.spell_single(quantity).or_else(|| {
                (aspect == Aspect::Value)
                    .then(|| format!("{extreme}({})", slots[place.slot].items()))
            }),
        }
    }

    /// Writes a relation as an `assume` rule, and returns it with the slot that it belongs to.
    pub(super) fn rule(
        &self,
        Relation { left, sign, right, .. }: &Relation,
    ) -> Option<(usize, String)> {
        let slot = left.last_slot().max(right.last_slot())?;
        let quantities: Vec<Quantity> = left.quantities().chain(right.quantities()).collect();
        let many: Vec<Quantity> = quantities
            .into_iter()
            .filter(|quantity| {
                self.is_per_item(*quantity) || self.names.spell_single(*quantity).is_none()
            })
            .collect();
        let (symbol, left) = match sign {
            Sign::Below(0) => ("<=", left.clone()),
            Sign::Below(gap) => ("<", left.clone().plus(gap - 1)),
            Sign::Equal => ("==", left.clone()),
            Sign::Unequal => ("!=", left.clone()),
        };
        let spelled = |context| {
            Some(format!(
                "{} {symbol} {}",
                self.spell(&left, context, false)?,
                self.spell(right, context, true)?
            ))
        };
        let name_of = |quantity: &Quantity| &self.names.slots[quantity.place.slot].name;
        let rule = match (&many[..], &left, right.constant()) {
            ([only], Formula::Of(quantity), Some(number))
                if only == quantity
                    && *sign == Sign::Unequal
                    && quantity.place.column.is_none()
                    && quantity.aspect == Aspect::Value =>
            {
                format!("count({}, {number}) == 0", name_of(quantity))
            }
            _ if many
                .iter()
                .all(|quantity| quantity.place.slot == slot && quantity.place.column.is_some()) =>
            {
                spelled(Context::Row(slot))?
            }
            ([first, ..], ..) if many.iter().all(|quantity| self.is_per_item(*quantity)) => {
                format!("all({} for i in range(len({})))", spelled(Context::Loop)?, name_of(first))
            }
            _ if matches!(sign, Sign::Below(_)) => spelled(Context::Row(usize::MAX))?,
            _ => return None,
        };
        Some((slot, rule))
    }
}
