//! The keys of a declaration as `judge.toml` has them: which types each fits, and how a group may narrow it.

use serde::{Deserialize, Serialize};

use crate::inputs::layout::Gap;
use crate::inputs::{Type, Value};

/// An `[[input]]`, an input of a block, or a column.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct InputTable {
    /// Letters, digits and `_`.
    pub name: String,
    /// Such as "int", "string" or "long[][]".
    #[serde(rename = "type")]
    pub ty: Option<Type>,
    /// An exact size or a [min, max] pair for each dimension, outermost first.
    pub size: Option<Vec<WrittenExtent>>,
    /// [min, max] for the numbers, at any depth.
    pub range: Option<Vec<WrittenBound>>,
    /// How many digits each float has after its point.
    pub decimals: Option<u8>,
    /// Letters and ranges of letters, such as "A-Za-z_".
    pub alphabet: Option<String>,
    /// A regular expression that each whole string must match.
    pub pattern: Option<String>,
    /// The allowed values, or the name of an earlier list.
    pub one_of: Option<WrittenChoices>,
    /// No item occurs twice.
    pub distinct: bool,
    /// With true the items ascend. They may also be "descending", or "rotated" from ascending order.
    pub sorted: Sorted,
    /// All rows are as long as the first.
    pub rectangular: bool,
    /// The rules for each place in a row.
    pub columns: Option<Vec<InputTable>>,
    /// The operations that a list may hold, or the methods of a class.
    pub commands: Option<Vec<CommandTable>>,
    /// Makes the rows the edges of a graph.
    pub graph: Option<GraphTable>,
    /// The inputs of a block.
    pub input: Option<Vec<InputTable>>,
    /// Conditions on this input and earlier ones.
    pub assume: Vec<String>,
    /// What stands between the items on stdin.
    pub separator: Option<Gap>,
    /// Whether the input starts a new line on stdin.
    pub new_line: Option<bool>,
    /// Whether a list's length comes before it on stdin.
    pub counted: Option<bool>,
    /// The line that follows a list's last item on stdin, such as "0 0". The length then isn't written.
    pub terminator: Option<String>,
    /// Whether an empty line comes before the input on stdin.
    pub blank_line: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase", expecting = "true, false, \"descending\" or \"rotated\"")]
pub(crate) enum Sorted {
    Descending,
    Rotated,
    #[serde(untagged)]
    Ascending(bool),
}

impl Default for Sorted {
    fn default() -> Self {
        Self::Ascending(false)
    }
}

impl Sorted {
    pub(crate) const ASCENDING: Self = Self::Ascending(true);

    pub(crate) fn is_set(self) -> bool {
        self != Self::default()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct CommandTable {
    /// The word that starts the command's line, or the method's name.
    pub name: String,
    /// What follows the command's name.
    #[serde(default)]
    pub columns: Vec<InputTable>,
    /// A condition that must hold wherever the command occurs.
    pub when: Option<String>,
    /// The type that a method returns.
    pub returns: Option<Type>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct GraphTable {
    /// The first node and the last, such as [1, "n"].
    pub nodes: Vec<WrittenBound>,
    /// "tree", "connected", "dag", "simple" or "any".
    pub kind: GraphKind,
    /// Whether an edge and its reverse are different edges.
    pub directed: Option<bool>,
    /// Allows loops and repeated edges.
    pub multi: Option<bool>,
}

// The kinds sort from the one that says most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum GraphKind {
    Tree,
    Connected,
    Dag,
    Simple,
    Any,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct FunctionTable {
    /// The function's name, which is `solution` by default.
    pub name: Option<String>,
    /// The type of its result.
    pub returns: Option<Type>,
    /// The parameter that the function changes in place, which then counts as its answer.
    pub changes: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "a size is a number, an expression in quotes or a [min, max] pair of those"
)]
pub(crate) enum WrittenExtent {
    One(WrittenBound),
    Pair(Vec<WrittenBound>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a bound is a number or an expression in quotes")]
pub(crate) enum WrittenBound {
    Int(i64),
    Float(f64),
    Expression(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "`one_of` is a list of values, or an earlier list's name in quotes")]
pub(crate) enum WrittenChoices {
    Expression(String),
    Values(Vec<WrittenBound>),
}

impl WrittenBound {
    /// The bound as a plain value, for `one_of`, where a string is a string and not an expression.
    pub(super) fn literal(&self) -> Value {
        match self {
            Self::Int(number) => Value::Int(*number),
            Self::Float(number) => Value::Float(*number),
            Self::Expression(text) => Value::Text(text.clone()),
        }
    }
}

impl InputTable {
    pub(in crate::inputs) fn without_rules(&self) -> Self {
        let method = |table: &CommandTable| CommandTable {
            columns: table.columns.iter().map(Self::without_rules).collect(),
            when: None,
            ..table.clone()
        };
        let is_class = self.ty.is_some_and(|ty| ty.base == crate::inputs::Base::Call);
        let commands =
            self.commands.as_ref().filter(|_| is_class).map(|all| all.iter().map(method).collect());
        Self { name: self.name.clone(), ty: self.ty, commands, ..Self::default() }
    }

    /// These rules, with the keys that lay the other table out on stdin.
    pub(crate) fn laid_out_as(&self, other: &Self) -> Self {
        let Self { new_line, separator, counted, decimals, blank_line, .. } = *other;
        let terminator = other.terminator.clone();
        Self { new_line, separator, counted, terminator, decimals, blank_line, ..self.clone() }
    }

    pub(super) fn size_at(&self, level: usize) -> Option<&WrittenExtent> {
        self.size.as_ref()?.get(level)
    }

    /// Whether it is a column that holds a list.
    pub(super) fn is_list(&self) -> bool {
        self.ty.is_some_and(|ty| ty.depth > 0)
    }

    pub(super) fn has_order(&self) -> bool {
        self.distinct || self.sorted.is_set()
    }

    /// Whether it is a column whose `distinct` or `sorted` applies across the rows.
    pub(super) fn orders_rows(&self) -> bool {
        self.has_order() && !self.is_list()
    }

    pub(in crate::inputs) fn has_rows(&self) -> bool {
        self.columns.is_some() || self.commands.is_some() || self.graph.is_some()
    }

    /// Refuses a key that means nothing for this type, or beside another.
    pub(super) fn check_keys(&self, ty: Type) -> Result<(), String> {
        use crate::inputs::Base::*;
        let is_string = ty.base == String;
        let is_line = is_string && self.has_rows();
        let misplaced = [
            (
                self.range.is_some() && !is_line && matches!(ty.base, Bool | String | Char | Block),
                "`range` applies to numbers",
            ),
            (
                self.alphabet.is_some() && !is_string && ty.base != Char,
                "`alphabet` applies to strings",
            ),
            (
                self.decimals.is_some() && !is_line && ty.base != Float,
                "`decimals` applies to floats",
            ),
            (
                ty.base == BigInt && (self.sorted.is_set() || self.one_of.is_some()),
                "`sorted` and `one_of` apply to numbers of up to 64 bits",
            ),
            (
                ty.base == BinaryTree
                    && ty.depth == 0
                    && !matches!(self.sorted, Sorted::Ascending(_)),
                "only a list can be descending or rotated",
            ),
            (self.pattern.is_some() && !is_string, "`pattern` applies to strings"),
            (
                self.one_of.is_some() && matches!(ty.base, Bool | Block),
                "`one_of` applies to numbers and strings",
            ),
            (self.size.is_some() && ty.dimensions() == 0, "`size` applies to lists and strings"),
            (self.has_order() && ty.dimensions() == 0, "`distinct` and `sorted` apply to lists"),
            (
                self.rectangular && ty.dimensions() < 2,
                "`rectangular` applies to lists of lists or of strings",
            ),
            (
                self.columns.is_some()
                    && (ty.dimensions() == 0 || ty.base.has_nodes() || ty.base == Block),
                "`columns` applies to rows, such as those of int[][], and to lines of words in string[]",
            ),
            (
                self.commands.is_some() && !is_string && ty.base != Call,
                "`commands` applies to lines of words in string[], and to call[]",
            ),
            (
                self.graph.is_some() && (ty.depth != 2 || !ty.base.is_integer()),
                "`graph` applies to int[][] and long[][]",
            ),
            (self.input.is_some() && ty.base != Block, "inputs of its own belong to a block"),
            (
                (self.separator.is_some() || self.counted.is_some())
                    && ty.depth == 0
                    && !ty.base.has_nodes(),
                "`separator` and `counted` apply to lists",
            ),
        ];
        if let Some((_, rule)) = misplaced.iter().find(|(is_broken, _)| *is_broken) {
            return Err(format!("{rule}, but the type is {ty}"));
        }
        let has_values = self.range.is_some() || self.alphabet.is_some() || self.pattern.is_some();
        let clashes = [
            (self.decimals > Some(15), "`decimals` can be at most 15"),
            (
                self.terminator
                    .as_ref()
                    .is_some_and(|line| line.trim().is_empty() || line.trim().contains('\n')),
                "`terminator` is one line that isn't blank, such as \"0 0\"",
            ),
            (
                self.terminator.is_some()
                    && (self.counted == Some(true)
                        || matches!(self.size_at(0), Some(WrittenExtent::One(_)))),
                "`terminator` takes the place of the length, so the list can't be `counted` or have an exact size",
            ),
            (
                self.terminator.is_some() && self.separator == Some(Gap::Nothing) && ty.depth == 1,
                "items without a separator can't be told from a `terminator`",
            ),
            (
                self.blank_line == Some(true) && self.new_line == Some(false),
                "an input after a `blank_line` can't continue the line before",
            ),
            (
                self.one_of.is_some() && has_values,
                "`one_of` takes the place of `range`, `alphabet` and `pattern`",
            ),
            (
                self.commands.is_some() && self.columns.is_some(),
                "with `commands`, each command has its own `columns`",
            ),
            (
                self.separator.is_some() && (self.has_rows() || ty.base == Block),
                "`separator` applies to single values; each row has a line",
            ),
            (
                ty.base == Call && (ty.depth != 1 || self.commands.is_none()),
                "a class's calls are a call[], whose `commands` are its methods",
            ),
            (
                ty.base != Call
                    && self.commands.iter().flatten().any(|command| command.returns.is_some()),
                "only the `commands` of a call[] have `returns`",
            ),
            (
                ty.base == Block && self.input.as_ref().is_none_or(Vec::is_empty),
                "a block needs inputs of its own, as [[input.input]]",
            ),
        ];
        clashes
            .iter()
            .find(|(is_broken, _)| *is_broken)
            .map_or(Ok(()), |(_, rule)| Err(rule.to_string()))
    }
}

/// Applies a group's changes to the tables of the same names.
pub(in crate::inputs) fn narrow_each(
    tables: &mut [InputTable],
    changes: &[InputTable],
) -> Result<(), String> {
    for change in changes {
        let table = tables.iter_mut().find(|table| table.name == change.name);
        narrow(
            table.ok_or_else(|| format!("`{}` is no declared input; a column or a block's input goes under `columns` or `input` of its own", change.name))?,
            change.clone(),
        )?;
    }
    Ok(())
}

fn narrow(table: &mut InputTable, change: InputTable) -> Result<(), String> {
    // Every key is named, so that a new one can't be added without deciding what a group may do with it.
    let InputTable {
        name,
        ty,
        size,
        range,
        decimals,
        alphabet,
        pattern,
        one_of,
        distinct,
        sorted,
        rectangular,
        columns,
        commands,
        graph,
        input,
        assume,
        separator,
        new_line,
        counted,
        terminator,
        blank_line,
    } = change;
    let changes_form = ty.is_some_and(|ty| Some(ty) != table.ty)
        || commands.is_some()
        || separator.is_some()
        || new_line.is_some()
        || counted.is_some()
        || terminator.is_some()
        || blank_line.is_some()
        || decimals.is_some()
        || graph.is_some() && table.graph.is_none();
    if changes_form {
        return Err(format!("`{name}` can only be narrowed, and keeps its type and its form"));
    }
    for (level, extent) in size.into_iter().flatten().enumerate() {
        // A case writes a list's length unless the size is exact. So an exact size must stay exact,
        // and a range must stay a range.
        match (table.size.as_mut().and_then(|size| size.get_mut(level)), extent) {
            (Some(WrittenExtent::One(bound)), WrittenExtent::One(same)) if *bound == same => {}
            (Some(WrittenExtent::One(_)), _) => {
                return Err(format!("`{name}` has an exact size; narrow the number that gives it"));
            }
            (Some(extent), WrittenExtent::One(exact)) => {
                *extent = WrittenExtent::Pair(vec![exact; 2])
            }
            (Some(extent), pair) => *extent = pair,
            (None, _) => return Err(format!("`{name}` has no declared size to narrow")),
        }
    }
    if one_of.is_some() {
        (table.range, table.alphabet, table.pattern) = Default::default();
    }
    table.one_of = one_of.or(table.one_of.take());
    table.range = range.or(table.range.take());
    table.alphabet = alphabet.or(table.alphabet.take());
    table.pattern = pattern.or(table.pattern.take());
    table.graph = graph.or(table.graph.take());
    table.distinct |= distinct;
    table.sorted = if sorted.is_set() { sorted } else { table.sorted };
    table.rectangular |= rectangular;
    table.assume.extend(assume);
    narrow_each(table.columns.as_deref_mut().unwrap_or_default(), &columns.unwrap_or_default())?;
    narrow_each(table.input.as_deref_mut().unwrap_or_default(), &input.unwrap_or_default())
}
