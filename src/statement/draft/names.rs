//! Reads a statement's formulas, such as `nums.length - 1` and `u_i`, as formulas over the slots.

use super::formula::{Aspect, ENDLESS, Formula, Place, Quantity};
use crate::schema::{Base, is_same_name};
use crate::statement::problem::Slot;

const LONGEST_FORMULA: usize = 120;

/// All that a statement's names can stand for.
pub(super) struct Names<'a> {
    pub slots: &'a [Slot],
    pub columns: Vec<(String, Place)>,
    /// The names that the statement defines as formulas, as `n == nums.length` does.
    pub symbols: Vec<(String, Formula)>,
}

/// One way to resolve names. A name may belong to several methods, or to several slots as `nodes`
/// does to each tree. So a rule is read once for each `method`, and for each such slot as the
/// `focus`.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    method: Option<usize>,
    focus: Option<usize>,
}

enum Subscript {
    Each,
    At(Formula),
}

/// What a rule is about: a place, or what lies some levels down in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Subject {
    pub place: Place,
    pub levels: usize,
}

impl Names<'_> {
    pub(super) fn scopes(&self) -> Vec<Scope> {
        let mut methods: Vec<Option<usize>> = self.slots.iter().map(|slot| slot.method).collect();
        methods.dedup();
        let is_shared = |at: usize| {
            let mut own = self.columns.iter().filter(|(_, place)| place.slot == at);
            own.any(|(name, _)| {
                self.columns.iter().any(|(other, place)| other == name && place.slot != at)
            })
        };
        let alike =
            (0..self.slots.len()).filter(|&at| self.slots[at].ty.base.has_nodes() || is_shared(at));
        let mut foci: Vec<Option<usize>> = alike.map(Some).collect();
        foci.extend(foci.is_empty().then_some(None));
        methods
            .into_iter()
            .flat_map(|method| foci.iter().map(move |&focus| Scope { method, focus }))
            .collect()
    }

    pub(super) fn formula(&self, text: &str, scope: Scope) -> Option<Formula> {
        let mut parser = Parser { names: self, scope, rest: text.trim() };
        (text.len() <= LONGEST_FORMULA).then(|| parser.sum())?.filter(|_| parser.rest.is_empty())
    }

    pub(super) fn subject(&self, text: &str, scope: Scope) -> Option<Subject> {
        let mut parser = Parser { names: self, scope, rest: text.trim() };
        let name = parser.word()?;
        let (place, subscripts) = (self.place(name, scope)?, parser.subscripts()?);
        parser.eat(".val");
        self.descend(place, &subscripts).filter(|_| parser.rest.is_empty())
    }

    pub(super) fn is_known(&self, name: &str) -> bool {
        self.scopes().into_iter().any(|scope| self.place(name, scope).is_some())
            || self.symbol(name).is_some()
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

    fn symbol(&self, name: &str) -> Option<&Formula> {
        self.symbols
            .iter()
            .find(|(known, _)| is_same_spelling(known, name))
            .map(|(_, formula)| formula)
    }

    fn place(&self, name: &str, scope: Scope) -> Option<Place> {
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
                    .find(|&at| self.slots[at].other_names.iter().any(|own| own == name))
                    .map(Place::whole)
            })
            .or_else(|| {
                self.symbol(name).is_none().then(|| slot(&|known| is_same_name(known, name)))?
            })
            .or_else(|| column(&|known| name.len() > 1 && stem(known) == stem(name)))
            // Statements slip between `word[i]` and `words[i]`.
            .or_else(|| {
                let is_free = name.len() > 3 && self.symbol(name).is_none();
                slot(&|known| is_free && known.strip_suffix('s') == Some(name))
            })
    }

    fn descend(&self, place: Place, subscripts: &[Subscript]) -> Option<Subject> {
        let ty = self.slots[place.slot].ty;
        match subscripts {
            [Subscript::Each, Subscript::At(column), rest @ ..]
                if ty.depth == 2 && place.column.is_none() =>
            {
                let column =
                    usize::try_from(column.constant()?).ok().filter(|column| *column < 10)?;
                self.descend(Place { column: Some(column), ..place }, rest)
            }
            all if all.iter().all(|own| matches!(own, Subscript::Each)) => {
                Some(Subject { place, levels: all.len() })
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
    a.replace('_', "") == b.replace('_', "")
}

struct Parser<'a> {
    names: &'a Names<'a>,
    scope: Scope,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn take(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        taken
    }

    fn word(&mut self) -> Option<&'a str> {
        let is_word = self.rest.starts_with(|c: char| c.is_ascii_alphabetic());
        is_word.then(|| self.take(|c| c.is_ascii_alphanumeric() || c == '_'))
    }

    fn series(
        &mut self,
        operators: &[&str],
        operand: fn(&mut Self) -> Option<Formula>,
    ) -> Option<Formula> {
        let mut left = operand(self)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = Formula::binary(operator.parse().ok()?, left, operand(self)?);
        }
        Some(left)
    }

    fn sum(&mut self) -> Option<Formula> {
        self.series(&["+", "-"], |own| own.series(&["*", "/", "%"], Self::power))
    }

    fn power(&mut self) -> Option<Formula> {
        if self.eat("-") {
            return Some(match self.power()? {
                Formula::Real(number) => Formula::Real(-number),
                other => Formula::binary('-', Formula::Whole(0), other),
            });
        }
        let base = self.atom()?;
        if self.eat("^") { Some(Formula::binary('^', base, self.power()?)) } else { Some(base) }
    }

    fn atom(&mut self) -> Option<Formula> {
        if self.eat("(") {
            return self.sum().filter(|_| self.eat(")"));
        }
        let Some(name) = self.word() else {
            let digits = self.take(|c| c.is_ascii_digit() || c == '.');
            let whole = digits.parse().ok().map(|number: i128| Formula::Whole(number.min(ENDLESS)));
            let number = whole.or_else(|| digits.parse().ok().map(Formula::Real))?;
            let is_factor = self.rest.starts_with(|c: char| c.is_ascii_alphabetic());
            return Some(if is_factor {
                Formula::binary('*', number, self.power()?)
            } else {
                number
            });
        };
        if self.eat("(") { self.call(name) } else { self.path(name) }
    }

    fn call(&mut self, name: &str) -> Option<Formula> {
        let mut arguments = vec![self.sum()?];
        while self.eat(",") {
            arguments.push(self.sum()?);
        }
        let name = ["min", "max", "sum", "floor", "abs"]
            .into_iter()
            .find(|known| *known == name)
            .filter(|_| self.eat(")"))?;
        match (name, &arguments[..]) {
            ("floor", [only]) => Some(only.clone()),
            ("abs", [_]) | ("min" | "max", [_, _, ..]) => Some(Formula::Call(name, arguments)),
            (_, [Formula::Of(Quantity { place, aspect })]) => {
                let Slot { name: list, ty, .. } = &self.names.slots[place.slot];
                let items = match (aspect, place.column) {
                    (Aspect::Length(1), None) => format!("len(item) for item in {list}"),
                    (Aspect::Value, Some(column)) if ty.depth == 2 => {
                        format!("row[{column}] for row in {list}")
                    }
                    (Aspect::Value, None) if ty.base == Base::BinaryTree => format!("{list}.value"),
                    (Aspect::Value, None) => list.clone(),
                    _ => return None,
                };
                Some(Formula::Written(format!("{name}({items})"), place.slot))
            }
            _ => None,
        }
    }

    fn subscripts(&mut self) -> Option<Vec<Subscript>> {
        let (mut subscripts, mut letters) = (Vec::new(), Vec::new());
        while self.eat("[") {
            let before = self.rest;
            let names = self.names;
            let letter =
                self.word().filter(|name| ["i", "j"].contains(name) || !names.is_known(name));
            match letter.filter(|_| self.eat("]")) {
                // `a[i][i]` is only the diagonal, so it can't stand for each cell.
                Some(letter) if letters.contains(&letter) => return None,
                Some(letter) => {
                    letters.push(letter);
                    subscripts.push(Subscript::Each);
                }
                None => {
                    self.rest = before;
                    subscripts.push(Subscript::At(self.sum().filter(|_| self.eat("]"))?));
                }
            }
        }
        Some(subscripts)
    }

    fn path(&mut self, name: &str) -> Option<Formula> {
        let names = self.names;
        let Some(place) = names.place(name, self.scope) else {
            // Copied text has `n2` for n².
            let squared = || {
                Some(Formula::binary(
                    '^',
                    names.formula(name.strip_suffix('2')?, self.scope)?,
                    Formula::Whole(2),
                ))
            };
            return names
                .symbol(name)
                .cloned()
                .or((name == "i").then_some(Formula::Index))
                .or_else(squared);
        };
        let mut subscripts = self.subscripts()?;
        let is_length = self.eat(".length") || self.eat(".size");
        self.eat("()");
        self.eat(".val");
        if is_length && matches!(&subscripts[..], [Subscript::At(Formula::Whole(0))]) {
            subscripts[0] = Subscript::Each;
        }
        let ty = names.slots[place.slot].ty;
        if let Some(Subject { place, levels }) = names.descend(place, &subscripts) {
            // If the input is a list of trees or linked lists, `nodes.length` is the size of each one.
            let levels = if name == "nodes" { ty.depth } else { levels };
            return match is_length {
                true => (levels < names.dimensions(place)).then(|| place.length(levels).into()),
                false => Some(place.value().into()),
            };
        }
        let (mut text, mut last) = (names.slots[place.slot].name.clone(), place.slot);
        for subscript in &subscripts {
            let Subscript::At(at) = subscript else { return None };
            let single = |leaf: &Formula, _| {
                leaf.quantities().next().and_then(|own| names.spell_single(own))
            };
            text += &format!("[{}]", at.spell(false, &single)?);
            last = last.max(at.last_slot().unwrap_or(0));
        }
        (!is_length && place.column.is_none()).then_some(Formula::Written(text, last))
    }
}
