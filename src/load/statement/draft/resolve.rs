//! Reads a statement's formulas, such as `nums.length - 1` and `u_i`, as formulas over the slots.

use super::formula::{Aspect, Formula, Place, Quantity, UNBOUNDED};
use super::names::{Names, Part, Scope, Subscript};
use crate::base::text::regex;
use crate::inputs::{Node, Operator, Syntax};

/// Parses a formula in which, as statements have it, `2n` is a product and `size()` a length.
fn syntax(text: &str) -> Option<Syntax> {
    let text = regex(r"\b(\d+) ?([A-Za-z])").replace_all(text, "$1*$2").replace("()", "");
    Syntax::parse(&text, |_| true).ok()
}

impl Names<'_> {
    pub(super) fn formula(&self, text: &str, scope: Scope) -> Option<Formula> {
        self.resolve(&syntax(text)?, scope).filter(|formula| !formula.is_oversized())
    }

    /// The expression for a formula that has one value in a whole input.
    pub(super) fn spell(&self, formula: &Formula) -> Option<String> {
        formula.spell(false, &|leaf, _| match leaf {
            Formula::Written(text, _) => Some(text.clone()),
            other => self.spell_single(other.quantities().next()?),
        })
    }

    pub(super) fn part(&self, text: &str, scope: Scope) -> Option<Part> {
        let (_, place, subscripts) = self.path(&syntax(text)?, scope)?;
        self.descend(place, &subscripts)
    }

    fn resolve(&self, syntax: &Syntax, scope: Scope) -> Option<Formula> {
        let parts = || syntax.parts.iter().map(|part| self.resolve(part, scope));
        match &syntax.node {
            Node::Whole(number) => Some(Formula::Whole(UNBOUNDED.min(*number))),
            Node::Float(number) => Some(Formula::Real(*number)),
            Node::Binary(operator) => {
                let mut parts = parts();
                let symbol = match operator {
                    Operator::Add => '+',
                    Operator::Subtract => '-',
                    Operator::Multiply => '*',
                    Operator::Divide => '/',
                    Operator::Remainder => '%',
                    Operator::Power => '^',
                    _ => return None,
                };
                Some(match (symbol, parts.next()??, parts.next()??) {
                    ('-', Formula::Whole(0), Formula::Real(number)) => Formula::Real(-number),
                    (_, left, right) => Formula::binary(symbol, left, right),
                })
            }
            Node::Call(name) => self.call(name, parts().collect::<Option<_>>()?),
            Node::Member(name) if name == "length" || name == "size" => {
                self.length(&syntax.parts[0], scope)
            }
            Node::Name(name) if self.place(name, scope).is_none() => {
                // Copied text has `n2` for n².
                let base = || self.formula(name.strip_suffix('2')?, scope);
                let squared = || Some(Formula::binary('^', base()?, Formula::Whole(2)));
                // `HW` is a product.
                let product = || {
                    let (left, right) =
                        name.split_at_checked(1).filter(|pair| pair.1.len() == 1)?;
                    let known = |text| {
                        self.formula(text, scope)
                            .filter(|formula| matches!(formula, Formula::Of(_)))
                    };
                    Some(Formula::binary('*', known(left)?, known(right)?))
                };
                self.symbol(name)
                    .cloned()
                    .or((name == "i").then_some(Formula::Index))
                    .or_else(squared)
                    .or_else(product)
            }
            _ => self.value(syntax, scope),
        }
    }

    fn call(&self, name: &str, arguments: Vec<Formula>) -> Option<Formula> {
        let name =
            ["min", "max", "sum", "floor", "abs"].into_iter().find(|known| *known == name)?;
        match (name, &arguments[..]) {
            ("floor", [only]) => Some(only.clone()),
            ("abs", [_]) | ("min" | "max", [_, _, ..]) => Some(Formula::Call(name, arguments)),
            (_, [Formula::Of(Quantity { place, aspect })]) => {
                let slot = &self.slots[place.slot];
                let items = match (aspect, place.column) {
                    (Aspect::Length(1), None) => format!("len(item) for item in {}", slot.name),
                    (Aspect::Value, Some(column)) if slot.ty.depth == 2 => {
                        format!("row[{column}] for row in {}", slot.name)
                    }
                    (Aspect::Value, None) => slot.items(),
                    _ => return None,
                };
                Some(Formula::Written(format!("{name}({items})"), place.slot))
            }
            _ => None,
        }
    }

    /// Takes `a[i][0]` or `Node.val` apart, into its name, what that stands for, and its subscripts.
    fn path(&self, syntax: &Syntax, scope: Scope) -> Option<(String, Place, Vec<Subscript>)> {
        match (&syntax.node, &syntax.parts[..]) {
            (Node::Name(name), _) => Some((name.clone(), self.place(name, scope)?, Vec::new())),
            (Node::Member(name), [owner]) if name == "val" => self.path(owner, scope),
            (Node::At, [list, index]) => {
                let (name, place, mut subscripts) = self.path(list, scope)?;
                let own = self.slots[place.slot].subscripts;
                let subscript = match &index.node {
                    // `a[i][i]` is only the diagonal, so it can't stand for each cell.
                    Node::Name(letter) if list.text.contains(&format!("[{letter}]")) => {
                        return None;
                    }
                    Node::Name(letter)
                        if letter == "i" || letter == "j" || !self.is_known(letter) =>
                    {
                        Subscript::Each
                    }
                    _ => Subscript::At(self.resolve(index, scope)?.plus(-own.first)),
                };
                // In `u[i]`, for a single value in each row, the subscript only says that it is about each.
                let is_of_row =
                    matches!((&list.node, &subscript), (Node::Name(_), Subscript::Each))
                        && (own.starts_with_row || self.dimensions(place) == 0);
                subscripts.extend((!is_of_row).then_some(subscript));
                Some((name, place, subscripts))
            }
            _ => None,
        }
    }

    fn length(&self, list: &Syntax, scope: Scope) -> Option<Formula> {
        let (name, place, mut subscripts) = self.path(list, scope)?;
        if let [first @ Subscript::At(Formula::Whole(0))] = &mut subscripts[..] {
            *first = Subscript::Each;
        }
        let Part { place, levels } = self.descend(place, &subscripts)?;
        // If the input is a list of trees or linked lists, `nodes.length` is the size of each one.
        let levels = if name == "nodes" { self.slots[place.slot].ty.depth } else { levels };
        (levels < self.dimensions(place)).then(|| place.length(levels).into())
    }

    /// Each value at a place, as in `a[i]`, or one of them, as in `grid[0][n - 1]`.
    fn value(&self, syntax: &Syntax, scope: Scope) -> Option<Formula> {
        let (_, place, subscripts) = self.path(syntax, scope)?;
        if let Some(part) = self.descend(place, &subscripts) {
            return Some(part.place.value().into());
        }
        let (mut text, mut last) = (self.slots[place.slot].name.clone(), place.slot);
        for subscript in &subscripts {
            let Subscript::At(at) = subscript else { return None };
            text += &format!("[{}]", self.spell(at)?);
            last = last.max(at.last_slot().unwrap_or(0));
        }
        place.column.is_none().then_some(Formula::Written(text, last))
    }
}
