//! Finds the slot or the column that a name in a statement stands for.

use super::formula::{Aspect, Formula, Place, Quantity};
use crate::inputs::{Base, is_same_name};
use crate::load::statement::problem::Slot;

/// All that a statement's names can stand for.
#[derive(Clone, Default)]
pub(super) struct Names<'a> {
    pub slots: &'a [Slot],
    pub columns: Vec<(String, Place)>,
    /// The names that the statement defines as formulas, as `n == nums.length` does.
    pub symbols: Vec<(String, Formula)>,
    /// The one method whose names count, if not all do.
    pub method: Option<usize>,
}

/// One way to resolve names. A name may belong to several methods, or to several slots as `nodes`
/// does to each tree. So a rule is read once for each `method`, and for each such slot as the
/// `focus`.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    method: Option<usize>,
    focus: Option<usize>,
}

pub(super) enum Subscript {
    Each,
    At(Formula),
}

/// What a rule is about: a place, or what lies some levels down in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Part {
    pub place: Place,
    pub levels: usize,
}

impl Names<'_> {
    pub(super) fn scopes(&self) -> Vec<Scope> {
        let mut methods: Vec<Option<usize>> = self.slots.iter().map(|slot| slot.method).collect();
        methods.dedup();
        methods.retain(|method| self.method.is_none() || *method == self.method);
        let is_shared = |at: usize| {
            let mut of_slot = self.columns.iter().filter(|(_, place)| place.slot == at);
            of_slot.any(|(name, _)| {
                self.columns.iter().any(|(other, place)| other == name && place.slot != at)
            })
        };
        let alike =
            (0..self.slots.len()).filter(|&at| self.slots[at].ty.base.has_nodes() || is_shared(at));
        let mut focuses: Vec<Option<usize>> = alike.map(Some).collect();
        focuses.extend(focuses.is_empty().then_some(None));
        methods
            .into_iter()
            .flat_map(|method| focuses.iter().map(move |&focus| Scope { method, focus }))
            .collect()
    }

    pub(super) fn is_known(&self, name: &str) -> bool {
        let is_column = self.columns.iter().any(|(known, _)| known == name);
        is_column || self.slots.iter().any(|slot| slot.name == name) || self.symbol(name).is_some()
    }

    /// The slots that a word is the name of, or the name of a column of.
    pub(super) fn slots_named(&self, word: &str) -> Vec<usize> {
        let symbol = self.symbol(word).and_then(Formula::last_slot);
        self.scopes()
            .into_iter()
            .filter_map(|scope| Some(self.place(word, scope)?.slot))
            .chain(symbol)
            .collect()
    }

    pub(super) fn symbol(&self, name: &str) -> Option<&Formula> {
        self.symbols
            .iter()
            .find(|(known, _)| is_same_spelling(known, name))
            .map(|(_, formula)| formula)
    }

    pub(super) fn place(&self, name: &str, scope: Scope) -> Option<Place> {
        let visible = || {
            (0..self.slots.len())
                .rev()
                .filter(|&at| [None, scope.method].contains(&self.slots[at].method))
        };
        let slot = |is_it: &dyn Fn(&str) -> bool| {
            visible().find(|&at| is_it(&self.slots[at].name)).map(Place::whole)
        };
        let column = |is_it: &dyn Fn(&str) -> bool| {
            let own = self.columns.iter().filter(|(_, place)| visible().any(|at| at == place.slot));
            let places = own.filter(|(known, _)| is_it(known)).map(|(_, place)| *place);
            places.min_by_key(|place| Some(place.slot) != scope.focus)
        };
        // Copied text has `ui` for `u_i`, and a statement may also call the same column `u_j`.
        let stem = |name: &str| {
            name.strip_suffix(['i', 'j'])
                .map_or(name, |stem| stem.trim_end_matches('_'))
                .to_string()
        };
        let of_nodes = || {
            scope
                .focus
                .filter(|&at| self.slots[at].ty.base.has_nodes())
                .filter(|_| ["nodes", "Node", "node", "TreeNode"].contains(&name))
                .map(Place::whole)
        };
        slot(&|known| known == name)
            .or_else(|| column(&|known| is_same_spelling(known, name)))
            .or_else(of_nodes)
            .or_else(|| {
                visible()
                    .find(|&at| self.slots[at].other_names.iter().any(|text| text == name))
                    .map(Place::whole)
            })
            .or_else(|| {
                self.symbol(name).is_none().then(|| slot(&|known| is_same_name(known, name)))?
            })
            .or_else(|| column(&|known| name.len() > 1 && stem(known) == stem(name)))
            // Statements mix up `word[i]` and `words[i]`.
            .or_else(|| {
                let is_free = name.len() > 3 && self.symbol(name).is_none();
                slot(&|known| is_free && known.strip_suffix('s') == Some(name))
            })
    }

    pub(super) fn descend(&self, place: Place, subscripts: &[Subscript]) -> Option<Part> {
        let ty = self.slots[place.slot].ty;
        match subscripts {
            [Subscript::Each, Subscript::At(column), rest @ ..]
                if ty.depth == 2 && place.column.is_none() =>
            {
                let column =
                    usize::try_from(column.constant()?).ok().filter(|column| *column < 10)?;
                self.descend(Place { column: Some(column), ..place }, rest)
            }
            all if all.iter().all(|subscript| matches!(subscript, Subscript::Each)) => {
                Some(Part { place, levels: all.len() })
                    .filter(|_| all.len() <= self.dimensions(place))
            }
            _ => None,
        }
    }

    pub(super) fn dimensions(&self, place: Place) -> usize {
        let ty = self.slots[place.slot].ty;
        ty.dimensions() - if place.column.is_some() { ty.depth } else { 0 }
    }

    /// Writes a quantity as an expression of a declaration, if it has just one value in a whole input.
    pub(super) fn spell_single(&self, Quantity { place, aspect }: Quantity) -> Option<String> {
        let Slot { name, ty, .. } = &self.slots[place.slot];
        match aspect {
            Aspect::Length(level) if place.column.is_none() => {
                Some(format!("len({name}{})", "[0]".repeat(level)))
            }
            Aspect::Value if ty.dimensions() == 0 || ty.depth == 0 && ty.base == Base::String => {
                Some(name.clone())
            }
            _ => None,
        }
    }
}

fn is_same_spelling(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.bytes().filter(|byte| *byte != b'_'));
    a.eq(b)
}
